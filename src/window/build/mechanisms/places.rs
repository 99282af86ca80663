//! Between the script's names and the scene: where a mechanism is, and what to write for a click.

use glam::Vec3;

use super::{Changed, Mechanisms};
use crate::editor::{OptionKind, Value};
use crate::game::{lua_spot, lua_string};
use crate::lattice::{Cell, Dir};
use crate::scene::edit::Edit;
use crate::scene::{NO_ROOM, NodeId, PartId, RoomId, Spot};
use crate::sim::Sim;
use crate::window::build::{Change, NO_NODE, selection};

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Node(NodeId),
    Part(PartId),
}

impl Place {
    /// Where it is in the world, if that is in the present room.
    pub fn point(self, sim: &Sim) -> Option<Vec3> {
        let layout = sim.settled_graph().layout();
        match self {
            Self::Node(node) => sim.has_node_here(node).then(|| layout.feet(node)),
            Self::Part(part) => {
                let pivot = layout.stance(part).pose.affine().transform_point3(layout.scene().pivot_point(part));
                sim.has_part_here(part).then_some(pivot + Vec3::Y / 2.0)
            }
        }
    }
}

/// Something that was clicked, by its whole name, which outlives a jump to another room.
#[derive(Clone)]
pub enum Pick {
    Node(Spot),
    Cell(Cell, Option<String>),
    Part(String),
    Mechanism(usize),
}

/// What a room calls a whole name, if that is one of its own.
fn name_within<'a>(room: &str, name: &'a str) -> Option<&'a str> {
    name.strip_prefix(room)?.strip_prefix('/')
}

impl Pick {
    pub fn is_in(&self, room: &str) -> bool {
        match self {
            Self::Node(Spot::Mark(name) | Spot::Face { part: Some(name), .. }) | Self::Part(name) => {
                name_within(room, name).is_some()
            }
            Self::Cell(_, own) => own.as_deref() == Some(room),
            _ => false,
        }
    }

    /// As a line in a room's function, or outside any, would name it.
    pub fn in_lua(&self, room: Option<&str>) -> String {
        let local = |name: &str| room.and_then(|room| name_within(room, name)).unwrap_or(name).to_owned();
        match self {
            Self::Node(Spot::Mark(mark)) => lua_string(local(mark)),
            Self::Node(Spot::Face { at, face, part }) => {
                let part = part.as_deref().map(local).filter(|part| room.is_none() || !part.is_empty());
                lua_spot(&Spot::Face { at: *at, face: *face, part })
            }
            Self::Cell(at, _) => lua_spot(&Spot::Face { at: *at, face: Dir::PosY, part: None }),
            Self::Part(part) => lua_string(local(part)),
            Self::Mechanism(_) => "nil".into(),
        }
    }
}

pub fn present_room(sim: &Sim) -> Option<String> {
    (sim.state().room != NO_ROOM).then(|| sim.world().scene.rooms.name(sim.state().room).to_owned())
}

pub fn room_named(sim: &Sim, name: Option<&str>) -> RoomId {
    name.and_then(|name| sim.world().scene.rooms.position(name)).unwrap_or(NO_ROOM)
}

/// The node that a literal names.
fn spot_of(value: &Value) -> Option<Spot> {
    let cell = |value: &Value| {
        let numbers: Option<Vec<_>> = value.fields().iter().map(|field| Some(field.value.number()? as i32)).collect();
        Some(Cell::from_array(numbers?.try_into().ok()?))
    };
    let word = |key| value.get(key).and_then(Value::text);
    match value.text() {
        Some(mark) => Some(Spot::Mark(mark.into())),
        None => Some(Spot::Face {
            at: cell(value.get("at").unwrap_or(value))?,
            face: word("face").and_then(|face| Dir::parse(face).ok()).unwrap_or(Dir::PosY),
            part: word("part").map(str::to_owned),
        }),
    }
}

impl Mechanisms {
    /// One that works on another mechanism, as an activator does, is where that one is.
    pub(super) fn places_of(&self, sim: &Sim, mechanism: usize) -> Vec<Place> {
        let Ok(level) = &self.level else { return Vec::new() };
        let own = |mechanism: usize| {
            let (scene, call) = (&sim.world().scene, &level.mechanisms[mechanism]);
            let room = room_named(sim, call.room.as_deref());
            self.options_of(mechanism).iter().filter_map(move |option| {
                let value = call.options.get(&option.name)?;
                match option.kind {
                    OptionKind::Part => scene.find_part(room, value.text()?).ok().map(Place::Part),
                    OptionKind::Node | OptionKind::Cell => scene.node_in(room, &spot_of(value)?).ok().map(Place::Node),
                    _ => None,
                }
            })
        };
        let others = self.options_of(mechanism).iter().filter(|option| option.kind == OptionKind::Mechanism);
        let others =
            others.filter_map(|option| level.mechanism_in(level.mechanisms[mechanism].options.get(&option.name)?));
        [mechanism].into_iter().chain(others).flat_map(own).collect()
    }

    /// Those on a block itself come before those of its part.
    pub(super) fn mechanisms_at(&self, sim: &Sim, block: Option<usize>) -> Vec<usize> {
        let (scene, Some(block)) = (&sim.world().scene, block) else { return Vec::new() };
        let on_it = |place: &Place| matches!(place, Place::Node(node) if node.block() == block);
        let of_its_part = |place: &Place| *place == Place::Part(scene.blocks[block].part as PartId);
        let with = |test: &dyn Fn(&Place) -> bool| -> Vec<_> {
            (0..self.places.len()).filter(|mechanism| self.places[*mechanism].iter().any(test)).collect()
        };
        Some(with(&on_it)).filter(|found| !found.is_empty()).unwrap_or_else(|| with(&of_its_part))
    }

    pub(super) fn pick(
        &self,
        sim: &Sim,
        kind: OptionKind,
        block: Option<usize>,
        node: Option<NodeId>,
    ) -> Result<Pick, String> {
        let scene = &sim.world().scene;
        let clicked = block.map(|block| &scene.blocks[block]).ok_or("click a block")?;
        Ok(match kind {
            OptionKind::Part if scene.is_ground(clicked.part as PartId) => {
                return Err("that is the ground; select the blocks that should move, and make them a new part".into());
            }
            OptionKind::Part => Pick::Part(scene.parts.name(clicked.part as PartId).into()),
            OptionKind::Cell => Pick::Cell(clicked.cell, present_room(sim)),
            OptionKind::Mechanism => {
                Pick::Mechanism(*self.mechanisms_at(sim, block).first().ok_or("that has no mechanism")?)
            }
            _ => Pick::Node(scene.spot(node.ok_or(NO_NODE)?)),
        })
    }

    /// If the script names a mark of this room, the mark moves. Otherwise the script's line changes.
    pub(super) fn move_landmark(&self, sim: &Sim, is_the_goal: bool, node: NodeId) -> Changed {
        let (level, scene) = (self.level()?, &sim.world().scene);
        let (value, room) = level.landmark(is_the_goal).unzip();
        let room = room.flatten();
        let named =
            value.and_then(Value::text).and_then(|name| scene.position_in(room_named(sim, room), &scene.marks, name));
        match named.filter(|mark| sim.has_node_here(scene.marks[*mark])) {
            Some(mark) => {
                let name = scene.local(sim.state().room, scene.marks.name(mark)).to_owned();
                let (part, at, face) = selection::mark_on(scene, node);
                Ok(Change::Scene(vec![Edit::Mark { name, at, face, part }]))
            }
            None => level.with_landmark(is_the_goal, &Pick::Node(scene.spot(node)).in_lua(room)).map(Change::Script),
        }
    }
}
