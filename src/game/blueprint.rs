//! All that it takes to load the very same level again, on any thread.

use std::collections::BTreeMap;

use super::{Checkpoint, Game, Place, Stage};
use crate::fault::Fault;
use crate::pack::{Files, PackFile};
use crate::script::Override;

#[derive(Clone, Debug)]
pub struct Blueprint {
    pub level: PackFile,
    /// What is not among them yet is read from the pack.
    pub files: Files,
    pub(super) overrides: BTreeMap<String, Override>,
}

impl Blueprint {
    pub fn new(level: &PackFile) -> Self {
        Self { level: level.clone(), files: Files::new(level.pack.clone()), overrides: BTreeMap::new() }
    }

    /// Reads the level's files now, so that later saves make no difference.
    pub fn read(level: &PackFile) -> Result<Self, Fault> {
        Ok(Game::open(level)?.blueprint)
    }

    pub fn stage(&self) -> Result<Stage, Fault> {
        Stage::load(&mut self.files.clone(), &self.level.path, &self.overrides)
    }

    pub fn game(&self, from: Option<&Checkpoint>) -> Result<Game, Fault> {
        let mut game = Game::on(self.stage()?, self.clone());
        if let Some(checkpoint) = from {
            game.resume(Place { checkpoint: checkpoint.clone(), moves: Vec::new() });
        }
        Ok(game)
    }
}
