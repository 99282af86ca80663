//! A level's own data as the simulation holds it: a stream of tokens that it never interprets.

use serde::{Deserialize, Serialize};

/// The kinds of things that a script can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    Node,
    Part,
    Joint,
    Control,
    Actor,
    /// A prop or, at index 0, the camera.
    Figure,
    Timer,
    /// A table made while loading, which can no longer change.
    Constant,
}

impl Kind {
    pub const ALL: [Self; 8] =
        [Self::Node, Self::Part, Self::Joint, Self::Control, Self::Actor, Self::Figure, Self::Timer, Self::Constant];

    pub fn name(self) -> &'static str {
        ["node", "part", "joint", "control", "actor", "prop", "timer", "table"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Handle {
    pub kind: Kind,
    pub index: u32,
}

impl Handle {
    pub fn new(kind: Kind, index: usize) -> Self {
        Self { kind, index: index as u32 }
    }
}

/// The variants are in the order in which keys are sorted. A wide tag makes copies fast.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[repr(u64)]
pub enum Token<'a> {
    Nil,
    Integer(i64),
    Float(f64),
    Text(#[serde(serialize_with = "in_one_piece")] &'a [u8]),
    Flag(bool),
    Handle(Handle),
    /// A table follows: so many list items, then so many keys, each with its value.
    Table(u32, u32),
    /// A table met before, by its number.
    Again(u32),
    /// A table that is restored in place, and whether its content follows.
    Root(u32, bool),
}

/// Serde would write bytes one by one.
fn in_one_piece<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

/// Appends byte by byte, which for the few of a token is faster than copying.
struct Tail<'a>(&'a mut Vec<u8>);

impl postcard::ser_flavors::Flavor for Tail<'_> {
    type Output = ();

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

impl Token<'_> {
    #[inline(always)]
    pub fn write(&self, bytes: &mut Vec<u8>) {
        postcard::serialize_with_flavor(self, Tail(bytes)).expect("a Vec takes any token");
    }
}

/// The first token, and the bytes after it.
#[inline]
pub fn take_token(bytes: &[u8]) -> Option<(Token<'_>, &[u8])> {
    postcard::take_from_bytes(bytes).ok()
}

/// Reads tokens until the bytes end or make no sense.
pub fn tokens(mut bytes: &[u8]) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        let token;
        (token, bytes) = take_token(bytes)?;
        Some(token)
    })
}

/// The bytes of each whole value, one after another.
pub fn values(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (start, mut due) = (bytes, 1_u64);
        while due > 0 {
            let token;
            (token, bytes) = take_token(bytes)?;
            due = match token {
                Token::Table(items, keys) => due - 1 + u64::from(items) + 2 * u64::from(keys),
                Token::Root(_, true) => due,
                _ => due - 1,
            };
        }
        Some(&start[..start.len() - bytes.len()])
    })
}

/// Replaces each handle, with nil where `matching` has none.
pub fn translate(bytes: &[u8], mut matching: impl FnMut(Handle) -> Option<Handle>) -> Vec<u8> {
    let mut translated = Vec::with_capacity(bytes.len());
    for token in tokens(bytes) {
        match token {
            Token::Handle(handle) => matching(handle).map_or(Token::Nil, Token::Handle),
            other => other,
        }
        .write(&mut translated);
    }
    translated
}
