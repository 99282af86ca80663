//! The HUD's icons, and the game's emblem.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, vec2};

use crate::window::draw::canvas::{Canvas, Color, arc, mix};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Icon {
    Menu,
    Undo,
    Restart,
    Hint,
    Tick,
    Cross,
    Slash,
    Tribar,
}

impl Icon {
    pub fn draw(self, canvas: &mut Canvas, centre: Vec2, radius: f32, color: Color) {
        let points = |points: &[(f32, f32)]| points.iter().map(|point| Vec2::from(*point)).collect::<Vec<_>>();
        // Curves are made large and then shrunk, which keeps them round.
        let curve = |at: Vec2, size: f32, from, sweep| {
            arc(at * 10.0, Vec2::splat(size * 10.0), from, sweep).iter().map(|p| p / 10.0).collect::<Vec<_>>()
        };
        let lines = match self {
            Self::Menu => [-0.6, 0.0, 0.6].map(|y| points(&[(-0.8, y), (0.8, y)])).into(),
            Self::Undo => vec![
                points(&[(-0.35, -0.9), (-0.85, -0.4), (-0.35, 0.1)]),
                [points(&[(-0.85, -0.4)]), curve(vec2(0.25, 0.2), 0.6, -PI / 2.0, PI), points(&[(-0.3, 0.8)])].concat(),
            ],
            Self::Restart => {
                vec![curve(Vec2::ZERO, 0.82, 0.2, 5.45), points(&[(0.8, -1.0), (0.75, -0.4), (0.15, -0.45)])]
            }
            Self::Hint => vec![
                [curve(vec2(0.0, -0.42), 0.5, PI, 4.2), points(&[(0.0, 0.2), (0.0, 0.45)])].concat(),
                points(&[(0.0, 0.72), (0.0, 0.96)]),
            ],
            Self::Tick => vec![points(&[(-0.8, 0.05), (-0.25, 0.6), (0.8, -0.55)])],
            Self::Cross => vec![points(&[(-0.7, -0.7), (0.7, 0.7)]), points(&[(-0.7, 0.7), (0.7, -0.7)])],
            Self::Slash => vec![points(&[(-1.0, -1.0), (1.0, 1.0)])],
            Self::Tribar => return tribar(canvas, centre, radius, color),
        };
        for line in lines {
            canvas.line(&line.iter().map(|point| centre + point * radius).collect::<Vec<_>>(), radius * 0.22, color);
        }
    }
}

/// The impossible triangle: three bent faces, each a third of a turn from the last.
fn tribar(canvas: &mut Canvas, centre: Vec2, radius: f32, color: Color) {
    // In steps along two sides of a triangular grid, from the middle of the hole.
    let strips = [[(2, 0), (3, -1), (-2, -1), (-2, 0)], [(-2, -1), (-1, -1), (-1, 5), (-2, 5)]];
    for (third, shade) in [(0.0, 0.0), (1.0, 0.3), (2.0, 0.6)] {
        let point = |(a, b): (i32, i32)| {
            let (a, b) = (a as f32 - 2.0 / 3.0, b as f32 - 2.0 / 3.0);
            centre + Vec2::from_angle(third * TAU / 3.0).rotate(vec2(a + b / 2.0, -b * 0.866)) * radius / 3.6
        };
        for strip in strips {
            canvas.polygon(&strip.map(point), mix(color, [150, 80, 120, color[3]], shade));
        }
    }
}
