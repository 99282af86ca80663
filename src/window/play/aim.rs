//! What the pointer means: a control, or a node to walk to.

use glam::{Vec2, Vec3};

use crate::graph::Hit;
use crate::lattice::flatten;
use crate::scene::{Block, NodeId, PartId};
use crate::sim::{Control, Entrance, Grip, Sim, World};
use crate::window::draw::canvas::Area;
use crate::window::draw::frame::Body;
use crate::window::draw::placement::Placed;
use crate::window::draw::viewer::Viewer;

/// How far from a node's middle, in cell widths on screen, a click still means it.
const NEAR_MISS: f32 = 1.0;

#[derive(Clone, Copy)]
pub struct Grasp {
    pub control: usize,
    /// Where on it the pointer is, in the world.
    pub point: Vec3,
    /// Whether that is on a prop or an actor, and not on a block.
    pub by_figure: bool,
    /// Which of the control's joints moves that point.
    pub joint: usize,
}

pub fn body(world: &World, control: &Control) -> Body {
    Body { parts: control.parts_of(world).collect(), figures: control.figures_of(world).collect() }
}

pub fn is_tapped(sim: &Sim, control: usize) -> bool {
    sim.world().controls[control].grip == Grip::Tap
}

/// The parts of a control that are there, with those nested in them.
pub fn moved_parts(sim: &Sim, control: usize) -> Vec<PartId> {
    let (world, layout) = (sim.world(), sim.settled_graph().layout());
    let own: Vec<_> = world.controls[control].parts_of(world).collect();
    if own.is_empty() {
        return own;
    }
    let is_moved = |part: &PartId| world.scene.lineage(*part).any(|outer| own.contains(&outer));
    (0..world.scene.parts.len()).filter(|part| layout.is_shown(*part)).filter(is_moved).collect()
}

/// How far along a ray, given by a point and a direction, it enters a box.
pub fn entry_into((low, high): (Vec3, Vec3), (origin, direction): (Vec3, Vec3)) -> Option<f32> {
    let [to_low, to_high] = [low, high].map(|corner| (corner - origin) / direction);
    Some(to_low.min(to_high).max_element()).filter(|enters| *enters < to_low.max(to_high).min_element())
}

/// The pixels that a figure covers, and its middle in the world.
pub fn figure_cover(sim: &Sim, viewer: &Viewer, figure: usize) -> Option<(Area, Vec3)> {
    let placed = Some(viewer.placement.figures[figure]).filter(|placed| placed.opacity > 0.0)?;
    let (low, high) = sim.world().scene.models[sim.world().figures[figure].model?].bounds();
    Some((viewer.view.cover(placed.place, (low, high)), placed.place.transform_point3(low.midpoint(high))))
}

/// Where a control is to be pointed at.
pub fn spot_of(sim: &Sim, viewer: &Viewer, control: usize) -> Option<Vec2> {
    let Body { parts, figures } = body(sim.world(), &sim.world().controls[control]);
    let middle = |part: &PartId| {
        let (low, high) = sim.world().scene.bounds(*part)?;
        Some(viewer.placement.parts[*part].place.transform_point3((low + high).as_vec3() / 2.0))
    };
    let point = figures
        .iter()
        .find_map(|figure| Some(figure_cover(sim, viewer, *figure)?.1))
        .or_else(|| parts.iter().find_map(middle));
    point.map(|point| viewer.view.pixel(point))
}

pub fn hit(sim: &Sim, viewer: &Viewer, at: Vec2) -> Option<Hit> {
    let layout = viewer.mending.layout(sim);
    match viewer.view.orbit == glam::Affine3A::IDENTITY {
        true => layout.hit(viewer.view.flat(at), &viewer.mending.patches),
        false => layout.cast(viewer.view.ray(at), |block| block.shape.is_solid()),
    }
}

/// How well the pointer is on a figure, if it is at all, and the figure's middle. The lower, the better.
fn touch(sim: &Sim, viewer: &Viewer, figure: usize, at: Vec2) -> Option<(f32, Vec3)> {
    let (area, point) = figure_cover(sim, viewer, figure)?;
    let offset = ((at - area.centre()) / (area.size() * 0.4).max(Vec2::splat(12.0))).length();
    // Of a small figure on a large one, the small one is meant.
    (offset < 1.0).then_some(((offset + 0.3) * area.size().length(), point))
}

/// The controls that the pointer may mean: one by its figure, or else each that moves the block there, innermost first.
pub fn grasps(sim: &Sim, viewer: &Viewer, at: Vec2) -> Vec<Grasp> {
    let (world, layout) = (sim.world(), viewer.mending.layout(sim));
    let controls = || world.controls.iter().enumerate().filter(|(index, _)| !sim.has_vanished(*index));
    let touched = controls().flat_map(|(index, control)| {
        control.figures_of(world).filter_map(move |figure| Some((index, touch(sim, viewer, figure, at)?)))
    });
    if let Some((control, (_, point))) = touched.min_by(|a, b| a.1.0.total_cmp(&b.1.0)) {
        return vec![Grasp { control, point, by_figure: true, joint: 0 }];
    }
    // An outline is in front of whatever hides its part.
    let outlined = &viewer.outlined.parts;
    let is_outlined = |block: &Block| block.shape.is_solid() && outlined.contains(&(block.part as PartId));
    let through = (!outlined.is_empty()).then(|| layout.cast(viewer.view.ray(at), is_outlined)).flatten();
    let Some(hit) = through.or_else(|| hit(sim, viewer, at)) else { return Vec::new() };
    let (block, normal) = (layout.block(hit.block), hit.face.vector().as_vec3());
    let point = viewer.view.on_plane(at, block.cell.as_vec3() + normal / 2.0, normal);
    let mut grasps = Vec::new();
    for part in world.scene.lineage(block.part as PartId) {
        for (index, control) in controls().filter(|(_, control)| control.parts_of(world).any(|own| own == part)) {
            let moves_it = |(joint, ratio): &(usize, f64)| world.joints[*joint].part == part && *ratio != 0.0;
            let joint = control.joints().iter().position(moves_it).unwrap_or(0);
            grasps.push(Grasp { control: index, point, by_figure: false, joint });
        }
    }
    grasps
}

/// The entrance under the pointer, unless a block is in front of it there.
pub fn entrance(sim: &Sim, viewer: &Viewer, at: Vec2) -> Option<Entrance> {
    let (world, (origin, toward_us)) = (sim.world(), viewer.view.ray(at));
    let block = hit(sim, viewer, at);
    let distance = |entrance: &Entrance| {
        let placed = Some(viewer.placement.figures[entrance.figure]).filter(|placed| placed.opacity > 0.0)?;
        let bounds = world.scene.models[world.figures[entrance.figure].model?].bounds();
        let back = placed.place.inverse();
        // The ray is turned round, so that it enters by the side that is seen.
        let near = -entry_into(bounds, (back.transform_point3(origin), back.transform_vector3(-toward_us)))?;
        let is_covered = block.is_some_and(|hit| covers(sim, viewer, &hit, origin + toward_us * near, &placed));
        (!is_covered).then_some(near)
    };
    let seen = world.entrances.iter().filter_map(|entrance| Some((distance(entrance)?, *entrance)));
    seen.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, entrance)| entrance)
}

/// Whether a face is drawn over a point of a figure that it lines up with.
pub fn covers(sim: &Sim, viewer: &Viewer, hit: &Hit, point: Vec3, figure: &Placed) -> bool {
    let (cell, normal) = (viewer.mending.layout(sim).block(hit.block).cell, hit.face.vector().as_vec3());
    let shift = figure.ground.map_or(0, |ground| viewer.mending.shift_between(ground, hit.block));
    (hit.layer, (cell - shift).as_vec3().dot(normal) + 0.5) > (figure.layer, point.dot(normal) + 0.05)
}

/// The node under the pointer, if the player could stand there as they do now, or can get there.
pub fn node_under(sim: &mut Sim, viewer: &Viewer, at: Vec2) -> Option<NodeId> {
    let (player, layout) = (sim.played()?, sim.settled_graph().layout());
    let up = layout.face(sim.footing(player)).1;
    let node = layout.node_hit(&hit(sim, viewer, at)?, up)?;
    (layout.face(node).1 == up || sim.way(player, node).is_some()).then_some(node)
}

/// Of some nodes, the one that is nearest on screen, and how near in cell widths.
pub fn nearest(sim: &Sim, viewer: &Viewer, at: Vec2, nodes: impl Iterator<Item = NodeId>) -> Option<(NodeId, f32)> {
    let (layout, at) = (sim.settled_graph().layout(), viewer.view.flat(at));
    let distance = |node| (node, flatten(viewer.view.orbit.transform_point3(layout.feet(node))).distance(at));
    nodes.filter(|node| sim.has_node_here(*node)).map(distance).min_by(|a, b| a.1.total_cmp(&b.1))
}

/// The node of somebody under the pointer who can be pushed.
pub fn pushable(sim: &Sim, viewer: &Viewer, at: Vec2) -> Option<NodeId> {
    let actors = sim.world().actors.iter().zip(&sim.state().actors).filter(|(actor, _)| actor.is_pushable);
    let touched = actors.filter_map(|(actor, now)| Some((touch(sim, viewer, actor.figure, at)?.0, now.node)));
    touched.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, node)| node)
}

/// The node that a click means: the one under it or, after a near miss, the nearest that can be reached.
pub fn destination(sim: &mut Sim, viewer: &Viewer, at: Vec2) -> Option<NodeId> {
    pushable(sim, viewer, at).or_else(|| node_under(sim, viewer, at)).or_else(|| {
        let reach = sim.reach(sim.played()?, true);
        let near = nearest(sim, viewer, at, reach.into_iter()).filter(|(_, distance)| *distance <= NEAR_MISS);
        // While a part moves, what will be within reach is not known yet.
        let (layout, up) = (sim.settled_graph().layout(), sim.settled_graph().layout().face(sim.player()?.node).1);
        let on_top = || Some(layout.node(hit(sim, viewer, at)?.block, up)).filter(|node| layout.exists(*node));
        near.map(|(node, _)| node).or_else(on_top)
    })
}
