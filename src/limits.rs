//! What a level may ask for. `docs/limits.md` lists the same figures.

use std::time::Duration;

pub const FILE_BYTES: u64 = 64 << 20;
/// Of a script that build mode or the tweak panel writes into.
pub const EDITED_SCRIPT_BYTES: usize = 1 << 20;
pub const BLOCKS: usize = 2_000_000;
/// The largest coordinate, and the largest position of a joint.
pub const COORDINATE: i32 = 100_000;
pub const ROOMS: usize = 1000;
pub const LAYERS: usize = 8;
/// Of parts, tables, actions and modules inside one another.
pub const NESTING: usize = 64;
/// Of each kind: parts, marks, controls, actors, props, timers, links, handlers, rules.
pub const THINGS: usize = 100_000;
pub const MODEL_PIECES: usize = 1000;
/// Pieces of models in all ornaments together, and in all props and actors.
pub const DRAWN_PIECES: usize = 1_000_000;
/// Of one glTF file, with each use of a mesh counted.
pub const MODEL_TRIANGLES: usize = 200_000;
/// The nodes of one glTF file, and also its meshes' primitives.
pub const MODEL_NODES: usize = 2000;
pub const MODEL_SKINS: usize = 64;
pub const SKIN_JOINTS: usize = 255;
/// In a model's walk and idle animations together.
pub const MODEL_KEYS: usize = 500_000;
pub const CHANNEL_KEYS: usize = 4000;
/// Triangles of files: in all that a level names, in all its ornaments, and in all its props and actors.
pub const DRAWN_TRIANGLES: usize = 2_000_000;
/// In all the pictures and textures of a level.
pub const ART_PIXELS: usize = 64_000_000;
pub const CONTROL_VALUES: usize = 1000;
pub const GOALS: usize = 1000;
pub const TWEAKS: usize = 1000;
pub const SEED: u32 = 999_999_999;
pub const MOVE_POINTS: usize = 64;
pub const BLOCKS_IN_A_CELL: usize = 64;
pub const LABELS: usize = 16;
pub const NAME_BYTES: usize = 200;
pub const TEXT_BYTES: usize = 2000;
pub const EVENTS_PER_TICK: usize = 100_000;
pub const EVENT_BYTES: usize = 1024;
/// One answer of a watched rule, packed.
pub const WATCHED_BYTES: usize = 64 << 10;
/// Of one question.
pub const ANSWERS: usize = 12;
/// Steps in all running actions together.
pub const ACTION_STEPS: usize = 200_000;
/// All `level.state` tables together, packed.
pub const STATE_BYTES: usize = 4 << 20;
pub const PRINT_BYTES_PER_TICK: usize = 1 << 20;
/// Of one wait, and of one scenario.
pub const OUTPUT_BYTES: usize = 64 << 20;
pub const LUA_BYTES: usize = 384 << 20;
/// For one load, or one tick.
pub const LUA_INSTRUCTIONS: i64 = 50_000_000;
pub const LUA_TIME: Duration = Duration::from_millis(1200);
/// The longest tween, delay or timer.
pub const SECONDS: f64 = 86_400.0;
/// How long to wait for the game to come to rest, in game time.
pub const REST_SECONDS: u32 = 600;
pub const UNDO_STEPS: usize = 10_000;
pub const UNDO_BYTES: usize = 256 << 20;
pub const RECORDED_MOVES: usize = 100_000;
pub const LEVEL_FILES: usize = 10_000;
/// Of all the files that one level reads.
pub const LEVEL_BYTES: usize = 256 << 20;
/// Of the files of all sounds that play at once.
pub const SOUND_BYTES: usize = 256 << 20;
/// Sounds past so many at once are dropped.
pub const VOICES: u32 = 32;
/// Frames in a second of a sound.
pub const SAMPLE_RATE: u32 = 768_000;
/// Numbers in the codebooks of one Vorbis stream.
pub const CODEBOOK_NUMBERS: u64 = 1_000_000;
/// How much of each sound `check` decodes.
pub const CHECKED_SOUND_SECONDS: f64 = 600.0;
pub const PICTURE_SIDE: u32 = 4096;
pub const SHEET_PICTURES: usize = 64;
pub const ANIMATION_SECONDS: usize = 300;
pub const SOLVER_STATES: usize = 4_000_000;
/// For a search that tries every tick, or looks for fewer uses in haste. It grows with `--max-states`.
pub const REFINING_STATES: usize = 200_000;
/// For each search of hasty play that `check` makes.
pub const HASTY_STATES: usize = 100_000;
/// Of processor time, for one scenario and for one wait.
pub const SCENARIO_TIME: Duration = Duration::from_secs(60);

/// Refuses a count that is past its limit.
pub fn at_most(count: usize, limit: usize, what: impl std::fmt::Display) -> Result<(), String> {
    if count > limit { Err(format!("too many {what}: the limit is {limit}")) } else { Ok(()) }
}

pub fn file_size(bytes: u64) -> Result<(), String> {
    if bytes > FILE_BYTES {
        Err(format!("the file is too large: the limit is {} MiB", FILE_BYTES >> 20))
    } else {
        Ok(())
    }
}

/// Refuses a name that is empty, huge or unprintable.
pub fn name(name: &str) -> Result<(), String> {
    if name.is_empty() || name.chars().any(char::is_control) {
        return Err("a name cannot be empty or hold control characters".into());
    }
    at_most(name.len(), NAME_BYTES, "bytes in a name")
}
