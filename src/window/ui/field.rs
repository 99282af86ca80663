//! Typing into Fyrox's text box: keys by their meaning, the clipboard, earlier lines, and fonts for other scripts.

use cosmic_text::fontdb::ID;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::brush::Brush;
use fyrox::gui::font::{Font, FontResource, FontStyles};
use fyrox::gui::formatted_text::WrapMode;
use fyrox::gui::message::{KeyCode, KeyboardModifiers, OsEvent};
use fyrox::gui::text::TextMessage;
use fyrox::gui::text_box::{TextBox, TextBoxBuilder};
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::{Thickness, UiNode, UserInterface, VerticalAlignment};
use fyrox::keyboard::NamedKey;

use super::clipboard::Clipboard;
use super::text::{built_in_font, font_for};
use super::{GOLD, WHITE};
use crate::limits;
use crate::maps::FxHashMap;
use crate::window::draw::canvas::{Color, faded};
use crate::window::keys::KeyPress;

/// The side of a page of glyphs, in pixels.
const PAGE: usize = 256;
/// Stands for a line break in what was pasted, since a field has one line and a comment would swallow the next.
const LINE_BREAK: &str = "↵";

fn brush([red, green, blue, alpha]: Color) -> Brush {
    Brush::Solid(fyrox::core::color::Color::from_rgba(red, green, blue, alpha))
}

fn font(bytes: &[u8]) -> Option<FontResource> {
    Font::from_memory(bytes, PAGE, FontStyles::default(), Vec::new()).ok().map(FontResource::new_embedded)
}

/// What a key has done in a field.
pub enum Typed {
    /// It is not for typing, like Escape and the function keys.
    Nothing,
    Edit,
    Line(String),
}

/// What all fields share.
#[derive(Default)]
pub struct Fields {
    font: Option<FontResource>,
    fallbacks: Vec<ID>,
    /// The lines that were entered, by the name of their field.
    earlier: FxHashMap<String, Vec<String>>,
    /// How far back among them the text was taken from.
    recalled: usize,
}

impl Fields {
    pub fn build(&mut self, ui: &mut UserInterface, widget: WidgetBuilder) -> Handle<UiNode> {
        let font = self.font.get_or_insert_with(|| font(built_in_font()).expect("Fyrox's font parses"));
        let widget = widget.with_background(brush([0; 4]).into()).with_foreground(brush(WHITE).into());
        let field = TextBoxBuilder::new(widget.with_clip_to_bounds(true))
            .with_font(font.clone())
            .with_wrap(WrapMode::NoWrap)
            .with_padding(Thickness::zero())
            .with_vertical_text_alignment(VerticalAlignment::Center)
            .with_caret_brush(brush(GOLD))
            .with_selection_brush(brush(faded(GOLD, 0.35)))
            .build(&mut ui.build_ctx());
        // A blinking caret would need frames while all else stands still.
        ui[field].blink_interval.set_value_silent(f32::MAX);
        // Otherwise Fyrox draws a frame round it.
        ui[field].accepts_input = false;
        self.recalled = 0;
        field.to_base()
    }

    /// The messages that this sends must be handled before the next key.
    pub fn press(
        &mut self,
        ui: &mut UserInterface,
        field: Handle<UiNode>,
        key: &KeyPress,
        clipboard: &mut Clipboard,
    ) -> Typed {
        let text_box = ui.node(field).cast::<TextBox>().expect("a field is a text box");
        let (text, selected, name) = (text_box.text(), selected_text(text_box), text_box.name().to_owned());
        let send_key = |ui: &mut UserInterface, code, control| {
            let modifiers = KeyboardModifiers { control, shift: key.has_shift, ..Default::default() };
            ui.process_os_event(&OsEvent::KeyboardModifiers(modifiers));
            ui.post(field, WidgetMessage::KeyDown(code));
        };
        let room = limits::TEXT_BYTES.saturating_sub(text.len() - selected.len());
        match (key.named, key.letter().filter(|_| key.has_control)) {
            (Some(NamedKey::Enter), _) => {
                self.earlier.entry(name).or_default().push(text.clone());
                self.recalled = 0;
                ui.send(field, TextMessage::Text(String::new()));
                send_key(ui, KeyCode::Home, false);
                return Typed::Line(text.replace(LINE_BREAK, "\n"));
            }
            (Some(way @ (NamedKey::ArrowUp | NamedKey::ArrowDown)), _) => {
                let earlier = self.earlier.entry(name).or_default();
                self.recalled = self
                    .recalled
                    .saturating_add_signed(if way == NamedKey::ArrowUp { 1 } else { -1 })
                    .min(earlier.len());
                ui.send(
                    field,
                    TextMessage::Text(earlier.get(earlier.len() - self.recalled).cloned().unwrap_or_default()),
                );
                send_key(ui, KeyCode::End, false);
            }
            (Some(named), _) if let Some(code) = editing_key(named) => send_key(ui, code, key.has_control),
            (_, Some('a')) => send_key(ui, KeyCode::KeyA, true),
            (_, Some(letter @ ('c' | 'x'))) => {
                if !selected.is_empty() && clipboard.write(ui, selected.replace(LINE_BREAK, "\n")) && letter == 'x' {
                    send_key(ui, KeyCode::Backspace, false);
                }
            }
            (_, Some('v')) => {
                let pasted = clipboard.read(ui).unwrap_or_default();
                let lines: Vec<_> = pasted.trim_end_matches(['\r', '\n']).lines().collect();
                self.insert(ui, field, &lines.join(LINE_BREAK).replace('\t', " "), room);
            }
            (_, Some('q')) => return Typed::Nothing,
            (_, Some(_)) => {}
            (None | Some(NamedKey::Space | NamedKey::Tab), None) => self.insert(ui, field, &key.text, room),
            (Some(_), None) => return Typed::Nothing,
        }
        Typed::Edit
    }

    /// Types as much of a text as takes at most `room` bytes.
    fn insert(&mut self, ui: &mut UserInterface, field: Handle<UiNode>, text: &str, room: usize) {
        let text = &text[..text.floor_char_boundary(room)];
        let Some(ours) = &self.font else { return };
        for character in text.chars().filter(|character| !character.is_ascii()) {
            if ours.data_ref().inner.as_ref().is_some_and(|font| !font.has_glyph(character))
                && let Some(bytes) = font_for(character, &mut self.fallbacks)
            {
                ours.data_ref().fallbacks.push(font(&bytes));
            }
        }
        ui.process_os_event(&OsEvent::KeyboardModifiers(KeyboardModifiers::default()));
        ui.post(field, WidgetMessage::Text(text.to_owned()));
    }
}

fn editing_key(key: NamedKey) -> Option<KeyCode> {
    Some(match key {
        NamedKey::ArrowLeft => KeyCode::ArrowLeft,
        NamedKey::ArrowRight => KeyCode::ArrowRight,
        NamedKey::Home => KeyCode::Home,
        NamedKey::End => KeyCode::End,
        NamedKey::Backspace => KeyCode::Backspace,
        NamedKey::Delete => KeyCode::Delete,
        _ => return None,
    })
}

fn selected_text(text_box: &TextBox) -> String {
    let text = text_box.formatted_text.borrow();
    let selected = text_box.selection_range.map(|selection| text.position_range_to_char_index_range(selection.range()));
    selected.map(|range| text.text_range(range)).unwrap_or_default()
}
