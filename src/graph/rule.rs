//! The link rule: what looks joined is joined. `docs/links.md` states it in words.

use smallvec::{SmallVec, smallvec};

use super::columns::{Entry, Rank};
use super::layout::Layout;
use super::{Link, LinkKind};
use crate::lattice::{Cell, Dir, Triangle, column, depth};
use crate::scene::{Block, GROUND, NodeId, PartId, Port, Shape};

/// One side of a seam.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub index: usize,
    /// As it stands in the world.
    pub block: Block,
    pub face: Dir,
    pub port: Port,
}

type Ends = SmallVec<[End; 1]>;

#[derive(Default)]
pub(super) struct Derived {
    pub links: SmallVec<[Link; 4]>,
    /// Whether a block at any distance can have a say in them, by what [`Layout::reads_otherwise`] asks.
    pub looked_far: bool,
}

impl Layout {
    /// The nodes that flat and illusion links lead to from one.
    pub fn neighbours(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        self.derive(node).links.into_iter().map(|link| link.to)
    }

    /// The flat and illusion links that leave a node.
    pub(super) fn derive(&self, node: NodeId) -> Derived {
        self.in_room_of(node.block(), || self.derive_in_its_room(node))
    }

    fn derive_in_its_room(&self, node: NodeId) -> Derived {
        let mut derived = Derived::default();
        if !self.exists(node) {
            return derived;
        }
        let (block, face) = self.face(node);
        for &port in &block.ports(face) {
            let here = End { index: node.block(), block, face, port };
            let (kind, others) = match self.flat_partners(&port) {
                flat if flat.is_empty() => {
                    let mut seeming = self.seeming_partners(&here);
                    derived.looked_far |= !seeming.is_empty();
                    seeming.retain(|there| !self.reads_otherwise(&here, there));
                    (LinkKind::Illusion, seeming)
                }
                flat => (LinkKind::Flat, flat),
            };
            for other in &others {
                let to = self.node(other.index, other.face);
                let fenced = self.has_fences
                    && (self.is_fenced(&port) || kind == LinkKind::Illusion && self.is_fenced(&other.port));
                if other.block.walk && !fenced && self.move_together(node, to) {
                    derived.links.push(Link { to, kind, ports: Some((port, other.port)), edit: None });
                }
            }
        }
        derived
    }

    /// The uncovered surface of a block that has a given port.
    #[inline(always)]
    fn end_with(&self, index: usize, block: Block, port: Port) -> Option<End> {
        let has_port = |face: &Dir| match block.shape {
            Shape::Cube => *face == port.up && block.cell == port.cell(),
            _ => block.has_surface(*face) && block.ports(*face).contains(&port),
        };
        let face = [port.up, block.up].into_iter().find(has_port)?;
        self.is_open(&block, face).then_some(End { index, block, face, port })
    }

    /// The surfaces that really meet a port, walkable or not.
    #[inline]
    pub(super) fn flat_partners(&self, port: &Port) -> Ends {
        let facing = Port { out: -port.out, ..*port };
        let (cell, up) = (port.cell(), port.up.vector());
        let next = cell + port.out.vector();
        let mut ends = Ends::new();
        let gather = |ends: &mut Ends, cell: Cell| {
            for index in self.blocks_at(cell) {
                if let Some(end) = self.end_with(index, self.block(index), facing) {
                    ends.push(end);
                }
            }
        };
        gather(&mut ends, next);
        // A slope's foot is in the cell above, which is empty over an uncovered cube. A ladder's is over our own.
        if self.has_carried_slopes || !ends.iter().any(|end| end.block.shape == Shape::Cube) {
            gather(&mut ends, next + up);
        }
        if self.has_ladders {
            gather(&mut ends, cell + up);
        }
        ends
    }

    /// The surfaces that only seem to meet a port which has no flat partner, walkable or not.
    pub(super) fn seeming_partners(&self, here: &End) -> Ends {
        let mut ends = Ends::new();
        let port = here.port;
        if !port.up.is_positive() || !self.can_deceive(&here.block) {
            return ends;
        }
        let next = port.cell() + port.out.vector();
        // A slope's lower port belongs to the cell below it.
        for cell in [next, next + port.up.vector()] {
            for entry in self.foremost(self.stack(column(cell))) {
                let block = self.block(entry.block as usize);
                let shift = block.cell - cell;
                let facing = Port { at: port.at + 2 * shift, up: port.up, out: -port.out };
                if shift == Cell::ZERO || !self.can_deceive(&block) || entry.block as usize == here.index {
                    continue;
                }
                let other = self.end_with(entry.block as usize, block, facing);
                ends.extend(other.filter(|o| self.seam_shows(here, o) && self.flat_partners(&facing).is_empty()));
            }
        }
        ends
    }

    fn can_deceive(&self, block: &Block) -> bool {
        block.shape != Shape::Ladder && self.stance(block.part as PartId).loose == GROUND
    }

    /// The entries of a column that can show, or could if one cell in front were ignored.
    pub(super) fn foremost<'a>(&self, stack: &'a [Entry]) -> &'a [Entry] {
        if stack.len() <= 2 {
            return stack;
        }
        let opaque = |e: &&Entry| !e.carried && self.scene().blocks[e.block as usize].shape.is_boxy();
        let mut screens = stack.iter().filter(opaque);
        let second = screens.next().and_then(|first| screens.find(|e| e.depth != first.depth));
        second.map_or(stack, |second| &stack[..stack.partition_point(|e| e.rank() >= second.rank())])
    }

    pub(super) fn rank(&self, end: &End) -> Rank {
        (self.layer(end.index), depth(end.port.cell()))
    }

    /// Whether both half faces at a seam can be seen, ignoring the nearer of the two blocks.
    fn seam_shows(&self, a: &End, b: &End) -> bool {
        // Equal ranks cannot be: the two cells differ by a step and a multiple of three in depth.
        let (near, far) = if self.rank(a) > self.rank(b) { (a, b) } else { (b, a) };
        let mut ignored: SmallVec<[Cell; 4]> = smallvec![near.block.cell, far.block.cell];
        let along = a.port.up.third(a.port.out).vector();
        let is_wide = [along, -along].into_iter().any(|step| self.continues(near, step) && self.continues(far, step));
        if is_wide || self.is_a_tip(near.block.cell) && self.is_a_tip(far.block.cell) {
            ignored.extend([near.block.cell + along, near.block.cell - along]);
        }
        [near, far].iter().all(|end| self.shows(end.port.triangle(), self.rank(end), &ignored))
    }

    /// Whether a seam's side goes on into the next cell along it.
    fn continues(&self, end: &End, step: Cell) -> bool {
        let port = Port { at: end.port.at + 2 * step, ..end.port };
        self.blocks_at(end.block.cell + step).any(|i| self.end_with(i, self.block(i), port).is_some())
    }

    /// Whether nothing but the ignored cells is drawn over a triangle of the given rank.
    pub(super) fn shows(&self, triangle: Triangle, rank: Rank, ignored: &[Cell]) -> bool {
        triangle.aliases().iter().all(|alias| {
            let in_front = self.stack(column(alias.cell)).iter().take_while(|entry| entry.rank() > rank);
            !in_front.filter(|entry| !entry.carried).any(|entry| {
                let block = self.block(entry.block as usize);
                block.hides(alias) && !ignored.contains(&block.cell)
            })
        })
    }

    /// Whether a port of a node can be seen.
    pub fn port_shows(&self, node: NodeId, port: &Port) -> bool {
        let rank = (self.layer(node.block()), depth(port.cell()));
        port.up.is_positive() && self.shows(port.triangle(), rank, &[self.block(node.block()).cell])
    }

    /// Whether a wall or a railing stands across a port, on either side.
    pub fn is_fenced(&self, port: &Port) -> bool {
        let above = port.cell() + port.up.vector();
        [(above, port.out), (above + port.out.vector(), -port.out)].into_iter().any(|(cell, side)| {
            self.blocks_at(cell).map(|index| self.block(index)).any(|b| b.shape.is_fence() && b.facing == side)
        })
    }
}
