//! Swapping a running level for another version of it.

use super::{Checkpoint, Game, Move, Report, Stage};
use crate::fault::{self, Fault};
use crate::pack::Files;
use crate::script::{Cue, Override, Tweak, TweakValue};

/// How things stood before a reload that lost some of it, which the next may bring back.
#[derive(Clone)]
pub(super) struct Anchor {
    checkpoint: Checkpoint,
    /// What the last reload said was lost.
    notices: Vec<String>,
}

impl Game {
    /// Loads `files` beside the running level, and swaps unless that fails. They come back with all that was read.
    pub fn reload(&mut self, files: &mut Files) -> Result<(), Fault> {
        let mut stage = Stage::load(files, &self.blueprint.level.path, &self.blueprint.overrides)?;
        // The undo history holds on to every version.
        if stage.version == self.stage.version {
            stage.version = self.stage.version.clone();
        }
        // The level's opening words are said once, but its prints are what the modder is waiting for.
        let mut printed = std::mem::take(&mut *stage.script.cues());
        printed.retain(|cue| matches!(cue, Cue::Print(_)));
        let anchor =
            self.anchor.clone().unwrap_or_else(|| Anchor { checkpoint: self.stage.checkpoint(), notices: Vec::new() });
        let notices = stage.restore(&anchor.checkpoint)?;
        let is_lossy = !notices.is_empty() || stage.would_lose(&anchor.checkpoint);
        *stage.script.cues() = printed;
        stage.heard = self.stage.heard.as_ref().map(|_| Vec::new());
        self.gather_cues();
        self.reports
            .extend(notices.iter().filter(|notice| !anchor.notices.contains(notice)).cloned().map(Report::Notice));
        (self.stage, self.blueprint.files, self.anchor) =
            (stage, files.clone(), is_lossy.then_some(Anchor { notices, ..anchor }));
        self.jumps += 1;
        Ok(())
    }

    /// Another seed makes another level, in which nothing that was played has a meaning.
    fn begin_anew(&mut self) -> Result<(), Fault> {
        let mut fresh = Self::on(self.blueprint.stage()?, self.blueprint.clone());
        fresh.stage.heard = self.stage.heard.as_ref().map(|_| Vec::new());
        fresh.moves = self.moves.extract_if(.., |made| matches!(made, Move::Tweak(..))).collect();
        fresh.jumps = self.jumps + 1;
        *self = fresh;
        Ok(())
    }

    /// Gives the level a seed of its own, if it asks for one.
    pub fn set_seed(&mut self, seed: TweakValue) {
        if self.script().tweaks().iter().any(|tweak| tweak.is_seed() && tweak.value != seed) {
            // A saved seed is one that has fitted before.
            let _ = self.tweak(Tweak::SEED, seed);
        }
    }

    /// Runs the level again with another value for one of its tweaks.
    pub fn tweak(&mut self, name: &str, value: TweakValue) -> Result<(), String> {
        let tweaks = self.script().tweaks().to_vec();
        let tweak = tweaks.iter().find(|tweak| tweak.name == name);
        let tweak = tweak.ok_or_else(|| fault::unknown("tweak", name, tweaks.iter().map(|tweak| &tweak.name)))?;
        tweak.check(value)?;
        let before = self.blueprint.overrides.clone();
        self.blueprint.overrides.insert(name.to_owned(), Override { default: tweak.default, value });
        let result = if tweak.is_seed() { self.begin_anew() } else { self.reload(&mut self.blueprint.files.clone()) };
        match self.complain(result) {
            Some(()) => self.record(Move::Tweak(name.to_owned(), value)),
            None => self.blueprint.overrides = before,
        }
        Ok(())
    }
}
