//! The fyrox-ui widgets on screen, and what the pointer and the keyboard do to them.

use fyrox::core::algebra::Vector2;
use fyrox::graph::SceneGraph;
use fyrox::gui::button::ButtonMessage;
use fyrox::gui::message::{ButtonState, KeyCode, MessageDirection, MouseButton, OsEvent};
use fyrox::gui::scroll_viewer::{ScrollViewer, ScrollViewerMessage};
use fyrox::gui::text_box::TextBox;
use fyrox::gui::widget::WidgetMessage;
use fyrox::gui::{UiUpdateSwitches, UserInterface};
use fyrox::window::{CursorIcon, Window};
use glam::{Vec2, vec2};

use super::clipboard::Clipboard;
use super::element::Kind;
use super::field::{Fields, Typed};
use super::mount::{Mounted, Mounter, WidgetHandle};
use super::shape::{SLIDER_INSET, area_of};
use super::{Element, Scrolled, Style, Ui, WHITE, paint, stock};
use crate::maps::FxHashMap;
use crate::window::command::Command;
use crate::window::draw::canvas::{Area, Canvas};
use crate::window::keys::KeyPress;

/// Scroll bars answer a layout with messages that change it again, but not more often than this.
const LAYOUT_ROUNDS: usize = 6;

pub struct Widgets {
    ui: UserInterface,
    root: Option<Mounted>,
    fields: Fields,
    clipboard: Clipboard,
    /// Pixels in one unit.
    density: f32,
    pixels: Vec2,
    /// In pixels.
    pointer: Option<Vec2>,
    /// The slider that the pointer holds.
    held: Option<WidgetHandle>,
    /// The button or slider that the keyboard is on.
    focus: Option<WidgetHandle>,
    first_for_keys: usize,
    /// The reason for which each scrolling widget last scrolled by itself.
    scroll_reasons: FxHashMap<WidgetHandle, usize>,
    clock: std::time::Instant,
}

impl Widgets {
    /// The slow part of [`Self::new`], which needs no window.
    pub fn prepare() -> UserInterface {
        UserInterface::new(Vector2::repeat(1.0))
    }

    pub fn new(ui: UserInterface, window: &Window) -> Self {
        Self {
            ui,
            root: None,
            fields: Fields::default(),
            clipboard: Clipboard::of(window),
            density: 1.0,
            pixels: Vec2::ONE,
            pointer: None,
            held: None,
            focus: None,
            first_for_keys: 0,
            scroll_reasons: FxHashMap::default(),
            clock: std::time::Instant::now(),
        }
    }

    fn all(&self) -> Vec<&Mounted> {
        self.root.iter().flat_map(Mounted::all).collect()
    }

    fn for_keys(&self) -> impl Iterator<Item = &Mounted> {
        self.root.iter().flat_map(|root| &root.children).skip(self.first_for_keys).flat_map(Mounted::all)
    }

    fn find(&self, handle: WidgetHandle) -> Option<&Element> {
        self.all().into_iter().find(|mounted| mounted.handle == handle).map(|mounted| &mounted.element)
    }

    /// In pixels.
    fn bounds(&self, handle: WidgetHandle) -> Area {
        area_of(self.ui.node(handle).screen_bounds())
    }

    /// A widget, its parent, and so on.
    fn lineage(&self, handle: WidgetHandle) -> impl Iterator<Item = WidgetHandle> {
        let is_there = |handle: &WidgetHandle| self.ui.is_valid_handle(*handle);
        std::iter::successors(Some(handle).filter(is_there), move |inner| {
            Some(self.ui.node(*inner).parent()).filter(is_there)
        })
    }

    fn under_pointer(&self) -> Option<WidgetHandle> {
        self.pointer.map(|at| self.ui.hit_test(at.to_array().into())).filter(|handle| handle.is_some())
    }

    /// The button or slider under the pointer.
    fn hovered(&self) -> Option<WidgetHandle> {
        self.lineage(self.under_pointer()?)
            .find(|handle| self.find(*handle).is_some_and(|element| element.command.is_some()))
    }

    fn lit(&self) -> Option<WidgetHandle> {
        self.focus.or_else(|| self.hovered())
    }

    fn field(&self) -> Option<WidgetHandle> {
        self.for_keys().filter(|mounted| mounted.element.kind == Kind::Field).last().map(|mounted| mounted.handle)
    }

    fn scroll_offset(&self, handle: WidgetHandle) -> Option<f32> {
        Some(*self.ui[self.ui.node(handle).cast::<ScrollViewer>()?.v_scroll_bar].value)
    }

    /// The scrolling widget that another is in, and its offset.
    fn scrolling_around(&self, handle: WidgetHandle) -> Option<(WidgetHandle, f32)> {
        self.lineage(handle).find_map(|outer| Some((outer, self.scroll_offset(outer)?)))
    }

    /// Begins a frame's description, for a window of so many pixels.
    pub fn describe(&mut self, pixels: Vec2, density: f32) -> Ui {
        let scrolled = |mounted: &Mounted| {
            let (offset, reason) =
                (self.scroll_offset(mounted.handle)? / density, self.scroll_reasons.get(&mounted.handle).copied());
            Some((mounted.element.name.clone(), Scrolled { offset, reason }))
        };
        let scrolled = self.all().into_iter().filter_map(scrolled).collect();
        self.pixels = pixels;
        self.density = density;
        Ui {
            canvas: Canvas::new(1.0 / density),
            size: pixels / density,
            elements: Vec::new(),
            first_for_keys: 0,
            scrolled,
        }
    }

    /// Brings the widgets in line with a description. Returns its canvas, and whether they would now be described otherwise.
    pub fn show(&mut self, mut description: Ui) -> (Canvas, bool) {
        let lit = self.lit();
        if let Some((handle, tip)) = lit.and_then(|handle| Some((handle, self.find(handle)?.tip.clone()?))) {
            let centre = self.bounds(handle).centre() / self.density;
            let is_low = centre.y > description.size.y / 2.0;
            let at = centre + Vec2::Y * if is_low { -27.0 } else { 27.0 };
            description.pin(
                stock::note(&tip, 300.0, Style::new(13.0, WHITE)).named("tip"),
                at,
                vec2(0.5, f32::from(is_low)),
            );
        }
        let screen = Element::stack().size(description.size).children(description.elements);
        let mut mounter = Mounter { ui: &mut self.ui, fields: &mut self.fields, density: self.density, lit };
        self.root = Some(mounter.mount(self.root.take(), screen, false));
        self.first_for_keys = description.first_for_keys;
        self.focus = self.focus.filter(|focus| self.for_keys().any(|mounted| mounted.handle == *focus));
        self.lay_out();
        // A text box panics if its caret is moved before it has been laid out.
        if self.give_keys_to_field() | self.obey_scrolls() {
            self.lay_out();
        }
        (description.canvas, self.lit() != lit)
    }

    /// Returns whether there is a field that did not have them.
    fn give_keys_to_field(&mut self) -> bool {
        let lacks_keys =
            |field: &WidgetHandle| self.ui.node(*field).cast::<TextBox>().is_some_and(|text| !text.has_focus);
        let Some(field) = self.field().filter(lacks_keys) else { return false };
        self.ui.send(field, WidgetMessage::Focus);
        self.handle_messages();
        // Fyrox selects all the text, which the next key would replace.
        self.ui.post(field, WidgetMessage::KeyDown(KeyCode::End));
        true
    }

    fn lay_out(&mut self) {
        let size = self.pixels.to_array().into();
        self.handle_messages();
        for _ in 0..LAYOUT_ROUNDS {
            self.ui.update_layout(size);
            if self.handle_messages().0 == 0 {
                break;
            }
        }
        let seconds = std::mem::replace(&mut self.clock, std::time::Instant::now()).elapsed().as_secs_f32();
        self.ui.update(size, seconds, &UiUpdateSwitches::default());
    }

    /// Returns whether any widget was asked to scroll.
    fn obey_scrolls(&mut self) -> bool {
        let (mut reasons, mut has_scrolled) = (FxHashMap::default(), false);
        for mounted in self.all() {
            let Kind::Scroll(Some(to)) = mounted.element.kind else { continue };
            if self.scroll_reasons.get(&mounted.handle) != Some(&to.reason) {
                self.ui.send(mounted.handle, ScrollViewerMessage::VerticalScroll(to.offset * self.density));
                has_scrolled = true;
            }
            reasons.insert(mounted.handle, to.reason);
        }
        self.scroll_reasons = reasons;
        has_scrolled
    }

    /// Returns how many there were, and what a button among them has asked for.
    fn handle_messages(&mut self) -> (usize, Option<Command>) {
        let (mut count, mut command) = (0, None);
        while let Some(message) = self.ui.poll_message() {
            count += 1;
            if message.data() == Some(&ButtonMessage::Click) && message.direction() == MessageDirection::FromWidget {
                command = self.find(message.destination()).and_then(|element| element.command.clone());
            }
        }
        (count, command)
    }

    fn send(&mut self, event: &OsEvent) -> Option<Command> {
        self.ui.process_os_event(event);
        self.handle_messages().1
    }

    /// In the window's pixels.
    pub fn canvas(&self) -> Canvas {
        paint::canvas_of(&self.ui.drawing_context)
    }

    /// The pointer's shape, if it is over a widget.
    pub fn cursor(&self) -> Option<CursorIcon> {
        self.has_pointer().then(|| match self.hovered() {
            Some(_) => CursorIcon::Pointer,
            None if self.is_pointer_on_field() => CursorIcon::Text,
            None => CursorIcon::Default,
        })
    }

    pub fn has_pointer(&self) -> bool {
        self.under_pointer().is_some()
    }

    /// `at` is in units. Returns what a slider that is held asks for.
    pub fn move_pointer(&mut self, at: Option<Vec2>) -> Option<Command> {
        let at = at.map(|at| at * self.density);
        if std::mem::replace(&mut self.pointer, at) != at && at.is_some() {
            self.focus = None;
        }
        self.send(&OsEvent::CursorMoved { position: at.unwrap_or(Vec2::NEG_ONE).to_array().into() });
        self.slide()
    }

    fn slide(&self) -> Option<Command> {
        let command = self.find(self.held?)?.command.clone()?;
        let track = self.bounds(self.held?).grown(-SLIDER_INSET * self.density);
        Some(command.with_share((self.pointer?.x - track.min.x) / track.size().x.max(1.0)))
    }

    pub fn press(&mut self) -> Option<Command> {
        self.held = self
            .hovered()
            .filter(|handle| self.find(*handle).and_then(|slider| slider.command.as_ref()?.share()).is_some());
        self.send(&OsEvent::MouseInput { button: MouseButton::Left, state: ButtonState::Pressed });
        if let Some(slider) = self.held {
            self.ui.capture_mouse(slider);
        }
        self.slide()
    }

    pub fn release(&mut self) -> Option<Command> {
        self.held = None;
        let was_pressed = self.ui.captured_node().is_some();
        let command = self.send(&OsEvent::MouseInput { button: MouseButton::Left, state: ButtonState::Released });
        self.ui.release_mouse_capture();
        // Fyrox clicks a button on which the pointer is let go, wherever it was pressed.
        command.filter(|_| was_pressed)
    }

    pub fn is_pointer_on_field(&self) -> bool {
        self.field().is_some() && self.under_pointer() == self.field()
    }

    /// Scrolls what is under the pointer along with a finger that has moved down by so many units.
    pub fn swipe(&mut self, units: f32) {
        if let Some((viewer, offset)) = self.under_pointer().and_then(|under| self.scrolling_around(under)) {
            self.ui.send(viewer, ScrollViewerMessage::VerticalScroll(offset - units * self.density));
            self.handle_messages();
        }
    }

    pub fn turn_wheel(&mut self, lines: f32) {
        self.send(&OsEvent::KeyboardModifiers(Default::default()));
        self.send(&OsEvent::CursorMoved { position: self.ui.cursor_position() });
        self.send(&OsEvent::MouseWheel(0.0, lines));
    }

    /// Gives a key to the field that is open. There is nothing if there is none, or the key is not for typing.
    pub fn type_key(&mut self, key: &KeyPress) -> Option<Option<Command>> {
        let field = self.field()?;
        let typed = self.fields.press(&mut self.ui, field, key, &mut self.clipboard);
        self.handle_messages();
        self.send(&OsEvent::KeyboardModifiers(Default::default()));
        match typed {
            Typed::Nothing => None,
            Typed::Edit => Some(None),
            Typed::Line(line) => Some(Some(Command::Enter(line))),
        }
    }

    fn focusable(&self) -> Vec<&Mounted> {
        self.for_keys().filter(|mounted| mounted.element.command.is_some()).collect()
    }

    /// What the button or slider asks for that is lit, and that the keyboard can reach.
    pub fn focused(&self) -> Option<Command> {
        self.focusable().into_iter().find(|mounted| Some(mounted.handle) == self.lit())?.element.command.clone()
    }

    pub fn first_command(&self) -> Option<Command> {
        self.focusable().first()?.element.command.clone()
    }

    /// Moves the keyboard to the nearest button or slider in the row below or above or, with none, round to the other end.
    pub fn move_focus_down(&mut self, by: isize) {
        let Some(from) = self.focus.map(|focus| self.bounds(focus).centre()) else { return self.move_focus(by) };
        let all = self.focusable();
        let at = all.iter().position(|mounted| Some(mounted.handle) == self.focus).unwrap_or_default();
        let way_to = |index: usize| (self.bounds(all[index].handle).centre() - from) * by as f32;
        // Going by the order keeps to a list until its end, wherever its hidden rows lie.
        let onward =
            std::iter::successors(Some(at), |index| index.checked_add_signed(by).filter(|next| *next < all.len()));
        let mut later = onward.skip_while(|index| way_to(*index).y.abs() < 1.0).peekable();
        let height = later.peek().map_or(0.0, |first| way_to(*first).y);
        let row = later.take_while(|index| (way_to(*index).y - height).abs() < 1.0);
        let nearest = row.min_by_key(|index| way_to(*index).x.abs() as u32);
        self.move_focus(nearest.map_or(by, |index| index as isize - at as isize));
    }

    /// Moves the keyboard on by so many buttons and sliders, and scrolls it into sight.
    pub fn move_focus(&mut self, by: isize) {
        let all = self.focusable();
        let from =
            all.iter().position(|mounted| Some(mounted.handle) == self.focus).map_or(-by.max(0), |at| at as isize);
        let Some(index) = (from + by).checked_rem_euclid(all.len() as isize) else { return };
        let focus = all[index as usize].handle;
        self.focus = Some(focus);
        let Some((viewer, offset)) = self.scrolling_around(focus) else { return };
        let (wanted, seen) = (self.bounds(focus).grown(6.0 * self.density), self.bounds(viewer));
        let by = (wanted.max.y - seen.max.y).max(0.0).min(wanted.min.y - seen.min.y);
        self.ui.send(viewer, ScrollViewerMessage::VerticalScroll(offset + by));
        self.handle_messages();
    }

    /// Each widget that has a name and is in sight: its text, and the pixels of it that show.
    pub fn report(&self) -> serde_json::Value {
        let text_of = |mounted: &Mounted| match &mounted.element.kind {
            Kind::Label(text, _) => Some(text.clone()),
            _ => self.ui.node(mounted.handle).cast::<TextBox>().map(TextBox::text),
        };
        let entry = |mounted: &Mounted| {
            let node = self.ui.node(mounted.handle);
            let seen = area_of(*node.screen_bounds().clip_by(node.clip_bounds()).as_ref()?);
            let text: Vec<_> = mounted.all().into_iter().filter_map(text_of).collect();
            let entry = serde_json::json!({ "name": mounted.element.name, "text": text.join("\n"), "min": seen.min, "max": seen.max });
            seen.size().cmpgt(Vec2::ZERO).all().then_some(entry)
        };
        self.all().into_iter().filter(|mounted| !mounted.element.name.is_empty()).filter_map(entry).collect()
    }
}
