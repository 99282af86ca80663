//! Everything that a button or a key can ask for, and the keys themselves.

use fyrox::keyboard::NamedKey;

use super::build::Choice;
use super::keys::KeyPress;
use crate::lattice::Dir;

/// What covers the level or the menu.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Page {
    Pause,
    Keys,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Show(Page),
    /// Closes whatever is open, or else pauses.
    Back,
    Levels,
    Open(usize),
    NextLevel,
    Quit,
    Volume(f32),
    FullScreen,
    ReducedMotion,

    Undo,
    Redo,
    Restart,
    Hint,
    /// Ends the line of a story that is shown.
    GoOn,
    Skip,
    Use {
        control: usize,
        value: usize,
    },
    /// One step, in the direction of the screen that this one of the ground has.
    Step(Dir),
    /// Selects the next or the last control.
    Select(isize),
    /// Sends the selected control to its next or last value.
    Nudge(isize),
    Zoom(f32),
    ResetView,

    Tweaks,
    Tweak(usize, f32),
    Switch(usize, bool),
    WriteTweak(usize),
    Console,
    /// A line that has been typed into the field that is open.
    Enter(String),
    Save,
    Overlay,
    Freeze,
    SingleStep,
    SlowMotion,
    Record,
    /// Jumps so many rooms on.
    Room(isize),
    Build,
    Choose(Choice),
}

impl Command {
    /// Where a slider stands.
    pub fn share(&self) -> Option<f32> {
        if let Self::Volume(share) | Self::Tweak(_, share) = self { Some(*share) } else { None }
    }

    pub fn with_share(mut self, wanted: f32) -> Self {
        if let Self::Volume(share) | Self::Tweak(_, share) = &mut self {
            *share = wanted.clamp(0.0, 1.0);
        }
        self
    }

    /// Whether a key that is held asks for it again and again.
    pub fn repeats(&self) -> bool {
        matches!(self, Self::Step(_) | Self::Select(_) | Self::Undo | Self::Redo | Self::SingleStep | Self::Zoom(_))
    }

    pub fn of_key(key: &KeyPress, is_building: bool) -> Option<Self> {
        let by = if key.has_shift { -1 } else { 1 };
        if let Some(way) = key.named.and_then(way_of_a_move).filter(|_| is_building && key.has_shift) {
            return Some(Self::Choose(Choice::Move(way)));
        } else if let Some(named) = key.named {
            return Self::of_named_key(named, by, is_building);
        } else if key.has_control {
            return key.characters().find_map(|character| Self::of_chord(character, by, is_building));
        }
        let choice = |character| Choice::of_character(character, by).filter(|_| is_building).map(Self::Choose);
        let tool = key.digit().and_then(Choice::of_digit).filter(|_| is_building).map(Self::Choose);
        // AZERTY has its minus sign on the key of a tool, and its brackets on others, with AltGr.
        let typed_choice = key.characters().next().and_then(choice);
        let by_any_meaning =
            || key.characters().find_map(|character| choice(character).or(Self::of_character(character, by)));
        typed_choice.or(tool).or_else(by_any_meaning)
    }

    fn of_named_key(key: NamedKey, by: isize, is_building: bool) -> Option<Self> {
        Some(match key {
            NamedKey::Escape => Self::Back,
            NamedKey::ArrowUp => Self::Step(Dir::NegZ),
            NamedKey::ArrowRight => Self::Step(Dir::PosX),
            NamedKey::ArrowDown => Self::Step(Dir::PosZ),
            NamedKey::ArrowLeft => Self::Step(Dir::NegX),
            NamedKey::Tab => Self::Select(by),
            NamedKey::Space | NamedKey::Enter => Self::Nudge(by),
            NamedKey::Backspace => Self::Undo,
            NamedKey::Delete if is_building => Self::Choose(Choice::Delete),
            NamedKey::Home => Self::ResetView,
            NamedKey::PageUp => Self::Room(-1),
            NamedKey::PageDown => Self::Room(1),
            NamedKey::F1 => Self::Show(Page::Keys),
            NamedKey::F2 => Self::Tweaks,
            NamedKey::F3 => Self::Overlay,
            NamedKey::F4 => Self::Console,
            NamedKey::F6 => Self::Freeze,
            NamedKey::F7 => Self::SingleStep,
            NamedKey::F8 => Self::SlowMotion,
            NamedKey::F9 => Self::Record,
            NamedKey::F11 => Self::FullScreen,
            _ => return None,
        })
    }

    /// A character with Control.
    fn of_chord(character: char, by: isize, is_building: bool) -> Option<Self> {
        match character {
            'q' => Some(Self::Quit),
            's' => Some(Self::Save),
            'c' if is_building => Some(Self::Choose(Choice::Copy)),
            'v' if is_building => Some(Self::Choose(Choice::Paste)),
            'z' | 'y' | '+' | '=' | '-' => Self::of_character(character, by),
            _ => None,
        }
    }

    fn of_character(character: char, by: isize) -> Option<Self> {
        Some(match character {
            'z' if by < 0 => Self::Redo,
            'z' => Self::Undo,
            'y' => Self::Redo,
            'r' => Self::Restart,
            'h' => Self::Hint,
            's' => Self::Skip,
            'q' => Self::Nudge(-1),
            'e' => Self::Nudge(1),
            'b' => Self::Build,
            '+' | '=' => Self::Zoom(1.25),
            '-' => Self::Zoom(0.8),
            _ => return None,
        })
    }
}

/// Which way a key moves the selection, with Shift.
fn way_of_a_move(key: NamedKey) -> Option<Dir> {
    match (key, Command::of_named_key(key, 1, false)) {
        (_, Some(Command::Step(way))) => Some(way),
        (NamedKey::PageUp, _) => Some(Dir::PosY),
        (NamedKey::PageDown, _) => Some(Dir::NegY),
        _ => None,
    }
}

/// The page of keys, in two columns.
pub const KEYS: [(&str, &[(&str, &str)]); 2] = [
    (
        "Playing",
        &[
            ("Click, tap", "walk there, or use it"),
            ("Drag", "turn, slide or lead it"),
            ("Arrows", "take a step"),
            ("Tab", "select a control"),
            ("Q, E, Space", "move or tap it"),
            ("Z, Y", "undo, redo"),
            ("R", "restart"),
            ("H", "hint"),
            ("S", "skip a cutscene"),
            ("Wheel, +, -", "zoom"),
            ("Right drag, Home", "pan, and come back"),
            ("Esc", "pause"),
        ],
    ),
    (
        "Making",
        &[
            ("B", "build mode"),
            ("F2", "tweaks"),
            ("F3", "links and verdict"),
            ("F4", "console"),
            ("F6", "stop time"),
            ("F7", "one tick"),
            ("F8", "slow motion"),
            ("F9", "record as a scenario"),
            ("Page Up, Down", "jump to another room"),
            ("F11", "full screen"),
            ("F1", "this page"),
        ],
    ),
];
