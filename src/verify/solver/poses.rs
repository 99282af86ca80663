//! The ways in which a search has seen the parts stand.

use super::shelf::Shelf;
use crate::maps::{FxHashMap, FxHashSet};
use crate::sim::{Sim, State};

/// For each room.
const POSES: usize = 512;

/// The room and how its parts stand, and that together with where their carriers do.
pub(super) struct Pose([Vec<i32>; 2]);

impl Pose {
    /// None while a part moves.
    pub fn of(sim: &Sim) -> Option<Box<Self>> {
        let (world, state) = (sim.world(), sim.state());
        let parts = state.parts.iter().enumerate().filter(|(part, _)| sim.has_part_here(*part));
        let parts = parts.map(|(_, part)| if part.absent { -2 } else { part.layer.map_or(-1, i32::from) });
        let joints = || world.joints.iter().zip(&state.joints).filter(|(joint, _)| sim.has_part_here(joint.part));
        let stops = joints().map(|(_, joint)| joint.stood);
        let pose: Vec<_> = [state.room as i32].into_iter().chain(stops).chain(parts).collect();
        let carriers = world
            .actors
            .iter()
            .zip(&state.actors)
            .filter(|(actor, now)| actor.carries.is_some() && sim.has_node_here(now.node));
        let ride = pose.iter().copied().chain(carriers.map(|(_, now)| now.node.0 as i32)).collect();
        joints().all(|(_, joint)| !joint.loose).then(|| Box::new(Self([pose, ride])))
    }
}

/// A pose, and a packed state that has it.
type Example = (Vec<i32>, Box<[u8]>);

#[derive(Default)]
pub(super) struct Poses {
    /// A packed state for each pose, and for each place of the actors that carry parts.
    packed: [Vec<Example>; 2],
    /// By room, and by which of the two.
    seen: FxHashMap<(i32, usize), FxHashSet<Vec<i32>>>,
}

impl Poses {
    pub fn note(&mut self, Pose([pose, ride]): Pose, state: &[u8]) {
        if pose != ride {
            self.insert(1, &ride, state);
        }
        self.insert(0, &pose, state);
    }

    pub fn add(&mut self, other: &Self) {
        for (kind, states) in other.packed.iter().enumerate() {
            for (key, state) in states {
                self.insert(kind, key, state);
            }
        }
    }

    fn insert(&mut self, kind: usize, key: &[i32], state: &[u8]) {
        let seen = self.seen.entry((key[0], kind)).or_default();
        if seen.len() < POSES && !seen.contains(key) {
            seen.insert(key.into());
            self.packed[kind].push((key.into(), state.into()));
        }
    }

    pub fn unpack(&self, shelf: &Shelf) -> [Vec<State>; 2] {
        self.packed.each_ref().map(|states| states.iter().map(|(_, state)| shelf.unpack(state)).collect())
    }
}
