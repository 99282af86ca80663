//! What clicks, drags and held keys do.

use std::f32::consts::FRAC_PI_2;
use std::process::Command;

use glam::{Quat, Vec2, Vec3, vec3};
use tribar::window::pixel_of;

use super::desk::{Desk, SIZE};
use crate::support::Workshop;

/// Tops are red, left faces green and right faces blue, on black.
const PLAIN: &str = "scene.add { palette = {
    sky = { '#000000', '#000000' }, scenery = 0, mist = 0, corners = 0, stone = { '#ff0000', '#00ff00', '#0000ff' } } }";

/// A level, and where its points are in the window.
fn level(text: &str) -> (Workshop, impl Fn(Vec3) -> Vec2 + use<>) {
    let workshop = Workshop::with(&format!("{PLAIN} {text}"));
    let game = workshop.game();
    (workshop, move |point| pixel_of(&game, SIZE, point))
}

#[test]
fn a_click_on_a_doorway_leads_through_it_even_if_there_is_a_shorter_way() {
    let (workshop, at) = level(
        "scene.add { blocks = { { from = { 0, 0, 0 }, to = { 5, 0, 2 } } }, marks = { a = { 0, 0, 0 }, b = { 4, 0, 0 } } }
         require 'mechanisms.door' { a = 'a', b = 'b' }
         level.player { at = { 2, 0, 2 } }:on('step', function(to, from) print(from:name() .. ' to ' .. to:name()) end)",
    );
    let desk = Desk::new();
    let window = desk.play(&workshop, &["level"], "opened level");
    window.click(at(vec3(0.0, 1.3, -0.4)));
    window.expect("a to b");
    window.click(at(vec3(4.0, 1.3, -0.4)));
    window.expect("b to a");
}

#[test]
fn a_drag_goes_to_the_free_joint_that_suits_its_direction() {
    let (workshop, at) = level(
        "scene.add { parts = { sled = {}, lift = { parent = 'sled' }, box = { parent = 'lift', blocks = { { at = { 0, 0, 0 } } } } } }
         for part, axis in pairs { sled = '+x', lift = '+y', box = '+x' } do
           local slider = require 'mechanisms.slider' { part = part, axis = axis, stops = { 0, 2 }, grip = false }
           slider.control:allow(function() return part ~= 'box' end)
           slider.joint:on('rest', function(stop) print(part .. ' at ' .. stop) end)
         end",
    );
    let desk = Desk::new();
    let window = desk.play(&workshop, &["level"], "opened level");
    window.drag(&[0.0, 1.0, 2.0].map(|x| at(vec3(x, 0.0, 0.5))));
    window.expect("sled at 2");
    window.drag(&[0.0, 1.0, 2.0].map(|y| at(vec3(2.0, y, 0.5))));
    window.expect("lift at 2");
}

#[test]
fn a_totem_behind_a_pillar_is_outlined_and_can_be_dragged_out() {
    let (workshop, at) = level(
        "scene.add { blocks = { { from = { 0, 0, 0 }, to = { 4, 0, 0 } }, { from = { 2, 0, 2 }, to = { 2, 6, 2 } } } }
         require 'mechanisms.totem' { at = { 0, 0, 0 } }.actor:on('arrive', function(node) print('at ' .. node:name()) end)",
    );
    let desk = Desk::new();
    let window = desk.play(&workshop, &["level"], "opened level");
    window.expect_pixel(at(vec3(-0.5, 1.5, 0.5)) - Vec2::X, |color| color.iter().all(|channel| *channel > 100));
    window.drag(&[0.0, 1.0, 3.0].map(|x| at(vec3(x, 1.5, 0.5))));
    window.expect("at [3, 0, 0]");
}

#[test]
fn a_seam_stays_mended_while_a_part_gives_at_its_stop_and_it_springs_back() {
    let (workshop, at) = level(
        "scene.add { blocks = { { from = { 1, 0, 0 }, to = { 3, 0, 0 } } }, parts = { bar = { blocks = { { from = { 2, 4, 4 }, to = { 4, 4, 4 } } } } } }
         require 'mechanisms.slider' { part = 'bar', axis = '+y', stops = { -3, 0 }, grip = false }",
    );
    let desk = Desk::new();
    let window = desk.play(&workshop, &["level"], "opened level");
    let (just_above, far_top) = (at(vec3(3.0, 4.6, 3.5)), at(vec3(0.8, 0.5, 0.2)));
    window.expect_pixel(far_top, |color| color == [255, 0, 0]);
    window.pull(&[4.0, 4.5, 6.0].map(|y| at(vec3(3.0, y, 4.5))));
    window.expect_pixel(just_above, |[red, ..]| red > 200);
    let pixels = window.pixels();
    let pixel = |at: Vec2| pixels[at.y as usize * SIZE[0] as usize + at.x as usize];
    assert_eq!([pixel(far_top), pixel(at(vec3(3.0, 4.8, 3.5)))], [[255, 0, 0], [0; 3]]);
    window.xdotool("mouseup 1");
    window.expect_pixel(just_above, |color| color == [0; 3]);
}

#[test]
fn a_bridge_turns_both_ways_only_if_it_looks_the_same_after_a_half_turn() {
    for (end, stop) in [(2, "1"), (1, "0")] {
        let (workshop, at) = level(&format!(
            "scene.add {{ parts = {{ bridge = {{ pivot = {{ 0, 0, 0 }}, blocks = {{ {{ from = {{ -2, 0, 0 }}, to = {{ {end}, 0, 0 }} }} }} }} }} }}
             require 'mechanisms.rotator' {{ part = 'bridge', axis = '+y', stops = {{ 0, 1 }} }}
               .joint:on('rest', function(stop) print('rests at ' .. stop .. '.') end)"
        ));
        let desk = Desk::new();
        let window = desk.play(&workshop, &["level"], "opened level");
        window.drag(
            &[0.0, 0.3, 0.6, 0.9].map(|share| at(Quat::from_rotation_y(-FRAC_PI_2 * share) * vec3(-2.0, 0.5, 0.0))),
        );
        window.expect(&format!("rests at {stop}."));
    }
}

#[test]
fn the_dialog_waits_for_a_finale_and_a_key_that_is_still_held_leaves_it_alone() {
    let workshop = Workshop::new();
    let level = "scene.add { blocks = { { from = { 0, 0, 0 }, to = { 2, 0, 0 } } } }
        level.player { at = { 0, 0, 0 } } level.goal { 2, 0, 0 }
        level.on('won', function() action.run(action.sequence { action.delay(4), action.emit 'end' }, { block = true }) end)
        level.on('end', function() print 'the end' end)";
    ["one", "two"].into_iter().for_each(|name| workshop.write(&format!("scripts/levels/{name}.lua"), level));
    let desk = Desk::new();
    let window = desk.play(&workshop, &["one"], "opened one");
    window.xdotool("keydown Right");
    assert!(window.expect("dialog").contains(&"the end".to_owned()));
    // The key stays down for some more of the server's repeats.
    window.xdotool("sleep 0.37 keyup Right");
    window.keys("Return");
    window.expect("opened two");
}

#[test]
fn a_script_in_the_window_pays_no_heed_to_the_locale() {
    let workshop = Workshop::with("");
    let mut localedef = Command::new("localedef");
    localedef.args(["-i", "tr_TR", "-f", "UTF-8"]).arg(workshop.path("tr_TR.UTF-8"));
    crate::support::run(&mut localedef).expect(0, "");
    workshop.write(crate::support::LEVEL, "print('=' .. ('idle'):upper() .. '=')");
    let desk = Desk::new();
    let mut command = workshop.command(&["play", "level", "--frames", "1"]);
    command.env("LOCPATH", workshop.path("")).env("LC_ALL", "tr_TR.UTF-8");
    crate::support::run(&mut desk.attend(command)).expect(0, "=IDLE=");
}

#[test]
fn a_part_in_plain_sight_has_no_outline_after_it_has_moved() {
    let (workshop, at) = level(
        "scene.add { parts = { bar = { blocks = { { from = { 0, 0, 0 }, to = { 2, 0, 0 } } } } } }
         require 'mechanisms.slider' { part = 'bar', axis = '+z', stops = { 0, 3 }, grip = false }.joint:on('rest', print)",
    );
    let desk = Desk::new();
    let window = desk.play(&workshop, &["level"], "opened level");
    window.keys("e");
    window.expect("3");
    window.expect_pixel(at(vec3(1.0, 0.5, 3.0)), |color| color == [255, 0, 0]);
    window.expect_pixel(at(vec3(-0.5, 0.0, 3.5)) - Vec2::X * 1.5, |color| color == [0; 3]);
}
