//! A pack in a folder. Links are followed as long as they stay inside it.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::io_fault;
use super::names::{is_hidden, same_name};
use crate::fault::Fault;
use crate::limits;

const LEADS_OUTSIDE: &str = "this link leads outside the pack";

/// What lies in a folder and below it, as paths from the pack's root.
#[derive(Default)]
pub(super) struct Tree {
    pub files: Vec<String>,
    /// Each ends in a slash.
    pub folders: Vec<String>,
    /// Why some files may be missing from the list.
    pub fault: Option<Fault>,
}

/// Lists a folder, whose path ends in a slash, and all below it that is not hidden.
pub(super) fn tree(root: &Path, folder: &str) -> Tree {
    let (top, mut tree) = (root.join(folder), Tree::default());
    if !top.is_dir() {
        return tree;
    }
    let refuse = |path: &Path, why: &str| Fault::new(format!("{}: {why}", path.display()));
    let walk = WalkDir::new(&top).follow_links(true).into_iter();
    let mut walk = walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy()));
    while let Some(entry) = walk.next() {
        if let Err(why) = limits::at_most(tree.files.len() + tree.folders.len() + 1, limits::THINGS, "files") {
            tree.fault = Some(refuse(&top, &why));
            break;
        }
        let entry = match entry {
            Ok(entry) => entry,
            // A loop leads only to files that are listed anyway.
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) => {
                let path = error.path().unwrap_or(&top);
                if is_hidden(&path.file_name().unwrap_or_default().to_string_lossy()) {
                    continue;
                }
                if path.is_symlink() && !path.exists() {
                    // Whoever reads this broken link is told what is wrong with it.
                    tree.files.push(from_root(root, path));
                } else if let Some(cause) = error.io_error() {
                    tree.fault = Some(io_fault(path, cause));
                }
                continue;
            }
        };
        if !entry.file_type().is_dir() {
            tree.files.push(from_root(root, entry.path()));
            continue;
        }
        if entry.depth() == 0 || entry.path_is_symlink() {
            let real = entry.path().canonicalize().unwrap_or_default();
            if !real.starts_with(root) {
                tree.fault = Some(refuse(entry.path(), &format!("{LEADS_OUTSIDE}; copy the folder in")));
                walk.skip_current_dir();
                continue;
            }
            // The walk knows only of loops that stay below its start.
            if entry.depth() > 0 && top.starts_with(&real) {
                walk.skip_current_dir();
                continue;
            }
        }
        tree.folders.push(from_root(root, entry.path()) + "/");
    }
    tree
}

/// A path below `root`, with forward slashes.
pub(super) fn from_root(root: &Path, path: &Path) -> String {
    let words: Vec<_> = path.strip_prefix(root).unwrap_or(path).iter().map(|word| word.to_string_lossy()).collect();
    words.join("/")
}

/// The names in one folder, unless a link takes it outside.
pub(super) fn list(root: &Path, folder: &str) -> Vec<String> {
    let real = locate(root, folder).canonicalize().ok().filter(|real| real.starts_with(root));
    let entries = real.and_then(|real| real.read_dir().ok()).into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}

/// Where a path lies on disk, however its accents are stored there.
fn locate(root: &Path, path: &str) -> PathBuf {
    let mut found = root.to_owned();
    for word in path.split('/') {
        let mut stored = None;
        if !word.is_ascii() && found.join(word).symlink_metadata().is_err() {
            let names = found.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
            stored = names.filter(|name| same_name(&name.to_string_lossy(), word)).min();
        }
        found.push(stored.unwrap_or_else(|| word.into()));
    }
    found
}

/// A file's real place and its bytes, if it exists.
pub(super) fn read(root: &Path, path: &str) -> Result<Option<(PathBuf, Vec<u8>)>, String> {
    let absent = [ErrorKind::NotFound, ErrorKind::NotADirectory];
    let real = match locate(root, path).canonicalize() {
        Err(error) if absent.contains(&error.kind()) => return Ok(None),
        other => other.map_err(|error| error.to_string())?,
    };
    if !real.starts_with(root) {
        return Err(LEADS_OUTSIDE.into());
    }
    let facts = real.metadata().map_err(|error| error.to_string())?;
    if !facts.is_file() {
        return Err("this is not an ordinary file".into());
    }
    limits::file_size(facts.len())?;
    let mut bytes = Vec::with_capacity(facts.len() as usize);
    std::fs::File::open(&real)
        .and_then(|file| file.take(limits::FILE_BYTES).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;
    Ok(Some((real, bytes)))
}
