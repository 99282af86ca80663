//! Every way of saving gives one reload.

use std::cell::RefCell;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use notify::{Config, EventHandler, RecommendedWatcher, RecursiveMode, WatcherKind};
use tribar::game::{Game, Live};
use tribar::pack::{Files, PackFile, Watcher};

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

#[test]
fn a_folder_module_is_watched_and_gives_way_to_a_file() {
    let workshop = Workshop::with("level.title(require 'kit')");
    let mut live = open(workshop.level());
    for (path, title) in [("kit/init", "made"), ("kit/init", "edited"), ("kit", "file")] {
        workshop.write(&format!("scripts/{path}.lua"), format!("return '{title}'"));
        assert_reloads_once(&mut live, title);
    }
}

#[test]
fn a_folder_that_is_swapped_for_another_is_still_followed() {
    let workshop = Workshop::with(&titled("old"));
    let mut live = open(workshop.level());
    for round in 0..3 {
        workshop.write("next/levels/level.lua", titled("swapped"));
        fs::rename(workshop.path("scripts"), workshop.path(&format!("old{round}"))).unwrap();
        fs::rename(workshop.path("next"), workshop.path("scripts")).unwrap();
        assert_reloads_once(&mut live, "swapped");
        workshop.write(LEVEL, titled("edited"));
        assert_reloads_once(&mut live, "edited");
    }
}

thread_local! {
    /// The folders that a [`Counted`] has been asked to watch, and not to forget.
    static WATCHED: RefCell<Vec<PathBuf>> = RefCell::default();
}

/// The system's watcher with room for only so many folders. With no room at all it does not start.
struct Counted<const ROOM: usize>(RecommendedWatcher);

impl<const ROOM: usize> notify::Watcher for Counted<ROOM> {
    fn new<F: EventHandler>(handler: F, config: Config) -> notify::Result<Self> {
        WATCHED.take();
        if ROOM == 0 {
            Err(notify::Error::generic("no room"))
        } else {
            RecommendedWatcher::new(handler, config).map(Self)
        }
    }

    fn watch(&mut self, path: &Path, mode: RecursiveMode) -> notify::Result<()> {
        assert!(WATCHED.with_borrow(|watched| !watched.contains(&path.to_owned())), "{path:?} is watched twice");
        if WATCHED.with_borrow(Vec::len) == ROOM {
            return Err(notify::Error::generic("no room"));
        }
        self.0.watch(path, mode)?;
        WATCHED.with_borrow_mut(|watched| watched.push(path.to_owned()));
        Ok(())
    }

    fn unwatch(&mut self, path: &Path) -> notify::Result<()> {
        WATCHED.with_borrow_mut(|watched| watched.retain(|other| other != path));
        self.0.unwatch(path)
    }

    fn kind() -> WatcherKind {
        RecommendedWatcher::kind()
    }
}

/// Saves in several ways, waits for each save to be noticed, and returns what the watcher had to say.
fn notices_while_saving(mut watcher: Watcher) -> Vec<String> {
    let (workshop, mut notices) = (Workshop::with(&titled("old")), Vec::new());
    for round in 0..5 {
        let mut files = Files::new(workshop.level().pack);
        Game::load(&workshop.level(), &mut files).unwrap();
        watcher.follow(vec![files]);
        // Only an event can tell of a save once the watcher has come to rest.
        while watcher.due().is_some() {
            watcher.saved();
        }
        if round == 2 {
            fs::remove_dir_all(workshop.path("scripts")).unwrap();
        }
        workshop.write(LEVEL, titled(&round.to_string()));
        let start = Instant::now();
        while !watcher.saved() {
            assert!(start.elapsed() < Duration::from_secs(20), "save {round} was missed");
            sleep(Duration::from_millis(2));
        }
        notices.extend(watcher.take_notice());
    }
    notices
}

#[test]
fn each_folder_is_watched_once() {
    assert_eq!(notices_while_saving(Watcher::with_backend::<Counted<4>>(|| {})), [""; 0]);
}

#[test]
fn when_watching_fails_that_is_said_once_and_saves_are_still_noticed() {
    for watcher in [Watcher::with_backend::<Counted<0>>(|| {}), Watcher::with_backend::<Counted<2>>(|| {})] {
        let notices = notices_while_saving(watcher);
        assert!(notices.len() == 1 && notices[0].starts_with("cannot watch files: no room"), "{notices:?}");
    }
}
