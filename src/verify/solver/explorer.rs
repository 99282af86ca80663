//! Making the solver's moves, in the one simulation.

use super::key::{self, Key, KeyMaker};
use super::options::{glides, next_happening};
use super::shelf::Shelf;
use super::step::Step;
use crate::action::Channel;
use crate::fault::Fault;
use crate::game::{Rest, Stage};
use crate::maps::FxHashSet;
use crate::scene::NodeId;
use crate::script::{Observed, Stopwatch};
use crate::sim::{Event, Grip, Handle, Input, Kind, Outcome, Sim};

/// How finely the moments at which the player acts are told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grain {
    /// Each move waits until the game is at rest.
    Calm,
    /// Each move waits only for itself, and a wait lasts until something happens.
    Brisk,
    /// Any move on any tick.
    Exact,
}

/// What exploring has shown besides states.
#[derive(Clone, Default)]
pub(super) struct Findings {
    pub observed: Observed,
    /// Something went on while the player was free to act, so a calm search may have missed a way.
    pub hurried: bool,
    /// That something had a pace of its own, so a brisk search may have missed one too.
    pub timed: bool,
    /// The marked nodes that anyone has entered.
    pub entered: FxHashSet<NodeId>,
}

impl Findings {
    pub fn add(&mut self, other: &Self) {
        self.observed.add(&other.observed);
        (self.hurried, self.timed) = (self.hurried | other.hurried, self.timed | other.timed);
        self.entered.extend(&other.entered);
    }

    fn note_timed(&mut self, timed: bool) {
        (self.hurried, self.timed) = (self.hurried | timed, self.timed | timed);
    }
}

pub(super) struct Explorer {
    pub stage: Stage,
    pub grain: Grain,
    /// What the keys take into account.
    pub observed: Observed,
    /// Whether every state is wanted. Deadlines stand still then.
    pub is_mapping: bool,
    findings: Findings,
    keys: KeyMaker,
    pub shelf: Shelf,
}

impl Explorer {
    pub fn new(mut stage: Stage) -> Self {
        (stage.heard, stage.script.is_blind) = (Some(Vec::new()), true);
        let (observed, findings, keys) = Default::default();
        let shelf = Shelf::new(stage.start());
        Self { stage, grain: Grain::Calm, observed, is_mapping: false, findings, keys, shelf }
    }

    pub fn take_findings(&mut self) -> Findings {
        self.findings.observed.clone_from(&self.stage.script.observed());
        // A script that asks what is moving can reward acting at any moment.
        self.findings.note_timed(self.findings.observed.motion);
        std::mem::take(&mut self.findings)
    }

    pub fn key(&mut self) -> Key {
        let sim = self.stage.sim();
        self.keys.key(sim.world(), sim.state(), &self.observed)
    }

    /// The ticks left before the deadline.
    pub fn spare(&self) -> Option<u32> {
        let sim = self.stage.sim();
        sim.state().timers[key::deadline(sim.world(), sim.state(), &self.observed).filter(|_| !self.is_mapping)?]
    }

    /// Makes a move, and returns the ticks that it took, unless it is refused.
    pub fn make(&mut self, step: Step) -> Result<Option<u32>, Fault> {
        let input = step.input();
        let control = step.control().or_else(|| self.stage.sim().state().held);
        let mut ticks = 0;
        if let Some(input) = input {
            let before = self.surroundings(input, control);
            if self.stage.sim_mut().apply(input).is_err() {
                return Ok(None);
            }
            self.stage.resolve()?;
            // What a drag sets off can be used before its own part has come to rest.
            let has_set_off = before != self.surroundings(input, control);
            self.findings.hurried |= has_set_off;
            if self.grain == Grain::Calm || self.grain == Grain::Brisk && !has_set_off {
                self.pass_while(&mut ticks, |stage, _| is_under_way(&stage.sim(), input, control).then_some(u32::MAX))?;
            }
        } else {
            let length = next_happening(&self.stage.sim(), &self.observed).unwrap_or(1);
            // Where nothing has a pace of its own, acting later is never better.
            let length =
                if self.grain == Grain::Exact && self.has_a_pace_of_its_own(&self.stage.sim()) { 1 } else { length };
            while ticks < length && self.stage.sim().state().outcome == Outcome::Playing {
                ticks += self.leap(length - ticks)?;
            }
        }
        self.calm_down(&mut ticks)?;
        Ok(Some(ticks))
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

    /// Tries what can follow a state besides moves, only to see whether it fails: its looks, its
    /// ending, and its deadline running out. The state is spent afterwards.
    pub fn try_aftermath(&mut self) -> Result<(), Fault> {
        self.stage.script.try_looks()?;
        let deadline = key::deadline(self.stage.sim().world(), self.stage.sim().state(), &self.observed);
        if let Some(timer) = deadline {
            self.stage.sim_mut().edit().timers[timer] = Some(1);
            self.stage.leap(1);
            self.stage.resolve()?;
            if self.stage.sim().state().outcome == Outcome::Won
                && self.stage.sim().player().is_none_or(|p| !self.stage.sim().world().goals.contains(&p.node))
            {
                let fault = Fault::new("running out of this timer wins the level, so it is no `deadline`");
                return Err(fault.at(self.stage.script.site(Some(Handle::new(Kind::Timer, timer)))));
            }
        }
        let (mut ticks, mut stopwatch, mut rest) = (0, None, Rest::begin(&self.stage));
        while self.stage.sim().state().outcome != Outcome::Playing
            && let Some(most) = rest.ticks_left(&mut self.stage, ticks)
        {
            self.stage.check_patience(ticks, stopwatch.get_or_insert_with(Stopwatch::start))?;
            ticks += self.leap(most)?;
        }
        self.stage.heard.iter_mut().for_each(Vec::clear);
        Ok(())
    }

    /// Brings the state to a moment at which this grain acts.
    pub fn calm_down(&mut self, ticks: &mut u32) -> Result<(), Fault> {
        self.note_haste();
        if self.grain == Grain::Calm {
            let mut rest = Rest::begin(&self.stage);
            self.pass_while(ticks, |stage, waited| rest.ticks_left(stage, waited))?;
            // Falling in with a patrol's step keeps the number of its phases small.
            let rest_of_stride = |stage: &mut Stage, _| {
                let stride = stage.sim().state().actors.iter().find_map(|actor| actor.stride)?;
                (stride.elapsed > 0).then(|| stride.ticks - stride.elapsed)
            };
            self.pass_while(ticks, rest_of_stride)?;
        }
        self.stage.script.cues().clear();
        let mut sim = self.stage.script.sim_mut();
        if sim.state().runs.iter().any(|run| run.action.is_endless() && !key::matters(run)) {
            sim.edit().runs.retain(|run| !run.action.is_endless() || key::matters(run));
        }
        let Some(heard) = &mut self.stage.heard else { return Ok(()) };
        for event in &*heard {
            match *event {
                Event::Enter { node, .. } if sim.world().scene.mark_of(node).is_some() => {
                    self.findings.entered.insert(node);
                }
                Event::Done(_) => self.findings.note_timed(true),
                _ => {}
            }
        }
        heard.clear();
        Ok(())
    }

    fn note_haste(&mut self) {
        let sim = self.stage.sim();
        if sim.state().outcome == Outcome::Playing {
            let timed = self.has_a_pace_of_its_own(&sim);
            self.findings.note_timed(timed);
            self.findings.hurried |= sim.has_joint_glides() && !sim.is_blocked();
        }
    }

    /// Lets time pass for as long as the game has not ended and `most`, told the ticks so far, gives some more.
    fn pass_while(
        &mut self,
        ticks: &mut u32,
        mut most: impl FnMut(&mut Stage, u32) -> Option<u32>,
    ) -> Result<(), Fault> {
        let (mut stopwatch, before) = (None, *ticks);
        loop {
            let sim = self.stage.sim();
            let is_moving = sim.state().outcome == Outcome::Playing && sim.horizon().is_some();
            drop(sim);
            let Some(most) = is_moving.then(|| most(&mut self.stage, *ticks - before)).flatten() else { return Ok(()) };
            self.stage.check_patience(*ticks, stopwatch.get_or_insert_with(Stopwatch::start))?;
            *ticks += self.leap(most)?;
            if !self.stage.sim().is_at_rest() && self.stage.sim().player().is_none_or(|player| !player.is_walking()) {
                let sim = self.stage.sim();
                let timed = self.has_a_pace_of_its_own(&sim);
                self.findings.note_timed(timed);
            }
        }
    }

    fn leap(&mut self, most: u32) -> Result<u32, Fault> {
        if self.is_mapping {
            let mut sim = self.stage.sim_mut();
            if let Some(timer) = key::deadline(sim.world(), sim.state(), &self.observed) {
                sim.edit().timers[timer] = Some(u32::MAX / 2);
            }
        }
        let ticks = self.stage.leap(most);
        if self.stage.sim_mut().has_news() {
            self.stage.resolve()?;
        }
        Ok(ticks)
    }
}

/// Whether the motion that an input itself asks for is still going on.
fn is_under_way(sim: &Sim, input: Input, control: Option<usize>) -> bool {
    let (world, state) = (sim.world(), sim.state());
    let strides = |actor: usize| state.actors[actor].stride.is_some();
    match (input, control.map(|control| &world.controls[control].grip)) {
        (Input::Walk(_), _) => world.player.is_some_and(strides),
        (Input::Grab(_), _) | (_, None | Some(Grip::Tap)) => false,
        (_, Some(Grip::Actor(actor))) => strides(*actor),
        (_, Some(Grip::Joints(joints))) => glides(sim, joints),
    }
}
