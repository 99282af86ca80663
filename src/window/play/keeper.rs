//! Saving a level's progress as it is played, and writing recordings.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::fault::Fault;
use crate::game::{Game, Progress, scenario_text};
use crate::pack::{self, Pack};
use crate::sim::Outcome;
use crate::window::settings::data_folder;

/// How soon after a move it is saved, and how often while the level moves by itself.
const SOON: Duration = Duration::from_millis(400);
const NOW_AND_THEN: Duration = Duration::from_secs(10);

pub struct Keeper {
    progress: Arc<Progress>,
    writing: Option<JoinHandle<Result<(), Fault>>>,
    saved: Doings,
    pub due: Option<Instant>,
    is_won: bool,
    /// Whether a win could not be saved, as on a full disk, and is to be tried again.
    owes_win: bool,
}

/// What a game has done so far.
struct Doings {
    inputs: u64,
    jumps: u64,
    is_at_rest: bool,
    ticks: u64,
}

fn doings(game: &Game) -> Doings {
    Doings { inputs: game.inputs(), jumps: game.jumps(), is_at_rest: game.sim().is_at_rest(), ticks: game.ticks() }
}

impl Keeper {
    pub fn new(progress: Progress, game: &Game) -> Self {
        Self {
            progress: Arc::new(progress),
            writing: None,
            saved: doings(game),
            due: None,
            is_won: false,
            owes_win: false,
        }
    }

    pub fn resume(&mut self, game: &mut Game) -> Result<(), Fault> {
        self.progress.place(game.level().name())?.into_iter().for_each(|place| game.resume(place));
        self.saved = doings(game);
        Ok(())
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
        let (now, is_won) = (doings(game), game.sim().state().outcome == Outcome::Won);
        if !std::mem::replace(&mut self.is_won, is_won) && is_won {
            return self.save_win(game);
        }
        let saved = &self.saved;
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
        self.saved = doings(game);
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

/// Writes the play so far as a scenario: to `path`, or else to a new file among the pack's scenarios.
pub fn record(game: &Game, path: Option<PathBuf>) -> Result<String, Fault> {
    let (name, replayable) = (game.level().name(), game.replayable_moves());
    let text = scenario_text(
        &format!("a recording of {name}"),
        name,
        replayable.as_deref().unwrap_or(game.moves()),
        &game.expectations(),
    );
    let write_in = |folder: PathBuf| {
        let mut paths = (1..).map(|number| folder.join(format!("{name}_recording_{number}.lua")));
        let path = paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        pack::create(&path, text.as_bytes()).map(|()| path)
    };
    let written = match (path, &game.level().pack) {
        (Some(path), _) => Some(pack::create(&path, text.as_bytes()).map(|()| path)),
        // One that would fail is kept out of the pack's tests.
        _ if replayable.is_none() => None,
        (None, Pack::Folder(root)) => Some(write_in(root.join("tests/scenarios"))),
        (None, Pack::Lone(folder)) => Some(write_in(folder.clone())),
        (None, _) => None,
    };
    // Where it cannot go, it is still not lost.
    let path = written.and_then(Result::ok).map_or_else(|| write_in(data_folder()?.join("recordings")), Ok)?;
    let caveat = replayable.map_or("; since the edit it no longer replays, so restart and play it again", |_| "");
    Ok(format!("recorded to {}{caveat}", path.display()))
}
