//! A pack in one zip file, which is read where it lies and never unpacked.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{Files, LEVELS, Pack, io_fault};
use crate::fault::Fault;
use crate::limits;

pub struct Archive {
    pub path: PathBuf,
    zip: Mutex<ZipArchive<BufReader<File>>>,
    /// Each file's path from the pack's root, and its position in the zip.
    entries: BTreeMap<String, usize>,
}

impl fmt::Debug for Archive {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.path.fmt(f)
    }
}

impl PartialEq for Archive {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl Eq for Archive {}

impl Archive {
    pub(super) fn open(path: &Path) -> Result<Self, Fault> {
        let refuse = |why: String| Fault::new(format!("{}: {why}", path.display()));
        let file = File::open(path).map_err(|error| io_fault(path, &error))?;
        let mut zip = ZipArchive::new(BufReader::new(file)).map_err(|error| refuse(error.to_string()))?;
        limits::at_most(zip.len(), limits::THINGS, "files").map_err(refuse)?;
        let mut names = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(|error| refuse(error.to_string()))?;
            let words = |path: PathBuf| path.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join("/");
            names.extend(entry.enclosed_name().filter(|_| entry.is_file()).map(|name| (words(name), index)));
        }
        // Zipping a folder by hand puts the pack inside that folder.
        let top = names.iter().filter_map(|(name, _)| Some(&name[..name.find(LEVELS)?])).min_by_key(|top| top.len());
        let top = top.ok_or_else(|| refuse(format!("this is no pack: it has no {LEVELS}/")))?;
        let entries = names.iter().filter_map(|(name, index)| Some((name.strip_prefix(top)?.to_owned(), *index)));
        Ok(Self { entries: entries.collect(), path: path.to_owned(), zip: Mutex::new(zip) })
    }

    pub(super) fn list(&self, folder: &str) -> Vec<String> {
        let inside = self.entries.keys().filter_map(|path| path.strip_prefix(folder));
        inside.filter(|name| !name.contains('/')).map(str::to_owned).collect()
    }

    pub(super) fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        let Some(index) = self.entries.get(path) else { return Ok(None) };
        let mut zip = self.zip.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = zip.by_index(*index).map_err(|error| error.to_string())?;
        limits::file_size(entry.size())?;
        let mut bytes = Vec::new();
        // The size that the zip states may be a lie.
        entry.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
        limits::file_size(bytes.len() as u64)?;
        Ok(Some(bytes))
    }
}

/// The bytes of a zip of a pack's levels, scenes, sounds, tests, readme and licence, and their paths.
pub fn zip_of(pack: &Pack) -> Result<(Vec<u8>, Vec<String>), Fault> {
    let is_notice = |name: &String| ["README", "LICENSE"].iter().any(|word| name.to_uppercase().starts_with(word));
    let mut paths: Vec<String> = pack.list("").into_iter().filter(is_notice).collect();
    let mut folders: Vec<String> = ["scenes/", "scripts/", "sounds/", "tests/"].map(String::from).into();
    while let Some(folder) = folders.pop() {
        for name in pack.list(&folder) {
            let path = format!("{folder}{name}");
            let facts = pack.root().and_then(|root| root.join(&path).symlink_metadata().ok());
            let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
            if facts.is_some_and(|facts| facts.is_dir()) {
                folders.push(path + "/");
            } else if ["lua", "toml", "txt", "wav", "ogg"].contains(&extension.as_str()) {
                paths.push(path);
            }
        }
    }
    paths.sort();
    let (files, mut zip) = (Files::new(pack.clone()), ZipWriter::new(Cursor::new(Vec::new())));
    let cannot = |error: zip::result::ZipError| Fault::new(error.to_string());
    for path in &paths {
        let bytes = files.bytes(path)?;
        zip.start_file(path, SimpleFileOptions::default()).map_err(cannot)?;
        zip.write_all(&bytes).map_err(|error| cannot(error.into()))?;
    }
    Ok((zip.finish().map_err(cannot)?.into_inner(), paths))
}
