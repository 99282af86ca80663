//! Values that a modder changes while playing, and writes back into the script.

use std::ops::Range;

use super::chunks::Place;
use super::words::words;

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

    /// The script's text with the default replaced by the value, and nothing else changed.
    pub fn written_into(&self, text: &str) -> Result<String, String> {
        let words = words(text);
        let is_name = |word: &str| {
            word.len() > 1 && word.starts_with(['"', '\'']) && word[1..word.len() - 1] == self.written_name
        };
        let default_of = |call: &[Range<usize>]| {
            let spelt: Vec<&str> = call.iter().take(8).map(|range| &text[range.clone()]).collect();
            match spelt[..] {
                ["tweak", "(", name, ",", "-", _, "," | ")", ..] if is_name(name) => Some(call[4].start..call[5].end),
                ["tweak", "(", name, ",", _, "," | ")", ..] if is_name(name) => Some(call[4].clone()),
                _ => None,
            }
        };
        let is_literal = |range: &Range<usize>| {
            let word: String = text[range.clone()].split_whitespace().collect();
            word.parse::<f64>().is_ok_and(f64::is_finite) || word.parse::<bool>().is_ok()
        };
        let found: Vec<_> = (0..words.len()).filter_map(|start| default_of(&words[start..])).collect();
        match &found[..] {
            [range] if is_literal(range) => Ok([&text[..range.start], &self.literal(), &text[range.end..]].concat()),
            _ => Err(format!(
                "the tweak `{}` needs one call with a plain name and default to be written back",
                self.name
            )),
        }
    }
}
