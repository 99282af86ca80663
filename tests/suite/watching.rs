//! Every way of saving gives one reload.

use std::fs;
use std::io::Write;
use std::thread::sleep;
use std::time::{Duration, Instant};

use tribar::game::Live;
use tribar::pack::PackFile;

use crate::support::{LEVEL, Workshop};

fn titled(title: &str) -> String {
    format!("level.title '{title}'")
}

fn open(level: PackFile) -> Live {
    let mut live = Live::open(level, || {});
    assert_eq!(reloads_within(&mut live, 50), 0);
    live
}

fn reloads_within(live: &mut Live, milliseconds: u64) -> usize {
    let poll = |_: &u64| {
        sleep(Duration::from_millis(2));
        live.poll()
    };
    (0..milliseconds / 2).filter(poll).count()
}

/// Waits for a reload, and sees that it is the only one.
#[track_caller]
fn assert_reloads_once(live: &mut Live, title: &str) {
    let start = Instant::now();
    while reloads_within(live, 2) == 0 {
        assert!(start.elapsed() < Duration::from_secs(20), "no reload for `{title}`");
    }
    assert_eq!(live.broken, None);
    assert_eq!(live.game.as_ref().unwrap().sim().world().title.as_deref(), Some(title));
    assert_eq!(reloads_within(live, 80), 0);
}

#[test]
fn each_way_of_saving_reloads_once() {
    let workshop = Workshop::with(&titled("old"));
    let (mut live, file) = (open(workshop.level()), workshop.path(LEVEL));

    workshop.write(LEVEL, titled("in place"));
    assert_reloads_once(&mut live, "in place");

    fs::write(file.with_extension("tmp"), titled("by rename")).unwrap();
    fs::rename(file.with_extension("tmp"), &file).unwrap();
    assert_reloads_once(&mut live, "by rename");

    fs::rename(&file, file.with_extension("lua~")).unwrap();
    assert_eq!(reloads_within(&mut live, 40), 0);
    workshop.write(LEVEL, titled("with a backup"));
    assert_reloads_once(&mut live, "with a backup");

    workshop.write(LEVEL, "");
    sleep(Duration::from_millis(260));
    assert_eq!(reloads_within(&mut live, 40), 0);
    workshop.write(LEVEL, titled("empty first"));
    assert_reloads_once(&mut live, "empty first");

    let mut slow = fs::File::create(&file).unwrap();
    slow.write_all(b"level.title 'half").unwrap();
    assert_eq!(reloads_within(&mut live, 60), 0);
    slow.write_all(b"-written'").unwrap();
    drop(slow);
    assert_reloads_once(&mut live, "half-written");

    for folder in ["scripts/levels", "scripts"] {
        fs::remove_dir_all(workshop.path(folder)).unwrap();
        assert_eq!(reloads_within(&mut live, 40), 0);
        workshop.write(LEVEL, titled(folder));
        assert_reloads_once(&mut live, folder);
    }
}

#[test]
fn reading_and_editors_files_cause_nothing() {
    let workshop = Workshop::with(&titled("old"));
    let mut live = open(workshop.level());
    workshop.write(LEVEL, workshop.read(LEVEL));
    for name in [".level.lua.swp", ".#level.lua", "#level.lua#", "level.lua~", "4913"] {
        workshop.write(&format!("scripts/levels/{name}"), "junk");
    }
    assert_eq!(reloads_within(&mut live, 150), 0);
}

#[test]
fn a_module_of_a_module_is_watched_even_while_missing_or_broken() {
    let workshop = Workshop::with("level.title(require 'outer')");
    workshop.write("scripts/outer.lua", "return require 'deep.inner'");
    let mut live = open(workshop.level());
    assert!(
        live.game.is_none()
            && live.broken.as_ref().unwrap().headline().contains("outer.lua:1: unknown module `deep.inner`")
    );
    workshop.write("scripts/deep/inner.lua", "return 'found'");
    assert_reloads_once(&mut live, "found");
    workshop.write("scripts/deep/inner.lua", "\nreturn (");
    while reloads_within(&mut live, 2) == 0 {}
    assert!(live.game.is_some() && live.broken.as_ref().unwrap().headline().contains("inner.lua:2"));
    workshop.write("scripts/deep/inner.lua", "return 'mended'");
    assert_reloads_once(&mut live, "mended");
}

#[test]
fn a_scene_is_watched() {
    let workshop = Workshop::with("scene.load 'scene'; level.title(tostring(scene.node { 0, 0, 0 }))");
    workshop.write("scenes/scene.toml", "blocks = [{ at = [0, 0, 0] }]");
    let mut live = open(workshop.level());
    workshop.edit("scenes/scene.toml", "}]", "}]\nmarks.here = [0, 0, 0]");
    assert_reloads_once(&mut live, "here");
}

#[cfg(unix)]
#[test]
fn a_level_opened_through_a_link_is_watched() {
    let workshop = Workshop::with(&titled("old"));
    std::os::unix::fs::symlink(workshop.path(LEVEL), workshop.path("../link.lua")).unwrap();
    let mut live = open(PackFile::level(&workshop.path("../link.lua")).unwrap());
    workshop.write(LEVEL, titled("new"));
    assert_reloads_once(&mut live, "new");
}
