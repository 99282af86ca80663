//! The picture: meshes, cameras and the frame.

pub mod backdrop;
mod blocks;
mod cameras;
pub mod canvas;
mod forms;
pub mod gpu;
pub mod mending;
mod mesh;
mod meshes;
pub mod picture;
pub mod placement;
mod stencil;
mod things;
pub mod view;
pub mod viewer;
