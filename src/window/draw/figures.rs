//! The mesh nodes of props, actors and the game's own marks.

use fyrox::scene::graph::Graph;
use glam::{Affine3A, Vec3};

use super::draws::{Appearance, Appearances, Kind};
use super::frame::Frame;
use super::gpu::Drawn;
use super::hierarchy::{Hierarchy, NodeHandle, add_mesh, add_pivot, set_place};
use super::models::Models;
use super::placement::Placed;
use super::rig::Rig;
use crate::action::Property;
use crate::scene::{GROUND, Geometry, Paint, Role, Scene};
use crate::sim::World;

/// A model's mesh nodes, each with the point that it swings about and how far, in radians.
struct Limbs(Vec<(NodeHandle, Vec3, f32)>);

impl Limbs {
    fn new(graph: &mut Graph, parent: NodeHandle, models: &mut Models, scene: &Scene, model: usize) -> Drawn<Self> {
        let limbs = models.limbs(scene, model)?.iter();
        Ok(Self(limbs.map(|limb| (add_mesh(graph, parent, limb.surfaces.clone()), limb.pivot, limb.swing)).collect()))
    }

    fn show(&self, graph: &mut Graph, appearances: &mut Appearances, swing: f32, appearance: Appearance) {
        let bob = Affine3A::from_translation(Vec3::Y * 0.03 * swing.abs());
        for (node, pivot, angle) in &self.0 {
            let pivot = Affine3A::from_translation(*pivot);
            set_place(graph, *node, bob * pivot * Affine3A::from_rotation_x(angle * swing) * pivot.inverse());
            appearances.show(graph, *node, appearance);
        }
    }
}

enum Body {
    Limbs(Limbs),
    /// With its actor.
    Rig(Box<Rig>, usize),
}

pub struct Figures {
    /// Each with its position among the world's figures.
    bodies: Vec<(usize, Body)>,
    /// For each of a frame's marks, its node and its limbs.
    marks: Vec<(NodeHandle, Limbs)>,
}

impl Figures {
    pub fn new(hierarchy: &mut Hierarchy, models: &mut Models, world: &World) -> Drawn<Self> {
        let (graph, scene, mut bodies) = (&mut hierarchy.graph, &world.scene, Vec::new());
        let mut actors = vec![None; world.figures.len()];
        for (index, actor) in world.actors.iter().enumerate() {
            actors[actor.figure] = Some(index);
        }
        for (index, figure) in world.figures.iter().enumerate() {
            let (Some(model), parent) = (figure.model, hierarchy.figures[index]) else { continue };
            let body = match (&scene.models[model].geometry, actors[index]) {
                (Geometry::File(file, place), Some(actor)) if file.is_animated => {
                    Body::Rig(Box::new(Rig::new(models.skeleton(file)?, graph, parent, *place)), actor)
                }
                _ => Body::Limbs(Limbs::new(graph, parent, models, scene, model)?),
            };
            bodies.push((index, body));
        }
        Ok(Self { bodies, marks: Vec::new() })
    }

    /// Whether one of them moves even while it stands.
    pub fn has_idle(&self) -> bool {
        self.bodies.iter().any(|(_, body)| matches!(body, Body::Rig(rig, _) if rig.has_idle()))
    }

    /// Poses and colours them for a frame.
    pub fn show(
        &mut self,
        hierarchy: &mut Hierarchy,
        models: &mut Models,
        appearances: &mut Appearances,
        frame: &Frame,
    ) -> Drawn {
        let (graph, scene) = (&mut hierarchy.graph, &frame.sim.world().scene);
        let appearance = |placed: &Placed, tones| Appearance { tones, ..Appearance::of(placed, Kind::Figure) };
        for (index, body) in &mut self.bodies {
            let color = (frame.sim.state().looks[*index][Property::Color as usize] * 255.0).round().as_u8vec3();
            let placed = &frame.placement.figures[*index];
            // A colour that is a role's at home has that role in any other palette.
            let paint = scene.rooms[frame.sim.world().figures[*index].home].scenery.palette.paint_of(color.to_array());
            let [is_lit, is_outlined] = [frame.lit, frame.outlined].map(|body| body.figures.contains(index));
            let appearance = Appearance { is_lit, is_outlined, ..appearance(placed, frame.palette.tones(paint)) };
            match body {
                Body::Limbs(limbs) => limbs.show(graph, appearances, placed.swing, appearance),
                Body::Rig(rig, actor) => {
                    rig.pose(graph, &frame.paces[*actor], frame.seconds);
                    rig.meshes.iter().for_each(|mesh| appearances.show(graph, *mesh, appearance));
                }
            }
        }
        for (index, mark) in frame.marks.iter().enumerate() {
            let model = scene.find_in(frame.sim.state().room, &scene.models, mark.model)?;
            if index == self.marks.len() {
                let ground = hierarchy.declared.within(graph, &hierarchy.parts, GROUND);
                let node = add_pivot(graph, ground);
                self.marks.push((node, Limbs::new(graph, node, models, scene, model)?));
            }
            let (node, limbs) = &self.marks[index];
            let paint = scene.models[model].paint.unwrap_or(Paint::Role(Role::Trim));
            set_place(graph, *node, mark.placed.place);
            limbs.show(graph, appearances, 0.0, appearance(&mark.placed, frame.palette.tones(paint)));
        }
        Ok(())
    }
}
