//! Rooms, and the names of what is in them. A thing in a room is called `room/name` from outside it.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{GROUND, NodeId, Palette, Part, PartId, Scene};
use crate::art::Picture;
use crate::lattice::Cell;
use crate::maps::FxHashMap;
use crate::named::Named;
use crate::{fault, limits};

/// An index into [`Scene::rooms`].
pub type RoomId = usize;
/// The nameless room of what is declared in no other. It is the only one of a level without `level.room`.
pub const NO_ROOM: RoomId = 0;

/// What surrounds a room's blocks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenery {
    pub palette: Palette,
    /// The height of the water's surface.
    pub water: Option<f32>,
    pub backdrop: Option<Arc<Picture>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Room {
    /// The part that holds the blocks of no other, and all the other parts. Its name within the room is empty.
    pub ground: PartId,
    pub scenery: Scenery,
    pub(super) by_cell: FxHashMap<Cell, SmallVec<[u32; 2]>>,
}

impl Scene {
    pub fn has_rooms(&self) -> bool {
        self.rooms.len() > 1
    }

    /// It begins with the scenery that was given outside the rooms.
    pub fn add_room(&mut self, name: &str) -> Result<RoomId, String> {
        limits::at_most(self.rooms.len(), limits::ROOMS, "rooms")?;
        if name.contains('/') {
            return Err("a room's name cannot hold a `/`".into());
        }
        if !self.has_rooms() && (!self.blocks.is_empty() || self.parts.len() > 1) {
            return Err("blocks were added before the first room; in a level with rooms, each belongs in one".into());
        }
        let scenery = self.rooms[NO_ROOM].scenery.clone();
        let room = self.rooms.add(name, Room { ground: self.parts.len(), scenery, ..Room::default() })?;
        self.parts.add(&self.qualified(room, ""), Part { room, ..Part::default() })?;
        Ok(room)
    }

    /// A room's ground, as a part that can have a joint. [`GROUND`] never moves, so it hands all that it holds to a new part.
    pub fn movable_ground(&mut self, room: RoomId) -> Result<PartId, String> {
        if room == NO_ROOM && self.has_rooms() {
            return Err("each room has its own ground; ask for it in the room's function".into());
        }
        if self.rooms[room].ground == GROUND {
            let (ground, blocks) = (self.parts.len(), std::mem::take(&mut self.parts[GROUND].blocks));
            for block in &blocks {
                self.blocks[*block as usize].part = ground as u32;
            }
            for part in self.parts.iter_mut().skip(1).filter(|part| part.parent == GROUND) {
                part.parent = ground;
            }
            self.rooms[room].ground = self.parts.add("/", Part { blocks, ..Part::default() })?;
        }
        Ok(self.rooms[room].ground)
    }

    pub fn is_ground(&self, part: PartId) -> bool {
        part == GROUND || part == self.rooms[self.parts[part].room].ground
    }

    /// All parts but [`GROUND`], each after its parent.
    pub fn outermost_first(&self) -> impl Iterator<Item = PartId> {
        let late = self.rooms[NO_ROOM].ground;
        [late].into_iter().chain((0..self.parts.len()).filter(move |part| *part != late)).filter(|part| *part != GROUND)
    }

    /// The blocks of a room are all added before those of the next.
    pub fn blocks_of(&self, room: RoomId) -> std::ops::Range<usize> {
        let first_of = |room| self.blocks.partition_point(|block| self.parts[block.part as PartId].room < room);
        first_of(room)..first_of(room + 1)
    }

    pub fn room_of_block(&self, block: usize) -> RoomId {
        self.parts[self.blocks[block].part as PartId].room
    }

    pub fn room_of(&self, node: NodeId) -> RoomId {
        self.room_of_block(node.block())
    }

    /// The whole name of something that is declared in a room.
    pub fn qualified(&self, room: RoomId, name: &str) -> String {
        if room == NO_ROOM { name.to_owned() } else { format!("{}/{name}", self.rooms.name(room)) }
    }

    /// What a whole name is within a room.
    pub fn local<'a>(&self, room: RoomId, name: &'a str) -> &'a str {
        let within = || name.strip_prefix(self.rooms.name(room))?.strip_prefix('/');
        if room == NO_ROOM { name } else { within().unwrap_or(name) }
    }

    /// A part's name as its scene file has it.
    pub fn written_name(&self, part: PartId) -> &str {
        if self.is_ground(part) { "" } else { self.local(self.parts[part].room, self.parts.name(part)) }
    }

    /// What a name means in a room: the room's own thing, or else the one that has this for its whole name.
    pub fn position_in<T>(&self, room: RoomId, list: &Named<T>, name: &str) -> Option<usize> {
        let own = (room != NO_ROOM).then(|| list.position(&self.qualified(room, name))).flatten();
        own.or_else(|| list.position(name))
    }

    /// The same, but a miss is a message with the likely spelling.
    pub fn find_in<T>(&self, room: RoomId, list: &Named<T>, name: &str) -> Result<usize, String> {
        self.position_in(room, list, name).ok_or_else(|| {
            let mut elsewhere = (1..self.rooms.len()).map(|other| self.qualified(other, name));
            match elsewhere.find(|whole| list.position(whole).is_some()) {
                Some(whole) => format!("the {} `{name}` is in another room; from here it is `{whole}`", list.kind()),
                None => fault::unknown(list.kind(), name, list.entries().map(|(whole, _)| self.local(room, whole))),
            }
        })
    }

    /// The empty name is that of the room's ground.
    pub fn find_part(&self, room: RoomId, name: &str) -> Result<PartId, String> {
        if name.is_empty() { Ok(self.rooms[room].ground) } else { self.find_in(room, &self.parts, name) }
    }

    /// The part of this very room that its scene file calls so.
    pub fn own_part(&self, room: RoomId, name: &str) -> Option<PartId> {
        if name.is_empty() { Some(self.rooms[room].ground) } else { self.parts.position(&self.qualified(room, name)) }
    }
}
