//! Finding the walker and the handles that a building hides, so that they can be shown through it.

use glam::{Mat3, Vec3};

use super::aim;
use crate::lattice::{Dir, flatten};
use crate::scene::{GROUND, Geometry, PartId, Shape};
use crate::sim::Sim;
use crate::window::draw::frame::Body;
use crate::window::draw::placement::Placed;
use crate::window::draw::viewer::Viewer;

/// An ornament hides things only if it is at least this wide and this tall, in cells.
const BULK: f32 = 0.6;

#[derive(Default)]
pub struct Hidden {
    /// The revision of the mending for which the rest was found. It changes when the blocks do.
    revision: Option<u64>,
    bulky_ornaments: Vec<usize>,
    /// Whether each control's parts are all hidden.
    controls: Vec<bool>,
}

impl Hidden {
    /// Forgets the controls of the version before a reload.
    pub fn forget(&mut self) {
        self.revision = None;
    }

    /// What the player needs, and cannot see.
    pub fn update(&mut self, sim: &Sim, viewer: &Viewer) -> Body {
        let (world, mut body) = (sim.world(), Body::default());
        if self.revision.replace(viewer.mending.revision) != self.revision {
            self.bulky_ornaments = bulky_ornaments(sim);
            let hides_all = |parts: Vec<PartId>| !parts.is_empty() && self.hides_parts(sim, viewer, &parts);
            self.controls =
                (0..world.controls.len()).map(|control| hides_all(aim::moved_parts(sim, control))).collect();
        }
        let mut figures: Vec<_> = sim.played().map(|player| world.actors[player].figure).into_iter().collect();
        for (index, control) in
            world.controls.iter().enumerate().filter(|(index, _)| sim.is_allowed(*index) && !sim.has_vanished(*index))
        {
            figures.extend(control.figures_of(world));
            if self.controls[index] {
                body.parts.extend(aim::moved_parts(sim, index));
            }
        }
        body.figures = figures.into_iter().filter(|figure| self.hides_figure(sim, viewer, *figure)).collect();
        body
    }

    fn hides_figure(&self, sim: &Sim, viewer: &Viewer, figure: usize) -> bool {
        let Some(model) = sim.world().figures[figure].model else { return false };
        let (placed, (low, high)) = (viewer.placement.figures[figure], sim.world().scene.models[model].bounds());
        // Between two stops, the blocks are not quite where they are looked for.
        let is_moving = |block: usize| {
            sim.settled_graph().layout().stance(sim.world().scene.blocks[block].part as PartId).loose != GROUND
        };
        if placed.ground.is_some_and(is_moving) {
            return false;
        }
        let shares = [[0.5, 0.3, 0.5], [0.5, 0.8, 0.5], [0.25, 0.6, 0.75], [0.75, 0.6, 0.25]].map(Vec3::from);
        let points = shares.map(|share| placed.place.transform_point3(low + (high - low) * share));
        points.into_iter().all(|point| self.hides_point(sim, viewer, point, &placed))
    }

    /// Whether less than a whole face of some parts shows.
    fn hides_parts(&self, sim: &Sim, viewer: &Viewer, parts: &[PartId]) -> bool {
        let (scene, stances) = (&sim.world().scene, &viewer.mending.stances);
        let blocks = parts.iter().flat_map(|part| &scene.parts[*part].blocks).map(|index| *index as usize);
        let mut solids = blocks.filter(|index| scene.blocks[*index].shape.is_solid()).peekable();
        let halves_in_sight = |index: usize| {
            let (block, part) = (&scene.blocks[index], viewer.placement.parts[scene.blocks[index].part as PartId]);
            let placed = Placed { layer: block.layer.unwrap_or(part.layer), ground: Some(index), ..part };
            let centre = stances[block.part as PartId].pose.cell(block.cell).as_vec3();
            let faces = Dir::POSITIVE.into_iter().flat_map(|face| Dir::POSITIVE.map(|side| (face, side)));
            let middle = move |(face, side): (Dir, Dir)| {
                let [face, side, third] = [face, side, face.third(side)].map(|way| way.vector().as_vec3());
                centre + face / 2.0 + (side - third) / 6.0
            };
            faces.filter(|(face, side)| face != side).map(middle).filter(move |point| {
                let is_its_own = |hit: crate::graph::Hit| parts.contains(&(scene.blocks[hit.block].part as PartId));
                aim::hit(sim, viewer, viewer.view.pixel(*point)).is_some_and(is_its_own)
                    && !self.is_behind_an_ornament(sim, *point, &placed)
            })
        };
        solids.peek().is_some() && solids.flat_map(halves_in_sight).nth(1).is_none()
    }

    fn hides_point(&self, sim: &Sim, viewer: &Viewer, point: Vec3, placed: &Placed) -> bool {
        aim::hit(sim, viewer, viewer.view.pixel(point)).is_some_and(|hit| aim::covers(sim, viewer, &hit, point, placed))
            || self.is_behind_an_ornament(sim, point, placed)
    }

    /// Each piece of an ornament counts as its box. Those of the point's own part do not count.
    fn is_behind_an_ornament(&self, sim: &Sim, point: Vec3, placed: &Placed) -> bool {
        let (scene, layout) = (&sim.world().scene, sim.settled_graph().layout());
        let own_part =
            placed.ground.map(|index| scene.blocks[index].part).filter(|part| !scene.is_ground(*part as PartId));
        self.bulky_ornaments.iter().any(|index| {
            let block = layout.block(*index);
            let Shape::Ornament(model) = block.shape else { return false };
            let is_near = flatten(block.cell.as_vec3() - point).length() < 4.0;
            let is_there = layout.is_shown(block.part as PartId) && Some(block.part) != own_part;
            if !is_near || !is_there || layout.layer(*index) < placed.layer {
                return false;
            }
            let [up, facing] = [block.up, block.facing].map(|way| way.vector().as_vec3());
            let into_model = Mat3::from_cols(up.cross(facing), up, facing).transpose();
            let ray = (into_model * (point - block.cell.as_vec3() + up / 2.0), into_model * Vec3::ONE);
            scene.models[model as usize]
                .boxes()
                .filter_map(|bounds| aim::entry_into(bounds, ray))
                .any(|distance| distance > 0.0)
        })
    }
}

fn bulky_ornaments(sim: &Sim) -> Vec<usize> {
    let scene = &sim.world().scene;
    let is_bulky = |model: &crate::scene::Model| {
        let is_large = |size: Vec3| size.y >= BULK && size.x.max(size.z) >= BULK;
        match model.geometry {
            Geometry::Pieces(_) => model.pieces().iter().any(|piece| is_large(piece.size)),
            Geometry::File(..) => model.boxes().any(|(low, high)| is_large(high - low)),
            Geometry::Mural(..) => false,
        }
    };
    let bulky: Vec<_> = scene.models.iter().map(is_bulky).collect();
    let counts = |index: &usize| matches!(scene.blocks[*index].shape, Shape::Ornament(model) if bulky[model as usize]);
    (0..scene.blocks.len()).filter(counts).collect()
}
