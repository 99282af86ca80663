//! Writing to the terminal: colour only where there is one, and a stranger's text made harmless.

use std::fmt::Display;
use std::io::Write;

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};

use crate::fault::{Fault, printable};
use crate::game::{Game, Report};
use crate::script::Cue;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARY: Style = AnsiColor::Yellow.on_default();
pub const FAINT: Style = Style::new().dimmed();

// A reader that has gone, like `head`, is no reason to fail, so errors in writing are dropped.

pub fn say(text: impl Display) {
    let _ = writeln!(std::io::stdout(), "{}", printable(&text.to_string()));
}

/// A line that is no part of the result.
pub fn say_aside(text: impl Display) {
    let _ = writeln!(std::io::stderr(), "{}", printable(&text.to_string()));
}

/// A line that begins with a coloured word.
pub fn say_marked(style: Style, mark: &str, text: impl Display) {
    let _ = writeln!(anstream::stdout(), "{style}{mark}{style:#} {}", printable(&text.to_string()));
}

pub fn complain(fault: &Fault) {
    let _ = writeln!(anstream::stderr(), "{BAD}error:{BAD:#} {fault}");
}

pub fn say_json(value: &impl serde::Serialize) {
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    let _ = serde_json::to_writer(&mut out, value).map(|()| writeln!(out));
}

/// Passes on what a level has printed, and returns its first fault.
pub fn relay(game: &mut Game, silent: bool) -> Result<(), Fault> {
    for report in game.take_reports() {
        match report {
            Report::Cue(Cue::Print(line)) if !silent => say(line),
            Report::Fault(fault) => return Err(fault),
            _ => {}
        }
    }
    Ok(())
}

/// A bar on standard error, which shows only on a terminal.
pub fn progress(states: u32) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {human_pos} of at most {human_len} states");
    ProgressBar::new(states.into()).with_style(style.expect("the template is valid"))
}
