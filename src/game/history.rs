//! The checkpoints that undo and redo go back and forth between.

use std::collections::VecDeque;

use super::Checkpoint;
use crate::limits;

#[derive(Default)]
pub(super) struct History {
    past: VecDeque<Checkpoint>,
    future: Vec<Checkpoint>,
    /// The size of `past`.
    bytes: usize,
}

impl History {
    /// Adds a step, after which there is nothing to redo.
    pub fn record(&mut self, before: Checkpoint) {
        self.future.clear();
        self.remember(before);
    }

    fn remember(&mut self, checkpoint: Checkpoint) {
        self.bytes += checkpoint.bytes();
        self.past.push_back(checkpoint);
        while self.past.len() > limits::UNDO_STEPS || self.bytes > limits::UNDO_BYTES && self.past.len() > 1 {
            self.bytes -= self.past.pop_front().map_or(0, |oldest| oldest.bytes());
        }
    }

    /// The latest first.
    pub fn past(&self) -> impl Iterator<Item = &Checkpoint> {
        self.past.iter().rev()
    }

    pub fn next(&self) -> Option<&Checkpoint> {
        self.future.last()
    }

    pub fn step_back(&mut self, now: Checkpoint) {
        self.bytes -= self.past.pop_back().map_or(0, |undone| undone.bytes());
        self.future.push(now);
    }

    pub fn step_on(&mut self, now: Checkpoint) {
        self.future.pop();
        self.remember(now);
    }
}
