//! `tribar test`.

use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::arguments::Test;
use super::terminal::{self, BAD, FAINT, GOOD, WARY};
use super::{Exit, Failure, Status, find_pack, junit, must_exist, show, wrong_call};
use crate::fault::{Fault, counted};
use crate::pack::{self, Pack, PackFile, Watcher};
use crate::verify::scenario::{self, FileOutcome};

/// The current pack's file of scenarios with this name, if the word is no path.
fn named_file(word: &Path) -> Result<Option<PackFile>, Failure> {
    let Some(pack) = Pack::current().filter(|_| !word.exists()) else { return Ok(None) };
    Ok(PackFile::named(&pack.scenarios()?, &word.to_string_lossy()).map_err(wrong_call)?.cloned())
}

fn scenario_files(arguments: &Test) -> Result<Vec<PackFile>, Failure> {
    if arguments.paths.is_empty() {
        let nowhere = || Fault::new("found no scenario: this folder is in no pack, so name a pack or a file");
        return Ok(Pack::current().ok_or_else(nowhere)?.scenarios()?);
    }
    let mut files = Vec::new();
    for path in &arguments.paths {
        if let Some(file) = named_file(path)? {
            files.push(file);
        } else if Pack::is_at(path) {
            let pack = find_pack(path)?;
            let subfolder = pack.subfolder(path).unwrap_or_default();
            files.extend(pack.scenarios()?.into_iter().filter(|file| file.path.starts_with(&subfolder)));
        } else {
            must_exist(path)?;
            files.push(PackFile::at(path).map_err(wrong_call)?);
        }
    }
    match files.iter().find(|file| file.path.starts_with("scripts/levels/")) {
        Some(level) => {
            Err(wrong_call(format!("{} is a level, not a file of scenarios; try `tribar check`", level.path)))
        }
        None => Ok(files),
    }
}

pub(super) fn run_files(files: &[PackFile], arguments: &Test) -> Result<(Status, Vec<FileOutcome>), Failure> {
    let (start, filter) = (Instant::now(), arguments.filter.as_deref().unwrap_or_default());
    let files: Vec<_> = files.par_iter().map(|file| scenario::run_file(file, filter)).collect();
    let (mut passed, mut failed, mut ticks) = (0, 0, 0);
    for (file, outcome) in files.iter().flat_map(|file| file.outcomes.iter().map(move |outcome| (file, outcome))) {
        let (style, mark, count) =
            if outcome.failure.is_none() { (GOOD, "ok  ", &mut passed) } else { (BAD, "FAIL", &mut failed) };
        terminal::say_marked(style, mark, format!("{}: {}", file.name, outcome.name));
        outcome.output.iter().for_each(terminal::say);
        outcome.failure.iter().for_each(terminal::complain);
        (*count, ticks) = (*count + 1, ticks + outcome.ticks);
    }
    if let Some(path) = &arguments.junit {
        pack::replace(path, &junit::report(&files))?;
    }
    if passed + failed == 0 {
        let why = if filter.is_empty() {
            "found no scenario".into()
        } else {
            format!("no scenario's name contains `{filter}`")
        };
        terminal::complain(&Fault::new(why));
    } else {
        let (played, took) = (crate::action::seconds(ticks), start.elapsed().as_secs_f64());
        terminal::say(format!(
            "{}: {passed} passed, {failed} failed ({played:.0} s of play in {took:.3} s)",
            counted(passed + failed, "scenario")
        ));
    }
    Ok((if failed == 0 && passed > 0 { Status::Success } else { Status::AtFault }, files))
}

pub(super) fn run(arguments: &Test) -> Exit {
    if arguments.watch {
        return watch(arguments);
    }
    let (status, files) = run_files(&scenario_files(arguments)?, arguments)?;
    let first = files.iter().flat_map(|file| &file.outcomes).next();
    if let Some((level, moves)) = first.and_then(|outcome| outcome.play.as_ref()).filter(|_| arguments.show) {
        show::playback(level, moves, arguments.speed)?;
    }
    Ok(status)
}

/// The packs in which a new file may add to what the arguments name.
fn watched_packs(arguments: &Test) -> Result<Vec<Pack>, Failure> {
    let mut packs: Vec<_> = scenario_files(arguments)?.into_iter().map(|file| file.pack).collect();
    packs.extend(arguments.paths.iter().filter(|path| path.is_dir()).flat_map(|path| Pack::at(path)));
    packs.extend(Pack::current().filter(|_| arguments.paths.is_empty()));
    packs.sort_by(|one, other| one.location().cmp(&other.location()));
    packs.dedup();
    Ok(packs)
}

fn watch(arguments: &Test) -> Exit {
    let (wake, woken) = mpsc::channel();
    // The receiver lives for as long as the watcher.
    let mut watcher = Watcher::new(move || wake.send(()).unwrap_or_default());
    watcher.follow_listings(watched_packs(arguments)?);
    loop {
        match scenario_files(arguments).and_then(|files| run_files(&files, arguments)) {
            Ok((_, outcomes)) => watcher.follow(outcomes.into_iter().flat_map(|file| file.files).collect()),
            // The next save may mend it.
            Err(Failure(_, fault)) => terminal::complain(&fault),
        }
        terminal::say_marked(FAINT, "waiting for a save;", "press Ctrl+C to stop");
        while !watcher.saved() {
            if let Some(notice) = watcher.take_notice() {
                terminal::say_marked(WARY, "warning:", notice);
            }
            let pause = watcher.due().map_or(Duration::from_secs(3600), |due| due - Instant::now());
            let _ = woken.recv_timeout(pause);
        }
    }
}
