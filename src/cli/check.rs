//! `tribar check`.

use serde_json::{Value, json};

use super::arguments::Check;
use super::solve::{moves_json, solution_json, summary, with_progress};
use super::terminal::{self, BAD, FAINT, GOOD, WARY};
use super::{Exit, Failure, Status, find_level, find_pack, means_pack, usual_pack};
use crate::fault::{Fault, counted};
use crate::game::{Blueprint, lua_spot};
use crate::pack::{Pack, PackFile};
use crate::verify::check::{self, Finding, Report, Severity, in_words};
use crate::verify::solver::Verdict;

pub(super) fn levels_of(pack: &Pack) -> Result<Vec<PackFile>, Failure> {
    let levels = pack.levels()?;
    let home = pack.location().map(|path| path.display().to_string()).unwrap_or_default();
    if levels.is_empty() { Err(Fault::new(format!("there is no level in {home}")).into()) } else { Ok(levels) }
}

fn report_json(level: &PackFile, report: &Report) -> Value {
    let finding = |Finding { severity, kind, fault, moves, nodes }: &Finding| {
        let site = fault.sites.first();
        json!({
            "severity": severity.name(), "kind": kind, "message": fault.message, "moves": moves_json(moves),
            "nodes": nodes.iter().map(lua_spot).collect::<Vec<_>>(),
            "file": site.map(|site| &site.file), "line": site.map(|site| site.line).filter(|line| *line > 0),
        })
    };
    let mut json = report.solution.as_ref().map_or_else(|| json!({ "verdict": null }), solution_json);
    json["level"] = json!(level.name());
    json["findings"] = report.findings.iter().map(finding).collect();
    json
}

fn print(level: &PackFile, report: &Report, status: Status) {
    let (style, mark) = match status {
        Status::Success => (GOOD, "ok  "),
        Status::Unknown => (WARY, "?   "),
        _ => (BAD, "FAIL"),
    };
    let verdict = report.solution.as_ref().map_or("does not load".into(), summary);
    terminal::say_marked(style, mark, format!("{}: {verdict}", level.name()));
    for Finding { severity, kind, fault, moves, .. } in &report.findings {
        let shows_moves = ["handler", "dead_end"].contains(kind);
        let after = if shows_moves { format!("\n     after: {}", in_words(moves)) } else { String::new() };
        match severity {
            Severity::Error => {
                terminal::complain(&Fault { message: format!("{}{after}", fault.message), ..fault.clone() })
            }
            Severity::Warning => terminal::say_marked(WARY, "     warning:", format!("{}{after}", fault.headline())),
            Severity::Note => terminal::say_marked(FAINT, "     note:", &fault.message),
        }
    }
}

pub(super) fn run(arguments: &Check) -> Exit {
    let mut levels = if arguments.paths.is_empty() { levels_of(&usual_pack())? } else { Vec::new() };
    for path in &arguments.paths {
        levels.extend(if means_pack(path) { levels_of(&find_pack(path)?)? } else { vec![find_level(path)?] });
    }
    if arguments.paths.is_empty() && Pack::current().is_none() && !arguments.json {
        terminal::say("This folder is in no pack, so these are the built-in levels.");
    }
    let (mut statuses, mut listing) = (Vec::new(), Vec::new());
    for level in &levels {
        let blueprint = Blueprint::read(level).unwrap_or_else(|_| Blueprint::new(level));
        let mut report = with_progress(level.name(), arguments.budget, |effort| check::check(&blueprint, effort));
        report.findings.retain(|finding| finding.severity != Severity::Note || !arguments.quiet);
        let fails = if arguments.strict { Severity::Warning } else { Severity::Error };
        let status = match report.solution.as_ref().map(|solution| &solution.verdict) {
            _ if report.findings.iter().any(|finding| finding.severity <= fails) => Status::AtFault,
            Some(Verdict::Unknown(_)) => Status::Unknown,
            _ => Status::Success,
        };
        statuses.push(status);
        if arguments.json { listing.push(report_json(level, &report)) } else { print(level, &report, status) }
    }
    let passed = statuses.iter().filter(|status| **status == Status::Success).count();
    match arguments.json {
        true => terminal::say_json(&json!({ "levels": listing })),
        false => terminal::say(format!("{passed} of {} passed", counted(levels.len(), "level"))),
    }
    Ok([Status::AtFault, Status::Unknown].into_iter().find(|worst| statuses.contains(worst)).unwrap_or(Status::Success))
}
