//! The solver's claims, held against a search that takes no shortcut.

mod chapters;
mod levels;
mod naive;

use tribar::game::{Blueprint, Game, Move, Report};
use tribar::sim::Outcome;
use tribar::verify::check::{check, spoken};
use tribar::verify::solver::{Effort, Solver, Verdict};

use crate::support::Workshop;
use naive::Naive;

/// Plays a way as it is printed: each move when all is still, unless it follows a wait or is made at once.
fn play_as_printed(blueprint: &Blueprint, moves: &[Move]) -> Game {
    let (mut game, said) = (blueprint.game(None).unwrap(), spoken(moves).collect::<Vec<_>>());
    let is_a_pause = |next: &Move| matches!(next, Move::Wait(_) | Move::Rest);
    for (at, (next, _)) in said.iter().enumerate() {
        game.play(next).unwrap();
        if !is_a_pause(next) && !said.get(at + 1).is_some_and(|(after, at_once)| *at_once || is_a_pause(after)) {
            game.rest();
        }
    }
    game
}

/// Returns whether the level was small enough to compare, and whether the solver then proved all that it said.
fn compare(text: &str) -> Option<bool> {
    let workshop = Workshop::with(text);
    let blueprint = Blueprint::new(&workshop.level());
    let effort = Effort { threads: 1, states: 50_000, ..Effort::default() };
    // Some seeds give rules that undo one another for ever.
    let mut solver = Solver::new(&blueprint, effort).ok()?;
    let naive = Naive::search(blueprint.stage().unwrap(), 6000)?;
    let solution = solver.solve();
    match &solution.verdict {
        Verdict::Solved(moves) => {
            assert_eq!(play_as_printed(&blueprint, moves).sim().state().outcome, Outcome::Won, "{text}{moves:?}");
            assert!(solution.doubt.is_some() || solution.verdict.uses() == naive.fewest, "{text}{solution:?}");
        }
        Verdict::Unsolvable => assert_eq!(naive.fewest, None, "{text}"),
        Verdict::Unknown(_) => return Some(false),
    }
    let findings = check(&blueprint, effort).findings;
    let found = |kind| findings.iter().find(|finding| finding.kind == kind);
    let is_unproved = ["unproved", "possible_dead_end", "unfinished"].into_iter().any(|kind| found(kind).is_some());
    if let Some(dead_end) = found("dead_end") {
        assert!(naive.is_a_dead_end(play_as_printed(&blueprint, &dead_end.moves).sim().state()), "{text}{dead_end:?}");
    } else if naive.fewest.is_some() && !is_unproved {
        assert!(!naive.has_a_dead_end(), "{text}");
    }
    let needless = findings.iter().filter(|finding| finding.kind == "unneeded_control").count();
    let controls = blueprint.stage().unwrap().sim().world().controls.clone();
    let can_do_without = |control: &usize| !controls[*control].is_question && naive.can_win_without(*control);
    let expected = (0..controls.len()).filter(can_do_without).count();
    assert!(needless == expected || is_unproved && needless < expected, "{text}{findings:?}");
    Some(!is_unproved && solution.doubt.is_none())
}

#[test]
fn verdicts_uses_and_dead_ends_agree_with_trying_every_input_on_every_tick() {
    compare_all(levels::tiny_level, 400);
}

#[test]
fn so_do_those_of_chapters_whose_rooms_are_searched_one_at_a_time() {
    compare_all(chapters::tiny_chapter, 200);
}

/// `TRIBAR_SEEDS=0..10000` tries others.
fn compare_all(level: fn(u64) -> String, count: u64) {
    let seeds = std::env::var("TRIBAR_SEEDS").unwrap_or_else(|_| format!("0..{count}"));
    let (first, end) = seeds.split_once("..").map(|(a, b)| (a.parse::<u64>().unwrap(), b.parse().unwrap())).unwrap();
    let proved: Vec<_> = (first..end).filter_map(|seed| compare(&format!("-- {seed}\n{}", level(seed)))).collect();
    let unproved = proved.iter().filter(|proved| !**proved).count();
    println!("{} levels compared, {unproved} left unproved", proved.len());
    assert!(proved.len() as u64 > (end - first) / 2 && unproved * 20 < proved.len());
}

#[test]
fn a_way_to_an_error_replays_as_printed() {
    let floor = "scene.add { blocks = { { from = { 0, 0, 0 }, to = { 4, 0, 0 } } } } local p = level.player { at = { 0, 0, 0 } } level.goal { 4, 0, 0 }\n";
    let cases = [
        "level.control { name = 'now' }:on('use', function() assert(not p:walking(), 'found') end)",
        "local clock = level.timer 'clock' clock:start(1) scene.node { 2, 0, 0 }:on('enter', function() assert(clock:running(), 'found') end)",
        "local clock = level.timer('clock', { deadline = true }) clock:start(99) clock:on('done', function() error 'found' end)",
        "scene.node { 2, 0, 0 }:on('enter', function() sound.play 'found' end)",
        "level.on('music', function() sound.play 'found' end)\n action.run(action.loop(action.sequence { action.delay(120), action.emit 'music' }))",
    ];
    for case in cases {
        let workshop = Workshop::with(&format!("{floor}{case}"));
        let blueprint = Blueprint::new(&workshop.level());
        let findings = check(&blueprint, Effort::default()).findings;
        let error = findings.iter().find(|finding| finding.kind == "handler").unwrap_or_else(|| panic!("{case}"));
        let reports = play_as_printed(&blueprint, &error.moves).take_reports();
        assert!(
            reports.iter().any(|report| matches!(report, Report::Fault(fault) if fault.message.contains("found"))),
            "{case}"
        );
    }
}
