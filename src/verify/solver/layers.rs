//! An order of states by the number of uses that lead to them.

use super::expand::{Entry, Moves};

/// Free steps spread in waves through a layer of states. Then its uses lead to the next layer.
#[derive(Default)]
pub(super) struct Layers {
    wave: std::vec::IntoIter<Entry>,
    /// What the wave has led to.
    next: Vec<Entry>,
    /// The layer's states whose free steps are made.
    layer: Vec<Entry>,
    /// Whether the wave is the whole layer, and its uses are being made.
    is_using: bool,
    uses_left: usize,
    /// Those of the last two whole layers.
    sizes: [usize; 2],
}

impl Layers {
    pub fn new(most_uses: usize) -> Self {
        Self { uses_left: most_uses, ..Self::default() }
    }

    pub fn add(&mut self, entry: Entry) {
        self.next.push(entry);
    }

    /// Takes out some states, with the moves to make from them. They must be given back.
    pub fn take(&mut self, most: usize) -> (Vec<Entry>, Moves) {
        if self.wave.len() == 0 {
            if !self.next.iter().any(|entry| entry.has_free_steps) {
                self.layer.append(&mut self.next);
            }
            self.is_using = self.next.is_empty() && self.uses_left > 0;
            if self.is_using {
                (self.uses_left, self.sizes) = (self.uses_left - 1, [self.sizes[1], self.layer.len()]);
            }
            self.wave = std::mem::take(if self.is_using { &mut self.layer } else { &mut self.next }).into_iter();
        }
        (self.wave.by_ref().take(most).collect(), if self.is_using { Moves::Uses } else { Moves::Free })
    }

    /// Returns those that are done with.
    pub fn give_back(&mut self, mut entries: Vec<Entry>) -> Vec<Entry> {
        if !self.is_using {
            self.layer.append(&mut entries);
        }
        entries
    }

    /// How many states the next three layers will add, if they go on growing as they have, and are all needed.
    pub fn forecast(&self) -> usize {
        let [before, last] = self.sizes.map(|size| size as f64);
        let layers = 1..=self.uses_left.saturating_add(1).min(3) as i32;
        if before < 30.0 { 0 } else { layers.map(|layer| last * (last / before).powi(layer)).sum::<f64>() as usize }
    }
}
