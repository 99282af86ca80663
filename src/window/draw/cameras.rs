//! One Fyrox camera for each layer.

use fyrox::core::algebra::{Matrix4, UnitQuaternion, Vector2, Vector3};
use fyrox::core::pool::Handle;
use fyrox::renderer::observer::ObserverPosition;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::camera::{Camera, CameraBuilder, OrthographicProjection, Projection};
use fyrox::scene::collider::BitMask;
use fyrox::scene::graph::Graph;
use fyrox::scene::transform::TransformBuilder;
use glam::{Mat4, Vec3};

use super::view::View;
use crate::lattice::unflatten;
use crate::limits;

/// The lowest layer's first.
pub struct Cameras(Vec<Handle<Camera>>);

/// A camera as it is aimed for one frame.
pub struct Aimed {
    pub mask: BitMask,
    /// From the world, once it has been turned by the view's orbit, to the screen.
    pub matrix: Mat4,
    /// What Fyrox leaves out the unseen by.
    pub observer: ObserverPosition,
}

impl Cameras {
    /// They all look along (-1,-1,-1).
    pub fn new(graph: &mut Graph) -> Self {
        let looks = UnitQuaternion::face_towards(&Vector3::repeat(-1.0), &Vector3::y());
        let camera = |layer: usize| {
            let base =
                BaseBuilder::new().with_local_transform(TransformBuilder::new().with_local_rotation(looks).build());
            let camera = CameraBuilder::new(base).build(graph);
            graph[camera].render_mask.set_value_silent(BitMask(1 << layer));
            camera
        };
        Self((0..limits::LAYERS).map(camera).collect())
    }

    /// Makes them show a view, and all within `reach` of `middle` in depth.
    pub fn aim(&self, graph: &mut Graph, view: &View, middle: Vec3, reach: f32) -> Vec<Aimed> {
        let (seen, toward_us) = (unflatten(view.centre), Vec3::ONE.normalize());
        // Fyrox looks at a point one unit ahead, which far from the origin would tilt the view. So the cameras stay
        // there, and the world is moved.
        let to_eye = Mat4::from_translation(-(seen + toward_us * ((middle - seen).dot(toward_us) + reach)));
        let projection =
            OrthographicProjection { z_near: 0.0, z_far: 2.0 * reach, vertical_size: view.size.y / view.scale / 2.0 };
        let aim = |camera: &Handle<Camera>| {
            let camera = &mut graph[*camera];
            camera.set_projection(Projection::Orthographic(projection.clone()));
            camera.calculate_matrices(Vector2::from(view.size.to_array()));
            let mut observer = ObserverPosition::from_camera(camera);
            observer.view_matrix *= Matrix4::from((to_eye * view.orbit).to_cols_array_2d());
            let matrix = Mat4::from_cols_slice(camera.view_projection_matrix().as_slice()) * to_eye;
            Aimed { mask: *camera.render_mask, matrix, observer }
        };
        self.0.iter().map(aim).collect()
    }
}
