//! The sky, the water or the picture behind a level.

use std::f32::consts::TAU;

use fyrox::resource::texture::TextureResource;
use glam::{Vec2, vec2};

use super::canvas::{Area, Canvas, Ink, arc, faded, mix, solid};
use crate::scene::{Paint, Palette, Role, Scenery};

/// The same scatter on every run, each number from 0 to 1.
fn scatter(index: u32) -> [f32; 4] {
    let hash = xxhash_rust::xxh3::xxh3_64(&index.to_le_bytes());
    [0, 16, 32, 48].map(|shift| f32::from((hash >> shift) as u16) / 65535.0)
}

/// `texture` is of the scene's own backdrop. `drift` is how far the view has moved, in pixels. Far things follow it a little.
pub fn backdrop(
    scenery: &Scenery,
    palette: &Palette,
    texture: Option<TextureResource>,
    size: Vec2,
    drift: Vec2,
) -> Canvas {
    let mut canvas = Canvas::new(1.0);
    let [top, bottom] = palette.sky.map(solid);
    let sky = |y: f32| mix(top, bottom, (y / size.y).clamp(0.0, 1.0));
    let picture = scenery.backdrop.as_ref().zip(texture);
    if top != bottom && !picture.as_ref().is_some_and(|(picture, _)| picture.is_opaque) {
        canvas.fan(Ink::Opaque, Area::new(Vec2::ZERO, size).corners().map(|at| (at, at, sky(at.y))));
    }
    if let Some((picture, texture)) = picture {
        // It keeps its shape and fills the window, so two of its sides may be cut off.
        let own = vec2(picture.pixels.width() as f32, picture.pixels.height() as f32);
        let ink = if picture.is_opaque { Ink::OpaquePicture(texture) } else { Ink::Picture(texture) };
        canvas.textured(ink, Area::around(size / 2.0, own * (size / own).max_element()), Area::WHOLE, [255; 4]);
        return canvas;
    }
    let (unit, light) = (size.y / 720.0, solid(palette.tones(Paint::Role(Role::Light))[0]));
    for [x, y, bright, _] in (0..(palette.stars * 140.0) as u32).map(scatter) {
        let (at, radius) = (vec2(x, y * y * 0.8) * size + drift * 0.02, (1.0 + 1.8 * bright.powi(4)) * unit);
        let star = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|out| at + out * radius);
        canvas.polygon(&star, faded(light, (0.3 + 0.7 * bright) * (1.0 - y * y)));
    }
    if palette.scenery <= 0.0 {
        return canvas;
    }
    if scenery.water.is_some() {
        for [x, y, long, bright] in (200..290).map(scatter) {
            let at = (vec2(x, y) * size * 1.2 + drift).rem_euclid(size * 1.2) - size * 0.1;
            let wave = Area::around(at, vec2(14.0 + 60.0 * long * long, 2.2) * unit);
            canvas.rounded(wave, unit, faded(light, (0.08 + 0.2 * bright) * palette.scenery));
        }
        return canvas;
    }
    // All but the clouds is opaque, in the colours that it would blend to, which costs a software renderer least.
    let sun = vec2(0.79, 0.24) * size + drift * 0.04;
    for (radius, strength) in [(118.0, 0.07), (82.0, 0.16), (52.0, 0.6 + 0.33 * palette.stars)] {
        let rim = arc(sun, Vec2::splat(radius * unit), 0.0, TAU);
        canvas.fan(Ink::Opaque, rim.into_iter().map(|at| (at, at, mix(sky(at.y), light, strength * palette.scenery))));
    }
    let far = solid(palette.tones(Paint::Role(Role::Base))[2]);
    for (range, base, strength) in [(0, 0.86, 0.13), (1, 1.02, 0.24)] {
        let peak = |peak: u32| {
            let [nudge, tall, ..] = scatter(400 + 20 * range + peak);
            let x = (peak as f32 + nudge - 0.5) / 8.0;
            // The middle stays low, behind the level.
            (x, (60.0 + 150.0 * tall) * (0.45 + 1.5 * (x - 0.5).abs()) * unit)
        };
        // The lower stand in front, or only slivers of them would show.
        let mut peaks: Vec<_> = (0..9).map(peak).collect();
        peaks.sort_by(|a, b| b.1.total_cmp(&a.1));
        for (x, height) in peaks {
            let foot = vec2(x, base) * size + drift * (0.06 + 0.06 * range as f32);
            let (summit, half) = (foot - Vec2::Y * height, Vec2::X * height * 1.25);
            for (side, dark) in [(-half, 0.7), (half, 1.25)] {
                let tip = mix(sky(summit.y), far, strength * dark * palette.scenery);
                canvas.fan(
                    Ink::Opaque,
                    [(summit, tip), (foot, sky(foot.y)), (foot + side, sky(foot.y))].map(|(at, color)| (at, at, color)),
                );
            }
        }
    }
    for (x, y, long) in
        [(0.13, 0.27, 170.0), (0.18, 0.305, 110.0), (0.85, 0.47, 190.0), (0.8, 0.505, 100.0), (0.07, 0.6, 120.0)]
    {
        let cloud = Area::around(vec2(x, y) * size + drift * 0.15, vec2(long, 15.0) * unit);
        canvas.rounded(cloud, 8.0 * unit, faded(light, (0.24 - 0.15 * palette.stars) * palette.scenery));
    }
    canvas
}
