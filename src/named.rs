//! A list whose items can be found by name.

use std::ops::{Deref, DerefMut};

use crate::maps::FxHashMap;
use crate::{fault, limits};

/// Items in the order of their declaration, each with a name of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Named<T> {
    kind: &'static str,
    items: Vec<T>,
    names: Vec<String>,
    index: FxHashMap<String, usize>,
}

impl<T> Named<T> {
    /// `kind` is what messages call an item.
    pub fn new(kind: &'static str) -> Self {
        Self { kind, items: Vec::new(), names: Vec::new(), index: FxHashMap::default() }
    }

    /// Starts the list with an item that has the empty name, which no level can take.
    pub fn with_nameless(kind: &'static str, item: T) -> Self {
        Self { items: vec![item], names: vec![String::new()], ..Self::new(kind) }
    }

    pub fn add(&mut self, name: &str, item: T) -> Result<usize, String> {
        limits::name(name)?;
        limits::at_most(self.items.len() + 1, limits::THINGS, format_args!("{}s", self.kind))?;
        if self.index.contains_key(name) {
            return Err(format!("the {} `{name}` is declared twice", self.kind));
        }
        self.index.insert(name.to_owned(), self.items.len());
        self.names.push(name.to_owned());
        self.items.push(item);
        Ok(self.items.len() - 1)
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.index.get(name).copied()
    }

    /// Like [`Self::position`], but a miss is a message with the likely spelling.
    pub fn find(&self, name: &str) -> Result<usize, String> {
        self.position(name).ok_or_else(|| fault::unknown(self.kind, name, &self.names))
    }

    pub fn kind(&self) -> &'static str {
        self.kind
    }

    pub fn name(&self, index: usize) -> &str {
        &self.names[index]
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &T)> {
        self.names.iter().map(String::as_str).zip(&self.items)
    }
}

impl<T> Deref for Named<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Named<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
