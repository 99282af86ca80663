//! The solver at work in the background, for verdicts and hints.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Weak};

use crate::game::Game;
use crate::verify::check;
use crate::verify::hint::{self, Hint};
use crate::verify::solver::Effort;
use crate::window::platform;
use crate::window::services::Wake;

/// An answer is wanted within seconds, so the search is smaller than the command line's.
const STATES: usize = 500_000;
/// How many steps back a hint looks.
const UNDO_STEPS: usize = 100;

/// A search that stops when this is dropped.
pub struct Question<T> {
    answer: Receiver<T>,
    _wanted: Arc<()>,
}

impl<T: Send + 'static> Question<T> {
    fn ask(wake: &Wake, search: impl FnOnce(Effort) -> T + Send + 'static) -> Self {
        let ((reply, answer), wanted, wake) = (mpsc::channel(), Arc::new(()), wake.clone());
        let still_wanted: Weak<()> = Arc::downgrade(&wanted);
        std::thread::spawn(move || {
            platform::yield_to_frames();
            let go_on = |_| still_wanted.strong_count() > 0;
            if reply
                .send(search(Effort { states: STATES, threads: 1, thorough: false, go_on: &go_on, found: &|_| {} }))
                .is_ok()
            {
                wake();
            }
        });
        Self { answer, _wanted: wanted }
    }

    /// The answer, once it is there, after which the question is no more.
    pub fn answered(question: &mut Option<Self>) -> Option<T> {
        let answer = question.as_ref()?.answer.try_recv().ok()?;
        *question = None;
        Some(answer)
    }
}

pub fn verdict(game: &Game, wake: &Wake) -> Question<(String, bool)> {
    let blueprint = game.blueprint().clone();
    Question::ask(wake, move |effort| check::verdict(&blueprint, effort))
}

pub fn hint(game: &Game, wake: &Wake) -> Question<Hint> {
    let blueprint = game.blueprint().clone();
    let checkpoints: Vec<_> =
        [game.stage().checkpoint()].into_iter().chain(game.past().take(UNDO_STEPS).cloned()).collect();
    Question::ask(wake, move |effort| hint::hint(&blueprint, &checkpoints, effort).unwrap_or(Hint::Nothing))
}
