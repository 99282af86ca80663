//! A game that follows its files as they are saved.

use std::time::Instant;

use super::Game;
use crate::fault::Fault;
use crate::pack::{Files, PackFile, Watcher};

pub struct Live {
    pub level: PackFile,
    /// There is none until the level has loaded once.
    pub game: Option<Game>,
    /// Why the files on disk are not what is being played.
    pub broken: Option<Fault>,
    watcher: Watcher,
}

impl Live {
    /// `wake` is called, on another thread, when [`Self::poll`] is worth calling.
    pub fn open(level: PackFile, wake: impl Fn() + Send + 'static) -> Self {
        let mut live = Self { level, game: None, broken: None, watcher: Watcher::new(wake) };
        live.reload();
        live
    }

    /// Says, once, that watching has failed and what is done instead.
    pub fn take_notice(&mut self) -> Option<String> {
        self.watcher.take_notice()
    }

    /// When to poll next, if a save may be under way.
    pub fn due(&self) -> Option<Instant> {
        self.watcher.due()
    }

    /// Reloads if a save has finished, and returns whether one had.
    pub fn poll(&mut self) -> bool {
        let saved = self.watcher.saved();
        if saved {
            self.reload();
        }
        saved
    }

    pub fn reload(&mut self) {
        let mut files = Files::new(self.level.pack.clone());
        let result = match &mut self.game {
            Some(game) => game.reload(&mut files),
            None => Game::load(&self.level, &mut files).map(|game| self.game = Some(game)),
        };
        self.broken = result.err();
        self.watcher.follow(vec![files]);
    }
}
