//! Breadth-first search by the number of uses.

use super::Effort;
use super::expand::{self, Batch, Entry, Expansion, News, Seen, Successor};
use super::explorer::{Explorer, Findings};
use super::map::{Edge, Map};
use super::step::Step;
use crate::fault::Fault;
use crate::game::Blueprint;
use crate::script::Observed;

/// States that are expanded between two merges.
const BATCH: usize = 4096;
/// Other threads are worth starting after so many states.
const PARALLEL_AFTER: usize = 3000;
const FRONTIER_BYTES: usize = 1 << 30;
const FAULTS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::verify) enum End {
    Won(u32),
    Exhausted,
    /// A limit was reached, or the search was called off.
    GaveUp,
}

/// Free steps spread in waves through a layer of states. Then its uses lead to the next layer.
#[derive(Default)]
struct Frontier {
    wave: Vec<Entry>,
    /// How much of the wave is expanded.
    done: usize,
    /// What the wave has led to.
    next: Vec<Entry>,
    /// The layer's earlier waves.
    layer: Vec<Entry>,
    /// Whether the wave is the whole layer, and its uses are being made.
    is_using: bool,
    uses_left: usize,
    bytes: usize,
}

impl Frontier {
    fn add(&mut self, entry: Entry) {
        self.bytes += entry.state.len() + 48;
        self.next.push(entry);
    }

    /// Goes on to the next wave, and returns whether there is one.
    fn turn(&mut self) -> bool {
        self.done = 0;
        if std::mem::take(&mut self.is_using) {
            self.bytes -= self.wave.drain(..).map(|entry| entry.state.len() + 48).sum::<usize>();
        }
        self.layer.append(&mut self.wave);
        if !self.next.iter().any(|entry| entry.has_free_steps) {
            self.layer.append(&mut self.next);
        }
        if self.next.is_empty() && self.uses_left > 0 {
            (self.is_using, self.uses_left) = (true, self.uses_left - 1);
        }
        std::mem::swap(&mut self.wave, if self.is_using { &mut self.layer } else { &mut self.next });
        !self.wave.is_empty()
    }
}

pub(in crate::verify) struct Search<'a> {
    effort: &'a Effort<'a>,
    /// What the keys take into account.
    observed: Observed,
    /// The values of all controls.
    moves: usize,
    frontier: Frontier,
    seen: Seen,
    /// For each state, the one before it and the move between.
    trail: Vec<(u32, Step)>,
    pub map: Option<Map>,
    pub(super) findings: Findings,
    pub(super) faults: Vec<(u32, Step, Fault)>,
    /// Some states from all along the search.
    pub(super) samples: Vec<Box<[u8]>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(effort: &'a Effort, explorer: &Explorer) -> Self {
        let (frontier, seen, trail, findings, faults, samples) = Default::default();
        let (map, observed) = (explorer.is_mapping.then(Map::default), explorer.observed.clone());
        let moves = explorer.stage.sim().world().controls.iter().map(|control| control.values.len()).sum();
        Self { effort, observed, moves, frontier, seen, trail, map, findings, faults, samples }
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
        !self.observed.includes(&self.findings.observed)
    }

    /// Searches from the explorer's state, for a win with at most so many uses.
    pub(super) fn run(&mut self, blueprint: &Blueprint, explorer: &mut Explorer, most_uses: usize) -> End {
        self.frontier.uses_left = most_uses;
        let successors = vec![expand::successor(explorer, &self.seen, 0, Step::WAIT)];
        let mut end =
            self.merge(vec![Expansion { successors, faults: Vec::new(), findings: explorer.take_findings() }]);
        let mut is_alone = self.effort.threads < 2;
        while end.is_none() {
            if is_alone || self.states() <= PARALLEL_AFTER {
                end = self.advance(|batch| vec![batch.expand(explorer, 0, 1)]);
            } else if let Some(crew) = expand::crew(blueprint, explorer, self.effort.threads) {
                // From within the pool, even a few moves can be handed over without waking a thread.
                end =
                    crew.install(|| std::iter::repeat_with(|| self.advance(|b| b.expand_together())).flatten().next());
            } else {
                is_alone = true;
            }
        }
        self.map.iter_mut().for_each(|map| map.unpack_poses(&explorer.shelf));
        end.unwrap_or(End::GaveUp)
    }

    /// Expands one batch.
    fn advance(&mut self, expand: impl FnOnce(&Batch) -> Vec<Expansion>) -> Option<End> {
        if self.frontier.done == self.frontier.wave.len() && !self.frontier.turn() {
            return Some(End::Exhausted);
        }
        let (Frontier { wave, done, is_using, .. }, moves) = (&mut self.frontier, self.moves);
        // A state with many moves has many successors, which all wait for the merge.
        let entries = wave[*done..].chunks((BATCH / (1 + moves / 16)).max(1)).next().unwrap_or_default();
        *done += entries.len();
        let expansions = expand(&Batch { seen: &self.seen, entries, uses: *is_using, moves });
        let end = self.merge(expansions);
        let is_spent = self.states() >= self.effort.states || self.frontier.bytes > FRONTIER_BYTES;
        end.or((is_spent || self.is_outdated() || !(self.effort.go_on)(self.states())).then_some(End::GaveUp))
    }

    fn merge(&mut self, mut expansions: Vec<Expansion>) -> Option<End> {
        // What was met beside a win counts too, however the batch was shared out.
        for expansion in &mut expansions {
            self.findings.add(&expansion.findings);
            for fault in expansion.faults.drain(..) {
                if self.faults.len() < FAULTS && self.faults.iter().all(|known| known.2 != fault.2) {
                    self.faults.push(fault);
                }
            }
        }
        for Successor { from, step, key, spare, news } in expansions.into_iter().flat_map(|share| share.successors) {
            if news.is_none() && self.map.is_none() {
                continue;
            }
            let (known, fresh) = (self.seen.find(&key, spare), self.trail.len() as u32);
            if let Some(map) = self.map.as_mut().filter(|_| known != Some(from)) {
                map.edges.push(Edge { from, to: known.unwrap_or(fresh), control: step.control().map(|c| c as u32) });
            }
            let (None, Some(News { state, ending, has_free_steps, pose })) = (known, news) else { continue };
            self.trail.push((from, step));
            self.seen.ids.insert(key, fresh);
            self.seen.spare.extend(spare.map(|spare| (fresh, spare)));
            if fresh % (1 + self.effort.states as u32 / 500) == 0 {
                self.samples.push(state.clone());
            }
            if let (Some(map), Some(pose)) = (&mut self.map, pose) {
                map.note_pose(*pose, &state);
            }
            match (ending, &mut self.map) {
                (Some(true), None) => return Some(End::Won(fresh)),
                (Some(true), Some(map)) => map.won.push(fresh),
                (Some(false), map) => map.iter_mut().for_each(|map| map.lost.push(fresh)),
                (None, _) => self.frontier.add(Entry { id: fresh, state, has_free_steps }),
            }
        }
        None
    }
}
