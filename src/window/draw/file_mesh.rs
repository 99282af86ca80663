//! The triangles of glTF models and murals, in our vertex format and the palette's tones.

use std::sync::Arc;

use fyrox::material::MaterialResource;
use fyrox::scene::mesh::buffer::VertexAttributeDataType::{F32, U8};
use fyrox::scene::mesh::buffer::{
    VertexAttributeDescriptor, VertexAttributeUsage as Usage, VertexReadTrait, VertexTrait,
};
use fyrox::scene::mesh::surface::Surface;
use glam::{Affine3A, Mat4, Vec2, Vec3, vec2};

use super::canvas::solid;
use super::materials::{Finish, Materials};
use super::triangles::{attribute, pack_normal, surface};
use crate::art::{self, Alpha, Picture, Wrap};
use crate::scene::{Paint, Palette, Rgb, Role};

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Vertex {
    at: [f32; 3],
    normal: [u8; 4],
    /// With an alpha of 0 in the first, the colours are the figure's. The alpha of the second is the opacity.
    tones: [[u8; 4]; 3],
    texel: [f32; 2],
    weights: [f32; 4],
    joints: [u8; 4],
}

impl VertexTrait for Vertex {
    fn layout() -> &'static [VertexAttributeDescriptor] {
        const LAYOUT: [VertexAttributeDescriptor; 8] = [
            attribute(0, Usage::Position, F32, 3),
            attribute(1, Usage::Normal, U8, 4),
            attribute(2, Usage::Custom0, U8, 4),
            attribute(3, Usage::Custom1, U8, 4),
            attribute(4, Usage::Custom2, U8, 4),
            attribute(5, Usage::TexCoord0, F32, 2),
            attribute(6, Usage::BoneWeight, F32, 4),
            attribute(7, Usage::BoneIndices, U8, 4),
        ];
        &LAYOUT
    }
}

impl Vertex {
    fn moved(self, place: &Affine3A) -> Self {
        let normal = Vec3::from_array([0, 1, 2].map(|axis| f32::from(self.normal[axis]) - 127.0));
        let normal = (place.matrix3.inverse().transpose() * normal).normalize_or(Vec3::Y);
        Self { at: place.transform_point3(self.at.into()).into(), normal: pack_normal(normal, 0.0), ..self }
    }
}

/// The role that a material is named after. Blender calls a copy of `stone` `stone.001`.
fn role_of(material: &str) -> Option<Role> {
    let stem = material.split('.').next()?.trim();
    Role::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(stem)).map(|(_, role)| *role)
}

/// Triangles that have one material.
#[derive(Clone)]
pub struct FileMesh {
    material: MaterialResource,
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
}

impl FileMesh {
    /// Joins a surface that Fyrox has loaded with its colours. With `is_skinned`, its bones will move it.
    pub fn new(
        loaded: &Surface,
        look: &art::Surface,
        is_skinned: bool,
        palette: &Palette,
        materials: &mut Materials,
    ) -> Self {
        let role = look.material.as_deref().and_then(role_of);
        let tones = |[red, green, blue, alpha]: [u8; 4]| {
            let mut tones = palette.tones(role.map_or(Paint::Exact([red, green, blue]), Paint::Role)).map(solid);
            tones[0][3] = if look.material.is_some() { 255 } else { 0 };
            tones[1][3] = if look.alpha == Alpha::Opaque { 255 } else { alpha };
            tones
        };
        let data = loaded.data_ref().data_ref();
        let mut vertices = Vec::with_capacity(look.colors.len());
        for (index, (vertex, color)) in data.vertex_buffer.iter().zip(&look.colors).enumerate() {
            let vector =
                |usage| vertex.read_3_f32(usage).map_or(Vec3::ZERO, |vector| Vec3::from_slice(vector.as_slice()));
            vertices.push(Vertex {
                at: vector(Usage::Position).into(),
                normal: pack_normal(vector(Usage::Normal).normalize_or(Vec3::Y), 0.0),
                tones: tones(*color),
                texel: look.texels.get(index).copied().unwrap_or_default().into(),
                weights: vertex.read_4_f32(Usage::BoneWeight).unwrap_or_default().into(),
                joints: vertex.read_4_u8(Usage::BoneIndices).unwrap_or_default().into(),
            });
        }
        let material = materials.get(&Finish {
            texture: look.texture.as_ref(),
            is_stencil: role.is_some(),
            alpha: look.alpha,
            is_two_sided: look.is_two_sided,
            is_skinned,
        });
        let mesh =
            Self { material, vertices, triangles: data.geometry_buffer.iter().map(|triangle| triangle.0).collect() };
        if look.has_normals { mesh } else { mesh.faceted() }
    }

    /// A unit square in x and y that shows a picture.
    pub fn mural(picture: &Arc<Picture>, palette: &Palette, materials: &mut Materials) -> Self {
        let corner = |at: Vec2| Vertex {
            at: at.extend(0.0).into(),
            normal: pack_normal(Vec3::Z, 0.0),
            tones: palette.tones(Paint::Exact([255; 3])).map(solid),
            texel: [at.x, 1.0 - at.y],
            ..Vertex::default()
        };
        let material = materials.get(&Finish {
            texture: Some(&texture_of(picture)),
            is_stencil: false,
            alpha: if picture.is_opaque { Alpha::Opaque } else { Alpha::Blend },
            is_two_sided: true,
            is_skinned: false,
        });
        let vertices = [Vec2::ZERO, Vec2::X, vec2(1.0, 1.0), Vec2::Y].map(corner).into();
        Self { material, vertices, triangles: vec![[0, 1, 2], [0, 2, 3]] }
    }

    /// Gives each triangle corners of its own, with its normal.
    fn faceted(self) -> Self {
        let facet = |triangle: &[u32; 3]| {
            let corners = triangle.map(|index| self.vertices[index as usize]);
            let [a, b, c] = corners.map(|corner| Vec3::from(corner.at));
            corners
                .map(|corner| Vertex { normal: pack_normal((b - a).cross(c - a).normalize_or(Vec3::Y), 0.0), ..corner })
        };
        let vertices: Vec<_> = self.triangles.iter().flat_map(facet).collect();
        let triangles = (0..vertices.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
        Self { vertices, triangles, ..self }
    }

    /// Puts the vertices where these bones have them.
    pub fn posed(mut self, bones: &[Mat4]) -> Self {
        for vertex in &mut self.vertices {
            let pulls =
                vertex.joints.iter().zip(vertex.weights).map(|(joint, weight)| bones[usize::from(*joint)] * weight);
            *vertex = vertex.moved(&Affine3A::from_mat4(pulls.sum()));
        }
        self
    }

    /// Adds a copy at a place to the mesh among `meshes` that has its material. `tones` are for what has no colour of its own.
    pub fn merge_into(&self, meshes: &mut Vec<Self>, place: Affine3A, tones: Option<[Rgb; 3]>) {
        let index = meshes.iter().position(|mesh| mesh.material == self.material).unwrap_or_else(|| {
            meshes.push(Self { material: self.material.clone(), vertices: Vec::new(), triangles: Vec::new() });
            meshes.len() - 1
        });
        let (merged, is_mirrored) = (&mut meshes[index], place.matrix3.determinant() < 0.0);
        let first = merged.vertices.len() as u32;
        let wound = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
        merged.triangles.extend(self.triangles.iter().map(|triangle| wound(triangle).map(|corner| first + corner)));
        merged.vertices.extend(self.vertices.iter().map(|vertex| {
            let tones = tones.filter(|_| vertex.tones[0][3] == 0).map_or(vertex.tones, |tones| tones.map(solid));
            Vertex { tones, ..vertex.moved(&place) }
        }));
    }

    /// The height of its lowest vertex.
    pub fn lowest(&self) -> f32 {
        self.vertices.iter().map(|vertex| vertex.at[1]).fold(f32::MAX, f32::min)
    }

    pub fn into_surface(self) -> Surface {
        surface(self.vertices, self.triangles, self.material)
    }
}

/// How a mural or a backdrop is sampled. A small picture is taken for pixel art, and stays sharp.
pub fn texture_of(picture: &Arc<Picture>) -> art::Texture {
    let is_blocky = picture.pixels.width().max(picture.pixels.height()) <= 64;
    art::Texture { picture: picture.clone(), wrap: [Wrap::ClampToEdge; 2], is_blocky }
}
