//! Collecting the triangles of blocks and models.

use fyrox::core::math::TriangleDefinition;
use fyrox::material::MaterialResource;
use fyrox::scene::mesh::buffer::VertexAttributeDataType::{self, F32, U8};
use fyrox::scene::mesh::buffer::{
    TriangleBuffer, VertexAttributeDescriptor, VertexAttributeUsage as Usage, VertexBuffer, VertexTrait,
};
use fyrox::scene::mesh::surface::{Surface, SurfaceBuilder, SurfaceData, SurfaceResource};
use glam::{Affine3A, Mat3A, Vec3};

use super::materials;
use crate::scene::Rgb;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Vertex {
    at: [f32; 3],
    /// The fourth is how deep in a corner the vertex lies.
    normal: [u8; 4],
    /// With an alpha of 0, the colours are the figure's.
    tones: [[u8; 4]; 3],
}

impl VertexTrait for Vertex {
    fn layout() -> &'static [VertexAttributeDescriptor] {
        const LAYOUT: [VertexAttributeDescriptor; 5] = [
            attribute(0, Usage::Position, F32, 3),
            attribute(1, Usage::Normal, U8, 4),
            attribute(2, Usage::Custom0, U8, 4),
            attribute(3, Usage::Custom1, U8, 4),
            attribute(4, Usage::Custom2, U8, 4),
        ];
        &LAYOUT
    }
}

/// Bytes stand for fractions.
pub const fn attribute(
    shader_location: u8,
    usage: Usage,
    data_type: VertexAttributeDataType,
    size: u8,
) -> VertexAttributeDescriptor {
    VertexAttributeDescriptor {
        usage,
        data_type,
        size,
        divisor: 0,
        shader_location,
        normalized: matches!(data_type, U8),
    }
}

pub fn pack_normal(normal: Vec3, shadow: f32) -> [u8; 4] {
    (normal * 127.0 + 127.0).extend(shadow * 255.0).round().as_u8vec4().to_array()
}

pub fn surface<V: VertexTrait + bytemuck::Pod>(
    vertices: Vec<V>,
    triangles: Vec<[u32; 3]>,
    material: MaterialResource,
) -> Surface {
    let vertices = VertexBuffer::new(vertices.len(), vertices).expect("the layout fits the vertex");
    let triangles = TriangleBuffer::new(triangles.into_iter().map(TriangleDefinition).collect());
    SurfaceBuilder::new(SurfaceResource::new_embedded(SurfaceData::new(vertices, triangles)))
        .with_material(material)
        .build()
}

#[derive(Clone, Copy)]
pub struct Corner {
    pub at: Vec3,
    pub normal: Vec3,
    pub shadow: f32,
}

pub struct Triangles {
    vertices: Vec<Vertex>,
    triangles: Vec<[u32; 3]>,
    /// Of what is added next. Without any, it takes its figure's.
    pub tones: Option<[Rgb; 3]>,
    place: Affine3A,
    normals: Mat3A,
    /// Whether faces that look away from the camera are left out.
    only_front: bool,
    /// The height of the lowest vertex.
    pub lowest: f32,
}

impl Triangles {
    pub fn new(only_front: bool) -> Self {
        let (vertices, triangles, tones, place, normals) = Default::default();
        Self { vertices, triangles, tones, place, normals, only_front, lowest: f32::MAX }
    }

    /// Says where what is added next goes.
    pub fn place(&mut self, place: Affine3A) {
        (self.place, self.normals) = (place, place.matrix3.inverse().transpose());
    }

    /// A polygon that its first corner sees all of, with the corners in either order.
    pub fn polygon(&mut self, corners: &[Corner]) {
        let normal = |corner: &Corner| (self.normals * corner.normal).normalize_or_zero();
        if self.only_front && corners.iter().all(|corner| normal(corner).element_sum() < -0.01) {
            return;
        }
        let first = self.vertices.len() as u32;
        let tones = self.tones.map_or([[0; 4]; 3], |tones| tones.map(super::canvas::solid));
        for corner in corners {
            let at = self.place.transform_point3(corner.at);
            self.lowest = self.lowest.min(at.y);
            self.vertices.push(Vertex { at: at.into(), normal: pack_normal(normal(corner), corner.shadow), tones });
        }
        let spoke = |corner: &Corner| corner.at - corners[0].at;
        let area: Vec3 = corners.windows(2).map(|pair| spoke(&pair[0]).cross(spoke(&pair[1]))).sum();
        let outward: Vec3 = corners.iter().map(|corner| corner.normal).sum();
        let is_reversed = u32::from(area.dot(outward) * self.place.matrix3.determinant() < 0.0);
        let ends = first + 2..self.vertices.len() as u32;
        self.triangles.extend(ends.map(|last| [first, last - 1 + is_reversed, last - is_reversed]));
    }

    pub fn flat(&mut self, points: impl IntoIterator<Item = Vec3>, normal: Vec3) {
        let corners: smallvec::SmallVec<[_; 4]> =
            points.into_iter().map(|at| Corner { at, normal, shadow: 0.0 }).collect();
        self.polygon(&corners);
    }

    pub fn cuboid(&mut self, low: Vec3, high: Vec3) {
        for (axis, side) in (0..3).flat_map(|axis| [(axis, false), (axis, true)]) {
            let corner = |(a, b): (bool, bool)| {
                let mut is_high = [side; 3];
                (is_high[(axis + 1) % 3], is_high[(axis + 2) % 3]) = (a, b);
                Vec3::select(is_high.into(), high, low)
            };
            let normal = Vec3::AXES[axis] * if side { 1.0 } else { -1.0 };
            self.flat([(false, false), (true, false), (true, true), (false, true)].map(corner), normal);
        }
    }

    pub fn into_surface(self) -> Option<Surface> {
        (!self.triangles.is_empty()).then(|| surface(self.vertices, self.triangles, materials::PLAIN.clone()))
    }
}
