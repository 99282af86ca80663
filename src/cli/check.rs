//! `tribar check`.

use std::path::Path;

use serde_json::{Value, json};

use super::arguments::Check;
use super::solve::{moves_json, solution_json, summary, with_progress};
use super::terminal::{self, BAD, FAINT, GOOD, WARY};
use super::{Exit, Failure, Status, find_level, find_pack, means_pack, usual_pack};
use crate::fault::{Fault, counted};
use crate::game::{Blueprint, lua_spot};
use crate::pack::{Pack, PackFile};
use crate::sound;
use crate::verify::check::{self, Finding, Report, Severity, in_words};
use crate::verify::solver::Verdict;

pub(super) fn levels_of(pack: &Pack) -> Result<Vec<PackFile>, Failure> {
    let levels = pack.levels()?;
    let home = pack.location().map(|path| path.display().to_string()).unwrap_or_default();
    if levels.is_empty() { Err(Fault::new(format!("there is no level in {home}")).into()) } else { Ok(levels) }
}

/// The levels of a pack, or of one of its subfolders.
fn levels_at(path: &Path) -> Result<Vec<PackFile>, Failure> {
    let pack = find_pack(path)?;
    let Some(subfolder) = pack.subfolder(path) else { return levels_of(&pack) };
    let mut levels = [pack.levels()?, pack.test_levels()?].concat();
    levels.retain(|level| level.path.starts_with(&subfolder));
    if levels.is_empty() {
        return Err(Fault::new(format!("there is no level in {}", path.display())).into());
    }
    Ok(levels)
}

fn packs_of(levels: &[PackFile]) -> Vec<&Pack> {
    let mut packs = Vec::new();
    for level in levels {
        if !packs.contains(&&level.pack) {
            packs.push(&level.pack);
        }
    }
    packs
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
        let shows_moves = ["handler", "dead_end", "possible_dead_end"].contains(kind);
        let after = if shows_moves { format!("\n     after: {}", in_words(moves)) } else { String::new() };
        match severity {
            Severity::Error => {
                terminal::complain(&Fault { message: format!("{}{after}", fault.message), ..fault.clone() })
            }
            Severity::Warning => terminal::say_marked(WARY, "     warning:", format!("{}{after}", fault.headline())),
            Severity::Note => terminal::say_marked(FAINT, "     note:", &fault.message),
        }
    }
    let is_lifeless = report.solution.as_ref().is_none_or(|solution| solution.states <= 1);
    if status == Status::AtFault && is_lifeless && level.name().contains('/') {
        let advice = "if this file is a module and no level, move it elsewhere in scripts/";
        terminal::say_marked(FAINT, "     note:", advice);
    }
}

pub(super) fn run(arguments: &Check) -> Exit {
    let mut levels = if arguments.paths.is_empty() { levels_of(&usual_pack())? } else { Vec::new() };
    for path in &arguments.paths {
        levels.extend(if means_pack(path) { levels_at(path)? } else { vec![find_level(path)?] });
    }
    if arguments.paths.is_empty() && Pack::current().is_none() && !arguments.json {
        terminal::say("This folder is in no pack, so these are the built-in levels.");
    }
    run_levels(&levels, arguments)
}

pub(super) fn run_levels(levels: &[PackFile], arguments: &Check) -> Exit {
    let (mut statuses, mut listing, mut drafts) = (Vec::new(), Vec::new(), Vec::new());
    for pack in packs_of(levels) {
        pack.manifest()?;
        // A slip in the order of the levels must not keep a modder from checking one of them.
        let paths = pack.levels_and_drafts().unwrap_or_default().1;
        drafts.extend(levels.iter().filter(|level| level.pack == *pack && paths.contains(&level.path)));
    }
    for level in levels {
        let blueprint = match Blueprint::read(level) {
            Ok(_) if !arguments.tweaks.values.is_empty() => {
                super::graph::tweaked(level, &arguments.tweaks)?.blueprint().clone()
            }
            read => read.unwrap_or_else(|_| Blueprint::new(level)),
        };
        let mut report = with_progress(level.name(), arguments.budget, |effort| check::check(&blueprint, effort));
        if drafts.contains(&level) {
            report.findings.push(Finding::draft(level));
        }
        // What was not proved is a part of the verdict.
        report
            .findings
            .retain(|finding| finding.severity != Severity::Note || !arguments.quiet || finding.kind == "unproved");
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
    let sounds = packs_of(levels).into_iter().flat_map(sound::faults).collect::<Vec<_>>();
    if arguments.json {
        let entry =
            |fault: &Fault| json!({ "file": fault.sites.first().map(|site| &site.file), "message": fault.message });
        terminal::say_json(&json!({ "levels": listing, "sounds": sounds.iter().map(entry).collect::<Vec<_>>() }));
    } else {
        sounds.iter().for_each(terminal::complain);
        let mut summary = format!("{passed} of {} passed", counted(levels.len(), "level"));
        if !sounds.is_empty() {
            summary += &format!("; {} cannot play", counted(sounds.len(), "sound"));
        }
        terminal::say(summary);
    }
    if !sounds.is_empty() {
        return Ok(Status::AtFault);
    }
    Ok([Status::AtFault, Status::Unknown].into_iter().find(|worst| statuses.contains(worst)).unwrap_or(Status::Success))
}
