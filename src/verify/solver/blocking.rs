//! Whether a part that can move is in the way of links that are not its own.
//!
//! A part stays in the way at its old stop until it comes to rest, so a quick player can pass where a calm one cannot.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use crate::graph::{Layout, Stance};
use crate::maps::FxHashMap;
use crate::scene::{GROUND, NodeId, PartId};
use crate::sim::Sim;

/// With more parts that move than this, one is taken to be in the way.
const MOST_PARTS: usize = 64;

#[derive(Default)]
pub(super) struct Blocking {
    /// The level with some of its moving parts taken out.
    bare: Option<Layout>,
    /// A node's neighbours there, by a hash of how all that is left stands.
    neighbours: FxHashMap<(NodeId, u64), SmallVec<[NodeId; 4]>>,
}

fn digest(parts: impl Hash) -> u64 {
    let mut hasher = std::hash::DefaultHasher::new();
    parts.hash(&mut hasher);
    hasher.finish()
}

impl Blocking {
    /// Whether any of some nodes would have another link, if a moving part were not there.
    pub fn is_near(&mut self, sim: &mut Sim, nodes: &[NodeId]) -> bool {
        let (world, scene) = (sim.world(), sim.world().scene.clone());
        let mut moves = vec![false; scene.parts.len()];
        world.joints.iter().for_each(|joint| moves[joint.part] = true);
        scene.outermost_first().for_each(|part| moves[part] |= moves[scene.parts[part].parent]);
        let moving: Vec<PartId> = (0..moves.len()).filter(|part| moves[*part] && sim.has_part_here(*part)).collect();
        if moving.is_empty() || moving.len() > MOST_PARTS {
            return !moving.is_empty();
        }
        let linked = world.edits.iter().filter(|edit| !edit.cut).flat_map(|edit| [edit.a, edit.b]);
        let linked: Vec<_> = linked.filter(|end| sim.has_node_here(*end)).collect();
        let here: Vec<PartId> = (0..moves.len()).filter(|part| sim.has_part_here(*part)).collect();
        let real = sim.graph().layout();
        if linked.iter().any(|end| real.stance(scene.part_of(*end)).present && !real.exists(*end)) {
            return true;
        }
        let fixed =
            digest(here.iter().filter(|part| !moves[**part]).map(|part| real.stance(*part)).collect::<Vec<_>>());
        let mut stands = vec![0; moves.len()];
        for &part in &moving {
            stands[part] = digest((part, real.stance(part)));
        }
        let bare = self.bare.get_or_insert_with(|| Layout::new(scene.clone(), real.stances().to_vec()));
        nodes.iter().any(|&node| {
            let (own, there) = (scene.part_of(node), real.neighbours(node).collect::<SmallVec<[_; 4]>>());
            // A link has two ends, so at most two parts need stay.
            [GROUND].iter().chain(&moving).any(|&other| {
                let standing = fixed ^ stands[own].rotate_left(21) ^ stands[other];
                let neighbours = self.neighbours.entry((node, standing)).or_insert_with(|| {
                    for &part in &here {
                        let stance = real.stance(part);
                        let stays = !moves[part] || part == own || part == other;
                        bare.place(part, Stance { present: stance.present && stays, ..*stance });
                    }
                    bare.neighbours(node).collect()
                });
                neighbours.iter().any(|next| !there.contains(next))
            })
        })
    }
}
