//! Handles as Lua values, and the order of keys.

use std::cmp::Ordering;
use std::ffi::c_void;

use mlua::{IntoLua, LightUserData, Lua, Value};

use crate::sim::packed::Token;
use crate::sim::{Handle, Kind};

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
