//! Writing moves as a scenario.

use std::fmt::Write;

use super::moves::rounded_seconds;
use super::{Data, Game, Move, Setting};
use crate::lattice::Dir;
use crate::scene::Spot;
use crate::script::TweakValue;
use crate::sim::Grip;

/// A state whose text would be longer is left out of the expectations.
const STATE_TEXT_BYTES: usize = 1 << 16;

/// A Lua string that says exactly these bytes.
pub fn lua_string(text: impl AsRef<[u8]>) -> String {
    let mut literal = String::from('"');
    for chunk in text.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '"' | '\\' => literal.extend(['\\', c]),
                _ if c.is_control() => literal.extend(c.escape_unicode()),
                _ => literal.push(c),
            }
        }
        chunk.invalid().iter().for_each(|byte| literal.push_str(&format!("\\x{byte:02x}")));
    }
    literal + "\""
}

/// A node as a script would name it.
pub fn lua_spot(spot: &Spot) -> String {
    let Spot::Face { at, face, part } = spot else { return lua_string(spot.to_string()) };
    let cell = format!("{{ {}, {}, {} }}", at.x, at.y, at.z);
    let face = (*face != Dir::PosY).then(|| format!(", face = \"{face}\""));
    let part = part.as_ref().map(|part| format!(", part = {}", lua_string(part)));
    match (face.unwrap_or_default() + &part.unwrap_or_default()).as_str() {
        "" => cell,
        keys => format!("{{ at = {cell}{keys} }}"),
    }
}

fn setting(setting: &Setting) -> String {
    match setting {
        Setting::Text(text) => lua_string(text),
        Setting::Node(node) => lua_spot(node),
        plain => plain.to_string(),
    }
}

fn write_data(data: &Data, text: &mut String) -> Option<()> {
    match data {
        Data::Nil => write!(text, "nil"),
        Data::Flag(flag) => write!(text, "{flag}"),
        Data::Integer(number) => write!(text, "{number}"),
        Data::Float(number) if number.is_finite() => write!(text, "{number:?}"),
        Data::Float(number) => write!(text, "{} / 0", if number.is_nan() { 0.0 } else { number.signum() }),
        Data::Text(bytes) => write!(text, "{}", lua_string(bytes)),
        Data::Table(table) => {
            let items = table.0.iter().map(|item| (None, item));
            text.push('{');
            for (index, (key, value)) in items.chain(table.1.iter().map(|(k, v)| (Some(k), v))).enumerate() {
                text.push_str(if index == 0 { " " } else { ", " });
                if let Some(key) = key {
                    text.push('[');
                    write_data(key, text)?;
                    text.push_str("] = ");
                }
                write_data(value, text)?;
            }
            write!(text, " }}")
        }
    }
    .ok()
    .filter(|()| text.len() < STATE_TEXT_BYTES)
}

/// A scenario that makes the moves, and then runs the lines of `checks`.
pub fn scenario_text(title: &str, level: &str, moves: &[Move], checks: &[String]) -> String {
    let mut lines = Vec::new();
    let mut moves = moves.iter().peekable();
    while let Some(next) = moves.next() {
        let (method, mut arguments) = match next {
            Move::Walk(to) => ("walk", vec![lua_spot(to)]),
            Move::Use(name, value) => ("use", vec![lua_string(name), value.as_ref().map_or("nil".into(), setting)]),
            Move::Grab(name) => ("grab", vec![lua_string(name)]),
            Move::Drag(value) => ("drag", vec![setting(value)]),
            Move::Release(value) => ("release", vec![setting(value)]),
            Move::Wait(ticks) => ("wait", vec![rounded_seconds(*ticks).to_string()]),
            Move::Rest => ("wait", vec![]),
            Move::Undo => ("undo", vec![]),
            Move::Redo => ("redo", vec![]),
            Move::Restart => ("restart", vec![]),
            Move::Tweak(name, TweakValue::Switch(on)) => ("tweak", vec![lua_string(name), on.to_string()]),
            Move::Tweak(name, TweakValue::Number(number)) => ("tweak", vec![lua_string(name), number.to_string()]),
            Move::Jump(room) => ("jump", vec![lua_string(room)]),
            Move::Eval(code) => ("eval", vec![lua_string(code)]),
        };
        if method != "wait" && moves.next_if_eq(&&Move::Rest).is_none() {
            arguments.push("{ wait = false }".into());
        }
        arguments.pop_if(|last| last == "nil");
        lines.push(format!("game:{method}({})", arguments.join(", ")));
    }
    let body: String = lines.iter().chain(checks).map(|line| format!("  {line}\n")).collect();
    format!("scenario({}, {}, function(game)\n{body}end)\n", lua_string(title), lua_string(level))
}

impl Game {
    /// Expectations that hold of the game as it is now.
    pub fn expectations(&self) -> Vec<String> {
        let sim = self.sim();
        let (world, state) = (sim.world(), sim.state());
        let mut pairs = vec![("outcome()".to_owned(), lua_string(state.outcome.name()))];
        for ((name, _), actor) in world.actors.entries().zip(&state.actors) {
            pairs.push((format!("where({})", lua_string(name)), lua_string(world.scene.spot(actor.node).to_string())));
        }
        for ((name, control), now) in world.controls.entries().zip(&state.controls) {
            if let Grip::Joints(_) = control.grip {
                pairs.push((format!("value({})", lua_string(name)), control.values[now.value].to_string()));
            }
        }
        for (name, data) in self.stage().states() {
            let (name, mut text) = (if name.is_empty() { name } else { lua_string(name) }, String::new());
            pairs.extend(write_data(&data, &mut text).map(|()| (format!("state({name})"), text)));
        }
        pairs.into_iter().map(|(query, value)| format!("expect.equal(game:{query}, {value})")).collect()
    }

    /// The moves that lead a fresh game to what is expected now: all so far or, as may be needed
    /// after an edit, those since the last restart. There may be none that do.
    pub fn replayable_moves(&self) -> Option<Vec<Move>> {
        let replays = |moves: &Vec<Move>| {
            let Ok(mut fresh) = Self::load(self.level(), &mut self.blueprint.files.clone()) else { return false };
            moves.iter().all(|next| fresh.play(next).is_ok()) && fresh.expectations() == self.expectations()
        };
        let since_restart = self.moves().iter().rposition(|last| *last == Move::Restart).map(|restart| {
            let tweaks = self.moves()[..restart].iter().filter(|earlier| matches!(earlier, Move::Tweak(..)));
            tweaks.chain(&self.moves()[restart..]).cloned().collect()
        });
        [self.moves().to_vec()].into_iter().chain(since_restart).find(replays)
    }
}
