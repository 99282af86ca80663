//! Noticing that play has changed a load-time variable, which no checkpoint would restore.

use std::ops::Range;

use mlua::{Function, Lua, LuaString, Table};

use super::budget::Spy;
use super::handles::pointer;
use super::host::Callback;
use super::kept::Kept;
use super::raw::{self, Seen, Visitor};
use super::sandbox::{Sandbox, our_chunk};
use crate::fault::Fault;
use crate::sim::packed::Token;

pub(super) struct Guard {
    /// What `guard.lua` returns.
    pub helper: Table,
    watched: Table,
    /// One for each watched table and function.
    fingerprints: Vec<u64>,
    /// The path by which each was reached, such as `GEARS.slow`.
    pub names: Vec<String>,
    /// The handler or rule that leads to each, which tells equal paths apart.
    pub owners: Vec<String>,
    /// The first object that the last check found changed.
    suspect: Option<usize>,
}

impl Guard {
    /// Starts watching all that the callbacks can reach, and completes the list of roots.
    pub fn new(sandbox: &Sandbox, kept: &mut Kept, callbacks: &[Callback]) -> Result<Self, Fault> {
        let (lua, native) = (&sandbox.lua, &sandbox.native);
        let set_metatable = |_: &Lua, (table, metatable): (Table, Option<Table>)| table.set_metatable(metatable);
        native.set("set_metatable", lua.create_function(set_metatable)?)?;
        let chunk = our_chunk(lua, "=(guard)", include_str!("guard.lua"))?;
        let helper: Table = chunk.call((native, &kept.roots, &kept.constants))?;
        let functions = lua.create_sequence_from(callbacks.iter().map(|callback| &callback.function))?;
        let purposes = lua.create_sequence_from(callbacks.iter().map(|callback| callback.purpose.as_str()))?;
        let (roots, names, owners): (Vec<LuaString>, Vec<LuaString>, Vec<LuaString>) =
            sandbox.call(&helper.get("survey")?, (kept.root_names.clone(), &sandbox.prelude, functions, purposes))?;
        let readable = |names: Vec<LuaString>| names.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>();
        kept.root_names = readable(roots);
        kept.seal()?;
        let (watched, fingerprints) = (kept.constants.clone(), fingerprints(lua, &kept.constants, 0..names.len()));
        let (names, owners) = (readable(names), readable(owners));
        Ok(Self { helper, watched, fingerprints, names, owners, suspect: None })
    }

    /// Puts back whatever has changed, and complains of it. The budget must be disarmed.
    pub fn check(&mut self, lua: &Lua) -> Result<(), Fault> {
        let (now, mut first) = (fingerprints(lua, &self.watched, 0..self.fingerprints.len()), None);
        for index in (0..now.len()).filter(|index| now[*index] != self.fingerprints[*index]) {
            let name: Option<LuaString> = self.helper.get::<Function>("repair")?.call(index + 1)?;
            first = first.or(name.map(|name| (index, name.to_string_lossy())));
        }
        let Some((index, name)) = first else { return Ok(()) };
        self.suspect = Some(index);
        Err(Fault::new(format!(
            "`{name}` was changed during play, but undo, reload and the solver restore only `level.state`; keep it there"
        )))
    }

    /// Something that notices the same change the moment that it happens again.
    pub fn spy(&mut self, lua: &Lua) -> Option<Spy> {
        let index = self.suspect.take()?;
        let (lua, watched, clean) = (lua.weak(), self.watched.clone(), self.fingerprints[index]);
        Some(Box::new(move || fingerprints(&lua.upgrade(), &watched, index..index + 1) != [clean]))
    }
}

/// Sums up the upvalues or entries of objects, whatever their order. The guard's copies keep the old values
/// alive, so an address cannot be reused.
#[derive(Default)]
struct Fingerprints {
    sums: Vec<u64>,
    current: u64,
}

fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7344);
    (product >> 64) as u64 ^ product as u64
}

impl Visitor for Fingerprints {
    #[inline(always)]
    fn entry(&mut self, key: Seen, value: Seen) -> bool {
        let bits = |seen| match seen {
            Seen::Scalar(Token::Integer(number)) => mix(number as u64, 1),
            Seen::Scalar(Token::Float(number)) => mix(number.to_bits(), 2),
            Seen::Scalar(Token::Flag(flag)) => mix(flag.into(), 3),
            Seen::Scalar(Token::Handle(handle)) => mix(pointer(handle).addr() as u64, 4),
            Seen::Scalar(Token::Text(text)) => mix(text.as_ptr().addr() as u64, 5),
            Seen::Scalar(_) => 0,
            Seen::Table(address) | Seen::Other(address) => mix(address as u64, 6),
        };
        self.current = self.current.wrapping_add(mix(bits(key), bits(value)));
        false
    }

    fn end(&mut self, _: usize, metatable: usize) {
        self.sums.push(mix(std::mem::take(&mut self.current), metatable as u64));
    }
}

fn fingerprints(lua: &Lua, watched: &Table, positions: Range<usize>) -> Vec<u64> {
    let mut fingerprints = Fingerprints { sums: Vec::with_capacity(positions.len()), current: 0 };
    raw::walk(lua, watched, positions, &mut fingerprints);
    fingerprints.sums
}
