//! Saved games.

use std::path::PathBuf;

use tribar::game::{Game, Progress};
use tribar::pack::Pack;

use crate::play::random_move;
use crate::support::{BRIDGE, Driven, LEVEL, Workshop, repository, set, walk};

fn saved_on_the_bridge() -> (Workshop, Progress, PathBuf) {
    let workshop = Workshop::with(BRIDGE);
    let (mut game, progress) =
        (workshop.game(), Progress::of(&workshop.level().pack, &workshop.path("../data")).unwrap());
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
        (|text| text.replace("\"format\":2", "\"format\":3"), "newer Tribar"),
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
fn a_save_in_each_format_opens_whole() {
    ["format_1.json", "format_2.json"].into_iter().for_each(opens_whole);
}

fn opens_whole(save: &str) {
    let (workshop, progress, folder) = saved_on_the_bridge();
    workshop.write(LEVEL, std::fs::read(repository().join("tests/saves/level.lua")).unwrap());
    std::fs::copy(repository().join("tests/saves").join(save), folder.join("level.json")).unwrap();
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

/// Colours and speeds whose floats have no short spelling, an action as deep as is allowed, and a rule that reads a clock.
const AWKWARD: &str = "
local lamp, clock = scene.prop { name = 'lamp', model = 'lantern' }, level.timer 'clock'
local state = level.state { third = 1 / 3, odd = { 0 / 0, -0.0, 1 / 0 } }
local deep = action.tween(lamp, { color = 'accent', rotation = { 0.1, 0.2, 0.7 } }, { speed = 0.37, by = true })
for _ = 1, 62 do deep = action.parallel { deep, action.delay(0.01) } end
action.run(deep)
lamp:follow('scale', function() return clock:left() / 7 end)
level.control { name = 'roll' }:on('use', function()
  state.third = state.third * math.random()
  clock:start(3)
  action.run(action.tween(lamp, { position = { math.random(), state.third, 0 } }, { ease = 'elastic_out' }))
end)";

#[test]
fn saving_and_resuming_gives_the_very_same_state_in_every_level() {
    let workshop = Workshop::with(&format!("{BRIDGE}{AWKWARD}"));
    let for_tests = Pack::Lone(repository().join("tests/levels")).levels().unwrap();
    let levels = [Pack::Builtin.levels().unwrap(), for_tests, vec![workshop.level(); 5]].concat();
    let progress = Progress::of(&Pack::Builtin, &workshop.path("../data")).unwrap();
    for (level, seed) in levels.iter().zip(0..) {
        let (mut game, mut random) = (Game::open(level).unwrap(), fastrand::Rng::with_seed(seed));
        for _ in 0..16 {
            // A refused move is a part of play too.
            let _ = game.play(&random_move(&game, &mut random));
            game.wait(random.u32(..50));
            // No hand is on a control when a game is resumed.
            if game.sim().state().held.is_some() {
                continue;
            }
            progress.save("level", &game.place()).unwrap();
            let mut resumed = Game::open(level).unwrap();
            resumed.take_reports();
            resumed.resume(progress.place("level").unwrap().unwrap());
            assert_eq!(resumed.said(), [""; 0], "{}", level.name());
            // What follows must be the same too.
            for ticks in [0, 7] {
                game.wait(ticks);
                resumed.wait(ticks);
                assert_eq!(resumed.sim().state(), game.sim().state(), "{}, {ticks} ticks on", level.name());
            }
        }
    }
}

#[test]
fn a_save_from_before_tables_had_owners_finds_them_by_their_paths() {
    let (workshop, progress, folder) = saved_on_the_bridge();
    workshop.write(LEVEL, std::fs::read(repository().join("tests/saves/gears.lua")).unwrap());
    std::fs::copy(repository().join("tests/saves/format_1_gears.json"), folder.join("level.json")).unwrap();
    let mut game = workshop.game();
    game.resume(progress.place("level").unwrap().unwrap());
    assert_eq!((game.said(), game.ask("state.gear == GEARS.fast, state.gifts")), (vec![], "true\t1".into()));
}
