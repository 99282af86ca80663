//! States in few bytes, for the time that they wait to be expanded.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::sim::State;

/// The last byte, when the others are the kept tables and all else is as the level began.
const ONLY_KEPT: u8 = 0;
/// The last byte, when the others are the state, with only those items of its lists that have changed.
const CHANGES: u8 = 1;

pub(super) struct Shelf {
    /// How the level began, but for the kept tables.
    plain: State,
    /// Room to pack in.
    bytes: Vec<u8>,
}

impl Shelf {
    pub fn new(start: &State) -> Self {
        Self { plain: start.clone(), bytes: Vec::new() }
    }

    /// Every field is named, so that a new one cannot be forgotten.
    pub fn pack(&mut self, state: &State) -> Box<[u8]> {
        self.plain.kept.clone_from(&state.kept);
        if *state == self.plain {
            return [&state.kept[..], &[ONLY_KEPT]].concat().into();
        }
        let State {
            outcome,
            controls,
            held,
            joints,
            parts,
            edits,
            actors,
            timers,
            follows,
            runs,
            looks,
            focus,
            watched,
            room,
            rooms,
            played,
            entry,
            parents,
            random,
            kept,
        } = state;
        let (plain, bytes) = (&self.plain, &mut self.bytes);
        bytes.clear();
        write_changes(bytes, controls, &plain.controls);
        write_changes(bytes, joints, &plain.joints);
        write_changes(bytes, parts, &plain.parts);
        write_changes(bytes, edits, &plain.edits);
        write_changes(bytes, actors, &plain.actors);
        write_changes(bytes, timers, &plain.timers);
        write_changes(bytes, follows, &plain.follows);
        write_changes(bytes, looks, &plain.looks);
        write_changes(bytes, watched, &plain.watched);
        write(bytes, &(outcome, held, runs, focus, room, rooms, played, entry, parents, random));
        [bytes, &kept[..], &[CHANGES]].concat().into()
    }

    /// Uses the memory that `state` has already.
    pub fn unpack_into(&self, bytes: &[u8], state: &mut State) {
        state.copy_from(&self.plain);
        let (kind, mut bytes) = bytes.split_last().expect("`pack` made them");
        if *kind == CHANGES {
            let State { outcome, held, runs, focus, room, rooms, played, entry, parents, random, .. } = state;
            read_changes(&mut bytes, &mut state.controls);
            read_changes(&mut bytes, &mut state.joints);
            read_changes(&mut bytes, &mut state.parts);
            read_changes(&mut bytes, &mut state.edits);
            read_changes(&mut bytes, &mut state.actors);
            read_changes(&mut bytes, &mut state.timers);
            read_changes(&mut bytes, &mut state.follows);
            read_changes(&mut bytes, &mut state.looks);
            read_changes(&mut bytes, &mut state.watched);
            (*outcome, *held, *runs, *focus, *room, *rooms, *played, *entry, *parents, *random) = read(&mut bytes);
        }
        state.kept = bytes.into();
    }

    pub fn unpack(&self, bytes: &[u8]) -> State {
        let mut state = State::default();
        self.unpack_into(bytes, &mut state);
        state
    }
}

fn write(bytes: &mut Vec<u8>, value: &impl Serialize) {
    postcard::to_io(value, bytes).expect("a Vec takes any state");
}

fn read<T: DeserializeOwned>(bytes: &mut &[u8]) -> T {
    let value;
    (value, *bytes) = postcard::take_from_bytes(bytes).expect("`pack` made them");
    value
}

/// Each item that differs, after its position counted from 1, and then a 0.
fn write_changes<T: PartialEq + Serialize>(bytes: &mut Vec<u8>, items: &[T], plain: &[T]) {
    for ((item, _), position) in items.iter().zip(plain).zip(1_usize..).filter(|((item, plain), _)| item != plain) {
        write(bytes, &(position, item));
    }
    bytes.push(0);
}

fn read_changes<T: DeserializeOwned>(bytes: &mut &[u8], items: &mut [T]) {
    while let Some(index) = read::<usize>(bytes).checked_sub(1) {
        items[index] = read(bytes);
    }
}
