//! A copy of the memory that some Lua tables and upvalues live in. While it matches, none has changed,
//! and comparing it is many times faster than asking Lua.
//!
//! The offsets are those of Lua 5.4's `lobject.h` on 64-bit machines. Elsewhere it never matches.

use std::ops::Range;

use mlua::ffi;

const IS_KNOWN_LAYOUT: bool = cfg!(target_pointer_width = "64");
const VALUE_BYTES: usize = 16;
const NODE_BYTES: usize = 24;

/// The start of a `Table`.
#[repr(C)]
struct Table {
    header: [u8; 10],
    flags: u8,
    log_of_nodes: u8,
    array_limit: u32,
    array: *const u8,
    nodes: *const u8,
    last_free: *const u8,
    metatable: *const u8,
}

/// From `log_of_nodes` to `metatable`. The bytes before are the collector's, and a cache.
const TABLE_SHAPE: Range<usize> = 11..size_of::<Table>();
/// The flag that says that the array's real size is the power of two above its limit.
const LIMIT_IS_A_HINT: u8 = 1 << 7;

/// The start of an `LClosure`, which its pointers to upvalues follow.
#[repr(C)]
struct Closure {
    header: [u8; 10],
    upvalues: u8,
    pointers: [*const u8; 2],
}

/// The start of an `UpVal`.
#[repr(C)]
struct Upvalue {
    header: [u8; 10],
    value: *const u8,
}

unsafe extern "C" {
    /// Lua leaves padding unwritten, which only C may read.
    fn memcmp(a: *const u8, b: *const u8, length: usize) -> std::ffi::c_int;
}

#[derive(Default)]
pub(super) struct Snapshot {
    /// A table's shape comes before its arrays, which are only read while it matches.
    regions: Vec<(*const u8, usize)>,
    copy: Vec<std::mem::MaybeUninit<u8>>,
}

impl Snapshot {
    /// Adds the table or the Lua function on top of the stack, which must outlive the snapshot.
    /// A function's upvalues must be closed.
    pub unsafe fn add(&mut self, state: *mut ffi::lua_State) {
        if !IS_KNOWN_LAYOUT {
            return;
        }
        // SAFETY: by the contract, and the layout above.
        unsafe {
            let object = ffi::lua_topointer(state, -1);
            if ffi::lua_type(state, -1) == ffi::LUA_TTABLE {
                let table = &*object.cast::<Table>();
                let limit = table.array_limit as usize;
                let length =
                    if table.flags & LIMIT_IS_A_HINT == 0 || limit == 0 { limit } else { limit.next_power_of_two() };
                self.keep(object.cast::<u8>().add(TABLE_SHAPE.start), TABLE_SHAPE.len());
                self.keep(table.array, length * VALUE_BYTES);
                self.keep(table.nodes, NODE_BYTES << table.log_of_nodes);
            } else {
                let first = object.cast::<Closure>().add(1).cast::<*const Upvalue>();
                for slot in 0..usize::from((*object.cast::<Closure>()).upvalues) {
                    self.keep((**first.add(slot)).value, VALUE_BYTES);
                }
            }
        }
    }

    unsafe fn keep(&mut self, start: *const u8, length: usize) {
        if length > 0 {
            self.regions.push((start, length));
            // SAFETY: the caller gives memory that Lua owns.
            self.copy.extend_from_slice(unsafe { std::slice::from_raw_parts(start.cast(), length) });
        }
    }

    pub fn matches(&self) -> bool {
        let mut copy = self.copy.as_ptr().cast::<u8>();
        // SAFETY: the objects are alive, and an array is where it was if its table's shape is.
        let is_same = |&(start, length): &(*const u8, usize)| unsafe {
            copy = copy.add(length);
            memcmp(start, copy.sub(length), length) == 0
        };
        IS_KNOWN_LAYOUT && self.regions.iter().all(is_same)
    }
}
