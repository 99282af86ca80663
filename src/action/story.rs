//! The steps that a story is told with, besides motion.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Action;

/// Something that a step asks of the level, and that takes no time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Effect {
    /// Runs the function with this position among the level's calls.
    Call(u32),
    Walk {
        actor: u32,
        node: u32,
    },
    Line(Arc<str>),
    Caption {
        text: Arc<str>,
        seconds: f64,
    },
    Sound {
        name: Arc<str>,
        pitch: f64,
        volume: f64,
    },
}

/// What a step waits for. That is looked at once handlers and rules have had their say.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum Until {
    /// For no more than that.
    Settled,
    /// For this actor to stand still.
    Still(u32),
    /// For the watched rule with this position to hold.
    Holds(u32),
}

/// A question, which its control answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub control: u32,
    pub text: Arc<str>,
    /// What follows each answer.
    pub branches: Vec<Action>,
    pub answer: Option<usize>,
}

impl Action {
    pub const NOTHING: Self = Self::Delay { ticks: 0, elapsed: 0 };

    pub fn wait(until: Until) -> Self {
        Self::Wait { until, is_over: false }
    }

    /// The next step sees all that has come of the call.
    pub fn call(call: u32) -> Self {
        Self::Sequence { steps: vec![Self::Effect(Effect::Call(call)), Self::wait(Until::Settled)], at: 0 }
    }

    /// The way is planned once the links have followed the step before.
    pub fn walk(actor: u32, node: u32) -> Self {
        let steps = vec![
            Self::wait(Until::Settled),
            Self::Effect(Effect::Walk { actor, node }),
            Self::wait(Until::Still(actor)),
        ];
        Self::Sequence { steps, at: 0 }
    }

    pub fn say(text: Arc<str>) -> Self {
        Self::Sequence { steps: vec![Self::Effect(Effect::Line(text.clone())), Self::Line(text)], at: 0 }
    }
}
