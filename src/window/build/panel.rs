//! Build mode's panel, and its ghosts and outlines.

use glam::{Affine3A, Vec2, Vec3, vec2};

use super::{Builder, Choice, Prompt, Tool};
use crate::lattice::Dir;
use crate::scene::edit::Span;
use crate::scene::{Paint, Role};
use crate::sim::Sim;
use crate::window::command::Command;
use crate::window::draw::canvas::{Area, Color, faded, solid};
use crate::window::draw::view::View;
use crate::window::draw::viewer::Viewer;
use crate::window::ui::{GOLD, PANEL, RED, Rows, Style, Ui, WHITE};

const HEIGHT: f32 = 26.0;
/// Past so many blocks, the rest get no outline.
const OUTLINES: usize = 1500;

/// The sides of a box that face us, tinted and outlined.
fn ghost(ui: &mut Ui, view: &View, span: Span, color: Color) {
    let (low, high) = (span.low.as_vec3() - 0.5, span.high.as_vec3() + 0.5);
    for face in
        Dir::ALL.into_iter().filter(|face| view.orbit.transform_vector3(face.vector().as_vec3()).element_sum() > 0.01)
    {
        let [a, _, b, _] = face.sides().map(Dir::vector);
        let corner = |toward: glam::IVec3| {
            view.pixel(Vec3::select((toward + face.vector()).cmpgt(glam::IVec3::ZERO), high, low))
        };
        let rim = [-a - b, a - b, a + b, b - a, -a - b].map(corner);
        ui.canvas.polygon(&rim[..4], faded(color, 0.3));
        ui.canvas.line(&rim, 1.5, color);
    }
}

impl Builder {
    pub const PANEL_WIDTH: f32 = 244.0;

    pub fn lay_out(&self, ui: &mut Ui, sim: &Sim, viewer: &Viewer) {
        self.outlines(ui, sim, &viewer.view);
        self.panel(ui, sim, viewer.view.orbit != Affine3A::IDENTITY);
        if self.shows_shapes {
            self.shape_list(ui, sim);
        }
        let middle = (ui.size.x + Self::PANEL_WIDTH) / 2.0;
        if let Some((prompt, line)) = &self.prompt {
            let area = Area::around(vec2(middle, ui.size.y - 70.0), vec2(380.0, 84.0));
            ui.panel(area);
            let mut rows = Rows(area.grown(-12.0));
            let what = if matches!(prompt, Prompt::Part) { "part" } else { "mark" };
            ui.text(
                &format!("Type the {what}'s name, then Enter"),
                rows.take(22.0).centre(),
                Style::new(15.0, WHITE).centred(),
            );
            return line.draw(ui, rows.take(30.0));
        }
        let under = self.under.map(|hit| {
            let (scene, block) = (&sim.world().scene, &sim.world().scene.blocks[hit.block]);
            let part =
                Some(scene.parts.name(block.part as usize)).filter(|name| !name.is_empty()).unwrap_or("the ground");
            let origin = if self.scripted.contains(&hit.block) { ": made by a script, so not editable" } else { "" };
            format!("{} at {} of {part}{origin}\n", scene.shape_name(block.shape), block.cell)
        });
        let help = under.unwrap_or_default() + self.tool.help(self.first_end.is_some());
        ui.note(
            &help,
            vec2(middle, ui.size.y - 14.0),
            vec2(0.5, 1.0),
            ui.size.x - Self::PANEL_WIDTH - 40.0,
            Style::new(14.0, WHITE).centred(),
        );
    }

    fn shape_list(&self, ui: &mut Ui, sim: &Sim) {
        let shapes = sim.world().scene.shape_names();
        let across = shapes.len().div_ceil(16).max(4);
        let size = vec2(across as f32 * 112.0, shapes.len().div_ceil(across) as f32 * (HEIGHT + 6.0)) + 18.0;
        let area = Area::new(vec2(Self::PANEL_WIDTH + 8.0, 10.0), size);
        ui.panel(area);
        let mut rows = Rows(area.grown(-12.0));
        let cells = std::iter::repeat_with(|| rows.cells(HEIGHT, across)).flatten();
        for ((index, name), cell) in shapes.iter().enumerate().zip(cells) {
            ui.button(cell, name, *name == self.shape, Command::Choose(Choice::PickShape(index)));
        }
    }

    fn outlines(&self, ui: &mut Ui, sim: &Sim, view: &View) {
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
        let selected = Span::cover(self.selected(sim).iter().map(|index| cube(*index).low));
        selected.into_iter().take(OUTLINES).for_each(|span| ghost(ui, view, span, GOLD));
        let touched =
            self.stroke.iter().flat_map(|stroke| &stroke.blocks).copied().chain(self.under.map(|hit| hit.block));
        for index in touched.filter(|_| self.tool != Tool::Add).take(OUTLINES) {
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
        self.first_end.iter().for_each(|(node, _)| {
            ui.canvas.ring(view.pixel(layout.feet(*node)), vec2(0.5, 0.29) * view.scale, 4.0, GOLD)
        });
        if let Some(part) = sim.world().scene.parts.position(&self.part) {
            let outer = layout.stance(part).pose.affine();
            ui.canvas.ring(
                view.pixel(outer.transform_point3(sim.world().scene.pivot_point(part))),
                Vec2::splat(7.0),
                3.0,
                RED,
            );
        }
    }

    fn panel(&self, ui: &mut Ui, sim: &Sim, is_orbiting: bool) {
        let area = Area::new(Vec2::splat(10.0), vec2(Self::PANEL_WIDTH - 10.0, 532.0));
        ui.panel(area);
        let mut rows = Rows(area.grown(-12.0));
        let buttons = |ui: &mut Ui, rows: &mut Rows, buttons: &[(&str, Command)]| {
            for (cell, (label, command)) in rows.cells(HEIGHT, buttons.len()).zip(buttons) {
                ui.button(cell, label, *command == Command::Choose(Choice::Tool(self.tool)), command.clone());
            }
        };
        let heading = |ui: &mut Ui, rows: &mut Rows, text: &str| {
            ui.text(text, rows.take(12.0).min + Vec2::Y * 8.0, Style::new(12.0, faded(WHITE, 0.65)))
        };
        let spinner = |ui: &mut Ui, rows: &mut Rows, text: &str, choice: fn(isize) -> Choice| {
            let row = rows.take(HEIGHT);
            ui.button(Area::new(row.min, Vec2::splat(HEIGHT)), "<", false, Command::Choose(choice(-1)));
            ui.text(&crate::fault::shorten(text, 22), row.centre(), Style::new(14.0, WHITE).centred());
            ui.button(Area { min: row.max - HEIGHT, ..row }, ">", false, Command::Choose(choice(1)));
        };
        let choose = Command::Choose;
        buttons(ui, &mut rows, &[("Play (B)", Command::Build), ("Undo", Command::Undo), ("Redo", Command::Redo)]);
        heading(ui, &mut rows, "TOOL");
        for tools in Tool::ALL.chunks(3) {
            buttons(
                ui,
                &mut rows,
                &tools.iter().map(|(label, tool)| (*label, choose(Choice::Tool(*tool)))).collect::<Vec<_>>(),
            );
        }
        heading(ui, &mut rows, "SHAPE (S), FACING (F), COLOUR (C)");
        buttons(ui, &mut rows, &[(&format!("{} …", self.shape), choose(Choice::Shapes))]);
        spinner(ui, &mut rows, &format!("facing {}", self.facing), Choice::Facing);
        let colors = [None].into_iter().chain((0..Role::NAMED.len()).map(Some));
        for (cell, color) in rows.cells(20.0, Role::NAMED.len() + 1).zip(colors) {
            let is_near = ui.hot(cell, Some(choose(Choice::Color(color))));
            if is_near || color == self.color {
                ui.canvas.rounded(cell.grown(2.5), 6.0, if color == self.color { GOLD } else { WHITE });
            }
            let tone = color.map(|role| solid(sim.world().scene.palette.tones(Paint::Role(Role::NAMED[role].1))[0]));
            ui.canvas.rounded(cell, 4.0, tone.unwrap_or(PANEL));
            tone.is_none().then(|| ui.canvas.line(&[cell.min + 4.0, cell.max - 4.0], 1.5, WHITE));
        }
        heading(ui, &mut rows, "PART (P)");
        spinner(ui, &mut rows, if self.part.is_empty() { "the ground" } else { &self.part }, Choice::Part);
        buttons(ui, &mut rows, &[("New part (N)", choose(Choice::NewPart))]);
        heading(ui, &mut rows, "SELECTION, OR ELSE THE PART");
        buttons(ui, &mut rows, &[("Farther ([)", choose(Choice::Slide(-1))), ("Nearer (])", choose(Choice::Slide(1)))]);
        buttons(ui, &mut rows, &[("Give to part", choose(Choice::Give)), ("Delete", choose(Choice::Delete))]);
        heading(ui, &mut rows, "VIEW (, AND .)");
        spinner(ui, &mut rows, if is_orbiting { "orbiting" } else { "as played" }, Choice::Orbit);
        buttons(ui, &mut rows, &[("Reset view (Home)", Command::ResetView)]);
    }
}
