//! Build mode's moves, copies and refusals.

use glam::{Vec2, Vec3, vec3};
use tribar::window::pixel_of;

use super::SCENE;
use super::desk::{Desk, SIZE, Window};
use crate::support::{Workshop, wait_until};

const LEVEL: &str = "scene.load 'level' level.player { at = 'start' } level.goal 'goal'";
const BLOCKS: &str = "blocks = [
  { from = [0, 0, 0], to = [1, 0, 0] },
  { from = [3, 0, 0], to = [6, 0, 0] }, # bar
  { at = [6, 0, 5] },
  { from = [6, -4, 5], to = [6, -1, 5] },
]

[marks]
start = [0, 0, 0]
goal = [6, 0, 0]
";

/// The window in build mode, and where a point of the world is in it.
fn build<'a>(desk: &'a Desk, workshop: &Workshop) -> (Window<'a>, impl Fn(Vec3) -> Vec2 + use<>) {
    workshop.write(SCENE, BLOCKS);
    let (game, window) = (workshop.game(), desk.play(workshop, &["level"], "opened level"));
    window.keys("b");
    window.expect("verdict: cannot be won");
    let panels_edge = window.widget("build").max.x;
    (window, move |point| pixel_of(&game, SIZE, point) + Vec2::X * panels_edge / 2.0)
}

#[test]
fn a_piece_is_moved_turned_mirrored_and_pasted_with_its_mark() {
    let (desk, workshop) = (Desk::new(), Workshop::with(LEVEL));
    let (window, at) = build(&desk, &workshop);
    let has = |words: &str| wait_until(words, || workshop.read(SCENE).contains(words));
    window.press("4 Select");
    window.click(at(vec3(4.0, 0.5, 0.0)));
    window.press("-x");
    window.expect("verdict: solvable");
    has("{ from = [2, 0, 0], to = [5, 0, 0] }, # bar");
    window.keys("shift+Left");
    window.expect_text("notice", "the block at [1, 0, 0] is in the way");

    window.keys("shift+Right t");
    has("goal = [4, 0, -1]");
    window.keys("t t t");
    wait_until("four turns come back to the start", || workshop.read(SCENE) == BLOCKS);
    window.keys("m");
    has("goal = [3, 0, 0]");

    window.keys("ctrl+c ctrl+v");
    window.click(at(vec3(6.0, 0.5, 5.0)));
    has("{ from = [6, 1, 5], to = [9, 1, 5] }");
    window.keys("shift+Prior n");
    window.xdotool("type lift");
    window.keys("Return");
    has("[parts.lift]\ncolor = \"accent\"\nblocks = [{ from = [6, 2, 5], to = [9, 2, 5] }]");
    window.press("palette frost");
    has("palette = \"frost\"");
    window.press("next water");
    has("water = -4.5");
}

#[test]
fn erasing_passes_through_mist_and_leaves_a_mark_that_the_script_needs() {
    let (desk, workshop) = (Desk::new(), Workshop::with(LEVEL));
    let (window, at) = build(&desk, &workshop);
    window.press("2 Erase");
    window.click(at(vec3(6.5, -4.0, 5.0)));
    window.click(at(vec3(6.0, 0.5, 0.0)));
    window.expect_widget("notice", |notice| notice.text.starts_with("move the mark “goal” first"));
    assert_eq!(workshop.read(SCENE), BLOCKS);
    window.click(at(vec3(6.5, -2.0, 5.0)));
    wait_until("a block that shows is erased", || workshop.read(SCENE).contains("{ at = [6, -1, 5] }"));
}
