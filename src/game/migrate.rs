//! Restoring a checkpoint, also one of another version of the level. A default that the edit changed
//! takes effect, and all else keeps what play gave it.

use std::sync::Arc;

use super::Stage;
use super::checkpoint::{Checkpoint, Version};
use super::matching::Matching;
use crate::action::{Action, Channel, Property};
use crate::fault::Fault;
use crate::maps::FxHashMap;
use crate::scene::{NO_ROOM, NodeId, RoomId};
use crate::sim::{ActorState, FollowState, Grip, Kind, Run, SETTLING, Sim, State, Stride, World};

struct Migration<'a> {
    matching: &'a Matching<'a>,
    old: &'a Version,
    played: &'a State,
    new: &'a Version,
    world: &'a World,
    state: State,
}

impl Stage {
    /// Whether this is the very level in which a checkpoint was made, so that its state can be taken as it is.
    fn is_unedited_since(&self, checkpoint: &Checkpoint) -> bool {
        checkpoint.digest == self.digest
            && (Arc::ptr_eq(&checkpoint.version, &self.version) || checkpoint.version == self.version)
    }

    /// Whether restoring a checkpoint would drop something of it, with a notice or without.
    pub(super) fn would_lose(&self, checkpoint: &Checkpoint) -> bool {
        Matching::new(checkpoint, &self.version, self.sim().world()).is_lossy(&self.version)
    }

    /// Returns notices of what could not be kept. After a fault, the state must be restored.
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<Vec<String>, Fault> {
        if self.is_unedited_since(checkpoint) {
            self.sim_mut().restore_settled(&checkpoint.state);
            self.script.notice_watched_clocks();
            return Ok(Vec::new());
        }
        let (world, new) = (self.sim().world().clone(), self.version.clone());
        let matching = Matching::new(checkpoint, &new, &world);
        let (old, played, mut notices) = (&*checkpoint.version, &checkpoint.state, matching.losses(&new));
        let sim = self.sim();
        let mut migration =
            Migration { matching: &matching, old, played, new: &new, world: sim.world(), state: new.start.clone() };
        let homeless = migration.carry_over();
        let state = migration.state;
        drop(sim);
        self.sim_mut().restore(&state);
        let merged =
            self.script.merge_kept(&matching.roots, &matching.bytes(&old.start.kept), &matching.bytes(&played.kept));
        merged.map_err(|fault| fault.or_at(&self.script.site(None)))?;
        // The rules say which nodes exist, so they come before anyone is moved.
        let asked = self.script.ask_all_rules();
        self.script.leave(asked).map_err(|fault| fault.or_at(&self.script.site(None)))?;
        self.sim_mut().settle();
        notices.extend(find_footing(&mut self.sim_mut(), &matching, &homeless));
        self.sim_mut().follow_the_player();
        self.sim_mut().start_waiting_actions();
        let events = self.sim_mut().take_events();
        self.raise(&events)?;
        Ok(notices)
    }
}

impl Migration<'_> {
    /// Returns the actors whose node is no more, each with that node.
    fn carry_over(&mut self) -> Vec<(usize, NodeId)> {
        // Every field is named here, so that a new one cannot be forgotten.
        let State {
            // These are carried over by `scalars`,
            outcome: _,
            random: _,
            focus: _,
            timers: _,
            controls: _,
            held: _,
            watched: _,
            // these by `rooms`,
            room: _,
            rooms: _,
            played: _,
            entry: _,
            // these by `channels`,
            joints: _,
            looks: _,
            follows: _,
            // these by the methods of their names,
            runs: _,
            actors: _,
            // and these by the script, whose tables are merged and whose rules are asked.
            kept: _,
            parts: _,
            parents: _,
            edits: _,
        } = self.played;
        self.scalars();
        self.rooms();
        self.channels();
        self.runs();
        self.actors()
    }

    fn scalars(&mut self) {
        let Self { matching, old, played, new, world, state } = self;
        state.outcome = played.outcome.clone();
        // A new watch differs from how the level began, so its handler hears what play has done since.
        if old.start.random == new.start.random {
            state.random = played.random;
        }
        if old.start.focus.and_then(|focus| matching.handle(focus)) == new.start.focus {
            state.focus = played.focus.and_then(|focus| matching.handle(focus));
        }
        for (was, is) in matching.both(Kind::Timer).filter(|(was, is)| old.start.timers[*was] == new.start.timers[*is])
        {
            state.timers[is] = played.timers[was];
        }
        for (was, is) in matching.both(Kind::Control) {
            let value = |state: &State| old.values[was].get(state.controls[was].value);
            let kept = new.values[is].iter().position(|other| Some(other) == value(played));
            if let Some(kept) = kept.filter(|_| value(&old.start) == new.values[is].get(new.start.controls[is].value)) {
                state.controls[is].value = kept;
            }
        }
        for (was, is) in matching.watches.iter().enumerate().filter_map(|(was, is)| Some((was, (*is)?))) {
            state.watched[is] = played.watched[was].as_ref().map(|answer| matching.bytes(answer).into());
        }
        let held = played.held.and_then(|control| matching.thing(Kind::Control, control));
        state.held = held.filter(|control| world.controls[*control].grip != Grip::Tap);
    }

    fn rooms(&mut self) {
        let Self { matching, old, played, new, state, .. } = self;
        state.room = matching.room(played.room).filter(|room| *room != NO_ROOM).unwrap_or(new.start.room);
        state.played = played.played.and_then(|actor| matching.thing(Kind::Actor, actor));
        state.entry = played.entry.and_then(|node| matching.node(node));
        let focus = |state: &State, room: RoomId| state.rooms.get(room)?.focus;
        for (was, is) in (1..played.rooms.len()).filter_map(|was| Some((was, matching.room(was)?))) {
            if focus(&old.start, was).and_then(|focus| matching.handle(focus)) == focus(&new.start, is) {
                state.rooms.resize(state.rooms.len().max(is + 1), Default::default());
                state.rooms[is].focus = focus(played, was).and_then(|focus| matching.handle(focus));
            }
        }
    }

    fn channels(&mut self) {
        let followed: FxHashMap<Channel, usize> = self.old.followed.iter().copied().zip(0..).collect();
        let joints = self.matching.both(Kind::Joint).map(|(was, _)| Channel::Joint(was as u32));
        let looks = |(was, _)| Property::NAMED.map(|(_, property)| Channel::Look(was as u32, property));
        for was in joints.chain(self.matching.both(Kind::Figure).flat_map(looks)) {
            let Some(is) = self.matching.channel(was) else { continue };
            match (followed.get(&was), self.world.follower_of.get(&is)) {
                (Some(&before), Some(&now)) => self.state.follows[now] = self.follow(before, now),
                (None, None) if self.old.start.value(was) == self.new.start.value(is) => {}
                _ => continue,
            }
            match (was, is) {
                (Channel::Joint(was), Channel::Joint(is)) => {
                    self.state.joints[is as usize] = self.played.joints[was as usize];
                }
                _ => self.state.set_value(is, self.played.value(was)),
            }
        }
    }

    /// A glide whose pace was edited begins again from where it is. A part that settles from the hand has its own pace.
    fn follow(&self, before: usize, now: usize) -> FollowState {
        let (mut follow, rule) = (self.played.follows[before].clone(), &self.world.followers[now]);
        match &mut follow.glide {
            Some(glide) if glide.pace != SETTLING && (glide.pace, glide.ease) != (rule.pace, rule.ease) => {
                return FollowState::default();
            }
            Some(glide) => glide.channel = rule.channel,
            None => {}
        }
        follow
    }

    /// What began with the level goes on as it was, unless the edit changed it: then it begins again.
    fn runs(&mut self) {
        let is_free = |channel| !self.world.follower_of.contains_key(&channel);
        let translate = |run: &Run| Run {
            action: self.matching.action(&run.action, is_free),
            room: self.matching.room(run.room).unwrap_or(NO_ROOM),
            ..run.clone()
        };
        // Counting from the front of the load would pair the wrong ones once another is put before them.
        let content =
            |run: &Run| postcard::to_stdvec(&(&run.action, &run.name, run.blocking, run.room)).unwrap_or_default();
        let mut before: FxHashMap<Vec<u8>, Vec<Option<u32>>> = FxHashMap::default();
        for run in self.old.start.runs.iter().rev() {
            before.entry(content(&translate(run))).or_default().push(run.from_load);
        }
        let (mut unchanged, mut fresh) = (FxHashMap::default(), Vec::new());
        for run in &self.new.start.runs {
            match before.get_mut(&content(run)).and_then(Vec::pop) {
                Some(was) => drop(unchanged.insert(was, run.from_load)),
                None => fresh.push(run.clone()),
            }
        }
        let carry_on = |run: &Run| match run.from_load {
            None if run.name.is_some() && fresh.iter().any(|other| other.name == run.name) => None,
            None => Some(translate(run)),
            was => Some(Run { from_load: *unchanged.get(&was)?, ..translate(run) }),
        };
        self.state.runs =
            self.played.runs.iter().filter(|run| self.matching.room(run.room).is_some()).filter_map(carry_on).collect();
        for run in &fresh {
            run.action.any(&mut |step| {
                if let Action::Tween(tween) = step {
                    self.state.set_value(tween.channel, self.new.start.value(tween.channel));
                }
                false
            });
        }
        self.state.runs.extend(fresh);
    }

    fn actors(&mut self) -> Vec<(usize, NodeId)> {
        let mut homeless = Vec::new();
        for (was, is) in self.matching.both(Kind::Actor) {
            let (played, began, begins) =
                (&self.played.actors[was], &self.old.start.actors[was], &self.new.start.actors[is]);
            let stays_put = [self.world.player, self.state.played].contains(&Some(is))
                && (played.node != began.node || played.is_walking());
            if !stays_put && self.matching.node(began.node) != Some(begins.node) {
                continue;
            }
            let Some(node) = self.matching.node(played.node) else {
                homeless.push((is, played.node));
                continue;
            };
            let keeps_facing = played.facing != began.facing && played.facing.axis() != node.face().axis();
            let usual =
                if begins.facing.axis() == node.face().axis() { node.face().usual_facing() } else { begins.facing };
            self.state.actors[is] = ActorState {
                node,
                facing: if keeps_facing { played.facing } else { usual },
                stride: played.stride.and_then(|stride| Some(Stride { to: self.matching.node(stride.to)?, ..stride })),
                goal: played.goal.and_then(|goal| self.matching.node(goal)),
                route: None,
            };
        }
        homeless
    }
}

/// Brings each actor whose node is gone, or is covered now, to the nearest one.
fn find_footing(sim: &mut Sim, matching: &Matching, homeless: &[(usize, NodeId)]) -> Vec<String> {
    let mut notices = Vec::new();
    for actor in 0..sim.state().actors.len() {
        let ActorState { node, stride, .. } = sim.state().actors[actor];
        let lost = homeless.iter().find(|(other, _)| *other == actor).and_then(|(_, node)| matching.name(*node));
        if let Some(stride) = stride.filter(|stride| !sim.graph().layout().exists(stride.to) || stride.to == node) {
            let goal = sim.state().actors[actor].goal.filter(|goal| *goal != stride.to);
            sim.set_down(actor, node);
            if let Some(goal) = goal {
                sim.walk(actor, goal);
            }
        }
        let layout = sim.graph().layout();
        let room = lost.map_or(layout.scene().room_of(node), |name| matching.room_of(name));
        let (point, up) = match lost {
            Some(name) => {
                let pose = layout.stance(layout.scene().find_part(room, &name.part).unwrap_or_default()).pose;
                (pose.cell(name.cell).as_vec3() + pose.dir(name.face).vector().as_vec3() / 2.0, pose.dir(name.face))
            }
            None if layout.exists(node) => continue,
            None => (layout.feet(node), layout.face(node).1),
        };
        let Some(nearest) = sim.nearest_node(room, point, up) else {
            notices.extend(lost.map(|_| {
                format!("the room of `{}` is gone, so it is back at its start", sim.world().actors.name(actor))
            }));
            continue;
        };
        let nearest = sim.free_near(actor, nearest);
        sim.set_down(actor, nearest);
        let (name, spot) = (sim.world().actors.name(actor), sim.world().scene.spot(nearest));
        notices.push(format!("the node under `{name}` is gone, so it now stands on {spot}"));
    }
    notices
}
