//! What is drawn over a level: the buttons, labels and rings.

use glam::{Vec2, vec2};

use super::hand::RING_SECONDS;
use super::{Session, aim, overlay, panels};
use crate::sim::{Choice, Grip, Sim};
use crate::verify::hint::Hint;
use crate::window::command::{Command, Page};
use crate::window::draw::canvas::{Area, Color, faded};
use crate::window::settings::Settings;
use crate::window::ui::{GOLD, GREEN, Icon, PANEL, RED, ROW, Rows, Style, Ui, WHITE};

/// A circle on a floor looks this much flatter than it is.
pub(super) const ON_THE_FLOOR: Vec2 = vec2(1.0, 0.577);

pub(super) fn pointer_ring(ui: &mut Ui, at: Vec2, radii: Vec2, color: Color) {
    ui.canvas.ring(at, radii, 6.0, faded(PANEL, 0.5));
    ui.canvas.ring(at, radii, 3.0, color);
}

/// The tap controls' values that need a button: those that no click on the level could choose.
pub(super) fn buttons(sim: &Sim, selected: Option<usize>) -> Vec<(usize, usize)> {
    let controls = sim.world().controls.iter().enumerate().filter(|(index, control)| {
        control.grip == Grip::Tap && (!control.has_handle() || control.values.len() > 1 && selected == Some(*index))
    });
    controls.flat_map(|(index, control)| (0..control.values.len()).map(move |value| (index, value))).collect()
}

impl Session {
    pub fn lay_out(&mut self, ui: &mut Ui, has_next: bool, settings: &Settings) {
        if let Some(game) = self.live.game.as_ref().filter(|_| self.shows_overlay || self.builder.is_some()) {
            overlay::draw(ui, &mut game.query(), &self.viewer);
            overlay::legend(ui);
        }
        let mut floor = ui.size.y - if self.console.is_some() { panels::CONSOLE_HEIGHT + 10.0 } else { 22.0 };
        if let Some(game) = &self.live.game {
            let sim = game.sim();
            match &self.builder {
                Some(builder) => {
                    builder.lay_out(ui, &sim, &self.viewer);
                    floor -= 100.0;
                }
                None => {
                    self.feedback(ui, &sim);
                    self.intro(ui, &sim, settings);
                    floor = self.tap_buttons(ui, &sim, floor);
                    self.ending(ui, &sim, has_next, settings);
                }
            }
            for (label, row) in self.labels.iter().zip(0..).filter(|_| self.builder.is_none()) {
                ui.note(label, vec2(16.0, 70.0 + 42.0 * row as f32), Vec2::ZERO, 500.0, Style::new(18.0, WHITE));
            }
            if self.shows_tweaks {
                panels::tweaks(ui, &game.script().tweaks(), self.leaf);
            }
            let under = self
                .hand
                .pointer
                .filter(|_| self.shows_overlay)
                .and_then(|at| Some((at, overlay::describe(&sim, &self.viewer, at)?)));
            under
                .into_iter()
                .for_each(|(at, text)| _ = ui.note(&text, at + 16.0, Vec2::ZERO, 520.0, Style::new(13.0, WHITE)));
        }
        self.corners(ui);
        self.console.iter().for_each(|line| panels::console(ui, &self.messages, line));
        self.messages.draw(ui, self.live.broken.as_ref(), floor);
    }

    fn corners(&self, ui: &mut Ui) {
        if self.builder.is_none() && self.playback.is_none() {
            ui.icon_button(vec2(36.0, 36.0), Icon::Menu, "Pause (Esc)", Command::Show(Page::Pause));
            let buttons = [
                (Icon::Hint, "Hint (H)", Command::Hint),
                (Icon::Restart, "Restart (R)", Command::Restart),
                (Icon::Undo, "Undo (Z)", Command::Undo),
            ];
            for ((icon, tip, command), place) in buttons.into_iter().zip(0..) {
                ui.icon_button(ui.size - vec2(36.0 + 50.0 * place as f32, 36.0), icon, tip, command);
            }
        }
        let verdict = match &self.verdict {
            _ if self.asking_verdict.is_some() => Some(("solving…", WHITE)),
            Some((text, is_well)) => Some((text.as_str(), if *is_well { GREEN } else { RED })),
            None => None,
        };
        if let Some((text, color)) = verdict {
            ui.note(text, vec2(ui.size.x - 14.0, 14.0), Vec2::X, 420.0, Style::new(14.0, color));
        }
        let pace = [
            (self.clock.is_frozen, "time is stopped: F7 steps, F6 goes on"),
            (self.clock.is_slow, "slow motion: F8 ends it"),
        ];
        if let Some((_, text)) = pace.into_iter().find(|(is_so, _)| *is_so) {
            ui.note(text, vec2(70.0, 20.0), Vec2::ZERO, 400.0, Style::new(14.0, GOLD));
        }
    }

    fn feedback(&self, ui: &mut Ui, sim: &Sim) {
        let cell = self.viewer.view.scale.max(16.0);
        for ring in &self.hand.rings {
            let (share, color) = (ring.age / RING_SECONDS, if ring.is_refusal { RED } else { WHITE });
            let color = faded(color, 2.0 * (1.0 - share));
            ui.canvas.ring(ring.at, ON_THE_FLOOR * cell * (0.3 + 0.6 * share.sqrt()), 3.0, color);
            if ring.is_refusal {
                Icon::Cross.draw(&mut ui.canvas, ring.at, 13.0, color);
            }
        }
        if let Some((control, at)) =
            self.hand.selected.and_then(|control| Some((control, aim::spot_of(sim, &self.viewer, control)?)))
        {
            pointer_ring(ui, at, Vec2::splat(cell), WHITE);
            ui.note(
                sim.world().controls.name(control),
                at + Vec2::Y * (cell + 6.0),
                vec2(0.5, 0.0),
                300.0,
                Style::new(13.0, WHITE),
            );
        }
        if let Some(Hint::Next(next, _)) = &self.hint {
            super::hints::point_out(ui, sim, &self.viewer, next);
        }
    }

    /// Returns the height above which there is still room.
    fn tap_buttons(&self, ui: &mut Ui, sim: &Sim, floor: f32) -> f32 {
        let (world, all) = (sim.world(), buttons(sim, self.hand.selected));
        let across = (((ui.size.x - 380.0) / 124.0) as usize).clamp(1, all.len().max(1));
        let (rows, per_page) = (all.len().div_ceil(across).min(4), 4 * across);
        if all.is_empty() {
            return floor;
        }
        let height = rows as f32 * (ROW + 6.0) + 10.0;
        let area =
            Area::around(vec2(ui.size.x / 2.0, floor - height / 2.0), vec2(across as f32 * 124.0 + 12.0, height));
        ui.panel(area);
        let chosen = self.hand.selected.map(|control| (control, self.tap_value));
        let page = all
            .iter()
            .position(|button| Some(*button) == chosen)
            .map_or(self.leaf, |index| (index / per_page) as isize);
        let mut lines = Rows(area.grown(-8.0));
        for row in
            all[page.rem_euclid(all.len().div_ceil(per_page) as isize) as usize * per_page..].chunks(across).take(rows)
        {
            for (&(control, value), cell) in row.iter().zip(lines.cells(ROW, across)) {
                let label = match &world.controls[control].values[value] {
                    Choice::Flag(true) if world.controls[control].values.len() == 1 => {
                        world.controls.name(control).to_owned()
                    }
                    choice => format!("{} {choice}", world.controls.name(control)),
                };
                ui.button(cell, &label, chosen == Some((control, value)), Command::Use { control, value });
            }
        }
        if all.len() > per_page {
            ui.icon_button(vec2(area.min.x - 28.0, area.centre().y), Icon::After, "More", Command::Leaf(1));
        }
        area.min.y - 10.0
    }
}
