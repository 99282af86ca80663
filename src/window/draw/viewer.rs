//! Looking at a game: where the view is, and what is drawn besides the level itself.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};

use super::frame::{Body, Frame, Mark, Meshes};
use super::gpu::{Drawn, Gpu, Target};
use super::hierarchy::Hierarchy;
use super::mending::Mending;
use super::placement::{Placed, Placement, Presentation, footing};
use super::transitions::Transitions;
use super::view::{Extent, View};
use crate::action::Property;
use crate::lattice::flatten;
use crate::scene::{NodeId, RoomId, Scene, turn};
use crate::sim::{Anchor, CAMERA, Handle, Kind, Look, Outcome, Sim};

/// How the player has moved the view.
#[derive(Clone, Copy, PartialEq)]
pub struct Roam {
    pub pan: Vec2,
    pub zoom: f32,
    /// Radians about the upright.
    pub orbit: f32,
}

impl Default for Roam {
    fn default() -> Self {
        Self { pan: Vec2::ZERO, zoom: 1.0, orbit: 0.0 }
    }
}

pub struct Viewer {
    hierarchy: Hierarchy,
    meshes: Meshes,
    /// The scene, the room and the props' parents that those two were made for.
    scene: Arc<Scene>,
    pub room: RoomId,
    parents: Vec<(usize, Anchor)>,
    transitions: Transitions,
    pub shown: Presentation,
    pub placement: Placement,
    pub extent: Extent,
    pub view: View,
    pub roam: Roam,
    pub mending: Mending,
    pub lit: Body,
    pub outlined: Body,
    pub marker: Option<NodeId>,
    /// The view's centre and scale before the level's camera and the player have their say.
    framing: Option<(Vec2, f32)>,
    /// Seconds of motion so far.
    age: f32,
    pub since_won: f32,
    is_easing: bool,
    /// Whether the player wants no motion that play can do without.
    pub is_calm: bool,
}

/// The level's camera together with that of the present room.
fn camera(sim: &Sim) -> Look {
    let (looks, own) = (&sim.state().looks, sim.world().cameras[sim.state().room]);
    Property::NAMED.map(|(_, property)| {
        match (property, looks[CAMERA][property as usize], looks[own][property as usize]) {
            (_, level, _) if own == CAMERA => level,
            (Property::Position | Property::Rotation, level, room) => level + room,
            (_, level, room) => level * room,
        }
    })
}

/// What the room keeps in the middle of the window, or else the level, if that is in the room.
fn focus(sim: &Sim) -> Option<Handle> {
    let is_here = |focus: &Handle| match (focus.kind, focus.index as usize) {
        (Kind::Node, _) => sim.has_node_here(NodeId(focus.index)),
        (Kind::Actor, actor) => sim.has_actor_here(actor),
        (Kind::Part, part) => sim.has_part_here(part),
        (_, figure) => sim.has_figure_here(figure),
    };
    let own = sim.state().rooms.get(sim.state().room).and_then(|room| room.focus);
    own.into_iter().chain(sim.state().focus).find(is_here)
}

impl Viewer {
    pub fn new(sim: &Sim, size: Vec2) -> Self {
        let scene = sim.world().scene.clone();
        let (mut hierarchy, mut shown) = (Hierarchy::new(&scene), Presentation::default());
        hierarchy.declare(sim, |node| footing(&scene, node));
        let placement = Placement::of(sim, &mut hierarchy, &mut shown, 1.0);
        let extent = Extent::of(sim, &placement);
        let (meshes, roam, mending, lit, outlined, marker, framing) = Default::default();
        let view = extent.fit(size);
        let mut viewer = Self {
            hierarchy,
            meshes,
            scene,
            room: sim.state().room,
            parents: sim.state().parents.clone(),
            transitions: Transitions::new(sim),
            shown,
            placement,
            extent,
            view,
            roam,
            mending,
            lit,
            outlined,
            marker,
            framing,
            age: 0.0,
            since_won: 0.0,
            is_easing: false,
            is_calm: false,
        };
        viewer.update(sim, size, 0.0, true);
        viewer
    }

    /// Forgets what belonged to the version before a reload. The frame stays unless `refit`.
    pub fn reset(&mut self, sim: &Sim, refit: bool) {
        (self.shown, self.lit, self.outlined, self.marker) = Default::default();
        let before = std::mem::replace(&mut self.scene, sim.world().scene.clone());
        let has_moved_on = std::mem::replace(&mut self.room, sim.state().room) != self.room;
        if has_moved_on || !Arc::ptr_eq(&before, &self.scene) && before != self.scene {
            self.hierarchy = Hierarchy::new(&self.scene);
            self.meshes.change_scene(&self.scene);
        }
        if has_moved_on {
            self.framing = None;
            self.roam = Roam::default();
        }
        self.transitions = Transitions::new(sim);
        self.renew_figures(sim);
        self.placement = Placement::of(sim, &mut self.hierarchy, &mut self.shown, 1.0);
        self.mending.update(sim, &self.shown);
        let extent = Extent::of(sim, &self.placement);
        self.extent = if refit || has_moved_on { extent } else { extent.framed_as(&self.extent) };
    }

    fn renew_figures(&mut self, sim: &Sim) {
        self.parents.clone_from(&sim.state().parents);
        self.hierarchy.declare(sim, |node| footing(&self.scene, node));
        self.meshes.change_figures();
    }

    /// With `at_once`, the view jumps to where it should be.
    pub fn update(&mut self, sim: &Sim, size: Vec2, seconds: f32, at_once: bool) {
        let has_resized = size != self.view.size;
        if self.room != sim.state().room {
            self.reset(sim, true);
            self.transitions = Transitions::arriving(sim);
        }
        let palette = self.transitions.palette.clone();
        self.transitions.pass(sim, if at_once || self.is_calm { f32::MAX } else { seconds });
        if self.parents != sim.state().parents || self.transitions.palette != palette {
            self.renew_figures(sim);
        }
        self.placement = Placement::of(sim, &mut self.hierarchy, &mut self.shown, seconds);
        self.mending.update(sim, &self.shown);
        let (fit, camera) = (self.extent.fit(size), camera(sim).map(|value| value.as_vec3()));
        let rotation = turn(camera[Property::Rotation as usize] + Vec3::Y * self.roam.orbit.to_degrees());
        let middle = Affine3A::from_translation(self.extent.middle);
        let orbit = if rotation.is_near_identity() {
            Affine3A::IDENTITY
        } else {
            middle * Affine3A::from_quat(rotation) * middle.inverse()
        };
        let focus = focus(sim).map(|focus| flatten(orbit.transform_point3(self.placement.position(sim, focus))));
        let wanted = (focus.unwrap_or(fit.centre), fit.scale);
        let (centre, scale) = self.framing.filter(|_| !at_once && !has_resized && !self.is_calm).unwrap_or(wanted);
        let is_there = centre.distance(wanted.0) * scale < 0.3 && (scale / wanted.1 - 1.0).abs() < 0.001;
        let share = if is_there { 1.0 } else { 1.0 - (-5.0 * seconds).exp() };
        let (centre, scale) = *self.framing.insert((centre.lerp(wanted.0, share), scale + (wanted.1 - scale) * share));
        self.view = View {
            size,
            centre: centre + flatten(camera[Property::Position as usize]) + self.roam.pan,
            scale: scale * camera[Property::Scale as usize].x.clamp(0.01, 100.0) * self.roam.zoom,
            orbit,
        };
        self.age += if self.is_calm { 0.0 } else { seconds };
        self.since_won = if sim.state().outcome == Outcome::Won { self.since_won + seconds } else { 0.0 };
        self.is_easing = !is_there
            || self.transitions.are_under_way()
            || self.placement.is_easing
            || sim.state().outcome == Outcome::Won && self.since_won < 3.0;
    }

    /// Whether the picture changes even if the game does not.
    pub fn is_moving(&self) -> bool {
        self.is_easing || self.meshes.has_idle() && !self.is_calm
    }

    /// Zooms, and keeps what is at a pixel there.
    pub fn zoom(&mut self, pixel: Vec2, by: f32) {
        let by = (self.view.scale * by).clamp(self.extent.fit(self.view.size).scale / 4.0, 400.0) / self.view.scale;
        self.roam.pan += (self.view.flat(pixel) - self.view.centre) * (1.0 - 1.0 / by);
        self.roam.zoom *= by;
        (self.view.centre, self.view.scale) =
            (self.view.flat(pixel).lerp(self.view.centre, 1.0 / by), self.view.scale * by);
    }

    fn marks(&self, sim: &Sim) -> Vec<Mark> {
        let mut marks = Vec::new();
        for goal in &sim.world().goals {
            let placed = self.placement.node(sim, *goal);
            // The star makes way for whoever comes, and rises when the level is won.
            let feet = Vec3::from(placed.place.translation);
            let walkers = sim.world().actors.iter().map(|actor| self.placement.figures[actor.figure]);
            let distance = |walker: Placed| {
                let shift = walker.ground.map_or(0, |ground| self.mending.shift_between(ground, goal.block()));
                (feet - shift as f32).distance(walker.place.translation.into())
            };
            let room = walkers.map(|walker| (1.5 - distance(walker)).clamp(0.0, 1.0)).fold(0.0, f32::max);
            let joy = if self.is_calm { 0.0 } else { 1.0 - (-2.5 * self.since_won).exp() };
            let height = 0.8 + 0.75 * room + 0.5 * joy + 0.05 * (2.0 * self.age).sin();
            let spin = glam::Quat::from_rotation_y(0.8 * self.age + 12.0 * joy);
            let star = Affine3A::from_scale_rotation_translation(Vec3::splat(1.0 + 0.5 * joy), spin, Vec3::Y * height);
            marks.push(Mark { model: "goal", placed });
            marks.push(Mark { model: "star", placed: Placed { place: placed.place * star, ..placed } });
        }
        let unseen = Placed { opacity: 0.0, ..self.placement.parts[crate::scene::GROUND] };
        marks.push(Mark { model: "marker", placed: self.marker.map_or(unseen, |node| self.placement.node(sim, node)) });
        marks
    }

    pub fn draw(&mut self, gpu: &Gpu, target: &Target, sim: &Sim) -> Drawn {
        let marks = &self.marks(sim);
        let Self { placement, view, extent, mending, lit, outlined, .. } = self;
        let mending = Some(&*mending).filter(|_| view.orbit == Affine3A::IDENTITY);
        let (paces, seconds) = (&self.shown.paces, self.age);
        let (palette, mut camera) = (&self.transitions.palette, camera(sim));
        camera[Property::Opacity as usize] *= f64::from(self.transitions.opacity(sim, &self.shown));
        let frame =
            Frame { sim, palette, camera, placement, view, extent, mending, lit, outlined, marks, paces, seconds };
        self.meshes.draw(gpu, target, &mut self.hierarchy, &frame)
    }
}
