//! Tiny seeded levels of three rooms, which meddle with one another in every way that the solver must notice.

use fastrand::Rng;

const ROOMS: usize = 3;

/// Each room is a row of three nodes, and an isle. `rooms[n]` hands its things to the others.
const ROOM: &str = "scene.add { blocks = { { at = { 0, 0, 0 } }, { at = { 2, 0, 0 } }, { at = { 0, 0, 9 } } },
    parts = { tile = { blocks = { { at = { 1, 0, 0 } } } } } }
  local A, B, C, I = scene.node { 0, 0, 0 }, scene.node { 1, 0, 0 }, scene.node { 2, 0, 0 }, scene.node { 0, 0, 9 }
  local own, tile, clock = level.state { on = false }, scene.part 'tile', level.timer 'clock'
  local joint = tile:rail '+z'
";

const GRIP: &str = "local grip = level.control { name = 'grip', drag = joint, values = { 0, 1 }, start = BIT }
  joint:follow('position', function() return grip:value() end, { time = 1 / 60 })";

struct Writer {
    random: Rng,
    room: usize,
}

impl Writer {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.usize(..choices.len())]
    }

    /// One of some lines, with its capital words filled in.
    fn line(&mut self, choices: &[&str]) -> String {
        let mut text = self.pick(choices).to_owned();
        let words = ["RULE", "DEED", "HOLDS", "FLAG", "NODE", "OTHER", "BIT"];
        while let Some(word) = words.into_iter().find(|word| text.contains(word)) {
            let other = ((self.room + self.random.usize(1..ROOMS)) % ROOMS).to_string();
            let filling = match word {
                "RULE" => "function() return HOLDS end",
                "HOLDS" => self.pick(&[
                    "FLAG",
                    "FLAG",
                    "not FLAG",
                    "not FLAG",
                    "not FLAG",
                    "level.player():node() == NODE",
                    "level.player():node() ~= NODE",
                    "jointOTHER:position() == 0",
                    "joint:position() == BIT",
                ]),
                "DEED" => self.pick(&[
                    "function() FLAG = true end",
                    "function() FLAG = true end",
                    "function() FLAG = false end",
                    "function() own.on = not own.on end",
                    "function() own.on = not own.on end",
                    "function() shared.on = not shared.on end",
                    "function() FLAG = HOLDS end",
                    "function() level.player():place(NODE) end",
                    "function() level.player():place(entryOTHER) end",
                    "function() level.emit('roomOTHER/bell') end",
                    "function() clock:start(3 / 60) end",
                    "function() clockOTHER:start(1 / 60) end",
                    "function() if HOLDS then level.lose() end end",
                ]),
                "FLAG" => self.pick(&["own.on", "own.on", "own.on", "shared.on", "ownOTHER.on"]),
                "NODE" => self.pick(&["A", "A", "B", "C", "C", "I"]),
                "OTHER" => &other,
                _ => self.pick(&["0", "1"]),
            };
            text = text.replacen(word, filling, 1);
        }
        format!("  {text}\n")
    }

    fn room(&mut self) -> String {
        let mut text = format!("level.room('room{}', function()\n  {ROOM}", self.room);
        text += &self.line(&[
            "",
            "",
            GRIP,
            &format!("{GRIP} grip:allow(RULE)"),
            &format!("{GRIP} grip:allow(function() return level.player():node() == NODE end)"),
            "joint:follow('position', function() return FLAG and 1 or 0 end, { time = 1 / 60 })",
            "tile:when(RULE)",
        ]);
        for control in 0..self.random.u8(..3) {
            text += &self.line(&[
                "NODE:on('enter', DEED)",
                "NODE:on('leave', DEED)",
                &format!("level.control {{ name = 'c{control}' }}:on('use', DEED)"),
                &format!("local c = level.control {{ name = 'c{control}' }} c:on('use', DEED) c:allow(RULE)"),
                "graph.cut(B, C, { when = RULE })",
                "graph.cut(C, B, { when = RULE, one_way = true })",
                "level.on('bell', DEED)",
                "clock:on('done', DEED)",
                "joint:on('rest', DEED)",
                "level.watch(RULE, DEED)",
                &format!(
                    "local ask = action.ask('q{control}', '?', {{ {{ 'a', action.call(DEED) }}, {{ 'b', action.say '.' }} }})
                     NODE:on('enter', function() action.run(ask, {{ name = 'ask{control}', block = BIT == 1 }}) end)"
                ),
            ]);
        }
        let n = self.room;
        text + &format!("  own{n}, joint{n}, clock{n}, entry{n}, exit{n}, isle{n} = own, joint, clock, A, C, I\nend)\n")
    }
}

pub fn tiny_chapter(seed: u64) -> String {
    let mut writer = Writer { random: Rng::with_seed(seed), room: 0 };
    let mut text = "local shared = level.state { on = false }\n".to_owned();
    for n in 0..ROOMS {
        text += &format!("local own{n}, joint{n}, clock{n}, entry{n}, exit{n}, isle{n}\n");
    }
    for room in 0..ROOMS {
        writer.room = room;
        text += &writer.room();
    }
    text += "level.player { at = entry0, speed = 60 } level.goal(exit2)\n";
    let options = [
        "{}",
        "{}",
        "{}",
        "{ one_way = true }",
        "{ when = function() return ownOTHER.on end }",
        "{ when = function() return not shared.on end }",
    ];
    for (a, b) in [("exit0", "entry1"), ("exit1", "entry2")] {
        text += &format!("graph.link({a}, {b}, {})\n", writer.line(&options).trim());
    }
    text + &writer.line(&[
        "",
        "",
        "",
        "graph.link(entry0, exit1)",
        "graph.link(exit1, entry0, { one_way = true })",
        "graph.link(entry1, isle0) graph.link(isle0, exit0, { one_way = true, travel = 'jump' })",
        "level.actor { name = 'stone', at = entry1 }",
        "local first, second = level.player(), level.actor { name = 'second', at = isle1, speed = 60 }
         graph.link(isle1, exit1, { travel = 'jump', one_way = true })
         level.control { name = 'swap' }:on('use', function() level.play_as(level.player() == first and second or first) end)",
    ])
}
