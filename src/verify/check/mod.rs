//! What is wrong with a level, and what its author may like to know.

mod geometry;

use super::solver::{Effort, Solution, Solver, Survey, Verdict, count_uses};
use crate::fault::{Fault, Site, counted};
use crate::game::{Blueprint, Checkpoint, Move, Stage};
use crate::pack::PackFile;
use crate::scene::{NO_ROOM, Spot};
use crate::sim::{Handle, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        ["error", "warning", "note"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub severity: Severity,
    /// A word for programs, such as `dead_end`.
    pub kind: &'static str,
    pub fault: Fault,
    /// The moves that show it.
    pub moves: Vec<Move>,
    /// The nodes that it is about.
    pub nodes: Vec<Spot>,
}

impl Finding {
    fn new(severity: Severity, kind: &'static str, message: String, site: Site) -> Self {
        Self { severity, kind, fault: Fault::new(message).at(site), moves: Vec::new(), nodes: Vec::new() }
    }

    pub fn draft(level: &PackFile) -> Self {
        let message = format!("order.txt leaves out `{}`, so it is a draft, which players are not shown", level.name());
        Self {
            severity: Severity::Note,
            kind: "draft",
            fault: Fault::new(message),
            moves: Vec::new(),
            nodes: Vec::new(),
        }
    }
}

#[derive(Debug)]
pub struct Report {
    /// There is none if the level does not load.
    pub solution: Option<Solution>,
    pub findings: Vec<Finding>,
}

/// The moves of a way that are said aloud, each with whether it follows the one before at once.
///
/// A move is made when all is still, unless it follows a wait or is made at once. So that wait is mostly left unsaid.
pub fn spoken(moves: &[Move]) -> impl Iterator<Item = (&Move, bool)> {
    let is_a_pause = |next: &Move| matches!(next, Move::Rest | Move::Wait(_));
    moves.iter().enumerate().filter_map(move |(at, next)| {
        let goes_without_saying = *next == Move::Rest && at > 0 && !moves.get(at + 1).is_some_and(is_a_pause);
        (!goes_without_saying).then(|| (next, at > 0 && !is_a_pause(next) && !is_a_pause(&moves[at - 1])))
    })
}

/// Moves in a player's words.
pub fn phrases(moves: &[Move]) -> Vec<String> {
    spoken(moves).map(|(next, at_once)| if at_once { format!("at once {next}") } else { next.to_string() }).collect()
}

/// The same, on one line.
pub fn in_words(moves: &[Move]) -> String {
    Some(phrases(moves).join(", ")).filter(|words| !words.is_empty()).unwrap_or_else(|| "no move at all".into())
}

/// The same for a corner of the window, which has room only for the end of a long way.
fn in_few_words(moves: &[Move]) -> String {
    match &phrases(moves)[..] {
        [_, _, .., before, last] => format!("…, {before}, {last}"),
        _ => in_words(moves),
    }
}

/// Whether a chapter can be won from a place within it. That takes only the rooms that lie ahead.
pub fn verdict_from(blueprint: &Blueprint, place: &Checkpoint, effort: Effort) -> Option<(String, bool)> {
    let mut solver = Solver::new(blueprint, Effort { thorough: false, found: &|_| {}, ..effort }).ok()?;
    solver.start_from(place).ok()?;
    let solution = solver.solve();
    if let Some(mishap) = solution.mishaps.first() {
        return Some((
            format!("from here, error after {}: {}", in_few_words(&mishap.moves), mishap.fault.headline()),
            false,
        ));
    }
    match solution.verdict {
        Verdict::Solved(moves) => {
            Some((format!("from here, solvable in {}", counted(count_uses(&moves), "move")), true))
        }
        Verdict::Unsolvable => Some(("from here, it cannot be won".into(), false)),
        Verdict::Unknown(_) => None,
    }
}

/// The gist of [`check`] in a line, and whether all is well.
pub fn verdict(blueprint: &Blueprint, effort: Effort) -> (String, bool) {
    let mut solver = match Solver::new(blueprint, Effort { thorough: false, found: &|_| {}, ..effort }) {
        Ok(solver) => solver,
        Err(fault) => return (fault.headline(), false),
    };
    let solution = solver.solve();
    let survey = solution.verdict.uses().map(|_| solver.survey(&solution, false));
    if let Some(mishap) = solution.mishaps.iter().chain(survey.iter().flat_map(|survey| &survey.mishaps)).next() {
        return (format!("error after {}: {}", in_few_words(&mishap.moves), mishap.fault.headline()), false);
    }
    match (&solution.verdict, survey.and_then(|survey| survey.dead_end)) {
        (Verdict::Solved(moves), None) => (format!("solvable in {}", counted(count_uses(moves), "move")), true),
        (Verdict::Solved(moves), Some(dead_end)) => {
            let (uses, way) = (counted(count_uses(moves), "move"), in_few_words(&dead_end.moves));
            (
                format!(
                    "solvable in {uses}, but {} dead end after {way}",
                    if dead_end.is_proved { "a" } else { "perhaps a" }
                ),
                false,
            )
        }
        (Verdict::Unsolvable, _) => ("cannot be won".into(), false),
        (Verdict::Unknown(why), _) => (format!("unknown: {why}"), false),
    }
}

/// Loads and solves a level, and goes through all its states.
pub fn check(blueprint: &Blueprint, effort: Effort) -> Report {
    let mut solver = match Solver::new(blueprint, Effort { thorough: false, found: &|_| {}, ..effort }) {
        Ok(solver) => solver,
        Err(fault) => {
            let failure =
                Finding { severity: Severity::Error, kind: "load", fault, moves: Vec::new(), nodes: Vec::new() };
            return Report { solution: None, findings: vec![failure] };
        }
    };
    let solution = solver.solve();
    let survey = (!solution.is_endless).then(|| solver.survey(&solution, true));
    let (stage, mut findings) = (solver.stage(), Vec::<Finding>::new());
    for mishap in solution.mishaps.iter().chain(survey.iter().flat_map(|survey| &survey.mishaps)).cloned() {
        if findings.iter().all(|known| known.fault.headline() != mishap.fault.headline()) {
            findings.push(Finding {
                severity: Severity::Error,
                kind: "handler",
                fault: mishap.fault,
                moves: mishap.moves,
                nodes: Vec::new(),
            });
        }
    }
    if solution.verdict == Verdict::Unsolvable {
        let hint = match stage.sim().world() {
            world if world.goals.is_empty() => {
                ": it has no `level.goal`, and no play calls `level.win` or meets a `level.win_when`"
            }
            world if world.player.is_none() => ": it has no `level.player`",
            _ => "",
        };
        let message = format!("the level cannot be won{hint}");
        findings.push(Finding::new(Severity::Error, "unsolvable", message, stage.script.site(None)));
    }
    if let Some(survey) = survey {
        // Play that an error cuts short says nothing of what can be reached.
        if survey.mishaps.is_empty() {
            findings.extend(lint_play(stage, &survey));
        }
        findings.extend(geometry::lint(stage, &survey));
    }
    findings.sort_by_key(|finding| finding.severity);
    Report { solution: Some(solution), findings }
}

fn lint_play(stage: &Stage, survey: &Survey) -> Vec<Finding> {
    let warn = |kind, message, handle| Finding::new(Severity::Warning, kind, message, stage.script.site(handle));
    if let Some(why) = &survey.unfinished {
        return vec![warn("unfinished", format!("dead ends are unknown: {why}"), None)];
    }
    let (sim, mut findings) = (stage.sim(), Vec::new());
    let world = sim.world();
    if let Some(dead_end) = &survey.dead_end {
        let (kind, message) = match dead_end.is_proved {
            true => ("dead_end", "a dead end: the level is not lost, and can no longer be won"),
            false => ("possible_dead_end", "perhaps a dead end: no way on was found, but not all hasty play was tried"),
        };
        findings.push(Finding { moves: dead_end.moves.clone(), ..warn(kind, message.into(), None) });
    } else if let Some(doubt) = survey.doubt {
        let message = format!("no dead end was found, but hasty play is not proved free of them: {doubt}");
        findings.push(Finding::new(Severity::Note, "unproved", message, stage.script.site(None)));
    }
    for &control in &survey.unneeded {
        // A conversation may well be there for its own sake.
        if world.controls[control].is_question {
            continue;
        }
        let message = format!("the level can be won without the control `{}`", world.controls.name(control));
        findings.push(warn("unneeded_control", message, Some(Handle::new(Kind::Control, control))));
    }
    for name in &survey.unreached_marks {
        let message = match survey.doubt {
            None => format!("nobody can ever reach the mark `{name}`"),
            Some(_) => format!("no way to the mark `{name}` was found, though not all hasty play was tried"),
        };
        let site = {
            let room =
                world.scene.marks.position(name).map_or(NO_ROOM, |mark| world.scene.room_of(world.scene.marks[mark]));
            geometry::scene_site(stage, room, &["marks", world.scene.local(room, name)])
        };
        findings.push(Finding::new(Severity::Warning, "unreached_mark", message, site));
    }
    findings
}
