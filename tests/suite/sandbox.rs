//! A level is a stranger's code: what it cannot reach, how it is stopped, and that it is repeatable.

use crate::support::{BRIDGE, Driven, LEVEL, Workshop, tap, walk};

#[track_caller]
fn assert_refused(level: &str, words: &str) {
    let fault = Workshop::with(level).load().err().unwrap_or_else(|| panic!("`{level}` loaded"));
    assert!(fault.message.contains(words) && fault.sites[0].line > 0, "{level}: {fault}");
}

#[test]
fn nothing_outside_the_pack_can_be_reached() {
    for name in ["io", "os", "load", "loadfile", "dofile", "package", "debug", "coroutine", "collectgarbage"] {
        assert_refused(&format!("return {name}"), "not available");
    }
    assert_refused("return string.dump", "unknown name `dump`");
    assert_refused("('').dump(print)", "attempt to call a nil value");
    let workshop = Workshop::with("");
    workshop.write("../secret.lua", "return 'the secret'");
    workshop.write("../secret.toml", "the secret");
    let absolute = workshop.path("../secret").display().to_string();
    let mut attempts = vec![
        "require '../../secret'".into(),
        "scene.load '../../secret'".into(),
        format!("require [[{absolute}]]"),
        format!("scene.load [[{absolute}]]"),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(workshop.path("../secret.lua"), workshop.path("scripts/link.lua")).unwrap();
        std::os::unix::fs::symlink(workshop.path(".."), workshop.path("scenes")).unwrap();
        attempts.extend(["require 'link'".into(), "scene.load 'secret'".into()]);
    }
    for attempt in attempts {
        workshop.write(LEVEL, &attempt);
        let fault = workshop.load().err().unwrap().to_string();
        assert!(
            !fault.contains("the secret")
                && (fault.contains("outside the pack") || fault.contains("not a module's name")),
            "{attempt}: {fault}"
        );
    }
}

#[test]
fn bytecode_does_not_load() {
    assert_refused("\u{1b}LuaT", "binary chunk");
}

#[test]
fn runaway_scripts_end_in_a_located_error() {
    let slow = [
        "repeat until false",
        "while true do pcall(function() while true do end end) end",
        "while true do xpcall(error, function() while true do end end) end",
        "string.find(('a'):rep(40), ('a*'):rep(40) .. 'b')",
        "(''):rep(1 << 60)",
        "table.move({}, 1, 1 << 50, 2)",
        "table.insert(setmetatable({}, { __len = function() return 1 << 50 end }), 1, 1)",
        "table.sort({ 1, 2 }, function() while true do end end)",
    ];
    slow.into_iter().for_each(|level| assert_refused(level, "ran too long"));
    assert_refused("local s = 'x' while true do s = s .. s end", "out of memory");
    assert_refused("setmetatable({}, { __gc = print })", "cannot use __gc");
    assert_refused(
        "local t = setmetatable({}, {}) getmetatable(t).__index = function(_, k) return t[k] end return t.x",
        "stack overflow",
    );
}

#[test]
fn a_runaway_handler_leaves_the_game_playable() {
    let mut game = Workshop::with(&format!(
        "{BRIDGE} level.control {{ name = 'spin' }}:on('use', function() while true do end end)"
    ))
    .game();
    game.make(&[tap("spin"), walk("e")]);
    assert!(game.said()[0].contains("level.lua:11: this ran too long"));
    assert_eq!(game.at(), "e");
}

#[test]
fn limits_are_refused_by_name() {
    assert_refused(
        "scene.add { blocks = { { from = { 0, 0, 0 }, to = { 9999, 9999, 9999 } } } }",
        "too many blocks: the limit is 2000000",
    );
    assert_refused("scene.add { blocks = { { at = { 0, 0, 100001 } } } }", "the limit is ±100000");
    assert_refused("local a = action.delay(1) for _ = 1, 99 do a = action.sequence { a } end", "the limit is 64");
    assert_refused("level.on('e', function() level.emit 'e' end) level.emit 'e'", "too many events in one tick");
    let workshop = Workshop::with("");
    std::fs::File::create(workshop.path(LEVEL)).unwrap().set_len(65 << 20).unwrap();
    assert!(workshop.load().err().unwrap().message.contains("too large: the limit is 64 MiB"));
}

#[test]
fn every_process_prints_the_same() {
    let workshop = Workshop::with(
        "local t = { 'x', zebra = 1, ant = 2, mole = 3, [10] = 4, [true] = 5 }
         local keys = {}
         for key in pairs(t) do keys[#keys + 1] = tostring(key) end
         print(table.concat(keys, ' '), next(t, 'ant'))
         local ties = {}
         for i = 1, 200 do ties[i] = { i % 2, i } end
         table.sort(ties, function(a, b) return a[1] < b[1] end)
         print(ties[1][2], ties[100][2], ties[101][2], {}, print, ('%s'):format(t))
         print(math.random(1000000), math.random())",
    );
    let first = workshop
        .run(&["graph", "level"])
        .expect(0, "1 10 ant mole zebra true\tmole\t3\n2\t200\t1\ttable\tfunction\ttable\n");
    assert_eq!(first.out, workshop.run(&["graph", "level"]).out);
}

#[test]
fn a_levels_text_cannot_drive_the_terminal() {
    let ran =
        Workshop::with("print '\\27[2J' error '\\27]0;title\\7'").run(&["graph", "level"]).expect(1, "\\u{1b}]0;title");
    assert!(!(ran.out + &ran.err).contains('\u{1b}'));
}

#[test]
fn ordinary_lua_works_as_it_does_elsewhere() {
    let mut game = Workshop::with("local state = level.state { 1 }").game();
    let cases = [
        ("setmetatable({ 2 }, getmetatable(state)), ('abc').name", "{ 2 }\tnil"),
        ("for key in pairs(setmetatable({}, { __pairs = function() return ipairs { 7 } end })) do print(key) end", "1"),
        (
            "pairs(math)() == 'abs', math.type(math.random(0)), math.random(1, math.maxinteger) > 0",
            "true\tinteger\ttrue",
        ),
    ];
    for (code, printed) in cases {
        assert_eq!(game.ask(code), printed);
    }
    assert_refused("print 'a clue' error 'oops'", "printed: a clue");
}
