//! What tells two states apart for the solver: all that play depends on, and no absolute time.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::iter::Peekable;

use crate::action::{Action, Channel, Effect, Pace, Progress, Tween};
use crate::scene::{NO_ROOM, NodeId};
use crate::script::{Observed, Ornaments};
use crate::sim::packed::{self, Token};
use crate::sim::{
    ActorState, ControlState, Event, FollowState, Gait, JointState, PartState, Run, State, Stride, World,
};

/// 96 bits of a hash. That any two of four million states share them has a chance of one in 10^16.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Key([u32; 3]);

impl Hash for Key {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(u64::from(self.0[0]) << 32 | u64::from(self.0[1]));
    }
}

/// What decides how much of a state goes into its key.
pub(super) struct Relevance<'a> {
    pub world: &'a World,
    pub observed: &'a Observed,
    pub ornaments: &'a Ornaments,
    /// Whether the time left on a timer is left out.
    pub is_timeless: &'a dyn Fn(usize) -> bool,
    /// The node that stands for the player's zone.
    pub place: Option<NodeId>,
    /// Those that are yet to be heard. There are none, except on arrival in a room.
    pub events: &'a VecDeque<Event>,
}

/// Collects bytes, to be hashed in one go.
#[derive(Default)]
pub(super) struct KeyMaker(Vec<u8>);

impl Hasher for KeyMaker {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.0)
    }
}

impl KeyMaker {
    pub fn cleared(&mut self) -> &mut Self {
        self.0.clear();
        self
    }

    /// Every field is named, here and below, so that a new one cannot be forgotten.
    pub fn key(&mut self, state: &State, relevance: &Relevance) -> Key {
        let State {
            outcome,
            controls,
            held,
            joints,
            parts,
            edits,
            actors,
            timers,
            follows,
            runs,
            looks,
            focus: _,
            watched,
            room,
            rooms: _,
            played,
            entry,
            // A parent follows from the rest.
            parents: _,
            random,
            kept,
        } = state;
        let Relevance { world, observed, ornaments, is_timeless, place, events } = relevance;
        self.0.clear();
        (outcome.name().len() as u8, held.map(|held| held as u32), (!ornaments.chance).then_some(random)).hash(self);
        if *room != NO_ROOM || played.is_some() {
            (room, played, entry).hash(self);
            postcard::to_io(events, &mut self.0).expect("a Vec takes any event");
        }
        watched.iter().for_each(|answer| answer.hash(self));
        edits.iter().for_each(|edit| edit.hash(self));
        for ControlState { value, allowed } in controls {
            // Unless it is read, a lock follows from the rest.
            (*value as u16, *allowed && observed.locks_read).hash(self);
        }
        for PartState { absent, layer } in parts {
            (absent, layer.unwrap_or(u8::MAX)).hash(self);
        }
        for (joint, JointState { position, stood, loose }) in world.joints.iter().zip(joints) {
            // A wheel that keeps turning comes round again, unless a script counts its turns.
            let is_wound = joint.hinge && stood.abs() >= 8 && !observed.turns;
            let turns = if is_wound { (stood - 8 * stood.signum()) / 4 * 4 } else { 0 };
            (stood - turns, loose.then(|| rounded(position - f64::from(turns)))).hash(self);
        }
        for (index, now) in actors.iter().enumerate() {
            let ActorState { node, facing, stride, goal, route: _ } = now;
            let stride = stride.map(|Stride { to, elapsed, ticks, gait }| {
                (to, ticks - elapsed, matches!(gait, Gait::Edge { illusion: true, .. }))
            });
            let node = place.filter(|_| played.or(world.player) == Some(index)).unwrap_or(*node);
            (node, stride, goal, observed.facings.contains(&index).then_some(facing), now.way_ahead()).hash(self);
        }
        for (timer, left) in timers.iter().enumerate() {
            left.map(|left| if is_timeless(timer) { 0 } else { left }).hash(self);
        }
        for (rule, FollowState { answer, glide }) in world.followers.iter().zip(follows) {
            if let Channel::Joint(_) = rule.channel {
                (answer.map(|to| to.x.to_bits()), glide.is_some()).hash(self);
                glide.iter().for_each(|glide| self.tween(glide, false));
            }
        }
        for Run { action, name, blocking, paused, from_load: _, room } in runs {
            (name, blocking, paused, room).hash(self);
            action.any(&mut |step| {
                self.step(step, observed.looks);
                false
            });
        }
        if observed.looks {
            looks.iter().flatten().for_each(|value| value.to_array().map(rounded).hash(self));
        }
        if ornaments.fields.is_empty() {
            self.write(kept);
        } else {
            let mut tokens = packed::tokens(kept).peekable();
            while tokens.peek().is_some() {
                self.value(&mut tokens, None, ornaments);
            }
        }
        let hash = xxhash_rust::xxh3::xxh3_128(&self.0);
        Key([0, 32, 64].map(|shift| (hash >> shift) as u32))
    }

    /// Adds one value of the kept tables, without the fields that are only for show.
    fn value<'a>(
        &mut self,
        tokens: &mut Peekable<impl Iterator<Item = Token<'a>>>,
        root: Option<u32>,
        ornaments: &Ornaments,
    ) {
        let Some(token) = tokens.next() else { return };
        let Token::Table(items, keys) = token else {
            token.write(&mut self.0);
            if let Token::Root(root, true) = token {
                self.value(tokens, Some(root), ornaments);
            }
            return;
        };
        Token::Table(items, 0).write(&mut self.0);
        (0..items).for_each(|_| self.value(tokens, None, ornaments));
        for _ in 0..keys {
            let key = tokens.next().unwrap_or(Token::Nil);
            let is_an_ornament = ornaments
                .fields
                .iter()
                .any(|(state, name)| root == Some(*state) && key == Token::Text(name.as_bytes()));
            if tokens.next_if(|value| is_an_ornament && !matches!(value, Token::Table(..) | Token::Root(..))).is_none()
            {
                key.write(&mut self.0);
                self.value(tokens, None, ornaments);
            }
        }
        Token::Nil.write(&mut self.0);
    }

    fn step(&mut self, step: &Action, looks_matter: bool) {
        std::mem::discriminant(step).hash(self);
        match step {
            Action::Tween(tween) => self.tween(tween, looks_matter),
            Action::Delay { ticks, elapsed } => (ticks, elapsed).hash(self),
            Action::Emit(signal) => (&signal.name, &signal.arguments).hash(self),
            Action::Sequence { steps, at } => (steps.len(), at).hash(self),
            Action::Parallel(steps) => steps.iter().for_each(|(_, finished)| finished.hash(self)),
            Action::Loop { body: _, times, round, resting } => (times, round, resting).hash(self),
            Action::Effect(Effect::Call(call)) => (0_u8, call).hash(self),
            Action::Effect(Effect::Walk { actor, node }) => (1_u8, actor, node).hash(self),
            Action::Effect(Effect::Line(_) | Effect::Caption { .. } | Effect::Sound { .. }) | Action::Line(_) => {
                2_u8.hash(self)
            }
            Action::Wait { until, is_over } => (until, is_over).hash(self),
            Action::Ask(question) => (question.control, question.answer).hash(self),
        }
    }

    fn tween(&mut self, tween: &Tween, looks_matter: bool) {
        let Tween { channel, to, by, via, pace, ease, progress } = tween;
        let (Pace::Seconds(number) | Pace::Speed(number)) = pace;
        (channel, by, std::mem::discriminant(pace), number.to_bits(), ease).hash(self);
        progress.map(|Progress { from: _, elapsed, ticks }| (elapsed, ticks)).hash(self);
        if looks_matter || matches!(channel, Channel::Joint(_)) {
            // Where it began follows from where it is.
            via.iter()
                .flat_map(|via| via.iter())
                .chain([to])
                .for_each(|point| point.to_array().map(f64::to_bits).hash(self));
        }
    }
}

/// Leaves out the last digits, in which the turns of a wheel differ.
fn rounded(position: f64) -> i64 {
    (position * f64::from(1 << 24)).round() as i64
}
