//! The blocks round a seam, each with the depth that it would have if the pieces were really joined.
//!
//! Depths in an impossible figure agree only locally. So a patch reaches a few blocks from its seam,
//! and further only for as long as one side goes on covering the other.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::layout::Layout;
use super::seams::Seam;
use crate::lattice::{Cell, Column, Dir, column, depth};
use crate::maps::{FxHashMap, FxHashSet};
use crate::scene::Shape;

/// In steps from block to block.
const RADIUS: u32 = 5;
/// A patch stops growing past its radius once it has so many blocks.
const MOST_BLOCKS: usize = 3000;
/// So many steps from the seam, a block belongs to its side whatever else it is near.
const CORE: u32 = 2;
/// How many steps away a walker's head can be seen against a floor.
const WALKER_REACH: u32 = 4;

#[derive(Clone, Copy)]
struct Member {
    shift: i32,
    /// From the seam.
    steps: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    /// For each block, how many times (1, 1, 1) it is nearer than in the joined picture. Each side has one shift.
    pub shifts: FxHashMap<usize, i32>,
}

/// The seams at each block.
type Crossings = FxHashMap<usize, SmallVec<[Seam; 2]>>;

impl Patch {
    /// The seams whose two blocks it has, at other depths than they ask for.
    fn contradictions(&self, crossings: &Crossings) -> impl Iterator<Item = Seam> {
        self.shifts.keys().filter_map(|block| crossings.get(block)).flatten().copied().filter(|seam| {
            let [a, b] = seam.blocks.map(|block| self.shifts.get(&block));
            a.zip(b).is_some_and(|(a, b)| b - a != seam.shift)
        })
    }
}

/// What a patch must leave as it is.
#[derive(Default)]
struct Excluded {
    blocks: FxHashSet<usize>,
    /// The floors and walls on which both sides stand, each an axis and a coordinate along it.
    planes: FxHashSet<(usize, i32)>,
}

/// The columns whose cells overlap a cell on screen.
fn overlapping(cell: Cell) -> impl Iterator<Item = Column> {
    Dir::ALL.map(Dir::vector).into_iter().chain([Cell::ZERO]).map(move |offset| column(cell + offset))
}

impl Layout {
    /// One patch for each seam, in order. The lanes of a wide seam share one, and a seam that
    /// contradicts an earlier patch gets none.
    pub fn patches(&self, seams: &[Seam]) -> Vec<Patch> {
        let mut crossings = Crossings::default();
        for seam in seams {
            for block in seam.blocks {
                crossings.entry(block).or_default().push(*seam);
            }
        }
        let mut left: FxHashSet<_> = seams.iter().copied().collect();
        let mut patches = Vec::new();
        for seam in seams {
            if !left.remove(seam) {
                continue;
            }
            let patch = self.grow(&self.lanes(*seam, &crossings, &mut left), &crossings).trimmed();
            for contradiction in patch.contradictions(&crossings) {
                left.remove(&contradiction);
            }
            patches.push(patch);
        }
        patches
    }

    /// A seam and those that run on beside it, which are taken out of `left`.
    fn lanes(&self, seam: Seam, crossings: &Crossings, left: &mut FxHashSet<Seam>) -> Vec<Seam> {
        let (mut lanes, mut done) = (vec![seam], 0);
        while let Some(lane) = lanes.get(done) {
            let beside = lane.blocks.map(|block| self.touching(block));
            let nearby = beside[0].iter().filter_map(|block| crossings.get(block)).flatten();
            let runs_beside =
                |other: &&Seam| other.shift == seam.shift && (0..2).all(|end| beside[end].contains(&other.blocks[end]));
            lanes.extend(nearby.filter(runs_beside).filter(|other| left.remove(other)));
            done += 1;
        }
        lanes
    }

    /// The blocks that really touch one. An ornament leads on only to other ornaments.
    fn touching(&self, index: usize) -> SmallVec<[usize; 8]> {
        let (scene, block) = (self.scene(), self.block(index));
        let around = |cell: Cell| Dir::ALL.map(|side| cell + side.vector()).into_iter().chain([cell]);
        let is_ornament = |index: &usize| matches!(scene.blocks[*index].shape, Shape::Ornament(_));
        let written = around(scene.blocks[index].cell).flat_map(|cell| scene.blocks_near(&block, cell));
        let mut found: SmallVec<_> =
            written.filter(|other| is_ornament(other) && scene.blocks[*other].part == block.part).collect();
        if is_ornament(&index) {
            return found;
        }
        found.extend(around(block.cell).flat_map(|cell| self.blocks_at(cell)));
        // A slope's foot meets its floor along an edge only.
        for face in Dir::ALL.into_iter().filter(|face| self.has_slopes && block.has_surface(*face)) {
            let partners = block.ports(face).into_iter().flat_map(|port| self.flat_partners(&port));
            found.extend(
                partners.filter(|end| !end.block.shape.is_boxy() || !block.shape.is_boxy()).map(|end| end.index),
            );
        }
        found
    }

    fn grow(&self, lanes: &[Seam], crossings: &Crossings) -> Growth<'_> {
        let mut excluded = Excluded::default();
        loop {
            let (growth, known) = (Growth::from_lanes(self, lanes, crossings, &excluded), excluded.blocks.len());
            growth.exclude_common_ground(&mut excluded);
            if excluded.blocks.len() == known {
                return growth;
            }
        }
    }
}

/// A patch, as it spreads from its seam.
struct Growth<'a> {
    layout: &'a Layout,
    members: FxHashMap<usize, Member>,
    columns: FxHashMap<Column, SmallVec<[usize; 2]>>,
}

impl<'a> Growth<'a> {
    fn from_lanes(layout: &'a Layout, lanes: &[Seam], crossings: &Crossings, excluded: &Excluded) -> Self {
        let mut growth = Self { layout, members: FxHashMap::default(), columns: FxHashMap::default() };
        let end = |shift| Member { shift, steps: 0 };
        let mut queue: VecDeque<_> =
            lanes.iter().flat_map(|lane| [(lane.blocks[0], end(0)), (lane.blocks[1], end(lane.shift))]).collect();
        // Blocks past the radius wait here, until the other side has come to overlap them.
        let mut waiting: FxHashMap<Column, Vec<(usize, Member)>> = FxHashMap::default();
        // Other seams are crossed last, so that one which contradicts this one cannot split a side.
        let mut across_seams = VecDeque::new();
        while let Some((index, member)) = queue.pop_front().or_else(|| across_seams.pop_front()) {
            let cell = layout.block(index).cell;
            let is_in_a_plane = (0..3).any(|axis| excluded.planes.contains(&(axis, cell[axis])));
            let is_excluded = excluded.blocks.contains(&index) || member.steps > CORE && is_in_a_plane;
            if is_excluded || growth.members.contains_key(&index) {
                continue;
            }
            if member.steps > RADIUS {
                if growth.members.len() >= MOST_BLOCKS {
                    continue;
                } else if growth.swapped_with(cell, member.shift).next().is_none() {
                    waiting.entry(column(cell)).or_default().push((index, member));
                    continue;
                }
            }
            growth.members.insert(index, member);
            growth.columns.entry(column(cell)).or_default().push(index);
            let next = |more: i32| Member { shift: member.shift + more, steps: member.steps + 1 };
            queue.extend(layout.touching(index).into_iter().map(|other| (other, next(0))));
            let across = crossings.get(&index).filter(|_| member.steps < RADIUS).into_iter().flatten();
            across_seams.extend(across.map(
                |&Seam { blocks: [a, b], shift, .. }| if a == index { (b, next(shift)) } else { (a, next(-shift)) },
            ));
            queue.extend(overlapping(cell).filter_map(|at| waiting.remove(&at)).flatten());
        }
        growth
    }

    /// The members that overlap a cell, and are on its other side in the joined picture.
    fn swapped_with(&self, cell: Cell, shift: i32) -> impl Iterator<Item = usize> {
        overlapping(cell).filter_map(|at| self.columns.get(&at)).flatten().filter_map(move |index| {
            let other = self.layout.block(*index).cell;
            let ahead = depth(other) - depth(cell);
            (ahead.signum() != (ahead - 3 * (self.members[index].shift - shift)).signum()).then_some(*index)
        })
    }

    /// Where a loop closes, the two sides come near each other a second time, and there one would be drawn over
    /// a walker on the other. So of two such blocks, the one further from the seam is left out, unless the
    /// picture needs it.
    fn trimmed(self) -> Patch {
        let mut shifts: FxHashMap<_, _> = self.members.iter().map(|(index, member)| (*index, member.shift)).collect();
        let needed = self.overlap_at_the_seam();
        for side in shifts.values().copied().collect::<FxHashSet<_>>() {
            for (index, steps) in self.within_reach_of(side) {
                let Some(member) = self.members.get(&index).filter(|member| member.shift != side) else { continue };
                if member.steps >= steps && member.steps > CORE && !needed.contains(&index) {
                    shifts.remove(&index);
                }
            }
        }
        // An ornament that is drawn again without the cube round it would show the cube's inside.
        let scene = self.layout.scene();
        let is_bare = |index: usize| {
            let mut in_its_cell = scene
                .blocks_near(&scene.blocks[index], scene.blocks[index].cell)
                .map(|other| (other, &scene.blocks[other]));
            in_its_cell.any(|(other, block)| {
                block.part == scene.blocks[index].part && block.shape.is_solid() && !shifts.contains_key(&other)
            })
        };
        Patch {
            shifts: shifts
                .iter()
                .filter(|(index, _)| !is_bare(**index))
                .map(|(index, shift)| (*index, *shift))
                .collect(),
        }
    }

    /// The members of the one unbroken stretch, beginning at the seam, in which the sides change places.
    fn overlap_at_the_seam(&self) -> FxHashSet<usize> {
        let mut open: Vec<_> =
            self.members.iter().filter(|(_, member)| member.steps <= 1).map(|(index, _)| *index).collect();
        let mut found = FxHashSet::default();
        while let Some(index) = open.pop() {
            let Some(member) = self.members.get(&index).filter(|_| !found.contains(&index)) else { continue };
            let swapped: Vec<_> = self.swapped_with(self.layout.block(index).cell, member.shift).collect();
            if !swapped.is_empty() {
                found.insert(index);
                open.extend(swapped.into_iter().chain(self.layout.touching(index)));
            }
        }
        found
    }

    /// The blocks that are within a walker's reach of a side, each with the fewest steps from the seam that a
    /// member so near it has.
    fn within_reach_of(&self, side: i32) -> FxHashMap<usize, u32> {
        let members = self.members.iter().filter(|(_, member)| member.shift == side);
        let mut wave: Vec<_> = members.map(|(index, member)| (*index, member.steps)).collect();
        let mut fewest: FxHashMap<_, _> = wave.iter().copied().collect();
        for _ in 0..WALKER_REACH {
            for (index, steps) in std::mem::take(&mut wave) {
                for other in self.layout.touching(index) {
                    if fewest.get(&other).is_none_or(|known| *known > steps) {
                        fewest.insert(other, steps);
                        wave.push((other, steps));
                    }
                }
            }
        }
        fewest
    }

    /// Whether a cell is one of a square of four, and so more than a part of a bar.
    fn is_in_a_slab(&self, cell: Cell, up: Dir) -> bool {
        let [a, _, b, _] = up.sides().map(Dir::vector);
        let is_a_square = |(a, b): (Cell, Cell)| [a, b, a + b].iter().all(|side| self.layout.is_solid(cell + side));
        [(a, b), (a, -b), (-a, b), (-a, -b)].into_iter().any(is_a_square)
    }

    /// Excludes the members that would be drawn over something which stands on them.
    fn exclude_common_ground(&self, excluded: &mut Excluded) {
        for (index, member) in self.members.iter().filter(|(_, member)| member.steps > 0) {
            let cell = self.layout.block(*index).cell;
            for other in self.swapped_with(cell, member.shift).map(|other| self.layout.block(other).cell) {
                for up in Dir::POSITIVE.into_iter().filter(|up| self.layout.stands_on(other, cell, *up)) {
                    excluded.blocks.insert(*index);
                    excluded.planes.extend(self.is_in_a_slab(cell, up).then_some((up.axis(), cell[up.axis()])));
                }
            }
        }
    }
}
