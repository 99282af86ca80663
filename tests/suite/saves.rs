//! Saved games.

use std::path::PathBuf;

use tribar::game::Progress;

use crate::support::{BRIDGE, Driven, LEVEL, Workshop, repository, set, walk};

fn saved_on_the_bridge() -> (Workshop, Progress, PathBuf) {
    let workshop = Workshop::with(BRIDGE);
    let (mut game, progress) = (workshop.game(), Progress::of(&workshop.level().pack, &workshop.path("../data")));
    game.make(&[set("bridge", 1), walk("middle")]);
    progress.save("level", &game.place()).unwrap();
    let folder = std::fs::read_dir(workshop.path("../data/saves")).unwrap().next().unwrap().unwrap().path();
    (workshop, progress, folder)
}

#[test]
fn a_save_opens_after_its_level_was_edited() {
    let (workshop, progress, _) = saved_on_the_bridge();
    workshop.edit(LEVEL, "blocks = { { from = { 0, 0, 0 }", "blocks = { { at = { 0, 0, 7 } }, { from = { -3, 0, 0 }");
    let mut game = workshop.game();
    game.resume(progress.place("level").unwrap().unwrap());
    assert_eq!((game.at(), game.ask("bridge.joint:position()")), ("middle".into(), "1".into()));
}

#[test]
fn a_damaged_or_newer_save_is_kept_aside_and_costs_no_won_level() {
    type Damage = fn(String) -> String;
    let damages: [(Damage, &str); 4] = [
        (|text| text[..text.len() / 2].into(), "is damaged"),
        (|text| text.replace("\"stood\":1", "\"stood\":2"), "is damaged"),
        (|_| String::new(), "is damaged"),
        (|text| text.replace("\"format\":1", "\"format\":2"), "newer Tribar"),
    ];
    for (damage, words) in damages {
        let (workshop, progress, folder) = saved_on_the_bridge();
        progress.win("other").unwrap();
        let damaged = damage(std::fs::read_to_string(folder.join("level.json")).unwrap());
        std::fs::write(folder.join("level.json"), &damaged).unwrap();
        let message = progress.save("level", &workshop.game().place()).unwrap_err().message;
        assert!(message.contains(words), "{message}");
        assert_eq!(std::fs::read_to_string(message.split_once("kept as ").unwrap().1).unwrap(), damaged);
        assert!(progress.place("level").unwrap().is_some() && progress.is_won("other"));
    }
}

#[test]
fn two_copies_lose_nothing_of_each_other() {
    let (workshop, progress, _) = saved_on_the_bridge();
    let place = workshop.game().place();
    std::thread::scope(|scope| {
        for copy in 0..2 {
            let (progress, place) = (&progress, &place);
            scope.spawn(move || {
                (0..20).for_each(|level| {
                    progress.save("level", place).and(progress.win(&format!("{copy}-{level}"))).unwrap()
                })
            });
        }
    });
    assert!((0..40).all(|index| progress.is_won(&format!("{}-{}", index % 2, index / 2))));
}

/// `tests/saves/` has a level, and a save of it in each format that was ever released.
#[test]
fn a_save_in_format_1_opens_whole() {
    let (workshop, progress, folder) = saved_on_the_bridge();
    workshop.write(LEVEL, std::fs::read(repository().join("tests/saves/level.lua")).unwrap());
    std::fs::copy(repository().join("tests/saves/format_1.json"), folder.join("level.json")).unwrap();
    let mut game = workshop.game();
    game.resume(progress.place("level").unwrap().unwrap());
    assert!(game.replayable_moves().is_some());
    assert_eq!(
        game.ask("state.seen, state.name, clock:running(), player:walking(), arm.joint:moving()"),
        "{ b }\t城\ttrue\ttrue\ttrue"
    );
    game.rest();
    assert_eq!((game.said(), game.at()), (vec!["rang\tb".into()], "goal".into()));
}
