//! A level's session in build mode.

use glam::Vec2;

use super::Session;
use crate::window::build::{Builder, Change, Choice};
use crate::window::command::Command;
use crate::window::draw::viewer::Roam;
use crate::window::pointing::Pointing;
use crate::window::services::Services;

impl Session {
    pub(super) fn enter_building(&mut self, services: &mut Services) {
        self.point(Pointing::Cancel, services);
        match self.live.game.as_ref().map(Builder::new) {
            Some(Ok(builder)) => {
                self.builder = Some(builder);
                self.advisor.renew_verdict(true);
                self.hand.pointer = None;
                self.hand.selected = None;
                self.reset_view();
            }
            Some(Err(why)) => self.messages.notice(&why),
            None => {}
        }
    }

    /// Shows the whole level, clear of build mode's panel.
    pub(super) fn reset_view(&mut self) {
        let (panel, view) =
            (Vec2::X * if self.builder.is_some() { Builder::PANEL_WIDTH } else { 0.0 }, self.viewer.view);
        let [whole, beside] = [view.size, view.size - panel].map(|size| self.viewer.extent.fit(size).scale);
        self.viewer.roam = Roam { pan: -panel / 2.0 / beside, zoom: beside / whole, orbit: 0.0 };
    }

    pub(super) fn leave_building(&mut self) {
        (self.builder, self.viewer.roam) = (None, Default::default());
        self.live.game.iter().for_each(|game| self.viewer.reset(&game.sim(), true));
    }

    pub(super) fn build_command(&mut self, command: &Command, services: &mut Services) {
        let (Some(builder), Some(game)) = (&mut self.builder, &self.live.game) else { return };
        match *command {
            Command::Undo | Command::Redo => match self.edits.travel(*command == Command::Undo) {
                Ok(()) => {
                    builder.drop_selection();
                    self.rebuilt(services);
                }
                Err(fault) => self.messages.notice(&fault.message),
            },
            Command::Choose(Choice::Orbit(by)) => self.viewer.roam.orbit += by as f32 * std::f32::consts::PI / 12.0,
            Command::Step(way) => {
                self.viewer.roam.pan +=
                    [Vec2::X, Vec2::NEG_X, Vec2::ZERO, Vec2::ZERO, Vec2::NEG_Y, Vec2::Y][way as usize]
            }
            Command::Choose(choice) => {
                let edits = builder.choose(choice, &game.sim());
                self.build(edits, services);
            }
            _ => {}
        }
    }

    pub(super) fn write_tweak(&mut self, index: usize, services: &mut Services) {
        let Some(game) = &self.live.game else { return };
        let Some(tweak) = game.script().tweaks().get(index).cloned() else { return };
        match self.edits.write_tweak(game, &tweak) {
            Ok(()) => {
                self.rebuilt(services);
                self.messages.notice(&format!("wrote {} into the script", tweak.name));
            }
            Err(fault) => self.messages.fault(&fault),
        }
    }

    /// Writes the builder's change into the scene's file or the script, or says why not.
    pub(super) fn build(&mut self, change: Result<Change, String>, services: &mut Services) {
        let Some(game) = self.live.game.as_ref().filter(|_| !change.as_ref().is_ok_and(Change::is_empty)) else {
            return;
        };
        match change.and_then(|change| self.edits.write(game, &change).map_err(|fault| fault.message)) {
            Ok(()) => {
                services.audio.play("tap", 0.0);
                self.rebuilt(services);
            }
            Err(why) => {
                self.builder.iter_mut().for_each(Builder::refused);
                services.audio.play("refuse", 0.0);
                self.messages.notice(&why);
            }
        }
    }

    fn rebuilt(&mut self, services: &mut Services) {
        self.live.reload();
        self.reloaded(services);
    }
}
