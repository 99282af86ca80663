//! Running the code that a search has no need of, only to see whether it fails.

use std::sync::Arc;

use super::explorer::Explorer;
use crate::action::{Action, Signal};
use crate::fault::Fault;
use crate::game::{Rest, Stage};
use crate::maps::FxHashSet;
use crate::scene::NodeId;
use crate::script::{Observed, Stopwatch};
use crate::sim::{Event, Handle, Kind, Outcome, Run, State};

/// So many versions of the kept tables are shown to the labels and looks, besides those of the search's own states.
const KEPT_TABLES: usize = 256;

/// Handlers that are only for show are tried once for each way in which they are called.
#[derive(Default)]
pub(super) struct Trials {
    pub strides: FxHashSet<(NodeId, NodeId)>,
    signals: FxHashSet<Arc<str>>,
    kept: FxHashSet<Arc<[u8]>>,
    untried: Vec<Signal>,
}

impl Trials {
    /// Notes the events of an action that the search drops.
    pub fn note_signals(&mut self, run: &Run) {
        run.action.any(&mut |step| {
            if let Action::Emit(signal) = step {
                self.untried.extend(self.signals.insert(signal.name.clone()).then(|| signal.clone()));
            }
            false
        });
    }
}

impl Explorer {
    /// Tries the labels and looks of the stage's state, which may read the locks.
    pub fn try_looks(&mut self) -> Result<(), Fault> {
        self.stage.script.ask_locks()?;
        self.stage.script.try_looks()
    }

    /// Whether a known state is worth that again, since the fields that only they read have new values.
    pub fn has_new_ornaments(&mut self) -> bool {
        let kept = || self.stage.script.sim().state().kept.clone();
        !self.stage.script.ornaments().fields.is_empty()
            && self.trials.kept.len() < KEPT_TABLES
            && self.trials.kept.insert(kept())
    }

    /// Tries what can follow a state besides moves: its dropped actions, its deadlines running out,
    /// and its ending. Returns whether the state is still as it was.
    pub fn try_aftermath(&mut self) -> Result<bool, Fault> {
        let sim = self.stage.sim();
        let deadlines: Vec<_> =
            sim.running_timers().map(|(timer, _)| timer).filter(|timer| self.is_deadline(&sim, *timer)).collect();
        let has_none =
            deadlines.is_empty() && self.trials.untried.is_empty() && sim.state().outcome == Outcome::Playing;
        if has_none || sim.is_arriving() {
            return Ok(true);
        }
        let state = sim.state().clone();
        drop(sim);
        let findings = self.findings.clone();
        let result = self.try_futures(&state, &deadlines);
        self.findings = findings;
        result.map(|()| false)
    }

    fn try_futures(&mut self, state: &State, deadlines: &[usize]) -> Result<(), Fault> {
        for signal in std::mem::take(&mut self.trials.untried) {
            self.stage.sim_mut().raise(Event::Signal(signal));
            self.stage.resolve()?;
        }
        if state.outcome != Outcome::Playing {
            self.try_looks()?;
        }
        self.play_the_ending()?;
        for &timer in deadlines {
            self.stage.sim_mut().restore(state);
            self.stage.sim_mut().edit().timers[timer] = None;
            if !self.loses_wherever_the_player_is(timer)? {
                self.stage.script.observed().clocks.insert(timer);
            }
            if self.stage.sim().state().outcome == Outcome::Won {
                let fault = Fault::new("running out of this timer wins the level, so it is no `deadline`");
                return Err(fault.at(self.stage.script.site(Some(Handle::new(Kind::Timer, timer)))));
            }
            self.play_the_ending()?;
        }
        Ok(())
    }

    /// Lets a deadline run out. Unless that is sure to lose, when it does so may matter.
    fn loses_wherever_the_player_is(&mut self, timer: usize) -> Result<bool, Fault> {
        let is_lost = |stage: &Stage| matches!(stage.sim().state().outcome, Outcome::Lost(_));
        let before = std::mem::take(&mut *self.stage.script.observed());
        let heard = self.stage.script.dispatch(&Event::Done(timer));
        let handlers_lose = is_lost(&self.stage) && *self.stage.script.observed() == Observed::default();
        let result = self.stage.script.leave(heard).and_then(|()| self.stage.resolve());
        let read = std::mem::replace(&mut *self.stage.script.observed(), before);
        result.map(|()| handlers_lose || is_lost(&self.stage) && read == Observed::default())
    }

    fn play_the_ending(&mut self) -> Result<(), Fault> {
        let (mut ticks, mut stopwatch, mut rest) = (0, None, Rest::begin(&self.stage));
        // Nothing that is read after the end has a bearing on play.
        let observed = self.stage.script.observed().clone();
        while self.stage.sim().state().outcome != Outcome::Playing
            && !self.stage.sim().is_arriving()
            && let Some(most) = rest.ticks_left(&mut self.stage, ticks)
        {
            self.stage.check_patience(ticks, stopwatch.get_or_insert_with(Stopwatch::start))?;
            ticks += self.leap(most)?;
        }
        self.take_stock();
        *self.stage.script.observed() = observed;
        Ok(())
    }
}
