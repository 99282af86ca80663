//! The solver: searches through checkpoints for a win with the fewest uses of controls, and says what it has proved.

mod blocking;
mod chapter;
mod expand;
mod explorer;
mod findings;
mod growth;
mod key;
mod layers;
mod map;
mod novelty;
mod plan;
mod policy;
mod poses;
mod reach;
mod search;
mod shelf;
mod step;
mod stroll;
mod survey;
mod trials;
mod way;
mod zones;

pub(super) use survey::Survey;

use crate::action::TICKS_PER_SECOND;
use crate::fault::Fault;
use crate::game::{Blueprint, Checkpoint, Game, Move, Stage};
use crate::limits;
use crate::script::Observed;
use crate::sim::Outcome;
use chapter::Chapter;
use explorer::{Explorer, Start};
use findings::Haste;
use plan::{Aim, Grain, Plan, Standing};
use search::{End, Search};
use way::{Beat, Editor};

/// How hard to try.
#[derive(Clone, Copy)]
pub struct Effort<'a> {
    pub states: usize,
    pub threads: usize,
    /// Whether to go on, once a win is found, until it is proved the shortest or the states run out.
    pub thorough: bool,
    /// Is told the number of states now and then, and says whether to go on.
    pub go_on: &'a (dyn Fn(usize) -> bool + Sync),
    /// Is told the uses of each win, the moment that it has been replayed.
    pub found: &'a (dyn Fn(usize) + Sync),
}

impl Default for Effort<'_> {
    fn default() -> Self {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        Self { states: limits::SOLVER_STATES, threads, thorough: true, go_on: &|_| true, found: &|_| {} }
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
    /// Those of the largest search or, if rooms were searched one at a time, of them all.
    pub states: usize,
    /// Why a win may not have the fewest uses, unless it is proved to.
    pub doubt: Option<String>,
    pub mishaps: Vec<Mishap>,
    /// Whether even calm play has more states than the search may go through.
    pub(super) is_endless: bool,
    /// The grain of the search that found the moves.
    grain: Grain,
}

impl Solution {
    fn of(verdict: Verdict) -> Self {
        Self { verdict, states: 0, doubt: None, mishaps: Vec::new(), is_endless: false, grain: Grain::Calm }
    }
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
    /// All that the level's code has been seen to read, in any search.
    observed: Observed,
    /// Where the moves begin, if not at the level's start.
    from: Option<&'a Checkpoint>,
    root: Start,
    /// What is known of a level with rooms, for as long as they can be searched one at a time.
    chapter: Option<Chapter>,
}

impl<'a> Solver<'a> {
    pub fn new(blueprint: &'a Blueprint, effort: Effort<'a>) -> Result<Self, Fault> {
        let (stage, observed) = (blueprint.stage()?, Observed::default());
        let plan = Plan { grain: Grain::Calm, aim: Aim::AnyWin, states: effort.states, races: false, room: None };
        let root = Start { state: stage.start().clone(), arrival: None };
        Ok(Self {
            blueprint,
            effort,
            explorer: Explorer::new(stage, plan, &observed),
            observed,
            from: None,
            root,
            chapter: None,
        })
    }

    /// Solves from a checkpoint from now on.
    pub fn start_from(&mut self, checkpoint: &'a Checkpoint) -> Result<(), Fault> {
        self.root.state = self.blueprint.game(Some(checkpoint))?.sim().state().clone();
        self.from = Some(checkpoint);
        Ok(())
    }

    pub(super) fn stage(&self) -> &Stage {
        &self.explorer.stage
    }

    /// Runs a search, again whenever a script turns out to read more than the keys hold.
    fn search(&mut self, plan: Plan, starts: &[Start]) -> (Search, End) {
        loop {
            self.explorer.begin(plan, &self.observed);
            let mut search = Search::new(plan, &self.observed);
            let end = search.run(self.blueprint, &mut self.explorer, starts, &self.effort);
            if !search.is_outdated() {
                return (search, end);
            }
            self.observed.add(&search.findings.observed);
        }
    }

    fn game(&self) -> Option<Game> {
        self.blueprint.game(self.from).ok()
    }

    /// Adds the faults that a search has met, each with a way that shows it.
    fn add_mishaps(&mut self, search: &Search, mishaps: &mut Vec<Mishap>) {
        for (id, step, fault) in &search.faults {
            let steps = [search.steps_to(*id), vec![*step]].concat();
            let beats = way::narrate(&mut self.explorer, &self.root, &steps);
            let mishap = self.show(beats).unwrap_or_else(|| Mishap { fault: fault.clone(), moves: Vec::new() });
            self.add_mishap(mishap, mishaps);
        }
    }

    fn add_mishap(&self, mut mishap: Mishap, mishaps: &mut Vec<Mishap>) {
        mishap.fault = mishap.fault.or_at(&self.stage().script.site(None));
        if mishaps.iter().all(|known| known.fault.headline() != mishap.fault.headline()) {
            mishaps.push(mishap);
        }
    }

    /// Plays a way until it fails, waiting at its end if need be. The game finds the lines that the search had no time for.
    fn show(&self, beats: Vec<Beat>) -> Option<Mishap> {
        let (mut shown, last) = (None, beats.len() - 1);
        let waits = std::iter::successors(Some(TICKS_PER_SECOND), |ticks| Some(ticks * 4)).take(7);
        let (moves, fault) = [None].into_iter().chain(waits.map(Some)).find_map(|wait| {
            let mut beats = beats.clone();
            beats[last].1 = wait.or(beats[last].1);
            let fails = |_: &Game, fault: Option<&Fault>| {
                fault.is_some_and(|fault| shown.get_or_insert_with(|| fault.clone()) == fault)
            };
            Editor::new(self.game()?, fails).take(beats).map(|mut editor| editor.shorten(false)).zip(shown.take())
        })?;
        Some(Mishap { fault, moves })
    }

    pub fn solve(&mut self) -> Solution {
        self.chapter = Chapter::of(self);
        let by_rooms = self.with_chapter(Chapter::solve);
        match by_rooms {
            Some(solution) if solution.doubt.is_none() || !self.effort.thorough => solution,
            Some(solution) => {
                // The product of the rooms is too large for more than a short look for fewer uses.
                let effort = Effort { states: self.effort.states.min(limits::REFINING_STATES), ..self.effort };
                self.solve_as_a_whole(solution, &effort)
            }
            None => self.solve_as_a_whole(Solution::of(Verdict::Unsolvable), &{ self.effort }),
        }
    }

    /// A chapter that gives no answer is dropped, and the level is searched as a whole from then on.
    fn with_chapter<T>(&mut self, ask: impl FnOnce(&mut Chapter, &mut Self) -> Option<T>) -> Option<T> {
        let mut chapter = self.chapter.take()?;
        let answer = ask(&mut chapter, self)?;
        self.chapter = Some(chapter);
        Some(answer)
    }

    /// Finds a win or, if `best` has one, a better one.
    fn solve_as_a_whole(&mut self, mut best: Solution, effort: &Effort) -> Solution {
        let (root, mut haste, mut win) = ([self.root.clone()], None, None);
        let first = plan::next(Standing::default(), effort, true);
        let mut standing =
            Standing { last: best.verdict.uses().and(first), uses: best.verdict.uses(), ..Standing::default() };
        let mut obstacle = "only `tribar solve` looks for a quicker player's way".to_owned();
        while let Some(plan) = plan::next(standing, effort, true) {
            let (search, end) = self.search(plan, &root);
            best.states = best.states.max(search.states());
            self.add_mishaps(&search, &mut best.mishaps);
            best.is_endless |= (plan.grain, plan.aim, end) == (Grain::Calm, Aim::AnyWin, End::GaveUp);
            haste = haste.or(search.findings.haste);
            standing = Standing { last: Some(plan), gave_up: end == End::GaveUp, ..standing };
            match end {
                End::Won(id) if let Some(editor) = self.take_win(&search, id) => {
                    let uses = count_uses(&editor.moves());
                    (self.effort.found)(uses);
                    standing.is_proved = uses == 0 || plan.aim != Aim::AnyWin && search.covers_all_play();
                    (win, best.grain, standing.uses) = (Some(editor), plan.grain, Some(uses));
                }
                End::Won(_) => {
                    haste = haste.or(Some(Haste::Deadline));
                    obstacle = "the win that was found does not replay".into();
                }
                End::Exhausted => standing.is_proved = search.covers_all_play(),
                End::GaveUp => obstacle = self.why_stopped(&search, haste),
            }
        }
        if let Some(mut editor) = win {
            best.verdict = Verdict::Solved(editor.shorten(!standing.is_proved));
        }
        if let Some(uses) = best.verdict.uses() {
            best.doubt = (!standing.is_proved && uses > 0).then_some(obstacle);
        } else if !best.mishaps.is_empty() && !best.is_endless {
            best.verdict = Verdict::Unknown("some moves fail with an error".into());
        } else if !standing.is_proved {
            best.verdict = Verdict::Unknown(obstacle);
        }
        best
    }

    fn take_win(
        &mut self,
        search: &Search,
        id: u32,
    ) -> Option<Editor<impl FnMut(&Game, Option<&Fault>) -> bool + use<>>> {
        let beats = way::narrate(&mut self.explorer, &self.root, &search.steps_to(id));
        let wins = |game: &Game, fault: Option<&Fault>| fault.is_none() && game.sim().state().outcome == Outcome::Won;
        Editor::new(self.game()?, wins).take(beats)
    }

    fn why_stopped(&self, search: &Search, haste: Option<Haste>) -> String {
        let growing = (!matches!(search.plan.aim, Aim::Fewest(_)))
            .then(|| growth::most_varied(&self.explorer, &search.samples))
            .flatten();
        let growing = growing.map(|what| format!("; {what} kept taking new values")).unwrap_or_default();
        let which = match haste.filter(|_| search.plan.grain != Grain::Calm) {
            Some(haste) if search.plan.aim == Aim::AnyWin => {
                format!("no calm play wins, but {}, and the search of hasty play", haste.words())
            }
            Some(haste) => format!("{}, and the search of hasty play", haste.words()),
            None => "the search".to_owned(),
        };
        format!("{which} stopped at {} states{growing}", search.states())
    }
}
