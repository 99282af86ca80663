//! Packing the `level.state` tables into bytes, and putting them back in place.

use std::ffi::c_int;

use mlua::{Lua, MultiValue, Table, Value, ffi};

use super::memory::{self, Content};
use super::packer::Packer;
use super::raw;
use crate::fault::Fault;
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
    /// The roots, once they are all listed.
    sealed: Vec<*const memory::Table>,
    packer: Packer,
    /// Whether the tables lie in memory as they did when they were last packed.
    is_as_packed: bool,
}

unsafe extern "C-unwind" fn length(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: only tables get this metamethod, and scripts cannot read it.
    unsafe {
        let mut length = memory::Table::at(ffi::lua_topointer(state, 1)).first_items().len() as i64;
        while ffi::lua_rawgeti(state, 1, length + 1) != ffi::LUA_TNIL {
            ffi::lua_pop(state, 1);
            length += 1;
        }
        ffi::lua_pushinteger(state, length);
    }
    1
}

impl Kept {
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        let metatable = lua.create_table()?;
        // SAFETY: the function follows Lua's protocol.
        metatable.set("__len", unsafe { lua.create_c_function(length) }?)?;
        metatable.set("__metatable", false)?;
        let (roots, constants) = (lua.create_table()?, lua.create_table()?);
        let packer = Packer::new(metatable.to_pointer().cast());
        Ok(Self {
            roots,
            root_names: Vec::new(),
            constants,
            metatable,
            sealed: Vec::new(),
            packer,
            is_as_packed: false,
        })
    }

    /// Takes note of the roots and constants, once they are all listed.
    pub fn seal(&mut self) -> mlua::Result<()> {
        for (constant, index) in self.constants.sequence_values::<Value>().zip(0..) {
            self.packer.known.insert(constant?.to_pointer().cast(), Token::Handle(Handle::new(Kind::Constant, index)));
        }
        for (root, index) in self.roots.sequence_values::<Table>().zip(0..) {
            let root = root?.to_pointer().cast();
            self.sealed.push(root);
            self.packer.known.insert(root, Token::Root(index, true));
        }
        Ok(())
    }

    /// Makes no call into Lua, so a hook may use it.
    pub fn pack(&mut self) -> Result<&[u8], Fault> {
        self.is_as_packed = false;
        self.packer.begin(true);
        for (root, name) in self.sealed.iter().zip(&self.root_names) {
            // SAFETY: `roots` keeps it alive.
            self.packer.add(name, Content::Table(unsafe { &**root }))?;
        }
        Ok(&self.packer.bytes)
    }

    /// Packs the tables, unless they are sure to hold what they did when last packed or restored.
    pub fn pack_changes(&mut self) -> Result<Option<&[u8]>, Fault> {
        // SAFETY: the snapshot is taken whenever the flag is set, straight after a packing.
        unsafe {
            if self.is_as_packed && self.packer.snapshot.matches() {
                return Ok(None);
            }
            self.pack()?;
            self.packer.snapshot.take();
        }
        self.is_as_packed = true;
        Ok(Some(&self.packer.bytes))
    }

    /// Says that a script may have changed the tables in any way.
    pub fn distrust(&mut self) {
        self.is_as_packed = false;
    }

    /// Packs values by value. `name` is what messages call them.
    pub fn pack_values(&mut self, name: &str, values: &MultiValue) -> Result<&[u8], Fault> {
        self.is_as_packed = false;
        self.packer.begin(false);
        for value in values {
            // SAFETY: the values outlive the packing.
            self.packer.add(name, unsafe { Content::of(value) })?;
        }
        Ok(&self.packer.bytes)
    }

    /// Makes the roots hold what some bytes say. Since a script last ran, they must have been packed or distrusted.
    pub fn restore(&mut self, lua: &Lua, bytes: &[u8]) -> mlua::Result<()> {
        // SAFETY: by the contract, the tables are where they were.
        unsafe {
            self.is_as_packed = self.is_as_packed && self.packer.patch(bytes);
            if self.is_as_packed {
                self.packer.snapshot.take();
                return Ok(());
            }
        }
        self.unpack(lua, bytes, &self.roots, false).map(drop)
    }

    /// Unpacks bytes, filling the tables in `roots`, or making them. Returns the values if asked.
    pub fn unpack(&self, lua: &Lua, bytes: &[u8], roots: &Table, wanted: bool) -> mlua::Result<MultiValue> {
        let mut reader = Reader { tokens: packed::tokens(bytes), fresh: 0 };
        // SAFETY: the closure owns nothing that an error's jump could leak. Each value checks for its room.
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
