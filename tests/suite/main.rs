//! All integration tests, in one program so that Fyrox is linked once.

mod art;
mod building;
mod chapters;
mod commands;
mod docs;
mod editor;
mod errors;
mod files;
mod gltf;
mod kept;
mod links;
mod packs;
mod patterns;
mod play;
mod reload;
mod sandbox;
mod saves;
mod solver;
mod sounds;
mod support;
mod verdicts;
mod watching;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
