//! The command line's grammar and help.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueHint};

use crate::limits;
use crate::script::TweakValue;

/// Puzzles of impossible architecture: play them, build them, prove them.
#[derive(Parser)]
#[command(
    name = "tribar",
    version,
    after_help = "\
Examples:
  tribar                        play the current pack, or the built-in one
  tribar new castle             start a pack of your own
  tribar play castle            play it, and see each save at once
  tribar check castle           can every level be won?
  tribar pack castle            make one zip file to share

LEVEL is a path, or a level's name in the current folder's pack or the built-in one.
Exit status: 0 success, 1 a level or test is at fault, 2 a wrong call, 3 an unknown verdict."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open the window, and reload on every save
    #[command(
        after_help = "Examples:\n  tribar play first_steps\n  tribar play castle.zip\n  tribar play tower.lua --record bug.lua"
    )]
    Play(Play),
    /// Run scenarios
    #[command(
        after_help = "Examples:\n  tribar test\n  tribar test --filter totem --watch\n  tribar test bug.lua --show --speed 0.5"
    )]
    Test(Test),
    /// Load, solve and lint levels, and decode their sounds
    #[command(after_help = "Examples:\n  tribar check\n  tribar check first_steps --json")]
    Check(Check),
    /// Find a win with the fewest uses of controls, or prove that there is none
    #[command(
        after_help = "Examples:\n  tribar solve first_steps\n  tribar solve tower --scenario tests/scenarios/tower.lua"
    )]
    Solve(Solve),
    /// List a level's links
    #[command(after_help = "Examples:\n  tribar graph first_steps --set arm=1 --json")]
    Graph(Graph),
    /// Make a picture, a sheet of stops, or an animation
    #[command(
        after_help = "Examples:\n  tribar shot first_steps --set arm=1 -o arm.png\n  tribar shot first_steps --sheet arm -o stops.png\n  tribar shot first_steps --solution -o win.gif"
    )]
    Shot(Shot),
    /// Start a pack, or add a level to one
    #[command(
        after_help = "Examples:\n  tribar new castle\n  tribar new castle --level tower\n  tribar new castle --level moat --from water_palace"
    )]
    New(New),
    /// Make one zip file of a pack, and write it if it passes its checks and tests
    #[command(after_help = "Examples:\n  tribar pack castle\n  tribar pack -o castle-2.zip")]
    Pack(Share),
    /// Print a shell's completions
    #[command(after_help = "Examples:\n  source <(tribar completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args, Default)]
pub struct Play {
    #[arg(value_name = "LEVEL or PACK", value_hint = ValueHint::AnyPath)]
    pub what: Option<PathBuf>,
    /// Write the play as a scenario to this new file, on leaving the level
    #[arg(long, value_name = "FILE", requires = "what")]
    pub record: Option<PathBuf>,
    /// Begin at the level's start, not at the saved place
    #[arg(long)]
    pub fresh: bool,
    /// Begin in this room
    #[arg(long, value_name = "NAME", requires = "what")]
    pub room: Option<String>,
    #[command(flatten)]
    pub tweaks: Tweaks,
    /// The window's size [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// Draw so many frames as fast as possible, print their times, and quit
    #[arg(long, value_name = "COUNT")]
    pub frames: Option<u32>,
    /// Print a line for each frame that shows a level opened, reloaded or ended, and for each verdict
    #[arg(long)]
    pub verbose: bool,
    /// Print the name, text and place of each widget as JSON, whenever they change
    #[arg(long)]
    pub widgets: bool,
}

#[derive(Args, Default)]
pub struct Test {
    /// Scenario files and packs [default: the current pack]
    #[arg(value_name = "FILE or PACK", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// Run only the scenarios whose names contain this
    #[arg(long, value_name = "TEXT")]
    pub filter: Option<String>,
    /// Run again after every save
    #[arg(long, conflicts_with = "show")]
    pub watch: bool,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Play the first scenario that matches in the window
    #[arg(long)]
    pub show: bool,
    /// How fast to show it
    #[arg(long, requires = "show", default_value_t = 1.0, value_parser = speed)]
    pub speed: f64,
}

#[derive(Args, Clone, Default)]
pub struct Tweaks {
    /// Give one of the level's tweaks, or its `seed`, another value
    #[arg(long = "tweak", value_name = "NAME=VALUE", value_parser = tweak)]
    pub values: Vec<(String, TweakValue)>,
}

#[derive(Args, Clone, Copy)]
pub struct Budget {
    /// Give up, with the verdict "unknown", past so many states
    #[arg(long, value_name = "COUNT", default_value_t = limits::SOLVER_STATES as u32, value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    pub max_states: u32,
}

#[derive(Args)]
pub struct Check {
    /// Levels and packs [default: the current pack]
    #[arg(value_name = "LEVEL or PACK", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    #[arg(long, help = "Print JSON")]
    pub json: bool,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// Leave out the notes on illusions and near misses
    #[arg(long, short)]
    pub quiet: bool,
    #[command(flatten)]
    pub tweaks: Tweaks,
    #[command(flatten)]
    pub budget: Budget,
}

#[derive(Args)]
pub struct Solve {
    pub level: PathBuf,
    #[arg(long, help = "Print JSON")]
    pub json: bool,
    /// Write the solution as a scenario to this new file
    #[arg(long, value_name = "FILE")]
    pub scenario: Option<PathBuf>,
    #[command(flatten)]
    pub tweaks: Tweaks,
    #[command(flatten)]
    pub budget: Budget,
}

#[derive(Args)]
pub struct Posed {
    pub level: PathBuf,
    /// Set a control, past its locks, and let the level settle
    #[arg(long, value_name = "CONTROL=VALUE")]
    pub set: Vec<String>,
    /// Show this room, and not the first
    #[arg(long, value_name = "NAME")]
    pub room: Option<String>,
    #[command(flatten)]
    pub tweaks: Tweaks,
}

#[derive(Args)]
pub struct Graph {
    #[command(flatten)]
    pub posed: Posed,
    #[arg(long, help = "Print JSON")]
    pub json: bool,
}

#[derive(Args)]
pub struct Shot {
    #[command(flatten)]
    pub posed: Posed,
    /// The size of the picture, or of each one on a sheet
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// A PNG file, or a GIF file for an animation
    #[arg(long, short, value_name = "FILE")]
    pub output: PathBuf,
    /// Show every value of this control, side by side
    #[arg(long, value_name = "CONTROL", group = "mode")]
    pub sheet: Option<String>,
    /// Animate the level's first scenario whose name contains this
    #[arg(long, value_name = "TEXT", group = "mode", conflicts_with_all = ["set", "room", "values"])]
    pub scenario: Option<String>,
    /// Animate the solver's solution
    #[arg(long, group = "mode", conflicts_with_all = ["set", "room"])]
    pub solution: bool,
}

#[derive(Args)]
pub struct New {
    #[arg(value_hint = ValueHint::DirPath)]
    pub folder: PathBuf,
    /// The name of the level [default: `first`, or that of `--from`]
    #[arg(long, value_name = "NAME")]
    pub level: Option<String>,
    /// Copy this built-in level as a starting point
    #[arg(long, value_name = "LEVEL")]
    pub from: Option<String>,
}

#[derive(Args)]
pub struct Share {
    /// The pack [default: the current one]
    #[arg(value_hint = ValueHint::DirPath)]
    pub folder: Option<PathBuf>,
    /// The zip file [default: the pack's name, in the working folder]
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long)]
    pub force: bool,
}

fn size(word: &str) -> Result<[u32; 2], String> {
    let side = |word: &str| word.trim().parse().ok().filter(|side| (16..=limits::PICTURE_SIDE).contains(side));
    let sides = word.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("expected a size like 1280x720, with sides from 16 to {}", limits::PICTURE_SIDE))
}

fn tweak(words: &str) -> Result<(String, TweakValue), String> {
    let (name, word) = words.rsplit_once('=').ok_or("expected NAME=VALUE")?;
    let word = word.trim().to_lowercase();
    let value = word.parse().map(TweakValue::Switch).or_else(|_| word.parse().map(TweakValue::Number));
    Ok((name.trim().to_owned(), value.or(Err("expected a number, true or false after the ="))?))
}

fn speed(word: &str) -> Result<f64, String> {
    word.parse()
        .ok()
        .filter(|speed| (0.01..=100.0).contains(speed))
        .ok_or_else(|| "expected a number from 0.01 to 100".into())
}
