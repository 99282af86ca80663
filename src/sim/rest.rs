//! What keeps the game from being at rest.

use std::hash::{Hash, Hasher};

use super::{ActorState, Run, Sim};
use crate::action::Action;

/// A walk or a motion that will end, known by what it moves, so that it is the same when it is begun again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Motion {
    Walk(usize),
    Follower(usize),
    /// A hash of the action's name, and of all that it tweens and emits.
    Action(u64),
}

impl Run {
    fn will_end(&self) -> bool {
        !self.action.is_endless()
    }

    fn motion(&self) -> Motion {
        let mut hasher = rustc_hash::FxHasher::default();
        self.name.hash(&mut hasher);
        self.action.any(&mut |step| {
            match step {
                Action::Tween(tween) => tween.channel.hash(&mut hasher),
                Action::Emit(signal) => signal.name.hash(&mut hasher),
                _ => {}
            }
            false
        });
        Motion::Action(hasher.finish())
    }
}

impl Sim {
    fn walks_and_glides(&self) -> impl Iterator<Item = Motion> {
        let state = &self.state;
        let waits_for_the_hand = |actor: &ActorState| actor.stride.is_none() && state.held.is_some();
        let walks = (0..state.actors.len()).filter(move |index| {
            let now = &state.actors[*index];
            !self.world.actors[*index].roams && self.is_under_way(*index) && !waits_for_the_hand(now)
        });
        let glides = (0..state.follows.len()).filter(|index| state.follows[*index].glide.is_some());
        walks.map(Motion::Walk).chain(glides.map(Motion::Follower))
    }

    /// All that is under way and will end. Loops, patrols and timers do not count.
    pub fn motions(&self) -> impl Iterator<Item = Motion> {
        self.walks_and_glides().chain(self.running().filter(|run| run.will_end()).map(Run::motion))
    }

    /// Whether there are no [`Self::motions`].
    pub fn is_at_rest(&self) -> bool {
        self.walks_and_glides().next().is_none() && !self.running().any(Run::will_end)
    }

    /// Whether a cutscene holds the player's input, and will end.
    pub fn is_in_a_finite_cutscene(&self) -> bool {
        self.running().any(|run| run.blocking && run.will_end())
    }

    /// Grows whenever a motion begins. It is no part of the state.
    pub fn motions_begun(&self) -> u64 {
        self.motions_begun
    }
}
