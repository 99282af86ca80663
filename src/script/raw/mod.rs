//! All use of Lua's C API, for what mlua does not offer or is too slow at. Everything here is safe to call.

mod functions;
mod stack;

pub(super) use functions::{Running, Watchman, natives, set_hook, watch_with};
pub(super) use functions::{length_function, locals_function, method_finder};
pub(super) use stack::{Seen, Visitor, call, handle_list, set_entries, unpack, walk, walk_and_extend};
