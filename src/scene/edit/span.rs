//! Boxes of cells: cutting them, joining them, and finding them among loose cells.

use glam::IVec3;

use crate::lattice::{Cell, Pose};
use crate::maps::FxHashSet;

/// Both corners are part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub low: Cell,
    pub high: Cell,
}

impl Span {
    pub fn new(a: Cell, b: Cell) -> Self {
        Self { low: a.min(b), high: a.max(b) }
    }

    pub fn volume(self) -> u64 {
        (self.high - self.low + 1).as_u64vec3().element_product()
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let along = move |axis: usize| self.low[axis]..=self.high[axis];
        along(1).flat_map(move |y| along(2).flat_map(move |z| along(0).map(move |x| Cell::new(x, y, z))))
    }

    pub fn shifted(self, by: IVec3) -> Self {
        Self { low: self.low + by, high: self.high + by }
    }

    pub fn moved(self, by: &Pose) -> Self {
        Self::new(by.cell(self.low), by.cell(self.high))
    }

    /// The smallest box that holds some cells, if there are any.
    pub fn around(cells: impl IntoIterator<Item = Cell>) -> Option<Self> {
        let spans = cells.into_iter().map(|cell| Self::new(cell, cell));
        spans.reduce(|a, b| Self { low: a.low.min(b.low), high: a.high.max(b.high) })
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        Some(Self { low: self.low.max(other.low), high: self.high.min(other.high) })
            .filter(|both| both.low.cmple(both.high).all())
    }

    /// The box that the two make together, if they make one.
    pub fn joined(self, other: Self) -> Option<Self> {
        let both = Self { low: self.low.min(other.low), high: self.high.max(other.high) };
        (both.volume() + self.overlap(other).map_or(0, Self::volume) == self.volume() + other.volume()).then_some(both)
    }

    /// What is left without another box, in at most six boxes.
    pub fn without(mut self, other: Self) -> Vec<Self> {
        let Some(hole) = self.overlap(other) else { return vec![self] };
        let mut pieces = Vec::new();
        for axis in [1, 2, 0] {
            let (mut below, mut above) = (self, self);
            (below.high[axis], above.low[axis]) = (hole.low[axis] - 1, hole.high[axis] + 1);
            pieces.extend([below, above].into_iter().filter(|piece| piece.low[axis] <= piece.high[axis]));
            (self.low[axis], self.high[axis]) = (hole.low[axis], hole.high[axis]);
        }
        pieces
    }

    /// A few boxes that hold exactly these cells.
    pub fn cover(cells: impl IntoIterator<Item = Cell>) -> Vec<Self> {
        let mut order: Vec<_> = cells.into_iter().collect();
        order.sort_by_key(|cell| (cell.y, cell.z, cell.x));
        let (mut left, mut spans): (FxHashSet<_>, _) = (order.iter().copied().collect(), Vec::new());
        for cell in order {
            if !left.remove(&cell) {
                continue;
            }
            let mut span = Self::new(cell, cell);
            for axis in [0, 2, 1] {
                let mut slice = span.shifted(IVec3::AXES[axis]);
                while slice.cells().all(|cell| left.contains(&cell)) {
                    slice.cells().for_each(|cell| _ = left.remove(&cell));
                    (span.high, slice) = (slice.high, slice.shifted(IVec3::AXES[axis]));
                }
            }
            spans.push(span);
        }
        spans
    }
}
