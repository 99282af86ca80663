//! The solver, the checks and the hints.

use std::collections::{HashSet, VecDeque};

use proptest::prelude::*;
use tribar::game::{Blueprint, Game, Move};
use tribar::pack::Pack;
use tribar::sim::{Input, Outcome};
use tribar::verify::check::{check, in_words};
use tribar::verify::hint::{Hint, hint};
use tribar::verify::solver::{Effort, Solution, Solver, Verdict, count_uses};

use crate::support::{BRIDGE, Driven, Workshop, repository, seeded, set, tap, walk};

fn solve_with(level: &str, effort: Effort) -> Solution {
    let workshop = Workshop::with(level);
    Solver::new(&Blueprint::new(&workshop.level()), effort).unwrap_or_else(|fault| panic!("{fault}")).solve()
}

fn solve(level: &str) -> Solution {
    solve_with(level, Effort::default())
}

fn puzzle(name: &str) -> String {
    std::fs::read_to_string(repository().join(format!("tests/levels/{name}.lua"))).unwrap()
}

#[test]
fn towers_of_hanoi_take_their_known_number_of_moves() {
    assert_eq!(solve(&puzzle("hanoi")).verdict.uses(), Some(255));
}

#[test]
fn the_hardest_eight_puzzle_takes_31_moves_and_its_mirror_none() {
    let solution = solve(&puzzle("sliding"));
    assert_eq!(solution.verdict.uses(), Some(31));
    let swapped = solve(&puzzle("sliding").replace("8, 6, 7", "6, 8, 7"));
    assert_eq!((swapped.verdict, swapped.states), (Verdict::Unsolvable, 181_440));
}

#[test]
fn the_answer_does_not_depend_on_the_number_of_threads() {
    let [one, four] = [1, 4].map(|threads| {
        solve_with(&puzzle("sliding").replace("8, 6, 7", "7, 8, 6"), Effort { threads, ..Effort::default() })
    });
    assert_eq!((one.verdict, one.states), (four.verdict, four.states));
}

#[test]
fn an_error_beside_the_winning_move_is_found_on_any_number_of_threads() {
    let level = "local state, values = level.state { count = 0 }, {}
        for value = 1, 24 do values[value] = value end
        level.control { name = 'go', values = values }:on('use', function(value)
          if state.count < 3100 then state.count = state.count + 1
          elseif value == 1 then level.win()
          elseif value == 24 then error 'late' end
        end)";
    for threads in [1, 2] {
        let solution = solve_with(level, Effort { threads, ..Effort::default() });
        assert_eq!((solution.verdict.uses(), solution.mishaps.len()), (Some(3101), 1));
    }
}

#[test]
fn priests_and_devils_takes_eleven_crossings() {
    let level = Pack::Builtin.level("priests_and_devils").unwrap();
    let Verdict::Solved(moves) = Solver::new(&Blueprint::new(&level), Effort::default()).unwrap().solve().verdict
    else {
        panic!()
    };
    assert_eq!(moves.iter().filter(|next| **next == tap("boat")).count(), 11);
}

#[test]
fn an_endless_search_is_unknown_and_names_what_grew() {
    let level = "local state = level.state { flag = false, count = 0 }
        level.control { name = 'more' }:on('use', function() state.count, state.flag = state.count + 1, not state.flag end)";
    let Verdict::Unknown(why) = solve_with(level, Effort { states: 2000, ..Effort::default() }).verdict else {
        panic!()
    };
    assert!(why.contains("`state.count` kept taking new values"), "{why}");
}

#[test]
fn a_time_limit_is_met_to_the_tick() {
    // The bridge turns while the walker comes, and then there are eight steps of a quarter second.
    let timed = |seconds: f64| {
        solve(&format!("{BRIDGE} require 'mechanisms.activator' {{ mechanism = bridge }} require 'mechanisms.umpire' {{ time_limit = {seconds} }}")).verdict
    };
    assert_eq!([9.0, 2.05].map(|seconds| timed(seconds).uses()), [Some(1); 2]);
    // A part can be turned round in endless ways, so only a level without one is proved too slow.
    assert_eq!(timed(1.9).uses(), None);
    let row = |seconds| {
        solve(&format!("{ROW} level.goal {{ 4, 0, 0 }} require 'mechanisms.umpire' {{ time_limit = {seconds} }}"))
            .verdict
    };
    assert_eq!((row(1.02).uses(), row(0.98)), (Some(0), Verdict::Unsolvable));
}

#[test]
fn a_door_that_shuts_by_itself_is_run_through() {
    let level = format!(
        "{BRIDGE} local open = level.timer 'open'
         bridge.control:allow(function() return false end)
         scene.node('a'):on('enter', function() open:start(SECONDS) end)
         graph.link('e', 'goal', {{ when = function() return open:running() end }})"
    );
    assert_eq!(solve(&level.replace("SECONDS", "1.1")).verdict.uses(), Some(0));
    assert_eq!(solve(&level.replace("SECONDS", "0.9")).verdict, Verdict::Unsolvable);
}

#[test]
fn a_win_that_depends_on_facing_is_found() {
    let level = format!(
        "{BRIDGE} level.win_when(function() return player:node() == scene.node 'b' and player:facing() == '-x' end)"
    );
    assert_eq!(solve(&level).verdict.uses(), Some(0));
}

/// Tries whole walks and uses in a real game, and tells states apart by all that a recording would check.
fn fewest_uses_by_brute_force(blueprint: &Blueprint) -> Option<usize> {
    let mut game: Game = blueprint.game(None).unwrap();
    let (mut open, mut seen) = (VecDeque::from([(0, game.place())]), HashSet::new());
    while let Some((uses, place)) = open.pop_front() {
        game.resume(place.clone());
        if game.sim().state().outcome == Outcome::Won {
            return Some(uses);
        } else if !seen.insert(game.expectations()) {
            continue;
        }
        let mut inputs: Vec<_> = game.query().reach(0, false).into_iter().map(Input::Walk).collect();
        for (control, declared) in game.sim().world().controls.iter().enumerate() {
            inputs.extend((0..declared.values.len()).map(|value| Input::Use { control, value }));
        }
        for input in inputs {
            game.resume(place.clone());
            if game.input(input).is_ok() {
                game.rest();
                if let Input::Walk(_) = input {
                    open.push_front((uses, game.place()))
                } else {
                    open.push_back((uses + 1, game.place()))
                }
            }
        }
    }
    None
}

/// Scattered floor on a small board, with a turning bar, a sliding block, and a switch that locks the bar.
fn random_level(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut cell = || format!("{{ {}, 0, {} }}", random.i32(0..6), random.i32(0..4));
    let floor: String = (0..11).map(|_| format!("{{ at = {} }},", cell())).collect();
    let (hub, sled, switch) = (seed % 4 + 1, cell(), cell());
    format!(
        "scene.add {{ blocks = {{ {floor} {{ at = {{ -1, 0, 0 }} }}, {{ at = {{ 0, 0, 0 }} }}, {{ at = {{ 6, 0, 2 }} }}, {{ at = {switch} }} }},
           parts = {{ bar = {{ pivot = {{ {hub}, 0, 1 }}, blocks = {{ {{ from = {{ {hub}, 0, 1 }}, to = {{ {hub}, 0, 2 }} }} }} }}, sled = {{ blocks = {{ {{ at = {sled} }} }} }} }} }}
         level.player {{ at = {{ at = {{ -1, 0, 0 }}, part = '' }} }}
         level.goal {{ at = {{ 6, 0, 2 }}, part = '' }}
         local switch = require 'mechanisms.trigger' {{ at = {{ at = {switch}, part = '' }}, mode = 'toggle' }}
         require 'mechanisms.activator' {{ mechanism = require 'mechanisms.rotator' {{ part = 'bar', axis = '+y' }}, when = switch.active }}
         require 'mechanisms.slider' {{ part = 'sled', axis = '+x', stops = {{ -2, 0, 1 }} }}"
    )
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_solver_agrees_with_a_naive_search(seed: u64) {
        let workshop = Workshop::with(&random_level(seed));
        let blueprint = Blueprint::new(&workshop.level());
        let verdict = Solver::new(&blueprint, Effort::default()).unwrap().solve().verdict;
        prop_assert!(!matches!(verdict, Verdict::Unknown(_)));
        prop_assert_eq!(verdict.uses(), fewest_uses_by_brute_force(&blueprint));
    }
}

/// A pit beside `b`, with no way out.
const PIT: &str = "scene.add { blocks = { { at = { 1, -3, 4 } } }, marks = { pit = { 1, -3, 4 } } } graph.link('b', 'pit', { one_way = true })";

fn findings(extra: &str) -> Vec<String> {
    let workshop = Workshop::with(&format!("{BRIDGE}{extra}"));
    let findings = check(&Blueprint::new(&workshop.level()), Effort::default()).findings;
    findings
        .iter()
        .map(|finding| format!("{}: {} / {}", finding.kind, finding.fault.message, in_words(&finding.moves)))
        .collect()
}

#[test]
fn check_finds_each_kind_of_fault_and_nothing_in_a_sound_level() {
    assert_eq!(findings("").iter().filter(|finding| !finding.starts_with("near_miss")).count(), 0);
    let cases = [
        (PIT, "dead_end: a dead end: the level is not lost, and can no longer be won / walk to pit"),
        ("level.control { name = 'bell' }", "unneeded_control: the level can be won without the control `bell`"),
        (
            "scene.add { blocks = { { at = { 0, 0, 9 } } }, marks = { isle = { 0, 0, 9 } } }",
            "unreached_mark: nobody can ever reach the mark `isle`",
        ),
        (
            "scene.add { blocks = { { at = { 5, 0, 0 } } } }",
            "collision: `bridge` collides with the ground at bridge = 1, or bridge = 3",
        ),
        (
            "scene.add { blocks = { { at = { 9, 3, 5 } } } }",
            "illusion: an illusion joins [6, 0, 1] of bridge and [9, 3, 5] at bridge = 0",
        ),
        (
            "scene.add { blocks = { { at = { 2, 4, 3 } } } }",
            "at every stop: a would join [2, 4, 3] if it moved one cell toward +y",
        ),
        ("graph.cut('goal', { 6, 0, 1 }) graph.cut('goal', { 6, 0, -1 })", "unsolvable: the level cannot be won"),
        (
            "scene.node('middle'):on('enter', function() error 'deep' end)",
            "handler: deep / set bridge to 1, walk to middle",
        ),
    ];
    for (extra, words) in cases {
        assert!(findings(extra).iter().any(|finding| finding.contains(words)), "{words}: {:#?}", findings(extra));
    }
}

#[test]
fn a_hint_points_at_the_next_move_or_says_how_far_to_undo() {
    let workshop = Workshop::with(&format!("{BRIDGE}{PIT}"));
    let mut game = workshop.game();
    let mut hint_after = |moves: &[Move]| {
        game.make(moves);
        let checkpoints: Vec<_> = [game.stage().checkpoint()].into_iter().chain(game.past().cloned()).collect();
        hint(game.blueprint(), &checkpoints, Effort::default()).unwrap()
    };
    assert_eq!(hint_after(&[]), Hint::Next(set("bridge", 1), false));
    assert_eq!(hint_after(&[set("bridge", 3)]), Hint::Next(walk("goal"), false));
    assert_eq!(hint_after(&[walk("pit"), set("bridge", 0)]), Hint::Undo(2));
}

#[test]
fn wins_that_need_one_long_walk_or_a_move_within_a_move_are_found() {
    let cases = [
        ("player:on('arrive', function(node) if node == scene.node 'b' then level.lose() end end)", 1),
        ("level.control { name = 'now' }:on('use', function() if player:walking() then level.win() end end) level.lose_when(function() return bridge.control:value() ~= 0 end)", 1),
        (
            "graph.link('e', 'goal', { when = function() return bridge.control:value() == 2 end })
             level.lose_when(function() return bridge.control:value() % 2 == 1 end) bridge.joint:on('rest', function() level.lose() end)",
            1,
        ),
        (
            "local clock = level.timer 'clock' clock:start(0.3) bridge.control:allow(function() end)
             local state = level.state { taps = 0 }
             level.control { name = 'now' }:on('use', function()
               state.taps = state.taps + 1
               if state.taps == 3 or clock:left() == 0.1 then level.win() end
             end)",
            1,
        ),
    ];
    for (extra, uses) in cases {
        assert_eq!(solve(&format!("{BRIDGE}{extra}")).verdict.uses(), Some(uses), "{extra}");
    }
}

#[test]
fn check_looks_behind_a_brief_bridge_and_past_the_end() {
    let cases = [
        "scene.add { blocks = { { at = { 0, 0, 9 } } }, marks = { isle = { 0, 0, 9 } } } local state = level.state { up = false }
         graph.link('a', 'isle', { when = function() return state.up end }) level.on('down', function() state.up = false end)
         level.control { name = 'up' }:on('use', function()
           state.up = true action.run(action.sequence { action.delay(0.5), action.emit 'down' }, { name = 'up' })
         end)
         scene.node('isle'):on('enter', function() error 'found' end)",
        "local clock = level.timer('clock', { deadline = true }) clock:start(99) clock:on('done', function() error 'found' end)",
        "level.on('won', function() action.run(action.sequence { action.delay(1), action.emit 'bow' }) end) level.on('bow', function() error 'found' end)",
    ];
    for extra in cases {
        assert!(findings(extra)[0].starts_with("handler: found"), "{:?}", findings(extra));
    }
}

const ROW: &str = "scene.add { blocks = { { from = { 0, 0, 0 }, to = { 4, 0, 0 } } } } local player = level.player { at = { 0, 0, 0 } }\n";

#[test]
fn ornaments_add_no_states() {
    let ornaments = [
        "player:on('step', function() sound.play('note', { pitch = math.random(-2, 2) }) end)",
        "player:on('arrive', function(node) ui.say('at ' .. node:name()) end)",
        "local s = level.state { steps = 0 }
         player:on('step', function() s.steps = s.steps + 1 if s.steps % 10 == 0 then sound.play 'chime' end end)
         ui.label(function() return s.steps end)",
        "local s = level.state { turns = 0 }
         bridge.control:on('use', function() s.turns = s.turns + 1 level.emit 'turned' end)
         ui.label(function() return s.turns end)",
        "level.on('tune', function() sound.play 'chime' end)
         action.run(action.loop(action.sequence { action.emit 'tune', action.delay(120) }))",
        "bridge.control:on('use', function() action.run(action.tween(camera, { scale = 2 }, { by = true })) end)",
    ];
    let level = format!("{BRIDGE} graph.cut('goal', {{ 6, 0, 1 }}) graph.cut('goal', {{ 6, 0, -1 }})\n");
    let plain = solve(&level);
    for (ornament, line_end) in
        ornaments.into_iter().flat_map(|ornament| ["\n", "\r\n", "\r"].map(|end| (ornament, end)))
    {
        let adorned = solve(&format!("{level}-- For show.\n{ornament}").replace('\n', line_end));
        assert_eq!((adorned.verdict, adorned.states), (Verdict::Unsolvable, plain.states), "{ornament}");
    }
}

#[test]
fn what_only_looks_like_an_ornament_is_play() {
    let counts = "local s = level.state { steps = 0 }\nplayer:on('step', function() s.steps = s.steps + 1 end)\n";
    let readers = [
        "level.win_when(function() return s.steps == 9 end)",
        "level.win_when(function() return s['ste' .. 'ps'] == 9 end)",
        "local same = s level.win_when(function() return same.steps == 9 end)",
        "level.win_when(function() for _, value in pairs(s) do return value == 9 end end)",
        "local function shown() return s.steps == 9 end\nui.label(function() return shown() and 'now' end)\nlevel.win_when(shown)",
        "local function label(rule) ui.label(rule) level.win_when(function() return rule() == 9 end) end\nlabel(function() return s.steps end)",
        "local function note(steps) if steps == 9 then level.win() end return 'x' end\nplayer:on('step', function() ui.say(note(s.steps)) end)",
        "local function print(steps) if steps == 9 then level.win() end end\nplayer:on('step', function() print(s.steps) end)",
        "local hud = { node = function(_, steps) if steps == 9 then level.win() end end }\nplayer:on('step', function() hud:node(s.steps) end)",
        "local sum = setmetatable({}, { __add = function(_, steps) if steps == 9 then level.win() end return 0 end })\nplayer:on('step', function() print(sum + s.steps) end)",
        "local t = level.state('t', { copy = 0 })\nplayer:on('step', function() t.copy = s.steps end)\nlevel.win_when(function() return t.copy == 9 end)",
        "player:on('step', function() if math.random(30) == 1 then level.win() end end)",
        "local roll = math.random\nplayer:on('step', function() if roll(30) == 1 then level.win() end end)",
    ];
    for reader in readers {
        assert_eq!(solve(&format!("{ROW}{counts}{reader}")).verdict.uses(), Some(0), "{reader}");
    }
}

#[test]
fn a_click_in_mid_walk_counts() {
    let cases = [
        "level.lose_when(function() return player:node() == scene.node { 2, 0, 0 } and not player:walking() end)",
        "scene.add { blocks = { { at = { 3, 0, 1 } } } }
         scene.node { 1, 0, 0 }:on('enter', function() player:walk { 3, 0, 1 } end)
         scene.node { 3, 0, 1 }:on('enter', function() level.lose() end)",
    ];
    for case in cases {
        let solution = solve(&format!(
            "{ROW}level.goal {{ 4, 0, 0 }} level.control {{ name = 'cheat' }}:on('use', function() level.win() end)\n{case}"
        ));
        assert_eq!((solution.verdict.uses(), solution.doubt), (Some(0), None), "{case}");
    }
}

#[test]
fn a_long_level_is_won_by_a_way_with_nothing_needless_and_says_what_is_not_proved() {
    let solution = solve(&puzzle("halls").replace("HALLS = 2", "HALLS = 8"));
    let Verdict::Solved(moves) = &solution.verdict else { panic!() };
    assert_eq!((solution.verdict.uses(), solution.doubt.is_some()), (Some(16), true));
    assert!(moves.iter().filter(|next| matches!(next, Move::Walk(_))).count() <= 2, "{}", in_words(moves));
}

#[test]
fn a_hint_among_patrols_never_sends_the_player_pacing() {
    let mut game = Game::open(&Pack::Builtin.level("heron_walk").unwrap()).unwrap();
    game.wait(200);
    let hinted = hint(game.blueprint(), &[game.stage().checkpoint()], Effort::default()).unwrap();
    assert!(matches!(hinted, Hint::Next(Move::Use(..), _)), "{hinted:?}");
}

#[test]
fn a_stray_change_is_found_however_late_it_comes() {
    let level = "local state, late = level.state { count = 0 }, false
        level.control { name = 'more' }:on('use', function()
          state.count = math.min(state.count + 1, 200)
          if state.count == 150 then late = not late end
        end)";
    let solution = solve(level);
    assert!(solution.mishaps[0].fault.message.contains("`late` was changed during play"));
    assert_eq!(count_uses(&solution.mishaps[0].moves), 150);
}

#[test]
fn a_way_waits_and_does_not_pace() {
    let level = format!(
        "{ROW} level.goal {{ 4, 0, 0 }} local clock = level.timer 'clock' clock:start(5)
         graph.cut({{ 3, 0, 0 }}, {{ 4, 0, 0 }}, {{ when = function() return clock:left() > 2 or not clock:running() end }})"
    );
    let Verdict::Solved(moves) = solve(&level).verdict else { panic!() };
    assert_eq!(moves.iter().filter(|next| matches!(next, Move::Walk(_))).count(), 1, "{}", in_words(&moves));
}

#[test]
fn a_released_part_rests_only_at_its_new_stop() {
    let mut game = Workshop::with(&format!(
        "{BRIDGE} local s = level.state {{ rests = '' }} bridge.joint:on('rest', function(stop) s.rests = s.rests .. stop end)"
    ))
    .game();
    let to = |stop| Move::Release(tribar::game::Setting::Number(stop));
    game.make(&[Move::Grab("bridge".into()), to(2.0), Move::Grab("bridge".into()), to(2.0)]);
    assert_eq!(game.ask("tonumber(s.rests)"), "22");
}
