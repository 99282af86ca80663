//! Work that a level's Lua asks for.

use tribar::game::{Game, Move, Report, Setting};

use crate::bench::{Bench, time};
use crate::levels;

const SIZES: [[usize; 2]; 3] = [[20, 10], [100, 100], [400, 250]];

pub fn play(game: &mut Game, next: &Move) {
    game.play(next).unwrap();
    game.rest();
    assert_eq!(game.take_reports().into_iter().find(|report| matches!(report, Report::Fault(_))), None);
}

fn query(bench: &Bench, script: &str, scene: &str, nodes: usize) -> f64 {
    let batch = (20_000 / nodes).max(1);
    let asking = "local a, b = scene.node 'a', scene.node 'b'
        level.control { name = 'ask' }:on('use', function() for _ = 1, BATCH do assert(graph.path(a, b)) end end)";
    let mut game = bench.game(&format!("{script}\n{}", asking.replace("BATCH", &batch.to_string())), scene);
    time(|| play(&mut game, &Move::Use("ask".into(), None))) / batch as f64
}

/// The `pathfinding` crate, on the very graph that Tribar derived.
fn plain_search(game: &Game) -> f64 {
    let mut sim = game.query();
    let [a, b] = [0, 1].map(|mark| sim.world().scene.marks[mark]);
    let mut nodes = sim.graph().reachable(a, |_, _| true);
    nodes.sort();
    let index = |node| nodes.binary_search(&node).unwrap() as u32;
    let links: Vec<Vec<u32>> =
        nodes.iter().map(|node| sim.graph().links(*node).iter().map(|link| index(link.to)).collect()).collect();
    let (from, to) = (index(a), index(b));
    time(|| pathfinding::prelude::bfs(&from, |node| links[*node as usize].iter().copied(), |node| *node == to).unwrap())
}

pub fn paths(bench: &mut Bench) {
    bench.time_peers("astar", &[]);
    let floors = SIZES.into_iter().flat_map(|size| [("open", size), ("maze", size)]);
    let floors = floors.map(|(kind, size)| {
        (kind, size[0] * size[1], ("scene.load 'level'".into(), levels::floor(size, kind == "maze")))
    });
    for (kind, nodes, (script, scene)) in
        floors.chain([100, 1000].map(|count| ("towers", 25 * count, levels::towers(count))))
    {
        let godot = |what| ("Godot", bench.peer(&format!("godot_astar_{kind}_{nodes}_{what}")));
        let plain = ("`pathfinding`", Some(plain_search(&bench.game(&script, &scene))));
        bench.row(
            &format!("Path, {kind}, {nodes} nodes"),
            query(bench, &script, &scene, nodes),
            "ms",
            &[godot("query"), plain],
        );
        // Links are derived when first needed, so the level asks for them all.
        let level = bench.write(&format!("{script}\ngraph.reachable 'a'"), &scene);
        bench.row(
            &format!("Load and derive, {kind}, {nodes} nodes"),
            time(|| Game::open(&level).unwrap()),
            "ms",
            &[godot("build")],
        );
    }
}

pub fn relink(bench: &mut Bench) {
    bench.time_peers("allpairs", &[("PAIR_GRIDS", "100x100")]);
    for size in &SIZES[1..] {
        let scene = levels::floor(*size, false)
            + "parts.arm = { pivot = [50, 1, 50], blocks = [{ from = [50, 1, 50], to = [69, 1, 50] }] }";
        // After each turn, the walk along the arm and the one beside it need their links again.
        let script = "scene.load 'level' local arm = require 'mechanisms.rotator' { part = 'arm', axis = '+y' }
            local hub, beside = scene.node { 50, 1, 50 }, scene.node { 51, 0, 51 }
            arm.joint:on('rest', function() assert(#graph.reachable(hub) == 20 and graph.path(beside, { 52, 0, 52 })) end)";
        let (mut game, mut stop) = (bench.game(script, &scene), 0.0);
        let turn = time(|| {
            stop = (stop + 1.0) % 4.0;
            play(&mut game, &Move::Use("arm".into(), Some(Setting::Number(stop))));
        });
        let blocks = size[0] * size[1];
        bench.row(
            &format!("A whole turn of 20 blocks among {blocks}"),
            turn,
            "ms",
            &[("all pairs", bench.peer(&format!("rust_allpairs_{blocks}")))],
        );
    }
}

pub fn tweens(bench: &mut Bench) {
    bench.time_peers("tween", &[]);
    let script = "for i = 1, 10000 do
        local prop = scene.prop { name = 'p' .. i, at = { i, 0, 0 } }
        action.run(action.tween(prop, { position = { i, 10, 5 } }, { time = 10000, ease = 'quad_in_out' }))
      end";
    let mut game = bench.game(script, "");
    let peers = [("LuaJIT", bench.peer("luajit_tween_10000_frame")), ("Godot", bench.peer("godot_tween_10000_frame"))];
    bench.row("One tick of 10,000 tweens", time(|| game.wait(1)), "ms", &peers);
    assert!(game.sim().state().looks[10_000][0].y > 0.0);
}
