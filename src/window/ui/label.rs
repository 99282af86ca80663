//! A widget that shows shaped text. Fyrox's own sets letters one by one, from left to right.

use std::cell::{OnceCell, RefCell};

use fyrox::core::algebra::Vector2;
use fyrox::core::reflect::prelude::*;
use fyrox::core::type_traits::prelude::*;
use fyrox::core::visitor::prelude::*;
use fyrox::gui::draw::DrawingContext;
use fyrox::gui::message::UiMessage;
use fyrox::gui::widget::Widget;
use fyrox::gui::{Control, UiNode, UserInterface};
use fyrox::resource::texture::TextureResource;
use glam::vec2;

use super::shape::{area_of, commit};
use super::text::{Paragraphs, Style};
use crate::window::draw::canvas::{Area, Canvas, Ink};

/// The text as it was last laid out.
#[derive(Clone, Debug)]
struct LaidOut {
    /// The width that it had room for.
    room: f32,
    paragraphs: Paragraphs,
    picture: OnceCell<(TextureResource, Area)>,
}

#[derive(Clone, Debug, Default, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "e47b9c10-3a6d-42c8-b1f9-52d08a7c4e35")]
#[reflect(derived_type = "UiNode")]
pub struct Label {
    pub widget: Widget,
    text: String,
    /// In pixels.
    #[visit(skip)]
    #[reflect(hidden)]
    style: Style,
    #[visit(skip)]
    #[reflect(hidden)]
    laid_out: RefCell<Option<LaidOut>>,
}

fyrox::gui::define_widget_deref!(Label);

impl Label {
    pub fn new(widget: Widget) -> Self {
        Self { widget, text: String::new(), style: Style::default(), laid_out: RefCell::default() }
    }

    /// A text that only fades is not laid out again.
    pub fn set(&mut self, text: &str, style: Style) {
        if self.text != text || self.style.opaque() != style.opaque() {
            text.clone_into(&mut self.text);
            self.laid_out.take();
        }
        self.style = style;
    }
}

impl Control for Label {
    fn measure_override(&self, _: &UserInterface, room: Vector2<f32>) -> Vector2<f32> {
        let mut laid_out = self.laid_out.borrow_mut();
        laid_out.take_if(|known| known.room != room.x);
        let lay_out = || LaidOut {
            room: room.x,
            paragraphs: Paragraphs::new(&self.text, self.style, room.x),
            picture: OnceCell::new(),
        };
        laid_out.get_or_insert_with(lay_out).paragraphs.size.to_array().into()
    }

    fn draw(&self, context: &mut DrawingContext) {
        let laid_out = self.laid_out.borrow();
        let Some(LaidOut { paragraphs, picture, .. }) = &*laid_out else { return };
        let (texture, area) = picture.get_or_init(|| paragraphs.picture(self.style.opaque().color));
        let corner = ((area_of(self.bounding_rect()).size() - paragraphs.size) * vec2(self.style.align, 0.5)).round();
        let (mut canvas, fade) = (Canvas::new(1.0), [255, 255, 255, self.style.color[3]]);
        canvas.textured(Ink::Picture(texture.clone()), Area::new(corner + area.min, area.size()), Area::WHOLE, fade);
        commit(context, self, &canvas, Some(texture));
    }

    fn handle_routed_message(&mut self, ui: &mut UserInterface, message: &mut UiMessage) {
        self.widget.handle_routed_message(ui, message);
    }
}
