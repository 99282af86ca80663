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
struct Search<T> {
    answer: Receiver<T>,
    _wanted: Arc<()>,
}

impl<T: Send + 'static> Search<T> {
    fn start(wake: &Wake, search: impl FnOnce(Effort) -> T + Send + 'static) -> Self {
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

    /// The answer, once it is there, after which the search is no more.
    fn take_answer(search: &mut Option<Self>) -> Option<T> {
        let answer = search.as_ref()?.answer.try_recv().ok()?;
        *search = None;
        Some(answer)
    }
}

/// A line about the level, and whether all is well.
pub type Verdict = (String, bool);

#[derive(Default)]
pub struct Advisor {
    /// Whether a search for a verdict is to begin.
    wants_verdict: bool,
    /// In a chapter, a first verdict is about the rooms that lie ahead, since that is soon known.
    early_search: Option<Search<Option<Verdict>>>,
    verdict_search: Option<Search<Verdict>>,
    pub verdict: Option<Verdict>,
    hint_search: Option<Search<Hint>>,
    pub hint: Option<Hint>,
    /// The inputs and jumps that the game had seen when the hint was asked for.
    hinted_at: (u64, u64),
}

impl Advisor {
    /// Drops the verdict and any search for one. With `wants_another`, one begins at the next [`Self::begin_verdict`].
    pub fn renew_verdict(&mut self, wants_another: bool) {
        self.wants_verdict = wants_another;
        self.early_search = None;
        self.verdict_search = None;
        self.verdict = None;
    }

    pub fn begin_verdict(&mut self, game: &Game, wake: &Wake) {
        if std::mem::take(&mut self.wants_verdict) {
            if game.sim().state().room != game.stage().start().room {
                let (blueprint, place) = (game.blueprint().clone(), game.stage().checkpoint());
                self.early_search =
                    Some(Search::start(wake, move |effort| check::verdict_from(&blueprint, &place, effort)));
            }
            let blueprint = game.blueprint().clone();
            self.verdict_search = Some(Search::start(wake, move |effort| check::verdict(&blueprint, effort)));
        }
    }

    pub fn is_solving(&self) -> bool {
        (self.wants_verdict || self.verdict_search.is_some()) && self.verdict.is_none()
    }

    /// A verdict that has just come.
    pub fn new_verdict(&mut self) -> Option<&Verdict> {
        let early = Search::take_answer(&mut self.early_search).flatten();
        let verdict = early.or_else(|| Search::take_answer(&mut self.verdict_search))?;
        self.early_search.take_if(|_| self.verdict_search.is_none());
        Some(self.verdict.insert(verdict))
    }

    pub fn ask_for_hint(&mut self, game: &Game, wake: &Wake) {
        let blueprint = game.blueprint().clone();
        let checkpoints: Vec<_> =
            [game.stage().checkpoint()].into_iter().chain(game.past().take(UNDO_STEPS).cloned()).collect();
        let search = move |effort: Effort| hint::hint(&blueprint, &checkpoints, effort).unwrap_or(Hint::Nothing);
        self.hint_search = Some(Search::start(wake, search));
        self.hinted_at = (game.inputs(), game.jumps());
    }

    /// A hint that has just come.
    pub fn new_hint(&mut self) -> Option<&Hint> {
        Some(self.hint.insert(Search::take_answer(&mut self.hint_search)?))
    }

    /// Drops a hint once the player has done something since, and returns whether there was one.
    pub fn drop_old_hint(&mut self, game: &Game) -> bool {
        self.hinted_at != (game.inputs(), game.jumps())
            && (self.hint.take().is_some() | self.hint_search.take().is_some())
    }
}
