//! Lua's tables as they lie in memory, which is many times faster to read than to ask Lua about.
//!
//! The types mirror `lobject.h` of Lua 5.4, which is compiled in. A reference to one holds only while
//! its object is alive and no script runs.

use std::cell::Cell;
use std::ffi::{c_int, c_uint, c_void};
use std::mem::MaybeUninit;

use super::raw;
use crate::sim::packed::Token;
use crate::sim::{Handle, Kind};

const FALSE: u8 = 1;
const TRUE: u8 = 17;
const POINTER: u8 = 2;
const INTEGER: u8 = 3;
const FLOAT: u8 = 19;
const SHORT_STRING: u8 = 64 + 4;
const LONG_STRING: u8 = 64 + 20;
const TABLE: u8 = 64 + 5;
/// The flag that says that an array's real size is the power of two above its limit.
const LIMIT_IS_A_HINT: u8 = 1 << 7;

/// `CommonHeader`. What follows it begins right after its last byte.
#[repr(C, packed)]
struct Header(*const c_void, [u8; 2]);

#[repr(C)]
#[derive(Clone, Copy)]
union Payload {
    pointer: *const c_void,
    integer: i64,
    float: f64,
    unset: MaybeUninit<u8>,
}

/// `TValue`.
#[repr(C)]
pub(super) struct Slot {
    payload: Cell<Payload>,
    tag: Cell<u8>,
}

#[repr(C)]
pub(super) struct Node {
    value: Cell<Payload>,
    tag: Cell<u8>,
    key_tag: u8,
    next: c_int,
    key: Payload,
}

/// `TString`.
#[repr(C)]
pub(super) struct Text {
    header: Header,
    extra: u8,
    short_length: u8,
    hash: c_uint,
    long_length: MaybeUninit<usize>,
}

#[repr(C)]
pub(super) struct Table {
    header: Header,
    flags: u8,
    log_of_nodes: u8,
    array_limit: c_uint,
    array: *const Slot,
    nodes: *const Node,
    /// Null while the table has no nodes of its own.
    last_free: *const Node,
    pub metatable: Cell<*const Table>,
}

/// `LClosure`, which its pointers to upvalues follow.
#[repr(C)]
struct Closure {
    header: Header,
    upvalues: u8,
    pointers: [*const c_void; 2],
}

/// The start of an `UpVal`.
#[repr(C)]
struct Upvalue {
    header: Header,
    value: *const Slot,
}

#[derive(Clone, Copy)]
pub(super) enum Content<'a> {
    Scalar(Token<'a>),
    Table(&'a Table),
    Other,
}

/// The tag must be the payload's.
#[inline(always)]
unsafe fn content<'a>(tag: u8, payload: Payload) -> Content<'a> {
    // SAFETY: by the contract.
    unsafe {
        Content::Scalar(match tag {
            INTEGER => Token::Integer(payload.integer),
            FLOAT => Token::Float(payload.float),
            FALSE | TRUE => Token::Flag(tag == TRUE),
            SHORT_STRING | LONG_STRING => Token::Text((*payload.pointer.cast::<Text>()).bytes()),
            POINTER if let Some(handle) = raw::handle_at(payload.pointer) => Token::Handle(handle),
            TABLE => return Content::Table(Table::at(payload.pointer)),
            _ => return Content::Other,
        })
    }
}

impl Content<'_> {
    /// The value must outlive the result.
    pub unsafe fn of(value: &mlua::Value) -> Self {
        use mlua::Value;
        Self::Scalar(match value {
            Value::Nil => Token::Nil,
            Value::Boolean(flag) => Token::Flag(*flag),
            Value::Integer(number) => Token::Integer(*number),
            Value::Number(number) => Token::Float(*number),
            // SAFETY: by the contract. Lua never moves an object.
            Value::String(text) => Token::Text(unsafe { &*std::ptr::from_ref(&*text.as_bytes()) }),
            Value::Table(table) => return Self::Table(unsafe { Table::at(table.to_pointer()) }),
            other => return raw::handle_of(other).map_or(Self::Other, |handle| Self::Scalar(Token::Handle(handle))),
        })
    }
}

impl Text {
    /// The bytes must be all those of a Lua string.
    pub unsafe fn holding(bytes: &[u8]) -> &Self {
        // SAFETY: they follow it, in memory that C has handed out.
        unsafe { &*std::ptr::with_exposed_provenance(bytes.as_ptr().addr() - size_of::<Self>()) }
    }

    pub fn bytes(&self) -> &[u8] {
        let start = std::ptr::with_exposed_provenance(std::ptr::from_ref(self).addr() + size_of::<Self>());
        // SAFETY: as above. Only a short string has a short length, and only a long one sets the other.
        unsafe {
            let length =
                if self.short_length == u8::MAX { self.long_length.assume_init() } else { self.short_length.into() };
            std::slice::from_raw_parts(start, length)
        }
    }
}

impl Slot {
    fn is_nil(&self) -> bool {
        self.tag.get() & 15 == 0
    }

    #[inline(always)]
    pub fn content(&self) -> Content<'_> {
        // SAFETY: they are one value.
        unsafe { content(self.tag.get(), self.payload.get()) }
    }

    /// Gives an entry another value, unless the collector would have to hear of the change.
    #[inline]
    pub fn set(&self, token: Token) -> bool {
        let (tag, payload) = match token {
            _ if let SHORT_STRING | LONG_STRING = self.tag.get() => {
                return matches!(self.content(), Content::Scalar(now) if now == token);
            }
            Token::Integer(integer) => (INTEGER, Payload { integer }),
            Token::Float(float) => (FLOAT, Payload { float }),
            Token::Flag(flag) => (if flag { TRUE } else { FALSE }, Payload { integer: 0 }),
            Token::Handle(Handle { kind: Kind::Constant, .. }) => return false,
            Token::Handle(handle) => (POINTER, Payload { pointer: raw::pointer(handle) }),
            _ => return false,
        };
        self.tag.set(tag);
        self.payload.set(payload);
        true
    }
}

impl Table {
    /// The pointer must be one that Lua gave for a table.
    pub unsafe fn at<'a>(pointer: *const c_void) -> &'a Self {
        // SAFETY: by the contract.
        unsafe { &*pointer.cast() }
    }

    #[inline]
    pub fn array(&self) -> &[Slot] {
        let limit = self.array_limit as usize;
        let length = if self.flags & LIMIT_IS_A_HINT == 0 { limit } else { limit.next_power_of_two() };
        // SAFETY: this is how Lua finds the size.
        if self.array.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(self.array, length) } }
    }

    #[inline]
    pub fn nodes(&self) -> &[Node] {
        // SAFETY: as above.
        if self.last_free.is_null() {
            &[]
        } else {
            unsafe { std::slice::from_raw_parts(self.nodes, 1 << self.log_of_nodes) }
        }
    }

    /// The array up to its first nil. The list may go on among the other entries.
    #[inline]
    pub fn first_items(&self) -> &[Slot] {
        let array = self.array();
        &array[..array.iter().position(Slot::is_nil).unwrap_or(array.len())]
    }

    /// Visits each key with its value, but for the first slots of the array.
    #[inline]
    pub fn each_entry<'a>(&'a self, skipped: usize, mut visit: impl FnMut(Content<'a>, &'a Slot)) {
        for (slot, index) in self.array()[skipped..].iter().zip(skipped as i64 + 1..).filter(|item| !item.0.is_nil()) {
            visit(Content::Scalar(Token::Integer(index)), slot);
        }
        for node in self.nodes() {
            // SAFETY: a node begins with its value, and its key is alive unless that is nil.
            unsafe {
                let slot = &*std::ptr::from_ref(node).cast::<Slot>();
                if !slot.is_nil() {
                    visit(content(node.key_tag, node.key), slot);
                }
            }
        }
    }
}

/// The pointer must be one that Lua gave for a function written in Lua.
pub(super) unsafe fn upvalues(function: *const c_void) -> impl Iterator<Item = *const Slot> {
    let closure = function.cast::<Closure>();
    // SAFETY: by the contract.
    unsafe {
        let first = closure.add(1).cast::<*const Upvalue>();
        (0..usize::from((*closure).upvalues)).map(move |index| (**first.add(index)).value)
    }
}
