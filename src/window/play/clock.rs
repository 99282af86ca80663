//! From seconds on the wall to ticks of the game.

use crate::action::TICKS_PER_SECOND;

const SLOW_MOTION: f64 = 0.2;

pub struct Clock {
    speed: f64,
    /// The part of a tick that has passed.
    pub fraction: f64,
    pub is_frozen: bool,
    pub is_slow: bool,
}

impl Clock {
    pub fn new(speed: f64) -> Self {
        Self { speed, fraction: 0.0, is_frozen: false, is_slow: false }
    }

    pub fn ticks_in(&mut self, seconds: f32) -> u32 {
        let speed = if self.is_frozen {
            0.0
        } else if self.is_slow {
            self.speed * SLOW_MOTION
        } else {
            self.speed
        };
        let mut due = self.fraction + f64::from(seconds) * speed * f64::from(TICKS_PER_SECOND);
        // Frames that keep time with the ticks get one each, whatever their jitter.
        if speed == 1.0 && (due - self.fraction - 1.0).abs() < 0.05 {
            due = self.fraction + 1.0;
        }
        self.fraction = due.fract();
        due as u32
    }
}
