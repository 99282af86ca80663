//! Making moves at their own pace, for those who watch.

use std::collections::VecDeque;

use super::{Game, Move};

pub struct Playback(VecDeque<Move>);

impl Playback {
    pub fn new(moves: &[Move]) -> Self {
        Self(moves.iter().cloned().collect())
    }

    pub fn is_over(&self) -> bool {
        self.0.is_empty()
    }

    /// Lets time pass, and makes the moves that fall within it.
    pub fn advance(&mut self, game: &mut Game, mut ticks: u32) {
        while let Some(next) = self.0.front_mut() {
            let pause = match next {
                Move::Wait(left @ 1..) => {
                    let pause = ticks.min(*left);
                    *left -= pause;
                    pause
                }
                Move::Rest if !game.sim().is_at_rest() => ticks.min(1),
                _ => {
                    // Only moves that were accepted are ever recorded.
                    let _ = game.play(next);
                    self.0.pop_front();
                    continue;
                }
            };
            if pause == 0 {
                return;
            }
            game.wait(pause);
            ticks -= pause;
        }
        game.wait(ticks);
    }
}
