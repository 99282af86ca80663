//! One Fyrox camera for each layer.

use fyrox::core::algebra::{UnitQuaternion, Vector2, Vector3};
use fyrox::core::pool::Handle;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::camera::{Camera, CameraBuilder, OrthographicProjection, Projection};
use fyrox::scene::collider::BitMask;
use fyrox::scene::graph::Graph;
use glam::{Mat4, Vec3};

use super::view::View;
use crate::lattice::unflatten;
use crate::limits;

pub struct Cameras {
    graph: Graph,
    /// The lowest layer's first.
    cameras: Vec<Handle<Camera>>,
}

impl Default for Cameras {
    fn default() -> Self {
        let mut graph = Graph::new();
        let camera = |layer: usize| {
            let camera = CameraBuilder::new(BaseBuilder::new()).build(&mut graph);
            graph[camera].render_mask.set_value_and_mark_modified(BitMask(1_u32 << layer));
            camera
        };
        let cameras = (0..limits::LAYERS).map(camera).collect();
        Self { graph, cameras }
    }
}

impl Cameras {
    /// Points them along (-1,-1,-1), so that they see all within `reach` of `middle` in depth.
    /// Returns each one's mask of layers and its matrix.
    pub fn aim(&mut self, view: &View, middle: Vec3, reach: f32) -> Vec<(u32, Mat4)> {
        let (seen, toward_us) = (unflatten(view.centre), Vec3::ONE.normalize());
        let eye = seen + toward_us * ((middle - seen).dot(toward_us) + reach);
        let projection =
            OrthographicProjection { z_near: 0.0, z_far: 2.0 * reach, vertical_size: view.size.y / view.scale / 2.0 };
        for camera in &self.cameras {
            let camera = &mut self.graph[*camera];
            camera.set_projection(Projection::Orthographic(projection.clone()));
            let looks = UnitQuaternion::face_towards(&Vector3::repeat(-1.0), &Vector3::y());
            camera.local_transform_mut().set_rotation(looks);
        }
        self.graph.update_hierarchical_data();
        let aim = |camera: &Handle<Camera>| {
            let camera = &mut self.graph[*camera];
            camera.calculate_matrices(Vector2::from(view.size.to_array()));
            // Fyrox looks at a point one unit ahead, which far from the origin would tilt the view.
            let matrix =
                Mat4::from_cols_slice(camera.view_projection_matrix().as_slice()) * Mat4::from_translation(-eye);
            (camera.render_mask.0, matrix)
        };
        self.cameras.iter().map(aim).collect()
    }
}
