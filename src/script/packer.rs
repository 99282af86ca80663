//! Turning Lua values into tokens, the same ones whatever a table's history.

use std::ops::Range;

use super::memory::{self, Content, Slot, Table};
use super::raw;
use super::snapshot::Snapshot;
use crate::fault::{self, Fault};
use crate::limits;
use crate::maps::FxHashMap;
use crate::sim::packed::{self, Token};

const TOO_BIG: &str = "is past the limit of 4 MiB for a level's state";
const TOO_DEEP: &str = "is nested too deep: the limit is 64 tables";
const _: () = assert!(limits::STATE_BYTES == 4 << 20 && limits::NESTING == 64);

/// The references in it hold from one `begin` until a script runs.
pub(super) struct Packer {
    pub bytes: Vec<u8>,
    /// The roots and the constants.
    pub known: FxHashMap<*const Table, Token<'static>>,
    /// That of the kept tables, which is anchored for as long as they are.
    metatable: *const Table,
    /// Each scalar in a table, and where it is among the bytes.
    scalars: Vec<(*const Slot, Range<usize>)>,
    /// Covers the tables and strings, but is not taken.
    pub snapshot: Snapshot,
    seen: FxHashMap<*const Table, Token<'static>>,
    fresh: u32,
    open: Vec<*const Table>,
    /// The entries of the open tables.
    entries: Vec<(Token<'static>, &'static Slot)>,
    /// Whether roots are roots, or are copied like any table.
    keeping: bool,
    /// On failure, the keys that lead to the fault, innermost first.
    path: Vec<String>,
}

impl Packer {
    pub fn new(metatable: *const Table) -> Self {
        let (bytes, known, scalars, snapshot, seen, open, entries, path) = Default::default();
        Self { bytes, known, metatable, scalars, snapshot, seen, fresh: 0, open, entries, keeping: false, path }
    }

    pub fn begin(&mut self, keeping: bool) {
        self.bytes.clear();
        self.scalars.clear();
        self.snapshot.clear();
        self.seen.clear();
        self.open.clear();
        self.entries.clear();
        self.path.clear();
        (self.fresh, self.keeping) = (0, keeping);
    }

    /// `name` is what messages call the value.
    pub fn add(&mut self, name: &str, value: Content<'static>) -> Result<(), Fault> {
        self.value(value).map_err(|problem| {
            let path: String = self.path.iter().rev().map(String::as_str).collect();
            Fault::new(format!("`{}` {problem}", fault::shorten(&format!("{name}{path}"), 120)))
        })
    }

    /// Makes the tables that were just packed hold other bytes, if those differ only in numbers, flags
    /// and handles. Else it leaves them partly changed. No script may have run since.
    pub unsafe fn patch(&self, mut wanted: &[u8]) -> bool {
        let mut done = 0;
        let is_alike = self.scalars.iter().all(|(slot, span)| {
            let between = &self.bytes[std::mem::replace(&mut done, span.end)..span.start];
            let rest = if between.is_empty() { Some(wanted) } else { wanted.strip_prefix(between) };
            rest.and_then(packed::take_token).is_some_and(|(token, rest)| {
                wanted = rest;
                // SAFETY: by the contract.
                unsafe { (**slot).set(token) }
            })
        });
        is_alike && *wanted == self.bytes[done..]
    }

    #[inline(always)]
    fn value(&mut self, value: Content<'static>) -> Result<(), &'static str> {
        match value {
            _ if self.bytes.len() > limits::STATE_BYTES => return Err(TOO_BIG),
            Content::Scalar(Token::Text(text)) if text.len() > limits::STATE_BYTES => return Err(TOO_BIG),
            Content::Scalar(token @ Token::Text(text)) => {
                // Another string can take the address of one that was dropped.
                // SAFETY: every text here is a Lua string's.
                self.snapshot.add_text(unsafe { memory::Text::holding(text) });
                token.write(&mut self.bytes);
            }
            Content::Scalar(token) => token.write(&mut self.bytes),
            Content::Table(table) => return self.table(table),
            Content::Other => {
                return Err("holds a function, which cannot be kept: keep a name, and look the function up by it");
            }
        }
        Ok(())
    }

    fn table(&mut self, table: &'static Table) -> Result<(), &'static str> {
        let address = std::ptr::from_ref(table);
        if self.open.contains(&address) {
            return Err("is a table that holds itself: a cycle cannot be kept");
        }
        let known = self.known.get(&address).filter(|known| self.keeping || matches!(known, Token::Handle(_)));
        match self.seen.get(&address).or(known).copied() {
            Some(token @ Token::Root(index, true)) => {
                token.write(&mut self.bytes);
                self.seen.insert(address, Token::Root(index, false));
            }
            Some(token) => {
                token.write(&mut self.bytes);
                return Ok(());
            }
            None => {
                self.fresh += 1;
                self.seen.insert(address, Token::Again(self.fresh));
            }
        }
        if self.open.len() >= limits::NESTING {
            return Err(TOO_DEEP);
        }
        match table.metatable.get() {
            none if none.is_null() && self.keeping => table.metatable.set(self.metatable),
            other if !other.is_null() && other != self.metatable => {
                return Err("has a metatable, which cannot be kept");
            }
            _ => {}
        }
        self.snapshot.add_table(table);
        self.open.push(address);
        self.members(table)?;
        self.open.pop();
        Ok(())
    }

    fn members(&mut self, table: &'static Table) -> Result<(), &'static str> {
        let (first_items, first, mut has_odd_keys) = (table.first_items(), self.entries.len(), false);
        table.each_entry(first_items.len(), |key, slot| match key {
            Content::Scalar(key) => self.entries.push((key, slot)),
            _ => has_odd_keys = true,
        });
        if has_odd_keys {
            return Err("has a table or a function for a key, which cannot be kept");
        }
        let entries = &mut self.entries[first..];
        entries.sort_unstable_by(|a, b| raw::order(&a.0, &b.0));
        let goes_on =
            |items, (key, _): &(Token, _)| items + i64::from(matches!(key, Token::Integer(at) if *at == items + 1));
        let items = entries.iter().fold(first_items.len() as i64, goes_on);
        let later_items = items as usize - first_items.len();
        if later_items > 0 {
            entries.sort_by_key(|(key, _)| !matches!(key, Token::Integer(at) if (1..=items).contains(at)));
        }
        Token::Table(items as u32, (entries.len() - later_items) as u32).write(&mut self.bytes);
        for (slot, index) in first_items.iter().zip(1..) {
            self.member(Token::Integer(index), slot)?;
        }
        for position in first..self.entries.len() {
            let (key, slot) = self.entries[position];
            if position >= first + later_items {
                self.value(Content::Scalar(key))?;
            }
            self.member(key, slot)?;
        }
        self.entries.truncate(first);
        Ok(())
    }

    #[inline(always)]
    fn member(&mut self, key: Token, slot: &'static Slot) -> Result<(), &'static str> {
        let (start, content) = (self.bytes.len(), slot.content());
        self.value(content).inspect_err(|_| self.blame(key))?;
        if let Content::Scalar(_) = content {
            self.scalars.push((slot, start..self.bytes.len()));
        }
        Ok(())
    }

    #[cold]
    fn blame(&mut self, key: Token) {
        self.path.push(match key {
            Token::Text(name) => format!(".{}", String::from_utf8_lossy(name)),
            Token::Integer(index) => format!("[{index}]"),
            _ => "[…]".to_owned(),
        });
    }
}
