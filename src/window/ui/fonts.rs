//! Glyphs: from Fyrox's own font, and from the system's for the scripts that it lacks.

use std::thread::JoinHandle;

use ab_glyph::{Font, FontArc, FontRef, FontVec, PxScale, ScaleFont};
use fyrox::graphics::gpu_texture::GpuTexture;
use glam::{UVec2, Vec2, uvec2, vec2};

use crate::maps::{FxHashMap, FxHashSet};
use crate::window::draw::canvas::Area;
use crate::window::draw::gpu::{Drawn, Gpu};

const SIDE: u32 = 1024;

/// In pixels, from the pen on the baseline.
#[derive(Clone, Copy, Default)]
pub struct Glyph {
    pub area: Area,
    pub texels: Area,
    pub advance: f32,
}

pub struct Fonts {
    loading: Option<JoinHandle<Option<FontArc>>>,
    faces: Vec<FontArc>,
    system: Option<fontdb::Database>,
    /// The pages of 128 characters that the system has no font for.
    lacking: FxHashSet<u32>,
    glyphs: FxHashMap<(char, u32), Glyph>,
    coverage: Vec<u8>,
    /// Where the next glyph goes, and the bottom of the row so far.
    shelf: (UVec2, u32),
    texture: Option<GpuTexture>,
}

impl Default for Fonts {
    fn default() -> Self {
        // Fyrox parses all its fonts when one is asked for, which can overlap with opening the window.
        let load = || FontArc::try_from_vec(fyrox::gui::font::BUILT_IN_FONT.data_source.as_ref()?.bytes.to_vec()).ok();
        let (faces, system, lacking, glyphs, coverage, shelf, texture) = Default::default();
        Self { loading: Some(std::thread::spawn(load)), faces, system, lacking, glyphs, coverage, shelf, texture }
    }
}

fn system_face(system: &fontdb::Database, c: char) -> Option<FontArc> {
    let mut faces: Vec<_> = system.faces().collect();
    let is_plain = |face: &fontdb::FaceInfo| {
        face.style == fontdb::Style::Normal && face.weight == fontdb::Weight::NORMAL && !face.monospaced
    };
    faces.sort_by_key(|face| (!is_plain(face), !face.post_script_name.contains("Sans"), face.post_script_name.clone()));
    let load = |bytes: &[u8], index| {
        let face = FontRef::try_from_slice_and_index(bytes, index).ok()?;
        face.outline(Some(face.glyph_id(c)).filter(|id| id.0 != 0)?)?;
        FontVec::try_from_vec_and_index(bytes.to_vec(), index).ok().map(FontArc::new)
    };
    faces.into_iter().find_map(|face| system.with_face_data(face.id, load)?)
}

impl Fonts {
    fn face(&mut self, c: char) -> Option<FontArc> {
        self.faces.extend(self.loading.take().and_then(|loading| loading.join().ok()?));
        let known = self.faces.iter().find(|face| face.glyph_id(c).0 != 0).cloned();
        if known.is_some() || self.lacking.contains(&(c as u32 >> 7)) {
            return known.or_else(|| self.faces.first().cloned());
        }
        let system = self.system.get_or_insert_with(|| {
            let mut system = fontdb::Database::new();
            system.load_system_fonts();
            system
        });
        match system_face(system, c) {
            Some(face) => self.faces.push(face),
            None => self.lacking.extend([c as u32 >> 7]),
        }
        self.face(c)
    }

    /// Makes room once the sheet of glyphs is nearly full. No text may be waiting to be drawn.
    pub fn tidy(&mut self) {
        if self.shelf.1 > SIDE * 7 / 8 {
            (self.glyphs, self.coverage, self.shelf, self.texture) = Default::default();
        }
    }

    /// `size` is the height of an em, in pixels.
    pub fn glyph(&mut self, c: char, size: u32) -> Glyph {
        let c = if c.is_whitespace() || c.is_control() { ' ' } else { c };
        if let Some(glyph) = self.glyphs.get(&(c, size)) {
            return *glyph;
        }
        let Some(face) = self.face(c) else { return Glyph::default() };
        let scale = PxScale::from(size as f32 * face.height_unscaled() / face.units_per_em().unwrap_or(1000.0));
        let mut glyph = Glyph { advance: face.as_scaled(scale).h_advance(face.glyph_id(c)), ..Glyph::default() };
        if let Some(outline) = face.outline_glyph(face.glyph_id(c).with_scale(scale)) {
            let bounds = outline.px_bounds();
            let extent = vec2(bounds.width(), bounds.height());
            if let Some(corner) = self.reserve(extent.as_uvec2() + 1) {
                outline.draw(|x, y, share| {
                    self.coverage[((corner.y + y) * SIDE + corner.x + x) as usize] = (share.powf(0.8) * 255.0) as u8
                });
                glyph.area = Area::new(Vec2::new(bounds.min.x, bounds.min.y), extent);
                glyph.texels = Area::new(corner.as_vec2() / SIDE as f32, extent / SIDE as f32);
            }
        }
        *self.glyphs.entry((c, size)).or_insert(glyph)
    }

    fn reserve(&mut self, size: UVec2) -> Option<UVec2> {
        let (next, bottom) = self.shelf;
        let corner = Some(if next.x + size.x > SIDE { uvec2(0, bottom) } else { next })
            .filter(|at| (at + size).max_element() <= SIDE)?;
        (self.shelf, self.texture) = ((corner + uvec2(size.x, 0), bottom.max(corner.y + size.y)), None);
        self.coverage.resize((SIDE * SIDE) as usize, 0);
        Some(corner)
    }

    pub fn texture(&mut self, gpu: &Gpu) -> Drawn<Option<&GpuTexture>> {
        if self.texture.is_none() && !self.coverage.is_empty() {
            self.texture = Some(gpu.stencil(UVec2::splat(SIDE), &self.coverage)?);
        }
        Ok(self.texture.as_ref())
    }
}
