//! Easing curves, by name.

use serde::{Deserialize, Serialize};
use simple_easing as curve;

use crate::fault;

macro_rules! curves {
    ($($name:ident)*) => { &[$((stringify!($name), curve::$name)),*] };
}

type Curve = fn(f32) -> f32;

const CURVES: &[(&str, Curve)] = curves!(
    linear sine_in sine_out sine_in_out quad_in quad_out quad_in_out cubic_in cubic_out cubic_in_out
    quart_in quart_out quart_in_out quint_in quint_out quint_in_out expo_in expo_out expo_in_out
    circ_in circ_out circ_in_out back_in back_out back_in_out bounce_in bounce_out bounce_in_out
    elastic_in elastic_out elastic_in_out
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Ease(u8);

impl Default for Ease {
    /// `quad_in_out`.
    fn default() -> Self {
        Self(6)
    }
}

impl Ease {
    pub fn parse(word: &str) -> Result<Self, String> {
        let choices: Vec<_> = CURVES.iter().zip(0..).map(|((name, _), index)| (*name, Self(index))).collect();
        fault::keyword("easing", word, &choices)
    }

    pub fn name(self) -> &'static str {
        CURVES[usize::from(self.0)].0
    }

    #[inline]
    pub fn apply(self, share: f32) -> f32 {
        // The usual curve is called directly, so that it can be inlined.
        if self == Self::default() {
            return curve::quad_in_out(share);
        }
        CURVES.get(self.0 as usize).map_or(share, |(_, curve)| curve(share))
    }
}
