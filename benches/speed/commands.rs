//! Work that the command line asks for.

use std::process::{Command, Stdio};
use std::time::Instant;

use tribar::pack::Pack;

use crate::bench::{Bench, median, peak_memory, time};

const PEOPLE: &str = "25000";

/// Missionaries and cannibals with four seats, and nothing that wins, so that the search sees every state.
const CROSSING: &str = "local state = level.state { m = PEOPLE, c = PEOPLE, boat = 1 }
local loads, values = {}, {}
for m = 0, 4 do
  for c = 0, 4 - m do
    if m + c > 0 and (m == 0 or m >= c) then loads[#loads + 1], values[#loads + 1] = { m, c }, #loads + 1 end
  end
end
level.control { name = 'cross', values = values }:on('use', function(load)
  local m, c = state.m - state.boat * loads[load][1], state.c - state.boat * loads[load][2]
  if m >= 0 and c >= 0 and m <= PEOPLE and c <= PEOPLE and (m == 0 or m >= c) and (m == PEOPLE or m <= c) then
    state.m, state.c, state.boat = m, c, -state.boat
  end
end)";

/// The states that a search went through, its milliseconds, and its peak memory.
fn exhaust(bench: &Bench, script: &str) -> (f64, f64, f64) {
    bench.write(script, "");
    let start = Instant::now();
    let mut child = bench.tribar(&["solve", "level", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
    let (peak, took) = (peak_memory(&mut child), start.elapsed().as_secs_f64() * 1000.0);
    let answer: serde_json::Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    (answer["states"].as_f64().unwrap(), took, peak)
}

/// The same rules searched plainly: by the Lua that Tribar has inside, and by `lua5.4` if there is one.
fn search_plainly(states: f64) -> [Option<f64>; 2] {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed/plain_sliding.lua");
    let (start, lua) = (Instant::now(), mlua::Lua::new());
    assert_eq!(lua.load(std::path::Path::new(file)).eval::<f64>().unwrap(), states);
    let (inside, start) = (start.elapsed(), Instant::now());
    let outside =
        Command::new("lua5.4").arg(file).status().is_ok_and(|status| status.success()).then(|| start.elapsed());
    [outside, Some(inside)].map(|took| Some(took?.as_secs_f64() * 1000.0))
}

pub fn solver(bench: &mut Bench) {
    let idle = exhaust(bench, &CROSSING.replace("PEOPLE", "1000")).2;
    let report = |bench: &Bench, name: &str, runs: [(f64, f64, f64); 7], peers: &[(&str, Option<f64>)]| {
        let (states, took, peak) =
            (runs[0].0, median(runs.map(|run| run.1).into()), median(runs.map(|run| run.2).into()));
        bench.row(&format!("Exhausting {name}, {states} states"), took, "ms", peers);
        bench.row("… memory for each state", (peak - idle) * 1_048_576.0 / states, "bytes", &[]);
    };

    bench.time_peers("bfs", &[("PEOPLE", PEOPLE)]);
    let runs = [(); 7].map(|()| exhaust(bench, &CROSSING.replace("PEOPLE", PEOPLE)));
    assert!(bench.peer("lua54_bfs_states").is_none_or(|states| states == runs[0].0));
    let lua = bench.peer("lua54_bfs_tables").map(|rate| runs[0].0 / rate * 1000.0);
    report(bench, "a river crossing", runs, &[("`lua5.4`", lua)]);

    let sliding = include_str!("../../tests/levels/sliding.lua").replace("8, 6, 7", "6, 8, 7");
    let runs = [(); 7].map(|()| {
        let run = exhaust(bench, &sliding);
        (run, search_plainly(run.0))
    });
    let peer = |which: usize| runs.iter().map(|run| run.1[which]).collect::<Option<_>>().map(median);
    report(bench, "the eight puzzle", runs.map(|run| run.0), &[("`lua5.4`", peer(0)), ("our own Lua", peer(1))]);
}

pub fn proofs(bench: &mut Bench) {
    let output = |arguments: &[&str]| {
        let output = bench.tribar(arguments).current_dir(std::env::temp_dir()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let levels = Pack::Builtin.levels().unwrap();
    let files: Vec<_> = levels
        .iter()
        .map(|level| format!("{}/tests/scenarios/{}.lua", env!("CARGO_MANIFEST_DIR"), level.name()))
        .collect();
    let test: Vec<_> = ["test"].into_iter().chain(files.iter().map(String::as_str)).collect();
    let played: f64 = output(&test).rsplit_once('(').unwrap().1.split(' ').next().unwrap().parse().unwrap();
    bench.row("Our levels' scenarios", time(|| output(&test)), "ms", &[("real time", Some(played * 1000.0))]);
    let checks = levels.iter().map(|level| (time(|| output(&["check", level.name()])), level.name()));
    let (slowest, name) = checks.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    bench.row(&format!("`tribar check` of our slowest level, {name}"), slowest, "ms", &[]);
}
