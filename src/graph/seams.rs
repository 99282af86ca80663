//! The faces that the picture must leave out for illusions to look whole.

use super::layout::Layout;
use super::rule::End;
use crate::lattice::{Dir, column};
use crate::scene::{NodeId, Port};

impl Layout {
    /// Every face to leave out, in order.
    pub fn mended_faces(&self) -> Vec<NodeId> {
        let blocks = self.stacks().flat_map(|stack| self.foremost(stack));
        let faces = blocks.flat_map(|entry| Dir::POSITIVE.map(|out| (entry.block as usize, out)));
        let mut mended: Vec<_> =
            faces.filter(|(block, out)| self.is_mended(*block, *out)).map(|(b, out)| self.node(b, out)).collect();
        mended.sort_unstable();
        mended
    }

    /// Whether a block's end face stands in front of the farther block that seems to continue it.
    pub(super) fn is_mended(&self, index: usize, out: Dir) -> bool {
        let block = self.block(index);
        let next = block.cell + out.vector();
        let rank = (self.layer(index), crate::lattice::depth(block.cell));
        let has_something_behind = |cell| self.stack(column(cell)).last().is_some_and(|last| last.rank() < rank);
        let ups = || Dir::POSITIVE.into_iter().filter(|up| *up != out);
        if !(has_something_behind(next) || ups().any(|up| has_something_behind(next + up.vector()))) {
            return false;
        }
        block.is_flat(out)
            && !self.is_solid(next)
            && ups().any(|up| {
                let port = Port { at: 2 * block.cell + up.vector() + out.vector(), up, out };
                let here = End { index, block, face: up, port };
                let is_end = block.has_surface(up) && block.ports(up).contains(&port) && self.is_open(&block, up);
                is_end
                    && self.flat_partners(&port).is_empty()
                    && self.illusion_partners(&here).iter().any(|other| self.needs_mending(&here, other))
            })
    }

    fn needs_mending(&self, near: &End, far: &End) -> bool {
        // A far cube, or the slope that goes down from the seam, fills the gap that the face leaves.
        let fills_gap = far.block.shape.is_boxy();
        // Walls line up by chance all the time, so they are mended only where two bars meet.
        let is_bar =
            |end: &End| !near.port.out.sides().iter().any(|side| self.is_solid(end.block.cell + side.vector()));
        self.rank(near) > self.rank(far) && fills_gap && (near.port.up == Dir::PosY || is_bar(near) && is_bar(far))
    }
}
