//! Calling Lua, and reading and writing its tables, on its stack.
//!
//! An error in Lua jumps over Rust's frames. So whatever can raise one, which is whatever allocates, runs
//! in a protected call, and in frames that own nothing.

use std::ffi::c_int;

use mlua::ffi::{self, lua_State};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, MultiValue, Table, Value};

use crate::limits;
use crate::script::handles::{handle_at, pointer};
use crate::sim::packed::{self, Token};
use crate::sim::{Handle, Kind};

/// A value on the stack.
#[derive(Clone, Copy)]
pub enum Seen<'a> {
    Scalar(Token<'a>),
    /// With its address.
    Table(usize),
    Other(usize),
}

/// The slot must hold a value, and a string there must stay alive for `'a`.
#[inline(always)]
pub(super) unsafe fn seen<'a>(state: *mut lua_State, slot: c_int) -> Seen<'a> {
    // SAFETY: each value is read as the type that it has, so nothing is converted or allocated.
    unsafe {
        Seen::Scalar(match ffi::lua_type(state, slot) {
            ffi::LUA_TNUMBER if ffi::lua_isinteger(state, slot) != 0 => Token::Integer(ffi::lua_tointeger(state, slot)),
            ffi::LUA_TNUMBER => Token::Float(ffi::lua_tonumber(state, slot)),
            ffi::LUA_TSTRING => {
                let mut length = 0;
                let start = ffi::lua_tolstring(state, slot, &mut length);
                Token::Text(std::slice::from_raw_parts(start.cast(), length))
            }
            ffi::LUA_TBOOLEAN => Token::Flag(ffi::lua_toboolean(state, slot) != 0),
            ffi::LUA_TNIL => Token::Nil,
            ffi::LUA_TTABLE => return Seen::Table(ffi::lua_topointer(state, slot).addr()),
            ffi::LUA_TLIGHTUSERDATA if let Some(handle) = handle_at(ffi::lua_touserdata(state, slot)) => {
                Token::Handle(handle)
            }
            _ => return Seen::Other(ffi::lua_topointer(state, slot).addr()),
        })
    }
}

/// Pushes a scalar, or nil for any other token. The stack must have room, and a text can raise an error.
pub(super) unsafe fn push(state: *mut lua_State, token: Token) {
    // SAFETY: by the contract.
    unsafe {
        match token {
            Token::Flag(flag) => ffi::lua_pushboolean(state, flag.into()),
            Token::Integer(number) => ffi::lua_pushinteger(state, number),
            Token::Float(number) => ffi::lua_pushnumber(state, number),
            Token::Text(text) => drop(ffi::lua_pushlstring(state, text.as_ptr().cast(), text.len())),
            Token::Handle(handle) => ffi::lua_pushlightuserdata(state, pointer(handle)),
            _ => ffi::lua_pushnil(state),
        }
    }
}

/// Is shown the content of objects. It must not use Lua, which could free the texts that it is shown.
pub trait Visitor {
    /// An entry of a table, or an upvalue with its number. Returns whether a table here is to be walked too.
    fn entry(&mut self, key: Seen, value: Seen) -> bool;
    /// The end of an object, with the addresses of itself and of its metatable, or 0.
    fn end(&mut self, address: usize, metatable: usize);
}

/// Shows a visitor the object on top of the stack, and pops it. There must be room for four more values.
/// `append` is called with a table on top that the visitor has asked for, and must leave it there.
#[inline(always)]
unsafe fn visit(state: *mut lua_State, kind: c_int, visitor: &mut impl Visitor, mut append: impl FnMut()) {
    // SAFETY: a table is not changed while it is traversed, and each text is on the stack while it is shown.
    unsafe {
        let (address, mut metatable) = (ffi::lua_topointer(state, -1).addr(), 0);
        if kind == ffi::LUA_TTABLE {
            ffi::lua_pushnil(state);
            while ffi::lua_next(state, -2) != 0 {
                if visitor.entry(seen(state, -2), seen(state, -1)) {
                    append();
                }
                ffi::lua_pop(state, 1);
            }
            if ffi::lua_getmetatable(state, -1) != 0 {
                metatable = ffi::lua_topointer(state, -1).addr();
                ffi::lua_pop(state, 1);
            }
        } else {
            let mut number = 1;
            while !ffi::lua_getupvalue(state, -1, number).is_null() {
                visitor.entry(Seen::Scalar(Token::Integer(number.into())), seen(state, -1));
                ffi::lua_pop(state, 1);
                number += 1;
            }
        }
        visitor.end(address, metatable);
        ffi::lua_pop(state, 1);
    }
}

/// Shows a visitor the tables and functions at some positions of a list, counted from 0.
pub fn walk(lua: &Lua, list: &Table, positions: std::ops::Range<usize>, visitor: &mut impl Visitor) {
    // SAFETY: room is checked, nothing here allocates, and the stack is left as it was.
    lua.exec_raw_lua(|lua| unsafe {
        let state = lua.state();
        assert!(ffi::lua_checkstack(state, 6) != 0 && lua.push(list).is_ok(), "Lua's stack has room for six values");
        for position in positions {
            visit(state, ffi::lua_rawgeti(state, -1, position as i64 + 1), visitor, || {});
        }
        ffi::lua_pop(state, 1);
    });
}

/// Walks a list of tables to its end, while adding those that the visitor asks for. With a `metatable`, each
/// table that has none is given it first.
pub fn walk_and_extend(
    lua: &Lua,
    list: &Table,
    metatable: Option<&Table>,
    visitor: &mut impl Visitor,
) -> mlua::Result<()> {
    // SAFETY: `exec_raw` protects the call, and its frames own nothing. Setting a metatable leaves entries alone.
    unsafe {
        lua.exec_raw((list, metatable), |state| {
            ffi::luaL_checkstack(state, 6, std::ptr::null());
            let (mut done, mut length) = (0, ffi::lua_rawlen(state, 1) as i64);
            while done < length && ffi::lua_rawgeti(state, 1, done + 1) == ffi::LUA_TTABLE {
                if ffi::lua_getmetatable(state, -1) == 0 {
                    ffi::lua_pushvalue(state, 2);
                }
                ffi::lua_setmetatable(state, -2);
                visit(state, ffi::LUA_TTABLE, visitor, || {
                    length += 1;
                    ffi::lua_pushvalue(state, -1);
                    ffi::lua_rawseti(state, 1, length);
                });
                done += 1;
            }
            ffi::lua_settop(state, 0);
        })
    }
}

/// Sets entries of the tables in a list. Each is a table's position, a key that is not nil, and a value.
pub fn set_entries(lua: &Lua, list: &Table, entries: &[(usize, Token, Token)]) -> mlua::Result<()> {
    // SAFETY: `exec_raw` protects the call and leaves room for three values. Only tables are indexed.
    unsafe {
        lua.exec_raw(list, |state| {
            for (position, key, value) in entries {
                if ffi::lua_rawgeti(state, 1, *position as i64 + 1) == ffi::LUA_TTABLE {
                    push(state, *key);
                    push(state, *value);
                    ffi::lua_rawset(state, -3);
                }
                ffi::lua_pop(state, 1);
            }
            ffi::lua_settop(state, 0);
        })
    }
}

/// Makes a list of handles, several times faster than setting each item through mlua.
pub fn handle_list(lua: &Lua, length: usize, handles: &mut impl Iterator<Item = Handle>) -> mlua::Result<Table> {
    // SAFETY: `exec_raw` protects the call and leaves room for two values, and the iterator is only borrowed.
    unsafe {
        lua.exec_raw((), |state| {
            ffi::lua_createtable(state, length as c_int, 0);
            let mut position = 0;
            handles.for_each(|handle| {
                position += 1;
                ffi::lua_pushlightuserdata(state, pointer(handle));
                ffi::lua_rawseti(state, -2, position);
            });
        })
    }
}

/// Calls a function with `trace` for its message handler. The inner error is the value that was raised.
pub fn call<R: FromLuaMulti>(
    lua: &Lua,
    trace: &Function,
    function: &Function,
    arguments: impl IntoLuaMulti,
) -> mlua::Result<Result<R, Value>> {
    // SAFETY: room is checked, Lua's errors end in the protected call, and the stack is left as it was.
    lua.exec_raw_lua(|lua| unsafe {
        let (state, top) = (lua.state(), ffi::lua_gettop(lua.state()));
        let outcome = in_c_locale(|| {
            if ffi::lua_checkstack(state, 8) == 0 {
                return Ok(Err(Value::Nil));
            }
            lua.push(trace)?;
            lua.push(function)?;
            match ffi::lua_pcall(state, arguments.push_into_stack_multi(lua)?, ffi::LUA_MULTRET, top + 1) {
                ffi::LUA_OK if ffi::lua_checkstack(state, 2) == 0 => Ok(Err(Value::Nil)),
                ffi::LUA_OK => R::from_stack_multi(ffi::lua_gettop(state) - top - 1, lua).map(Ok),
                _ => lua.pop().map(Err),
            }
        });
        ffi::lua_settop(state, top);
        outcome
    })
}

/// Lua asks the C library about letters, their order and the decimal point. The window's toolkit sets
/// the process's locale for the sake of typing, so scripts run with their thread in the plain C locale.
#[cfg(unix)]
fn in_c_locale<T>(work: impl FnOnce() -> T) -> T {
    use std::sync::LazyLock;

    /// The address of a locale that is never freed.
    static C_LOCALE: LazyLock<usize> = LazyLock::new(|| {
        // SAFETY: the name is a C string. With no base, the categories that are not named are C's too.
        unsafe { libc::newlocale(libc::LC_CTYPE_MASK, c"C".as_ptr(), std::ptr::null_mut()) }.expose_provenance()
    });
    // SAFETY: the locale lives for ever, and a null one changes nothing.
    let before = unsafe { libc::uselocale(std::ptr::with_exposed_provenance_mut(*C_LOCALE)) };
    let result = work();
    // SAFETY: this is the locale that the thread had.
    unsafe { libc::uselocale(before) };
    result
}

/// Elsewhere, nothing sets the process's locale.
#[cfg(not(unix))]
fn in_c_locale<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Stack slots, while unpacking.
const ROOTS: c_int = 1;
const CONSTANTS: c_int = 2;
const METATABLE: c_int = 3;
const FIRST_FREE: c_int = 4;

/// Unpacks any bytes. `tables` are the list of roots, which are filled or made, the list of constants, and the
/// metatable for new tables. Returns the values if they are `wanted`.
pub fn unpack(lua: &Lua, bytes: &[u8], tables: [&Table; 3], wanted: bool) -> mlua::Result<MultiValue> {
    let mut reader = Reader { tokens: packed::tokens(bytes), fresh: 0 };
    // SAFETY: `exec_raw` protects the call, and the reader is only borrowed. The tables are in their slots.
    unsafe {
        lua.exec_raw((tables[0], tables[1], tables[2]), |state| {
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

/// Its methods must run in the protected call of [`unpack`].
struct Reader<T> {
    tokens: T,
    fresh: i64,
}

impl<'a, T: Iterator<Item = Token<'a>>> Reader<T> {
    /// Pushes one value. The slot `FIRST_FREE` lists the tables made so far.
    unsafe fn value(&mut self, state: *mut lua_State, token: Token, depth: usize) {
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
                scalar => push(state, scalar),
            }
        }
    }

    unsafe fn make_table(&self, state: *mut lua_State, list: c_int, index: i64, (items, keys): (u32, u32)) {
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
    unsafe fn fill(&mut self, state: *mut lua_State, items: u32, keys: u32, depth: usize) {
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
                push(state, key);
                self.value(state, value, depth + 1);
                if ffi::lua_isnil(state, -2) != 0 { ffi::lua_pop(state, 2) } else { ffi::lua_rawset(state, -3) }
            }
        }
    }
}
