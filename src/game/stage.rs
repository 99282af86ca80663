//! A loaded level and the passing of its ticks, with no history. The solver drives this directly.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use super::checkpoint::Version;
use crate::action::TICKS_PER_SECOND;
use crate::fault::Fault;
use crate::limits;
use crate::pack::Files;
use crate::script::{Cue, Override, Script, Stopwatch};
use crate::sim::{Event, Handle, Kind, Sim, State};

/// How often events and rules may answer one another within a tick.
const PASSES: usize = 1000;

pub struct Stage {
    pub script: Script,
    pub(super) version: Arc<Version>,
    /// Tells this level from every edit of it, since two may share their version and differ in their scene.
    pub(super) digest: u64,
    /// While this is set, every event is added to it.
    pub heard: Option<Vec<Event>>,
}

impl Stage {
    /// `files` comes back with all that was read, also after a failure.
    pub fn load(files: &mut Files, path: &str, overrides: &BTreeMap<String, Override>) -> Result<Self, Fault> {
        let script = Script::load(files, path, overrides)?;
        let mut stage = Self { digest: script.digest(), script, version: Arc::default(), heard: None };
        let starts: Vec<_> = stage.script.sim().state().actors.iter().map(|actor| actor.node).collect();
        let events = stage.script.sim_mut().take_events();
        stage.raise(&events)?;
        let mut sim = stage.script.sim_mut();
        for (actor, start) in starts.into_iter().enumerate() {
            if !sim.graph().layout().exists(start) {
                let (name, spot) = (sim.world().actors.name(actor), sim.world().scene.spot(start));
                let fault = Fault::new(format!("`{name}` cannot start on {spot}, which is covered or not there"));
                return Err(fault.at(stage.script.site(Some(Handle::new(Kind::Actor, actor)))));
            }
        }
        sim.finish_loading();
        drop(sim);
        stage.version = Arc::new(Version::of(&stage.script));
        Ok(stage)
    }

    pub fn sim(&self) -> std::cell::Ref<'_, Sim> {
        self.script.sim()
    }

    pub fn sim_mut(&self) -> std::cell::RefMut<'_, Sim> {
        self.script.sim_mut()
    }

    /// The state in which the level begins.
    pub fn start(&self) -> &State {
        &self.version.start
    }

    /// Lets events and rules have their say. After a fault, the state must be restored.
    pub fn resolve(&mut self) -> Result<(), Fault> {
        let result = resolve(&mut self.script, &mut self.heard);
        self.script.leave(result)
    }

    /// Finishes a tick that was stopped as the room changed, whose state has been restored.
    pub fn resume_arrival(&mut self, events: &[Event]) -> Result<(), Fault> {
        self.sim_mut().resume_arrival(events);
        let result = self.script.catch_up().and_then(|()| resolve(&mut self.script, &mut self.heard));
        self.script.leave(result)
    }

    /// Resolves a tap, and returns whether it can have changed anything. If not, no rule is asked.
    pub fn resolve_tap(&mut self) -> Result<bool, Fault> {
        let tap = self.sim_mut().next_event();
        let has_acted = tap.map_or(Ok(true), |tap| self.script.dispatch_and_compare(&tap));
        let is_idle = matches!(has_acted, Ok(false));
        let result = has_acted.and_then(|_| if is_idle { Ok(()) } else { resolve(&mut self.script, &mut self.heard) });
        self.script.leave(result).map(|()| !is_idle)
    }

    /// Does something and resolves it, or else leaves the state as it was and locates the fault.
    pub fn guarded(&mut self, act: impl Fn(&mut Script) -> Result<(), Fault>) -> Result<(), Fault> {
        let before = self.sim().state().clone();
        let (cues, heard) = (self.script.cues().len(), self.heard.as_ref().map_or(0, Vec::len));
        let result = act(&mut self.script).and_then(|()| resolve(&mut self.script, &mut self.heard));
        let Err(mut fault) = self.script.leave(result) else { return Ok(()) };
        // What was printed helps to find the fault; the rest of the tick never happened.
        let mut printed = self.script.cues().split_off(cues);
        printed.retain(|cue| matches!(cue, Cue::Print(_)));
        if fault.sites.is_empty() {
            self.sim_mut().restore(&before);
            let site = self.script.locate(|script| act(script).and_then(|()| resolve(script, &mut None)));
            fault = fault.at(site.unwrap_or_else(|| self.script.site(None)));
        }
        self.script.cues().splice(cues.., printed);
        self.heard.iter_mut().for_each(|events| events.truncate(heard));
        self.sim_mut().restore_settled(&before);
        Err(fault)
    }

    pub(super) fn raise(&mut self, events: &[Event]) -> Result<(), Fault> {
        self.guarded(|script| {
            script.sim_mut().raise_all(events);
            Ok(())
        })
    }

    /// Lets time pass up to the next tick on which something happens, and returns how much did.
    /// What happened is left to be resolved.
    pub fn leap(&mut self, most: u32) -> u32 {
        leap(&mut self.script, most)
    }

    /// Like [`Self::leap`], but resolves. After a fault the motion stands, and Lua's share is undone.
    pub fn leap_guarded(&mut self, most: u32) -> (u32, Result<(), Fault>) {
        let ticks = self.leap(most);
        if !self.sim_mut().has_news() {
            return (ticks, Ok(()));
        }
        let events = self.sim_mut().take_events();
        let result = self.raise(&events);
        if result.is_err() && self.raise(&[]).is_err() {
            // The rules fail too, so walkers go on without them.
            let mut sim = self.sim_mut();
            for _ in 0..PASSES {
                sim.take_changed();
                sim.take_events();
                if !sim.react() {
                    break;
                }
            }
        }
        (ticks, result)
    }

    /// The fault of a game that has had its time to come to rest.
    pub fn check_patience(&self, waited: u32, stopwatch: &Stopwatch) -> Result<(), Fault> {
        if stopwatch.is_past(limits::SCENARIO_TIME, Instant::now()) {
            let message =
                format!("the level's code is too slow: one wait may take {} seconds", limits::SCENARIO_TIME.as_secs());
            return Err(Fault::new(message).at(self.script.site(None)));
        }
        if waited < limits::REST_SECONDS * TICKS_PER_SECOND {
            return Ok(());
        }
        let message = format!(
            "the game does not come to rest within {} seconds; use `action.loop`, or `roams = true`, for what goes on for ever",
            limits::REST_SECONDS
        );
        Err(Fault::new(message).at(self.script.site(None)))
    }
}

pub(super) fn leap(script: &mut Script, most: u32) -> u32 {
    let watching = script.watches_the_clock();
    let mut sim = script.sim_mut();
    let ticks = match most {
        1 => 1,
        _ if watching => 1,
        _ => sim.horizon().map_or(most, |horizon| horizon.min(most)),
    };
    // The last tick goes alone, since what ends in it ends in a fixed order.
    if ticks > 1 {
        sim.advance(ticks - 1);
    }
    sim.advance(1);
    if watching {
        sim.edit();
    }
    ticks
}

pub(super) fn resolve(script: &mut Script, heard: &mut Option<Vec<Event>>) -> Result<(), Fault> {
    let mut events = 0;
    for _ in 0..PASSES {
        loop {
            if script.sim().is_arriving() {
                if script.stays_in_one_room() {
                    return Ok(());
                }
                script.catch_up()?;
            }
            let Some(event) = script.sim_mut().next_event() else { break };
            events += 1;
            if let Err(why) = limits::at_most(events, limits::EVENTS_PER_TICK, "events in one tick") {
                return Err(Fault::new(format!("{why}; do handlers raise one another?")).at(script.site_of(&event)));
            }
            script.dispatch(&event)?;
            if let Some(heard) = heard {
                heard.push(event);
            }
        }
        if script.sim_mut().take_changed() {
            script.ask_rules()?;
        }
        if !script.sim_mut().react() {
            return Ok(());
        }
    }
    Err(Fault::new("the rules and handlers never settle: each answer undoes another").at(script.site(None)))
}
