//! What part of the world is where in the window.

use glam::{Affine3A, Vec2, Vec3, vec2};

use super::blocks::ornament_place;
use super::canvas::Area;
use super::placement::Placement;
use crate::lattice::{Cell, Pose, flatten, unflatten};
use crate::scene::{GROUND, Geometry, Model, Shape};
use crate::sim::{Sim, World};

/// How large a cell may get, as a share of the window's height.
const LARGEST_CELL: f32 = 0.11;
/// How far below the surface things in water can be seen.
const WATER_DEPTH: f32 = 1.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// In pixels.
    pub size: Vec2,
    /// The flattened point in the middle of the window.
    pub centre: Vec2,
    /// Pixels in a cell's width.
    pub scale: f32,
    /// Turns the world in front of the camera.
    pub orbit: Affine3A,
}

impl View {
    pub fn pixel(&self, point: Vec3) -> Vec2 {
        self.size / 2.0 + (flatten(self.orbit.transform_point3(point)) - self.centre) * vec2(self.scale, -self.scale)
    }

    pub fn flat(&self, pixel: Vec2) -> Vec2 {
        self.centre + (pixel - self.size / 2.0) / vec2(self.scale, -self.scale)
    }

    /// A point of the world that is seen at a pixel, and the way from it toward the eye.
    pub fn ray(&self, pixel: Vec2) -> (Vec3, Vec3) {
        let back = self.orbit.inverse();
        (back.transform_point3(unflatten(self.flat(pixel))), back.transform_vector3(Vec3::ONE))
    }

    /// The point of a plane that is seen at a pixel.
    pub fn on_plane(&self, pixel: Vec2, point: Vec3, normal: Vec3) -> Vec3 {
        let (origin, toward_us) = self.ray(pixel);
        Some(origin + toward_us * (point - origin).dot(normal) / toward_us.dot(normal))
            .filter(|p| p.is_finite())
            .unwrap_or(point)
    }

    /// The pixels that a box covers.
    pub fn cover(&self, place: Affine3A, bounds: (Vec3, Vec3)) -> Area {
        let pixels = corners(bounds).into_iter().map(|corner| self.pixel(place.transform_point3(corner)));
        pixels.fold(Area { min: Vec2::MAX, max: Vec2::MIN }, |area, at| Area {
            min: area.min.min(at),
            max: area.max.max(at),
        })
    }
}

/// The eight corners of a box, from its lowest and its highest.
fn corners((low, high): (Vec3, Vec3)) -> [Vec3; 8] {
    std::array::from_fn(|bits| Vec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), high, low))
}

/// The room that a level takes, at all the stops of its parts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    flat: Area,
    pub middle: Vec3,
    pub radius: f32,
    /// The heights at which mist or water hides all, and nothing.
    pub haze: Option<(f32, f32)>,
}

/// Some of the poses that each part can have.
fn poses(world: &World) -> Vec<Vec<Pose>> {
    let mut stops = vec![Vec::new(); world.scene.parts.len()];
    for control in world.controls.iter() {
        for (joint, ratio) in control.joints().iter().map(|(joint, ratio)| (&world.joints[*joint], ratio)) {
            let mut all: Vec<i32> = control.numbers().map(|(_, stop)| (stop * ratio) as i32).collect();
            all.sort_unstable();
            all.drain(3.min(all.len() - 1)..all.len() - 1);
            stops[joint.part].extend(all.into_iter().map(|stop| joint.pose(&world.scene, stop)));
        }
    }
    let mut poses = vec![vec![Pose::IDENTITY]; stops.len()];
    for part in world.scene.outermost_first() {
        let own = if stops[part].is_empty() { &[Pose::IDENTITY][..] } else { &stops[part] };
        let all =
            poses[world.scene.parts[part].parent].iter().flat_map(|outer| own.iter().map(|inner| outer.after(inner)));
        poses[part] = all.take(16).collect();
    }
    poses
}

/// It goes by the blocks as they are written, so that no moving part takes it along.
fn haze(sim: &Sim, poses: &[Vec<Pose>]) -> Option<(f32, f32)> {
    let (world, scene, room) = (sim.world(), &sim.world().scene, sim.state().room);
    if let Some(water) = sim.scenery().water {
        return Some((water - WATER_DEPTH, water));
    }
    let solids =
        || scene.blocks[scene.blocks_of(room)].iter().filter(|block| block.shape.is_solid()).map(|block| block.cell);
    let foot = solids().map(|cell| cell.y).min()? as f32 - 0.5;
    // Mist stays below every floor, so that it hides no path and betrays no seam.
    let is_floor =
        |cell: &Cell| !scene.blocks_at(room, cell + Cell::Y).any(|above| scene.blocks[above].shape.is_solid());
    let mut top = foot + sim.palette().mist;
    for cell in solids() {
        if cell.y as f32 - 0.5 < top && is_floor(&cell) {
            top = cell.y as f32 - 0.5;
        }
    }
    // An arm that swings down may meet a bar there.
    for joint in
        world.joints.iter().filter(|joint| joint.hinge && joint.axis.axis() != 1 && sim.has_part_here(joint.part))
    {
        let corners = scene.bounds(joint.part).into_iter().flat_map(|(low, high)| [low, high]);
        let heights =
            corners.flat_map(|corner| poses[joint.part].iter().map(move |pose| pose.cell(corner).y as f32 - 0.5));
        top = heights.fold(top, f32::min);
    }
    (top > foot).then_some((foot, top))
}

/// The height below which too little shows through mist or water to be made out.
fn lowest_seen(haze: Option<(f32, f32)>) -> f32 {
    haze.map_or(f32::MIN, |(hidden, clear)| hidden + (clear - hidden) / 4.0)
}

impl Extent {
    pub fn lowest_seen(&self) -> f32 {
        lowest_seen(self.haze)
    }

    pub fn of(sim: &Sim, placement: &Placement) -> Self {
        let (world, poses) = (sim.world(), poses(sim.world()));
        let haze = haze(sim, &poses);
        let lowest = lowest_seen(haze);
        let (mut flat, mut low, mut high) = (Area { min: Vec2::MAX, max: Vec2::MIN }, Vec3::MAX, Vec3::MIN);
        let mut add = |point: Vec3, above: f32| {
            (low, high) = (low.min(point), high.max(point));
            if point.y >= lowest {
                let at = flatten(point);
                flat = Area { min: flat.min.min(at - 0.8), max: flat.max.max(at + vec2(0.8, above * 0.82)) };
            }
        };
        let heights: Vec<f32> = world.scene.models.iter().map(|model| model.bounds().1.y.max(1.0)).collect();
        // A file may be of any size, and lie anywhere round its origin.
        let corners_of = |model: &Model| match model.geometry {
            Geometry::Pieces(_) => Vec::new(),
            _ => corners(model.bounds()).to_vec(),
        };
        let file_corners: Vec<_> = world.scene.models.iter().map(corners_of).collect();
        for (part, poses) in poses.into_iter().enumerate().filter(|(part, _)| sim.has_part_here(*part)) {
            let now = sim.settled_graph().layout().stance(part).pose;
            for pose in poses.iter().filter(|pose| **pose != now && part != GROUND).chain([&now]) {
                for block in world.scene.parts[part].blocks.iter().map(|index| &world.scene.blocks[*index as usize]) {
                    let Shape::Ornament(model) = block.shape else {
                        add(pose.cell(block.cell).as_vec3(), 1.7);
                        continue;
                    };
                    add(pose.cell(block.cell).as_vec3(), heights[model as usize] - 0.5);
                    for corner in &file_corners[model as usize] {
                        add((pose.affine() * ornament_place(block)).transform_point3(*corner), 0.0);
                    }
                }
            }
        }
        for (index, (figure, placed)) in world.figures.iter().zip(&placement.figures).enumerate() {
            let Some(model) = figure.model.filter(|_| sim.has_figure_here(index)) else { continue };
            add(placed.place.translation.into(), heights[model]);
            for corner in &file_corners[model] {
                add(placed.place.transform_point3(*corner), 0.0);
            }
        }
        if low.x > high.x {
            (low, high) = (Vec3::ZERO, Vec3::ZERO);
        }
        let flat = if flat.min.x > flat.max.x { Area::around(flatten(low), Vec2::ONE) } else { flat };
        Self { flat, middle: low.midpoint(high), radius: low.distance(high) / 2.0, haze }
    }

    /// This extent, in the frame of another.
    pub fn framed_as(self, other: &Self) -> Self {
        Self {
            flat: other.flat,
            middle: other.middle,
            radius: self.radius + self.middle.distance(other.middle),
            ..self
        }
    }

    /// The view that shows all of it, whatever the window's shape.
    pub fn fit(&self, size: Vec2) -> View {
        let scale = (size * vec2(0.92, 0.88) / self.flat.size()).min_element().min(size.y * LARGEST_CELL);
        View { size, centre: self.flat.centre(), scale, orbit: Affine3A::IDENTITY }
    }
}
