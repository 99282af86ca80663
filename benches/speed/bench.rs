//! Timing, the peers' figures, and the table.

use std::collections::HashMap;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use tribar::game::Game;
use tribar::pack::PackFile;

pub struct Bench {
    folder: tempfile::TempDir,
    peers: Option<PathBuf>,
    figures: HashMap<String, f64>,
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The median time of some work in milliseconds, over five runs or a third of a second.
pub fn time<T>(mut work: impl FnMut() -> T) -> f64 {
    let (start, mut samples) = (Instant::now(), Vec::new());
    while samples.len() < 5 || start.elapsed() < Duration::from_millis(330) {
        let began = Instant::now();
        let result = std::hint::black_box(work());
        samples.push(began.elapsed().as_secs_f64() * 1000.0);
        drop(result);
    }
    median(samples)
}

/// A figure of a process's memory in MiB, where the system has `/proc`.
pub fn memory(process: &str, field: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(status.split_once(field)?.1.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1024.0)
}

/// Waits for a child, and returns the most memory that it was seen to have.
pub fn peak_memory(child: &mut Child) -> f64 {
    let mut peak = f64::NAN;
    while child.try_wait().unwrap().is_none() {
        peak = memory(&child.id().to_string(), "VmHWM").unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(4));
    }
    peak
}

pub fn figure(value: f64) -> String {
    format!("{value:.*}", (2 - value.log10().floor() as i32).clamp(0, 6) as usize)
}

impl Bench {
    pub fn new(peers: Option<PathBuf>) -> Self {
        Self { folder: tempfile::tempdir().unwrap(), peers, figures: HashMap::new() }
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    /// Writes the level `level`, and the scene of the same name.
    pub fn write(&self, script: &str, scene: &str) -> PackFile {
        for (path, text) in [("scripts/levels/level.lua", script), ("scenes/level.toml", scene)] {
            std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
            std::fs::write(self.path(path), text).unwrap();
        }
        PackFile::at(&self.path("scripts/levels/level.lua")).unwrap()
    }

    pub fn game(&self, script: &str, scene: &str) -> Game {
        Game::open(&self.write(script, scene)).unwrap_or_else(|fault| panic!("{fault}"))
    }

    pub fn tribar(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tribar"));
        command.args(arguments).current_dir(self.path("")).env("XDG_DATA_HOME", self.path("data"));
        command
    }

    pub fn time_peers(&mut self, section: &str, settings: &[(&str, &str)]) {
        let Some(program) = &self.peers else { return };
        let output = Command::new(program).arg(section).envs(settings.iter().copied()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        for line in String::from_utf8_lossy(&output.stdout).lines() {
            let mut words = line.split(' ');
            self.figures.extend(words.next().map(str::to_owned).zip(words.next().and_then(|value| value.parse().ok())));
        }
    }

    pub fn peer(&self, name: &str) -> Option<f64> {
        self.figures.get(name).copied()
    }

    /// Less is better on both sides, so a ratio above 1 is in Tribar's favour.
    pub fn row(&self, work: &str, ours: f64, unit: &str, peers: &[(&str, Option<f64>)]) {
        let timed = || peers.iter().filter_map(|(name, value)| Some((name, (*value)?)));
        let theirs: Vec<_> = timed().map(|(name, value)| format!("{name} {} {unit}", figure(value))).collect();
        let ratios: Vec<_> = timed().map(|(_, value)| format!("{}×", figure(value / ours))).collect();
        println!("| {work} | {} {unit} | {} | {} |", figure(ours), theirs.join("; "), ratios.join("; "));
    }
}
