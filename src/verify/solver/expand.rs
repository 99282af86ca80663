//! Making every move from some states, on one thread or on all.

use std::cell::RefCell;

use rayon::prelude::*;

use super::explorer::{Explorer, Findings};
use super::key::Key;
use super::map::Pose;
use super::step::Step;
use crate::fault::Fault;
use crate::game::Blueprint;
use crate::maps::FxHashMap;
use crate::sim::{Outcome, State};

/// The most states that a thread takes at once, and the fewest moves that are worth handing to one.
const STATES_IN_A_SHARE: usize = 16;
const MOVES_IN_A_SHARE: usize = 12;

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

pub(super) struct News {
    pub state: Box<[u8]>,
    /// Whether it is a win, if it is an end.
    pub ending: Option<bool>,
    pub has_free_steps: bool,
    pub pose: Option<Box<Pose>>,
}

#[derive(Default)]
pub(super) struct Expansion {
    pub successors: Vec<Successor>,
    pub faults: Vec<(u32, Step, Fault)>,
    pub findings: Findings,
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

/// States to make either the uses or the free steps from.
pub(super) struct Batch<'a> {
    pub seen: &'a Seen,
    pub entries: &'a [Entry],
    pub uses: bool,
    /// About how many moves each has.
    pub moves: usize,
}

pub(super) fn successor(explorer: &mut Explorer, seen: &Seen, from: u32, step: Step) -> Successor {
    let (key, spare) = (explorer.key(), explorer.spare());
    let news = seen.find(&key, spare).is_none().then(|| {
        let sim = explorer.stage.sim();
        let state = explorer.shelf.pack(sim.state());
        let ending = Some(&sim.state().outcome).filter(|end| **end != Outcome::Playing).map(|end| *end == Outcome::Won);
        let pose = explorer.is_mapping.then(|| Pose::of(&sim)).flatten();
        News { state, ending, has_free_steps: explorer.has_free_steps(), pose }
    });
    Successor { from, step, key, spare, news }
}

impl Batch<'_> {
    /// Does one of some equal shares, which may begin and end amid a state's moves. However many
    /// there are, together they give the same successors in the same order.
    pub fn expand(&self, explorer: &mut Explorer, share: usize, shares: usize) -> Expansion {
        let (mut expansion, span) = (Expansion::default(), [share, share + 1].map(|end| end * self.entries.len()));
        let mut state = State::default();
        for index in span[0] / shares..span[1].div_ceil(shares) {
            let entry = &self.entries[index];
            if !self.uses && !entry.has_free_steps {
                continue;
            }
            let mut has_moved = false;
            explorer.shelf.unpack_into(&entry.state, &mut state);
            explorer.stage.sim_mut().restore(&state);
            let steps = if self.uses { explorer.uses() } else { explorer.free_steps() };
            let [from, to] = span.map(|end| end.saturating_sub(index * shares).min(shares) * steps.len() / shares);
            for &step in &steps[from..to] {
                if has_moved {
                    explorer.stage.sim_mut().restore(&state);
                }
                let made = explorer.make(step);
                has_moved = !matches!(made, Ok(Some(_))) || *explorer.stage.sim().state() != state;
                match made {
                    Ok(Some(_)) if has_moved => {
                        let successor = successor(explorer, self.seen, entry.id, step);
                        let unseen_fault = successor.news.as_ref().and_then(|_| explorer.try_aftermath().err());
                        expansion.faults.extend(unseen_fault.map(|fault| (entry.id, step, fault)));
                        expansion.successors.push(successor);
                    }
                    Ok(_) => {}
                    Err(fault) => expansion.faults.push((entry.id, step, fault)),
                }
            }
        }
        expansion.findings = explorer.take_findings();
        expansion
    }

    /// Must be called in a pool from [`crew`].
    pub fn expand_together(&self) -> Vec<Expansion> {
        let worth_sharing = self.entries.len() * self.moves.max(MOVES_IN_A_SHARE) / MOVES_IN_A_SHARE;
        let shares = (self.entries.len() / STATES_IN_A_SHARE).max(worth_sharing.min(rayon::current_num_threads()));
        let help = |share| {
            HELPER.with_borrow_mut(|helper| self.expand(helper.as_mut().expect("a crew has loaded"), share, shares))
        };
        (0..shares).into_par_iter().map(help).collect()
    }
}

thread_local! {
    /// Each search has threads of its own, so this goes with it.
    static HELPER: RefCell<Option<Explorer>> = const { RefCell::new(None) };
}

/// Threads that each have an explorer like this one. Their loads can run out of time where its did not.
pub(super) fn crew(blueprint: &Blueprint, like: &Explorer, threads: usize) -> Option<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok()?;
    let Explorer { grain, ref observed, is_mapping, .. } = *like;
    let loads = pool.broadcast(|_| {
        let mut explorer = Explorer::new(blueprint.stage().ok()?);
        (explorer.grain, explorer.observed, explorer.is_mapping) = (grain, observed.clone(), is_mapping);
        HELPER.set(Some(explorer));
        Some(())
    });
    loads.iter().all(Option::is_some).then_some(pool)
}
