//! The command line.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::support::{BRIDGE, LEVEL, Workshop, repository};

const SCENARIOS: &str = "tests/scenarios/bridge.lua";

#[test]
fn our_pack_passes_its_scenarios_and_its_checks() {
    let (workshop, pack) = (Workshop::new(), repository().to_str().unwrap());
    workshop.run(&["test", pack]).expect(0, " 0 failed");
    let levels =
        workshop.run(&["check", pack, "--strict", "--json"]).expect(0, "").json()["levels"].as_array().unwrap().clone();
    assert!(levels.len() >= 10);
    assert!(levels.iter().filter(|level| level["uses"].as_u64() >= Some(8)).count() >= 3);
}

#[test]
fn seven_of_our_levels_cannot_be_won_without_their_illusions() {
    let needs_one = |level: &&tribar::pack::PackFile| {
        let workshop = Workshop::new();
        workshop.run(&["new", ".", "--from", level.name(), "--level", "level"]).expect(0, "wrote");
        let findings = workshop.run(&["check", "--json"]).json()["levels"][0]["findings"].as_array().unwrap().clone();
        let ends = findings.iter().filter(|finding| finding["kind"] == "illusion").map(|finding| &finding["nodes"]);
        let cuts: String = ends
            .map(|ends| format!("\ngraph.cut({}, {})", ends[0].as_str().unwrap(), ends[1].as_str().unwrap()))
            .collect();
        workshop.write(LEVEL, workshop.read(LEVEL) + &cuts);
        let answer = workshop.run(&["solve", "level", "--json", "--max-states", "20000"]).json();
        answer["verdict"] == "unsolvable"
            || answer["reason"].as_str().is_some_and(|why| why.starts_with("no calm play wins"))
    };
    let count = tribar::pack::Pack::Builtin.levels().unwrap().iter().filter(needs_one).count();
    assert!(count >= 7, "{count}");
}

#[test]
fn graph_lists_each_link_once_as_it_stands_in_the_world() {
    let workshop = Workshop::with(&format!(
        "{BRIDGE} print 'noise' bridge.control:allow(function() end) graph.link('e', 'a', {{ one_way = true }})"
    ));
    let links =
        workshop.run(&["graph", "level", "--set", "bridge=1", "--json"]).json()["links"].as_array().unwrap().clone();
    let node = |x, part: Option<&str>| json!({ "cell": [x, 0, 0], "up": "+y", "part": part });
    let tops: Vec<_> = links.iter().filter(|link| link["a"]["up"] == "+y").collect();
    assert_eq!(tops.len(), 9);
    assert_eq!(*tops[4], json!({ "a": node(4, None), "b": node(0, None), "kind": "script", "one_way": true }));
    assert_eq!(*tops[5], json!({ "a": node(4, None), "b": node(5, Some("bridge")), "kind": "flat", "one_way": false }));
}

#[test]
fn each_outcome_has_its_exit_status() {
    let workshop = Workshop::with(BRIDGE);
    workshop.run(&["solve", "level"]).expect(0, "1. set bridge to 1\n   2. walk to goal");
    workshop.run(&["solve", "level", "--max-states", "2"]).expect(3, "unknown");
    workshop.run(&["solve", "levle"]).expect(2, "did you mean `level`?");
    workshop.run(&["solve", "no/such.lua"]).expect(2, "no/such.lua");
    workshop.run(&["graph", "level", "--set", "bridge=7"]).expect(2, "one of 0, 1, 2, 3");
    workshop.run(&["test"]).expect(1, "found no scenario");
    Workshop::new().run(&["test"]).expect(1, "in no pack");
    workshop.run(&["test", LEVEL]).expect(2, "is a level");
    workshop.run(&["--version"]).expect(0, env!("CARGO_PKG_VERSION"));
    workshop.run(&["completions", "bash"]).expect(0, "--max-states");
    workshop.edit(LEVEL, "level.goal \"goal\"", "");
    let unsolvable = workshop.run(&["solve", "level", "--json"]).expect(1, "").json();
    assert_eq!(
        (&unsolvable["verdict"], &unsolvable["uses"], &unsolvable["moves"]),
        (&json!("unsolvable"), &json!(null), &json!([]))
    );
}

#[cfg(all(feature = "window", target_os = "linux"))]
#[test]
fn with_no_display_there_is_one_clear_message() {
    for arguments in [&["play", "first_steps"][..], &["shot", "first_steps", "-o", "x.png"]] {
        assert_eq!(Workshop::new().run(arguments).expect(1, "there is no display").err.lines().count(), 1);
    }
}

#[test]
fn a_solution_is_written_as_a_scenario_and_overwrites_nothing() {
    let workshop = Workshop::with(BRIDGE);
    workshop.run(&["solve", "level", "--scenario", SCENARIOS]).expect(0, "solved in 1 use");
    workshop.run(&["test"]).expect(0, "1 passed");
    workshop.run(&["solve", "level", "--scenario", SCENARIOS]).expect(2, "exists already");
}

#[test]
fn a_failed_scenario_says_where_and_why_also_in_junit() {
    let workshop = Workshop::with(&format!("{BRIDGE} require 'mechanisms.activator' {{ mechanism = bridge }}"));
    workshop.write(
        SCENARIOS,
        "scenario('too <far> & \\1', 'level', function(game)\n game:walk 'goal' end)
         scenario('locked', 'level', function(game) game:use('bridge', 1) game:walk 'middle'\n game:use('bridge', 0) end)
         scenario('wrong', 'level', function(game)\n expect.equal({ game:at() }, { 'e' }) end)
         scenario('fine', 'level', function(game) expect.equal(game:at(), 'a') end)",
    );
    workshop
        .run(&["test", "--junit", "report.xml"])
        .expect(1, "bridge.lua:2: game:walk: no path to goal: the nearest reachable node is e")
        .expect(1, "bridge.lua:4: game:use: bridge is locked")
        .expect(1, "bridge.lua:6: expected { \"e\" }, got { \"a\" }")
        .expect(1, "1 passed, 3 failed");
    let report = workshop.read("report.xml");
    assert!(
        report.contains("tests=\"4\" failures=\"3\"") && report.contains("name=\"too &lt;far&gt; &amp; \\u{1}\""),
        "{report}"
    );
    workshop.run(&["test", "--filter", "FINE"]).expect(0, "1 passed, 0 failed");
    workshop.run(&["test", "--filter", "nothing"]).expect(1, "no scenario's name");
}

#[test]
fn watch_runs_again_after_a_save_and_for_new_files_in_new_folders() {
    let workshop = Workshop::with(BRIDGE);
    workshop.write(SCENARIOS, "scenario('start', 'level', function(game) expect.equal(game:at(), 'b') end)");
    let mut child =
        workshop.command(&["test", "--watch"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut summaries = BufReader::new(child.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap)
        .filter(|line| line.contains(" passed"));
    let mut seen = vec![summaries.next().unwrap()];
    workshop.edit(LEVEL, "at = \"a\"", "at = \"b\"");
    seen.extend(summaries.next());
    workshop.write("tests/scenarios/new/deep/more.lua", workshop.read(SCENARIOS));
    seen.extend(summaries.find(|line| line.contains("2 scenarios")));
    workshop.edit("tests/scenarios/new/deep/more.lua", "'b'", "'e'");
    seen.extend(summaries.find(|line| line.contains("1 passed, 1 failed")));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(seen.len() == 4 && seen[0].contains("1 failed") && seen[1].contains("0 failed"), "{seen:?}");
}

#[test]
fn a_new_pack_plays_tests_and_travels_as_a_zip() {
    let workshop = Workshop::new();
    workshop.run(&["new", "my castle"]).expect(0, "wrote");
    workshop.edit("my castle/scripts/levels/first.lua", "A New Level", "Mine");
    workshop.run(&["new", "my castle"]).expect(2, "exists already");
    workshop.run(&["new", "my castle", "--level", "../up"]).expect(2, "cannot name a level");
    workshop.run(&["new", "my castle", "--level", "aux"]).expect(2, "Windows cannot have this name");
    workshop.run(&["new", "my castle", "--level", "copy", "--from", "first_steps"]).expect(0, "copy.toml");
    assert!(workshop.read("my castle/scripts/levels/first.lua").contains("Mine"));
    let schema: serde_json::Value =
        serde_json::from_str(&workshop.read("my castle/.tribar/scene.schema.json")).unwrap();
    assert!(schema["$defs"]["BlockSpec"]["properties"]["facing"].is_object());

    workshop.run(&["pack", "my castle"]).expect(0, "wrote my castle.zip with 7 files");
    workshop.run(&["pack", "my castle"]).expect(2, "--force");
    workshop.run(&["check", "my castle.zip", "--strict"]).expect(0, "2 of 2 levels passed");
    workshop.run(&["test", "my castle.zip"]).expect(0, "3 passed");
    workshop.edit("my castle/scripts/levels/first.lua", "level.goal", "-- level.goal");
    workshop.run(&["pack", "my castle", "-o", "broken.zip"]).expect(1, "nothing was written");
    assert!(!workshop.path("broken.zip").exists());
}

#[test]
fn a_zip_is_held_to_the_same_limits_and_sandbox() {
    let workshop = Workshop::with("");
    let mut zip = zip::ZipWriter::new(std::fs::File::create(workshop.path("bad.zip")).unwrap());
    let huge = vec![b' '; 65 << 20];
    for (name, bytes) in [
        ("top/scripts/levels/bomb.lua", &huge[..]),
        ("top/scripts/levels/out.lua", b"scene.load '../../x'"),
        ("x.toml", b""),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        std::io::Write::write_all(&mut zip, bytes).unwrap();
    }
    zip.finish().unwrap();
    workshop.run(&["check", "bad.zip"]).expect(1, "the file is too large").expect(1, "leads outside the pack");
    workshop.write("junk.zip", "no zip");
    workshop.run(&["check", "junk.zip"]).expect(1, "junk.zip: ");
}
