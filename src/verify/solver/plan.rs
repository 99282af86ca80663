//! What one search is to do, and which search comes next.

use super::Effort;
use crate::limits;
use crate::scene::RoomId;

/// How finely the moments at which the player acts are told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Grain {
    /// Each move waits until the game is at rest. That covers all play, unless the search finds a reason for haste.
    Calm,
    /// Each move waits only for itself, and a wait lasts until something happens. It finds wins, and proves nothing.
    Brisk,
    /// Any input on any tick.
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aim {
    /// Prefers what is new.
    AnyWin,
    /// Goes by the number of uses, up to so many.
    Fewest(usize),
    /// Goes through every state, by the number of uses.
    Map,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Plan {
    pub grain: Grain,
    pub aim: Aim,
    pub states: usize,
    /// Whether deadlines run. If not, they stand still.
    pub races: bool,
    /// The one room that is searched, if the search ends at its doors.
    pub room: Option<RoomId>,
}

/// What the searches so far have shown.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Standing {
    pub last: Option<Plan>,
    /// Those of the best win.
    pub uses: Option<usize>,
    /// No play wins with fewer uses or, without a win, at all.
    pub is_proved: bool,
    pub gave_up: bool,
}

/// The next search to make, if any is worth it. Without `races`, time limits are left aside.
pub(super) fn next(standing: Standing, effort: &Effort, races: bool) -> Option<Plan> {
    if standing.is_proved || standing.gave_up {
        return None;
    }
    let finer = |grain| match grain {
        Grain::Calm => Some(Grain::Brisk),
        Grain::Brisk => Some(Grain::Exact),
        Grain::Exact => None,
    };
    let (grain, aim) = match (standing.last, standing.uses) {
        (None, _) => (Grain::Calm, Aim::AnyWin),
        (Some(last), None) => (finer(last.grain)?, Aim::AnyWin),
        (Some(last), Some(uses)) if last.aim == Aim::AnyWin => (last.grain, Aim::Fewest(uses.checked_sub(1)?)),
        (Some(last), Some(uses)) => (finer(last.grain).filter(|_| effort.thorough)?, Aim::Fewest(uses.checked_sub(1)?)),
    };
    let share = match (grain, aim) {
        (Grain::Calm, _) if aim == Aim::AnyWin || effort.thorough => 1,
        (Grain::Brisk, Aim::AnyWin) => 4,
        _ => limits::SOLVER_STATES / limits::REFINING_STATES,
    };
    let states = effort.states.min(limits::REFINING_STATES).max(effort.states / share);
    Some(Plan { grain, aim, states, races: races && grain != Grain::Calm, room: None })
}
