//! Tiny seeded levels in which a stride takes two or three ticks, so that every tick can be tried.

use fastrand::Rng;

/// A row of five nodes with the goal at its end, a spur off its second, and an isle.
const NODES: [&str; 7] = ["A", "B", "C", "D", "E", "S", "I"];
const GROUND: &str = "scene.add { blocks = { { from = { 0, 0, 0 }, to = { 2, 0, 0 } }, { at = { 4, 0, 0 } }, { at = { 1, 0, 1 } }, { at = { 0, 0, 9 } } },
  parts = { tile = { blocks = { { at = { 3, 0, 0 } } } }, gate = { blocks = { { at = { 2, 1, -1 } } } } } }
local A, B, C, D, E = scene.node { 0, 0, 0 }, scene.node { 1, 0, 0 }, scene.node { 2, 0, 0 }, scene.node { 3, 0, 0 }, scene.node { 4, 0, 0 }
local S, I = scene.node { 1, 0, 1 }, scene.node { 0, 0, 9 }
local s = level.state { a = false, b = false, shown = false }
local clock, tile = level.timer 'clock', scene.part 'tile'
level.goal(E)
";

/// Whole obstacles that haste may get past, since single lines seldom add up to one. The last three need no other joint.
const OBSTACLES: [&str; 11] = [
    "NEAR:on('enter', function() clock:start(TIME + TIME) end) graph.cut(C, D, { when = function() return not clock:running() end })",
    "NEAR:on('enter', function() s.a = true action.run(action.sequence { action.delay(TIME), action.emit 'shut' }, { name = 'shut' }) end)
     level.on('shut', function() s.a = false end) graph.cut(C, D, { when = function() return not s.a end })",
    "local flood = level.timer('flood', { deadline = true }) NEAR:on('enter', function() flood:start(TIME + TIME) end)
     flood:on('done', function() if p:node() == NODE then s.a = not s.a else level.lose() end end)
     graph.cut(C, D, { when = function() return not s.a end })",
    "B:on('enter', function() p:walk(NODE) end) NODE:on('enter', function() if p:node() ~= B then level.lose() end end)",
    "B:on('enter', function() p:walk(A) end) graph.link(A, S, { travel = 'jump' }) S:on('enter', function() p:walk(B) end) graph.link(B, I)",
    "local bell = level.control { name = 'bell' } bell:allow(function() return p:node() == B end)
     bell:on('use', function() action.run(action.sequence { action.delay(TIME), action.emit 'peal', action.delay(TIME) }, { block = true }) end)
     level.on('peal', function() s.b = p:node() ~= B end) graph.cut(C, D, { when = function() return not s.b end })",
    "local bell = level.control { name = 'bell' } bell:allow(function() return p:node() == B end)
     bell:on('use', function() s.b = not s.b end)
     graph.cut(B, C, { when = function() return s.b end }) graph.cut(C, D, { when = function() return not s.b end })",
    "level.control { name = 'bell' }:on('use', function() s.b = not s.b end) tile:when(function() return s.b == (p:node() == D) end)",
    "B:on('enter', function() s.a = true end)
     scene.part('gate'):rail('+z'):follow('position', function() return s.a and 1 or 0 end, { time = TIME + TIME })",
    "local gate = scene.part('gate'):rail '-z' NEAR:on('enter', function() s.a = true end)
     gate:follow('position', function() return s.a and 1 or 0 end, { time = TIME + TIME })
     graph.cut(C, D, { when = function() return not gate:moving() end })",
    "local gate = scene.part('gate'):rail '-z' NEAR:on('enter', function() s.a = true end)
     gate:follow('position', function() return s.a and 1 or 0 end, { time = TIME + TIME })
     gate:on('rest', function() s.b = true end) graph.cut(C, D, { when = function() return s.b or not s.a end })",
];

struct Writer {
    random: Rng,
    /// Whether timers, scripted walks and the like may appear. Without them, the solver's shortcuts are tried more.
    is_lively: bool,
    has_a_joint: bool,
}

impl Writer {
    fn pick(&mut self, calm: &[&str], lively: &[&str]) -> String {
        let choices = [calm, if self.is_lively { lively } else { &[] }].concat();
        let mut text = choices[self.random.usize(..choices.len())].to_owned();
        while ["NODE", "NEAR", "FLAG", "TIME"].iter().any(|word| text.contains(word)) {
            text = text.replacen("NEAR", ["B", "S"][self.random.usize(..2)], 1);
            text = text.replacen("NODE", NODES[self.random.usize(..NODES.len())], 1);
            text = text.replacen("FLAG", ["s.a", "s.b"][self.random.usize(..2)], 1);
            text = text.replacen("TIME", &format!("{} / 60", self.random.u32(1..7)), 1);
        }
        text
    }

    fn condition(&mut self) -> String {
        let calm = [
            "FLAG",
            "FLAG",
            "not FLAG",
            "not FLAG",
            "p:node() == NODE",
            "p:node() ~= NODE",
            "#NODE:actors() > 0",
            "#tile:actors() == 0",
        ];
        let lively = [
            "clock:running()",
            "not clock:running()",
            "p:walking()",
            "not p:walking()",
            "p:facing() == '-x'",
            "clock:left() > 0.04",
        ];
        let joint = ["joint:moving()", "joint:position() == 0"];
        let mut one = || match self.has_a_joint && self.is_lively && self.random.u8(..8) == 0 {
            true => self.pick(&joint, &[]),
            false => self.pick(&calm, &lively),
        };
        let (first, second) = (one(), one());
        if self.random.u8(..3) == 0 { format!("{first} and {second}") } else { first }
    }

    fn deed(&mut self) -> String {
        let calm = [
            "FLAG = true",
            "FLAG = true",
            "FLAG = false",
            "s.a = not s.a",
            "s.b = not s.b",
            "s.a, s.b = s.b, not s.a",
            "p:place(NODE)",
            "s.shown = not s.shown",
            "sound.play 'tap'",
            "math.randomseed(s.a and 1 or 2) FLAG = math.random(2) == 1",
        ];
        let lively = [
            "clock:start(TIME)",
            "clock:start(TIME)",
            "p:walk(NODE)",
            "p:stop()",
            "level.lose()",
            "action.run(action.sequence { action.delay(TIME), action.emit 'later' }, { name = 'run' })",
            "action.run(action.sequence { action.delay(TIME), action.emit 'later' }, { name = 'run', block = true })",
        ];
        let deed = self.pick(&calm, &lively);
        if self.random.u8(..3) == 0 { format!("if {} then {deed} end", self.condition()) } else { deed }
    }

    /// Fills in the conditions and deeds of a line.
    fn line(&mut self, calm: &[&str], lively: &[&str]) -> String {
        let mut text = self.pick(calm, lively);
        while text.contains("RULE") || text.contains("DEED") {
            text = text.replacen("RULE", &format!("function() return {} end", self.condition()), 1);
            text = text.replacen("DEED", &format!("function() {} end", self.deed()), 1);
        }
        text + "\n"
    }
}

pub fn tiny_level(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let mut writer = Writer { is_lively: random.bool(), has_a_joint: random.u8(..3) == 0, random };
    let mut text =
        format!("{GROUND}local p = level.player {{ at = A, speed = {} }}\n", [20, 30][writer.random.usize(..2)]);
    if writer.has_a_joint {
        text += &writer.line(&["local joint = tile:rail '+z'", "local joint = scene.part('gate'):rail '+z'"], &[]);
        text += &writer.line(
            &[
                "local grip = level.control { name = 'grip', drag = joint, values = { 0, 1 }, start = 1 }
                 joint:follow('position', function() return grip:value() end, { time = 1 / 60 }) grip:allow(RULE)",
                "local holds = RULE joint:follow('position', function() return holds() and 1 or 0 end, { time = 1 / 60 })",
                "joint:follow('position', function() return FLAG and 1 or 0 end, { time = 0.1, ease = 'linear' })",
            ],
            &[],
        );
    }
    for control in 0..writer.random.u8(..3) {
        text += &format!("local control = level.control {{ name = 'c{control}' }}\n");
        text += &writer.line(&["control:on('use', DEED)"], &[]);
        text += &writer.line(&["", "control:allow(RULE)", "control:allow(RULE)"], &[]);
    }
    text += &match writer.random.bool() {
        true => writer.line(&OBSTACLES[..if writer.has_a_joint { 8 } else { 11 }], &[]),
        false => writer
            .line(&["graph.cut(B, C, { when = RULE })", "graph.cut(D, E, { when = RULE })", "tile:when(RULE)"], &[]),
    };
    let calm = [
        "NODE:on('enter', DEED)",
        "NODE:on('enter', DEED)",
        "NODE:on('leave', DEED)",
        "graph.cut(C, D, { when = RULE })",
        "graph.cut(A, B, { when = RULE, one_way = true })",
        "graph.link(S, I, { one_way = true, travel = 'jump' })",
        "graph.link(I, C, { when = RULE, travel = 'jump' })",
        "ui.label(function() return s.shown and 'on' end)",
    ];
    let lively = [
        "clock:on('done', DEED)",
        "level.on('later', DEED)",
        "p:on('arrive', DEED)",
        "p:on('step', DEED)",
        "p:on('stop', DEED)",
        "level.lose_when(function() return p:node() == NODE and not p:walking() and FLAG end)",
        "action.run(action.loop(action.sequence { action.delay(TIME), action.emit 'later' }), { name = 'loop' }) level.on('later', DEED)",
    ];
    for _ in 0..writer.random.u8(0..4) {
        text += &writer.line(&calm, &lively);
    }
    let company = [
        "require 'mechanisms.bird' { at = C, speed = 20, turn_at = { B } }",
        "level.control { name = 'mule', drag = level.actor { name = 'mule', at = C, speed = 30 }, values = { B, C, S } }",
    ];
    text + &writer.line(&[""; 6], &company)
}
