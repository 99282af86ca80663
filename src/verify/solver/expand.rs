//! Making every move from some states, on one thread or on all.

use std::cell::RefCell;

use rayon::prelude::*;

use super::explorer::{Explorer, Start};
use super::findings::{Findings, Haste};
use super::key::Key;
use super::novelty::Traits;
use super::plan::{Aim, Grain};
use super::poses::Pose;
use super::step::Step;
use crate::fault::Fault;
use crate::game::Blueprint;
use crate::maps::FxHashMap;
use crate::sim::{Event, Outcome, State};

/// The most states that a thread takes at once.
const STATES_IN_A_SHARE: usize = 64;

pub(super) struct Entry {
    pub id: u32,
    pub state: Box<[u8]>,
    pub has_free_steps: bool,
}

pub(super) struct Successor {
    pub from: u32,
    pub step: Step,
    pub key: Key,
    pub spare: Option<u32>,
    /// Left out if the state was known already.
    pub news: Option<News>,
}

pub(super) enum Ending {
    Won,
    Lost,
    /// The player has come into another room, where these are yet to be heard.
    Left(Vec<Event>),
}

pub(super) struct News {
    pub state: Box<[u8]>,
    pub ending: Option<Ending>,
    pub has_free_steps: bool,
    pub pose: Option<Box<Pose>>,
    pub traits: Traits,
}

#[derive(Default)]
pub(super) struct Expansion {
    pub successors: Vec<Successor>,
    pub faults: Vec<(u32, Step, Fault)>,
    pub findings: Findings,
    /// How many moves were made.
    pub moves: usize,
}

#[derive(Default)]
pub(super) struct Seen {
    pub ids: FxHashMap<Key, u32>,
    /// For the states in which a deadline runs, the most time that was left.
    pub spare: FxHashMap<u32, u32>,
}

impl Seen {
    /// The state's number, unless it is new or has been reached with more time left than before.
    pub fn find(&self, key: &Key, spare: Option<u32>) -> Option<u32> {
        self.ids.get(key).copied().filter(|id| spare.is_none_or(|spare| self.spare.get(id) >= Some(&spare)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moves {
    Free,
    Uses,
    All,
}

/// States to make some moves from.
pub(super) struct Batch<'a> {
    pub seen: &'a Seen,
    pub entries: &'a [Entry],
    pub moves: Moves,
}

/// Makes the moves from one state after another, and gathers what they lead to.
pub(super) struct Expander<'a> {
    pub explorer: &'a mut Explorer,
    seen: &'a Seen,
    id: u32,
    state: State,
    /// Whether the stage has that state.
    is_restored: bool,
    expansion: Expansion,
}

impl<'a> Expander<'a> {
    pub fn new(explorer: &'a mut Explorer, seen: &'a Seen) -> Self {
        Self { explorer, seen, id: 0, state: State::default(), is_restored: false, expansion: Expansion::default() }
    }

    pub fn finish(self) -> Expansion {
        Expansion { findings: self.explorer.take_findings(), ..self.expansion }
    }

    /// Adds the first state that follows a start, with `id` for the state before it.
    pub fn open(&mut self, id: u32, start: &Start) {
        self.id = id;
        match self.explorer.open(start, &mut 0) {
            Ok(()) => self.report(Step::WAIT),
            Err(fault) => self.fail(Step::WAIT, fault),
        }
    }

    fn expand(&mut self, entry: &Entry, moves: Moves, steps: &mut Vec<Step>) {
        self.explorer.shelf.unpack_into(&entry.state, &mut self.state);
        (self.id, self.is_restored) = (entry.id, false);
        self.restore();
        // A state is met first for its free steps, if it has any.
        if (moves != Moves::Uses || !entry.has_free_steps)
            && let Err(fault) = self.explorer.try_looks()
        {
            self.fail(Step::WAIT, fault);
        }
        if let Some(zone) = self.explorer.zone() {
            if moves != Moves::Free {
                self.use_controls(&zone);
                self.restore();
            }
            if moves != Moves::Uses {
                self.leave(&zone);
            }
            return;
        }
        // A player who shares a node with somebody has no zone, and so makes no use in mid-stride.
        if self.explorer.plan().grain == Grain::Calm && self.played().is_some() && self.explorer.is_still() {
            self.explorer.findings.note(Haste::Walkers);
        }
        if moves != Moves::Free && self.explorer.stage.script.ask_locks().is_ok() {
            self.explorer.uses(steps);
        }
        if moves != Moves::Uses {
            self.explorer.free_steps(steps);
        }
        self.is_restored = true;
        steps.drain(..).for_each(|step| self.try_step(step));
    }

    /// Who is played in the state that is being expanded.
    pub fn played(&self) -> Option<usize> {
        self.state.played.or(self.explorer.stage.sim().world().player)
    }

    /// Gives the stage the state that is being expanded, for the caller to change.
    pub fn restore(&mut self) {
        if !std::mem::take(&mut self.is_restored) {
            self.explorer.stage.sim_mut().restore(&self.state);
        }
    }

    /// Makes a move and, unless it fails, returns whether it did anything.
    pub fn make(&mut self, step: Step) -> Option<bool> {
        self.restore();
        self.expansion.moves += 1;
        let made = self.explorer.make(step).map_err(|fault| self.fail(step, fault)).ok()?;
        self.is_restored = made.is_none() && step.start().is_none();
        Some(made.is_some())
    }

    pub fn try_step(&mut self, step: Step) {
        if self.make(step) == Some(true) {
            self.report(step);
        }
    }

    pub fn fail(&mut self, step: Step, fault: Fault) {
        self.expansion.faults.push((self.id, step, fault));
    }

    /// Adds the stage's state as a successor, and leaves it there.
    pub fn report(&mut self, step: Step) {
        let explorer = &mut *self.explorer;
        let (key, spare, aim) = (explorer.key(), explorer.spare(), explorer.plan().aim);
        if self.seen.find(&key, spare).is_some() {
            self.expansion.successors.extend((aim == Aim::Map).then_some(Successor {
                from: self.id,
                step,
                key,
                spare,
                news: None,
            }));
            if !explorer.stage.sim().is_arriving()
                && explorer.has_new_ornaments()
                && let Err(fault) = explorer.try_looks()
            {
                self.fail(step, fault);
            }
            return;
        }
        let traits = if aim == Aim::AnyWin { Traits::of(explorer) } else { Traits::default() };
        let sim = explorer.stage.sim();
        let state = explorer.shelf.pack(sim.state());
        let ending = match sim.state().outcome {
            _ if sim.is_arriving() => Some(Ending::Left(sim.events().iter().cloned().collect())),
            Outcome::Won => Some(Ending::Won),
            Outcome::Lost(_) => Some(Ending::Lost),
            Outcome::Playing => None,
        };
        let pose = (aim == Aim::Map && !sim.is_arriving()).then(|| Pose::of(&sim)).flatten();
        drop(sim);
        let news = News { state, ending, has_free_steps: explorer.has_free_steps(), pose, traits };
        let is_intact = explorer.try_aftermath().map_err(|fault| self.fail(step, fault));
        if is_intact != Ok(true) {
            self.explorer.stage.sim_mut().restore(&self.explorer.shelf.unpack(&news.state));
        }
        self.expansion.successors.push(Successor { from: self.id, step, key, spare, news: Some(news) });
    }
}

impl Batch<'_> {
    pub fn expand(&self, explorer: &mut Explorer) -> Expansion {
        let (mut expander, mut steps) = (Expander::new(explorer, self.seen), Vec::new());
        for entry in self.entries.iter().filter(|entry| self.moves != Moves::Free || entry.has_free_steps) {
            expander.expand(entry, self.moves, &mut steps);
        }
        let expansion = expander.finish();
        // Each move is checked the second time, so the one at fault is found.
        if explorer.stage.script.find_stray_change() { self.expand(explorer) } else { expansion }
    }

    /// Must be called in a pool from [`crew`]. However it is shared out, the same successors come in the same order.
    pub fn expand_together(&self) -> Vec<Expansion> {
        let share = self.entries.len().div_ceil(4 * rayon::current_num_threads()).clamp(4, STATES_IN_A_SHARE);
        let help = |entries| {
            HELPER.with_borrow_mut(|helper| {
                Batch { entries, ..*self }.expand(helper.as_mut().expect("a crew has loaded"))
            })
        };
        self.entries.par_chunks(share).map(help).collect()
    }
}

thread_local! {
    /// Each search has threads of its own, so this goes with it.
    static HELPER: RefCell<Option<Explorer>> = const { RefCell::new(None) };
}

/// Threads that each have an explorer like this one. Their loads can run out of time where its did not.
pub(super) fn crew(blueprint: &Blueprint, like: &Explorer, threads: usize) -> Option<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok()?;
    let (plan, observed) = (like.plan(), like.observed());
    let loads =
        pool.broadcast(|_| blueprint.stage().map(|stage| HELPER.set(Some(Explorer::new(stage, plan, observed)))));
    loads.iter().all(Result::is_ok).then_some(pool)
}
