//! The patches that mend the seams, kept up with the parts as they are shown.

use std::sync::Arc;

use smallvec::SmallVec;

use super::placement::Presentation;
use crate::graph::{Layout, Patch, Stance};
use crate::maps::{FxHashMap, FxHashSet};
use crate::scene::{GROUND, NodeId, RoomId, Scene};
use crate::sim::Sim;

#[derive(Default)]
pub struct Mending {
    pub patches: Vec<Patch>,
    /// Grows whenever the patches have been found anew.
    pub revision: u64,
    /// For each block, the patches that it is in.
    patches_at: FxHashMap<usize, SmallVec<[usize; 1]>>,
    scene: Arc<Scene>,
    room: RoomId,
    pub stances: Vec<Stance>,
    walked_walls: FxHashSet<NodeId>,
    /// Made once a part is first shown somewhere else than where the game has it.
    own_layout: Option<Layout>,
}

/// Every part at the stop that it is shown nearest to. So a seam stays mended for half a cell or an eighth of a turn.
fn shown_stances(sim: &Sim, shown: &Presentation) -> Vec<Stance> {
    let stop = |joint| shown.position(sim, joint).round() as i32;
    let stances = sim.stances_with(stop, |actor| shown.node_under(sim, actor));
    stances.into_iter().map(|stance| Stance { loose: GROUND, ..stance }).collect()
}

impl Mending {
    pub fn update(&mut self, sim: &Sim, shown: &Presentation) {
        let (scene, stances) = (&sim.world().scene, shown_stances(sim, shown));
        let mut layout = sim.settled_graph().layout();
        if !Arc::ptr_eq(&self.scene, scene) || self.room != sim.state().room {
            *self = Self { scene: scene.clone(), room: sim.state().room, revision: self.revision, ..Self::default() };
        }
        let is_on_a_new_wall = |node| layout.is_on_a_wall(node) && !self.walked_walls.contains(&node);
        // A wall that a turning part has made of somebody's floor is seen to once the part rests.
        let is_still = stances == layout.stances();
        if self.stances == stances && !(is_still && sim.state().actors.iter().any(|actor| is_on_a_new_wall(actor.node)))
        {
            return;
        }
        if !is_still {
            let own = self.own_layout.get_or_insert_with(|| Layout::new(scene.clone(), stances.clone()));
            for (part, stance) in stances.iter().enumerate() {
                own.place(part, *stance);
            }
            own.show(self.room);
            layout = own;
        }
        self.walked_walls = layout.walked_walls(sim.named_nodes());
        self.patches = layout.patches(&layout.seams(&self.walked_walls));
        self.patches_at.clear();
        for (index, patch) in self.patches.iter().enumerate() {
            for block in patch.shifts.keys() {
                self.patches_at.entry(*block).or_default().push(index);
            }
        }
        self.stances = stances;
        self.revision += 1;
    }

    /// The blocks at the stops that they are shown nearest to.
    pub fn layout<'a>(&'a self, sim: &'a Sim) -> &'a Layout {
        self.own_layout.as_ref().filter(|own| own.stances() == self.stances).unwrap_or(sim.settled_graph().layout())
    }

    /// The patches that a block is in, each with its shift there.
    pub fn patches_of(&self, block: usize) -> impl Iterator<Item = (usize, i32)> {
        self.patches_at
            .get(&block)
            .into_iter()
            .flatten()
            .map(move |patch| (*patch, self.patches[*patch].shifts[&block]))
    }

    /// How many times (1, 1, 1) nearer a block is than it is drawn, as seen from what stands on another.
    pub fn shift_between(&self, stood_on: usize, block: usize) -> i32 {
        self.patches_of(stood_on)
            .find_map(|(patch, own)| Some(self.patches[patch].shifts.get(&block)? - own))
            .unwrap_or(0)
    }
}
