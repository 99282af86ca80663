//! Shortest paths and reachability.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::known::{CROWDED, EMPTY, Slot, UNKNOWN};
use super::{Graph, Layout};
use crate::maps::FxHashMap;
use crate::scene::NodeId;

/// Scratch space that searches share, so that none has to clear or allocate.
#[derive(Default)]
pub(super) struct Trail {
    /// For each node, the search that last saw it.
    seen: Vec<u16>,
    search: u16,
    /// Nodes in the order found, each with the position of the one before it.
    queue: Vec<(Slot, u32)>,
}

impl Graph {
    /// The cheapest path, without its first node, through the nodes that `open` allows.
    pub fn path(&mut self, from: NodeId, to: NodeId, open: impl Fn(&Layout, NodeId) -> bool) -> Option<Vec<NodeId>> {
        if self.weighted {
            return self.cheapest(from, to, open);
        }
        // Single steps are most of what the solver asks for, and need no catching up.
        if !self.moved.is_empty() && self.link(from, to).is_some() {
            return open(&self.layout, to).then(|| vec![to]);
        }
        let (mut position, found) = self.flood(from, Some(to), open);
        if position == found {
            return None;
        }
        let mut path = Vec::with_capacity(position.min(1024));
        while position != 0 {
            let (slot, before) = self.trail.queue[position];
            path.push(self.known.node(slot));
            // Along a corridor the guess is right, and the processor need not wait for the answer.
            position -= 1;
            if before as usize != position {
                std::hint::cold_path();
                position = before as usize;
            }
        }
        path.reverse();
        Some(path)
    }

    /// Every node that can be reached, nearest first, starting with `from`.
    pub fn reachable(&mut self, from: NodeId, open: impl Fn(&Layout, NodeId) -> bool) -> Vec<NodeId> {
        let (_, found) = self.flood(from, None, open);
        self.trail.queue[..found].iter().map(|(slot, _)| self.known.node(*slot)).collect()
    }

    /// Searches breadth first. Returns the goal's position in the queue, and the queue's length, which
    /// are the same if it was not found.
    fn flood(&mut self, from: NodeId, goal: Option<NodeId>, open: impl Fn(&Layout, NodeId) -> bool) -> (usize, usize) {
        self.catch_up();
        let mut trail = std::mem::take(&mut self.trail);
        if trail.seen.is_empty() || trail.search == u16::MAX {
            (trail.seen, trail.search) = (vec![0; self.known.neighbours.len()], 0);
        }
        trail.search += 1;
        let (seen, search) = (&mut trail.seen[..], trail.search);
        let (start, goal) = (self.known.slot(from), goal.map_or(EMPTY, |goal| self.known.slot(goal)));
        [EMPTY, start].into_iter().for_each(|slot| seen[slot as usize] = search);
        trail.queue.resize(trail.queue.len().max(64), (EMPTY, 0));
        trail.queue[0] = (start, 0);
        let (mut position, mut found) = (0, 1);
        loop {
            // All that is rare is left to the outer loop, so that this one has its values in registers.
            let (queue, neighbours) = (&mut trail.queue[..], &self.known.neighbours[..]);
            let mut visit = |queue: &mut [_], found: &mut usize, position: usize, next: Slot| {
                if seen[next as usize] != search {
                    seen[next as usize] = search;
                    queue[*found] = (next, position as u32);
                    *found += usize::from(open(&self.layout, self.known.node(next)));
                }
            };
            while position < found && found + 4 <= queue.len() && queue[position].0 != goal {
                let slots = neighbours[queue[position].0 as usize];
                if matches!(slots[0], UNKNOWN | CROWDED) {
                    break;
                }
                slots.into_iter().for_each(|next| visit(queue, &mut found, position, next));
                position += 1;
            }
            let Some(&(slot, _)) = queue[..found].get(position).filter(|(slot, _)| *slot != goal) else { break };
            match neighbours[slot as usize][0] {
                UNKNOWN => {
                    let node = self.known.node(slot);
                    let derived = self.derive(node);
                    self.known.learn(slot, derived.links.iter().map(|link| link.to));
                    self.known.looked_far.extend(derived.looked_far.then_some(node));
                }
                CROWDED => {
                    let crowd = &self.known.crowded[&slot];
                    trail.queue.resize(trail.queue.len().max(found + crowd.len()), (EMPTY, 0));
                    crowd.iter().for_each(|next| visit(&mut trail.queue, &mut found, position, *next));
                    position += 1;
                }
                _ => trail.queue.resize(2 * found + 4, (EMPTY, 0)),
            }
        }
        self.trail = trail;
        (position, found)
    }

    /// Dijkstra's search, for when links differ in cost.
    fn cheapest(&self, from: NodeId, to: NodeId, open: impl Fn(&Layout, NodeId) -> bool) -> Option<Vec<NodeId>> {
        // Costs are never negative, so their bits are ordered as they are.
        let mut queue = BinaryHeap::from([Reverse((0.0_f64.to_bits(), from, from))]);
        let mut before = FxHashMap::default();
        while let Some(Reverse((cost, node, previous))) = queue.pop() {
            if before.contains_key(&node) {
                continue;
            }
            before.insert(node, previous);
            if node == to {
                let back = std::iter::successors(Some(to), |node| Some(before[node]));
                let mut path: Vec<_> = back.take_while(|node| *node != from).collect();
                path.reverse();
                return Some(path);
            }
            for link in self.links(node) {
                if !before.contains_key(&link.to) && open(&self.layout, link.to) {
                    queue.push(Reverse(((f64::from_bits(cost) + self.cost(&link)).to_bits(), link.to, node)));
                }
            }
        }
        None
    }
}
