//! Files as people really save them.

use proptest::prelude::*;

use crate::support::{LEVEL, Workshop, seeded};

const SCRIPT: &str = "scene.load 'scene'\nrequire 'mechanisms.rotator' { part = 'arm', axis = '+x', start = 2 }\n";
const SCENE: &str = r##"palette = "dawn"
blocks = [
  { from = [0, 0, 0], to = [2, 0, 3], color = "#d8a48f" },
  { at = [3, 1, 0], shape = "stairs", facing = "+x", layer = 1 },
]

[parts.arm]
pivot = [4, 1, 0]
blocks = [{ from = [4, 1, 0], to = [4, 1, 2], walk = true }]

[marks]
start = { at = [0, 0, 0], face = "+y" }
"##;

fn with_scene(script: &str, scene: impl AsRef<[u8]>) -> Workshop {
    let workshop = Workshop::with(script);
    workshop.write("scenes/scene.toml", scene);
    workshop
}

#[test]
fn ordinary_variations_give_the_clean_result() {
    let clean = with_scene(SCRIPT, SCENE).game();
    let variations: [fn(&str) -> String; 7] = [
        |text| format!("\u{feff}{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| format!("\n\n{}", text.replace('\n', "\n\n").trim_end()),
        |text| text.replace("+x", "+X").replace("stairs", "Stairs").replace("dawn", "DAWN"),
        |text| text.replace("#d8a48f", "#D8A48F"),
        |text| text.replace("from = [0, 0, 0], to = [2, 0, 3]", "from = [2, 0, 3], to = [0, 0, 0]"),
        |text| text.replace('2', "2.0"),
    ];
    for (index, vary) in variations.into_iter().enumerate() {
        let game = with_scene(&vary(SCRIPT), vary(SCENE)).game();
        assert!(
            game.sim().world().scene == clean.sim().world().scene && game.sim().state() == clean.sim().state(),
            "variation {index}"
        );
    }
}

#[test]
fn a_lone_level_with_a_chinese_name_runs_by_its_bare_file_name() {
    let workshop = Workshop::new();
    workshop.write("第一 关.lua", "require '帮 手'; scene.load '场 景'");
    workshop.write("帮 手.lua", "print '你好'");
    workshop.write("场 景.toml", "blocks = [{ from = [0, 0, 0], to = [1, 0, 0] }]");
    workshop.run(&["graph", "第一 关.lua"]).expect(0, "你好\n");
}

#[test]
fn a_file_that_is_not_utf8_is_told_so() {
    let utf16: Vec<u8> = "\u{feff}level.title 'x'".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let workshop = with_scene(SCRIPT, b"\n# caf\xe9");
    workshop.run(&["graph", "level"]).expect(1, "scenes/scene.toml:2: this file is not UTF-8");
    workshop.write(LEVEL, utf16);
    workshop.run(&["graph", "level"]).expect(1, "level.lua:1: this file is not UTF-8");
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_mutated_scene_loads_or_gives_a_line(cuts in prop::collection::vec((0..SCENE.len(), 0..6_usize, 0..12_usize), 1..3)) {
        let mut scene = SCENE.to_owned();
        for (at, length, word) in cuts {
            let at = at.min(scene.len());
            let word = ["", "-", "9", ".5", "99999", "nan", "[]", "\"", "{}", ",", "\n", "arm"][word];
            scene.replace_range(at..(at + length).min(scene.len()), word);
        }
        match with_scene(SCRIPT, &scene).load() {
            Ok(game) => prop_assert!(game.sim().is_at_rest()),
            Err(fault) => prop_assert!(fault.sites[0].line > 0, "{}", fault),
        }
    }
}
