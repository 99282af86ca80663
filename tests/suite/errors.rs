//! Broken levels and their messages. In `tests/broken/`, `--> words` marks the line at fault.

use proptest::prelude::*;
use tribar::game::Blueprint;
use tribar::pack::Pack;
use tribar::verify::check::{Severity, check};
use tribar::verify::solver::Effort;

use crate::support::{BRIDGE, Driven, LEVEL, Workshop, repository, seeded};

#[test]
fn each_broken_level_gives_its_line_and_message() {
    let (levels, mut wrong) = (Pack::at(&repository().join("tests/broken")).unwrap().levels().unwrap(), Vec::new());
    assert!(levels.len() > 20);
    for level in levels {
        let marked = ["lua", "toml"].into_iter().find_map(|extension| {
            let file = format!("{}.{extension}", level.name());
            let text = std::fs::read_to_string(repository().join("tests/broken").join(&file)).ok()?;
            text.lines().zip(1..).find_map(|(line, number)| {
                Some((format!("{file}:{number}"), line.to_owned(), line.split_once("--> ")?.1.to_owned()))
            })
        });
        let (place, line, words) = marked.unwrap();
        let findings = check(&Blueprint::new(&level), Effort::default()).findings;
        let fault = &findings.iter().find(|finding| finding.severity == Severity::Error).unwrap().fault;
        let site = &fault.sites[0];
        if !site.to_string().ends_with(&place)
            || !fault.message.contains(&words)
            || !line.starts_with(site.text.trim_end_matches('…'))
        {
            wrong.push(format!("wanted {place}: {words}\n   got {fault}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

const MECHANISMS: [(&str, &str); 22] = [
    (
        "rotator",
        "part = 'spare', axis = '+y', stops = { 0, 1 }, start = 1, name = 'n', speed = 1, crank = { 0, 0, 0 }, links = {}",
    ),
    (
        "slider",
        "part = 'spare', axis = '+y', stops = { 0, 1 }, start = 1, name = 'n', speed = 1, grip = { 0, 0, 0 }, with = {}",
    ),
    ("activator", "mechanism = bridge, when = level.outcome and function() end"),
    ("trigger", "at = 'b', mode = 'hold', actor = player, name = 'n', on_change = print"),
    ("plate", "at = 'b', mode = 'hold', actor = player, name = 'n', on_change = print, color = 'trim'"),
    ("door", "a = 'b', b = 'e', walls = { '-x' }, when = function() end, one_way = true, color = 'trim'"),
    ("bird", "at = 'e', name = 'n', facing = '-x', turn_at = { 'b' }, speed = 1, color = 'trim'"),
    ("totem", "at = 'e', name = 'n', height = 1, regions = { 'goal' }, color = 'trim'"),
    ("companion", "at = 'e', name = 'n', mirror = 'x', color = 'trim'"),
    ("umpire", "win = function() end, lose = function() end, time_limit = 5, too_late = 'n'"),
    ("water", "from = 'a', channels = { 'b' }, when = function() end, name = 'n'"),
    ("crate", "at = 'e', name = 'n', color = 'trim'"),
    ("beam", "from = 'b', toward = '+x', mirrors = {}, reach = 3, when = function() end, name = 'n'"),
    ("item", "at = 'e', name = 'n', model = 'star', color = 'trim'"),
    ("character", "at = 'e', name = 'n', model = 'bird', color = 'trim', facing = '-x'"),
    ("viewpoint", "name = 'n', axis = '+y', stops = { 0, 1 }, start = 1"),
    ("hole", "at = 'e'"),
    ("pad", "at = 'e', height = 2, distance = 2"),
    ("gap", "a = 'b', b = 'e'"),
    ("box", "lids = { { part = 'spare', interior = 'bridge', axis = '+x' } }"),
    ("twist", "a = 'b', b = scene.node { at = { 4, 0, 0 }, face = '+z' }, color = 'trim'"),
    (
        "speaker",
        "name = 'n', at = 'e', says = 'a', again = 'b', asks = 'c', answers = { { 'd' } }, from = { 'b' }, facing = '-x'",
    ),
];

const VALUES: [&str; 22] = [
    "nil",
    "true",
    "0",
    "-1",
    "2.5",
    "1e300",
    "0/0",
    "math.mininteger",
    "''",
    "'b'",
    "'+x'",
    "'\\255'",
    "{}",
    "{ 1, 2, 3 }",
    "{ { {} } }",
    "{ name = 'x', at = 'e' }",
    "print",
    "player",
    "scene.node 'b'",
    "bridge.joint",
    "bridge.control",
    "camera",
];

#[test]
fn a_wrong_option_to_any_mechanism_blames_the_modders_line() {
    let prelude =
        format!("{BRIDGE}scene.add {{ parts = {{ spare = {{ blocks = {{ {{ at = {{ 0, 0, 9 }} }} }} }} }} }}\n");
    let workshop = Workshop::new();
    for (name, options) in MECHANISMS {
        let load = |change: &str| {
            workshop.write(
                LEVEL,
                format!("{prelude}local options = {{ {options} }}; {change}\nrequire 'mechanisms.{name}'(options)"),
            );
            workshop.load().err()
        };
        assert_eq!(load(""), None, "{name}");
        assert!(
            load("options.colour = 1")
                .unwrap()
                .headline()
                .contains(&format!("level.lua:13: {name}: unknown option `colour`"))
        );
        let keys = options.split(", ").filter_map(|option| Some(option.split_once(" = ")?.0));
        for change in keys.flat_map(|key| {
            ["-2.5", "'?'", "{ '?' }", "{ { 1 } }", "camera"].map(|value| format!("options.{key} = {value}"))
        }) {
            let Some(fault) = load(&change) else { continue };
            assert!(
                fault.sites[0].to_string().ends_with("level.lua:13") && !fault.message.starts_with("attempt to"),
                "{name}, {change}: {fault}"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn wrong_arguments_to_every_binding_give_located_errors(seed: u64) {
        let things = "local of = { node = scene.node 'b', part = bridge.part, joint = bridge.joint, control = bridge.control,
            actor = player, prop = scene.prop { name = 'p' }, timer = level.timer 't' }";
        let (workshop, mut random) = (Workshop::with(BRIDGE), fastrand::Rng::with_seed(seed));
        for binding in workshop.game().script().binding_names() {
            let (owner, member) = binding.split_once('.').unwrap();
            let arguments: Vec<_> = (0..random.usize(..4)).map(|_| VALUES[random.usize(..VALUES.len())]).collect();
            let callee = if things.contains(&format!("{owner} =")) { format!("of.{owner}:{member}") } else { binding.clone() };
            let call = format!("{callee}({})", arguments.join(", "));
            workshop.write(LEVEL, format!("{BRIDGE}{things}\n{call}"));
            match workshop.load() {
                Ok(mut game) => game.wait(100),
                Err(fault) => prop_assert!(fault.sites[0].line == 13, "{}: {}", call, fault),
            }
        }
    }
}

#[test]
fn the_console_sees_the_levels_locals_and_cannot_break_its_rules() {
    let mut game =
        Workshop::with(&format!("{BRIDGE} local fixed = {{ 1 }} level.on('x', function() return fixed end)")).game();
    assert_eq!(game.ask("bridge.control:value() + 1, { a = player }"), "1\t{ a = player }");
    assert!(game.ask("fixed[1] = 2").contains("`fixed[1]` was changed during play"));
    assert_eq!(game.ask("fixed"), "{ 1 }");
    assert_eq!(game.ask("scene.nod 'a'"), "console:1: scene: unknown name `nod`; did you mean `node`?");
}
