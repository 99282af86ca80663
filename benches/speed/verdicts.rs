//! The solver on levels with ornaments, on long levels, and on well-known puzzles.

use std::process::Command;
use std::time::Instant;

use serde_json::Value;

use crate::bench::{Bench, median};

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed");

const PLAIN: &str = "scene.add { blocks = { { from = { 0, 0, 0 }, to = { 19, 0, 19 } }, { at = { 23, 0, 0 } } },
  parts = { bridge = { blocks = { { from = { 21, 0, -1 }, to = { 21, 0, 1 } } } } } }
local player = level.player { at = { 0, 0, 19 } }
level.goal { 23, 0, 0 }
require 'mechanisms.rotator' { part = 'bridge', axis = '+y' }
";

const ORNAMENTS: [(&str, &str); 3] = [
    ("a random pitch", "player:on('step', function() sound.play('note', { pitch = math.random(5) }) end)"),
    (
        "a step counter",
        "local s = level.state { steps = 0 }\nplayer:on('step', function() s.steps = s.steps + 1 end)\nui.label(function() return s.steps end)",
    ),
    (
        "a music loop",
        "level.on('tune', function() sound.play 'chime' end)\naction.run(action.loop(action.sequence { action.emit 'tune', action.delay(90) }))",
    ),
];

/// From Michael Fogleman's database.
const RUSH_HOUR: &str = "'IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM'";
/// These are from Microban, by David W. Skinner.
const MICROBAN_4: &str = "{ '########', '#      #', '# .**$@#', '#      #', '#####  #', '########' }";
const MICROBAN_5: &str = "{ '########', '##     #', '## .$. #', '## $@$ #', '#  .$. #', '#      #', '########' }";
const MICROBAN_7: &str = "{ '#######', '#     #', '# .$. #', '# $.$ #', '# .$. #', '# $.$ #', '#  @  #', '#######' }";
const MICROBAN_35: &str =
    "{ '#######', '###  ##', '##. $##', '##.$ ##', '##.$ ##', '##.$ ##', '##. $##', '##   @#', '###   #', '#######' }";

/// The median milliseconds of some runs of a command, and what it printed.
fn timed(mut command: Command, runs: usize) -> Option<(f64, String)> {
    let (mut samples, mut printed) = (Vec::new(), Vec::new());
    for _ in 0..runs {
        let start = Instant::now();
        printed = command.output().ok()?.stdout;
        samples.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    Some((median(samples), String::from_utf8(printed).unwrap()))
}

fn run(bench: &Bench, command: &str, script: &str, runs: usize) -> (f64, Value) {
    bench.write(script, "");
    let (took, printed) = timed(bench.tribar(&[command, "level", "--json"]), runs).unwrap();
    let answer: Value = serde_json::from_str(&printed).unwrap();
    let answer = if command == "check" { answer["levels"][0].clone() } else { answer };
    assert_eq!(answer["verdict"], "solved");
    (took, answer)
}

fn lua(code: &str) -> Option<(f64, String)> {
    let mut command = Command::new("lua5.4");
    command.args(["-e", code]).current_dir(HERE);
    timed(command, 3)
}

fn ornaments(bench: &Bench) {
    for (name, ornament) in ORNAMENTS {
        let [plain, adorned] = ["", ornament].map(|extra| run(bench, "solve", &format!("{PLAIN}{extra}"), 9).0);
        bench.row(&format!("Solving a level with {name}"), adorned, "ms", &[("without it", Some(plain))]);
    }
}

fn halls(bench: &Bench) {
    let halls =
        |count: u32| include_str!("../../tests/levels/halls.lua").replace("HALLS = 2", &format!("HALLS = {count}"));
    let peers = [("the eight puzzle in `lua5.4`", lua("dofile 'plain_sliding.lua'").map(|run| run.0))];
    bench.row("Solving eight halls", run(bench, "solve", &halls(8), 3).0, "ms", &peers);
    let (took, answer) = run(bench, "check", &halls(3), 3);
    assert!(
        answer["findings"]
            .as_array()
            .unwrap()
            .iter()
            .all(|finding| !["unproved", "unfinished"].map(Value::from).contains(&finding["kind"]))
    );
    bench.row("Checking three halls", took, "ms", &peers);
}

fn puzzles(bench: &Bench) {
    for module in ["traffic.lua", "warehouse.lua"] {
        std::fs::copy(format!("{HERE}/puzzles/{module}"), bench.path(&format!("scripts/{module}"))).unwrap();
    }
    let puzzles = [
        ("Rush Hour", "traffic", RUSH_HOUR, "0"),
        ("Rush Hour, sliding", "traffic", RUSH_HOUR, "0.1"),
        ("Microban 4, by pushes", "warehouse", MICROBAN_4, "true"),
        ("Microban 5, by pushes", "warehouse", MICROBAN_5, "true"),
        ("Microban 35, by moves", "warehouse", MICROBAN_35, "false"),
    ];
    for (name, module, board, option) in puzzles {
        let (took, answer) = run(bench, "solve", &format!("require('{module}').level({board}, {option})"), 3);
        let peer =
            lua(&format!("print(require 'puzzles.plain'(require('puzzles.{module}').rules({board}, {option})))"));
        assert!(
            answer["fewest"] == true
                && peer.as_ref().is_none_or(|peer| peer.1.trim().parse().ok() == answer["uses"].as_u64())
        );
        bench.row(
            &format!("{name}, proved in {} uses", answer["uses"]),
            took,
            "ms",
            &[("`lua5.4`", peer.map(|peer| peer.0))],
        );
    }
    let (took, answer) = run(bench, "solve", &format!("require('warehouse').level({MICROBAN_7}, false)"), 1);
    bench.row(&format!("Microban 7, by moves, won in {} uses", answer["uses"]), took, "ms", &[]);
}

fn growth(bench: &Bench) {
    let floor =
        "scene.add { blocks = { { from = { 1, 0, 1 }, to = { SIZE // 100, 0, 100 } } } } level.goal { 1, 0, 100 }
        level.player { at = { 1, 0, 1 } }:on('arrive', function() sound.play 'tap' end)";
    let hub = "scene.add { blocks = { { from = { 0, 0, 0 }, to = { 9, 0, 0 } }, { from = { 1, 0, 5 }, to = { SIZE // 2, 0, 5 } } } }
        level.player { at = { 0, 0, 0 } } level.goal { 9, 0, 0 }
        for x = 1, SIZE // 2 do graph.link({ x, 0, 5 }, { 0, 0, 0 }) end";
    for (name, script) in [("a floor of 20,000 tiles that hears arrivals", floor), ("a hub of 10,000 links", hub)] {
        let [small, large] = ["2000", "20000"].map(|size| run(bench, "check", &script.replace("SIZE", size), 5).0);
        bench.row(&format!("Checking {name}"), large, "ms", &[("ten of a tenth its size", Some(small * 10.0))]);
    }
}

pub fn verdicts(bench: &mut Bench) {
    ornaments(bench);
    halls(bench);
    puzzles(bench);
    growth(bench);
}
