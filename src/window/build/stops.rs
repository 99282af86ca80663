//! Where the chosen part stands at its other stops, and what it would link to there.

use glam::Vec3;

use super::selection;
use crate::graph::{Graph, LinkKind};
use crate::lattice::Dir;
use crate::scene::PartId;
use crate::scene::edit::Span;
use crate::sim::Sim;

/// More would hide the level.
const MOST_STOPS: usize = 12;

#[derive(Default)]
pub(super) struct Stops {
    /// The part's blocks as it stands now, and at each other stop.
    pub here: Vec<Span>,
    pub elsewhere: Vec<Span>,
    /// The links between its floors and the rest of the level at those stops: the two ends, and the kind.
    pub links: Vec<([Vec3; 2], LinkKind)>,
}

impl Stops {
    pub fn of(sim: &Sim, part: PartId) -> Self {
        let (world, state) = (sim.world(), sim.state());
        let blocks = selection::whole_part(&world.scene, part);
        let outline = |graph: &Graph| {
            let solids = blocks.iter().map(|index| graph.layout().block(*index)).filter(|block| block.shape.is_solid());
            Span::cover(solids.map(|block| block.cell))
        };
        let mut stops = Self { here: outline(sim.settled_graph()), ..Self::default() };
        let moves_it = |(joint, _): &(usize, f64)| world.joints[*joint].part == part;
        let Some(control) = world.controls.iter().find(|control| control.joints().iter().any(moves_it)) else {
            return stops;
        };
        let mut graph = sim.derive_graph();
        for (_, value) in control.numbers().take(MOST_STOPS) {
            // The other parts that the control moves go along.
            let stop = |joint: usize| match control.joints().iter().find(|(moved, _)| *moved == joint) {
                Some((_, ratio)) => (value * ratio) as i32,
                None => state.joints[joint].stood,
            };
            for (each, stance) in sim.stances_with(stop, |actor| state.actors[actor].node).into_iter().enumerate() {
                graph.place(each, stance);
            }
            let layout = graph.layout();
            if layout.stance(part).pose == sim.settled_graph().layout().stance(part).pose {
                continue;
            }
            stops.elsewhere.extend(outline(&graph));
            for floor in blocks.iter().map(|index| layout.node(*index, Dir::PosY)).filter(|node| layout.exists(*node)) {
                let outward = graph.links(floor).into_iter().filter(|link| !blocks.contains(&link.to.block()));
                let derived = outward.filter(|link| link.kind != LinkKind::Script);
                stops.links.extend(derived.map(|link| ([layout.feet(floor), layout.feet(link.to)], link.kind)));
            }
        }
        stops.elsewhere.retain(|span| !stops.here.contains(span));
        stops
    }
}
