//! Reading a level's script, and writing into it the lines that a modder would have written.
//!
//! A change replaces some bytes of the text and leaves all others, so comments and layout stay.

mod catalogue;
mod level;
mod splice;
mod syntax;
mod tweak;
mod wires;

pub use catalogue::{Module, OptionKind, OptionSpec, modules};
pub use level::{LevelText, Mechanism};
pub use syntax::{Kind, Value};
pub use tweak::with_tweak;
pub use wires::{Effect, Wire, WireEnd};
