//! Questions about the graph of all states.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::map::{Edge, Map};

/// For each state, the states next to it, each with the position of the edge between.
struct Adjacent<'a> {
    edges: &'a [Edge],
    starts: Vec<u32>,
    ends: Vec<(u32, u32)>,
}

impl<'a> Adjacent<'a> {
    fn forward(edges: &'a [Edge], states: usize) -> Self {
        Self::new(edges, states, |edge| (edge.from, edge.to))
    }

    /// With every move turned round.
    fn backward(edges: &'a [Edge], states: usize) -> Self {
        Self::new(edges, states, |edge| (edge.to, edge.from))
    }

    fn new(edges: &'a [Edge], states: usize, ends_of: impl Fn(&Edge) -> (u32, u32)) -> Self {
        let mut starts = vec![0; states + 1];
        edges.iter().for_each(|edge| starts[ends_of(edge).0 as usize] += 1);
        (0..states).for_each(|state| starts[state + 1] += starts[state]);
        let mut ends = vec![(0, 0); edges.len()];
        for (edge, index) in edges.iter().zip(0..) {
            let (from, to) = ends_of(edge);
            starts[from as usize] -= 1;
            ends[starts[from as usize] as usize] = (to, index);
        }
        Self { edges, starts, ends }
    }

    fn of(&self, state: u32) -> &[(u32, u32)] {
        &self.ends[self.starts[state as usize] as usize..self.starts[state as usize + 1] as usize]
    }

    fn flood(&self, from: &[u32], without: Option<u32>) -> Vec<bool> {
        let (mut reached, mut open) = (vec![false; self.starts.len() - 1], from.to_vec());
        from.iter().for_each(|state| reached[*state as usize] = true);
        while let Some(state) = open.pop() {
            for &(next, edge) in self.of(state) {
                let is_allowed = without.is_none() || self.edges[edge as usize].control != without;
                if is_allowed && !std::mem::replace(&mut reached[next as usize], true) {
                    open.push(next);
                }
            }
        }
        reached
    }
}

/// The best way to a state.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cheapest {
    pub uses: u32,
    pub steps: u32,
    pub last: Last,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Last {
    Start(u32),
    Edge(u32),
}

impl Map {
    /// For each state, whether it leads to a win or to one of `escapes`.
    pub fn can_win(&self, states: usize, escapes: &[u32]) -> Vec<bool> {
        Adjacent::backward(&self.edges, states).flood(&[&self.won, escapes].concat(), None)
    }

    /// For each state, whether it can be reached from some others without a control.
    pub fn reached_without(&self, states: usize, from: &[u32], control: usize) -> Vec<bool> {
        Adjacent::forward(&self.edges, states).flood(from, Some(control as u32))
    }

    /// The way to each state with the fewest uses, and then the fewest steps, if each start has taken some already.
    pub fn cheapest_ways(&self, states: usize, uses_at_start: impl Fn(usize) -> u32) -> Vec<Option<Cheapest>> {
        let (adjacent, mut ways) = (Adjacent::forward(&self.edges, states), vec![None; states]);
        let opening = |&(start, state): &(usize, u32)| {
            Reverse((Cheapest { uses: uses_at_start(start), steps: 0, last: Last::Start(start as u32) }, state))
        };
        let mut queue: BinaryHeap<_> = self.starts.iter().map(opening).collect();
        while let Some(Reverse((way, state))) = queue.pop() {
            if ways[state as usize].is_some() {
                continue;
            }
            ways[state as usize] = Some(way);
            for &(next, edge) in adjacent.of(state).iter().filter(|(next, _)| ways[*next as usize].is_none()) {
                let uses = way.uses + u32::from(self.edges[edge as usize].control.is_some());
                queue.push(Reverse((Cheapest { uses, steps: way.steps + 1, last: Last::Edge(edge) }, next)));
            }
        }
        ways
    }

    /// The states, in order, that lead to no win and to none of `escapes`, and in which waiting neither loses nor
    /// leaves the room.
    pub fn dead_ends(&self, states: usize, escapes: &[u32]) -> Vec<u32> {
        let can_win = self.can_win(states, escapes);
        let ends: Vec<_> = self.lost.iter().copied().chain(self.exits.iter().map(|exit| exit.id)).collect();
        let waits: Vec<_> = self.waits.iter().map(|&(from, to)| Edge { from, to, control: None }).collect();
        let will_end = Adjacent::backward(&waits, states).flood(&ends, None);
        (0..states).filter(|state| !can_win[*state] && !will_end[*state]).map(|state| state as u32).collect()
    }

    /// The controls without which the level can still be won.
    pub fn unneeded(&self, states: usize, controls: usize) -> Vec<usize> {
        let adjacent = Adjacent::backward(&self.edges, states);
        (0..controls)
            .filter(|control| !self.won.is_empty() && adjacent.flood(&self.won, Some(*control as u32))[0])
            .collect()
    }
}
