//! From the mouse, touches and keys to commands. What the widgets take never reaches the level.

use std::time::{Duration, Instant};

use fyrox::event::{ElementState, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use fyrox::keyboard::ModifiersState;
use glam::{Vec2, vec2};

use super::app::{App, Context};
use super::command::Command;
use super::keys::KeyPress;
use super::pointing::Pointing;
use super::ui::Widgets;
use crate::lattice::Dir;

/// A second press this soon in the same place is the button bouncing.
const BOUNCE: Duration = Duration::from_millis(150);
/// The same, where the first press has changed what is on screen.
const DOUBLE_CLICK: Duration = Duration::from_millis(450);
/// How far a finger moves over a widget before it scrolls, in place of pressing.
const SWIPE: f32 = 12.0;

/// What a press began on.
#[derive(Clone, Copy, PartialEq)]
enum Press {
    Widget,
    /// A finger that has gone on to scroll.
    Swipe,
    Level,
    Bounce,
}

#[derive(Default)]
pub struct Inputs {
    pointer: Option<Vec2>,
    modifiers: ModifiersState,
    press: Option<Press>,
    last_press: Option<(Instant, Vec2, Context)>,
    is_panning: bool,
    finger: Option<u64>,
    /// Which buttons were on screen when a key last went down.
    key_context: Context,
}

/// What input goes to.
pub struct Receivers<'a> {
    pub app: &'a mut App,
    pub widgets: &'a mut Widgets,
}

impl Receivers<'_> {
    fn obey(&mut self, command: Option<Command>) {
        if let Some(command) = command {
            self.app.command(command);
        }
    }
}

impl Inputs {
    pub fn handle(&mut self, event: WindowEvent, density: f32, to: &mut Receivers) {
        let place = |at: fyrox::dpi::PhysicalPosition<f64>| vec2(at.x as f32, at.y as f32) / density;
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::CursorMoved { position, .. } => self.moved(place(position), to),
            WindowEvent::CursorLeft { .. } if self.press.is_none() => self.left(to),
            WindowEvent::Focused(false) => self.cancel(to),
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } if state.is_pressed() => self.pressed(to),
            WindowEvent::MouseInput { button: MouseButton::Left, .. } => self.released(to),
            WindowEvent::MouseInput { state, .. } => self.is_panning = state.is_pressed() && !to.widgets.has_pointer(),
            WindowEvent::MouseWheel { delta, .. } => {
                let lines = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / 40.0,
                };
                match self.pointer {
                    Some(_) if to.widgets.has_pointer() => to.widgets.turn_wheel(lines),
                    Some(at) => to.app.point(Pointing::Zoom(at, 1.12_f32.powf(lines))),
                    None => {}
                }
            }
            // Only the first finger counts.
            WindowEvent::Touch(touch) if *self.finger.get_or_insert(touch.id) == touch.id => {
                self.moved(place(touch.location), to);
                match touch.phase {
                    TouchPhase::Started => self.pressed(to),
                    TouchPhase::Moved => {}
                    TouchPhase::Ended => self.released(to),
                    TouchPhase::Cancelled => self.cancel(to),
                }
                if matches!(touch.phase, TouchPhase::Ended | TouchPhase::Cancelled) {
                    self.finger = None;
                    self.left(to);
                }
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state == ElementState::Pressed => {
                self.key(&KeyPress::new(&event, self.modifiers), to)
            }
            _ => {}
        }
    }

    fn left(&mut self, to: &mut Receivers) {
        self.pointer = None;
        to.widgets.move_pointer(None);
        to.app.point(Pointing::Away);
    }

    fn cancel(&mut self, to: &mut Receivers) {
        if self.press.take() == Some(Press::Widget) {
            to.widgets.release();
        }
        self.is_panning = false;
        to.app.point(Pointing::Cancel);
    }

    fn moved(&mut self, at: Vec2, to: &mut Receivers) {
        let before = self.pointer.replace(at).unwrap_or(at);
        if self.press == Some(Press::Swipe) {
            return to.widgets.swipe(at.y - before.y);
        }
        let slid = to.widgets.move_pointer(Some(at));
        let has_swiped =
            self.finger.is_some() && self.last_press.is_some_and(|(_, from, _)| (at.y - from.y).abs() > SWIPE);
        match self.press {
            _ if self.is_panning => to.app.point(Pointing::Pan(at - before, self.modifiers.shift_key())),
            Some(Press::Widget) if slid.is_none() && has_swiped => {
                to.widgets.release();
                self.press = Some(Press::Swipe);
            }
            Some(Press::Widget) => to.obey(slid),
            Some(Press::Level) => to.app.point(Pointing::Move(at)),
            None if !to.widgets.has_pointer() => to.app.point(Pointing::Move(at)),
            _ => to.app.point(Pointing::Away),
        }
    }

    fn pressed(&mut self, to: &mut Receivers) {
        let (Some(at), context) = (self.pointer, to.app.context()) else { return };
        let is_bounce = self.last_press.is_some_and(|(when, place, before)| {
            place.distance(at) < 6.0 && when.elapsed() < if before == context { BOUNCE } else { DOUBLE_CLICK }
        });
        // A double click in a field selects a word.
        if is_bounce && !to.widgets.is_pointer_on_field() {
            self.press = Some(Press::Bounce);
            return;
        }
        self.last_press = Some((Instant::now(), at, context));
        if to.widgets.has_pointer() {
            self.press = Some(Press::Widget);
            let slid = to.widgets.press();
            to.obey(slid);
        } else {
            self.press = Some(Press::Level);
            to.app.point(Pointing::Press(at, self.modifiers.shift_key()));
        }
    }

    fn released(&mut self, to: &mut Receivers) {
        match (self.press.take(), self.pointer) {
            (Some(Press::Level), Some(at)) => to.app.point(Pointing::Release(at)),
            (Some(Press::Widget), _) => {
                let clicked = to.widgets.release();
                to.obey(clicked);
            }
            _ => {}
        }
    }

    fn key(&mut self, key: &KeyPress, to: &mut Receivers) {
        if let Some(entered) = to.widgets.type_key(key) {
            return to.obey(entered);
        }
        let context = to.app.context();
        let Some(command) = Command::of_key(key, to.app.is_building()) else { return };
        if !key.is_repeat {
            self.key_context = context;
        } else if !command.repeats() || self.key_context != context {
            // A key that is still held from walking must not wander among a dialog's buttons.
            return;
        }
        match (command, to.widgets.focused()) {
            (command, _) if !context.has_focus() => to.app.command(command),
            (Command::Step(way @ (Dir::PosX | Dir::NegX)), Some(slider)) if let Some(share) = slider.share() => {
                to.app.command(slider.with_share(share + 0.05 * way.vector().x as f32));
            }
            (Command::Step(way @ (Dir::PosZ | Dir::NegZ)), _) => to.widgets.move_focus_down(way.vector().z as isize),
            (Command::Step(way), _) => to.widgets.move_focus(if way.is_positive() { 1 } else { -1 }),
            (Command::Select(by), _) => to.widgets.move_focus(by),
            (Command::Nudge(_), focused) => to.obey(focused.or_else(|| to.widgets.first_command())),
            (command, _) => to.app.command(command),
        }
    }
}
