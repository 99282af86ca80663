//! The tweak panel and the console.

use glam::{Vec2, vec2};

use super::messages::Messages;
use crate::script::{Tweak, TweakValue};
use crate::window::command::Command;
use crate::window::draw::canvas::faded;
use crate::window::ui::{Align, Element, GOLD, Rows, Style, Ui, WHITE, stock};

pub const TWEAKS_WIDTH: f32 = 280.0;
const TWEAK_HEIGHT: f32 = 58.0;

/// Which of the modder's panels are open.
#[derive(Default)]
pub struct Panels {
    pub overlay: bool,
    pub tweaks: bool,
    pub console: bool,
}

fn tweak(index: usize, tweak: &Tweak) -> Element {
    let name = Element::label(&tweak.name, Style::new(14.0, WHITE)).grows();
    let value = Element::label(&tweak.literal(), Style::new(14.0, GOLD)).named(&format!("value of {}", tweak.name));
    let control = match tweak.value {
        TweakValue::Switch(on) => {
            stock::button(if on { "on" } else { "off" }, 28.0, on, Command::Switch(index, !on)).named(&tweak.name)
        }
        TweakValue::Number(value) => stock::slider(
            &tweak.name,
            Command::Tweak(index, ((value - tweak.min) / (tweak.max - tweak.min).max(1e-9)) as f32),
        ),
    };
    let write = match tweak.value == tweak.default {
        true => Element::stack(),
        false => {
            stock::button("Write", 28.0, false, Command::WriteTweak(index)).named(&format!("Write {}", tweak.name))
        }
    };
    let rows = [Element::row(8.0, [name, value]), Element::row(8.0, [control.grows(), write.width(56.0)]).height(28.0)];
    Element::column(2.0, rows).margin([2.0; 4])
}

/// It ends above `floor`.
pub fn tweaks(ui: &mut Ui, tweaks: &[Tweak], floor: f32) {
    let rows =
        Rows { count: tweaks.len(), height: TWEAK_HEIGHT, most: (floor - 130.0).max(TWEAK_HEIGHT), chosen: None };
    let content = match tweaks.is_empty() {
        true => Element::label("This level has no level.tweak.", Style::new(14.0, faded(WHITE, 0.7)).centred()),
        false => ui.list("tweak rows", rows, |index| tweak(index, &tweaks[index])),
    };
    let heading = Element::label("Tweaks", Style::new(17.0, WHITE)).margin([2.0; 4]);
    ui.pin(
        stock::panel("tweaks", 14.0, Element::column(4.0, [heading, content])).width(TWEAKS_WIDTH),
        vec2(ui.size.x - 14.0, 66.0),
        Vec2::X,
    );
}

/// With the margin below it.
pub fn console_height(ui: &Ui) -> f32 {
    (ui.size.y * 0.45).min(240.0)
}

pub fn console(ui: &mut Ui, messages: &Messages) {
    let first = messages.lines_logged - messages.log.len();
    let lines = messages.log.iter().zip(first..).map(|((text, color), number)| {
        Element::label(text, Style::new(14.0, *color).lines(8)).keyed(number).margin([4.0, 0.0, 4.0, 0.0])
    });
    let lines = Element::column(0.0, lines).align(Align::Fill, Align::End);
    let log = Element::log("log", messages.lines_logged, lines).height(console_height(ui) - 72.0);
    let panel =
        stock::panel("console", 12.0, Element::column(6.0, [log, stock::field("code")])).width(ui.size.x - 28.0);
    ui.pin(panel, vec2(14.0, ui.size.y - 14.0), Vec2::Y);
}
