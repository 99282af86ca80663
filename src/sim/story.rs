//! Stories under way: their lines, their questions, what they wait for, and the rules that are watched.

use std::sync::Arc;

use super::packed::{self, Token};
use super::{Event, Sim};
use crate::action::{Action, Until};
use crate::scene::{NO_ROOM, RoomId};

impl Sim {
    /// What `pick` finds among the steps that are under way.
    fn current<T>(&self, pick: impl Fn(&Action) -> Option<T>) -> Vec<T> {
        let mut found = Vec::new();
        for run in self.running() {
            run.action.each_current(&mut |step| found.extend(pick(step)));
        }
        found
    }

    /// The lines that are being said. Each lasts one tick, which the window holds back until the player has read it.
    pub fn lines(&self) -> Vec<Arc<str>> {
        self.current(|step| if let Action::Line(text) = step { Some(text.clone()) } else { None })
    }

    /// The control and the text of each question that waits for its answer.
    pub fn questions(&self) -> Vec<(usize, Arc<str>)> {
        self.current(|step| match step {
            Action::Ask(question) => Some((question.control as usize, question.text.clone())),
            _ => None,
        })
    }

    /// Whether a story that is under way waits for a watched rule.
    pub fn is_awaited(&self, watch: usize) -> bool {
        let waits = |step: &Action| matches!(step, Action::Wait { until, .. } if *until == Until::Holds(watch as u32));
        self.running().any(|run| run.action.any(&mut |step| waits(step)))
    }

    pub(super) fn answer(&mut self, control: usize, answer: usize) {
        self.end_waits(|step| match step {
            Action::Ask(question) if question.control as usize == control => {
                question.answer = Some(answer);
                true
            }
            _ => false,
        });
    }

    /// Lets the actions go on whose waits are over.
    pub(super) fn resume_stories(&mut self) {
        let is_met = |until: &Until| match *until {
            Until::Settled => true,
            Until::Still(actor) => !self.is_under_way(actor as usize),
            Until::Holds(watch) => self.holds(watch as usize),
        };
        let met =
            self.current(|step| if let Action::Wait { until, .. } = step { Some(*until).filter(is_met) } else { None });
        if !met.is_empty() {
            self.end_waits(|step| match step {
                Action::Wait { until, is_over } if met.contains(until) => !std::mem::replace(is_over, true),
                _ => false,
            });
        }
    }

    /// `end` is shown each step that is under way, and returns whether it has ended that one's wait.
    fn end_waits(&mut self, mut end: impl FnMut(&mut Action) -> bool) {
        let mut has_ended = false;
        for run in self.state.runs.iter_mut().filter(|run| run.is_running(self.state.room)) {
            run.action.each_current_mut(&mut |step| has_ended |= end(step));
        }
        if has_ended {
            self.advance_runs(0);
            self.changed = true;
        }
    }

    fn holds(&self, watch: usize) -> bool {
        self.state.watched[watch]
            .as_ref()
            .is_some_and(|answer| packed::tokens(answer).next() != Some(Token::Flag(false)))
    }

    /// Declares a function that a story calls. `identity` is what a reload knows it again by.
    pub fn add_call(&mut self, identity: u64) -> usize {
        self.world.calls.push(identity);
        self.world.calls.len() - 1
    }

    /// Notes a line or a question that is made while loading.
    pub fn note_step(&mut self, step: Action) {
        match step {
            Action::Ask(question) => _ = self.world.questions.insert(question.control as usize, *question),
            Action::Sequence { ref steps, .. } if let [_, Action::Line(text)] = &steps[..] => {
                self.world.lines.push(text.clone())
            }
            _ => {}
        }
    }

    /// Ends the stories that wait for the answer to a question which another is to ask, since it can be open only once.
    pub(super) fn drop_rival_stories(&mut self, story: &Action, room: RoomId) {
        if self.world.questions.is_empty() {
            return;
        }
        let asks = |control| story.any(&mut |step| matches!(step, Action::Ask(own) if own.control == control));
        self.end_runs(|run| {
            let mut is_a_rival = false;
            run.action.each_current(&mut |step| is_a_rival |= matches!(step, Action::Ask(open) if asks(open.control)));
            is_a_rival && [room, NO_ROOM].contains(&run.room)
        });
    }

    /// Like [`Self::add_call`], for a rule that is watched.
    pub fn add_watch(&mut self, identity: u64) -> usize {
        self.world.watches.push(identity);
        self.state.watched.push(None);
        self.world.watches.len() - 1
    }

    /// Takes a watched rule's packed answer. Its first is no change.
    pub fn set_watched(&mut self, watch: usize, answer: &[u8]) {
        if self.state.watched[watch].as_deref() != Some(answer) {
            let now: Arc<[u8]> = answer.into();
            if let Some(before) = self.state.watched[watch].replace(now.clone()) {
                self.raise(Event::Changed { watch, now, before });
            }
        }
    }
}
