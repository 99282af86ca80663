//! Noticing that play has changed a load-time variable, which no checkpoint would restore.

use std::ffi::{CStr, c_int};

use mlua::{Function, Lua, LuaString, Table, ffi};

use super::budget::Spy;
use super::host::Callback;
use super::kept::Kept;
use super::memory;
use super::sandbox::{Sandbox, our_chunk};
use super::snapshot::Snapshot;
use crate::fault::Fault;

const WATCHED: &CStr = c"tribar.watched";

pub(super) struct Guard {
    /// What `guard.lua` returns.
    helper: Table,
    /// One for each watched table and function.
    fingerprints: Vec<u64>,
    snapshot: Snapshot,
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
        let helpers: [(&str, ffi::lua_CFunction); 5] = [
            ("upvalue", upvalue),
            ("set_upvalue", set_upvalue),
            ("metatable_of", metatable_of),
            ("set_metatable", set_metatable),
            ("is_script", is_script),
        ];
        for (name, helper) in helpers {
            // SAFETY: only `guard.lua` calls them, with the arguments that they expect.
            native.set(name, unsafe { lua.create_c_function(helper) }?)?;
        }
        lua.set_named_registry_value(&WATCHED.to_string_lossy(), &kept.constants)?;
        let chunk = our_chunk(lua, "=(guard)", include_str!("guard.lua"))?;
        let helper: Table = chunk.call((native, &kept.roots, &kept.constants))?;
        let functions = lua.create_sequence_from(callbacks.iter().map(|callback| &callback.function))?;
        let purposes = lua.create_sequence_from(callbacks.iter().map(|callback| callback.purpose.as_str()))?;
        let (roots, names, owners): (Vec<LuaString>, Vec<LuaString>, Vec<LuaString>) =
            sandbox.call(&helper.get("survey")?, (kept.root_names.clone(), &sandbox.prelude, functions, purposes))?;
        let readable = |names: Vec<LuaString>| names.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>();
        kept.root_names = readable(roots);
        kept.seal()?;
        let fingerprints = (0..names.len()).map(|index| fingerprint_in(lua, index)).collect();
        let (names, owners) = (readable(names), readable(owners));
        Ok(Self { snapshot: snapshot(lua, names.len()), helper, fingerprints, names, owners, suspect: None })
    }

    /// Puts back whatever has changed, and complains of it. The budget must be disarmed.
    pub fn check(&mut self, lua: &Lua) -> Result<(), Fault> {
        // SAFETY: the list of watched objects keeps them alive.
        if unsafe { self.snapshot.matches() } {
            return Ok(());
        }
        let mut first = None;
        for index in 0..self.fingerprints.len() {
            if fingerprint_in(lua, index) != self.fingerprints[index] {
                let name: Option<LuaString> = self.helper.get::<Function>("repair")?.call(index + 1)?;
                first = first.or(name.map(|name| (index, name.to_string_lossy())));
            }
        }
        self.snapshot = snapshot(lua, self.fingerprints.len());
        let Some((index, name)) = first else { return Ok(()) };
        self.suspect = Some(index);
        Err(Fault::new(format!(
            "`{name}` was changed during play, but undo, reload and the solver restore only `level.state`; keep it there"
        )))
    }

    /// Something that notices the same change the moment that it happens again.
    pub fn spy(&mut self) -> Option<Spy> {
        let index = self.suspect.take()?;
        let clean = self.fingerprints[index];
        // SAFETY: a hook may use the stack, and the fingerprint raises no error.
        Some(Box::new(move |state| unsafe { fingerprint(state, index) } != clean))
    }
}

fn snapshot(lua: &Lua, objects: usize) -> Snapshot {
    let (state, mut snapshot) = (lua.state(), Snapshot::default());
    // SAFETY: no script is running, so upvalues are closed and the stack has room. The list keeps the objects alive.
    unsafe {
        ffi::lua_getfield(state, ffi::LUA_REGISTRYINDEX, WATCHED.as_ptr());
        for index in 1..=objects {
            let (kind, object) = (ffi::lua_rawgeti(state, -1, index as i64), ffi::lua_topointer(state, -1));
            match kind {
                ffi::LUA_TTABLE => snapshot.add_table(memory::Table::at(object)),
                _ => memory::upvalues(object).for_each(|slot| snapshot.add(std::slice::from_ref(&*slot))),
            }
            ffi::lua_pop(state, 1);
        }
        snapshot.take();
        ffi::lua_pop(state, 1);
    }
    snapshot
}

fn fingerprint_in(lua: &Lua, index: usize) -> u64 {
    // SAFETY: the state is alive, and the stack is left as it was.
    unsafe { fingerprint(lua.state(), index) }
}

/// Sums up the upvalues or entries of a watched object. Copies keep the old values alive, so an
/// address cannot be reused.
unsafe fn fingerprint(state: *mut ffi::lua_State, index: usize) -> u64 {
    // SAFETY: room is checked, and nothing here allocates or calls a metamethod.
    unsafe {
        let bits = |slot: c_int| {
            let kind = ffi::lua_type(state, slot);
            let bits = match kind {
                ffi::LUA_TNUMBER if ffi::lua_isinteger(state, slot) != 0 => !(ffi::lua_tointeger(state, slot) as u64),
                ffi::LUA_TNUMBER => ffi::lua_tonumber(state, slot).to_bits(),
                ffi::LUA_TBOOLEAN => ffi::lua_toboolean(state, slot) as u64,
                _ => ffi::lua_topointer(state, slot).addr() as u64,
            };
            mix(bits, kind as u64)
        };
        if ffi::lua_checkstack(state, 5) == 0 {
            return 0;
        }
        let (top, mut sum) = (ffi::lua_gettop(state), 0_u64);
        ffi::lua_getfield(state, ffi::LUA_REGISTRYINDEX, WATCHED.as_ptr());
        if ffi::lua_rawgeti(state, -1, index as i64 + 1) == ffi::LUA_TFUNCTION {
            let mut slot = 1;
            while !ffi::lua_getupvalue(state, -1, slot).is_null() {
                sum = mix(sum, bits(-1));
                ffi::lua_pop(state, 1);
                slot += 1;
            }
        } else {
            ffi::lua_pushnil(state);
            while ffi::lua_next(state, -2) != 0 {
                sum = sum.wrapping_add(mix(bits(-2), bits(-1)));
                ffi::lua_pop(state, 1);
            }
            if ffi::lua_getmetatable(state, -1) != 0 {
                sum = mix(sum, bits(-1));
            }
        }
        ffi::lua_settop(state, top);
        sum
    }
}

fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7344);
    (product >> 64) as u64 ^ product as u64
}

// What `guard.lua` needs of the debug library, which is not loaded.
// SAFETY, for each: the arguments are of the types that the calls into Lua need.

unsafe extern "C-unwind" fn upvalue(state: *mut ffi::lua_State) -> c_int {
    unsafe {
        let name = ffi::lua_getupvalue(state, 1, ffi::lua_tointeger(state, 2) as c_int);
        if name.is_null() {
            return 0;
        }
        ffi::lua_pushstring(state, name);
        ffi::lua_insert(state, -2);
    }
    2
}

unsafe extern "C-unwind" fn set_upvalue(state: *mut ffi::lua_State) -> c_int {
    unsafe { ffi::lua_setupvalue(state, 1, ffi::lua_tointeger(state, 2) as c_int) };
    0
}

unsafe extern "C-unwind" fn metatable_of(state: *mut ffi::lua_State) -> c_int {
    if unsafe { ffi::lua_getmetatable(state, 1) } == 0 {
        unsafe { ffi::lua_pushnil(state) };
    }
    1
}

unsafe extern "C-unwind" fn set_metatable(state: *mut ffi::lua_State) -> c_int {
    unsafe { ffi::lua_setmetatable(state, 1) };
    0
}

/// Whether a value is a function of the level or of a mechanism.
unsafe extern "C-unwind" fn is_script(state: *mut ffi::lua_State) -> c_int {
    unsafe {
        let mut record: ffi::lua_Debug = std::mem::zeroed();
        let is_lua = ffi::lua_isfunction(state, 1) != 0 && ffi::lua_iscfunction(state, 1) == 0;
        let is_script = is_lua
            && ffi::lua_getinfo(state, c">S".as_ptr(), &mut record) != 0
            && CStr::from_ptr(record.source) != c"=(prelude)";
        ffi::lua_pushboolean(state, is_script.into());
    }
    1
}
