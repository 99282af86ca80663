//! Finding, reading, embedding and watching a pack's files.

mod archive;
mod builtin;
mod files;
mod source;
mod watch;
mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use archive::{Archive, zip_of};
pub use builtin::{builtin_files, builtin_text};
pub use files::Files;
pub use source::Source;
pub use watch::Watcher;
pub use write::{create, io_fault, replace, rewrite};

use crate::fault::{self, Fault};

const LEVELS: &str = "scripts/levels";
const TEST_LEVELS: &str = "tests/levels";
const SCENARIOS: &str = "tests/scenarios";

/// Where a level's files come from. Paths are canonical.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pack {
    /// The pack inside the binary.
    Builtin,
    /// A folder with `scripts/levels/` or `tests/scenarios/`.
    Folder(PathBuf),
    /// The folder of a lone level, which serves as both `scripts/` and `scenes/`.
    Lone(PathBuf),
    Zip(Arc<Archive>),
}

/// A level or a scenario file, and the pack that it belongs to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackFile {
    pub pack: Pack,
    /// From the pack's root, with forward slashes.
    pub path: String,
}

impl PackFile {
    /// The file's stem, which is a level's name.
    pub fn name(&self) -> &str {
        let file = self.path.rsplit('/').next().unwrap_or_default();
        file.rsplit_once('.').map_or(file, |(stem, _)| stem)
    }

    /// Finds the pack that a file on disk belongs to.
    pub fn at(path: &Path) -> Result<Self, Fault> {
        let cannot = |error| io_fault(path, &error);
        // The file is not resolved yet: a link inside a pack must not lead out of it.
        let beside = std::path::absolute(path).map_err(cannot)?;
        let folder = beside.parent().unwrap_or(&beside).canonicalize().map_err(cannot)?;
        if let Some(file) = Self::in_pack(&folder.join(beside.file_name().unwrap_or_default())) {
            return Ok(file);
        }
        let real = path.canonicalize().map_err(cannot)?;
        Ok(Self::in_pack(&real).unwrap_or_else(|| Self {
            pack: Pack::Lone(real.parent().unwrap_or(&real).to_owned()),
            path: real.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        }))
    }

    fn in_pack(file: &Path) -> Option<Self> {
        let folder = file.parent()?;
        let home = [LEVELS, TEST_LEVELS, SCENARIOS].into_iter().find(|h| folder.ends_with(h))?;
        Some(Self {
            pack: Pack::Folder(folder.parent()?.parent()?.to_owned()),
            path: format!("{home}/{}", file.file_name()?.to_string_lossy()),
        })
    }

    /// Resolves a command line's `LEVEL`: a path, or a name in the current or the built-in pack.
    pub fn level(word: &Path) -> Result<Self, Fault> {
        if word.is_file() || word.components().count() > 1 {
            return Self::at(word);
        }
        let name = word.to_string_lossy();
        let here = std::env::current_dir().ok().map(Pack::Lone);
        Pack::current().or(here).unwrap_or(Pack::Builtin).level(&name)
    }
}

impl Pack {
    /// Whether a command line's word means a whole pack.
    pub fn is_at(path: &Path) -> bool {
        path.is_dir() || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
    }

    /// The pack in a zip file or a folder. A folder that is no pack is taken to hold lone files.
    pub fn at(path: &Path) -> Result<Self, Fault> {
        let root = path.canonicalize().map_err(|error| io_fault(path, &error))?;
        if root.is_file() {
            return Ok(Self::Zip(Arc::new(Archive::open(&root)?)));
        }
        if let Some(file) = PackFile::in_pack(&root.join("_")) {
            return Ok(file.pack);
        }
        let is_pack = [LEVELS, SCENARIOS].iter().any(|home| root.join(home).is_dir());
        Ok(if is_pack { Self::Folder(root) } else { Self::Lone(root) })
    }

    /// The pack that holds the working folder.
    pub fn current() -> Option<Self> {
        let here = std::env::current_dir().ok()?.canonicalize().ok()?;
        let root = here.ancestors().find(|folder| folder.join(LEVELS).is_dir())?;
        Some(Self::Folder(root.to_owned()))
    }

    /// The pack's folder or zip file.
    pub fn location(&self) -> Option<&Path> {
        if let Self::Zip(archive) = self { Some(&archive.path) } else { self.root() }
    }

    /// The folder that holds the pack's files, if one does.
    pub fn root(&self) -> Option<&Path> {
        match self {
            Self::Builtin | Self::Zip(_) => None,
            Self::Folder(root) | Self::Lone(root) => Some(root),
        }
    }

    /// The levels in playing order: those that `order.txt` lists, then the rest by name.
    pub fn levels(&self) -> Result<Vec<PackFile>, Fault> {
        let mut levels = self.lua_files(LEVELS);
        if let Some(order) = Files::new(self.clone()).own(&format!("{LEVELS}/order.txt"))? {
            let names: Vec<_> = order.text.lines().map(str::trim).collect();
            for (index, name) in names.iter().enumerate() {
                if !name.is_empty() && !levels.iter().any(|level| level.name() == *name) {
                    let message = fault::unknown("level", name, levels.iter().map(PackFile::name));
                    return Err(Fault::new(message).at(order.site(index + 1)));
                }
            }
            levels.sort_by_key(|l| names.iter().position(|n| *n == l.name()).unwrap_or(usize::MAX));
        }
        Ok(levels)
    }

    pub fn scenarios(&self) -> Vec<PackFile> {
        self.lua_files(SCENARIOS)
    }

    /// A level by name: the pack's own, one kept for its tests, or a built-in one.
    pub fn level(&self, name: &str) -> Result<PackFile, Fault> {
        let mut all = self.lua_files(LEVELS);
        all.extend(self.lua_files(TEST_LEVELS));
        all.extend(Self::Builtin.lua_files(LEVELS));
        let found = all.iter().find(|level| level.name() == name).cloned();
        found.ok_or_else(|| Fault::new(fault::unknown("level", name, all.iter().map(|l| l.name()))))
    }

    /// A path as it is spelt in this pack: a lone level's folder has no subfolders of its own.
    fn spell(&self, path: &str) -> String {
        let inner = path.strip_prefix("scripts/").or_else(|| path.strip_prefix("scenes/"));
        match (self, inner) {
            (Self::Lone(_), Some(inner)) => inner.to_owned(),
            _ => path.to_owned(),
        }
    }

    /// The names of the files in a folder, but for hidden ones such as editors' lock files.
    fn list(&self, folder: &str) -> Vec<String> {
        let mut names = match self {
            Self::Builtin => builtin_files(folder).map(|(name, _)| name.to_owned()).collect(),
            Self::Zip(archive) => archive.list(folder),
            Self::Folder(root) | Self::Lone(root) => std::fs::read_dir(root.join(folder))
                .into_iter()
                .flatten()
                .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
                .collect(),
        };
        names.retain(|name| !is_hidden(name));
        names.sort();
        names
    }

    fn lua_files(&self, folder: &str) -> Vec<PackFile> {
        let folder = if let Self::Lone(_) = self { String::new() } else { format!("{folder}/") };
        let names = self.list(&folder).into_iter();
        names
            .filter(|name| is_lua(name))
            .map(|name| PackFile { pack: self.clone(), path: format!("{folder}{name}") })
            .collect()
    }
}

/// Editors' swap and lock files are among these.
fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '#'])
}

fn is_lua(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".lua")
}
