//! `tribar solve`.

use serde_json::{Value, json};

use super::arguments::{Budget, Solve};
use super::{Exit, Status, find_level, must_be_new, terminal};
use crate::action;
use crate::fault::{Fault, counted};
use crate::game::{Blueprint, Move, Setting, scenario_text};
use crate::pack;
use crate::verify::check::in_words;
use crate::verify::solver::{Effort, Solution, Solver, Verdict};

/// Calls `search` with an effort that shows its progress.
pub(super) fn with_progress<T>(name: &str, budget: Budget, search: impl FnOnce(Effort) -> T) -> T {
    let bar = terminal::progress(budget.max_states).with_message(crate::fault::printable(name));
    let go_on = |states| {
        // Small searches end before a bar could be read.
        if states > 20_000 {
            bar.set_position(states as u64);
        }
        true
    };
    let result = search(Effort { states: budget.max_states as usize, go_on: &go_on, ..Effort::default() });
    bar.finish_and_clear();
    result
}

pub(super) fn moves_json(moves: &[Move]) -> Vec<Value> {
    let value = |setting: &Setting| match setting {
        Setting::Flag(flag) => json!(flag),
        Setting::Number(number) if number.fract() == 0.0 => json!(*number as i64),
        Setting::Number(number) => json!(number),
        other => json!(other.to_string()),
    };
    let entry = |next: &Move| {
        let mut entry = match next {
            Move::Walk(spot) => json!({ "do": "walk", "to": spot.to_string() }),
            Move::Use(control, setting) => {
                json!({ "do": "use", "control": control, "value": setting.as_ref().map(value) })
            }
            Move::Grab(control) => json!({ "do": "grab", "control": control }),
            Move::Drag(setting) => json!({ "do": "drag", "value": value(setting) }),
            Move::Release(setting) => json!({ "do": "release", "value": value(setting) }),
            Move::Wait(ticks) => json!({ "do": "wait", "seconds": action::seconds((*ticks).into()) }),
            _ => return None,
        };
        entry["words"] = json!(next.to_string());
        Some(entry)
    };
    moves.iter().filter_map(entry).collect()
}

pub(super) fn solution_json(solution: &Solution) -> Value {
    let Solution { verdict, states, fewer_may_do, .. } = solution;
    let moves = if let Verdict::Solved(moves) = verdict { moves_json(moves) } else { Vec::new() };
    let mut json = json!({ "verdict": verdict.name(), "uses": verdict.uses(), "states": states, "moves": moves });
    match verdict {
        Verdict::Unknown(why) => json["reason"] = json!(why),
        Verdict::Solved(_) => json["fewest"] = json!(!fewer_may_do),
        Verdict::Unsolvable => {}
    }
    json
}

pub(super) fn summary(solution: &Solution) -> String {
    let states = counted(solution.states, "state");
    match (&solution.verdict, solution.verdict.uses()) {
        (_, Some(uses)) => format!("solved in {} ({states})", counted(uses, "use")),
        (Verdict::Unknown(why), _) => format!("unknown: {why}"),
        _ => format!("unsolvable: none of its {states} is a win"),
    }
}

pub(super) fn run(arguments: &Solve) -> Exit {
    let level = find_level(&arguments.level)?;
    must_be_new(arguments.scenario.as_ref())?;
    let blueprint = Blueprint::read(&level)?;
    let solution = with_progress(level.name(), arguments.budget, |effort| {
        Ok::<_, Fault>(Solver::new(&blueprint, effort)?.solve_plainly())
    })?;
    if arguments.json {
        terminal::say_json(&solution_json(&solution));
    } else {
        terminal::say(format!("{}: {}", level.name(), summary(&solution)));
    }
    if let Verdict::Solved(moves) = &solution.verdict {
        let said = moves.iter().filter(|next| **next != Move::Rest && !arguments.json);
        said.zip(1..).for_each(|(next, number)| terminal::say(format!("{number:>4}. {next}")));
        if solution.fewer_may_do && !arguments.json {
            terminal::say("Fewer uses may do for a player who acts while things move: that search did not end.");
        }
        if let Some(path) = &arguments.scenario {
            let wins = ["expect.equal(game:outcome(), \"won\")".to_owned()];
            let text = scenario_text(&format!("{} can be won", level.name()), level.name(), moves, &wins);
            pack::create(path, text.as_bytes())?;
        }
    }
    for mishap in &solution.mishaps {
        let message = format!("{} (after: {})", mishap.fault.message, in_words(&mishap.moves));
        terminal::complain(&Fault { message, ..mishap.fault.clone() });
    }
    Ok(match solution.verdict {
        _ if !solution.mishaps.is_empty() => Status::AtFault,
        Verdict::Solved(_) => Status::Success,
        Verdict::Unsolvable => Status::AtFault,
        Verdict::Unknown(_) => Status::Unknown,
    })
}
