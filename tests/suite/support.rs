//! A pack in a temporary folder, and short ways to drive a game and the command line.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tribar::fault::Fault;
use tribar::game::{Game, Move, Report, Setting};
use tribar::pack::{Files, PackFile};
use tribar::scene::Spot;
use tribar::script::Cue;

pub const LEVEL: &str = "scripts/levels/level.lua";

/// A path of marks `a` to `e`, a turning bridge, and the goal beyond it.
pub const BRIDGE: &str = r#"
local rotator = require "mechanisms.rotator"
scene.add {
  blocks = { { from = { 0, 0, 0 }, to = { 4, 0, 0 } }, { at = { 8, 0, 0 } } },
  parts = { bridge = { pivot = { 6, 0, 0 }, blocks = { { from = { 6, 0, -1 }, to = { 6, 0, 1 } } } } },
  marks = { a = { 0, 0, 0 }, b = { 1, 0, 0 }, e = { 4, 0, 0 }, middle = { 6, 0, 0 }, goal = { 8, 0, 0 } },
}
local player = level.player { at = "a" }
level.goal "goal"
local bridge = rotator { part = "bridge", axis = "+y", speed = 1 }
"#;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Property tests that take the same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(3);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

pub struct Workshop(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    #[track_caller]
    pub fn expect(self, status: i32, words: &str) -> Self {
        assert!(
            self.status == status && (self.out.contains(words) || self.err.contains(words)),
            "wanted {status} and `{words}`: {self:#?}"
        );
        self
    }
}

impl Workshop {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("tribar 工坊 ").tempdir().unwrap())
    }

    pub fn with(level: &str) -> Self {
        let workshop = Self::new();
        workshop.write(LEVEL, level);
        workshop
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join("pack").join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), bytes).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "{path} has no `{old}`");
        self.write(path, self.read(path).replace(old, new));
    }

    pub fn level(&self) -> PackFile {
        PackFile::at(&self.path(LEVEL)).unwrap()
    }

    pub fn load(&self) -> Result<Game, Fault> {
        Game::open(&self.level())
    }

    #[track_caller]
    pub fn game(&self) -> Game {
        self.load().unwrap_or_else(|fault| panic!("{fault}"))
    }

    /// Edits the level, and reloads it.
    #[track_caller]
    pub fn save(&self, game: &mut Game, old: &str, new: &str) {
        self.edit(LEVEL, old, new);
        game.reload(&mut Files::new(game.level().pack.clone())).unwrap_or_else(|fault| panic!("{fault}"));
    }

    /// Tribar in the pack's folder, with a data folder of its own and no display.
    pub fn command(&self, arguments: &[&str]) -> Command {
        std::fs::create_dir_all(self.path("")).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_tribar"));
        command.args(arguments).current_dir(self.path("")).env("XDG_DATA_HOME", self.path("../data"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        run(&mut self.command(arguments))
    }
}

/// How long anything may take before a test gives up. It is no measure of speed.
pub const PATIENCE: Duration = Duration::from_secs(180);

/// Asks again and again until there is an answer. The last error says what was wrong.
#[track_caller]
pub fn wait_for<T>(mut look: impl FnMut() -> Result<T, String>) -> T {
    let start = Instant::now();
    loop {
        match look() {
            Ok(found) => return found,
            Err(why) => assert!(start.elapsed() < PATIENCE, "gave up waiting: {why}"),
        }
        std::thread::sleep((start.elapsed() / 10).clamp(Duration::from_millis(1), Duration::from_millis(50)));
    }
}

#[track_caller]
pub fn wait_until(what: &str, has_happened: impl Fn() -> bool) {
    wait_for(|| has_happened().then_some(()).ok_or(format!("until {what}")));
}

/// A child that does not outlive its test.
pub struct Running(pub Child);

impl Running {
    #[track_caller]
    pub fn wait(&mut self) -> ExitStatus {
        wait_for(|| self.0.try_wait().unwrap().ok_or("the program goes on".into()))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if self.0.try_wait().is_ok_and(|status| status.is_none()) {
            // Xvfb removes its socket only when it is asked politely.
            let _ = Command::new("kill").arg(self.0.id().to_string()).stderr(Stdio::null()).status();
            let asked = Instant::now();
            while self.0.try_wait().is_ok_and(|status| status.is_none()) && asked.elapsed() < Duration::from_secs(5) {
                std::thread::sleep(Duration::from_millis(2));
            }
            let _ = self.0.kill();
        }
    }
}

/// The exit status, the output and the errors of a command.
#[track_caller]
pub fn run_for_bytes(command: &mut Command) -> (i32, [Vec<u8>; 2]) {
    let spawned = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = Running(
        spawned.unwrap_or_else(|error| panic!("{command:?}: {error}; ./run test installs what the tests need")),
    );
    let pipes: [Box<dyn Read + Send>; 2] =
        [Box::new(child.0.stdout.take().unwrap()), Box::new(child.0.stderr.take().unwrap())];
    let readers = pipes.map(|mut pipe| {
        std::thread::spawn(move || {
            let mut bytes = Vec::new();
            pipe.read_to_end(&mut bytes).map(|_| bytes).unwrap()
        })
    });
    let status = child.wait().code().unwrap_or(-1);
    wait_until("the output ends", || readers.iter().all(|reader| reader.is_finished()));
    (status, readers.map(|reader| reader.join().unwrap()))
}

#[track_caller]
pub fn run(command: &mut Command) -> Ran {
    let (status, streams) = run_for_bytes(command);
    let [out, err] = streams.map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status, out, err }
}

pub fn walk(mark: &str) -> Move {
    Move::Walk(Spot::Mark(mark.into()))
}

pub fn set(control: &str, value: i32) -> Move {
    Move::Use(control.into(), Some(Setting::Number(value.into())))
}

pub fn tap(control: &str) -> Move {
    Move::Use(control.into(), None)
}

pub trait Driven {
    /// Makes moves, and lets the game rest after each.
    fn make(&mut self, moves: &[Move]);
    /// What the console prints for an expression.
    fn ask(&mut self, code: &str) -> String;
    fn at(&self) -> String;
    /// The prints, notices and faults since the last call.
    fn said(&mut self) -> Vec<String>;
}

impl Driven for Game {
    #[track_caller]
    fn make(&mut self, moves: &[Move]) {
        for next in moves {
            self.play(next).unwrap();
            self.rest();
        }
    }

    fn ask(&mut self, code: &str) -> String {
        self.take_reports();
        self.eval(code);
        self.said().join("\n")
    }

    fn at(&self) -> String {
        let sim = self.sim();
        sim.world().scene.spot(sim.player().unwrap().node).to_string()
    }

    fn said(&mut self) -> Vec<String> {
        let words = |report| match report {
            Report::Cue(Cue::Print(text)) | Report::Notice(text) => Some(text),
            Report::Fault(fault) => Some(fault.headline()),
            Report::Cue(_) => None,
        };
        self.take_reports().into_iter().filter_map(words).collect()
    }
}
