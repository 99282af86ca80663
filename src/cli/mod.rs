//! The command line.

mod arguments;
mod check;
mod graph;
mod junit;
mod new;
mod share;
#[cfg(feature = "window")]
mod show;
mod solve;
mod terminal;
mod test;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::fault::Fault;
use crate::pack::{Pack, PackFile};
use arguments::{Arguments, Command};

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Success = 0,
    AtFault = 1,
    WrongCall = 2,
    Unknown = 3,
}

struct Failure(Status, Fault);

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self(Status::AtFault, fault)
    }
}

fn wrong_call(why: impl Into<Fault>) -> Failure {
    Failure(Status::WrongCall, why.into())
}

type Exit = Result<Status, Failure>;

pub fn main() -> ExitCode {
    let exit = match Arguments::parse().command.unwrap_or_else(|| Command::Play(Default::default())) {
        Command::Play(arguments) => show::play(arguments),
        Command::Shot(arguments) => show::shot(&arguments),
        Command::Test(arguments) => test::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Solve(arguments) => solve::run(&arguments),
        Command::Graph(arguments) => graph::run(&arguments),
        Command::New(arguments) => new::run(&arguments),
        Command::Pack(arguments) => share::run(&arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "tribar", &mut script);
            terminal::say(String::from_utf8_lossy(&script));
            Ok(Status::Success)
        }
    };
    let status = exit.unwrap_or_else(|Failure(status, fault)| {
        terminal::complain(&fault);
        status
    });
    ExitCode::from(status as u8)
}

/// The pack around the working folder, or else the built-in one.
fn usual_pack() -> Pack {
    Pack::current().unwrap_or(Pack::Builtin)
}

fn must_exist(path: &Path) -> Result<(), Failure> {
    path.metadata().map(drop).map_err(|error| wrong_call(crate::pack::io_fault(path, &error)))
}

fn must_be_new(path: Option<&PathBuf>) -> Result<(), Failure> {
    match path.filter(|path| path.symlink_metadata().is_ok()) {
        Some(path) => Err(wrong_call(format!("{} exists already; choose another name", path.display()))),
        None => Ok(()),
    }
}

fn find_level(word: &Path) -> Result<PackFile, Failure> {
    if word.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        return Err(wrong_call(format!("{} is a scene; name the level that loads it", word.display())));
    }
    let level = PackFile::level(word).map_err(wrong_call)?;
    if level.path.starts_with("tests/scenarios/") {
        return Err(wrong_call(format!("{} is a file of scenarios, not a level; try `tribar test`", word.display())));
    }
    match level.pack.root().map(|root| root.join(&level.path)) {
        Some(file) if file.is_dir() || Pack::is_at(&file) => {
            Err(wrong_call(format!("{} is a pack, not a level", word.display())))
        }
        Some(file) => must_exist(&file).map(|()| level),
        None => Ok(level),
    }
}

fn find_pack(word: &Path) -> Result<Pack, Failure> {
    must_exist(word)?;
    Ok(Pack::at(word)?)
}

/// Whether a word means a pack. A level's name wins over a folder that is no pack.
fn means_pack(word: &Path) -> bool {
    let is_a_name = word.components().count() == 1 && word.is_dir() && PackFile::level(word).is_ok();
    Pack::is_at(word) && !(is_a_name && matches!(Pack::at(word), Ok(Pack::Lone(_))))
}

#[cfg(not(feature = "window"))]
mod show {
    use super::arguments::{Play, Shot};
    use super::{Exit, wrong_call};

    fn refuse() -> Exit {
        Err(wrong_call("this build has no window; build it with the `window` feature".to_owned()))
    }

    pub fn play(_: Play) -> Exit {
        refuse()
    }

    pub fn shot(_: &Shot) -> Exit {
        refuse()
    }

    pub fn playback(_: &crate::pack::PackFile, _: &[crate::game::Move], _: f64) -> Exit {
        refuse()
    }
}
