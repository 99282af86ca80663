//! Noticing that a save has finished.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecursiveMode, Watcher as _};

use super::Files;
use crate::fault::Fault;

/// One save makes a burst of events; this much quiet ends it.
const QUIET: Duration = Duration::from_millis(8);
/// How long a file may stay empty, missing or open before we believe what it says.
const PATIENCE: Duration = Duration::from_millis(1000);

#[derive(Default)]
struct Activity {
    /// The files of interest and the folders above them.
    paths: BTreeSet<PathBuf>,
    /// Folders in which any new Lua file is of interest.
    open_folders: BTreeSet<PathBuf>,
    last_event: Option<Instant>,
    being_written: BTreeSet<PathBuf>,
    added: bool,
}

impl Activity {
    /// Returns whether the event concerns us.
    fn note(&mut self, event: &Event) -> bool {
        let closed = event.kind == EventKind::Access(AccessKind::Close(AccessMode::Write));
        if event.kind.is_access() && !closed {
            return false;
        }
        let mut concerns_us = event.need_rescan();
        for path in &event.paths {
            let known = self.paths.contains(path);
            let is_new = !known && path.is_file() && self.is_listed(path);
            self.added |= is_new;
            concerns_us |= known || is_new;
            // Only Linux says when a writer has closed the file.
            let writing = matches!(event.kind, EventKind::Modify(ModifyKind::Data(_)));
            if known && writing && cfg!(target_os = "linux") {
                self.being_written.insert(path.clone());
            } else if closed {
                self.being_written.remove(path);
            }
        }
        if concerns_us {
            self.last_event = Some(Instant::now());
        }
        concerns_us
    }

    fn is_listed(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let in_folder = path.parent().is_some_and(|folder| self.open_folders.contains(folder));
        in_folder && super::is_lua(&name) && !super::is_hidden(&name)
    }
}

/// Watches the files that loads have read. Editors replace files and even folders, so it watches
/// the folders above them, and it compares content, since merely reading raises events too.
pub struct Watcher {
    backend: notify::RecommendedWatcher,
    activity: Arc<Mutex<Activity>>,
    folders: BTreeSet<PathBuf>,
    known: Vec<Files>,
    half_saved_since: Option<Instant>,
}

fn lock(activity: &Mutex<Activity>) -> MutexGuard<'_, Activity> {
    activity.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    /// `wake` is called, on another thread, when [`Self::saved`] is worth asking soon.
    pub fn new(wake: impl Fn() + Send + 'static) -> Result<Self, Fault> {
        let activity = Arc::new(Mutex::new(Activity::default()));
        let shared = activity.clone();
        let backend = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| lock(&shared).note(&event)) {
                wake();
            }
        });
        let backend = backend.map_err(|error| Fault::new(format!("cannot watch files: {error}")))?;
        Ok(Self { backend, activity, folders: BTreeSet::new(), known: Vec::new(), half_saved_since: None })
    }

    /// Watches these files from now on, in place of any others.
    pub fn follow(&mut self, known: Vec<Files>) {
        let mut paths = BTreeSet::new();
        let mut folders = BTreeSet::new();
        for files in &known {
            let Some(root) = files.pack().root() else { continue };
            let top = root.parent().unwrap_or(root);
            for path in files.paths() {
                let chain = || path.ancestors().take_while(|above| above.starts_with(top));
                paths.extend(chain().map(Path::to_owned));
                folders.extend(chain().skip(1).map(Path::to_owned));
            }
        }
        for stale in self.folders.difference(&folders) {
            // The folder may be gone, and its watch with it.
            let _ = self.backend.unwatch(stale);
        }
        (self.folders, self.known) = (folders, known);
        let mut activity = lock(&self.activity);
        activity.paths = paths;
        // A save may have landed between the read and the watch.
        activity.last_event = Some(Instant::now());
    }

    /// Also counts a new Lua file beside any watched one as a save.
    pub fn notice_new_files(&mut self) {
        lock(&self.activity).open_folders = self.folders.clone();
    }

    /// When to ask [`Self::saved`] next, if a save may be under way.
    pub fn due(&self) -> Option<Instant> {
        lock(&self.activity).last_event.map(|last| last.max(Instant::now()) + QUIET / 4)
    }

    /// Whether a save has finished that changed what a watched file says.
    pub fn saved(&mut self) -> bool {
        let mut activity = lock(&self.activity);
        let wait = if activity.being_written.is_empty() { QUIET } else { PATIENCE };
        let Some(last) = activity.last_event.take_if(|last| last.elapsed() >= wait) else {
            return false;
        };
        activity.being_written.clear();
        let added = std::mem::take(&mut activity.added);
        drop(activity);
        for folder in &self.folders {
            // A folder that is missing now is seen arriving by the one above it.
            let _ = self.backend.watch(folder, RecursiveMode::NonRecursive);
        }
        let now: Vec<Files> = self.known.iter().map(Files::reread).collect();
        let half_saved = now.iter().zip(&self.known).any(|(now, old)| now.looks_half_saved(old));
        if half_saved && self.half_saved_since.get_or_insert(last).elapsed() < PATIENCE {
            lock(&self.activity).last_event.get_or_insert_with(Instant::now);
            return false;
        }
        self.half_saved_since = None;
        let changed = added || now != self.known;
        self.known = now;
        changed
    }
}
