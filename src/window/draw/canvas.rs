//! Flat shapes with soft edges, collected for one draw.

use std::f32::consts::{FRAC_PI_2, TAU};

use fyrox::resource::texture::TextureResource;
use glam::{Vec2, vec2};

pub type Color = [u8; 4];

/// The colour with its opacity multiplied.
pub fn faded([red, green, blue, alpha]: Color, by: f32) -> Color {
    [red, green, blue, (f32::from(alpha) * by.clamp(0.0, 1.0)) as u8]
}

pub fn solid([red, green, blue]: [u8; 3]) -> Color {
    [red, green, blue, 255]
}

pub fn mix(a: Color, b: Color, share: f32) -> Color {
    std::array::from_fn(|i| (f32::from(a[i]) + (f32::from(b[i]) - f32::from(a[i])) * share).round() as u8)
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub min: Vec2,
    pub max: Vec2,
}

impl Area {
    /// All of a texture.
    pub const WHOLE: Self = Self { min: Vec2::ZERO, max: Vec2::ONE };
    /// All of a texture that was drawn into, whose rows are stored from the bottom.
    pub const WHOLE_TARGET: Self = Self { min: Vec2::Y, max: Vec2::X };

    pub fn new(corner: Vec2, size: Vec2) -> Self {
        Self { min: corner, max: corner + size }
    }

    pub fn around(centre: Vec2, size: Vec2) -> Self {
        Self::new(centre - size / 2.0, size)
    }

    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    pub fn centre(&self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    pub fn grown(&self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn contains(&self, point: Vec2) -> bool {
        point.clamp(self.min, self.max.max(self.min)) == point
    }

    /// Clockwise from the top left.
    pub fn corners(&self) -> [Vec2; 4] {
        [self.min, vec2(self.max.x, self.min.y), self.max, vec2(self.min.x, self.max.y)]
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub at: [f32; 2],
    pub texel: [f32; 2],
    pub color: Color,
}

#[derive(Clone, PartialEq)]
pub enum Ink {
    Opaque,
    Plain,
    OpaquePicture(TextureResource),
    Picture(TextureResource),
}

/// Triangles that are drawn together.
pub struct Run {
    pub ink: Ink,
    /// The pixels that they are cut to.
    pub clip: Option<Area>,
    pub first: usize,
}

pub struct Canvas {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    runs: Vec<Run>,
    /// The size of a pixel, which is how soft edges are.
    pixel: f32,
}

impl Canvas {
    pub fn new(pixel: f32) -> Self {
        Self { vertices: Vec::new(), triangles: Vec::new(), runs: Vec::new(), pixel }
    }

    /// Each with its number of triangles.
    pub(super) fn runs(&self) -> impl Iterator<Item = (&Run, usize)> {
        let ends = self.runs.iter().skip(1).map(|run| run.first).chain([self.triangles.len()]);
        self.runs.iter().zip(ends).map(|(run, end)| (run, end - run.first))
    }

    /// Says how the triangles that are added next are drawn.
    pub fn use_ink(&mut self, ink: Ink, clip: Option<Area>) {
        if self.runs.last().is_none_or(|last| last.ink != ink || last.clip != clip) {
            self.runs.push(Run { ink, clip, first: self.triangles.len() });
        }
    }

    /// A convex shape, each corner with its place in the texture and its colour.
    pub fn fan(&mut self, ink: Ink, corners: impl IntoIterator<Item = (Vec2, Vec2, Color)>) {
        self.use_ink(ink, None);
        let first = self.vertices.len() as u32;
        self.vertices.extend(corners.into_iter().map(|(at, texel, color)| Vertex {
            at: at.into(),
            texel: texel.into(),
            color,
        }));
        self.triangles.extend((first + 2..self.vertices.len() as u32).map(|last| [first, last - 1, last]));
    }

    pub fn shaded(&mut self, corners: impl IntoIterator<Item = (Vec2, Color)>) {
        self.fan(Ink::Plain, corners.into_iter().map(|(at, color)| (at, Vec2::ZERO, color)));
    }

    pub fn textured(&mut self, ink: Ink, area: Area, texels: Area, color: Color) {
        self.fan(ink, area.corners().into_iter().zip(texels.corners()).map(|(at, texel)| (at, texel, color)));
    }

    pub fn rectangle(&mut self, area: Area, color: Color) {
        self.shaded(area.corners().map(|at| (at, color)));
    }

    /// A convex polygon.
    pub fn polygon(&mut self, points: &[Vec2], color: Color) {
        let point = |index: usize| points[index % points.len()];
        let turn: f32 = (0..points.len()).map(|i| (point(i) - point(0)).perp_dot(point(i + 1) - point(0))).sum();
        let normal = |index| (point(index) - point(index + 1)).perp().normalize_or_zero() * turn.signum();
        let outward = |index: usize| {
            let both = normal(index + points.len() - 1).midpoint(normal(index));
            both / both.length_squared().max(0.25) * self.pixel / 2.0
        };
        let rim: Vec<_> = (0..=points.len()).map(|i| (point(i) - outward(i), point(i) + outward(i))).collect();
        self.shaded(rim[1..].iter().map(|(inner, _)| (*inner, color)));
        for pair in rim.windows(2) {
            let clear = faded(color, 0.0);
            self.shaded([(pair[0].0, color), (pair[1].0, color), (pair[1].1, clear), (pair[0].1, clear)]);
        }
    }

    pub fn rounded(&mut self, area: Area, radius: f32, color: Color) {
        let radius = radius.min(area.size().min_element() / 2.0 - 0.01);
        let centres = area.grown(-radius).corners().into_iter().zip([2.0, 3.0, 0.0, 1.0]);
        let corner = |(centre, quarter): (Vec2, f32)| arc(centre, Vec2::splat(radius), quarter * FRAC_PI_2, FRAC_PI_2);
        let mut points: Vec<_> = centres.flat_map(corner).collect();
        // Where two corners meet, a tiny side would fold over and be painted twice.
        points.push(points[0]);
        points.dedup_by(|a, b| a.distance(*b) < 0.1);
        self.polygon(&points[usize::from(points.len() > 1)..], color);
    }

    pub fn disc(&mut self, centre: Vec2, radius: f32, color: Color) {
        self.polygon(&arc(centre, Vec2::splat(radius), 0.0, TAU)[1..], color);
    }

    /// A line through some points. It is closed if the last is the first.
    pub fn line(&mut self, points: &[Vec2], width: f32, color: Color) {
        let Some(last) = points.len().checked_sub(1).filter(|last| *last > 0) else { return };
        let is_closed = points[0].abs_diff_eq(points[last], 0.01);
        let normal = |leg: usize| (points[leg + 1] - points[leg]).perp().normalize_or_zero();
        let across = |index: usize| {
            let before = index.checked_sub(1).unwrap_or(if is_closed { last - 1 } else { 0 });
            let both = normal(before).midpoint(normal(if index < last {
                index
            } else if is_closed {
                0
            } else {
                last - 1
            }));
            both / both.length_squared().max(0.25)
        };
        let (inner, outer) = (((width - self.pixel) / 2.0).max(0.0), (width + self.pixel) / 2.0);
        let bands = [(-outer, faded(color, 0.0)), (-inner, color), (inner, color), (outer, faded(color, 0.0))];
        for (leg, band) in (0..last).flat_map(|leg| bands.windows(2).map(move |band| (leg, band))) {
            let corner = |end: usize, side: usize| (points[leg + end] + across(leg + end) * band[side].0, band[side].1);
            self.shaded([corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)]);
        }
    }

    pub fn ring(&mut self, centre: Vec2, radii: Vec2, width: f32, color: Color) {
        self.line(&arc(centre, radii, 0.0, TAU), width, color);
    }
}

/// Points on an ellipse, clockwise from the right.
pub fn arc(centre: Vec2, radii: Vec2, from: f32, sweep: f32) -> Vec<Vec2> {
    let legs = (radii.max_element().max(1.0).sqrt() * sweep.abs() * 1.3).ceil().min(96.0) as usize;
    (0..=legs).map(|leg| centre + radii * Vec2::from_angle(from + sweep * leg as f32 / legs as f32)).collect()
}
