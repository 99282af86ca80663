//! The simulation and its script together: inputs, undo, reload, recordings and saved progress.

mod blueprint;
mod checkpoint;
mod data;
mod history;
mod inputs;
mod live;
mod matching;
mod migrate;
mod moves;
mod playback;
mod progress;
mod recording;
mod reload;
mod reports;
mod rest;
mod save;
mod stage;
mod undo;

use std::cell::{Ref, RefMut};
use std::collections::BTreeMap;

pub use blueprint::Blueprint;
pub use checkpoint::{Checkpoint, handles_in};
pub use data::Data;
pub use live::Live;
pub use moves::{Move, Setting};
pub use playback::Playback;
pub use progress::{Place, Progress};
pub use recording::{lua_spot, lua_string, scenario_text};
pub use reports::Report;
pub use rest::Rest;
pub use stage::Stage;

use crate::action::TICKS_PER_SECOND;
use crate::fault::Fault;
use crate::limits;
use crate::pack::{Files, PackFile};
use crate::script::{Script, Stopwatch};
use crate::sim::Sim;
use history::History;
use inputs::Hold;
use reload::Anchor;
use reports::Reports;

pub struct Game {
    blueprint: Blueprint,
    stage: Stage,
    history: History,
    hold: Option<Hold>,
    anchor: Option<Anchor>,
    moves: Vec<Move>,
    ticks: u64,
    reports: Reports,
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
            reports: Reports::default(),
            jumps: 0,
            inputs: 0,
        }
    }

    /// For replaying moves whose code has run before: stray changes of load-time variables are no longer looked for.
    pub fn trust_the_script(&mut self) {
        self.stage.script.trust();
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
        self.reports.take()
    }

    fn gather_cues(&mut self) {
        self.reports.extend(self.stage.script.cues().drain(..).map(Report::Cue));
    }

    fn complain<T>(&mut self, result: Result<T, Fault>) -> Option<T> {
        self.gather_cues();
        result.map_err(|fault| self.reports.extend([Report::Fault(fault)])).ok()
    }

    pub fn music(&mut self) -> Option<String> {
        let music = self.stage.script.music();
        self.complain(music).flatten()
    }

    /// Whether a line shows, or a cutscene runs that will end by itself.
    pub fn can_skip(&self) -> bool {
        self.sim().is_in_a_finite_cutscene() || !self.sim().lines().is_empty()
    }

    /// Lets all the time pass that watching would take, up to the end or the next question, unheard and unread.
    pub fn skip(&mut self) {
        let (earlier, began) = (self.take_reports(), (self.ticks, crate::script::Stopwatch::start()));
        while self.can_skip() && self.stage.check_patience((self.ticks - began.0) as u32, &began.1).is_ok() {
            let ticks = self.sim().horizon().unwrap_or(1);
            self.wait(ticks);
        }
        let mut passed = self.take_reports();
        passed.retain(|report| !matches!(report, Report::Cue(cue) if !matches!(cue, crate::script::Cue::Print(_))));
        self.reports.extend(earlier.into_iter().chain(passed));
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
            Move::Jump(room) => self.jump_to_room(room)?,
            Move::Eval(code) => self.eval(code),
            _ => input.map_or(Ok(()), |input| self.input(input))?,
        }
        Ok(())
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
        let stopwatch = Stopwatch::start();
        while ticks > 0 && self.can_wait(0, &stopwatch) {
            ticks -= self.leap(ticks);
        }
    }

    /// Waits until no walk and no finite motion remains.
    pub fn rest(&mut self) {
        let (stopwatch, mut rest, mut waited) = (Stopwatch::start(), Rest::begin(&self.stage), 0);
        while let Some(most) = rest.ticks_left(&mut self.stage, waited)
            && self.can_wait(waited, &stopwatch)
        {
            waited += self.leap(most);
        }
    }

    /// Ends a wait that has gone past a limit.
    fn can_wait(&mut self, restless_ticks: u32, stopwatch: &Stopwatch) -> bool {
        let room = self.reports.check_room().map_err(|why| Fault::new(why).at(self.script().site(None)));
        room.and_then(|()| self.stage.check_patience(restless_ticks, stopwatch))
            .map_err(|fault| self.reports.extend([Report::Fault(fault)]))
            .is_ok()
    }
}
