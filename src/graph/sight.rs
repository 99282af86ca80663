//! What the camera sees of a node, and what looks to lie below it.

use glam::IVec3;

use super::layout::Layout;
use crate::lattice::{Cell, Dir, Triangle, column, depth};
use crate::scene::NodeId;

impl Layout {
    /// Whether any of a cell's face would be seen, were it drawn in a layer.
    fn face_shows(&self, cell: Cell, face: Dir, layer: u8) -> bool {
        let mut halves = face.sides().into_iter().filter(|side| side.is_positive());
        face.is_positive() && halves.any(|side| self.shows(Triangle { cell, face, side }, (layer, depth(cell)), &[]))
    }

    /// Whether any of a node can be seen or, with an offset, could be if it lay so many cells away.
    pub fn is_visible(&self, node: NodeId, offset: IVec3) -> bool {
        let (block, up) = self.face(node);
        (offset != IVec3::ZERO || self.exists(node))
            && self.in_room_of(node.block(), || self.face_shows(block.cell + offset, up, self.layer(node.block())))
    }

    /// The first floor that is seen straight down the screen from a node's cell, or from one so many cells away.
    pub fn below(&self, node: NodeId, offset: IVec3) -> Option<NodeId> {
        let from = column(self.face(node).0.cell + offset);
        self.in_room_of(node.block(), || {
            let floors = self.stacks().flatten().filter_map(|entry| {
                let (block, floor) = (self.block(entry.block as usize), self.node(entry.block as usize, Dir::PosY));
                let at = column(block.cell);
                let is_below = at.x == from.x && at.y < from.y && floor != node;
                (is_below && self.is_visible(floor, IVec3::ZERO)).then_some(((at.y, entry.rank()), floor))
            });
            floors.max().map(|(_, floor)| floor)
        })
    }
}
