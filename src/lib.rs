//! A scriptable runtime for puzzles of impossible architecture.
//!
//! `docs/architecture.md` describes the modules, each of which imports only those before it there.

pub mod action;
pub mod art;
pub mod cli;
pub mod editor;
pub mod fault;
pub mod game;
pub mod graph;
pub mod lattice;
pub mod limits;
pub mod maps;
pub mod named;
pub mod pack;
pub mod scene;
pub mod script;
pub mod sim;
pub mod sound;
pub mod verify;
#[cfg(feature = "window")]
pub mod window;

/// Lua and the solver make small things all the time, and free them on other threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
