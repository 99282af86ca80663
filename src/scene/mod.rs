//! The scene format, and the blocks, parts and marks built from it.

mod block;
mod build;
pub mod edit;
mod format;
mod locate;
mod model;
mod model_spec;
mod paint;
mod rooms;
mod schema;
mod values;

use std::collections::BTreeMap;
use std::fmt;

use glam::{IVec3, Mat3, Vec3};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use block::{Block, Port, Shape};
pub use format::{MarkSpec, SceneSpec};
pub use locate::{Flaw, Step, site_of_keys};
pub use model::{Form, Geometry, Load, Model, Piece, turn};
pub use paint::{Paint, Palette, PaletteSpec, Rgb, Role};
pub use rooms::{NO_ROOM, Room, RoomId, Scenery};

use crate::art::Art;
use crate::lattice::{Cell, Dir};
use crate::maps::FxHashMap;
use crate::named::Named;

/// An index into [`Scene::parts`].
pub type PartId = usize;
/// The nameless part that never moves. In a level without rooms, it holds the blocks of no other.
pub const GROUND: PartId = 0;

/// A face of a block, in its part's own directions. It may or may not be walkable now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NodeId(pub u32);

impl NodeId {
    pub fn new(block: usize, face: Dir) -> Self {
        Self((block as u32) << 3 | face as u32)
    }

    pub fn block(self) -> usize {
        (self.0 >> 3) as usize
    }

    pub fn face(self) -> Dir {
        Dir::ALL[(self.0 & 7) as usize]
    }
}

/// A node by name, which outlives edits to the scene.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Spot {
    Mark(String),
    /// A cell and face as they stand with every joint at 0. Without a part, any part's block.
    Face {
        at: Cell,
        face: Dir,
        part: Option<String>,
    },
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Mark(mark) => f.write_str(mark),
            Self::Face { at, face, part } => {
                write!(f, "{at}")?;
                if *face != Dir::PosY {
                    write!(f, " face {face}")?;
                }
                match part.as_deref().unwrap_or_default() {
                    "" => Ok(()),
                    ground if let Some(room) = ground.strip_suffix('/') => write!(f, " in {room}"),
                    part => write!(f, " of {part}"),
                }
            }
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    pub parent: PartId,
    pub room: RoomId,
    /// In half cells.
    pub pivot: Option<IVec3>,
    /// Without one, the part is in its parent's layer.
    pub layer: Option<u8>,
    pub paint: Option<Paint>,
    pub blocks: Vec<u32>,
}

/// Everything that is fixed about a level's shape. Adding to it keeps every index valid.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub rooms: Named<Room>,
    pub blocks: Vec<Block>,
    pub parts: Named<Part>,
    pub marks: Named<NodeId>,
    pub models: Named<Model>,
    /// The files that it names.
    art: BTreeMap<String, Art>,
    /// The size of each different picture among them, by its hash.
    pixel_counts: BTreeMap<u128, usize>,
    /// The first mark of each marked node.
    marked: FxHashMap<NodeId, usize>,
    written: usize,
    ornament_load: Load,
    file_load: Load,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            rooms: Named::with_nameless("room", Room::default()),
            blocks: Vec::new(),
            parts: Named::with_nameless("part", Part::default()),
            marks: Named::new("mark"),
            models: model_spec::library().clone(),
            art: BTreeMap::new(),
            pixel_counts: BTreeMap::new(),
            marked: FxHashMap::default(),
            written: 0,
            ornament_load: Load::default(),
            file_load: Load::default(),
        }
    }
}

impl Scene {
    /// What is in the files that it names.
    pub fn art(&self) -> impl Iterator<Item = &Art> {
        self.art.values()
    }

    pub fn part_of(&self, node: NodeId) -> PartId {
        self.blocks[node.block()].part as PartId
    }

    /// A part, then its parent, and so on, without the ground.
    pub fn lineage(&self, part: PartId) -> impl Iterator<Item = PartId> {
        let line = std::iter::successors(Some(part), |part| Some(self.parts[*part].parent));
        line.take_while(|part| *part != GROUND)
    }

    /// Whether `part` is `outer` or nested in it.
    pub fn is_within(&self, part: PartId, outer: PartId) -> bool {
        self.lineage(part).any(|ancestor| ancestor == outer)
    }

    /// The blocks in a cell of a room, as they stand with every joint at 0.
    pub fn blocks_at(&self, room: RoomId, cell: Cell) -> impl Iterator<Item = usize> {
        self.rooms[room].by_cell.get(&cell).into_iter().flatten().map(|block| *block as usize)
    }

    /// The same in the room of a block.
    pub fn blocks_near(&self, block: &Block, cell: Cell) -> impl Iterator<Item = usize> + use<'_> {
        self.blocks_at(self.parts[block.part as PartId].room, cell)
    }

    /// The lowest and the highest corner cell of a part's own blocks.
    pub fn bounds(&self, part: PartId) -> Option<(Cell, Cell)> {
        let cells = self.parts[part].blocks.iter().map(|block| self.blocks[*block as usize].cell);
        cells.map(|cell| (cell, cell)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// The lowest and the highest corner of a box round a block.
    pub fn box_of(&self, block: &Block) -> (Vec3, Vec3) {
        let (centre, up, facing) = (block.cell.as_vec3(), block.up.vector().as_vec3(), block.facing.vector().as_vec3());
        let (low, high) = match block.shape {
            Shape::Ornament(model) => self.models[model as usize].bounds(),
            shape if shape.is_solid() => return (centre - 0.5, centre + 0.5),
            shape => (Vec3::new(-0.5, 0.0, 0.38), Vec3::new(0.5, if shape == Shape::Railing { 0.4 } else { 1.0 }, 0.5)),
        };
        let [a, b] =
            [low, high].map(|corner| centre - up / 2.0 + Mat3::from_cols(up.cross(facing), up, facing) * corner);
        (a.min(b), a.max(b))
    }

    /// What a part turns about, in half cells: its pivot, or else its middle cell.
    pub fn pivot(&self, part: PartId) -> IVec3 {
        let middle = |(low, high): (Cell, Cell)| (low + high).div_euclid(IVec3::splat(2)) * 2;
        self.parts[part].pivot.or_else(|| self.bounds(part).map(middle)).unwrap_or_default()
    }

    pub fn pivot_point(&self, part: PartId) -> Vec3 {
        self.pivot(part).as_vec3() / 2.0
    }

    pub fn mark_of(&self, node: NodeId) -> Option<&str> {
        self.marked.get(&node).map(|mark| self.marks.name(*mark))
    }

    /// The node with this whole name.
    pub fn node(&self, spot: &Spot) -> Result<NodeId, String> {
        self.node_in(NO_ROOM, spot)
    }

    /// The node that a name means in a room.
    pub fn node_in(&self, room: RoomId, spot: &Spot) -> Result<NodeId, String> {
        let (at, face, part) = match spot {
            Spot::Mark(mark) => return Ok(self.marks[self.find_in(room, &self.marks, mark)?]),
            Spot::Face { at, face, part } => (*at, *face, part.as_deref()),
        };
        let part = part.map(|name| self.find_part(room, name)).transpose()?;
        let room = part.map_or(room, |part| self.parts[part].room);
        if room == NO_ROOM && self.has_rooms() {
            return Err(format!(
                "say in which room {at} is, as in {{ at = {{ {}, {}, {} }}, part = \"{}/\" }}, or use a mark",
                at.x,
                at.y,
                at.z,
                self.rooms.name(1)
            ));
        }
        let in_part = |index: &usize| part.is_none_or(|p| self.blocks[*index].part as PartId == p);
        let blocks: SmallVec<[usize; 2]> = self.blocks_at(room, at).filter(in_part).collect();
        let mut walkable = blocks.iter().filter(|index| self.blocks[**index].has_node(face));
        match (walkable.next(), walkable.next()) {
            (Some(block), None) => Ok(NodeId::new(*block, face)),
            (Some(_), Some(_)) => {
                Err(format!("several parts have a block at {at}; say which with `part` (\"\" is the ground)"))
            }
            _ if blocks.is_empty() => Err(format!("there is no block at {at}")),
            _ => Err(format!("the {face} face of the block at {at} cannot be walked on")),
        }
    }

    /// The plainest name for a node.
    pub fn spot(&self, node: NodeId) -> Spot {
        if let Some(mark) = self.mark_of(node) {
            return Spot::Mark(mark.to_owned());
        }
        let (at, part) = (self.blocks[node.block()].cell, self.part_of(node));
        let room = self.parts[part].room;
        let name = if room == NO_ROOM { self.written_name(part) } else { self.parts.name(part) };
        let must_say =
            !name.is_empty() || self.blocks_at(room, at).any(|other| self.blocks[other].part as PartId != part);
        Spot::Face { at, face: node.face(), part: must_say.then(|| name.to_owned()) }
    }
}
