//! One search: its states, the way to each, and when it ends.

use super::Effort;
use super::expand::{self, Batch, Ending, Entry, Expander, Expansion, Moves, News, Seen, Successor};
use super::explorer::{Explorer, Start};
use super::findings::Findings;
use super::layers::Layers;
use super::map::{Edge, Exit, Map};
use super::novelty::Novelty;
use super::plan::{Aim, Grain, Plan};
use super::step::Step;
use crate::fault::Fault;
use crate::game::Blueprint;
use crate::script::Observed;

/// About how many moves are made between two merges.
const BATCH_MOVES: usize = 16_384;
/// A search for what is new expands at most this share of its states at once, or it would lose its order.
const STATES_PER_PICK: usize = 128;
/// Other threads are worth starting after so many moves.
const PARALLEL_AFTER: usize = 10_000;
/// Past so many states, a search ends early if its growth shows that it cannot finish.
const FORECAST_AFTER: usize = 20_000;
const FRONTIER_BYTES: usize = 1 << 30;
const FAULTS: usize = 20;
/// What comes before a first state is this, plus the position of its start.
const FIRST_START: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Won(u32),
    Exhausted,
    /// A limit was reached, or the search was called off.
    GaveUp,
}

/// The states that wait to be expanded.
enum Frontier {
    Novelty(Novelty),
    Layers(Layers),
}

pub(super) struct Search {
    pub plan: Plan,
    /// What the keys take into account.
    observed: Observed,
    frontier: Frontier,
    frontier_bytes: usize,
    moves_made: usize,
    /// The most moves that a batch has made for each of its states.
    breadth: usize,
    pub seen: Seen,
    /// For each state, the one before it and the move between.
    trail: Vec<(u32, Step)>,
    pub map: Map,
    pub findings: Findings,
    pub faults: Vec<(u32, Step, Fault)>,
    /// Some states from all along the search.
    pub samples: Vec<Box<[u8]>>,
}

fn bytes(entry: &Entry) -> usize {
    entry.state.len() + 48
}

impl Search {
    pub fn new(plan: Plan, observed: &Observed) -> Self {
        let frontier = match plan.aim {
            Aim::AnyWin => Frontier::Novelty(Novelty::default()),
            Aim::Fewest(most) => Frontier::Layers(Layers::new(most)),
            Aim::Map => Frontier::Layers(Layers::new(usize::MAX)),
        };
        let (moves_made, breadth, seen, trail, map, findings, faults, samples) = Default::default();
        Self {
            plan,
            observed: observed.clone(),
            frontier,
            frontier_bytes: 0,
            moves_made,
            breadth,
            seen,
            trail,
            map,
            findings,
            faults,
            samples,
        }
    }

    pub fn states(&self) -> usize {
        self.trail.len()
    }

    pub fn steps_to(&self, mut id: u32) -> Vec<Step> {
        let mut steps = Vec::new();
        while let Some(&(before, step)) = self.trail.get(id as usize).filter(|(before, _)| *before < FIRST_START) {
            steps.push(step);
            id = before;
        }
        steps.reverse();
        steps
    }

    /// The position of the start that a fault's state stands for, if it came before any first state.
    pub fn start_of(id: u32) -> Option<usize> {
        id.checked_sub(FIRST_START).map(|start| start as usize)
    }

    /// Whether a script has read something that the keys leave out, so that the search is void.
    pub fn is_outdated(&self) -> bool {
        !self.observed.includes(&self.findings.observed)
    }

    /// Whether the moves that were tried stand for all that a player can do.
    pub fn covers_all_play(&self) -> bool {
        self.plan.grain == Grain::Exact || self.plan.grain == Grain::Calm && self.findings.haste.is_none()
    }

    pub fn run(&mut self, blueprint: &Blueprint, explorer: &mut Explorer, starts: &[Start], effort: &Effort) -> End {
        let mut opening = Expander::new(explorer, &self.seen);
        for (start, id) in starts.iter().zip(FIRST_START..) {
            opening.open(id, start);
        }
        let opening = vec![opening.finish()];
        let (mut end, mut is_alone) = (self.merge(opening), effort.threads < 2);
        while end.is_none() {
            if is_alone || self.moves_made <= PARALLEL_AFTER {
                end = self.advance(effort, |batch| vec![batch.expand(explorer)]);
            } else if let Some(crew) = expand::crew(blueprint, explorer, effort.threads) {
                // From within the pool, even a few moves can be handed over without waking a thread.
                end = crew.install(|| {
                    std::iter::repeat_with(|| self.advance(effort, |b| b.expand_together())).flatten().next()
                });
            } else {
                is_alone = true;
            }
        }
        self.frontier = Frontier::Layers(Layers::default());
        end.unwrap_or(End::GaveUp)
    }

    /// Expands one batch.
    fn advance(&mut self, effort: &Effort, expand: impl FnOnce(&Batch) -> Vec<Expansion>) -> Option<End> {
        let most = BATCH_MOVES.div_ceil(1 + self.breadth).min(1 + self.moves_made);
        let (entries, moves) = match &mut self.frontier {
            Frontier::Novelty(novelty) => (novelty.take(most.min(1 + self.trail.len() / STATES_PER_PICK)), Moves::All),
            Frontier::Layers(layers) => layers.take(most),
        };
        if entries.is_empty() {
            return Some(End::Exhausted);
        }
        let expansions = expand(&Batch { seen: &self.seen, entries: &entries, moves });
        let moves_made: usize = expansions.iter().map(|share| share.moves).sum();
        (self.moves_made, self.breadth) = (self.moves_made + moves_made, self.breadth.max(moves_made / entries.len()));
        let (done, forecast) = match &mut self.frontier {
            Frontier::Novelty(_) => (entries, 0),
            Frontier::Layers(layers) => (layers.give_back(entries), layers.forecast()),
        };
        self.frontier_bytes -= done.iter().map(bytes).sum::<usize>();
        let end = self.merge(expansions);
        let is_hopeless = self.states() > FORECAST_AFTER && forecast / 2 > self.plan.states;
        let is_spent = self.states() >= self.plan.states || is_hopeless || self.frontier_bytes > FRONTIER_BYTES;
        end.or((is_spent || self.is_outdated() || !(effort.go_on)(self.states())).then_some(End::GaveUp))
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
        let is_mapping = self.plan.aim == Aim::Map;
        for Successor { from, step, key, spare, news } in expansions.into_iter().flat_map(|share| share.successors) {
            let (known, fresh) = (self.seen.find(&key, spare), self.trail.len() as u32);
            let to = known.unwrap_or(fresh);
            if let Some(start) = Self::start_of(from) {
                self.map.starts.push((start, to));
            } else if is_mapping && to != from {
                self.map.edges.push(Edge { from, to, control: step.control().map(|control| control as u32) });
                self.map.steps.extend(self.plan.room.map(|_| step));
                self.map.waits.extend((step == Step::WAIT).then_some((from, to)));
            }
            let (None, Some(News { state, ending, has_free_steps, pose, traits })) = (known, news) else { continue };
            self.trail.push((from, step));
            self.seen.ids.insert(key, fresh);
            self.seen.spare.extend(spare.map(|spare| (fresh, spare)));
            if fresh % (1 + self.plan.states as u32 / 500) == 0 {
                self.samples.push(state.clone());
            }
            pose.into_iter().for_each(|pose| self.map.poses.note(*pose, &state));
            let entry = Entry { id: fresh, state, has_free_steps };
            self.frontier_bytes += if ending.is_none() { bytes(&entry) } else { 0 };
            match (ending, &mut self.frontier) {
                (Some(Ending::Won), _) if !is_mapping => return Some(End::Won(fresh)),
                (Some(Ending::Won), _) => self.map.won.push(fresh),
                (Some(Ending::Lost), _) => self.map.lost.push(fresh),
                (Some(Ending::Left(events)), _) => self.map.exits.push(Exit { id: fresh, state: entry.state, events }),
                (None, Frontier::Novelty(novelty)) => novelty.add(entry, &traits),
                (None, Frontier::Layers(layers)) => layers.add(entry),
            }
        }
        None
    }
}
