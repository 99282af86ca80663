//! What ten times as much costs, and whether memory grows.

use std::process::Stdio;

use tribar::game::{Game, Move, Setting};
use tribar::pack::{Files, Pack};
use tribar::scene::Spot;
use tribar::verify::check::verdict_from;
use tribar::verify::hint::hint;
use tribar::verify::solver::Effort;

use crate::bench::{Bench, figure, memory, peak_memory, time};
use crate::in_process::play;
use crate::levels;

const LONG_CHAPTER: &str = include_str!("../../tests/levels/long_chapter.lua");

const ROW: &str = "scene.add { blocks = { { from = { 0, 0, 0 }, to = { 9, 0, 0 } } }, marks = { a = { 0, 0, 0 }, b = { 9, 0, 0 } } } level.player { at = 'a' }\n";

/// Levels with `N` of something, and that number for the smaller run.
const CASES: [(&str, usize, &str); 4] = [
    ("blocks", 100_000, "scene.add { blocks = { { from = { 0, 0, 2 }, to = { N // 1000 - 1, 0, 1001 } } } } graph.reachable { 0, 0, 2 }"),
    (
        "parts, each a locking rotator",
        300,
        "local parts = {} for i = 1, N do parts['p' .. i] = { blocks = { { at = { 0, 0, 2 * i } } } } end scene.add { parts = parts }
         for i = 1, N do require 'mechanisms.activator' { mechanism = require 'mechanisms.rotator' { part = 'p' .. i, axis = '+y' } } end",
    ),
    (
        "actors, each a bird",
        300,
        "for i = 1, N do scene.add { blocks = { { from = { 0, 0, 2 * i }, to = { 5, 0, 2 * i } } } } end
         for i = 1, N do require 'mechanisms.bird' { name = 'b' .. i, at = { 0, 0, 2 * i } } end",
    ),
    ("handlers", 3000, "for i = 1, N do level.player():on('step', function() return i end) end"),
];

fn walk(mark: &str) -> Move {
    Move::Walk(Spot::Mark(mark.into()))
}

fn tenfold(bench: &Bench, work: &str, small: usize, run: impl Fn(usize) -> f64) {
    let (before, after) = (run(small), run(10 * small));
    bench.row(
        &format!("{} {work}: {} times the time of {small}", 10 * small, figure(after / before)),
        after,
        "ms",
        &[],
    );
}

/// Checks chapters of several lengths, and asks for a hint and a verdict in the last room of each.
fn chapters(bench: &Bench) {
    for rooms in [1, 3, 6, 12, 24, 48] {
        let level = bench.write(&LONG_CHAPTER.replace("ROOMS = 3", &format!("ROOMS = {rooms}")), "");
        let took = time(|| assert!(bench.tribar(&["check", "level", "--strict"]).output().unwrap().status.success()));
        bench.row(&format!("Checking {rooms} rooms: {} ms each", figure(took / f64::from(rooms))), took, "ms", &[]);

        let mut game = Game::open(&level).unwrap();
        game.jump_to_room(&format!("room{rooms}")).unwrap();
        let (place, effort) =
            ([game.stage().checkpoint()], Effort { threads: 1, thorough: false, ..Effort::default() });
        let took = time(|| hint(game.blueprint(), &place, effort).unwrap());
        bench.row(&format!("A hint in the last of {rooms} rooms"), took, "ms", &[]);
        let took = time(|| verdict_from(game.blueprint(), &place[0], effort).unwrap());
        bench.row(&format!("A verdict from the last of {rooms} rooms"), took, "ms", &[]);
    }
}

pub fn growth(bench: &mut Bench) {
    chapters(bench);
    for (work, small, script) in CASES {
        tenfold(bench, work, small, |count| {
            let level = bench.write(&format!("{ROW}{}", script.replace('N', &count.to_string())), "");
            time(|| play(&mut Game::open(&level).unwrap_or_else(|fault| panic!("{fault}")), &walk("b")))
        });
    }
    tenfold(bench, "steps of undo", 1000, |count| {
        let level = bench.write(ROW, "");
        let moves =
            [walk("b"), walk("a")].into_iter().cycle().take(count).chain(vec![Move::Undo; count]).collect::<Vec<_>>();
        time(|| Game::open(&level).map(|mut game| moves.iter().for_each(|next| play(&mut game, next))))
    });

    bench.write(
        "scene.load 'level' level.win_when(function() return graph.path('a', 'b') ~= nil end)",
        &levels::floor([1000, 1000], false),
    );
    let mut child = bench.tribar(&["solve", "level"]).stdout(Stdio::null()).spawn().unwrap();
    bench.row("A million blocks, loaded and searched", peak_memory(&mut child), "MiB", &[]);

    let mut game = Game::open(&Pack::Builtin.level("first_steps").unwrap()).unwrap();
    let mut hour = || {
        for round in 0..1000 {
            play(&mut game, &Move::Use("arm".into(), Some(Setting::Number(f64::from(round % 4)))));
            game.wait(196);
            game.reload(&mut Files::new(Pack::Builtin)).unwrap();
        }
        memory("self", "VmRSS").unwrap_or(f64::NAN)
    };
    let first = hour();
    bench.row("Growth in a second hour with 1,000 moves and reloads", (hour() - first).max(0.001), "MiB", &[]);
}
