//! Work that the command line asks for.

use std::process::Stdio;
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

pub fn solver(bench: &mut Bench) {
    bench.time_peers("bfs", &[("PEOPLE", PEOPLE)]);
    let idle = exhaust(bench, &CROSSING.replace("PEOPLE", "1000")).2;
    let sliding = include_str!("../../tests/levels/sliding.lua").replace("8, 6, 7", "6, 8, 7");
    let crossing_peer = bench.peer("lua54_bfs_states").zip(bench.peer("lua54_bfs_tables"));
    let mut boards = 0.0;
    let plainly = time(|| {
        let lua = mlua::Lua::new();
        boards = lua.load(include_str!("plain_sliding.lua")).eval().unwrap();
        lua
    });
    for (name, script, peer) in [
        ("a river crossing", CROSSING.replace("PEOPLE", PEOPLE), crossing_peer.map(|(n, rate)| (n, n / rate * 1000.0))),
        ("the eight puzzle", sliding, Some((boards, plainly))),
    ] {
        let runs = [(); 5].map(|()| exhaust(bench, &script));
        let (states, took, peak) = (runs[0].0, median(runs.map(|run| run.1).into()), runs[0].2);
        let lua = peer.inspect(|(theirs, _)| assert_eq!(*theirs, states)).map(|(_, took)| took);
        bench.row(&format!("Exhausting {name}, {states} states"), took, "ms", &[("Lua 5.4", lua)]);
        bench.row("… memory for each state", (peak - idle) * 1_048_576.0 / states, "bytes", &[]);
    }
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
