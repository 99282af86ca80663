//! From the solver's single steps to moves that a person would say, proved in a fresh game.

use super::explorer::Explorer;
use super::key::Key;
use super::step::Step;
use crate::action::TICKS_PER_SECOND;
use crate::fault::Fault;
use crate::game::{Game, Move, Report};
use crate::sim::{Grip, Input, State};

/// A step as it went: what it was, how long it took, and where it led.
struct Taken {
    input: Option<Input>,
    held: Option<usize>,
    ticks: u32,
    key: Key,
    after: State,
}

/// Ways of saying the same steps, the plainest first. The last keeps every tick.
pub(super) fn wordings(explorer: &mut Explorer, root: &State, steps: &[Step]) -> [Vec<Move>; 2] {
    explorer.stage.sim_mut().restore(root);
    let mut opening = 0;
    let _ = explorer.calm_down(&mut opening);
    let after = explorer.stage.sim().state().clone();
    let mut trace = vec![Taken { input: None, held: None, ticks: opening, key: explorer.key(), after }];
    for step in steps {
        let held = explorer.stage.sim().state().held;
        // A step that fails is the last, and the game is left to show how.
        let ticks = explorer.make(*step).ok().flatten().unwrap_or(60 * TICKS_PER_SECOND);
        let after = explorer.stage.sim().state().clone();
        trace.push(Taken { input: step.input(), held, ticks, key: explorer.key(), after });
    }
    let joined = join(explorer, &trace);
    let sim = explorer.stage.sim();
    let word = |(input, held): (Input, _)| Move::of(sim.world(), held, input);
    let mut timed = Vec::new();
    for (input, held, ticks) in &joined {
        timed.extend(input.map(|input| word((input, *held))));
        match timed.last_mut() {
            Some(Move::Wait(before)) => *before += ticks,
            _ => timed.extend((*ticks > 0).then_some(Move::Wait(*ticks))),
        }
    }
    let opening = (opening > 0).then_some(Move::Rest);
    let inputs = joined.iter().filter_map(|(input, held, _)| Some(word(((*input)?, *held))));
    [opening.into_iter().chain(inputs.flat_map(|said| [said, Move::Rest])).collect(), timed]
}

/// Makes one walk of many steps, and one use of a grab, its drags and its release, where that ends the same.
fn join(explorer: &mut Explorer, trace: &[Taken]) -> Vec<(Option<Input>, Option<usize>, u32)> {
    let (mut joined, mut at) = (vec![(None, None, trace[0].ticks)], 1);
    while let Some(first) = trace.get(at) {
        let run = |fits: fn(&Input) -> bool| {
            trace[at + 1..].iter().take_while(|t| t.input.as_ref().is_some_and(fits)).count()
        };
        let candidates: Vec<(usize, Input)> = match first.input {
            Some(Input::Walk(_)) => {
                let longest = run(|input| matches!(input, Input::Walk(_)));
                let shorter = |more: &usize| more.checked_sub(1 + more / 16);
                std::iter::successors(Some(longest), shorter)
                    .filter_map(|more| Some((more, trace[at + more].input?)))
                    .collect()
            }
            Some(Input::Grab(control))
                if matches!(explorer.stage.sim().world().controls[control].grip, Grip::Actor(_)) =>
            {
                let drags = run(|input| matches!(input, Input::Drag(_)));
                match trace.get(at + drags + 1).and_then(|last| last.input) {
                    Some(Input::Release(value)) => vec![(drags + 1, Input::Use { control, value })],
                    // The level was won before the hand let go.
                    _ if let Some(Input::Drag(value)) = trace[at + drags].input => {
                        vec![(drags, Input::Use { control, value })]
                    }
                    _ => Vec::new(),
                }
            }
            _ => Vec::new(),
        };
        let shortcut = candidates.into_iter().filter(|(more, _)| *more > 0).find_map(|(more, input)| {
            explorer.stage.sim_mut().restore(&trace[at - 1].after);
            let ticks = explorer.make(Step::new(input)).ok()??;
            (explorer.key() == trace[at + more].key).then_some((more, Some(input), ticks))
        });
        let (more, input, ticks) = shortcut.unwrap_or((0, first.input, first.ticks));
        joined.push((input, first.held, ticks));
        at += more + 1;
    }
    joined
}

/// Makes moves until one is refused or fails, and returns the fault, if any.
pub(super) fn replay(game: &mut Game, moves: &[Move]) -> Option<Fault> {
    moves
        .iter()
        .map_while(|next| game.play(next).ok().map(|()| (game.labels(), game.take_reports()).1))
        .flatten()
        .find_map(|report| if let Report::Fault(fault) = report { Some(fault) } else { None })
}
