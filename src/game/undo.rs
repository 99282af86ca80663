//! Going to another checkpoint: undo, redo, restart, and taking up a saved game.

use super::{Checkpoint, Game, Move, Place, Report};
use crate::script::{Cue, Tweak};

impl Game {
    /// Goes to a checkpoint, or stays if the level's code fails on it.
    fn jump(&mut self, to: &Checkpoint) -> bool {
        let now = self.sim().state().clone();
        let result = self.stage.restore(to);
        let Some(notices) = self.complain(result) else {
            self.query().restore_settled(&now);
            return false;
        };
        self.reports.extend(notices.into_iter().map(Report::Notice));
        self.jumps += 1;
        self.drop_held();
        true
    }

    pub fn undo(&mut self) {
        let was_held = self.sim().state().held.is_some();
        self.drop_held();
        let (now, before) = (self.stage.checkpoint(), self.history.past().next().cloned());
        if before.is_some_and(|before| self.jump(&before)) {
            self.history.step_back(now);
        } else if !was_held {
            return;
        }
        self.record(Move::Undo);
    }

    pub fn redo(&mut self) {
        self.drop_held();
        let (now, after) = (self.stage.checkpoint(), self.history.next().cloned());
        if after.is_some_and(|after| self.jump(&after)) {
            self.history.step_on(now);
        }
        self.record(Move::Redo);
    }

    /// Goes back to the level's start, as a step that can be undone.
    pub fn restart(&mut self) {
        self.drop_held();
        let before = self.stage.checkpoint();
        self.query().restore_settled(self.stage.start());
        self.jumps += 1;
        self.step_from(before);
        self.record(Move::Restart);
    }

    /// Takes up a saved game.
    pub fn resume(&mut self, place: Place) {
        let seed = |made: &Move| {
            if let Move::Tweak(name, seed) = made { (name == Tweak::SEED).then_some(*seed) } else { None }
        };
        if let Some(seed) = place.moves.iter().rev().find_map(seed) {
            self.set_seed(seed);
        }
        if self.jump(&place.checkpoint) {
            self.moves = place.moves;
            // The level's opening words have been heard before.
            let reports = self.reports.take().into_iter();
            self.reports.extend(reports.filter(|report| !matches!(report, Report::Cue(Cue::Say { .. }))));
        }
    }

    pub fn place(&self) -> Place {
        Place { checkpoint: self.stage.checkpoint(), moves: self.moves.clone() }
    }
}
