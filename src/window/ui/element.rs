//! The description of one widget and those inside it.

use glam::Vec2;

use super::{Shape, Style};
use crate::window::command::Command;

/// Asks a scrolling element to go to an offset, once for each new reason.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ScrollTo {
    pub reason: usize,
    pub offset: f32,
}

#[derive(Clone, PartialEq)]
pub(super) enum Kind {
    /// Its children lie over one another, as they do in a shape or a button.
    Stack,
    Column,
    Row,
    /// A row that goes on in a new line where there is no room.
    Wrap,
    Scroll(Option<ScrollTo>),
    Pin {
        at: Vec2,
        anchor: Vec2,
    },
    Button,
    Field,
    Shape(Shape),
    Label(String, Style),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Align {
    #[default]
    Fill,
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Layout {
    pub width: Option<f32>,
    pub height: Option<f32>,
    pub max_width: Option<f32>,
    pub max_height: Option<f32>,
    /// Left, top, right and bottom.
    pub margin: [f32; 4],
    /// Across and down.
    pub align: [Align; 2],
    /// Whether it shares the width that the rest of its row leaves.
    pub grows: bool,
}

#[derive(Clone)]
pub struct Element {
    pub(super) kind: Kind,
    /// What it is while the pointer or the keyboard is on its button.
    pub(super) lit: Option<Kind>,
    /// What tests find it by. With `key`, it also tells which widget of the last frame it is.
    pub(super) name: String,
    pub(super) key: usize,
    pub(super) layout: Layout,
    /// What a click asks for. A command that has a share makes a slider.
    pub(super) command: Option<Command>,
    pub(super) tip: Option<String>,
    pub(super) takes_pointer: bool,
    pub(super) children: Vec<Self>,
}

impl Element {
    pub(super) fn new(kind: Kind) -> Self {
        let (name, layout, children) = (String::new(), Layout::default(), Vec::new());
        Self { kind, lit: None, name, key: 0, layout, command: None, tip: None, takes_pointer: false, children }
    }

    pub fn stack() -> Self {
        Self::new(Kind::Stack)
    }

    pub fn column(gap: f32, children: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Kind::Column).spaced(1, gap, children)
    }

    pub fn row(gap: f32, children: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Kind::Row).spaced(0, gap, children)
    }

    /// A row of cells of one width.
    pub fn cells(gap: f32, children: impl IntoIterator<Item = Self>) -> Self {
        let cells = children.into_iter().map(|child| child.grows().margin([gap / 2.0, 0.0, gap / 2.0, 0.0]));
        Self::new(Kind::Row).children(cells).margin([-gap / 2.0, 0.0, -gap / 2.0, 0.0])
    }

    pub fn wrap(children: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Kind::Wrap).children(children)
    }

    /// Scrolls its content if there is no room for it.
    pub fn scroll(name: &str, content: Self) -> Self {
        Self::new(Kind::Scroll(None)).named(name).child(content)
    }

    /// The same, and goes to the end whenever `count` changes.
    pub fn log(name: &str, count: usize, content: Self) -> Self {
        Self::new(Kind::Scroll(Some(ScrollTo { reason: count, offset: f32::MAX }))).named(name).child(content)
    }

    pub fn shape(shape: Shape) -> Self {
        Self::new(Kind::Shape(shape))
    }

    pub fn label(text: &str, style: Style) -> Self {
        Self::new(Kind::Label(text.to_owned(), style))
    }

    /// Something to click, which looks like `face`.
    pub fn button(name: &str, command: Command, face: Self) -> Self {
        Self { command: Some(command), ..Self::new(Kind::Button).named(name).child(face.takes_pointer()) }
    }

    /// A line to type in, which takes the keys and gives [`Command::Enter`].
    pub fn field(name: &str) -> Self {
        Self::new(Kind::Field).named(name).takes_pointer()
    }

    /// Adds children, with a gap at one side of each but the first.
    fn spaced(mut self, side: usize, gap: f32, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        for child in self.children.iter_mut().skip(1) {
            child.layout.margin[side] += gap;
        }
        self
    }

    pub fn child(self, child: Self) -> Self {
        self.children([child])
    }

    pub fn children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Takes on another's looks while the pointer or the keyboard is on its button.
    pub fn when_lit(self, other: Self) -> Self {
        Self { lit: Some(other.kind), ..self }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    pub fn keyed(self, key: usize) -> Self {
        Self { key: key + 1, ..self }
    }

    /// Keeps the pointer from what lies under it.
    pub fn takes_pointer(self) -> Self {
        Self { takes_pointer: true, ..self }
    }

    pub fn width(mut self, width: f32) -> Self {
        self.layout.width = Some(width);
        self
    }

    pub fn height(mut self, height: f32) -> Self {
        self.layout.height = Some(height);
        self
    }

    pub fn size(self, size: Vec2) -> Self {
        self.width(size.x).height(size.y)
    }

    pub fn max_width(mut self, width: f32) -> Self {
        self.layout.max_width = Some(width.max(1.0));
        self
    }

    pub fn max_height(mut self, height: f32) -> Self {
        self.layout.max_height = Some(height.max(1.0));
        self
    }

    /// Left, top, right and bottom.
    pub fn margin(mut self, margin: [f32; 4]) -> Self {
        self.layout.margin = margin;
        self
    }

    pub fn align(mut self, across: Align, down: Align) -> Self {
        self.layout.align = [across, down];
        self
    }

    pub fn grows(mut self) -> Self {
        self.layout.grows = true;
        self
    }
}
