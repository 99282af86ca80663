//! From a place in a chapter's graph to the moves that lead there, worded one room at a time.

use super::super::explorer::Start;
use super::super::step::Step;
use super::super::way::{self, Beat, Editor};
use super::super::{Mishap, Solver};
use super::costs::Costs;
use super::positions;
use super::routes::Routes;
use crate::fault::Fault;
use crate::game::{Game, Move};
use crate::script::Observed;
use crate::sim::{Outcome, State};

/// The part of a way that lies in one room, up to the first moment for a move in the next.
pub(super) struct Leg {
    beats: Vec<Beat>,
    end: State,
}

impl Costs<'_> {
    /// Plays the way to a state, and perhaps one more step, on the whole of the level.
    pub fn legs(&self, solver: &mut Solver, node: usize, state: u32, last: Option<Step>) -> Option<Vec<Leg>> {
        let (mut ways, mut start, mut legs) = (self.steps_to(node, state)?, solver.root.clone(), Vec::<Leg>::new());
        if let Some((_, steps)) = ways.last_mut() {
            steps.extend(last);
        }
        for (visit, steps) in ways {
            let explorer = &mut solver.explorer;
            explorer.begin(visit.search.plan, &visit.observed);
            let opening = way::narrate(explorer, &start, &[]).remove(0);
            let opened = explorer.stage.sim().state().clone();
            let mut beats = way::narrate(explorer, &start, &steps);
            if let Some(leg) = legs.last_mut() {
                // The time until the room is ready for a move belongs to the move that led into it.
                let arriving = leg.beats.len() - 1;
                leg.beats[arriving].1 = leg.beats[arriving].1.zip(opening.1).map(|(ticks, more)| ticks + more);
                leg.end = opened;
                beats[0].1 = Some(beats[0].1.zip(opening.1).map_or(0, |(ticks, past)| ticks - past));
            }
            let sim = explorer.stage.sim();
            start = Start { state: sim.state().clone(), arrival: Some(sim.events().iter().cloned().collect()) };
            legs.push(Leg { beats, end: start.state.clone() });
        }
        Some(legs)
    }
}

impl Solver<'_> {
    /// The plainest moves that go where some legs do, if the game agrees. A win need only be won.
    pub(super) fn retell(&mut self, legs: Vec<Leg>, lasting: &Observed) -> Option<Vec<Move>> {
        let (mut game, mut moves) = (self.game()?, Vec::new());
        let explorer = &mut self.explorer;
        game.trust_the_script();
        for Leg { beats, end } in legs {
            let wanted = positions::key(&explorer.stage, &end, lasting);
            let arrives = |game: &Game, fault: Option<&Fault>| {
                explorer.stage.sim_mut().restore(game.sim().state());
                explorer.take_stock();
                let now = game.sim().state().outcome.clone();
                let is_there = || positions::key(&explorer.stage, explorer.stage.sim().state(), lasting) == wanted;
                fault.is_none() && (end.outcome == Outcome::Won && now == Outcome::Won || is_there())
            };
            let mut editor = Editor::new(game, arrives).take(beats)?;
            let plain = editor.shorten(false);
            game = editor.into_game(&plain)?;
            moves.extend(plain);
        }
        Some(moves)
    }

    /// The faults that the visits have met, each with a way that shows it. There are none if one cannot be shown.
    pub(super) fn mishaps_on(&mut self, routes: &Routes) -> Option<Vec<Mishap>> {
        let (mut mishaps, mut shown, mut costs) = (Vec::new(), Vec::new(), None);
        for node in 0..routes.nodes.len() {
            for (state, step, fault) in &routes.passage(node).visit.search.faults {
                if shown.contains(&fault) {
                    continue;
                }
                shown.push(fault);
                let mut beats = Vec::new();
                for leg in costs.get_or_insert_with(|| Costs::of(routes)).legs(self, node, *state, Some(*step))? {
                    beats.extend(leg.beats);
                }
                let mishap = self.show(beats)?;
                self.add_mishap(mishap, &mut mishaps);
            }
        }
        Some(mishaps)
    }
}
