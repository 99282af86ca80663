//! Reading and rewriting a level's script.

use tribar::editor::{Effect, LevelText, OptionKind, Wire, WireEnd, modules};
use tribar::game::lua_string;
use tribar::pack::{Files, Pack};

use crate::support::{BRIDGE, Driven, Workshop, walk};

const TEXT: &str = r#"-- My level, naïve
local plate = require "mechanisms.plate" -- first

scene.load 'level'
plate{at='key'} -- terse
local far = plate {
  at = "far", -- the far one
  color = COLORS[1],
}
"#;

fn options(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect()
}

#[test]
fn a_change_touches_only_what_it_is_about() {
    type Change = fn(&LevelText) -> String;
    let cases: [(Change, &[(&str, &str)]); 8] = [
        (|level| level.with_option(0, "at", Some("\"b\"")).unwrap(), &[("'key'", "\"b\"")]),
        (|level| level.with_option(0, "mode", Some("1")).unwrap(), &[("'key'", "'key', mode = 1")]),
        (|level| level.with_option(1, "mode", Some("1")).unwrap(), &[("[1],\n", "[1],\n  mode = 1,\n")]),
        (|level| level.with_option(1, "at", None).unwrap(), &[("at = \"far\", --", "--")]),
        (|level| level.without(0).unwrap(), &[("plate{at='key'} --", "--")]),
        (|level| level.with_landmark(true, "\"far\"").unwrap(), &[("\n}\n", "\n}\nlevel.goal \"far\"\n")]),
        (
            |level| level.with_mechanism(None, "rotator", &options(&[("part", "\"arm\"")])),
            &[
                ("-- first\n", "-- first\nlocal rotator = require \"mechanisms.rotator\"\n"),
                ("\n}\n", "\n}\nrotator { part = \"arm\" }\n"),
            ],
        ),
        (
            |level| level.with_wire(0, &Effect::Appears("arm".into()), None).unwrap(),
            &[("plate{", "local key_plate = plate{"), ("\n}\n", "\n}\nscene.part(\"arm\"):when(key_plate.active)\n")],
        ),
    ];
    for (change, replacements) in cases {
        let expected = replacements.iter().fold(TEXT.to_owned(), |text, (old, new)| text.replace(old, new));
        for ending in ["\n", "\r\n"] {
            assert_eq!(change(&LevelText::read(&TEXT.replace('\n', ending)).unwrap()), expected.replace('\n', ending));
        }
    }
}

#[test]
fn what_is_computed_or_in_use_is_left_alone_and_its_line_is_named() {
    let level = LevelText::read(&format!("{TEXT}print(far.active())\nfor x = 1, 2 do plate {{ at = x }} end")).unwrap();
    assert_eq!(
        level.with_option(1, "color", None).unwrap_err(),
        "`color` is computed, so change it in line 6 of the script"
    );
    assert_eq!(level.without(1).unwrap_err(), "line 10 of the script uses this plate");
    assert!(level.with_wire(2, &Effect::Appears("arm".into()), None).unwrap_err().contains("line 11"));
    assert!(LevelText::read(&"(".repeat(100_000)).is_err());
    assert!(LevelText::read(&format!("local sum = 1{}", "+1".repeat(100_000))).is_ok());
}

/// In each of two rooms: a floor for a plate, a door, and a part.
const ROOMS: &str = "local function yard()
  scene.add { blocks = { { from = { 0, 0, 0 }, to = { 3, 0, 0 } } }, parts = { slab = { blocks = { { at = { 4, 0, 0 } } } } },
    marks = { start = { 0, 0, 0 }, plate = { 1, 0, 0 }, door = { 3, 0, 0 }, slab = { 4, 0, 0 } } }
end
level.room('a', function() yard() end)
level.room('b', function()
  yard()
  return 1 -- unused
end)
level.player { at = 'a/start' }";

#[test]
fn a_wire_works_between_any_rooms_and_in_any_order() {
    for (plates_room, slabs_room, is_named) in
        (0..8).map(|bits| (["a", "b"][bits % 2], ["a", "b"][bits / 2 % 2], bits > 3))
    {
        let read = |text: String| LevelText::read(&text).unwrap();
        let level = read(ROOMS.into());
        let level = read(level.with_mechanism(None, "door", &options(&[("a", "'a/door'"), ("b", "'b/door'")])));
        let mut level = read(level.with_mechanism(Some(plates_room), "plate", &options(&[("at", "'plate'")])));
        if is_named {
            level = read(level.text.replace("  plate {", "  local button = plate {"));
        }
        let level = read(level.with_wire(0, &Effect::Appears("slab".into()), Some(slabs_room)).unwrap());
        let level = read(level.with_wire(0, &Effect::Enables(1), None).unwrap());
        let ends = [WireEnd::Part("slab".into(), Some(slabs_room.into())), WireEnd::Mechanism(1)];
        assert_eq!(level.wires(), ends.map(|to| Wire { from: 0, to }), "{}", level.text);

        let mut game = Workshop::with(&level.text).game();
        let slabs = format!("scene.node('{slabs_room}/door'):neighbor '+x' ~= nil");
        assert_eq!(game.ask(&slabs), "false", "{}", level.text);
        game.jump_to_room(plates_room).unwrap();
        game.make(&[walk(&format!("{plates_room}/plate")), walk("b/start"), walk("a/start")]);
        assert_eq!(game.ask(&slabs), "true", "{}", level.text);
    }
}

#[test]
fn any_name_stays_a_name() {
    for name in ["end", "a\"]]) error('x') --", "城", "1", "scene"] {
        let spelt = lua_string(name);
        let scene = format!(
            "scene.add {{ parts = {{ [ {spelt} ] = {{ blocks = {{ {{ at = {{ 0, 0, 0 }} }} }} }} }},
             blocks = {{ {{ at = {{ 5, 0, 0 }} }} }}, marks = {{ [ {spelt} ] = {{ 5, 0, 0 }} }} }}"
        );
        let level = LevelText::read(&scene).unwrap().with_mechanism(None, "plate", &options(&[("at", &spelt)]));
        let level = LevelText::read(&level).unwrap();
        assert_eq!(level.mechanisms[0].options.get("at").unwrap().text(), Some(name));
        let mut game = Workshop::with(&level.with_wire(0, &Effect::Rises(name.into(), 3), None).unwrap()).game();
        assert_eq!(game.said(), [""; 0]);
    }
}

#[test]
fn our_levels_and_modules_are_read_and_a_packs_own_are_listed() {
    for level in Pack::Builtin.levels().unwrap() {
        let text = Files::new(Pack::Builtin).require(&level.path).unwrap().text.clone();
        assert!(!LevelText::read(&text).unwrap().mechanisms.is_empty(), "{}", level.name());
    }
    let workshop = Workshop::with("");
    workshop.write(
        "scripts/mechanisms/bell.lua",
        "return function(it) level.options('bell', it, { at = 'node', loud = 'boolean?' }) end",
    );
    let listed = modules(&mut Files::new(workshop.level().pack));
    let kinds = |name: &str| {
        let options = listed.iter().find(|module| module.name == name)?.options.as_ref()?;
        Some(options.iter().map(|option| (option.kind, option.is_needed)).take(2).collect::<Vec<_>>())
    };
    assert_eq!(kinds("bell"), Some(vec![(OptionKind::Node, true), (OptionKind::Flag, false)]));
    assert_eq!(kinds("rotator"), Some(vec![(OptionKind::Part, true), (OptionKind::Direction, true)]));
    assert_eq!(kinds("directions"), None);
}

#[test]
fn each_effect_of_a_wire_begins_with_the_step_on_its_plate() {
    let level = format!("{BRIDGE}scene.add {{ parts = {{ slab = {{ blocks = {{ {{ at = {{ 0, 0, 1 }} }} }} }} }} }}");
    let level = LevelText::read(&level).unwrap().with_mechanism(None, "plate", &options(&[("at", "'b'")]));
    let level = LevelText::read(&level).unwrap();
    let is_joined = "scene.node('a'):neighbor '+z' ~= nil";
    for (effect, question, answers) in [
        (Effect::Appears("slab".into()), is_joined, ["false", "true"]),
        (Effect::Vanishes("slab".into()), is_joined, ["true", "false"]),
        (Effect::Rises("slab".into(), -2), "scene.node { 0, 0, 1 }:cell()[2]", ["0", "-2"]),
        (Effect::Unlocks(0), "bridge.control:allowed()", ["false", "true"]),
    ] {
        let mut game = Workshop::with(&level.with_wire(1, &effect, None).unwrap()).game();
        let before = game.ask(question);
        game.make(&[walk("b")]);
        assert_eq!([before, game.ask(question)], answers);
    }
}
