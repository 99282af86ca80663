//! The repository's own pack, embedded in the binary.

use include_dir::{Dir, include_dir};

static FOLDERS: [(&str, Dir); 3] = [
    ("scripts/", include_dir!("$CARGO_MANIFEST_DIR/scripts")),
    ("scenes/", include_dir!("$CARGO_MANIFEST_DIR/scenes")),
    ("tests/scenarios/", include_dir!("$CARGO_MANIFEST_DIR/tests/scenarios")),
];

fn split(path: &str) -> Option<(&'static Dir<'static>, &str)> {
    FOLDERS.iter().find_map(|(prefix, folder)| Some((folder, path.strip_prefix(prefix)?)))
}

/// The text of a file of the built-in pack.
pub fn builtin_text(path: &str) -> Option<&'static str> {
    let (folder, rest) = split(path)?;
    folder.get_file(rest)?.contents_utf8()
}

/// The name and the text of each file in a folder of the built-in pack.
pub fn builtin_files(folder: &str) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
    let found = split(folder).and_then(|(top, rest)| match rest {
        "" => Some(top),
        _ => top.get_dir(rest.trim_end_matches('/')),
    });
    let files = found.into_iter().flat_map(Dir::files);
    files.filter_map(|file| Some((file.path().file_name()?.to_str()?, file.contents_utf8()?)))
}

/// The paths of the files in a folder of the built-in pack and below it.
pub(super) fn paths_below(folder: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for (prefix, top) in &FOLDERS {
        let mut unlisted = vec![top];
        while let Some(next) = unlisted.pop() {
            unlisted.extend(next.dirs());
            paths.extend(next.files().map(|file| format!("{prefix}{}", file.path().display())));
        }
    }
    paths.retain(|path| path.starts_with(folder));
    paths
}
