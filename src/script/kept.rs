//! Packing the `level.state` tables into bytes, and putting them back in place.

use mlua::{Lua, MultiValue, Table, Value};
use smallvec::SmallVec;

use super::packer::{Packed, Packer};
use super::raw;
use super::snapshot::{Change, Item, Snapshot, is_same};
use crate::fault::Fault;
use crate::limits;
use crate::maps::FxHashMap;
use crate::sim::packed::{self, Token};
use crate::sim::{Handle, Kind};

pub(super) struct Kept {
    /// The states, and the tables in them that the level holds on to.
    pub roots: Table,
    pub root_names: Vec<String>,
    /// What the guard watches. These go into a state by reference.
    pub constants: Table,
    /// Gives kept tables a length that does not depend on their history.
    metatable: Table,
    /// The tokens of the roots and the constants, by address, once they are all listed.
    known: FxHashMap<usize, Token<'static>>,
    /// The kept tables, as they were when they were last packed or restored.
    snapshot: Snapshot,
    /// Their bytes when they were last packed whole. Only the scalars can have changed since.
    packed: Packed,
    bytes: Vec<u8>,
}

impl Kept {
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        let metatable = lua.create_table()?;
        metatable.set("__len", raw::length_function(lua)?)?;
        metatable.set("__metatable", false)?;
        let (roots, constants) = (lua.create_table()?, lua.create_table()?);
        let (root_names, known, snapshot, packed, bytes) = Default::default();
        Ok(Self { roots, root_names, constants, metatable, known, snapshot, packed, bytes })
    }

    /// Takes note of the roots and constants, once they are all listed.
    pub fn seal(&mut self) -> mlua::Result<()> {
        for (constant, index) in self.constants.sequence_values::<Value>().zip(0..) {
            self.known.insert(constant?.to_pointer().addr(), Token::Handle(Handle::new(Kind::Constant, index)));
        }
        for (root, index) in self.roots.sequence_values::<Table>().zip(0..) {
            self.known.insert(root?.to_pointer().addr(), Token::Root(index, true));
        }
        Ok(())
    }

    fn constant(&self, address: usize) -> Option<Token<'static>> {
        self.known.get(&address).copied().filter(|token| matches!(token, Token::Handle(_)))
    }

    pub fn pack(&mut self, lua: &Lua) -> Result<&[u8], Fault> {
        let roots = self.roots.sequence_values().collect::<mlua::Result<Vec<Table>>>()?;
        let mut snapshot = std::mem::take(&mut self.snapshot);
        snapshot.take(lua, lua.create_sequence_from(&roots)?, Some(&self.metatable), |table| {
            self.constant(table).is_some()
        })?;
        let known = |address| self.known.get(&address).copied();
        let mut packer = Packer::new(&snapshot, &known, self.metatable.to_pointer().addr());
        for (root, name) in roots.iter().zip(&self.root_names) {
            packer.add(name, Item::Table(root.to_pointer().addr()))?;
        }
        self.packed = packer.packed;
        self.snapshot = snapshot;
        Ok(&self.packed.bytes)
    }

    /// Packs the tables, unless they are sure to hold what they did when last packed or restored.
    pub fn pack_changes(&mut self, lua: &Lua) -> Result<Option<&[u8]>, Fault> {
        let change = if self.snapshot.is_usable() { self.snapshot.refresh(lua) } else { Change::Shape };
        if change == Change::None {
            return Ok(None);
        } else if change == Change::Scalars {
            self.splice();
            if self.bytes.len() <= limits::STATE_BYTES {
                return Ok(Some(&self.bytes));
            }
        }
        self.pack(lua).map(Some)
    }

    /// Makes the bytes from those of the last whole packing, and the scalars as they are now.
    fn splice(&mut self) {
        self.bytes.clear();
        let mut done = 0;
        for (entry, span) in &self.packed.scalars {
            if done < span.start {
                self.bytes.extend_from_slice(&self.packed.bytes[done..span.start]);
            }
            self.snapshot.token(self.snapshot.entries[*entry].value).unwrap_or(Token::Nil).write(&mut self.bytes);
            done = span.end;
        }
        self.bytes.extend_from_slice(&self.packed.bytes[done..]);
    }

    /// Says that a script may have changed the tables in any way.
    pub fn distrust(&mut self) {
        self.snapshot.forget();
    }

    /// Packs values by value. `name` is what messages call them.
    pub fn pack_values(&self, lua: &Lua, name: &str, values: &MultiValue) -> Result<Vec<u8>, Fault> {
        if values.is_empty() {
            return Ok(Vec::new());
        }
        let (mut snapshot, holder) = (Snapshot::default(), lua.create_sequence_from(values.iter())?);
        snapshot.take(lua, lua.create_sequence_from([holder])?, None, |table| self.constant(table).is_some())?;
        let mut items = vec![Item::Scalar(Token::Nil); values.len()];
        for entry in &snapshot.entries[snapshot.tables[0].entries.clone()] {
            if let Item::Scalar(Token::Integer(position)) = entry.key {
                items[position as usize - 1] = entry.value;
            }
        }
        let known = |address| self.constant(address);
        let mut packer = Packer::new(&snapshot, &known, self.metatable.to_pointer().addr());
        items.into_iter().try_for_each(|item| packer.add(name, item))?;
        Ok(packer.packed.bytes)
    }

    /// Makes the roots hold what some bytes say. Since a script last ran, they must have been packed or distrusted.
    pub fn restore(&mut self, lua: &Lua, bytes: &[u8]) -> mlua::Result<()> {
        match self.differing_scalars(bytes) {
            Some(changes) => self.snapshot.set(lua, &changes),
            None => {
                self.distrust();
                self.unpack(lua, bytes, &self.roots, false).map(drop)
            }
        }
    }

    /// The entries that must change for the tables to hold some bytes, unless those have another shape.
    fn differing_scalars<'a>(&self, mut wanted: &'a [u8]) -> Option<SmallVec<[(usize, Token<'a>); 8]>> {
        let (mut changes, mut done) = (self.snapshot.is_usable().then(SmallVec::new)?, 0);
        for (entry, span) in &self.packed.scalars {
            if done < span.start {
                wanted = wanted.strip_prefix(&self.packed.bytes[done..span.start])?;
            }
            let (token, rest) = packed::take_token(wanted)?;
            match token {
                Token::Nil | Token::Table(..) | Token::Again(_) | Token::Root(..) => return None,
                Token::Handle(Handle { kind: Kind::Constant, .. }) => return None,
                _ if is_same(self.snapshot.token(self.snapshot.entries[*entry].value)?, token) => {}
                _ => changes.push((*entry, token)),
            }
            wanted = rest;
            done = span.end;
        }
        (*wanted == self.packed.bytes[done..]).then_some(changes)
    }

    /// Unpacks bytes, filling the tables in `roots`, or making them. Returns the values if asked.
    pub fn unpack(&self, lua: &Lua, bytes: &[u8], roots: &Table, wanted: bool) -> mlua::Result<MultiValue> {
        raw::unpack(lua, bytes, [roots, &self.constants, &self.metatable], wanted)
    }
}
