//! Running actions, and channels that follow rules.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec3;
use smallvec::SmallVec;

use super::{Event, Gait, Run, Sim, State};
use crate::action::{Action, Channel, Effect, Pace, Signal, Target, Tween, Until};
use crate::limits;
use crate::scene::{PartId, RoomId};

/// How long a part takes to settle once the hand lets go.
pub const SETTLING: Pace = Pace::Seconds(0.2);

struct Mover<'a> {
    state: &'a mut State,
    events: &'a mut VecDeque<Event>,
    stalled: SmallVec<[u32; 4]>,
    /// Whether a tween of a joint has begun or ended.
    relinked: bool,
    has_begun_waiting: bool,
}

impl Target for Mover<'_> {
    fn take(&mut self, channel: Channel) -> DVec3 {
        self.relinked |= matches!(channel, Channel::Joint(_));
        self.state.value(channel)
    }

    #[inline]
    fn is_stalled(&self, channel: Channel) -> bool {
        matches!(channel, Channel::Joint(joint) if self.stalled.contains(&joint))
    }

    #[inline]
    fn set(&mut self, channel: Channel, mut value: DVec3, finished: bool) {
        if let Channel::Joint(_) = channel {
            self.relinked |= finished;
            value.x = value.x.clamp(-f64::from(limits::COORDINATE), f64::from(limits::COORDINATE));
        }
        self.state.set_value(channel, value);
    }

    fn emit(&mut self, signal: &Signal) {
        self.events.push_back(Event::Signal(signal.clone()));
    }

    fn cause(&mut self, effect: &Effect) {
        self.events.push_back(Event::Effect(effect.clone()));
    }

    fn begin_waiting(&mut self) {
        self.has_begun_waiting = true;
    }
}

impl Sim {
    /// The parts that cannot move yet, since someone is stepping on or off them.
    pub fn crossed_parts(&self) -> SmallVec<[PartId; 4]> {
        let scene = &self.world.scene;
        let mut parts = SmallVec::new();
        for (actor, stride) in self.state.actors.iter().filter_map(|actor| Some((actor, actor.stride?))) {
            let ends = [scene.part_of(actor.node), scene.part_of(stride.to)];
            let illusion = matches!(stride.gait, Gait::Edge { illusion: true, .. });
            for (near, far) in [(ends[0], ends[1]), (ends[1], ends[0])] {
                parts.extend(scene.lineage(near).filter(|part| illusion || !scene.is_within(far, *part)));
            }
        }
        parts
    }

    fn moving<T>(&mut self, act: impl FnOnce(&mut Mover) -> T) -> T {
        let joint = |part: &PartId| Some(self.world.joints.position(self.world.scene.parts.name(*part))? as u32);
        let stalled = match self.world.joints.is_empty() {
            true => SmallVec::new(),
            false => self.crossed_parts().iter().filter_map(joint).collect(),
        };
        let mut mover = Mover {
            state: &mut self.state,
            events: &mut self.events,
            stalled,
            relinked: false,
            has_begun_waiting: false,
        };
        let result = act(&mut mover);
        let Mover { relinked, has_begun_waiting, .. } = mover;
        self.note(relinked);
        self.changed |= has_begun_waiting || !self.events.is_empty();
        result
    }

    pub(super) fn advance_runs(&mut self, ticks: u32) {
        if self.state.runs.is_empty() {
            return;
        }
        let mut runs = std::mem::take(&mut self.state.runs);
        let (before, room) = (runs.len(), self.state.room);
        self.moving(|mover| runs.retain_mut(|run| !run.is_running(room) || !run.action.advance(ticks, mover)));
        if runs.len() < before {
            (self.action_steps, self.changed) = (None, true);
        }
        self.state.runs = runs;
    }

    pub(super) fn advance_motion(&mut self, ticks: u32) {
        self.advance_runs(ticks);
        if self.state.follows.iter().all(|follow| follow.glide.is_none()) {
            return;
        }
        let mut follows = std::mem::take(&mut self.state.follows);
        self.moving(|mover| {
            for follow in &mut follows {
                let Some(glide) = follow.glide.as_mut().filter(|glide| !mover.is_stalled(glide.channel)) else {
                    continue;
                };
                let value = glide.pass(ticks);
                mover.set(glide.channel, value, glide.left() == 0);
                follow.glide.take_if(|glide| glide.left() == 0);
            }
        });
        self.state.follows = follows;
    }

    /// Starts an action, in place of any other of its name. One of another room starts when that is entered.
    pub fn run(
        &mut self,
        mut action: Action,
        name: Option<Arc<str>>,
        blocking: bool,
        room: RoomId,
    ) -> Result<(), String> {
        let is_ruled =
            |step: &Action| matches!(step, Action::Tween(t) if self.world.follower_of.contains_key(&t.channel));
        if action.any(&mut |step| is_ruled(step)) {
            return Err("this tweens a property that follows a rule; change what the rule returns instead".into());
        }
        if let Some(name) = &name {
            self.cancel(name);
        }
        self.drop_rival_stories(&action, room);
        let runs = &self.state.runs;
        let steps = self.action_steps.unwrap_or_else(|| runs.iter().map(|run| run.action.size()).sum()) + action.size();
        limits::at_most(steps, limits::ACTION_STEPS, "steps in running actions")?;
        if !self.is_here(room) || !self.moving(|mover| action.advance(0, mover)) {
            self.push_run(action, name, blocking, room);
            self.action_steps = Some(steps);
            if blocking && self.is_here(room) {
                self.let_go();
                self.played().into_iter().for_each(|player| self.halt(player));
            }
        }
        Ok(())
    }

    pub(super) fn push_run(&mut self, action: Action, name: Option<Arc<str>>, blocking: bool, room: RoomId) {
        let from_load = self.loading.as_mut().map(|count| std::mem::replace(count, *count + 1));
        self.state.runs.push(Run { action, name, blocking, paused: false, from_load, room });
        self.sort_runs();
        self.motions_begun += 1;
        self.changed = true;
    }

    pub fn cancel(&mut self, name: &str) {
        self.end_runs(|run| run.name.as_deref() == Some(name));
    }

    /// Ends some actions where they are, and the walks that they are waiting for.
    pub(super) fn end_runs(&mut self, ends: impl Fn(&Run) -> bool) {
        let ended: Vec<_> = self.state.runs.extract_if(.., |run| ends(run)).collect();
        for run in ended {
            run.action.each_current(&mut |step| {
                if let Action::Wait { until: Until::Still(actor), .. } = step {
                    self.halt(*actor as usize);
                }
            });
            self.action_steps = None;
            self.note(true);
        }
    }

    pub fn pause(&mut self, name: &str, paused: bool) {
        let named = self.state.runs.iter_mut().filter(|run| run.name.as_deref() == Some(name));
        named.for_each(|run| run.paused = paused);
    }

    /// Gives a follower its rule's answer.
    pub fn follow(&mut self, index: usize, to: DVec3) {
        if self.state.follows[index].answer.replace(to) == Some(to) {
            return;
        }
        let follower = &self.world.followers[index];
        let (channel, mut from) = (follower.channel, self.state.value(follower.channel));
        let mut glide = Tween::new(channel, to, follower.pace, follower.ease);
        if let Channel::Joint(joint) = channel {
            let released = self.released.map_or(&[][..], |control| self.world.controls[control].joints());
            if released.iter().any(|(dragged, _)| *dragged == joint as usize) {
                (from, glide.pace) = (to, SETTLING);
            } else if self.world.joints[joint as usize].wraps {
                from.x += 4.0 * ((to.x - from.x) / 4.0).round_ties_even();
            }
            self.note(true);
        }
        glide.begin(from);
        let is_unseen = self.is_loading() || self.is_arriving || !self.has_channel_here(channel);
        let snaps = is_unseen || glide.left() == 0 || (from == to && glide.pace != SETTLING);
        // Only a joint that nobody is stepping across may jump.
        let must_wait = !is_unseen && self.moving(|mover| mover.is_stalled(channel));
        if snaps && !must_wait {
            self.state.set_value(channel, to);
            self.state.follows[index].glide = None;
        } else {
            if !must_wait {
                self.state.set_value(channel, from);
            }
            self.state.follows[index].glide = Some(glide);
            self.motions_begun += 1;
        }
    }
}
