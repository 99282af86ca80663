//! Editing a scene's text, and leaving all that the edit is not about as it was written.

mod entries;
mod span;

use glam::{DVec3, IVec3};
use toml_edit::{DocumentMut, InlineTable, Item, Table};

pub use span::Span;

use crate::lattice::{Cell, Dir};
use entries::{new_entry, set_span, set_triple, span_of, style_of, triple};

/// Blocks of one part. The ground's name is empty.
#[derive(Clone, Debug)]
pub struct Region {
    pub part: String,
    pub spans: Vec<Span>,
    /// With a shape's name, only the blocks that have it.
    pub shape: Option<String>,
    /// The same for a facing.
    pub facing: Option<Dir>,
}

#[derive(Clone, Debug)]
pub enum Edit {
    /// Blocks with these keys, such as `shape` and `color`.
    Add {
        part: String,
        span: Span,
        style: Vec<(&'static str, String)>,
    },
    Remove(Region),
    /// Without a colour, the blocks take their part's.
    Paint(Region, Option<String>),
    Shift(Region, IVec3),
    /// Hands blocks to a part, which is made if need be.
    Give(Region, String),
    MakePart(String),
    Pivot(String, DVec3),
    ShiftPivot(String, IVec3),
    Mark {
        name: String,
        at: Cell,
        face: Dir,
        part: Option<String>,
    },
    ShiftMark(String, IVec3),
    RemoveMark(String),
}

/// The text with the edits made.
pub fn apply(text: &str, edits: &[Edit]) -> Result<String, String> {
    let parsed = text.replace("\r\n", "\n").parse::<DocumentMut>();
    let mut draft = Draft(parsed.map_err(|error| format!("the scene file is not valid TOML: {}", error.message()))?);
    if draft.0.is_empty() {
        // Comments in a file with no key stay above the first one.
        let comments = draft.0.trailing().clone();
        draft.0.decor_mut().set_prefix(comments);
        draft.0.set_trailing("");
    }
    edits.iter().try_for_each(|edit| draft.make(edit).ok_or("the scene file has a shape that cannot be edited"))?;
    Ok(if text.contains("\r\n") { draft.0.to_string().replace('\n', "\r\n") } else { draft.0.to_string() })
}

struct Draft(DocumentMut);

/// The table under a key, made if there is none. With `is_bare`, it gets no header of its own.
fn table<'a>(parent: &'a mut Item, key: &str, is_bare: bool) -> Option<&'a mut Item> {
    let mut new = Table::new();
    new.set_implicit(is_bare);
    let new = if parent.is_inline_table() { toml_edit::value(InlineTable::new()) } else { Item::Table(new) };
    Some(parent.as_table_like_mut()?.entry(key).or_insert(new)).filter(|found| found.is_table_like())
}

fn shift(item: &mut Item, by: IVec3) -> Option<()> {
    set_triple(item, triple(item)? + by.as_dvec3());
    Some(())
}

impl Draft {
    fn part(&mut self, name: &str) -> Option<&mut Item> {
        if name.is_empty() {
            Some(self.0.as_item_mut())
        } else {
            table(table(self.0.as_item_mut(), "parts", true)?, name, false)
        }
    }

    fn key(&mut self, part: &str, key: &str) -> Option<&mut Item> {
        Some(self.part(part)?.as_table_like_mut()?.entry(key).or_insert(toml_edit::value(toml_edit::Array::new())))
    }

    fn make(&mut self, edit: &Edit) -> Option<()> {
        match edit {
            Edit::Add { part, span, style } => self.append(part, new_entry(*span, style)),
            Edit::Remove(region) => self.rework(region, |_| None),
            Edit::Paint(region, color) => self.rework(region, |mut entry| {
                let keys = entry.as_table_like_mut()?;
                match color {
                    Some(color) => keys.insert("color", toml_edit::value(color)),
                    None => keys.remove("color"),
                };
                entry.as_inline_table_mut().into_iter().for_each(InlineTable::fmt);
                Some(entry)
            }),
            Edit::Shift(region, by) => self.rework(region, |mut entry| {
                let span = span_of(&entry)?;
                set_span(&mut entry, span.shifted(*by));
                Some(entry)
            }),
            Edit::Give(region, part) => {
                let mut given = Vec::new();
                self.rework(region, |entry| {
                    given.extend(entry.into_value().map(Item::Value));
                    None
                })?;
                given.into_iter().try_for_each(|entry| self.append(part, entry))
            }
            Edit::MakePart(name) => self.key(name, "blocks").map(drop),
            Edit::Pivot(part, pivot) => self.key(part, "pivot").map(|item| set_triple(item, *pivot)),
            Edit::ShiftPivot(part, by) => {
                self.part(part)?.as_table_like_mut()?.get_mut("pivot").map_or(Some(()), |pivot| shift(pivot, *by))
            }
            Edit::Mark { name, at, face, part } => {
                let marks = table(self.0.as_item_mut(), "marks", false)?.as_table_like_mut()?;
                let mark = marks.entry(name).or_insert(Item::None);
                set_triple(mark, at.as_dvec3());
                let keys =
                    [(*face != Dir::PosY).then(|| ("face", face.name())), part.as_deref().map(|part| ("part", part))];
                if keys.iter().any(Option::is_some) {
                    let (cell, mut long) = (mark.as_value()?.clone(), InlineTable::new());
                    long.insert("at", cell.clone());
                    long.extend(keys.into_iter().flatten());
                    long.fmt();
                    *long.decor_mut() = cell.decor().clone();
                    *mark = toml_edit::value(long);
                }
                Some(())
            }
            Edit::RemoveMark(name) => self.0.get_mut("marks")?.as_table_like_mut()?.remove(name).map(drop),
            Edit::ShiftMark(name, by) => {
                let mark = table(self.0.as_item_mut(), "marks", true)?.as_table_like_mut()?.get_mut(name)?;
                if mark.is_array() { shift(mark, *by) } else { shift(mark.get_mut("at")?, *by) }
            }
        }
    }

    /// Adds an entry, or grows one like it that no later one overlaps there.
    fn append(&mut self, part: &str, entry: Item) -> Option<()> {
        let (list, span) = (self.key(part, "blocks")?, span_of(&entry)?);
        let (mut old, style) = (entries::read(list), style_of(&entry));
        let last_overlap = old.iter().rposition(|other| span_of(other).and_then(|other| other.overlap(span)).is_some());
        let grown = old[last_overlap.unwrap_or(0)..].iter_mut().rev().find_map(|other| {
            let both = span_of(other)?.joined(span).filter(|_| style_of(other) == style)?;
            set_span(other, both);
            Some(())
        });
        let added = if grown.is_some() { Vec::new() } else { vec![entry] };
        entries::write(list, old.into_iter().map(|entry| vec![entry]).chain([added]).collect());
        Some(())
    }

    /// Cuts a region out of the entries that it touches, and lets `change` say what becomes of each piece.
    fn rework(&mut self, region: &Region, mut change: impl FnMut(Item) -> Option<Item>) -> Option<()> {
        let (list, mut groups) = (self.key(&region.part, "blocks")?, Vec::new());
        for entry in entries::read(list) {
            let shape = entry.get("shape").and_then(Item::as_str).unwrap_or("cube").trim();
            let direction = |key| Dir::parse(entry.get(key)?.as_str()?).ok();
            let facing = direction("facing").unwrap_or(direction("up").unwrap_or(Dir::PosY).usual_facing());
            let counts = region.shape.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(shape))
                && region.facing.is_none_or(|wanted| wanted == facing);
            let whole = span_of(&entry)?;
            let (mut outside, mut inside) = (vec![whole], Vec::new());
            for span in region.spans.iter().filter(|span| counts && span.overlap(whole).is_some()) {
                inside.extend(span.overlap(whole));
                outside = outside.into_iter().flat_map(|piece| piece.without(*span)).collect();
            }
            let piece = |span| {
                let mut piece = entry.clone();
                set_span(&mut piece, span);
                piece
            };
            let inside = if outside.is_empty() { vec![whole] } else { inside };
            groups.push(
                outside.into_iter().map(piece).chain(inside.into_iter().map(piece).filter_map(&mut change)).collect(),
            );
        }
        groups.push(Vec::new());
        entries::write(list, groups);
        Some(())
    }
}
