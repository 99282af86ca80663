//! Shortest paths and reachability.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::{CROWDED, FIRST_NODE, Graph, Layout, UNKNOWN};
use crate::scene::NodeId;

/// Scratch space that searches share, so that none has to clear or allocate.
#[derive(Default)]
pub(super) struct Trail {
    /// For each node, the search that last saw it.
    seen: Vec<u32>,
    search: u32,
    /// Nodes in the order found, each with the position of the one before it.
    queue: Vec<(NodeId, u32)>,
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
        let mut position = self.flood(from, Some(to), open)?;
        let mut path = Vec::new();
        while position != 0 {
            let (node, before) = self.trail.queue[position];
            path.push(node);
            position = before as usize;
        }
        path.reverse();
        Some(path)
    }

    /// Every node that can be reached, nearest first, starting with `from`.
    pub fn reachable(&mut self, from: NodeId, open: impl Fn(&Layout, NodeId) -> bool) -> Vec<NodeId> {
        self.flood(from, None, open);
        self.trail.queue.iter().map(|(node, _)| *node).collect()
    }

    /// Searches breadth first, and returns the goal's position in the queue.
    fn flood(&mut self, from: NodeId, goal: Option<NodeId>, open: impl Fn(&Layout, NodeId) -> bool) -> Option<usize> {
        self.catch_up();
        let mut trail = std::mem::take(&mut self.trail);
        if trail.seen.is_empty() || trail.search == u32::MAX {
            (trail.seen, trail.search) = (vec![0; self.known.len()], 0);
        }
        trail.search += 1;
        let Trail { seen, search, queue } = &mut trail;
        let blocks = self.known.len() / 6;
        let slot = |node: NodeId| (node.0 & 7) as usize * blocks + node.block();
        queue.clear();
        queue.push((from, 0));
        seen[slot(from)] = *search;
        let mut position = 0;
        while let Some(&(node, _)) = queue.get(position).filter(|(node, _)| Some(*node) != goal) {
            let mut slots = self.known[slot(node)];
            if slots[0] == UNKNOWN {
                slots = self.learn(node);
            }
            let mut visit = |next: NodeId| {
                let seen = &mut seen[slot(next)];
                if *seen != *search {
                    *seen = *search;
                    if open(&self.layout, next) {
                        queue.push((next, position as u32));
                    }
                }
            };
            if slots[0] == CROWDED {
                self.crowded[&node].iter().copied().for_each(&mut visit);
            }
            for next in slots {
                if next >= FIRST_NODE {
                    visit(NodeId(next - FIRST_NODE));
                }
            }
            position += 1;
        }
        let found = (position < queue.len()).then_some(position);
        self.trail = trail;
        found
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
