//! Build mode's panel, its list of shapes, and its line of help.

use glam::{Affine3A, Vec2, vec2};

use super::{Builder, Choice, Prompt, Tool};
use crate::lattice::Dir;
use crate::scene::{Paint, Palette, Role};
use crate::sim::Sim;
use crate::window::command::Command;
use crate::window::draw::canvas::{faded, solid};
use crate::window::draw::viewer::Viewer;
use crate::window::ui::{Element, GOLD, Icon, PANEL, Rows, Shape, Style, Ui, WHITE, stock};

pub(super) const HEIGHT: f32 = 26.0;
const SHAPE_WIDTH: f32 = 112.0;

pub(super) fn heading(text: &str) -> Element {
    Element::label(text, Style::new(12.0, faded(WHITE, 0.65))).height(14.0)
}

/// A value between buttons for the last and the next.
fn spinner(name: &str, value: &str, choice: fn(isize) -> Choice) -> Element {
    let arrow = |label, which: &str, by| {
        stock::button(label, HEIGHT, false, Command::Choose(choice(by))).named(&format!("{which} {name}")).width(HEIGHT)
    };
    let value = Element::label(value, Style::new(14.0, WHITE).centred()).named(name).grows();
    Element::row(4.0, [arrow("<", "last", -1), value, arrow(">", "next", 1)])
}

/// A palette's sky, with its stone and its accent in front.
fn palette_button(sim: &Sim, index: usize, name: &str) -> Option<Element> {
    let palette = Palette::named(name).ok()?;
    let sky =
        |rim_color| Element::shape(Shape::Rimmed { radius: 4.0, color: solid(palette.sky[0]), rim: 2.0, rim_color });
    let face = if sim.scenery().palette.sky == palette.sky { sky(GOLD) } else { sky([0; 4]).when_lit(sky(WHITE)) };
    let bar = |role| Element::shape(Shape::Rectangle(solid(palette.tones(Paint::Role(role))[1]))).height(12.0);
    let bars = Element::cells(0.0, [bar(Role::Stone), bar(Role::Accent)]).margin([5.0, 11.0, 5.0, 2.0]);
    Some(
        Element::button(&format!("palette {name}"), Command::Choose(Choice::Palette(index)), face.child(bars))
            .height(HEIGHT),
    )
}

impl Builder {
    pub const PANEL_WIDTH: f32 = 244.0;

    /// The help or the prompt goes above `floor`.
    pub fn lay_out(&self, ui: &mut Ui, sim: &Sim, viewer: &Viewer, floor: f32) {
        self.outlines(ui, sim, &viewer.view);
        self.mechanisms.draw_wires(ui, sim, &viewer.view);
        if self.tool.edits_the_script() {
            self.mechanisms.draw_task(ui, sim, &viewer.view);
        }
        let rows = Element::scroll("build rows", self.rows(sim, viewer.view.orbit != Affine3A::IDENTITY));
        let panel = stock::panel("build", 10.0, rows).width(Self::PANEL_WIDTH - 10.0).max_height(ui.size.y - 20.0);
        ui.pin(panel, Vec2::splat(10.0), Vec2::ZERO);
        let (foot, room) = (vec2((ui.size.x + Self::PANEL_WIDTH) / 2.0, floor), ui.size.x - Self::PANEL_WIDTH - 20.0);
        let asked = match &self.prompt {
            Some(Prompt::Part) => Some("the part's name".to_owned()),
            Some(Prompt::Mark(..)) => Some("the mark's name".to_owned()),
            None => self.mechanisms.question().map(|option| format!("its `{option}`")),
        };
        let line = match asked {
            Some(what) => {
                let question =
                    Element::label(&format!("Type {what}, then Enter"), Style::new(15.0, WHITE).centred().lines(2));
                stock::panel("prompt", 12.0, Element::column(6.0, [question, stock::field("name")]))
                    .width(room.min(380.0))
            }
            None => stock::note(&self.help(sim), room, Style::new(14.0, WHITE).centred()).named("help"),
        };
        ui.pin(line, foot, vec2(0.5, 1.0));
        if self.shows_shapes {
            let shapes = self.shapes(ui, sim, room);
            ui.pin(shapes, vec2(Self::PANEL_WIDTH + 8.0, 10.0), Vec2::ZERO);
        }
    }

    /// What is under the pointer, and what the tool does.
    fn help(&self, sim: &Sim) -> String {
        let under = self.under.map(|hit| {
            let (scene, block) = (&sim.world().scene, &sim.world().scene.blocks[hit.block]);
            let part =
                Some(scene.written_name(block.part as usize)).filter(|name| !name.is_empty()).unwrap_or("the ground");
            let origin = if self.scripted.contains(&hit.block) { ": made by a script, so not editable" } else { "" };
            format!("{} at {} of {part}{origin}\n", scene.shape_name(block), block.cell)
        });
        let task = self.mechanisms.help();
        under.unwrap_or_default() + task.as_deref().unwrap_or(self.tool.help(self.first_end.is_some()))
    }

    fn shapes(&self, ui: &Ui, sim: &Sim, room: f32) -> Element {
        let shapes = sim.world().scene.shape_names(sim.state().room);
        let across = (((room - 30.0) / SHAPE_WIDTH) as usize).clamp(1, 4);
        let button = |index: usize| {
            let button = stock::button(
                shapes[index],
                HEIGHT,
                shapes[index] == self.shape,
                Command::Choose(Choice::PickShape(index)),
            );
            button.width(SHAPE_WIDTH - 4.0).margin([2.0, 3.0, 2.0, 3.0])
        };
        let row = |row: usize| Element::row(0.0, (row * across..((row + 1) * across).min(shapes.len())).map(button));
        let chosen = shapes.iter().position(|name| *name == self.shape).map(|index| index / across);
        let rows = Rows { count: shapes.len().div_ceil(across), height: HEIGHT + 6.0, most: ui.size.y - 38.0, chosen };
        stock::panel("shapes", 9.0, ui.list("shape rows", rows, row))
    }

    fn swatch(&self, sim: &Sim, color: Option<usize>) -> Element {
        let tone = color.map(|role| solid(sim.palette().tones(Paint::Role(Role::NAMED[role].1))[0]));
        let rimmed = |rim_color| {
            Element::shape(Shape::Rimmed { radius: 4.0, color: tone.unwrap_or(PANEL), rim: 2.0, rim_color })
        };
        let face = if color == self.color { rimmed(GOLD) } else { rimmed([0; 4]).when_lit(rimmed(WHITE)) };
        let slash = tone.is_none().then(|| Element::shape(Shape::Icon(Icon::Slash, WHITE)).margin([3.0; 4]));
        let name = format!("colour {}", color.map_or("of the part", |role| Role::NAMED[role].0));
        Element::button(&name, Command::Choose(Choice::Color(color)), face.children(slash)).height(20.0)
    }

    fn rows(&self, sim: &Sim, is_orbiting: bool) -> Element {
        let buttons = |buttons: &[(&str, Command)]| {
            let is_on = |command: &Command| *command == Command::Choose(Choice::Tool(self.tool));
            Element::cells(
                4.0,
                buttons.iter().map(|(label, command)| stock::button(label, HEIGHT, is_on(command), command.clone())),
            )
        };
        let choices = |choices: &[(&str, Choice)]| {
            buttons(&choices.iter().map(|(label, choice)| (*label, Command::Choose(*choice))).collect::<Vec<_>>())
        };
        let tools = Tool::ALL.map(|(label, tool)| (label, Choice::Tool(tool)));
        let colors = [None].into_iter().chain((0..Role::NAMED.len()).map(Some));
        let mut rows = vec![
            buttons(&[("Play (B)", Command::Build), ("Undo", Command::Undo), ("Redo", Command::Redo)]),
            heading("TOOL"),
        ];
        rows.extend(tools[..6].chunks(3).map(choices));
        // The longest name needs more than a third of its row.
        let [pivot, mechanism, wire] = [6, 7, 8].map(|index| choices(&tools[index..=index]));
        rows.push(Element::row(4.0, [pivot.width(56.0), mechanism.grows(), wire.width(54.0)]));
        if self.tool.edits_the_script() {
            rows.extend(self.mechanisms.rows(sim, self.tool == Tool::Mechanism));
            return Element::column(6.0, rows).margin([2.0; 4]);
        }
        rows.extend([
            heading("SHAPE (S), FACING (F), COLOUR (C)"),
            stock::button(&format!("{} …", self.shape), HEIGHT, false, Command::Choose(Choice::Shapes)).named("shape"),
            spinner("facing", &format!("facing {}", self.facing), Choice::Facing),
            Element::cells(4.0, colors.map(|color| self.swatch(sim, color))),
            heading("PART (P)"),
            spinner("part", if self.part.is_empty() { "the ground" } else { &self.part }, Choice::Part),
            choices(&[("New part (N)", Choice::NewPart), ("Give to part", Choice::Give)]),
            heading("SELECTION, OR ELSE THE PART"),
            choices(&Dir::ALL.map(|way| (way.name(), Choice::Move(way)))),
            choices(&[("Turn (T)", Choice::Turn(1)), ("Mirror (M)", Choice::Mirror(0))]),
            choices(&[("Farther ([)", Choice::Slide(-1)), ("Nearer (])", Choice::Slide(1))]),
            choices(&[("Copy", Choice::Copy), ("Paste", Choice::Paste), ("Delete", Choice::Delete)]),
            heading("PALETTE AND WATER"),
            Element::cells(
                4.0,
                Palette::names().enumerate().filter_map(|(index, name)| palette_button(sim, index, name)),
            ),
            spinner(
                "water",
                &sim.scenery().water.map_or("no water".into(), |height| format!("water at {height}")),
                Choice::Water,
            ),
            heading("VIEW (, AND .)"),
            spinner("view", if is_orbiting { "orbiting" } else { "as played" }, Choice::Orbit),
            buttons(&[("Reset view (Home)", Command::ResetView)]),
        ]);
        Element::column(6.0, rows).margin([2.0; 4])
    }
}
