//! Edits of a scene's text.

use std::collections::BTreeMap;

use glam::IVec3;
use proptest::prelude::*;
use tribar::lattice::Dir;
use tribar::pack::{Files, Pack, Source};
use tribar::scene::Scene;
use tribar::scene::edit::{Edit, Region, Span, apply};

use crate::support::seeded;

const TEXT: &str = r#"# My scene
palette   = 'dawn'   # as it was typed
blocks = [
    # the floor
    { from = [0, 0, 0], to = [4, 0, 0] },   # long
    {at=[0,5,0],color="trim"}, # odd
]

[parts.arm]  # turns
pivot = [2, 2, 2] # here
blocks = [{ at = [2, 2, 2] }]

[marks]
start = [0, 0, 0] # home
"#;

fn span(a: [i32; 3], b: [i32; 3]) -> Span {
    Span::new(a.into(), b.into())
}

fn region(part: &str, span: Span) -> Region {
    Region { part: part.into(), spans: vec![span], shape: None, facing: None }
}

fn add(part: &str, span: Span) -> Edit {
    Edit::Add { part: part.into(), span, style: Vec::new() }
}

#[test]
fn of_two_ornaments_on_one_cube_either_can_be_removed() {
    let [front, side] = ["{ at = [0, 0, 0], shape = 'window' }", "{ at = [0, 0, 0], shape = 'window', facing = 'X' }"];
    for (facing, left) in [("+x", front), ("+z", side)] {
        let facing = tribar::lattice::Dir::parse(facing).ok();
        let removal = Edit::Remove(Region { facing, ..region("", span([0; 3], [0; 3])) });
        let edited = apply(&format!("blocks = [\n  {front},\n  {side},\n]\n"), &[removal]).unwrap();
        assert_eq!(edited, format!("blocks = [\n  {left},\n]\n"));
    }
}

#[test]
fn an_edit_changes_only_what_it_is_about() {
    let cases = [
        (add("", span([5, 0, 0], [6, 0, 0])), "to = [4, 0, 0]", "to = [6, 0, 0]"),
        (add("", span([9, 0, 0], [9, 0, 0])), "# odd\n", "# odd\n    { at = [9, 0, 0] },\n"),
        (add("arm", span([2, 2, 3], [2, 2, 3])), "{ at = [2, 2, 2] }", "{ from = [2, 2, 2], to = [2, 2, 3] }"),
        (
            add("arm", span([7, 7, 7], [7, 7, 7])),
            "[{ at = [2, 2, 2] }]",
            "[\n  { at = [2, 2, 2] },\n  { at = [7, 7, 7] },\n]",
        ),
        (
            Edit::Remove(region("", span([3, 0, 0], [3, 0, 0]))),
            "to = [4, 0, 0] },",
            "to = [2, 0, 0] },\n    { at = [4, 0, 0] },",
        ),
        (
            Edit::Remove(region("", span([0, 5, 0], [0, 5, 0]))),
            "\n    {at=[0,5,0],color=\"trim\"}, # odd",
            "\n    # odd",
        ),
        (Edit::Pivot("arm".into(), [2.5, 2.0, 2.5].into()), "pivot = [2, 2, 2]", "pivot = [2.5, 2, 2.5]"),
        (Edit::ShiftMark("start".into(), IVec3::X), "start = [0, 0, 0]", "start = [1, 0, 0]"),
        (
            Edit::Mark { name: "a \"b\"".into(), at: IVec3::ZERO, face: Dir::PosZ, part: None },
            "# home\n",
            "# home\n'a \"b\"' = { at = [0, 0, 0], face = \"+z\" }\n",
        ),
        (Edit::MakePart("lift".into()), "[marks]", "[parts.lift]\nblocks = []\n\n[marks]"),
    ];
    for (edit, old, new) in cases {
        let (expected, edits) = (TEXT.replace(old, new), [edit]);
        assert_eq!(apply(TEXT, &edits).unwrap(), expected);
        assert_eq!(apply(&TEXT.replace('\n', "\r\n"), &edits).unwrap(), expected.replace('\n', "\r\n"));
    }
}

/// The colour of each block, by its part and cell.
fn blocks(text: &str) -> BTreeMap<(String, [i32; 3]), String> {
    let scene = Scene::compile(&Source::typed("scene", text), &mut Files::new(Pack::Builtin))
        .unwrap_or_else(|fault| panic!("{fault}\n{text}"));
    scene
        .blocks
        .iter()
        .map(|block| ((scene.parts.name(block.part as usize).into(), block.cell.into()), format!("{:?}", block.paint)))
        .collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn edits_do_to_the_text_what_they_say(style in 0..4_usize, edits in prop::collection::vec((0..4, [0..4, 0..3, 0..3], [0..4, 0..3, 0..3], any::<bool>()), 1..8)) {
        let styles = [TEXT.split("[marks]").next().unwrap(), "# one\n", "# one\n[[blocks]]\nat = [9, 9, 9]\n\n# two\n[[blocks]]\nfrom = [0, 0, 0]\nto = [2, 2, 2]\n", "parts = { arm = { blocks = [] } } # one\nblocks = [{ at = [0, 0, 0] }, { at = [1, 1, 1] }]"];
        let mut text = styles[style].to_owned();
        let mut expected = blocks(&text);
        for (kind, a, b, on_arm) in edits {
            let (span, [part, other]) = (span(a, b), if on_arm { ["arm", ""] } else { ["", "arm"] });
            let edit = match kind {
                0 => add(part, span),
                1 => Edit::Remove(region(part, span)),
                2 => Edit::Paint(region(part, span), Some("roof".into())),
                _ => Edit::Give(region(part, span), other.into()),
            };
            for cell in span.cells() {
                let key = |part: &str| (part.to_owned(), cell.to_array());
                match (kind, expected.remove(&key(part))) {
                    (0, _) => expected.insert(key(part), "Role(Stone)".into()),
                    (2, Some(_)) => expected.insert(key(part), "Role(Roof)".into()),
                    (3, Some(color)) => expected.insert(key(other), color),
                    _ => None,
                };
            }
            text = apply(&text, &[edit]).unwrap();
            prop_assert_eq!(&blocks(&text), &expected, "{}", text);
        }
        prop_assert_eq!(text.matches('#').count(), styles[style].matches('#').count(), "{}", text);
    }
}
