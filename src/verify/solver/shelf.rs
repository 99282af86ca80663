//! States in few bytes, for the time that they wait to be expanded.

use crate::sim::{Look, State};

/// The last byte, when the others are the kept tables and all else is as the level began.
const ONLY_KEPT: u8 = 0;
/// The last byte, when the others are the state, with only those looks that have changed.
const WHOLE: u8 = 1;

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

    pub fn pack(&mut self, state: &State) -> Box<[u8]> {
        self.plain.kept.clone_from(&state.kept);
        if *state == self.plain {
            return [&state.kept[..], &[ONLY_KEPT]].concat().into();
        }
        let mut state = state.clone();
        let looks = std::mem::take(&mut state.looks).into_iter().enumerate();
        let changed: Vec<_> = looks.filter(|(figure, look)| *look != self.plain.looks[*figure]).collect();
        self.bytes.clear();
        postcard::to_io(&(state, changed, WHOLE), &mut self.bytes).expect("a Vec takes any state")[..].into()
    }

    /// Uses the memory that `state` has already, if it can.
    pub fn unpack_into(&self, bytes: &[u8], state: &mut State) {
        if let [kept @ .., ONLY_KEPT] = bytes {
            state.copy_from(&self.plain);
            state.kept = kept.into();
            return;
        }
        let changed: Vec<(usize, Look)>;
        (*state, changed) = postcard::from_bytes(bytes).expect("`pack` made them");
        state.looks.clone_from(&self.plain.looks);
        changed.into_iter().for_each(|(figure, look)| state.looks[figure] = look);
    }

    pub fn unpack(&self, bytes: &[u8]) -> State {
        let mut state = State::default();
        self.unpack_into(bytes, &mut state);
        state
    }
}
