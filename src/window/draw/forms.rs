//! The solids that models are made of.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use super::triangles::{Corner, Triangles};
use crate::scene::{Form, Piece};

/// Points on a circle of radius 1, both ends included.
pub fn sweep(from: f32, to: f32, legs: usize) -> impl Iterator<Item = Vec2> + Clone {
    (0..=legs).map(move |leg| Vec2::from_angle(from + (to - from) * leg as f32 / legs as f32))
}

impl Triangles {
    /// The walls that an anticlockwise outline in x and y makes from z = -0.5 to 0.5.
    pub fn walls(&mut self, outline: &[Vec2]) {
        let normal = |leg: usize| Some((*outline.get(leg)? - *outline.get(leg + 1)?).perp().normalize_or_zero());
        for (leg, ends) in outline.windows(2).enumerate() {
            let own = normal(leg).unwrap_or_default();
            // A slight bend is part of a curve.
            let rounded = |other: Option<Vec2>| own + other.filter(|other| other.dot(own) > 0.9).unwrap_or(own);
            let normals = [rounded(leg.checked_sub(1).and_then(normal)), rounded(normal(leg + 1))];
            let corner = |(end, z): (usize, f32)| Corner {
                at: ends[end].extend(z),
                normal: normals[end].extend(0.0),
                shadow: 0.0,
            };
            self.polygon(&[(0, -0.5), (1, -0.5), (1, 0.5), (0, 0.5)].map(corner));
        }
    }

    /// The two ends of a prism, whose first point must see all the others.
    pub fn caps(&mut self, outline: &[Vec2]) {
        for z in [-0.5, 0.5] {
            self.flat(outline.iter().map(|point| point.extend(z)), Vec3::Z * z);
        }
    }

    fn prism(&mut self, outline: &[Vec2]) {
        self.walls(&[outline, &outline[..1]].concat());
        self.caps(outline);
    }

    /// Turns a profile about y. Each point is a radius and a height, with its normal.
    fn lathe(&mut self, profile: &[(Vec2, Vec2)], sides: usize) {
        let around: Vec<_> = sweep(0.0, TAU, sides).collect();
        let spun = |flat: Vec2, by: Vec2| vec3(flat.x * by.x, flat.y, flat.x * by.y);
        for (band, side) in profile.windows(2).flat_map(|band| around.windows(2).map(move |side| (band, side))) {
            let corner = |(b, s): (usize, usize)| Corner {
                at: spun(band[b].0, side[s]),
                normal: spun(band[b].1, side[s]),
                shadow: 0.0,
            };
            self.polygon(&[(0, 0), (0, 1), (1, 1), (1, 0)].map(corner));
        }
    }

    /// Like [`Self::lathe`], with sharp edges between the points.
    fn lathe_sharp(&mut self, profile: &[Vec2], sides: usize) {
        for band in profile.windows(2).filter(|band| band[0] != band[1]) {
            let normal = (band[0] - band[1]).perp();
            self.lathe(&[(band[0], normal), (band[1], normal)], sides);
        }
    }

    /// A box whose top is turned by an angle, and is `top` wide on each side of its middle.
    fn twisted_box(&mut self, angle: f32, top: f32) {
        const BANDS: usize = 24;
        let turn = |height: f32| Quat::from_rotation_y(angle * height);
        let point = |corner: Vec3, height: f32| turn(height) * corner * (0.5 + (top - 0.5) * height) + Vec3::Y * height;
        let square = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)].map(|(x, z)| vec3(x, 0.0, z));
        self.flat(square.map(|corner| point(corner, 0.0)), Vec3::NEG_Y);
        self.flat(square.map(|corner| point(corner, 1.0)), Vec3::Y);
        for (a, b) in [(0, 1), (1, 2), (2, 3), (3, 0)].map(|(a, b)| (square[a], square[b])) {
            for band in 0..BANDS {
                let [low, high] = [band, band + 1].map(|edge| edge as f32 / BANDS as f32);
                let corner = |(corner, height)| Corner {
                    at: point(corner, height),
                    normal: turn(height) * (a + b),
                    shadow: 0.0,
                };
                self.polygon(&[(a, low), (b, low), (b, high), (a, high)].map(corner));
            }
        }
    }

    /// Adds a piece of a model that stands at `place`.
    pub fn piece(&mut self, piece: &Piece, place: Affine3A) {
        self.place(place * piece.place());
        let (top, sides) = (piece.taper / 2.0, (8.0 + 16.0 * piece.size.x.max(piece.size.z)).min(40.0) as usize);
        match piece.form {
            Form::Box if piece.twist != 0.0 => self.twisted_box(piece.twist.to_radians(), top),
            Form::Box => {
                let square = |half: f32, y| {
                    [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)].map(|(x, z)| vec3(x * half, y, z * half))
                };
                let (base, lid) = (square(0.5, 0.0), square(top, 1.0));
                self.flat(base, Vec3::NEG_Y);
                self.flat(lid, Vec3::Y);
                for (a, b) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
                    self.flat([base[a], base[b], lid[b], lid[a]], base[a] + base[b] + Vec3::Y * (0.5 - top));
                }
            }
            Form::Cylinder => self.lathe_sharp(&[Vec2::ZERO, vec2(0.5, 0.0), vec2(top, 1.0), Vec2::Y], sides),
            Form::Ring => {
                let profile = [vec2(0.38, 0.0), vec2(0.5, 0.0), vec2(0.5, 1.0), vec2(0.38, 1.0), vec2(0.38, 0.0)];
                self.lathe_sharp(&profile, sides + 8);
            }
            Form::Ball => {
                let profile = sweep(-FRAC_PI_2, FRAC_PI_2, sides / 2).map(|out| (out / 2.0 + Vec2::Y / 2.0, out));
                self.lathe(&profile.collect::<Vec<_>>(), sides);
            }
            Form::Dome => {
                let profile = sweep(0.0, FRAC_PI_2, sides / 3).map(|out| (out * vec2(0.5, 1.0), out * vec2(2.0, 1.0)));
                self.lathe(&profile.collect::<Vec<_>>(), sides);
                self.lathe_sharp(&[Vec2::ZERO, vec2(0.5, 0.0)], sides);
            }
            Form::Gable => self.prism(&[vec2(-0.5, 0.0), vec2(0.5, 0.0), Vec2::Y]),
            Form::Vault => {
                let rise = (piece.size.x / piece.size.y / 2.0).min(0.99);
                let round = sweep(0.0, PI, 10).map(|out| vec2(out.x / 2.0, 1.0 - rise + out.y * rise));
                self.prism(&[vec2(-0.5, 0.0), vec2(0.5, 0.0)].into_iter().chain(round).collect::<Vec<_>>());
            }
        }
    }
}
