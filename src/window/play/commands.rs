//! What a level's session does with the pointer, typed text and commands.

use glam::vec2;

use super::hand::Reach;
use super::{Session, tap_buttons};
use crate::script::TweakValue;
use crate::sim::Grip;
use crate::window::build::Builder;
use crate::window::command::Command;
use crate::window::pointing::Pointing;
use crate::window::services::Services;
use crate::window::ui::GOLD;

impl Session {
    pub fn point(&mut self, pointing: Pointing, services: &mut Services) {
        if self.is_reading() && self.builder.is_none() && matches!(pointing, Pointing::Press(..)) {
            return self.pass(1);
        }
        let Some(game) = &mut self.live.game else { return };
        match (pointing, &mut self.builder) {
            (Pointing::Zoom(at, by), _) => self.viewer.zoom(at, by),
            (Pointing::Pan(by, true), Some(_)) => self.viewer.roam.orbit += by.x / 150.0,
            (Pointing::Pan(by, _), _) => self.viewer.roam.pan += by * vec2(-1.0, 1.0) / self.viewer.view.scale,
            (_, Some(builder)) => {
                let edits = builder.point(pointing, &game.sim(), &self.viewer);
                self.build(edits, services);
            }
            _ if self.playback.is_some() => {}
            _ => {
                let reach = &mut Reach { game, viewer: &mut self.viewer, audio: &services.audio };
                match pointing {
                    Pointing::Move(at) => self.hand.move_to(reach, at),
                    Pointing::Press(at, _) => self.hand.press(reach, at),
                    Pointing::Release(at) => self.hand.release(reach, at),
                    Pointing::Cancel => self.hand.let_go(reach),
                    _ => self.hand.pointer = None,
                }
            }
        }
    }

    /// Takes a line that has been typed: a name that build mode has asked for, or else code for the console.
    fn enter(&mut self, line: &str, services: &mut Services) {
        let Some(game) = &mut self.live.game else { return };
        if let Some(builder) = self.builder.as_mut().filter(|builder| builder.is_asking()) {
            let edits = builder.answer(line, &game.sim());
            return self.build(edits, services);
        }
        self.messages.log(&format!("> {line}"), GOLD);
        self.messages.clear_fault();
        game.eval(line);
    }

    pub fn is_building(&self) -> bool {
        self.builder.is_some()
    }

    pub fn has_something_open(&self) -> bool {
        self.panels.console || self.builder.is_some() || self.panels.tweaks || self.hand.selected.is_some()
    }

    pub fn command(&mut self, command: Command, services: &mut Services) {
        match command {
            Command::Back if self.panels.console => self.panels.console = false,
            Command::Back if self.panels.tweaks => self.panels.tweaks = false,
            Command::Back if self.builder.as_mut().is_some_and(Builder::back) => {}
            Command::Back | Command::Build if self.builder.is_some() => self.leave_building(),
            Command::Back => self.hand.selected = None,
            Command::Console => self.panels.console ^= true,
            Command::Enter(line) => self.enter(&line, services),
            Command::Tweaks => self.panels.tweaks ^= true,
            Command::Overlay => {
                self.panels.overlay ^= true;
                self.advisor.renew_verdict(self.panels.overlay);
            }
            Command::Freeze => self.clock.is_frozen ^= true,
            Command::SlowMotion => self.clock.is_slow ^= true,
            Command::SingleStep => {
                self.clock.is_frozen = true;
                self.pass(1);
            }
            Command::Zoom(by) => self.viewer.zoom(self.viewer.view.size / 2.0, by),
            Command::ResetView => {
                if let Some(game) = self.live.game.as_ref().filter(|_| self.builder.is_some()) {
                    self.viewer.reset(&game.sim(), true);
                }
                self.reset_view();
            }
            _ if self.playback.is_some() => {}
            Command::Save => {
                self.save();
                self.messages.notice(if self.builder.is_some() {
                    "every edit is saved as it is made"
                } else {
                    "your place is saved as you play"
                });
            }
            Command::Record => self.record(None).unwrap_or_else(|fault| self.messages.fault(&fault)),
            Command::Tweak(index, share) => self.tweak(
                index,
                |tweak| TweakValue::Number(tweak.snap(tweak.min + (tweak.max - tweak.min) * f64::from(share))),
                services,
            ),
            Command::Switch(index, on) => self.tweak(index, |_| TweakValue::Switch(on), services),
            Command::WriteTweak(index) => self.write_tweak(index, services),
            Command::Room(by) => self.jump(by),
            Command::Build => self.enter_building(services),
            command if self.builder.is_some() => self.build_command(&command, services),
            Command::GoOn | Command::Nudge(_) if self.is_reading() => self.pass(1),
            Command::Step(_) if self.is_reading() => {}
            command => self.play_command(&command, services),
        }
    }

    /// It is for modders, so it takes the overlay or build mode.
    fn jump(&mut self, by: isize) {
        let Some(game) = self.live.game.as_mut().filter(|_| self.panels.overlay || self.builder.is_some()) else {
            return;
        };
        let (scene, room) = (game.sim().world().scene.clone(), game.sim().state().room as isize);
        let next = (room - 1 + by).checked_rem_euclid(scene.rooms.len() as isize - 1).map_or(0, |next| next + 1);
        game.jump_to_room(scene.rooms.name(next as usize)).unwrap_or_else(|why| self.messages.notice(&why));
    }

    fn tweak(&mut self, index: usize, value: impl Fn(&crate::script::Tweak) -> TweakValue, services: &mut Services) {
        let Some(game) = &mut self.live.game else { return };
        let tweak = game.script().tweaks().get(index).cloned().filter(|tweak| value(tweak) != tweak.value);
        if tweak.is_some_and(|tweak| game.tweak(&tweak.name, value(&tweak)).is_ok()) {
            self.reloaded(services);
        }
    }

    fn play_command(&mut self, command: &Command, services: &Services) {
        let Some(game) = &mut self.live.game else { return };
        let choices = self.hand.selected.map(|control| game.sim().world().controls[control].clone());
        let choices = choices.filter(|control| control.grip == Grip::Tap).map_or(1, |control| control.values.len());
        let reach = &mut Reach { game, viewer: &mut self.viewer, audio: &services.audio };
        match *command {
            Command::Skip => reach.game.skip(),
            Command::Undo => reach.game.undo(),
            Command::Redo => reach.game.redo(),
            Command::Restart => reach.game.restart(),
            Command::Hint => {
                self.advisor.ask_for_hint(reach.game, &services.wake);
                self.messages.say("Thinking…", 60.0);
            }
            Command::Use { control, value } => self.hand.operate(reach, control, value),
            Command::Select(by) => self.hand.select(reach.game, by),
            // The arrows choose among a tap control's values.
            Command::Step(way)
                if choices > 1 && !tap_buttons::all(&reach.game.sim(), self.hand.selected).is_empty() =>
            {
                self.hand.tap_value = (self.hand.tap_value + if way.is_positive() { 1 } else { choices - 1 }) % choices;
            }
            Command::Step(way) => self.hand.step(reach, way),
            Command::Nudge(by) => self.hand.nudge(reach, by, self.hand.tap_value % choices),
            _ => {}
        }
    }
}
