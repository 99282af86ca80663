//! `tribar test`.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::arguments::Test;
use super::terminal::{self, BAD, FAINT, GOOD};
use super::{Exit, Failure, Status, find_pack, junit, must_exist, show, wrong_call};
use crate::fault::{Fault, counted};
use crate::pack::{self, Pack, PackFile, Watcher};
use crate::verify::scenario::{self, FileOutcome};

fn scenario_files(arguments: &Test) -> Result<Vec<PackFile>, Failure> {
    let current = Pack::current().map(|pack| pack.scenarios());
    if arguments.paths.is_empty() {
        let nowhere = || Fault::new("found no scenario: this folder is in no pack, so name a pack or a file").into();
        return current.ok_or_else(nowhere);
    }
    let mut files = Vec::new();
    for path in &arguments.paths {
        let named = current.iter().flatten().find(|file| path.as_os_str() == file.name());
        match named.filter(|_| !path.exists()) {
            Some(file) => files.push(file.clone()),
            None if Pack::is_at(path) => files.extend(find_pack(path)?.scenarios()),
            None => {
                must_exist(path)?;
                files.push(PackFile::at(path).map_err(wrong_call)?);
            }
        }
    }
    match files.iter().find(|file| file.path.starts_with("scripts/levels/")) {
        Some(level) => {
            Err(wrong_call(format!("{} is a level, not a file of scenarios; try `tribar check`", level.path)))
        }
        None => Ok(files),
    }
}

fn run_once(arguments: &Test) -> Result<(Status, Vec<FileOutcome>), Failure> {
    let (start, filter) = (Instant::now(), arguments.filter.as_deref().unwrap_or_default());
    let files: Vec<_> = scenario_files(arguments)?.par_iter().map(|file| scenario::run_file(file, filter)).collect();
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
    let (status, mut files) = run_once(arguments)?;
    let first = files.iter().flat_map(|file| &file.outcomes).next();
    if let Some((level, moves)) = first.and_then(|outcome| outcome.play.as_ref()).filter(|_| arguments.show) {
        show::playback(level, moves, arguments.speed)?;
    }
    if !arguments.watch {
        return Ok(status);
    }
    let (wake, woken) = mpsc::channel();
    // The receiver lives for as long as the watcher.
    let mut watcher = Watcher::new(move || wake.send(()).unwrap_or_default())?;
    loop {
        watcher.follow(files.drain(..).flat_map(|file| file.files).collect());
        watcher.notice_new_files();
        terminal::say_marked(FAINT, "waiting for a save;", "press Ctrl+C to stop");
        while !watcher.saved() {
            let pause = watcher.due().map_or(Duration::from_secs(3600), |due| due - Instant::now());
            let _ = woken.recv_timeout(pause);
        }
        files = run_once(arguments)?.1;
    }
}
