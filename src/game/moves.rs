//! What a player does, by name: the one vocabulary of scenarios, recordings and solutions.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::action;
use crate::scene::Spot;
use crate::script::TweakValue;
use crate::sim::{Choice, Input, World};

/// A control's value, by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Setting {
    Flag(bool),
    Number(f64),
    Text(String),
    Node(Spot),
}

impl Setting {
    pub fn of(world: &World, choice: &Choice) -> Self {
        match choice {
            Choice::Flag(flag) => Self::Flag(*flag),
            Choice::Number(number) => Self::Number(*number),
            Choice::Text(text) => Self::Text(text.clone()),
            Choice::Node(node) => Self::Node(world.scene.spot(*node)),
        }
    }

    fn position(&self, world: &World, control: usize) -> Result<usize, String> {
        let choice = match self {
            Self::Flag(flag) => Choice::Flag(*flag),
            Self::Number(number) => Choice::Number(*number),
            Self::Text(text) => Choice::Text(text.clone()),
            Self::Node(spot) => Choice::Node(world.scene.node(spot)?),
        };
        let position = world.controls[control].position(&choice);
        position.ok_or_else(|| format!("{} has no value {self}", world.controls.name(control)))
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Node(spot) => spot.fmt(f),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Move {
    Walk(Spot),
    /// A tap control with one value needs none.
    Use(String, Option<Setting>),
    Grab(String),
    Drag(Setting),
    Release(Setting),
    /// So many ticks.
    Wait(u32),
    /// Until the game is at rest.
    Rest,
    Undo,
    Redo,
    Restart,
    Tweak(String, TweakValue),
    Eval(String),
    /// To a room, at once.
    Jump(String),
}

impl Move {
    /// `held` is the control in the player's hand.
    pub fn of(world: &World, held: Option<usize>, input: Input) -> Self {
        let setting = |control: usize, value: usize| Setting::of(world, &world.controls[control].value(value));
        match input {
            Input::Walk(node) => Self::Walk(world.scene.spot(node)),
            Input::Use { control, value } => {
                let is_plain = world.controls[control].values == [Choice::Flag(true)];
                Self::Use(world.controls.name(control).to_owned(), (!is_plain).then(|| setting(control, value)))
            }
            Input::Grab(control) => Self::Grab(world.controls.name(control).to_owned()),
            Input::Drag(value) => Self::Drag(setting(held.unwrap_or_default(), value)),
            Input::Release(value) => Self::Release(setting(held.unwrap_or_default(), value)),
        }
    }

    /// The simulation's input, for the moves that are one.
    pub fn input(&self, world: &World, held: Option<usize>) -> Result<Option<Input>, String> {
        let of_held = |setting: &Setting| setting.position(world, held.ok_or("no control is held")?);
        Ok(Some(match self {
            Self::Walk(spot) => Input::Walk(world.scene.node(spot)?),
            Self::Use(name, setting) => {
                let control = world.controls.find(name)?;
                Input::Use { control, value: setting.as_ref().map_or(Ok(0), |s| s.position(world, control))? }
            }
            Self::Grab(name) => Input::Grab(world.controls.find(name)?),
            Self::Drag(setting) => Input::Drag(of_held(setting)?),
            Self::Release(setting) => Input::Release(of_held(setting)?),
            _ => return Ok(None),
        }))
    }
}

/// Seconds with just enough digits to give the same ticks back.
pub(super) fn rounded_seconds(ticks: u32) -> f64 {
    (action::seconds(ticks.into()) * 1000.0).round() / 1000.0
}

/// In a player's words.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Walk(spot) => write!(f, "walk to {spot}"),
            Self::Use(name, None) => write!(f, "tap {name}"),
            Self::Use(name, Some(Setting::Node(spot))) => write!(f, "drag {name} to {spot}"),
            Self::Use(name, Some(setting)) => write!(f, "set {name} to {setting}"),
            Self::Grab(name) => write!(f, "grab {name}"),
            Self::Drag(setting) => write!(f, "drag it to {setting}"),
            Self::Release(setting) => write!(f, "release it at {setting}"),
            Self::Wait(ticks) => write!(f, "wait {} s", rounded_seconds(*ticks)),
            Self::Rest => f.write_str("wait until all is still"),
            Self::Undo => f.write_str("undo"),
            Self::Redo => f.write_str("redo"),
            Self::Restart => f.write_str("restart"),
            Self::Tweak(name, _) => write!(f, "tweak {name}"),
            Self::Jump(room) => write!(f, "jump to {room}"),
            Self::Eval(code) => write!(f, "evaluate {code}"),
        }
    }
}
