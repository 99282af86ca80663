//! The picture: a Fyrox scene graph, and the frame that draws it.

pub mod backdrop;
mod blocks;
mod cameras;
pub mod canvas;
mod chunks;
mod draws;
mod figures;
mod file_mesh;
mod forms;
pub mod frame;
pub mod gpu;
mod hierarchy;
mod import;
mod materials;
pub mod mending;
mod models;
pub mod placement;
mod rig;
mod shaders;
mod stencil;
pub mod textures;
mod transitions;
mod triangles;
pub mod view;
pub mod viewer;
