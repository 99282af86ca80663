//! The real window under Xvfb, with real pointer events.

mod art;
mod building;
mod chapters;
mod desk;
mod desktops;
mod examples;
mod hand;
mod mechanisms;
mod pixels;
mod seams;
mod sound;
mod widgets;

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec2, Vec3, vec3};
use tribar::window::pixel_of;

use crate::support::{BRIDGE, LEVEL, Workshop};
use desk::{Desk, SIZE};

const SCENE: &str = "scenes/level.toml";

#[test]
fn first_steps_is_dragged_edited_won_and_recorded() {
    let (desk, workshop) = (Desk::new(), Workshop::new());
    workshop.run(&["new", ".", "--from", "first_steps", "--level", "level"]).expect(0, "wrote");
    let game = workshop.game();
    let window = desk.play(&workshop, &["level", "--record", "tests/scenarios/recorded.lua"], "opened level");

    let on_the_arm =
        |share: f32| vec3(7.5, 7.0, 0.0) + Quat::from_rotation_x(-FRAC_PI_2 * share) * vec3(0.0, -2.5, 0.0);
    window.drag(&[0.0, 0.2, 0.4, 0.6, 0.8].map(|share| pixel_of(&game, SIZE, on_the_arm(share))));

    let needed = "{ at = [-2, 7, 0] },";
    workshop.edit(SCENE, needed, "# gone");
    window.expect("verdict: cannot be won");
    workshop.edit(SCENE, "# gone", &format!("{needed} oops"));
    window.expect("broken level");
    workshop.edit(SCENE, " oops", "");
    window.expect("verdict: solvable in 1 move");

    window.click(pixel_of(&game, SIZE, vec3(-5.0, 8.5, 0.0)));
    window.expect("won level");
    window.quit();
    assert!(workshop.read("tests/scenarios/recorded.lua").contains("game:release(3"));
    workshop.run(&["test", "--filter", "recording"]).expect(0, "1 passed");
}

#[test]
fn the_keyboard_alone_plays_from_the_menu_to_the_next_level_which_resumes() {
    let (desk, workshop) = (Desk::new(), Workshop::new());
    let level = format!("{BRIDGE} player:on('arrive', function(node) print('on ' .. node:name()) end)");
    ["one", "two"].into_iter().for_each(|name| workshop.write(&format!("scripts/levels/{name}.lua"), &level));
    let window = desk.play(&workshop, &[], "menu");
    window.keys("Return");
    window.expect("opened one");
    window.keys("h");
    window.expect("Hint: turn the bridge onto the dots");
    window.keys("Tab e");
    for place in ["b", "[2, 0, 0]", "[3, 0, 0]", "e", "[6, 0, -1] of bridge", "middle", "[6, 0, 1] of bridge"] {
        window.keys("Right");
        window.expect(&format!("on {place}"));
    }
    window.keys("Right");
    window.expect("dialog");
    window.keys("Return");
    window.expect("opened two");
    window.keys("Right");
    window.expect("on b");
    window.quit();

    let window = desk.play(&workshop, &[], "menu");
    window.keys("Return");
    window.expect("opened two");
    window.confirm("player:node()", "b");
}

#[test]
fn clicks_on_the_hud_and_bounces_never_reach_the_level() {
    let workshop = Workshop::with(
        "scene.add { parts = { floor = { blocks = { { from = { -30, 0, -30 }, to = { 30, 0, 30 } } } } } }
         action.run(action.tween(camera, { scale = 6 }, { time = 0 }))
         local state = level.state { taps = 0 }
         level.control { name = 'tap', handle = scene.part 'floor' }:on('use', function() state.taps = state.taps + 1 end)",
    );
    let desk = Desk::new();
    let window = desk.play(&workshop, &["level"], "opened level");
    let on_the_floor = |x: f32| pixel_of(&workshop.game(), SIZE, vec3(x, 0.5, 0.0));
    window.click(on_the_floor(2.0));
    window.point_at(on_the_floor(0.0));
    window.xdotool("click --repeat 2 --delay 10 1");
    window.confirm("state.taps", "2");
    window.press("Undo");
    window.keys("F2");
    window.press("tweaks");
    window.confirm("state.taps", "1");
}

#[test]
fn a_winnable_illusion_is_built_with_the_pointer() {
    let (desk, workshop) =
        (Desk::new(), Workshop::with("scene.load 'level' level.player { at = 'start' } level.goal 'goal'"));
    let scene = "# kept\nblocks = [\n  { at = [0, 0, 0] }, # low\n  { from = [9, 3, 6], to = [10, 3, 6] },\n]\n\n[marks]\nstart = [0, 0, 0]\ngoal = [10, 3, 6]\n";
    workshop.write(SCENE, scene);
    let game = workshop.game();
    let window = desk.play(&workshop, &["level"], "opened level");
    window.keys("b");
    window.expect("verdict: cannot be won");
    // The view makes room for the panel.
    let panels_edge = window.widget("build").max.x;
    let at = |point: Vec3| pixel_of(&game, SIZE, point) + Vec2::X * panels_edge / 2.0;

    window.drag(&[at(vec3(0.5, 0.0, 0.0)), at(vec3(1.0, 0.0, 0.0)), at(vec3(1.5, 0.0, 0.0))]);
    window.expect("reloaded");
    assert_eq!(workshop.read(SCENE), scene.replace("at = [0, 0, 0]", "from = [0, 0, 0], to = [2, 0, 0]"));

    workshop.edit(SCENE, "# kept", "# typed meanwhile");
    window.expect("reloaded");
    window.press("5 Join");
    window.click(at(vec3(2.0, 0.5, 0.0)));
    window.click(at(vec3(9.0, 3.5, 6.0)));
    window.expect("verdict: solvable in 0 moves");
    workshop.run(&["check"]).expect(0, "an illusion joins [2, 0, 0] and [8, 5, 5]");

    let joined = workshop.read(SCENE);
    window.keys("z z");
    window.expect("verdict: cannot be won");
    assert_eq!(workshop.read(SCENE), scene.replace("# kept", "# typed meanwhile"));
    window.keys("y y");
    window.expect("verdict: solvable");
    assert_eq!(workshop.read(SCENE), joined);
}

#[test]
fn a_level_that_is_broken_at_the_start_opens_once_it_is_mended() {
    let (desk, workshop) = (Desk::new(), Workshop::with("while true do end"));
    let window = desk.play(&workshop, &[LEVEL], "broken level");
    workshop.write(LEVEL, BRIDGE);
    window.expect("reloaded level");
    window.confirm("player:node()", "a");
}

#[test]
fn a_scenario_is_shown_and_the_window_closes() {
    let workshop = Workshop::with(&format!("{BRIDGE} level.on('won', function() print 'hooray' end)"));
    workshop.write(
        "tests/scenarios/win.lua",
        "scenario('win', 'level', function(game) game:use('bridge', 1) game:walk 'goal' end)",
    );
    let ran = Desk::new().run(&workshop, &["test", "--show", "--speed", "10"]).expect(0, "1 passed");
    assert_eq!(ran.out.matches("hooray").count(), 2);
}

#[test]
fn a_part_that_runs_against_its_slider_still_follows_the_hand() {
    let workshop = Workshop::with(
        "scene.add { parts = { lift = { blocks = { { at = { 0, 0, 0 } } } }, weight = { blocks = { { at = { 4, 0, 0 } } } } } }
         require 'mechanisms.slider' { part = 'lift', axis = '+y', stops = { -2, 0, 2 }, with = { { part = 'weight', ratio = -1 } } }",
    );
    let (desk, game) = (Desk::new(), workshop.game());
    let window = desk.play(&workshop, &["level"], "opened level");
    window.drag(&[0.0, 1.0, 1.8].map(|height| pixel_of(&game, SIZE, vec3(4.5, height, 0.0))));
    window.confirm("lift:value()", "-2");
}
