//! Reading inside a pack, and remembering what was read.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::names::has_extension;
use super::{Asset, Pack, Source, builtin_text, folder};
use crate::fault::{self, Fault, Site};
use crate::limits;

type Found<T> = Result<Option<T>, Fault>;
/// A file's place on disk, if it has one, and its bytes.
type Fetched = (Option<PathBuf>, Vec<u8>);

/// A pack's files as one load saw them. Each is read once, so a clone loads the very same level
/// whatever has been saved since.
#[derive(Clone, Debug, PartialEq)]
pub struct Files {
    pack: Pack,
    seen: BTreeMap<String, Found<Arc<Source>>>,
    assets: BTreeMap<String, Found<Arc<Asset>>>,
}

impl Files {
    pub fn new(pack: Pack) -> Self {
        Self { pack, seen: BTreeMap::new(), assets: BTreeMap::new() }
    }

    pub fn pack(&self) -> &Pack {
        &self.pack
    }

    /// The module that `require(name)` means.
    pub fn module(&mut self, name: &str) -> Result<Arc<Source>, Fault> {
        if name.split('.').any(|word| word.is_empty() || word.contains(['/', '\\'])) {
            let name = fault::shorten(name, 80);
            return Err(Fault::new(format!(
                "`{name}` is not a module's name: write folders with dots, as in \"mechanisms.rotator\""
            )));
        }
        let stem = format!("scripts/{}", name.replace('.', "/"));
        let path = format!("{stem}.lua");
        for candidate in [&path, &format!("{stem}/init.lua")] {
            if let Some(source) = self.own(&self.pack.spell(candidate))? {
                return Ok(source);
            }
        }
        builtin(&path).ok_or_else(|| {
            if self.siblings("scripts/mechanisms/_.lua").iter().any(|stem| stem == name) {
                return Fault::new(format!("unknown module `{name}`; did you mean `mechanisms.{name}`?"));
            }
            let prefix = name.rfind('.').map_or("", |dot| &name[..=dot]);
            let known = self.siblings(&path).into_iter().map(|stem| format!("{prefix}{stem}"));
            Fault::new(fault::unknown("module", name, known))
        })
    }

    /// The scene that `scene.load(name)` means.
    pub fn scene(&mut self, name: &str) -> Result<Arc<Source>, Fault> {
        let path = format!("scenes/{name}.toml");
        let found = self.own(&self.pack.spell(&path))?.or_else(|| builtin(&path));
        found.ok_or_else(|| Fault::new(fault::unknown("scene", name, self.siblings(&path))))
    }

    /// The names of the pack's own sounds, each with its path.
    pub fn sounds(&self) -> Vec<(String, String)> {
        let folder = self.pack.spell("sounds/");
        let sound = |file: String| {
            let (stem, _) = file.rsplit_once('.')?;
            has_extension(&file, &["wav", "ogg"]).then(|| (stem.to_owned(), format!("{folder}{file}")))
        };
        self.pack.list(&folder).into_iter().filter_map(sound).collect()
    }

    /// The bytes of a file of the pack itself, read afresh.
    pub fn bytes(&self, path: &str) -> Result<Vec<u8>, Fault> {
        self.fetch(path)?.map(|(_, bytes)| bytes).ok_or_else(|| self.fault(path, "there is no such file"))
    }

    fn fetch(&self, path: &str) -> Found<Fetched> {
        if !stays_inside(path) {
            return Err(Fault::new(format!("`{path}` leads outside the pack")));
        }
        let found = match &self.pack {
            Pack::Builtin => Ok(builtin_text(path).map(|text| (None, text.into()))),
            Pack::Zip(archive) => archive.read(path).map(|found| found.map(|bytes| (None, bytes))),
            Pack::Folder(root) | Pack::Lone(root) => {
                folder::read(root, path).map(|found| found.map(|(real, bytes)| (Some(real), bytes)))
            }
        };
        found.map_err(|why| self.fault(path, &why))
    }

    /// A file that must be in the pack itself.
    pub fn require(&mut self, path: &str) -> Result<Arc<Source>, Fault> {
        self.own(path)?.ok_or_else(|| self.fault(path, "there is no such file"))
    }

    pub fn own(&mut self, path: &str) -> Found<Arc<Source>> {
        if !self.seen.contains_key(path) {
            self.must_have_room().map_err(Fault::new)?;
            self.seen.insert(path.to_owned(), self.read(path));
        }
        self.seen[path].clone()
    }

    /// A model, a picture, or a file that a model refers to. The message of a failure names the path.
    pub fn asset(&mut self, path: &str) -> Result<Arc<Asset>, String> {
        if !self.assets.contains_key(path) {
            self.must_have_room()?;
            self.assets.insert(path.to_owned(), self.read_asset(path));
        }
        let found = self.assets[path].clone().map_err(|fault| format!("{path}: {}", fault.message))?;
        found.ok_or_else(|| {
            let folder = &path[..path.find('/').map_or(0, |slash| slash + 1)];
            let known = if folder.is_empty() { Vec::new() } else { self.pack.tree(folder).files };
            let distance = |other: &String| strsim::osa_distance(&path.to_lowercase(), &other.to_lowercase());
            let has_its_name = |other: &String| other.rsplit('/').next() == path.rsplit('/').next();
            let likely =
                known.into_iter().filter(|other| distance(other) <= 2 || has_its_name(other)).min_by_key(distance);
            let advice = likely.map(|other| format!("; did you mean `{other}`?")).unwrap_or_default();
            format!("there is no file `{}`{advice}", fault::shorten(path, limits::NAME_BYTES))
        })
    }

    fn must_have_room(&self) -> Result<(), String> {
        limits::at_most(self.seen.len() + self.assets.len() + 1, limits::LEVEL_FILES, "files")?;
        let texts = self.seen.values().flatten().flatten().map(|source| source.text.len());
        let assets = self.assets.values().flatten().flatten().map(|asset| asset.bytes.len());
        limits::at_most(texts.chain(assets).sum(), limits::LEVEL_BYTES, "bytes in a level's files")
    }

    fn read_asset(&self, path: &str) -> Found<Arc<Asset>> {
        Ok(self.fetch(path)?.map(|(disk, bytes)| Arc::new(Asset { disk, ..Asset::new(bytes) })))
    }

    /// Reads a file as if it had this text.
    pub fn substitute(&mut self, disk: &Path, text: &str) {
        for source in self.seen.values_mut().flatten().flatten() {
            if source.disk.as_deref() == Some(disk) {
                let (name, disk) = (source.name.clone(), source.disk.clone());
                *source = Arc::new(Source { name, text: text.to_owned(), disk, stock: false });
            }
        }
    }

    /// The same files, as they are on disk now.
    pub fn reread(&self) -> Self {
        let seen = self.seen.keys().map(|path| (path.clone(), self.read(path))).collect();
        let assets = self.assets.keys().map(|path| (path.clone(), self.read_asset(path))).collect();
        Self { pack: self.pack.clone(), seen, assets }
    }

    /// Whether a file that had content in `before` is now empty or gone, as in the middle of a save.
    pub(super) fn looks_half_saved(&self, before: &Self) -> bool {
        has_been_emptied(&self.seen, &before.seen, |source| source.text.is_empty())
            || has_been_emptied(&self.assets, &before.assets, |asset| asset.bytes.is_empty())
    }

    /// Every path that was asked for, found or not, and where links among them lead.
    pub(super) fn paths(&self) -> Vec<PathBuf> {
        let Some(root) = self.pack.root() else { return Vec::new() };
        let asked =
            self.seen.keys().chain(self.assets.keys()).filter(|path| stays_inside(path)).map(|path| root.join(path));
        let real = self.seen.values().flatten().flatten().filter_map(|source| source.disk.clone());
        let real_assets = self.assets.values().flatten().flatten().filter_map(|asset| asset.disk.clone());
        asked.chain(real).chain(real_assets).collect()
    }

    /// The stems of the files of its kind beside a path, in the pack and among the built-in ones.
    pub fn siblings(&self, path: &str) -> Vec<String> {
        let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let mut names = Pack::Builtin.list(folder);
        names.extend(self.pack.list(&self.pack.spell(folder)));
        let extension = &path[path.rfind('.').unwrap_or(0)..];
        names.iter().filter_map(|name| Some(name.strip_suffix(extension)?.to_owned())).collect()
    }

    fn read(&self, path: &str) -> Found<Arc<Source>> {
        let Some((disk, bytes)) = self.fetch(path)? else { return Ok(None) };
        if self.pack == Pack::Builtin {
            return Ok(builtin(path));
        }
        let source = Source::decode(self.display(path), bytes)?;
        let stock = builtin(path).is_some_and(|ours| ours.stock && ours.text == source.text);
        Ok(Some(Arc::new(Source { disk, stock, ..source })))
    }

    /// A fault of a file as a whole.
    pub fn fault(&self, path: &str, message: &str) -> Fault {
        Fault::new(message).at(Site { file: self.display(path), line: 0, text: String::new() })
    }

    /// A path from the working folder where possible, so that terminals can open it.
    fn display(&self, path: &str) -> String {
        let full = self.pack.location().unwrap_or(Path::new("")).join(path);
        let here = std::env::current_dir().and_then(|here| here.canonicalize()).unwrap_or_default();
        full.strip_prefix(here).unwrap_or(&full).display().to_string()
    }
}

fn has_been_emptied<T>(
    now: &BTreeMap<String, Found<T>>,
    before: &BTreeMap<String, Found<T>>,
    is_empty: impl Fn(&T) -> bool,
) -> bool {
    let has_content = |found: &Found<T>| matches!(found, Ok(Some(file)) if !is_empty(file));
    now.iter().any(|(path, now)| now.is_ok() && !has_content(now) && before.get(path).is_some_and(has_content))
}

fn stays_inside(path: &str) -> bool {
    let mut components = Path::new(path).components();
    !path.contains("//") && components.all(|component| matches!(component, Component::Normal(_)))
}

fn builtin(path: &str) -> Option<Arc<Source>> {
    let source = Source::typed(&format!("(built in) {path}"), builtin_text(path)?);
    Some(Arc::new(Source { stock: path.starts_with("scripts/mechanisms/"), ..source }))
}
