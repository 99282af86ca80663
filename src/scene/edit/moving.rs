//! Shifting, turning and mirroring what a scene's text says of blocks, pivots and marks.

use toml_edit::Item;

use super::entries::{set_span, set_triple, set_word, span_of, triple};
use crate::lattice::{Dir, Pose};
use crate::scene::Shape;

fn direction(entry: &Item, key: &str) -> Option<Dir> {
    Dir::parse(entry.get(key)?.as_str()?).ok()
}

pub(super) fn shape_of(entry: &Item) -> &str {
    entry.get("shape").and_then(Item::as_str).unwrap_or("cube").trim()
}

/// Which way is up for an entry that does not say.
fn usual_up(entry: &Item, facing: Option<Dir>) -> Dir {
    let is_a_model = Shape::NAMED.iter().all(|(name, _)| !name.eq_ignore_ascii_case(shape_of(entry)));
    if is_a_model && facing.is_some_and(|facing| facing.axis() == 1) { Dir::NegZ } else { Dir::PosY }
}

/// An entry's facing and its up, as they are written or else by default.
pub(super) fn bearings(entry: &Item) -> (Dir, Dir) {
    let facing = direction(entry, "facing");
    let up = direction(entry, "up").unwrap_or(usual_up(entry, facing));
    (facing.unwrap_or(up.usual_facing()), up)
}

/// Writes only the keys that change.
pub(super) fn move_entry(entry: &mut Item, by: &Pose) -> Option<()> {
    set_span(entry, span_of(entry)?.moved(by));
    if shape_of(entry).eq_ignore_ascii_case("cube") {
        return Some(());
    }
    let (facing, up) = bearings(entry);
    let (facing, up) = (by.dir(facing), by.dir(up));
    if direction(entry, "up").unwrap_or(usual_up(entry, Some(facing))) != up {
        set_word(entry, "up", up.name())?;
    }
    if bearings(entry).0 != facing {
        set_word(entry, "facing", facing.name())?;
    }
    Some(())
}

pub(super) fn move_point(point: &mut Item, by: &Pose) -> Option<()> {
    let moved = by.affine().as_daffine3().transform_point3(triple(point)?);
    set_triple(point, moved);
    Some(())
}

pub(super) fn move_mark(mark: &mut Item, by: &Pose) -> Option<()> {
    let face = direction(mark, "face").unwrap_or(Dir::PosY);
    if mark.is_array() && by.dir(face) != face {
        let (mut cell, mut long) = (mark.as_value()?.clone(), toml_edit::InlineTable::new());
        *long.decor_mut() = std::mem::take(cell.decor_mut());
        long.insert("at", cell);
        *mark = toml_edit::value(long);
    }
    if by.dir(face) != face {
        set_word(mark, "face", by.dir(face).name())?;
    }
    move_point(if mark.is_array() { mark } else { mark.get_mut("at")? }, by)
}
