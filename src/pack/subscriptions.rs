//! What notify has been asked to watch. Each path is asked for once: on macOS and Windows, asking
//! again adds a second watch.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use notify::{Config, Event, PollWatcher, RecursiveMode};

const POLLING_INTERVAL: Duration = Duration::from_millis(250);

pub(super) type Listener = Arc<dyn Fn(Event) + Send + Sync>;

/// One of notify's watchers, and its paths.
struct Backend {
    watcher: Box<dyn notify::Watcher + Send>,
    watched: BTreeSet<PathBuf>,
}

impl Backend {
    fn new<W: notify::Watcher + Send + 'static>(listener: &Listener, config: Config) -> notify::Result<Self> {
        let listener = listener.clone();
        let handler = move |event: notify::Result<Event>| {
            if let Ok(event) = event {
                listener(event);
            }
        };
        Ok(Self { watcher: Box::new(W::new(handler, config)?), watched: BTreeSet::new() })
    }

    /// Returns whether any watch is new.
    fn update(&mut self, wanted: &BTreeSet<PathBuf>, replaced: &BTreeSet<PathBuf>) -> notify::Result<bool> {
        let is_stale = |path: &Path| !wanted.contains(path) || path.ancestors().any(|above| replaced.contains(above));
        for path in self.watched.extract_if(.., |path| is_stale(path)) {
            // The folder may be gone, and its watch with it.
            let _ = self.watcher.unwatch(&path);
        }
        let mut has_grown = false;
        for path in wanted {
            if self.watched.contains(path) {
                continue;
            }
            match self.watcher.watch(path, RecursiveMode::NonRecursive) {
                Ok(()) => has_grown |= self.watched.insert(path.clone()),
                // A folder that has just gone is seen arriving by the one above it.
                Err(error) if matches!(error.kind, notify::ErrorKind::PathNotFound) || !path.exists() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(has_grown)
    }
}

pub(super) struct Subscriptions {
    listener: Listener,
    folders: Option<Backend>,
    /// Polling sees times only to the second, so it must compare content too. A watcher of its own
    /// does that, or every file beside the pack would be read as well.
    polled_files: Option<Backend>,
    pub notice: Option<String>,
}

impl Subscriptions {
    pub fn new<W: notify::Watcher + Send + 'static>(listener: Listener) -> Self {
        let mut subscriptions = Self { listener, folders: None, polled_files: None, notice: None };
        match Backend::new::<W>(&subscriptions.listener, Config::default()) {
            Ok(backend) => subscriptions.folders = Some(backend),
            Err(error) => subscriptions.start_polling(&error),
        }
        subscriptions
    }

    pub fn is_polling(&self) -> bool {
        self.polled_files.is_some()
    }

    fn start_polling(&mut self, cause: &notify::Error) {
        let config = Config::default().with_poll_interval(POLLING_INTERVAL);
        // Making a polling watcher cannot fail.
        self.folders = Backend::new::<PollWatcher>(&self.listener, config).ok();
        self.polled_files = Backend::new::<PollWatcher>(&self.listener, config.with_compare_contents(true)).ok();
        self.notice = Some(format!("cannot watch files: {cause}; looking for saves four times a second instead"));
    }

    /// Watches the paths in these folders, and returns whether any watch is new. A folder that has been
    /// `replaced` has lost its watch, as have those below it.
    pub fn update(
        &mut self,
        folders: &BTreeSet<PathBuf>,
        paths: &BTreeSet<PathBuf>,
        replaced: &BTreeSet<PathBuf>,
    ) -> bool {
        let mut has_grown = false;
        match self.folders.as_mut().map(|backend| backend.update(folders, replaced)) {
            Some(Ok(grown)) => has_grown = grown,
            Some(Err(error)) if !self.is_polling() => {
                self.start_polling(&error);
                return self.update(folders, paths, replaced);
            }
            _ => {}
        }
        if let Some(backend) = &mut self.polled_files {
            let files = paths.iter().filter(|path| path.is_file()).cloned().collect();
            has_grown |= backend.update(&files, replaced).unwrap_or(false);
        }
        has_grown
    }
}
