//! Making, changing and removing fyrox-ui widgets until they are what some elements describe.

use std::mem::discriminant;

use fyrox::core::algebra::Vector2;
use fyrox::core::pool::Handle;
use fyrox::graph::SceneGraph;
use fyrox::gui::button::ButtonBuilder;
use fyrox::gui::grid::{Grid, GridBuilder, GridDimension};
use fyrox::gui::scroll_bar::ScrollBarBuilder;
use fyrox::gui::scroll_viewer::{ScrollViewer, ScrollViewerBuilder};
use fyrox::gui::stack_panel::StackPanelBuilder;
use fyrox::gui::text::TextMessage;
use fyrox::gui::widget::{WidgetBuilder, WidgetMessage};
use fyrox::gui::wrap_panel::WrapPanelBuilder;
use fyrox::gui::{HorizontalAlignment, Orientation, Thickness, UiNode, UserInterface, VerticalAlignment};

use super::element::{Align, Element, Kind, Layout};
use super::field::Fields;
use super::label::Label;
use super::pin::Pin;
use super::shape::ShapeWidget;
use super::{Shape, Style, WHITE};
use crate::window::draw::canvas::faded;

pub type WidgetHandle = Handle<UiNode>;

/// An element, without its children, and the widget that shows it.
pub struct Mounted {
    pub element: Element,
    pub handle: WidgetHandle,
    /// The widget that holds its children.
    container: WidgetHandle,
    /// The pixels in a unit for which it was set up. It is 0 until it has been.
    density: f32,
    pub children: Vec<Self>,
}

pub struct Mounter<'a> {
    pub ui: &'a mut UserInterface,
    pub fields: &'a mut Fields,
    pub density: f32,
    /// The button or slider that the pointer or the keyboard is on.
    pub lit: Option<WidgetHandle>,
}

impl Mounted {
    /// Itself and all inside it, in order.
    pub fn all(&self) -> Vec<&Self> {
        let (mut all, mut waiting) = (Vec::new(), vec![self]);
        while let Some(next) = waiting.pop() {
            all.push(next);
            waiting.extend(next.children.iter().rev());
        }
        all
    }

    fn can_show(&self, element: &Element) -> bool {
        let own = &self.element;
        discriminant(&own.kind) == discriminant(&element.kind) && own.name == element.name && own.key == element.key
    }
}

impl Mounter<'_> {
    /// Shows an element with an earlier one's widget, which keeps its text, scrolling and hold of the pointer, or else a new one.
    pub fn mount(&mut self, earlier: Option<Mounted>, mut element: Element, is_in_lit: bool) -> Mounted {
        let children = std::mem::take(&mut element.children);
        let mut mounted = earlier.unwrap_or_else(|| self.create(&element));
        let is_lit = is_in_lit || self.lit == Some(mounted.handle);
        if let Some(lit) = element.lit.take().filter(|_| is_lit) {
            element.kind = lit;
        }
        if mounted.density != self.density
            || mounted.element.kind != element.kind
            || mounted.element.layout != element.layout
        {
            self.set_looks(mounted.handle, &element.kind);
            self.set_layout(mounted.handle, &element.layout);
        }
        mounted.density = self.density;
        mounted.element = element;

        let mut unused: Vec<_> = std::mem::take(&mut mounted.children).into_iter().map(Some).collect();
        for child in children {
            let earlier = unused.iter_mut().find_map(|earlier| earlier.take_if(|earlier| earlier.can_show(&child)));
            mounted.children.push(self.mount(earlier, child, is_lit));
        }
        self.adopt_children(&mounted);
        mounted
    }

    fn adopt_children(&mut self, mounted: &Mounted) {
        let handles: Vec<_> = mounted.children.iter().map(|child| child.handle).collect();
        if mounted.element.kind != Kind::Field && self.ui.node(mounted.container).children() != handles {
            self.ui.send(mounted.container, WidgetMessage::ReplaceChildren(handles));
            self.ui.node(mounted.container).invalidate_layout();
            self.ui.node(mounted.container).invalidate_visual();
        }
        // Fyrox looks for the pointer only inside widgets that take it themselves. Those that draw nothing never get it.
        let leads_to_pointer = mounted.children.iter().any(|child| self.ui.node(child.handle).is_hit_test_visible());
        let takes_pointer = mounted.element.takes_pointer || matches!(mounted.element.kind, Kind::Scroll(_));
        self.ui.node_mut(mounted.handle).hit_test_visibility.set_value_silent(takes_pointer || leads_to_pointer);
        if mounted.element.kind == Kind::Row {
            self.set_columns(mounted);
        }
    }

    fn set_columns(&mut self, row: &Mounted) {
        let column =
            |child: &Mounted| if child.element.layout.grows { GridDimension::stretch() } else { GridDimension::auto() };
        let columns: Vec<_> = row.children.iter().map(column).collect();
        let mut has_changed = false;
        for (index, child) in row.children.iter().enumerate() {
            has_changed |= self.ui.node(child.handle).column() != index;
            self.ui.node_mut(child.handle).set_column(index);
        }
        let grid = self.ui.node(row.handle).cast::<Grid>().expect("a row is a grid");
        let height = if row.element.layout.height.is_some() { GridDimension::stretch() } else { GridDimension::auto() };
        for (own, wanted) in [(&grid.columns, columns), (&grid.rows, vec![height])] {
            if has_changed || !own.borrow().iter().map(|old| old.size_mode).eq(wanted.iter().map(|new| new.size_mode)) {
                *own.borrow_mut() = wanted;
                grid.invalidate_layout();
            }
        }
    }

    fn create(&mut self, element: &Element) -> Mounted {
        // Rims and accents reach out of their widgets.
        let widget = WidgetBuilder::new().with_name(&element.name).with_clip_to_bounds(false);
        let context = &mut self.ui.build_ctx();
        let handle: WidgetHandle = match element.kind {
            Kind::Stack => GridBuilder::new(widget).build(context).to_base(),
            Kind::Column => StackPanelBuilder::new(widget).build(context).to_base(),
            Kind::Row => GridBuilder::new(widget).build(context).to_base(),
            Kind::Wrap => {
                WrapPanelBuilder::new(widget).with_orientation(Orientation::Horizontal).build(context).to_base()
            }
            Kind::Button => ButtonBuilder::new(widget).with_back(WidgetHandle::NONE).build(context).to_base(),
            Kind::Pin { .. } => context
                .add(Pin { widget: widget.build(context), at: Vector2::zeros(), anchor: Vector2::zeros() })
                .to_base(),
            Kind::Shape(_) => {
                context.add(ShapeWidget { widget: widget.build(context), shape: Shape::None, density: 1.0 }).to_base()
            }
            Kind::Label(..) => context.add(Label::new(widget.build(context))).to_base(),
            Kind::Field => self.fields.build(self.ui, widget),
            Kind::Scroll(_) => self.create_scroll_viewer(widget),
        };
        let container = self.ui.node(handle).cast::<ScrollViewer>().map_or(handle, |viewer| viewer.content);
        Mounted { element: element.clone(), handle, container, density: 0.0, children: Vec::new() }
    }

    /// Its bar is a thin pill with no arrows, just outside its right side.
    fn create_scroll_viewer(&mut self, widget: WidgetBuilder) -> WidgetHandle {
        let (context, density) = (&mut self.ui.build_ctx(), self.density);
        let mut pill = |strength| {
            let shape = Shape::Rounded(4.0, faded(WHITE, strength));
            context.add(ShapeWidget { widget: WidgetBuilder::new().build(context), shape, density })
        };
        let (track, thumb) = (pill(0.1), pill(0.5));
        let [up, down] =
            [(); 2].map(|()| ButtonBuilder::new(WidgetBuilder::new().with_visibility(false)).build(context));
        let margin = Thickness::right((-8.0 * density).round());
        let bar = WidgetBuilder::new().with_width((7.0 * density).round()).with_margin(margin);
        let bar = bar.with_horizontal_alignment(HorizontalAlignment::Right);
        let bar = ScrollBarBuilder::new(bar.with_visibility(false))
            .with_orientation(Orientation::Vertical)
            .with_body(track.to_base())
            .with_indicator(thumb.to_base())
            .with_decrease(up)
            .with_increase(down)
            .build(context);
        let content = GridBuilder::new(WidgetBuilder::new().with_clip_to_bounds(false)).build(context);
        let viewer = ScrollViewerBuilder::new(widget).with_content(content).with_vertical_scroll_bar(bar);
        let viewer = viewer.with_v_scroll_speed(48.0 * density).build(context);
        let unwanted_bar = self.ui[viewer].h_scroll_bar;
        self.ui[unwanted_bar].set_visibility(false);
        // The grid in it would take all the room that it is offered. Without rows, it is only as large as its content.
        let grid = self.ui[viewer].children()[0];
        self.ui.node_mut(grid).clip_to_bounds.set_value_silent(false);
        self.ui.node(grid).cast::<Grid>().expect("a scroll viewer holds a grid").rows.borrow_mut().clear();
        viewer.to_base()
    }

    fn set_looks(&mut self, handle: WidgetHandle, kind: &Kind) {
        let (node, density) = (self.ui.node_mut(handle), self.density);
        match kind {
            Kind::Shape(shape) if let Some(widget) = node.cast_mut::<ShapeWidget>() => {
                widget.shape = shape.clone();
                widget.density = density;
            }
            Kind::Label(text, style) if let Some(label) = node.cast_mut::<Label>() => {
                let mut style: Style = *style;
                style.size = (style.size * density).round();
                label.set(text, style);
            }
            Kind::Pin { at, anchor } if let Some(pin) = node.cast_mut::<Pin>() => {
                pin.at = (*at * density).to_array().into();
                pin.anchor = anchor.to_array().into();
            }
            Kind::Field => self.ui.send(handle, TextMessage::FontSize((15.0 * density).round().max(1.0).into())),
            _ => {}
        }
    }

    fn set_layout(&mut self, handle: WidgetHandle, layout: &Layout) {
        let density = self.density;
        let pixels =
            |length: Option<f32>, otherwise| length.map_or(otherwise, |length| (length * density).round().max(1.0));
        let [left, top, right, bottom] = layout.margin.map(|side| (side * density).round());
        let node = self.ui.node_mut(handle);
        node.set_width(pixels(layout.width, f32::NAN)).set_height(pixels(layout.height, f32::NAN));
        node.set_max_size(Vector2::new(
            pixels(layout.max_width, f32::INFINITY),
            pixels(layout.max_height, f32::INFINITY),
        ));
        node.set_margin(Thickness { left, top, right, bottom });
        node.set_horizontal_alignment(match layout.align[0] {
            Align::Fill => HorizontalAlignment::Stretch,
            Align::Start => HorizontalAlignment::Left,
            Align::Middle => HorizontalAlignment::Center,
            Align::End => HorizontalAlignment::Right,
        });
        node.set_vertical_alignment(match layout.align[1] {
            Align::Fill => VerticalAlignment::Stretch,
            Align::Start => VerticalAlignment::Top,
            Align::Middle => VerticalAlignment::Center,
            Align::End => VerticalAlignment::Bottom,
        });
        node.invalidate_layout();
        node.invalidate_visual();
    }
}
