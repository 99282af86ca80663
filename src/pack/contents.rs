//! Which levels and scenarios a pack has, what they are called, and their order.

use std::collections::{BTreeMap, BTreeSet};

use super::folder::Tree;
use super::names::{composed, has_extension, natural_order, same_name};
use super::{Files, HOMES, LEVELS, Pack, PackFile, SCENARIOS, Source, TEST_LEVELS};
use crate::fault::{self, Fault};

impl Pack {
    /// The levels in playing order: those that `order.txt` lists, then the rest by name.
    pub fn levels(&self) -> Result<Vec<PackFile>, Fault> {
        Ok(self.levels_and_drafts()?.0)
    }

    /// The same, and the paths of those among them that an `order.txt` leaves out, which players are not shown.
    pub fn levels_and_drafts(&self) -> Result<(Vec<PackFile>, BTreeSet<String>), Fault> {
        let tree = self.home(LEVELS);
        let mut levels = self.all_lua_files(&tree)?;
        let (mut files, mut listed, mut drafts) = (Files::new(self.clone()), BTreeSet::new(), BTreeSet::new());
        let mut orders: Vec<_> = tree.files.iter().filter(|path| path.ends_with("/order.txt")).collect();
        // An inner folder is sorted first, so that the one around it has the last word.
        orders.sort_by_key(|path| std::cmp::Reverse(path.len()));
        for path in orders {
            if let Some(order) = files.own(path)? {
                listed.extend(apply_order(&mut levels, &order, path.trim_end_matches("order.txt"), &mut drafts)?);
            }
        }
        let may_be_module = |level: &PackFile| level.name().contains('/') && !listed.contains(&level.path);
        if levels.iter().any(may_be_module) {
            let modules = self.modules_among_levels();
            levels.retain(|level| !(may_be_module(level) && modules.contains(&*composed(level.name()))));
        }
        Ok((levels, drafts))
    }

    /// The levels that only scenarios play.
    pub fn test_levels(&self) -> Result<Vec<PackFile>, Fault> {
        self.all_lua_files(&self.home(TEST_LEVELS))
    }

    pub fn scenarios(&self) -> Result<Vec<PackFile>, Fault> {
        self.all_lua_files(&self.home(SCENARIOS))
    }

    /// A level by name: the pack's own, one kept for its tests, or a built-in one.
    pub fn level(&self, name: &str) -> Result<PackFile, Fault> {
        let mut levels = self.lua_files(&self.home(LEVELS));
        levels.extend(self.lua_files(&self.home(TEST_LEVELS)));
        if let Some(level) = PackFile::named(&levels, name)? {
            return Ok(level.clone());
        }
        let builtin = Self::Builtin.lua_files(&Self::Builtin.home(LEVELS));
        let names = levels.iter().chain(&builtin).map(PackFile::name);
        PackFile::named(&builtin, name)?.cloned().ok_or_else(|| Fault::new(fault::unknown("level", name, names)))
    }

    /// All that lies where levels and scenarios are looked for.
    pub(super) fn homes(&self) -> [Tree; 3] {
        HOMES.map(|home| self.home(home))
    }

    /// A lone level's folder may be anyone's home folder, so nothing below it is searched.
    fn home(&self, home: &str) -> Tree {
        match self {
            Self::Lone(_) => Tree { files: self.list(""), folders: vec![String::new()], fault: None },
            _ => self.tree(&format!("{home}/")),
        }
    }

    pub(super) fn lua_files(&self, tree: &Tree) -> Vec<PackFile> {
        let paths = tree.files.iter().filter(|path| has_extension(path, &["lua"]));
        let mut files: Vec<_> = paths.map(|path| PackFile { pack: self.clone(), path: path.clone() }).collect();
        files.sort_by(|one, other| natural_order(one.name(), other.name()).then(one.path.cmp(&other.path)));
        files
    }

    /// Refuses to give a list from which files may be missing.
    fn all_lua_files(&self, tree: &Tree) -> Result<Vec<PackFile>, Fault> {
        tree.fault.clone().map_or_else(|| Ok(self.lua_files(tree)), Err)
    }

    /// The files among the levels that a script names as modules: `lib/doors` for `"levels.lib.doors"`.
    fn modules_among_levels(&self) -> BTreeSet<String> {
        let (mut files, mut names) = (Files::new(self.clone()), BTreeSet::new());
        for script in ["scripts/", "tests/"].into_iter().flat_map(|folder| self.lua_files(&self.tree(folder))) {
            // A script that cannot be read is reported when it is loaded.
            let Ok(Some(source)) = files.own(&script.path) else { continue };
            for quoted in source.text.split(['"', '\'', '[', ']']) {
                if let Some(module) = quoted.strip_prefix("levels.") {
                    let name = composed(module).replace('.', "/");
                    names.extend([format!("{name}/init"), name]);
                }
            }
        }
        names
    }
}

impl PackFile {
    /// The file with this name, or else the only one in a subfolder with this stem.
    pub fn named<'a>(files: &'a [Self], name: &str) -> Result<Option<&'a Self>, Fault> {
        let names: Vec<_> = files.iter().map(Self::name).collect();
        Ok(position(&names, name)?.map(|index| &files[index]))
    }
}

fn position(names: &[&str], wanted: &str) -> Result<Option<usize>, Fault> {
    let exact = names.iter().position(|name| *name == wanted);
    if let Some(index) = exact.or_else(|| names.iter().position(|name| same_name(name, wanted))) {
        return Ok(Some(index));
    }
    let has_stem = |name: &str| name.rsplit_once('/').is_some_and(|(_, stem)| same_name(stem, wanted));
    let mut matches = (0..names.len()).filter(|index| has_stem(names[*index]));
    match (matches.next(), matches.next()) {
        (Some(one), Some(other)) => {
            Err(Fault::new(format!("`{wanted}` may mean `{}` or `{}`; write its folder too", names[one], names[other])))
        }
        (only, _) => Ok(only),
    }
}

/// Sorts the levels of a folder by its `order.txt`, and returns the paths of those that it names one by one.
/// Those that it leaves out are added to `drafts`.
fn apply_order(
    levels: &mut [PackFile],
    order: &Source,
    folder: &str,
    drafts: &mut BTreeSet<String>,
) -> Result<Vec<String>, Fault> {
    let start = levels.iter().take_while(|level| !level.path.starts_with(folder)).count();
    let count = levels[start..].iter().take_while(|level| level.path.starts_with(folder)).count();
    let levels = &mut levels[start..start + count];
    let names: Vec<_> = levels.iter().map(|level| &level.name()[folder.len() - LEVELS.len() - 1..]).collect();
    let (mut lines, mut listed) = (BTreeMap::new(), Vec::new());
    for (index, name) in order.text.lines().map(str::trim).enumerate().filter(|(_, name)| !name.is_empty()) {
        let subfolder = format!("{}/", composed(name.trim_end_matches('/')));
        let mut meant: Vec<_> = (0..count).filter(|level| composed(names[*level]).starts_with(&subfolder)).collect();
        if meant.is_empty() || names.contains(&name) {
            let unknown = || Fault::new(fault::unknown("level", name, &names));
            let level = position(&names, name).and_then(|found| found.ok_or_else(unknown));
            let level = level.map_err(|fault| fault.at(order.site(index + 1)))?;
            listed.push(levels[level].path.clone());
            meant = vec![level];
        }
        for level in meant {
            lines.entry(levels[level].path.clone()).or_insert(index);
        }
    }
    levels.sort_by_key(|level| lines.get(&level.path).copied().unwrap_or(usize::MAX));
    drafts.extend(levels.iter().map(|level| &level.path).filter(|path| !lines.contains_key(*path)).cloned());
    Ok(listed)
}
