//! Saving a level's progress as it is played.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::fault::Fault;
use crate::game::{Game, Progress};
use crate::sim::Outcome;

/// How soon after a move it is saved, and how often while the level moves by itself.
const SOON: Duration = Duration::from_millis(400);
const NOW_AND_THEN: Duration = Duration::from_secs(10);

pub struct Autosave {
    progress: Arc<Progress>,
    writing: Option<JoinHandle<Result<(), Fault>>>,
    /// There is none until the level has loaded.
    saved: Option<Activity>,
    resumes: bool,
    pub due: Option<Instant>,
    is_won: bool,
    /// Whether a win could not be saved, as on a full disk, and is to be tried again.
    owes_win: bool,
}

/// What a game has done so far.
struct Activity {
    inputs: u64,
    jumps: u64,
    is_at_rest: bool,
    ticks: u64,
}

fn activity(game: &Game) -> Activity {
    Activity { inputs: game.inputs(), jumps: game.jumps(), is_at_rest: game.sim().is_at_rest(), ticks: game.ticks() }
}

impl Autosave {
    /// With `resumes`, the level opens where it was left.
    pub fn new(progress: Progress, resumes: bool) -> Self {
        Self {
            progress: Arc::new(progress),
            writing: None,
            saved: None,
            resumes,
            due: None,
            is_won: false,
            owes_win: false,
        }
    }

    /// Takes up the saved place, the first time that the level loads.
    pub fn loaded(&mut self, game: &mut Game) -> Result<(), Fault> {
        if self.saved.is_some() {
            return Ok(());
        }
        let place = if self.resumes { self.progress.place(game.level().name()) } else { Ok(None) };
        let resumed = place.map(|place| place.into_iter().for_each(|place| game.resume(place)));
        self.saved = Some(activity(game));
        resumed
    }

    fn finish_writing(&mut self) -> Result<(), Fault> {
        self.writing.take().and_then(|writing| writing.join().ok()).unwrap_or(Ok(()))
    }

    fn save_win(&mut self, game: &Game) -> Result<(), Fault> {
        let (earlier, saved) = (self.finish_writing(), self.progress.win(game.level().name()));
        self.owes_win = !self.progress.is_won(game.level().name());
        saved.and(earlier)
    }

    /// Saves what is due. A win is on disk before this returns.
    pub fn watch(&mut self, game: &Game) -> Result<(), Fault> {
        let (now, is_won) = (activity(game), game.sim().state().outcome == Outcome::Won);
        if !std::mem::replace(&mut self.is_won, is_won) && is_won {
            return self.save_win(game);
        }
        let Some(saved) = &self.saved else { return Ok(()) };
        let has_acted = (now.inputs, now.jumps, now.is_at_rest) != (saved.inputs, saved.jumps, saved.is_at_rest);
        // A level that was only looked at has no place worth saving.
        if now.inputs > 0 && (has_acted || now.ticks != saved.ticks && game.sim().horizon().is_some()) {
            let wanted = Instant::now() + if has_acted { SOON } else { NOW_AND_THEN };
            self.due = Some(self.due.map_or(wanted, |due| due.min(wanted)));
        }
        let is_busy = self.writing.as_ref().is_some_and(|writing| !writing.is_finished());
        match self.due.take_if(|due| *due <= Instant::now() && !is_busy) {
            Some(_) => self.begin_writing(game),
            None if is_busy => Ok(()),
            None => self.finish_writing(),
        }
    }

    fn begin_writing(&mut self, game: &Game) -> Result<(), Fault> {
        let earlier = self.finish_writing();
        self.saved = Some(activity(game));
        // A lost game cannot be taken up again, so the place before it stays.
        if game.sim().state().outcome == Outcome::Playing {
            let (progress, level, place) = (self.progress.clone(), game.level().name().to_owned(), game.place());
            self.writing = Some(std::thread::spawn(move || progress.save(&level, &place)));
        }
        earlier
    }

    /// Saves at once, and waits until that is done.
    pub fn flush(&mut self, game: &Game) -> Result<(), Fault> {
        let watched = if self.owes_win { self.save_win(game) } else { Ok(()) }.and(self.watch(game));
        let begun = self.due.take().map_or(Ok(()), |_| self.begin_writing(game));
        self.finish_writing().and(begun).and(watched)
    }
}
