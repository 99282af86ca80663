//! What is wrong with a level, and what its author may like to know.

mod geometry;

use super::solver::{Effort, Grain, Solution, Solver, Survey, Verdict, count_uses};
use crate::fault::{Fault, Site, counted};
use crate::game::{Blueprint, Move, Stage};
use crate::scene::Spot;
use crate::sim::{Anchor, Handle, Kind};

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
}

#[derive(Debug)]
pub struct Report {
    /// There is none if the level does not load.
    pub solution: Option<Solution>,
    pub findings: Vec<Finding>,
}

/// Moves in a player's words, on one line.
pub fn in_words(moves: &[Move]) -> String {
    let words: Vec<_> = moves.iter().filter(|next| **next != Move::Rest).map(Move::to_string).collect();
    if words.is_empty() { "no move at all".into() } else { words.join(", ") }
}

/// The gist of [`check`] in a line, and whether all is well.
pub fn verdict(blueprint: &Blueprint, effort: Effort) -> (String, bool) {
    let mut solver = match Solver::new(blueprint, Effort { thorough: false, ..effort }) {
        Ok(solver) => solver,
        Err(fault) => return (fault.headline(), false),
    };
    let solution = solver.solve();
    let survey = solution.verdict.uses().map(|_| solver.survey(solution.grain));
    if let Some(mishap) = solution.mishaps.iter().chain(survey.iter().flat_map(|survey| &survey.mishaps)).next() {
        return (format!("error after {}: {}", in_words(&mishap.moves), mishap.fault.headline()), false);
    }
    match (&solution.verdict, survey.and_then(|survey| survey.dead_end)) {
        (Verdict::Solved(moves), None) => (format!("solvable in {}", counted(count_uses(moves), "move")), true),
        (Verdict::Solved(moves), Some((way, _))) => (
            format!("solvable in {}, but a dead end after {}", counted(count_uses(moves), "move"), in_words(&way)),
            false,
        ),
        (Verdict::Unsolvable, _) => ("cannot be won".into(), false),
        (Verdict::Unknown(why), _) => (format!("unknown: {why}"), false),
    }
}

/// Loads and solves a level, and goes through all its states.
pub fn check(blueprint: &Blueprint, effort: Effort) -> Report {
    let mut solver = match Solver::new(blueprint, Effort { thorough: false, ..effort }) {
        Ok(solver) => solver,
        Err(fault) => {
            let failure =
                Finding { severity: Severity::Error, kind: "load", fault, moves: Vec::new(), nodes: Vec::new() };
            return Report { solution: None, findings: vec![failure] };
        }
    };
    let solution = solver.solve();
    let is_endless = matches!(solution.verdict, Verdict::Unknown(_)) && solution.mishaps.is_empty();
    let mut survey = (!is_endless).then(|| solver.survey(solution.grain));
    let may_miss = |survey: &&mut Survey| solution.grain == Grain::Calm && survey.hurried && survey.complete;
    if let Some(survey) =
        survey.as_mut().filter(may_miss).filter(|survey| !unreached_marks(solver.stage(), survey).is_empty())
    {
        solver.hurry(survey);
    }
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
            world if world.goals.is_empty() => ": it has no `level.goal`, and no play calls `level.win`",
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
        findings.extend(geometry::lint(stage, &survey.map));
    }
    findings.sort_by_key(|finding| finding.severity);
    Report { solution: Some(solution), findings }
}

fn lint_play(stage: &Stage, survey: &Survey) -> Vec<Finding> {
    let warn = |kind, message, handle| Finding::new(Severity::Warning, kind, message, stage.script.site(handle));
    if !survey.complete {
        return vec![warn(
            "unfinished",
            format!("dead ends are unknown: there are over {} states", survey.states),
            None,
        )];
    }
    let (sim, mut findings) = (stage.sim(), Vec::new());
    let world = sim.world();
    if let Some((moves, count)) = &survey.dead_end {
        let message =
            format!("a dead end: in {}, the level is not lost and can no longer be won", counted(*count, "state"));
        findings.push(Finding { moves: moves.clone(), ..warn("dead_end", message, None) });
    }
    for control in survey.map.unneeded(survey.states, world.controls.len()) {
        let message = format!("the level can be won without the control `{}`", world.controls.name(control));
        findings.push(warn("unneeded_control", message, Some(Handle::new(Kind::Control, control))));
    }
    for name in unreached_marks(stage, survey) {
        let (message, site) =
            (format!("nobody can ever reach the mark `{name}`"), geometry::scene_site(stage, &["marks", &name]));
        findings.push(Finding::new(Severity::Warning, "unreached_mark", message, site));
    }
    findings
}

/// A mark that only says where a prop stands need not be reached.
fn unreached_marks(stage: &Stage, survey: &Survey) -> Vec<String> {
    let sim = stage.sim();
    let world = sim.world();
    let anchors =
        world.figures.iter().filter_map(|f| if let Anchor::Node(node) = f.anchor { Some(node) } else { None });
    let in_use: crate::maps::FxHashSet<_> = anchors.chain(world.actors.iter().map(|actor| actor.start)).collect();
    let is_unreached = |node| !survey.entered.contains(node) && !in_use.contains(node) && !world.actors.is_empty();
    world.scene.marks.entries().filter(|(_, node)| is_unreached(*node)).map(|(name, _)| name.to_owned()).collect()
}
