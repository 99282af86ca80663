//! `tribar new`.

use super::arguments::New;
use super::{Exit, Failure, Status, terminal, wrong_call};
use crate::game::lua_string;
use crate::pack::{self, MANIFEST, Manifest, Name, Pack, builtin_files, builtin_text};
use crate::scene::SceneSpec;

const SCHEMA_LINE: &str = "#:schema ../.tribar/scene.schema.json\n";

/// What an editor needs: the API's definitions, the built-in mechanisms, and the schema of scenes.
fn editor_files() -> Vec<(String, String)> {
    let schema = serde_json::to_string_pretty(&schemars::schema_for!(SceneSpec)).expect("a schema is JSON");
    let mut files = vec![
        (".luarc.json".to_owned(), include_str!("template/luarc.json").to_owned()),
        (".tribar/scene.schema.json".to_owned(), schema + "\n"),
    ];
    for folder in ["api", "mechanisms"] {
        let library = builtin_files(&format!("scripts/{folder}/"));
        files.extend(library.map(|(name, text)| (format!(".tribar/library/{folder}/{name}"), text.to_owned())));
    }
    files
}

/// A level's script, scene and scenarios: the template's, or those of a built-in level.
fn level_files(name: &str, from: Option<&str>) -> Result<Vec<(String, String)>, Failure> {
    let paths = |name| {
        [format!("scripts/levels/{name}.lua"), format!("scenes/{name}.toml"), format!("tests/scenarios/{name}.lua")]
    };
    let texts = match from {
        Some(from) => {
            Pack::Builtin.level(from).map_err(wrong_call)?;
            paths(from).map(|path| builtin_text(&path))
        }
        None => [
            include_str!("template/level.lua"),
            include_str!("template/scene.toml"),
            include_str!("template/scenario.lua"),
        ]
        .map(Some),
    };
    let (old, new) = (lua_string(from.unwrap_or("first")), lua_string(name));
    let rename = |text: &str| {
        text.replace(&format!("scene.load {old}"), &format!("scene.load {new}"))
            .replace(&format!(", {old}, function"), &format!(", {new}, function"))
    };
    let file = |(path, text): (String, Option<&str>)| {
        let text = if path.ends_with(".toml") { SCHEMA_LINE.to_owned() + text? } else { rename(text?) };
        Some((path, text))
    };
    Ok(paths(name).into_iter().zip(texts).filter_map(file).collect())
}

/// The title is the folder's name, and the id is one that no other pack has.
fn manifest(folder: &std::path::Path) -> String {
    let folder = std::path::absolute(folder).unwrap_or_default();
    let title = folder
        .components()
        .next_back()
        .and_then(|name| Name::try_from(name.as_os_str().to_string_lossy().into_owned()).ok());
    let id = format!("{:016x}", std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), &folder));
    toml::to_string(&Manifest { title, author: None, id: Some(Name(id)), locked: false }).expect("a manifest is TOML")
}

pub(super) fn run(arguments: &New) -> Exit {
    let (folder, from) = (&arguments.folder, arguments.from.as_deref());
    let name = arguments.level.as_deref().or(from).unwrap_or("first");
    if !(1..=100).contains(&name.len()) || !name.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c)) {
        return Err(wrong_call(format!("`{name}` cannot name a level: use letters, digits, spaces, `_` and `-`")));
    }
    pack::must_be_portable(&[format!("{name}.lua")]).map_err(wrong_call)?;
    let mut files = level_files(name, from)?;
    let exists = |path: &str| folder.join(path).symlink_metadata().is_ok();
    if let Some((path, _)) = files.iter().find(|(path, _)| exists(path)) {
        let path = folder.join(path);
        return Err(wrong_call(format!("{} exists already; to add a level, name it with --level", path.display())));
    }
    if !exists("scripts/levels") && !exists(MANIFEST) {
        files.push((MANIFEST.to_owned(), manifest(folder)));
    }
    let listed = files.len();
    files.extend(editor_files().into_iter().filter(|(path, _)| !exists(path)));
    for (index, (path, text)) in files.iter().enumerate() {
        pack::create(&folder.join(path), text.as_bytes())?;
        if index < listed {
            terminal::say(format!("wrote {}", folder.join(path).display()));
        }
    }
    let mechanisms = folder.join("scripts/mechanisms");
    std::fs::create_dir_all(&mechanisms).map_err(|error| pack::io_fault(&mechanisms, &error))?;
    if exists("scripts/levels/order.txt") {
        terminal::say(format!("It is a draft until you add `{name}` to scripts/levels/order.txt."));
    }
    terminal::say(format!("Play it with: tribar play {:?}", folder.join(&files[0].0).display().to_string()));
    Ok(Status::Success)
}
