//! Finding, reading, embedding and watching a pack's files.

mod archive;
mod asset;
mod builtin;
mod contents;
mod files;
mod folder;
mod manifest;
mod names;
mod source;
mod subscriptions;
mod watch;
mod write;

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

pub use archive::{Archive, Zipped};
pub use asset::Asset;
pub use builtin::{builtin_files, builtin_text};
pub use files::Files;
pub use manifest::{MANIFEST, Manifest, Name};
pub use names::{has_extension, must_be_portable, same_name};
pub use source::Source;
pub use watch::Watcher;
pub use write::{create, io_fault, replace, rewrite};

use crate::fault::Fault;
use folder::Tree;
use names::is_hidden;

const LEVELS: &str = "scripts/levels";
const TEST_LEVELS: &str = "tests/levels";
const SCENARIOS: &str = "tests/scenarios";
/// The folders in and below which levels and scenarios lie.
const HOMES: [&str; 3] = [LEVELS, TEST_LEVELS, SCENARIOS];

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
    /// A level's name: its path below the levels' folder, without the extension.
    pub fn name(&self) -> &str {
        let inner = HOMES.iter().find_map(|home| self.path.strip_prefix(home)?.strip_prefix('/'));
        let inner = inner.unwrap_or(&self.path);
        inner.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(inner, |(name, _)| name)
    }

    /// Finds the pack that a file on disk belongs to.
    pub fn at(path: &Path) -> Result<Self, Fault> {
        let cannot = |error| io_fault(path, &error);
        // The file is not resolved yet: a link inside a pack must not lead out of it.
        let beside = std::path::absolute(path).map_err(cannot)?;
        let folder = beside.parent().unwrap_or(&beside).canonicalize().map_err(cannot)?;
        let in_real_folder = folder.join(beside.file_name().unwrap_or_default());
        if let Some(file) = Self::in_pack(&in_real_folder).or_else(|| Self::in_pack(&beside)) {
            return Ok(file);
        }
        let real = path.canonicalize().map_err(cannot)?;
        Ok(Self::in_pack(&real).unwrap_or_else(|| Self {
            pack: Pack::Lone(real.parent().unwrap_or(&real).to_owned()),
            path: real.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        }))
    }

    fn in_pack(file: &Path) -> Option<Self> {
        let home = file.ancestors().skip(1).find(|folder| HOMES.iter().any(|home| folder.ends_with(home)))?;
        let root = home.parent()?.parent()?;
        if file.strip_prefix(home).ok()?.components().any(|step| step == Component::ParentDir) {
            return None;
        }
        Some(Self { pack: Pack::Folder(root.canonicalize().ok()?), path: folder::from_root(root, file) })
    }

    /// Resolves a command line's `LEVEL`: a path, or a name in the current or the built-in pack.
    pub fn level(word: &Path) -> Result<Self, Fault> {
        if word.is_file() {
            return Self::at(word);
        }
        let here = std::env::current_dir().ok().map(Pack::Lone);
        let named = Pack::current().or(here).unwrap_or(Pack::Builtin).level(&word.to_string_lossy());
        let looks_like_a_path = word.components().count() > 1 && (word.extension().is_some() || word.exists());
        if named.is_err() && looks_like_a_path { Self::at(word) } else { named }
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
        if [LEVELS, SCENARIOS].iter().any(|home| root.join(home).is_dir()) {
            return Ok(Self::Folder(root));
        }
        Ok(Self::around(path).map_or(Self::Lone(root), |(pack, _)| pack))
    }

    /// The pack whose levels or scenarios a folder holds, and the folder's path in it, with a slash at the end.
    fn around(folder: &Path) -> Option<(Self, String)> {
        let mut spellings = [folder.canonicalize(), std::path::absolute(folder)].into_iter().flatten();
        let inside = spellings.find_map(|folder| PackFile::in_pack(&folder.join("_")))?;
        Some((inside.pack, inside.path.strip_suffix('_')?.to_owned()))
    }

    /// The path in this pack, with a slash at the end, of a subfolder of its levels or scenarios.
    pub fn subfolder(&self, folder: &Path) -> Option<String> {
        let (pack, path) = Self::around(folder)?;
        (pack == *self && !HOMES.contains(&path.trim_end_matches('/'))).then_some(path)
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
        let mut names: Vec<String> = match self {
            Self::Builtin => builtin_files(folder).map(|(name, _)| name.to_owned()).collect(),
            Self::Zip(archive) => archive.below(folder).filter(|name| !name.contains('/')).map(String::from).collect(),
            Self::Folder(root) | Self::Lone(root) => folder::list(root, folder),
        };
        names.retain(|name| !is_hidden(name));
        names.sort();
        names
    }

    /// The files in a folder, whose path ends in a slash, and below it, but for hidden ones.
    fn tree(&self, folder: &str) -> Tree {
        let mut files: Vec<String> = match self {
            Self::Folder(root) | Self::Lone(root) => return folder::tree(root, folder),
            Self::Builtin => builtin::paths_below(folder),
            Self::Zip(archive) => archive.below(folder).map(|path| format!("{folder}{path}")).collect(),
        };
        files.retain(|path| !path.split('/').any(is_hidden));
        Tree { files, ..Tree::default() }
    }
}
