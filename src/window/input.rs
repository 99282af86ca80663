//! From the mouse, touches and keys to commands. What the HUD takes never reaches the level.

use std::time::{Duration, Instant};

use fyrox::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use fyrox::keyboard::{Key, ModifiersState};
use fyrox::window::CursorIcon;
use glam::{Vec2, vec2};

use super::app::{App, Context};
use super::command::Command;
use super::pointing::Pointing;
use super::ui::Hot;
use crate::lattice::Dir;

/// A second press this soon in the same place is the button bouncing.
const BOUNCE: Duration = Duration::from_millis(150);
/// The same, where the first press has changed what is on screen.
const DOUBLE_CLICK: Duration = Duration::from_millis(450);

/// What a press began on.
enum Press {
    Hud(Hot),
    Level,
    Bounce,
}

#[derive(Default)]
pub struct Inputs {
    pub pointer: Option<Vec2>,
    pub focus: Option<usize>,
    hots: Vec<Hot>,
    context: Context,
    modifiers: ModifiersState,
    press: Option<Press>,
    last_press: Option<(Instant, Vec2, Context)>,
    is_panning: bool,
    finger: Option<u64>,
    /// Which buttons were on screen when a key last went down.
    key_context: Context,
}

impl Inputs {
    /// Takes a frame's hot places, and returns whether the focus has moved.
    pub fn renew(&mut self, hots: Vec<Hot>, context: Context) -> bool {
        self.hots = hots;
        std::mem::replace(&mut self.context, context) != context && self.focus.take().is_some()
    }

    fn hot(&self) -> Option<&Hot> {
        self.hots.iter().rev().find(|hot| self.pointer.is_some_and(|at| hot.area.contains(at)))
    }

    pub fn cursor(&self, app: &App) -> CursorIcon {
        match self.hot() {
            Some(hot) if hot.command.is_some() => CursorIcon::Pointer,
            Some(_) => CursorIcon::Default,
            None => app.cursor(),
        }
    }

    pub fn handle(&mut self, event: WindowEvent, density: f32, app: &mut App) {
        let place = |at: fyrox::dpi::PhysicalPosition<f64>| vec2(at.x as f32, at.y as f32) / density;
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::CursorMoved { position, .. } => self.moved(place(position), app),
            WindowEvent::CursorLeft { .. } if self.press.is_none() => self.left(app),
            WindowEvent::Focused(false) => self.cancel(app),
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => self.button(state.is_pressed(), app),
            WindowEvent::MouseInput { state, .. } => self.is_panning = state.is_pressed() && self.hot().is_none(),
            WindowEvent::MouseWheel { delta, .. } => {
                let lines = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / 40.0,
                };
                if let Some(at) = self.pointer.filter(|_| self.hot().is_none()) {
                    app.point(Pointing::Zoom(at, 1.12_f32.powf(lines)));
                }
            }
            // Only the first finger counts.
            WindowEvent::Touch(touch) if *self.finger.get_or_insert(touch.id) == touch.id => {
                self.moved(place(touch.location), app);
                match touch.phase {
                    TouchPhase::Started => self.button(true, app),
                    TouchPhase::Moved => {}
                    TouchPhase::Ended => self.button(false, app),
                    TouchPhase::Cancelled => self.cancel(app),
                }
                if matches!(touch.phase, TouchPhase::Ended | TouchPhase::Cancelled) {
                    self.finger = None;
                    self.left(app);
                }
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if event.state == ElementState::Pressed => {
                self.key(&event, app)
            }
            _ => {}
        }
    }

    fn left(&mut self, app: &mut App) {
        self.pointer = None;
        app.point(Pointing::Away);
    }

    fn cancel(&mut self, app: &mut App) {
        (self.press, self.is_panning) = (None, false);
        app.point(Pointing::Cancel);
    }

    fn moved(&mut self, at: Vec2, app: &mut App) {
        let before = self.pointer.replace(at).unwrap_or(at);
        self.focus.take_if(|_| at != before);
        match &self.press {
            _ if self.is_panning => app.point(Pointing::Pan(at - before, self.modifiers.shift_key())),
            Some(Press::Hud(Hot { area, command: Some(slider) })) if slider.share().is_some() => {
                app.command(slider.clone().with_share((at.x - area.min.x) / area.size().x));
            }
            Some(Press::Level) => app.point(Pointing::Move(at)),
            None if self.hot().is_none() => app.point(Pointing::Move(at)),
            _ => app.point(Pointing::Away),
        }
    }

    fn button(&mut self, is_down: bool, app: &mut App) {
        let Some(at) = self.pointer else { return };
        if is_down {
            let is_bounce = self.last_press.is_some_and(|(when, place, context)| {
                place.distance(at) < 6.0
                    && when.elapsed() < if context == app.context() { BOUNCE } else { DOUBLE_CLICK }
            });
            self.press =
                Some(if is_bounce { Press::Bounce } else { self.hot().cloned().map_or(Press::Level, Press::Hud) });
            if !is_bounce {
                self.last_press = Some((Instant::now(), at, app.context()));
            }
            match self.press {
                Some(Press::Level) => app.point(Pointing::Press(at, self.modifiers.shift_key())),
                _ => self.moved(at, app),
            }
            return;
        }
        match self.press.take() {
            Some(Press::Level) => app.point(Pointing::Release(at)),
            Some(Press::Hud(Hot { area, command: Some(command) }))
                if area.contains(at) && command.share().is_none() =>
            {
                app.command(command)
            }
            _ => {}
        }
    }

    fn key(&mut self, event: &KeyEvent, app: &mut App) {
        if app.type_key(event) {
            return;
        }
        // On a layout without Latin letters, a key means what it does on an English one.
        let by_place = || {
            format!("{:?}", event.physical_key)
                .strip_prefix("Code(Key")
                .map(|letter| Key::Character(letter[..1].into()))
        };
        let is_foreign = event.logical_key.to_text().is_some_and(|text| !text.is_ascii());
        let key = by_place().filter(|_| is_foreign).unwrap_or_else(|| event.logical_key.clone());
        let Some(command) = app.build_key(&key).or_else(|| Command::of_key(&key, self.modifiers)) else { return };
        let repeats = matches!(
            command,
            Command::Step(_)
                | Command::Select(_)
                | Command::Undo
                | Command::Redo
                | Command::SingleStep
                | Command::Zoom(_)
        );
        if !event.repeat {
            self.key_context = app.context();
        } else if !repeats || self.key_context != app.context() {
            // A key that is still held from walking must not wander among a dialog's buttons.
            return;
        }
        let focused = self.focus.and_then(|focus| self.hots.get(focus)?.command.clone());
        match (command, focused) {
            (command, _) if !app.context().has_focus() => app.command(command),
            (Command::Step(way @ (Dir::PosX | Dir::NegX)), Some(slider)) if let Some(share) = slider.share() => {
                app.command(slider.with_share(share + 0.05 * way.vector().x as f32));
            }
            (Command::Step(way), _) => self.move_focus(if way.is_positive() { 1 } else { -1 }),
            (Command::Select(by), _) => self.move_focus(by),
            (Command::Nudge(_), focused) => focused
                .or_else(|| self.hots.iter().find_map(|hot| hot.command.clone()))
                .into_iter()
                .for_each(|command| app.command(command)),
            (command, _) => app.command(command),
        }
    }

    fn move_focus(&mut self, by: isize) {
        let (count, from) = (self.hots.len() as isize, self.focus.map_or(-by.max(0), |focus| focus as isize));
        let mut around = (1..=count).map(|step| (from + by * step).rem_euclid(count) as usize);
        self.focus = around.find(|index| self.hots[*index].command.is_some());
    }
}
