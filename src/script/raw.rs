//! Using Lua's stack directly, for the paths that run on every tick.

use std::cmp::Ordering;
use std::ffi::{c_int, c_void};

use mlua::{IntoLua, LightUserData, Lua, Value, ffi};

use super::memory::{self, Content};
use crate::sim::packed::Token;
use crate::sim::{CAMERA, Handle, Kind};

const KIND_SHIFT: u32 = 27;

/// A handle is a light userdata, so that it costs nothing, and equal handles are the same value.
pub(super) fn pointer(handle: Handle) -> *mut c_void {
    std::ptr::without_provenance_mut((handle.kind as usize + 1) << KIND_SHIFT | handle.index as usize)
}

pub(super) fn handle_at(pointer: *const c_void) -> Option<Handle> {
    let kind = *Kind::ALL.get((pointer.addr() >> KIND_SHIFT).checked_sub(1)?)?;
    Some(Handle::new(kind, pointer.addr() & ((1 << KIND_SHIFT) - 1)))
}

pub(super) fn handle_of(value: &Value) -> Option<Handle> {
    if let Value::LightUserData(data) = value { handle_at(data.0) } else { None }
}

impl IntoLua for Handle {
    fn into_lua(self, _: &Lua) -> mlua::Result<Value> {
        Ok(Value::LightUserData(LightUserData(pointer(self))))
    }
}

/// Pushes a scalar, or nil for any other token. The stack must have room.
pub(super) unsafe fn push(state: *mut ffi::lua_State, token: Token) {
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

/// The order of keys: numbers, strings, booleans, handles.
#[inline]
pub(super) fn order(a: &Token, b: &Token) -> Ordering {
    if let (Token::Text(a), Token::Text(b)) = (a, b) {
        return a.first().cmp(&b.first()).then_with(|| a.cmp(b));
    }
    let number = |token: &Token| match *token {
        Token::Integer(number) => Some(number as f64),
        Token::Float(number) => Some(number),
        _ => None,
    };
    let by_size = number(a).zip(number(b)).map_or(Ordering::Equal, |(a, b)| a.total_cmp(&b));
    by_size.then_with(|| a.partial_cmp(b).unwrap_or(Ordering::Equal))
}

/// A Lua function: a table's scalar keys in order, and whether it has keys of other types.
pub(super) unsafe extern "C-unwind" fn sorted_keys(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: the keys are sorted in memory that Lua owns, so an error leaks nothing. The table
    // keeps their strings alive.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        let table = memory::Table::at(ffi::lua_topointer(state, 1));
        let (mut room, mut written, mut others) = (0, 0, false);
        table.each_entry(0, |_, _| room += 1);
        let memory = ffi::lua_newuserdatauv(state, (room + 1) * size_of::<Token>(), 0).cast::<Token>();
        memory::Table::at(ffi::lua_topointer(state, 1)).each_entry(0, |key, _| match key {
            Content::Scalar(key) if written < room => {
                memory.add(written).write(key);
                written += 1;
            }
            _ => others = true,
        });
        let keys = std::slice::from_raw_parts_mut(memory, written);
        keys.sort_unstable_by(order);
        ffi::lua_createtable(state, written as c_int, 0);
        for (key, index) in keys.iter().zip(1..) {
            push(state, *key);
            ffi::lua_rawseti(state, -2, index);
        }
        ffi::lua_pushboolean(state, others.into());
        2
    }
}

/// A Lua function that wraps another in a C function, since a tail call of one keeps the caller's line.
pub(super) unsafe extern "C-unwind" fn framed(state: *mut ffi::lua_State) -> c_int {
    unsafe extern "C-unwind" fn call(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: a C function has room for one more value, and nothing here has a destructor.
        unsafe {
            ffi::lua_pushvalue(state, ffi::lua_upvalueindex(1));
            ffi::lua_insert(state, 1);
            ffi::lua_call(state, ffi::lua_gettop(state) - 1, 1);
        }
        1
    }
    // SAFETY: the prelude gives it one argument.
    unsafe { ffi::lua_pushcclosure(state, call, 1) };
    1
}

/// An `__index` for handles. It looks in `methods`, a table for each kind, and else asks `slowly`.
pub(super) fn method_finder(lua: &Lua, methods: mlua::Table, slowly: mlua::Function) -> mlua::Result<mlua::Function> {
    unsafe extern "C-unwind" fn find(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: a metamethod gets two arguments and has room for these values. Nothing here has a destructor.
        unsafe {
            // The camera is a figure with functions of its own.
            let this =
                handle_at(ffi::lua_touserdata(state, 1)).filter(|this| *this != Handle::new(Kind::Figure, CAMERA));
            if ffi::lua_rawgeti(state, ffi::lua_upvalueindex(1), this.map_or(0, |this| this.kind as i64 + 1))
                == ffi::LUA_TTABLE
            {
                ffi::lua_pushvalue(state, 2);
                if ffi::lua_rawget(state, -2) != ffi::LUA_TNIL {
                    return 1;
                }
            }
            for index in [ffi::lua_upvalueindex(2), 1, 2] {
                ffi::lua_pushvalue(state, index);
            }
            ffi::lua_call(state, 2, 1);
        }
        1
    }
    // SAFETY: the two values on the stack become the upvalues.
    unsafe { lua.exec_raw((methods, slowly), |state| ffi::lua_pushcclosure(state, find, 2)) }
}

/// Makes a list of handles, several times faster than setting each item through mlua.
pub(super) fn handle_list(
    lua: &Lua,
    length: usize,
    mut handles: impl Iterator<Item = Handle>,
) -> mlua::Result<mlua::Table> {
    // SAFETY: `exec_raw` leaves room for the table, and the closure owns nothing to leak.
    unsafe {
        lua.exec_raw((), |state| {
            ffi::lua_createtable(state, length as c_int, 0);
            let mut slots = memory::Table::at(ffi::lua_topointer(state, -1)).array().iter();
            handles.by_ref().for_each(|handle| _ = slots.next().map(|slot| slot.set(Token::Handle(handle))));
        })
    }
}
