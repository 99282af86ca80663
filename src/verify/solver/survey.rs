//! Going through every state, for what `check` says of a level. Time limits are left aside.

use super::explorer::Start;
use super::key::Key;
use super::plan::{self, Aim, Grain, Plan, Standing};
use super::search::{End, Search};
use super::way::{self, Editor};
use super::{Effort, Mishap, Solution, Solver};
use crate::fault::Fault;
use crate::game::{Game, Move, Stage};
use crate::limits;
use crate::maps::FxHashSet;
use crate::scene::NodeId;
use crate::sim::{Anchor, State};

/// So many states are tried for a way out by haste, or for a way in that is within the time limit.
const CANDIDATES: usize = 200;

/// A level with more states than this is not tried on every tick, which takes hundreds of times as many.
pub(super) const TICK_BY_TICK_STATES: usize = 120;

pub(in crate::verify) struct DeadEnd {
    pub moves: Vec<Move>,
    /// Whether no play at all can win from there.
    pub is_proved: bool,
}

pub(in crate::verify) struct Survey {
    /// One state for each way in which the parts were seen to stand.
    pub poses: Vec<State>,
    /// The same for each place of the actors that carry parts.
    pub rides: Vec<State>,
    /// The controls without which the level can be won, if they were asked for.
    pub unneeded: Vec<usize>,
    /// Why the map does not have all its states.
    pub unfinished: Option<String>,
    /// Why a quicker player may get where the map does not go.
    pub doubt: Option<&'static str>,
    pub unreached_marks: Vec<String>,
    pub mishaps: Vec<Mishap>,
    pub dead_end: Option<DeadEnd>,
}

impl Solver<'_> {
    pub(in crate::verify) fn survey(&mut self, solution: &Solution, wants_unneeded: bool) -> Survey {
        let by_rooms = self.with_chapter(|chapter, solver| chapter.survey(solver, wants_unneeded));
        by_rooms.unwrap_or_else(|| self.survey_as_a_whole(solution, wants_unneeded))
    }

    fn survey_as_a_whole(&mut self, solution: &Solution, wants_unneeded: bool) -> Survey {
        let (root, states, mut mishaps) = ([self.root.clone()], self.effort.states, Vec::new());
        let plan = Plan { grain: solution.grain, aim: Aim::Map, states, races: false, room: None };
        let (mut search, end) = self.search(plan, &root);
        self.add_mishaps(&search, &mut mishaps);
        let mut entered = search.findings.entered.clone();
        if end == End::Exhausted && !search.covers_all_play() {
            for grain in [Grain::Exact, Grain::Brisk].into_iter().filter(|grain| *grain > plan.grain) {
                // A brisk search proves nothing, but it gets further.
                let is_worth_it = match grain {
                    Grain::Exact => search.states() <= TICK_BY_TICK_STATES,
                    _ => !unreached_marks(self.stage(), &entered).is_empty(),
                };
                if !is_worth_it {
                    continue;
                }
                let (finer, end) = self.search(Plan { grain, states: states.min(limits::HASTY_STATES), ..plan }, &root);
                self.add_mishaps(&finer, &mut mishaps);
                entered.extend(&finer.findings.entered);
                if end == End::Exhausted && finer.covers_all_play() {
                    search = finer;
                    break;
                }
            }
        }
        let complete = end == End::Exhausted;
        let unfinished = (!complete).then(|| self.why_stopped(&search, None));
        let haste = search.findings.haste.unwrap_or(super::Haste::Deadline);
        let doubt = (!search.covers_all_play()).then_some(haste.words());
        let unreached_marks = unreached_marks(self.stage(), &entered);
        let is_worth_a_look = complete && mishaps.is_empty() && solution.verdict.uses().is_some();
        let dead_end = is_worth_a_look.then(|| self.dead_end(&search)).flatten();
        let [poses, rides] = search.map.poses.unpack(&self.explorer.shelf);
        let controls = if wants_unneeded && complete { self.stage().sim().world().controls.len() } else { 0 };
        let unneeded = search.map.unneeded(search.states(), controls);
        Survey { poses, rides, unneeded, unfinished, doubt, unreached_marks, mishaps, dead_end }
    }

    /// The first state of a map from which there is no way on.
    fn dead_end(&mut self, search: &Search) -> Option<DeadEnd> {
        let (mut escapes, mut too_late, observed) = (Vec::new(), 0, self.explorer.observed().clone());
        let mut dead = search.map.dead_ends(search.states(), &escapes);
        loop {
            let &id = dead.get(too_late)?;
            self.explorer.begin(search.plan, &observed);
            let beats = way::narrate(&mut self.explorer, &self.root, &search.steps_to(id));
            let is_proved = search.covers_all_play()
                || match self.can_win_from_here().filter(|_| escapes.len() < CANDIDATES) {
                    Some(true) => {
                        escapes.push(id);
                        dead = search.map.dead_ends(search.states(), &escapes);
                        continue;
                    }
                    known => known.is_some(),
                };
            self.explorer.begin(search.plan, &observed);
            let is_dead =
                |key: &Key| {
                    search.seen.ids.get(key).is_some_and(|found| {
                        *found == id || search.covers_all_play() && dead.binary_search(found).is_ok()
                    })
                };
            let (game, explorer) = (self.game()?, &mut self.explorer);
            let leads_there = |game: &Game, fault: Option<&Fault>| {
                explorer.stage.sim_mut().restore(game.sim().state());
                explorer.take_stock();
                fault.is_none() && is_dead(&explorer.key())
            };
            match Editor::new(game, leads_there).take(beats) {
                Some(mut editor) => return Some(DeadEnd { moves: editor.shorten(true), is_proved }),
                None if too_late < CANDIDATES => too_late += 1,
                None => return Some(DeadEnd { moves: Vec::new(), is_proved: false }),
            }
        }
    }

    /// Whether any play wins from the explorer's state, if that can be told soon.
    fn can_win_from_here(&mut self) -> Option<bool> {
        let (here, mut standing) =
            ([Start { state: self.stage().sim().state().clone(), arrival: None }], Standing::default());
        let effort = Effort { states: self.effort.states.min(limits::HASTY_STATES), ..self.effort };
        while let Some(plan) = plan::next(standing, &effort, false) {
            match self.search(plan, &here) {
                (_, End::Won(_)) => return Some(true),
                (search, End::Exhausted) if search.covers_all_play() => return Some(false),
                (_, end) => standing = Standing { last: Some(plan), gave_up: end == End::GaveUp, ..standing },
            }
        }
        None
    }
}

/// A mark that only says where a prop stands need not be reached.
pub(super) fn unreached_marks(stage: &Stage, entered: &FxHashSet<NodeId>) -> Vec<String> {
    let sim = stage.sim();
    let world = sim.world();
    let anchors =
        world.figures.iter().filter_map(|f| if let Anchor::Node(node) = f.anchor { Some(node) } else { None });
    let in_use: FxHashSet<_> = anchors.chain(world.actors.iter().map(|actor| actor.start)).collect();
    let is_unreached = |node| !entered.contains(node) && !in_use.contains(node) && !world.actors.is_empty();
    world.scene.marks.entries().filter(|(_, node)| is_unreached(*node)).map(|(name, _)| name.to_owned()).collect()
}
