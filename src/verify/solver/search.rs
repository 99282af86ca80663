//! Breadth-first search by the number of uses, on all cores.

use std::cell::RefCell;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Effort;
use super::explorer::{Explorer, Findings, Step};
use super::key::Key;
use crate::fault::Fault;
use crate::game::Blueprint;
use crate::sim::{Outcome, State, World};

/// States that are expanded between two merges.
const BATCH: usize = 4096;
/// Other threads are worth starting after so many states, and worth waking for so many at once.
const PARALLEL_AFTER: usize = 3000;
const SHARE: usize = 16;
const FRONTIER_BYTES: usize = 1 << 30;
const FAULTS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::verify) enum End {
    Won(u32),
    Exhausted,
    /// A limit was reached, or the search was called off.
    GaveUp,
}

/// A move from one state to another.
pub(in crate::verify) struct Edge {
    pub from: u32,
    pub to: u32,
    pub control: Option<u32>,
}

/// What a search notes when it is to go through every state, and not stop at a win.
#[derive(Default)]
pub(in crate::verify) struct Map {
    pub edges: Vec<Edge>,
    pub won: Vec<u32>,
    pub lost: Vec<u32>,
    /// One state for each way in which the parts were seen to stand.
    pub poses: Vec<State>,
    /// The same for each place of the actors that carry parts.
    pub rides: Vec<State>,
    pose_keys: rustc_hash::FxHashSet<Vec<i32>>,
}

struct Entry {
    id: u32,
    state: Box<[u8]>,
    has_free_steps: bool,
}

struct Successor {
    from: u32,
    step: Step,
    key: Key,
    spare: Option<u32>,
    outcome: Outcome,
    /// Left out if the state was known already.
    state: Option<Box<[u8]>>,
    has_free_steps: bool,
}

#[derive(Default)]
struct Expansion {
    successors: Vec<Successor>,
    faults: Vec<(u32, Step, Fault)>,
    findings: Findings,
}

#[derive(Default)]
struct Seen {
    ids: FxHashMap<Key, u32>,
    /// For the states in which a deadline runs, the most time that was left.
    spare: FxHashMap<u32, u32>,
}

impl Seen {
    /// The state's number, unless it is new or has been reached with more time left than before.
    fn find(&self, key: &Key, spare: Option<u32>) -> Option<u32> {
        self.ids.get(key).copied().filter(|id| spare.is_none_or(|spare| self.spare.get(id) >= Some(&spare)))
    }
}

pub(in crate::verify) struct Search<'a> {
    blueprint: &'a Blueprint,
    effort: &'a Effort<'a>,
    pub(super) explorer: &'a mut Explorer,
    pool: Option<rayon::ThreadPool>,
    seen: Seen,
    /// For each state, the one before it and the move between.
    trail: Vec<(u32, Step)>,
    bytes: usize,
    pub map: Option<Map>,
    pub(super) findings: Findings,
    pub(super) faults: Vec<(u32, Step, Fault)>,
    /// Some states from all along the search.
    pub(super) samples: Vec<Box<[u8]>>,
}

thread_local! {
    /// Each search has threads of its own, so this goes with it.
    static HELPER: RefCell<Option<Explorer>> = const { RefCell::new(None) };
}

impl<'a> Search<'a> {
    pub(super) fn new(blueprint: &'a Blueprint, effort: &'a Effort, explorer: &'a mut Explorer, mapping: bool) -> Self {
        let (seen, trail, findings, faults, samples) = Default::default();
        let map = mapping.then(Map::default);
        Self { blueprint, effort, explorer, pool: None, seen, trail, bytes: 0, map, findings, faults, samples }
    }

    pub fn states(&self) -> usize {
        self.trail.len()
    }

    pub(super) fn steps_to(&self, mut id: u32) -> Vec<Step> {
        let mut steps = Vec::new();
        while id != 0 {
            steps.push(self.trail[id as usize].1);
            id = self.trail[id as usize].0;
        }
        steps.reverse();
        steps
    }

    /// Whether a script has read something that the keys leave out, so that the search is void.
    pub(super) fn is_outdated(&self) -> bool {
        !self.explorer.observed.includes(&self.findings.observed)
    }

    /// Searches from the explorer's state, for a win with at most so many uses.
    pub(super) fn run(&mut self, most_uses: usize) -> End {
        let root = successor(self.explorer, &self.seen, 0, Step::WAIT);
        let findings = self.explorer.take_findings();
        let mut wave = Vec::new();
        let mut end = self.merge(Expansion { successors: vec![root], faults: Vec::new(), findings }, &mut wave);
        for uses in 0..=most_uses {
            let mut layer = Vec::new();
            while end.is_none() && !wave.is_empty() {
                let mut next = Vec::new();
                end = self.expand_all(&wave, false, &mut next);
                layer.append(&mut std::mem::replace(&mut wave, next));
            }
            if end.is_none() && uses < most_uses {
                end = self.expand_all(&layer, true, &mut wave);
            }
            self.bytes -= layer.iter().map(|entry| entry.state.len() + 48).sum::<usize>();
            if end.is_some() || wave.is_empty() {
                break;
            }
        }
        end.unwrap_or(End::Exhausted)
    }

    fn expand_all(&mut self, entries: &[Entry], uses: bool, next: &mut Vec<Entry>) -> Option<End> {
        if !uses && !entries.iter().any(|entry| entry.has_free_steps) {
            return None;
        }
        // A state with many moves has many successors, which all wait for the merge.
        let moves: usize = self.explorer.stage.sim().world().controls.iter().map(|control| control.values.len()).sum();
        entries.chunks((BATCH / (1 + moves / 16)).max(1)).find_map(|batch| {
            let ends = self.expand_batch(batch, uses).into_iter().find_map(|expansion| self.merge(expansion, next));
            let is_spent = self.states() >= self.effort.states || self.bytes > FRONTIER_BYTES;
            ends.or((is_spent || self.is_outdated() || !(self.effort.go_on)(self.states())).then_some(End::GaveUp))
        })
    }

    fn expand_batch(&mut self, batch: &[Entry], uses: bool) -> Vec<Expansion> {
        if self.pool.is_none() && self.effort.threads > 1 && self.states() > PARALLEL_AFTER {
            self.pool = rayon::ThreadPoolBuilder::new().num_threads(self.effort.threads).build().ok();
        }
        let (seen, blueprint) = (&self.seen, self.blueprint);
        let Some(pool) = self.pool.as_ref().filter(|_| batch.len() >= 2 * SHARE) else {
            return vec![expand(self.explorer, seen, batch, uses)];
        };
        let Explorer { grain, ref observed, timeless, .. } = *self.explorer;
        let help = |share: &[Entry]| {
            HELPER.with_borrow_mut(|helper| {
                if helper.is_none() {
                    let mut explorer = Explorer::new(blueprint.stage().ok()?);
                    (explorer.grain, explorer.observed, explorer.timeless) = (grain, observed.clone(), timeless);
                    *helper = Some(explorer);
                }
                helper.as_mut().map(|helper| expand(helper, seen, share, uses))
            })
        };
        // A helper's load can run out of time where ours did not.
        let helped = pool.install(|| batch.par_chunks(SHARE).map(help).collect::<Option<_>>());
        helped.unwrap_or_else(|| vec![expand(self.explorer, seen, batch, uses)])
    }

    fn merge(&mut self, expansion: Expansion, next: &mut Vec<Entry>) -> Option<End> {
        self.findings.add(&expansion.findings);
        for fault in expansion.faults {
            if self.faults.len() < FAULTS && self.faults.iter().all(|known| known.2 != fault.2) {
                self.faults.push(fault);
            }
        }
        for Successor { from, step, key, spare, outcome, state, has_free_steps } in expansion.successors {
            let (known, fresh) = (self.seen.find(&key, spare), self.trail.len() as u32);
            if let Some(map) = self.map.as_mut().filter(|_| known != Some(from)) {
                map.edges.push(Edge { from, to: known.unwrap_or(fresh), control: step.control().map(|c| c as u32) });
            }
            let (None, Some(state)) = (known, state) else { continue };
            self.trail.push((from, step));
            self.seen.ids.insert(key, fresh);
            self.seen.spare.extend(spare.map(|spare| (fresh, spare)));
            if fresh % (1 + self.effort.states as u32 / 500) == 0 {
                self.samples.push(state.clone());
            }
            if let Some(map) = &mut self.map {
                map.note_pose(self.explorer.stage.sim().world(), self.explorer.unpack(&state));
            }
            match (outcome, &mut self.map) {
                (Outcome::Won, None) => return Some(End::Won(fresh)),
                (Outcome::Won, Some(map)) => map.won.push(fresh),
                (Outcome::Lost(_), map) => map.iter_mut().for_each(|map| map.lost.push(fresh)),
                (Outcome::Playing, _) => {
                    self.bytes += state.len() + 48;
                    next.push(Entry { id: fresh, state, has_free_steps });
                }
            }
        }
        None
    }
}

impl Map {
    const POSES: usize = 512;

    fn note_pose(&mut self, world: &World, state: State) {
        let parts = state.parts.iter().map(|part| if part.absent { -2 } else { part.layer.map_or(-1, i32::from) });
        let pose: Vec<_> = state.joints.iter().map(|joint| joint.stood).chain(parts).collect();
        let is_still = state.joints.iter().all(|joint| !joint.loose);
        let carriers = world.actors.iter().zip(&state.actors).filter(|(actor, _)| actor.carries.is_some());
        let ride: Vec<_> = pose.iter().copied().chain(carriers.map(|(_, now)| now.node.0 as i32)).collect();
        if is_still && ride != pose && self.rides.len() < Self::POSES && self.pose_keys.insert(ride) {
            self.rides.push(state.clone());
        }
        if is_still && self.poses.len() < Self::POSES && self.pose_keys.insert(pose) {
            self.poses.push(state);
        }
    }
}

fn successor(explorer: &mut Explorer, seen: &Seen, from: u32, step: Step) -> Successor {
    let (key, spare, outcome) = (explorer.key(), explorer.spare(), explorer.stage.sim().state().outcome.clone());
    let state = seen.find(&key, spare).is_none().then(|| explorer.pack());
    Successor { from, step, key, spare, outcome, has_free_steps: state.is_some() && explorer.has_free_steps(), state }
}

fn expand(explorer: &mut Explorer, seen: &Seen, entries: &[Entry], uses: bool) -> Expansion {
    let mut expansion = Expansion::default();
    for entry in entries.iter().filter(|entry| uses || entry.has_free_steps) {
        let state = explorer.unpack(&entry.state);
        explorer.stage.sim_mut().restore(&state);
        for step in if uses { explorer.uses() } else { explorer.free_steps() } {
            explorer.stage.sim_mut().restore(&state);
            match explorer.make(step) {
                Ok(Some(_)) => {
                    let successor = successor(explorer, seen, entry.id, step);
                    let unseen_fault = successor.state.as_ref().and_then(|_| explorer.try_aftermath().err());
                    expansion.faults.extend(unseen_fault.map(|fault| (entry.id, step, fault)));
                    expansion.successors.push(successor);
                }
                Ok(None) => {}
                Err(fault) => expansion.faults.push((entry.id, step, fault)),
            }
        }
    }
    expansion.findings = explorer.take_findings();
    expansion
}
