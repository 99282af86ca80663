//! What a level's code has been seen to read. The solver takes a shortcut only past what is not in here.

use std::collections::BTreeSet;

use crate::scene::{NodeId, PartId};

/// A script that watches more nodes than this is taken to watch them all.
const WATCHED_NODES: usize = 32;

/// What kind of code is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reader {
    /// A rule that allows a control.
    Lock,
    /// Any other rule that play depends on.
    Rule,
    Handler,
    /// Code that has no bearing on play.
    Show,
}

/// What some code has asked about where the player is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sight {
    /// Which node the player is on.
    pub node: bool,
    pub walking: bool,
    /// Who is on these.
    pub nodes: BTreeSet<NodeId>,
    pub parts: BTreeSet<PartId>,
    /// Who is on any node.
    pub everything: bool,
}

impl Sight {
    pub fn see_everything(&mut self) {
        self.everything = true;
        self.nodes.clear();
    }

    pub(super) fn see_node(&mut self, node: NodeId) {
        if !self.everything && self.nodes.insert(node) && self.nodes.len() > WATCHED_NODES {
            self.see_everything();
        }
    }

    pub fn add(&mut self, other: &Self) {
        let Self { node, walking, nodes, parts, everything } = other;
        (self.node, self.walking) = (self.node | node, self.walking | walking);
        self.parts.extend(parts);
        nodes.iter().for_each(|node| self.see_node(*node));
        if *everything {
            self.see_everything();
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observed {
    pub locks: Sight,
    pub rules: Sight,
    pub handlers: Sight,
    /// The actors whose facing was read.
    pub facings: BTreeSet<usize>,
    /// The timers whose time left matters.
    pub clocks: BTreeSet<usize>,
    /// Whether a joint's position was read.
    pub turns: bool,
    /// Whether it was asked if a control is allowed.
    pub locks_read: bool,
    /// Whether a look decides how long an action takes that play depends on.
    pub looks: bool,
    /// Whether anything was read that changes while a part moves.
    pub poses: bool,
    /// Whether an actor was sent on a walk.
    pub steering: bool,
    /// Whether another actor has become the one who is played.
    pub switches: bool,
}

impl Observed {
    /// Whether this has all of another that decides which states are the same.
    pub fn includes(&self, other: &Self) -> bool {
        let mut both = self.clone();
        both.add(other);
        Self { poses: self.poses, steering: self.steering, ..both } == *self
    }

    pub fn add(&mut self, other: &Self) {
        let Self { locks, rules, handlers, facings, clocks, turns, locks_read, looks, poses, steering, switches } =
            other;
        self.locks.add(locks);
        self.rules.add(rules);
        self.handlers.add(handlers);
        self.facings.extend(facings);
        self.clocks.extend(clocks);
        self.turns |= turns;
        self.locks_read |= locks_read;
        self.looks |= looks;
        self.poses |= poses;
        self.steering |= steering;
        self.switches |= switches;
    }
}
