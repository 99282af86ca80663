//! Values that a modder changes while playing, and writes back into the script.

use super::chunks::Place;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum TweakValue {
    Switch(bool),
    Number(f64),
}

/// A value that stands for a tweak for as long as the script's own default stays the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Override {
    pub default: TweakValue,
    pub value: TweakValue,
}

#[derive(Clone, Debug)]
pub struct Tweak {
    pub name: String,
    /// As the script has it, without its room.
    pub written_name: String,
    pub default: TweakValue,
    pub value: TweakValue,
    pub min: f64,
    pub max: f64,
    pub step: f64,
    /// Whether the script gets an integer.
    pub whole: bool,
    pub place: Option<Place>,
}

impl Tweak {
    /// The name of the one that `level.seed` makes.
    pub const SEED: &str = "seed";

    pub fn is_seed(&self) -> bool {
        self.written_name.is_empty()
    }

    /// The value nearest to a number that the slider has.
    pub fn snap(&self, number: f64) -> f64 {
        let stepped = self.min + ((number - self.min) / self.step).round() * self.step;
        // Nine digits drop the error that the steps have added.
        format!("{stepped:.8e}").parse().unwrap_or(stepped).clamp(self.min, self.max)
    }

    /// Why a value does not fit, if so.
    pub fn check(&self, value: TweakValue) -> Result<(), String> {
        let Self { name, min, max, .. } = self;
        match (self.default, value) {
            (TweakValue::Switch(_), TweakValue::Switch(_)) => Ok(()),
            (TweakValue::Switch(_), _) => Err(format!("the tweak `{name}` is true or false")),
            (_, TweakValue::Number(n)) if (*min..=*max).contains(&n) && (!self.whole || n.fract() == 0.0) => Ok(()),
            _ => Err(format!(
                "the tweak `{name}` is a {}number from {min} to {max}",
                if self.whole { "whole " } else { "" }
            )),
        }
    }

    /// The value as Lua spells it. A fraction's tweak keeps its point, and so stays one.
    pub fn literal(&self) -> String {
        match self.value {
            TweakValue::Switch(on) => on.to_string(),
            TweakValue::Number(number) if self.whole => number.to_string(),
            TweakValue::Number(number) => format!("{number:?}"),
        }
    }
}
