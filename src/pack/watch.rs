//! Noticing that a save has finished.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind};

use super::subscriptions::Subscriptions;
use super::{Files, HOMES, Pack, PackFile};

/// One save makes a burst of events; this much quiet ends it.
const QUIET: Duration = Duration::from_millis(8);
/// How long a file may stay empty, missing or open before we believe what it says.
const PATIENCE: Duration = Duration::from_millis(1000);

#[derive(Default)]
struct Activity {
    /// The files of interest and the folders above them.
    paths: BTreeSet<PathBuf>,
    /// Folders in which anything that comes or goes is of interest.
    open_folders: BTreeSet<PathBuf>,
    last_event: Option<Instant>,
    being_written: BTreeSet<PathBuf>,
    /// Paths that have been made, moved or deleted.
    replaced: BTreeSet<PathBuf>,
}

impl Activity {
    /// Returns whether the event concerns us.
    fn note(&mut self, event: &Event) -> bool {
        let closed = event.kind == EventKind::Access(AccessKind::Close(AccessMode::Write));
        if event.kind.is_access() && !closed {
            return false;
        }
        let comes_or_goes =
            matches!(event.kind, EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        let mut concerns_us = event.need_rescan();
        if concerns_us {
            // Events were lost, so anything may have happened.
            self.replaced.clone_from(&self.paths);
        }
        for path in &event.paths {
            let is_open = comes_or_goes && path.parent().is_some_and(|folder| self.open_folders.contains(folder));
            if !is_open && !self.paths.contains(path) {
                continue;
            }
            concerns_us = true;
            if comes_or_goes {
                self.replaced.insert(path.clone());
            } else if closed {
                self.being_written.remove(path);
            } else if matches!(event.kind, EventKind::Modify(ModifyKind::Data(_))) {
                self.being_written.insert(path.clone());
            }
        }
        if concerns_us {
            self.last_event = Some(Instant::now());
        }
        concerns_us
    }
}

/// The levels and scenarios that some packs have.
#[derive(Default)]
struct Listing {
    packs: Vec<Pack>,
    files: Vec<PackFile>,
    /// The folders that hold them, each with its pack's root.
    folders: BTreeMap<PathBuf, PathBuf>,
}

impl Listing {
    fn of(packs: Vec<Pack>) -> Self {
        let (mut files, mut folders) = (Vec::new(), BTreeMap::new());
        for pack in &packs {
            let Some(root) = pack.root() else { continue };
            let mut paths = HOMES.map(String::from).to_vec();
            for tree in pack.homes() {
                files.extend(pack.lua_files(&tree));
                paths.extend(tree.folders);
            }
            folders.extend(paths.iter().map(|path| (root.join(path), root.to_owned())));
        }
        Self { packs, files, folders }
    }
}

/// Watches the files that loads have read. Editors replace files and even folders, so it watches
/// the folders above them, and it compares content, since merely reading raises events too.
pub struct Watcher {
    subscriptions: Subscriptions,
    activity: Arc<Mutex<Activity>>,
    known: Vec<Files>,
    listing: Listing,
    half_saved_since: Option<Instant>,
}

fn lock(activity: &Mutex<Activity>) -> MutexGuard<'_, Activity> {
    activity.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watcher {
    /// `wake` is called, on another thread, when [`Self::saved`] is worth asking soon.
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        Self::with_backend::<notify::RecommendedWatcher>(wake)
    }

    /// Uses this one of notify's watchers, and polls if it fails.
    pub fn with_backend<W: notify::Watcher + Send + 'static>(wake: impl Fn() + Send + 'static) -> Self {
        let activity = Arc::new(Mutex::new(Activity::default()));
        let (shared, wake) = (activity.clone(), Mutex::new(wake));
        let subscriptions = Subscriptions::new::<W>(Arc::new(move |event| {
            if lock(&shared).note(&event) {
                wake.lock().unwrap_or_else(PoisonError::into_inner)();
            }
        }));
        Self { subscriptions, activity, known: Vec::new(), listing: Listing::default(), half_saved_since: None }
    }

    /// Says, once, that watching has failed and what is done instead.
    pub fn take_notice(&mut self) -> Option<String> {
        self.subscriptions.notice.take()
    }

    /// Watches these files from now on, in place of any others.
    pub fn follow(&mut self, known: Vec<Files>) {
        self.known = known;
        self.subscribe();
        // A save may have landed between the read and the watch.
        lock(&self.activity).last_event = Some(Instant::now());
    }

    /// Also counts a level or a scenario that comes to one of these packs, or leaves it, as a save.
    pub fn follow_listings(&mut self, packs: Vec<Pack>) {
        self.listing = Listing::of(packs);
        self.subscribe();
    }

    /// Brings the watches in line with the folders that exist now.
    fn subscribe(&mut self) {
        let mut spelt = BTreeSet::new();
        let mut add = |root: &Path, path: &Path| {
            spelt.extend(path.ancestors().take_while(|above| above.starts_with(root)).map(Path::to_owned));
        };
        for files in &self.known {
            let Some(root) = files.pack().root() else { continue };
            for path in files.paths() {
                add(root, &path);
            }
        }
        for (folder, root) in &self.listing.folders {
            add(root, folder);
        }
        // A folder that links give several paths is watched under its real one.
        let open_folders: BTreeSet<_> = self.listing.folders.keys().flat_map(|path| path.canonicalize()).collect();
        let (mut paths, mut folders) = (BTreeSet::new(), open_folders.clone());
        for path in &spelt {
            if let Some(folder) = path.parent().and_then(|folder| folder.canonicalize().ok()) {
                paths.insert(folder.join(path.file_name().unwrap_or_default()));
                folders.insert(folder);
            }
        }
        let mut activity = lock(&self.activity);
        activity.paths.clone_from(&paths);
        activity.open_folders = open_folders;
        let replaced = std::mem::take(&mut activity.replaced);
        drop(activity);
        if self.subscriptions.update(&folders, &paths, &replaced) {
            // Something may have come into a folder before its watch began.
            lock(&self.activity).last_event.get_or_insert_with(Instant::now);
        }
    }

    /// When to ask [`Self::saved`] next, if a save may be under way.
    pub fn due(&self) -> Option<Instant> {
        lock(&self.activity).last_event.map(|last| last.max(Instant::now()) + QUIET / 4)
    }

    /// Whether a save has finished that changed what a watched file says.
    pub fn saved(&mut self) -> bool {
        let mut activity = lock(&self.activity);
        // Only Linux says when a writer has closed the file.
        let hears_closing = cfg!(target_os = "linux") && !self.subscriptions.is_polling();
        let wait = if hears_closing && !activity.being_written.is_empty() { PATIENCE } else { QUIET };
        let Some(last) = activity.last_event.take_if(|last| last.elapsed() >= wait) else {
            return false;
        };
        activity.being_written.clear();
        drop(activity);
        let listing = Listing::of(self.listing.packs.clone());
        self.listing.folders = listing.folders;
        self.subscribe();
        let now: Vec<Files> = self.known.iter().map(Files::reread).collect();
        let half_saved = now.iter().zip(&self.known).any(|(now, old)| now.looks_half_saved(old));
        if half_saved && self.half_saved_since.get_or_insert(last).elapsed() < PATIENCE {
            lock(&self.activity).last_event.get_or_insert_with(Instant::now);
            return false;
        }
        self.half_saved_since = None;
        let changed = listing.files != self.listing.files || now != self.known;
        self.listing.files = listing.files;
        self.known = now;
        changed
    }
}
