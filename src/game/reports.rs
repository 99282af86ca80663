//! What a game has to say, until someone listens.

use crate::fault::Fault;
use crate::limits;
use crate::script::Cue;

#[derive(Clone, Debug, PartialEq)]
pub enum Report {
    Cue(Cue),
    Fault(Fault),
    Notice(String),
}

#[derive(Default)]
pub(super) struct Reports {
    list: Vec<Report>,
    bytes: usize,
}

impl Reports {
    pub fn extend(&mut self, reports: impl IntoIterator<Item = Report>) {
        for report in reports {
            self.bytes += 256
                + if let Report::Cue(Cue::Print(text) | Cue::Line(text) | Cue::Say { text, .. }) = &report {
                    text.len()
                } else {
                    0
                };
            self.list.push(report);
        }
    }

    pub fn take(&mut self) -> Vec<Report> {
        std::mem::take(self).list
    }

    pub fn check_room(&self) -> Result<(), String> {
        limits::at_most(self.bytes, limits::OUTPUT_BYTES, "bytes of output in one wait")
    }
}
