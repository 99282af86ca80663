//! Comparing and ordering the names of files, the same way on every system.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BTreeMap;

use icu_normalizer::ComposingNormalizerBorrowed;
use sanitize_filename::{OptionsForCheck, is_sanitized_with_options};

/// A name with each accent joined to its letter. Keyboards type it so, but macOS stores the two apart.
pub(super) fn composed(name: &str) -> Cow<'_, str> {
    ComposingNormalizerBorrowed::new_nfc().normalize(name)
}

/// Whether two names differ at most in how their accents are stored.
pub fn same_name(one: &str, other: &str) -> bool {
    composed(one) == composed(other)
}

/// Orders paths as people count, `level2` before `level10`, and keeps each folder's files together.
pub(super) fn natural_order(one: &str, other: &str) -> Ordering {
    match one.split('/').zip(other.split('/')).find(|(one, other)| one != other) {
        Some((one, other)) => alphanumeric_sort::compare_str(one, other).then(one.cmp(other)),
        None => one.len().cmp(&other.len()),
    }
}

/// Editors' swap and lock files are among these.
pub(super) fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '#'])
}

pub fn has_extension(name: &str, extensions: &[&str]) -> bool {
    name.rsplit_once('.').is_some_and(|(_, given)| extensions.iter().any(|known| given.eq_ignore_ascii_case(known)))
}

/// Refuses paths that could not all be unpacked on Linux, macOS and Windows.
pub fn must_be_portable(paths: &[String]) -> Result<(), String> {
    let mut taken = BTreeMap::new();
    for file in paths {
        let folders = file.match_indices('/').map(|(slash, _)| &file[..slash]);
        for path in folders.chain([file.as_str()]) {
            let name = path.rsplit('/').next().unwrap_or_default();
            if name.contains(char::REPLACEMENT_CHARACTER) {
                return Err(format!("{path}: this name is not UTF-8; rename it"));
            }
            if !is_sanitized_with_options(name, OptionsForCheck { windows: true, truncate: true }) {
                return Err(format!(
                    "{path}: Windows cannot have this name; rename it, and avoid devices' names such as `aux`, \
                     `con` and `nul`, the signs < > : \" \\ | ? *, and a dot or a space at the end"
                ));
            }
            let first = *taken.entry(composed(path).to_lowercase()).or_insert(path);
            if first != path {
                return Err(format!(
                    "{first} and {path} differ only in letter case or in how accents are stored, \
                     so Windows or macOS would take them for one; rename one of them"
                ));
            }
        }
    }
    Ok(())
}
