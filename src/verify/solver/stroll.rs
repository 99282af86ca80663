//! The calm moves from a zone. A use is made once for all the nodes that its handlers cannot tell apart.

use std::rc::Rc;

use super::expand::Expander;
use super::findings::Haste;
use super::step::Step;
use super::zones::{Zone, view};
use crate::maps::FxHashMap;
use crate::scene::NodeId;
use crate::sim::{Event, Input};

/// Where a control can be used: on a node, or in a stride from it.
#[derive(Clone)]
struct Stance {
    node: NodeId,
    to: Option<NodeId>,
    /// What the handlers and rules see there.
    view: u64,
    /// For each control, whether it is allowed there.
    allowed: Rc<[bool]>,
}

impl Expander<'_> {
    /// Makes each stride that leaves the zone, or that a script may notice.
    pub fn leave(&mut self, zone: &Zone) {
        let explorer = &mut *self.explorer;
        let (sim, script) = (explorer.stage.script.sim(), &explorer.stage.script);
        let (world, actor) = (sim.world(), sim.played().unwrap_or_default());
        let marked = world.scene.marks.iter().filter(|node| zone.has(**node));
        explorer.findings.entered.extend(marked);
        if world.actors[actor].carries.is_some() {
            explorer.findings.note(Haste::Walkers);
        }
        if world.edits.iter().any(|edit| edit.cost != 1.0) {
            explorer.findings.note(Haste::Detours);
        }
        let is_heard = |&(from, to): &(NodeId, NodeId)| {
            let events = [
                Event::Leave { actor, node: from },
                Event::Enter { actor, node: to },
                Event::Step { actor, from, to },
                Event::Arrive(actor),
            ];
            events.iter().any(|event| script.listens(event))
        };
        let is_due = |stride: &&(NodeId, NodeId)| {
            !zone.has(stride.1)
                || !explorer.trials.strides.contains(*stride) && is_heard(stride)
                || !explorer.atlas.is_silent(&explorer.stage, stride.0, stride.1)
        };
        let due: Vec<_> = zone.strides.iter().filter(is_due).chain(&zone.pushes).copied().collect();
        drop(sim);
        explorer.trials.strides.extend(&zone.strides);
        if explorer.findings.haste.is_none() && explorer.atlas.is_blockable(&explorer.stage, zone) {
            explorer.findings.note(Haste::Blocking);
        }
        for (from, to) in due {
            self.try_step(Step::new(Input::Walk(to)).at(from));
        }
    }

    /// Makes each use, from wherever in the zone it can lead somewhere else.
    pub fn use_controls(&mut self, zone: &Zone) {
        let sim = self.explorer.stage.sim();
        let in_sight: Vec<_> = (0..sim.world().controls.len()).filter(|control| !sim.has_vanished(*control)).collect();
        drop(sim);
        let uses: Vec<_> = in_sight.into_iter().flat_map(|control| self.explorer.uses_of(control)).collect();
        if uses.is_empty() {
            return;
        }
        let (mut stands, strides) = self.stances(zone);
        stands.sort_by_key(|stand| stand.view);
        for step in uses {
            let control = step.control().unwrap_or_default();
            let mut open_strides: Vec<_> = strides.iter().filter(|stride| stride.allowed[control]).collect();
            for alike in stands.chunk_by(|a, b| a.view == b.view) {
                let nodes: Vec<_> =
                    alike.iter().filter(|stand| stand.allowed[control]).map(|stand| stand.node).collect();
                if !nodes.is_empty() && self.use_from(step, &nodes) {
                    // To use it in mid-stride is to use it first, if the way is still there afterwards.
                    open_strides.retain(|stride| {
                        stride.view != alike[0].view || !nodes.contains(&stride.node) || !self.can_stride(stride)
                    });
                }
            }
            for stride in open_strides {
                self.try_step(step.at(stride.node).striding_to(stride.to.unwrap_or(stride.node)));
            }
        }
    }

    /// Makes a use from some nodes that look alike. Returns whether the stage now has what it led to, but for
    /// where the player is.
    fn use_from(&mut self, step: Step, nodes: &[NodeId]) -> bool {
        let (first, player) = (step.at(nodes[0]), self.played().unwrap_or_default());
        let Some(has_acted) = self.make(first) else { return false };
        let sim = self.explorer.stage.sim();
        let has_stayed = sim.played() == Some(player) && sim.state().actors[player].node == nodes[0];
        drop(sim);
        if !has_acted {
            return true;
        } else if !has_stayed || !self.explorer.is_still() {
            self.report(first);
            nodes[1..].iter().for_each(|node| self.try_step(step.at(*node)));
            return false;
        }
        let standing = self.explorer.atlas.standing(&self.explorer.stage.sim());
        let (mut reached, mut strays): (Vec<(NodeId, Rc<Zone>)>, _) = (Vec::new(), Vec::new());
        for &node in nodes {
            if !reached.last().is_some_and(|(_, zone)| zone.has(node)) {
                match self.explorer.atlas.zone_in(&self.explorer.stage, standing, node) {
                    Some(zone) => reached.push((node, zone)),
                    None => strays.push(node),
                }
            }
        }
        reached.sort_by_key(|(_, zone)| zone.nodes[0]);
        reached.dedup_by_key(|(_, zone)| zone.nodes[0]);
        for (node, _) in reached {
            self.explorer.stage.sim_mut().shift(player, node);
            self.report(step.at(node));
        }
        strays.iter().for_each(|node| self.try_step(step.at(*node)));
        strays.is_empty()
    }

    fn can_stride(&mut self, stride: &Stance) -> bool {
        let zone = self.explorer.atlas.zone(&self.explorer.stage, stride.node);
        zone.is_some_and(|zone| zone.strides_from(stride.node).iter().any(|(_, to)| Some(*to) == stride.to))
    }

    /// The zone's nodes, and the strides in which a use may not be as good as one at their end.
    fn stances(&mut self, zone: &Zone) -> (Vec<Stance>, Vec<Stance>) {
        let scene = self.explorer.stage.sim().world().scene.clone();
        let (uses, mut locks) = (self.explorer.atlas.uses.clone(), self.explorer.observed().locks.clone());
        locks.add(&self.explorer.atlas.rules);
        let views = |node, to| [&uses, &locks].map(|sight| view(sight, &scene, node, to));
        let may_differ = |&(from, to): &(NodeId, NodeId)| {
            views(from, Some(to)) != views(to, None) || !self.explorer.atlas.is_silent(&self.explorer.stage, from, to)
        };
        let strides: Vec<_> = zone.strides.iter().copied().filter(may_differ).collect();
        let mut known: FxHashMap<u64, Rc<[bool]>> = FxHashMap::default();
        let mut stance = |node, to| {
            let [view, lock] = views(node, to);
            Stance { node, to, view, allowed: known.entry(lock).or_insert_with(|| self.ask_locks(node, to)).clone() }
        };
        (
            zone.nodes.iter().map(|node| stance(*node, None)).collect(),
            strides.into_iter().map(|(from, to)| stance(from, Some(to))).collect(),
        )
    }

    fn ask_locks(&mut self, node: NodeId, to: Option<NodeId>) -> Rc<[bool]> {
        self.restore();
        let mut sim = self.explorer.stage.sim_mut();
        let (player, controls) = (sim.played().unwrap_or_default(), sim.world().controls.len());
        sim.shift(player, node);
        drop(sim);
        let step = to.map_or(Step::WAIT, |to| Step::new(Input::Walk(to)));
        let asked =
            to.map_or(Ok(()), |to| self.explorer.set_out(to)).and_then(|()| self.explorer.stage.script.ask_locks());
        let is_sound = asked.map_err(|fault| self.fail(step.at(node), fault)).is_ok();
        (0..controls).map(|control| is_sound && self.explorer.stage.sim().obstacle(control).is_none()).collect()
    }
}
