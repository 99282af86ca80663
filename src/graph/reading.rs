//! Edges that meet on screen, and that the eye still does not read as a path.

use super::layout::Layout;
use super::rule::End;
use crate::lattice::{Cell, Dir, column};
use crate::maps::FxHashSet;

/// Up to this height, a block on a floor is too low to be the upright of a triangle.
const LOW: i32 = 2;
/// How far to the side of such a block its floor may go round a gap.
const DETOUR: i32 = 2;

impl Layout {
    /// Whether two ends that meet are seen as a block on a floor, or as the corner of a triangle.
    pub(super) fn reads_otherwise(&self, a: &End, b: &End) -> bool {
        let (up, a, b) = (a.port.up, a.port.cell(), b.port.cell());
        [(a, b), (b, a)]
            .into_iter()
            .any(|(top, floor)| self.stands_on(top, floor, up) || self.closes_a_loop(top, floor, up))
    }

    /// Whether one of two cells is a part of the floor on which the other stands.
    pub(super) fn share_a_floor(&self, a: Cell, b: Cell) -> bool {
        self.stands_on(a, b, Dir::PosY) || self.stands_on(b, a, Dir::PosY)
    }

    fn is_filled(&self, cell: Cell) -> bool {
        self.entries_at(cell).any(|entry| entry.solid)
    }

    /// Whether solids lead from a cell straight down to the floor of a cell that it meets on screen. Behind
    /// a tower, that floor must run on unbroken. Behind something low or carried, it may have a gap.
    pub(super) fn stands_on(&self, top: Cell, floor: Cell, up: Dir) -> bool {
        let height = (top - floor)[up.axis()];
        if height <= 0 || !(0..=height).all(|down| self.is_filled(top - down * up.vector())) {
            return false;
        }
        let (foot, [a, _, b, _]) = (top - height * up.vector(), up.sides().map(Dir::vector));
        let is_floored = |cell: Cell| self.is_filled(cell) && (self.is_filled(cell + a) || self.is_filled(cell + b));
        let behind = (foot - floor).dot(a).min((foot - floor).dot(b));
        (1..=behind).all(|steps| is_floored(foot - steps * (a + b)))
            || (height <= LOW || !self.is_solid(top)) && self.floor_leads(foot, floor, up)
    }

    /// Whether solids lead from one cell to another in their plane, with no long detour.
    fn floor_leads(&self, from: Cell, to: Cell, up: Dir) -> bool {
        let (low, high) = (from.min(to) - DETOUR, from.max(to) + DETOUR);
        let (mut open, mut seen) = (vec![from], FxHashSet::default());
        while let Some(cell) = open.pop() {
            if cell == to {
                return true;
            }
            let beside = up.sides().map(|side| cell + side.vector()).into_iter();
            open.extend(
                beside.filter(|next| next.clamp(low, high) == *next && self.is_filled(*next) && seen.insert(*next)),
            );
        }
        false
    }

    /// Whether a bar that ends at `top` winds on to another end beside `floor`, which seems to sit on it.
    fn closes_a_loop(&self, top: Cell, floor: Cell, up: Dir) -> bool {
        let mut beside = up.sides().map(|side| floor + side.vector()).into_iter();
        let other_end = beside.find(|cell| column(*cell) == column(top + up.vector()));
        let Some(other_end) = other_end.filter(|end| self.is_solid(top) && self.is_solid(*end)) else { return false };
        let (mut before, mut cell) = (top, top);
        loop {
            let mut onward = self.solids_beside(cell).filter(|next| *next != before);
            match (onward.next(), onward.next()) {
                (Some(next), None) => (before, cell) = (cell, next),
                (None, _) => return cell == other_end,
                _ => return false,
            }
        }
    }

    fn solids_beside(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        Dir::ALL.into_iter().map(move |side| cell + side.vector()).filter(|next| self.is_solid(*next))
    }

    /// Whether a cell is the end of a bar: at most one solid touches it.
    pub(super) fn is_a_tip(&self, cell: Cell) -> bool {
        self.solids_beside(cell).count() <= 1
    }
}
