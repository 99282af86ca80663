//! One value on its way to another.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Ease, ticks};

/// What a prop, an actor or the camera looks like. No rule of the game depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Property {
    Position,
    Rotation,
    Scale,
    Color,
    Opacity,
}

impl Property {
    pub const NAMED: [(&str, Self); 5] = [
        ("position", Self::Position),
        ("rotation", Self::Rotation),
        ("scale", Self::Scale),
        ("color", Self::Color),
        ("opacity", Self::Opacity),
    ];
}

/// A value that can be tweened. A single number is held in `x`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Channel {
    Joint(u32),
    Look(u32, Property),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pace {
    Seconds(f64),
    /// Units of the channel in a second.
    Speed(f64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tween {
    pub channel: Channel,
    pub to: DVec3,
    /// Whether `to` is added to the value at the start.
    pub by: bool,
    /// The corners of the way, before `to`.
    pub via: Option<Arc<[DVec3]>>,
    pub pace: Pace,
    pub ease: Ease,
    pub progress: Option<Progress>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub from: DVec3,
    pub elapsed: u32,
    pub ticks: u32,
}

impl Tween {
    pub fn new(channel: Channel, to: DVec3, pace: Pace, ease: Ease) -> Self {
        Self { channel, to, by: false, via: None, pace, ease, progress: None }
    }

    pub fn begin(&mut self, from: DVec3) {
        let seconds = match self.pace {
            Pace::Seconds(seconds) => seconds,
            Pace::Speed(speed) => self.legs(from).map(|(a, b)| a.distance(b)).sum::<f64>() / speed,
        };
        self.progress = Some(Progress { from, elapsed: 0, ticks: ticks(seconds) });
    }

    /// Ticks to go. A tween that has not begun has none.
    pub fn left(&self) -> u32 {
        self.progress.map_or(0, |progress| progress.ticks.saturating_sub(progress.elapsed))
    }

    /// Lets time pass, and returns the new value, which at the end is exactly the target.
    #[inline]
    pub fn pass(&mut self, ticks: u32) -> DVec3 {
        let Some(progress) = &mut self.progress else { return self.to };
        progress.elapsed = progress.elapsed.saturating_add(ticks).min(progress.ticks);
        let Progress { from, elapsed, ticks } = *progress;
        let end = self.end(from);
        if elapsed == ticks {
            return end;
        }
        let share = f64::from(self.ease.apply(elapsed as f32 / ticks as f32));
        if self.via.is_some() { self.along(from, share) } else { from + (end - from) * share }
    }

    fn end(&self, from: DVec3) -> DVec3 {
        if self.by { from + self.to } else { self.to }
    }

    fn legs(&self, from: DVec3) -> impl Iterator<Item = (DVec3, DVec3)> {
        let corners = self.via.iter().flat_map(|via| via.iter().copied()).chain([self.end(from)]);
        corners.scan(from, |last, next| Some((std::mem::replace(last, next), next)))
    }

    #[cold]
    fn along(&self, from: DVec3, share: f64) -> DVec3 {
        let mut distance = share * self.legs(from).map(|(a, b)| a.distance(b)).sum::<f64>();
        for (a, b) in self.legs(from) {
            let length = a.distance(b);
            if distance < length {
                return a + (b - a).normalize_or_zero() * distance;
            }
            distance -= length;
        }
        self.end(from)
    }
}
