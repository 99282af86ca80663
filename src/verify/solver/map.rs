//! What a search notes when it is to go through every state, and not stop at a win.

use super::poses::Poses;
use super::step::Step;
use crate::sim::Event;

/// A move from one state to another.
pub(super) struct Edge {
    pub from: u32,
    pub to: u32,
    pub control: Option<u32>,
}

/// A state in which the player has just come into another room.
pub(super) struct Exit {
    pub id: u32,
    pub state: Box<[u8]>,
    pub events: Vec<Event>,
}

#[derive(Default)]
pub(super) struct Map {
    /// Each start's position, and the state that it leads to.
    pub starts: Vec<(usize, u32)>,
    pub edges: Vec<Edge>,
    /// The step of each edge, if one room is searched.
    pub steps: Vec<Step>,
    /// From each state in which something is under way, where waiting leads.
    pub waits: Vec<(u32, u32)>,
    pub won: Vec<u32>,
    pub lost: Vec<u32>,
    pub exits: Vec<Exit>,
    pub poses: Poses,
}
