//! What is to be drawn in one frame: each mesh with its place and colours.

use std::collections::BTreeSet;

use fyrox::graphics::geometry_buffer::GpuGeometryBuffer;
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};

use super::canvas::Area;
use super::meshes::{Chunk, Meshes};
use super::picture::Shot;
use super::placement::Placed;
use crate::action::Property;
use crate::scene::{GROUND, Paint, Rgb, Role};

/// In cells. A mask is drawn this much nearer, so that it is not lost in the surface that it marks.
const MASK_BIAS: f32 = 0.01;
/// The same for what is drawn over it, so that the joined picture wins along an edge that both share.
const PATCH_BIAS: f32 = 0.001;

#[derive(Clone, Copy)]
pub struct Thing<'a> {
    pub mesh: &'a GpuGeometryBuffer,
    pub layer: u8,
    pub blends: bool,
    pub is_outlined: bool,
    world: Mat4,
    height: Vec4,
    tones: [Vec3; 3],
    opacity: f32,
    glow: f32,
    /// How many times (1, 1, 1) nearer it is for the depth test.
    lift: f32,
    /// The block that it stands on.
    ground: Option<usize>,
}

impl Thing<'_> {
    /// As `solid.shader` takes them.
    pub fn uniforms(&self) -> [Vec4; 8] {
        let (Mat4 { x_axis, y_axis, z_axis, w_axis }, [top, left, right]) = (self.world, self.tones);
        let [top, left, right] = [top.extend(self.opacity), left.extend(self.glow), right.extend(self.lift)];
        [x_axis, y_axis, z_axis, w_axis, self.height, top, left, right]
    }

    pub fn is_opaque(&self) -> bool {
        self.opacity >= 1.0
    }

    /// In the flat colour of the frame's tint, and moved aside.
    pub fn silhouette(self, aside: Vec3, opacity: f32) -> Self {
        Self { world: Mat4::from_translation(aside) * self.world, glow: 1.0, ..self.faded(opacity) }
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self { opacity, blends: true, ..self }
    }
}

/// Where one side of a seam is seen, the sides behind it are drawn again at the depth at which they seem to be.
pub struct Mend<'a> {
    pub layer: u8,
    pub mask: Vec<Thing<'a>>,
    pub joined: Vec<Thing<'a>>,
}

impl Shot<'_> {
    /// `lowest` is the height of its foot, if that is known.
    fn thing<'a>(
        &self,
        mesh: &'a GpuGeometryBuffer,
        placed: Placed,
        tones: [Rgb; 3],
        lowest: f32,
    ) -> Option<Thing<'a>> {
        (placed.opacity > 0.0 && placed.place.matrix3.determinant().abs() > 1e-6).then(|| Thing {
            mesh,
            layer: placed.layer,
            blends: placed.opacity < 1.0 || self.extent.haze.is_some_and(|(_, clear)| lowest < clear),
            is_outlined: false,
            world: Mat4::from(self.view.orbit * placed.place),
            height: Mat4::from(placed.place).row(1),
            tones: tones.map(|tone| Vec3::from_array(tone.map(f32::from)) / 255.0),
            opacity: placed.opacity,
            glow: 0.0,
            lift: 0.0,
            ground: placed.ground,
        })
    }

    fn blocks<'a>(&self, chunk: &'a Chunk) -> Option<Thing<'a>> {
        let (part, window) = (self.placement.parts[chunk.part], Area::new(Vec2::ZERO, self.view.size));
        let (mesh, cover) = (chunk.mesh.as_ref()?, self.view.cover(part.place, chunk.bounds));
        if cover.min.cmpgt(window.max).any() || cover.max.cmplt(window.min).any() {
            return None;
        }
        let lowest = if chunk.part == GROUND { chunk.bounds.0.y } else { f32::MIN };
        let placed = Placed { layer: chunk.layer.unwrap_or(part.layer), ..part };
        let [is_lit, is_outlined] = [self.lit, self.outlined].map(|body| body.parts.contains(&chunk.part));
        Some(Thing { glow: glow(is_lit), is_outlined, ..self.thing(mesh, placed, Default::default(), lowest)? })
    }

    /// Everything in sight, with what is opaque first.
    pub(super) fn things<'a>(&self, meshes: &'a Meshes) -> Vec<Thing<'a>> {
        let (world, palette) = (self.sim.world(), &self.sim.world().scene.palette);
        let mut things: Vec<_> = meshes.chunks.iter().filter_map(|chunk| self.blocks(chunk)).collect();
        let water = Placed { opacity: 0.4, ..self.placement.parts[GROUND] };
        things.extend(meshes.ripples.as_ref().and_then(|ripples| self.thing(ripples, water, Default::default(), 0.0)));
        let figures = world.figures.iter().enumerate().filter_map(|(index, figure)| {
            let color = (self.sim.state().looks[index][Property::Color as usize] * 255.0).round().as_u8vec3();
            let stress = [self.lit, self.outlined].map(|body| body.figures.contains(&index));
            Some((figure.model?, self.placement.figures[index], palette.tones_of(color.to_array()), stress))
        });
        let extras = self.extras.iter().filter_map(|extra| {
            let model = world.scene.models.position(extra.model)?;
            let paint = world.scene.models[model].paint.unwrap_or(Paint::Role(Role::Trim));
            Some((model, extra.placed, palette.tones(paint), [false; 2]))
        });
        for (model, placed, tones, [is_lit, is_outlined]) in figures.chain(extras) {
            let bob = Affine3A::from_translation(Vec3::Y * 0.03 * placed.swing.abs());
            for limb in &meshes.models[&model] {
                let pivot = Affine3A::from_translation(limb.pivot);
                let swung = pivot * Affine3A::from_rotation_x(limb.swing * placed.swing) * pivot.inverse();
                let thing =
                    self.thing(&limb.mesh, Placed { place: placed.place * bob * swung, ..placed }, tones, f32::MIN);
                things.extend(thing.map(|thing| Thing { glow: glow(is_lit), is_outlined, ..thing }));
            }
        }
        things.sort_by_key(|thing| !thing.is_opaque());
        things
    }

    /// What mends the seams among some things.
    pub(super) fn mends<'a>(&self, meshes: &'a Meshes, things: &[Thing<'a>]) -> Vec<Mend<'a>> {
        let Some(mending) = self.mending else { return Vec::new() };
        let in_sight = |chunks: &'a Vec<(i32, Chunk)>| {
            chunks.iter().filter_map(|(shift, chunk)| Some((*shift, self.blocks(chunk)?))).collect::<Vec<_>>()
        };
        let mut patches: Vec<_> = meshes.patches.iter().map(in_sight).collect();
        for thing in things {
            for (patch, shift) in thing.ground.into_iter().flat_map(|block| mending.patches_of(block)) {
                patches[patch].push((shift, *thing));
            }
        }
        let mut mends = Vec::new();
        for patch in &patches {
            let sides: BTreeSet<_> = patch.iter().map(|(shift, thing)| (thing.layer, *shift)).collect();
            for side @ (layer, shift) in sides {
                let own = patch.iter().filter(|(other, thing)| (thing.layer, *other) == side && thing.is_opaque());
                let behind = patch.iter().filter(|(other, thing)| *other != shift && (thing.layer, *other) < side);
                let lifted =
                    |(other, thing): &(i32, Thing<'a>)| Thing { lift: (shift - other) as f32 + PATCH_BIAS, ..*thing };
                let mask = own.map(|(_, thing)| Thing { lift: MASK_BIAS, ..*thing }).collect();
                mends.push(Mend { layer, mask, joined: behind.map(lifted).collect() });
            }
        }
        mends.retain(|mend| !mend.joined.is_empty() && !mend.mask.is_empty());
        mends
    }
}

fn glow(is_lit: bool) -> f32 {
    if is_lit { 0.2 } else { 0.0 }
}
