//! The picture: meshes, cameras and the frame.

pub mod backdrop;
mod blocks;
mod cameras;
pub mod canvas;
mod forms;
pub mod gpu;
mod mesh;
pub mod picture;
pub mod placement;
pub mod view;
pub mod viewer;
