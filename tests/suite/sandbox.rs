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
        assert_refused(&format!("assert({name} == nil) {name}()"), &format!("`{name}` is not available"));
    }
    assert_refused("string.dump(print)", "`string.dump` is not available");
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

#[test]
fn a_library_can_look_for_what_other_luas_have_but_a_misspelt_name_is_an_error() {
    let mut game = Workshop::with(
        "local unpack, load, angle = unpack or table.unpack, loadstring or load, math.atan2 or math.atan
         local has_ffi = jit and true or pcall(require, 'ffi')
         Shelf = Shelf or { count = 2 }",
    )
    .game();
    assert_eq!(game.ask("unpack { 1 }, load, angle(0, 1), has_ffi, Shelf.count"), "1\tnil\t0.0\tfalse\t2");
    assert_refused("if levle then end", "did you mean `level`");
    assert_refused("local shelf = Shelf or {}", "unknown global `Shelf`");
    assert_refused("local floor = math.flor or error", "did you mean `floor`");
    assert_refused("unpack { 1 }", "`unpack` is not available: a level is Lua 5.4");
    assert_refused("math.atan2(1, 1)", "`math.atan2` is not available");
}

#[test]
fn a_library_can_add_to_the_standard_ones_while_it_loads() {
    let mut game =
        Workshop::with("function math.half(x) return x / 2 end function string.twice(s) return s .. s end").game();
    assert_eq!(game.ask("math.half(3), ('ab'):twice(), string.twice 'c'"), "1.5\tabab\tcc");
    assert!(game.ask("math.half = print").contains("`math.half` was changed during play"));
    assert_eq!(game.ask("math.half(1)"), "0.5");
    assert_refused("function level.extra() end", "`level` cannot be changed");
}

#[test]
fn weak_tables_hold_on_and_objects_are_walked_in_the_order_of_their_making() {
    let mut game = Workshop::with(
        "local children, names = setmetatable({}, { __mode = 'k' }), {}
         for i = 1, 50 do children[setmetatable({ i }, {})] = true end
         for i = 1, 100000 do local _ = { i } end
         for child in pairs(children) do names[#names + 1] = child[1] end
         local sealed = setmetatable({}, { __metatable = 'no', __pairs = function() return ipairs { 'x' } end })",
    )
    .game();
    let in_order: Vec<_> = (1..=50).map(|number| number.to_string()).collect();
    assert_eq!(game.ask("table.concat(names, ' ')"), in_order.join(" "));
    assert_eq!(game.ask("for _, value in pairs(sealed) do print(value) end"), "x");
    assert_refused("pairs { [{}] = 1, [{}] = 2 }", "has no order");
}

#[test]
fn an_iterator_that_play_would_advance_is_named() {
    for iterator in ["('one two'):gmatch '%a+'", "pairs { a = 1, b = 2 }"] {
        let level =
            format!("local word = {iterator}\nlevel.control {{ name = 'say' }}:on('use', function() word() end)");
        let mut game = Workshop::with(&level).game();
        game.make(&[tap("say")]);
        let said = game.said();
        assert!(said[0].contains("level.lua:2: `word` was changed during play"), "{said:?}");
    }
}

#[test]
fn each_scenario_has_the_same_random_numbers_which_are_not_its_levels() {
    let workshop = Workshop::with("");
    workshop.write(
        "tests/scenarios/dice.lua",
        "for i = 1, 2 do scenario('roll ' .. i, 'level', function(game)
           print('mine', math.random(1000000))
           game:eval 'print(\"its\", math.random(1000000))'
           math.randomseed(i)
           print('seeded', math.random(1000000))
         end) end",
    );
    let out = workshop.run(&["test"]).expect(0, "2 passed").out;
    let rolls = |whose: &str| out.lines().filter_map(|line| line.strip_prefix(whose)).collect::<Vec<_>>();
    assert_eq!([rolls("mine")[1], rolls("its")[0], rolls("its")[1]], [rolls("mine")[0]; 3]);
    assert_ne!(rolls("seeded")[0], rolls("seeded")[1]);
}

#[cfg(unix)]
#[test]
fn time_in_which_the_process_stands_still_is_not_held_against_a_script() {
    use std::process::{Command, Stdio};
    use std::thread::sleep;
    use std::time::Duration;

    let workshop = Workshop::with("level.control { name = 'think' }:on('use', function() for _ = 1, 2e7 do end end)");
    workshop.write(
        "tests/scenarios/think.lua",
        "scenario('think', 'level', function(game) for _ = 1, 8 do game:use 'think' end end)",
    );
    let child = workshop.command(&["test"]).stdout(Stdio::null()).spawn().unwrap();
    for (pause, signal) in [(200, "-STOP"), (1500, "-CONT")] {
        sleep(Duration::from_millis(pause));
        assert!(Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap().success());
    }
    assert!(child.wait_with_output().unwrap().status.success());
}
