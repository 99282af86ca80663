//! Values that a modder changes while playing, and writes back into the script.

use std::ops::Range;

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
        let is_name =
            |word: &str| word.len() > 1 && word.starts_with(['"', '\'']) && word[1..word.len() - 1] == self.name;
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

/// Splits Lua into words, strings and single marks, without its comments.
fn words(text: &str) -> Vec<Range<usize>> {
    let long_bracket = |from: &str| {
        let level = from.strip_prefix('[')?.find(|c| c != '=').filter(|level| from[level + 1..].starts_with('['))?;
        Some(from.find(&format!("]{}]", "=".repeat(level))).map_or(from.len(), |end| end + level + 2))
    };
    let (mut words, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let until =
            |ends: &mut dyn FnMut(char) -> bool| rest.char_indices().skip(1).find(|(_, c)| ends(*c)).map(|(i, _)| i);
        let comment = rest.strip_prefix("--");
        let length = match first {
            _ if comment.is_some() => {
                comment.and_then(long_bracket).map(|length| length + 2).or_else(|| rest.find('\n'))
            }
            '"' | '\'' => {
                let mut escaped = false;
                until(&mut |c| {
                    !std::mem::replace(&mut escaped, false) && {
                        escaped = c == '\\';
                        c == first
                    }
                })
                .map(|end| end + 1)
            }
            '0'..='9' | '.' if rest.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit()) => {
                let mut last = first;
                until(&mut |c| {
                    !(matches!(std::mem::replace(&mut last, c), 'e' | 'E') && "+-".contains(c)
                        || c.is_ascii_alphanumeric()
                        || c == '.')
                })
            }
            _ if first.is_ascii_alphabetic() || first == '_' => until(&mut |c| !c.is_ascii_alphanumeric() && c != '_'),
            _ => long_bracket(rest).or(Some(first.len_utf8())),
        };
        let end = at + length.unwrap_or(rest.len());
        if comment.is_none() && !first.is_whitespace() {
            words.push(at..end);
        }
        at = end;
    }
    words
}
