//! The player's hand: clicks, drags, and the keys that stand in for them.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3};

use super::aim::{self, Grasp};
use crate::game::Game;
use crate::lattice::{Dir, flatten};
use crate::scene::NodeId;
use crate::sim::{Choice, Control, Grip, Input, Sim};
use crate::window::audio::Audio;
use crate::window::draw::viewer::Viewer;

/// How far the pointer must move for a press to be a drag.
const SLOP: f32 = 7.0;
pub const RING_SECONDS: f32 = 0.6;

/// A ring that spreads where something was asked for.
pub struct Ring {
    pub at: Vec2,
    pub age: f32,
    pub is_refusal: bool,
}

struct Drag {
    grasp: Grasp,
    last: Vec2,
    /// A joint's position, or the value that an actor is being led to.
    position: f64,
    /// From the pointer to an actor's feet.
    offset: Vec2,
}

#[derive(Default)]
pub struct Hand {
    pub pointer: Option<Vec2>,
    press: Option<(Vec2, Option<Grasp>)>,
    drag: Option<Drag>,
    pub hover: Option<usize>,
    pub selected: Option<usize>,
    pub rings: Vec<Ring>,
}

/// All that a hand works with.
pub struct Reach<'a> {
    pub game: &'a mut Game,
    pub viewer: &'a mut Viewer,
    pub audio: &'a Audio,
}

/// The difference between two positions, the short way round if the joint wraps.
fn gap(sim: &Sim, joint: usize, from: f64, to: f64) -> f64 {
    if sim.world().joints[joint].wraps { (to - from + 2.0).rem_euclid(4.0) - 2.0 } else { to - from }
}

impl Hand {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Forgets the controls of the version before a reload. A drag goes on with whatever is held now.
    pub fn forget(&mut self) {
        (self.press, self.hover, self.selected) = (None, None, None);
    }

    /// Gives the game an input, and shows at a place how it went.
    fn ask(&mut self, reach: &mut Reach, input: Input, at: Option<Vec2>) -> bool {
        let is_refusal = reach.game.input(input).is_err();
        if is_refusal || matches!(input, Input::Walk(_) | Input::Use { .. }) && at.is_some() {
            reach.audio.play(if is_refusal { "refuse" } else { "tap" }, 0.0);
            self.rings.extend(at.map(|at| Ring { at, age: 0.0, is_refusal }));
        }
        !is_refusal
    }

    pub fn press(&mut self, reach: &Reach, at: Vec2) {
        self.press = Some((at, aim::grasp(&reach.game.sim(), reach.viewer, at)));
    }

    pub fn move_to(&mut self, reach: &mut Reach, at: Vec2) {
        self.pointer = Some(at);
        if let Some((from, Some(grasp))) = self.press.filter(|(from, _)| from.distance(at) > SLOP) {
            let grip = reach.game.sim().world().controls[grasp.control].grip.clone();
            if grip != Grip::Tap {
                self.press = None;
                self.grab(reach, grasp, &grip, from);
            }
        }
        let held = reach.game.sim().state().held;
        let Some((drag, control)) = self.drag.as_mut().zip(held) else { return };
        let control = reach.game.sim().world().controls[control].clone();
        match control.grip {
            Grip::Actor(actor) => {
                let stops = reach
                    .game
                    .query()
                    .reach(actor, true)
                    .into_iter()
                    .filter(|node| control.values.contains(&Choice::Node(*node)));
                let wanted = aim::nearest(&reach.game.sim(), reach.viewer, at + drag.offset, stops);
                let value = wanted.and_then(|(node, _)| control.position(&Choice::Node(node)));
                if let Some(value) = value.filter(|value| *value as f64 != drag.position) {
                    drag.position = value as f64;
                    self.ask(reach, Input::Drag(value), None);
                }
            }
            _ => drag.follow(&reach.game.sim(), reach.viewer, &control, at),
        }
    }

    fn grab(&mut self, reach: &mut Reach, grasp: Grasp, grip: &Grip, at: Vec2) {
        if !self.ask(reach, Input::Grab(grasp.control), Some(at)) {
            return;
        }
        let sim = reach.game.sim();
        let (position, offset) = match *grip {
            Grip::Joints(ref joints) => (sim.state().joints[joints[0].0].position, Vec2::ZERO),
            Grip::Actor(actor) => {
                (-1.0, reach.viewer.view.pixel(sim.settled_graph().layout().feet(sim.footing(actor))) - at)
            }
            Grip::Tap => return,
        };
        self.drag = Some(Drag { grasp, last: at, position, offset });
    }

    /// Lets go of what is held, at the nearest stop.
    pub fn let_go(&mut self, reach: &mut Reach) {
        self.press = None;
        let (drag, held) = (self.drag.take(), reach.game.sim().state().held);
        let Some((drag, control)) = drag.zip(held) else { return };
        let sim = reach.game.sim();
        let control = &sim.world().controls[control];
        let distance = |joint, stop| gap(&sim, joint, drag.position, stop).abs();
        let value = match control.joints().first() {
            Some((joint, _)) => control
                .numbers()
                .min_by(|a, b| distance(*joint, a.1).total_cmp(&distance(*joint, b.1)))
                .map_or(0, |stop| stop.0),
            None => (drag.position as usize).min(control.values.len() - 1),
        };
        drop(sim);
        self.ask(reach, Input::Release(value), None);
    }

    pub fn release(&mut self, reach: &mut Reach, at: Vec2) {
        let Some((_, grasp)) = self.press.take() else { return self.let_go(reach) };
        let control = grasp.map(|grasp| (grasp, reach.game.sim().world().controls[grasp.control].clone()));
        let is_on_a_floor = aim::node_under(&mut reach.game.query(), reach.viewer, at).is_some();
        match control {
            // Which of several values is meant, the HUD will ask.
            Some((grasp, Control { grip: Grip::Tap, values, .. })) if values.len() > 1 => {
                self.selected = Some(grasp.control)
            }
            Some((grasp, Control { grip: Grip::Tap, .. })) => {
                _ = self.ask(reach, Input::Use { control: grasp.control, value: 0 }, Some(at))
            }
            Some((Grasp { control, by_figure: true, .. }, Control { grip: Grip::Joints(_), .. })) if !is_on_a_floor => {
                self.turn(reach, control, 1, true)
            }
            _ => {
                let destination = aim::destination(&mut reach.game.query(), reach.viewer, at);
                destination.into_iter().for_each(|node| self.walk(reach, node));
            }
        }
    }

    fn walk(&mut self, reach: &mut Reach, node: NodeId) {
        let at = reach.viewer.view.pixel(reach.viewer.placement.feet(&reach.game.sim(), node));
        self.selected = None;
        if self.ask(reach, Input::Walk(node), Some(at)) {
            reach.viewer.marker = Some(node);
        }
    }

    pub fn operate(&mut self, reach: &mut Reach, control: usize, value: usize) {
        if reach.game.sim().world().controls.get(control).is_some_and(|control| value < control.values.len()) {
            let at = aim::spot_of(&reach.game.sim(), reach.viewer, control);
            self.ask(reach, Input::Use { control, value }, at);
        }
    }

    /// Sends a control to the stop after or before its own.
    fn turn(&mut self, reach: &mut Reach, index: usize, by: isize, goes_round: bool) {
        let sim = reach.game.sim();
        let control = &sim.world().controls[index];
        let mut stops: Vec<_> = control.numbers().collect();
        stops.sort_by(|a, b| a.1.total_cmp(&b.1));
        let next = stops.iter().position(|stop| stop.0 == sim.state().controls[index].value).unwrap_or(0) as isize + by;
        let goes_round = goes_round
            || stops.len() == 2
            || control.joints().iter().any(|(joint, _)| sim.world().joints[*joint].wraps);
        let next =
            if goes_round { next.rem_euclid(stops.len() as isize) } else { next.clamp(0, stops.len() as isize - 1) };
        drop(sim);
        self.operate(reach, index, stops[next as usize].0);
    }

    /// Goes through the controls, and then back to the walker.
    pub fn select(&mut self, game: &Game, by: isize) {
        let count = game.sim().world().controls.len();
        let next = (self.selected.unwrap_or(count) as isize + by).rem_euclid(count as isize + 1) as usize;
        self.selected = Some(next).filter(|next| *next < count);
    }

    /// Moves or taps the selected control. `value` is the one that a tap control would be given.
    pub fn nudge(&mut self, reach: &mut Reach, by: isize, value: usize) {
        let only = Some(0).filter(|_| reach.game.sim().world().controls.len() == 1);
        let Some(control) = self.selected.or(only) else { return self.select(reach.game, 1) };
        let grip = reach.game.sim().world().controls[control].grip.clone();
        match grip {
            Grip::Tap => self.operate(reach, control, value),
            Grip::Joints(_) => self.turn(reach, control, by, false),
            Grip::Actor(_) => self.selected = Some(control),
        }
    }

    /// Steps the walker, or a selected actor, the way that `direction` runs on screen.
    pub fn step(&mut self, reach: &mut Reach, direction: Dir) {
        let sim = reach.game.sim();
        let led = self.selected.and_then(|control| {
            if let Grip::Actor(actor) = sim.world().controls[control].grip { Some((control, actor)) } else { None }
        });
        let Some(actor) = led.map(|(_, actor)| actor).or(sim.world().player) else { return };
        let (graph, from) = (sim.settled_graph(), sim.footing(actor));
        let on_screen =
            |way: Dir| flatten(reach.viewer.view.orbit.transform_vector3(way.vector().as_vec3())).normalize_or_zero();
        let wanted = flatten(direction.vector().as_vec3()).normalize();
        let links = graph.links(from);
        // On a wall, the two keys that have no direction of their own there lead up and down.
        let is_spare = direction.axis() == graph.layout().face(from).1.axis();
        let fit = |link: &crate::graph::Link| match graph.heading(from, link) {
            _ if link.ports.is_none() => None,
            way if way.axis() == 1 => (is_spare && way.is_positive() != direction.is_positive()).then_some(link.to),
            way => (on_screen(way).dot(wanted) > 0.8).then_some(link.to),
        };
        // A door or a leap is taken by a key that leads nowhere else.
        let by_script = || {
            links
                .iter()
                .filter(|link| link.ports.is_none())
                .max_by_key(|link| graph.heading(from, link) == direction)
                .map(|link| link.to)
        };
        let Some(to) = links.iter().find_map(fit).or_else(by_script) else { return };
        let value = |control: usize| sim.world().controls[control].position(&Choice::Node(to));
        let input =
            led.map_or(Some(Input::Walk(to)), |(control, _)| Some(Input::Use { control, value: value(control)? }));
        drop(sim);
        input.into_iter().for_each(|input| _ = self.ask(reach, input, None));
    }

    /// Shows held joints where the hand has them, and eases those that it has left to where they belong.
    pub fn update(&mut self, sim: &Sim, viewer: &mut Viewer, seconds: f32) {
        self.drag.take_if(|_| sim.state().held.is_none());
        let held = sim.state().held.map_or(&[][..], |control| sim.world().controls[control].joints());
        let shown = &mut viewer.shown.joints;
        shown.extend(
            held.iter()
                .filter(|(joint, _)| shown.iter().all(|other| other.0 != *joint))
                .map(|(joint, _)| (*joint, sim.state().joints[*joint].position))
                .collect::<Vec<_>>(),
        );
        let is_crossed = |(joint, _): &(usize, f64)| sim.crossed_parts().contains(&sim.world().joints[*joint].part);
        shown.retain_mut(|(joint, position)| {
            let in_hand = self
                .drag
                .as_ref()
                .zip(held.iter().find(|other| other.0 == *joint))
                .filter(|_| !held.iter().any(is_crossed));
            let rest = gap(
                sim,
                *joint,
                *position,
                in_hand.map_or(sim.state().joints[*joint].position, |(drag, (_, ratio))| drag.position * ratio),
            );
            *position += rest * f64::from(1.0 - (-28.0 * seconds).exp());
            in_hand.is_some() || rest.abs() > 0.004
        });
        self.rings.retain_mut(|ring| {
            ring.age += seconds;
            ring.age < RING_SECONDS
        });
        viewer.marker.take_if(|node| sim.player().is_none_or(|player| player.goal != Some(*node)));
        self.hover = sim.state().held.or_else(|| Some(aim::grasp(sim, viewer, self.pointer?)?.control));
        let lit = self.hover.or(self.selected).filter(|control| sim.state().controls[*control].allowed);
        viewer.lit = lit.map(|control| aim::body(sim.world(), &sim.world().controls[control])).unwrap_or_default();
    }
}

impl Drag {
    /// Moves a joint as far as the pointer has taken the point that it grasped.
    fn follow(&mut self, sim: &Sim, viewer: &Viewer, control: &Control, at: Vec2) {
        let Some(&(joint, ratio)) = control.joints().get(self.grasp.joint) else { return };
        let (joint, wraps) = (&sim.world().joints[joint], sim.world().joints[control.joints()[0].0].wraps);
        let outer = viewer.placement.parts[sim.world().scene.parts[joint.part].parent].place;
        let (axis, last) =
            (outer.transform_vector3(joint.axis.vector().as_vec3()), std::mem::replace(&mut self.last, at));
        let change = if joint.hinge {
            let pivot = outer.transform_point3(sim.world().scene.pivot_point(joint.part));
            let [from, to] =
                [last, at].map(|pixel| (viewer.view.on_plane(pixel, self.grasp.point, axis) - pivot).reject_from(axis));
            // Close to the axis, the smallest slip would be a wild turn.
            let firmness = (from.length().min(to.length()) / 0.3).min(1.0);
            ((from.cross(to).dot(axis).atan2(from.dot(to)) + PI).rem_euclid(TAU) - PI) / FRAC_PI_2 * firmness
        } else {
            let cell = viewer.view.pixel(axis) - viewer.view.pixel(Vec3::ZERO);
            (at - last).dot(cell) / cell.length_squared().max(1.0)
        };
        let (low, high) =
            control.numbers().fold((f64::MAX, f64::MIN), |(low, high), (_, stop)| (low.min(stop), high.max(stop)));
        self.position += f64::from(change) / ratio;
        if !wraps {
            self.position = self.position.clamp(low - 0.06, high + 0.06);
        }
    }
}
