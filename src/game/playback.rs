//! Making moves at their own pace, for those who watch.

use std::collections::VecDeque;

use super::{Game, Move, Rest};

pub struct Playback {
    moves: VecDeque<Move>,
    /// The wait for rest that is under way, and its ticks so far.
    rest: Option<(Rest, u32)>,
}

impl Playback {
    pub fn new(moves: &[Move]) -> Self {
        Self { moves: moves.iter().cloned().collect(), rest: None }
    }

    pub fn is_over(&self) -> bool {
        self.moves.is_empty()
    }

    /// Lets time pass, and makes the moves that fall within it.
    pub fn advance(&mut self, game: &mut Game, mut ticks: u32) {
        while let Some(next) = self.moves.front_mut() {
            let pause = match next {
                Move::Wait(left @ 1..) => {
                    let pause = ticks.min(*left);
                    *left -= pause;
                    pause
                }
                Move::Rest => {
                    let (rest, waited) = self.rest.get_or_insert_with(|| (Rest::begin(&game.stage), 0));
                    if rest.ticks_left(&mut game.stage, *waited).is_none() {
                        self.rest = None;
                        self.moves.pop_front();
                        continue;
                    }
                    *waited += ticks.min(1);
                    ticks.min(1)
                }
                _ => {
                    // Only moves that were accepted are ever recorded.
                    let _ = game.play(next);
                    self.moves.pop_front();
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
