//! The link rule, search and picking.

use std::collections::BTreeSet;

use glam::Vec3;
use proptest::prelude::*;
use tribar::game::Game;
use tribar::graph::{Graph, LinkKind};
use tribar::lattice::{Dir, flatten};
use tribar::scene::NodeId;

use crate::support::{Driven, Workshop, seeded, set};

/// The kind of the link between the tops of two cubes, among some other blocks.
fn link(a: [i32; 3], b: [i32; 3], others: &str) -> Option<LinkKind> {
    let workshop = Workshop::with("scene.load 'scene'");
    workshop.write(
        "scenes/scene.toml",
        format!("blocks = [{{ at = {a:?} }}, {{ at = {b:?} }}, {others}]\nmarks = {{ a = {a:?}, b = {b:?} }}"),
    );
    let game = workshop.game();
    let marks = game.sim().world().scene.marks.to_vec();
    game.query().graph().link(marks[0], marks[1]).map(|link| link.kind)
}

#[test]
fn ends_that_meet_on_screen_are_linked_at_any_depth() {
    assert_eq!(link([0, 0, 0], [1, 0, 0], ""), Some(LinkKind::Flat));
    for k in [-9, -2, 2, 5000] {
        assert_eq!(link([0, 0, 0], [1 + k, k, k], ""), Some(LinkKind::Illusion), "k = {k}");
        assert_eq!(link([0, 0, 0], [1 + k, k + 2, k], ""), None, "k = {k}");
    }
}

#[test]
fn a_hidden_seam_is_no_link_but_a_hidden_joint_is() {
    assert_eq!(link([0, 0, 0], [-2, -3, -3], "{ at = [-1, -1, -1] }"), None);
    assert_eq!(link([0, 0, 0], [4, 3, 3], "{ at = [9, 9, 9] }"), None);
    assert_eq!(link([0, 0, 0], [4, 3, 3], "{ at = [9, 9, 9], shape = 'posts' }"), Some(LinkKind::Illusion));
    assert_eq!(link([0, 0, 0], [1, 0, 0], "{ from = [8, 9, 9], to = [11, 9, 9] }"), Some(LinkKind::Flat));
}

#[test]
fn a_higher_layer_hides_a_seam_from_behind() {
    assert_eq!(link([0, 0, 0], [4, 3, 3], "{ at = [-9, -9, -9] }"), Some(LinkKind::Illusion));
    assert_eq!(link([0, 0, 0], [4, 3, 3], "{ at = [-9, -9, -9], layer = 1 }"), None);
}

#[test]
fn a_pick_finds_the_face_in_front() {
    let game = Workshop::with("scene.add { blocks = { { at = { 0, 0, 0 } }, { at = { 4, 4, 4 } } } }").game();
    let sim = game.sim();
    for face in Dir::POSITIVE {
        let hit = sim
            .settled_graph()
            .layout()
            .hit(flatten(face.vector().as_vec3() / 2.0 + Vec3::new(0.01, 0.03, 0.0)), &[])
            .unwrap();
        assert_eq!((hit.block, hit.face), (1, face));
    }
}

pub fn all_links(graph: &Graph) -> BTreeSet<(NodeId, NodeId, LinkKind)> {
    graph.all_links().map(|(from, link, _)| (from, link.to, link.kind)).collect()
}

/// A jumble of all shapes, with a part that turns and one that slides. A far floor makes the parts a small share.
fn jumble(seed: u64) -> Game {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut blocks = |count: usize| {
        let block = |_| {
            let shape = ["cube", "cube", "cube", "cube", "stairs", "ramp", "bend", "ladder", "railing", "arch"]
                [random.usize(..10)];
            let (facing, [x, y, z]) =
                (["+x", "-x", "+z", "-z"][random.usize(..4)], [(); 3].map(|()| random.i32(-4..=4)));
            format!("{{ at = {{ {x}, {y}, {z} }}, shape = '{shape}', facing = '{facing}' }},")
        };
        (0..count).map(block).collect::<String>()
    };
    let (ground, wheel, sled) = (blocks(70), blocks(6), blocks(6));
    let axis = ["+x", "+y", "-z"][seed as usize % 3];
    Workshop::with(&format!(
        "scene.add {{ blocks = {{ {ground} {{ from = {{ 50, 0, 0 }}, to = {{ 79, 0, 29 }} }} }},
           parts = {{ wheel = {{ blocks = {{ {wheel} }} }}, sled = {{ blocks = {{ {sled} }} }} }} }}
         require 'mechanisms.rotator' {{ part = 'wheel', axis = '{axis}' }}
         require 'mechanisms.slider' {{ part = 'sled', axis = '{axis}', stops = {{ 0, 1, 2, 3 }} }}"
    ))
    .game()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn searches_after_moves_agree_with_a_plain_search_from_scratch(seed: u64, moves in prop::collection::vec((any::<bool>(), 0..4), 1..5)) {
        let mut game = jumble(seed);
        for (turns, value) in moves {
            game.make(&[set(if turns { "wheel" } else { "sled" }, value)]);
            let fresh = game.sim().derive_graph();
            let neighbours = |node: &NodeId| fresh.links(*node).iter().map(|link| link.to).collect::<Vec<_>>();
            for from in fresh.layout().nodes().filter(|node| fresh.layout().face(*node).0.cell.x < 40) {
                let reached = game.query().graph().reachable(from, |_, _| true);
                let expected: BTreeSet<_> = pathfinding::prelude::bfs_reach(from, neighbours).collect();
                prop_assert_eq!(reached.iter().copied().collect::<BTreeSet<_>>(), expected);
                let to = *reached.last().unwrap();
                let shortest = pathfinding::prelude::bfs(&from, neighbours, |node| *node == to).unwrap();
                prop_assert_eq!(game.query().graph().path(from, to, |_, _| true).unwrap().len() + 1, shortest.len());
                for link in fresh.links(from) {
                    prop_assert!(fresh.link(link.to, from).is_some(), "a derived link runs both ways");
                }
            }
        }
    }
}

#[test]
fn walls_that_nobody_walks_on_are_mended_only_at_the_tips_of_bars() {
    let mended = |blocks: &str, rest: &str| {
        let workshop = Workshop::with(&format!("scene.add {{ blocks = {{ {blocks} }} }} {rest}"));
        let game = workshop.game();
        let (sim, listed) = (game.sim(), workshop.run(&["graph", "level"]).out.contains("illusion"));
        let layout = sim.settled_graph().layout();
        let seams = layout.seams(&layout.walked_walls(sim.named_nodes()));
        assert_eq!(listed, !seams.is_empty(), "`graph` lists the illusions that can be seen");
        seams.len()
    };
    assert_eq!(
        mended("{ from = { 0, -3, 0 }, to = { 0, 0, 0 } }, { from = { -5, -4, -5 }, to = { -5, -1, -5 } }", ""),
        1
    );
    assert_eq!(mended("{ from = { 0, -6, 0 }, to = { 0, 0, 1 } }, { from = { 2, -6, 0 }, to = { 2, 0, 1 } }", ""), 0);
    let towers = "{ from = { 0, -4, 0 }, to = { 0, 3, 0 } }, { from = { -1, -4, -2 }, to = { -1, 3, -2 } }";
    assert_eq!(mended(towers, ""), 0);
    assert_eq!(mended(towers, "level.player { at = { at = { 0, 0, 0 }, face = '+z' } }"), 6);
}

#[test]
fn nothing_that_stands_on_a_floor_makes_an_illusion_with_it() {
    for (height, x, z) in (1..=4).flat_map(|height| (0..25).map(move |place| (height, place % 5, place / 5))) {
        let things = [
            format!("scene.add {{ blocks = {{ {{ from = {{ {x}, 1, {z} }}, to = {{ {x}, {height}, {z} }} }} }} }}"),
            format!("scene.add {{ blocks = {{ {{ from = {{ {x}, 1, {z} }}, to = {{ 4, {height}, 4 }} }} }} }}"),
            format!("require 'mechanisms.totem' {{ at = {{ {x}, 0, {z} }}, height = {height} }}"),
        ];
        for thing in things {
            let level =
                format!("scene.add {{ blocks = {{ {{ from = {{ 0, 0, 0 }}, to = {{ 4, 0, 4 }} }} }} }} {thing}");
            let game = Workshop::with(&level).game();
            let sim = game.sim();
            assert!(all_links(sim.settled_graph()).iter().all(|link| link.2 == LinkKind::Flat), "{thing}");
            assert_eq!(sim.settled_graph().layout().seams(&Default::default()), [], "{thing}");
        }
    }
}

#[test]
fn nor_does_a_block_or_a_totem_on_a_floor_with_gaps() {
    let cells =
        |pattern: &'static str| pattern.bytes().zip(0..).filter(|(c, _)| *c == b'#').map(|(_, at)| (at % 4, at / 4));
    for pattern in ["### #.# ###", "### ..# ###", "#.# #.# ###", "#######.####"] {
        let floor: String = cells(pattern).map(|(x, z)| format!("{{ at = {{ {x}, 0, {z} }} }},")).collect();
        for (x, z) in cells(pattern) {
            let cube = format!("scene.add {{ blocks = {{ {{ at = {{ {x}, 1, {z} }} }} }} }}");
            for thing in [cube, format!("require 'mechanisms.totem' {{ at = {{ {x}, 0, {z} }} }}")] {
                let game = Workshop::with(&format!("scene.add {{ blocks = {{ {floor} }} }} {thing}")).game();
                assert_eq!(game.sim().settled_graph().layout().seams(&Default::default()), [], "{pattern}: {thing}");
            }
        }
    }
}

#[test]
fn a_tower_on_a_path_still_closes_a_triangle_until_the_floor_behind_it_is_filled_in() {
    let mut game = Workshop::with(
        "scene.add {
           blocks = {
             { from = { 0, 0, 0 }, to = { 9, 0, 0 } }, { from = { 9, 0, 1 }, to = { 9, 0, 8 } },
             { from = { 9, 1, 8 }, to = { 9, 9, 8 } }, { from = { 40, 0, 0 }, to = { 69, 0, 29 } },
             { from = { 1, 0, 1 }, to = { 8, 0, 6 } }, { at = { 8, 0, 8 } },
           },
           parts = { tile = { blocks = { { at = { 8, 0, 7 } } } } },
         }
         local state = level.state { filled = false }
         scene.part('tile'):when(function() return state.filled end)",
    )
    .game();
    for (filled, steps) in [(false, "2"), (true, "0"), (false, "2")] {
        game.eval(&format!("state.filled = {filled}"));
        assert_eq!(game.ask("#(graph.path({ 9, 9, 8 }, { 0, 0, 0 }) or {})"), steps, "{filled}");
    }
}

#[test]
fn the_pointer_finds_what_a_mended_seam_shows() {
    let game = Workshop::with("scene.add { blocks = { { at = { 4, 4, 4 } }, { at = { 1, 0, 0 } } } }").game();
    let sim = game.sim();
    let layout = sim.settled_graph().layout();
    let (at, patches) = (flatten(Vec3::new(0.7, 0.5, 0.1)), layout.patches(&layout.seams(&Default::default())));
    let seen = [&[][..], &patches].map(|patches| layout.hit(at, patches).map(|hit| (hit.block, hit.face)));
    assert_eq!(seen, [Some((0, Dir::PosX)), Some((1, Dir::PosY))]);
}

#[test]
fn a_carried_part_covers_itself_and_not_its_carrier() {
    let game = Workshop::with(
        "scene.add { blocks = { { at = { 0, 0, 0 } } }, parts = { load = { blocks = { { from = { 0, 1, 0 }, to = { 0, 2, 0 } } } } } }
         level.actor { name = 'mule', at = { 0, 0, 0 }, carries = 'load' }",
    )
    .game();
    assert_eq!(
        [0, 1, 2].map(|block| game.sim().settled_graph().layout().exists(NodeId::new(block, Dir::PosY))),
        [true, false, true]
    );
}

#[test]
fn a_search_goes_through_a_node_with_hundreds_of_links() {
    let mut game = Workshop::with(
        "for i = 0, 300 do scene.add { blocks = { { from = { 2 * i, 0, 0 }, to = { 2 * i, 0, 1 } } } } end
         for i = 1, 300 do graph.link({ 0, 0, 0 }, { 2 * i, 0, 0 }) end",
    )
    .game();
    assert_eq!(game.ask("#graph.reachable { 2, 0, 1 }, #graph.path({ 2, 0, 1 }, { 600, 0, 1 })"), "602\t5");
}
