//! Finding the seams at which the picture must show two pieces as if they were really joined.

use super::layout::Layout;
use super::rule::End;
use crate::lattice::{Dir, column, depth};
use crate::maps::FxHashSet;
use crate::scene::{NodeId, Port, Shape};

/// What a seam lies on. Where two seams contradict each other, the picture follows the earlier kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Surface {
    /// A wall that somebody can get to. Its blocks have tops too, which line up by chance.
    WalkedWall,
    Floor,
    /// The top of something carried, which lines up with whatever it passes.
    Carried,
    /// The tips of two bars, where nobody walks.
    Tips,
}

/// Two blocks whose edges meet on screen, and not in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Seam {
    pub surface: Surface,
    pub blocks: [usize; 2],
    /// How many times (1, 1, 1) the second is nearer than it would be if they really met.
    pub shift: i32,
}

impl Layout {
    /// The nodes of walls that somebody can get to: from a ramp or a bend, or from one of `starts`.
    pub fn walked_walls(&self, starts: impl Iterator<Item = NodeId>) -> FxHashSet<NodeId> {
        let blocks = self.scene().blocks.iter().enumerate();
        let curves = blocks.filter(|(_, block)| matches!(block.shape, Shape::Ramp | Shape::Bend));
        let mut open: Vec<_> = curves.map(|(index, block)| NodeId::new(index, block.up)).collect();
        open.extend(starts.filter(|node| self.is_on_a_wall(*node)));
        let mut walls: FxHashSet<_> = open.iter().copied().collect();
        while let Some(node) = open.pop() {
            let next = self.derive(node).links.into_iter().map(|link| link.to);
            open.extend(next.filter(|node| self.is_on_a_wall(*node) && walls.insert(*node)));
        }
        walls
    }

    pub fn is_on_a_wall(&self, node: NodeId) -> bool {
        self.face(node).1 != Dir::PosY
    }

    /// Every seam to mend, in order.
    ///
    /// Walls and roofs line up by chance all the time. So where nobody walks, only the tips of bars are
    /// joined.
    pub fn seams(&self, walked_walls: &FxHashSet<NodeId>) -> Vec<Seam> {
        let mut seams = Vec::new();
        for index in self.stacks().flat_map(|stack| self.foremost(stack)).map(|entry| entry.block as usize) {
            for (here, there) in self.meetings(index) {
                let is_walked = |end: &End| walked_walls.contains(&self.node(end.index, end.face));
                let is_carried = |end: &End| self.stance(end.block.part as usize).carried;
                let is_a_tip = |end: &End| self.is_a_tip(end.block.cell) && !is_carried(end);
                let is_a_link = here.block.walk && there.block.walk;
                let surface = if is_a_link && here.port.up == Dir::PosY {
                    if is_carried(&here) || is_carried(&there) { Surface::Carried } else { Surface::Floor }
                } else if is_a_link && (is_walked(&here) || is_walked(&there)) {
                    Surface::WalkedWall
                } else if is_a_tip(&here) && is_a_tip(&there) && !self.share_a_floor(here.block.cell, there.block.cell)
                {
                    Surface::Tips
                } else {
                    continue;
                };
                seams.push(Seam { surface, blocks: [index, there.index], shift: (there.port.at - here.port.at).x / 2 });
            }
        }
        seams.sort_unstable();
        // Two blocks can meet on two of their sides.
        let mut seen = FxHashSet::default();
        seams.retain(|seam| seen.insert(seam.blocks));
        seams
    }

    /// The ends that seem to meet those of a block. Each pair is found from the side whose port points the positive way.
    fn meetings(&self, index: usize) -> Vec<(End, End)> {
        let (block, mut meetings) = (self.block(index), Vec::new());
        let faces = if block.shape.is_boxy() { &Dir::POSITIVE[..] } else { &Dir::ALL };
        for &face in faces.iter().filter(|face| block.has_surface(**face) && self.is_open(&block, **face)) {
            for port in block.ports(face).into_iter().filter(|port| port.out.is_positive() && self.may_be_a_seam(port))
            {
                let here = End { index, block, face, port };
                let partners = self.seeming_partners(&here).into_iter();
                meetings
                    .extend(partners.filter(|there| !self.reads_otherwise(&here, there)).map(|there| (here, there)));
            }
        }
        meetings
    }

    /// Nearly all ports fail the first half of this, which is quick.
    fn may_be_a_seam(&self, port: &Port) -> bool {
        let next = port.cell() + port.out.vector();
        let has_a_stranger = |cell| self.stack(column(cell)).iter().any(|entry| entry.depth != depth(cell));
        (has_a_stranger(next) || self.has_slopes && has_a_stranger(next + port.up.vector()))
            && self.flat_partners(port).is_empty()
    }
}
