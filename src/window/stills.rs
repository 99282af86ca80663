//! Pictures and animations in files, drawn behind a hidden window.

use fyrox::application::ApplicationHandler;
use fyrox::event::WindowEvent;
use fyrox::event_loop::ActiveEventLoop;
use fyrox::window::{WindowAttributes, WindowId};
use glam::{UVec2, uvec2};

use super::draw::gpu::{Drawn, Gpu, Target};
use super::draw::viewer::Viewer;
use super::open;
use crate::action::TICKS_PER_SECOND;
use crate::fault::Fault;
use crate::game::{Game, Move, Playback};
use crate::limits;

/// A GIF counts in hundredths of a second, so this many ticks make a whole number of them.
const TICKS_PER_FRAME: u32 = 3;

/// Takes pictures of one size, smoothed by drawing them larger.
struct Snapshots<'a> {
    gpu: &'a Gpu,
    target: Target,
    size: UVec2,
}

impl<'a> Snapshots<'a> {
    fn new(gpu: &'a Gpu, size: UVec2, most_samples: u32) -> Drawn<Self> {
        let samples = (gpu.largest_side.min(2 * limits::PICTURE_SIDE) / size.max_element()).clamp(1, most_samples);
        Ok(Self { gpu, target: gpu.offscreen(size * samples)?, size })
    }

    /// RGB, with the top row first.
    fn take(&self, viewer: &mut Viewer, game: &Game) -> Drawn<Vec<u8>> {
        viewer.draw(self.gpu, &self.target, &game.sim())?;
        self.gpu.end_frame();
        let (large, samples) = (self.target.pixels()?, (self.target.size.x / self.size.x) as usize);
        let (mut rgb, area) = (Vec::new(), (samples * samples) as u32);
        for rows in large.chunks(4 * samples * self.target.size.x as usize).rev() {
            let mut sums = vec![[area / 2; 3]; self.size.x as usize];
            for (sum, pixels) in
                rows.chunks(4 * samples).enumerate().map(|(at, pixels)| (at % self.size.x as usize, pixels))
            {
                pixels
                    .chunks(4)
                    .for_each(|pixel| (0..3).for_each(|channel| sums[sum][channel] += u32::from(pixel[channel])));
            }
            rgb.extend(sums.iter().flatten().map(|sum| (sum / area) as u8));
        }
        Ok(rgb)
    }
}

/// Runs something that needs a graphics context but no events.
fn behind_a_window<T>(work: impl FnOnce(&Gpu) -> Drawn<T>) -> Drawn<T> {
    struct Once<F, T>(Option<F>, Drawn<T>);
    impl<T, F: FnOnce(&Gpu) -> Drawn<T>> ApplicationHandler for Once<F, T> {
        fn resumed(&mut self, event_loop: &ActiveEventLoop) {
            if let Some(work) = self.0.take() {
                let opened = open::window(event_loop, WindowAttributes::default().with_visible(false), false);
                self.1 = opened.and_then(|(_window, gpu)| work(&gpu));
            }
            event_loop.exit();
        }

        fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
    }
    let mut once = Once(Some(work), Err(Fault::new("the hidden window never opened")));
    open::event_loop()?.run_app(&mut once).map_err(|error| Fault::new(error.to_string()))?;
    once.1
}

fn cannot(error: impl std::fmt::Display) -> Fault {
    Fault::new(format!("cannot encode the picture: {error}"))
}

/// A PNG file with a picture of each game, in rows.
pub fn contact_sheet(games: &[Game], size: [u32; 2]) -> Drawn<Vec<u8>> {
    let (size, count) = (UVec2::from(size), games.len() as u32);
    let columns = (count as f32).sqrt().ceil() as u32;
    let whole = size * uvec2(columns, count.div_ceil(columns));
    limits::at_most(whole.max_element() as usize, 4 * limits::PICTURE_SIDE as usize, "pixels on a side of the sheet")?;
    let mut rgb = vec![255; 3 * whole.element_product() as usize];
    behind_a_window(|gpu| {
        let snapshots = Snapshots::new(gpu, size, 3)?;
        for (game, index) in games.iter().zip(0..) {
            let picture = snapshots.take(&mut Viewer::new(&game.sim(), size.as_vec2()), game)?;
            let corner = size * uvec2(index % columns, index / columns);
            for (row, y) in picture.chunks(3 * size.x as usize).zip(corner.y..) {
                rgb[3 * (y * whole.x + corner.x) as usize..][..row.len()].copy_from_slice(row);
            }
        }
        Ok(())
    })?;
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, whole.x, whole.y);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&rgb)).map_err(cannot)?;
    Ok(file)
}

/// 255 colours for a picture, from one pixel in so many.
fn gif_palette(rgb: &[u8], one_in: i32) -> color_quant::NeuQuant {
    let rgba: Vec<u8> = rgb.chunks(3).flat_map(|pixel| [pixel[0], pixel[1], pixel[2], 255]).collect();
    color_quant::NeuQuant::new(one_in, 255, &rgba)
}

/// Whether all but a few pixels of a sample have a colour that is near to theirs.
fn suits(palette: &color_quant::NeuQuant, rgb: &[u8]) -> bool {
    let is_off = |pixel: &&[u8]| {
        let mut nearest = [pixel[0], pixel[1], pixel[2], 255];
        palette.map_pixel(&mut nearest);
        pixel.iter().zip(nearest).any(|(wanted, got)| wanted.abs_diff(got) > 12)
    };
    let sample = rgb.chunks(3).step_by(31);
    sample.clone().filter(is_off).count() * 100 <= sample.len()
}

/// A GIF file of some moves being made.
pub fn animation(mut game: Game, moves: &[Move], size: [u32; 2]) -> Drawn<Vec<u8>> {
    let size = UVec2::from(size);
    behind_a_window(|gpu| {
        let (snapshots, mut viewer) = (Snapshots::new(gpu, size, 2)?, Viewer::new(&game.sim(), size.as_vec2()));
        let first = snapshots.take(&mut viewer, &game)?;
        let (mut palette, mut own_colors) = (gif_palette(&first, 1), None);
        let mut encoder =
            gif::Encoder::new(Vec::new(), size.x as u16, size.y as u16, &palette.color_map_rgb()).map_err(cannot)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(cannot)?;
        let opening = [Move::Wait(TICKS_PER_SECOND / 2)];
        let mut playback = Playback::new(&[&opening, moves, &[Move::Rest, Move::Wait(2 * TICKS_PER_SECOND)]].concat());
        let mut before = Vec::new();
        while !playback.is_over() {
            limits::at_most(
                game.ticks() as usize / TICKS_PER_SECOND as usize,
                limits::ANIMATION_SECONDS,
                "seconds in an animation",
            )?;
            let now = snapshots.take(&mut viewer, &game)?;
            // One palette serves for as long as it can, so that a frame need only hold what has changed.
            if !suits(&palette, &now) {
                palette = gif_palette(&now, 5);
                own_colors = Some(palette.color_map_rgb());
                before.clear();
            }
            let index = |(at, rgb): (usize, &[u8])| match before.get(3 * at..3 * at + 3) {
                Some(old) if old == rgb => 255,
                _ => palette.index_of(&[rgb[0], rgb[1], rgb[2], 255]) as u8,
            };
            let indices: Vec<u8> = now.chunks(3).enumerate().map(index).collect();
            let frame = gif::Frame::from_indexed_pixels(size.x as u16, size.y as u16, indices, Some(255));
            encoder
                .write_frame(&gif::Frame {
                    delay: (100 * TICKS_PER_FRAME / TICKS_PER_SECOND) as u16,
                    palette: own_colors.clone(),
                    ..frame
                })
                .map_err(cannot)?;
            before = now;
            playback.advance(&mut game, TICKS_PER_FRAME);
            game.take_reports();
            viewer.update(&game.sim(), size.as_vec2(), TICKS_PER_FRAME as f32 / TICKS_PER_SECOND as f32, false);
        }
        encoder.into_inner().map_err(cannot)
    })
}
