//! Turning a snapshot of Lua's tables into tokens, the same ones whatever a table's history.

use std::ops::Range;

use super::handles::order;
use super::snapshot::{Item, Snapshot};
use crate::fault::{self, Fault};
use crate::limits;
use crate::maps::FxHashMap;
use crate::sim::packed::Token;

const TOO_BIG: &str = "is past the limit of 4 MiB for a level's state";
const TOO_DEEP: &str = "is nested too deep: the limit is 64 tables";
const _: () = assert!(limits::STATE_BYTES == 4 << 20 && limits::NESTING == 64);

#[derive(Default)]
pub(super) struct Packed {
    pub bytes: Vec<u8>,
    /// Each entry that has a scalar for its value, and where that is among the bytes.
    pub scalars: Vec<(usize, Range<usize>)>,
}

pub(super) struct Packer<'a> {
    snapshot: &'a Snapshot,
    /// The tokens of the constants and the roots, by address.
    known: &'a dyn Fn(usize) -> Option<Token<'static>>,
    /// The address of the one metatable that a table may have.
    metatable: usize,
    pub packed: Packed,
    seen: FxHashMap<usize, Token<'static>>,
    fresh: u32,
    open: Vec<usize>,
    /// On failure, the keys that lead to the fault, innermost first.
    path: Vec<String>,
}

impl<'a> Packer<'a> {
    pub fn new(snapshot: &'a Snapshot, known: &'a dyn Fn(usize) -> Option<Token<'static>>, metatable: usize) -> Self {
        let (packed, seen, open, path) = Default::default();
        Self { snapshot, known, metatable, packed, seen, fresh: 0, open, path }
    }

    /// `name` is what messages call the value.
    pub fn add(&mut self, name: &str, value: Item) -> Result<(), Fault> {
        self.value(value).map_err(|problem| {
            let path: String = self.path.iter().rev().map(String::as_str).collect();
            Fault::new(format!("`{}` {problem}", fault::shorten(&format!("{name}{path}"), 120)))
        })
    }

    fn value(&mut self, value: Item) -> Result<(), &'static str> {
        match (value, self.snapshot.token(value)) {
            _ if self.snapshot.is_cut_short => return Err(TOO_BIG),
            (_, Some(token)) => token.write(&mut self.packed.bytes),
            (Item::Table(address), _) => self.table(address)?,
            _ => return Err("holds a function, which cannot be kept: keep a name, and look the function up by it"),
        }
        if self.packed.bytes.len() > limits::STATE_BYTES { Err(TOO_BIG) } else { Ok(()) }
    }

    fn table(&mut self, address: usize) -> Result<(), &'static str> {
        if self.open.contains(&address) {
            return Err("is a table that holds itself: a cycle cannot be kept");
        }
        match self.seen.get(&address).copied().or_else(|| (self.known)(address)) {
            Some(token @ Token::Root(index, true)) => {
                token.write(&mut self.packed.bytes);
                self.seen.insert(address, Token::Root(index, false));
            }
            Some(token) => {
                token.write(&mut self.packed.bytes);
                return Ok(());
            }
            None => {
                self.fresh += 1;
                self.seen.insert(address, Token::Again(self.fresh));
            }
        }
        let table = &self.snapshot.tables[self.snapshot.positions[&address]];
        if self.open.len() >= limits::NESTING {
            return Err(TOO_DEEP);
        } else if ![0, self.metatable].contains(&table.metatable) {
            return Err("has a metatable, which cannot be kept");
        }
        self.open.push(address);
        self.members(table.entries.clone())?;
        self.open.pop();
        Ok(())
    }

    fn members(&mut self, entries: Range<usize>) -> Result<(), &'static str> {
        let snapshot = self.snapshot;
        let keyed: Option<Vec<_>> =
            entries.map(|entry| Some((snapshot.token(snapshot.entries[entry].key)?, entry))).collect();
        let mut keyed = keyed.ok_or("has a table or a function for a key, which cannot be kept")?;
        keyed.sort_unstable_by(|a, b| order(&a.0, &b.0));
        let items = keyed.iter().fold(0, |items, (key, _)| items + i64::from(*key == Token::Integer(items + 1)));
        keyed.sort_by_key(|(key, _)| !matches!(key, Token::Integer(at) if (1..=items).contains(at)));
        Token::Table(items as u32, keyed.len() as u32 - items as u32).write(&mut self.packed.bytes);
        for ((key, entry), position) in keyed.into_iter().zip(0..) {
            if position >= items {
                key.write(&mut self.packed.bytes);
            }
            let (start, value) = (self.packed.bytes.len(), snapshot.entries[entry].value);
            self.value(value).inspect_err(|_| self.blame(key))?;
            if snapshot.token(value).is_some() {
                self.packed.scalars.push((entry, start..self.packed.bytes.len()));
            }
        }
        Ok(())
    }

    fn blame(&mut self, key: Token) {
        self.path.push(match key {
            Token::Text(name) => format!(".{}", String::from_utf8_lossy(name)),
            Token::Integer(index) => format!("[{index}]"),
            _ => "[…]".to_owned(),
        });
    }
}
