//! Waiting for the game to come to rest. Motion that keeps being set off for ever, such as a ferry's, does not count.

use super::Stage;
use super::stage::{leap, resolve};
use crate::action::TICKS_PER_SECOND;
use crate::limits;
use crate::maps::FxHashMap;
use crate::script::Script;
use crate::sim::Motion;

const LONGEST: u32 = limits::REST_SECONDS * TICKS_PER_SECOND;

/// One wait.
pub struct Rest {
    /// How many motions had begun when the wait did, until the wait has looked ahead.
    begun: Option<u64>,
    /// If the game will never be still, how long the wait lasts.
    length: Option<u32>,
}

impl Rest {
    pub fn begin(stage: &Stage) -> Self {
        Self { begun: Some(stage.sim().motions_begun()), length: None }
    }

    /// The most ticks that may pass next, unless the wait is over. `waited` have passed since it began.
    pub fn ticks_left(&mut self, stage: &mut Stage, waited: u32) -> Option<u32> {
        if stage.sim().is_at_rest() {
            return None;
        }
        // Only a motion that begins during the wait can make it endless.
        if self.begun.take_if(|begun| *begun != stage.sim().motions_begun()).is_some() {
            self.length = stage.script.on_trial(end_of_passing_motion).map(|ticks| waited + ticks);
        }
        match self.length {
            Some(length) => length.checked_sub(waited).filter(|left| *left > 0),
            None => Some(LONGEST),
        }
    }
}

/// Plays on. If the game never becomes still, returns the ticks until all that moves is what always will.
fn end_of_passing_motion(script: &mut Script) -> Option<u32> {
    let mut last_seen: FxHashMap<Motion, u32> = FxHashMap::default();
    // A state that comes round again proves the matter early. It is renewed at doubling intervals.
    let (mut now, mut earlier) = (0, (0, script.sim().state().clone()));
    let endless_after = loop {
        let motions: Vec<_> = script.sim().motions().collect();
        if motions.is_empty() || script.sim().is_arriving() {
            return None;
        }
        now += leap(script, LONGEST);
        last_seen.extend(motions.into_iter().map(|motion| (motion, now)));
        let resolved = resolve(script, &mut None);
        // The real wait will meet this fault, and report it.
        script.leave(resolved).ok()?;
        if *script.sim().state() == earlier.1 {
            break earlier.0;
        } else if now >= LONGEST {
            break LONGEST / 2;
        } else if now > 2 * earlier.0 {
            earlier = (now, script.sim().state().clone());
        }
    };
    Some(last_seen.into_values().filter(|tick| *tick <= endless_after).max().unwrap_or(0))
}
