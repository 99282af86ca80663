//! Proving levels: scenarios, the solver, checks and hints. All of it drives the same game as the window.

pub mod check;
pub mod hint;
pub mod scenario;
pub mod solver;
