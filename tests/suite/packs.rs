//! What a pack holds, as a folder and as a zip, and the files that commands write.

use std::io::Write;

use proptest::prelude::*;
use tribar::game::{Game, Progress};
use tribar::pack::{Pack, PackFile};

use crate::support::{BRIDGE, LEVEL, Workshop, seeded};

fn scenario(level: &str, mark: &str) -> String {
    format!("scenario('at {mark}', '{level}', function(game) expect.equal(game:at(), '{mark}') end)")
}

fn with_levels(names: &[&str]) -> Workshop {
    let workshop = Workshop::new();
    for name in names {
        workshop.write(&format!("scripts/levels/{name}.lua"), BRIDGE);
    }
    workshop
}

fn names(workshop: &Workshop, pack: &str) -> Vec<String> {
    Pack::at(&workshop.path(pack)).unwrap().levels().unwrap().iter().map(|level| level.name().to_owned()).collect()
}

/// Runs a command on the folder and on its zip, and expects the same of both.
#[track_caller]
fn in_folder_and_zip(workshop: &Workshop, command: &str, words: &str) {
    workshop.run(&["pack", "--force", "-o", "../it.zip"]).expect(0, "wrote");
    for pack in [".", "../it.zip"] {
        workshop.run(&[command, pack]).expect(0, words);
    }
}

#[test]
fn levels_come_in_natural_order_unless_an_order_is_given() {
    let workshop = with_levels(&["level10", "level2", "w10/end", "w2/a", "w2/b", "w2/deep/c", ".old/x"]);
    assert_eq!(names(&workshop, ""), ["level2", "level10", "w2/a", "w2/b", "w2/deep/c", "w10/end"]);
    workshop.write("scripts/levels/order.txt", "end\nw2\nlevel10\n");
    workshop.write("scripts/levels/w2/order.txt", "deep/c\nb");
    in_folder_and_zip(&workshop, "check", "6 of 6 levels");
    for pack in ["", "../it.zip"] {
        assert_eq!(names(&workshop, pack), ["w10/end", "w2/deep/c", "w2/b", "w2/a", "level10", "level2"]);
    }
    workshop.write("scripts/levels/w2/order.txt", "\nend");
    workshop.run(&["check"]).expect(1, "w2/order.txt:2: unknown level `end`");
}

#[test]
fn a_scenario_in_a_subfolder_is_run_however_it_is_named_and_stops_a_pack() {
    let workshop = with_levels(&["one/intro"]);
    workshop.write("tests/levels/deep/rig.lua", BRIDGE);
    workshop.write("tests/scenarios/top.lua", scenario("rig", "a"));
    workshop.write("tests/scenarios/one/walk.lua", scenario("one/intro", "b"));
    workshop.run(&["test"]).expect(1, "1 passed, 1 failed");
    for word in ["tests/scenarios/one/walk.lua", "tests/scenarios/one", "one/walk", "walk"] {
        workshop.run(&["test", word]).expect(1, "0 passed, 1 failed").expect(1, "got \"a\"");
    }
    workshop.run(&["pack"]).expect(1, "walk.lua:1").expect(1, "move it out of tests/scenarios/");
    assert!(!workshop.path("pack.zip").exists());
    workshop.write("tests/scenarios/one/walk.lua", scenario("intro", "a"));
    in_folder_and_zip(&workshop, "test", "2 passed");
}

#[test]
fn two_levels_with_one_stem_are_kept_apart() {
    let workshop = with_levels(&["one/intro", "two/intro"]);
    workshop.write("scripts/kit.lua", "");
    workshop.write("scripts/levels/two/intro.lua", format!("require 'kit' {BRIDGE}"));
    for word in ["two/intro", "scripts/levels/two/intro.lua", "scripts/levels/two"] {
        workshop.run(&["check", word]).expect(0, "two/intro: solved").expect(0, "1 of 1");
    }
    workshop.run(&["check", "intro"]).expect(2, "`intro` may mean `one/intro` or `two/intro`");
    workshop.run(&["check", "two/intor"]).expect(2, "did you mean `two/intro`?");
    workshop.run(&["solve", "two/intro", "--scenario", "tests/scenarios/won.lua"]).expect(0, "solved");
    in_folder_and_zip(&workshop, "test", "1 passed");

    let level = PackFile::at(&workshop.path("scripts/levels/two/intro.lua")).unwrap();
    let progress = Progress::of(&level.pack, &workshop.path("../data")).unwrap();
    progress.save(level.name(), &Game::open(&level).unwrap().place()).unwrap();
    progress.win("one/intro").unwrap();
    assert!(progress.is_won("one/intro") && !progress.is_won("two/intro"));
    assert!(progress.place("one/intro").unwrap().is_none() && progress.place("two/intro").unwrap().is_some());
}

#[test]
fn a_module_among_the_levels_is_no_level() {
    let workshop = Workshop::with(&format!("require 'levels.lib.doors' require(\"levels.kit\") {BRIDGE}"));
    workshop.write("scripts/levels/lib/doors.lua", "return require [[levels.lib.keys]]");
    workshop.write("scripts/levels/lib/keys.lua", "return {}");
    workshop.write("scripts/levels/kit/init.lua", "return {}");
    in_folder_and_zip(&workshop, "check", "1 of 1 level passed");
    workshop.write("scripts/levels/lib/unused.lua", "return {}");
    workshop.run(&["check"]).expect(1, "if this file is a module");
}

#[test]
fn require_finds_a_folder_by_its_init_file() {
    let workshop = Workshop::with(&format!("assert(require 'kit' == 'folder' and require 'both' == 'file') {BRIDGE}"));
    workshop.write("scripts/kit/init.lua", "return 'folder'");
    workshop.write("scripts/both/init.lua", "return 'folder'");
    workshop.write("scripts/both.lua", "return 'file'");
    in_folder_and_zip(&workshop, "check", "1 of 1 level passed");
    workshop.write("../lone/it.lua", "print(require 'kit')");
    workshop.write("../lone/kit/init.lua", "return 'beside it'");
    workshop.run(&["graph", "../lone/it.lua"]).expect(0, "beside it");
}

#[test]
fn names_load_however_their_accents_are_stored() {
    for (stored, typed) in [("cafe\u{301}", "caf\u{e9}"), ("caf\u{e9}", "cafe\u{301}")] {
        let workshop = Workshop::new();
        let level = format!("require '{typed}.{typed}' scene.load '{typed}' {BRIDGE}");
        workshop.write(&format!("scripts/levels/{stored}.lua"), level);
        workshop.write(&format!("scripts/{stored}/{stored}.lua"), "");
        workshop.write(&format!("scenes/{stored}.toml"), "");
        workshop.write(&format!("sounds/{stored}.ogg"), crate::sounds::SECOND);
        workshop.write("scripts/levels/order.txt", typed);
        let plays = format!("scenario('it', '{typed}', function(game) game:eval 'sound.play \"{typed}\"' end)");
        workshop.write("tests/scenarios/it.lua", plays);
        in_folder_and_zip(&workshop, "test", "1 passed");
    }
}

#[test]
fn pack_judges_the_zip_and_not_the_folder() {
    let workshop = Workshop::with(&format!("scene.load '.draft' {BRIDGE}"));
    workshop.write("scenes/.draft.toml", "");
    workshop.run(&["check"]).expect(0, "1 of 1");
    workshop.run(&["pack"]).expect(1, "unknown scene `.draft`").expect(1, "a file that a zip does not take");
    assert!(!workshop.path("pack.zip").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn pack_refuses_names_that_would_break_on_another_system() {
    for (paths, why) in [
        (&["scenes/aux.toml"][..], "scenes/aux.toml: Windows cannot"),
        (&["scripts/COM1/a.lua"], "scripts/COM1: Windows cannot"),
        (&["scripts/why?.lua"], "why?.lua: Windows cannot"),
        (&["scripts/end./a.lua"], "scripts/end.: Windows cannot"),
        (&["scenes/A.toml", "scenes/a.toml"], "scenes/A.toml and scenes/a.toml differ only"),
        (&["scripts/Kit/a.lua", "scripts/kit/b.lua"], "scripts/Kit and scripts/kit differ only"),
        (&["scenes/e\u{301}.toml", "scenes/\u{e9}.toml"], "differ only"),
    ] {
        let workshop = Workshop::with(BRIDGE);
        paths.iter().for_each(|path| workshop.write(path, ""));
        workshop.run(&["pack"]).expect(1, why);
        assert!(!workshop.path("pack.zip").exists());
    }
}

#[test]
fn a_compression_that_is_not_supported_is_named() {
    for (method, name) in [(9, "Deflate64"), (12, "Bzip2"), (14, "Lzma"), (93, "Zstd")] {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        zip.start_file(LEVEL, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(BRIDGE.as_bytes()).unwrap();
        let mut bytes = zip.finish().unwrap().into_inner();
        let directory = bytes.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
        bytes[8] = method;
        bytes[directory + 10] = method;
        let workshop = Workshop::new();
        workshop.write("it.zip", bytes);
        workshop.run(&["check", "it.zip"]).expect(1, &format!("level.lua: this file is compressed with {name},"));
    }
}

#[test]
fn junit_makes_its_folder_and_tells_errors_from_failures() {
    let workshop = Workshop::with(BRIDGE);
    workshop.write("tests/scenarios/a.lua", scenario("level", "a") + &scenario("level", "b") + &scenario("lost", "a"));
    workshop.write("tests/scenarios/b.lua", "(");
    workshop.run(&["test", "--junit", "out/deep/report.xml"]).expect(1, "1 passed, 3 failed");
    let report = workshop.read("out/deep/report.xml");
    assert!(report.contains(r#"<testsuites tests="4" failures="1" errors="2">"#), "{report}");
    assert!(report.contains(r#"a.lua" tests="3" failures="1" errors="1">"#), "{report}");
    assert_eq!((report.matches("<failure ").count(), report.matches("<error ").count()), (1, 2));
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::{FileTypeExt, symlink};

    use super::*;

    #[test]
    fn a_linked_folder_is_followed_inside_the_pack_and_refused_outside() {
        let workshop = Workshop::with(&format!("require 'kit.doors' {BRIDGE}"));
        workshop.write("shared/kit/doors.lua", "");
        workshop.write("shared/more/two.lua", format!("require 'kit.doors' {BRIDGE}"));
        workshop.write("tests/scenarios/it.lua", scenario("more/two", "a"));
        for (target, link) in [
            ("../shared/kit", "scripts/kit"),
            ("../../shared/more", "scripts/levels/more"),
            (".", "scripts/levels/here"),
            ("../..", "scripts/levels/root"),
            ("../../scripts/levels", "shared/more/back"),
            ("circle", "scripts/levels/circle"),
            ("nowhere", "scripts/levels/.#level.lua"),
        ] {
            symlink(target, workshop.path(link)).unwrap();
        }
        in_folder_and_zip(&workshop, "check", "2 of 2 levels passed");
        workshop.run(&["check", "scripts/levels/more/two.lua"]).expect(0, "more/two: solved");

        workshop.write("../outside/secret.lua", "");
        symlink("../../../outside", workshop.path("tests/scenarios/out")).unwrap();
        for command in ["test", "pack"] {
            workshop.run(&[command]).expect(1, "scenarios/out: this link leads outside the pack");
        }
    }

    #[test]
    fn output_goes_through_a_link_a_pipe_or_a_stream() {
        let workshop = Workshop::with(BRIDGE);
        workshop.write("tests/scenarios/it.lua", scenario("level", "a"));
        let kind = |path| workshop.path(path).symlink_metadata().unwrap().file_type();

        workshop.write("out/old.xml", "old");
        for (link, target) in [("to_old", "out/old.xml"), ("to_new", "out/new.xml")] {
            symlink(target, workshop.path(link)).unwrap();
            workshop.run(&["test", "--junit", link]).expect(0, "1 passed");
            assert!(kind(link).is_symlink() && workshop.read(target).contains("<testsuites"));
        }
        symlink("out/real.zip", workshop.path("link.zip")).unwrap();
        workshop.run(&["pack", "-o", "link.zip"]).expect(0, "wrote");
        assert!(kind("link.zip").is_symlink() && kind("out/real.zip").is_file());
        symlink("circle", workshop.path("circle")).unwrap();
        workshop.run(&["test", "--junit", "circle"]).expect(1, "circle: this link leads round");

        let pipe = workshop.path("pipe");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let reader = std::thread::spawn(move || std::fs::read_to_string(pipe).unwrap());
        workshop.run(&["test", "--junit", "pipe"]).expect(0, "1 passed");
        assert!(kind("pipe").is_fifo() && reader.join().unwrap().contains("<testsuites"));

        let log = std::fs::File::create(workshop.path("log")).unwrap();
        assert!(workshop.command(&["test", "--junit", "log"]).stdout(log).status().unwrap().success());
        assert!(["ok", "<testsuites", "1 passed"].iter().all(|words| workshop.read("log").contains(words)));
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_zip_has_the_levels_of_its_folder_in_the_same_order(
        levels in prop::collection::btree_set("([ab012]{1,2}/){0,2}[a0129_ 關-]{1,4}", 1..40),
    ) {
        let workshop = with_levels(&levels.iter().map(String::as_str).collect::<Vec<_>>());
        let zipped = tribar::pack::Zipped::of(&workshop.path("").canonicalize().unwrap()).unwrap();
        workshop.write("../it.zip", zipped.bytes);
        let mut found = names(&workshop, "");
        prop_assert_eq!(&found, &names(&workshop, "../it.zip"));
        found.sort();
        prop_assert!(found.iter().eq(&levels));
    }
}

#[test]
fn progress_follows_a_packs_id_into_another_folder_and_into_its_zip() {
    let workshop = with_levels(&["level"]);
    let progress =
        |pack: &str| Progress::of(&Pack::at(&workshop.path(pack)).unwrap(), &workshop.path("../data")).unwrap();
    progress("").win("level").unwrap();
    workshop.write("pack.toml", "\u{feff}title = 'Tides'\r\nid = 'tides'\r\n");
    assert!(progress("").is_won("level"));
    workshop.run(&["pack", "-o", "../it.zip"]).expect(0, "wrote");
    for (folder, id) in [("moved", "Tides"), ("other", "ebbs")] {
        workshop.write(&format!("../{folder}/{LEVEL}"), BRIDGE);
        workshop.write(&format!("../{folder}/pack.toml"), format!("id = '{id}'"));
    }
    assert_eq!(["../it.zip", "../moved", "../other"].map(|pack| progress(pack).is_won("level")), [true, true, false]);
}

#[test]
fn new_packs_have_ids_of_their_own_and_a_wrong_manifest_is_located() {
    let workshop = Workshop::new();
    let [first, second] = ["one \"1\"", "two"].map(|folder| {
        workshop.run(&["new", folder]).expect(0, "pack.toml");
        Pack::at(&workshop.path(folder)).unwrap().manifest().unwrap()
    });
    assert_eq!(first.title.unwrap().0, "one \"1\"");
    assert_ne!(first.id.unwrap().0, second.id.unwrap().0);
    workshop.write("two/pack.toml", "title = 'Two'\nautor = 'Me'");
    workshop.run(&["check", "two"]).expect(1, "pack.toml:2: unknown key `autor`; did you mean `author`?");
}

#[test]
fn a_level_that_the_order_leaves_out_is_noted_as_a_draft() {
    let workshop = with_levels(&["done", "sketch"]);
    workshop.write("scripts/levels/order.txt", "done");
    let report = workshop.run(&["check", "--json", "--strict"]).expect(0, "").json();
    let is_a_draft = |level: usize| report["levels"][level]["findings"].to_string().contains("\"draft\"");
    assert_eq!([is_a_draft(0), is_a_draft(1)], [false, true]);
}
