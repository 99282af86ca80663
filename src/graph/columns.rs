//! The blocks in each column of the screen. Neighbouring columns are stored together, since the
//! link rule always looks at them together.

use std::cmp::Reverse;

use smallvec::SmallVec;

use crate::lattice::Column;
use crate::maps::FxHashMap;

/// What is drawn over what: by layer, then by depth.
pub(super) type Rank = (u8, i32);

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub layer: u8,
    pub depth: i32,
    pub block: u32,
    pub solid: bool,
    pub carried: bool,
}

impl Entry {
    pub fn rank(&self) -> Rank {
        (self.layer, self.depth)
    }
}

/// Front first, once it is sorted.
pub(super) type Stack = SmallVec<[Entry; 1]>;

pub(super) struct Columns {
    /// For each square of four by four columns, their positions in `stacks`.
    tiles: FxHashMap<u64, [u32; 16]>,
    /// The first stays empty, and stands for every column that has no other.
    stacks: Vec<Stack>,
    /// The positions of stacks that have been emptied.
    free: Vec<u32>,
}

#[inline]
fn place(at: Column) -> (u64, usize) {
    (u64::from((at.x >> 2) as u32) << 32 | u64::from((at.y >> 2) as u32), (at.x & 3 | (at.y & 3) << 2) as usize)
}

pub(super) fn sort(stack: &mut Stack) {
    stack.sort_by_key(|entry| (Reverse(entry.rank()), entry.block));
}

impl Columns {
    pub fn new(entries: impl Iterator<Item = (Column, Entry)>) -> Self {
        let mut columns = Self { tiles: FxHashMap::default(), stacks: vec![Stack::new()], free: Vec::new() };
        entries.for_each(|(at, entry)| columns.stack_mut(at).push(entry));
        columns.stacks.iter_mut().filter(|stack| stack.len() > 1).for_each(sort);
        columns
    }

    #[inline]
    pub fn stack(&self, at: Column) -> &[Entry] {
        let (tile, within) = place(at);
        &self.stacks[self.tiles.get(&tile).map_or(0, |tile| tile[within]) as usize]
    }

    pub fn stack_mut(&mut self, at: Column) -> &mut Stack {
        let (tile, within) = place(at);
        let position = &mut self.tiles.entry(tile).or_default()[within];
        if *position == 0 {
            *position = self.free.pop().unwrap_or_else(|| {
                self.stacks.push(Stack::new());
                self.stacks.len() as u32 - 1
            });
        }
        &mut self.stacks[*position as usize]
    }

    /// Takes entries out of a column, and frees it if none is left.
    pub fn retain(&mut self, at: Column, keeps: impl Fn(&Entry) -> bool) {
        self.stack_mut(at).retain(|entry| keeps(entry));
        let ((key, within), is_empty) = (place(at), self.stack(at).is_empty());
        let Some(tile) = self.tiles.get_mut(&key).filter(|_| is_empty) else { return };
        self.free.push(std::mem::take(&mut tile[within]));
        if *tile == [0; 16] {
            self.tiles.remove(&key);
        }
    }

    pub fn stacks(&self) -> impl Iterator<Item = &[Entry]> {
        self.stacks.iter().map(|stack| &stack[..])
    }
}
