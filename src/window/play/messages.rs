//! What a level and the game have to say: captions, notices, errors and the console's log.

use std::collections::VecDeque;
use std::io::Write;

use crate::fault::{Fault, shorten};
use crate::game::{Game, Report};
use crate::script::Cue;
use crate::window::audio::{Audio, Order};
use crate::window::draw::canvas::{Color, faded};
use crate::window::ui::{Align, Element, GOLD, RED, Style, WHITE, stock};

const LOG_LINES: usize = 200;
const NOTICES: usize = 3;

/// A text, and the seconds that it has left.
type Passing = (String, f32);

#[derive(Default)]
pub struct Messages {
    caption: Option<Passing>,
    notices: VecDeque<Passing>,
    error: Option<Passing>,
    pub labels: Vec<String>,
    music: Option<String>,
    /// The last lines.
    pub log: VecDeque<(String, Color)>,
    pub lines_logged: usize,
}

pub fn complain_aloud(fault: &Fault) {
    let _ = writeln!(std::io::stderr(), "error: {fault}");
}

impl Messages {
    pub fn log(&mut self, text: &str, color: Color) {
        self.log.push_back((shorten(text, 600), color));
        self.lines_logged += 1;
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

    /// With `is_watched`, nobody taps a story's lines away, so they pass as captions.
    pub fn hear(&mut self, game: &mut Game, audio: &Audio, is_watched: bool) {
        let music = game.music();
        if music != self.music {
            self.music.clone_from(&music);
            audio.order(Order::Music(music));
        }
        self.labels = game.labels();
        for report in game.take_reports() {
            match report {
                Report::Cue(Cue::Print(line)) => {
                    crate::window::say(&line);
                    self.log(&line, WHITE);
                }
                Report::Cue(Cue::Line(text)) if is_watched => self.say(&text, 4.0),
                Report::Cue(Cue::Line(_)) => self.caption = None,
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

    /// The error, and the notices below it. `broken` is why the files do not load.
    pub fn notes(&self, broken: Option<&Fault>, width: f32) -> Element {
        let note = |name, (text, left): &Passing, color| {
            stock::note(text, width, Style::new(15.0, faded(color, left * 3.0)))
                .named(name)
                .align(Align::Middle, Align::Fill)
        };
        let error = broken.map(|fault| (fault.to_string(), 1.0)).or_else(|| self.error.clone());
        let notices = self.notices.iter().map(|notice| note("notice", notice, GOLD));
        Element::column(6.0, error.iter().map(|error| note("error", error, RED)).chain(notices))
    }

    /// In a small room, a long one has smaller letters.
    pub fn caption(&self, room: glam::Vec2) -> Option<Element> {
        let (text, left) = self.caption.as_ref()?;
        let size = (room.element_product() / text.chars().count() as f32).sqrt().clamp(11.0, 18.0);
        let (style, lines) = (Style::new(size, faded(WHITE, left * 2.0)).centred(), (room.y / size / 1.4) as usize);
        Some(stock::note_of_lines(text, room.x, lines.max(1), style).named("caption"))
    }
}
