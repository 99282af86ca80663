//! Making the solver's moves in the one simulation.

use std::rc::Rc;

use super::findings::{Findings, Haste};
use super::key::{Key, KeyMaker, Relevance};
use super::plan::{Grain, Plan};
use super::shelf::Shelf;
use super::step::Step;
use super::trials::Trials;
use super::zones::{Atlas, Zone};
use crate::action::{Action, Channel, Effect, Pace, Tween, Until};
use crate::fault::Fault;
use crate::game::{Rest, Stage};
use crate::scene::NodeId;
use crate::script::{Observed, Script, Stopwatch};
use crate::sim::{Event, Grip, Input, Outcome, Run, Sim, State};

/// Where a search begins.
#[derive(Clone)]
pub(super) struct Start {
    pub state: State,
    /// If the room has just changed, the events that are yet to be heard.
    pub arrival: Option<Vec<Event>>,
}

pub(super) struct Explorer {
    pub stage: Stage,
    pub shelf: Shelf,
    /// These two hold for a whole search.
    plan: Plan,
    observed: Observed,
    pub findings: Findings,
    pub atlas: Atlas,
    pub trials: Trials,
    keys: KeyMaker,
}

impl Explorer {
    pub fn new(mut stage: Stage, plan: Plan, observed: &Observed) -> Self {
        stage.heard = Some(Vec::new());
        stage.script.begin_searching();
        stage.script.defers_locks = !observed.locks_read;
        stage.script.stay_in_one_room(plan.room.is_some());
        let (shelf, atlas) = (Shelf::new(stage.start()), Atlas::new(&stage, observed));
        let (findings, trials, keys) = Default::default();
        Self { stage, shelf, plan, observed: observed.clone(), findings, atlas, trials, keys }
    }

    /// Gets ready for another search.
    pub fn begin(&mut self, plan: Plan, observed: &Observed) {
        if self.observed != *observed {
            self.atlas.look_again(&self.stage, observed);
        }
        (self.plan, self.observed, self.findings) = (plan, observed.clone(), Findings::default());
        *self.stage.script.observed() = Observed::default();
        self.stage.script.defers_locks = !observed.locks_read;
        self.stage.script.stay_in_one_room(plan.room.is_some());
        self.stage.script.take_footprint();
    }

    pub fn plan(&self) -> Plan {
        self.plan
    }

    /// What the keys take into account.
    pub fn observed(&self) -> &Observed {
        &self.observed
    }

    /// The nodes that are as good as the player's own, if all is still in a calm search.
    pub fn zone(&mut self) -> Option<Rc<Zone>> {
        let node = self.stage.sim().player().filter(|_| self.plan.grain == Grain::Calm)?.node;
        self.is_still().then(|| self.atlas.zone(&self.stage, node))?
    }

    pub fn is_still(&self) -> bool {
        let sim = self.stage.sim();
        let state = sim.state();
        goes_on(&sim)
            && state.held.is_none()
            && !sim.is_blocked()
            && self.next_happening(&sim).is_none()
            && !(0..state.actors.len()).any(|actor| sim.is_under_way(actor))
    }

    pub fn key(&mut self) -> Key {
        let place = self.zone().map(|zone| zone.nodes[0]);
        let (sim, mut keys) = (self.stage.sim(), std::mem::take(&mut self.keys));
        let raced = self.raced_deadline(&sim);
        let is_timeless = |timer| self.is_deadline(&sim, timer) && (!self.plan.races || raced == Some(timer));
        let (world, ornaments) = (sim.world(), self.stage.script.ornaments());
        let key = keys.key(
            sim.state(),
            &Relevance {
                world,
                observed: &self.observed,
                ornaments,
                is_timeless: &is_timeless,
                place,
                events: sim.events(),
            },
        );
        self.keys = keys;
        key
    }

    /// Whether a timer only ever loses the game, so that more time on it is always better.
    pub fn is_deadline(&self, sim: &Sim, timer: usize) -> bool {
        sim.world().timers[timer].deadline && !self.observed.clocks.contains(&timer)
    }

    /// The deadline whose time left is compared, and is no part of the key.
    fn raced_deadline(&self, sim: &Sim) -> Option<usize> {
        sim.running_timers().map(|(timer, _)| timer).find(|timer| self.plan.races && self.is_deadline(sim, *timer))
    }

    /// The ticks left before that deadline.
    pub fn spare(&self) -> Option<u32> {
        let sim = self.stage.sim();
        sim.state().timers[self.raced_deadline(&sim)?]
    }

    /// Ticks until something that play depends on happens by itself. Deadlines do not count.
    pub fn next_happening(&self, sim: &Sim) -> Option<u32> {
        let state = sim.state();
        let runs = sim.running().filter_map(|run| run.action.horizon());
        let glides = state.follows.iter().filter_map(|follow| follow.glide.as_ref());
        let glides = glides.filter(|glide| matches!(glide.channel, Channel::Joint(_))).map(Tween::left);
        let strides = state.actors.iter().filter_map(|actor| actor.stride).map(|stride| stride.ticks - stride.elapsed);
        let timers = sim.running_timers().filter(|(timer, _)| !self.is_deadline(sim, *timer)).map(|(_, left)| left);
        runs.chain(glides).chain(strides).chain(timers).min().map(|ticks| ticks.max(1))
    }

    /// Whether a patrol, a timer or an action is under way while the player is free.
    pub fn has_a_pace_of_its_own(&self, sim: &Sim) -> bool {
        let (world, state) = (sim.world(), sim.state());
        let is_led = |actor| sim.played() == Some(actor) || world.controls.iter().any(|c| c.grip == Grip::Actor(actor));
        (sim.running().any(|run| !is_dormant(&run.action))
            || sim.running_timers().any(|(timer, _)| !self.is_deadline(sim, timer))
            || state.actors.iter().enumerate().any(|(index, actor)| actor.stride.is_some() && !is_led(index)))
            && (!sim.is_blocked() || !sim.questions().is_empty())
    }

    /// Goes to the first moment, from a state on, at which this grain acts.
    pub fn open(&mut self, start: &Start, ticks: &mut u32) -> Result<(), Fault> {
        self.stage.sim_mut().restore(&start.state);
        // The rules are asked again, so that what they read is seen.
        self.stage.sim_mut().edit();
        match &start.arrival {
            Some(events) => self.stage.resume_arrival(events)?,
            None => self.stage.resolve()?,
        }
        self.take_stock();
        self.calm_down(ticks)
    }

    /// Makes a move, and returns the ticks that it took, unless it is refused or changes nothing.
    pub fn make(&mut self, step: Step) -> Result<Option<u32>, Fault> {
        let (player, held, was_blocked) = {
            let sim = self.stage.sim();
            (sim.played(), sim.state().held, sim.is_blocked())
        };
        if let (Some(player), Some(node)) = (player, step.start()) {
            self.stage.sim_mut().shift(player, node);
            step.stride().map_or(Ok(()), |to| self.set_out(to))?;
        }
        // The locks were asked when the step was chosen.
        step.control().into_iter().for_each(|control| self.stage.sim_mut().allow(control, true));
        let (mut ticks, control) = (0, step.control().or(held));
        let Some(input) = step.input() else {
            let next = self.next_happening(&self.stage.sim()).filter(|_| self.plan.grain != Grain::Exact);
            while ticks < next.unwrap_or(1) && goes_on(&self.stage.sim()) {
                ticks += self.leap(next.unwrap_or(1) - ticks)?;
            }
            return self.calm_down(&mut ticks).map(|()| Some(ticks));
        };
        let is_in_mid_stride = self.stage.sim().player().is_some_and(|player| player.stride.is_some());
        // In a race, nobody waits for a part that they have set going.
        let is_patient = self.spare().is_none() || matches!(input, Input::Walk(_));
        let before = (self.plan.grain == Grain::Brisk && is_patient).then(|| self.surroundings(input, control));
        if !self.apply(input, control)? {
            return Ok(None);
        }
        if self.stage.sim().is_arriving() {
            return Ok(Some(0));
        } else if step.control().is_some() && player.is_some() && !was_blocked && self.stage.sim().is_blocked() {
            self.findings.note(Haste::Cutscene);
        } else if self.plan.grain == Grain::Calm && is_in_mid_stride && step.control().is_some() {
            // No time passes, so that more uses can follow in the same stride.
            self.take_stock();
            return Ok(Some(0));
        }
        // What a drag sets off can be used before its own part has come to rest.
        if self.plan.grain == Grain::Calm || before.is_some_and(|before| before == self.surroundings(input, control)) {
            self.pass_while(&mut ticks, |stage, _| is_under_way(&stage.sim(), input, control).then_some(u32::MAX))?;
        }
        self.calm_down(&mut ticks).map(|()| Some(ticks))
    }

    /// Begins the player's stride to a neighbour.
    pub fn set_out(&mut self, to: NodeId) -> Result<(), Fault> {
        self.apply(Input::Walk(to), None).map(drop)
    }

    /// Returns whether anything can have changed.
    fn apply(&mut self, input: Input, control: Option<usize>) -> Result<bool, Fault> {
        let mut sim = self.stage.sim_mut();
        if sim.apply(input).is_err() {
            return Ok(false);
        }
        let grip =
            control.filter(|_| !matches!(input, Input::Walk(_))).map(|control| &sim.world().controls[control].grip);
        // An answer lets its story go on, with or without a handler.
        let is_a_tap =
            grip == Some(&Grip::Tap) && !control.is_some_and(|control| sim.world().controls[control].is_question);
        if let Some(Grip::Actor(_)) = grip {
            self.findings.note(Haste::Walkers);
        }
        drop(sim);
        let has_acted = if is_a_tap { self.stage.resolve_tap()? } else { self.stage.resolve().map(|()| true)? };
        self.take_stock();
        Ok(has_acted)
    }

    /// For an input that moves a control's joints, all else that links depend on.
    fn surroundings(&self, input: Input, control: Option<usize>) -> Option<impl PartialEq + use<>> {
        let sim = self.stage.sim();
        let (world, state) = (sim.world(), sim.state());
        let own = world.controls[control.filter(|_| !matches!(input, Input::Walk(_)))?].joints();
        let is_other =
            |channel| matches!(channel, Channel::Joint(joint) if own.iter().all(|mine| mine.0 != joint as usize));
        let others = || world.followers.iter().zip(&state.follows).filter(|(rule, _)| is_other(rule.channel));
        (!own.is_empty()).then(|| {
            (state.edits.clone(), state.parts.clone(), others().map(|(_, now)| now.answer).collect::<Vec<_>>())
        })
    }

    /// Brings the state to a moment at which this grain acts.
    fn calm_down(&mut self, ticks: &mut u32) -> Result<(), Fault> {
        if self.plan.grain != Grain::Calm || self.stage.sim().horizon().is_none() {
            return Ok(());
        }
        let mut rest = Rest::begin(&self.stage);
        self.pass_while(ticks, |stage, waited| rest.ticks_left(stage, waited))?;
        // Falling in with a patrol's step keeps the number of its phases small.
        self.pass_while(ticks, |stage, _| {
            let stride = stage.sim().state().actors.iter().find_map(|actor| actor.stride)?;
            (stride.elapsed > 0).then(|| stride.ticks - stride.elapsed)
        })
    }

    /// After each tick: drops what is only for show, and notes what was heard and what calls for haste.
    pub fn take_stock(&mut self) {
        self.stage.script.cues().clear();
        if !self.observed.looks && !self.stage.sim().state().runs.is_empty() {
            self.drop_idle_runs();
        }
        if self.stage.sim().is_arriving() {
            self.drop_unheard_events();
        }
        let sim = self.stage.script.sim();
        if self.findings.haste != Some(Haste::Pace) && goes_on(&sim) && self.has_a_pace_of_its_own(&sim) {
            self.findings.note(Haste::Pace);
        }
        if sim.player().is_some_and(|player| player.stride.is_some()) && !sim.questions().is_empty() {
            self.findings.note(Haste::Cutscene);
        }
        for event in self.stage.heard.iter_mut().flat_map(|heard| heard.drain(..)) {
            match event {
                Event::Enter { node, .. } if sim.world().scene.mark_of(node).is_some() => {
                    self.findings.entered.insert(node);
                }
                Event::Fall(_) => self.findings.note(Haste::Fall),
                _ => {}
            }
        }
    }

    /// What others did on the player's last tick in a room would make the next room's search begin in many ways.
    fn drop_unheard_events(&mut self) {
        let (script, mut sim) = (&self.stage.script, self.stage.script.sim_mut());
        sim.settle();
        let player = sim.played();
        sim.retain_events(|event| match *event {
            Event::Leave { actor, .. } | Event::Enter { actor, .. } | Event::Step { actor, .. } => {
                Some(actor) == player || script.listens(event)
            }
            _ => true,
        });
    }

    fn drop_idle_runs(&mut self) {
        let script = &self.stage.script;
        let is_timed_by_a_look = |step: &Action| {
            matches!(step, Action::Tween(Tween { channel: Channel::Look(..), pace: Pace::Speed(_), .. }))
        };
        let mut sim = script.sim_mut();
        if !sim.state().runs.iter().all(|run| matters(script, run)) {
            sim.edit().runs.extract_if(.., |run| !matters(script, run)).for_each(|run| self.trials.note_signals(&run));
        }
        script.observed().looks |=
            sim.state().runs.iter().any(|run| run.action.any(&mut |step| is_timed_by_a_look(step)));
    }

    /// Lets time pass for as long as the game has not ended and `most`, told the ticks so far, gives some more.
    fn pass_while(
        &mut self,
        ticks: &mut u32,
        mut most: impl FnMut(&mut Stage, u32) -> Option<u32>,
    ) -> Result<(), Fault> {
        let (mut stopwatch, before) = (None, *ticks);
        for leaps in 0.. {
            let sim = self.stage.sim();
            let is_moving = goes_on(&sim) && sim.horizon().is_some();
            drop(sim);
            let Some(most) = is_moving.then(|| most(&mut self.stage, *ticks - before)).flatten() else { break };
            // Nearly all waits are over before the clock is worth a look.
            if leaps > 1 {
                self.stage.check_patience(*ticks, stopwatch.get_or_insert_with(Stopwatch::start))?;
            }
            *ticks += self.leap(most)?;
        }
        Ok(())
    }

    pub fn leap(&mut self, most: u32) -> Result<u32, Fault> {
        let mut sim = self.stage.sim_mut();
        for timer in 0..sim.state().timers.len() {
            if !self.plan.races && self.is_deadline(&sim, timer) && sim.state().timers[timer].is_some() {
                sim.edit().timers[timer] = Some(u32::MAX / 2);
            }
        }
        drop(sim);
        let ticks = self.stage.leap(most);
        if self.stage.sim_mut().has_news() {
            self.stage.resolve()?;
            self.take_stock();
        }
        Ok(ticks)
    }
}

/// Whether the game has neither ended nor stopped at a door.
fn goes_on(sim: &Sim) -> bool {
    sim.state().outcome == Outcome::Playing && !sim.is_arriving()
}

/// Whether an action only waits for a rule or an answer, so that the passing of time does nothing to it.
fn is_dormant(action: &Action) -> bool {
    let mut is_dormant = true;
    action.each_current(&mut |step| {
        is_dormant &= matches!(step, Action::Ask(_) | Action::Wait { until: Until::Holds(_), .. })
    });
    is_dormant
}

/// Whether a running action has any bearing on what can be done.
fn matters(script: &Script, run: &Run) -> bool {
    run.blocking
        || run.action.any(&mut |step| match step {
            Action::Emit(signal) => script.notices(&Event::Signal(signal.clone())),
            Action::Tween(tween) => matches!(tween.channel, Channel::Joint(_)),
            Action::Effect(Effect::Call(_) | Effect::Walk { .. }) | Action::Ask(_) => true,
            _ => false,
        })
}

/// Whether the motion that an input itself asks for is still going on.
fn is_under_way(sim: &Sim, input: Input, control: Option<usize>) -> bool {
    let (world, state) = (sim.world(), sim.state());
    let strides = |actor: usize| state.actors[actor].stride.is_some();
    match (input, control.map(|control| &world.controls[control].grip)) {
        (Input::Walk(_), _) => sim.played().is_some_and(strides),
        (Input::Grab(_), _) | (_, None | Some(Grip::Tap)) => false,
        (_, Some(Grip::Actor(actor))) => strides(*actor),
        (_, Some(Grip::Joints(joints))) => super::policy::glides(sim, joints),
    }
}
