//! Every example in the README and the docs.
//!
//! A code block whose first line is a comment with a path is that file, in the pack that the page's
//! commands have come to. Any other block of Lua is a scenario or a level that can be won, and one of TOML is a scene.

use super::desk::Desk;
use crate::gltf::{Gltf, png};
use crate::support::{LEVEL, Workshop, repository, run};

fn follow(desk: &Desk, page: &str) {
    let (workshop, mut folder) = (Workshop::new(), String::new());
    for (language, code) in page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
        let file = code.lines().next().and_then(|line| line.strip_prefix("-- ").or(line.strip_prefix("# ")));
        let alone = |path: &str, level: &str, command: &[&str]| {
            let workshop = Workshop::with(level);
            workshop.write(path, code);
            for name in ["coin.glb", "hero.glb"] {
                Gltf::puppet().write(&workshop, name);
            }
            for name in ["sky", "fresco"] {
                workshop.write(&format!("pictures/{name}.png"), png(1, &[[255; 4]]));
            }
            let ran = workshop.run(command);
            assert_eq!(ran.status, 0, "{code}\n{ran:#?}");
        };
        match (language, file.filter(|path| path.contains('/') && !path.contains(' '))) {
            (_, Some(path)) => workshop.write(&format!("{folder}{path}"), code),
            ("lua", _) if code.contains("scenario(") => alone("tests/scenarios/example.lua", "", &["test"]),
            ("lua", _) => alone(LEVEL, "", &["check"]),
            ("toml", _) => alone("scenes/scene.toml", "scene.load 'scene'", &["graph", "level"]),
            ("sh", _) => {
                for line in code.lines().map(|line| line.split(" #").next().unwrap()) {
                    match line.split_whitespace().collect::<Vec<_>>()[..] {
                        ["cd", inner] => folder = format!("{folder}{inner}/"),
                        ["tribar", ref words @ ..] => {
                            let frames = if words.first() == Some(&"play") { &["--frames", "2"][..] } else { &[] };
                            let ran = run(desk
                                .attend(workshop.command(&[words, frames].concat()))
                                .current_dir(workshop.path(&folder)));
                            assert!(ran.status == 0 && !ran.err.contains("error"), "{line}\n{ran:#?}");
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }
}

#[test]
fn every_example_in_the_docs_works() {
    let (desk, docs) =
        (Desk::new(), std::fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path()));
    for page in docs
        .chain([repository().join("README.md")])
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
    {
        follow(&desk, &std::fs::read_to_string(page).unwrap());
    }
}
