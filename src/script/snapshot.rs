//! A copy of the content of some Lua tables, which is quick to bring up to date while only their scalars change.

use std::ops::Range;

use mlua::{Lua, Table};

use super::raw::{self, Seen, Visitor};
use crate::limits;
use crate::maps::FxHashMap;
use crate::sim::packed::Token;

/// A key or a value.
#[derive(Clone, Copy)]
pub(super) enum Item {
    /// Never a text.
    Scalar(Token<'static>),
    /// Its start and end in the snapshot's texts.
    Text(usize, usize),
    /// With its address.
    Table(usize),
    Other,
}

pub(super) struct Entry {
    pub key: Item,
    pub value: Item,
    /// Its table's position.
    pub table: usize,
}

pub(super) struct Copied {
    pub metatable: usize,
    pub entries: Range<usize>,
}

/// How tables differ from their snapshot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    None,
    Scalars,
    /// The snapshot is useless now.
    Shape,
}

#[derive(Default)]
pub(super) struct Snapshot {
    pub tables: Vec<Copied>,
    /// The position of each table, by its address.
    pub positions: FxHashMap<usize, usize>,
    /// Those of each table, in the order in which Lua has them.
    pub entries: Vec<Entry>,
    texts: Vec<u8>,
    /// The tables themselves, which this keeps alive, so that no other can take an address.
    list: Option<Table>,
    /// Whether there was more than a state can hold, so that some is missing.
    pub is_cut_short: bool,
}

/// Whether two scalars are the same, to the bit.
#[inline(always)]
pub(super) fn is_same(a: Token, b: Token) -> bool {
    match (a, b) {
        (Token::Integer(a), Token::Integer(b)) => a == b,
        (Token::Float(a), Token::Float(b)) => a.to_bits() == b.to_bits(),
        _ => a == b,
    }
}

impl Snapshot {
    /// Copies the tables in a list, and all that are in them but for those that `is_constant` picks by address.
    /// The list is this snapshot's from now on. A table without a metatable gets `metatable`.
    pub fn take(
        &mut self,
        lua: &Lua,
        list: Table,
        metatable: Option<&Table>,
        is_constant: impl Fn(usize) -> bool,
    ) -> mlua::Result<()> {
        self.tables.clear();
        self.positions.clear();
        self.entries.clear();
        self.texts.clear();
        self.is_cut_short = false;
        for (table, position) in list.sequence_values::<Table>().zip(0..) {
            self.positions.insert(table?.to_pointer().addr(), position);
        }
        raw::walk_and_extend(lua, &list, metatable, &mut Copier { snapshot: self, is_constant })?;
        self.list = Some(list);
        Ok(())
    }

    /// Looks at the tables again, and takes over the scalars that have changed.
    pub fn refresh(&mut self, lua: &Lua) -> Change {
        let Some(list) = self.list.take() else { return Change::Shape };
        let (tables, mut comparer) =
            (0..self.tables.len(), Comparer { snapshot: self, entry: 0, table: 0, change: Change::None });
        raw::walk(lua, &list, tables, &mut comparer);
        let change = comparer.change;
        self.list = Some(list).filter(|_| change != Change::Shape);
        change
    }

    /// Gives entries other scalars, here and in Lua.
    pub fn set(&mut self, lua: &Lua, changes: &[(usize, Token)]) -> mlua::Result<()> {
        let write = |&(entry, value): &(usize, _)| {
            Some((self.entries[entry].table, self.token(self.entries[entry].key)?, value))
        };
        let writes: smallvec::SmallVec<[_; 8]> = changes.iter().filter_map(write).collect();
        self.list.iter().try_for_each(|list| raw::set_entries(lua, list, &writes))?;
        drop(writes);
        for &(entry, value) in changes {
            self.entries[entry].value = self.item(Seen::Scalar(value));
        }
        Ok(())
    }

    /// Whether it is worth bringing up to date. Texts that were replaced pile up in it.
    pub fn is_usable(&self) -> bool {
        self.list.is_some() && self.texts.len() <= limits::STATE_BYTES
    }

    pub fn forget(&mut self) {
        self.list = None;
    }

    #[inline(always)]
    pub fn token(&self, item: Item) -> Option<Token<'_>> {
        match item {
            Item::Scalar(token) => Some(token),
            Item::Text(start, end) => Some(Token::Text(&self.texts[start..end])),
            Item::Table(_) | Item::Other => None,
        }
    }

    fn item(&mut self, seen: Seen) -> Item {
        Item::Scalar(match seen {
            Seen::Scalar(Token::Text(text)) => {
                self.is_cut_short |= self.texts.len() + text.len() > 2 * limits::STATE_BYTES;
                let start = self.texts.len();
                self.texts.extend(if self.is_cut_short { &[] } else { text });
                return Item::Text(start, self.texts.len());
            }
            Seen::Scalar(Token::Integer(number)) => Token::Integer(number),
            Seen::Scalar(Token::Float(number)) => Token::Float(number),
            Seen::Scalar(Token::Flag(flag)) => Token::Flag(flag),
            Seen::Scalar(Token::Handle(handle)) => Token::Handle(handle),
            Seen::Scalar(_) => Token::Nil,
            Seen::Table(address) => return Item::Table(address),
            Seen::Other(_) => return Item::Other,
        })
    }

    #[inline(always)]
    fn matches(&self, item: Item, seen: Seen) -> bool {
        match (item, seen) {
            (Item::Table(was), Seen::Table(is)) => was == is,
            (_, Seen::Scalar(is)) => self.token(item).is_some_and(|was| is_same(was, is)),
            _ => false,
        }
    }
}

struct Copier<'a, F> {
    snapshot: &'a mut Snapshot,
    is_constant: F,
}

impl<F: Fn(usize) -> bool> Visitor for Copier<'_, F> {
    fn entry(&mut self, key: Seen, value: Seen) -> bool {
        let snapshot = &mut *self.snapshot;
        // Each entry takes two bytes at least.
        snapshot.is_cut_short |= snapshot.entries.len() > limits::STATE_BYTES / 2;
        if snapshot.is_cut_short {
            return false;
        }
        let entry = Entry { key: snapshot.item(key), value: snapshot.item(value), table: snapshot.tables.len() };
        snapshot.entries.push(entry);
        let Seen::Table(address) = value else { return false };
        let is_new = !(self.is_constant)(address) && !snapshot.positions.contains_key(&address);
        if is_new {
            snapshot.positions.insert(address, snapshot.positions.len());
        }
        is_new
    }

    fn end(&mut self, _: usize, metatable: usize) {
        let start = self.snapshot.tables.last().map_or(0, |before| before.entries.end);
        self.snapshot.tables.push(Copied { metatable, entries: start..self.snapshot.entries.len() });
    }
}

struct Comparer<'a> {
    snapshot: &'a mut Snapshot,
    entry: usize,
    table: usize,
    change: Change,
}

impl Visitor for Comparer<'_> {
    #[inline(always)]
    fn entry(&mut self, key: Seen, value: Seen) -> bool {
        let snapshot = &mut *self.snapshot;
        match snapshot.entries.get(self.entry).filter(|entry| snapshot.matches(entry.key, key)) {
            Some(entry) if snapshot.matches(entry.value, value) => {}
            Some(entry) if snapshot.token(entry.value).is_some() && matches!(value, Seen::Scalar(_)) => {
                snapshot.entries[self.entry].value = snapshot.item(value);
                self.change = self.change.max(if snapshot.is_cut_short { Change::Shape } else { Change::Scalars });
            }
            _ => self.change = Change::Shape,
        }
        self.entry += 1;
        false
    }

    fn end(&mut self, _: usize, metatable: usize) {
        let table = &self.snapshot.tables[self.table];
        if (table.entries.end, table.metatable) != (self.entry, metatable) {
            self.change = Change::Shape;
        }
        self.table += 1;
    }
}
