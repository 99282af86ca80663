//! An actor's own copy of an animated file, posed between its idle and its walk.

use fyrox::generic_animation::value::{TrackValue, ValueBinding};
use fyrox::graph::SceneGraph;
use fyrox::scene::animation::{Animation, AnimationPlayer};
use fyrox::scene::graph::Graph;
use fyrox::scene::node::Node;
use glam::{Affine3A, Quat, Vec3};

use super::hierarchy::{NodeHandle, Transform, local_transform, set_place, set_transform};
use super::models::Skeleton;
use super::placement::Pace;

pub struct Rig {
    pub meshes: Vec<NodeHandle>,
    walk: Option<Animation>,
    idle: Option<Animation>,
    joints: Vec<Joint>,
}

/// A node that an animation moves.
struct Joint {
    /// What the animations call it.
    original: NodeHandle,
    copy: NodeHandle,
    rest: Transform,
}

impl Rig {
    /// Copies a skeleton to a place within a node of the level's graph.
    pub fn new(skeleton: &Skeleton, graph: &mut Graph, parent: NodeHandle, place: Affine3A) -> Self {
        let import = &skeleton.import;
        let mut is_copied = |_, node: &Node| node.cast::<AnimationPlayer>().is_none();
        let (root, copies) =
            import.graph.copy_node(import.root, graph, false, &mut is_copied, &mut |_, _| {}, &mut |_, _, _| {});
        graph.link_nodes(root, parent);
        set_place(graph, root, place);
        let mut meshes = Vec::new();
        for (original, surfaces) in &skeleton.surfaces {
            let copy = copies.inner()[original];
            let mesh = graph[copy].as_mesh_mut();
            let mut surfaces = surfaces.clone();
            for (ours, loaded) in surfaces.iter_mut().zip(mesh.surfaces()) {
                ours.bones = loaded.bones.clone();
            }
            // Fyrox's box round a skinned mesh does not follow its bones.
            mesh.set_frustum_culling(surfaces.iter().all(|surface| surface.bones().is_empty()));
            mesh.set_surfaces(surfaces);
            meshes.push(copy);
        }
        let bindings = import.walk.iter().chain(&import.idle).flat_map(|animation| animation.track_bindings().values());
        let mut moved: Vec<_> = bindings.map(|binding| binding.target).collect();
        moved.sort_by_key(|node| node.index());
        moved.dedup();
        let joint = |original| Joint {
            original,
            copy: copies.inner()[&original],
            rest: local_transform(&import.graph[original]),
        };
        Self {
            meshes,
            walk: import.walk.clone(),
            idle: import.idle.clone(),
            joints: moved.into_iter().map(joint).collect(),
        }
    }

    /// Whether it moves even while its actor stands.
    pub fn has_idle(&self) -> bool {
        self.idle.is_some()
    }

    /// `idle_seconds` is the clock of the idle animation.
    pub fn pose(&mut self, graph: &mut Graph, pace: &Pace, idle_seconds: f32) {
        for (animation, seconds) in [(&mut self.walk, pace.seconds), (&mut self.idle, idle_seconds)] {
            if let Some(animation) = animation {
                animation.set_time_position(seconds).tick(0.0);
            }
        }
        for joint in &self.joints {
            let idle = joint.sample(self.idle.as_ref());
            let walk = if self.walk.is_some() { joint.sample(self.walk.as_ref()) } else { idle };
            let share = pace.walking;
            let blend = (idle.0.lerp(walk.0, share), idle.1.slerp(walk.1, share), idle.2.lerp(walk.2, share));
            set_transform(graph, joint.copy, blend);
        }
    }
}

impl Joint {
    /// What an animation leaves alone is as it is at rest.
    fn sample(&self, animation: Option<&Animation>) -> Transform {
        let (mut scale, mut rotation, mut position) = self.rest;
        let pose = animation.and_then(|animation| animation.pose().poses().get(&self.original));
        for value in pose.into_iter().flat_map(|pose| &pose.values.values) {
            match (&value.binding, &value.value) {
                (ValueBinding::Scale, TrackValue::Vector3(value)) => scale = Vec3::from_slice(value.as_slice()),
                (ValueBinding::Position, TrackValue::Vector3(value)) => position = Vec3::from_slice(value.as_slice()),
                (ValueBinding::Rotation, TrackValue::UnitQuaternion(value)) => {
                    rotation = Quat::from_slice(value.coords.as_slice())
                }
                _ => {}
            }
        }
        (scale, rotation, position)
    }
}
