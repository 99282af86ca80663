//! The modder's overlay: nodes, links, marks, the walker's way, and what is under the pointer.

use glam::{Vec2, vec2};

use super::aim;
use crate::graph::LinkKind;
use crate::lattice::Dir;
use crate::scene::NodeId;
use crate::sim::Sim;
use crate::window::command::Command;
use crate::window::draw::canvas::{Area, Color, faded};
use crate::window::draw::viewer::Viewer;
use crate::window::ui::{Element, GOLD, GREEN, PANEL, PINK, Shape, Style, Ui, WHITE, stock};

const FLAT: Color = [30, 60, 130, 200];
const INACTIVE: Color = [120, 120, 130, 220];
/// Past so many nodes in the window, the rest are left out.
const NODES: usize = 4000;

fn dashes(ui: &mut Ui, [from, to]: [Vec2; 2], color: Color) {
    let count = (from.distance(to) / 10.0).clamp(1.0, 200.0).round();
    for dash in 0..count as usize {
        ui.canvas.line(&[0.0, 0.55].map(|share| from.lerp(to, (dash as f32 + share) / count)), 2.0, color);
    }
}

pub fn draw(ui: &mut Ui, sim: &mut Sim, viewer: &Viewer) {
    let reached = sim.played().map(|player| sim.reach(player, true)).unwrap_or_default();
    let (sim, window) = (&*sim, ui.window());
    let (world, graph) = (sim.world(), sim.settled_graph());
    let at = |node: NodeId| viewer.view.pixel(viewer.placement.feet(sim, node));
    // Floors, and such walls as can be reached: nobody walks on the rest.
    let floors = world
        .scene
        .blocks_of(sim.state().room)
        .map(|block| graph.layout().node(block, Dir::PosY))
        .filter(|node| graph.layout().exists(*node));
    let walls =
        reached.into_iter().filter(|node| sim.has_node_here(*node) && graph.layout().face(*node).1 != Dir::PosY);
    let mut illusions = Vec::new();
    for node in walls.chain(floors).filter(|node| window.contains(at(*node))).take(NODES) {
        for link in graph.links(node).iter().filter(|link| link.kind != LinkKind::Script && node < link.to) {
            match link.kind {
                LinkKind::Illusion => illusions.push([at(node), at(link.to)]),
                _ => ui.canvas.line(&[at(node), at(link.to)], 1.6, FLAT),
            }
        }
        ui.canvas.rectangle(Area::around(at(node), Vec2::splat(5.0)), FLAT);
    }
    for edit in world.edits.iter().filter(|edit| sim.has_node_here(edit.a) || sim.has_node_here(edit.b)).take(NODES) {
        // The way to another room is drawn straight up from its end in this one.
        let end =
            |own, other| if sim.has_node_here(own) { at(own) } else { at(other) - Vec2::Y * 1.5 * viewer.view.scale };
        let (ends, holds) = ([end(edit.a, edit.b), end(edit.b, edit.a)], graph.link(edit.a, edit.b).is_some());
        if let Some(far) = [edit.a, edit.b].iter().position(|node| !sim.has_node_here(*node)) {
            let room = world.scene.rooms.name(world.scene.room_of([edit.a, edit.b][far]));
            tag(ui, &format!("to {room}"), ends[far]);
        }
        match (holds, edit.cut) {
            (false, _) => dashes(ui, ends, INACTIVE),
            (true, false) => ui.canvas.line(&ends, 2.5, GREEN),
            (true, true) => {}
        }
    }
    for actor in &sim.state().actors {
        let way: Vec<_> = actor
            .occupied()
            .chain(actor.way_ahead().iter().copied())
            .take_while(|node| sim.has_node_here(*node))
            .take(NODES)
            .map(at)
            .collect();
        ui.canvas.line(&way, 3.5, GOLD);
    }
    let marks =
        world.scene.marks.entries().filter(|(_, node)| sim.has_node_here(**node) && window.contains(at(**node)));
    for (name, node) in marks.take(200) {
        ui.canvas.disc(at(*node), 4.0, WHITE);
        tag(ui, world.scene.local(sim.state().room, name), at(*node) + Vec2::Y * 15.0);
    }
    illusions.iter().for_each(|ends| ui.canvas.line(ends, 5.0, PINK));
}

fn tag(ui: &mut Ui, text: &str, at: Vec2) {
    let label = Element::label(text, Style::new(12.0, WHITE)).margin([5.0, 0.0, 5.0, 0.0]);
    ui.pin(Element::shape(Shape::Rounded(5.0, faded(PANEL, 0.85))).child(label), at, Vec2::splat(0.5));
}

/// The room's name, between buttons that jump to the last and the next. A level of one room has none.
pub fn room_switch(sim: &Sim) -> Option<Element> {
    let scene = Some(&sim.world().scene).filter(|scene| scene.has_rooms())?;
    let arrow = |label, name, by| stock::button(label, 26.0, false, Command::Room(by)).named(name).width(26.0);
    let name =
        Element::label(scene.rooms.name(sim.state().room), Style::new(14.0, WHITE)).named("room").max_width(160.0);
    Some(stock::panel(
        "rooms",
        5.0,
        Element::row(10.0, [arrow("<", "last room", -1), name, arrow(">", "next room", 1)]),
    ))
}

/// It ends above `floor`.
pub fn legend(ui: &mut Ui, floor: f32) {
    let entry = |(name, color)| {
        let sample = Element::shape(Shape::Rounded(1.5, color)).size(vec2(26.0, 3.0));
        Element::row(10.0, [sample, Element::label(name, Style::new(13.0, PANEL))]).height(20.0)
    };
    let entries = [("link", FLAT), ("illusion", PINK), ("script", GREEN), ("inactive", INACTIVE), ("path", GOLD)];
    let entries = Element::column(0.0, entries.map(entry)).margin([12.0, 6.0, 16.0, 6.0]);
    ui.pin(
        Element::shape(Shape::Rounded(10.0, faded(WHITE, 0.8))).named("legend").child(entries),
        vec2(ui.size.x - 14.0, floor),
        Vec2::ONE,
    );
}

/// Names the cell, face and part under the pointer.
pub fn describe(sim: &Sim, viewer: &Viewer, at: Vec2) -> Option<String> {
    let (hit, layout) = (aim::hit(sim, viewer, at)?, sim.settled_graph().layout());
    let (scene, node) = (layout.scene(), layout.node(hit.block, hit.face));
    let (written, now) = (scene.blocks[hit.block].cell, layout.block(hit.block).cell);
    let part =
        if scene.is_ground(scene.part_of(node)) { "the ground" } else { scene.written_name(scene.part_of(node)) };
    let moved = if written == now { String::new() } else { format!(", now at {now}") };
    let mark = scene.mark_of(node).map(|mark| format!(", mark {mark}")).unwrap_or_default();
    Some(format!("{written} face {} of {part}{moved}{mark}", node.face()))
}
