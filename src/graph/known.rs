//! The links that searches have derived so far, in dense arrays.

use crate::lattice::Dir;
use crate::maps::{FxHashMap, FxHashSet};
use crate::scene::NodeId;

/// A node's position in the arrays, or one of the markers below.
pub(super) type Slot = u32;
pub(super) const UNKNOWN: Slot = 0;
pub(super) const EMPTY: Slot = 1;
/// The node has more than four neighbours.
pub(super) const CROWDED: Slot = 2;
const MARKERS: u32 = 3;

pub(super) struct Known {
    /// Faces of one direction lie together, since a search seldom changes its up. So many bits are the block's.
    bits: u32,
    pub neighbours: Vec<[Slot; 4]>,
    pub crowded: FxHashMap<Slot, Vec<Slot>>,
    /// The nodes whose links any move can change.
    pub looked_far: FxHashSet<NodeId>,
}

impl Known {
    pub fn new(blocks: usize) -> Self {
        let bits = blocks.next_power_of_two().ilog2();
        // Zeroed memory costs nothing until it is touched.
        let neighbours = vec![[UNKNOWN; 4]; (6 << bits) + MARKERS as usize];
        Self { bits, neighbours, crowded: FxHashMap::default(), looked_far: FxHashSet::default() }
    }

    pub fn slot(&self, node: NodeId) -> Slot {
        ((node.face() as u32) << self.bits | node.block() as u32) + MARKERS
    }

    #[inline]
    pub fn node(&self, slot: Slot) -> NodeId {
        let slot = slot - MARKERS;
        NodeId::new((slot & ((1 << self.bits) - 1)) as usize, Dir::ALL[(slot >> self.bits).min(5) as usize])
    }

    pub fn learn(&mut self, slot: Slot, neighbours: impl ExactSizeIterator<Item = NodeId>) {
        let mut slots = [EMPTY; 4];
        if neighbours.len() > slots.len() {
            slots[0] = CROWDED;
            self.crowded.insert(slot, neighbours.map(|node| self.slot(node)).collect());
        } else {
            slots.iter_mut().zip(neighbours).for_each(|(slot, node)| *slot = self.slot(node));
        }
        self.neighbours[slot as usize] = slots;
    }

    pub fn forget(&mut self, node: NodeId) {
        let slot = self.slot(node) as usize;
        if self.neighbours[slot][0] != UNKNOWN {
            self.neighbours[slot][0] = UNKNOWN;
        }
    }
}
