//! A list of blocks as it is written, with its comments and its layout.

use glam::DVec3;
use toml_edit::{Array, InlineTable, Item, RawString, Value};

use super::Span;

const GEOMETRY: [&str; 3] = ["at", "from", "to"];

pub(super) fn triple(item: &Item) -> Option<DVec3> {
    let number = |value: &Value| value.as_float().or(value.as_integer().map(|whole| whole as f64));
    item.as_array()?.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok().map(DVec3::from_array)
}

/// Writes three numbers in an item's place, and keeps the comment beside it.
pub(super) fn set_triple(item: &mut Item, numbers: DVec3) {
    let number = |number: f64| if number.fract() == 0.0 { Value::from(number as i64) } else { Value::from(number) };
    let mut array: Array = numbers.to_array().map(number).into_iter().collect();
    *array.decor_mut() = item.as_value().map(|old| old.decor().clone()).unwrap_or_default();
    *item = toml_edit::value(array);
}

/// Gives a key of a table a value, and keeps the comment beside the old one.
pub(super) fn set_value(table: &mut Item, key: &str, mut value: Value) -> Option<()> {
    let keys = table.as_table_like_mut()?;
    match keys.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => {
            keys.insert(key, Item::Value(value));
            if let Some(inline) = table.as_inline_table_mut() {
                inline.fmt();
            }
        }
    }
    Some(())
}

pub(super) fn set_word(table: &mut Item, key: &str, word: &str) -> Option<()> {
    set_value(table, key, word.into())
}

pub(super) fn span_of(entry: &Item) -> Option<Span> {
    let corner = |key| triple(entry.get("at").or(entry.get(key))?).map(|corner| corner.as_ivec3());
    Some(Span::new(corner("from")?, corner("to")?))
}

pub(super) fn set_span(entry: &mut Item, span: Span) {
    let old = span_of(entry);
    let Some(table) = entry.as_table_like_mut().filter(|_| old != Some(span)) else { return };
    let corners =
        if span.low == span.high { vec![("at", span.low)] } else { vec![("from", span.low), ("to", span.high)] };
    let is_reshaped = !table.contains_key(corners[0].0);
    for key in GEOMETRY.into_iter().filter(|_| is_reshaped) {
        table.remove(key);
    }
    for (key, corner) in corners {
        set_triple(table.entry(key).or_insert(Item::None), corner.as_dvec3());
    }
    let rank = |key: &toml_edit::Key| !GEOMETRY.contains(&key.get());
    match entry {
        Item::Value(Value::InlineTable(table)) if is_reshaped => {
            table.sort_values_by(|a, _, b, _| rank(a).cmp(&rank(b)));
            table.fmt();
        }
        Item::Table(table) => table.sort_values_by(|a, _, b, _| rank(a).cmp(&rank(b))),
        _ => {}
    }
}

/// What an entry says besides where it is.
pub(super) fn style_of(entry: &Item) -> Vec<(String, String)> {
    let keys =
        entry.as_table_like().into_iter().flat_map(|table| table.iter()).filter(|(key, _)| !GEOMETRY.contains(key));
    let word = |value: &Item| value.as_str().map_or_else(|| value.to_string().trim().to_owned(), str::to_lowercase);
    let mut style: Vec<_> = keys.map(|(key, value)| (key.to_owned(), word(value))).collect();
    style.sort();
    style
}

pub(super) fn read(list: &Item) -> Vec<Item> {
    let tables = list.as_array_of_tables().into_iter().flatten().cloned().map(Item::Table);
    tables.chain(list.as_array().into_iter().flatten().cloned().map(Item::Value)).collect()
}

fn text(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}

/// Puts each old entry's successors in its place, and the last group at the end. No comment is lost.
pub(super) fn write(list: &mut Item, groups: Vec<Vec<Item>>) {
    if let Some(tables) = list.as_array_of_tables_mut() {
        let comments: Vec<_> = tables.iter().map(|table| text(table.decor().prefix()).to_owned()).collect();
        let mut orphans = String::new();
        tables.clear();
        for (index, group) in groups.into_iter().enumerate() {
            orphans += comments.get(index).map_or("", String::as_str);
            for mut table in group.into_iter().filter_map(|entry| entry.into_table().ok()) {
                table.decor_mut().set_prefix(if orphans.is_empty() && index + tables.len() > 0 {
                    "\n".into()
                } else {
                    std::mem::take(&mut orphans)
                });
                tables.push(table);
            }
        }
        return;
    }
    let old = list.as_array().cloned().unwrap_or_default();
    let mut gaps: Vec<_> = old.iter().map(|value| text(value.decor().prefix()).to_owned()).collect();
    gaps.push(old.iter().last().map_or("", |last| text(last.decor().suffix())).to_owned() + text(Some(old.trailing())));
    let indent = gaps[..old.len()].iter().rev().find_map(|gap| Some(gap[gap.rfind('\n')?..].to_owned()));
    let count = groups.iter().flatten().count();
    if indent.is_none() && count > old.len().max(1) && !gaps.concat().contains('#') {
        gaps.fill("\n  ".into());
        gaps[old.len()] = "\n".into();
    }
    let is_tall = gaps.iter().any(|gap| gap.contains('\n'));
    let fresh = if is_tall { indent.unwrap_or("\n  ".into()) } else { String::new() };
    let (mut array, mut gap, mut is_gone) = (Array::new(), String::new(), false);
    for (index, group) in groups.into_iter().enumerate() {
        // What stood before an entry that is gone stands before the next.
        let next = &gaps[index.min(old.len())];
        // The comment that stood after it gets a line of its own.
        let is_orphan =
            std::mem::replace(&mut is_gone, group.is_empty()) && next.trim_start_matches(' ').starts_with('#');
        gap = match gap.trim_end() {
            kept if is_orphan || !kept.is_empty() && !next.starts_with('\n') => {
                format!("{kept}{fresh}{}", next.trim_start())
            }
            kept => format!("{kept}{next}"),
        };
        let closing = gap.rfind('\n').map_or("", |end| &gap[end..]).to_owned();
        for mut value in group.into_iter().filter_map(|entry| entry.into_value().ok()) {
            let is_last_group = index >= old.len();
            let before = match std::mem::take(&mut gap) {
                gap if is_last_group => gap.trim_end().to_owned() + &fresh,
                gap if gap.is_empty() && !array.is_empty() => {
                    if is_tall {
                        fresh.clone()
                    } else {
                        " ".into()
                    }
                }
                gap => gap,
            };
            value.decor_mut().set_prefix(before);
            value.decor_mut().set_suffix("");
            array.push_formatted(value);
            if is_last_group {
                gap.clone_from(&closing);
            }
        }
    }
    array.set_trailing_comma(!array.is_empty() && (old.trailing_comma() || is_tall && count != old.len()));
    array.set_trailing(gap);
    *array.decor_mut() = old.decor().clone();
    *list = toml_edit::value(array);
}

pub(super) fn new_entry(span: Span, style: &[(&str, String)]) -> Item {
    let mut entry = toml_edit::value(style.iter().map(|(key, word)| (*key, word)).collect::<InlineTable>());
    set_span(&mut entry, span);
    entry
}
