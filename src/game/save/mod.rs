//! The text of a saved game: a line of JSON with the format and a checksum, and a line with the place.

mod format;
mod read;
mod upgrade;
mod write;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::Place;

const FORMAT: u64 = 2;

#[derive(Serialize)]
struct Header {
    format: u64,
    checksum: String,
}

fn checksum(body: &str) -> String {
    format!("{:016x}", xxh3_64(body.trim().as_bytes()))
}

pub(super) fn to_text(place: &Place) -> serde_json::Result<String> {
    let body = serde_json::to_string(&write::save(place))?;
    let header = serde_json::to_string(&Header { format: FORMAT, checksum: checksum(&body) })?;
    Ok(format!("{header}\n{body}\n"))
}

/// The error completes "the save …".
pub(super) fn from_text(text: &str) -> Result<Place, &'static str> {
    let (header, body) = text.trim_start_matches('\u{feff}').split_once('\n').unwrap_or((text, ""));
    let header: Value = serde_json::from_str(header).unwrap_or_default();
    // Actions nest deeper than serde_json allows by itself, and the checksum says that we wrote this.
    let mut reader = serde_json::Deserializer::from_str(body);
    reader.disable_recursion_limit();
    let save = match header["format"].as_u64() {
        Some(format) if format > FORMAT => return Err("was made by a newer Tribar"),
        _ if header["checksum"] != checksum(body) => None,
        Some(FORMAT) => format::Save::deserialize(&mut reader).ok(),
        Some(1) => Value::deserialize(&mut reader).ok().and_then(upgrade::from_format_1),
        _ => None,
    };
    save.and_then(read::place).ok_or("is damaged")
}
