//! What survives a reload, and what takes effect.

use tribar::game::{Game, Live, Move, Setting};
use tribar::pack::Files;
use tribar::script::TweakValue;

use crate::support::{BRIDGE, Driven, LEVEL, Workshop, set, tap, walk};

fn playing(extra: &str) -> (Workshop, Game) {
    let workshop = Workshop::with(&format!("{BRIDGE}{extra}"));
    let game = workshop.game();
    (workshop, game)
}

/// An edit that moves every block and every declaration to another position in its list.
fn shuffle(workshop: &Workshop, game: &mut Game) {
    let first = "scene.add { parts = { aaa = { blocks = { { at = { 9, 9, 0 } } } } } }
        require 'mechanisms.slider' { part = 'aaa', axis = '+x', stops = { 0, 1 } } level.state('first', {})";
    workshop.save(game, "local rotator", &format!("{first} local rotator"));
}

#[test]
fn a_walk_and_a_turn_go_on_from_where_they_were() {
    let ((workshop, mut game), (_, mut undisturbed)) = (playing(""), playing(""));
    for next in [set("bridge", 1), walk("goal"), Move::Wait(37)] {
        game.play(&next).unwrap();
        undisturbed.play(&next).unwrap();
    }
    shuffle(&workshop, &mut game);
    assert_eq!(game.sim().state().joints[1], undisturbed.sim().state().joints[0]);
    game.rest();
    undisturbed.rest();
    assert_eq!((game.at(), game.ticks()), ("goal".into(), undisturbed.ticks()));
}

#[test]
fn a_drag_and_the_undo_history_survive() {
    let (workshop, mut game) = playing("");
    game.make(&[walk("b"), walk("e"), Move::Grab("bridge".into())]);
    shuffle(&workshop, &mut game);
    game.make(&[Move::Release(Setting::Number(1.0))]);
    assert_eq!(game.ask("bridge.joint:position()"), "1");
    game.make(&[Move::Undo, Move::Undo]);
    assert_eq!((game.at(), game.ask("bridge.joint:position()")), ("b".into(), "0".into()));
    game.make(&[Move::Redo]);
    assert_eq!(game.at(), "e");
}

#[test]
fn a_cutscene_goes_on_and_ends_once() {
    let (workshop, mut game) = playing(
        "local lamp = scene.prop { name = 'lamp', model = 'lantern' }
         action.run(action.sequence { action.tween(lamp, { scale = 3 }, { time = 2 }), action.emit('lit', scene.node 'e') }, { block = true })
         level.on('lit', function(node) print('lit', node) end)",
    );
    game.wait(90);
    shuffle(&workshop, &mut game);
    assert_eq!(game.play(&walk("e")), Err("a cutscene holds the input".into()));
    game.rest();
    assert_eq!((game.said(), game.ticks()), (vec!["lit\te".into()], 120));
    workshop.save(&mut game, "'lit', node", "'again', node");
    assert!(game.sim().is_at_rest());
}

#[test]
fn a_changed_speed_height_or_default_takes_effect() {
    let (workshop, mut game) = playing(
        "local state = level.state { up = false, coins = 0, lives = 3, last = false }
         scene.add { parts = { lift = { blocks = { { at = { 0, 0, 5 } } } } } }
         local lift = scene.part('lift'):rail '+y'
         lift:follow('position', function() return state.up and 2 or 0 end)
         level.control { name = 'go' }:on('use', function() state.up, state.coins, state.lives, state.last = true, 5, 2, player:node() end)",
    );
    game.make(&[walk("b"), tap("go")]);
    shuffle(&workshop, &mut game);
    workshop.save(&mut game, "and 2 or", "and 4 or");
    workshop.save(&mut game, "lives = 3", "lives = 9, keys = 1");
    workshop.save(&mut game, "speed = 1", "speed = 4");
    game.rest();
    assert_eq!(game.ask("lift:position(), state.coins, state.lives, state.keys, state.last"), "4\t5\t9\t1\tb");
    let before = game.ticks();
    game.make(&[set("bridge", 1)]);
    assert_eq!(game.ticks() - before, 15);
}

#[test]
fn a_deleted_handler_or_lock_is_gone_and_none_is_ever_doubled() {
    let (lock, handler) = (
        "bridge.control:allow(function() return false end)",
        "scene.node('b'):on('enter', function() print 'hello' end)",
    );
    let (workshop, mut game) = playing(&format!("{lock} {handler}"));
    (0..10).for_each(|_| workshop.save(&mut game, "level.goal", " level.goal"));
    game.make(&[walk("e")]);
    assert_eq!((game.said(), game.play(&set("bridge", 1))), (vec!["hello".into()], Err("bridge is locked".into())));
    workshop.save(&mut game, lock, "");
    workshop.save(&mut game, handler, "");
    game.make(&[set("bridge", 1), walk("a")]);
    assert_eq!(game.said(), [""; 0]);
}

#[test]
fn renaming_the_part_under_the_player_gives_a_notice() {
    let (workshop, mut game) = playing("");
    game.make(&[set("bridge", 1), walk("middle")]);
    workshop.save(&mut game, "bridge", "span");
    assert_eq!(game.said(), ["the part `bridge` is gone", "the control `bridge` is gone"]);
    game.make(&[set("span", 1), walk("goal")]);
    assert_eq!(game.ask("level.outcome()"), "won");
}

#[test]
fn a_player_whose_block_is_deleted_goes_to_the_nearest_and_back_when_it_returns() {
    let (workshop, mut game) = playing("");
    game.make(&[walk("e")]);
    workshop.edit(LEVEL, "e = { 4, 0, 0 },", "");
    workshop.save(&mut game, "to = { 4, 0, 0 }", "to = { 3, 0, 0 }");
    assert_eq!(game.said(), ["the node under `player` is gone, so it now stands on [3, 0, 0]"]);
    workshop.save(&mut game, "to = { 3, 0, 0 }", "to = { 4, 0, 0 }");
    assert_eq!(game.at(), "[4, 0, 0]");
}

#[test]
fn a_half_written_or_broken_save_loses_nothing() {
    let (workshop, mut game) = playing(
        "local state = level.state { coins = 0 } level.control { name = 'go' }:on('use', function() state.coins = 7 end)",
    );
    game.make(&[set("bridge", 3), walk("middle"), tap("go")]);
    let (whole, before) = (workshop.read(LEVEL), game.sim().state().clone());
    for text in ["", &whole[..whole.find("level.goal").unwrap()], "level.title(", &whole] {
        workshop.write(LEVEL, text);
        assert_eq!(game.reload(&mut Files::new(game.level().pack.clone())).is_ok(), text != "level.title(");
        game.wait(30);
    }
    assert_eq!(*game.sim().state(), before);
}

#[test]
fn a_tweak_applies_at_once_and_is_written_back_alone() {
    let text = "\u{feff}-- level.tweak('gap', 2)\r\nlocal gap = level.tweak( 'gap' ,2--[[ two ]], { max = 9 })\r\nlocal other = 2\r\n";
    let workshop = Workshop::with(text);
    let mut live = Live::open(workshop.level(), || {});
    let game = live.game.as_mut().unwrap();
    assert_eq!(
        game.tweak("gap", TweakValue::Number(10.0)),
        Err("the tweak `gap` is a whole number from 0 to 9".into())
    );
    game.tweak("gap", TweakValue::Number(7.0)).unwrap();
    assert_eq!(game.ask("gap"), "7");
    let (text, tweak) = (text.trim_start_matches('\u{feff}'), game.script().tweaks()[0].clone());
    assert_eq!(tribar::editor::with_tweak(text, &tweak), Ok(text.replace(",2--", ",7--")));
}

#[test]
fn aliases_lists_and_kept_references_come_through_whole() {
    let (workshop, mut game) = playing(
        "local KINDS = { { name = 'sword' } }
         local state = level.state { home = { x = 0 }, pegs = { { 2, 1 }, {} }, odd = 0 / 0 }
         state.here = state.home
         level.control { name = 'go' }:on('use', function()
           state.here, state.held, state.pegs, state.odd = { x = 1 }, KINDS[#KINDS], { { 2 }, { 1 } }, 5
         end)",
    );
    game.make(&[tap("go")]);
    workshop.save(&mut game, "{ { name = 'sword' } }", "{ { name = 'sword' }, { name = 'axe' } }");
    assert_eq!(game.said(), ["the state still holds `KINDS[1]`, though its list has changed"]);
    assert_eq!(
        game.ask("state.home.x, state.here.x, state.held.name, state.odd, state.pegs"),
        "0\t1\tsword\t5\t{ { 2 }, { 1 } }"
    );
    workshop.save(&mut game, "{ 2, 1 }", "{ 3, 2, 1 }");
    assert_eq!(game.ask("state.pegs"), "{ { 3, 2, 1 }, {} }");
}

#[test]
fn a_second_reload_leaves_what_has_happened_since_the_first() {
    let (workshop, mut game) = playing("");
    game.play(&walk("e")).unwrap();
    workshop.save(&mut game, "level.goal", " level.goal");
    game.rest();
    workshop.save(&mut game, "at = \"a\"", "at = 'a', speed = 1");
    assert_eq!(game.at(), "e");
}

const GEARS: &str = "local base = level.tweak('base', 1)
local GEARS = { slow = { speed = base }, fast = { speed = base * 2 } }
local state = level.state {}
level.control { name = 'slow' }:on('use', function() state.gear = GEARS.slow end)
level.control { name = 'fast' }:on('use', function() state.gear = GEARS.fast end)";

#[test]
fn a_table_is_found_again_by_its_path_whatever_it_holds_now() {
    for gear in ["slow", "fast"] {
        let mut game = Workshop::with(GEARS).game();
        game.make(&[tap(gear), Move::Tweak("base".into(), TweakValue::Number(2.0))]);
        assert_eq!(game.said(), [""; 0]);
        assert_eq!(game.ask(&format!("state.gear == GEARS.{gear}")), "true");
    }
}

#[test]
fn a_renamed_table_is_not_guessed_at_and_gets_a_notice() {
    let workshop = Workshop::with(GEARS);
    let mut game = workshop.game();
    game.make(&[tap("fast")]);
    workshop.save(&mut game, "fast = {", "quick = {");
    assert_eq!(game.said(), ["the state held the table `GEARS.fast`, which cannot be found again"]);
    assert_eq!(game.ask("state.gear"), "nil");
}

#[test]
fn tables_of_one_path_are_told_apart_by_what_they_were_declared_for() {
    let workshop = Workshop::with(
        "local state = level.state {}
         local function lamp(name)
           local own = { name = name }
           level.control { name = name }:on('use', function() state.lit = own end)
         end
         lamp 'red' lamp 'green'",
    );
    let mut game = workshop.game();
    game.make(&[tap("red")]);
    workshop.save(&mut game, "lamp 'red' lamp 'green'", "lamp 'blue' lamp 'green' lamp 'red'");
    assert_eq!((game.said(), game.ask("state.lit.name")), (vec![], "red".into()));
}

#[test]
fn a_control_whose_stop_is_gone_starts_afresh_with_a_notice() {
    let (workshop, mut game) = playing("");
    game.make(&[set("bridge", 3)]);
    workshop.save(&mut game, "speed = 1", "speed = 1, stops = { 0, 1 }");
    assert_eq!(game.said(), ["`bridge` stood at 3, which is no stop now"]);
    assert_eq!(game.ask("bridge.control:value()"), "0");
}

#[test]
fn an_edit_that_is_taken_back_while_a_part_turns_changes_nothing() {
    let workshop = Workshop::new();
    workshop.run(&["new", ".", "--from", "first_steps", "--level", "level"]).expect(0, "wrote");
    for ticks in 0..8 {
        let [mut edited, mut plain] = [(); 2].map(|()| workshop.game());
        for game in [&mut edited, &mut plain] {
            game.play(&Move::Grab("arm".into())).unwrap();
            game.play(&Move::Release(Setting::Number(3.0))).unwrap();
            game.wait(ticks);
        }
        for (old, new) in [("{ at = [-2, 7, 0] },", "# gone"), ("# gone", "{ at = [-2, 7, 0] },")] {
            workshop.edit("scenes/level.toml", old, new);
            edited.reload(&mut Files::new(edited.level().pack.clone())).unwrap();
            edited.wait(1);
            plain.wait(1);
        }
        for game in [&mut edited, &mut plain] {
            game.play(&walk("goal")).unwrap();
            game.wait(30);
        }
        assert_eq!(edited.sim().state(), plain.sim().state(), "after {ticks} ticks");
    }
}
