//! Actors: setting out, stepping along a way, and falling.

use glam::Vec3;

use super::{ActorState, Event, Gait, Outcome, Sim, Stride};
use crate::action::{Action, Channel, Tween};
use crate::graph::{Link, LinkKind, Travel};
use crate::lattice::{Dir, flatten};
use crate::scene::{NodeId, Port, RoomId};

impl Sim {
    /// Sends an actor to a node, and returns whether there is a way, or may be once parts rest.
    pub fn walk(&mut self, actor: usize, to: NodeId) -> bool {
        let way = self.way(actor, to);
        if way.is_none() && !self.links_are_down() && !self.is_changing_rooms(actor) {
            return false;
        }
        let now = &mut self.state.actors[actor];
        (now.goal, now.route) = (Some(to), way.map(|nodes| (nodes.into(), 0)));
        self.motions_begun += u64::from(!self.world.actors[actor].roams);
        self.changed = true;
        true
    }

    /// Ends a walk after the step in hand.
    pub fn halt(&mut self, actor: usize) {
        let now = &mut self.state.actors[actor];
        self.changed |= now.goal.take().is_some();
        now.route = None;
    }

    /// Moves an actor to a node at once.
    pub fn place(&mut self, actor: usize, to: NodeId) {
        self.halt(actor);
        self.state.actors[actor].stride = None;
        self.put(actor, to);
    }

    /// Like [`Self::place`], but no event tells of it.
    pub fn set_down(&mut self, actor: usize, on: NodeId) {
        let facing = self.facing(actor);
        self.state.actors[actor] = ActorState::standing(on, facing);
        self.face(actor, facing);
        self.occupancy.forget();
        self.note(true);
    }

    /// Puts a standing actor that carries nothing on another node, unseen by the rules.
    pub fn shift(&mut self, actor: usize, to: NodeId) {
        if self.state.actors[actor].node != to {
            self.state.actors[actor] = ActorState::standing(to, to.face().usual_facing());
            self.occupancy.forget();
        }
    }

    /// Which way an actor looks, in the world.
    pub fn facing(&mut self, actor: usize) -> Dir {
        let (now, part) = (self.state.actors[actor].facing, self.world.scene.part_of(self.state.actors[actor].node));
        self.graph().layout().stance(part).pose.dir(now)
    }

    /// The way in the world from an actor to a node, if a link joins them.
    pub fn heading_to(&mut self, actor: usize, to: NodeId) -> Option<Dir> {
        let (from, is_near) = (self.state.actors[actor].node, self.is_in_room_of(actor, to));
        let graph = self.graph();
        let link = graph.link(from, to).filter(|_| is_near)?;
        Some(graph.heading(from, &link))
    }

    pub fn face(&mut self, actor: usize, dir: Dir) {
        let node = self.state.actors[actor].node;
        let part = self.world.scene.part_of(node);
        let local = self.graph().layout().stance(part).pose.local_dir(dir);
        self.state.actors[actor].facing = if local.axis() == node.face().axis() { local.usual_facing() } else { local };
    }

    fn put(&mut self, actor: usize, to: NodeId) {
        let facing = self.is_in_room_of(actor, to).then(|| self.facing(actor));
        let from = std::mem::replace(&mut self.state.actors[actor].node, to);
        match facing {
            Some(facing) => self.face(actor, facing),
            None => self.state.actors[actor].facing = to.face().usual_facing(),
        }
        self.occupancy.forget();
        self.changed = true;
        self.is_graph_stale |= self.world.actors[actor].carries.is_some();
        if from != to {
            self.raise(Event::Leave { actor, node: from });
            self.raise(Event::Enter { actor, node: to });
            if self.played() == Some(actor) && !self.has_node_here(to) {
                self.state.entry = Some(to);
                self.follow_the_player();
            }
            if self.played() == Some(actor) && self.world.goals.contains(&to) {
                self.finish(Outcome::Won);
            }
        }
    }

    /// Whether a part is held, or in a motion that will end.
    pub fn links_are_down(&self) -> bool {
        let moves_a_joint = |step: &Action| matches!(step, Action::Tween(Tween { channel: Channel::Joint(_), .. }));
        let mut finite = self.running().filter(|run| !run.action.is_endless());
        let mut actors = self.world.actors.iter().zip(&self.state.actors);
        self.state.held.is_some()
            || self.has_joint_glides()
            || finite.any(|run| run.action.any(&mut |step| moves_a_joint(step)))
            || actors.any(|(actor, now)| {
                actor.carries.is_some()
                    && !actor.roams
                    && self.has_node_here(now.node)
                    && now.occupied().count() + now.way_ahead().len() > 1
            })
    }

    pub(super) fn advance_actors(&mut self, ticks: u32) {
        for actor in 0..self.state.actors.len() {
            let Some(stride) = &mut self.state.actors[actor].stride else { continue };
            stride.elapsed += ticks;
            if stride.elapsed >= stride.ticks {
                self.end_stride(actor);
            }
        }
    }

    /// Brings an actor to the end of its stride, if it is in one.
    pub(super) fn end_stride(&mut self, actor: usize) {
        let now = &mut self.state.actors[actor];
        let (from, Some(Stride { to, gait, .. })) = (now.node, now.stride.take()) else { return };
        self.put(actor, to);
        if let Gait::Edge { entry, .. } = gait
            && self.world.actors[actor].turns
        {
            let inward = self.world.scene.blocks[to.block()].footing(to.face()).0 - entry;
            let level = inward.reject_from(to.face().vector().as_vec3());
            if level.length() > 0.4 {
                self.state.actors[actor].facing = Dir::along((level * 4.0).as_ivec3());
            }
        }
        self.raise(Event::Step { actor, from, to });
    }

    /// The node that exists nearest to a point of a room.
    pub fn nearest_node(&mut self, room: RoomId, point: Vec3, up: Dir) -> Option<NodeId> {
        let layout = self.graph().layout();
        let distance = |node: &NodeId| {
            let (block, face) = layout.face(*node);
            (face != up, block.footing(face).0.distance_squared(point).to_bits())
        };
        layout.nodes_of(room).min_by_key(distance)
    }

    pub(super) fn drop_the_unsupported(&mut self) {
        for actor in 0..self.state.actors.len() {
            let now = &self.state.actors[actor];
            let (node, standing) = (now.node, now.stride.is_none());
            if !standing || !self.has_node_here(node) || self.graph().layout().exists(node) {
                continue;
            }
            // Nobody falls out of their room.
            let (scene, entry) = (&self.world.scene, self.state.entry.filter(|_| self.played() == Some(actor)));
            let (room, start) = (scene.room_of(node), entry.unwrap_or(self.world.actors[actor].start));
            let start = if scene.room_of(start) == room { start } else { node };
            let (block, up) = self.graph().layout().face(start);
            let refuge = match self.graph().layout().exists(start) {
                true => Some(start),
                false => self.nearest_node(room, block.footing(up).0, up),
            };
            if let Some(refuge) = refuge {
                let refuge = self.free_near(actor, refuge);
                self.place(actor, refuge);
                self.raise(Event::Fall(actor));
            }
        }
    }

    pub(super) fn launch_actors(&mut self) {
        for actor in 0..self.state.actors.len() {
            let now = &self.state.actors[actor];
            if let (None, Some(goal)) = (now.stride, now.goal)
                && self.has_actor_here(actor)
            {
                self.launch(actor, goal);
            }
        }
    }

    fn launch(&mut self, actor: usize, goal: NodeId) {
        let node = self.state.actors[actor].node;
        if node == goal {
            self.halt(actor);
            return self.raise(Event::Arrive(actor));
        }
        if self.world.actors[actor].carries.is_some_and(|load| self.crossed_parts().contains(&load)) {
            return;
        }
        let planned = self.state.actors[actor].way_ahead().first().copied();
        if planned.is_none_or(|next| !self.is_open_to(actor, next)) {
            self.state.actors[actor].route = self.way(actor, goal).map(|nodes| (nodes.into(), 0));
        }
        let next = self.state.actors[actor].way_ahead().first().copied();
        let link = next.filter(|next| self.is_open_to(actor, *next)).and_then(|next| self.graph().link(node, next));
        match link {
            Some(link) => self.begin_stride(actor, link),
            None if planned.is_none() && next.is_none() && self.links_are_down() => {}
            None => {
                self.halt(actor);
                if let Some(next) = next {
                    self.push(actor, next);
                }
                self.raise(Event::Stop(actor));
            }
        }
    }

    /// Turns an actor toward a neighbouring node and pushes whoever stands there, if they can be pushed.
    fn push(&mut self, by: usize, node: NodeId) {
        if let Some((actor, heading)) = self.pushed_at(by, node).zip(self.heading_to(by, node)) {
            self.face(by, heading);
            self.raise(Event::Push { actor, by });
        }
    }

    fn begin_stride(&mut self, actor: usize, link: Link) {
        let from = self.state.actors[actor].node;
        let travel = link.edit.map(|edit| self.world.edits[edit].travel);
        let heading = if self.has_node_here(link.to) { self.graph().heading(from, &link) } else { self.facing(actor) };
        let layout = self.graph().layout();
        let pose = |node| layout.stance(layout.scene().part_of(node)).pose;
        let local = |node, port: Port| pose(node).affine().inverse().transform_point3(port.point());
        let (gait, length) = match link.ports {
            Some((exit, entry)) => {
                let illusion = link.kind == LinkKind::Illusion;
                (Gait::Edge { exit: local(from, exit), entry: local(link.to, entry), illusion }, 1)
            }
            // Only the first half is seen, since the room changes at its end.
            None if layout.scene().room_of(from) != layout.scene().room_of(link.to) => (Gait::Fade, 3),
            None if travel == Some(Travel::Jump) => (Gait::Jump, 2),
            None if travel == Some(Travel::Fade) => (Gait::Fade, 4),
            None => {
                // A long link takes as long as the steps that would cover it on screen.
                let cells = flatten(layout.feet(link.to) - layout.feet(from)).length() / flatten(Vec3::X).length();
                (Gait::Straight, (cells.round() as u32).max(1))
            }
        };
        if self.world.actors[actor].turns {
            self.face(actor, heading);
        }
        let ticks = self.world.actors[actor].step_ticks.saturating_mul(length);
        let now = &mut self.state.actors[actor];
        now.stride = Some(Stride { to: link.to, elapsed: 0, ticks, gait });
        now.route.iter_mut().for_each(|(_, behind)| *behind += 1);
        self.occupancy.add(link.to, actor);
        self.changed = true;
        self.is_graph_stale |= self.world.actors[actor].carries.is_some();
    }
}
