//! The solver: a search through checkpoints for a win with the fewest uses of controls.

mod answer;
mod expand;
mod explorer;
mod growth;
mod key;
mod map;
mod options;
mod reach;
mod search;
mod shelf;
mod step;
mod survey;

pub(super) use explorer::Grain;
pub(super) use map::Map;
pub(super) use survey::Survey;

use crate::fault::Fault;
use crate::game::{Blueprint, Checkpoint, Game, Move, Stage};
use crate::limits;
use crate::sim::{Outcome, State};
use explorer::Explorer;
use search::{End, Search};
use step::Step;

/// Each costs a replay.
const TRIMMED_WALKS: usize = 30;

/// How hard to try.
pub struct Effort<'a> {
    pub states: usize,
    pub threads: usize,
    /// Whether to look, once a win is found, for one with fewer uses that takes haste.
    pub thorough: bool,
    /// Is told the number of states now and then, and says whether to go on.
    pub go_on: &'a (dyn Fn(usize) -> bool + Sync),
}

impl Default for Effort<'_> {
    fn default() -> Self {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        Self { states: limits::SOLVER_STATES, threads, thorough: true, go_on: &|_| true }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Solved(Vec<Move>),
    Unsolvable,
    /// Why there is no telling.
    Unknown(String),
}

/// A script's fault, and the moves that cause it.
#[derive(Clone, Debug)]
pub struct Mishap {
    pub fault: Fault,
    pub moves: Vec<Move>,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub verdict: Verdict,
    pub states: usize,
    /// Whether a search for fewer uses was left unfinished.
    pub fewer_may_do: bool,
    pub mishaps: Vec<Mishap>,
    /// The grain of the search that found the moves.
    pub(super) grain: Grain,
}

/// How many of some moves are uses of controls.
pub fn count_uses(moves: &[Move]) -> usize {
    moves.iter().filter(|next| matches!(next, Move::Use(..) | Move::Grab(_))).count()
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Solved(_) => "solved",
            Self::Unsolvable => "unsolvable",
            Self::Unknown(_) => "unknown",
        }
    }

    pub fn uses(&self) -> Option<usize> {
        if let Self::Solved(moves) = self { Some(count_uses(moves)) } else { None }
    }
}

pub struct Solver<'a> {
    blueprint: &'a Blueprint,
    effort: Effort<'a>,
    explorer: Explorer,
    /// Where the moves begin, if not at the level's start.
    from: Option<&'a Checkpoint>,
    root: State,
}

impl<'a> Solver<'a> {
    pub fn new(blueprint: &'a Blueprint, effort: Effort<'a>) -> Result<Self, Fault> {
        let stage = blueprint.stage()?;
        Ok(Self { blueprint, effort, root: stage.start().clone(), explorer: Explorer::new(stage), from: None })
    }

    /// Solves from a checkpoint from now on.
    pub fn start_from(&mut self, checkpoint: &'a Checkpoint) -> Result<(), Fault> {
        self.explorer.stage.restore(checkpoint)?;
        self.explorer.stage.sim_mut().let_go();
        self.explorer.stage.resolve()?;
        (self.from, self.root) = (Some(checkpoint), self.explorer.stage.sim().state().clone());
        Ok(())
    }

    pub(super) fn stage(&self) -> &Stage {
        &self.explorer.stage
    }

    /// Runs a search, again whenever a script turns out to read more than the keys hold.
    fn search<T>(
        &mut self,
        grain: Grain,
        mapping: bool,
        most_uses: usize,
        read: impl Fn(&mut Search, &Explorer, End) -> T,
    ) -> T {
        (self.explorer.grain, self.explorer.is_mapping) = (grain, mapping);
        loop {
            self.explorer.stage.sim_mut().restore(&self.root);
            let opening = self.explorer.calm_down(&mut 0);
            let mut search = Search::new(&self.effort, &self.explorer);
            let end = match opening {
                Ok(()) => search.run(self.blueprint, &mut self.explorer, most_uses),
                Err(fault) => {
                    search.faults.push((0, Step::WAIT, fault));
                    End::Exhausted
                }
            };
            if !search.is_outdated() {
                return read(&mut search, &self.explorer, end);
            }
            let observed = search.findings.observed;
            self.explorer.observed.add(&observed);
        }
    }

    /// The plainest wording of some steps that does in a fresh game what `proves` asks for.
    fn word(
        &mut self,
        steps: &[Step],
        proves: impl Fn(&Game, Option<&Fault>) -> bool,
    ) -> Option<(Vec<Move>, Option<Fault>)> {
        answer::wordings(&mut self.explorer, &self.root, steps).into_iter().find_map(|moves| {
            let mut game = self.blueprint.game(self.from).ok()?;
            let fault = answer::replay(&mut game, &moves);
            proves(&game, fault.as_ref()).then_some((moves, fault))
        })
    }

    fn mishaps(&mut self, failures: Vec<(Vec<Step>, Fault)>) -> Vec<Mishap> {
        let mut mishaps: Vec<Mishap> = Vec::new();
        for (steps, fault) in failures {
            // The game finds the lines that the search had no time for.
            let shown = self.word(&steps, |_, fault| fault.is_some());
            let (moves, located) = shown.or_else(|| self.word(&steps, |_, _| true)).unwrap_or_default();
            let fault = located.unwrap_or(fault).or_at(&self.stage().script.site(None));
            if mishaps.iter().all(|known| known.fault.headline() != fault.headline()) {
                mishaps.push(Mishap { fault, moves });
            }
        }
        mishaps
    }

    pub fn solve(&mut self) -> Solution {
        let (verdict, mishaps) = (Verdict::Unsolvable, Vec::new());
        let mut best = Solution { verdict, states: 0, fewer_may_do: false, mishaps, grain: Grain::Calm };
        let most_states = self.effort.states;
        for grain in [Grain::Calm, Grain::Brisk, Grain::Exact] {
            let Some(most_uses) = best.verdict.uses().map_or(Some(usize::MAX), |uses| uses.checked_sub(1)) else {
                break;
            };
            if most_uses < usize::MAX {
                self.effort.states = most_states.min(limits::REFINING_STATES);
            }
            let (end, steps, failures, findings, growing) =
                self.search(grain, false, most_uses, |search, explorer, end| {
                    let steps = if let End::Won(id) = end { search.steps_to(id) } else { Vec::new() };
                    let growing = (end == End::GaveUp).then(|| growth::most_varied(explorer, &search.samples));
                    ((end, search.states()), steps, failures(search), search.findings.clone(), growing.flatten())
                });
            best.states += end.1;
            if grain == Grain::Calm || best.mishaps.is_empty() {
                best.mishaps = self.mishaps(failures);
            }
            let is_solved = best.verdict.uses().is_some();
            match end.0 {
                End::Won(_) => {
                    let wins = |game: &Game, fault: Option<&Fault>| {
                        fault.is_none() && game.sim().state().outcome == Outcome::Won
                    };
                    match self.word(&steps, wins) {
                        Some((moves, _)) => (best.verdict, best.grain) = (Verdict::Solved(moves), grain),
                        None if is_solved => best.fewer_may_do = true,
                        None => best.verdict = Verdict::Unknown("the win that was found does not replay".into()),
                    }
                }
                End::GaveUp if is_solved => best.fewer_may_do = true,
                End::GaveUp => {
                    let growing = growing.map(|what| format!("; {what} kept taking new values")).unwrap_or_default();
                    let search = if grain == Grain::Calm {
                        "the search"
                    } else {
                        "no calm play wins, and the search for a hasty one"
                    };
                    best.verdict = Verdict::Unknown(format!("{search} stopped at {} states{growing}", end.1));
                }
                End::Exhausted => {}
            }
            let is_called_for =
                if grain == Grain::Calm { findings.hurried } else { grain == Grain::Brisk && findings.timed };
            let is_worth_more = match best.verdict.uses() {
                _ if matches!(best.verdict, Verdict::Unknown(_)) || best.fewer_may_do => false,
                Some(uses) if !self.effort.thorough => {
                    best.fewer_may_do = is_called_for && uses > 0;
                    false
                }
                _ => is_called_for,
            };
            if !is_worth_more {
                break;
            }
        }
        self.effort.states = most_states;
        if best.verdict == Verdict::Unsolvable && !best.mishaps.is_empty() {
            best.verdict = Verdict::Unknown("some moves fail with an error".into());
        }
        best
    }

    /// Solves, and leaves out the walks that the win does not need.
    pub fn solve_plainly(&mut self) -> Solution {
        let mut solution = self.solve();
        let Verdict::Solved(moves) = &mut solution.verdict else { return solution };
        let walks: Vec<_> =
            (0..moves.len()).filter(|index| matches!(moves[*index..], [Move::Walk(_), Move::Rest, ..])).collect();
        for walk in walks.into_iter().take(TRIMMED_WALKS).rev() {
            let shorter = [&moves[..walk], &moves[walk + 2..]].concat();
            let Ok(mut game) = self.blueprint.game(self.from) else { break };
            if answer::replay(&mut game, &shorter).is_none() && game.sim().state().outcome == Outcome::Won {
                *moves = shorter;
            }
        }
        solution
    }
}

fn failures(search: &Search) -> Vec<(Vec<Step>, Fault)> {
    let with_steps =
        |(id, step, fault): &(u32, Step, Fault)| ([search.steps_to(*id), vec![*step]].concat(), fault.clone());
    search.faults.iter().map(with_steps).collect()
}
