//! What a search learns of a level besides its states, above all whether haste could lead elsewhere.

use super::explorer::Explorer;
use crate::maps::FxHashSet;
use crate::scene::NodeId;
use crate::script::{Footprint, Observed};
use crate::sim::Event;

/// Why play that waits for all to be still may not be all that a player can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Haste {
    Pace,
    Cutscene,
    Walkers,
    Walking,
    Poses,
    Blocking,
    Fall,
    Detours,
    Deadline,
}

impl Haste {
    pub fn words(self) -> &'static str {
        match self {
            Self::Pace => "a timer, an action or somebody else's walk goes on while the player is free",
            Self::Cutscene => "a cutscene can be begun in mid-stride",
            Self::Walkers => "an actor can be sent on a walk while something else moves",
            Self::Walking => "a script can tell one long walk from many short ones",
            Self::Poses => "a script can tell when a part moves",
            Self::Blocking => "a moving part can shut a way that is not its own",
            Self::Fall => "an actor can fall",
            Self::Detours => "some links have a cost",
            Self::Deadline => "calm play is too slow for the time limit",
        }
    }
}

/// What exploring has shown besides states.
#[derive(Clone, Default)]
pub(super) struct Findings {
    pub observed: Observed,
    pub haste: Option<Haste>,
    /// The marked nodes that anyone has entered.
    pub entered: FxHashSet<NodeId>,
    /// Only a search of one room takes one.
    pub footprint: Footprint,
}

impl Findings {
    pub fn add(&mut self, other: &Self) {
        self.observed.add(&other.observed);
        other.haste.into_iter().for_each(|haste| self.note(haste));
        self.entered.extend(&other.entered);
        self.footprint.extend(&other.footprint);
    }

    /// Keeps the first kind of reason, so that the order of finding makes no difference.
    pub fn note(&mut self, haste: Haste) {
        self.haste = Some(self.haste.map_or(haste, |known| known.min(haste)));
    }
}

impl Explorer {
    pub fn take_findings(&mut self) -> Findings {
        let (observed, sim) = (self.stage.script.observed().clone(), self.stage.sim());
        let world = sim.world();
        let room = self.plan().room;
        let is_searched =
            |joint: &usize| room.is_none_or(|room| world.scene.parts[world.joints[*joint].part].room == room);
        let mut joints = (0..world.joints.len()).filter(is_searched).peekable();
        let has_joints = joints.peek().is_some();
        let hears_rest = joints.any(|joint| self.stage.script.notices(&Event::Rest(joint)));
        // Which way an actor was turned to face depends on how its part stood.
        let reads_poses = observed.poses || !self.observed().facings.is_empty();
        let reasons = [
            (has_joints && (reads_poses || hears_rest), Haste::Poses),
            (observed.steering && (has_joints || world.player.is_some()), Haste::Walkers),
            (self.minds_pauses(&observed), Haste::Walking),
        ];
        reasons.into_iter().filter(|reason| reason.0).for_each(|reason| self.findings.note(reason.1));
        Findings { observed, footprint: self.stage.script.take_footprint(), ..std::mem::take(&mut self.findings) }
    }

    /// Whether a script can tell the player's one long walk from many short ones, other than by a lock.
    pub fn minds_pauses(&self, observed: &Observed) -> bool {
        let sim = self.stage.sim();
        // With joints, a player can be walking and yet stand waiting for a part.
        let lock_tells = observed.locks.walking && (observed.locks_read || !sim.world().joints.is_empty());
        let mut players =
            (0..sim.world().actors.len()).filter(|actor| observed.switches || sim.world().player == Some(*actor));
        players.any(|player| {
            self.hears_walks_end(player) || lock_tells || observed.rules.walking || observed.handlers.walking
        })
    }

    pub fn hears_walks_end(&self, actor: usize) -> bool {
        [Event::Arrive(actor), Event::Stop(actor)].iter().any(|event| self.stage.script.notices(event))
    }
}
