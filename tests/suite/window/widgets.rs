//! Lists, fields, sliders and text.

use std::process::Command;

use glam::{Vec2, vec2};

use super::desk::{Desk, SIZE, Window};
use crate::support::{BRIDGE, LEVEL, Running, Workshop, wait_until};

#[test]
fn a_long_menu_scrolls_by_the_wheel_and_follows_the_keyboard() {
    let (desk, workshop) = (Desk::new(), Workshop::new());
    (1..=40).for_each(|number| workshop.write(&format!("scripts/levels/l{number}.lua"), ""));
    let window = desk.play(&workshop, &[], "menu");
    assert!(window.find("level 1").is_some() && window.find("level 40").is_none());
    window.keys("Tab Tab Down Down Down Down Down Right");
    window.widget("level 32");
    window.keys("Return");
    window.expect("opened l32");
    window.keys("Escape");
    window.press("Levels");
    window.scroll_down_to("levels", "level 40");
    window.press("level 40");
    window.expect("opened l40");
}

#[test]
fn the_last_of_many_tweaks_is_slid_and_written_in_a_small_window() {
    let tweaks: String =
        (1..=60).map(|number| format!("level.tweak('t{number}', 1, {{ min = 0, max = 10, step = 1 }})\n")).collect();
    let (desk, workshop) = (Desk::new(), Workshop::with(&tweaks));
    let window = desk.play(&workshop, &["level", "--size", "480x360"], "opened level");
    window.keys("F2");
    window.scroll_down_to("tweak rows", "t60");
    let slider = window.widget("t60");
    window.drag(&[slider.min.midpoint(slider.max), slider.max + Vec2::X * 30.0]);
    window.expect_text("value of t60", "10");
    window.press("Write t60");
    wait_until("the tweak is written", || workshop.read(LEVEL).contains("'t60', 10,"));
}

#[test]
fn panels_fit_a_small_window_and_their_last_buttons_can_be_reached() {
    let (desk, workshop) = (Desk::new(), Workshop::new());
    workshop.run(&["new", ".", "--level", "level"]).expect(0, "wrote");
    let window = desk.play(&workshop, &["level", "--size", "480x360"], "opened level");
    let fits = |name| {
        let panel = window.widget(name);
        assert!(panel.min.cmpgt(Vec2::ZERO).all() && panel.max.cmplt(vec2(480.0, 360.0)).all(), "{panel:?}");
    };
    window.keys("F4");
    fits("console");
    window.keys("F4 b");
    fits("build");
    window.press("shape");
    fits("shapes");
    window.scroll_down_to("build rows", "Reset view (Home)");
    window.keys("b F1");
    fits("keys");
    window.scroll_down_to("keys rows", "Back");
    window.keys("Escape Escape");
    fits("pause");
    window.scroll_down_to("pause rows", "Quit");
}

#[test]
fn a_field_has_a_selection_earlier_lines_and_the_systems_clipboard() {
    let (desk, workshop) = (Desk::new(), Workshop::with(BRIDGE));
    let window = desk.play(&workshop, &["level"], "opened level");
    window.keys("F4 BackSpace Left Up End");
    window.xdotool("type 40+25");
    window.keys("shift+Left shift+Left ctrl+x");
    window.expect_text("code", "40+");
    assert_eq!(desk.tool("xclip -selection clipboard -out"), "25");
    window.keys("ctrl+v ctrl+v ctrl+s Return");
    window.expect("2565");
    window.keys("Up");
    window.expect_text("code", "40+2525");

    workshop.write("../copied", "'ключ' -- key\r\n..'!'\n");
    let mut owner = desk.attend(Command::new("xclip"));
    owner.args(["-quiet", "-selection", "clipboard"]).arg(workshop.path("../copied"));
    let _owner = Running(owner.stderr(std::process::Stdio::null()).spawn().unwrap());
    wait_until("the text is copied", || desk.tool("xclip -selection clipboard -out").contains("ключ"));
    window.keys("ctrl+a ctrl+v");
    window.expect_text("code", "'ключ' -- key↵..'!'");
    window.keys("Return");
    window.expect("ключ!");

    // Only the end of a long line has letters that reach this high.
    window.xdotool(&format!("type --delay 1 {}{}", "_".repeat(200), "H".repeat(30)));
    let field = window.expect_widget("code", |field| field.text.ends_with(&"H".repeat(30)));
    let row = field.min.midpoint(field.max).y as usize * SIZE[0] as usize;
    let has_ink =
        || window.pixels()[row..][field.min.x as usize..field.max.x as usize].iter().any(|pixel| pixel[2] > 200);
    wait_until("the field scrolls to its caret", has_ink);
    window.quit();
}

/// For each column of pixels in the caption, whether it has a letter's ink.
fn inked_columns(window: &Window, text: &str) -> Vec<bool> {
    let caption = window.expect_widget("caption", |caption| caption.text == text);
    let (pixels, [min, max]) = (window.pixels(), [caption.min, caption.max].map(|corner| corner.as_uvec2()));
    (min.x..max.x).map(|x| (min.y..max.y).any(|y| pixels[(y * SIZE[0] + x) as usize][0] > 110)).collect()
}

#[test]
fn arabic_is_joined_and_hebrew_runs_from_the_right() {
    let level = |text| {
        format!("scene.add {{ palette = {{ sky = {{ '#000000', '#000000' }}, scenery = 0 }} }} ui.say('{text}', 500)")
    };
    let (joined, lopsided) = ("سسسسسس", "ש     שששששש");
    let desk = Desk::new();
    let [joined, lopsided] = [joined, lopsided].map(|text| {
        let workshop = Workshop::with(&level(text));
        inked_columns(&desk.play(&workshop, &["level"], "opened level"), text)
    });
    assert_eq!(joined.windows(2).filter(|pair| *pair == [false, true]).count(), 1);
    let (left, right) = lopsided.split_at(lopsided.len() / 2);
    let ink = |columns: &[bool]| columns.iter().filter(|has_ink| **has_ink).count();
    assert!(ink(left) > ink(right) + 10, "{lopsided:?}");
}
