//! Swapping a running level for another version of it.

use super::{Checkpoint, Game, Move, Report, Stage};
use crate::fault::{self, Fault};
use crate::pack::Files;
use crate::script::{Cue, Override, TweakValue};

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

    /// Runs the level again with another value for one of its tweaks.
    pub fn tweak(&mut self, name: &str, value: TweakValue) -> Result<(), String> {
        let tweaks = self.script().tweaks().to_vec();
        let tweak = tweaks.iter().find(|tweak| tweak.name == name);
        let tweak = tweak.ok_or_else(|| fault::unknown("tweak", name, tweaks.iter().map(|tweak| &tweak.name)))?;
        tweak.check(value)?;
        let before = self.blueprint.overrides.clone();
        self.blueprint.overrides.insert(name.to_owned(), Override { default: tweak.default, value });
        let result = self.reload(&mut self.blueprint.files.clone());
        match self.complain(result) {
            Some(()) => self.record(Move::Tweak(name.to_owned(), value)),
            None => self.blueprint.overrides = before,
        }
        Ok(())
    }
}
