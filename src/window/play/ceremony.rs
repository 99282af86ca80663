//! How a level begins and ends.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::hud::ON_THE_FLOOR;
use super::{CEREMONY_SECONDS, INTRO_SECONDS, Session};
use crate::sim::{Outcome, Sim};
use crate::window::command::Command;
use crate::window::draw::canvas::{Area, Color, faded};
use crate::window::draw::picture::veil;
use crate::window::settings::Settings;
use crate::window::ui::{GOLD, PANEL, Rows, Style, Ui, WHITE};

/// A colour for words that stands out from a sky.
fn ink_on([red, green, blue]: [u8; 3]) -> Color {
    if 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) > 1650 { PANEL } else { WHITE }
}

impl Session {
    pub(super) fn intro(&self, ui: &mut Ui, sim: &Sim, settings: &Settings) {
        if self.age >= INTRO_SECONDS {
            return;
        }
        if !settings.reduced_motion {
            veil(&mut ui.canvas, &sim.world().scene, ui.size, 1.0 - self.age / 0.9);
        }
        let strength = (self.age / 0.3).min((INTRO_SECONDS - self.age) / 0.8);
        let style = Style {
            align: 0.0,
            ..Style::new(26.0, faded(ink_on(sim.world().scene.palette.sky[0]), strength)).stately()
        };
        for (line, row) in ui.wrap(&self.title().to_uppercase(), ui.size.x - 100.0, 2, style).iter().zip(0..) {
            ui.text(line, vec2(76.0, 36.0 + 36.0 * row as f32), style);
        }
    }

    pub(super) fn ending(&self, ui: &mut Ui, sim: &Sim, has_next: bool, settings: &Settings) {
        let joy = self.viewer.since_won;
        if let Some(player) = sim.player().filter(|_| joy > 0.0 && joy < CEREMONY_SECONDS && !settings.reduced_motion) {
            let (feet, cell) =
                (self.viewer.view.pixel(self.viewer.placement.feet(sim, player.node)), self.viewer.view.scale);
            for wave in [0.0, 0.3, 0.6].map(|delay| joy - delay).into_iter().filter(|age| *age > 0.0) {
                ui.canvas.ring(feet, ON_THE_FLOOR * cell * 3.2 * wave.sqrt(), 2.5, faded(WHITE, 1.0 - wave / 1.6));
            }
            for spark in (0..28).map(|spark| spark as f32) {
                let out = Vec2::from_angle(spark * TAU * 0.382) * (1.0 + spark / 12.0) * (1.0 - (-3.0 * joy).exp());
                let at = feet + (out + vec2(0.0, -1.6 + 0.25 * joy * joy)) * cell;
                ui.canvas.polygon(
                    &[Vec2::X, Vec2::Y * 1.6, Vec2::NEG_X, Vec2::Y * -1.6].map(|tip| at + tip * 3.5),
                    faded(GOLD, CEREMONY_SECONDS - joy),
                );
            }
        }
        let (title, buttons) = match &sim.state().outcome {
            _ if !self.has_dialog() => return,
            Outcome::Lost(reason) => (
                if reason.is_empty() { "Lost" } else { reason },
                vec![("Restart", Command::Restart), ("Undo", Command::Undo)],
            ),
            _ => {
                let next = [("Next level", Command::NextLevel)].into_iter().filter(|_| has_next);
                (
                    "Level complete",
                    next.chain([("Levels", Command::Levels), ("Play again", Command::Restart)]).collect(),
                )
            }
        };
        let style = Style::new(19.0, WHITE).centred();
        let lines = ui.wrap(title, 380.0, 4, style);
        let size = vec2(420.0, 76.0 + 30.0 * lines.len() as f32);
        let area = Area::around(vec2(ui.size.x / 2.0, ui.size.y - 24.0 - size.y / 2.0), size);
        // Its buttons come first for the keyboard.
        ui.hots.clear();
        ui.panel(area);
        let mut rows = Rows(area.grown(-16.0));
        lines.iter().for_each(|line| ui.text(line, rows.take(24.0).centre(), style));
        for (index, (cell, (label, command))) in rows.cells(40.0, buttons.len()).zip(buttons).enumerate() {
            ui.button(cell, label, index == 0, command);
        }
    }
}
