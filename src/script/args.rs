//! Reading a script's arguments strictly: nothing is coerced, and no key is ignored.

use std::fmt::Display;

use glam::DVec3;
use mlua::{Function, MultiValue, Table, Value};

use super::handles::handle_of;
use crate::fault::{self, Fault};
use crate::lattice::{Cell, Dir};
use crate::limits;
use crate::scene::{NodeId, RoomId, Scene, Spot};
use crate::sim::{Handle, Kind};

pub type Read<T> = Result<T, Fault>;

/// A value, and what messages call it.
#[derive(Clone)]
pub struct Arg {
    pub value: Value,
    name: &'static str,
    /// Its position, if it is an item of the list called `name`.
    item: Option<usize>,
}

/// The arguments of a call that are still to be read.
pub struct Args(pub MultiValue);

impl Args {
    pub fn next(&mut self, name: &'static str) -> Arg {
        Arg::new(self.0.pop_front().unwrap_or_default(), name)
    }

    pub fn rest(&mut self) -> MultiValue {
        std::mem::take(&mut self.0)
    }

    pub fn finish(&self) -> Read<()> {
        if self.0.iter().all(Value::is_nil) { Ok(()) } else { Err(Fault::new("too many arguments")) }
    }
}

/// A table of options whose keys are all known.
pub struct Options(Option<Table>);

impl Options {
    pub fn get(&self, key: &'static str) -> Arg {
        Arg::new(self.0.as_ref().and_then(|table| table.raw_get(key).ok()).unwrap_or_default(), key)
    }
}

/// A value as an error message mentions it.
pub fn mention(value: &Value) -> String {
    match value {
        Value::Nil => "nothing".into(),
        Value::Boolean(flag) => flag.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => format!("\"{}\"", fault::shorten(&text.to_string_lossy(), 40)),
        other => with_article(handle_of(other).map_or(other.type_name(), |handle| handle.kind.name())),
    }
}

fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with('a') { "an" } else { "a" })
}

impl Arg {
    pub fn new(value: Value, name: &'static str) -> Self {
        Self { value, name, item: None }
    }

    fn label(&self) -> impl Display {
        std::fmt::from_fn(|f| match self.item {
            Some(item) => write!(f, "`{}[{item}]`", self.name),
            None => write!(f, "`{}`", self.name),
        })
    }

    pub fn wrong<T>(&self, wanted: impl Display) -> Read<T> {
        Err(Fault::new(format!("{} must be {wanted}, not {}", self.label(), mention(&self.value))))
    }

    /// Reads the value unless it is nil.
    pub fn maybe<T>(&self, read: impl FnOnce(&Self) -> Read<T>) -> Read<Option<T>> {
        if self.value.is_nil() { Ok(None) } else { read(self).map(Some) }
    }

    pub fn flag(&self) -> Read<bool> {
        self.value.as_boolean().map_or_else(|| self.wrong("true or false"), Ok)
    }

    pub fn flag_or(&self, default: bool) -> Read<bool> {
        Ok(self.maybe(Self::flag)?.unwrap_or(default))
    }

    pub fn number(&self) -> Read<f64> {
        match self.value {
            Value::Integer(number) => Ok(number as f64),
            Value::Number(number) if number.is_finite() => Ok(number),
            _ => self.wrong("a number"),
        }
    }

    pub fn within(&self, low: f64, high: f64) -> Read<f64> {
        let number = self.number().ok().filter(|number| (low..=high).contains(number));
        number.map_or_else(|| self.wrong(format_args!("a number from {low} to {high}")), Ok)
    }

    pub fn whole(&self, low: i64, high: i64) -> Read<i64> {
        let number = self.within(low as f64, high as f64).ok().filter(|number| number.fract() == 0.0);
        number.map_or_else(|| self.wrong(format_args!("a whole number from {low} to {high}")), |n| Ok(n as i64))
    }

    /// A coordinate of a cell, or a stop of a joint.
    pub fn coordinate(&self) -> Read<i32> {
        Ok(self.whole((-limits::COORDINATE).into(), limits::COORDINATE.into())? as i32)
    }

    pub fn layer(&self) -> Read<u8> {
        Ok(self.whole(0, limits::LAYERS as i64 - 1)? as u8)
    }

    pub fn seconds(&self) -> Read<f64> {
        self.within(0.0, limits::SECONDS)
    }

    pub fn text(&self) -> Read<String> {
        let Value::String(text) = &self.value else { return self.wrong("a string") };
        limits::at_most(text.as_bytes().len(), limits::TEXT_BYTES, format_args!("bytes in {}", self.label()))?;
        text.to_str().map_or_else(|_| self.wrong("valid UTF-8"), |text| Ok(text.to_owned()))
    }

    pub fn name(&self) -> Read<String> {
        let name = self.text()?;
        limits::name(&name)?;
        Ok(name)
    }

    pub fn keyword<T: Copy>(&self, choices: &[(&str, T)]) -> Read<T> {
        Ok(fault::keyword(self.name, &self.text()?, choices)?)
    }

    pub fn dir(&self) -> Read<Dir> {
        Ok(Dir::parse(&self.text().or_else(|_| self.wrong("a direction such as \"+x\""))?)?)
    }

    pub fn function(&self) -> Read<Function> {
        self.value.as_function().cloned().map_or_else(|| self.wrong("a function"), Ok)
    }

    pub fn table(&self) -> Read<Table> {
        self.value.as_table().cloned().map_or_else(|| self.wrong("a table"), Ok)
    }

    /// Reads each item of a list that has no holes and no other keys.
    pub fn list<T>(&self, most: usize, mut read: impl FnMut(&Self) -> Read<T>) -> Read<Vec<T>> {
        let Value::Table(table) = &self.value else { return self.wrong("a list") };
        let count = table.pairs::<Value, Value>().take(most + 1).count();
        limits::at_most(count, most, format_args!("items in {}", self.label()))?;
        let item = |index| match table.raw_get(index)? {
            Value::Nil => {
                Err(Fault::new(format!("{} must be a plain list, with no holes or named keys", self.label())))
            }
            value => read(&Self { value, name: self.name, item: Some(index) }),
        };
        (1..=count).map(item).collect()
    }

    /// Reads a table of options. Nothing at all is the same as an empty one.
    pub fn options(&self, keys: &[&str]) -> Read<Options> {
        let table = self.maybe(Self::table)?;
        let mut strangers = Vec::new();
        for entry in table.iter().flat_map(|table| table.pairs::<Value, Value>()).take(1000) {
            match entry?.0 {
                Value::String(key) if keys.iter().any(|known| *key.as_bytes() == *known.as_bytes()) => {}
                Value::String(key) => strangers.push(fault::unknown("option", &key.to_string_lossy(), keys)),
                _ => strangers.push(format!("options need names, as in {{ {} = … }}", keys[0])),
            }
        }
        strangers.into_iter().min().map_or(Ok(Options(table)), |message| Err(Fault::new(message)))
    }

    pub fn triple(&self) -> Read<DVec3> {
        let limit = f64::from(limits::COORDINATE);
        let is_triple = self.value.as_table().is_some_and(|table| table.raw_len() == 3);
        let numbers = if is_triple { self.list(3, |item| item.within(-limit, limit))? } else { Vec::new() };
        numbers.try_into().map_or_else(|_| self.wrong("three numbers, as in { 0, 1, 0 }"), |n| Ok(DVec3::from_array(n)))
    }

    pub fn cell(&self) -> Read<Cell> {
        let cell = self.triple()?;
        if cell == cell.round() { Ok(cell.as_ivec3()) } else { self.wrong("three whole numbers") }
    }

    pub fn as_handle(&self) -> Option<Handle> {
        handle_of(&self.value)
    }

    pub fn handle(&self, kind: Kind) -> Read<usize> {
        let handle = self.as_handle().filter(|handle| handle.kind == kind);
        handle.map_or_else(|| self.wrong(with_article(kind.name())), |handle| Ok(handle.index as usize))
    }

    /// A mark's name, a cell, or a table with `at`, `face` and `part`.
    pub fn spot(&self) -> Read<Spot> {
        match &self.value {
            Value::String(_) => Ok(Spot::Mark(self.text()?)),
            Value::Table(table) if table.raw_len() > 0 => {
                Ok(Spot::Face { at: self.cell()?, face: Dir::PosY, part: None })
            }
            Value::Table(table) if table.pairs::<Value, Value>().flatten().any(|(_, value)| value.is_function()) => {
                Err(Fault::new("a mechanism was given for a node; call its functions with a dot, not a colon"))
            }
            Value::Table(_) => {
                let options = self.options(&["at", "face", "part"])?;
                let face = options.get("face").maybe(Self::dir)?.unwrap_or(Dir::PosY);
                Ok(Spot::Face { at: options.get("at").cell()?, face, part: options.get("part").maybe(Self::text)? })
            }
            _ => self.wrong("a mark's name, a cell or a node"),
        }
    }

    /// `room` is the one that names and cells are meant in.
    pub fn node(&self, scene: &Scene, room: RoomId) -> Read<NodeId> {
        match self.as_handle() {
            Some(Handle { kind: Kind::Node, index }) => Ok(NodeId(index)),
            _ => Ok(scene.node_in(room, &self.spot()?)?),
        }
    }

    pub fn part(&self, scene: &Scene, room: RoomId) -> Read<usize> {
        match self.value {
            Value::String(_) => Ok(scene.find_in(room, &scene.parts, &self.text()?)?),
            _ => self.handle(Kind::Part).or_else(|_| self.wrong("a part or its name")),
        }
    }
}
