//! A line of text being typed.

use fyrox::event::KeyEvent;
use fyrox::keyboard::{Key, NamedKey};
use glam::vec2;

use super::{GOLD, Style, Ui, WHITE};
use crate::limits;
use crate::window::draw::canvas::{Area, faded};

#[derive(Default)]
pub struct Line {
    /// Before and after the caret.
    text: (String, String),
    earlier: Vec<String>,
    /// How far back among the earlier lines the text was taken from.
    recalled: usize,
}

impl Line {
    /// Whether a key is for typing. Escape and the function keys are not.
    pub fn wants(event: &KeyEvent) -> bool {
        use NamedKey::*;
        match event.logical_key {
            Key::Named(key) => matches!(
                key,
                Enter | Space | Tab | Backspace | Delete | Home | End | ArrowLeft | ArrowRight | ArrowUp | ArrowDown
            ),
            _ => true,
        }
    }

    /// Returns the line once it is entered.
    pub fn press(&mut self, event: &KeyEvent) -> Option<String> {
        let (before, after) = &mut self.text;
        let take_next = |after: &mut String| (!after.is_empty()).then(|| after.remove(0));
        match event.logical_key {
            Key::Named(NamedKey::Enter) => {
                let line = std::mem::take(before) + &std::mem::take(after);
                self.earlier.push(line.clone());
                self.recalled = 0;
                return Some(line);
            }
            Key::Named(NamedKey::Backspace) => _ = before.pop(),
            Key::Named(NamedKey::Delete) => _ = take_next(after),
            Key::Named(NamedKey::ArrowLeft) => before.pop().into_iter().for_each(|c| after.insert(0, c)),
            Key::Named(NamedKey::ArrowRight) => before.extend(take_next(after)),
            Key::Named(NamedKey::Home) => after.insert_str(0, &std::mem::take(before)),
            Key::Named(NamedKey::End) => before.push_str(&std::mem::take(after)),
            Key::Named(key @ (NamedKey::ArrowUp | NamedKey::ArrowDown)) => {
                let back = if key == NamedKey::ArrowUp { 1 } else { -1 };
                self.recalled = self.recalled.saturating_add_signed(back).min(self.earlier.len());
                self.text =
                    (self.earlier.get(self.earlier.len() - self.recalled).cloned().unwrap_or_default(), String::new());
            }
            _ if before.len() + after.len() >= limits::TEXT_BYTES => {}
            _ => before.extend(event.text.iter().flat_map(|text| text.chars()).filter(|c| !c.is_control())),
        }
        None
    }

    pub fn draw(&self, ui: &mut Ui, area: Area) {
        let (style, room) = (Style::new(15.0, WHITE), area.size().x - 20.0);
        ui.canvas.rounded(area, 6.0, faded(WHITE, 0.12));
        // As much as fits on each side of the caret.
        let fitting = |ui: &mut Ui, chars: &mut dyn Iterator<Item = char>, mut room: f32| {
            let fits = |c: &char| {
                room -= ui.advance(*c, style);
                room >= 0.0
            };
            chars.take_while(fits).collect::<String>()
        };
        let before: String = fitting(ui, &mut self.text.0.chars().rev(), room).chars().rev().collect();
        let (start, used) = (vec2(area.min.x + 10.0, area.centre().y), ui.width(&before, style));
        let after = fitting(ui, &mut self.text.1.chars(), room - used);
        ui.text(&(before + &after), start, style);
        ui.canvas.rectangle(Area::around(start + vec2(used, 0.0), vec2(1.5, 18.0)), GOLD);
    }
}
