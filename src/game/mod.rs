//! The simulation and its script together: inputs, undo, reload, recordings and saved progress.

mod blueprint;
mod checkpoint;
mod data;
mod history;
mod live;
mod migrate;
mod moves;
mod playback;
mod progress;
mod recording;
mod stage;
mod twins;

use std::cell::{Ref, RefMut};
use std::collections::BTreeMap;

pub use blueprint::Blueprint;
pub use checkpoint::Checkpoint;
pub use data::Data;
pub use live::Live;
pub use moves::{Move, Setting};
pub use playback::Playback;
pub use progress::{Place, Progress};
pub use recording::{lua_spot, lua_string, scenario_text};
pub use stage::Stage;

use crate::action::TICKS_PER_SECOND;
use crate::fault::{self, Fault};
use crate::limits;
use crate::pack::{Files, PackFile};
use crate::scene::NodeId;
use crate::script::{Cue, Override, Script, TweakValue};
use crate::sim::{Grip, Input, Sim};
use history::History;

/// For how long after a reload, with no input, the next one starts from the same checkpoint.
const ANCHOR_TICKS: u64 = 300 * TICKS_PER_SECOND as u64;

/// Something that the game has to say.
#[derive(Clone, Debug, PartialEq)]
pub enum Report {
    Cue(Cue),
    Fault(Fault),
    Notice(String),
}

/// A control in the player's hand: from grab to release is one step of undo.
struct Hold {
    before: Checkpoint,
    changed: bool,
}

/// How things stood at the first reload since the last input.
#[derive(Clone)]
struct Anchor {
    checkpoint: Checkpoint,
    ticks: u64,
    /// What the last reload said was lost.
    notices: Vec<String>,
}

pub struct Game {
    blueprint: Blueprint,
    stage: Stage,
    history: History,
    hold: Option<Hold>,
    anchor: Option<Anchor>,
    moves: Vec<Move>,
    ticks: u64,
    reports: Vec<Report>,
    /// Counts the times that the state has jumped, as by undo, and not moved on.
    jumps: u64,
    inputs: u64,
}

impl Game {
    pub fn open(level: &PackFile) -> Result<Self, Fault> {
        Self::load(level, &mut Files::new(level.pack.clone()))
    }

    /// `files` comes back with all that was read, also after a failure.
    pub fn load(level: &PackFile, files: &mut Files) -> Result<Self, Fault> {
        let stage = Stage::load(files, &level.path, &BTreeMap::new())?;
        Ok(Self::on(stage, Blueprint { files: files.clone(), ..Blueprint::new(level) }))
    }

    fn on(stage: Stage, blueprint: Blueprint) -> Self {
        Self {
            blueprint,
            stage,
            history: History::default(),
            hold: None,
            anchor: None,
            moves: Vec::new(),
            ticks: 0,
            reports: Vec::new(),
            jumps: 0,
            inputs: 0,
        }
    }

    pub fn level(&self) -> &PackFile {
        &self.blueprint.level
    }

    /// The level as it is running.
    pub fn blueprint(&self) -> &Blueprint {
        &self.blueprint
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub fn script(&self) -> &Script {
        &self.stage.script
    }

    pub fn sim(&self) -> Ref<'_, Sim> {
        self.stage.sim()
    }

    /// For searches, which fill caches. Changing the state through this would pass undo by.
    pub fn query(&self) -> RefMut<'_, Sim> {
        self.stage.sim_mut()
    }

    /// The moves so far, with the time between them.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// How many moves other than waits and tweaks have been made.
    pub fn inputs(&self) -> u64 {
        self.inputs
    }

    pub fn jumps(&self) -> u64 {
        self.jumps
    }

    /// What undo would go back to, the latest first.
    pub fn past(&self) -> impl Iterator<Item = &Checkpoint> {
        self.history.past()
    }

    /// The events since the last call. The first call starts the listening.
    pub fn take_events(&mut self) -> Vec<crate::sim::Event> {
        self.stage.heard.replace(Vec::new()).unwrap_or_default()
    }

    pub fn take_reports(&mut self) -> Vec<Report> {
        self.gather_cues();
        std::mem::take(&mut self.reports)
    }

    fn gather_cues(&mut self) {
        self.reports.extend(self.stage.script.cues().drain(..).map(Report::Cue));
    }

    fn complain<T>(&mut self, result: Result<T, Fault>) -> Option<T> {
        self.gather_cues();
        result.map_err(|fault| self.reports.push(Report::Fault(fault))).ok()
    }

    pub fn labels(&mut self) -> Vec<String> {
        let labels = self.stage.script.labels();
        self.complain(labels).unwrap_or_default()
    }

    /// Makes a move, or says why it is refused. A script's fault is a report, not a refusal.
    pub fn play(&mut self, next: &Move) -> Result<(), String> {
        let input = next.input(self.sim().world(), self.sim().state().held)?;
        match next {
            Move::Wait(ticks) => self.wait(*ticks),
            Move::Rest => self.rest(),
            Move::Undo => self.undo(),
            Move::Redo => self.redo(),
            Move::Restart => self.restart(),
            Move::Tweak(name, value) => self.tweak(name, *value)?,
            Move::Eval(code) => self.eval(code),
            _ => input.map_or(Ok(()), |input| self.input(input))?,
        }
        Ok(())
    }

    pub fn input(&mut self, input: Input) -> Result<(), String> {
        self.close_hold();
        let (before, in_hand) = (self.stage.checkpoint(), self.in_hand());
        let named = self.sim().state().held;
        let refusal = std::cell::Cell::new(None);
        let result = self.stage.guarded(|script| {
            refusal.set(script.sim_mut().apply(input).err());
            Ok(())
        });
        if let Some(refusal) = refusal.get() {
            return Err(self.query().explain(refusal));
        }
        let next = Move::of(self.sim().world(), named, input);
        if self.complain(result).is_none() && matches!(input, Input::Release(_)) {
            self.drop_held();
        }
        let steered = in_hand.is_some_and(|(control, was)| self.setting_of(control) != was);
        match (&mut self.hold, input) {
            (None, Input::Grab(_)) => self.hold = Some(Hold { before, changed: false }),
            (Some(hold), Input::Drag(_) | Input::Release(_)) => hold.changed |= steered,
            _ => self.step_from(before),
        }
        self.close_hold();
        self.record(next);
        Ok(())
    }

    /// Sets a control past its locks, as `--set` does.
    pub fn force(&mut self, control: usize, value: usize) -> Result<(), Fault> {
        self.stage.guarded(|script| {
            let mut sim = script.sim_mut();
            sim.operate(control, value).map_err(|refusal| Fault::new(sim.explain(refusal)))
        })
    }

    /// Runs a line of Lua as if it were a handler.
    pub fn eval(&mut self, code: &str) {
        let before = self.stage.checkpoint();
        let result = self.stage.guarded(|script| script.eval(code));
        self.complain(result);
        if before.state != *self.sim().state() {
            self.step_from(before);
            self.record(Move::Eval(code.to_owned()));
        }
    }

    fn in_hand(&self) -> Option<(usize, (usize, Option<NodeId>))> {
        let held = self.sim().state().held;
        held.map(|control| (control, self.setting_of(control)))
    }

    /// A control's value, or where its actor is bound.
    fn setting_of(&self, control: usize) -> (usize, Option<NodeId>) {
        let sim = self.sim();
        let bound = match sim.world().controls[control].grip {
            Grip::Actor(actor) => Some(sim.state().actors[actor].goal.unwrap_or(sim.footing(actor))),
            _ => None,
        };
        (sim.state().controls[control].value, bound)
    }

    /// Makes a step of undo of what has happened since a checkpoint, if anything has.
    fn step_from(&mut self, before: Checkpoint) {
        if before.state == *self.stage.sim().state() {
            return;
        }
        match &mut self.hold {
            Some(hold) => hold.changed = true,
            None => self.history.record(before),
        }
    }

    /// Ends the step that a grab began, if the hand is empty now.
    fn close_hold(&mut self) {
        let is_empty = self.sim().state().held.is_none();
        if let Some(hold) = self.hold.take_if(|_| is_empty).filter(|hold| hold.changed) {
            self.history.record(hold.before);
        }
    }

    fn drop_held(&mut self) {
        if self.sim().state().held.is_some() {
            self.query().let_go();
            let result = self.stage.guarded(|script| {
                script.sim_mut().edit();
                Ok(())
            });
            self.complain(result);
        }
        self.close_hold();
    }

    fn record(&mut self, next: Move) {
        if !matches!(next, Move::Wait(_) | Move::Tweak(..)) {
            (self.anchor, self.inputs) = (None, self.inputs + 1);
        }
        let longest = limits::SECONDS as u32 * TICKS_PER_SECOND;
        let has_room = self.moves.len() < limits::RECORDED_MOVES;
        match (self.moves.last_mut(), next) {
            (Some(Move::Wait(before)), Move::Wait(more)) if more <= longest - longest.min(*before) => *before += more,
            (Some(Move::Tweak(name, before)), Move::Tweak(again, value)) if *name == again => *before = value,
            (_, next) if has_room => self.moves.push(next),
            _ => {}
        }
    }

    fn leap(&mut self, most: u32) -> u32 {
        let (ticks, result) = self.stage.leap_guarded(most);
        self.complain(result);
        self.ticks += u64::from(ticks);
        self.record(Move::Wait(ticks));
        ticks
    }

    pub fn wait(&mut self, mut ticks: u32) {
        while ticks > 0 && !self.is_overwhelmed() {
            ticks -= self.leap(ticks);
        }
    }

    /// Waits until no walk and no finite motion remains.
    pub fn rest(&mut self) {
        let mut waited = 0;
        while !self.sim().is_at_rest() && !self.is_overwhelmed() {
            waited += self.leap(limits::REST_SECONDS * TICKS_PER_SECOND);
            if self.complain(self.stage.check_patience(waited)).is_none() {
                break;
            }
        }
    }

    /// Stops a long wait whose prints or faults would fill the memory.
    fn is_overwhelmed(&mut self) -> bool {
        let size = |report: &Report| if let Report::Cue(Cue::Print(text)) = report { text.len() + 64 } else { 256 };
        let is_full = self.reports.len().is_power_of_two() && self.reports.iter().map(size).sum::<usize>() > 64 << 20;
        if is_full {
            let fault = Fault::new("too much output in one wait: the limit is 64 MiB").at(self.script().site(None));
            self.reports = vec![Report::Fault(fault)];
        }
        is_full
    }

    /// Goes to a checkpoint, or stays if the level's code fails on it.
    fn jump(&mut self, to: &Checkpoint) -> bool {
        let now = self.sim().state().clone();
        let result = self.stage.restore(to);
        let Some(notices) = self.complain(result) else {
            let mut sim = self.query();
            sim.restore(&now);
            sim.graph();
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
        self.query().restore(self.stage.start());
        self.query().graph();
        self.jumps += 1;
        self.step_from(before);
        self.record(Move::Restart);
    }

    /// Takes up a saved game.
    pub fn resume(&mut self, place: Place) {
        if self.jump(&place.checkpoint) {
            self.moves = place.moves;
            // The level's opening words have been heard before.
            self.reports.retain(|report| !matches!(report, Report::Cue(Cue::Say { .. })));
        }
    }

    pub fn place(&self) -> Place {
        Place { checkpoint: self.stage.checkpoint(), moves: self.moves.clone() }
    }

    /// Loads `files` beside the running level, and swaps unless that fails. They come back with all that was read.
    pub fn reload(&mut self, files: &mut Files) -> Result<(), Fault> {
        let mut stage = Stage::load(files, &self.blueprint.level.path, &self.blueprint.overrides)?;
        // The level's opening words are said once, but its prints are what the modder is waiting for.
        let mut printed = std::mem::take(&mut *stage.script.cues());
        printed.retain(|cue| matches!(cue, Cue::Print(_)));
        let anchor = self.anchor.clone().filter(|anchor| self.ticks - anchor.ticks < ANCHOR_TICKS);
        let anchor = anchor.unwrap_or_else(|| Anchor {
            checkpoint: self.stage.checkpoint(),
            ticks: self.ticks,
            notices: Vec::new(),
        });
        let notices = stage.restore(&anchor.checkpoint)?;
        let mut behind = (self.ticks - anchor.ticks) as u32;
        while behind > 0 {
            // A fault here is met again in play, where it is reported.
            behind -= stage.leap_guarded(behind).0;
        }
        *stage.script.cues() = printed;
        stage.heard = self.stage.heard.as_ref().map(|_| Vec::new());
        self.gather_cues();
        self.reports
            .extend(notices.iter().filter(|notice| !anchor.notices.contains(notice)).cloned().map(Report::Notice));
        (self.stage, self.blueprint.files, self.anchor) = (stage, files.clone(), Some(Anchor { notices, ..anchor }));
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
