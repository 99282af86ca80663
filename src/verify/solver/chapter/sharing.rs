//! Which rooms use which pieces of the state, as far as has been seen. It only ever grows.

use std::collections::{BTreeMap, BTreeSet};

use super::pieces::{self, Home, Piece};
use crate::game::{Stage, handles_in};
use crate::maps::{FxHashMap, FxHashSet};
use crate::scene::{NO_ROOM, RoomId};
use crate::script::{Observed, Touch};
use crate::sim::packed::{self, Token};
use crate::sim::{Event, Kind, State};

/// The pieces that the very same rooms use.
pub(super) struct Bundle {
    pub pieces: Vec<Piece>,
    /// [`NO_ROOM`] stands for all.
    pub rooms: BTreeSet<RoomId>,
}

impl Bundle {
    pub fn is_used_in(&self, room: RoomId) -> bool {
        self.rooms.contains(&room) || self.rooms.contains(&NO_ROOM)
    }
}

#[derive(Default)]
pub(super) struct Sharing {
    homes: FxHashMap<Piece, Home>,
    users: BTreeMap<Piece, BTreeSet<RoomId>>,
    noted: FxHashSet<(RoomId, Touch)>,
    /// Roots that hold one another are used together.
    nested: BTreeSet<(usize, usize)>,
    /// From which room the player can come into which.
    doors: BTreeSet<(RoomId, RoomId)>,
    /// What any room has read that stays in the state when the player moves on.
    pub lasting: Observed,
    /// Grows whenever any of this does.
    pub revision: usize,
}

impl Sharing {
    /// There is none, here and below, if the state cannot be taken apart.
    pub fn new(stage: &Stage, root: &State) -> Option<Self> {
        let mut sharing = Self { homes: pieces::homes(stage, root).into_iter().collect(), ..Self::default() };
        let kept: Vec<_> = sharing
            .homes
            .iter()
            .filter(|(_, home)| !home.is_derived)
            .map(|(piece, home)| (*piece, home.room))
            .collect();
        for (piece, room) in kept {
            sharing.add_user(piece, room);
        }
        let scene = stage.sim().world().scene.clone();
        sharing.doors =
            stage.sim().world().doors().map(|(near, far)| (scene.room_of(near), scene.room_of(far))).collect();
        sharing.note_state(stage, root, &[])?;
        // Beginning with a good guess saves going through the rooms again and again.
        let mut expected = stage.script.expected_callbacks();
        expected.sort_unstable();
        for group in expected.chunk_by(|a, b| a.0 == b.0) {
            sharing.note_touches(stage, group[0].0, group.iter().map(|(_, touch)| *touch))?;
        }
        Some(sharing)
    }

    fn add_user(&mut self, piece: Piece, room: RoomId) {
        let home = self.homes.get(&piece).map(|home| home.room);
        let users = self.users.entry(piece).or_default();
        if users.contains(&NO_ROOM) || users.contains(&room) {
            return;
        }
        users.extend(home);
        users.insert(room);
        if users.contains(&NO_ROOM) {
            *users = BTreeSet::from([NO_ROOM]);
        }
        self.revision += 1;
        if let Piece::Table(root) = piece {
            let others: Vec<_> = self.nested.range((root, 0)..(root + 1, 0)).map(|(_, other)| *other).collect();
            for other in others {
                self.add_user(Piece::Table(other), room);
            }
        }
    }

    fn is_used_in(&self, piece: Piece, room: RoomId) -> bool {
        self.users.get(&piece).is_some_and(|users| users.contains(&room) || users.contains(&NO_ROOM))
    }

    pub fn note_touches(&mut self, stage: &Stage, room: RoomId, touches: impl Iterator<Item = Touch>) -> Option<()> {
        let fresh: Vec<_> = touches.filter(|touch| self.noted.insert((room, *touch))).collect();
        if fresh.is_empty() {
            return Some(());
        }
        let mut used: Vec<_> = stage.script.roots_reached(&fresh).ok()?.into_iter().map(Piece::Table).collect();
        for touch in fresh {
            match touch {
                Touch::Callback(_) => {}
                Touch::Thing(thing) => {
                    let index = thing.index as usize;
                    match thing.kind {
                        Kind::Control => used.push(Piece::Control(index)),
                        Kind::Actor => used.push(Piece::Actor(index)),
                        Kind::Timer => used.push(Piece::Timer(index)),
                        // An action of its room may be holding it between two stops.
                        Kind::Joint => {
                            used.extend([Piece::Joint(index), Piece::Actions(self.homes[&Piece::Joint(index)].room)])
                        }
                        Kind::Node | Kind::Part | Kind::Figure | Kind::Constant => {}
                    }
                }
                Touch::Watch(watch) => used.push(Piece::Watch(watch)),
                Touch::Actions(other) => used.push(Piece::Actions(other)),
                Touch::Room(other) => {
                    used.extend(self.homes.iter().filter(|(_, home)| home.room == other).map(|(piece, _)| *piece))
                }
            }
        }
        for piece in used {
            self.add_user(piece, room);
        }
        Some(())
    }

    /// Notes what a room's scripts were seen to read.
    pub fn note_reads(&mut self, stage: &Stage, room: RoomId, read: &Observed) -> Option<()> {
        if read.looks {
            return None;
        }
        let Observed { facings, clocks, turns, locks_read, switches, .. } = read.clone();
        let lasting = Observed { facings, clocks, turns, locks_read, switches, ..Observed::default() };
        if !self.lasting.includes(&lasting) {
            self.lasting.add(&lasting);
            self.revision += 1;
        }
        // A rule that reads how parts stand may answer by how they stood before.
        self.note_touches(stage, room, (read.poses || locks_read).then_some(Touch::Room(room)).into_iter())
    }

    /// What the search of a room must keep in its keys, for the sake of scripts in others.
    pub fn reads_that_bear_on(&self, room: RoomId, player: Option<usize>) -> Observed {
        let mut reads = self.lasting.clone();
        // A door turns whoever comes through it the usual way.
        reads
            .facings
            .retain(|actor| self.is_used_in(Piece::Actor(*actor), room) && (reads.switches || Some(*actor) != player));
        reads.clocks.retain(|timer| self.is_used_in(Piece::Timer(*timer), room));
        reads
    }

    /// Notes what a state carries from room to room: actors, actions and tables.
    pub fn note_state(&mut self, stage: &Stage, state: &State, events: &[Event]) -> Option<()> {
        let (scene, player) = (stage.sim().world().scene.clone(), stage.sim().world().player);
        for (actor, now) in state.actors.iter().enumerate() {
            let has_moved = self.homes[&Piece::Actor(actor)].room != scene.room_of(now.node);
            if has_moved || [player, state.played].contains(&Some(actor)) {
                self.add_user(Piece::Actor(actor), NO_ROOM);
            }
        }
        for (outer, inner) in pieces::nested_roots(&state.kept)? {
            for (a, b) in [(outer, inner), (inner, outer)] {
                if self.nested.insert((a, b)) {
                    for room in self.users.get(&Piece::Table(a)).cloned().unwrap_or_default() {
                        self.add_user(Piece::Table(b), room);
                    }
                }
            }
        }
        for run in &state.runs {
            let mut touches = Vec::new();
            Touch::of_action(&run.action, |touch| touches.push(touch));
            self.note_touches(stage, if run.room == NO_ROOM { state.room } else { run.room }, touches.into_iter())?;
        }
        let mut handles = handles_in(state);
        for event in events {
            let (Event::Signal(crate::action::Signal { arguments: bytes, .. }) | Event::Changed { now: bytes, .. }) =
                event
            else {
                continue;
            };
            handles.extend(
                packed::tokens(bytes)
                    .filter_map(|token| if let Token::Handle(handle) = token { Some(handle) } else { None }),
            );
        }
        let constants = handles.into_iter().filter(|handle| handle.kind == Kind::Constant);
        self.note_touches(stage, NO_ROOM, constants.map(Touch::Thing))
    }

    pub fn note_door(&mut self, from: RoomId, to: RoomId) {
        self.revision += usize::from(self.doors.insert((from, to)));
    }

    /// The rooms that the player may yet come into from one, and that one.
    pub fn rooms_after(&self, room: RoomId) -> FxHashSet<RoomId> {
        let (mut rooms, mut open) = (FxHashSet::from_iter([room, NO_ROOM]), vec![room]);
        while let Some(near) = open.pop() {
            let beyond = self.doors.range((near, 0)..(near + 1, 0)).map(|(_, far)| *far);
            open.extend(beyond.filter(|far| rooms.insert(*far)));
        }
        rooms
    }

    pub fn bundles(&self) -> Vec<Bundle> {
        let mut bundles: BTreeMap<&BTreeSet<RoomId>, Vec<Piece>> = BTreeMap::new();
        for (piece, rooms) in &self.users {
            bundles.entry(rooms).or_default().push(*piece);
        }
        bundles.into_iter().map(|(rooms, pieces)| Bundle { pieces, rooms: rooms.clone() }).collect()
    }
}
