//! An order of states that prefers what is new, after the best-first width search of Lipovetzky and Geffner (AAAI 2017).
//!
//! A state comes sooner the more rarely one of its variables has had its value with the player where it is.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

use super::expand::Entry;
use super::explorer::Explorer;
use crate::maps::FxHashMap;
use crate::scene::NodeId;
use crate::sim::packed::{self, Token};

/// Pairs are counted by their hash, in so many counters. Two that share one only blur the order.
const COUNTERS: usize = 1 << 18;

/// What a state is compared by.
#[derive(Default)]
pub(super) struct Traits {
    /// Where the player can stroll to.
    places: Box<[NodeId]>,
    /// A hash of each variable with its value.
    variables: Box<[u32]>,
    /// A guess at how near the level is to being won.
    progress: u32,
}

fn digest(item: impl Hash) -> u32 {
    FxBuildHasher.hash_one(item) as u32
}

impl Traits {
    pub fn of(explorer: &mut Explorer) -> Self {
        let (zone, progress) = (explorer.zone(), explorer.stage.script.measure_win_rules());
        let sim = explorer.stage.sim();
        let state = sim.state();
        let places = zone
            .map_or_else(|| sim.player().map(|player| player.node).into_iter().collect(), |zone| zone.nodes[..].into());
        let others = state.actors.iter().enumerate().filter(|(actor, _)| sim.played() != Some(*actor));
        let mut values = Vec::with_capacity(state.kept.len() / 2 + state.joints.len() + 1);
        values.extend(state.joints.iter().map(|joint| joint.stood as u64));
        values.extend(state.parts.iter().skip(1).map(|part| u64::from(part.absent)));
        values.extend(others.map(|(_, actor)| u64::from(actor.node.0)));
        values.extend(state.timers.iter().map(|left| u64::from(left.is_some())));
        values.extend(packed::tokens(&state.kept).filter_map(|token| match token {
            Token::Integer(number) => Some(number as u64),
            Token::Float(number) => Some(number.to_bits()),
            Token::Text(text) => Some(digest(text).into()),
            Token::Flag(flag) => Some(flag.into()),
            Token::Handle(handle) => Some(handle.index.into()),
            Token::Nil | Token::Table(..) | Token::Again(_) | Token::Root(..) => None,
        }));
        Self { places, variables: values.into_iter().enumerate().map(digest).collect(), progress }
    }
}

#[derive(Default)]
pub(super) struct Novelty {
    visits: FxHashMap<NodeId, u32>,
    counts: Vec<u32>,
    /// By rarity, then by progress, then by age.
    queues: BTreeMap<(u32, Reverse<u32>), VecDeque<Entry>>,
}

impl Novelty {
    pub fn add(&mut self, entry: Entry, traits: &Traits) {
        self.counts.resize(COUNTERS, 0);
        let visit = |node: &NodeId| {
            let visits = self.visits.entry(*node).or_default();
            *visits += 1;
            (*visits, *node)
        };
        let (visits, node) = traits.places.iter().map(visit).min().unzip();
        let place = digest((node, traits.progress));
        let count = |variable: &u32| {
            let count = &mut self.counts[digest((place, variable)) as usize % COUNTERS];
            std::mem::replace(count, *count + 1)
        };
        let rarity = traits.variables.iter().chain([&0]).map(count).min().unwrap_or(0);
        // Nothing is as new as a node where the player has never been.
        let rarity = if visits == Some(1) { 0 } else { rarity + 1 };
        self.queues.entry((rarity, Reverse(traits.progress))).or_default().push_back(entry);
    }

    /// Takes out the states that come first.
    pub fn take(&mut self, most: usize) -> Vec<Entry> {
        let next = || {
            let mut first = self.queues.first_entry()?;
            if first.get().len() > 1 { first.get_mut().pop_front() } else { first.remove().pop_front() }
        };
        std::iter::from_fn(next).take(most).collect()
    }
}
