//! The level's Fyrox graph: a node for each part, actor and figure, nested as they move one another.

use fyrox::core::algebra::{Matrix4, Quaternion, UnitQuaternion, Vector2, Vector3};
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::scene::base::BaseBuilder;
use fyrox::scene::collider::BitMask;
use fyrox::scene::graph::{Graph, GraphUpdateSwitches};
use fyrox::scene::mesh::MeshBuilder;
use fyrox::scene::mesh::surface::Surface;
use fyrox::scene::node::Node;
use fyrox::scene::pivot::PivotBuilder;
use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};

use super::cameras::Cameras;
use crate::maps::FxHashMap;
use crate::scene::{GROUND, NodeId, PartId, Scene};
use crate::sim::{Anchor, Sim};

pub type NodeHandle = Handle<Node>;
/// A scale, a rotation and a translation, applied in that order.
pub type Transform = (Vec3, Quat, Vec3);

pub fn to_glam(matrix: &Matrix4<f32>) -> Mat4 {
    Mat4::from_cols_slice(matrix.as_slice())
}

pub struct Hierarchy {
    pub graph: Graph,
    pub cameras: Cameras,
    pub parts: Vec<NodeHandle>,
    pub actors: Vec<NodeHandle>,
    pub figures: Vec<NodeHandle>,
    /// All that the script has declared, which a reload replaces.
    pub declared: Group,
}

/// Nodes that are removed together. They hang from one node in each part, since Fyrox searches a parent's
/// children for each one that it removes.
#[derive(Default)]
pub struct Group(FxHashMap<PartId, NodeHandle>);

impl Group {
    /// The group's node in a part.
    pub fn within(&mut self, graph: &mut Graph, parts: &[NodeHandle], part: PartId) -> NodeHandle {
        *self.0.entry(part).or_insert_with(|| add_pivot(graph, parts[part]))
    }

    pub fn clear(&mut self, graph: &mut Graph) {
        for (_, node) in self.0.drain() {
            graph.remove_node(node);
        }
    }
}

fn add_node(graph: &mut Graph, parent: NodeHandle, node: Node) -> NodeHandle {
    let node = graph.add_node(node);
    graph.link_nodes(node, parent);
    node
}

pub fn add_pivot(graph: &mut Graph, parent: NodeHandle) -> NodeHandle {
    add_node(graph, parent, PivotBuilder::new(BaseBuilder::new()).build_node())
}

/// No camera sees it until it is given a layer.
pub fn add_mesh(graph: &mut Graph, parent: NodeHandle, surfaces: Vec<Surface>) -> NodeHandle {
    let mut mesh = MeshBuilder::new(BaseBuilder::new()).with_surfaces(surfaces).build_node();
    mesh.render_mask.set_value_silent(BitMask::none());
    add_node(graph, parent, mesh)
}

pub fn local_transform(node: &Node) -> Transform {
    let local = node.local_transform();
    let vector = |vector: &Vector3<f32>| Vec3::from_slice(vector.as_slice());
    (vector(local.scale()), Quat::from_slice(local.rotation().coords.as_slice()), vector(local.position()))
}

/// Fyrox works out anew only what is below a node that has been touched, so an unchanged one is left alone.
pub fn set_transform(graph: &mut Graph, node: NodeHandle, transform: Transform) {
    if local_transform(&graph[node]) != transform {
        let (scale, rotation, position) = transform;
        let rotation = UnitQuaternion::new_unchecked(Quaternion::from(rotation.to_array()));
        let local = graph[node].local_transform_mut();
        local.set_scale(scale.to_array().into()).set_rotation(rotation).set_position(position.to_array().into());
    }
}

/// Sets a node's place within its parent.
pub fn set_place(graph: &mut Graph, node: NodeHandle, place: Affine3A) {
    let (mut scale, mut rotation, position) = place.to_scale_rotation_translation();
    if scale == Vec3::ONE && place.matrix3.to_cols_array().iter().all(|entry| entry.fract() == 0.0) {
        // Quarter turns must be exact, or seams would crack. A unit quaternion has √½ in it and is not. One of whole
        // numbers is, and scales by its squared length, which is undone here.
        let whole = (Vec4::from(rotation) / Vec4::from(rotation).abs().max_element()).round();
        rotation = Quat::from_vec4(whole);
        scale /= whole.length_squared();
    }
    set_transform(graph, node, (scale, rotation, position));
}

/// Brings every node's global transform up to date.
pub fn update(graph: &mut Graph) {
    let only_transforms = GraphUpdateSwitches {
        physics: false,
        physics2d: false,
        node_overrides: Some(Default::default()),
        ..Default::default()
    };
    graph.update(Vector2::zeros(), 0.0, only_transforms);
}

impl Hierarchy {
    pub fn new(scene: &Scene) -> Self {
        let mut graph = Graph::new();
        let root = graph.get_root();
        let mut parts = vec![add_pivot(&mut graph, root); scene.parts.len()];
        for part in scene.outermost_first() {
            parts[part] = add_pivot(&mut graph, parts[scene.parts[part].parent]);
        }
        let cameras = Cameras::new(&mut graph);
        Self { graph, cameras, parts, actors: Vec::new(), figures: Vec::new(), declared: Group::default() }
    }

    /// Makes the nodes of a world's actors and figures, in place of any others.
    /// `footing` gives the place of a walkable face within its part.
    pub fn declare(&mut self, sim: &Sim, footing: impl Fn(NodeId) -> Affine3A) {
        let (world, Self { graph, parts, actors, figures, declared, .. }) = (sim.world(), self);
        declared.clear(graph);
        // A part may have lost its joint.
        for part in parts.iter() {
            set_place(graph, *part, Affine3A::IDENTITY);
        }
        // An actor strides from part to part, so it belongs to none.
        let ground = declared.within(graph, parts, GROUND);
        *actors = world.actors.iter().map(|_| add_pivot(graph, ground)).collect();
        figures.clear();
        for figure in 0..world.figures.len() {
            let anchor = match sim.anchor(figure) {
                Anchor::Part(part) => declared.within(graph, parts, part),
                Anchor::Actor(actor) => actors[actor],
                Anchor::Figure(parent) => figures[parent],
                Anchor::Node(node) => {
                    let part = declared.within(graph, parts, world.scene.part_of(node));
                    let face = add_pivot(graph, part);
                    set_place(graph, face, footing(node));
                    face
                }
            };
            figures.push(add_pivot(graph, anchor));
        }
    }

    /// Where a node was in the world at the last update.
    pub fn place(&self, node: NodeHandle) -> Affine3A {
        Affine3A::from_mat4(to_glam(&self.graph[node].global_transform()))
    }
}
