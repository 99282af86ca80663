//! Before and after a level's code runs: the kept tables go in and come out, and nothing else may have changed.

use std::sync::Arc;

use super::Script;
use super::host::Phase;
use crate::fault::{Fault, Site};
use crate::limits;

impl Script {
    /// Makes the tables in Lua hold what the state says.
    pub(super) fn sync(&mut self) -> Result<(), Fault> {
        let sim = self.host.sim.borrow();
        let wanted = &sim.state().kept;
        if self.unpacked.as_ref() != Some(wanted) {
            let mut kept = self.kept.borrow_mut();
            if self.unpacked.take().is_none() {
                kept.distrust();
            }
            kept.restore(&self.sandbox.lua, wanted)?;
            self.unpacked = Some(wanted.clone());
        }
        Ok(())
    }

    /// Gets ready to run the level's code.
    pub(super) fn enter(&mut self, phase: Phase) -> Result<(), Fault> {
        if !std::mem::replace(&mut self.entered, true) {
            self.sync()?;
            self.host.cue_bytes.set(0);
            self.sandbox.arm(limits::LUA_INSTRUCTIONS, limits::LUA_TIME);
        } else if self.host.phase.get() != phase {
            self.keep()?;
        }
        self.may_have_changed = true;
        self.handled |= phase == Phase::Handler;
        self.host.phase.set(phase);
        Ok(())
    }

    /// Packs what handlers have done to the kept tables, or checks that rules have done nothing.
    pub(super) fn keep(&mut self) -> Result<(), Fault> {
        if !std::mem::take(&mut self.may_have_changed) && self.unpacked.is_some() {
            return Ok(());
        }
        let mut kept = self.kept.borrow_mut();
        if self.unpacked.is_none() {
            kept.distrust();
        }
        let changes = kept.pack_changes(&self.sandbox.lua)?.filter(|bytes| self.unpacked.as_deref() != Some(bytes));
        let handled = std::mem::take(&mut self.handled);
        let Some(bytes) = changes else { return Ok(()) };
        if !handled {
            return Err(Fault::new("a rule changed `level.state`, but rules only read; change it in a handler"));
        }
        let bytes: Arc<[u8]> = bytes.into();
        self.host.sim.borrow_mut().keep(bytes.clone());
        self.unpacked = Some(bytes);
        Ok(())
    }

    /// Ends a tick, with a check of all that the level's code has touched.
    pub fn leave(&mut self, result: Result<(), Fault>) -> Result<(), Fault> {
        if !std::mem::take(&mut self.entered) {
            return result;
        }
        self.sandbox.budget.disarm(&self.sandbox.lua);
        // In play, a rule that prints is heard each time that something has changed.
        if !self.is_blind {
            self.answers.standing.clear();
        }
        let is_due = std::mem::take(&mut self.is_check_due) || self.runs.is_none() || result.is_err();
        let guarded = if is_due { self.guard.check(&self.sandbox.lua) } else { Ok(()) };
        let result = result.and(guarded).and_then(|()| self.keep());
        if result.is_err() {
            (self.unpacked, self.handled) = (None, false);
        }
        result
    }

    /// Ends the check for stray changes after each tick.
    pub fn trust(&mut self) {
        self.runs = Some(vec![0; self.host.registry.borrow().callbacks.len()]);
    }

    /// Whether a stray change has gone unnoticed. If so, it is undone, and every tick is checked from now on.
    pub fn find_stray_change(&mut self) -> bool {
        let has_strayed = self.runs.is_some() && self.guard.check(&self.sandbox.lua).is_err();
        self.runs.take_if(|_| has_strayed).is_some()
    }

    /// Runs `again`, which repeats a tick whose fault had no line, to find the line.
    pub fn locate(&mut self, again: impl FnOnce(&mut Self) -> Result<(), Fault>) -> Option<Site> {
        *self.sandbox.budget.spy.borrow_mut() =
            Some(self.guard.spy(&self.sandbox.lua).unwrap_or_else(|| self.kept_spy()));
        let silenced = self.silenced.clone();
        let result = again(self);
        let site = self.sandbox.last_seen().filter(|_| result.is_err());
        (self.silenced, *self.sandbox.budget.spy.borrow_mut()) = (silenced, None);
        let _ = self.leave(Err(Fault::new("")));
        site
    }

    /// Notices the moment when the kept tables stop being fit to keep, or a rule changes them.
    fn kept_spy(&self) -> super::budget::Spy {
        let (lua, kept, host) = (self.sandbox.lua.weak(), self.kept.clone(), self.host.clone());
        Box::new(move || {
            let (Ok(mut kept), Ok(sim)) = (kept.try_borrow_mut(), host.sim.try_borrow()) else { return false };
            kept.pack(&lua.upgrade())
                .map_or(true, |bytes| host.phase.get() == Phase::Rule && *bytes != *sim.state().kept)
        })
    }
}
