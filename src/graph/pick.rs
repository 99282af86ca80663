//! What is seen at a place on screen.

use glam::{Vec2, Vec3};

use super::layout::Layout;
use super::patch::Patch;
use crate::lattice::{Dir, Triangle, column, depth};
use crate::scene::{Block, NodeId, Shape};

/// A face of a block's cell that the eye meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub block: usize,
    /// In the world's directions.
    pub face: Dir,
    pub layer: u8,
    pub depth: i32,
}

impl Layout {
    /// The face that is seen at a place on screen, once the patches are drawn. Ornaments and railings let the
    /// pointer through.
    pub fn hit(&self, at: Vec2, patches: &[Patch]) -> Option<Hit> {
        let front = self.hits(at).max_by_key(|hit| (hit.layer, hit.depth))?;
        let mended = patches.iter().find_map(|patch| {
            let side = *patch.shifts.get(&front.block)?;
            let joined_depth = |hit: &Hit| {
                let shift = *patch.shifts.get(&hit.block)?;
                (shift != side || *hit == front).then_some(hit.depth - 3 * shift)
            };
            self.hits(at).max_by_key(joined_depth).filter(|hit| *hit != front)
        });
        mended.or(Some(front))
    }

    /// Every face at a place on screen.
    fn hits(&self, at: Vec2) -> impl Iterator<Item = Hit> {
        Triangle::under(at).aliases().into_iter().flat_map(move |alias| {
            self.stack(column(alias.cell)).iter().filter_map(move |entry| {
                let block = self.block(entry.block as usize);
                // A ladder takes the pointer where a wall in its place would.
                let outline = if block.shape == Shape::Ladder { Shape::Wall } else { block.shape };
                let hit = Hit { block: entry.block as usize, face: alias.face, layer: entry.layer, depth: entry.depth };
                Block { shape: outline, ..block }.hides(&alias).then_some(hit)
            })
        })
    }

    /// The front face along any ray, given by a point and the way to the eye. Each block counts as its
    /// box, ornaments too, and all are tried.
    pub fn cast(&self, (origin, toward_us): (Vec3, Vec3), counts: impl Fn(&Block) -> bool) -> Option<Hit> {
        let meet = |index: usize| {
            let block = Some(self.block(index)).filter(|block| counts(block) && self.is_shown(block.part as usize))?;
            let (low, high) = self.scene().box_of(&block);
            let [to_low, to_high] = [low, high].map(|corner| (corner - origin) / toward_us);
            let (leaves, axis) = (to_low.max(to_high).min_element(), to_low.max(to_high).min_position());
            let face = if toward_us[axis] > 0.0 { Dir::POSITIVE[axis] } else { -Dir::POSITIVE[axis] };
            let hit = Hit { block: index, face, layer: self.layer(index), depth: depth(block.cell) };
            (to_low.min(to_high).max_element() < leaves).then_some((hit, leaves))
        };
        let hits = (0..self.scene().blocks.len()).filter_map(meet);
        hits.max_by(|a, b| a.0.layer.cmp(&b.0.layer).then(a.1.total_cmp(&b.1))).map(|(hit, _)| hit)
    }

    /// The node that a hit means to a walker whose up is `up`: a slope has two.
    pub fn node_hit(&self, hit: &Hit, up: Dir) -> Option<NodeId> {
        let block = self.block(hit.block);
        let is_slope = |face: &Dir| block.has_surface(*face) && !block.is_flat(*face);
        let face = match block.is_flat(hit.face) {
            true => hit.face,
            false => [up, block.up].into_iter().find(is_slope)?,
        };
        Some(self.node(hit.block, face)).filter(|node| self.exists(*node))
    }
}
