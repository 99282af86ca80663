//! Collisions, illusions and near misses, in each way that the parts can stand.

use std::collections::{BTreeMap, BTreeSet};

use super::{Finding, Severity};
use crate::fault::Site;
use crate::game::Stage;
use crate::graph::{Graph, Layout, LinkKind};
use crate::lattice::{Dir, column};
use crate::maps::FxHashMap;
use crate::scene::{NodeId, Port, RoomId, site_of_keys};
use crate::sim::State;
use crate::verify::solver::Survey;

/// Findings of one kind past this many are counted, not listed.
const LISTED: usize = 100;

/// The line of a scene file that has these keys, or else the level's file.
pub(super) fn scene_site(stage: &Stage, room: RoomId, keys: &[&str]) -> Site {
    let found = stage.script.scenes(room).iter().find_map(|source| site_of_keys(source, keys));
    found.unwrap_or_else(|| stage.script.site(None))
}

/// Each thing that was seen, with the poses in which it was.
type Sightings<T> = BTreeMap<T, Vec<usize>>;

pub(super) fn lint(stage: &Stage, survey: &Survey) -> Vec<Finding> {
    let rooms = 0..stage.sim().world().scene.rooms.len();
    let seen_in =
        |states: &[State], room| states.iter().filter(|state| state.room == room).cloned().collect::<Vec<_>>();
    rooms
        .flat_map(|room| lint_room(stage, room, &seen_in(&survey.poses, room), &seen_in(&survey.rides, room)))
        .collect()
}

fn lint_room(stage: &Stage, room: RoomId, poses: &[State], rides: &[State]) -> Vec<Finding> {
    let scene = stage.sim().world().scene.clone();
    let (mut collisions, mut illusions, mut misses) = (Sightings::new(), Sightings::new(), Sightings::new());
    // Large levels are looked at in fewer poses, to bound the time.
    let poses = &poses[..poses.len().min(1 + 2_000_000 / (1 + scene.blocks_of(room).len()))];
    for (pose, state) in poses.iter().enumerate() {
        let mut sim = stage.sim_mut();
        sim.restore(state);
        let walked: Vec<_> =
            state.actors.iter().map(|actor| actor.node).filter(|node| sim.has_node_here(*node)).collect();
        let ups: BTreeSet<Dir> = walked.iter().map(|node| sim.graph().layout().face(*node).1).collect();
        let graph = sim.graph();
        for pair in colliding(graph) {
            collisions.entry(pair).or_default().push(pose);
        }
        // Nobody walks on most walls, and they line up by chance all the time.
        let floors: Vec<_> = graph.layout().nodes().filter(|node| graph.layout().face(*node).1 == Dir::PosY).collect();
        let regions = regions(graph, floors.into_iter().chain(walked));
        let is_fixed = |node: NodeId| !graph.layout().stance(scene.part_of(node)).carried;
        for node in regions.keys().filter(|node| is_fixed(**node)) {
            for to in illusions_from(graph, *node).filter(|to| *node < *to && is_fixed(*to)) {
                illusions.entry((*node, to)).or_default().push(pose);
            }
        }
        for miss in near_misses(graph, &regions, &ups) {
            misses.entry(miss).or_default().push(pose);
        }
    }
    let when = |seen: &[usize]| conditions(stage, poses, seen);
    let part = |part| if scene.is_ground(part) { "the ground".into() } else { format!("`{}`", scene.parts.name(part)) };
    let file = || stage.script.scenes(room).first().map_or_else(|| stage.script.site(None), |source| source.site(0));
    let mut findings = Vec::new();
    for ((a, b), seen) in collisions.iter().take(LISTED) {
        let message = format!("{} collides with {} {}", part(*b), part(*a), when(seen));
        findings.push(Finding::new(
            Severity::Warning,
            "collision",
            message,
            scene_site(stage, room, &["parts", scene.written_name(*b)]),
        ));
    }
    let mut note =
        |kind, message, nodes| findings.push(Finding { nodes, ..Finding::new(Severity::Note, kind, message, file()) });
    for ((a, b), seen) in illusions.iter().take(LISTED) {
        let (a, b) = (scene.spot(*a), scene.spot(*b));
        note("illusion", format!("an illusion joins {a} and {b} {}", when(seen)), vec![a, b]);
    }
    for ((a, b), (actor, place)) in carried_illusions(stage, rides).into_iter().take(LISTED) {
        let (a, b) = (scene.spot(a), scene.spot(b));
        note(
            "illusion",
            format!("an illusion joins {a} and {b} while {actor} stands on {}", scene.spot(place)),
            vec![a, b],
        );
    }
    misses.retain(|(a, b, _), _| !illusions.contains_key(&(*a.min(b), *a.max(b))));
    for ((a, b, way), seen) in misses.iter().take(LISTED) {
        let (a, b) = (scene.spot(*a), scene.spot(*b));
        note(
            "near_miss",
            format!("a near miss {}: {b} would join {a} if it moved one cell toward {way}", when(seen)),
            vec![a, b],
        );
    }
    for (kind, count) in
        [("collisions", collisions.len()), ("illusions", illusions.len()), ("near misses", misses.len())]
    {
        if count > LISTED {
            note("unlisted", format!("{} more {kind} are not listed", count - LISTED), Vec::new());
        }
    }
    findings
}

fn illusions_from(graph: &Graph, node: NodeId) -> impl Iterator<Item = NodeId> + use<> {
    graph.links(node).into_iter().filter(|link| link.kind == LinkKind::Illusion).map(|link| link.to)
}

/// The illusions that the tops of carried parts make, each with its carrier and a place where that stands then.
fn carried_illusions(stage: &Stage, rides: &[State]) -> BTreeMap<(NodeId, NodeId), (String, NodeId)> {
    let (mut sim, mut found) = (stage.sim_mut(), BTreeMap::new());
    for state in rides {
        sim.restore_settled(state);
        let (world, graph) = (sim.world(), sim.settled_graph());
        for ((name, actor), now) in world.actors.entries().zip(&state.actors) {
            let blocks = actor.carries.iter().flat_map(|part| &world.scene.parts[*part].blocks);
            for top in blocks.map(|block| graph.layout().node(*block as usize, Dir::PosY)) {
                found.extend(illusions_from(graph, top).map(|to| ((top, to), (name.to_owned(), now.node))));
            }
        }
    }
    found
}

/// Says at which stops something was seen, naming only the joints that it depends on.
fn conditions(stage: &Stage, poses: &[State], seen: &[usize]) -> String {
    if seen.len() == poses.len() {
        return "at every stop".into();
    }
    let sim = stage.sim();
    let joints = &sim.world().joints;
    let stops = |pose: usize, named: &[usize]| named.iter().map(|j| poses[pose].joints[*j].stood).collect::<Vec<_>>();
    let cases = |named: &[usize]| seen.iter().map(|pose| stops(*pose, named)).collect::<BTreeSet<_>>();
    let covered = |named: &[usize]| {
        let cases = cases(named);
        (0..poses.len()).filter(|pose| cases.contains(&stops(*pose, named))).count()
    };
    let mut named: Vec<usize> = (0..joints.len())
        .filter(|joint| sim.world().scene.parts[joints[*joint].part].room == poses[0].room)
        .take(64)
        .collect();
    let fewest = covered(&named);
    for joint in named.clone().into_iter().rev() {
        let without: Vec<_> = named.iter().copied().filter(|other| *other != joint).collect();
        if covered(&without) == fewest {
            named = without;
        }
    }
    // A ground has no name, so it goes by that of the control that turns it.
    let name_of = |joint: usize| {
        let mut controls = sim.world().controls.entries();
        let mut turns_it = || controls.find(|(_, control)| control.joints().iter().any(|(other, _)| *other == joint));
        match joints.name(joint) {
            name if name.ends_with('/') => turns_it().map_or("the ground", |(name, _)| name),
            name => name,
        }
    };
    let case = |stops: &Vec<i32>| {
        named
            .iter()
            .zip(stops)
            .map(|(joint, stop)| format!("{} = {stop}", name_of(*joint)))
            .collect::<Vec<_>>()
            .join(" and ")
    };
    match named.is_empty() {
        true => "while certain parts are there".into(),
        false => format!("at {}", cases(&named).iter().take(8).map(case).collect::<Vec<_>>().join(", or ")),
    }
}

fn colliding(graph: &Graph) -> BTreeSet<(usize, usize)> {
    let (layout, mut pairs) = (graph.layout(), BTreeSet::new());
    let scene = layout.scene();
    let counts = |block: &crate::scene::Block| {
        let stance = layout.stance(block.part as usize);
        block.shape.is_solid() && layout.is_shown(block.part as usize) && !stance.carried
    };
    let order = |part: u32| (!scene.is_ground(part as usize), part);
    let shown = (1..scene.parts.len()).filter(|part| layout.is_shown(*part));
    for block in shown.flat_map(|part| &scene.parts[part].blocks).map(|index| layout.block(*index as usize)) {
        let others = layout.blocks_at(block.cell).map(|index| &scene.blocks[index]);
        let others = others.filter(|other| order(other.part) < order(block.part) && counts(other) && counts(&block));
        pairs.extend(others.map(|other| (other.part as usize, block.part as usize)));
    }
    pairs
}

/// Every node that can be reached from some seeds, with the first seed that reaches it.
fn regions(graph: &mut Graph, seeds: impl Iterator<Item = NodeId>) -> BTreeMap<NodeId, NodeId> {
    let mut regions = BTreeMap::new();
    for seed in seeds {
        if !regions.contains_key(&seed) {
            let is_in_the_room = |layout: &Layout, node| layout.scene().room_of(node) == layout.scene().room_of(seed);
            regions.extend(graph.reachable(seed, is_in_the_room).into_iter().map(|node| (node, seed)));
        }
    }
    regions
}

/// Two ends of paths in different regions, and the way in which the second must move to meet the first.
fn near_misses(
    graph: &Graph,
    regions: &BTreeMap<NodeId, NodeId>,
    ups: &BTreeSet<Dir>,
) -> BTreeSet<(NodeId, NodeId, Dir)> {
    let layout = graph.layout();
    let mut ends: FxHashMap<_, Vec<NodeId>> = FxHashMap::default();
    let place = |port: Port| (column(port.at), port.up, port.out);
    for node in regions.keys() {
        let ((block, up), links) = (layout.face(*node), graph.links(*node));
        let exits: Vec<_> = links.iter().filter_map(|link| Some(link.ports?.0.out)).collect();
        // An end lies straight ahead of the only way in.
        let is_end = |port: &Port| exits.iter().all(|out| *out == -port.out) && ups.contains(&port.up);
        for port in block.ports(up).into_iter().filter(|port| is_end(port) && layout.port_shows(*node, port)) {
            if !layout.is_fenced(&port) && !layout.is_solid(port.cell() + port.out.vector() + port.up.vector()) {
                ends.entry(place(port)).or_default().push(*node);
            }
        }
    }
    let mut misses = BTreeSet::new();
    for ((at, up, out), nodes) in ends.iter().filter(|((_, _, out), _)| out.is_positive()) {
        for way in Dir::ALL {
            let others = ends.get(&(*at - column(2 * way.vector()), *up, -*out)).into_iter().flatten();
            let pairs = others.flat_map(|other| nodes.iter().map(move |node| (*node, *other, way)));
            misses.extend(pairs.filter(|(node, other, _)| regions[node] != regions[other]));
        }
    }
    misses
}
