//! Editing a scene's text, and leaving all that the edit is not about as it was written.

mod entries;
mod moving;
mod span;

use std::slice::from_ref;

use glam::DVec3;
use toml_edit::{DocumentMut, InlineTable, Item, Table};

pub use span::Span;

use crate::lattice::{Cell, Dir, Pose};
use entries::{new_entry, set_span, set_triple, set_value, set_word, span_of, style_of};
use moving::{bearings, move_entry, move_mark, move_point, shape_of};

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
    /// The regions are all of one part, and move at the same time.
    Move(Vec<Region>, Pose),
    /// Adds a copy to a part, moved from where it was taken.
    Paste(Copied, String, Pose),
    /// Hands blocks to a part, which is made if need be.
    Give(Region, String),
    /// A name, and a colour.
    MakePart(String, String),
    Pivot(String, DVec3),
    MovePivot(String, Pose),
    Mark {
        name: String,
        at: Cell,
        face: Dir,
        part: Option<String>,
    },
    MoveMark(String, Pose),
    RemoveMark(String),
    /// The name of a built-in one. A table of changes stays, and is laid over it.
    Palette(String),
    /// The height of its surface, or none.
    Water(Option<f64>),
}

/// Entries of a scene's text, with all their keys.
#[derive(Clone, Debug, Default)]
pub struct Copied(Vec<Item>);

impl Copied {
    /// Adds what a text has in some regions of one part, moved from where it is written.
    pub fn add(&mut self, text: &str, regions: &[Region], by: &Pose) -> Result<(), String> {
        let take = |entry: Item| {
            let mut entry = Item::Value(entry.into_value().ok()?);
            entry.as_inline_table_mut()?.fmt();
            self.0.extend(move_entry(&mut entry, by).map(|()| entry));
            None
        };
        Draft::of(text)?.rework(regions, take).ok_or_else(|| UNEDITABLE.into())
    }
}

const UNEDITABLE: &str = "the scene file has a shape that cannot be edited";

/// The text with the edits made.
pub fn apply(text: &str, edits: &[Edit]) -> Result<String, String> {
    let mut draft = Draft::of(text)?;
    if draft.0.is_empty() {
        // Comments in a file with no key stay above the first one.
        let comments = draft.0.trailing().clone();
        draft.0.decor_mut().set_prefix(comments);
        draft.0.set_trailing("");
    }
    edits.iter().try_for_each(|edit| draft.make(edit).ok_or(UNEDITABLE))?;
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

impl Draft {
    fn of(text: &str) -> Result<Self, String> {
        let parsed = text.replace("\r\n", "\n").parse::<DocumentMut>();
        parsed.map(Self).map_err(|error| format!("the scene file is not valid TOML: {}", error.message()))
    }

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
            Edit::Remove(region) => self.rework(from_ref(region), |_| None),
            Edit::Paint(region, color) => self.rework(from_ref(region), |mut entry| {
                let keys = entry.as_table_like_mut()?;
                match color {
                    Some(color) => keys.insert("color", toml_edit::value(color)),
                    None => keys.remove("color"),
                };
                entry.as_inline_table_mut().into_iter().for_each(InlineTable::fmt);
                Some(entry)
            }),
            Edit::Move(regions, by) => self.rework(regions, |mut entry| move_entry(&mut entry, by).map(|()| entry)),
            Edit::Paste(copied, part, by) => {
                let mut pasted = copied.0.clone();
                pasted.iter_mut().try_for_each(|entry| move_entry(entry, by))?;
                let list = self.key(part, "blocks")?;
                let old = entries::read(list).into_iter().map(|entry| vec![entry]);
                entries::write(list, old.chain([pasted]).collect());
                Some(())
            }
            Edit::Give(region, part) => {
                let mut given = Vec::new();
                self.rework(from_ref(region), |entry| {
                    given.extend(entry.into_value().map(Item::Value));
                    None
                })?;
                given.into_iter().try_for_each(|entry| self.append(part, entry))
            }
            Edit::MakePart(name, color) => {
                set_word(self.part(name)?, "color", color)?;
                self.key(name, "blocks").map(drop)
            }
            Edit::Pivot(part, pivot) => self.key(part, "pivot").map(|item| set_triple(item, *pivot)),
            Edit::MovePivot(part, by) => {
                self.part(part)?.as_table_like_mut()?.get_mut("pivot").map_or(Some(()), |pivot| move_point(pivot, by))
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
            Edit::MoveMark(name, by) => {
                move_mark(table(self.0.as_item_mut(), "marks", true)?.as_table_like_mut()?.get_mut(name)?, by)
            }
            Edit::Palette(name) => match self.0.get_mut("palette").filter(|palette| palette.is_table_like()) {
                Some(changes) => set_word(changes, "like", name),
                None => set_word(self.0.as_item_mut(), "palette", name),
            },
            Edit::Water(Some(height)) => set_value(self.0.as_item_mut(), "water", (*height).into()),
            Edit::Water(None) => {
                self.remove_keeping_comments("water");
                Some(())
            }
        }
    }

    /// Removes a key at the top. The lines above it go to the top of the file.
    fn remove_keeping_comments(&mut self, key: &str) {
        let Some((key, item)) = self.0.remove_entry(key) else { return };
        let beside = item.as_value().and_then(|value| value.decor().suffix());
        let texts = [self.0.decor().prefix(), key.leaf_decor().prefix(), beside];
        let lines = texts.into_iter().flatten().filter_map(|text| text.as_str()).flat_map(str::lines);
        let comments: String =
            lines.filter(|line| line.contains('#')).map(|line| line.trim().to_owned() + "\n").collect();
        self.0.decor_mut().set_prefix(comments);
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

    /// Cuts regions of one part out of the entries that they touch, and lets `change` say what becomes of each piece.
    fn rework(&mut self, regions: &[Region], mut change: impl FnMut(Item) -> Option<Item>) -> Option<()> {
        let (list, mut groups) = (self.key(&regions.first()?.part, "blocks")?, Vec::new());
        for entry in entries::read(list) {
            let counts = |region: &&Region| {
                region.shape.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(shape_of(&entry)))
                    && region.facing.is_none_or(|wanted| wanted == bearings(&entry).0)
            };
            let spans = regions.iter().filter(counts).flat_map(|region| &region.spans);
            let whole = span_of(&entry)?;
            let (mut outside, mut inside) = (vec![whole], Vec::new());
            for span in spans.filter(|span| span.overlap(whole).is_some()) {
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
