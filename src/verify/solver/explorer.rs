//! Making the solver's moves, in the one simulation.

use std::time::Instant;

use super::key::{self, Key, KeyMaker};
use crate::action::Channel;
use crate::fault::Fault;
use crate::game::Stage;
use crate::limits;
use crate::maps::FxHashSet;
use crate::scene::NodeId;
use crate::script::Observed;
use crate::sim::{Choice, Event, Grip, Handle, Input, Kind, Look, Outcome, Sim, State};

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

/// An input, or else a wait, in 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step(u32);

impl Step {
    pub const WAIT: Self = Self(0);

    pub fn new(input: Input) -> Self {
        let (kind, detail) = match input {
            Input::Walk(node) => (1, node.0 as usize),
            Input::Use { control, value } => (2, control << 10 | value),
            Input::Grab(control) => (3, control),
            Input::Drag(value) => (4, value),
            Input::Release(value) => (5, value),
        };
        Self((detail as u32) << 3 | kind)
    }

    pub fn input(self) -> Option<Input> {
        let detail = (self.0 >> 3) as usize;
        Some(match self.0 & 7 {
            1 => Input::Walk(NodeId(detail as u32)),
            2 => Input::Use { control: detail >> 10, value: detail & 1023 },
            3 => Input::Grab(detail),
            4 => Input::Drag(detail),
            5 => Input::Release(detail),
            _ => return None,
        })
    }

    /// The control that the step counts as a use of.
    pub fn control(self) -> Option<usize> {
        match self.input()? {
            Input::Use { control, .. } | Input::Grab(control) => Some(control),
            _ => None,
        }
    }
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
    /// Room to pack in.
    bytes: Vec<u8>,
}

/// Ticks until something that play depends on happens by itself. Deadlines do not count.
fn next_happening(sim: &Sim, observed: &Observed) -> Option<u32> {
    let (world, state) = (sim.world(), sim.state());
    let runs = state.runs.iter().filter(|run| !run.paused && key::matters(run)).map(|run| run.action.horizon());
    let glides = state.follows.iter().filter_map(|follow| follow.glide.as_ref());
    let glides = glides.filter(|glide| matches!(glide.channel, Channel::Joint(_))).map(|glide| glide.left());
    let strides = state.actors.iter().filter_map(|actor| actor.stride).map(|stride| stride.ticks - stride.elapsed);
    let counts = |timer: &usize| !world.timers[*timer].deadline || observed.clocks.contains(timer);
    let timers = (0..state.timers.len()).filter(counts).filter_map(|timer| state.timers[timer]);
    runs.chain(glides).chain(strides).chain(timers).min().map(|ticks| ticks.max(1))
}

impl Explorer {
    pub fn new(mut stage: Stage) -> Self {
        (stage.heard, stage.script.is_blind) = (Some(Vec::new()), true);
        let (observed, findings, keys, bytes) = Default::default();
        Self { stage, grain: Grain::Calm, observed, is_mapping: false, findings, keys, bytes }
    }

    pub fn take_findings(&mut self) -> Findings {
        self.findings.observed.clone_from(&self.stage.script.observed());
        // A script that asks what is moving can reward acting at any moment.
        let watches = self.findings.observed.motion;
        (self.findings.hurried, self.findings.timed) = (self.findings.hurried | watches, self.findings.timed | watches);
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

    /// The state in few bytes: of the looks, only those that have changed.
    pub fn pack(&mut self) -> Box<[u8]> {
        let mut state = self.stage.sim().state().clone();
        let looks = std::mem::take(&mut state.looks).into_iter().enumerate();
        let changed: Vec<_> = looks.filter(|(figure, look)| *look != self.stage.start().looks[*figure]).collect();
        self.bytes.clear();
        postcard::to_io(&(state, changed), &mut self.bytes).expect("a Vec takes any state")[..].into()
    }

    pub fn unpack(&self, bytes: &[u8]) -> State {
        let (mut state, changed): (State, Vec<(usize, Look)>) = postcard::from_bytes(bytes).expect("`pack` made them");
        state.looks.clone_from(&self.stage.start().looks);
        changed.into_iter().for_each(|(figure, look)| state.looks[figure] = look);
        state
    }

    /// Whether a move other than a use may be possible.
    pub fn has_free_steps(&self) -> bool {
        let sim = self.stage.sim();
        sim.player().is_some() || sim.state().held.is_some() || next_happening(&sim, &self.observed).is_some()
    }

    /// The moves that count as a use.
    pub fn uses(&self) -> Vec<Step> {
        let (sim, mut steps) = (self.stage.sim(), Vec::new());
        let can_hold = self.grain == Grain::Exact || self.grain == Grain::Brisk && self.has_a_pace_of_its_own(&sim);
        for (index, control) in sim.world().controls.iter().enumerate().filter(|(i, _)| sim.obstacle(*i).is_none()) {
            let kept = (!control.joints().is_empty()).then(|| sim.state().controls[index].value);
            // An actor is led one stop at a time, which saves trying every way from everywhere.
            let is_led = matches!(control.grip, Grip::Actor(_));
            // To turn a part round in mid-move is to grab it and release it.
            let is_stepped = matches!(control.grip, Grip::Actor(actor) if !self.minds_pauses(actor));
            let is_skipped = is_stepped || can_hold && glides(&sim, control.joints());
            let values = (0..control.values.len()).filter(|value| !is_skipped && Some(*value) != kept);
            steps.extend(values.map(|value| Step::new(Input::Use { control: index, value })));
            steps.extend((is_led || can_hold && kept.is_some()).then(|| Step::new(Input::Grab(index))));
        }
        steps
    }

    /// The moves that cost nothing.
    pub fn free_steps(&self) -> Vec<Step> {
        let (mut sim, mut inputs) = (self.stage.sim_mut(), Vec::new());
        let held = sim.state().held.map(|control| sim.world().controls[control].clone());
        let walker = sim.player().filter(|player| !player.is_walking() && !sim.is_blocked()).map(|player| player.node);
        if let Some(node) = walker.filter(|_| held.is_none() || self.grain != Grain::Calm) {
            match sim.world().player.filter(|player| self.minds_pauses(*player)) {
                Some(player) => inputs.extend(sim.reach(player, true).into_iter().skip(1).map(Input::Walk)),
                None => inputs.extend(sim.graph().links(node).iter().map(|link| Input::Walk(link.to))),
            }
        }
        match held {
            Some(control) if let Grip::Actor(actor) = control.grip => {
                let value = |node| control.values.iter().position(|value| *value == Choice::Node(node));
                let here = sim.footing(actor);
                let next_stops = next_stops(&mut sim, actor, |node| value(node).is_some());
                inputs.extend(value(here).map(Input::Release));
                inputs.extend(next_stops.into_iter().filter_map(value).map(Input::Drag));
            }
            Some(control) => inputs.extend((0..control.values.len()).map(Input::Release)),
            None => {}
        }
        let wait = next_happening(&sim, &self.observed).map(|_| Step::WAIT);
        inputs.into_iter().map(Step::new).chain(wait).collect()
    }

    /// Whether a patrol, a timer or an action is under way while the player is free.
    fn has_a_pace_of_its_own(&self, sim: &Sim) -> bool {
        let (world, state) = (sim.world(), sim.state());
        let is_led = |actor| world.player == Some(actor) || world.controls.iter().any(|c| c.grip == Grip::Actor(actor));
        let runs = |timer: usize| !world.timers[timer].deadline || self.observed.clocks.contains(&timer);
        !sim.is_blocked()
            && (state.runs.iter().any(|run| !run.paused && key::matters(run))
                || state.timers.iter().enumerate().any(|(timer, left)| left.is_some() && runs(timer))
                || state.actors.iter().enumerate().any(|(index, actor)| actor.stride.is_some() && !is_led(index)))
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
                self.pass_while(&mut ticks, |sim| is_under_way(sim, input, control).then_some(u32::MAX))?;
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
        let (mut ticks, mut began) = (0, None);
        while self.stage.sim().state().outcome != Outcome::Playing && !self.stage.sim().is_at_rest() {
            self.stage.check_patience(ticks, *began.get_or_insert_with(Instant::now))?;
            ticks += self.leap(limits::REST_SECONDS)?;
        }
        self.stage.heard.iter_mut().for_each(Vec::clear);
        Ok(())
    }

    /// Whether a script can tell an actor's one long walk from many short ones.
    fn minds_pauses(&self, actor: usize) -> bool {
        [Event::Arrive(actor), Event::Stop(actor)].iter().any(|event| self.stage.script.listens(event))
    }

    /// Brings the state to a moment at which this grain acts.
    pub fn calm_down(&mut self, ticks: &mut u32) -> Result<(), Fault> {
        self.note_haste();
        if self.grain == Grain::Calm {
            self.pass_while(ticks, |sim| (!sim.is_at_rest()).then_some(u32::MAX))?;
            // Falling in with a patrol's step keeps the number of its phases small.
            let rest_of_stride = |sim: &Sim| sim.state().actors.iter().find_map(|actor| actor.stride);
            self.pass_while(ticks, |sim| rest_of_stride(sim).filter(|s| s.elapsed > 0).map(|s| s.ticks - s.elapsed))?;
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
                Event::Done(_) => (self.findings.hurried, self.findings.timed) = (true, true),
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
            self.findings.timed |= timed;
            self.findings.hurried |= timed || sim.has_joint_glides() && !sim.is_blocked();
        }
    }

    /// Lets time pass for as long as `most` gives a number of ticks, and the game has not ended.
    fn pass_while(&mut self, ticks: &mut u32, most: impl Fn(&Sim) -> Option<u32>) -> Result<(), Fault> {
        let mut began = None;
        loop {
            let sim = self.stage.sim();
            let moving = sim.state().outcome == Outcome::Playing;
            let Some(most) = most(&sim).filter(|_| moving && sim.horizon().is_some()) else { return Ok(()) };
            drop(sim);
            self.stage.check_patience(*ticks, *began.get_or_insert_with(Instant::now))?;
            *ticks += self.leap(most)?;
            if !self.stage.sim().is_at_rest() && self.stage.sim().player().is_none_or(|player| !player.is_walking()) {
                let sim = self.stage.sim();
                let timed = self.has_a_pace_of_its_own(&sim);
                (self.findings.hurried, self.findings.timed) =
                    (self.findings.hurried | timed, self.findings.timed | timed);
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

fn glides(sim: &Sim, joints: &[(usize, f64)]) -> bool {
    let follower = |(joint, _): &(usize, f64)| sim.world().follower_of.get(&Channel::Joint(*joint as u32));
    joints.iter().filter_map(follower).any(|follower| sim.state().follows[*follower].glide.is_some())
}

/// The stops that an actor can reach without passing another.
fn next_stops(sim: &mut Sim, actor: usize, is_stop: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
    let (mut open, mut stops) = (vec![sim.footing(actor)], Vec::new());
    let mut seen: FxHashSet<NodeId> = open.iter().copied().collect();
    while let Some(node) = open.pop() {
        for link in sim.graph().links(node) {
            if seen.insert(link.to) && sim.is_open_to(actor, link.to) {
                if is_stop(link.to) { stops.push(link.to) } else { open.push(link.to) }
            }
        }
    }
    stops
}
