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
    // The past is looked at more briefly, since there may be much of it.
    let [now, past] = [1, 10].map(|share| Effort { thorough: false, states: effort.states / share, ..effort });
    let mut looking_back = Solver::new(blueprint, past)?;
    for (back, checkpoint) in checkpoints.iter().enumerate() {
        let solver = if back == 0 { &mut Solver::new(blueprint, now)? } else { &mut looking_back };
        solver.start_from(checkpoint)?;
        let solution = solver.solve();
        match solution.verdict {
            Verdict::Solved(_) if back > 0 => return Ok(Hint::Undo(back)),
            Verdict::Solved(moves) => {
                let waits = matches!(moves.first(), Some(Move::Wait(_)));
                let next = moves.into_iter().find(|next| !matches!(next, Move::Wait(_) | Move::Rest));
                return Ok(next.map_or(Hint::Wait, |next| Hint::Next(next, waits)));
            }
            _ if solution.is_endless => return Ok(Hint::Nothing),
            Verdict::Unknown(_) | Verdict::Unsolvable => {}
        }
    }
    let can_be_won = Solver::new(blueprint, now)?.solve().verdict.uses().is_some();
    Ok(if can_be_won { Hint::Restart } else { Hint::Nothing })
}
