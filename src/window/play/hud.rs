//! What is drawn over a level: its title, the buttons, rings, hints and the ending.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::hand::RING_SECONDS;
use super::{INTRO_SECONDS, Session, aim, overlay, panels};
use crate::game::{Move, Setting};
use crate::lattice::Dir;
use crate::scene::{NodeId, Spot};
use crate::sim::{Choice, Grip, Outcome, Sim, World};
use crate::verify::hint::Hint;
use crate::window::command::{Command, Page};
use crate::window::draw::canvas::{Area, Color, faded};
use crate::window::draw::picture::veil;
use crate::window::draw::viewer::Viewer;
use crate::window::settings::Settings;
use crate::window::ui::{GOLD, GREEN, Icon, PANEL, RED, ROW, Rows, Style, Ui, WHITE};

/// A circle on a floor looks this much flatter than it is.
const ON_THE_FLOOR: Vec2 = vec2(1.0, 0.577);

/// A colour for words that stands out from a sky.
fn ink_on([red, green, blue]: [u8; 3]) -> Color {
    if 3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue) > 1650 { PANEL } else { WHITE }
}

fn pointer_ring(ui: &mut Ui, at: Vec2, radii: Vec2, color: Color) {
    ui.canvas.ring(at, radii, 6.0, faded(PANEL, 0.5));
    ui.canvas.ring(at, radii, 3.0, color);
}

/// The tap controls' values that need a button: those that no click on the level could choose.
pub(super) fn buttons(sim: &Sim, selected: Option<usize>) -> Vec<(usize, usize)> {
    let controls = sim.world().controls.iter().enumerate().filter(|(index, control)| {
        let has_handle = !control.figures.is_empty() || !control.parts.is_empty();
        control.grip == Grip::Tap && (!has_handle || control.values.len() > 1 && selected == Some(*index))
    });
    controls.flat_map(|(index, control)| (0..control.values.len()).map(move |value| (index, value))).collect()
}

impl Session {
    pub fn lay_out(&mut self, ui: &mut Ui, has_next: bool, settings: &Settings) {
        if let Some(game) = self.live.game.as_ref().filter(|_| self.shows_overlay || self.builder.is_some()) {
            overlay::draw(ui, &mut game.query(), &self.viewer);
            overlay::legend(ui);
        }
        let mut floor = ui.size.y - if self.console.is_some() { panels::CONSOLE_HEIGHT + 10.0 } else { 22.0 };
        if let Some(game) = &self.live.game {
            let sim = game.sim();
            match &self.builder {
                Some(builder) => {
                    builder.lay_out(ui, &sim, &self.viewer);
                    floor -= 100.0;
                }
                None => {
                    self.feedback(ui, &sim);
                    self.intro(ui, &sim, settings);
                    floor = self.tap_buttons(ui, &sim, floor);
                    self.ending(ui, &sim, has_next, settings);
                }
            }
            for (label, row) in self.labels.iter().zip(0..).filter(|_| self.builder.is_none()) {
                ui.note(label, vec2(16.0, 70.0 + 42.0 * row as f32), Vec2::ZERO, 500.0, Style::new(18.0, WHITE));
            }
            if self.shows_tweaks {
                panels::tweaks(ui, &game.script().tweaks(), self.leaf);
            }
            let under = self
                .hand
                .pointer
                .filter(|_| self.shows_overlay)
                .and_then(|at| Some((at, overlay::describe(&sim, &self.viewer, at)?)));
            under
                .into_iter()
                .for_each(|(at, text)| _ = ui.note(&text, at + 16.0, Vec2::ZERO, 520.0, Style::new(13.0, WHITE)));
        }
        self.corners(ui);
        self.console.iter().for_each(|line| panels::console(ui, &self.messages, line));
        self.messages.draw(ui, self.live.broken.as_ref(), floor);
    }

    fn corners(&self, ui: &mut Ui) {
        if self.builder.is_none() && self.playback.is_none() {
            ui.icon_button(vec2(36.0, 36.0), Icon::Menu, "Pause (Esc)", Command::Show(Page::Pause));
            let buttons = [
                (Icon::Hint, "Hint (H)", Command::Hint),
                (Icon::Restart, "Restart (R)", Command::Restart),
                (Icon::Undo, "Undo (Z)", Command::Undo),
            ];
            for ((icon, tip, command), place) in buttons.into_iter().zip(0..) {
                ui.icon_button(ui.size - vec2(36.0 + 50.0 * place as f32, 36.0), icon, tip, command);
            }
        }
        let verdict = match &self.verdict {
            _ if self.asking_verdict.is_some() => Some(("solving…", WHITE)),
            Some((text, is_well)) => Some((text.as_str(), if *is_well { GREEN } else { RED })),
            None => None,
        };
        if let Some((text, color)) = verdict {
            ui.note(text, vec2(ui.size.x - 14.0, 14.0), Vec2::X, 420.0, Style::new(14.0, color));
        }
        let pace = [
            (self.clock.is_frozen, "time is stopped: F7 steps, F6 goes on"),
            (self.clock.is_slow, "slow motion: F8 ends it"),
        ];
        if let Some((_, text)) = pace.into_iter().find(|(is_so, _)| *is_so) {
            ui.note(text, vec2(70.0, 20.0), Vec2::ZERO, 400.0, Style::new(14.0, GOLD));
        }
    }

    fn intro(&self, ui: &mut Ui, sim: &Sim, settings: &Settings) {
        if self.age >= INTRO_SECONDS {
            return;
        }
        if !settings.reduced_motion {
            veil(&mut ui.canvas, &sim.world().scene, ui.size, 1.0 - self.age / 0.9);
        }
        let strength = (self.age / 0.3).min((INTRO_SECONDS - self.age) / 0.8);
        let style = Style {
            align: 0.0,
            ..Style::new(26.0, faded(ink_on(sim.world().scene.palette.sky[0]), strength)).stately()
        };
        for (line, row) in ui.wrap(&self.title().to_uppercase(), ui.size.x - 100.0, 2, style).iter().zip(0..) {
            ui.text(line, vec2(76.0, 36.0 + 36.0 * row as f32), style);
        }
    }

    fn feedback(&self, ui: &mut Ui, sim: &Sim) {
        let cell = self.viewer.view.scale.max(16.0);
        for ring in &self.hand.rings {
            let (share, color) = (ring.age / RING_SECONDS, if ring.is_refusal { RED } else { WHITE });
            let color = faded(color, 2.0 * (1.0 - share));
            ui.canvas.ring(ring.at, ON_THE_FLOOR * cell * (0.3 + 0.6 * share.sqrt()), 3.0, color);
            if ring.is_refusal {
                Icon::Cross.draw(&mut ui.canvas, ring.at, 13.0, color);
            }
        }
        if let Some((control, at)) =
            self.hand.selected.and_then(|control| Some((control, aim::spot_of(sim, &self.viewer, control)?)))
        {
            pointer_ring(ui, at, Vec2::splat(cell), WHITE);
            ui.note(
                sim.world().controls.name(control),
                at + Vec2::Y * (cell + 6.0),
                vec2(0.5, 0.0),
                300.0,
                Style::new(13.0, WHITE),
            );
        }
        if let Some(at) = aim::hidden_player(sim, &self.viewer) {
            ui.canvas.disc(at, 0.3 * cell, faded(PANEL, 0.45));
            ui.canvas.ring(at, Vec2::splat(0.3 * cell), 2.0, faded(WHITE, 0.9));
        }
        if let Some(Hint::Next(next, _)) = &self.hint {
            point_out(ui, sim, &self.viewer, next);
        }
    }

    /// Returns the height above which there is still room.
    fn tap_buttons(&self, ui: &mut Ui, sim: &Sim, floor: f32) -> f32 {
        let (world, all) = (sim.world(), buttons(sim, self.hand.selected));
        let across = (((ui.size.x - 380.0) / 124.0) as usize).clamp(1, all.len().max(1));
        let (rows, per_page) = (all.len().div_ceil(across).min(4), 4 * across);
        if all.is_empty() {
            return floor;
        }
        let height = rows as f32 * (ROW + 6.0) + 10.0;
        let area =
            Area::around(vec2(ui.size.x / 2.0, floor - height / 2.0), vec2(across as f32 * 124.0 + 12.0, height));
        ui.panel(area);
        let chosen = self.hand.selected.map(|control| (control, self.tap_value));
        let page = all
            .iter()
            .position(|button| Some(*button) == chosen)
            .map_or(self.leaf, |index| (index / per_page) as isize);
        let mut lines = Rows(area.grown(-8.0));
        for row in
            all[page.rem_euclid(all.len().div_ceil(per_page) as isize) as usize * per_page..].chunks(across).take(rows)
        {
            for (&(control, value), cell) in row.iter().zip(lines.cells(ROW, across)) {
                let label = match &world.controls[control].values[value] {
                    Choice::Flag(true) if world.controls[control].values.len() == 1 => {
                        world.controls.name(control).to_owned()
                    }
                    choice => format!("{} {choice}", world.controls.name(control)),
                };
                ui.button(cell, &label, chosen == Some((control, value)), Command::Use { control, value });
            }
        }
        if all.len() > per_page {
            ui.icon_button(vec2(area.min.x - 28.0, area.centre().y), Icon::After, "More", Command::Leaf(1));
        }
        area.min.y - 10.0
    }

    fn ending(&self, ui: &mut Ui, sim: &Sim, has_next: bool, settings: &Settings) {
        let joy = self.viewer.since_won;
        if let Some(player) = sim.player().filter(|_| joy > 0.0 && joy < 2.5 && !settings.reduced_motion) {
            let (feet, cell) =
                (self.viewer.view.pixel(self.viewer.placement.feet(sim, player.node)), self.viewer.view.scale);
            for wave in [0.0, 0.3, 0.6].map(|delay| joy - delay).into_iter().filter(|age| *age > 0.0) {
                ui.canvas.ring(feet, ON_THE_FLOOR * cell * 3.2 * wave.sqrt(), 2.5, faded(WHITE, 1.0 - wave / 1.6));
            }
            for spark in (0..28).map(|spark| spark as f32) {
                let out = Vec2::from_angle(spark * TAU * 0.382) * (1.0 + spark / 12.0) * (1.0 - (-3.0 * joy).exp());
                let at = feet + (out + vec2(0.0, -1.6 + 0.25 * joy * joy)) * cell;
                ui.canvas.polygon(
                    &[Vec2::X, Vec2::Y * 1.6, Vec2::NEG_X, Vec2::Y * -1.6].map(|tip| at + tip * 3.5),
                    faded(GOLD, 2.5 - joy),
                );
            }
        }
        let (title, buttons) = match &sim.state().outcome {
            _ if !self.has_dialog() => return,
            Outcome::Lost(reason) => (
                if reason.is_empty() { "Lost" } else { reason },
                vec![("Restart", Command::Restart), ("Undo", Command::Undo)],
            ),
            _ => {
                let next = [("Next level", Command::NextLevel)].into_iter().filter(|_| has_next);
                (
                    "Level complete",
                    next.chain([("Levels", Command::Levels), ("Play again", Command::Restart)]).collect(),
                )
            }
        };
        let style = Style::new(19.0, WHITE).centred();
        let lines = ui.wrap(title, 380.0, 4, style);
        let size = vec2(420.0, 76.0 + 30.0 * lines.len() as f32);
        let area = Area::around(vec2(ui.size.x / 2.0, ui.size.y - 24.0 - size.y / 2.0), size);
        // Its buttons come first for the keyboard.
        ui.hots.clear();
        ui.panel(area);
        let mut rows = Rows(area.grown(-16.0));
        lines.iter().for_each(|line| ui.text(line, rows.take(24.0).centre(), style));
        for (index, (cell, (label, command))) in rows.cells(40.0, buttons.len()).zip(buttons).enumerate() {
            ui.button(cell, label, index == 0, command);
        }
    }
}

fn point_out(ui: &mut Ui, sim: &Sim, viewer: &Viewer, next: &Move) {
    let (world, cell) = (sim.world(), viewer.view.scale.max(16.0));
    let ring_on = |ui: &mut Ui, spot: &Spot| {
        let at = world.scene.node(spot).map(|node| viewer.view.pixel(viewer.placement.feet(sim, node)));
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

pub(super) fn hint_words(world: &World, hint: &Hint) -> String {
    let is_dragged =
        |name: &str| world.controls.position(name).is_some_and(|control| world.controls[control].grip != Grip::Tap);
    let deed = |next: &Move| match next {
        Move::Walk(_) => "walk to the ring".to_owned(),
        Move::Use(name, Some(Setting::Node(_))) => format!("lead the {name} to the ring"),
        Move::Use(name, Some(Setting::Number(_))) if is_dragged(name) => format!("bring the {name} onto the dots"),
        other => other.to_string(),
    };
    match hint {
        Hint::Next(next, false) => format!("Hint: {}.", deed(next)),
        Hint::Next(next, true) => format!("Hint: wait for your moment, then {}.", deed(next)),
        Hint::Wait => "Hint: just wait.".into(),
        Hint::Undo(steps) => format!("There is no way on from here. Undo {}.", crate::fault::counted(*steps, "step")),
        Hint::Restart => "There is no way on from here. Restart the level.".into(),
        Hint::Nothing => "No way to win was found.".into(),
    }
}
