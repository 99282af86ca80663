//! What a search notes when it is to go through every state, and not stop at a win.

use super::shelf::Shelf;
use crate::maps::FxHashSet;
use crate::sim::{Sim, State};

const POSES: usize = 512;

/// A move from one state to another.
pub(in crate::verify) struct Edge {
    pub from: u32,
    pub to: u32,
    pub control: Option<u32>,
}

#[derive(Default)]
pub(in crate::verify) struct Map {
    pub edges: Vec<Edge>,
    /// From each state in which something is under way, where waiting leads.
    pub waits: Vec<(u32, u32)>,
    pub won: Vec<u32>,
    pub lost: Vec<u32>,
    /// One state for each way in which the parts were seen to stand.
    pub poses: Vec<State>,
    /// The same for each place of the actors that carry parts.
    pub rides: Vec<State>,
    /// Those two, until the search ends.
    packed: [Vec<Box<[u8]>>; 2],
    seen: FxHashSet<Vec<i32>>,
}

/// How the parts stand, and that together with where their carriers do.
pub(super) struct Pose([Vec<i32>; 2]);

impl Pose {
    /// None while a part moves.
    pub fn of(sim: &Sim) -> Option<Box<Self>> {
        let (world, state) = (sim.world(), sim.state());
        let parts = state.parts.iter().map(|part| if part.absent { -2 } else { part.layer.map_or(-1, i32::from) });
        let pose: Vec<_> = state.joints.iter().map(|joint| joint.stood).chain(parts).collect();
        let carriers = world.actors.iter().zip(&state.actors).filter(|(actor, _)| actor.carries.is_some());
        let ride = pose.iter().copied().chain(carriers.map(|(_, now)| now.node.0 as i32)).collect();
        state.joints.iter().all(|joint| !joint.loose).then(|| Box::new(Self([pose, ride])))
    }
}

impl Map {
    pub(super) fn note_pose(&mut self, pose: Pose, state: &[u8]) {
        let kinds = if pose.0[0] == pose.0[1] { 1 } else { 2 };
        for (key, states) in pose.0.into_iter().zip(&mut self.packed).take(kinds) {
            if states.len() < POSES && self.seen.insert(key) {
                states.push(state.into());
            }
        }
    }

    pub(super) fn unpack_poses(&mut self, shelf: &Shelf) {
        let unpack = |states: Vec<Box<[u8]>>| states.iter().map(|state| shelf.unpack(state)).collect();
        [self.poses, self.rides] = std::mem::take(&mut self.packed).map(unpack);
    }
}
