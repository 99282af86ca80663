//! What tells two states apart for the solver: all that play depends on, and no absolute time.

use std::hash::{Hash, Hasher};

use crate::action::{Action, Channel, Pace, Tween};
use crate::script::Observed;
use crate::sim::{Run, State, World};

/// 96 bits of a hash. That any two of four million states share them has a chance of one in 10^16.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Key([u32; 3]);

impl Hash for Key {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(u64::from(self.0[0]) << 32 | u64::from(self.0[1]));
    }
}

/// Collects bytes, to be hashed in one go.
#[derive(Default)]
pub(super) struct KeyMaker(Vec<u8>);

impl Hasher for KeyMaker {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.0)
    }
}

/// Whether a running action has any bearing on what can be done.
pub(super) fn matters(run: &Run) -> bool {
    run.blocking || run.action.affects_play()
}

/// Whether a timer only ever ends the game, so that more time on it is always better.
pub(super) fn is_unread_deadline(world: &World, observed: &Observed, timer: usize) -> bool {
    world.timers[timer].deadline && !observed.clocks.contains(&timer)
}

/// The running deadline whose time left is compared, and is no part of the key.
pub(super) fn deadline(world: &World, state: &State, observed: &Observed) -> Option<usize> {
    (0..state.timers.len())
        .filter(|timer| is_unread_deadline(world, observed, *timer))
        .find(|timer| state.timers[*timer].is_some())
}

impl KeyMaker {
    pub fn key(&mut self, world: &World, state: &State, observed: &Observed) -> Key {
        self.0.clear();
        (state.outcome.name().len(), state.held, state.random, &state.edits, &*state.kept).hash(self);
        for control in &state.controls {
            (control.value as u16, control.allowed).hash(self);
        }
        for part in &state.parts {
            (part.absent, part.layer.unwrap_or(u8::MAX)).hash(self);
        }
        for (index, (joint, now)) in world.joints.iter().zip(&state.joints).enumerate() {
            // Where a glide takes the same time from anywhere, it does not matter how far it has come.
            let rule = world.follower_of.get(&Channel::Joint(index as u32)).map(|rule| world.followers[*rule].pace);
            let position = if let Some(Pace::Seconds(_)) = rule { f64::from(now.stood) } else { now.position };
            // A wheel that keeps turning comes round again, unless a script counts its turns.
            let is_wound = joint.hinge && now.stood.abs() >= 8 && !observed.turns;
            let turns = if is_wound { (now.stood - 8 * now.stood.signum()) / 4 * 4 } else { 0 };
            (now.stood - turns, ((position - f64::from(turns)) * 4096.0).round() as i64, now.loose).hash(self);
        }
        for (index, actor) in state.actors.iter().enumerate() {
            let stride = actor.stride.map(|stride| (stride.to, stride.ticks - stride.elapsed));
            let facing = observed.facings.contains(&index).then_some(actor.facing);
            (actor.node, stride, actor.goal, facing, actor.way_ahead()).hash(self);
        }
        let deadline = deadline(world, state, observed);
        for (timer, left) in state.timers.iter().enumerate() {
            left.map(|left| if Some(timer) == deadline { 0 } else { left }).hash(self);
        }
        for (rule, follow) in world.followers.iter().zip(&state.follows) {
            if let Channel::Joint(_) = rule.channel {
                (follow.answer.map(|to| to.x.to_bits()), follow.glide.as_ref().map(Tween::left)).hash(self);
            }
        }
        for run in state.runs.iter().filter(|run| matters(run)) {
            (&run.name, run.blocking, run.paused).hash(self);
            run.action.any(&mut |step| {
                self.step(step);
                false
            });
        }
        let hash = xxhash_rust::xxh3::xxh3_128(&self.0);
        Key([0, 32, 64].map(|shift| (hash >> shift) as u32))
    }

    fn step(&mut self, step: &Action) {
        std::mem::discriminant(step).hash(self);
        match step {
            Action::Tween(tween) => {
                let (Pace::Seconds(pace) | Pace::Speed(pace)) = tween.pace;
                let progress = tween.progress.map(|progress| (progress.elapsed, progress.ticks));
                (tween.channel, tween.to.to_array().map(f64::to_bits), tween.by, pace.to_bits(), progress).hash(self);
            }
            Action::Delay { ticks, elapsed } => (ticks, elapsed).hash(self),
            Action::Emit(signal) => (&signal.name, &signal.arguments).hash(self),
            Action::Sequence { steps, at } => (steps.len(), at).hash(self),
            Action::Parallel(steps) => steps.iter().for_each(|(_, finished)| finished.hash(self)),
            Action::Loop { times, round, resting, .. } => (times, round, resting).hash(self),
        }
    }
}
