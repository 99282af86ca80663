//! What the tools draw in the scene: wires, rings, and the buttons for an axis or for stops.

use glam::{Vec2, Vec3, vec2};

use super::form::button;
use super::places::{self, Place};
use super::{MechanismChoice, Mechanisms, OptionChoice, Task};
use crate::editor::{OptionKind, Value, WireEnd};
use crate::lattice::Dir;
use crate::sim::Sim;
use crate::window::draw::canvas::Color;
use crate::window::draw::view::View;
use crate::window::ui::{Element, GOLD, GREEN, PANEL, RED, Shape, Ui, WHITE};

/// How many cells beyond its outermost stops a slider is offered more.
const MORE_STOPS: i32 = 3;
const MOST_STOPS_SHOWN: i32 = 20;

fn edged_line(ui: &mut Ui, points: &[Vec2], color: Color) {
    ui.canvas.line(points, 6.0, PANEL);
    ui.canvas.line(points, 3.0, color);
}

/// It arches, so that it is not taken for a path.
fn wire(ui: &mut Ui, from: Vec2, to: Vec2) {
    let point = |share: f32| from.lerp(to, share) - Vec2::Y * from.distance(to) * share * (1.0 - share);
    edged_line(ui, &(0..=24_u8).map(|step| point(f32::from(step) / 24.0)).collect::<Vec<_>>(), GOLD);
    ui.canvas.disc(to, 7.0, PANEL);
    ui.canvas.disc(to, 5.0, GOLD);
}

fn pin_button(ui: &mut Ui, at: Vec2, label: &str, name: &str, is_on: bool, choice: MechanismChoice) {
    let ground = Element::shape(Shape::Rounded(8.0, PANEL)).named(&format!("ground of {name}"));
    ui.pin(ground.child(button(label, is_on, choice).named(name).width(28.0)), at, Vec2::splat(0.5));
}

impl Mechanisms {
    fn point_of(&self, sim: &Sim, mechanism: usize) -> Option<Vec3> {
        self.places.get(mechanism)?.iter().find_map(|place| place.point(sim))
    }

    /// An end in another room is drawn above the other end.
    pub fn draw_wires(&self, ui: &mut Ui, sim: &Sim, view: &View) {
        for each in &self.wires {
            let to = match &each.to {
                WireEnd::Mechanism(target) => self.point_of(sim, *target),
                WireEnd::Part(name, room) => {
                    let part = sim.world().scene.find_part(places::room_named(sim, room.as_deref()), name);
                    part.ok().and_then(|part| Place::Part(part).point(sim))
                }
            };
            let (from, above) = (self.point_of(sim, each.from), |end: Vec3| end + Vec3::new(1.0, 2.5, 0.0));
            if let (Some(from), Some(to)) = (from.or(to.map(above)), to.or(from.map(above))) {
                wire(ui, view.pixel(from), view.pixel(to));
            }
        }
    }

    pub fn draw_task(&self, ui: &mut Ui, sim: &Sim, view: &View) {
        let open = if let Task::Editing(open, _) = self.task { Some(open) } else { None };
        for (mechanism, places) in self.places.iter().enumerate() {
            for point in places.iter().filter_map(|place| place.point(sim)) {
                let (centre, radii) = (view.pixel(point), vec2(0.55, 0.32) * view.scale);
                ui.canvas.ring(centre, radii, 5.0, PANEL);
                ui.canvas.ring(centre, radii, 2.5, if open == Some(mechanism) { GOLD } else { WHITE });
            }
        }
        match self.task {
            Task::Dragging(source, to) => {
                wire(ui, self.point_of(sim, source).map_or(to - Vec2::Y * 120.0, |from| view.pixel(from)), to);
            }
            Task::Dropped(source, ref part) => {
                let to = sim.world().scene.parts.position(part).and_then(|part| Place::Part(part).point(sim));
                if let Some((from, to)) = self.point_of(sim, source).zip(to) {
                    wire(ui, view.pixel(from), view.pixel(to));
                }
            }
            Task::Editing(open, Some(option)) => match self.options_of(open).get(option).map(|spec| spec.kind) {
                Some(OptionKind::Direction) => self.gizmo(ui, sim, view, (open, option)),
                Some(OptionKind::Stops) => self.stop_buttons(ui, sim, view, (open, option)),
                _ => {}
            },
            _ => {}
        }
    }

    fn gizmo(&self, ui: &mut Ui, sim: &Sim, view: &View, (open, option): (usize, usize)) {
        let middle = self.point_of(sim, open).map_or(ui.size / 2.0, |point| view.pixel(point));
        let now = self.value_of(open, option).and_then(Value::text).and_then(|word| Dir::parse(word).ok());
        for way in Dir::ALL {
            let tip = middle + (view.pixel(way.vector().as_vec3()) - view.pixel(Vec3::ZERO)).normalize_or_zero() * 84.0;
            edged_line(ui, &[middle, tip], [RED, GREEN, WHITE][way.axis()]);
            let choice = MechanismChoice::Option(option, OptionChoice::Direction(way));
            pin_button(ui, tip, way.name(), &format!("toward {way}"), now == Some(way), choice);
        }
    }

    /// A rail's lie along it, and a hinge's stand round it.
    fn stop_buttons(&self, ui: &mut Ui, sim: &Sim, view: &View, (open, option): (usize, usize)) {
        let Some((index, joint)) = self.joint_of(open, sim) else { return };
        let Some(here) = Place::Part(joint.part).point(sim) else { return };
        let (stops, layout) = (self.stops_of(open, sim), sim.settled_graph().layout());
        let (outer, stood) =
            (layout.stance(layout.scene().parts[joint.part].parent).pose, sim.state().joints[index].stood);
        let (low, high) =
            (stops.iter().fold(0, |low, stop| low.min(*stop)), stops.iter().fold(0, |high, stop| high.max(*stop)));
        let offered = match joint.hinge {
            true => low..=low + 3,
            false => {
                (low - MORE_STOPS).max(stood - MOST_STOPS_SHOWN)..=(high + MORE_STOPS).min(stood + MOST_STOPS_SHOWN)
            }
        };
        for stop in offered {
            let offset = match joint.hinge {
                true => outer.dir(joint.pose(layout.scene(), stop).dir(joint.axis.usual_facing())).vector() * 2,
                false => outer.dir(joint.axis).vector() * (stop - stood),
            };
            let (at, choice) =
                (view.pixel(here + offset.as_vec3()), MechanismChoice::Option(option, OptionChoice::Stop(stop)));
            pin_button(ui, at, &stop.to_string(), &format!("stop {stop}"), stops.contains(&stop), choice);
        }
    }
}
