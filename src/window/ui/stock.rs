//! The buttons, panels and notes that all screens are made of.

use glam::Vec2;

use super::{Element, GOLD, Icon, PANEL, Shape, Style, WHITE};
use crate::window::command::Command;
use crate::window::draw::canvas::faded;

/// A dark ground that takes the pointer.
pub fn panel(name: &str, padding: f32, content: Element) -> Element {
    Element::shape(Shape::Rounded(14.0, PANEL)).named(name).takes_pointer().child(content.margin([padding; 4]))
}

/// Text on a dark ground, which fades with it.
pub fn note(text: &str, most_width: f32, style: Style) -> Element {
    note_of_lines(text, most_width, 12, style)
}

pub fn note_of_lines(text: &str, most_width: f32, most_lines: usize, style: Style) -> Element {
    let ground = Shape::Rounded(14.0, faded(PANEL, f32::from(style.color[3]) / 290.0));
    Element::shape(ground)
        .max_width(most_width)
        .child(Element::label(text, style.lines(most_lines)).margin([14.0, 6.0, 14.0, 6.0]))
}

/// It is named by its label.
pub fn button(label: &str, height: f32, is_on: bool, command: Command) -> Element {
    let (usual, lit) = match is_on {
        true => (Shape::Rounded(8.0, GOLD), Shape::Rimmed { radius: 8.0, color: GOLD, rim: 2.0, rim_color: WHITE }),
        false => (Shape::Rounded(8.0, faded(WHITE, 0.11)), Shape::Rounded(8.0, faded(WHITE, 0.3))),
    };
    let style = Style::new((height * 0.52).min(16.0), if is_on { PANEL } else { WHITE }).centred();
    let face = Element::shape(usual)
        .when_lit(Element::shape(lit))
        .child(Element::label(label, style).margin([3.0, 0.0, 3.0, 0.0]));
    Element::button(label, command, face).height(height)
}

/// It is named by its tip, up to any bracket.
pub fn icon_button(icon: Icon, tip: &str, command: Command) -> Element {
    let disc = |strength| Element::shape(Shape::Rounded(20.0, faded(PANEL, strength)));
    let sign = Element::shape(Shape::Icon(icon, WHITE)).margin([10.0; 4]);
    let face = Element::shape(Shape::None).child(disc(0.42).when_lit(disc(0.9)).margin([3.0; 4]).child(sign));
    let name = tip.split(" (").next().unwrap_or(tip);
    Element { tip: Some(tip.to_owned()), ..Element::button(name, command, face).size(Vec2::splat(46.0)) }
}

/// The command holds the slider's share, from 0 to 1.
pub fn slider(name: &str, command: Command) -> Element {
    let share = command.share().unwrap_or_default().clamp(0.0, 1.0);
    let track = |knob| Element::shape(Shape::Slider { share, knob });
    Element { command: Some(command), ..track(7.0).when_lit(track(10.0)).named(name).takes_pointer() }
}

pub fn field(name: &str) -> Element {
    // Fyrox scrolls a text box to its caret only if it has a height of its own.
    let field = Element::field(name).height(28.0).margin([10.0, 0.0, 10.0, 0.0]);
    Element::shape(Shape::Rounded(6.0, faded(WHITE, 0.12))).height(28.0).child(field)
}
