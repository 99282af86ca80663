//! Shaping text with cosmic-text: in Fyrox's own font, and in the system's for the scripts that it lacks.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use cosmic_text::fontdb::{Database, ID, Source};
use cosmic_text::{
    Attrs, Buffer, Ellipsize, EllipsizeHeightLimit, FontSystem, LayoutRun, Metrics, Shaping, SwashCache,
};
use fyrox::gui::font::BUILT_IN_FONT;
use fyrox::resource::texture::TextureResource;
use glam::{IVec2, Vec2, vec2};

use crate::window::draw::canvas::{Area, Color};
use crate::window::draw::textures;

/// The height of a line, as a multiple of the letters' size.
const LEADING: f32 = 1.4;
/// The pictures of glyphs are dropped once there are more than this.
const GLYPHS_KEPT: usize = 4096;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    pub size: f32,
    pub color: Color,
    /// 0 for the left, 0.5 for the middle, 1 for the right.
    pub align: f32,
    /// Whether the letters stand wide apart, as in a title.
    is_spaced: bool,
    /// What does not fit in so many lines is left out, with an ellipsis.
    most_lines: usize,
}

impl Style {
    pub const fn new(size: f32, color: Color) -> Self {
        Self { size, color, align: 0.0, is_spaced: false, most_lines: 1 }
    }

    pub const fn centred(self) -> Self {
        Self { align: 0.5, ..self }
    }

    pub const fn right(self) -> Self {
        Self { align: 1.0, ..self }
    }

    pub const fn spaced(self) -> Self {
        Self { is_spaced: true, ..self }
    }

    pub const fn lines(self, most_lines: usize) -> Self {
        Self { most_lines, ..self }
    }

    pub(super) fn opaque(mut self) -> Self {
        self.color[3] = 255;
        self
    }
}

pub fn built_in_font() -> &'static [u8] {
    &BUILT_IN_FONT.data_source.as_ref().expect("Fyrox embeds its font").bytes
}

struct Fonts {
    system: FontSystem,
    glyphs: SwashCache,
    has_installed_fonts: bool,
}

fn fonts() -> MutexGuard<'static, Fonts> {
    static FONTS: LazyLock<Mutex<Fonts>> = LazyLock::new(|| Mutex::new(Fonts::new(false)));
    FONTS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Fonts {
    fn new(has_installed_fonts: bool) -> Self {
        let mut database = Database::new();
        let ours = database.load_font_source(Source::Binary(Arc::new(built_in_font())));
        let family = database.face(ours[0]).expect("the font has just been loaded").families[0].0.clone();
        let mut locale = "en".to_owned();
        if has_installed_fonts {
            // The locale chooses among the Chinese, Japanese and Korean forms of a character.
            (locale, database) = FontSystem::new().into_locale_and_db();
            let namesakes = database.faces().filter(|face| face.families.iter().any(|(name, _)| *name == family));
            for id in namesakes.map(|face| face.id).collect::<Vec<_>>() {
                database.remove_face(id);
            }
            database.load_font_source(Source::Binary(Arc::new(built_in_font())));
        }
        database.set_sans_serif_family(family);
        Self {
            system: FontSystem::new_with_locale_and_db(locale, database),
            glyphs: SwashCache::new(),
            has_installed_fonts,
        }
    }

    /// Listing the installed fonts takes time, so that waits until a text needs one.
    fn shape(&mut self, text: &str, style: Style, width: Option<f32>) -> Buffer {
        // Spacing would tear apart the scripts whose letters join or stack, which all come after Armenian.
        let is_spaced = style.is_spaced && text.chars().all(|c| c < '\u{590}' || ('\u{1e00}'..'\u{2070}').contains(&c));
        let attributes = Attrs::new().letter_spacing(if is_spaced { 0.22 } else { 0.0 });
        let align = (style.align == 0.5).then_some(cosmic_text::Align::Center);
        let mut buffer = Buffer::new_empty(Metrics::new(style.size, (style.size * LEADING).round()));
        buffer.set_size(width, None);
        buffer.set_ellipsize(Ellipsize::End(EllipsizeHeightLimit::Lines(style.most_lines)));
        buffer.set_text(text, &attributes, Shaping::Advanced, align);
        buffer.shape_until_scroll(&mut self.system, false);
        if !self.has_installed_fonts && buffer.layout_runs().flat_map(|run| run.glyphs).any(|glyph| glyph.glyph_id == 0)
        {
            *self = Self::new(true);
            return self.shape(text, style, width);
        }
        buffer
    }
}

/// The installed font that a character is shown in, if there is one: its file, unless it is among the `known`.
pub fn font_for(character: char, known: &mut Vec<ID>) -> Option<Vec<u8>> {
    let mut fonts = fonts();
    let buffer = fonts.shape(&character.to_string(), Style::new(16.0, [0; 4]), None);
    let id = buffer.layout_runs().flat_map(|run| run.glyphs).find(|glyph| glyph.glyph_id != 0)?.font_id;
    if known.contains(&id) {
        return None;
    }
    known.push(id);
    fonts.system.db().with_face_data(id, |bytes, _| bytes.to_vec())
}

/// A text, shaped and broken into lines. Lengths are in pixels.
#[derive(Clone, Debug)]
pub struct Paragraphs {
    text: String,
    style: Style,
    width: Option<f32>,
    /// Where its leftmost line begins.
    left: f32,
    pub size: Vec2,
}

impl Paragraphs {
    pub fn new(text: &str, style: Style, room: f32) -> Self {
        let plain = |c: char| match c {
            '\n' | '\u{2028}' | '\u{2029}' if style.most_lines > 1 => '\n',
            _ if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') => ' ',
            _ => c,
        };
        let text: String = text.replace("\r\n", "\n").chars().map(plain).collect();
        let (style, width) = (Style { size: style.size.max(1.0), ..style }, room.is_finite().then_some(room.max(1.0)));
        let buffer = fonts().shape(text.trim_end(), style, width);
        let (mut left, mut right, mut height) = (f32::MAX, 0.0_f32, 0.0);
        for run in shown_lines(&buffer, style) {
            for glyph in run.glyphs {
                left = left.min(glyph.x);
                right = right.max(glyph.x + glyph.w);
            }
            height = run.line_top + run.line_height;
        }
        let left = left.min(right).floor();
        Self { text, style, width, left, size: vec2(right - left, height).ceil() }
    }

    /// Its picture, and where that lies from its top left corner.
    pub fn picture(&self, [red, green, blue, _]: Color) -> (TextureResource, Area) {
        // Accents and swashes reach out of their lines.
        let margin = (self.style.size / 3.0).ceil();
        let area = Area::new(Vec2::ZERO, self.size).grown(margin);
        let (size, mut fonts) = (area.size().as_ivec2(), fonts());
        let mut pixels = vec![[0_u8; 4]; size.element_product() as usize];
        let buffer = fonts.shape(self.text.trim_end(), self.style, self.width);
        let Fonts { system, glyphs, .. } = &mut *fonts;
        for run in shown_lines(&buffer, self.style) {
            for glyph in run.glyphs.iter().map(|glyph| glyph.physical((margin - self.left, margin + run.line_y), 1.0)) {
                glyphs.with_pixels(
                    system,
                    glyph.cache_key,
                    cosmic_text::Color::rgb(red, green, blue),
                    |x, y, color| {
                        let at = IVec2::new(glyph.x + x, glyph.y + y);
                        if color.a() > 0 && at.cmpge(IVec2::ZERO).all() && at.cmplt(size).all() {
                            put_over(&mut pixels[(at.y * size.x + at.x) as usize], color.as_rgba());
                        }
                    },
                );
            }
        }
        if glyphs.image_cache.len() > GLYPHS_KEPT {
            *glyphs = SwashCache::new();
        }
        (textures::unfiltered(size.as_uvec2(), pixels.into_flattened()), area)
    }
}

fn shown_lines(buffer: &Buffer, style: Style) -> impl Iterator<Item = LayoutRun<'_>> {
    buffer.layout_runs().take(style.most_lines)
}

/// Blends a colour over a pixel whose own is multiplied by its opacity.
fn put_over(pixel: &mut Color, [red, green, blue, alpha]: Color) {
    // Thin strokes look too faint unless they are strengthened.
    let alpha = (f32::from(alpha) / 255.0).powf(0.8);
    for (old, new) in pixel.iter_mut().zip([red, green, blue, 255]) {
        *old = (f32::from(new) * alpha + f32::from(*old) * (1.0 - alpha)).round() as u8;
    }
}
