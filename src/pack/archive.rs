//! A pack in one zip file, which is read where it lies and never unpacked.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use zip::write::SimpleFileOptions;
use zip::{SUPPORTED_COMPRESSION_METHODS, ZipArchive, ZipWriter};

use super::names::{composed, has_extension, must_be_portable};
use super::{Files, LEVELS, Pack, io_fault};
use crate::fault::Fault;
use crate::limits;

trait Storage: Read + Seek + Send {}

impl<T: Read + Seek + Send> Storage for T {}

pub struct Archive {
    /// What messages call the pack.
    pub path: PathBuf,
    zip: Mutex<ZipArchive<Box<dyn Storage>>>,
    /// Each file's path from the pack's root, and its position in the zip.
    entries: BTreeMap<String, usize>,
    /// The same, with the accents composed.
    composed_entries: BTreeMap<String, usize>,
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
        let file = File::open(path).map_err(|error| io_fault(path, &error))?;
        Self::new(path, Box::new(BufReader::new(file)))
    }

    fn new(path: &Path, storage: Box<dyn Storage>) -> Result<Self, Fault> {
        let refuse = |why: String| Fault::new(format!("{}: {why}", path.display()));
        let mut zip = ZipArchive::new(storage).map_err(|error| refuse(error.to_string()))?;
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
        let entries: BTreeMap<_, _> = entries.collect();
        let composed_entries = entries.iter().map(|(name, index)| (composed(name).into_owned(), *index)).collect();
        Ok(Self { entries, composed_entries, path: path.to_owned(), zip: Mutex::new(zip) })
    }

    /// The paths of the files in a folder and below it, from that folder.
    pub(super) fn below<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        self.entries.keys().filter_map(move |path| path.strip_prefix(folder))
    }

    pub(super) fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        let Some(index) = self.entries.get(path).or_else(|| self.composed_entries.get(&*composed(path))) else {
            return Ok(None);
        };
        let mut zip = self.zip.lock().unwrap_or_else(PoisonError::into_inner);
        let header = zip.by_index_raw(*index).map_err(|error| error.to_string())?;
        if header.encrypted() {
            return Err("this file is locked with a password; zip the pack again without one".into());
        }
        let method = header.compression();
        if !SUPPORTED_COMPRESSION_METHODS.contains(&method) {
            return Err(format!(
                "this file is compressed with {method}, which Tribar cannot read; \
                 zip the pack again with Deflate, as `tribar pack` does"
            ));
        }
        drop(header);
        let entry = zip.by_index(*index).map_err(|error| error.to_string())?;
        limits::file_size(entry.size())?;
        let mut bytes = Vec::new();
        // The size that the zip states may be a lie.
        entry.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
        limits::file_size(bytes.len() as u64)?;
        Ok(Some(bytes))
    }
}

/// A zip of a pack's levels, scenes, art, sounds, tests, readme and licence, which is not on disk yet.
pub struct Zipped {
    pub bytes: Arc<[u8]>,
    pub file_count: usize,
    /// The pack as whoever gets the zip will see it. Its messages name the files in the folder, to be mended there.
    pub pack: Pack,
}

impl Zipped {
    /// Zips the pack in a folder.
    pub fn of(root: &Path) -> Result<Self, Fault> {
        let pack = Pack::Folder(root.to_owned());
        let paths = paths_to_share(&pack, root)?;
        must_be_portable(&paths)?;
        let (files, mut zip) = (Files::new(pack), ZipWriter::new(Cursor::new(Vec::new())));
        let cannot = |error: zip::result::ZipError| Fault::new(error.to_string());
        for path in &paths {
            let bytes = files.bytes(path)?;
            zip.start_file(path, SimpleFileOptions::default()).map_err(cannot)?;
            zip.write_all(&bytes).map_err(|error| cannot(error.into()))?;
        }
        let bytes: Arc<[u8]> = zip.finish().map_err(cannot)?.into_inner().into();
        let archive = Archive::new(root, Box::new(Cursor::new(bytes.clone())))?;
        Ok(Self { bytes, file_count: paths.len(), pack: Pack::Zip(Arc::new(archive)) })
    }
}

fn paths_to_share(pack: &Pack, root: &Path) -> Result<Vec<String>, Fault> {
    let is_notice = |name: &String| ["README", "LICENSE"].iter().any(|word| name.to_uppercase().starts_with(word));
    let (notice_folders, mut paths): (Vec<_>, Vec<_>) = pack
        .list("")
        .into_iter()
        .filter(|name| is_notice(name) || name == super::MANIFEST)
        .partition(|name| root.join(name).is_dir());
    let folders = ["models", "pictures", "scenes", "scripts", "sounds", "tests"];
    for folder in folders.map(String::from).into_iter().chain(notice_folders) {
        let tree = pack.tree(&format!("{folder}/"));
        if let Some(fault) = tree.fault {
            return Err(fault);
        }
        let extensions = match folder.as_str() {
            "models" | "pictures" => &["glb", "gltf", "bin", "png", "jpg", "jpeg", "txt"][..],
            _ => &["lua", "toml", "txt", "wav", "ogg"],
        };
        let is_shared = |path: &String| is_notice(path) || has_extension(path, extensions);
        paths.extend(tree.files.into_iter().filter(is_shared));
    }
    paths.sort();
    Ok(paths)
}
