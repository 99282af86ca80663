//! Text, buttons and sliders. They are drawn anew each frame, and leave a list of what can be clicked.

pub mod fonts;
mod icons;
mod line;

use glam::{Vec2, vec2};

pub use icons::Icon;
pub use line::Line;

use super::command::Command;
use super::draw::canvas::{Area, Canvas, Color, Ink, faded};
use fonts::Fonts;

pub const WHITE: Color = [255, 252, 246, 255];
pub const PANEL: Color = [34, 30, 56, 228];
pub const GOLD: Color = [255, 210, 122, 255];
pub const RED: Color = [255, 110, 110, 255];
pub const GREEN: Color = [130, 230, 170, 255];
/// The height of a row of a panel.
pub const ROW: f32 = 34.0;

/// A place that takes the pointer. A panel has no command.
#[derive(Clone)]
pub struct Hot {
    pub area: Area,
    pub command: Option<Command>,
}

#[derive(Clone, Copy)]
pub struct Style {
    pub size: f32,
    pub color: Color,
    /// 0 for the left, 0.5 for the middle, 1 for the right.
    pub align: f32,
    pub spacing: f32,
}

impl Style {
    pub const fn new(size: f32, color: Color) -> Self {
        Self { size, color, align: 0.0, spacing: 0.0 }
    }

    pub const fn centred(self) -> Self {
        Self { align: 0.5, ..self }
    }

    /// Wide apart, for titles.
    pub const fn stately(self) -> Self {
        Self { align: 0.5, spacing: self.size * 0.22, ..self }
    }
}

pub struct Ui<'a> {
    pub canvas: Canvas,
    fonts: &'a mut Fonts,
    pub size: Vec2,
    /// Pixels in one unit.
    density: f32,
    pub pointer: Option<Vec2>,
    /// The position, among the hot places, of the one that the keyboard is on.
    focus: Option<usize>,
    pub hots: Vec<Hot>,
}

impl<'a> Ui<'a> {
    pub fn new(fonts: &'a mut Fonts, size: Vec2, density: f32, pointer: Option<Vec2>, focus: Option<usize>) -> Self {
        fonts.tidy();
        Self { canvas: Canvas::new(1.0 / density), fonts, size, density, pointer, focus, hots: Vec::new() }
    }

    fn advance(&mut self, c: char, style: Style) -> f32 {
        self.fonts.glyph(c, (style.size * self.density).round() as u32).advance / self.density + style.spacing
    }

    pub fn width(&mut self, text: &str, style: Style) -> f32 {
        text.chars().map(|c| self.advance(c, style)).sum::<f32>() - style.spacing
    }

    /// One line, whose middle in height is at `at`.
    pub fn text(&mut self, text: &str, at: Vec2, style: Style) {
        let mut pen = at + vec2(-self.width(text, style) * style.align, style.size * 0.36);
        for c in text.chars() {
            let glyph = self.fonts.glyph(c, (style.size * self.density).round() as u32);
            let area = Area::new(
                ((pen * self.density).round() + glyph.area.min) / self.density,
                glyph.area.size() / self.density,
            );
            self.canvas.textured(Ink::Glyphs, area, glyph.texels, style.color);
            pen.x += glyph.advance / self.density + style.spacing;
        }
    }

    /// Breaks a text into at most `most` lines of a width.
    pub fn wrap(&mut self, text: &str, width: f32, most: usize, style: Style) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in text.lines() {
            let (mut line, mut used) = (String::new(), 0.0);
            for c in paragraph.chars() {
                used += self.advance(c, style);
                if used > width && !line.is_empty() && c != ' ' {
                    let rest = line.split_off(line.rfind(' ').map_or(line.len(), |space| space + 1));
                    lines.push(std::mem::replace(&mut line, rest).trim_end().to_owned());
                    used = self.width(&line, style) + self.advance(c, style);
                }
                line.push(c);
                if lines.len() >= most {
                    lines.truncate(most);
                    lines.last_mut().into_iter().for_each(|last| last.push('…'));
                    return lines;
                }
            }
            lines.push(line);
        }
        lines.truncate(most);
        lines
    }

    /// Text on a dark ground. `anchor` says which point of the ground is at `at`, in shares of its size.
    pub fn note(&mut self, text: &str, at: Vec2, anchor: Vec2, width: f32, style: Style) -> Area {
        let (lines, leading) = (self.wrap(text, width - 28.0, 12, style), style.size * 1.4);
        let widest = lines.iter().map(|line| self.width(line, style)).fold(0.0, f32::max);
        let size = vec2(widest + 28.0, lines.len() as f32 * leading + 12.0);
        let area = Area::new((at - size * anchor).min(self.size - size).max(Vec2::ZERO), size);
        self.canvas.rounded(area, 14.0, faded(PANEL, f32::from(style.color[3]) / 290.0));
        for (line, row) in lines.iter().zip(0..) {
            self.text(line, area.min + vec2(14.0 + widest * style.align, 6.0 + leading * (row as f32 + 0.5)), style);
        }
        area
    }

    /// Makes a place take the pointer, and returns whether the pointer or the keyboard is on it.
    pub fn hot(&mut self, area: Area, command: Option<Command>) -> bool {
        self.hots.push(Hot { area, command });
        self.focus.map_or(self.pointer.is_some_and(|at| area.contains(at)), |focus| focus + 1 == self.hots.len())
    }

    pub fn panel(&mut self, area: Area) {
        self.canvas.rounded(area, 14.0, PANEL);
        self.hot(area, None);
    }

    /// Dims all that is drawn so far, and takes the pointer from it.
    pub fn curtain(&mut self) {
        let all = Area::new(Vec2::ZERO, self.size);
        self.canvas.rectangle(all, faded(PANEL, 0.45));
        self.hots.clear();
        self.hot(all, None);
    }

    pub fn button(&mut self, area: Area, label: &str, is_on: bool, command: Command) {
        let is_near = self.hot(area, Some(command));
        let ground = if is_on { GOLD } else { faded(WHITE, if is_near { 0.3 } else { 0.11 }) };
        if is_near && is_on {
            self.canvas.rounded(area.grown(2.0), 10.0, WHITE);
        }
        self.canvas.rounded(area, 8.0, ground);
        let style = Style::new((area.size().y * 0.52).min(16.0), if is_on { PANEL } else { WHITE }).centred();
        for line in self.wrap(label, area.size().x - 6.0, 1, style) {
            self.text(&line, area.centre(), style);
        }
    }

    pub fn icon_button(&mut self, centre: Vec2, icon: Icon, tip: &str, command: Command) {
        let is_near = self.hot(Area::around(centre, Vec2::splat(46.0)), Some(command));
        self.canvas.disc(centre, 20.0, faded(PANEL, if is_near { 0.9 } else { 0.42 }));
        icon.draw(&mut self.canvas, centre, 10.0, WHITE);
        if is_near {
            let is_low = centre.y > self.size.y / 2.0;
            let at = centre + Vec2::Y * if is_low { -27.0 } else { 27.0 };
            self.note(tip, at, vec2(0.5, f32::from(is_low)), 300.0, Style::new(13.0, WHITE));
        }
    }

    /// The command holds the slider's share, from 0 to 1.
    pub fn slider(&mut self, area: Area, command: Command) {
        let share = command.share().unwrap_or_default().clamp(0.0, 1.0);
        let (is_near, y) = (self.hot(area, Some(command)), area.centre().y);
        let [left, knob, right] = [0.0, share, 1.0].map(|share| vec2(area.min.x + area.size().x * share, y));
        self.canvas.line(&[left, right], 4.0, faded(WHITE, 0.25));
        self.canvas.line(&[left, knob], 4.0, GOLD);
        self.canvas.disc(knob, if is_near { 10.0 } else { 7.0 }, WHITE);
    }
}

/// Hands out the rows of a panel, from the top.
pub struct Rows(pub Area);

impl Rows {
    pub fn take(&mut self, height: f32) -> Area {
        let row = Area::new(self.0.min, vec2(self.0.size().x, height));
        self.0.min.y += height + 6.0;
        row
    }

    /// A row, cut into equal cells.
    pub fn cells(&mut self, height: f32, count: usize) -> impl Iterator<Item = Area> + use<> {
        let row = self.take(height);
        let pitch = (row.size().x + 4.0) / count as f32;
        (0..count).map(move |cell| Area::new(row.min + Vec2::X * pitch * cell as f32, vec2(pitch - 4.0, height)))
    }
}
