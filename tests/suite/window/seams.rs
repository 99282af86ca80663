//! The picture at a seam is that of the same pieces really joined, wherever a walker is.

use std::fmt::Write;

use fastrand::Rng;
use glam::IVec3;
use tribar::game::lua_spot;
use tribar::graph::LinkKind;
use tribar::lattice::Dir;
use tribar::scene::{NodeId, Spot};

use super::desk::Desk;
use crate::support::Workshop;

const COLORS: [&str; 4] = ["stone", "roof", "accent", "plant"];
const WALKERS: usize = 9;

#[derive(Clone)]
struct Block {
    cell: IVec3,
    /// Its keys but for `at`.
    keys: String,
}

/// A walker who has gone a share of the way from one node to the next.
#[derive(Clone, Copy)]
struct Walker {
    ends: [NodeId; 2],
    share: f32,
}

/// Blocks keep their order, so a node has the same number however the pieces are shifted.
fn level(blocks: &[Block], walkers: &[Walker]) -> Workshop {
    let mut text = "scene.add { palette = { like = 'dawn', mist = 0, scenery = 0 }, blocks = {\n".to_owned();
    for Block { cell, keys } in blocks {
        writeln!(text, "{{ at = {{ {}, {}, {} }}, {keys} }},", cell.x, cell.y, cell.z).unwrap();
    }
    text += "} }\nlocal WALKS = {\n";
    for Walker { ends, share } in walkers {
        let [from, to] =
            ends.map(|node| lua_spot(&Spot::Face { at: blocks[node.block()].cell, face: node.face(), part: None }));
        writeln!(text, "{{ scene.node({from}), scene.node({to}), {share} }},").unwrap();
    }
    text += "}
        if #WALKS == 0 then return end
        local values = {}
        for index in ipairs(WALKS) do values[index] = index end
        local walker = level.actor { name = 'walker', model = 'walker', at = WALKS[1][1], speed = 1, roams = true }
        level.control { name = 'walk', values = values }:on('use', function(index)
          local from, to, share = table.unpack(WALKS[index])
          assert(walker:place(from) and walker:walk(to))
          action.run(action.delay(share))
        end)";
    Workshop::with(&text)
}

/// Whether two illusions on one kind of surface ask for different depths, so that no one picture is right.
fn contradicts_itself(blocks: &[Block], start: NodeId) -> bool {
    let game = level(blocks, &[]).game();
    let sim = game.sim();
    let layout = sim.settled_graph().layout();
    let seams = layout.seams(&layout.walked_walls([start].into_iter()));
    seams.iter().any(|seam| seam.surface == seams[0].surface && seam.shift.abs() != seams[0].shift.abs())
}

/// Compares two ways of placing the same blocks, with walkers on the nodes that can be reached from `start`.
fn assert_alike(desk: &Desk, name: &str, versions: [&[Block]; 2], start: NodeId, random: &mut Rng) {
    let [game, twin] = versions.map(|blocks| level(blocks, &[]).game());
    let nodes = game.query().graph().reachable(start, |_, _| true);
    let links =
        |node: &NodeId| game.query().graph().links(*node).iter().map(|link| [*node, link.to]).collect::<Vec<_>>();
    let steps: Vec<_> =
        nodes.iter().flat_map(links).filter(|[from, to]| twin.query().graph().link(*from, *to).is_some()).collect();
    // The first steps are the nearest to the seam, where most can go wrong.
    let walker = |index: usize| {
        let among = if index < WALKERS / 2 { steps.len().min(6) } else { steps.len() };
        Walker { ends: steps[random.usize(..among)], share: [0.0, 0.25, 0.45, 0.55, 0.75][random.usize(..5)] }
    };
    let walkers: Vec<_> = (0..WALKERS).map(walker).collect();
    let workshops = versions.map(|blocks| level(blocks, &walkers));
    let [seeming, real] =
        workshops.each_ref().map(|workshop| desk.shoot(workshop, &["--sheet", "walk", "--size", "240x240"]));
    let differs = |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 24);
    let differing = seeming.iter().zip(&real).filter(differs).count();
    if let Some(folder) = std::env::var_os("TRIBAR_SEAM_PICTURES") {
        for (workshop, version) in workshops.iter().zip(["seeming", "real"]) {
            std::fs::copy(
                workshop.path("shot.png"),
                std::path::Path::new(&folder).join(format!("{name} {version}.png")),
            )
            .unwrap();
        }
    }
    // Rounding can tip a sample on the edge of a figure.
    assert!(differing <= 2, "{differing} pixels of {name}:\n{}", workshops[0].read(crate::support::LEVEL));
}

/// A piece that begins at `end` and leads `away`. Its first block is at the seam.
fn piece(end: IVec3, [away, up]: [Dir; 2], lanes: i32, random: &mut Rng) -> Vec<Block> {
    let side = away.third(up);
    let mut blocks: Vec<Block> = Vec::new();
    let mut put = |[along, across, high]: [i32; 3], shape: &str, facing: Dir| {
        let cell = end + away.vector() * along + side.vector() * across + up.vector() * high;
        let color = COLORS[(cell.element_sum() + along).rem_euclid(4) as usize];
        let keys = format!("shape = '{shape}', facing = '{facing}', up = '{up}', color = '{color}'");
        if blocks.iter().all(|block| block.cell != cell) {
            blocks.push(Block { cell, keys });
        }
    };
    let (kind, bend) = (random.usize(..9), random.i32(0..2));
    for lane in 0..lanes {
        match kind {
            0 => {
                put([0, lane, 1], "stairs", away);
                put([1, lane, 1], "cube", away);
            }
            1 => {
                put([0, lane, 0], "stairs", -away);
                put([1, lane, -1], "cube", away);
            }
            _ => (0..=bend).for_each(|along| put([along, lane, 0], "cube", away)),
        }
    }
    // Straight on, a corner either way, a T, a crossing, and the like.
    let arms: &[[i32; 2]] = match kind {
        0 | 1 => return blocks,
        2 => &[[1, 0]],
        3 => &[[0, 1]],
        4 => &[[0, -1]],
        5 => &[[0, 1], [0, -1]],
        6 => &[[0, 1], [0, -1], [1, 0]],
        7 => &[[1, 0], [0, 1]],
        _ => &[],
    };
    for ([along, across], length) in arms.iter().flat_map(|arm| [(arm, 1), (arm, 2)]) {
        put([bend + along * length, across * length, 0], "cube", away);
    }
    match random.usize(..6) {
        0 => (1..=3).for_each(|down| put([0, 0, -down], "cube", away)),
        1 => put([0, 0, 1], "railing", side),
        2 => put([bend, 0, 1], "wall", -side),
        3 => put([bend, 0, 1], "bush", side),
        _ => {}
    }
    blocks
}

#[test]
fn random_pieces_look_as_if_they_were_really_joined() {
    let (desk, mut compared) = (Desk::new(), 0);
    let wanted = std::env::var("TRIBAR_SEAM_SCENES").map_or(30, |count| count.parse().unwrap());
    for seed in 0.. {
        let mut random = Rng::with_seed(seed);
        let up = [Dir::PosY, Dir::PosY, Dir::PosX, Dir::PosZ][random.usize(..4)];
        let (out, lanes) = (up.sides()[random.usize(..4)], [1, 1, 1, 2, 3][random.usize(..5)]);
        let first = piece(IVec3::ZERO, [-out, up], lanes, &mut random);
        let second = piece(out.vector(), [out, up], lanes, &mut random);
        let shift = random.i32(5..12) * if random.bool() { 1 } else { -1 };
        let shifted = second.iter().map(|block| Block { cell: block.cell + shift, ..block.clone() });
        let seeming: Vec<_> = first.iter().cloned().chain(shifted).collect();
        let ends = [0, first.len()].map(|block| NodeId::new(block, up));
        let real = [first, second].concat();
        let link = level(&seeming, &[]).game().query().graph().link(ends[0], ends[1]);
        // Pieces that make illusions even when they are joined have no really joined picture.
        let is_plain = level(&real, &[]).game().query().graph().all_links().all(|link| link.1.kind == LinkKind::Flat);
        if link.is_some_and(|link| link.kind == LinkKind::Illusion)
            && is_plain
            && !contradicts_itself(&seeming, ends[0])
        {
            assert_alike(&desk, &format!("pieces {seed}"), [&seeming, &real], ends[0], &mut random);
            compared += 1;
        }
        assert!(seed < 4 * wanted, "too few of the pieces are linked");
        if compared == wanted {
            break;
        }
    }
}

/// A loop that is really joined where its twin has the seam, and the other way round, must look like its twin.
#[test]
fn a_loop_looks_the_same_wherever_its_seam_is() {
    let (desk, mut random) = (Desk::new(), Rng::with_seed(1));
    let [x, y, z] = Dir::POSITIVE;
    for (ways, side) in [([x, y, z], 5), ([z, y, x], 6)] {
        let steps = ways.into_iter().flat_map(|way| std::iter::repeat_n(way.vector(), side));
        let cells: Vec<_> = steps.scan(IVec3::ZERO, |cell, step| Some(std::mem::replace(cell, *cell + step))).collect();
        let cut_before = |first: usize| {
            let block = |(index, cell): (usize, &IVec3)| Block {
                cell: cell + if index < first { side as i32 } else { 0 },
                keys: format!("color = '{}'", COLORS[index % 3]),
            };
            cells.iter().enumerate().map(block).collect::<Vec<_>>()
        };
        for first in 0..cells.len().div_ceil(2) {
            let versions = [first, first + cells.len() / 2].map(cut_before);
            let name = format!("loop {side} {first}");
            assert_alike(&desk, &name, [&versions[0], &versions[1]], NodeId::new(0, Dir::PosY), &mut random);
        }
    }
}

/// In a small loop of stairs, the seam's two sides overlap a second time, where they must keep their real order.
#[test]
fn closing_a_loop_hides_nothing_at_its_far_corner() {
    let cube = |[x, y, z]: [i32; 3]| Block {
        cell: IVec3::new(x, y, z),
        keys: format!("color = '{}'", COLORS[(x + z + 8) as usize % 4]),
    };
    let stairs =
        |cell: [i32; 3], facing| Block { cell: cell.into(), keys: format!("shape = 'stairs', facing = '{facing}'") };
    let mut blocks =
        vec![cube([0, 0, 0]), cube([0, 0, -1]), cube([3, 1, -2]), stairs([0, 1, -1], "-z"), stairs([3, 2, -2], "+x")];
    blocks.extend((0..3).map(|x| cube([x, 1, -2])).chain((-2..=2).map(|z| cube([5, 2, z]))));
    blocks.extend([[4, 2, -2], [4, 2, 2], [3, 2, 2]].map(cube));
    let on =
        |cell: [i32; 3]| NodeId::new(blocks.iter().position(|block| block.cell == cell.into()).unwrap(), Dir::PosY);
    let walkers = [Walker { ends: [on([5, 2, 0]), on([5, 2, -1])], share: 0.25 }];
    let desk = Desk::new();
    let right_half = |blocks: &[Block]| {
        let pixels = desk.shoot(&level(blocks, &walkers), &["--size", "400x400"]);
        pixels.chunks(400).flat_map(|row| row[200..].to_vec()).collect::<Vec<_>>()
    };
    let (closed, open) = (right_half(&blocks), right_half(&blocks[..blocks.len() - 1]));
    // A side may shade the other faintly there, which no two colours are as close as.
    let is_shaded = |(a, b): (&[u8; 3], &[u8; 3])| (0..3).all(|channel| a[channel].abs_diff(b[channel]) < 40);
    assert!(closed.iter().zip(&open).all(is_shaded));
}
