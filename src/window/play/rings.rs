//! Rings that point things out.

use glam::{Vec2, vec2};

use crate::window::draw::canvas::{Color, faded};
use crate::window::ui::{PANEL, Ui};

/// A circle on a floor looks this much flatter than it is.
pub const ON_THE_FLOOR: Vec2 = vec2(1.0, 0.577);

/// It has a dark edge, so that it shows on any palette.
pub fn pointer_ring(ui: &mut Ui, at: Vec2, radii: Vec2, color: Color) {
    ui.canvas.ring(at, radii, 6.0, faded(PANEL, 0.5));
    ui.canvas.ring(at, radii, 3.0, color);
}
