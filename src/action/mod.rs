//! Tweens and their composition, as plain data that carries its own progress.

mod ease;
mod story;
mod tween;

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

pub use ease::Ease;
pub use story::{Effect, Question, Until};
pub use tween::{Channel, Pace, Progress, Property, Tween};

use crate::limits;

pub const TICKS_PER_SECOND: u32 = 60;

/// The nearest number of ticks. Only no time at all is no tick.
pub fn ticks(seconds: f64) -> u32 {
    let whole = (seconds.min(limits::SECONDS) * f64::from(TICKS_PER_SECOND)).round() as u32;
    whole.max(u32::from(seconds > 0.0))
}

pub fn seconds(ticks: u64) -> f64 {
    ticks as f64 / f64::from(TICKS_PER_SECOND)
}

/// A named event and its packed arguments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signal {
    pub name: Arc<str>,
    pub arguments: Arc<[u8]>,
}

/// What actions act on.
pub trait Target {
    /// Announces a tween of the channel, and returns the value that it starts from.
    fn take(&mut self, channel: Channel) -> DVec3;
    /// Whether tweens of the channel must wait.
    fn is_stalled(&self, channel: Channel) -> bool;
    fn set(&mut self, channel: Channel, value: DVec3, finished: bool);
    fn emit(&mut self, signal: &Signal);
    fn cause(&mut self, effect: &Effect);
    /// Announces a step that time will not end, so that what it waits for is looked at.
    fn begin_waiting(&mut self);
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Tween(Tween),
    Delay {
        ticks: u32,
        elapsed: u32,
    },
    Emit(Signal),
    Sequence {
        steps: Vec<Action>,
        at: usize,
    },
    /// Each step with whether it has finished.
    Parallel(Vec<(Action, bool)>),
    /// A round lasts a tick at least: `resting` fills one that took no time.
    Loop {
        body: Box<Action>,
        times: Option<u32>,
        round: u32,
        resting: bool,
    },
    Effect(Effect),
    /// A line that is being said. It lasts one tick.
    Line(Arc<str>),
    Wait {
        until: Until,
        is_over: bool,
    },
    Ask(Box<Question>),
}

impl Action {
    /// Lets up to [`Self::horizon`] ticks pass, and returns whether the action has finished.
    /// The first call must be with no ticks: it starts the action. So must the first after a wait has been ended.
    #[inline]
    pub fn advance(&mut self, ticks: u32, target: &mut impl Target) -> bool {
        let Self::Tween(tween) = self else { return self.advance_group(ticks, target) };
        if tween.progress.is_none() {
            tween.begin(target.take(tween.channel));
        }
        if target.is_stalled(tween.channel) {
            return false;
        }
        let value = tween.pass(ticks);
        let finished = tween.left() == 0;
        target.set(tween.channel, value, finished);
        finished
    }

    fn advance_group(&mut self, mut ticks: u32, target: &mut impl Target) -> bool {
        match self {
            Self::Tween(_) => self.advance(ticks, target),
            Self::Delay { ticks: length, elapsed } => {
                *elapsed = elapsed.saturating_add(ticks);
                elapsed >= length
            }
            Self::Emit(signal) => {
                target.emit(signal);
                true
            }
            Self::Effect(effect) => {
                target.cause(effect);
                true
            }
            Self::Line(_) => ticks > 0,
            Self::Wait { is_over: true, .. } => true,
            Self::Ask(question) if let Some(answer) = question.answer => {
                question.branches[answer].advance(ticks, target)
            }
            Self::Wait { .. } | Self::Ask(_) => {
                if ticks == 0 {
                    target.begin_waiting();
                }
                false
            }
            Self::Sequence { steps, at } => {
                while steps.get_mut(*at).is_some_and(|step| step.advance(std::mem::take(&mut ticks), target)) {
                    steps[*at].rewind();
                    *at += 1;
                }
                *at >= steps.len()
            }
            Self::Parallel(steps) => {
                for (step, finished) in steps.iter_mut().filter(|(_, finished)| !finished) {
                    *finished = step.advance(ticks, target);
                }
                steps.iter().all(|(_, finished)| *finished)
            }
            Self::Loop { body, times, round, resting } => loop {
                if times.is_some_and(|times| *round >= times) {
                    return true;
                }
                if !*resting && !body.advance(ticks, target) {
                    return false;
                }
                *resting = std::mem::take(&mut ticks) == 0;
                if *resting {
                    return false;
                }
                body.rewind();
                // An endless loop counts nothing, so that its state repeats.
                *round += u32::from(times.is_some());
            },
        }
    }

    fn rewind(&mut self) {
        match self {
            Self::Tween(tween) => tween.progress = None,
            Self::Delay { elapsed, .. } => *elapsed = 0,
            Self::Emit(_) | Self::Effect(_) | Self::Line(_) => {}
            Self::Wait { is_over, .. } => *is_over = false,
            Self::Ask(question) => {
                question.answer = None;
                question.branches.iter_mut().for_each(Self::rewind);
            }
            Self::Sequence { at, .. } => *at = 0,
            Self::Parallel(steps) => {
                for (step, finished) in steps {
                    step.rewind();
                    *finished = false;
                }
            }
            Self::Loop { round, resting, .. } => (*round, *resting) = (0, false),
        }
        if let Self::Loop { body, .. } = self {
            body.rewind();
        }
    }

    /// Visits the steps that are under way.
    pub fn each_current(&self, visit: &mut impl FnMut(&Self)) {
        match self {
            Self::Sequence { steps, at } => steps.get(*at).into_iter().for_each(|step| step.each_current(visit)),
            Self::Parallel(steps) => steps.iter().filter(|step| !step.1).for_each(|step| step.0.each_current(visit)),
            Self::Loop { body, resting: false, .. } => body.each_current(visit),
            Self::Ask(question) if let Some(answer) = question.answer => question.branches[answer].each_current(visit),
            _ => visit(self),
        }
    }

    pub fn each_current_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        match self {
            Self::Sequence { steps, at } => {
                steps.get_mut(*at).into_iter().for_each(|step| step.each_current_mut(visit))
            }
            Self::Parallel(steps) => {
                steps.iter_mut().filter(|step| !step.1).for_each(|step| step.0.each_current_mut(visit))
            }
            Self::Loop { body, resting: false, .. } => body.each_current_mut(visit),
            Self::Ask(question) if let Some(answer) = question.answer => {
                question.branches[answer].each_current_mut(visit)
            }
            _ => visit(self),
        }
    }

    /// Ticks until one of its steps ends, unless they all wait for something other than time.
    pub fn horizon(&self) -> Option<u32> {
        let mut horizon: Option<u32> = None;
        self.each_current(&mut |step| {
            let left = match step {
                Self::Tween(tween) => tween.left(),
                Self::Delay { ticks, elapsed } => ticks.saturating_sub(*elapsed),
                Self::Wait { .. } | Self::Ask(_) => return,
                _ => 1,
            };
            horizon = Some(horizon.map_or(left, |known| known.min(left)));
        });
        horizon
    }

    /// Whether time alone will not end it: it has come to an endless loop, a question or a wait for a rule, with
    /// nothing finite left beside that.
    pub fn is_endless(&self) -> bool {
        match self {
            Self::Sequence { steps, at } => steps.get(*at).is_some_and(Self::is_endless),
            Self::Parallel(steps) => steps.iter().all(|(step, finished)| *finished || step.is_endless()),
            Self::Loop { body, times, .. } => times.is_none() || body.is_endless(),
            Self::Wait { until, .. } => matches!(until, Until::Holds(_)),
            Self::Ask(question) => question.answer.is_none_or(|answer| question.branches[answer].is_endless()),
            _ => false,
        }
    }

    /// Whether any step, at any depth, passes a test.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Sequence { steps, .. } => steps.iter().any(|step| step.any(test)),
                Self::Parallel(steps) => steps.iter().any(|step| step.0.any(test)),
                Self::Loop { body, .. } => body.any(test),
                Self::Ask(question) => question.branches.iter().any(|branch| branch.any(test)),
                _ => false,
            }
    }

    /// Visits every step, at any depth, each after those within it.
    pub fn each_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        match self {
            Self::Sequence { steps, .. } => steps.iter_mut().for_each(|step| step.each_mut(visit)),
            Self::Parallel(steps) => steps.iter_mut().for_each(|step| step.0.each_mut(visit)),
            Self::Loop { body, .. } => body.each_mut(visit),
            Self::Ask(question) => question.branches.iter_mut().for_each(|branch| branch.each_mut(visit)),
            _ => {}
        }
        visit(self);
    }

    pub fn size(&self) -> usize {
        let mut size = 0;
        self.any(&mut |_| {
            size += 1;
            false
        });
        size
    }
}
