//! `tribar solve`.

use std::sync::Mutex;

use serde_json::{Value, json};

use super::arguments::{Budget, Solve};
use super::{Exit, Status, find_level, graph, must_be_new, terminal};
use crate::action;
use crate::fault::{Fault, counted};
use crate::game::{Move, Setting, scenario_text};
use crate::pack;
use crate::verify::check::{in_words, phrases, spoken};
use crate::verify::solver::{Effort, Solution, Solver, Verdict};

/// Calls `search` with an effort that shows its progress.
pub(super) fn with_progress<T>(name: &str, budget: Budget, search: impl FnOnce(Effort) -> T) -> T {
    let bar = terminal::progress(budget.max_states).with_message(crate::fault::printable(name));
    // The uses of a win that has not been told of yet.
    let untold = Mutex::new(None);
    let found = |uses| untold.lock().into_iter().for_each(|mut untold| *untold = Some(uses));
    let go_on = |states| {
        // Small searches end before a bar could be read.
        if states > 20_000 {
            bar.set_position(states as u64);
            if let Some(uses) = untold.lock().ok().and_then(|mut untold| untold.take()) {
                bar.suspend(|| {
                    terminal::say_aside(format!("{name}: found a win in {}; searching on", counted(uses, "use")))
                });
            }
        }
        true
    };
    let result =
        search(Effort { states: budget.max_states as usize, go_on: &go_on, found: &found, ..Effort::default() });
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
    let entry = |(next, at_once): (&Move, bool)| {
        let mut entry = match next {
            Move::Walk(spot) => json!({ "do": "walk", "to": spot.to_string() }),
            Move::Use(control, setting) => {
                json!({ "do": "use", "control": control, "value": setting.as_ref().map(value) })
            }
            Move::Grab(control) => json!({ "do": "grab", "control": control }),
            Move::Drag(setting) => json!({ "do": "drag", "value": value(setting) }),
            Move::Release(setting) => json!({ "do": "release", "value": value(setting) }),
            Move::Wait(ticks) => json!({ "do": "wait", "seconds": action::seconds((*ticks).into()) }),
            Move::Rest => json!({ "do": "rest" }),
            _ => return None,
        };
        entry["words"] = json!(next.to_string());
        if at_once {
            entry["at_once"] = json!(true);
        }
        Some(entry)
    };
    spoken(moves).filter_map(entry).collect()
}

pub(super) fn solution_json(solution: &Solution) -> Value {
    let Solution { verdict, states, doubt, .. } = solution;
    let moves = if let Verdict::Solved(moves) = verdict { moves_json(moves) } else { Vec::new() };
    let mut json = json!({ "verdict": verdict.name(), "uses": verdict.uses(), "states": states, "moves": moves });
    match verdict {
        Verdict::Unknown(why) => json["reason"] = json!(why),
        Verdict::Solved(_) => {
            json["fewest"] = json!(doubt.is_none());
            doubt.iter().for_each(|why| json["reason"] = json!(why));
        }
        Verdict::Unsolvable => {}
    }
    json
}

pub(super) fn summary(solution: &Solution) -> String {
    let states = counted(solution.states, "state");
    match (&solution.verdict, solution.verdict.uses()) {
        (_, Some(uses)) => format!("solved in {} ({states})", counted(uses, "use")),
        (Verdict::Unknown(why), _) => format!("unknown: {why}"),
        _ => format!("unsolvable: no play wins ({states})"),
    }
}

pub(super) fn run(arguments: &Solve) -> Exit {
    let level = find_level(&arguments.level)?;
    must_be_new(arguments.scenario.as_ref())?;
    // The game is not kept, since a large level's graph takes much memory.
    let (blueprint, tweaking) =
        graph::tweaked(&level, &arguments.tweaks).map(|game| (game.blueprint().clone(), game.moves().to_vec()))?;
    let solution = with_progress(level.name(), arguments.budget, |effort| {
        Ok::<_, Fault>(Solver::new(&blueprint, effort)?.solve())
    })?;
    if arguments.json {
        terminal::say_json(&solution_json(&solution));
    } else {
        terminal::say(format!("{}: {}", level.name(), summary(&solution)));
    }
    if let Verdict::Solved(moves) = &solution.verdict {
        if !arguments.json {
            phrases(moves).iter().zip(1..).for_each(|(next, number)| terminal::say(format!("{number:>4}. {next}")));
            solution.doubt.iter().for_each(|why| terminal::say(format!("Fewer uses may do: {why}.")));
        }
        if let Some(path) = &arguments.scenario {
            let wins = ["expect.equal(game:outcome(), \"won\")".to_owned()];
            let text = scenario_text(
                &format!("{} can be won", level.name()),
                level.name(),
                &[&tweaking[..], moves].concat(),
                &wins,
            );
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
