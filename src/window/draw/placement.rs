//! Where parts, actors and props are drawn at this moment.

use std::f32::consts::PI;

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::hierarchy::{self, Hierarchy, Transform, set_place, set_transform};
use crate::action::{Property, TICKS_PER_SECOND};
use crate::graph::LinkKind;
use crate::lattice::Dir;
use crate::scene::turn;
use crate::scene::{NodeId, PartId, Scene, Shape};
use crate::sim::{Anchor, Gait, Handle, Joint, Kind, Look, Sim, Stride};

#[derive(Clone, Copy)]
pub struct Placed {
    pub place: Affine3A,
    pub layer: u8,
    pub opacity: f32,
    /// How far its limbs swing, from -1 to 1.
    pub swing: f32,
    /// The block that it stands on, with which it is drawn at a seam.
    pub ground: Option<usize>,
}

const ORIGIN: Placed = Placed { place: Affine3A::IDENTITY, layer: 0, opacity: 1.0, swing: 0.0, ground: None };

/// What the picture shows that the state does not hold.
#[derive(Default)]
pub struct Presentation {
    /// Joints that are in the hand or have just left it, with the position to show.
    pub joints: Vec<(usize, f64)>,
    /// The way that each actor looks while it turns.
    pub forwards: Vec<Vec3>,
    /// For each actor.
    pub paces: Vec<Pace>,
    /// How much of the next tick has passed.
    pub fraction: f32,
}

/// How an actor's walk animation stands.
#[derive(Clone, Copy, Default)]
pub struct Pace {
    /// From 0, where it stands, to 1, where it walks.
    pub walking: f32,
    /// How long it has walked, in the game's time.
    pub seconds: f32,
    /// How long its present stride had lasted at the last frame.
    stride_seconds: f32,
}

impl Pace {
    /// How long it takes to go from standing to walking, or back.
    const EASING_SECONDS: f32 = 0.12;

    /// Returns whether it is between standing and walking.
    fn advance(&mut self, stride: Option<Stride>, fraction: f32, seconds: f32) -> bool {
        let now = stride.map_or(0.0, |stride| (stride.elapsed as f32 + fraction) / TICKS_PER_SECOND as f32);
        self.seconds += if now < self.stride_seconds { seconds } else { now - self.stride_seconds };
        self.stride_seconds = now;
        let change = seconds / Self::EASING_SECONDS;
        self.walking = (self.walking + if stride.is_some() { change } else { -change }).clamp(0.0, 1.0);
        self.walking.fract() != 0.0
    }
}

impl Presentation {
    /// Where a joint is shown.
    pub fn position(&self, sim: &Sim, joint: usize) -> f64 {
        self.joints.iter().find(|(held, _)| *held == joint).map_or(sim.state().joints[joint].position, |(_, at)| *at)
    }

    /// The node that an actor is shown nearest to.
    pub fn node_under(&self, sim: &Sim, actor: usize) -> NodeId {
        let now = &sim.state().actors[actor];
        now.stride.filter(|stride| self.share_seen(sim, stride) >= 0.5).map_or(now.node, |stride| stride.to)
    }

    /// Of a stride into another room, only the first half is seen, and takes all of its time.
    fn share_seen(&self, sim: &Sim, stride: &Stride) -> f32 {
        self.share_of(stride) * if sim.has_node_here(stride.to) { 1.0 } else { 0.499 }
    }

    pub fn share_of(&self, stride: &Stride) -> f32 {
        ((stride.elapsed as f32 + self.fraction) / stride.ticks as f32).min(1.0)
    }
}

/// Where the graph has put everything.
pub struct Placement {
    pub parts: Vec<Placed>,
    actors: Vec<Placed>,
    pub figures: Vec<Placed>,
    /// Whether an actor has yet to finish turning, setting out or stopping.
    pub is_easing: bool,
}

/// Stands on a point, and looks along z.
fn standing(feet: Vec3, up: Vec3, forward: Vec3) -> Affine3A {
    let forward = forward.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
    Affine3A::from_mat3_translation(Mat3::from_cols(up.cross(forward), up, forward), feet)
}

fn moved(sim: &Sim, joint: &Joint, position: f64) -> Affine3A {
    let (scene, axis) = (&sim.world().scene, joint.axis.vector().as_vec3());
    if position.fract() == 0.0 {
        return joint.pose(scene, position as i32).affine();
    } else if !joint.hinge {
        return Affine3A::from_translation(axis * position as f32);
    }
    let pivot = Affine3A::from_translation(scene.pivot_point(joint.part));
    pivot * Affine3A::from_axis_angle(axis, (position % 4.0) as f32 * PI / 2.0) * pivot.inverse()
}

/// Where a look puts a figure, within its anchor.
fn transform_of(look: &Look) -> Transform {
    let [position, rotation, scale] =
        [Property::Position, Property::Rotation, Property::Scale].map(|property| look[property as usize].as_vec3());
    (scale, turn(rotation), position)
}

/// The feet of a walker on a node, within its part.
pub fn footing(scene: &Scene, node: NodeId) -> Affine3A {
    let block = &scene.blocks[node.block()];
    let (feet, up) = block.footing(node.face());
    let on_treads = if block.shape == Shape::Stairs && !block.is_flat(node.face()) { 0.1 } else { 0.0 };
    standing(feet + up * on_treads, up, node.face().usual_facing().vector().as_vec3())
}

/// The block of a part that a prop of the part stands on or hovers over.
fn block_under(sim: &Sim, part: PartId, look: &Look) -> Option<usize> {
    let (scene, position) = (&sim.world().scene, look[Property::Position as usize].as_vec3());
    let up = turn(look[Property::Rotation as usize].as_vec3()) * Vec3::Y;
    let cells = [0.25, 1.25].map(|down| (position - up * down).round().as_ivec3());
    cells
        .into_iter()
        .flat_map(|cell| scene.blocks_at(scene.parts[part].room, cell))
        .find(|index| scene.blocks[*index].part as PartId == part)
}

impl Placement {
    /// Moves the graph's nodes to where the game has them. Actors turn for `seconds` toward the way that they go.
    pub fn of(sim: &Sim, hierarchy: &mut Hierarchy, shown: &mut Presentation, seconds: f32) -> Self {
        let mut placement = Self { parts: Vec::new(), actors: Vec::new(), figures: Vec::new(), is_easing: false };
        placement.place_parts(sim, hierarchy, shown);
        placement.place_actors(sim, hierarchy, shown, seconds);
        placement.place_figures(sim, hierarchy);
        placement
    }

    fn place_parts(&mut self, sim: &Sim, hierarchy: &mut Hierarchy, shown: &Presentation) {
        let world = sim.world();
        for (index, joint) in world.joints.iter().enumerate() {
            set_place(&mut hierarchy.graph, hierarchy.parts[joint.part], moved(sim, joint, shown.position(sim, index)));
        }
        self.read_parts(sim, hierarchy);
        // Riders stand on what carriers carry, so those come first.
        let mut has_carriers = false;
        for (index, actor) in world.actors.iter().enumerate() {
            let Some(part) = actor.carries else { continue };
            let feet = Vec3::from(self.walker(sim, index, shown).0.place.translation);
            let start = world.scene.blocks[actor.start.block()].footing(actor.start.face()).0;
            let feet = self.parts[world.scene.parts[part].parent].place.inverse().transform_point3(feet);
            set_place(&mut hierarchy.graph, hierarchy.parts[part], Affine3A::from_translation(feet - start));
            has_carriers = true;
        }
        if has_carriers {
            self.read_parts(sim, hierarchy);
        }
    }

    fn read_parts(&mut self, sim: &Sim, hierarchy: &mut Hierarchy) {
        hierarchy::update(&mut hierarchy.graph);
        let (world, layout) = (sim.world(), sim.settled_graph().layout());
        self.parts = vec![ORIGIN; world.scene.parts.len()];
        for part in world.scene.outermost_first() {
            let opacity_of = |figure: &usize| sim.state().looks[*figure][Property::Opacity as usize].x as f32;
            let own = world.part_looks.get(&part).map_or(1.0, opacity_of).clamp(0.0, 1.0);
            self.parts[part] = Placed {
                place: hierarchy.place(hierarchy.parts[part]),
                layer: layout.stance(part).layer,
                opacity: f32::from(layout.is_shown(part)) * own * self.parts[world.scene.parts[part].parent].opacity,
                ..ORIGIN
            };
        }
    }

    fn place_actors(&mut self, sim: &Sim, hierarchy: &mut Hierarchy, shown: &mut Presentation, seconds: f32) {
        let actors = &sim.state().actors;
        shown.forwards.resize(actors.len(), Vec3::ZERO);
        shown.paces.resize(actors.len(), Pace::default());
        for (index, actor) in actors.iter().enumerate() {
            let (mut placed, wanted) = self.walker(sim, index, shown);
            let forward = &mut shown.forwards[index];
            let up = placed.place.matrix3.y_axis.into();
            let now = forward.reject_from_normalized(up).normalize_or(wanted);
            let angle = now.cross(wanted).dot(up).atan2(now.dot(wanted));
            *forward = Quat::from_axis_angle(up, angle.clamp(-16.0 * seconds, 16.0 * seconds)) * now;
            placed.place = standing(placed.place.translation.into(), up, *forward);
            self.is_easing |= angle.abs() > 16.0 * seconds;
            self.is_easing |= shown.paces[index].advance(actor.stride, shown.fraction, seconds);
            set_place(&mut hierarchy.graph, hierarchy.actors[index], placed.place);
            self.actors.push(placed);
        }
    }

    fn place_figures(&mut self, sim: &Sim, hierarchy: &mut Hierarchy) {
        let looks = &sim.state().looks;
        for (node, look) in hierarchy.figures.iter().zip(looks) {
            set_transform(&mut hierarchy.graph, *node, transform_of(look));
        }
        hierarchy::update(&mut hierarchy.graph);
        for (index, ((figure, look), node)) in sim.world().figures.iter().zip(looks).zip(&hierarchy.figures).enumerate()
        {
            let anchor = match sim.anchor(index) {
                Anchor::Part(part) => Placed { ground: block_under(sim, part, look), ..self.parts[part] },
                Anchor::Node(node) => self.node(sim, node),
                Anchor::Actor(actor) => self.actors[actor],
                Anchor::Figure(parent) => self.figures[parent],
            };
            let layer = figure.layer.unwrap_or(anchor.layer);
            let opacity = anchor.opacity * (look[Property::Opacity as usize].x as f32).clamp(0.0, 1.0);
            self.figures.push(Placed { place: hierarchy.place(*node), layer, opacity, ..anchor });
        }
    }

    /// The feet of a walker on a node.
    pub fn node(&self, sim: &Sim, node: NodeId) -> Placed {
        let scene = &sim.world().scene;
        let (block, part) = (&scene.blocks[node.block()], self.parts[scene.part_of(node)]);
        let place = part.place * footing(scene, node);
        Placed { place, layer: block.layer.unwrap_or(part.layer), ground: Some(node.block()), ..part }
    }

    pub fn feet(&self, sim: &Sim, node: NodeId) -> Vec3 {
        self.node(sim, node).place.translation.into()
    }

    /// Where something is that the camera can follow.
    pub fn position(&self, sim: &Sim, handle: Handle) -> Vec3 {
        let index = handle.index as usize;
        match handle.kind {
            Kind::Node => self.feet(sim, NodeId(handle.index)),
            Kind::Actor => self.actors[index].place.translation.into(),
            Kind::Part => self.parts[index].place.transform_point3(sim.world().scene.pivot_point(index)),
            _ => self.figures[index].place.translation.into(),
        }
    }

    /// An actor's place, and the way that it should look.
    fn walker(&self, sim: &Sim, actor: usize, shown: &Presentation) -> (Placed, Vec3) {
        let now = &sim.state().actors[actor];
        let part = |node| self.parts[sim.world().scene.part_of(node)].place;
        let end = |node| {
            let place = self.node(sim, node).place;
            (Vec3::from(place.translation), Vec3::from(place.matrix3.y_axis))
        };
        let direction = |node, dir: Dir| part(node).transform_vector3(dir.vector().as_vec3());
        let ((mut feet, mut up), mut forward) = (end(now.node), direction(now.node, now.facing));
        let (under, mut opacity, mut swing) = (shown.node_under(sim, actor), 1.0, 0.0);
        if let Some(stride) = now.stride {
            let share = shown.share_seen(sim, &stride);
            let (from, (to, new_up)) = (feet, end(stride.to));
            up = up.lerp(new_up, share).normalize_or(up);
            swing = (share * stride.ticks as f32 / sim.world().actors[actor].step_ticks as f32 * 2.0 * PI).sin();
            feet = match stride.gait {
                Gait::Edge { exit, .. } if share < 0.5 => from.lerp(part(now.node).transform_point3(exit), 2.0 * share),
                Gait::Edge { entry, .. } => {
                    let entry = part(stride.to).transform_point3(entry);
                    forward = Some((to - entry).reject_from(up))
                        .filter(|ahead| ahead.length() > 0.4 && sim.world().actors[actor].turns)
                        .unwrap_or(forward);
                    entry.lerp(to, 2.0 * share - 1.0)
                }
                Gait::Straight => from.lerp(to, share),
                Gait::Jump => from.lerp(to, share) + up * 3.2 * share * (1.0 - share),
                Gait::Fade => {
                    // From 0 at either node to 1 in the middle, where the walker changes ends unseen.
                    let depth = 1.0 - 2.0 * (share - 0.5).abs();
                    let other = if under == now.node { stride.to } else { now.node };
                    up = end(under).1;
                    match self.way_in(sim, under, other) {
                        Some(inward) => {
                            opacity = (2.2 - 2.4 * depth).clamp(0.0, 1.0);
                            forward = if share < 0.5 { inward } else { -inward };
                            end(under).0 + inward * depth * 1.15
                        }
                        None => {
                            opacity = (1.0 - 1.2 * depth).max(0.0);
                            swing = 0.0;
                            end(under).0
                        }
                    }
                }
            };
        }
        let (place, opacity) = (standing(feet, up, forward), if sim.has_actor_here(actor) { opacity } else { 0.0 });
        let placed =
            Placed { place, layer: highest_layer(sim, actor, under), opacity, swing, ground: Some(under.block()) };
        (placed, place.matrix3.z_axis.into())
    }

    /// The way along the floor from a node to the middle of its entrance to another, if it has one that is off to a side.
    fn way_in(&self, sim: &Sim, from: NodeId, to: NodeId) -> Option<Vec3> {
        let world = sim.world();
        let entrance = world.entrances.iter().find(|entrance| (entrance.from, entrance.to) == (from, to))?;
        let (figure, look) = (&world.figures[entrance.figure], &sim.state().looks[entrance.figure]);
        let anchor = match sim.anchor(entrance.figure) {
            Anchor::Part(part) => self.parts[part],
            Anchor::Node(node) => self.node(sim, node),
            Anchor::Actor(_) | Anchor::Figure(_) => return None,
        };
        let (low, high) = world.scene.models[figure.model?].bounds();
        let (scale, rotation, position) = transform_of(look);
        let place = anchor.place * Affine3A::from_scale_rotation_translation(scale, rotation, position);
        let (middle, feet) = (place.transform_point3(low.midpoint(high)), self.node(sim, from).place);
        Some((middle - Vec3::from(feet.translation)).reject_from(feet.matrix3.y_axis.into()))
            .filter(|way| way.length() > 0.1)
    }
}

/// The layer in which an actor is not cut by the floor next to it.
fn highest_layer(sim: &Sim, actor: usize, under: NodeId) -> u8 {
    let (graph, now) = (sim.settled_graph(), &sim.state().actors[actor]);
    let is_on_flat_ground = now.stride.is_some_and(|stride| matches!(stride.gait, Gait::Edge { illusion: false, .. }));
    let nodes = now.occupied().filter(|node| is_on_flat_ground || *node == under);
    let beside = |node| graph.links(node).into_iter().filter(|link| link.kind == LinkKind::Flat).map(|link| link.to);
    let around = nodes.flat_map(|node| beside(node).chain([node]));
    around.map(|node| graph.layout().layer(node.block())).max().unwrap_or_default()
}
