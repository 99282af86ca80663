//! The window: the only user of Fyrox.

mod app;
mod audio;
mod build;
mod command;
mod draw;
mod frames;
mod input;
mod keys;
mod menu;
mod open;
mod pages;
mod platform;
mod play;
mod pointing;
mod screen;
mod services;
mod settings;
mod shell;
mod stills;
mod ui;
mod visibility;

use std::io::Write;
use std::path::PathBuf;

pub use stills::{animation, contact_sheet};

use crate::fault::{Fault, printable};
use crate::game::Move;
use crate::pack::{Pack, PackFile};

/// What to open the window on.
pub struct Launch {
    pub pack: Pack,
    /// Without one, the menu opens.
    pub level: Option<PackFile>,
    pub size: [u32; 2],
    /// Whether the first level ignores its saved place.
    pub fresh: bool,
    /// Tweaks, and a jump to a room, with which the first level begins.
    pub opening: Vec<Move>,
    /// Where the first level's play is written when it is left.
    pub record: Option<PathBuf>,
    /// Moves to show, and how fast, in place of the player's.
    pub show: Option<(Vec<Move>, f64)>,
    /// So many frames to time, before quitting.
    pub frames: Option<u32>,
    pub verbose: bool,
    /// Whether to print the widgets' names, texts and places whenever they change.
    pub reports_widgets: bool,
}

pub fn play(launch: Launch) -> Result<(), Fault> {
    let event_loop = open::event_loop()?;
    let mut shell = shell::Shell::new(launch, event_loop.create_proxy())?;
    event_loop.run_app(&mut shell).map_err(|error| Fault::new(format!("the display has gone ({error})")))?;
    shell.result
}

/// Where a point of a level is in a window of some size, while nothing has moved the view.
pub fn pixel_of(game: &crate::game::Game, size: [u32; 2], point: glam::Vec3) -> glam::Vec2 {
    draw::viewer::Viewer::new(&game.sim(), glam::UVec2::from(size).as_vec2()).view.pixel(point)
}

/// Writes a line to standard output, whose reader may have gone.
fn say(line: &str) {
    let _ = writeln!(std::io::stdout(), "{}", printable(line));
}
