//! A copy of the memory that some Lua values live in. While it matches, none has changed.

use std::mem::MaybeUninit;

use super::memory::{Node, Slot, Table, Text};

unsafe extern "C" {
    /// Lua leaves padding unwritten, which only C may read.
    fn memcmp(a: *const Byte, b: *const Byte, length: usize) -> std::ffi::c_int;
}

type Byte = MaybeUninit<u8>;
type Region = *const [Byte];
/// Where a table's array, nodes and metatable are.
type Shape = (*const [Slot], *const [Node], *const Table);

fn shape(table: &Table) -> Shape {
    (table.array(), table.nodes(), table.metatable.get())
}

fn region<T>(items: *const [T]) -> Region {
    std::ptr::slice_from_raw_parts(items.cast(), items.len() * size_of::<T>())
}

/// What it covers must outlive it, or else be held by a table that was added earlier.
#[derive(Default)]
pub(super) struct Snapshot {
    tables: Vec<(*const Table, Shape)>,
    others: Vec<Region>,
    texts: Vec<(*const Text, Region)>,
    copy: Vec<Byte>,
}

impl Snapshot {
    pub fn clear(&mut self) {
        self.tables.clear();
        self.others.clear();
        self.texts.clear();
    }

    pub fn add_table(&mut self, table: &Table) {
        self.tables.push((table, shape(table)));
    }

    pub fn add_text(&mut self, text: &Text) {
        self.texts.push((text, region(text.bytes())));
    }

    pub fn add<T>(&mut self, items: &[T]) {
        self.others.push(region(items));
    }

    /// Copies all that was added, which must be where it was then.
    pub unsafe fn take(&mut self) {
        self.copy.clear();
        let of_tables = self.tables.iter().flat_map(|(_, shape)| [region(shape.0), region(shape.1)]);
        let regions = of_tables.chain(self.texts.iter().map(|text| text.1)).chain(self.others.iter().copied());
        // SAFETY: by the contract.
        regions.for_each(|region| self.copy.extend_from_slice(unsafe { &*region }));
    }

    /// It must have been taken since the last addition.
    pub unsafe fn matches(&self) -> bool {
        let mut copy = self.copy.as_ptr();
        // SAFETY: nothing is read before all that holds it has been found unchanged.
        unsafe {
            let mut is_same = |region: Region| {
                copy = copy.add(region.len());
                region.is_empty() || memcmp(region.cast(), copy.sub(region.len()), region.len()) == 0
            };
            let mut tables = self.tables.iter();
            tables.all(|(table, was)| shape(&**table) == *was && is_same(region(was.0)) && is_same(region(was.1)))
                && self.texts.iter().all(|&(text, was)| (*text).bytes().len() == was.len() && is_same(was))
                && self.others.iter().copied().all(is_same)
        }
    }
}
