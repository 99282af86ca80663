//! The player's hand: clicks, drags, and the keys that stand in for them.

use glam::Vec2;

use super::aim::{self, Grasp};
use super::drag::{self, JointDrag, Spring};
use crate::game::Game;
use crate::lattice::{Dir, flatten};
use crate::scene::NodeId;
use crate::sim::{Choice, Control, Entrance, Grip, Input, Sim};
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

enum Drag {
    Joints(JointDrag),
    Actor {
        /// The value that it is being led to.
        value: Option<usize>,
        /// From the pointer to its feet.
        offset: Vec2,
    },
}

#[derive(Default)]
pub struct Hand {
    pub pointer: Option<Vec2>,
    /// Where the button went down, and the controls that are there.
    press: Option<(Vec2, Vec<Grasp>)>,
    drag: Option<Drag>,
    springs: Vec<Spring>,
    /// The entrance that the walker is on her way to, and the game's count of inputs and jumps when she set out.
    bound_for: Option<(Entrance, (u64, u64))>,
    pub hover: Option<usize>,
    pub selected: Option<usize>,
    /// The value of the selected tap control that the keyboard is on.
    pub tap_value: usize,
    pub rings: Vec<Ring>,
}

/// All that a hand works with.
pub struct Reach<'a> {
    pub game: &'a mut Game,
    pub viewer: &'a mut Viewer,
    pub audio: &'a Audio,
}

impl Hand {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Forgets the controls of the version before a reload. A drag goes on with whatever is held now.
    pub fn forget(&mut self) {
        (self.press, self.hover, self.selected) = (None, None, None);
        self.springs.clear();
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
        self.press = Some((at, aim::grasps(&reach.game.sim(), reach.viewer, at)));
    }

    pub fn move_to(&mut self, reach: &mut Reach, at: Vec2) {
        self.pointer = Some(at);
        // A tap control in front of the rest takes the press, however far it wanders.
        let has_begun = |(from, grasps): &mut (Vec2, Vec<Grasp>)| {
            from.distance(at) > SLOP
                && grasps.first().is_some_and(|first| !aim::is_tapped(&reach.game.sim(), first.control))
        };
        if let Some((from, grasps)) = self.press.take_if(has_begun) {
            let chosen = drag::choose(&reach.game.sim(), reach.viewer, &grasps, at - from);
            if let Some(grasp) = chosen {
                self.grab(reach, grasp, from);
            }
        }
        let Some(held) = reach.game.sim().state().held else { return };
        let control = reach.game.sim().world().controls[held].clone();
        match (&mut self.drag, &control.grip) {
            (Some(Drag::Actor { value, offset }), Grip::Actor(actor)) => {
                let within_reach = reach.game.query().reach(*actor, true).into_iter();
                let stops = within_reach.filter(|node| control.position(&Choice::Node(*node)).is_some());
                let wanted = aim::nearest(&reach.game.sim(), reach.viewer, at + *offset, stops);
                let wanted = wanted.and_then(|(node, _)| control.position(&Choice::Node(node)));
                if let Some(wanted) = wanted.filter(|wanted| Some(*wanted) != *value) {
                    *value = Some(wanted);
                    self.ask(reach, Input::Drag(wanted), None);
                }
            }
            (Some(Drag::Joints(drag)), _) => drag.follow(&reach.game.sim(), reach.viewer, held, at),
            _ => {}
        }
    }

    fn grab(&mut self, reach: &mut Reach, grasp: Grasp, at: Vec2) {
        if !self.ask(reach, Input::Grab(grasp.control), Some(at)) {
            return;
        }
        let sim = reach.game.sim();
        self.drag = Some(match sim.world().controls[grasp.control].grip {
            Grip::Actor(actor) => {
                let feet = sim.settled_graph().layout().feet(sim.footing(actor));
                Drag::Actor { value: None, offset: reach.viewer.view.pixel(feet) - at }
            }
            _ => Drag::Joints(JointDrag::begin(&sim, grasp, at)),
        });
    }

    /// Lets go of what is held, at the nearest stop.
    pub fn let_go(&mut self, reach: &mut Reach) {
        self.press = None;
        let (drag, held) = (self.drag.take(), reach.game.sim().state().held);
        let Some((drag, held)) = drag.zip(held) else { return };
        let control = reach.game.sim().world().controls[held].clone();
        let value = match drag {
            Drag::Joints(drag) => drag.nearest_stop(&control),
            Drag::Actor { value, .. } => {
                // A reload may have taken the value away.
                let values = reach.game.query().values_of(held);
                value.filter(|value| values.contains(value)).unwrap_or(values[0])
            }
        };
        self.ask(reach, Input::Release(value), None);
    }

    pub fn release(&mut self, reach: &mut Reach, at: Vec2) {
        let Some((_, grasps)) = self.press.take() else { return self.let_go(reach) };
        let control = grasps.first().map(|grasp| (*grasp, reach.game.sim().world().controls[grasp.control].clone()));
        let is_on_a_floor = aim::node_under(&mut reach.game.query(), reach.viewer, at).is_some();
        let entrance = aim::entrance(&reach.game.sim(), reach.viewer, at);
        match (control, entrance) {
            // Which of several values is meant, the HUD will ask.
            (Some((grasp, Control { grip: Grip::Tap, values, .. })), _) if values.len() > 1 => {
                self.selected = Some(grasp.control)
            }
            (Some((grasp, Control { grip: Grip::Tap, .. })), _) => {
                _ = self.ask(reach, Input::Use { control: grasp.control, value: 0 }, Some(at))
            }
            (Some((Grasp { control, by_figure: true, .. }, Control { grip: Grip::Joints(_), .. })), _)
                if !is_on_a_floor =>
            {
                self.turn(reach, control, 1, true)
            }
            (_, Some(entrance)) => self.enter(reach, entrance),
            _ => {
                let destination = aim::destination(&mut reach.game.query(), reach.viewer, at);
                if let Some(node) = destination {
                    self.walk(reach, node);
                }
            }
        }
    }

    /// Sends the walker through an entrance, in or out, or up to it if it is shut.
    fn enter(&mut self, reach: &mut Reach, entrance: Entrance) {
        let mut sim = reach.game.query();
        let Some(player) = sim.played() else { return };
        let mut leads_through = |from, to| {
            [vec![sim.footing(player)], sim.way(player, to).unwrap_or_default()].concat().ends_with(&[from, to])
        };
        let (goes_in, comes_out) =
            (leads_through(entrance.from, entrance.to), leads_through(entrance.to, entrance.from));
        drop(sim);
        if goes_in {
            self.walk(reach, entrance.to);
        } else if self.walk(reach, entrance.from) && !comes_out {
            // There is a shorter way to the far side, so she goes up to the entrance first.
            self.bound_for = Some((entrance, (reach.game.inputs(), reach.game.jumps())));
        }
    }

    /// Takes the walker on through the entrance that she has come to, unless something else was asked for meanwhile.
    pub fn go_on(&mut self, game: &mut Game) {
        let Some(player) = game.sim().player().cloned().filter(|player| !player.is_walking()) else { return };
        let Some((entrance, set_out)) = self.bound_for.take() else { return };
        let is_open = set_out == (game.inputs(), game.jumps())
            && player.node == entrance.from
            && game.sim().settled_graph().link(entrance.from, entrance.to).is_some();
        if is_open {
            // If somebody stands in the way, she waits in front of it.
            let _ = game.input(Input::Walk(entrance.to));
        }
    }

    /// Returns whether she sets out.
    fn walk(&mut self, reach: &mut Reach, node: NodeId) -> bool {
        let at = Some(node).filter(|node| reach.game.sim().has_node_here(*node));
        let at = at.map(|node| reach.viewer.view.pixel(reach.viewer.placement.feet(&reach.game.sim(), node)));
        self.selected = None;
        let sets_out = self.ask(reach, Input::Walk(node), at);
        if sets_out {
            reach.viewer.marker = Some(node);
        }
        sets_out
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

    /// Goes through the controls that have not vanished, and then back to the walker.
    pub fn select(&mut self, game: &Game, by: isize) {
        let sim = game.sim();
        let count = sim.world().controls.len();
        self.tap_value = 0;
        let from = self.selected.unwrap_or(count) as isize;
        let around = (1..).map(|step| (from + by * step).rem_euclid(count as isize + 1) as usize);
        self.selected = around.take_while(|next| *next < count).find(|next| sim.can_be_selected(*next));
    }

    /// Moves or taps the selected control. `value` is the one that a tap control would be given.
    pub fn nudge(&mut self, reach: &mut Reach, by: isize, value: usize) {
        let sim = reach.game.sim();
        let mut in_sight = (0..sim.world().controls.len()).filter(|control| sim.can_be_selected(*control));
        let only = in_sight.next().filter(|_| in_sight.next().is_none());
        drop(sim);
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
        let Some(actor) = led.map(|(_, actor)| actor).or(sim.played()) else { return };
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
        let drag = if let Some(Drag::Joints(drag)) = &self.drag { Some(drag) } else { None };
        for &(joint, _) in held {
            let usual = sim.world().joints[joint].wraps.then_some(4.0);
            let period = drag.and_then(|drag| drag.period).filter(|_| joint == held[0].0).or(usual);
            match self.springs.iter_mut().find(|spring| spring.joint == joint) {
                Some(spring) => spring.period = period,
                None => self.springs.push(Spring::new(joint, sim.state().joints[joint].position, period)),
            }
        }
        let is_crossed = |(joint, _): &(usize, f64)| sim.crossed_parts().contains(&sim.world().joints[*joint].part);
        let drag = drag.filter(|_| !held.iter().any(is_crossed));
        self.springs.retain_mut(|spring| {
            let rest = sim.state().joints[spring.joint].position;
            match drag.zip(held.iter().find(|(joint, _)| *joint == spring.joint)) {
                Some((drag, (_, ratio))) => {
                    spring.trail(drag.position() * ratio, seconds);
                    true
                }
                None if viewer.is_calm => {
                    spring.trail(rest, seconds);
                    drag::gap(spring.period, spring.position, rest).abs() > 0.004
                }
                None => spring.settle(rest, seconds),
            }
        });
        viewer.shown.joints = self.springs.iter().map(|spring| (spring.joint, spring.position)).collect();
        self.rings.retain_mut(|ring| {
            ring.age += seconds;
            ring.age < RING_SECONDS
        });
        viewer.marker.take_if(|node| sim.player().is_none_or(|player| player.goal != Some(*node)));
        let under = self.pointer.map(|at| aim::grasps(sim, viewer, at)).unwrap_or_default();
        let meant = under.iter().find(|grasp| aim::is_tapped(sim, grasp.control) || sim.is_allowed(grasp.control));
        self.hover = sim.state().held.or(meant.or(under.first()).map(|grasp| grasp.control));
        self.selected.take_if(|control| sim.has_vanished(*control));
        let lit = self.hover.or(self.selected).filter(|control| sim.is_allowed(*control));
        viewer.lit = lit.map(|control| aim::body(sim.world(), &sim.world().controls[control])).unwrap_or_default();
    }
}
