//! Where parts, actors and props are drawn at this moment.

use std::f32::consts::PI;

use glam::{Affine3A, Mat3, Quat, Vec3};

use crate::action::Property;
use crate::graph::LinkKind;
use crate::lattice::Dir;
use crate::scene::turn;
use crate::scene::{NodeId, PartId, Shape};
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
    /// How much of the next tick has passed.
    pub fraction: f32,
}

impl Presentation {
    /// Where a joint is shown.
    pub fn position(&self, sim: &Sim, joint: usize) -> f64 {
        self.joints.iter().find(|(held, _)| *held == joint).map_or(sim.state().joints[joint].position, |(_, at)| *at)
    }

    /// The node that an actor is shown nearest to.
    pub fn node_under(&self, sim: &Sim, actor: usize) -> NodeId {
        let now = &sim.state().actors[actor];
        now.stride.filter(|stride| self.share_of(stride) >= 0.5).map_or(now.node, |stride| stride.to)
    }

    fn share_of(&self, stride: &Stride) -> f32 {
        ((stride.elapsed as f32 + self.fraction) / stride.ticks as f32).min(1.0)
    }
}

pub struct Placement {
    pub parts: Vec<Placed>,
    actors: Vec<Placed>,
    pub figures: Vec<Placed>,
    /// Whether an actor has yet to finish turning.
    pub is_turning: bool,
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
fn place_of(look: &Look) -> Affine3A {
    let [position, rotation, scale] =
        [Property::Position, Property::Rotation, Property::Scale].map(|property| look[property as usize].as_vec3());
    Affine3A::from_scale_rotation_translation(scale, turn(rotation), position)
}

/// The block of a part that a prop of the part stands on or hovers over.
fn block_under(sim: &Sim, part: PartId, look: &Look) -> Option<usize> {
    let (scene, position) = (&sim.world().scene, look[Property::Position as usize].as_vec3());
    let up = turn(look[Property::Rotation as usize].as_vec3()) * Vec3::Y;
    let cells = [0.25, 1.25].map(|down| (position - up * down).round().as_ivec3());
    cells.into_iter().flat_map(|cell| scene.blocks_at(cell)).find(|index| scene.blocks[*index].part as PartId == part)
}

impl Placement {
    /// Actors turn for `seconds` toward the way that they go.
    pub fn of(sim: &Sim, shown: &mut Presentation, seconds: f32) -> Self {
        let (world, state, layout) = (sim.world(), sim.state(), sim.settled_graph().layout());
        let mut own = vec![Affine3A::IDENTITY; world.scene.parts.len()];
        for (index, joint) in world.joints.iter().enumerate() {
            own[joint.part] = moved(sim, joint, shown.position(sim, index));
        }
        let mut placement = Self { parts: Vec::new(), actors: Vec::new(), figures: Vec::new(), is_turning: false };
        let nest = |own: &[Affine3A], parts: &mut Vec<Placed>| {
            *parts = vec![ORIGIN];
            for (part, stance) in layout.stances().iter().enumerate().skip(1) {
                let place = parts[world.scene.parts[part].parent].place * own[part];
                parts.push(Placed { place, layer: stance.layer, opacity: f32::from(stance.present), ..ORIGIN });
            }
        };
        nest(&own, &mut placement.parts);
        // Riders stand on what carriers carry, so those come first.
        let carriers: Vec<_> =
            world.actors.iter().enumerate().filter_map(|(index, actor)| Some((index, actor.carries?))).collect();
        for &(actor, part) in &carriers {
            let start = world.actors[actor].start;
            let feet = placement.walker(sim, actor, shown).0.place.translation;
            own[part] = Affine3A::from_translation(
                Vec3::from(feet) - world.scene.blocks[start.block()].footing(start.face()).0,
            );
        }
        if !carriers.is_empty() {
            nest(&own, &mut placement.parts);
        }
        shown.forwards.resize(world.actors.len(), Vec3::ZERO);
        for actor in 0..world.actors.len() {
            let (mut placed, wanted) = placement.walker(sim, actor, shown);
            let forward = &mut shown.forwards[actor];
            let up = placed.place.matrix3.y_axis.into();
            let now = forward.reject_from_normalized(up).normalize_or(wanted);
            let angle = now.cross(wanted).dot(up).atan2(now.dot(wanted));
            placement.is_turning |= angle.abs() > 16.0 * seconds;
            *forward = Quat::from_axis_angle(up, angle.clamp(-16.0 * seconds, 16.0 * seconds)) * now;
            placed.place = standing(placed.place.translation.into(), up, *forward);
            placement.actors.push(placed);
        }
        for (figure, look) in world.figures.iter().zip(&state.looks) {
            let anchor = match figure.anchor {
                Anchor::Part(part) => Placed { ground: block_under(sim, part, look), ..placement.parts[part] },
                Anchor::Node(node) => placement.node(sim, node),
                Anchor::Actor(actor) => placement.actors[actor],
                Anchor::Figure(parent) => placement.figures[parent],
            };
            let layer = figure.layer.unwrap_or(anchor.layer);
            let opacity = anchor.opacity * (look[Property::Opacity as usize].x as f32).clamp(0.0, 1.0);
            placement.figures.push(Placed { place: anchor.place * place_of(look), layer, opacity, ..anchor });
        }
        placement
    }

    /// The feet of a walker on a node.
    pub fn node(&self, sim: &Sim, node: NodeId) -> Placed {
        let block = &sim.world().scene.blocks[node.block()];
        let (part, (feet, up)) = (self.parts[block.part as PartId], block.footing(node.face()));
        let on_treads = if block.shape == Shape::Stairs && !block.is_flat(node.face()) { 0.1 } else { 0.0 };
        let place = part.place * standing(feet + up * on_treads, up, node.face().usual_facing().vector().as_vec3());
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
            let share = shown.share_of(&stride);
            let (from, (to, new_up)) = (feet, end(stride.to));
            up = up.lerp(new_up, share).normalize_or(up);
            swing = (share * stride.ticks as f32 / sim.world().actors[actor].step_ticks as f32 * 2.0 * PI).sin();
            feet = match stride.gait {
                Gait::Edge { exit, .. } if share < 0.5 => from.lerp(part(now.node).transform_point3(exit), 2.0 * share),
                Gait::Edge { entry, .. } => {
                    let entry = part(stride.to).transform_point3(entry);
                    forward =
                        Some((to - entry).reject_from(up)).filter(|ahead| ahead.length() > 0.4).unwrap_or(forward);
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
        let place = standing(feet, up, forward);
        let placed =
            Placed { place, layer: highest_layer(sim, actor, under), opacity, swing, ground: Some(under.block()) };
        (placed, place.matrix3.z_axis.into())
    }

    /// The way along the floor from a node to the middle of its entrance to another, if it has one that is off to a side.
    fn way_in(&self, sim: &Sim, from: NodeId, to: NodeId) -> Option<Vec3> {
        let world = sim.world();
        let entrance = world.entrances.iter().find(|entrance| (entrance.from, entrance.to) == (from, to))?;
        let (figure, look) = (&world.figures[entrance.figure], &sim.state().looks[entrance.figure]);
        let anchor = match figure.anchor {
            Anchor::Part(part) => self.parts[part],
            Anchor::Node(node) => self.node(sim, node),
            Anchor::Actor(_) | Anchor::Figure(_) => return None,
        };
        let (low, high) = world.scene.models[figure.model?].bounds();
        let (middle, feet) =
            ((anchor.place * place_of(look)).transform_point3(low.midpoint(high)), self.node(sim, from).place);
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
