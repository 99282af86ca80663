//! What a level and the game have to say: captions, notices, errors and the console's log.

use std::collections::VecDeque;
use std::io::Write;

use glam::vec2;

use crate::fault::{Fault, shorten};
use crate::game::{Game, Report};
use crate::script::Cue;
use crate::window::audio::{Audio, Order};
use crate::window::draw::canvas::{Color, faded};
use crate::window::ui::{GOLD, RED, Style, Ui, WHITE};

const LOG_LINES: usize = 200;
const NOTICES: usize = 3;

/// A text, and the seconds that it has left.
type Passing = (String, f32);

#[derive(Default)]
pub struct Messages {
    caption: Option<Passing>,
    notices: VecDeque<Passing>,
    error: Option<Passing>,
    pub log: VecDeque<(String, Color)>,
}

pub fn complain_aloud(fault: &Fault) {
    let _ = writeln!(std::io::stderr(), "error: {fault}");
}

impl Messages {
    pub fn log(&mut self, text: &str, color: Color) {
        self.log.push_back((shorten(text, 600), color));
        self.log.drain(..self.log.len().saturating_sub(LOG_LINES));
    }

    pub fn say(&mut self, text: &str, seconds: f32) {
        self.caption = Some((text.to_owned(), seconds));
    }

    pub fn notice(&mut self, text: &str) {
        self.log(text, GOLD);
        self.notices.retain(|(other, _)| other != text);
        self.notices.push_back((text.to_owned(), 5.0));
        self.notices.drain(..self.notices.len().saturating_sub(NOTICES));
    }

    /// A fault that keeps happening is logged once.
    pub fn fault(&mut self, fault: &Fault) {
        let text = fault.to_string();
        if self.error.as_ref().is_none_or(|(last, _)| *last != text) {
            complain_aloud(fault);
            self.log(&text, RED);
        }
        self.error = Some((text, 10.0));
    }

    pub fn clear_fault(&mut self) {
        self.error = None;
    }

    pub fn hear(&mut self, game: &mut Game, audio: &Audio) {
        for report in game.take_reports() {
            match report {
                Report::Cue(Cue::Print(line)) => {
                    crate::window::say(&line);
                    self.log(&line, WHITE);
                }
                Report::Cue(Cue::Say { text, seconds }) => self.say(&text, seconds as f32),
                Report::Cue(Cue::Sound { name, pitch, volume }) => {
                    audio.order(Order::Play { name, semitones: pitch, volume })
                }
                Report::Fault(fault) => self.fault(&fault),
                Report::Notice(text) => self.notice(&text),
            }
        }
        audio.faults.try_iter().for_each(|fault| self.fault(&fault));
    }

    pub fn pass(&mut self, seconds: f32) {
        let stays = |(_, left): &mut Passing| {
            *left -= seconds;
            *left > 0.0
        };
        self.caption.take_if(|caption| !stays(caption));
        self.error.take_if(|error| !stays(error));
        self.notices.retain_mut(stays);
    }

    pub fn are_passing(&self) -> bool {
        self.caption.is_some() || self.error.is_some() || !self.notices.is_empty()
    }

    /// `broken` is why the files do not load. The caption goes above `floor`.
    pub fn draw(&self, ui: &mut Ui, broken: Option<&Fault>, floor: f32) {
        let (width, mut top) = ((ui.size.x - 610.0).clamp(600.0, 900.0), vec2(ui.size.x / 2.0, 62.0));
        let error = broken.map(|fault| (fault.to_string(), 1.0)).or_else(|| self.error.clone());
        for ((text, left), color) in
            error.iter().map(|error| (error, RED)).chain(self.notices.iter().map(|notice| (notice, GOLD)))
        {
            top.y = ui.note(text, top, vec2(0.5, 0.0), width, Style::new(15.0, faded(color, left * 3.0))).max.y + 6.0;
        }
        if let Some((text, left)) = &self.caption {
            let style = Style::new(18.0, faded(WHITE, left * 2.0)).centred();
            ui.note(text, vec2(ui.size.x / 2.0, floor), vec2(0.5, 1.0), (ui.size.x - 380.0).min(760.0), style);
        }
    }
}
