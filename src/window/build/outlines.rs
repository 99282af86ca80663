//! Build mode's ghosts and outlines.

use glam::{Vec2, Vec3, vec2};

use super::{Builder, Tool};
use crate::graph::LinkKind;
use crate::lattice::Dir;
use crate::scene::edit::Span;
use crate::sim::Sim;
use crate::window::draw::canvas::{Color, faded};
use crate::window::draw::view::View;
use crate::window::ui::{GOLD, GREEN, PANEL, PINK, RED, Ui, WHITE};

/// Past so many blocks, the rest get no outline.
const OUTLINES: usize = 1500;

/// The colour of the chosen part.
const BLUE: Color = [120, 220, 255, 255];

/// The sides of a box that face us, tinted and outlined. A dark edge makes the outline plain on any palette.
fn ghost(ui: &mut Ui, view: &View, span: Span, color: Color) {
    let (low, high) = (span.low.as_vec3() - 0.5, span.high.as_vec3() + 0.5);
    let mut rims = Vec::new();
    for face in
        Dir::ALL.into_iter().filter(|face| view.orbit.transform_vector3(face.vector().as_vec3()).element_sum() > 0.01)
    {
        let [a, _, b, _] = face.sides().map(Dir::vector);
        let corner = |toward: glam::IVec3| {
            view.pixel(Vec3::select((toward + face.vector()).cmpgt(glam::IVec3::ZERO), high, low))
        };
        let rim = [-a - b, a - b, a + b, b - a, -a - b].map(corner);
        ui.canvas.polygon(&rim[..4], faded(color, 0.3));
        ui.canvas.line(&rim, 4.0, faded(PANEL, f32::from(color[3]) / 255.0));
        rims.push(rim);
    }
    for rim in rims {
        ui.canvas.line(&rim, 2.0, color);
    }
}

impl Builder {
    pub(super) fn outlines(&self, ui: &mut Ui, sim: &Sim, view: &View) {
        let layout = sim.settled_graph().layout();
        let cube = |index: usize| Span::new(layout.block(index).cell, layout.block(index).cell);
        for index in self.scripted.iter().take(OUTLINES) {
            let middle = view.pixel(cube(*index).low.as_vec3());
            for offset in [-0.2, 0.0, 0.2].map(|x| vec2(x, 0.0)) {
                ui.canvas.line(
                    &[-0.16, 0.16].map(|end| middle + (offset + vec2(end, -end)) * view.scale),
                    1.5,
                    faded(PANEL, 0.6),
                );
            }
        }
        for (spans, color) in [(&self.stops.elsewhere, faded(BLUE, 0.4)), (&self.stops.here, BLUE)] {
            for span in spans.iter().take(OUTLINES) {
                ghost(ui, view, *span, color);
            }
        }
        for (ends, kind) in self.stops.links.iter().take(OUTLINES) {
            let ends = ends.map(|end| view.pixel(end));
            ui.canvas.line(&ends, 7.0, PANEL);
            ui.canvas.line(&ends, 3.5, if *kind == LinkKind::Illusion { PINK } else { GREEN });
        }
        let selected = Span::cover(self.selected(sim).iter().map(|index| cube(*index).low));
        selected.into_iter().take(OUTLINES).for_each(|span| ghost(ui, view, span, GOLD));
        let touched =
            self.stroke.iter().flat_map(|stroke| &stroke.blocks).copied().chain(self.under.map(|hit| hit.block));
        for index in touched.filter(|_| ![Tool::Add, Tool::Paste].contains(&self.tool)).take(OUTLINES) {
            ghost(ui, view, cube(index), if self.tool == Tool::Erase { RED } else { WHITE });
        }
        if let Some(span) = self.ghost.filter(|_| self.tool == Tool::Add) {
            ghost(ui, view, span, WHITE);
            let middle = (span.low + span.high).as_vec3() / 2.0;
            if self.has_facing(sim) {
                let tip = view.pixel(middle + self.facing.vector().as_vec3() * 0.8);
                ui.canvas.line(&[view.pixel(middle), tip], 3.0, GOLD);
                ui.canvas.disc(tip, 5.0, GOLD);
            }
        }
        if let Some((clipboard, under)) = self.clipboard.as_ref().zip(self.ghost).filter(|_| self.tool == Tool::Paste) {
            for span in clipboard.outline.iter().take(OUTLINES) {
                ghost(ui, view, span.shifted(under.low), WHITE);
            }
        }
        self.first_end.iter().for_each(|(node, _)| {
            ui.canvas.ring(view.pixel(layout.feet(*node)), vec2(0.5, 0.29) * view.scale, 4.0, GOLD)
        });
        if let Some(part) = self.chosen_part(sim) {
            let outer = layout.stance(part).pose.affine();
            ui.canvas.ring(
                view.pixel(outer.transform_point3(sim.world().scene.pivot_point(part))),
                Vec2::splat(7.0),
                3.0,
                RED,
            );
        }
    }
}
