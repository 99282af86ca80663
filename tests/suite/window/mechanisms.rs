//! The Mechanism and Wire tools.

use glam::{Vec2, Vec3, vec3};
use tribar::window::pixel_of;

use super::SCENE;
use super::desk::{Desk, SIZE};
use crate::support::{LEVEL, Workshop, wait_until};

/// A row of piers with three gaps, each with a part that could fill it, and an isle.
const BLOCKS: &str = r#"blocks = [
  { from = [0, 0, 0], to = [0, 0, 1] },
  { at = [4, 0, 0] },
  { from = [6, 0, 0], to = [6, 0, 1] },
  { at = [8, 0, 0] },
  { from = [10, 0, 6], to = [12, 0, 6] },
]

[parts]
bridge = { blocks = [{ from = [2, 0, -1], to = [2, 0, 1] }] }
slab = { blocks = [{ at = [5, 0, -3] }] }
step = { blocks = [{ at = [7, -3, 0] }] }

[marks]
key = [6, 0, 1]
"#;

const WRITTEN: &str = r#"-- Kept.
local rotator = require "mechanisms.rotator"
local slider = require "mechanisms.slider"
local plate = require "mechanisms.plate"
local door = require "mechanisms.door"

scene.load "level"
level.player { at = { 0, 0, 1 } }
level.goal { 12, 0, 6 }
rotator { part = "bridge", axis = "+y", speed = 2.5 }
slider { part = "slab", axis = "+z", stops = { 0, 1, 2, 3 } }
local key_plate = plate { at = "key" }
door { a = { 8, 0, 0 }, b = { 10, 0, 6 }, when = key_plate.active }
scene.part("step"):rail("+y"):follow("position", function() return key_plate.active() and 3 or 0 end)
"#;

#[test]
fn a_level_gets_its_mechanisms_and_wires_from_the_pointer_alone() {
    let (desk, workshop) = (Desk::new(), Workshop::with("-- Kept.\nscene.load \"level\"\n"));
    workshop.write(SCENE, BLOCKS);
    let game = workshop.game();
    let window = desk.play(&workshop, &["level"], "opened level");
    window.keys("b");
    let panels_edge = window.widget("build").max.x;
    let middle = Vec2::from(SIZE.map(|side| side as f32)) / 2.0;
    let at = |point: Vec3| pixel_of(&game, SIZE, point + Vec3::Y / 2.0) + Vec2::X * panels_edge / 2.0;
    let has = |words: &str| wait_until(words, || workshop.read(LEVEL).contains(words));
    let add = |button: &str, help: &str, cells: &[Vec3]| {
        window.press(button);
        window.expect_widget("help", |widget| widget.text.contains(help));
        cells.iter().for_each(|cell| window.click(at(*cell)));
        window.expect("reloaded");
    };
    window.press("8 Mechanism");
    add("Set start", "starts", &[vec3(0.0, 0.0, 1.0)]);
    add("Set goal", "goal is", &[vec3(12.0, 0.0, 6.0)]);

    add("rotator", "Click the part", &[vec3(2.0, 0.0, 1.0)]);
    window.press("speed");
    window.widget("prompt");
    window.xdotool("type 2.5");
    window.keys("Return");
    window.expect_text("speed", "2.5");
    window.press("Done");

    add("slider", "Click the part", &[vec3(5.0, 0.0, -3.0)]);
    window.press("axis");
    window.press("toward +z");
    window.expect_text("axis", "+z");
    window.press("stops");
    window.press("stop 3");
    has("{ 0, 1, 2, 3 }");
    window.press("Done");

    add("plate", "Click the floor", &[vec3(6.0, 0.0, 1.0)]);
    window.press("Done");
    add("door", "Click the floor", &[vec3(8.0, 0.0, 0.0), vec3(10.0, 0.0, 6.0)]);
    window.press("9 Wire");
    window.drag(&[at(vec3(6.0, 0.0, 1.0)), middle, at(vec3(8.0, 0.0, 0.0))]);
    has("when = ");
    // A second press on the very same spot would be taken for a bounce of the button.
    window.drag(&[at(vec3(6.2, 0.0, 1.0)), middle, at(vec3(7.0, -3.0, 0.0))]);
    window.press("rises by 3");
    window.expect("verdict: solvable in 2 moves");
    assert_eq!(workshop.read(LEVEL), WRITTEN);

    workshop.edit(LEVEL, "-- Kept.", "-- Typed meanwhile.");
    window.expect("reloaded");
    window.keys("z");
    window.expect("verdict: cannot be won");
    assert!(workshop.read(LEVEL).starts_with("-- Typed") && !workshop.read(LEVEL).contains(":rail"));
}
