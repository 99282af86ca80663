//! Cells, directions, quarter turns and the projection, in integers.

mod direction;
mod pose;
mod screen;

pub use direction::Dir;
pub use pose::Pose;
pub use screen::{Column, Triangle, column, depth, flatten, unflatten};

/// A unit cube centred on integers.
pub type Cell = glam::IVec3;
