//! Saved games. Each fact has a file of its own, so that no crash and no second copy of the game
//! can lose another: an empty `LEVEL.won`, and a `LEVEL.json` with the place within the level.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::{Checkpoint, Move, save};
use crate::fault::Fault;
use crate::pack::{self, Pack};

/// Where a player is within a level, and how they came there.
#[derive(Clone)]
pub struct Place {
    pub(super) checkpoint: Checkpoint,
    pub(super) moves: Vec<Move>,
}

/// One pack's progress.
pub struct Progress {
    folder: PathBuf,
}

impl Progress {
    /// `data` is the folder that holds the progress of all packs.
    /// A pack is known by its `id`, or else by its path.
    pub fn of(pack: &Pack, data: &Path) -> Result<Self, Fault> {
        let name = pack.location().map_or_else(
            || "built-in".to_owned(),
            |path| {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let name: String = name.chars().take(40).collect();
                format!("{name}-{:08x}", xxh3_64(path.as_os_str().as_encoded_bytes()) as u32)
            },
        );
        let by_path = data.join("saves").join(name);
        let Some(pack::Name(id)) = pack.manifest()?.id else { return Ok(Self { folder: by_path }) };
        let folder = data.join("saves").join(format!("id-{:016x}", xxh3_64(id.to_lowercase().as_bytes())));
        // A pack that has just been given an id keeps what was saved without one.
        if by_path.is_dir() && !folder.exists() {
            std::fs::rename(&by_path, &folder).map_err(|error| pack::io_fault(&by_path, &error))?;
        }
        Ok(Self { folder })
    }

    fn path(&self, level: &str, extension: &str) -> PathBuf {
        self.folder.join(format!("{level}.{extension}"))
    }

    fn write(&self, path: &Path, text: &str) -> Result<(), Fault> {
        std::fs::create_dir_all(&self.folder).map_err(|error| pack::io_fault(&self.folder, &error))?;
        pack::replace(path, text.as_bytes())
    }

    pub fn is_won(&self, level: &str) -> bool {
        self.path(level, "won").exists()
    }

    /// Ticks a level off, and forgets the place within it.
    pub fn win(&self, level: &str) -> Result<(), Fault> {
        self.write(&self.path(level, "won"), "")?;
        if self.place(level)?.is_some() {
            let path = self.path(level, "json");
            std::fs::remove_file(&path).map_err(|error| pack::io_fault(&path, &error))?;
        }
        Ok(())
    }

    /// The level that was played last, of those that have a saved place.
    pub fn latest<'a>(&self, levels: impl Iterator<Item = &'a str>) -> Option<&'a str> {
        let saved_at = |level| Some((self.path(level, "json").metadata().ok()?.modified().ok()?, level));
        levels.filter_map(saved_at).max().map(|(_, level)| level)
    }

    pub fn save(&self, level: &str, place: &Place) -> Result<(), Fault> {
        // A newer copy of the game may have written here since.
        let aside = self.place(level).err();
        if let Some(fault) = aside.clone().filter(|_| self.path(level, "json").exists()) {
            return Err(fault);
        }
        let text = save::to_text(place).map_err(|error| Fault::new(error.to_string()))?;
        self.write(&self.path(level, "json"), &text)?;
        aside.map_or(Ok(()), Err)
    }

    /// The saved place in a level. One that cannot be read is kept aside, and is an error.
    pub fn place(&self, level: &str) -> Result<Option<Place>, Fault> {
        let path = self.path(level, "json");
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
            other => other.map_err(|error| pack::io_fault(&path, &error))?,
        };
        let why = match save::from_text(&String::from_utf8_lossy(&bytes)) {
            Ok(place) => return Ok(Some(place)),
            Err(why) => why,
        };
        let aside = self.path(level, &format!("{:08x}.kept", xxh3_64(&bytes) as u32));
        std::fs::rename(&path, &aside).map_err(|error| pack::io_fault(&path, &error))?;
        Err(Fault::new(format!("the save of {level} {why}; it is kept as {}", aside.display())))
    }
}
