//! Packing the `level.state` tables into bytes, and putting them back in place.

use std::ffi::{c_int, c_void};

use mlua::{Lua, MultiValue, RegistryKey, Table, ffi};
use rustc_hash::FxHashMap;

use super::raw;
use crate::fault::{self, Fault};
use crate::limits;
use crate::sim::packed::{self, Token};
use crate::sim::{Handle, Kind};

/// Stack slots, while unpacking.
const ROOTS: c_int = 1;
const CONSTANTS: c_int = 2;
const METATABLE: c_int = 3;
const FIRST_FREE: c_int = 4;

pub(super) struct Kept {
    /// The states, and the tables in them that the level holds on to.
    pub roots: Table,
    pub root_names: Vec<String>,
    /// What the guard watches. These go into a state by reference.
    pub constants: Table,
    /// Gives kept tables a length that does not depend on their history.
    metatable: Table,
    /// `roots` and `metatable`, where a hook can find them.
    keys: [RegistryKey; 2],
    packer: Packer,
}

#[derive(Default)]
struct Packer {
    bytes: Vec<u8>,
    known: FxHashMap<*const c_void, Token<'static>>,
    seen: FxHashMap<*const c_void, Token<'static>>,
    fresh: u32,
    /// The stack slot of the kept tables' metatable.
    metatable: c_int,
    open: Vec<*const c_void>,
    /// The keys of the open tables, each with the slot of its value.
    keys: Vec<(Token<'static>, c_int)>,
    /// Whether roots are roots, or are copied like any table.
    keeping: bool,
    /// On failure, the keys that lead to the fault, innermost first.
    path: Vec<String>,
}

unsafe extern "C-unwind" fn length(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: only tables get this metamethod, and scripts cannot read it.
    unsafe { ffi::lua_pushinteger(state, raw::list_length(state, 1)) };
    1
}

impl Kept {
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        let metatable = lua.create_table()?;
        // SAFETY: the function follows Lua's protocol.
        metatable.set("__len", unsafe { lua.create_c_function(length) }?)?;
        metatable.set("__metatable", false)?;
        let (roots, constants) = (lua.create_table()?, lua.create_table()?);
        let keys = [lua.create_registry_value(&roots)?, lua.create_registry_value(&metatable)?];
        Ok(Self { roots, root_names: Vec::new(), constants, metatable, keys, packer: Packer::default() })
    }

    /// Takes note of the roots and constants, once they are all listed.
    pub fn seal(&mut self) -> mlua::Result<()> {
        for (constant, index) in self.constants.sequence_values::<mlua::Value>().zip(0..) {
            self.packer.known.insert(constant?.to_pointer(), Token::Handle(Handle::new(Kind::Constant, index)));
        }
        for (root, index) in self.roots.sequence_values::<Table>().zip(0..) {
            self.packer.known.insert(root?.to_pointer(), Token::Root(index, true));
        }
        Ok(())
    }

    pub fn pack(&mut self, lua: &Lua) -> Result<&[u8], Fault> {
        // SAFETY: the state is alive and owns the tables.
        unsafe { self.pack_in(lua.state()) }
    }

    /// Packs without raising a Lua error, so a hook may call it.
    pub unsafe fn pack_in(&mut self, state: *mut ffi::lua_State) -> Result<&[u8], Fault> {
        let packer = self.packer.begin(true);
        // SAFETY: room is checked, nothing allocates in Lua, and the stack is left as it was.
        let failure = unsafe {
            let top = ffi::lua_gettop(state);
            if ffi::lua_checkstack(state, 3) == 0 {
                return Err(Fault::new("stack overflow"));
            }
            ffi::lua_rawgeti(state, ffi::LUA_REGISTRYINDEX, self.keys[0].id().into());
            ffi::lua_rawgeti(state, ffi::LUA_REGISTRYINDEX, self.keys[1].id().into());
            packer.metatable = top + 2;
            let failure = (0..self.root_names.len()).find_map(|root| {
                ffi::lua_settop(state, top + 2);
                ffi::lua_rawgeti(state, top + 1, root as i64 + 1);
                Some((root, packer.value(state, top + 3).err()?))
            });
            ffi::lua_settop(state, top);
            failure
        };
        match failure {
            Some((root, problem)) => Err(self.packer.fault(&self.root_names[root], problem)),
            None => Ok(&self.packer.bytes),
        }
    }

    /// Packs values by value. `name` is what messages call them.
    pub fn pack_values(&mut self, lua: &Lua, name: &str, values: MultiValue) -> Result<&[u8], Fault> {
        let (count, packer) = (values.len() as c_int, self.packer.begin(false));
        let mut result = Ok(());
        packer.metatable = 1;
        // SAFETY: the closure owns nothing that an error's jump could leak.
        unsafe {
            lua.exec_raw::<()>((&self.metatable, values), |state| {
                result = (0..count).try_for_each(|index| packer.value(state, 2 + index));
                ffi::lua_settop(state, 0);
            })?;
        }
        result.map(|()| &self.packer.bytes[..]).map_err(|problem| self.packer.fault(name, problem))
    }

    /// Unpacks bytes, filling the tables in `roots`, or making them. Returns the values if asked.
    pub fn unpack(&self, lua: &Lua, bytes: &[u8], roots: &Table, wanted: bool) -> mlua::Result<MultiValue> {
        let mut reader = Reader { tokens: packed::tokens(bytes), fresh: 0 };
        // SAFETY: as in `pack_values`. Each value checks for its room on the stack.
        unsafe {
            lua.exec_raw((roots, &self.constants, &self.metatable), |state| {
                ffi::lua_newtable(state);
                while let Some(token) = reader.tokens.next() {
                    reader.value(state, token, 0);
                    ffi::lua_pop(state, c_int::from(!wanted));
                }
                ffi::lua_rotate(state, 1, -FIRST_FREE);
                ffi::lua_pop(state, FIRST_FREE);
            })
        }
    }
}

impl Packer {
    fn fault(&self, name: &str, problem: &str) -> Fault {
        let path: String = self.path.iter().rev().map(String::as_str).collect();
        Fault::new(format!("`{}` {problem}", fault::shorten(&format!("{name}{path}"), 120)))
    }

    fn begin(&mut self, keeping: bool) -> &mut Self {
        self.bytes.clear();
        self.seen.clear();
        self.open.clear();
        self.keys.clear();
        self.path.clear();
        (self.fresh, self.keeping) = (0, keeping);
        self
    }

    unsafe fn value(&mut self, state: *mut ffi::lua_State, slot: c_int) -> Result<(), &'static str> {
        if self.bytes.len() > limits::STATE_BYTES {
            return Err("is past the limit of 4 MiB for a level's state");
        }
        // SAFETY: `slot` is a valid absolute index.
        unsafe {
            match raw::scalar(state, slot) {
                Some(Token::Text(text)) if text.len() > limits::STATE_BYTES => {
                    return Err("is past the limit of 4 MiB for a level's state");
                }
                Some(token) => token.write(&mut self.bytes),
                None if ffi::lua_type(state, slot) == ffi::LUA_TTABLE => return self.table(state, slot),
                None => {
                    return Err("holds a function, which cannot be kept: keep a name, and look the function up by it");
                }
            }
        }
        Ok(())
    }

    unsafe fn table(&mut self, state: *mut ffi::lua_State, slot: c_int) -> Result<(), &'static str> {
        // SAFETY: `slot` holds a table, and the room for each push is checked. Keys stay on the
        // stack while their tokens are in use.
        unsafe {
            let table = ffi::lua_topointer(state, slot);
            if self.open.contains(&table) {
                return Err("is a table that holds itself: a cycle cannot be kept");
            }
            let known = self.known.get(&table).filter(|known| self.keeping || matches!(known, Token::Handle(_)));
            match self.seen.get(&table).or(known).copied() {
                Some(token @ Token::Root(index, true)) => {
                    token.write(&mut self.bytes);
                    self.seen.insert(table, Token::Root(index, false));
                }
                Some(token) => {
                    token.write(&mut self.bytes);
                    return Ok(());
                }
                None => {
                    self.fresh += 1;
                    self.seen.insert(table, Token::Again(self.fresh));
                }
            }
            if self.open.len() >= limits::NESTING || ffi::lua_checkstack(state, 4) == 0 {
                return Err("is nested too deep: the limit is 64 tables");
            }
            let (top, first_key) = (ffi::lua_gettop(state), self.keys.len());
            if ffi::lua_getmetatable(state, slot) == 0 && self.keeping {
                ffi::lua_pushvalue(state, self.metatable);
                ffi::lua_setmetatable(state, slot);
            } else if ffi::lua_gettop(state) > top && ffi::lua_rawequal(state, -1, self.metatable) == 0 {
                return Err("has a metatable, which cannot be kept");
            }
            ffi::lua_settop(state, top);
            let items = raw::list_length(state, slot);
            ffi::lua_pushnil(state);
            while ffi::lua_next(state, slot) != 0 {
                match raw::scalar(state, -2).ok_or("has a table or a function for a key, which cannot be kept")? {
                    Token::Integer(index) if (1..=items).contains(&index) => ffi::lua_pop(state, 1),
                    _ if ffi::lua_checkstack(state, 4) == 0 => return Err("has too many keys"),
                    key => {
                        self.keys.push((key, ffi::lua_gettop(state)));
                        ffi::lua_pushvalue(state, -2);
                    }
                }
            }
            self.keys[first_key..].sort_unstable_by(|a, b| raw::order(&a.0, &b.0));
            Token::Table(items as u32, (self.keys.len() - first_key) as u32).write(&mut self.bytes);
            self.open.push(table);
            for index in 1..=items {
                ffi::lua_rawgeti(state, slot, index);
                self.member(state, Token::Integer(index), ffi::lua_gettop(state))?;
                ffi::lua_pop(state, 1);
            }
            for position in first_key..self.keys.len() {
                let (key, value) = self.keys[position];
                key.write(&mut self.bytes);
                self.member(state, key, value)?;
            }
            self.open.pop();
            self.keys.truncate(first_key);
            ffi::lua_settop(state, top);
        }
        Ok(())
    }

    unsafe fn member(&mut self, state: *mut ffi::lua_State, key: Token, slot: c_int) -> Result<(), &'static str> {
        // SAFETY: passed on from the caller.
        unsafe { self.value(state, slot) }.inspect_err(|_| {
            self.path.push(match key {
                Token::Text(name) => format!(".{}", String::from_utf8_lossy(name)),
                Token::Integer(index) => format!("[{index}]"),
                _ => "[…]".to_owned(),
            });
        })
    }
}

struct Reader<T> {
    tokens: T,
    fresh: i64,
}

impl<'a, T: Iterator<Item = Token<'a>>> Reader<T> {
    /// Pushes one value. The slot `FIRST_FREE` lists the tables made so far.
    unsafe fn value(&mut self, state: *mut ffi::lua_State, token: Token, depth: usize) {
        // SAFETY: room is checked first, and only tables are indexed, whatever the bytes say.
        unsafe {
            ffi::luaL_checkstack(state, 6, std::ptr::null());
            match token {
                _ if depth > limits::NESTING => ffi::lua_pushnil(state),
                Token::Handle(Handle { kind: Kind::Constant, index }) => {
                    ffi::lua_rawgeti(state, CONSTANTS, i64::from(index) + 1);
                }
                Token::Again(number) => drop(ffi::lua_rawgeti(state, FIRST_FREE, number.into())),
                Token::Root(index, filled) => {
                    if ffi::lua_rawgeti(state, ROOTS, i64::from(index) + 1) != ffi::LUA_TTABLE {
                        ffi::lua_pop(state, 1);
                        self.make_table(state, ROOTS, i64::from(index) + 1, (0, 0));
                    }
                    if filled && let Some(Token::Table(items, keys)) = self.tokens.next() {
                        ffi::lua_pushnil(state);
                        while ffi::lua_next(state, -2) != 0 {
                            ffi::lua_copy(state, -2, -1);
                            ffi::lua_pushnil(state);
                            ffi::lua_rawset(state, -4);
                        }
                        self.fill(state, items, keys, depth);
                    }
                }
                Token::Table(items, keys) => {
                    self.fresh += 1;
                    self.make_table(state, FIRST_FREE, self.fresh, (items, keys));
                    self.fill(state, items, keys, depth);
                }
                scalar => raw::push(state, scalar),
            }
        }
    }

    unsafe fn make_table(&self, state: *mut ffi::lua_State, list: c_int, index: i64, (items, keys): (u32, u32)) {
        // SAFETY: the caller has checked for room.
        unsafe {
            ffi::lua_createtable(state, items.min(1024) as c_int, keys.min(1024) as c_int);
            ffi::lua_pushvalue(state, METATABLE);
            ffi::lua_setmetatable(state, -2);
            ffi::lua_pushvalue(state, -1);
            ffi::lua_rawseti(state, list, index);
        }
    }

    /// Fills the table on top. Handles of things that are gone have become nil, and are left out.
    unsafe fn fill(&mut self, state: *mut ffi::lua_State, items: u32, keys: u32, depth: usize) {
        // SAFETY: as in `value`.
        unsafe {
            let mut length = 0;
            for _ in 0..items {
                let Some(item) = self.tokens.next() else { return };
                self.value(state, item, depth + 1);
                length += 1;
                ffi::lua_rawseti(state, -2, length);
                length -= i64::from(item == Token::Nil);
            }
            for _ in 0..keys {
                let (Some(key), Some(value)) = (self.tokens.next(), self.tokens.next()) else { return };
                raw::push(state, key);
                self.value(state, value, depth + 1);
                if ffi::lua_isnil(state, -2) != 0 { ffi::lua_pop(state, 2) } else { ffi::lua_rawset(state, -3) }
            }
        }
    }
}
