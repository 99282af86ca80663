//! A widget that draws a shape with soft edges, which Fyrox's own borders lack.

use fyrox::core::algebra::Vector2;
use fyrox::core::math::Rect;
use fyrox::core::reflect::prelude::*;
use fyrox::core::type_traits::prelude::*;
use fyrox::core::visitor::prelude::*;
use fyrox::gui::brush::Brush;
use fyrox::gui::draw::{CommandTexture, Draw, DrawingContext, Vertex};
use fyrox::gui::message::UiMessage;
use fyrox::gui::widget::Widget;
use fyrox::gui::{Control, UiNode, UserInterface};
use fyrox::resource::texture::TextureResource;
use glam::{Vec2, vec2};

use super::{GOLD, Icon, WHITE};
use crate::window::draw::canvas::{Area, Canvas, Color, Ink, faded};

/// How far a slider's ends are from its sides, in units.
pub const SLIDER_INSET: f32 = 10.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Shape {
    #[default]
    None,
    Rectangle(Color),
    /// With the radius of its corners.
    Rounded(f32, Color),
    /// The same, with a rim round the outside.
    Rimmed {
        radius: f32,
        color: Color,
        rim: f32,
        rim_color: Color,
    },
    Icon(Icon, Color),
    /// With the radius of its knob.
    Slider {
        share: f32,
        knob: f32,
    },
    /// What was drawn into an off-screen target.
    Target(TextureResource),
}

impl Shape {
    /// `density` is the pixels in a unit.
    fn draw(&self, canvas: &mut Canvas, area: Area, density: f32) {
        match *self {
            Self::None => {}
            Self::Rectangle(color) => canvas.rectangle(area, color),
            Self::Rounded(radius, color) => canvas.rounded(area, radius * density, color),
            Self::Rimmed { radius, color, rim, rim_color } => {
                canvas.rounded(area.grown(rim * density), (radius + rim) * density, rim_color);
                canvas.rounded(area, radius * density, color);
            }
            Self::Icon(icon, color) => icon.draw(canvas, area.centre(), area.size().min_element() / 2.0, color),
            Self::Slider { share, knob } => {
                let (left, right) = (area.min.x + SLIDER_INSET * density, area.max.x - SLIDER_INSET * density);
                let [left, middle, right] =
                    [0.0, share, 1.0].map(|share| vec2(left + (right - left) * share, area.centre().y));
                canvas.line(&[left, right], 4.0 * density, faded(WHITE, 0.25));
                canvas.line(&[left, middle], 4.0 * density, GOLD);
                canvas.disc(middle, knob * density, WHITE);
            }
            Self::Target(ref texture) => {
                canvas.textured(Ink::Picture(texture.clone()), area, Area::WHOLE_TARGET, [255; 4])
            }
        }
    }
}

pub fn area_of(rect: Rect<f32>) -> Area {
    Area::new(vec2(rect.x(), rect.y()), vec2(rect.w(), rect.h()))
}

/// Hands a canvas with at most one texture to Fyrox, as a widget's looks.
pub fn commit(context: &mut DrawingContext, widget: &Widget, canvas: &Canvas, texture: Option<&TextureResource>) {
    let first = context.last_vertex_index();
    for vertex in &canvas.vertices {
        let [red, green, blue, alpha] = vertex.color;
        let color = fyrox::core::color::Color::from_rgba(red, green, blue, alpha);
        context.push_vertex_raw(Vertex {
            pos: Vector2::from(vertex.at),
            tex_coord: Vector2::from(vertex.texel),
            color,
        });
    }
    for [a, b, c] in &canvas.triangles {
        context.push_triangle(first + a, first + b, first + c);
    }
    let texture = texture.cloned().map_or(CommandTexture::None, CommandTexture::Texture);
    context.commit(
        widget.clip_bounds(),
        Brush::Solid(fyrox::core::color::Color::WHITE),
        texture,
        &widget.material,
        None,
    );
}

#[derive(Clone, Debug, Default, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "5d1f4a36-6c0e-4b53-9a77-0b6f3c2e8a11")]
#[reflect(derived_type = "UiNode")]
pub struct ShapeWidget {
    pub widget: Widget,
    #[visit(skip)]
    #[reflect(hidden)]
    pub shape: Shape,
    pub density: f32,
}

fyrox::gui::define_widget_deref!(ShapeWidget);

impl Control for ShapeWidget {
    fn draw(&self, context: &mut DrawingContext) {
        // Fyrox finds what is under the pointer by the triangles that were drawn.
        context.push_rect_filled(&self.bounding_rect(), None);
        let clear = Brush::Solid(fyrox::core::color::Color::TRANSPARENT);
        context.commit(self.clip_bounds(), clear, CommandTexture::None, &self.material, None);

        let (area, mut canvas) = (area_of(self.bounding_rect()), Canvas::new(1.0));
        if area.size().cmpge(Vec2::ONE).all() {
            self.shape.draw(&mut canvas, area, self.density);
        }
        commit(context, self, &canvas, if let Shape::Target(texture) = &self.shape { Some(texture) } else { None });
    }

    fn handle_routed_message(&mut self, ui: &mut UserInterface, message: &mut UiMessage) {
        self.widget.handle_routed_message(ui, message);
    }
}
