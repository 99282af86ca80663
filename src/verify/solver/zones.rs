//! Zones: the nodes between which the player can stroll, there and back, with no script any the wiser.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::blocking::Blocking;
use super::key::KeyMaker;
use crate::game::Stage;
use crate::maps::{FxHashMap, FxHashSet};
use crate::scene::{NodeId, Scene};
use crate::script::{Observed, Sight};
use crate::sim::{Event, Sim};

/// Past so many remembered nodes, all are forgotten.
const REMEMBERED: usize = 1 << 20;

pub(super) struct Zone {
    /// In order. The first stands for all.
    pub nodes: Vec<NodeId>,
    /// Every stride that begins in the zone, in order.
    pub strides: Vec<(NodeId, NodeId)>,
    /// Every step from the zone toward somebody who can be pushed.
    pub pushes: Vec<(NodeId, NodeId)>,
    /// Whether a part that moves can shut a way here, once that was asked.
    is_blockable: std::cell::OnceCell<bool>,
}

impl Zone {
    pub fn has(&self, node: NodeId) -> bool {
        self.nodes.binary_search(&node).is_ok()
    }

    pub fn strides_from(&self, node: NodeId) -> &[(NodeId, NodeId)] {
        let rest = &self.strides[self.strides.partition_point(|stride| stride.0 < node)..];
        &rest[..rest.partition_point(|stride| stride.0 == node)]
    }

    /// The nodes after `from` on a shortest way within the zone.
    pub fn way(&self, from: NodeId, to: NodeId) -> Vec<NodeId> {
        let (mut before, mut open) = (FxHashMap::from_iter([(from, from)]), std::collections::VecDeque::from([from]));
        while let Some(node) = open.pop_front() {
            for &(_, next) in self.strides_from(node) {
                if self.has(next) && !before.contains_key(&next) {
                    before.insert(next, node);
                    open.push_back(next);
                }
            }
        }
        let mut way: Vec<_> = std::iter::successors(Some(to), |node| before.get(node).copied())
            .take_while(|node| *node != from)
            .collect();
        way.reverse();
        way
    }
}

/// A digest of all that some code can learn of a player who stands on a node, or strides from it to another.
pub(super) fn view(sight: &Sight, scene: &Scene, from: NodeId, to: Option<NodeId>) -> u64 {
    let mut seen: smallvec::SmallVec<[u64; 8]> = smallvec::smallvec![u64::from(sight.walking && to.is_some())];
    seen.extend((sight.node || sight.everything).then_some(1 << 32 | u64::from(from.0)));
    for node in [from].into_iter().chain(to) {
        seen.extend((sight.everything || sight.nodes.contains(&node)).then_some(2 << 32 | u64::from(node.0)));
        if !sight.parts.is_empty() {
            let ridden = scene.lineage(scene.part_of(node)).filter(|part| sight.parts.contains(part));
            seen.extend(ridden.map(|part| 3 << 32 | part as u64));
        }
    }
    seen.sort_unstable();
    seen.dedup();
    seen.into_iter().fold(0, |digest, item| xxhash_rust::xxh3::xxh3_64_with_seed(&item.to_le_bytes(), digest))
}

/// The zones of each way in which the level has been seen to stand.
pub(super) struct Atlas {
    /// What the rules see. Zones are cut where that changes.
    pub rules: Sight,
    /// What is seen when a control is used.
    pub uses: Sight,
    /// The zone of each node, by a hash of all that links depend on.
    zones: FxHashMap<(u64, NodeId), Rc<Zone>>,
    hasher: KeyMaker,
    blocking: Blocking,
}

impl Atlas {
    pub fn new(stage: &Stage, observed: &Observed) -> Self {
        let (sim, mut rules, mut uses) = (stage.sim(), observed.rules.clone(), observed.handlers.clone());
        if observed.locks_read {
            rules.add(&observed.locks);
        }
        let world = sim.world();
        let mut players = (0..world.actors.len()).filter(|actor| observed.switches || world.player == Some(*actor));
        let is_weighted = world.edits.iter().any(|edit| edit.cost != 1.0);
        if is_weighted
            || players.any(|player| world.actors[player].carries.is_some() || observed.facings.contains(&player))
        {
            rules.see_everything();
        }
        uses.add(&rules);
        let (zones, hasher, blocking) = Default::default();
        Self { rules, uses, zones, hasher, blocking }
    }

    /// Forgets the zones, since they depend on what scripts read.
    pub fn look_again(&mut self, stage: &Stage, observed: &Observed) {
        *self = Self { blocking: std::mem::take(&mut self.blocking), ..Self::new(stage, observed) };
    }

    /// A hash of all that the player's ways depend on, but for where the player is.
    pub fn standing(&mut self, sim: &Sim) -> u64 {
        let (state, hasher) = (sim.state(), self.hasher.cleared());
        state.joints.iter().for_each(|joint| (joint.stood, joint.loose).hash(hasher));
        state.parts.iter().for_each(|part| (part.absent, part.layer.unwrap_or(u8::MAX)).hash(hasher));
        state.edits.iter().for_each(|edit| edit.hash(hasher));
        state.played.hash(hasher);
        let is_other = |actor: &usize| sim.played() != Some(*actor) || sim.world().actors[*actor].carries.is_some();
        (0..state.actors.len()).filter(is_other).for_each(|actor| state.actors[actor].node.hash(hasher));
        hasher.finish()
    }

    /// The zone of a node, if the player could stand there.
    pub fn zone(&mut self, stage: &Stage, node: NodeId) -> Option<Rc<Zone>> {
        let standing = self.standing(&stage.sim());
        self.zone_in(stage, standing, node)
    }

    /// `standing` must be that of the stage.
    pub fn zone_in(&mut self, stage: &Stage, standing: u64, node: NodeId) -> Option<Rc<Zone>> {
        if let Some(zone) = self.zones.get(&(standing, node)) {
            return Some(zone.clone());
        }
        let zone = Rc::new(self.flood(stage, node)?);
        if self.zones.len() > REMEMBERED {
            self.zones.clear();
        }
        self.zones.extend(zone.nodes.iter().map(|node| ((standing, *node), zone.clone())));
        Some(zone)
    }

    /// The zone must be one of the stage as it stands.
    pub fn is_blockable(&mut self, stage: &Stage, zone: &Zone) -> bool {
        *zone.is_blockable.get_or_init(|| self.blocking.is_near(&mut stage.sim_mut(), &zone.nodes))
    }

    /// Whether no script that matters can tell that the player has gone from one node to the next.
    pub fn is_silent(&self, stage: &Stage, from: NodeId, to: NodeId) -> bool {
        let sim = stage.sim();
        let (world, actor) = (sim.world(), sim.played().unwrap_or_default());
        let view = |from, to| view(&self.rules, &world.scene, from, to);
        let events =
            [Event::Leave { actor, node: from }, Event::Enter { actor, node: to }, Event::Step { actor, from, to }];
        !world.goals.contains(&to)
            && world.scene.room_of(from) == world.scene.room_of(to)
            && (self.rules == Sight::default() || [view(from, Some(to)), view(to, None)] == [view(from, None); 2])
            && !events.iter().any(|event| stage.script.notices(event))
    }

    fn flood(&self, stage: &Stage, start: NodeId) -> Option<Zone> {
        let player = stage.sim().played()?;
        if !stage.sim_mut().is_open_to(player, start) {
            return None;
        }
        let mut onward: FxHashMap<NodeId, Rc<[NodeId]>> = FxHashMap::default();
        let mut next_to = |node| {
            onward
                .entry(node)
                .or_insert_with(|| {
                    let mut sim = stage.sim_mut();
                    let mut next: Vec<_> = sim.graph().links(node).iter().map(|link| link.to).collect();
                    next.retain(|next| sim.is_open_to(player, *next));
                    next.sort_unstable();
                    next.dedup();
                    next.into()
                })
                .clone()
        };
        let (mut nodes, mut strides, mut seen, mut done) = (vec![start], Vec::new(), FxHashSet::from_iter([start]), 0);
        while let Some(&node) = nodes.get(done) {
            for &next in next_to(node).iter() {
                strides.push((node, next));
                let is_a_stroll = || self.is_silent(stage, node, next) && self.is_silent(stage, next, node);
                if !seen.contains(&next) && is_a_stroll() && next_to(next).binary_search(&node).is_ok() {
                    seen.insert(next);
                    nodes.push(next);
                }
            }
            done += 1;
        }
        nodes.sort_unstable();
        strides.sort_unstable();
        let (mut sim, mut pushes) = (stage.sim_mut(), Vec::new());
        for to in sim.pushable_nodes() {
            pushes.extend(nodes.iter().filter(|from| sim.graph().link(**from, to).is_some()).map(|from| (*from, to)));
        }
        Some(Zone { nodes, strides, pushes, is_blockable: Default::default() })
    }
}
