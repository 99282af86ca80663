//! What the pointer means: a control, or a node to walk to.

use glam::{Vec2, Vec3};

use crate::graph::Hit;
use crate::lattice::flatten;
use crate::scene::{NodeId, PartId};
use crate::sim::{Control, Grip, Sim, World};
use crate::window::draw::canvas::Area;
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

/// The parts and the figures by which a control is found.
pub fn body(world: &World, control: &Control) -> (Vec<PartId>, Vec<usize>) {
    let (mut parts, mut figures) = (control.parts.clone(), control.figures.clone());
    parts.extend(control.joints().iter().map(|(joint, _)| world.joints[*joint].part));
    if let Grip::Actor(actor) = control.grip {
        parts.extend(world.actors[actor].carries);
        figures.push(world.actors[actor].figure);
    }
    (parts, figures)
}

/// The pixels that a figure covers, and its middle in the world.
pub fn figure_cover(sim: &Sim, viewer: &Viewer, figure: usize) -> Option<(Area, Vec3)> {
    let placed = Some(viewer.placement.figures[figure]).filter(|placed| placed.opacity > 0.0)?;
    let (low, high) = sim.world().scene.models[sim.world().figures[figure].model?].bounds();
    Some((viewer.view.cover(placed.place, (low, high)), placed.place.transform_point3(low.midpoint(high))))
}

/// Where a control is to be pointed at.
pub fn spot_of(sim: &Sim, viewer: &Viewer, control: usize) -> Option<Vec2> {
    let (parts, figures) = body(sim.world(), &sim.world().controls[control]);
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
    let layout = sim.settled_graph().layout();
    match viewer.view.orbit == glam::Affine3A::IDENTITY {
        true => layout.hit(viewer.view.flat(at)),
        false => layout.cast(viewer.view.ray(at), |block| block.shape.is_solid()),
    }
}

/// Where the player is, if a building hides them from foot to head.
pub fn hidden_player(sim: &Sim, viewer: &Viewer) -> Option<Vec2> {
    let placed = viewer.placement.figures[sim.world().actors[sim.world().player?].figure];
    let is_hidden = |height: f32| {
        let point = placed.place.transform_point3(Vec3::Y * height);
        let in_front = |hit: Hit| (hit.layer, hit.depth as f32) > (placed.layer, point.element_sum() + 1.0);
        hit(sim, viewer, viewer.view.pixel(point)).is_some_and(in_front)
    };
    [1.0, 0.4].into_iter().all(is_hidden).then(|| viewer.view.pixel(placed.place.transform_point3(Vec3::Y * 0.6)))
}

pub fn grasp(sim: &Sim, viewer: &Viewer, at: Vec2) -> Option<Grasp> {
    let (world, layout) = (sim.world(), sim.settled_graph().layout());
    let bodies: Vec<_> = world.controls.iter().map(|control| body(world, control)).collect();
    let figures =
        bodies.iter().enumerate().flat_map(|(control, body)| body.1.iter().map(move |figure| (control, *figure)));
    let touched = figures.filter_map(|(control, figure)| {
        let (area, point) = figure_cover(sim, viewer, figure)?;
        let offset = ((at - area.centre()) / (area.size() * 0.4).max(Vec2::splat(12.0))).length();
        // Of a small figure on a large one, the small one is meant.
        (offset < 1.0)
            .then_some(((offset + 0.3) * area.size().length(), Grasp { control, point, by_figure: true, joint: 0 }))
    });
    touched.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, grasp)| grasp).or_else(|| {
        let hit = hit(sim, viewer, at)?;
        let (block, normal) = (layout.block(hit.block), hit.face.vector().as_vec3());
        let owner = |part| Some((part, bodies.iter().position(|body| body.0.contains(&part))?));
        let (part, control) = world.scene.lineage(block.part as PartId).find_map(owner)?;
        let joint = world.controls[control]
            .joints()
            .iter()
            .position(|(joint, ratio)| world.joints[*joint].part == part && *ratio != 0.0);
        let point = viewer.view.on_plane(at, block.cell.as_vec3() + normal / 2.0, normal);
        Some(Grasp { control, point, by_figure: false, joint: joint.unwrap_or(0) })
    })
}

/// The node under the pointer, if the player could stand there as they do now, or can get there.
pub fn node_under(sim: &mut Sim, viewer: &Viewer, at: Vec2) -> Option<NodeId> {
    let (player, layout) = (sim.world().player?, sim.settled_graph().layout());
    let up = layout.face(sim.footing(player)).1;
    let node = layout.node_hit(&hit(sim, viewer, at)?, up)?;
    (layout.face(node).1 == up || sim.way(player, node).is_some()).then_some(node)
}

/// Of some nodes, the one that is nearest on screen, and how near in cell widths.
pub fn nearest(sim: &Sim, viewer: &Viewer, at: Vec2, nodes: impl Iterator<Item = NodeId>) -> Option<(NodeId, f32)> {
    let (layout, at) = (sim.settled_graph().layout(), viewer.view.flat(at));
    let distance = |node| (node, flatten(viewer.view.orbit.transform_point3(layout.feet(node))).distance(at));
    nodes.map(distance).min_by(|a, b| a.1.total_cmp(&b.1))
}

/// The node that a click means: the one under it or, after a near miss, the nearest that can be reached.
pub fn destination(sim: &mut Sim, viewer: &Viewer, at: Vec2) -> Option<NodeId> {
    node_under(sim, viewer, at).or_else(|| {
        let reach = sim.reach(sim.world().player?, true);
        let near = nearest(sim, viewer, at, reach.into_iter()).filter(|(_, distance)| *distance <= NEAR_MISS);
        // While a part moves, what will be within reach is not known yet.
        let (layout, up) = (sim.settled_graph().layout(), sim.settled_graph().layout().face(sim.player()?.node).1);
        let on_top = || Some(layout.node(hit(sim, viewer, at)?.block, up)).filter(|node| layout.exists(*node));
        near.map(|(node, _)| node).or_else(on_top)
    })
}
