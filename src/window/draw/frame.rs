//! Our frame function: the backdrop, and then each layer's camera after a clear of the depth alone.

use std::f32::consts::TAU;

use fyrox::graphics::{CullFace, ElementRange};
use glam::{Mat4, Vec2, Vec3, Vec4};

use super::backdrop::backdrop;
use super::canvas::{Area, Canvas, faded, solid};
use super::chunks::Chunks;
use super::draws::{Appearances, Draw, Mend, PATCH_MASK, mends};
use super::figures::Figures;
use super::gpu::{Blend, Call, Drawn, Geometry, Gpu, Target};
use super::hierarchy::{self, Hierarchy};
use super::mending::Mending;
use super::models::Models;
use super::placement::{Pace, Placed, Placement};
use super::stencil::Stencil;
use super::view::{Extent, View};
use crate::action::Property;
use crate::graph::Patch;
use crate::lattice::unflatten;
use crate::scene::{Palette, PartId, Scene};
use crate::sim::{Look, Sim};

/// The rims of an outline, from the inside: colour, width in the view's pixels, and opacity.
const RIMS: [(Vec3, f32, f32); 2] = [(Vec3::ONE, 1.8, 0.95), (Vec3::new(0.13, 0.12, 0.22), 3.2, 0.55)];
/// How strongly the hidden thing itself shows inside its outline.
const GHOST_OPACITY: f32 = 0.35;
const FEW_PATCHES: usize = 200;
/// The width of a cell, in the view's pixels.
const SMALLEST_MENDED_CELL: f32 = 8.0;

/// A model that the game shows by itself, such as the marker of a click.
pub struct Mark {
    pub model: &'static str,
    pub placed: Placed,
}

/// Some parts and figures.
#[derive(Default)]
pub struct Body {
    pub parts: Vec<PartId>,
    pub figures: Vec<usize>,
}

/// All that one frame shows.
pub struct Frame<'a> {
    pub sim: &'a Sim,
    pub palette: &'a Palette,
    pub placement: &'a Placement,
    pub view: &'a View,
    pub camera: Look,
    pub extent: &'a Extent,
    /// A view that orbits has none, since its seams do not meet.
    pub mending: Option<&'a Mending>,
    pub lit: &'a Body,
    /// What is hidden, and is shown through whatever hides it.
    pub outlined: &'a Body,
    /// The same models in every frame of one world.
    pub marks: &'a [Mark],
    pub paces: &'a [Pace],
    /// The clock of idle animations.
    pub seconds: f32,
}

impl Frame<'_> {
    /// The patches to draw. Seen from afar, hundreds of them would take most of a frame and change only specks.
    pub fn patches(&self) -> &[Patch] {
        let patches = self.mending.map_or(&[][..], |mending| &mending.patches);
        if patches.len() > FEW_PATCHES && self.view.scale < SMALLEST_MENDED_CELL { &[] } else { patches }
    }
}

/// One step of drawing a frame.
enum Step {
    ClearDepthAndStencil,
    ClearStencil,
    /// With the position of its camera's uniforms.
    Draw(Draw, usize, Stencil),
}

/// The mesh nodes in a level's graph. They are made by the first frame that needs them.
#[derive(Default)]
pub struct Meshes {
    models: Models,
    chunks: Option<Chunks>,
    figures: Option<Figures>,
}

impl Meshes {
    /// Forgets the nodes of a graph that has been replaced.
    pub fn change_scene(&mut self, scene: &Scene) {
        self.models.change_scene(scene);
        self.chunks = None;
    }

    /// Forgets the nodes of figures that have been replaced.
    pub fn change_figures(&mut self) {
        self.figures = None;
    }

    /// Whether something moves even while the game stands still.
    pub fn has_idle(&self) -> bool {
        self.figures.as_ref().is_some_and(Figures::has_idle)
    }

    /// Brings the graph's meshes in line with a frame.
    fn show(&mut self, hierarchy: &mut Hierarchy, frame: &Frame) -> Drawn<Appearances> {
        let (world, mut appearances) = (frame.sim.world(), Appearances::default());
        if self.models.paint_with(frame.palette) {
            self.chunks.iter_mut().for_each(Chunks::outdate);
        }
        let chunks = self.chunks.get_or_insert_with(|| Chunks::new(hierarchy, frame.sim));
        chunks.update(hierarchy, &mut self.models, frame)?;
        chunks.show(&mut hierarchy.graph, &mut appearances, frame);
        let figures = match &mut self.figures {
            Some(figures) => figures,
            None => self.figures.insert(Figures::new(hierarchy, &mut self.models, world)?),
        };
        figures.show(hierarchy, &mut self.models, &mut appearances, frame)?;
        hierarchy::update(&mut hierarchy.graph);
        Ok(appearances)
    }

    pub fn draw(&mut self, gpu: &Gpu, target: &Target, hierarchy: &mut Hierarchy, frame: &Frame) -> Drawn {
        let (scenery, Frame { palette, view, camera, .. }) = (frame.sim.scenery(), frame);
        let appearances = self.show(hierarchy, frame)?;
        target.clear(palette.sky[0]);
        let drift = (frame.extent.fit(view.size).centre - view.centre) * glam::vec2(view.scale, -view.scale);
        gpu.paint(target, &backdrop(scenery, palette, self.models.backdrop(scenery), view.size, drift), view.size)?;

        // Depth is most precise where the level is, with room for what strays from it.
        let cameras =
            hierarchy.cameras.aim(&mut hierarchy.graph, view, frame.extent.middle, 3.0 * frame.extent.radius + 200.0);
        let air = |(hidden, clear): (f32, f32), water: Option<f32>, corners| {
            Vec4::new(hidden, 1.0 / (clear - hidden), water.unwrap_or(-1e6), corners)
        };
        let no_haze = (-1e6, -9e5);
        let uniforms = |m: Mat4, tint: Vec3, air| [m.x_axis, m.y_axis, m.z_axis, m.w_axis, tint.extend(1.0), air];
        let tint = camera[Property::Color as usize].as_vec3();
        let levels_air = air(frame.extent.haze.unwrap_or(no_haze), scenery.water, palette.corners);
        let mut per_camera: Vec<_> = cameras.iter().map(|camera| uniforms(camera.matrix, tint, levels_air)).collect();
        per_camera.extend(RIMS.map(|(color, ..)| uniforms(cameras[0].matrix, color, air(no_haze, None, 0.0))));

        let seen_by = |mask, observer| appearances.collect(&hierarchy.graph, mask, observer, frame);
        let layers: Vec<_> = cameras.iter().map(|camera| seen_by(camera.mask, &camera.observer)).collect();
        let patches = seen_by(PATCH_MASK, &cameras[0].observer);
        let mending = frame.mending.filter(|_| !frame.patches().is_empty());
        let mends = mending.map(|mending| mends(mending, patches.iter().chain(layers.iter().flatten())));
        let mut steps = layer_steps(&layers, &mends.unwrap_or_default());
        steps.extend(outline_steps(&layers, view, cameras.len()));
        run(gpu, target, &steps, &per_camera)?;

        let mut canvas = Canvas::new(1.0);
        veil(&mut canvas, palette, view.size, 1.0 - camera[Property::Opacity as usize].x as f32);
        gpu.paint(target, &canvas, view.size)
    }
}

/// For each layer: what is opaque, then the mending of its seams, then what can be seen through.
fn layer_steps(layers: &[Vec<Draw>], mends: &[Mend]) -> Vec<Step> {
    let mut steps = Vec::new();
    for (layer, seen) in layers.iter().enumerate().filter(|(_, seen)| !seen.is_empty()) {
        let draws = |draws: &[Draw], stencil| {
            draws.iter().map(|draw| Step::Draw(draw.clone(), layer, stencil)).collect::<Vec<_>>()
        };
        let (opaque, translucent) = seen.split_at(seen.partition_point(Draw::is_opaque));
        steps.push(Step::ClearDepthAndStencil);
        steps.extend(draws(opaque, Stencil::Ignore));
        for (mend, mark) in mends.iter().filter(|mend| usize::from(mend.layer) == layer).zip((1..=u8::MAX).cycle()) {
            steps.extend(draws(&mend.mask, Stencil::Mark(mark)));
            steps.extend(draws(&mend.joined, Stencil::Within(mark)));
            steps.extend((mark == u8::MAX).then_some(Step::ClearStencil));
        }
        steps.extend(draws(translucent, Stencil::Ignore));
    }
    steps
}

/// The hidden things, faintly, and then their silhouettes, moved a little each way. No pixel is drawn twice.
fn outline_steps(layers: &[Vec<Draw>], view: &View, first_rim_camera: usize) -> Vec<Step> {
    let hidden: Vec<_> = layers.iter().flatten().filter(|draw| draw.appearance.is_outlined).collect();
    if hidden.is_empty() {
        return Vec::new();
    }
    let mut steps = vec![Step::ClearStencil];
    steps.extend(hidden.iter().map(|draw| Step::Draw(draw.faded(GHOST_OPACITY), first_rim_camera, Stencil::Once)));
    for ((_, width, opacity), camera) in RIMS.into_iter().zip(first_rim_camera..) {
        for eighth in 0..8 {
            let aside = unflatten(Vec2::from_angle(eighth as f32 * TAU / 8.0) * width / view.scale);
            steps.extend(hidden.iter().map(|draw| Step::Draw(draw.silhouette(aside, opacity), camera, Stencil::Once)));
        }
    }
    steps
}

fn run(gpu: &Gpu, target: &Target, steps: &[Step], per_camera: &[[Vec4; 6]]) -> Drawn {
    let mut uniforms = gpu.uniforms();
    let cameras: Vec<_> = per_camera.iter().map(|rows| uniforms.push(rows)).collect();
    let mut blocks = Vec::new();
    for step in steps {
        if let Step::Draw(draw, camera, _) = step {
            let mut own = smallvec::SmallVec::<[_; 3]>::from_iter([cameras[*camera], uniforms.push(&draw.uniforms())]);
            own.extend((!draw.bones.is_empty()).then(|| uniforms.push_bones(&draw.bones)));
            blocks.push(own);
        }
    }
    uniforms.upload()?;
    let mut blocks = blocks.iter();
    for step in steps {
        match step {
            Step::ClearDepthAndStencil => target.clear_depth_and_stencil(),
            Step::ClearStencil => target.clear_stencil(),
            Step::Draw(draw, _, stencil) => {
                let (shading, behind) =
                    (&draw.surface.shading, if draw.is_mirrored() { CullFace::Front } else { CullFace::Back });
                let call = Call {
                    shader: &shading.shader,
                    geometry: Geometry::Surface(&draw.surface.data),
                    range: ElementRange::Full,
                    blocks: blocks.next().expect("each draw has its blocks"),
                    texture: shading.texture.as_ref(),
                    blend: if draw.blends { Blend::Straight } else { Blend::None },
                    cull: (!shading.is_two_sided).then_some(behind),
                    stencil: *stencil,
                    clip: None,
                };
                gpu.draw(target, call)?;
            }
        }
    }
    Ok(())
}

/// The plain sky, over everything.
pub fn veil(canvas: &mut Canvas, palette: &Palette, size: Vec2, opacity: f32) {
    if opacity > 0.0 {
        let sky = |at: Vec2| faded(solid(palette.sky[usize::from(at.y > 0.0)]), opacity);
        canvas.shaded(Area::new(Vec2::ZERO, size).corners().map(|at| (at, sky(at))));
    }
}
