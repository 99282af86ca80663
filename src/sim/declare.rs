//! Adding to the world and to the state alike, while a level loads.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec3;

use super::state::{EditState, PartState};
use super::{Actor, ActorState, Anchor, Choice, Control, ControlState, Figure, Follower, Joint, Look, Sim};
use super::{State, Timer, World};
use crate::graph::Edit;
use crate::lattice::{Dir, Pose};
use crate::limits;
use crate::scene::{GROUND, PartId, RoomId, Scene};

const PLAIN_LOOK: Look = [DVec3::ZERO, DVec3::ZERO, DVec3::ONE, DVec3::ONE, DVec3::X];

impl Default for Sim {
    fn default() -> Self {
        Self {
            world: World::default(),
            state: State { looks: vec![PLAIN_LOOK], parts: vec![PartState::default()], ..State::default() },
            graph: None,
            events: VecDeque::new(),
            changed: true,
            is_unsettled: true,
            is_graph_stale: true,
            defers_graph: false,
            occupancy: Default::default(),
            released: None,
            is_arriving: false,
            loading: Some(0),
            action_steps: None,
            motions_begun: 0,
            restores: 0,
        }
    }
}

impl Sim {
    /// For declarations that the state has no share in.
    pub fn declare(&mut self) -> &mut World {
        &mut self.world
    }

    /// From now on, rules ease toward their answers instead of snapping to them.
    pub fn finish_loading(&mut self) {
        self.loading = None;
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    pub fn build<T>(&mut self, change: impl FnOnce(&mut Arc<Scene>) -> T) -> T {
        self.graph = None;
        self.note(true);
        let result = change(&mut self.world.scene);
        self.state.parts.resize(self.world.scene.parts.len(), PartState::default());
        result
    }

    pub fn add_camera(&mut self, room: RoomId) -> Result<(), String> {
        let figure = self.add_unseen_figure(self.world.scene.rooms[room].ground, "(camera)")?;
        self.world.cameras.push(figure);
        Ok(())
    }

    /// The figure whose colour and opacity a part has.
    pub fn part_look(&mut self, part: PartId) -> Result<usize, String> {
        if !self.world.part_looks.contains_key(&part) {
            let figure = self.add_unseen_figure(part, "(look)")?;
            self.world.part_looks.insert(part, figure);
        }
        Ok(self.world.part_looks[&part])
    }

    fn add_unseen_figure(&mut self, part: PartId, suffix: &str) -> Result<usize, String> {
        let parts = &self.world.scene.parts;
        let figure = Figure {
            model: None,
            anchor: Anchor::Part(part),
            layer: None,
            home: parts[part].room,
            has_parent_rule: false,
        };
        self.add_figure(&format!("{} {suffix}", parts.name(part)), figure, PLAIN_LOOK)
    }

    /// A room's ground as a part that can have a joint. The props that stand on it go along.
    pub fn movable_ground(&mut self, room: RoomId) -> Result<PartId, String> {
        let before = self.world.scene.rooms[room].ground;
        if before != GROUND {
            return Ok(before);
        }
        let ground = self.build(|scene| Arc::make_mut(scene).movable_ground(room))?;
        for figure in self.world.figures.iter_mut().skip(1).filter(|figure| figure.anchor == Anchor::Part(GROUND)) {
            figure.anchor = Anchor::Part(ground);
        }
        Ok(ground)
    }

    pub fn add_joint(&mut self, part: PartId, axis: Dir, hinge: bool) -> Result<usize, String> {
        let scene = &self.world.scene;
        let name = scene.parts.name(part);
        if self.world.joints.position(name).is_some() || self.carrier(part).is_some() {
            return Err(format!("the part `{name}` moves already; for a second motion, nest it in another part"));
        }
        if hinge && !Pose::can_turn(axis, scene.pivot(part)) {
            return Err(format!(
                "turning `{name}` about {axis} would leave the grid: across that axis, its pivot needs two whole or two half numbers"
            ));
        }
        let joint = self.world.joints.add(name, Joint { part, axis, hinge, wraps: false })?;
        self.state.joints.push(Default::default());
        Ok(joint)
    }

    fn carrier(&self, part: PartId) -> Option<usize> {
        self.world.actors.iter().position(|actor| actor.carries == Some(part))
    }

    pub fn add_control(&mut self, name: &str, control: Control, value: usize) -> Result<usize, String> {
        if let Some(&(joint, _)) = control.joints().first() {
            let quarter = |choice: &Choice| if let Choice::Number(n) = choice { 1 << (*n as i32 & 3) } else { 0 };
            let all_four = control.values.len() == 4 && control.values.iter().map(quarter).sum::<i32>() == 15;
            self.world.joints[joint].wraps |= all_four && self.world.joints[joint].hinge;
        }
        let index = self.world.controls.add(name, control)?;
        self.state.controls.push(ControlState { value, allowed: true });
        Ok(index)
    }

    pub fn add_figure(&mut self, name: &str, figure: Figure, look: Look) -> Result<usize, String> {
        if let Some(model) = figure.model {
            self.world.figure_load.add(&self.world.scene.models[model], 1, "props and actors")?;
        }
        let index = self.world.figures.add(name, figure)?;
        self.state.looks.push(look);
        Ok(index)
    }

    /// Adds an actor and its figure, whose place `actor.figure` is set to.
    pub fn add_actor(
        &mut self,
        name: &str,
        mut actor: Actor,
        facing: Dir,
        model: Option<usize>,
        look: Look,
    ) -> Result<usize, String> {
        if let Some(part) = actor.carries {
            let scene = &self.world.scene;
            let part_name = scene.parts.name(part);
            if self.carrier(part).is_some() || self.world.joints.position(part_name).is_some() {
                return Err(format!("the part `{part_name}` moves already, so it cannot be carried"));
            }
            if scene.is_ground(part)
                || !scene.is_ground(scene.parts[part].parent)
                || scene.is_within(scene.part_of(actor.start), part)
            {
                return Err(format!("the carried part `{part_name}` can have no parent, and cannot hold its carrier"));
            }
            if scene.parts[part].room != scene.room_of(actor.start) {
                return Err(format!("the carried part `{part_name}` must be in its carrier's room"));
            }
        }
        actor.figure = self.world.figures.len();
        let state = ActorState::standing(actor.start, facing);
        let index = self.world.actors.len();
        if self.world.actors.position(name).is_some() {
            return Err(format!("the actor `{name}` is declared twice; a second one needs a `name` of its own"));
        }
        let home = self.world.scene.room_of(actor.start);
        self.add_figure(
            name,
            Figure { model, anchor: Anchor::Actor(index), layer: None, home, has_parent_rule: false },
            look,
        )?;
        if actor.carries.is_some() {
            self.graph = None;
            self.note(true);
        }
        self.world.actors.add(name, actor)?;
        self.state.actors.push(state);
        self.occupancy.forget();
        Ok(index)
    }

    pub fn add_timer(&mut self, name: &str, timer: Timer) -> Result<usize, String> {
        let index = self.world.timers.add(name, timer)?;
        self.state.timers.push(None);
        Ok(index)
    }

    pub fn add_follower(&mut self, follower: Follower) -> Result<usize, String> {
        let index = self.world.followers.len();
        if self.world.follower_of.contains_key(&follower.channel) {
            return Err("this property follows a rule already".into());
        }
        self.world.follower_of.insert(follower.channel, index);
        self.world.followers.push(follower);
        self.state.follows.push(Default::default());
        Ok(index)
    }

    pub fn add_edit(&mut self, edit: Edit) -> Result<usize, String> {
        limits::at_most(self.world.edits.len() + 1, limits::THINGS, "links and cuts")?;
        if let Some(graph) = &mut self.graph {
            graph.add_edit(edit.clone());
        }
        self.note(true);
        self.world.edits.push(edit);
        self.state.edits.push(EditState(true));
        Ok(self.world.edits.len() - 1)
    }
}
