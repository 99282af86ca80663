//! One primitive of a glTF mesh: the checks of its geometry, and its colours.

use std::sync::Arc;

use glam::{Affine2, Affine3A, Vec2, Vec3, Vec4};
use gltf::mesh::Mode;
use gltf::{Primitive, Semantic};

pub use gltf::texture::WrappingMode as Wrap;

use super::Picture;
use super::accessors::{self, Format, must_be_finite};
use super::document::{Parsed, color_texture};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// What is less opaque than this is left out, and the rest is opaque.
    Cutoff(f32),
    Blend,
}

#[derive(Clone, Debug)]
pub struct Texture {
    pub picture: Arc<Picture>,
    /// Across and down.
    pub wrap: [Wrap; 2],
    /// Whether its pixels stay square when it is enlarged.
    pub is_blocky: bool,
}

/// What Fyrox's loader leaves out of a primitive.
#[derive(Debug)]
pub struct Surface {
    /// The material's name. There is none if the file gives neither a material nor colours.
    pub material: Option<String>,
    /// For each vertex, in sRGB, with the material's colour multiplied in.
    pub colors: Vec<[u8; 4]>,
    /// For each vertex, if there is a texture.
    pub texels: Vec<Vec2>,
    pub texture: Option<Texture>,
    pub alpha: Alpha,
    pub is_two_sided: bool,
    pub has_normals: bool,
    pub triangles: usize,
    /// The lowest and the highest corner of a box round it, in the whole model at rest.
    pub bounds: (Vec3, Vec3),
}

pub(super) fn has_triangles(primitive: &Primitive) -> bool {
    matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)
}

/// glTF's colours are linear, and Tribar's are as the screen shows them.
fn to_srgb(color: Vec4) -> [u8; 4] {
    let encode = |light: f32| if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    (color.truncate().map(encode).extend(color.w) * 255.0).round().as_u8vec4().to_array()
}

/// Where a mesh's vertices are at rest.
pub(super) enum RestPose {
    Rigid(Affine3A),
    /// Each joint's matrix.
    Skinned(Vec<Affine3A>),
}

impl Parsed {
    pub fn surface(&self, primitive: &Primitive, pose: &RestPose) -> Result<Surface, String> {
        let positions = primitive.get(&Semantic::Positions).ok_or("a mesh has no positions")?;
        let count = self.check(&positions, accessors::VECTORS, "positions")?;
        let has = |semantic: Semantic, format: Format, what: &str| match primitive.get(&semantic) {
            Some(accessor) if self.check(&accessor, format, what)? != count => {
                Err(format!("a mesh has {count} positions, and another number of {what}"))
            }
            found => Ok(found.is_some()),
        };
        let reader = primitive.reader(|buffer| self.buffer(&buffer));
        let mut points: Vec<Vec3> = reader.read_positions().into_iter().flatten().map(Vec3::from).collect();
        match pose {
            RestPose::Rigid(place) => points.iter_mut().for_each(|point| *point = place.transform_point3(*point)),
            RestPose::Skinned(bones) => {
                has(Semantic::Joints(0), accessors::JOINTS, "joints")?;
                has(Semantic::Weights(0), accessors::WEIGHTS, "weights")?;
                let (joints, weights) =
                    reader.read_joints(0).zip(reader.read_weights(0)).ok_or("a skin has no weights")?;
                for ((point, joints), weights) in points.iter_mut().zip(joints.into_u16()).zip(weights.into_f32()) {
                    let pulls = joints
                        .iter()
                        .zip(weights)
                        .map(|(joint, weight)| Some(bones.get(usize::from(*joint))?.transform_point3(*point) * weight));
                    *point =
                        pulls.sum::<Option<Vec3>>().ok_or("a vertex follows a joint that its skin does not have")?;
                }
            }
        }
        must_be_finite(points.iter().flat_map(Vec3::to_array), "positions")?;

        let material = primitive.material();
        let diffuse = material.pbr_specular_glossiness().map(|older| older.diffuse_factor());
        let tint = Vec4::from(diffuse.unwrap_or(material.pbr_metallic_roughness().base_color_factor()));
        let has_colors = has(Semantic::Colors(0), accessors::COLORS, "colours")?;
        let colors = match reader.read_colors(0) {
            Some(colors) => colors.into_rgba_f32().map(|color| to_srgb(Vec4::from(color) * tint)).collect(),
            None => vec![to_srgb(tint); count],
        };
        let (mut texels, mut texture) = (Vec::new(), None);
        if let Some(info) = color_texture(&material) {
            let transform = info.texture_transform();
            let set = transform.as_ref().and_then(|transform| transform.tex_coord()).unwrap_or(info.tex_coord());
            // The angle is anticlockwise in a picture whose y runs down.
            let moved = transform.map_or(Affine2::IDENTITY, |by| {
                Affine2::from_scale_angle_translation(by.scale().into(), -by.rotation(), by.offset().into())
            });
            has(Semantic::TexCoords(set), accessors::TEXELS, "texture coordinates")?;
            if let Some(written) = reader.read_tex_coords(set) {
                texels = written.into_f32().map(|texel| moved.transform_point2(texel.into())).collect();
                texture = Some(self.texture(&info.texture())?);
            }
        }
        Ok(Surface {
            material: (has_colors || material.index().is_some())
                .then(|| material.name().unwrap_or_default().to_owned()),
            colors,
            texels,
            texture,
            alpha: match material.alpha_mode() {
                gltf::material::AlphaMode::Opaque => Alpha::Opaque,
                gltf::material::AlphaMode::Mask => Alpha::Cutoff(material.alpha_cutoff().unwrap_or(0.5)),
                gltf::material::AlphaMode::Blend => Alpha::Blend,
            },
            is_two_sided: material.double_sided(),
            has_normals: has(Semantic::Normals, accessors::VECTORS, "normals")?,
            triangles: self.triangles(primitive, count)?,
            bounds: points
                .iter()
                .fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(*point), high.max(*point))),
        })
    }

    fn texture(&self, texture: &gltf::Texture) -> Result<Texture, String> {
        let sampler = texture.sampler();
        Ok(Texture {
            picture: self.picture(texture.source().index())?,
            wrap: [sampler.wrap_s(), sampler.wrap_t()],
            is_blocky: sampler.mag_filter() == Some(gltf::texture::MagFilter::Nearest),
        })
    }

    /// Checks the indices, and counts the triangles.
    fn triangles(&self, primitive: &Primitive, vertices: usize) -> Result<usize, String> {
        let corners =
            primitive.indices().map_or(Ok(vertices), |list| self.check(&list, accessors::INDICES, "indices"))?;
        let indices = primitive.reader(|buffer| self.buffer(&buffer)).read_indices();
        if indices.is_some_and(|indices| indices.into_u32().any(|index| index as usize >= vertices)) {
            return Err("a triangle has a corner that its mesh does not have".into());
        }
        match primitive.mode() {
            Mode::Triangles if corners % 3 == 0 => Ok(corners / 3),
            Mode::TriangleStrip | Mode::TriangleFan if corners >= 3 => Ok(corners - 2),
            _ => Err(format!("a mesh has {corners} corners, which make no whole number of triangles")),
        }
    }
}
