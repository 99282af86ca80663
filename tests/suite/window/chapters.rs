//! Rooms, stories and a pack's menu.

use glam::vec3;
use tribar::window::pixel_of;

use super::desk::{Desk, SIZE};
use crate::support::{BRIDGE, LEVEL, Workshop, repository, wait_until};

fn test_level(name: &str) -> Workshop {
    Workshop::with(&std::fs::read_to_string(repository().join(format!("tests/levels/{name}.lua"))).unwrap())
}

#[test]
fn a_line_waits_for_a_tap_a_cutscene_is_skipped_and_the_recording_replays() {
    let (desk, workshop) = (Desk::new(), test_level("story"));
    let window = desk.play(&workshop, &["level", "--record", "tests/scenarios/recorded.lua"], "opened level");
    window.press("knock");
    window.expect_text("line", "You have come a long way.");
    window.confirm("state.met", "false");
    window.press("Go on");
    window.keys("s");
    window.expect_text("question", "What will you have?");
    window.press("Gold");
    window.expect_text("line", "Go well.");
    window.keys("space");
    wait_until("the line is gone", || window.find("line").is_none());
    window.confirm("state.gift", "gold");
    window.quit();
    assert!(workshop.read("tests/scenarios/recorded.lua").contains("game:tweak(\"seed\""));
    workshop.run(&["test"]).expect(0, "1 passed");
}

#[test]
fn a_door_leads_to_a_room_that_is_edited_and_resumed() {
    let (desk, workshop) = (Desk::new(), test_level("rooms"));
    let mut game = workshop.game();
    game.jump_to_room("east").unwrap();
    let window = desk.play(&workshop, &["level", "--room", "east"], "opened level");
    window.keys("Tab e");
    window.click(pixel_of(&game, SIZE, vec3(5.0, 1.2, -0.45)));
    window.expect("room crypt");
    workshop.edit(LEVEL, "to = { 1, 0, 0 } } }, marks", "to = { 2, 0, 0 } } }, marks");
    window.expect("verdict: from here, solvable in 0 moves");
    window.expect("verdict: solvable in 2 moves");
    window.quit();

    let window = desk.play(&workshop, &["level"], "opened level");
    window.confirm("level.room()", "crypt");
    window.keys("F3 Next");
    window.confirm("level.room()", "west");
}

#[test]
fn an_animation_has_the_colours_of_each_room() {
    let room = |name: &str, sky: &str| {
        format!(
            "level.room('{name}', function() scene.add {{ palette = {{ sky = {{ '{sky}', '{sky}' }}, scenery = 0 }},
               blocks = {{ {{ at = {{ 0, 0, 0 }} }} }}, marks = {{ it = {{ 0, 0, 0 }} }} }} end)\n"
        )
    };
    let doors = "level.player { at = 'a/it' } graph.link('a/it', 'b/it') level.goal 'b/it'";
    let (desk, workshop) = (Desk::new(), Workshop::with(&(room("a", "#f0d0b0") + &room("b", "#008020") + doors)));
    desk.run(&workshop, &["shot", "level", "--solution", "--size", "96x64", "-o", "it.gif"]).expect(0, "");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames = options.read_info(std::fs::File::open(workshop.path("it.gif")).unwrap()).unwrap();
    let corners = frames.into_iter().map(|frame| frame.unwrap().buffer[..4].to_vec());
    let last = corners.filter(|corner| corner[3] > 0).last().unwrap();
    assert!(last.iter().zip([0, 0x80, 0x20]).all(|(got, wanted)| got.abs_diff(wanted) <= 12), "{last:?}");
}

#[test]
fn a_locked_pack_opens_its_levels_in_order_and_shows_no_draft() {
    let (desk, workshop) = (Desk::new(), Workshop::new());
    for name in ["one", "two", "three", "sketch"] {
        workshop.write(&format!("scripts/levels/{name}.lua"), BRIDGE);
    }
    workshop.write("scripts/levels/order.txt", "one\ntwo\nthree");
    workshop.write("pack.toml", "title = 'Tides'\nlocked = true");
    let window = desk.play(&workshop, &[], "menu");
    window.widget("locked level 2");
    assert!(window.find("locked level 3").is_some() && window.find("locked level 4").is_none());
    window.press("level 1");
    window.expect("opened one");
    window.confirm("level.win()and(1)", "1");
    window.quit();

    let window = desk.play(&workshop, &[], "menu");
    window.widget("level 2");
    window.widget("locked level 3");
}
