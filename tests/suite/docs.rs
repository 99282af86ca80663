//! The Lua reference is made from the annotations in `scripts/`, which must match the bindings.

use std::collections::BTreeSet;
use std::fmt::Write;

use tribar::pack::{builtin_files, builtin_text};

use crate::support::{Workshop, repository};

const API: [&str; 5] = ["types", "level", "scene", "world", "scenario"];

/// Modules that mechanisms share, and that levels have no use for.
const HELPERS: [&str; 3] = ["directions.lua", "flight.lua", "handle.lua"];

fn definitions() -> impl Iterator<Item = &'static str> {
    API.into_iter().map(|name| builtin_text(&format!("scripts/api/{name}.lua")).unwrap())
}

/// Splits an annotation's type from the words after it. Only brackets and a function's result hold spaces.
fn split_type(text: &str) -> (&str, &str) {
    let mut depth = 0;
    let ends = |(index, c): &(usize, char)| {
        depth += i32::from("(<".contains(*c)) - i32::from(")>".contains(*c));
        *c == ' ' && depth == 0 && !text[..*index].ends_with([':', ','])
    };
    text.char_indices().find(ends).map_or((text, ""), |(index, _)| (&text[..index], &text[index + 1..]))
}

/// Turns one paragraph of annotations into Markdown.
fn describe(paragraph: &str, page: &mut String) -> std::fmt::Result {
    let (mut title, mut words, mut rows, mut result) = (None, Vec::new(), String::new(), String::new());
    for line in paragraph.lines() {
        let (tag, rest) = line.split_once(' ').unwrap_or((line, ""));
        match tag {
            "---" if rest.starts_with('#') => writeln!(page, "#{rest}\n")?,
            "---@class" if paragraph.contains("---@field") => {
                title = Some(format!("`{}`", rest.replace(": ", "`, which extends `")))
            }
            "---@alias" => title = rest.split_once(' ').map(|(name, kinds)| format!("`{name}` = `{kinds}`")),
            "---@return" => result = format!(" → `{rest}`"),
            "---@param" | "---@field" => {
                let (name, (kind, meaning)) =
                    rest.split_once(' ').map(|(name, rest)| (name, split_type(rest))).unwrap();
                writeln!(rows, "- `{name}`: `{kind}`{}{meaning}", if meaning.is_empty() { "" } else { ". " })?;
            }
            "function" => title = Some(format!("`{}`{result}", rest.trim_end_matches(" end"))),
            _ => words.extend(line.strip_prefix("---").filter(|text| !text.starts_with('@'))),
        }
    }
    let sections = [title.map(|title| format!("### {title}")).unwrap_or_default(), words.join("\n"), rows];
    sections
        .iter()
        .filter(|section| !section.is_empty())
        .try_for_each(|section| writeln!(page, "{}\n", section.trim_end()))
}

fn reference() -> Result<String, std::fmt::Error> {
    let mut page =
        "# Lua reference\n\n<!-- Made from the annotations in scripts/ by tests/suite/docs.rs. Edit those. -->\n\n"
            .to_owned();
    definitions().flat_map(|text| text.split("\n\n")).try_for_each(|paragraph| describe(paragraph, &mut page))?;
    for (file, text) in builtin_files("scripts/mechanisms/").filter(|(file, _)| !HELPERS.contains(file)) {
        let opening: Vec<_> = text.lines().map_while(|line| line.strip_prefix("-- ")).collect();
        writeln!(page, "## mechanisms.{}\n\n{}\n", file.trim_end_matches(".lua"), opening.join("\n"))?;
        text.split("\n\n")
            .filter(|paragraph| paragraph.starts_with("---@class"))
            .try_for_each(|class| describe(class, &mut page))?;
    }
    Ok(page.trim_end().to_owned() + "\n")
}

#[test]
fn the_reference_is_what_the_annotations_say() {
    let (path, made) = (repository().join("docs/lua.md"), reference().unwrap());
    if std::fs::read_to_string(&path).ok().as_ref() != Some(&made) {
        std::fs::write(path, made).unwrap();
        panic!("docs/lua.md was out of date, and has been made again");
    }
}

#[test]
fn the_definitions_and_the_bindings_have_the_same_names_and_each_is_described() {
    let mut defined = BTreeSet::new();
    for paragraph in definitions().flat_map(|text| text.split("\n\n")) {
        let Some((name, parameters)) =
            paragraph.lines().find_map(|line| line.strip_prefix("function ")?.split_once('('))
        else {
            continue;
        };
        assert!(!paragraph.starts_with("---@") && paragraph.starts_with("---"), "{name} has no description");
        for parameter in parameters.trim_end_matches(") end").split(", ").filter(|parameter| !parameter.is_empty()) {
            assert!(paragraph.contains(&format!("---@param {parameter}")), "{name} has no type for {parameter}");
        }
        defined.insert(name.replace(':', "."));
    }
    let mut bound = Workshop::with("").game().script().binding_names();
    bound.extend(tribar::verify::scenario::binding_names().unwrap().into_iter().chain(["scenario".into()]));
    assert_eq!(defined, bound.into_iter().collect());
}
