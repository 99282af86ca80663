//! Edits of a scene's text.

use std::collections::BTreeMap;

use glam::IVec3;
use proptest::prelude::*;
use tribar::lattice::{Dir, Pose};
use tribar::pack::{Files, Pack, Source};
use tribar::scene::Scene;
use tribar::scene::edit::{Copied, Edit, Region, Span, apply};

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
        (Edit::MoveMark("start".into(), Pose::shifted(IVec3::X)), "start = [0, 0, 0]", "start = [1, 0, 0]"),
        (
            Edit::Mark { name: "a \"b\"".into(), at: IVec3::ZERO, face: Dir::PosZ, part: None },
            "# home\n",
            "# home\n'a \"b\"' = { at = [0, 0, 0], face = \"+z\" }\n",
        ),
        (
            Edit::MakePart("lift".into(), "roof".into()),
            "[marks]",
            "[parts.lift]\ncolor = \"roof\"\nblocks = []\n\n[marks]",
        ),
        (Edit::MovePivot("arm".into(), Pose::mirrored(0)), "pivot = [2, 2, 2]", "pivot = [-2, 2, 2]"),
        (
            Edit::MoveMark("start".into(), Pose::turned(Dir::PosX, 1, IVec3::ZERO)),
            "start = [0, 0, 0]",
            "start = { at = [0, 0, 0], face = \"+z\" }",
        ),
        (Edit::Palette("frost".into()), "'dawn'", "\"frost\""),
        (Edit::Water(Some(-1.5)), "]\n\n[parts", "]\nwater = -1.5\n\n[parts"),
    ];
    for (edit, old, new) in cases {
        let (expected, edits) = (TEXT.replace(old, new), [edit]);
        assert_eq!(apply(TEXT, &edits).unwrap(), expected);
        assert_eq!(apply(&TEXT.replace('\n', "\r\n"), &edits).unwrap(), expected.replace('\n', "\r\n"));
    }
}

#[test]
fn a_palettes_changes_and_the_waters_comments_stay() {
    let text = "# the sea\nwater = -2 # deep\n\n[palette]\nlike = 'dusk'\nroof = '#112233'\n";
    let edited = apply(text, &[Edit::Water(None), Edit::Palette("frost".into())]).unwrap();
    assert_eq!(edited, "# the sea\n# deep\n\n[palette]\nlike = \"frost\"\nroof = '#112233'\n");
}

/// Boxes, slopes, and two ornaments in one cell that a turn takes into each other's places.
const TOWER: &str = "blocks = [
  { from = [0, 0, 0], to = [2, 0, 1], color = '#102030' }, # floor
  { at = [0, 1, 0], shape = 'stairs', facing = '-z' },
  { at = [2, 1, 1], shape = 'ramp', facing = '+y', up = '+x', walk = false },
  { at = [1, 0, 0], shape = 'window' },
  { at = [1, 0, 0], shape = 'window', facing = '+x' },
  { at = [1, 0, 1], shape = 'rose', facing = '+y' },
]";

fn compiled(text: &str) -> std::sync::Arc<Scene> {
    Scene::compile(&Source::typed("scene", text), &mut Files::new(Pack::Builtin))
        .unwrap_or_else(|fault| panic!("{fault}\n{text}"))
}

/// All that there is to say of each block after a move, in order.
fn blocks_moved(text: &str, by: &Pose) -> Vec<String> {
    let scene = compiled(text);
    let describe = |block: &tribar::scene::Block| {
        let bearings = (scene.shape_name(block) != "cube").then(|| [block.facing, block.up].map(|way| by.dir(way)));
        format!("{} {} {bearings:?} {:?} {}", by.cell(block.cell), scene.shape_name(block), block.paint, block.walk)
    };
    let mut blocks: Vec<_> = scene.blocks.iter().map(describe).collect();
    blocks.sort();
    blocks
}

#[test]
fn moved_and_pasted_entries_make_the_moved_blocks() {
    let scene = compiled(TOWER);
    let regions: Vec<_> = (scene.blocks.iter())
        .map(|block| Region {
            shape: Some(scene.shape_name(block).into()),
            facing: Some(block.facing),
            ..region("", Span::new(block.cell, block.cell))
        })
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let mut by = Pose::shifted(IVec3::from_array([0; 3].map(|_| random.i32(-1..2))));
        for _ in 0..random.u8(..3) {
            by = by.after(&Pose::turned(Dir::ALL[random.usize(..6)], 1, IVec3::X * 2));
        }
        if random.bool() {
            by = by.after(&Pose::mirrored(random.usize(..3)));
        }
        assert_eq!(by.inverse().after(&by), Pose::IDENTITY);
        let moved = apply(TOWER, &[Edit::Move(regions.clone(), by)]).unwrap();
        assert_eq!(blocks_moved(&moved, &Pose::IDENTITY), blocks_moved(TOWER, &by), "{moved}");
        assert!(moved.contains("# floor"), "{moved}");

        let mut copied = Copied::default();
        copied.add(TOWER, &regions, &by).unwrap();
        let pasted = apply("", &[Edit::Paste(copied, String::new(), by.inverse())]).unwrap();
        assert_eq!(blocks_moved(&pasted, &Pose::IDENTITY), blocks_moved(TOWER, &Pose::IDENTITY), "{pasted}");
    }
}

/// The colour of each block, by its part and cell.
fn blocks(text: &str) -> BTreeMap<(String, [i32; 3]), String> {
    let scene = compiled(text);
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
