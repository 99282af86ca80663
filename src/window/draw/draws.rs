//! From the graph to a frame's draws: what each camera sees, and how each mesh looks.

use std::collections::BTreeSet;
use std::rc::Rc;

use fyrox::core::ImmutableString;
use fyrox::renderer::bundle::{RenderDataBundleStorage, RenderDataBundleStorageOptions};
use fyrox::renderer::cache::DynamicSurfaceCache;
use fyrox::renderer::observer::ObserverPosition;
use fyrox::scene::collider::BitMask;
use fyrox::scene::graph::Graph;
use fyrox::scene::mesh::surface::SurfaceResource;
use glam::{Mat4, Vec3, Vec4};

use super::frame::Frame;
use super::hierarchy::{NodeHandle, to_glam};
use super::materials::Shading;
use super::mending::Mending;
use super::placement::Placed;
use crate::limits;
use crate::maps::FxHashMap;
use crate::scene::Rgb;

/// Selects the blocks of patches, which are in no camera's mask.
pub const PATCH_MASK: BitMask = BitMask(1 << limits::LAYERS);
/// In cells. A mask is drawn this much nearer, so that it is not lost in the surface that it marks.
const MASK_BIAS: f32 = 0.01;
/// The same for what is drawn over it, so that the joined picture wins along an edge that both share.
const PATCH_BIAS: f32 = 0.001;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// With the height of their foot, if they never move.
    Blocks(Option<f32>),
    /// Blocks once more, as one side of a patch: its position, and their shift in it.
    Patch(usize, i32, Option<f32>),
    Figure,
}

/// How a mesh node looks in one frame.
#[derive(Clone, Copy)]
pub struct Appearance {
    pub kind: Kind,
    pub layer: u8,
    pub opacity: f32,
    /// For the vertices that have no colour of their own.
    pub tones: [Rgb; 3],
    pub is_lit: bool,
    pub is_outlined: bool,
    /// The block that it stands on.
    pub ground: Option<usize>,
}

impl Appearance {
    pub fn of(placed: &Placed, kind: Kind) -> Self {
        let Placed { layer, opacity, ground, .. } = *placed;
        let opacity = if placed.place.matrix3.determinant().abs() > 1e-6 { opacity } else { 0.0 };
        Self { kind, layer, opacity, tones: Default::default(), is_lit: false, is_outlined: false, ground }
    }
}

/// The mesh nodes that a frame shows. They are drawn in the order in which they were shown.
#[derive(Default)]
pub struct Appearances {
    by_node: FxHashMap<NodeHandle, (usize, Appearance)>,
    /// All their render masks together.
    masks: u32,
}

impl Appearances {
    /// Also gives the node the render mask of its layer.
    pub fn show(&mut self, graph: &mut Graph, node: NodeHandle, appearance: Appearance) {
        let mask = match appearance.kind {
            _ if appearance.opacity <= 0.0 => BitMask::none(),
            Kind::Patch(..) => PATCH_MASK,
            _ => BitMask(1 << appearance.layer),
        };
        graph[node].render_mask.set_value_silent(mask);
        self.masks |= mask.0;
        self.by_node.insert(node, (self.by_node.len(), appearance));
    }

    /// The surfaces in sight that a render mask selects, with the opaque ones first.
    pub fn collect(&self, graph: &Graph, mask: BitMask, observer: &ObserverPosition, frame: &Frame) -> Vec<Draw> {
        if self.masks & mask.0 == 0 {
            return Vec::new();
        }
        let (pass, options) = (ImmutableString::new("Draw"), RenderDataBundleStorageOptions { collect_lights: false });
        let storage = RenderDataBundleStorage::from_graph(
            graph,
            mask,
            0.0,
            observer,
            pass,
            options,
            &mut DynamicSurfaceCache::new(),
        );
        let mut draws = Vec::new();
        for bundle in storage.bundles {
            let surface = Rc::new(Surface { shading: Shading::of(&bundle.material.data_ref()), data: bundle.data });
            for instance in bundle.instances {
                let (order, appearance) = self.by_node[&instance.node_handle];
                // Fyrox sorts a node's surfaces anew on each frame, and those that lie in one plane would flicker.
                let siblings = graph[instance.node_handle].as_mesh().surfaces();
                let order = (order, siblings.iter().position(|sibling| *sibling.data_ref() == surface.data));
                let bones = instance.bone_matrices.iter().map(to_glam).collect();
                draws.push((
                    order,
                    Draw::new(surface.clone(), bones, to_glam(&instance.world_transform), appearance, frame),
                ));
            }
        }
        draws.sort_by_key(|(order, draw)| (!draw.is_opaque(), *order));
        draws.into_iter().map(|(_, draw)| draw).collect()
    }
}

pub struct Surface {
    pub data: SurfaceResource,
    pub shading: Shading,
}

/// One surface at one place.
#[derive(Clone)]
pub struct Draw {
    pub surface: Rc<Surface>,
    /// Each takes a vertex into the world. There are none unless the surface is skinned.
    pub bones: Rc<[Mat4]>,
    pub appearance: Appearance,
    pub blends: bool,
    /// Into the world as the view's orbit has turned it.
    world: Mat4,
    /// Gives a point's height in the world.
    height: Vec4,
    glow: f32,
    /// How many times (1, 1, 1) nearer it is for the depth test.
    lift: f32,
}

impl Draw {
    fn new(surface: Rc<Surface>, bones: Rc<[Mat4]>, place: Mat4, appearance: Appearance, frame: &Frame) -> Self {
        let foot = if let Kind::Blocks(foot) | Kind::Patch(_, _, foot) = appearance.kind { foot } else { None };
        let is_in_haze = frame.extent.haze.is_some_and(|(_, clear)| foot.is_none_or(|foot| foot < clear));
        Self {
            blends: appearance.opacity < 1.0 || surface.shading.is_translucent || is_in_haze,
            surface,
            bones,
            appearance,
            world: frame.view.orbit * place,
            height: place.row(1),
            glow: if appearance.is_lit { 0.2 } else { 0.0 },
            lift: 0.0,
        }
    }

    /// As `solid.shader` takes them.
    pub fn uniforms(&self) -> [Vec4; 9] {
        let (Mat4 { x_axis, y_axis, z_axis, w_axis }, shading) = (self.world, &self.surface.shading);
        let [top, left, right] = self.appearance.tones.map(|tone| Vec3::from_array(tone.map(f32::from)) / 255.0);
        let [top, left, right] = [top.extend(self.appearance.opacity), left.extend(self.glow), right.extend(self.lift)];
        let ignores_color = shading.is_stencil || self.glow == 1.0;
        let finish =
            Vec4::new(shading.cutoff, shading.is_translucent.into(), ignores_color.into(), self.is_mirrored().into());
        [x_axis, y_axis, z_axis, w_axis, self.height, top, left, right, finish]
    }

    /// Whether its triangles are wound the other way round on screen.
    pub fn is_mirrored(&self) -> bool {
        self.bones.first().unwrap_or(&self.world).determinant() < 0.0
    }

    pub fn is_opaque(&self) -> bool {
        self.appearance.opacity >= 1.0 && !self.surface.shading.is_translucent
    }

    /// In the flat colour of the frame's tint, and moved aside.
    pub fn silhouette(&self, aside: Vec3, opacity: f32) -> Self {
        Self { world: Mat4::from_translation(aside) * self.world, glow: 1.0, ..self.faded(opacity) }
    }

    pub fn faded(&self, opacity: f32) -> Self {
        Self { appearance: Appearance { opacity, ..self.appearance }, blends: true, ..self.clone() }
    }

    fn lifted(&self, lift: f32) -> Self {
        Self { lift, ..self.clone() }
    }
}

/// Where one side of a seam is seen, the sides behind it are drawn again at the depth at which they seem to be.
pub struct Mend {
    pub layer: u8,
    pub mask: Vec<Draw>,
    pub joined: Vec<Draw>,
}

/// What mends the seams, from the blocks of their patches and whatever stands on those.
pub fn mends<'a>(mending: &Mending, draws: impl Iterator<Item = &'a Draw>) -> Vec<Mend> {
    let mut patches = vec![Vec::new(); mending.patches.len()];
    for draw in draws {
        if let Kind::Patch(patch, shift, _) = draw.appearance.kind {
            patches[patch].push((shift, draw));
        }
        for (patch, shift) in draw.appearance.ground.into_iter().flat_map(|block| mending.patches_of(block)) {
            patches[patch].push((shift, draw));
        }
    }
    let mut mends = Vec::new();
    for patch in &patches {
        let side_of = |(shift, draw): &(i32, &Draw)| (draw.appearance.layer, *shift);
        for side @ (layer, shift) in patch.iter().map(side_of).collect::<BTreeSet<_>>() {
            let own = patch.iter().filter(|member| side_of(member) == side && member.1.is_opaque());
            let behind = patch.iter().filter(|member| member.0 != shift && side_of(member) < side);
            let mask = own.map(|(_, draw)| draw.lifted(MASK_BIAS)).collect();
            let joined = behind.map(|(other, draw)| draw.lifted((shift - other) as f32 + PATCH_BIAS)).collect();
            mends.push(Mend { layer, mask, joined });
        }
    }
    mends.retain(|mend| !mend.joined.is_empty() && !mend.mask.is_empty());
    mends
}
