//! The tweak panel and the console.

use glam::{Vec2, vec2};

use super::messages::Messages;
use crate::script::{Tweak, TweakValue};
use crate::window::command::Command;
use crate::window::draw::canvas::{Area, faded};
use crate::window::ui::{GOLD, Line, Rows, Style, Ui, WHITE};

const TWEAK_HEIGHT: f32 = 58.0;
pub const CONSOLE_HEIGHT: f32 = 240.0;

/// Shows as many tweaks as fit, from `page` on.
pub fn tweaks(ui: &mut Ui, tweaks: &[Tweak], page: isize) {
    let fitting = ((ui.size.y - 230.0) / TWEAK_HEIGHT).max(1.0) as usize;
    let first = page.rem_euclid(tweaks.len().div_ceil(fitting).max(1) as isize) as usize * fitting;
    let shown = (tweaks.len() - first).min(fitting);
    let area = Area::new(vec2(ui.size.x - 294.0, 66.0), vec2(280.0, 60.0 + TWEAK_HEIGHT * (shown as f32).max(0.6)));
    ui.panel(area);
    let mut rows = Rows(area.grown(-16.0));
    let head = rows.take(26.0);
    ui.text("Tweaks", vec2(head.min.x, head.centre().y), Style::new(17.0, WHITE));
    if tweaks.len() > fitting {
        ui.button(Area { min: head.max - vec2(60.0, 24.0), ..head }, "More", false, Command::Leaf(1));
    }
    if tweaks.is_empty() {
        ui.text(
            "This level has no level.tweak.",
            rows.take(20.0).centre(),
            Style::new(14.0, faded(WHITE, 0.7)).centred(),
        );
    }
    for (index, tweak) in tweaks.iter().enumerate().skip(first).take(shown) {
        let (label, row) = (rows.take(18.0), rows.take(TWEAK_HEIGHT - 30.0));
        ui.text(&crate::fault::shorten(&tweak.name, 22), vec2(label.min.x, label.centre().y), Style::new(14.0, WHITE));
        ui.text(&tweak.literal(), vec2(label.max.x, label.centre().y), Style { align: 1.0, ..Style::new(14.0, GOLD) });
        let control = Area { max: row.max - Vec2::X * 70.0, ..row };
        match tweak.value {
            TweakValue::Switch(on) => {
                ui.button(control, if on { "on" } else { "off" }, on, Command::Switch(index, !on))
            }
            TweakValue::Number(value) => ui.slider(
                control,
                Command::Tweak(index, ((value - tweak.min) / (tweak.max - tweak.min).max(1e-9)) as f32),
            ),
        }
        if tweak.value != tweak.default {
            ui.button(
                Area { min: row.max - vec2(56.0, row.size().y), ..row },
                "Write",
                false,
                Command::WriteTweak(index),
            );
        }
    }
}

pub fn console(ui: &mut Ui, messages: &Messages, line: &Line) {
    let area = Area { min: vec2(14.0, ui.size.y - CONSOLE_HEIGHT), max: ui.size - 14.0 };
    ui.panel(area);
    let inside = area.grown(-12.0);
    line.draw(ui, Area { min: vec2(inside.min.x, inside.max.y - 28.0), ..inside });
    let mut y = inside.max.y - 42.0;
    for (text, color) in messages.log.iter().rev() {
        for line in ui.wrap(text, inside.size().x, 8, Style::new(14.0, *color)).iter().rev() {
            if y < inside.min.y {
                return;
            }
            ui.text(line, vec2(inside.min.x + 4.0, y), Style::new(14.0, *color));
            y -= 19.0;
        }
    }
}
