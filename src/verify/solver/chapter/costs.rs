//! The ways through a chapter's graph with the fewest uses.
//!
//! A room can be left with any value of its set, but some take more uses than others. Those are paid on coming back.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::rc::Rc;

use super::super::reach::{Cheapest, Last};
use super::super::search::Search;
use super::super::step::Step;
use super::routes::Routes;
use super::visits::Visit;
use crate::maps::FxHashMap;
use crate::scene::RoomId;

/// For each value of a room's set, the uses that it takes beyond the cheapest.
type Extras = Rc<[u32]>;
/// The best way to each state of a visit.
type Ways = Rc<[Option<Cheapest>]>;

/// The best way to a node.
#[derive(Clone, Default)]
struct Label {
    uses: u32,
    steps: u32,
    /// The node before, and its way out.
    before: Option<(usize, usize)>,
    extras: BTreeMap<RoomId, Extras>,
}

impl Label {
    /// Whether this is at least as good as another, whichever values the rooms turn out to be needed with.
    fn is_as_good_as(&self, other: &Self) -> bool {
        let most_beyond = |(room, extras): (&RoomId, &Extras)| {
            let theirs = |value: usize| other.extras.get(room).map_or(0, |theirs| theirs[value]);
            extras.iter().enumerate().map(|(value, extra)| extra.saturating_sub(theirs(value))).max().unwrap_or(0)
        };
        self.uses + self.extras.iter().map(most_beyond).sum::<u32>() <= other.uses
    }
}

pub(super) struct Costs<'a> {
    routes: &'a Routes,
    labels: Vec<Option<(Label, Ways)>>,
    /// Whether no way that was passed over could have turned out better.
    pub is_exact: bool,
}

impl<'a> Costs<'a> {
    /// Dijkstra's search, which keeps one label for each node.
    pub fn of(routes: &'a Routes) -> Self {
        let mut costs = Self { routes, labels: vec![None; routes.nodes.len()], is_exact: true };
        let (mut offers, mut queue) = (vec![Some(Label::default())], BinaryHeap::from([Reverse((0, 0, 0, 0))]));
        let mut known: FxHashMap<_, Ways> = FxHashMap::default();
        while let Some(Reverse((_, _, offer, node))) = queue.pop() {
            let label = offers[offer].take().unwrap_or_default();
            if let Some((best, _)) = &costs.labels[node] {
                costs.is_exact &= best.is_as_good_as(&label);
                continue;
            }
            let (passage, search) = (routes.passage(node), &routes.passage(node).visit.search);
            let key = (routes.nodes[node].passage, label.extras.get(&passage.room).cloned());
            let ways = known.entry(key).or_insert_with_key(|(_, extras)| {
                search
                    .map
                    .cheapest_ways(search.states(), |start| extras.as_ref().map_or(0, |extras| extras[start]))
                    .into()
            });
            for (way, (way_out, next)) in passage.ways_out.iter().zip(&routes.nodes[node].next).enumerate() {
                let exits: Option<Vec<_>> = way_out.exits.iter().map(|(_, exits)| cheapest(ways, exits)).collect();
                let (Some(exits), Some(next)) = (exits, *next) else { continue };
                let Some((best, _)) = exits.iter().min() else { continue };
                let mut extras = label.extras.clone();
                extras.insert(passage.room, exits.iter().map(|(exit, _)| exit.uses - best.uses).collect());
                extras.retain(|room, _| routes.rooms_after[way_out.room].contains(room));
                let (uses, steps) = (label.uses + best.uses, label.steps + best.steps);
                queue.push(Reverse((uses, steps, offers.len(), next)));
                offers.push(Some(Label { uses, steps, before: Some((node, way)), extras }));
            }
            costs.labels[node] = Some((label, ways.clone()));
        }
        costs
    }

    /// The node and the state of the best win.
    pub fn win(&self) -> Option<(usize, u32)> {
        let win_of = |(node, labelled): (usize, &Option<(Label, Ways)>)| {
            let (label, ways) = labelled.as_ref()?;
            let (way, state) = cheapest(ways, &self.routes.passage(node).visit.search.map.won)?;
            Some((label.uses + way.uses, label.steps + way.steps, node, state))
        };
        self.labels.iter().enumerate().filter_map(win_of).min().map(|(_, _, node, state)| (node, state))
    }

    /// The steps of each visit on the way to a state. Going backward, the start that a visit takes says with which
    /// value its room must have been left the time before.
    pub fn steps_to(&self, mut node: usize, mut state: u32) -> Option<Vec<(&'a Visit, Vec<Step>)>> {
        let (mut visits, mut needed) = (Vec::new(), FxHashMap::default());
        loop {
            let (passage, (label, ways)) = (self.routes.passage(node), self.labels[node].as_ref()?);
            let (map, mut steps) = (&passage.visit.search.map, Vec::new());
            let start = loop {
                if let Some(start) = Search::start_of(state) {
                    break start;
                }
                match ways[state as usize]?.last {
                    Last::Start(start) => break start as usize,
                    Last::Edge(edge) => {
                        steps.push(map.steps[edge as usize]);
                        state = map.edges[edge as usize].from;
                    }
                }
            };
            steps.reverse();
            visits.push((&*passage.visit, steps));
            needed.insert(passage.room, start);
            let Some((before, way)) = label.before else { break };
            let (passage, (_, ways)) = (self.routes.passage(before), self.labels[before].as_ref()?);
            let values = &passage.ways_out[way].exits;
            let values = needed.get(&passage.room).map_or(&values[..], |start| &values[*start..=*start]);
            state = values.iter().filter_map(|(_, exits)| cheapest(ways, exits)).min()?.1;
            node = before;
        }
        visits.reverse();
        Some(visits)
    }
}

fn cheapest(ways: &Ways, states: &[u32]) -> Option<(Cheapest, u32)> {
    states.iter().filter_map(|state| Some((ways[*state as usize]?, *state))).min()
}
