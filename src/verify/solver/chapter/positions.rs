//! A position at a door, as one number for each bundle of pieces.
//!
//! What only one room uses is not one value there but a set: all that the player could have left behind, with the same
//! effect on the other rooms.

use std::collections::VecDeque;
use std::rc::Rc;

use super::super::explorer::Start;
use super::super::key::{Key, KeyMaker, Relevance};
use super::pieces::{self, Piece};
use super::sharing::{Bundle, Sharing};
use crate::game::Stage;
use crate::maps::{FxHashMap, FxHashSet};
use crate::scene::{NO_ROOM, RoomId};
use crate::script::Observed;
use crate::sim::{Event, State};

/// The number of what a bundle holds. Each holds 0 at the root.
pub(super) type Value = u32;
/// The number of a set of values. Set 0 has only value 0.
pub(super) type Set = u32;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Position {
    pub room: RoomId,
    /// The number of the events that are yet to be heard. There is none at the root.
    pub arrival: Option<u32>,
    pub sets: Box<[Set]>,
}

/// The bundles that bear on one room.
pub(super) struct RoomBundles {
    /// The one that no other room uses, if the room's values may be kept as a set.
    pub own: Option<usize>,
    pub shared: Vec<usize>,
    /// Those that no room uses which can be reached from this one.
    pub forgotten: Vec<usize>,
}

pub(super) struct Positions {
    bundles: Vec<Bundle>,
    pub rooms: Vec<RoomBundles>,
    lasting: Observed,
    /// What stands in for the pieces that a room does not use.
    blank: Rc<State>,
    blank_key: Key,
    values: FxHashMap<(usize, Key), Value>,
    /// For each value, a state that has it.
    holders: Vec<Rc<State>>,
    set_numbers: FxHashMap<Vec<Value>, Set>,
    sets: Vec<Vec<Value>>,
    arrivals: Vec<Vec<Event>>,
    scratch: State,
}

/// What tells states apart at doors.
pub(super) fn key(stage: &Stage, state: &State, observed: &Observed) -> Key {
    let sim = stage.sim();
    let (world, ornaments, events) = (sim.world(), stage.script.ornaments(), &VecDeque::new());
    let is_timeless = &|timer: usize| world.timers[timer].deadline && !observed.clocks.contains(&timer);
    KeyMaker::default().key(state, &Relevance { world, observed, ornaments, is_timeless, place: None, events })
}

impl Positions {
    /// The values of `exact` rooms are never gathered into sets.
    pub fn new(
        stage: &Stage,
        root: &State,
        sharing: &Sharing,
        rooms_after: &[FxHashSet<RoomId>],
        exact: &FxHashSet<RoomId>,
    ) -> Self {
        let (bundles, blank) = (sharing.bundles(), Rc::new(pieces::at_a_standstill(root)));
        let of_room = |room: RoomId| {
            let (all, later) = (0..bundles.len(), &rooms_after[room]);
            let own = all.clone().find(|index| bundles[*index].rooms.iter().eq([&room]) && !exact.contains(&room));
            let shared = all.clone().filter(|index| bundles[*index].is_used_in(room) && Some(*index) != own).collect();
            let forgotten =
                all.filter(|index| !bundles[*index].rooms.iter().any(|user| later.contains(user))).collect();
            RoomBundles { own, shared, forgotten }
        };
        Self {
            rooms: (0..rooms_after.len()).map(of_room).collect(),
            bundles,
            lasting: sharing.lasting.clone(),
            blank_key: key(stage, &blank, &sharing.lasting),
            values: FxHashMap::default(),
            holders: vec![blank.clone()],
            blank,
            set_numbers: FxHashMap::from_iter([(vec![0], 0)]),
            sets: vec![vec![0]],
            arrivals: Vec::new(),
            scratch: State::default(),
        }
    }

    pub fn root(&self) -> Position {
        Position { room: self.blank.room, arrival: None, sets: vec![0; self.bundles.len()].into() }
    }

    /// Whether an actor's place is part of the position in every room.
    pub fn is_carried_along(&self, actor: usize) -> bool {
        self.bundles.iter().any(|bundle| bundle.is_used_in(NO_ROOM) && bundle.pieces.contains(&Piece::Actor(actor)))
    }

    pub fn value(&mut self, stage: &Stage, bundle: usize, state: &Rc<State>) -> Value {
        self.scratch.copy_from(&self.blank);
        pieces::copy(stage.sim().world(), &self.bundles[bundle].pieces, state, &mut self.scratch);
        let key = key(stage, &self.scratch, &self.lasting);
        if key == self.blank_key {
            return 0;
        }
        *self.values.entry((bundle, key)).or_insert_with(|| {
            self.holders.push(state.clone());
            self.holders.len() as Value - 1
        })
    }

    /// The values must be in order.
    pub fn set(&mut self, values: Vec<Value>) -> Set {
        *self.set_numbers.entry(values).or_insert_with_key(|values| {
            self.sets.push(values.clone());
            self.sets.len() as Set - 1
        })
    }

    pub fn arrival(&mut self, events: &[Event]) -> u32 {
        let known = self.arrivals.iter().position(|other| other == events);
        known.unwrap_or_else(|| {
            self.arrivals.push(events.to_vec());
            self.arrivals.len() - 1
        }) as u32
    }

    /// A position with only what bears on its room.
    pub fn seen_from_within(&self, position: &Position) -> Position {
        let RoomBundles { own, shared, .. } = &self.rooms[position.room];
        Position { sets: shared.iter().chain(own).map(|bundle| position.sets[*bundle]).collect(), ..*position }
    }

    /// The values that the room's own bundle may have.
    pub fn own_values(&self, position: &Position) -> &[Value] {
        &self.sets[self.rooms[position.room].own.map_or(0, |own| position.sets[own]) as usize]
    }

    /// One for each of those.
    pub fn starts(&self, stage: &Stage, position: &Position, arrival: u32) -> Vec<Start> {
        let (sim, RoomBundles { own, shared, .. }) = (stage.sim(), &self.rooms[position.room]);
        let fill = |state: &mut State, bundle: usize, value: Value| {
            pieces::copy(sim.world(), &self.bundles[bundle].pieces, &self.holders[value as usize], state)
        };
        let mut common = State::clone(&self.blank);
        for &bundle in shared {
            fill(&mut common, bundle, self.sets[position.sets[bundle] as usize][0]);
        }
        let start = |value: &Value| {
            let mut state = common.clone();
            if let Some(own) = own {
                fill(&mut state, *own, *value);
            }
            Start { state, arrival: Some(self.arrivals[arrival as usize].clone()) }
        };
        self.own_values(position).iter().map(start).collect()
    }
}
