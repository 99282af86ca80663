//! Dead ends and needless controls, in a finished graph of a chapter.

use std::collections::{BTreeMap, BTreeSet};

use super::positions::Value;
use super::routes::{Passage, Routes};
use crate::maps::{FxHashMap, FxHashSet};
use crate::scene::RoomId;

pub(super) enum DeadEnds {
    None,
    /// A node, and a state of its visit.
    At(usize, u32),
    /// There is no telling, as long as these rooms' values are kept as sets.
    Unclear(Vec<RoomId>),
}

impl Passage {
    /// The exits of those ways out that are open.
    fn escapes(&self, is_open: &[bool]) -> Vec<u32> {
        let ways = self.ways_out.iter().zip(is_open).filter(|(_, is_open)| **is_open);
        ways.flat_map(|(way, _)| &way.exits).flat_map(|(_, exits)| exits).copied().collect()
    }

    /// Whether some of its starts, and whether all, lead to a win or to an open way out.
    fn starts_get_on(&self, is_open: &[bool]) -> (bool, bool) {
        let search = &self.visit.search;
        let can_win = search.map.can_win(search.states(), &self.escapes(is_open));
        let count = search.map.starts.iter().filter(|(_, state)| can_win[*state as usize]).count();
        (count > 0, count == self.starts.len())
    }

    /// Whether some starts lead to a win without a control, and the values with which they reach each way out.
    fn without(&self, control: usize, values: Option<&BTreeSet<Value>>) -> (bool, Vec<BTreeSet<Value>>) {
        let search = &self.visit.search;
        let is_allowed = |start: usize| values.is_none_or(|values| values.contains(&self.starts[start]));
        let starts: Vec<_> =
            search.map.starts.iter().filter(|(start, _)| is_allowed(*start)).map(|(_, state)| *state).collect();
        let reached = search.map.reached_without(search.states(), &starts, control);
        let left = |exits: &[(Value, Vec<u32>)]| {
            let is_reached = |exits: &[u32]| exits.iter().any(|exit| reached[*exit as usize]);
            exits.iter().filter(|(_, exits)| is_reached(exits)).map(|(value, _)| *value).collect()
        };
        (
            search.map.won.iter().any(|state| reached[*state as usize]),
            self.ways_out.iter().map(|way| left(&way.exits)).collect(),
        )
    }
}

impl Routes {
    fn open_ways(&self, node: usize, is_open: &[bool]) -> Vec<bool> {
        self.nodes[node].next.iter().flatten().map(|next| is_open[*next]).collect()
    }

    /// The least set of nodes that pass a test, which is told what [`Passage::starts_get_on`] says of ways into the set.
    fn winning(&self, passes: impl Fn((bool, bool)) -> bool) -> Vec<bool> {
        let mut before = vec![Vec::new(); self.nodes.len()];
        for (from, node) in self.nodes.iter().enumerate() {
            node.next.iter().flatten().for_each(|to| before[*to].push(from));
        }
        let (mut wins, mut known) = (vec![false; self.nodes.len()], FxHashMap::default());
        let mut due: Vec<_> =
            (0..wins.len()).filter(|node| !self.passage(*node).visit.search.map.won.is_empty()).collect();
        while let Some(node) = due.pop() {
            let key = (self.nodes[node].passage, self.open_ways(node, &wins));
            if !wins[node]
                && passes(*known.entry(key).or_insert_with_key(|(_, open)| self.passage(node).starts_get_on(open)))
            {
                wins[node] = true;
                due.extend(&before[node]);
            }
        }
        wins
    }

    /// A state is dead if it wins with none of the values that other rooms may have, and alive if it wins with all.
    pub fn dead_ends(&self) -> DeadEnds {
        let (may_win, mut tried) = (self.winning(|(some, _)| some), FxHashSet::default());
        for node in 0..self.nodes.len() {
            let (passage, open) = (self.passage(node), self.open_ways(node, &may_win));
            let search = &passage.visit.search;
            if tried.insert((self.nodes[node].passage, open.clone()))
                && let Some(state) = search.map.dead_ends(search.states(), &passage.escapes(&open)).first()
            {
                return DeadEnds::At(node, *state);
            }
        }
        let will_win = self.winning(|(_, all)| all);
        let is_in_doubt =
            |node: &usize| !will_win[*node] && self.passage(*node).starts_get_on(&self.open_ways(*node, &will_win)).0;
        let rooms: BTreeSet<_> =
            (0..self.nodes.len()).filter(is_in_doubt).map(|node| self.passage(node).room).collect();
        if rooms.is_empty() { DeadEnds::None } else { DeadEnds::Unclear(rooms.into_iter().collect()) }
    }

    pub fn can_win_without(&self, control: usize) -> bool {
        // With each node go the rooms that can have been left with only some of their set's values.
        let mut open = vec![(0, BTreeMap::<RoomId, BTreeSet<Value>>::new())];
        let (mut seen, mut known) = (FxHashSet::from_iter(open.clone()), FxHashMap::default());
        while let Some((node, mut narrowed)) = open.pop() {
            let (passage, next) = (self.passage(node), &self.nodes[node].next);
            let values = narrowed.remove(&passage.room);
            if values.is_none() && !passage.visit.controls.contains(&control) {
                if !passage.visit.search.map.won.is_empty() {
                    return true;
                }
                open.extend(
                    next.iter()
                        .flatten()
                        .map(|next| (*next, narrowed.clone()))
                        .filter(|place| seen.insert(place.clone())),
                );
                continue;
            }
            let key = (self.nodes[node].passage, values);
            let (wins, left) =
                known.entry(key).or_insert_with_key(|(_, values)| passage.without(control, values.as_ref()));
            if *wins {
                return true;
            }
            for ((next, way), values) in
                next.iter().flatten().zip(&passage.ways_out).zip(&*left).filter(|(_, values)| !values.is_empty())
            {
                let mut place = (*next, narrowed.clone());
                if values.len() < way.exits.len() {
                    place.1.insert(passage.room, values.clone());
                }
                open.extend(seen.insert(place.clone()).then_some(place));
            }
        }
        false
    }
}
