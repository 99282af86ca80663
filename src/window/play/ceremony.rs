//! How a level begins and ends.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::rings::ON_THE_FLOOR;
use crate::sim::{Outcome, Sim};
use crate::window::command::Command;
use crate::window::draw::canvas::{Color, faded};
use crate::window::draw::frame::veil;
use crate::window::draw::viewer::Viewer;
use crate::window::ui::{Element, GOLD, PANEL, Style, Ui, WHITE, stock};

const INTRO_SECONDS: f32 = 3.5;
/// How long the rings and sparks of a win last.
const WIN_SECONDS: f32 = 2.5;

pub struct Ceremony {
    /// Seconds since the level opened.
    age: f32,
    /// As it was last shown.
    pub outcome: Outcome,
}

/// A colour for words that stands out from a sky.
fn ink_on([red, green, blue]: [u8; 3]) -> Color {
    if 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) > 1650 { PANEL } else { WHITE }
}

impl Ceremony {
    pub fn new(has_intro: bool) -> Self {
        Self { age: if has_intro { 0.0 } else { INTRO_SECONDS }, outcome: Outcome::Playing }
    }

    pub fn pass(&mut self, seconds: f32) {
        self.age += seconds;
    }

    pub fn is_in_intro(&self) -> bool {
        self.age < INTRO_SECONDS
    }

    /// Whether the level has ended, and that has been shown.
    pub fn is_over(&self, viewer: &Viewer) -> bool {
        // With reduced motion there are no sparks, and the pause is only for the sound.
        let pause = if viewer.is_calm { 1.0 } else { WIN_SECONDS };
        self.outcome != Outcome::Playing && (self.outcome != Outcome::Won || viewer.since_won > pause)
    }

    pub fn intro(&self, ui: &mut Ui, sim: &Sim, viewer: &Viewer, title: &str) {
        if !self.is_in_intro() {
            return;
        }
        let palette = sim.palette();
        if !viewer.is_calm {
            veil(&mut ui.canvas, palette, ui.size, 1.0 - self.age / 0.9);
        }
        let strength = (self.age / 0.3).min((INTRO_SECONDS - self.age) / 0.8);
        let style = Style::new(26.0, faded(ink_on(palette.sky[0]), strength)).spaced().lines(2);
        ui.pin(
            Element::label(&title.to_uppercase(), style).named("title").max_width(ui.size.x - 100.0),
            vec2(76.0, 18.0),
            Vec2::ZERO,
        );
    }
}

pub fn sparks(ui: &mut Ui, sim: &Sim, viewer: &Viewer) {
    let joy = viewer.since_won;
    let Some(player) = sim.player().filter(|_| joy > 0.0 && joy < WIN_SECONDS && !viewer.is_calm) else { return };
    let (feet, cell) = (viewer.view.pixel(viewer.placement.feet(sim, player.node)), viewer.view.scale);
    for wave in [0.0, 0.3, 0.6].map(|delay| joy - delay).into_iter().filter(|age| *age > 0.0) {
        ui.canvas.ring(feet, ON_THE_FLOOR * cell * 3.2 * wave.sqrt(), 2.5, faded(WHITE, 1.0 - wave / 1.6));
    }
    for spark in (0..28).map(|spark| spark as f32) {
        let out = Vec2::from_angle(spark * TAU * 0.382) * (1.0 + spark / 12.0) * (1.0 - (-3.0 * joy).exp());
        let at = feet + (out + vec2(0.0, -1.6 + 0.25 * joy * joy)) * cell;
        let tips = [Vec2::X, Vec2::Y * 1.6, Vec2::NEG_X, Vec2::Y * -1.6];
        ui.canvas.polygon(&tips.map(|tip| at + tip * 3.5), faded(GOLD, WIN_SECONDS - joy));
    }
}

/// The buttons of an ending.
pub fn dialog(outcome: &Outcome, has_next: bool, room: f32) -> Element {
    let (title, buttons) = match outcome {
        Outcome::Lost(reason) => (
            if reason.is_empty() { "Lost" } else { reason },
            vec![("Restart", Command::Restart), ("Undo", Command::Undo)],
        ),
        _ => {
            let next = has_next.then_some(("Next level", Command::NextLevel));
            (
                "Level complete",
                next.into_iter().chain([("Levels", Command::Levels), ("Play again", Command::Restart)]).collect(),
            )
        }
    };
    let buttons = buttons
        .into_iter()
        .enumerate()
        .map(|(index, (label, command))| stock::button(label, 40.0, index == 0, command));
    let title = Element::label(title, Style::new(19.0, WHITE).centred().lines(4));
    stock::panel("ending", 16.0, Element::column(6.0, [title, Element::cells(4.0, buttons)])).width(room.min(420.0))
}
