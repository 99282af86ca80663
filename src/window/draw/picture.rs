//! Drawing a level, layer by layer.

use std::f32::consts::TAU;

use fyrox::graphics::ElementRange;
use glam::{Vec2, Vec3, Vec4};

use super::backdrop::backdrop;
use super::cameras::Cameras;
use super::canvas::{Area, Canvas, faded, solid};
use super::gpu::{Call, Drawn, Gpu, Target};
use super::mending::Mending;
use super::meshes::Meshes;
use super::placement::{Placed, Placement};
use super::stencil::Stencil;
use super::things::Thing;
use super::view::{Extent, View};
use crate::action::Property;
use crate::lattice::unflatten;
use crate::scene::{PartId, Scene};
use crate::sim::{CAMERA, Sim};

/// The rims of an outline, from the inside: colour, width in the view's pixels, and opacity.
const RIMS: [(Vec3, f32, f32); 2] = [(Vec3::ONE, 1.8, 0.95), (Vec3::new(0.13, 0.12, 0.22), 3.2, 0.55)];
/// How strongly the hidden thing itself shows inside its outline.
const GHOST_OPACITY: f32 = 0.35;

/// A model that is no figure of the level, such as the marker of a click.
pub struct Extra {
    pub model: &'static str,
    pub placed: Placed,
}

/// Some parts and figures.
#[derive(Default)]
pub struct Body {
    pub parts: Vec<PartId>,
    pub figures: Vec<usize>,
}

pub struct Shot<'a> {
    pub sim: &'a Sim,
    pub placement: &'a Placement,
    pub view: &'a View,
    pub extent: &'a Extent,
    /// A view that orbits has none, since its seams do not meet.
    pub mending: Option<&'a Mending>,
    pub lit: &'a Body,
    /// What is hidden, and is shown through whatever hides it.
    pub outlined: &'a Body,
    pub extras: &'a [Extra],
}

/// One step of drawing a frame.
enum Step<'a> {
    ClearDepthAndStencil,
    ClearStencil,
    /// With the position of its camera's uniforms.
    Draw(Thing<'a>, usize, Stencil),
}

#[derive(Default)]
pub struct Picture {
    meshes: Meshes,
    cameras: Cameras,
}

impl Picture {
    pub fn draw(&mut self, gpu: &Gpu, target: &Target, shot: &Shot) -> Drawn {
        let (world, view, camera) = (shot.sim.world(), shot.view, shot.sim.state().looks[CAMERA]);
        let scene = &world.scene;
        self.meshes.prepare_blocks(gpu, shot.sim, shot.mending)?;
        let extras = shot.extras.iter().filter_map(|extra| scene.models.position(extra.model));
        for model in world.figures.iter().filter_map(|figure| figure.model).chain(extras) {
            self.meshes.prepare_model(gpu, model)?;
        }
        target.clear(scene.palette.sky[0]);
        let drift = (shot.extent.fit(view.size).centre - view.centre) * glam::vec2(view.scale, -view.scale);
        gpu.paint(target, &backdrop(scene, view.size, drift), view.size, None)?;

        // Depth is most precise where the level is, with room for what strays from it.
        let cameras = self.cameras.aim(view, shot.extent.middle, 3.0 * shot.extent.radius + 200.0);
        let air = |(hidden, clear): (f32, f32), water: Option<f32>, corners| {
            Vec4::new(hidden, 1.0 / (clear - hidden), water.unwrap_or(-1e6), corners)
        };
        let no_haze = (-1e6, -9e5);
        let frame = |m: glam::Mat4, tint: Vec3, air| [m.x_axis, m.y_axis, m.z_axis, m.w_axis, tint.extend(1.0), air];
        let tint = camera[Property::Color as usize].as_vec3();
        let levels_air = air(shot.extent.haze.unwrap_or(no_haze), scene.water, scene.palette.corners);
        let mut frames: Vec<_> = cameras.iter().map(|(_, matrix)| frame(*matrix, tint, levels_air)).collect();
        frames.extend(RIMS.map(|(color, ..)| frame(cameras[0].1, color, air(no_haze, None, 0.0))));

        let things = shot.things(&self.meshes);
        let mut steps = layer_steps(shot, &self.meshes, &things, cameras.iter().map(|(mask, _)| *mask));
        steps.extend(outline_steps(&things, view, cameras.len()));
        run(gpu, target, &steps, &frames)?;

        let mut canvas = Canvas::new(1.0);
        veil(&mut canvas, scene, view.size, 1.0 - camera[Property::Opacity as usize].x as f32);
        gpu.paint(target, &canvas, view.size, None)
    }
}

/// For each camera's mask of layers: what is opaque, then the mending of its seams, then what can be seen through.
fn layer_steps<'a>(
    shot: &Shot,
    meshes: &'a Meshes,
    things: &[Thing<'a>],
    masks: impl Iterator<Item = u32>,
) -> Vec<Step<'a>> {
    let (mends, mut steps) = (shot.mends(meshes, things), Vec::new());
    for (camera, mask) in masks.enumerate() {
        let seen: Vec<_> = things.iter().filter(|thing| mask & 1 << thing.layer != 0).copied().collect();
        if seen.is_empty() {
            continue;
        }
        let draws = |things: &[Thing<'a>], stencil| {
            things.iter().map(|thing| Step::Draw(*thing, camera, stencil)).collect::<Vec<_>>()
        };
        let (opaque, translucent) = seen.split_at(seen.partition_point(Thing::is_opaque));
        steps.push(Step::ClearDepthAndStencil);
        steps.extend(draws(opaque, Stencil::Ignore));
        for (mend, mark) in mends.iter().filter(|mend| mask & 1 << mend.layer != 0).zip((1..=u8::MAX).cycle()) {
            steps.extend(draws(&mend.mask, Stencil::Mark(mark)));
            steps.extend(draws(&mend.joined, Stencil::Within(mark)));
            steps.extend((mark == u8::MAX).then_some(Step::ClearStencil));
        }
        steps.extend(draws(translucent, Stencil::Ignore));
    }
    steps
}

/// The hidden things, faintly, and then their silhouettes, moved a little each way. No pixel is drawn twice.
fn outline_steps<'a>(things: &[Thing<'a>], view: &View, first_rim_camera: usize) -> Vec<Step<'a>> {
    let hidden: Vec<_> = things.iter().filter(|thing| thing.is_outlined).collect();
    if hidden.is_empty() {
        return Vec::new();
    }
    let mut steps = vec![Step::ClearStencil];
    steps.extend(hidden.iter().map(|thing| Step::Draw(thing.faded(GHOST_OPACITY), first_rim_camera, Stencil::Once)));
    for ((_, width, opacity), camera) in RIMS.into_iter().zip(first_rim_camera..) {
        for eighth in 0..8 {
            let aside = unflatten(Vec2::from_angle(eighth as f32 * TAU / 8.0) * width / view.scale);
            steps
                .extend(hidden.iter().map(|thing| Step::Draw(thing.silhouette(aside, opacity), camera, Stencil::Once)));
        }
    }
    steps
}

fn run(gpu: &Gpu, target: &Target, steps: &[Step], frames: &[[Vec4; 6]]) -> Drawn {
    let uniforms = |step: &Step| if let Step::Draw(thing, ..) = step { Some(thing.uniforms()) } else { None };
    let uniforms: Vec<_> = steps.iter().filter_map(uniforms).collect();
    let blocks = gpu.upload(frames.iter().map(|frame| &frame[..]).chain(uniforms.iter().map(|own| &own[..])))?;
    let mut next_block = frames.len();
    for step in steps {
        match *step {
            Step::ClearDepthAndStencil => target.clear_depth_and_stencil(),
            Step::ClearStencil => target.clear_stencil(),
            Step::Draw(Thing { mesh: geometry, blends, .. }, camera, stencil) => {
                let (pass, range, blocks) = (&gpu.solid, ElementRange::Full, &[blocks[camera], blocks[next_block]]);
                gpu.draw(target, Call { pass, geometry, range, blocks, texture: None, blends, stencil })?;
                next_block += 1;
            }
        }
    }
    Ok(())
}

/// The plain sky, over everything.
pub fn veil(canvas: &mut Canvas, scene: &Scene, size: glam::Vec2, opacity: f32) {
    if opacity > 0.0 {
        let sky = |at: glam::Vec2| faded(solid(scene.palette.sky[usize::from(at.y > 0.0)]), opacity);
        canvas.shaded(Area::new(glam::Vec2::ZERO, size).corners().map(|at| (at, sky(at))));
    }
}
