//! When to draw, and how smoothly.

use std::time::{Duration, Instant};

use glam::Vec2;

use super::draw::canvas::{Area, Canvas, Ink};
use super::draw::gpu::{Drawn, Gpu, Target};

/// After so long without a change, a software renderer has time to draw the picture smoothly.
const SETTLING: Duration = Duration::from_millis(200);
/// After a longer hitch, the game goes on from where it was.
const LONGEST_STEP: Duration = Duration::from_millis(250);

pub struct Pacer {
    pub interval: Duration,
    last: Instant,
    next: Instant,
    /// Whether something has changed since the last frame.
    pub dirty: bool,
    /// Whether the last frame had something in motion.
    moving: bool,
    is_rough: bool,
}

impl Default for Pacer {
    fn default() -> Self {
        let now = Instant::now();
        Self {
            interval: Duration::from_secs(1) / 60,
            last: now,
            next: now,
            dirty: true,
            moving: false,
            is_rough: false,
        }
    }
}

impl Pacer {
    pub fn restart(&mut self) {
        *self = Self { interval: self.interval, ..Self::default() };
    }

    /// When the next frame is needed, if one is.
    pub fn due(&self) -> Option<Instant> {
        if self.dirty || self.moving { Some(self.next) } else { self.is_rough.then(|| self.last + SETTLING) }
    }

    /// Returns the seconds that have passed for the game, and whether the picture has stood still.
    pub fn begin(&mut self) -> (f32, bool) {
        let now = Instant::now();
        let passed = now - std::mem::replace(&mut self.last, now);
        self.next = (self.next + self.interval).max(now);
        let passed = passed.min(if self.moving { LONGEST_STEP } else { self.interval });
        (passed.as_secs_f32(), !std::mem::take(&mut self.dirty) && !self.moving)
    }

    /// Asks for a frame without waiting for its turn.
    pub fn hurry(&mut self) {
        (self.dirty, self.next) = (true, Instant::now());
    }

    pub fn end(&mut self, moving: bool, is_rough: bool) {
        (self.moving, self.is_rough) = (moving, is_rough);
    }
}

/// Smooths edges by drawing four samples for each pixel.
#[derive(Default)]
pub struct Smoother(Option<Target>);

impl Smoother {
    pub fn draw(&mut self, gpu: &Gpu, screen: &Target, draw: impl FnOnce(&Target) -> Drawn) -> Drawn {
        // On the densest screens, pixels are too small to be worth it.
        if screen.size.max_element() > (gpu.largest_side / 2).min(4096) {
            return draw(screen);
        }
        let large = self
            .0
            .take()
            .filter(|large| large.size == screen.size * 2)
            .map_or_else(|| gpu.offscreen(screen.size * 2), Ok)?;
        draw(&large)?;
        let mut canvas = Canvas::new(1.0);
        if let Some(texture) = &large.texture {
            canvas.textured(Ink::OpaquePicture(texture.clone()), Area::WHOLE, Area::WHOLE_TARGET, [255; 4]);
        }
        gpu.paint(screen, &canvas, Vec2::ONE)?;
        // A software renderer seldom needs it, and keeps it in our own memory.
        self.0 = Some(large).filter(|_| !gpu.is_software);
        Ok(())
    }
}

/// Times frames for `--frames`.
pub struct Stopwatch {
    pub wanted: u32,
    pub times: Vec<Instant>,
}

impl Stopwatch {
    /// Notes a frame, and returns whether it was the last.
    pub fn lap(&mut self) -> bool {
        self.times.push(Instant::now());
        if self.times.len() == 1 {
            super::say("first frame");
        }
        if self.times.len() <= self.wanted as usize {
            return false;
        }
        let mut laps: Vec<_> = self.times.windows(2).map(|pair| pair[1] - pair[0]).collect();
        laps.sort();
        if let Some(slowest) = laps.last() {
            let [median, slow, slowest] =
                [laps[laps.len() / 2], laps[laps.len() * 95 / 100], *slowest].map(|lap| lap.as_secs_f64() * 1000.0);
            super::say(&format!(
                "frame times in ms: median {median:.2}, 95th percentile {slow:.2}, slowest {slowest:.2}"
            ));
        }
        true
    }
}
