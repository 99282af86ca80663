//! A level's kept tables as a tree, with names in place of handles.

use std::rc::Rc;

use super::Stage;
use crate::maps::FxHashMap;
use crate::script::name_of;
use crate::sim::World;
use crate::sim::packed::{self, Token};

#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    Nil,
    Flag(bool),
    Integer(i64),
    Float(f64),
    Text(Vec<u8>),
    /// A table that is held twice is shared.
    Table(Rc<Entries>),
}

/// The items of a list, then keys with their values.
type Entries = (Vec<Data>, Vec<(Data, Data)>);

struct Reader<'a, T> {
    tokens: T,
    world: &'a World,
    /// The tables read so far: whether each is a root, and its number.
    tables: FxHashMap<(bool, u32), Data>,
    fresh: u32,
}

impl<'a, T: Iterator<Item = Token<'a>>> Reader<'a, T> {
    fn value(&mut self) -> Data {
        let known = |reader: &Self, key| reader.tables.get(&key).cloned().unwrap_or(Data::Nil);
        match self.tokens.next().unwrap_or(Token::Nil) {
            Token::Nil => Data::Nil,
            Token::Flag(flag) => Data::Flag(flag),
            Token::Integer(number) => Data::Integer(number),
            Token::Float(number) => Data::Float(number),
            Token::Text(text) => Data::Text(text.to_vec()),
            Token::Handle(handle) => Data::Text(name_of(self.world, handle).into_bytes()),
            Token::Again(number) => known(self, (false, number)),
            Token::Root(index, false) => known(self, (true, index)),
            Token::Root(index, true) => match self.tokens.next() {
                Some(Token::Table(items, keys)) => self.table((true, index), items, keys),
                _ => Data::Nil,
            },
            Token::Table(items, keys) => {
                self.fresh += 1;
                self.table((false, self.fresh), items, keys)
            }
        }
    }

    fn table(&mut self, name: (bool, u32), items: u32, keys: u32) -> Data {
        let items = (0..items).map(|_| self.value()).collect();
        let table = Data::Table(Rc::new((items, (0..keys).map(|_| (self.value(), self.value())).collect())));
        self.tables.insert(name, table.clone());
        table
    }
}

impl Stage {
    /// Each `level.state` table with its name. The level's own has the empty name.
    pub fn states(&self) -> Vec<(String, Data)> {
        let sim = self.sim();
        let tokens = packed::tokens(&sim.state().kept);
        let mut reader = Reader { tokens, world: sim.world(), tables: FxHashMap::default(), fresh: 0 };
        self.script.state_names().into_iter().map(|name| (name, reader.value())).collect()
    }
}
