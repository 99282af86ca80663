//! The pointer, as a level hears of it.

use glam::Vec2;

/// What the pointer does over the level.
#[derive(Clone, Copy)]
pub enum Pointing {
    Move(Vec2),
    /// With whether Shift is down.
    Press(Vec2, bool),
    Release(Vec2),
    /// The pointer is over the HUD, or outside the window.
    Away,
    Cancel,
    /// By so many pixels, and whether to orbit in place of panning.
    Pan(Vec2, bool),
    Zoom(Vec2, f32),
}
