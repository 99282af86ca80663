//! Work in the real window, on the software renderer.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tribar::pack::{Pack, builtin_text};

use crate::bench::{Bench, median, peak_memory};
use crate::levels;

struct Display(Child, String);

impl Display {
    fn new() -> Self {
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = server.spawn().unwrap();
        let number = lines(&mut server).next().unwrap();
        Self(server, format!(":{number}"))
    }

    fn play(&self, bench: &Bench, arguments: &[&str]) -> Child {
        let mut command = bench.tribar(&[&["play"], arguments].concat());
        command.env("DISPLAY", &self.1).env("LIBGL_ALWAYS_SOFTWARE", "1").stdout(Stdio::piped()).spawn().unwrap()
    }

    /// The medians of five runs after a first: the time to the first frame, the time of a frame, and the peak memory.
    fn measure(&self, bench: &Bench, level: &str) -> [f64; 3] {
        let once = |_| {
            let (start, mut child) = (Instant::now(), self.play(bench, &[level, "--frames", "70"]));
            let mut lines = lines(&mut child);
            let first = lines.next().map(|_| start.elapsed().as_secs_f64() * 1000.0).unwrap();
            let peak = peak_memory(&mut child);
            [first, lines.next().unwrap().split([' ', ',']).nth(5).unwrap().parse().unwrap(), peak]
        };
        let runs: Vec<[f64; 3]> = (0..6).map(once).collect();
        [0, 1, 2].map(|column| median(runs[1..].iter().map(|run| run[column]).collect()))
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        let _ = Command::new("kill").arg(self.0.id().to_string()).status().and_then(|_| self.0.wait());
    }
}

fn lines(child: &mut Child) -> impl Iterator<Item = String> + use<> {
    BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap)
}

/// Coloured cubes that stand apart and fill the picture, on a plain ground.
const CUBES: &str = "local side, blocks = math.ceil(math.sqrt(COUNT)), {}
for i = 0, COUNT - 1 do
  blocks[i + 1] = { at = { i % side, 0, i // side }, shape = 'apart', color = ('#%06x'):format(i * 2654435761 % 0xffffff | 0x606060) }
end
scene.add { blocks = blocks, models = { apart = { pieces = { { size = { 0.8, 0.8, 0.8 } } } } },
  palette = { sky = { '#4d4d4d', '#4d4d4d' }, scenery = 0 } }";

/// Each is a node of its own.
const PROPS: &str = "for i = 1, 3000 do
  scene.prop { name = 'p' .. i, model = 'apart', at = { i % 55 / 4, 1, i // 55 / 4 }, scale = 0.2 }
end";

/// What [`Display::measure`] gives, each with the peer's name for it and its unit.
const ROWS: [(&str, &str, &str); 3] =
    [("Start to first frame", "first_frame", "ms"), ("A frame", "frame", "ms"), ("Peak memory", "peak_rss", "MiB")];

pub fn frames(bench: &mut Bench) {
    bench.time_peers("render", &[("DRIVERS", "GLES2")]);
    let display = Display::new();
    for count in ["200", "10000"] {
        bench.write(&CUBES.replace("COUNT", count), "");
        for ((work, name, unit), ours) in ROWS.into_iter().zip(display.measure(bench, "level")) {
            bench.row(
                &format!("{work}, {count} cubes"),
                ours,
                unit,
                &[("Godot", bench.peer(&format!("godot_gles2_{count}_{name}")))],
            );
        }
    }
    let levels = Pack::Builtin.levels().unwrap();
    let measured: Vec<_> = levels.iter().map(|level| (display.measure(bench, level.name()), level.name())).collect();
    for (column, (work, peers_name, unit)) in ROWS.into_iter().enumerate() {
        let (worst, name) = measured.iter().max_by(|a, b| a.0[column].total_cmp(&b.0[column])).unwrap();
        let godot = bench.peer(&format!("godot_gles2_200_{peers_name}"));
        bench.row(&format!("{work}, our worst level, {name}"), worst[column], unit, &[("Godot's 200 cubes", godot)]);
    }

    let backdrop = image::RgbImage::from_fn(1920, 1080, |x, y| [(x / 8) as u8, (y / 5) as u8, (x ^ y) as u8].into());
    std::fs::create_dir_all(bench.path("pictures")).unwrap();
    backdrop.save(bench.path("pictures/sky.png")).unwrap();
    for (what, script) in [("a backdrop of 1920×1080", "scene.add { backdrop = 'sky.png' }"), ("3,000 props", PROPS)] {
        bench.write(&format!("{} {script}", CUBES.replace("COUNT", "200")), "");
        for ((work, _, unit), ours) in ROWS.into_iter().zip(display.measure(bench, "level")) {
            bench.row(&format!("{work}, 200 cubes and {what}"), ours, unit, &[]);
        }
    }
}

fn save_to_picture(display: &Display, bench: &Bench, script: &str, scene: &str, edits_the_scene: bool) -> f64 {
    bench.write(script, scene);
    let mut child = display.play(bench, &["level", "--verbose", "--fresh"]);
    let mut lines = lines(&mut child);
    assert_eq!(lines.next().unwrap(), "opened level");
    let save = |round: usize| {
        std::thread::sleep(Duration::from_millis(300));
        let (path, text) = match edits_the_scene {
            true => (
                "scenes/level.toml",
                scene.replacen("blocks = [", &format!("blocks = [{{ at = [{round}, -3, 40], shape = 'bush' }},"), 1),
            ),
            false => ("scripts/levels/level.lua", format!("{script}\nlevel.title '{round}'")),
        };
        let start = Instant::now();
        std::fs::write(bench.path(path), text).unwrap();
        assert_eq!(lines.find(|line| !line.starts_with("verdict")).unwrap(), "reloaded level");
        start.elapsed().as_secs_f64() * 1000.0
    };
    let took = median((0..9).map(save).collect());
    child.kill().and_then(|()| child.wait()).unwrap();
    took
}

pub fn reload(bench: &mut Bench) {
    let (display, levels, poll) = (Display::new(), Pack::Builtin.levels().unwrap(), [("lurker's poll", Some(500.0))]);
    for (what, edits_the_scene) in [("script", false), ("scene", true)] {
        let time = |name: &str| {
            let script = builtin_text(&format!("scripts/levels/{name}.lua"))
                .unwrap()
                .replace(&format!("load \"{name}\""), "load 'level'");
            save_to_picture(
                &display,
                bench,
                &script,
                builtin_text(&format!("scenes/{name}.toml")).unwrap(),
                edits_the_scene,
            )
        };
        let (slowest, name) =
            levels.iter().map(|level| (time(level.name()), level.name())).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        bench.row(&format!("Save of a {what} to new picture, our slowest level, {name}"), slowest, "ms", &poll);
    }
    let (script, scene) = levels::towers(1000);
    bench.row(
        "Save of a script to new picture, 100,000 blocks in towers",
        save_to_picture(&display, bench, &script, &scene, false),
        "ms",
        &poll,
    );
}
