//! Questions about the graph of all states.

use super::map::{Edge, Map};

/// For each state, the states next to it, each with the control that the move uses.
struct Adjacent {
    starts: Vec<u32>,
    ends: Vec<(u32, Option<u32>)>,
}

impl Adjacent {
    /// With every move turned round.
    fn backward(edges: &[Edge], states: usize) -> Self {
        Self::new(edges, states, |edge| (edge.to, edge.from))
    }

    fn new(edges: &[Edge], states: usize, ends_of: impl Fn(&Edge) -> (u32, u32)) -> Self {
        let mut starts = vec![0; states + 1];
        edges.iter().for_each(|edge| starts[ends_of(edge).0 as usize] += 1);
        (0..states).for_each(|state| starts[state + 1] += starts[state]);
        let mut ends = vec![(0, None); edges.len()];
        for edge in edges {
            let (from, to) = ends_of(edge);
            starts[from as usize] -= 1;
            ends[starts[from as usize] as usize] = (to, edge.control);
        }
        Self { starts, ends }
    }

    fn flood(&self, from: &[u32], without: Option<u32>) -> Vec<bool> {
        let (mut reached, mut open) = (vec![false; self.starts.len() - 1], from.to_vec());
        from.iter().for_each(|state| reached[*state as usize] = true);
        while let Some(state) = open.pop() {
            for (next, control) in
                &self.ends[self.starts[state as usize] as usize..self.starts[state as usize + 1] as usize]
            {
                if (without.is_none() || *control != without) && !std::mem::replace(&mut reached[*next as usize], true)
                {
                    open.push(*next);
                }
            }
        }
        reached
    }
}

impl Map {
    /// For each state, whether it leads to a win or to one of `escapes`.
    pub fn can_win(&self, states: usize, escapes: &[u32]) -> Vec<bool> {
        Adjacent::backward(&self.edges, states).flood(&[&self.won, escapes].concat(), None)
    }

    /// For each state, whether it can be reached from some others without a control.
    pub fn reached_without(&self, states: usize, from: &[u32], control: usize) -> Vec<bool> {
        Adjacent::new(&self.edges, states, |edge| (edge.from, edge.to)).flood(from, Some(control as u32))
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
