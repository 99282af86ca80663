//! Whether anybody can see the window. A hidden one draws nothing and makes no sound.

use std::time::{Duration, Instant};

use fyrox::window::Window;

use super::platform;

/// How often a window that is in use is asked whether it can still be seen.
const CHECK: Duration = Duration::from_millis(500);
/// How often a Wayland window without the keyboard draws a frame, to hear whether that is shown.
const PROBE: Duration = Duration::from_secs(2);

/// Wayland does not say that a window is minimised. It only stops inviting frames, so a window that has waited long
/// for an invitation is taken to be hidden.
pub struct Visibility {
    pub is_hidden: bool,
    needs_invitation: bool,
    has_keyboard: bool,
    /// Since when the last frame has been waiting to be shown.
    waiting_since: Option<Instant>,
    /// Whether that had lasted too long at the last look.
    was_overdue: bool,
    last_frame: Instant,
    last_check: Instant,
}

impl Visibility {
    pub fn new(is_wayland: bool) -> Self {
        let now = Instant::now();
        Self {
            is_hidden: false,
            needs_invitation: is_wayland,
            has_keyboard: true,
            waiting_since: None,
            was_overdue: false,
            last_frame: now,
            last_check: now,
        }
    }

    pub fn may_draw(&self) -> bool {
        !self.is_hidden && self.waiting_since.is_none()
    }

    /// To be called just before a frame is presented.
    pub fn before_present(&mut self, window: &Window) {
        self.last_frame = Instant::now();
        if self.needs_invitation {
            window.pre_present_notify();
            window.request_redraw();
            self.waiting_since = Some(self.last_frame);
        }
    }

    /// Hears that the system wants a frame. Returns whether that is only its answer to the last one.
    pub fn invited(&mut self) -> bool {
        self.waiting_since.take().is_some()
    }

    pub fn set_keyboard(&mut self, has_keyboard: bool) {
        self.has_keyboard = has_keyboard;
    }

    /// Whether a frame should be drawn only to hear whether it is shown.
    pub fn wants_probe(&self) -> bool {
        self.waiting_since.is_none() && self.due().is_some_and(|due| due <= Instant::now())
    }

    /// When to look again, even if nothing happens.
    pub fn due(&self) -> Option<Instant> {
        let probe = (self.needs_invitation && !self.has_keyboard).then_some(self.last_frame + PROBE);
        self.waiting_since.map(|since| since + CHECK).or(probe).filter(|_| !self.is_hidden)
    }

    /// Whether the window has gone out of sight without a word.
    pub fn has_vanished(&mut self, window: &Window) -> bool {
        if self.needs_invitation {
            // If we were busy ourselves, the invitation may be waiting to be read.
            let is_overdue = self.waiting_since.is_some_and(|since| since.elapsed() >= CHECK);
            return std::mem::replace(&mut self.was_overdue, is_overdue) && is_overdue;
        }
        let is_time = !self.is_hidden && self.last_check.elapsed() > CHECK;
        if is_time {
            self.last_check = Instant::now();
        }
        is_time && platform::is_out_of_sight(window)
    }
}
