//! Reading plain Lua data as a scene's file would be read.

use mlua::Value;
use serde::de::DeserializeOwned;

use crate::fault;
use crate::limits;
use crate::scene::{Flaw, Step};
use crate::script::args::{Arg, Read, mention};

/// Checks a value for [`read_plain`], and returns how many it holds.
pub(super) fn count_plain(value: &Value) -> Read<usize> {
    let mut count = 0;
    check_plain(value, &mut Vec::new(), &mut count).map_err(|flaw| flaw.to_string())?;
    Ok(count)
}

pub(super) fn read_plain<T: DeserializeOwned>(value: Value) -> Read<T> {
    let options = mlua::serde::DeserializeOptions::new().sort_keys(true).deny_recursive_tables(false);
    let reader = mlua::serde::Deserializer::new_with_options(value, options);
    Ok(serde_path_to_error::deserialize(reader).map_err(|error| {
        let step = |segment: &serde_path_to_error::Segment| match segment {
            serde_path_to_error::Segment::Seq { index } => Step::Item(*index),
            other => Step::Key(other.to_string()),
        };
        let message = match error.inner() {
            mlua::Error::DeserializeError(message) => fault::reword_serde(message),
            other => other.to_string(),
        };
        Flaw { path: error.path().iter().map(step).collect(), message }.to_string()
    })?)
}

/// Refuses what serde would drop in silence, or never finish reading.
fn check_plain(value: &Value, path: &mut Vec<Step>, count: &mut usize) -> Result<(), Flaw> {
    let flaw = |path: &[Step], message: String| Err(Flaw { path: path.to_vec(), message });
    *count += 1;
    if let Err(why) = limits::at_most(*count, 6 * limits::BLOCKS, "values").and(limits::at_most(
        path.len(),
        8,
        "tables within tables",
    )) {
        return flaw(path, why);
    }
    let table = match value {
        Value::Table(table) => table,
        Value::String(text) if text.as_bytes().len() > limits::NAME_BYTES => {
            return flaw(path, "this string is too long".into());
        }
        Value::Boolean(_) | Value::Integer(_) | Value::Number(_) | Value::String(_) => return Ok(()),
        other => return flaw(path, format!("a scene is plain data, and cannot hold {}", mention(other))),
    };
    let (length, mut items) = (table.raw_len(), 0);
    for entry in table.pairs::<Value, Value>() {
        let (key, inner) = entry.or_else(|error| flaw(path, error.to_string()).map(|()| Default::default()))?;
        path.push(match (&key, length) {
            (Value::String(_), 0) => Step::Key(Arg::new(key, "key").name().unwrap_or_default()),
            (Value::Integer(index), _) if (1..=length as i64).contains(index) => Step::Item(*index as usize - 1),
            _ => return flaw(path, "this must be either a plain list or a table of named keys".into()),
        });
        check_plain(&inner, path, count)?;
        path.pop();
        items += 1;
    }
    if items < length { flaw(path, "this list has a hole".into()) } else { Ok(()) }
}
