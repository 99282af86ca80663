//! How a joint follows the pointer.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec2, Vec3};

use super::aim::{self, Grasp};
use crate::lattice::Pose;
use crate::maps::FxHashSet;
use crate::scene::{Block, Shape};
use crate::sim::{Anchor, Control, Joint, Sim};
use crate::window::draw::viewer::Viewer;

/// How far past its last stop a joint can be pulled, in cells or quarter turns.
const GIVE: f64 = 0.16;
/// How far the pointer pulls past the stop before it gains no more.
const SLACK: f64 = 0.6;

/// The joints of a control in the player's hand.
pub struct JointDrag {
    grasp: Grasp,
    last: Vec2,
    /// Where the pointer would have the control's first joint, were there no stops.
    pulled_to: f64,
    /// The lowest and the highest stop.
    range: (f64, f64),
    /// After how many quarter turns it looks the same, if it may turn on past its stops.
    pub period: Option<f64>,
}

/// The difference between two positions, the short way round if they have a period.
pub fn gap(period: Option<f64>, from: f64, to: f64) -> f64 {
    period.map_or(to - from, |period| (to - from + period / 2.0).rem_euclid(period) - period / 2.0)
}

/// Whether a hinge's part, with all that is on it, looks the same after a half turn. Its own handles are taken to.
fn has_half_turn_symmetry(sim: &Sim, control: &Control, joint: &Joint) -> bool {
    let (world, scene) = (sim.world(), &sim.world().scene);
    let turn = Pose::turned(joint.axis, 2, scene.pivot(joint.part));
    let is_on_it = |part| scene.is_within(part, joint.part);
    let is_on_the_axis = |cell| turn.cell(cell) == cell;
    let look = |block: Block| {
        let direction = match block.shape {
            Shape::Cube => None,
            Shape::Arch => Some((block.up, block.facing.min(-block.facing))),
            _ => Some((block.up, block.facing)),
        };
        (block.cell, direction, scene.shape_name(&block), sim.palette().tones(block.paint), block.walk)
    };
    let blocks = || scene.parts[joint.part].blocks.iter().map(|index| scene.blocks[*index as usize]);
    let looks: FxHashSet<_> = blocks().map(look).collect();
    let is_askew = |(index, figure): (usize, &crate::sim::Figure)| match figure.anchor {
        Anchor::Part(part) => is_on_it(part) && !control.figures.contains(&index),
        Anchor::Node(node) => is_on_it(scene.part_of(node)) && !is_on_the_axis(scene.blocks[node.block()].cell),
        Anchor::Actor(_) | Anchor::Figure(_) => false,
    };
    blocks().all(|block| looks.contains(&look(block.posed(&turn))))
        && scene.parts.iter().skip(1).all(|inner| inner.parent != joint.part)
        && sim.riders(joint.part).is_empty()
        && !world.goals.iter().any(|goal| is_on_it(scene.part_of(*goal)))
        && !world.figures.iter().enumerate().any(is_askew)
}

/// The period with which a control turns on and on, if it does.
fn period(sim: &Sim, control: &Control) -> Option<f64> {
    let joint = &sim.world().joints[control.joints().first()?.0];
    let has_both_quarters =
        [0.0, 1.0].iter().all(|odd| control.numbers().any(|(_, stop)| stop.rem_euclid(2.0) == *odd));
    let folds = joint.hinge && control.joints().len() == 1 && control.values.len() == 2 && has_both_quarters;
    if joint.wraps { Some(4.0) } else { (folds && has_half_turn_symmetry(sim, control, joint)).then_some(2.0) }
}

/// A grasped joint, its axis and its pivot in the world, and how far it goes for each unit of its control.
fn grasped<'a>(sim: &'a Sim, viewer: &Viewer, grasp: &Grasp) -> Option<(&'a Joint, Vec3, Vec3, f64)> {
    let (world, scene) = (sim.world(), &sim.world().scene);
    let &(joint, ratio) = world.controls.get(grasp.control)?.joints().get(grasp.joint)?;
    let joint = &world.joints[joint];
    let outer = viewer.placement.parts[scene.parts[joint.part].parent].place;
    let axis = outer.transform_vector3(joint.axis.vector().as_vec3());
    Some((joint, axis, outer.transform_point3(scene.pivot_point(joint.part)), ratio))
}

/// Of the controls under a press, innermost first, the free one whose motion is nearest to the way that the pointer has gone.
pub fn choose(sim: &Sim, viewer: &Viewer, grasps: &[Grasp], way: Vec2) -> Option<Grasp> {
    let fit = |grasp: &Grasp| {
        // An actor can be led any way.
        let Some((joint, axis, pivot, ratio)) = grasped(sim, viewer, grasp) else { return 0.7 };
        let motion = if joint.hinge { axis.cross(grasp.point - pivot) } else { axis } * ratio as f32;
        let along = (viewer.view.pixel(grasp.point + motion) - viewer.view.pixel(grasp.point)).normalize_or_zero();
        let along = along.dot(way.normalize_or_zero());
        let control = &sim.world().controls[grasp.control];
        let now = sim.state().joints[control.joints()[0].0].position;
        let can_go =
            period(sim, control).is_some() || control.numbers().any(|(_, stop)| (stop - now) * f64::from(along) > 0.0);
        along.abs() * if can_go { 1.0 } else { 0.5 }
    };
    let dragged = || grasps.iter().filter(|grasp| !aim::is_tapped(sim, grasp.control));
    // Of equals, the last is taken, and that should be the innermost.
    let free = dragged().filter(|grasp| sim.is_allowed(grasp.control)).rev();
    free.max_by(|a, b| fit(a).total_cmp(&fit(b))).or(dragged().next()).copied()
}

impl JointDrag {
    pub fn begin(sim: &Sim, grasp: Grasp, at: Vec2) -> Self {
        let control = &sim.world().controls[grasp.control];
        let stops = control.numbers().map(|(_, stop)| stop);
        let range = (stops.clone().fold(f64::MAX, f64::min), stops.fold(f64::MIN, f64::max));
        let pulled_to = sim.state().joints[control.joints()[0].0].position;
        Self { grasp, last: at, pulled_to, range, period: period(sim, control) }
    }

    /// Where the control's first joint is shown. Past a stop it resists more and more.
    pub fn position(&self) -> f64 {
        let within =
            if self.period.is_some() { self.pulled_to } else { self.pulled_to.clamp(self.range.0, self.range.1) };
        within + GIVE * (2.0 * (self.pulled_to - within) / SLACK).tanh()
    }

    /// The value of the stop that is nearest.
    pub fn nearest_stop(&self, control: &Control) -> usize {
        let distance = |stop| gap(self.period, self.position(), stop).abs();
        control.numbers().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))).map_or(0, |(value, _)| value)
    }

    /// Moves the joint as far as the pointer has taken the point that it grasped.
    pub fn follow(&mut self, sim: &Sim, viewer: &Viewer, held: usize, at: Vec2) {
        // A reload may have given the control another position in the list.
        self.grasp.control = held;
        let Some((joint, axis, pivot, ratio)) = grasped(sim, viewer, &self.grasp) else { return };
        let last = std::mem::replace(&mut self.last, at);
        let change = if joint.hinge {
            let [from, to] =
                [last, at].map(|pixel| (viewer.view.on_plane(pixel, self.grasp.point, axis) - pivot).reject_from(axis));
            // Close to the axis, the smallest slip would be a wild turn.
            let firmness = (from.length().min(to.length()) / 0.3).min(1.0);
            ((from.cross(to).dot(axis).atan2(from.dot(to)) + PI).rem_euclid(TAU) - PI) / FRAC_PI_2 * firmness
        } else {
            let cell = viewer.view.pixel(axis) - viewer.view.pixel(Vec3::ZERO);
            (at - last).dot(cell) / cell.length_squared().max(1.0)
        };
        self.pulled_to += f64::from(change) / ratio;
        if self.period.is_none() {
            self.pulled_to = self.pulled_to.clamp(self.range.0 - SLACK, self.range.1 + SLACK);
        }
    }
}

/// A joint that the hand holds or has just left, on a spring toward where it belongs.
pub struct Spring {
    pub joint: usize,
    pub position: f64,
    pub period: Option<f64>,
    speed: f64,
}

impl Spring {
    pub fn new(joint: usize, position: f64, period: Option<f64>) -> Self {
        Self { joint, position, period, speed: 0.0 }
    }

    /// Keeps close behind the hand, without a swing.
    pub fn trail(&mut self, target: f64, seconds: f32) {
        self.position += gap(self.period, self.position, target) * f64::from(1.0 - (-28.0 * seconds).exp());
        self.speed = 0.0;
    }

    /// Swings a little past the target, and back. Returns whether it is still moving.
    pub fn settle(&mut self, target: f64, seconds: f32) -> bool {
        const DAMPING: f64 = 15.0;
        const FREQUENCY: f64 = 22.0;
        let (offset, time) = (-gap(self.period, self.position, target), f64::from(seconds));
        let ((sin, cos), decay) = ((FREQUENCY * time).sin_cos(), (-DAMPING * time).exp());
        let swing = (self.speed + DAMPING * offset) / FREQUENCY;
        let next = decay * (offset * cos + swing * sin);
        self.speed = decay * FREQUENCY * (swing * cos - offset * sin) - DAMPING * next;
        self.position += next - offset;
        next.abs() > 0.003 || self.speed.abs() > 0.06
    }
}
