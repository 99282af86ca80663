//! What is laid over a level: the buttons, labels and rings.

use glam::{Vec2, vec2};

use super::hand::RING_SECONDS;
use super::rings::{ON_THE_FLOOR, pointer_ring};
use super::{Session, aim, ceremony, hints, overlay, panels, story, tap_buttons};
use crate::game::Game;
use crate::sim::Sim;
use crate::verify::hint::Hint;
use crate::window::command::{Command, Page};
use crate::window::draw::canvas::faded;
use crate::window::ui::{Align, Element, GOLD, GREEN, Icon, RED, Style, Ui, WHITE, stock};

/// The width that the buttons in a lower corner take, and their height.
const CORNER: Vec2 = vec2(190.0, 64.0);

impl Session {
    pub fn lay_out(&mut self, ui: &mut Ui, has_next: bool) {
        let floor = ui.size.y - if self.panels.console { panels::console_height(ui) + 10.0 } else { 22.0 };
        let above_corners = floor.min(ui.size.y - CORNER.y - 6.0);
        if let Some(game) = self.live.game.as_ref().filter(|_| self.panels.overlay || self.builder.is_some()) {
            overlay::draw(ui, &mut game.query(), &self.viewer);
            // In a small window it would hide the level.
            if ui.size.cmpge(vec2(720.0, 480.0)).all() {
                overlay::legend(ui, above_corners);
            }
        }
        if let Some(game) = self.live.game.as_ref().filter(|_| self.builder.is_none()) {
            let sim = game.sim();
            self.feedback(ui, &sim);
            self.ceremony.intro(ui, &sim, &self.viewer, &self.title());
            ceremony::sparks(ui, &sim, &self.viewer);
            let label = |text: &String| {
                stock::note(text, 500.0, Style::new(18.0, WHITE)).named("label").align(Align::Start, Align::Fill)
            };
            ui.pin(Element::column(5.0, self.messages.labels.iter().map(label)), vec2(16.0, 70.0), Vec2::ZERO);
        }
        self.foot(ui, has_next, floor, above_corners);
        self.corners(ui);
        if let Some(game) = self.live.game.as_ref().filter(|_| self.panels.tweaks) {
            panels::tweaks(ui, &game.script().tweaks(), above_corners);
        }
        if self.panels.console {
            panels::console(ui, &self.messages);
        }
        if let Some((builder, game)) = self.builder.as_ref().zip(self.live.game.as_ref()) {
            builder.lay_out(ui, &game.sim(), &self.viewer, floor + 8.0);
        }
        let pointed_at = self.hand.pointer.zip(self.live.game.as_ref()).filter(|_| self.panels.overlay);
        if let Some((at, text)) =
            pointed_at.and_then(|(at, game)| Some((at, overlay::describe(&game.sim(), &self.viewer, at)?)))
        {
            ui.pin(stock::note(&text, 520.0, Style::new(13.0, WHITE)).named("pointed at"), at + 16.0, Vec2::ZERO);
        }
        let notes = self.messages.notes(self.live.broken.as_ref(), (ui.size.x - 610.0).clamp(600.0, 900.0));
        ui.pin(notes.max_width(ui.size.x - 20.0), vec2(ui.size.x / 2.0, 68.0), vec2(0.5, 0.0));
    }

    /// The caption, and below it the buttons of an ending or of tap controls.
    fn foot(&self, ui: &mut Ui, has_next: bool, floor: f32, above_corners: f32) {
        let width = ui.size.x - if self.panels.tweaks && ui.size.x > 600.0 { panels::TWEAKS_WIDTH + 14.0 } else { 0.0 };
        let between_corners = (width - 20.0).min(2.0 * (ui.size.x - CORNER.x) - width);
        let (room, floor) =
            if between_corners >= 420.0 { (between_corners, floor) } else { (width - 20.0, above_corners) };
        let buttons = match &self.live.game {
            _ if self.has_dialog() => {
                // Its buttons come first for the keyboard.
                ui.take_keys();
                Some(ceremony::dialog(&self.ceremony.outcome, has_next, room))
            }
            Some(game) if self.builder.is_none() => {
                if self.is_asking() {
                    ui.take_keys();
                }
                let story =
                    self.playback.is_none().then(|| story::panel(&game.sim(), vec2(room, floor - 70.0))).flatten();
                story.or_else(|| tap_buttons::panel(ui, &game.sim(), &self.hand, room))
            }
            _ => None,
        };
        let caption_height = (floor - 130.0) * if buttons.is_some() { 0.4 } else { 0.9 };
        let parts = self
            .messages
            .caption(vec2(room.min(760.0), caption_height))
            .into_iter()
            .chain(buttons)
            .map(|part| part.align(Align::Middle, Align::Fill));
        let floor = floor - if self.builder.is_some() { 100.0 } else { 0.0 };
        ui.pin(Element::column(10.0, parts).named("foot"), vec2(width / 2.0, floor), vec2(0.5, 1.0));
    }

    fn corners(&self, ui: &mut Ui) {
        if self.builder.is_none() && self.playback.is_none() {
            ui.pin(
                stock::icon_button(Icon::Menu, "Pause (Esc)", Command::Show(Page::Pause)),
                Vec2::splat(13.0),
                Vec2::ZERO,
            );
            let buttons = [
                stock::icon_button(Icon::Undo, "Undo (Z)", Command::Undo),
                stock::icon_button(Icon::Restart, "Restart (R)", Command::Restart),
                stock::icon_button(Icon::Hint, "Hint (H)", Command::Hint),
            ];
            if self.live.game.as_ref().is_some_and(Game::can_skip) {
                let skip = stock::panel("skip", 3.0, stock::button("Skip (S)", 28.0, false, Command::Skip).width(84.0));
                ui.pin(skip, vec2(ui.size.x - 14.0, 68.0), Vec2::X);
            }
            ui.pin(Element::row(4.0, buttons).named("corner"), ui.size - 13.0, Vec2::ONE);
        }
        let verdict = match &self.advisor.verdict {
            _ if self.advisor.is_solving() => Some(("solving…", WHITE)),
            Some((text, is_well)) => Some((text.as_str(), if *is_well { GREEN } else { RED })),
            None => None,
        };
        if let Some((text, color)) = verdict {
            let note = stock::note(text, (ui.size.x - 270.0).min(420.0), Style::new(14.0, color));
            ui.pin(note.named("verdict"), vec2(ui.size.x - 14.0, 14.0), Vec2::X);
        }
        let modding = self.live.game.as_ref().filter(|_| self.panels.overlay || self.builder.is_some());
        if let Some(switch) = modding.and_then(|game| overlay::room_switch(&game.sim())) {
            ui.pin(switch, vec2(ui.size.x / 2.0, 14.0), vec2(0.5, 0.0));
        }
        let pace = [
            (self.clock.is_frozen, "time is stopped: F7 steps, F6 goes on"),
            (self.clock.is_slow, "slow motion: F8 ends it"),
        ];
        if let Some((_, text)) = pace.into_iter().find(|(is_so, _)| *is_so) {
            ui.pin(stock::note(text, 400.0, Style::new(14.0, GOLD)).named("pace"), vec2(70.0, 20.0), Vec2::ZERO);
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
            let name = stock::note(
                sim.world().scene.local(sim.state().room, sim.world().controls.name(control)),
                300.0,
                Style::new(13.0, WHITE),
            );
            ui.pin(name.named("selected"), at + Vec2::Y * (cell + 6.0), vec2(0.5, 0.0));
        }
        if let Some(Hint::Next(next, _)) = &self.advisor.hint {
            hints::point_out(ui, sim, &self.viewer, next);
        }
    }
}
