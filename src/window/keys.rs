//! What a key means, on any keyboard layout.

use fyrox::event::KeyEvent;
use fyrox::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};

pub struct KeyPress {
    pub named: Option<NamedKey>,
    /// The character on it, in lower case.
    character: Option<char>,
    /// The character that an American keyboard has in its place.
    by_place: Option<char>,
    /// What it types.
    pub text: String,
    pub has_shift: bool,
    /// Control or, as on a Mac, Command.
    pub has_control: bool,
    pub is_repeat: bool,
}

fn american(code: KeyCode) -> Option<char> {
    let name = format!("{code:?}");
    Some(match code {
        KeyCode::BracketLeft => '[',
        KeyCode::BracketRight => ']',
        KeyCode::Comma => ',',
        KeyCode::Period => '.',
        KeyCode::Minus => '-',
        KeyCode::Equal => '=',
        _ => name.strip_prefix("Key").or(name.strip_prefix("Digit"))?.chars().next()?.to_ascii_lowercase(),
    })
}

impl KeyPress {
    pub fn new(event: &KeyEvent, modifiers: ModifiersState) -> Self {
        Self {
            named: if let Key::Named(named) = event.logical_key { Some(named) } else { None },
            character: if let Key::Character(text) = &event.logical_key {
                text.to_lowercase().chars().next()
            } else {
                None
            },
            by_place: if let PhysicalKey::Code(code) = event.physical_key { american(code) } else { None },
            text: event.text.as_deref().unwrap_or_default().to_owned(),
            has_shift: modifiers.shift_key(),
            has_control: modifiers.control_key() || modifiers.super_key(),
            is_repeat: event.repeat,
        }
    }

    /// The characters that it may stand for, likeliest first: its own, and then the one of its place.
    /// A Latin letter stands only for itself, wherever a layout puts it.
    pub fn characters(&self) -> impl Iterator<Item = char> {
        let is_plain = self.named.is_some() || self.character.is_some_and(|own| own.is_ascii_alphanumeric());
        // The signs that AZERTY has on a letter's key, and Russian on a digit's, do not make it that letter.
        let is_sign = self.character.is_some_and(|own| own.is_ascii());
        self.character
            .into_iter()
            .chain(self.by_place.filter(|place| !(is_plain || is_sign && place.is_ascii_alphabetic())))
    }

    /// The digit on its key. AZERTY types another sign there unless Shift is held.
    pub fn digit(&self) -> Option<u32> {
        self.characters().find_map(|character| character.to_digit(10))
    }

    pub fn letter(&self) -> Option<char> {
        self.characters().find(char::is_ascii_alphabetic)
    }
}
