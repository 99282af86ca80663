//! Showing a hint, in rings and in words.

use glam::Vec2;

use super::aim;
use super::rings::{ON_THE_FLOOR, pointer_ring};
use crate::game::{Move, Setting};
use crate::lattice::Dir;
use crate::scene::{NodeId, Spot};
use crate::sim::{Anchor, Sim};
use crate::verify::hint::Hint;
use crate::window::draw::canvas::faded;
use crate::window::draw::viewer::Viewer;
use crate::window::ui::{GOLD, PANEL, Ui};

pub(super) fn point_out(ui: &mut Ui, sim: &Sim, viewer: &Viewer, next: &Move) {
    let (world, cell) = (sim.world(), viewer.view.scale.max(16.0));
    let ring_on = |ui: &mut Ui, spot: &Spot| {
        let at = world
            .scene
            .node(spot)
            .ok()
            .and_then(|node| last_step_here(sim, node))
            .map(|node| viewer.view.pixel(viewer.placement.feet(sim, node)));
        at.into_iter().for_each(|at| pointer_ring(ui, at, ON_THE_FLOOR * cell * 0.6, GOLD));
    };
    if let Move::Walk(spot) | Move::Use(_, Some(Setting::Node(spot))) = next {
        ring_on(ui, spot);
    }
    let (Move::Use(name, _) | Move::Grab(name)) = next else { return };
    let Some(control) = world.controls.position(name) else { return };
    aim::spot_of(sim, viewer, control).into_iter().for_each(|at| pointer_ring(ui, at, Vec2::splat(cell), GOLD));
    // Dots show where the part's blocks should come to stand.
    if let (Move::Use(_, Some(Setting::Number(stop))), Some((joint, _))) =
        (next, world.controls[control].joints().first())
    {
        let (joint, scene) = (&world.joints[*joint], &world.scene);
        let pose = sim
            .settled_graph()
            .layout()
            .stance(scene.parts[joint.part].parent)
            .pose
            .after(&joint.pose(scene, *stop as i32));
        let blocks = &scene.parts[joint.part].blocks;
        // Of a whole building, only its paths.
        let is_dotted = |index: &&u32| {
            let block = &scene.blocks[**index as usize];
            block.shape.is_solid()
                && (blocks.len() < 40 || sim.settled_graph().layout().exists(NodeId::new(**index as usize, Dir::PosY)))
        };
        for block in blocks.iter().filter(is_dotted).map(|index| &scene.blocks[*index as usize]).take(300) {
            let at = viewer.view.pixel(pose.cell(block.cell).as_vec3());
            ui.canvas.disc(at, 6.5, faded(PANEL, 0.5));
            ui.canvas.disc(at, 4.5, GOLD);
        }
    }
}

/// A node itself or, if it is in another room, the last one of this room on the way there.
fn last_step_here(sim: &Sim, node: NodeId) -> Option<NodeId> {
    if sim.has_node_here(node) {
        return Some(node);
    }
    let from = sim.player()?.node;
    let way = sim.derive_graph().path(from, node, |_, _| true)?;
    [from].into_iter().chain(way).take_while(|node| sim.has_node_here(*node)).last()
}

pub(super) fn hint_words(sim: &Sim, hint: &Hint) -> String {
    let world = sim.world();
    let local = |name: &str| world.scene.local(sim.state().room, name).to_owned();
    let turns = |name: &str| {
        let (joint, _) = world.controls[world.controls.position(name)?].joints().first()?;
        Some(world.joints[*joint].hinge)
    };
    let moves_the_ground = |name: &str| {
        let joint = world.controls.position(name).and_then(|control| world.controls[control].joints().first());
        joint.is_some_and(|(joint, _)| world.scene.is_ground(world.joints[*joint].part))
    };
    let landmark = |spot: &Spot| {
        let anchor = Anchor::Node(world.scene.node(spot).ok()?);
        let model = world.figures.iter().filter(|figure| figure.anchor == anchor).find_map(|figure| figure.model)?;
        Some(local(world.scene.models.name(model)).replace('_', " "))
    };
    let has_handle =
        |name: &str| world.controls.position(name).is_some_and(|control| world.controls[control].has_handle());
    let deed = |next: &Move| match next {
        Move::Walk(spot) if world.scene.node(spot).is_ok_and(|node| !sim.has_node_here(node)) => {
            "leave the room at the ring".to_owned()
        }
        Move::Use(name, Some(Setting::Text(answer)))
            if world.controls.find(name).is_ok_and(|control| world.controls[control].is_question) =>
        {
            format!("answer “{answer}”")
        }
        Move::Walk(spot) if let Some(thing) = landmark(spot) => format!("go to the {thing} in the ring"),
        Move::Walk(_) => "walk to the ring".to_owned(),
        Move::Use(name, Some(Setting::Node(_))) => format!("lead the {} to the ring", local(name)),
        Move::Use(name, _) if moves_the_ground(name) => "drag the ground, to see it from another side".to_owned(),
        Move::Use(name, _) if let Some(turns) = turns(name) => {
            format!("{} the {} onto the dots", if turns { "turn" } else { "slide" }, local(name))
        }
        Move::Use(name, None) if has_handle(name) => "tap what is in the ring".to_owned(),
        other => other.to_string(),
    };
    match hint {
        Hint::Next(next, false) => format!("Hint: {}.", deed(next)),
        Hint::Next(next, true) => format!("Hint: wait for your moment, then {}.", deed(next)),
        Hint::Wait => "Hint: just wait.".into(),
        Hint::Undo(steps) => format!("No way on was found. Undo {}.", crate::fault::counted(*steps, "step")),
        Hint::Restart => "No way on was found. Restart the level.".into(),
        Hint::Nothing => "No way to win was found.".into(),
    }
}
