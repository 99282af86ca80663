//! Wires: one mechanism's `active` rule, given to another mechanism or to a part.

use super::level::{LevelText, Mechanism};
use super::splice::Splices;
use super::syntax::{Binding, Value};
use crate::game::lua_string;

/// What a wire does while its source is active. A number is a position among the level's mechanisms.
pub enum Effect {
    /// Sets that mechanism's `when`.
    Enables(usize),
    /// Frees that rotator or slider, through an activator.
    Unlocks(usize),
    /// These have a part's name, as the room calls it.
    Appears(String),
    Vanishes(String),
    Rises(String, i32),
}

#[derive(Debug, PartialEq)]
pub enum WireEnd {
    Mechanism(usize),
    /// Its name, and the room in which that is meant.
    Part(String, Option<String>),
}

#[derive(Debug, PartialEq)]
pub struct Wire {
    pub from: usize,
    pub to: WireEnd,
}

/// A variable that holds a mechanism.
struct Reference {
    name: String,
    /// Whether it has been set by the time that the line which uses it runs.
    is_ready: bool,
}

impl Reference {
    fn rule(&self) -> String {
        let name = &self.name;
        if self.is_ready { format!("{name}.active") } else { format!("function() return {name}.active() end") }
    }
}

impl LevelText {
    /// Gives a mechanism a variable that can be seen from a place, unless it has one.
    fn refer(&self, splices: &mut Splices, mechanism: usize, from: usize) -> Result<Reference, String> {
        let Mechanism { range, line, module, room, options, .. } = &self.mechanisms[mechanism];
        let runs_once = |end: Option<usize>| end == Some(self.end_of(room.as_deref()));
        let statement =
            self.statement_of(range).filter(|statement| runs_once(statement.body_end)).ok_or_else(|| {
                format!("the {module} in line {line} is no line of its own in the level or its room, so wire it there")
            })?;
        let (start, is_ready) = (statement.range.start, statement.range.end <= from);
        let is_in_scope = is_ready && (room.is_none() || self.room_at(from) == room.as_deref());
        let name = match &statement.binding {
            Binding::Assigned(name) => name.clone(),
            Binding::Local(name) if is_in_scope => name.clone(),
            Binding::Local(name) => {
                let is_elsewhere = |at: &usize| *at < start || self.room_at(*at) != room.as_deref();
                let is_a_variable = |at: &usize| !self.text[..*at].ends_with(['.', ':']);
                if let Some(at) = self.syntax.names[name].iter().copied().filter(is_a_variable).find(is_elsewhere) {
                    return Err(format!("lines {line} and {} both use the name `{name}`", self.line_at(at)));
                }
                self.declare(splices, &format!("local {name}"));
                splices.replace(start..range.start, &format!("{name} = "));
                name.clone()
            }
            Binding::None => {
                let place = ["name", "part", "at"].into_iter().find_map(|key| options.get(key)?.text());
                let name = self.fresh_name(&place.map_or_else(|| module.clone(), |place| format!("{place}_{module}")));
                if !is_in_scope {
                    self.declare(splices, &format!("local {name}"));
                }
                splices.insert(start, &format!("{}{name} = ", if is_in_scope { "local " } else { "" }));
                name
            }
        };
        Ok(Reference { name, is_ready })
    }

    /// The text with a wire. A new line goes at the end of `room`'s function, or else of the file.
    pub fn with_wire(&self, source: usize, effect: &Effect, room: Option<&str>) -> Result<String, String> {
        let (mut splices, end) = (Splices::new(&self.text), self.end_of(room));
        let part = |name: &str| format!("scene.part({})", lua_string(name));
        let at = if let Effect::Enables(target) = effect { self.mechanisms[*target].range.start } else { end };
        let source = self.refer(&mut splices, source, at)?;
        let line = match effect {
            Effect::Enables(target) => {
                let Mechanism { options, line, module, .. } = &self.mechanisms[*target];
                if options.get("when").is_some() {
                    return Err(format!("this {module} has a `when` already, in line {line} of the script"));
                }
                splices.set_field(options, "when", Some(&source.rule()));
                return Ok(splices.finish());
            }
            Effect::Unlocks(target) => {
                let locked = self.refer(&mut splices, *target, end)?.name;
                self.call(
                    &mut splices,
                    "activator",
                    &[("mechanism".into(), locked), ("when".into(), source.rule())],
                    end,
                )
            }
            Effect::Appears(name) => format!("{}:when({})", part(name), source.rule()),
            Effect::Vanishes(name) => {
                format!("{}:when(function() return not {}.active() end)", part(name), source.name)
            }
            Effect::Rises(name, cells) => format!(
                "{}:rail(\"+y\"):follow(\"position\", function() return {}.active() and {cells} or 0 end)",
                part(name),
                source.name
            ),
        };
        self.append(&mut splices, room, &line);
        Ok(splices.finish())
    }

    /// The text with a mechanism whose option `key` is another mechanism, as an activator's is.
    pub fn with_mechanism_on(&self, other: usize, module: &str, key: &str) -> Result<String, String> {
        let (mut splices, room) = (Splices::new(&self.text), self.mechanisms[other].room.as_deref());
        let name = self.refer(&mut splices, other, self.end_of(room))?.name;
        let call = self.call(&mut splices, module, &[(key.into(), name)], self.end_of(room));
        self.append(&mut splices, room, &call);
        Ok(splices.finish())
    }

    /// The mechanism that an option's value names or is, as an activator's `mechanism` does.
    pub fn mechanism_in(&self, value: &Value) -> Option<usize> {
        self.mechanisms.iter().position(|mechanism| {
            let is_named = |statement| self.uses_of(statement).any(|at| at == value.range.start);
            mechanism.range == value.range || self.statement_of(&mechanism.range).is_some_and(is_named)
        })
    }

    /// Each use of a mechanism's `active` within another's options, or in a statement that begins with a part.
    pub fn wires(&self) -> Vec<Wire> {
        let end_at = |at: usize| {
            if let Some(mechanism) = self.mechanisms.iter().rposition(|other| other.range.contains(&at)) {
                return Some(WireEnd::Mechanism(mechanism));
            }
            let mut around = self.syntax.statements.iter().rev().filter(|statement| statement.range.contains(&at));
            let call =
                around.find_map(|it| self.calls_of("scene.part").find(|call| call.range.start == it.range.start))?;
            Some(WireEnd::Part(call.arguments.first()?.text()?.into(), self.room_at(at).map(str::to_owned)))
        };
        let reads_active = |at: &usize| {
            self.text[*at..].trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').starts_with(".active")
        };
        let mut wires = Vec::new();
        for (from, mechanism) in self.mechanisms.iter().enumerate() {
            let uses = self.statement_of(&mechanism.range).into_iter().flat_map(|statement| self.uses_of(statement));
            wires.extend(uses.filter(reads_active).filter_map(end_at).map(|to| Wire { from, to }));
        }
        wires
    }
}
