//! A level's meshes, and drawing them layer by layer.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use fyrox::graphics::ElementRange;
use fyrox::graphics::geometry_buffer::GpuGeometryBuffer;
use glam::{Affine3A, Mat4, Vec3, Vec4};

use super::backdrop::backdrop;
use super::blocks::Mason;
use super::cameras::Cameras;
use super::canvas::{Area, Canvas, faded, solid};
use super::gpu::{Call, Drawn, Gpu, Target};
use super::mesh::Mesh;
use super::placement::{Placed, Placement};
use super::view::{Extent, View};
use crate::action::Property;
use crate::graph::{Layout, Stance};
use crate::lattice::{Dir, depth};
use crate::maps::{FxHashMap, FxHashSet};
use crate::scene::{GROUND, NodeId, Paint, PartId, Rgb, Role, Scene};
use crate::sim::{CAMERA, Sim};

/// Blocks of one part and layer that lie near one another.
struct Chunk {
    part: PartId,
    layer: Option<u8>,
    blocks: Vec<u32>,
    /// Whether the mesh has all six sides, unless it is yet to be made.
    all_round: Option<bool>,
    mesh: Option<GpuGeometryBuffer>,
    bounds: (Vec3, Vec3),
}

/// A model's pieces that move together.
struct Limb {
    mesh: GpuGeometryBuffer,
    pivot: Vec3,
    /// In radians.
    swing: f32,
}

/// A model that is no figure of the level, such as the marker of a click.
pub struct Extra {
    pub model: &'static str,
    pub placed: Placed,
}

pub struct Shot<'a> {
    pub sim: &'a Sim,
    pub placement: &'a Placement,
    pub view: &'a View,
    pub extent: &'a Extent,
    /// The parts and the figures that are lit up.
    pub lit: (&'a [PartId], &'a [usize]),
    pub extras: &'a [Extra],
}

struct Thing<'a> {
    mesh: &'a GpuGeometryBuffer,
    layer: u8,
    blends: bool,
    opacity: f32,
    block: [Vec4; 8],
}

#[derive(Default)]
pub struct Picture {
    scene: Arc<Scene>,
    chunks: Vec<Chunk>,
    ripples: Option<GpuGeometryBuffer>,
    models: FxHashMap<usize, Vec<Limb>>,
    /// The stances for which `left_out` was found.
    stances: Vec<Stance>,
    left_out: FxHashSet<NodeId>,
    cameras: Cameras,
}

/// The faces that would show where they must not: at seams, and through a neighbour in a lower layer.
fn faces_to_leave_out(layout: &Layout) -> FxHashSet<NodeId> {
    let mut faces: FxHashSet<_> = layout.mended_faces().into_iter().collect();
    let scene = layout.scene();
    let is_still = |index: usize| {
        let (block, stance) = (&scene.blocks[index], layout.stance(scene.blocks[index].part as PartId));
        block.shape.is_boxy() && stance.loose == GROUND && stance.present
    };
    for index in (0..scene.blocks.len()).filter(|index| layout.layer(*index) > 0 && is_still(*index)) {
        let is_covered = |face: &Dir| layout.blocks_at(layout.block(index).cell + face.vector()).any(is_still);
        faces.extend(Dir::POSITIVE.into_iter().filter(is_covered).map(|face| layout.node(index, face)));
    }
    faces
}

fn chunks_of(scene: &Scene) -> Vec<Chunk> {
    let mut groups: FxHashMap<_, Vec<u32>> = FxHashMap::default();
    for (block, index) in scene.blocks.iter().zip(0..) {
        groups.entry((block.part, block.layer, (block.cell + 32) >> 6)).or_default().push(index);
    }
    // Front first, so that what is hidden is never shaded.
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|((part, layer, place), _)| (*part, *layer, -depth(*place), place.to_array()));
    let chunk = |((part, layer, _), mut blocks): ((u32, _, _), Vec<u32>)| {
        blocks.sort_by_key(|index| -depth(scene.blocks[*index as usize].cell));
        Chunk { part: part as PartId, layer, blocks, all_round: None, mesh: None, bounds: Default::default() }
    };
    groups.into_iter().map(chunk).collect()
}

impl Picture {
    fn adopt(&mut self, gpu: &Gpu, scene: &Arc<Scene>) -> Drawn {
        if Arc::ptr_eq(&self.scene, scene) {
            return Ok(());
        }
        if *self.scene != **scene {
            (self.chunks, self.stances, self.models) = (chunks_of(scene), Vec::new(), FxHashMap::default());
            let (mason, mut ripples) = (Mason { scene, left_out: &self.left_out }, Mesh::new(false));
            for (water, index) in
                scene.water.iter().flat_map(|water| scene.parts[GROUND].blocks.iter().map(move |i| (water, i)))
            {
                mason.add_ripples(&mut ripples, &scene.blocks[*index as usize], *water);
            }
            self.ripples = ripples.upload(gpu)?;
        }
        self.scene = scene.clone();
        Ok(())
    }

    /// Makes the meshes that are missing or out of date.
    fn prepare(&mut self, gpu: &Gpu, shot: &Shot) -> Drawn {
        let (world, layout) = (shot.sim.world(), shot.sim.settled_graph().layout());
        self.adopt(gpu, &world.scene)?;
        let is_orbiting = shot.view.orbit != Affine3A::IDENTITY;
        let stances = if is_orbiting { &[] } else { layout.stances() };
        if self.stances != stances {
            let faces = if is_orbiting { FxHashSet::default() } else { faces_to_leave_out(layout) };
            let changed: FxHashSet<u32> =
                faces.symmetric_difference(&self.left_out).map(|face| face.block() as u32).collect();
            for chunk in self.chunks.iter_mut().filter(|_| !changed.is_empty()) {
                chunk.all_round.take_if(|_| chunk.blocks.iter().any(|block| changed.contains(block)));
            }
            (self.stances, self.left_out) = (stances.to_vec(), faces);
        }
        let hinged: FxHashSet<_> = world.joints.iter().filter(|joint| joint.hinge).map(|joint| joint.part).collect();
        let mason = Mason { scene: &world.scene, left_out: &self.left_out };
        for chunk in &mut self.chunks {
            let all_round = is_orbiting || world.scene.lineage(chunk.part).any(|part| hinged.contains(&part));
            if chunk.all_round.replace(all_round) != Some(all_round) {
                let (mut mesh, faces) = (Mesh::new(!all_round), if all_round { &Dir::ALL[..] } else { &Dir::POSITIVE });
                mason.add(&mut mesh, &chunk.blocks, faces);
                (chunk.mesh, chunk.bounds) = (mesh.upload(gpu)?, mesh.bounds);
            }
        }
        let extras = shot.extras.iter().filter_map(|extra| world.scene.models.position(extra.model));
        for model in world.figures.iter().filter_map(|figure| figure.model).chain(extras) {
            if let Entry::Vacant(missing) = self.models.entry(model) {
                missing.insert(limbs(gpu, &world.scene, model)?);
            }
        }
        Ok(())
    }

    fn things(&self, shot: &Shot) -> Vec<Thing<'_>> {
        let (world, window) = (shot.sim.world(), Area::new(glam::Vec2::ZERO, shot.view.size));
        let mut things = Vec::new();
        let mut add = |mesh, placed: Placed, tones: [Rgb; 3], is_lit: bool, lowest: f32| {
            let (matrix, opacity) = (Mat4::from(shot.view.orbit * placed.place), placed.opacity);
            let [top, left, right] = tones.map(|tone| Vec3::from_array(tone.map(f32::from)) / 255.0);
            let (height, glow) = (Mat4::from(placed.place).row(1), if is_lit { 0.2 } else { 0.0 });
            let Mat4 { x_axis, y_axis, z_axis, w_axis } = matrix;
            let block =
                [x_axis, y_axis, z_axis, w_axis, height, top.extend(opacity), left.extend(glow), right.extend(0.0)];
            let blends = opacity < 1.0 || shot.extent.haze.is_some_and(|(_, clear)| lowest < clear);
            if opacity > 0.0 && placed.place.matrix3.determinant().abs() > 1e-6 {
                things.push(Thing { mesh, layer: placed.layer, blends, opacity, block });
            }
        };
        for (chunk, mesh) in self.chunks.iter().filter_map(|chunk| Some((chunk, chunk.mesh.as_ref()?))) {
            let part = shot.placement.parts[chunk.part];
            let cover = shot.view.cover(part.place, chunk.bounds);
            if cover.min.cmple(window.max).all() && cover.max.cmpge(window.min).all() {
                let lowest = if chunk.part == GROUND { chunk.bounds.0.y } else { f32::MIN };
                let placed = Placed { layer: chunk.layer.unwrap_or(part.layer), ..part };
                add(mesh, placed, Default::default(), shot.lit.0.contains(&chunk.part), lowest);
            }
        }
        if let Some(ripples) = &self.ripples {
            add(ripples, Placed { opacity: 0.4, ..shot.placement.parts[GROUND] }, Default::default(), false, 0.0);
        }
        let palette = &world.scene.palette;
        let figures = world.figures.iter().enumerate().filter_map(|(index, figure)| {
            let color =
                (shot.sim.state().looks[index][Property::Color as usize] * 255.0).round().as_u8vec3().to_array();
            Some((figure.model?, shot.placement.figures[index], palette.tones_of(color), shot.lit.1.contains(&index)))
        });
        let extras = shot.extras.iter().filter_map(|extra| {
            let model = world.scene.models.position(extra.model)?;
            Some((
                model,
                extra.placed,
                palette.tones(world.scene.models[model].paint.unwrap_or(Paint::Role(Role::Trim))),
                false,
            ))
        });
        for (model, placed, tones, is_lit) in figures.chain(extras) {
            let bob = Affine3A::from_translation(Vec3::Y * 0.03 * placed.swing.abs());
            for limb in &self.models[&model] {
                let pivot = Affine3A::from_translation(limb.pivot);
                let place =
                    placed.place * bob * pivot * Affine3A::from_rotation_x(limb.swing * placed.swing) * pivot.inverse();
                add(&limb.mesh, Placed { place, ..placed }, tones, is_lit, f32::MIN);
            }
        }
        things.sort_by_key(|thing| thing.opacity < 1.0);
        things
    }

    pub fn draw(&mut self, gpu: &Gpu, target: &Target, shot: &Shot) -> Drawn {
        self.prepare(gpu, shot)?;
        let (scene, view, camera) = (&shot.sim.world().scene, shot.view, shot.sim.state().looks[CAMERA]);
        target.clear(scene.palette.sky[0]);
        let drift = (shot.extent.fit(view.size).centre - view.centre) * glam::vec2(view.scale, -view.scale);
        gpu.paint(target, &backdrop(scene, view.size, drift), view.size, None)?;

        // Depth is most precise where the level is, with room for what strays from it.
        let cameras = self.cameras.aim(view, shot.extent.middle, 3.0 * shot.extent.radius + 200.0);
        let things = self.things(shot);
        let (hidden, clear) = shot.extent.haze.unwrap_or((-1e6, -9e5));
        let air = Vec4::new(hidden, 1.0 / (clear - hidden), scene.water.unwrap_or(-1e6), scene.palette.corners);
        let tint = camera[Property::Color as usize].as_vec3().extend(1.0);
        let frames: Vec<_> = cameras.iter().map(|(_, m)| [m.x_axis, m.y_axis, m.z_axis, m.w_axis, tint, air]).collect();
        let blocks =
            gpu.upload(frames.iter().map(|frame| &frame[..]).chain(things.iter().map(|thing| &thing.block[..])))?;
        for ((mask, _), frame) in cameras.iter().zip(&blocks) {
            let seen = things.iter().zip(&blocks[frames.len()..]).filter(|(thing, _)| mask & 1 << thing.layer != 0);
            for (index, (thing, block)) in seen.enumerate() {
                if index == 0 {
                    target.clear_depth();
                }
                let (geometry, blocks, blends) = (thing.mesh, &[*frame, *block], thing.blends);
                gpu.draw(
                    target,
                    Call { pass: &gpu.solid, geometry, range: ElementRange::Full, blocks, texture: None, blends },
                )?;
            }
        }
        let mut canvas = Canvas::new(1.0);
        veil(&mut canvas, scene, view.size, 1.0 - camera[Property::Opacity as usize].x as f32);
        gpu.paint(target, &canvas, view.size, None)
    }
}

/// The plain sky, over everything.
pub fn veil(canvas: &mut Canvas, scene: &Scene, size: glam::Vec2, opacity: f32) {
    if opacity > 0.0 {
        let sky = |at: glam::Vec2| faded(solid(scene.palette.sky[usize::from(at.y > 0.0)]), opacity);
        canvas.shaded(Area::new(glam::Vec2::ZERO, size).corners().map(|at| (at, sky(at))));
    }
}

fn limbs(gpu: &Gpu, scene: &Scene, model: usize) -> Drawn<Vec<Limb>> {
    let mut meshes = vec![(Mesh::new(false), Vec3::ZERO, 0.0)];
    for piece in scene.models[model].pieces.iter() {
        if piece.swing != 0.0 {
            meshes.push((Mesh::new(false), piece.at + Vec3::Y * piece.size.y, piece.swing.to_radians()));
        }
        let limb = if piece.swing == 0.0 { 0 } else { meshes.len() - 1 };
        meshes[limb].0.tones = piece.paint.map(|paint| scene.palette.tones(paint));
        meshes[limb].0.piece(piece, Affine3A::IDENTITY);
    }
    let limb = |(mesh, pivot, swing): (Mesh, _, _)| {
        mesh.upload(gpu).map(|mesh| Some(Limb { mesh: mesh?, pivot, swing })).transpose()
    };
    meshes.into_iter().filter_map(limb).collect()
}
