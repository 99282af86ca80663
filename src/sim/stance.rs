//! Keeping joints and the graph in step with the state.

use std::sync::Arc;

use glam::IVec3;

use super::{Event, Joint, Sim};
use crate::action::{Action, Channel, Ease, Tween};
use crate::graph::{Graph, Stance};
use crate::lattice::Pose;
use crate::scene::{NO_ROOM, NodeId, PartId, Scene};

impl Joint {
    /// How the joint at a stop moves its part within its parent.
    pub fn pose(&self, scene: &Scene, position: i32) -> Pose {
        match self.hinge {
            _ if position == 0 => Pose::IDENTITY,
            true => Pose::turned(self.axis, position, scene.pivot(self.part)),
            false => Pose::shifted(self.axis.vector() * position),
        }
    }
}

impl Sim {
    /// The graph as it is now.
    pub fn graph(&mut self) -> &mut Graph {
        self.update_graph();
        self.graph.as_mut().expect("updating makes the graph")
    }

    /// For a user that seldom needs the graph, and never [`Self::settled_graph`].
    pub fn defer_graph(&mut self) {
        self.defers_graph = true;
    }

    /// The graph as it was when the last tick ended.
    pub fn settled_graph(&self) -> &Graph {
        self.graph.as_ref().expect("every tick makes the graph")
    }

    /// A graph derived from nothing but the state.
    pub fn derive_graph(&self) -> Graph {
        let mut graph = Graph::new(Arc::clone(&self.world.scene), self.stances(), self.world.edits.clone());
        self.state.edits.iter().enumerate().for_each(|(edit, active)| graph.activate(edit, active.0));
        graph.show(self.state.room);
        graph
    }

    pub fn set_edit(&mut self, edit: usize, active: bool) {
        self.note(self.state.edits[edit].0 != active);
        self.state.edits[edit].0 = active;
    }

    pub fn set_present(&mut self, part: PartId, present: bool) {
        self.note(self.state.parts[part].absent == present);
        self.state.parts[part].absent = !present;
        if !present && self.state.held.is_some_and(|control| self.has_vanished(control)) {
            self.let_go();
        }
    }

    pub fn set_layer(&mut self, part: PartId, layer: u8) {
        self.note(self.state.parts[part].layer != Some(layer));
        self.state.parts[part].layer = Some(layer);
    }

    /// Notes a change that links depend on.
    pub(super) fn note(&mut self, differs: bool) {
        self.is_unsettled |= differs;
        self.is_graph_stale |= differs;
        self.changed |= differs;
    }

    /// The phase of a tick in which joints come loose or come to rest.
    pub fn settle(&mut self) {
        if std::mem::take(&mut self.is_unsettled) {
            self.update_joints();
        }
        if !self.defers_graph {
            self.update_graph();
        }
    }

    pub(super) fn update_graph(&mut self) {
        if !std::mem::take(&mut self.is_graph_stale) {
            return;
        }
        let Some(mut graph) = self.graph.take() else {
            self.graph = Some(self.derive_graph());
            return;
        };
        self.stances().into_iter().enumerate().for_each(|(part, stance)| graph.place(part, stance));
        self.state.edits.iter().enumerate().for_each(|(edit, active)| graph.activate(edit, active.0));
        graph.show(self.state.room);
        self.graph = Some(graph);
    }

    /// A joint is loose while a hand, a rule or an action has it.
    fn update_joints(&mut self) {
        if self.state.joints.is_empty() {
            return;
        }
        let mut driven = vec![false; self.state.joints.len()];
        let mut mark = |tween: &Tween| {
            if let Channel::Joint(joint) = tween.channel {
                driven[joint as usize] = true;
            }
        };
        self.state.follows.iter().filter_map(|follow| follow.glide.as_ref()).for_each(&mut mark);
        for run in &self.state.runs {
            run.action.each_current(&mut |step| {
                if let Action::Tween(tween) = step {
                    mark(tween);
                }
            });
        }
        // One that was just let go of stays loose until the rules have said where it goes.
        for (joint, _) in
            self.state.held.iter().chain(&self.released).flat_map(|control| self.world.controls[*control].joints())
        {
            driven[*joint] = true;
        }
        for (index, mut loose) in driven.into_iter().enumerate() {
            let position = self.state.joints[index].position;
            if !loose && position.fract() != 0.0 {
                // Its tween was cancelled between two stops.
                let to = glam::DVec3::X * position.round();
                let mut settle = Tween::new(Channel::Joint(index as u32), to, super::motion::SETTLING, Ease::default());
                settle.begin(glam::DVec3::X * position);
                self.push_run(Action::Tween(settle), None, false, NO_ROOM);
                loose = true;
            }
            let joint = &mut self.state.joints[index];
            let was = std::mem::replace(&mut joint.loose, loose);
            self.changed |= was != loose;
            self.is_graph_stale |= was != loose;
            if !loose && (was || joint.stood != position as i32) {
                joint.stood = position as i32;
                if self.loading.is_none() {
                    self.raise(Event::Rest(index));
                }
                (self.changed, self.is_graph_stale) = (true, true);
            }
        }
    }

    /// The nodes that the level has put somebody on, or names as somewhere to go.
    pub fn named_nodes(&self) -> impl Iterator<Item = NodeId> {
        let world = &self.world;
        let actors =
            self.state.actors.iter().map(|actor| actor.node).chain(world.actors.iter().map(|actor| actor.start));
        let linked = world.edits.iter().filter(|edit| !edit.cut).flat_map(|edit| [edit.a, edit.b]);
        actors.chain(linked).chain(world.goals.iter().chain(world.scene.marks.iter()).copied())
    }

    fn stances(&self) -> Vec<Stance> {
        self.stances_with(|joint| self.state.joints[joint].stood, |actor| self.state.actors[actor].node)
    }

    /// How the parts would stand with each joint at a given stop, and each actor on a given node.
    pub fn stances_with(&self, stop: impl Fn(usize) -> i32, node: impl Fn(usize) -> NodeId) -> Vec<Stance> {
        let scene = &self.world.scene;
        // First each part within its parent.
        let mut stances = vec![Stance::STILL; scene.parts.len()];
        for (index, joint) in self.world.joints.iter().enumerate() {
            stances[joint.part].pose = joint.pose(scene, stop(index));
            stances[joint.part].loose = if self.state.joints[index].loose { joint.part } else { 0 };
        }
        let carriers =
            || self.world.actors.iter().enumerate().filter_map(|(index, actor)| Some((actor.carries?, index)));
        for (part, actor) in carriers() {
            stances[part].carried = true;
            stances[part].loose = if self.state.actors[actor].stride.is_some() { part } else { 0 };
        }
        for part in scene.outermost_first() {
            let (outer, own, rules) = (stances[scene.parts[part].parent], stances[part], self.state.parts[part]);
            stances[part] = Stance {
                pose: if outer.pose == Pose::IDENTITY { own.pose } else { outer.pose.after(&own.pose) },
                layer: rules.layer.or(scene.parts[part].layer).unwrap_or(outer.layer),
                present: outer.present && !rules.absent,
                loose: if own.loose == 0 { outer.loose } else { own.loose },
                carried: own.carried || outer.carried,
            };
        }
        for (part, actor) in carriers() {
            let (now, start) = (node(actor), self.world.actors[actor].start);
            let under = stances[scene.part_of(now)];
            let home = stances[scene.parts[part].parent].pose.cell(scene.blocks[start.block()].cell);
            let shift: IVec3 = under.pose.cell(scene.blocks[now.block()].cell) - home;
            for inner in (part..stances.len()).filter(|inner| scene.is_within(*inner, part)) {
                stances[inner].pose = Pose::shifted(shift).after(&stances[inner].pose);
                if stances[inner].loose == 0 {
                    stances[inner].loose = under.loose;
                }
            }
        }
        stances
    }
}
