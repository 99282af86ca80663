//! The HUD, menus and panels. Each frame describes them as [`Element`]s, and [`Widgets`] keeps a tree of
//! fyrox-ui widgets in line with that.

mod clipboard;
mod element;
mod field;
mod icons;
mod label;
mod mount;
mod paint;
mod pin;
mod shape;
pub mod stock;
mod text;
mod widgets;

use glam::Vec2;

pub use element::{Align, Element};
pub use icons::Icon;
pub use shape::Shape;
pub use text::Style;
pub use widgets::Widgets;

use super::draw::canvas::{Area, Canvas, Color};
use crate::maps::FxHashMap;
use element::{Kind, ScrollTo};

pub const WHITE: Color = [255, 252, 246, 255];
pub const PANEL: Color = [34, 30, 56, 228];
pub const GOLD: Color = [255, 210, 122, 255];
pub const RED: Color = [255, 110, 110, 255];
pub const GREEN: Color = [130, 230, 170, 255];
/// The colour of illusions.
pub const PINK: Color = [255, 40, 170, 255];
/// The height of a row of a panel.
pub const ROW: f32 = 34.0;

/// How a scrolling element stood after the last frame.
#[derive(Clone, Copy, Default)]
struct Scrolled {
    offset: f32,
    /// The reason of the last [`ScrollTo`] that it obeyed.
    reason: Option<usize>,
}

/// One frame's description. Lengths are in units, which are pixels on a plain screen.
pub struct Ui {
    /// Rings and lines over the level, under all the widgets.
    pub canvas: Canvas,
    pub size: Vec2,
    /// The last is on top.
    elements: Vec<Element>,
    /// The first of them that the keyboard can reach.
    first_for_keys: usize,
    scrolled: FxHashMap<String, Scrolled>,
}

impl Ui {
    /// Puts an element over the others. `anchor` says which of its points is at `at`, in shares of its size.
    /// It is moved as far as it must be to stay in the window.
    pub fn pin(&mut self, element: Element, at: Vec2, anchor: Vec2) {
        // Pins come and go, so each is known again by its element's name.
        let key = xxhash_rust::xxh3::xxh3_64(element.name.as_bytes()) as usize / 2;
        self.elements.push(Element::new(Kind::Pin { at, anchor }).keyed(key).child(element));
    }

    /// Keeps the keyboard from all that has been added so far.
    pub fn take_keys(&mut self) {
        self.first_for_keys = self.elements.len();
    }

    /// Dims all that has been added so far, and takes the pointer and the keyboard from it.
    pub fn curtain(&mut self) {
        self.take_keys();
        let dim = super::draw::canvas::faded(PANEL, 0.45);
        self.elements.push(Element::shape(Shape::Rectangle(dim)).named("curtain").takes_pointer());
    }

    /// Rows of one height, which scroll if they are taller than `most` together. Only those in sight are made.
    /// It scrolls to the `chosen` row whenever that changes.
    pub fn list(&self, name: &str, rows: Rows, row: impl Fn(usize) -> Element) -> Element {
        let Rows { count, height, most, chosen } = rows;
        let (before, whole) = (self.scrolled.get(name).copied().unwrap_or_default(), count as f32 * height);
        let seen = whole.min(most).max(0.0);
        let to_chosen = chosen.map(|index| {
            let top = index as f32 * height;
            ScrollTo { reason: index, offset: before.offset.max(top + height - seen).min(top) }
        });
        let offset = to_chosen.filter(|to| Some(to.reason) != before.reason).map_or(before.offset, |to| to.offset);
        let offset = offset.min(whole - seen);
        // One more on each side, for the keyboard to move on to.
        let made = ((offset / height) as usize).saturating_sub(1)..(((offset + seen) / height) as usize + 2).min(count);
        let gap = |rows: usize| (rows > 0).then(|| Element::stack().height(rows as f32 * height));
        let made_rows = made.clone().map(|index| Element::stack().keyed(index).height(height).child(row(index)));
        let column = Element::column(0.0, gap(made.start).into_iter().chain(made_rows).chain(gap(count - made.end)));
        Element::new(Kind::Scroll(to_chosen)).named(name).height(seen).child(column)
    }

    pub fn window(&self) -> Area {
        Area::new(Vec2::ZERO, self.size)
    }
}

/// The shape of a [`Ui::list`].
pub struct Rows {
    pub count: usize,
    pub height: f32,
    pub most: f32,
    pub chosen: Option<usize>,
}
