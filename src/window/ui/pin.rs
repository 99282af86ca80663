//! A widget that puts its child at a point, and keeps it inside the window.

use fyrox::core::algebra::Vector2;
use fyrox::core::math::Rect;
use fyrox::core::reflect::prelude::*;
use fyrox::core::type_traits::prelude::*;
use fyrox::core::visitor::prelude::*;
use fyrox::graph::SceneGraph;
use fyrox::gui::message::UiMessage;
use fyrox::gui::widget::Widget;
use fyrox::gui::{Control, UiNode, UserInterface};

#[derive(Clone, Debug, Default, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "a0c3e7d2-18f4-4f0b-8c55-7e92d41b6f23")]
#[reflect(derived_type = "UiNode")]
pub struct Pin {
    pub widget: Widget,
    pub at: Vector2<f32>,
    /// The child's point that is put there, in shares of its size.
    pub anchor: Vector2<f32>,
}

fyrox::gui::define_widget_deref!(Pin);

impl Control for Pin {
    fn arrange_override(&self, ui: &UserInterface, room: Vector2<f32>) -> Vector2<f32> {
        for child in self.children() {
            let size = ui.node(*child).desired_size();
            let corner = (self.at - size.component_mul(&self.anchor)).inf(&(room - size)).sup(&Vector2::zeros());
            ui.arrange_node(*child, &Rect { position: corner, size });
        }
        room
    }

    fn handle_routed_message(&mut self, ui: &mut UserInterface, message: &mut UiMessage) {
        self.widget.handle_routed_message(ui, message);
    }
}
