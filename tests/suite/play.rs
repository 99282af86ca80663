//! Invariants of play on every level, undo, and recordings.

use tribar::game::{Game, Move, Report, Setting, scenario_text};
use tribar::pack::Pack;
use tribar::sim::{Grip, Input, Outcome};

use crate::links::all_links;
use crate::support::{BRIDGE, Driven, Workshop, repository, set, tap, walk};

pub fn random_move(game: &Game, random: &mut fastrand::Rng) -> Move {
    let mut sim = game.query();
    let reach = sim.played().map(|player| sim.reach(player, true)).unwrap_or_default();
    let held = sim.state().held;
    let control = held.or_else(|| random.choice(0..sim.world().controls.len()));
    let value = control.and_then(|control| random.choice(sim.values_of(control))).unwrap_or(0);
    let world = sim.world();
    let input = match (random.usize(..20), control) {
        _ if sim.state().outcome != Outcome::Playing => return Move::Undo,
        (0, _) => return [Move::Undo, Move::Redo, Move::Restart][random.usize(..3)].clone(),
        (1..4, Some(_)) if held.is_some() => Input::Drag(value),
        (4..14, Some(_)) if held.is_some() => Input::Release(value),
        (1..3, Some(control)) if world.controls[control].grip != Grip::Tap => Input::Grab(control),
        (1..9, Some(control)) => Input::Use { control, value },
        _ => return random.choice(reach).map_or(Move::Wait(1), |node| Move::of(world, None, Input::Walk(node))),
    };
    Move::of(world, held, input)
}

/// Every step that has just begun must be on a link that a fresh derivation has too.
fn assert_sound(game: &mut Game, name: &str) {
    assert_eq!(game.take_reports().into_iter().find(|report| matches!(report, Report::Fault(_))), None, "{name}");
    let sim = game.sim();
    for (actor, now) in sim.world().actors.iter().zip(&sim.state().actors) {
        match now.stride {
            Some(stride)
                if stride.elapsed == 0
                    && sim.state().held.is_none()
                    && !sim.has_joint_glides()
                    && actor.carries.is_none() =>
            {
                assert!(
                    sim.derive_graph().links(now.node).iter().any(|link| link.to == stride.to) || was_crossed(game),
                    "{name}: a step without a link"
                );
            }
            Some(stride) => assert!(stride.elapsed < stride.ticks, "{name}: a step that never ends"),
            None => assert!(sim.settled_graph().layout().exists(now.node), "{name}: someone stands on nothing"),
        }
    }
}

/// Whether a part is waiting for a step to finish before it moves.
fn was_crossed(game: &Game) -> bool {
    let sim = game.sim();
    sim.crossed_parts().iter().any(|part| sim.settled_graph().layout().stance(*part).loose != 0)
}

#[test]
fn random_play_keeps_every_level_sound_and_replays_exactly() {
    for (level, seed) in
        Pack::at(repository()).unwrap().levels().unwrap().iter().flat_map(|level| [(level, 1), (level, 2)])
    {
        let (mut game, mut random, name) = (Game::open(level).unwrap(), fastrand::Rng::with_seed(seed), level.name());
        for _ in 0..120 {
            let _ = game.play(&random_move(&game, &mut random));
            for _ in 0..[0, 3, 11, 40, 150][random.usize(..5)] {
                assert_sound(&mut game, name);
                game.wait(1);
            }
            assert_eq!(all_links(game.sim().settled_graph()), all_links(&game.sim().derive_graph()), "{name}");
        }
        // The recording waits in long leaps, where play went tick by tick.
        let mut again = Game::open(level).unwrap();
        game.moves().iter().for_each(|next| again.play(next).unwrap());
        assert_eq!(again.sim().state(), game.sim().state(), "{name}");
        game.make(&[Move::Restart]);
        let sim = game.sim();
        assert!(
            sim.world().actors.iter().zip(&sim.state().actors).all(|(actor, now)| actor.roams || now.stride.is_none()),
            "{name}"
        );
    }
}

#[test]
fn a_move_that_changes_nothing_is_no_step_of_undo() {
    let mut game = Workshop::with(&format!("{BRIDGE} level.control {{ name = 'idle' }}")).game();
    let still = [Move::Grab("bridge".into()), Move::Release(Setting::Number(0.0))];
    game.make(&[&[walk("e"), walk("e"), tap("idle"), set("bridge", 0)][..], &still, &[Move::Undo]].concat());
    assert_eq!(game.at(), "a");
    game.make(&[&still[..], &[Move::Redo]].concat());
    assert_eq!(game.at(), "e");
}

#[test]
fn grab_and_release_are_one_step_and_restart_is_another() {
    let mut game = Workshop::with(BRIDGE).game();
    game.make(&[walk("e"), Move::Grab("bridge".into()), Move::Release(Setting::Number(1.0)), Move::Restart]);
    assert_eq!((game.at(), game.ask("bridge.control:value()")), ("a".into(), "0".into()));
    game.make(&[Move::Undo]);
    assert_eq!((game.at(), game.ask("bridge.control:value()")), ("e".into(), "1".into()));
    game.make(&[Move::Undo]);
    assert_eq!(
        (game.at(), game.ask("bridge.control:value()"), game.sim().state().held),
        ("e".into(), "0".into(), None)
    );
}

#[test]
fn a_failing_handler_is_rolled_back_and_play_goes_on() {
    let mut game = Workshop::with(&format!(
        "{BRIDGE} local state = level.state {{ count = 0 }}
         local function fail() state.count = 1; bridge.control:set(1); error('oops') end
         scene.node('b'):on('enter', fail)
         level.control {{ name = 'bomb' }}:on('use', fail)"
    ))
    .game();
    game.make(&[tap("bomb"), walk("e")]);
    assert_eq!(game.said().iter().filter(|line| line.ends_with("level.lua:12: oops")).count(), 2);
    assert_eq!((game.at(), game.ask("state.count, bridge.control:value()")), ("e".into(), "0\t0".into()));
}

#[test]
fn a_recording_with_awkward_names_passes_as_a_scenario() {
    let name = "a \"b\" ]] \\ 城";
    let workshop = Workshop::with(&format!(
        "{BRIDGE} local state = level.state {{ log = {{}}, half = 0.5 }}
         level.control {{ name = [=[{name}]=], values = {{ 'x\\n\"', 2.5 }} }}:on('use', function(value)
           table.insert(state.log, {{ value, player:node(), '\\255' }})
         end)"
    ));
    let mut game = workshop.game();
    for next in [
        walk("e"),
        Move::Wait(22),
        Move::Use(name.into(), Some(Setting::Text("x\n\"".into()))),
        set("bridge", 1),
        Move::Wait(7),
    ] {
        game.play(&next).unwrap();
    }
    workshop.write("tests/scenarios/recorded.lua", scenario_text(name, "level", game.moves(), &game.expectations()));
    workshop.run(&["test"]).expect(0, "1 passed");
    workshop.edit("tests/scenarios/recorded.lua", "game:wait(0.367)", "game:wait(0.2)");
    workshop.run(&["test"]).expect(1, "expected");
}

#[test]
fn after_an_edit_a_recording_begins_at_the_last_restart() {
    let workshop = Workshop::with(BRIDGE);
    let mut game = workshop.game();
    game.make(&[set("bridge", 3)]);
    workshop.save(&mut game, "speed = 1", "stops = { 0, 1 }");
    assert_eq!(game.replayable_moves(), None);
    game.make(&[Move::Restart, set("bridge", 1)]);
    assert_eq!(game.replayable_moves().unwrap()[..2], [Move::Restart, set("bridge", 1)]);
}

/// Ways in which a platform, far from the path, never stands still for a single tick.
const FERRIES: [&str; 5] = [
    "action.run(action.loop(action.sequence { action.emit 'flip', action.delay(0.5) }))",
    "rail:on('rest', function() level.emit 'flip' end) level.on('go', function() level.emit 'flip' end)",
    "local clock = level.timer 'clock' clock:start(0.1) clock:on('done', function() clock:start(0.3) level.emit 'flip' end)",
    "level.on('flip', function() state.laps = state.laps + 1 action.run(action.sequence { action.delay(0.4), action.emit 'flip' }) end)
     level.emit 'flip'",
    "action.run(action.loop(action.sequence { action.emit 'flip', action.delay(0.2) }))
     scene.prop { name = 'lamp' }:follow('opacity', function() return state.out and 1 or 0.5 end)",
];

fn with_ferry(ferry: &str) -> Workshop {
    Workshop::with(&format!(
        "{BRIDGE} scene.add {{ parts = {{ ferry = {{ blocks = {{ {{ at = {{ 0, 0, 9 }} }} }} }} }} }}
         local state, rail = level.state {{ out = false, laps = 0 }}, scene.part('ferry'):rail '+x'
         rail:follow('position', function() return state.out and 2 or 0 end)
         level.on('flip', function() state.out = not state.out end)
         scene.node('b'):on('enter', function() level.emit 'go' end) {ferry}"
    ))
}

#[test]
fn a_wait_ends_although_something_is_set_moving_for_ever() {
    for ferry in FERRIES {
        let mut game = with_ferry(ferry).game();
        game.make(&[walk("e"), set("bridge", 1)]);
        assert_eq!((game.said(), game.at(), game.ticks()), (vec![], "e".into(), 120), "{ferry}");
    }
    with_ferry(FERRIES[0]).run(&["check"]).expect(0, "solved in 1 use");
}

#[test]
fn a_wait_lasts_through_a_long_chain_of_motions_that_does_end() {
    let mut game = with_ferry(
        "level.on('go', function() level.emit 'flip' end)
         rail:on('rest', function() state.laps = state.laps + 1 if state.laps < 100 then level.emit 'flip' end end)",
    )
    .game();
    game.make(&[walk("b")]);
    assert_eq!((game.ticks(), game.ask("state.laps")), (15 + 100 * 30, "100".into()));
}

#[test]
fn a_control_is_locked_for_as_long_as_all_that_shows_it_has_vanished() {
    let mut game = Workshop::with(&format!(
        "{BRIDGE} local state = level.state {{ there = true }}
         scene.add {{ parts = {{ room = {{}}, lever = {{ parent = 'room', blocks = {{ {{ at = {{ 0, 0, 9 }} }} }} }} }} }}
         scene.part('room'):when(function() return state.there end)
         rotator {{ part = 'lever', axis = '+y' }}
         local bell, rope = scene.prop {{ name = 'bell', parent = 'lever' }}, scene.prop {{ name = 'rope', at = 'a' }}
         level.control {{ name = 'ring', handle = bell }}
         level.control {{ name = 'pull', handle = {{ bell, rope }} }}"
    ))
    .game();
    game.make(&[Move::Grab("lever".into()), Move::Eval("state.there = false".into())]);
    assert_eq!(game.sim().state().held, None);
    let refusals = [set("lever", 1), tap("ring"), tap("pull")].map(|next| game.play(&next).err());
    assert_eq!(refusals, [Some("lever is locked".into()), Some("ring is locked".into()), None]);
    assert_eq!(game.ask("lever:allowed()"), "false");
    game.make(&[Move::Eval("state.there = true".into()), set("lever", 1), tap("ring")]);
}

#[test]
fn a_part_that_is_let_go_where_it_was_is_heard_to_rest_at_once() {
    let mut game = Workshop::with(&format!("{BRIDGE} bridge.joint:on('rest', print)")).game();
    game.make(&[Move::Grab("bridge".into()), Move::Release(Setting::Number(0.0))]);
    assert_eq!(game.said(), ["0"]);
}
