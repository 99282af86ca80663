//! Wayland, other keyboard layouts, and displays that cannot be used.

use std::process::{Command, Stdio};

use glam::{Vec2, vec2, vec3};
use tribar::window::pixel_of;

use super::desk::{Desk, SIZE};
use crate::support::{BRIDGE, LEVEL, Running, Workshop, run, wait_for, wait_until};

/// Weston's software renderer can crash as it fades out a window that has closed, and a stray click on its panel
/// would start programs.
const SETTINGS: &str = "[shell]\npanel-position=none\nstartup-animation=none\nclose-animation=none\n";

/// Weston, in a window that fills a desk, so that it has a keyboard and a pointer.
struct Weston {
    _server: Running,
    folder: tempfile::TempDir,
}

impl Weston {
    fn on(desk: &Desk) -> Self {
        let (folder, mut server) = (tempfile::tempdir().unwrap(), desk.attend(Command::new("weston")));
        server.args(["--backend=x11-backend.so", "--use-pixman", "--width=1280", "--height=720", "--socket=wayland"]);
        std::fs::write(folder.path().join("weston.ini"), SETTINGS).unwrap();
        server
            .arg("--idle-time=0")
            .env("XDG_CONFIG_HOME", folder.path())
            .env("XDG_RUNTIME_DIR", folder.path())
            .env_remove("WAYLAND_DISPLAY");
        let server =
            Running(server.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("./run test installs Weston"));
        wait_until("Weston listens", || folder.path().join("wayland").exists());
        desk.tool("xdotool search --sync --class weston windowfocus --sync");
        Self { _server: server, folder }
    }

    fn attend(&self, mut command: Command) -> Command {
        command.env("WAYLAND_DISPLAY", self.folder.path().join("wayland")).env("XDG_RUNTIME_DIR", self.folder.path());
        command
    }
}

#[test]
fn on_wayland_a_minimised_window_saves_and_reloads_and_the_systems_full_screen_stays() {
    let (desk, workshop) =
        (Desk::new(), Workshop::with(&format!("{BRIDGE} player:on('arrive', function() print 'arrived' end)")));
    let weston = Weston::on(&desk);
    let mut traced = weston.attend(workshop.command(&["play", "level", "--frames", "1"]));
    run(traced.env("WAYLAND_DEBUG", "1")).expect(0, "set_app_id(\"tribar\")");

    let window = desk.open_unfocused(
        weston.attend(workshop.command(&["play", "level", "--verbose", "--size", "600x400"])),
        "opened level",
    );
    let is_full = || window.find("Hint").is_some_and(|hint| hint.max.x > 1200.0);
    // Weston drops the keys that come before it has finished fading in.
    wait_for(|| {
        window.keys("F7");
        window.find("pace").ok_or("no key arrives".into())
    });
    window.keys("super+shift+f");
    wait_until("the window is full", is_full);
    window.keys("F6 F4 6 ctrl+a ctrl+c End ctrl+v Return F4");
    window.expect("66");
    assert!(is_full());
    window.keys("F11");
    wait_until("the window is small again", || !is_full());

    window.keys("Right");
    window.expect("arrived");
    // A maximised window has its title bar at the top of the desk.
    let minimise = vec2(SIZE[0] as f32 - 91.0, 16.0);
    // Weston takes no clicks until it has shown the new size, and on a busy machine it may be late with a frame,
    // which also counts as hidden for a moment.
    let mut news = Vec::new();
    let sight = |news: &[String]| -> Vec<_> {
        news.iter().filter(|line| ["hidden", "shown"].contains(&line.as_str())).cloned().collect()
    };
    wait_for(|| {
        news.extend(window.lines_so_far());
        let before = sight(&news);
        if before.last().is_none_or(|last| last == "shown") {
            if !is_full() {
                window.keys("super+shift+m");
                wait_until("the window is maximised", is_full);
            }
            // Weston adds up the pointer's moves, and can lose some. A sweep into a corner sets it right.
            window.xdotool("mousemove 1279 719 mousemove 0 0");
            window.click(minimise);
            return Err("the window is not hidden".into());
        }
        workshop.edit(LEVEL, "speed = 1", "speed = 1 + 0");
        news.extend(window.expect("verdict: solvable"));
        (sight(&news) == before).then_some(()).ok_or("the window was shown again".into())
    });
    let saves = walkdir::WalkDir::new(workshop.path("../data")).into_iter().flatten();
    assert_eq!(saves.filter(|entry| entry.file_name() == "level.json").count(), 1);
    window.xdotool("keydown super key Tab keyup super");
    window.expect("shown");
}

#[test]
fn build_keys_work_on_french_and_russian_layouts_and_ctrl_s_is_not_s() {
    const SCENE: &str = "scenes/level.toml";
    // The numbers of keys on any layout: the 2 and 4 of the top row, and those that America has B, S, ] and . on.
    let [two, four, b, s, bracket, stop] = ["11", "13", "56", "39", "35", "60"];
    for layout in ["fr", "ru"] {
        let (desk, workshop) = (Desk::new(), Workshop::with("scene.load 'level'"));
        workshop.write(SCENE, "blocks = [{ at = [0, 0, 0] }, { at = [3, 0, 0] }]\n");
        let game = workshop.game();
        let window = desk.play(&workshop, &["level"], "opened level");
        // The server's own keyboard takes a layout only once it has been used.
        window.keys("Shift_L");
        desk.tool(&format!("setxkbmap {layout}"));
        window.keys(b);
        let panels_edge = window.widget("build").max.x;
        let top_of = |x| pixel_of(&game, SIZE, vec3(x, 0.5, 0.0)) + Vec2::X * panels_edge / 2.0;

        window.keys(&format!("ctrl+{s}"));
        window.widget("notice");
        assert_eq!(window.widget("shape").text, "cube …");
        window.keys(two);
        window.click(top_of(3.0));
        window.expect("reloaded");
        assert!(!workshop.read(SCENE).contains('3'));
        window.keys(four);
        window.click(top_of(0.0));
        window.keys(bracket);
        window.expect("reloaded");
        assert!(workshop.read(SCENE).contains("[1, 1, 1]"));
        window.keys(&format!("{stop} {s}"));
        window.expect_text("view", "orbiting");
        window.expect_text("shape", "arch …");
    }
}

#[test]
fn a_window_that_cannot_open_gives_the_cause() {
    let (desk, workshop) = (Desk::new(), Workshop::with(BRIDGE));
    let play = || workshop.command(&["play", "level"]);
    run(&mut play()).expect(1, "there is no display");
    run(play().env("WAYLAND_DISPLAY", workshop.path("gone"))).expect(1, "that WAYLAND_DISPLAY names does not answer");

    let weston = Weston::on(&desk);
    for (command, file, package) in
        [(desk.attend(play()), "libXcursor.so", "libxcursor1"), (weston.attend(play()), "libEGL.so", "libegl1")]
    {
        let (mut command, folder) = (command, workshop.path(package));
        for name in [file.to_owned(), format!("{file}.1")] {
            workshop.write(&format!("{package}/{name}"), "no library");
        }
        let ran = run(command.env("LD_LIBRARY_PATH", folder))
            .expect(1, &format!("{file}.1 cannot be loaded"))
            .expect(1, package);
        assert!(!ran.err.contains("panicked"), "{ran:?}");
    }
}

#[test]
fn on_x11_the_window_managers_full_screen_is_noticed() {
    let (desk, workshop) = (Desk::new(), Workshop::with(BRIDGE));
    let _manager = Running(desk.attend(Command::new("openbox")).stderr(std::process::Stdio::null()).spawn().unwrap());
    wait_until("the manager runs", || run(desk.attend(Command::new("wmctrl")).arg("-m")).status == 0);
    let window = desk.play(&workshop, &["level", "--size", "600x400"], "opened level");
    desk.tool("wmctrl -r :ACTIVE: -b add,fullscreen");
    window.expect_widget("Hint", |hint| hint.max.x > 1200.0);
    window.keys("Escape");
    window.expect_widget("pause", |page| page.text.contains("Full screen: on"));
    window.keys("F11");
    window.expect_widget("Hint", |hint| hint.max.x < 600.0);
}
