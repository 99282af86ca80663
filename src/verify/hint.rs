//! What to tell a player who is stuck.

use super::solver::{Effort, Solver, Verdict};
use crate::fault::Fault;
use crate::game::{Blueprint, Checkpoint, Move};

#[derive(Clone, Debug, PartialEq)]
pub enum Hint {
    /// The next move, and whether to wait before making it.
    Next(Move, bool),
    Wait,
    /// So many steps back, the level can still be won.
    Undo(usize),
    Restart,
    /// The level cannot be won, or there is no telling.
    Nothing,
}

/// `checkpoints` are the present, then what undo would go back to.
pub fn hint(blueprint: &Blueprint, checkpoints: &[Checkpoint], effort: Effort) -> Result<Hint, Fault> {
    let mut solver = Solver::new(blueprint, Effort { thorough: false, ..effort })?;
    if solver.solve().verdict == Verdict::Unsolvable {
        return Ok(Hint::Nothing);
    }
    for (back, checkpoint) in checkpoints.iter().enumerate() {
        solver.start_from(checkpoint)?;
        match solver.solve().verdict {
            Verdict::Solved(_) if back > 0 => return Ok(Hint::Undo(back)),
            Verdict::Solved(moves) => {
                let waits = matches!(moves.first(), Some(Move::Wait(_)));
                let next = moves.into_iter().find(|next| !matches!(next, Move::Wait(_) | Move::Rest));
                return Ok(next.map_or(Hint::Wait, |next| Hint::Next(next, waits)));
            }
            Verdict::Unknown(_) => return Ok(Hint::Nothing),
            Verdict::Unsolvable => {}
        }
    }
    Ok(Hint::Restart)
}
