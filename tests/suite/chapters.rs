//! Levels of several rooms and their stories: on the command line, in the solver, and through edits.

use tribar::game::{Blueprint, Game, Move, Progress, Setting};
use tribar::script::TweakValue;
use tribar::verify::check::{Report, check, in_words, verdict_from};
use tribar::verify::hint::{Hint, hint};
use tribar::verify::solver::{Effort, Solver};

use crate::support::{Driven, LEVEL, Workshop, repository, set, tap, walk};

fn test_level(name: &str) -> String {
    std::fs::read_to_string(repository().join(format!("tests/levels/{name}.lua"))).unwrap()
}

fn long_chapter(rooms: usize) -> String {
    test_level("long_chapter").replace("ROOMS = 3", &format!("ROOMS = {rooms}"))
}

fn checked(level: &str) -> Report {
    check(&Blueprint::new(&Workshop::with(level).level()), Effort::default())
}

fn kinds(report: &Report) -> Vec<&str> {
    report
        .findings
        .iter()
        .map(|finding| finding.kind)
        .filter(|kind| !["illusion", "near_miss"].contains(kind))
        .collect()
}

#[test]
fn each_room_adds_as_many_states_and_uses_as_the_last() {
    let [four, eight, twelve] = [4, 8, 12].map(|rooms| {
        let report = checked(&long_chapter(rooms));
        assert_eq!(kinds(&report), [""; 0]);
        let solution = report.solution.unwrap();
        assert_eq!((solution.verdict.uses(), solution.doubt), (Some(3 * rooms), None));
        solution.states
    });
    assert_eq!(twelve - eight, eight - four);
}

#[test]
fn a_dead_end_in_the_last_of_twelve_rooms_is_found_when_its_cause_is_in_the_first() {
    let level = long_chapter(12)
        .replace("if lock.active() then", "if lock.active() and state.has_key then")
        .replace("local lock\n", "local lock\nlocal state = level.state { has_key = false, is_shut = false }\n")
        .replace("when = before.active", "when = function() return before.active() and (number < 12 or not state.is_shut) end")
        + "scene.node('room12/plate'):on('enter', function() state.is_shut = true end)
           level.control { name = 'take', handle = scene.part 'room1/slab' }:on('use', function() state.has_key = true end)";
    let report = checked(&level);
    assert_eq!(kinds(&report), ["dead_end"]);
    let way = in_words(&report.findings[0].moves);
    assert!(way.ends_with("walk to room12/plate") && !way.contains("take"), "{way}");
}

#[test]
fn a_conversation_beside_a_moving_part_is_proved() {
    let speaker = "require 'mechanisms.speaker' { name = 'guide', at = { -3, 0, 1 }, says = 'Hello.', asks = 'Lost?',
        answers = { { 'Yes', says = 'Turn the bend.', open = true }, { 'No', says = 'Good.' } } }
        return plate";
    let level = long_chapter(3)
        .replace("return plate", speaker)
        .replace("{ at = { 0, 0, 5 } },", "{ at = { 0, 0, 5 } }, { at = { -3, 0, 1 } },");
    let report = checked(&level);
    assert_eq!((kinds(&report), report.solution.as_ref().unwrap().verdict.uses()), (vec![], Some(12)));
}

#[test]
fn a_hint_and_a_verdict_in_the_last_room_search_no_other() {
    let workshop = Workshop::with(&long_chapter(12));
    let mut game = workshop.game();
    game.jump_to_room("room12").unwrap();
    // One room takes a few hundred states, and all twelve take thousands.
    let effort = Effort { states: 1000, thorough: false, ..Effort::default() };
    let place = game.stage().checkpoint();
    assert_eq!(verdict_from(game.blueprint(), &place, effort), Some(("from here, solvable in 3 moves".into(), true)));
    let Ok(Hint::Next(Move::Use(control, _), _)) = hint(game.blueprint(), &[place], effort) else { panic!("no hint") };
    assert!(control.starts_with("room12/"), "{control}");
}

#[test]
fn the_command_line_takes_a_room_and_its_names() {
    let workshop = Workshop::with(&test_level("rooms"));
    let links = |options: &[&str]| {
        let ran = workshop.run(&[&["graph", "level", "--json"], options].concat());
        ran.json()["links"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|link| link["kind"] == "flat" && link["a"]["up"] == "+y")
            .count()
    };
    assert_eq!(
        [links(&[]), links(&["--room", "crypt"]), links(&["--room", "east", "--set", "east/bridge=1"])],
        [3, 1, 5]
    );
    workshop.run(&["graph", "level", "--room", "eats"]).expect(2, "did you mean `east`");
    workshop.run(&["solve", "level", "--scenario", "tests/scenarios/won.lua"]).expect(0, "east/bridge");
    workshop.run(&["test"]).expect(0, "1 passed");
}

#[test]
fn an_edit_keeps_the_place_in_a_later_room_whatever_rooms_come_before_it() {
    let workshop = Workshop::with(&test_level("rooms"));
    let mut game = workshop.game();
    game.make(&[set("west/bridge", 1), walk("east/lamp"), set("east/bridge", 3)]);
    workshop.save(&mut game, "level.room(\"west\", hall)", "level.room('porch', hall) level.room('west', hall)");
    assert_eq!((game.said(), game.at()), (vec![], "east/lamp".into()));
    assert_eq!(game.labels(), ["east 1"]);
    game.make(&[walk("crypt/entry")]);

    workshop.edit(LEVEL, "level.goal \"crypt/goal\"", "");
    workshop.edit(LEVEL, "b = \"crypt/entry", "b = \"vault/entry");
    workshop.save(&mut game, "level.room(\"crypt\"", "level.room(\"vault\"");
    let notices = game.said();
    assert!(notices.iter().any(|notice| notice.contains("crypt")), "{notices:?}");
    assert_eq!(game.at(), "west/entry");
}

#[test]
fn a_story_under_way_calls_its_own_function_after_another_is_put_before_it() {
    let workshop = Workshop::with(&test_level("story"));
    let mut game = workshop.game();
    game.make(&[tap("knock")]);
    workshop.save(&mut game, "local meeting", "action.call(function() state.gift = 'coal' end)\nlocal meeting");
    game.make(&[Move::Use("gift".into(), Some(Setting::Text("Gold".into())))]);
    assert_eq!(game.ask("state.gift"), "gold");
}

#[test]
fn a_seed_is_kept_in_saves_and_recordings_and_set_on_the_command_line() {
    let workshop = Workshop::with(
        "local length = level.seed() % 100
         scene.add { blocks = { { from = { 0, 0, 0 }, to = { length, 0, 0 } } }, marks = { far = { length, 0, 0 } } }
         level.player { at = { 0, 0, 0 } }",
    );
    // A bar has four sides to walk along.
    let links = |options: &[&str]| {
        workshop.run(&[&["graph", "level", "--json"], options].concat()).json()["links"].as_array().unwrap().len()
    };
    assert_eq!([links(&[]), links(&["--tweak", "seed=207"])], [4, 4 * 7]);
    workshop.run(&["check", "--tweak", "sede=2"]).expect(2, "did you mean `seed`");

    let (mut game, progress) =
        (workshop.game(), Progress::of(&workshop.level().pack, &workshop.path("../data")).unwrap());
    game.set_seed(TweakValue::Number(305.0));
    game.make(&[walk("far")]);
    progress.save("level", &game.place()).unwrap();
    let mut resumed: Game = workshop.game();
    resumed.set_seed(TweakValue::Number(9.0));
    resumed.resume(progress.place("level").unwrap().unwrap());
    assert_eq!((resumed.ask("length"), resumed.at()), ("5".into(), "far".into()));
    let moves = resumed.replayable_moves().unwrap();
    assert!(moves.contains(&Move::Tweak("seed".into(), TweakValue::Number(305.0))), "{moves:?}");
}

/// A step of a story, with what it adds to the state's `told`, given where the player is.
fn story_step(random: &mut fastrand::Rng, place: &mut u8, told: &mut String) -> String {
    match random.u8(..8) {
        0 => "action.say 'A line.'".into(),
        1 => format!("action.delay({})", f64::from(random.u8(..3)) / 10.0),
        2 => "action.tween(lamp, { position = { 0, 1, 0 } }, { time = 0.1, by = true })".into(),
        3 => "action.wait(function() return true end)".into(),
        4 => {
            *place = random.u8(..4);
            format!("action.walk(player, {{ {place}, 0, 0 }})")
        }
        5 => format!("action.parallel {{ action.delay(0.05), {} }}", story_step(random, place, told)),
        6 => format!("action.sequence {{ action.sound 'tap', {} }}", story_step(random, place, told)),
        _ => {
            told.push_str(&place.to_string());
            "action.call(function() state.told = state.told .. player:node():cell()[1] end)".into()
        }
    }
}

#[test]
fn steps_in_any_order_run_to_the_end_whether_watched_skipped_or_solved() {
    for seed in 0..150 {
        let (mut random, mut place, mut told) = (fastrand::Rng::with_seed(seed), 0, "told".to_owned());
        let steps: Vec<_> = (0..6).map(|_| story_step(&mut random, &mut place, &mut told)).collect();
        let level = format!(
            "scene.add {{ blocks = {{ {{ from = {{ 0, 0, 0 }}, to = {{ 3, 0, 0 }} }} }} }}
             local player, lamp = level.player {{ at = {{ 0, 0, 0 }} }}, scene.prop {{ name = 'lamp' }}
             local state = level.state {{ told = 'told' }}
             local story = action.sequence {{ {}, action.call(function() level.win() end) }}
             level.control {{ name = 'begin' }}:on('use', function() action.run(story, {{ block = true }}) end)",
            steps.join(",\n")
        );
        let workshop = Workshop::with(&level);
        let (mut watched, mut skipped) = (workshop.game(), workshop.game());
        for game in [&mut watched, &mut skipped] {
            game.play(&tap("begin")).unwrap();
        }
        (0..600).for_each(|_| watched.wait(1));
        skipped.skip();
        assert_eq!(watched.sim().state(), skipped.sim().state(), "{level}");
        assert_eq!(watched.ask("state.told, level.outcome()"), format!("{told}\twon"), "{level}");
        assert_eq!(checked(&level).solution.unwrap().verdict.uses(), Some(1), "{level}");
    }
}

#[test]
fn a_bird_in_one_room_adds_nothing_to_the_search_of_the_next() {
    let states = |rooms| {
        let level = long_chapter(rooms)
            .replace("return plate", "require 'mechanisms.bird' { at = { 0, 0, -5 } } return plate")
            .replace("{ at = { 0, 0, 5 } },", "{ at = { 0, 0, 5 } }, { from = { 0, 0, -5 }, to = { 1, 0, -5 } },");
        let workshop = Workshop::with(&level);
        let effort = Effort { thorough: false, ..Effort::default() };
        Solver::new(&Blueprint::new(&workshop.level()), effort).unwrap().solve().states
    };
    let [two, three, four] = [2, 3, 4].map(states);
    assert_eq!(four - three, three - two);
}

#[test]
fn an_edit_reaches_the_lines_and_the_question_of_a_story_under_way() {
    let workshop = Workshop::with(&test_level("story"));
    let mut game = workshop.game();
    game.make(&[tap("knock")]);
    workshop.edit(LEVEL, "Go well.", "Farewell.");
    workshop.save(
        &mut game,
        "\"Nothing\",",
        "\"Nothing\", { 'Salt', action.call(function() state.gift = 'salt' end) },",
    );
    assert_eq!(game.said(), [""; 0]);
    game.play(&Move::Use("gift".into(), Some(Setting::Text("Salt".into())))).unwrap();
    assert_eq!(&*game.sim().lines()[0], "Farewell.");
    workshop.save(&mut game, "Farewell.", "Be off.");
    assert_eq!(&*game.sim().lines()[0], "Be off.");
    assert_eq!(game.ask("state.gift"), "salt");
}

#[test]
fn a_step_that_an_edit_leaves_in_doubt_gets_a_notice() {
    let workshop = Workshop::with(&test_level("story"));
    let mut game = workshop.game();
    game.play(&tap("knock")).unwrap();
    workshop.edit(LEVEL, "math.random(1000)", "7");
    workshop.save(&mut game, "local meeting", "action.call(function() level.lose() end)\nlocal meeting");
    assert!(game.said()[0].starts_with("a step of the story"));
}

#[test]
fn a_question_that_is_asked_again_is_open_once_and_a_cancelled_story_stops_its_walker() {
    let workshop = Workshop::with(&test_level("story"));
    let mut game = workshop.game();
    game.ask("action.run(meeting, { name = 'meeting' })");
    game.wait(20);
    game.ask("action.cancel 'meeting'");
    game.rest();
    assert_eq!(game.at(), "[2, 0, 0]");
    for _ in 0..3 {
        game.ask("action.run(meeting)");
        game.rest();
    }
    assert_eq!(game.sim().questions().len(), 1);
}
