//! The C functions and the hook that Lua calls.
//!
//! SAFETY, for each `extern` function: Lua calls it with room for twenty values, it checks the types that it relies
//! on, and it owns nothing that an error's jump could leak.

use std::ffi::{CStr, c_int};
use std::rc::Rc;

use mlua::ffi::{self, lua_State};
use mlua::{Function, Lua, Table};

use super::stack::{Seen, push, seen};
use crate::script::handles::{handle_at, order};
use crate::sim::packed::Token;
use crate::sim::{CAMERA, Handle, Kind};

fn function(lua: &Lua, body: ffi::lua_CFunction) -> mlua::Result<Function> {
    // SAFETY: it is one of this file's, which all follow Lua's protocol.
    unsafe { lua.create_c_function(body) }
}

/// A table of the functions that the prelude and the guard need. No level can reach them.
pub fn natives(lua: &Lua) -> mlua::Result<Table> {
    let bodies: [(&str, ffi::lua_CFunction); 5] = [
        ("sorted_keys", sorted_keys),
        ("framed", framed),
        ("upvalue", upvalue),
        ("set_upvalue", set_upvalue),
        ("is_script", is_script),
    ];
    let table = lua.create_table()?;
    for (name, body) in bodies {
        table.set(name, function(lua, body)?)?;
    }
    Ok(table)
}

/// A table's scalar keys in order, and whether it has keys of other types.
unsafe extern "C-unwind" fn sorted_keys(state: *mut lua_State) -> c_int {
    // The keys are sorted in memory that Lua owns, and the table keeps their strings alive.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        let each_key = |visit: &mut dyn FnMut(Seen<'static>)| {
            ffi::lua_pushnil(state);
            while ffi::lua_next(state, 1) != 0 {
                visit(seen(state, -2));
                ffi::lua_pop(state, 1);
            }
        };
        let (mut room, mut written, mut others) = (0, 0, false);
        each_key(&mut |_| room += 1);
        let memory = ffi::lua_newuserdatauv(state, (room + 1) * size_of::<Token>(), 0).cast::<Token>();
        each_key(&mut |key| match key {
            Seen::Scalar(key) if written < room => {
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

/// Wraps a function in a C function, since a tail call of one keeps the caller's line.
unsafe extern "C-unwind" fn framed(state: *mut lua_State) -> c_int {
    unsafe extern "C-unwind" fn call(state: *mut lua_State) -> c_int {
        unsafe {
            ffi::lua_pushvalue(state, ffi::lua_upvalueindex(1));
            ffi::lua_insert(state, 1);
            ffi::lua_call(state, ffi::lua_gettop(state) - 1, 1);
        }
        1
    }
    unsafe {
        ffi::lua_settop(state, 1);
        ffi::lua_pushcclosure(state, call, 1);
    }
    1
}

/// Like `debug.getupvalue`.
unsafe extern "C-unwind" fn upvalue(state: *mut lua_State) -> c_int {
    unsafe {
        let name = ffi::lua_getupvalue(state, 1, ffi::luaL_checkinteger(state, 2) as c_int);
        if name.is_null() {
            return 0;
        }
        ffi::lua_pushstring(state, name);
        ffi::lua_insert(state, -2);
    }
    2
}

/// Like `debug.setupvalue`.
unsafe extern "C-unwind" fn set_upvalue(state: *mut lua_State) -> c_int {
    unsafe {
        ffi::lua_settop(state, 3);
        ffi::lua_setupvalue(state, 1, ffi::luaL_checkinteger(state, 2) as c_int);
    }
    0
}

/// Whether a value is a function of the level or of a mechanism.
unsafe extern "C-unwind" fn is_script(state: *mut lua_State) -> c_int {
    unsafe {
        ffi::lua_settop(state, 1);
        let mut record: ffi::lua_Debug = std::mem::zeroed();
        let is_lua = ffi::lua_isfunction(state, 1) != 0 && ffi::lua_iscfunction(state, 1) == 0;
        let is_script = is_lua
            && ffi::lua_getinfo(state, c">S".as_ptr(), &mut record) != 0
            && CStr::from_ptr(record.source) != c"=(prelude)";
        ffi::lua_pushboolean(state, is_script.into());
    }
    1
}

/// A `__len` that counts up to a table's first hole.
pub fn length_function(lua: &Lua) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn length(state: *mut lua_State) -> c_int {
        unsafe {
            ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
            let mut length = 0;
            while ffi::lua_rawgeti(state, 1, length + 1) != ffi::LUA_TNIL {
                ffi::lua_pop(state, 1);
                length += 1;
            }
            ffi::lua_pushinteger(state, length);
        }
        1
    }
    function(lua, length)
}

/// A function that returns a table of its caller's local variables, each in a table of its own.
pub fn locals_function(lua: &Lua) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn locals(state: *mut lua_State) -> c_int {
        unsafe {
            let (mut record, mut slot) = (std::mem::zeroed(), 1);
            ffi::lua_newtable(state);
            while ffi::lua_getstack(state, 1, &mut record) != 0 {
                let name = ffi::lua_getlocal(state, &record, slot);
                if name.is_null() {
                    break;
                }
                ffi::lua_createtable(state, 1, 0);
                ffi::lua_insert(state, -2);
                ffi::lua_rawseti(state, -2, 1);
                ffi::lua_setfield(state, -2, name);
                slot += 1;
            }
        }
        1
    }
    function(lua, locals)
}

/// An `__index` for handles. It looks in `methods`, a table for each kind, and else asks `slowly`.
pub fn method_finder(lua: &Lua, methods: Table, slowly: Function) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn find(state: *mut lua_State) -> c_int {
        unsafe {
            ffi::lua_settop(state, 2);
            // The camera is a figure with functions of its own.
            let this =
                handle_at(ffi::lua_touserdata(state, 1)).filter(|this| *this != Handle::new(Kind::Figure, CAMERA));
            let kind = this.map_or(0, |this| this.kind as i64 + 1);
            if ffi::lua_rawgeti(state, ffi::lua_upvalueindex(1), kind) == ffi::LUA_TTABLE {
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
    // SAFETY: the two values on the stack become the upvalues, and the first is a table.
    unsafe { lua.exec_raw((methods, slowly), |state| ffi::lua_pushcclosure(state, find, 2)) }
}

/// Is told now and then that a script is running.
pub trait Watchman: 'static {
    /// Returns whether the script must stop.
    fn look(&self, running: &Running) -> bool;
}

/// A script, as the hook finds it.
pub struct Running(*mut lua_State);

impl Running {
    /// The instructions between two looks.
    pub fn stride(&self) -> c_int {
        // SAFETY, for each method: a `Running` exists only inside the hook, where all these calls are allowed.
        unsafe { ffi::lua_gethookcount(self.0) }
    }

    pub fn set_stride(&self, stride: c_int) {
        unsafe { ffi::lua_sethook(self.0, Some(hook), ffi::LUA_MASKCOUNT, stride) }
    }

    pub fn kilobytes(&self) -> c_int {
        unsafe { ffi::lua_gc(self.0, ffi::LUA_GCCOUNT) }
    }

    /// Shows the chunk and the line of the few innermost calls, until `is_enough` says so.
    pub fn each_line(&self, mut is_enough: impl FnMut(&[u8], usize) -> bool) {
        unsafe {
            let mut record: ffi::lua_Debug = std::mem::zeroed();
            for level in 0..6 {
                if ffi::lua_getstack(self.0, level, &mut record) == 0 {
                    return;
                }
                ffi::lua_getinfo(self.0, c"Sl".as_ptr(), &mut record);
                if record.currentline > 0
                    && is_enough(CStr::from_ptr(record.source).to_bytes(), record.currentline as usize)
                {
                    return;
                }
            }
        }
    }
}

/// Gives a Lua state the one whom its hook tells.
pub fn watch_with(lua: &Lua, watchman: Rc<dyn Watchman>) {
    struct Owned(Box<Rc<dyn Watchman>>);
    assert!(lua.set_app_data(Owned(Box::new(watchman))).is_none(), "a Lua state has one watchman");
    let address: *const Rc<dyn Watchman> = &*lua.app_data_ref::<Owned>().expect("it was just set").0;
    // SAFETY: the extra space holds one pointer, and mlua does not use it. The state owns the box from now on.
    unsafe { *ffi::lua_getextraspace(lua.state()).cast() = address };
}

/// Calls the watchman after every so many instructions or, with 0, never. [`watch_with`] must have come first.
pub fn set_hook(lua: &Lua, stride: c_int) {
    let mask = if stride > 0 { ffi::LUA_MASKCOUNT } else { 0 };
    // SAFETY: setting a hook is allowed at any time, and the sandbox begins with `watch_with`.
    unsafe { ffi::lua_sethook(lua.state(), Some(hook), mask, stride) }
}

unsafe extern "C-unwind" fn hook(state: *mut lua_State, _: *mut ffi::lua_Debug) {
    unsafe {
        let watchman = &**ffi::lua_getextraspace(state).cast::<*const Rc<dyn Watchman>>();
        if watchman.look(&Running(state)) {
            ffi::lua_pushboolean(state, 0);
            ffi::lua_error(state);
        }
    }
}
