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

/// The variants are in the order in which keys are sorted.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum Token<'a> {
    Nil,
    Integer(i64),
    Float(f64),
    Text(&'a [u8]),
    Flag(bool),
    Handle(Handle),
    /// A table follows: so many list items, then so many keys, each with its value.
    Table(u32, u32),
    /// A table met before, by its number.
    Again(u32),
    /// A table that is restored in place, and whether its content follows.
    Root(u32, bool),
}

impl Token<'_> {
    pub fn write(&self, bytes: &mut Vec<u8>) {
        postcard::to_io(self, bytes).expect("a Vec takes any token");
    }
}

/// Reads tokens until the bytes end or make no sense.
pub fn tokens(mut bytes: &[u8]) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        let (token, rest) = postcard::take_from_bytes(bytes).ok()?;
        bytes = rest;
        Some(token)
    })
}

/// Replaces each handle, with nil where `twin` has none.
pub fn translate(bytes: &[u8], mut twin: impl FnMut(Handle) -> Option<Handle>) -> Vec<u8> {
    let mut translated = Vec::with_capacity(bytes.len());
    for token in tokens(bytes) {
        match token {
            Token::Handle(handle) => twin(handle).map_or(Token::Nil, Token::Handle),
            other => other,
        }
        .write(&mut translated);
    }
    translated
}
