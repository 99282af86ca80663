//! The graph of a chapter: its nodes are positions at doors, and visits lead from each to the next.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::super::Solver;
use super::super::plan::Grain;
use super::Chapter;
use super::positions::{Position, Positions, Set, Value};
use super::visits::Visit;
use crate::maps::{FxHashMap, FxHashSet};
use crate::scene::RoomId;

/// A position takes as much memory as about so many states of a search.
const STATES_PER_POSITION: usize = 8;

/// The exits of a visit that have the same effect on the other rooms.
pub(super) struct WayOut {
    pub room: RoomId,
    arrival: u32,
    /// What each of the room's bundles holds afterwards.
    sets: Vec<(usize, Set)>,
    /// Each value that the room's own bundle can be left with, in order, and the exits that do so.
    pub exits: Vec<(Value, Vec<u32>)>,
}

/// A visit, in the numbers of one graph.
pub(super) struct Passage {
    pub room: RoomId,
    pub visit: Rc<Visit>,
    /// For each start, the value of the room's own bundle.
    pub starts: Vec<Value>,
    pub ways_out: Vec<WayOut>,
}

pub(super) struct Node {
    pub passage: usize,
    /// For each way out, the node that it leads to, unless the graph is unfinished there.
    pub next: Vec<Option<usize>>,
}

#[derive(Default)]
pub(super) struct Routes {
    /// In the order of the doors that lead to them. The first is the root.
    pub nodes: Vec<Node>,
    pub passages: Vec<Passage>,
    /// For each room, those that the player may yet come into.
    pub rooms_after: Vec<FxHashSet<RoomId>>,
    /// Why nodes are missing.
    pub unfinished: Option<String>,
}

impl Routes {
    pub fn passage(&self, node: usize) -> &Passage {
        &self.passages[self.nodes[node].passage]
    }

    pub fn visits(&self) -> impl Iterator<Item = &Visit> {
        self.passages.iter().map(|passage| &*passage.visit)
    }

    pub fn has_a_win(&self) -> bool {
        self.visits().any(|visit| !visit.search.map.won.is_empty())
    }
}

impl Chapter {
    /// Builds the graph, again whenever it turns out that rooms share more than was known.
    pub(super) fn explore(&mut self, solver: &mut Solver, stops_at_a_win: bool) -> Option<Routes> {
        loop {
            let revision = self.sharing.revision;
            let routes = self.explore_once(solver, stops_at_a_win)?;
            let too_large = routes.visits().map(|visit| (visit.search.plan, &visit.unfinished));
            let too_large = too_large.filter(|(plan, why)| why.is_some() && plan.grain != Grain::Calm).last();
            if !(solver.effort.go_on)(self.visits.states) {
                return None;
            } else if let Some((plan, _)) = too_large {
                // The other rooms would each cost as much, for a proof that can no longer be had.
                for grains in self.grains.values_mut() {
                    grains.pop_if(|grain| *grain == plan.grain);
                }
            } else if revision == self.sharing.revision {
                return Some(routes);
            }
        }
    }

    fn explore_once(&mut self, solver: &mut Solver, stops_at_a_win: bool) -> Option<Routes> {
        let rooms_after: Vec<_> =
            (0..solver.stage().sim().world().scene.rooms.len()).map(|room| self.sharing.rooms_after(room)).collect();
        let mut positions =
            Positions::new(solver.stage(), &solver.root.state, &self.sharing, &rooms_after, &self.exact);
        let (mut routes, mut passages, mut numbers) =
            (Routes { rooms_after, ..Routes::default() }, FxHashMap::default(), FxHashMap::default());
        let mut reached = vec![Rc::new(positions.root())];
        while let Some(position) = reached.get(routes.nodes.len()).cloned().filter(|_| routes.unfinished.is_none()) {
            let index = *passages.entry(positions.seen_from_within(&position)).or_insert(routes.passages.len());
            if index == routes.passages.len() {
                routes.passages.push(self.pass_through(solver, &mut positions, &position)?);
            }
            let Passage { visit, ways_out, .. } = &routes.passages[index];
            let number_of = |way_out: &WayOut| {
                Some(*numbers.entry(Rc::new(way_out.follow(&position, &positions))).or_insert_with_key(|next| {
                    reached.push(next.clone());
                    reached.len() - 1
                }))
            };
            routes.nodes.push(Node { passage: index, next: ways_out.iter().map(number_of).collect() });

            routes.unfinished = visit.unfinished.clone();
            if reached.len() * STATES_PER_POSITION > solver.effort.states || !(solver.effort.go_on)(self.visits.states)
            {
                routes.unfinished = Some(format!("the search stopped at {} positions at doors", reached.len()));
            } else if stops_at_a_win && !visit.search.map.won.is_empty() {
                routes.unfinished = Some("the search stopped at its first win".into());
            }
        }
        let count = routes.nodes.len();
        for next in routes.nodes.iter_mut().flat_map(|node| &mut node.next) {
            next.take_if(|next| *next >= count);
        }
        Some(routes)
    }

    fn pass_through(&mut self, solver: &mut Solver, positions: &mut Positions, position: &Position) -> Option<Passage> {
        let room = position.room;
        let starts = match position.arrival {
            Some(arrival) => positions.starts(solver.stage(), position, arrival),
            None => vec![solver.root.clone()],
        };
        let needed = self.sharing.reads_that_bear_on(room, solver.stage().sim().world().player);
        let visit = self.visits.visit(solver, self.grain(room), &starts, &needed);
        let (stage, findings) = (solver.stage(), &visit.search.findings);
        self.sharing.note_touches(stage, room, findings.footprint.iter().copied())?;
        self.sharing.note_reads(stage, room, &findings.observed)?;

        let (own, shared) = (positions.rooms[room].own, positions.rooms[room].shared.clone());
        let mut exits: BTreeMap<_, BTreeMap<Value, Vec<u32>>> = BTreeMap::new();
        for exit in visit.search.map.exits.iter().filter(|_| visit.unfinished.is_none()) {
            let state = Rc::new(solver.explorer.shelf.unpack(&exit.state));
            self.sharing.note_door(room, state.room);
            self.sharing.note_state(stage, &state, &exit.events)?;
            // The graph will be built again, and the next room makes no sense without the one who is played.
            if state.played.is_some_and(|played| !positions.is_carried_along(played)) {
                continue;
            }
            let mut set_of = |bundle: &usize| {
                let value = positions.value(stage, *bundle, &state);
                (*bundle, positions.set(vec![value]))
            };
            let sets: Vec<_> = shared.iter().map(&mut set_of).collect();
            let effect = (state.room, positions.arrival(&exit.events), sets);
            let value = own.map_or(0, |own| positions.value(stage, own, &state));
            exits.entry(effect).or_default().entry(value).or_default().push(exit.id);
        }
        let mut ways_out = Vec::new();
        for ((room, arrival, mut sets), exits) in exits {
            sets.extend(own.map(|own| (own, positions.set(exits.keys().copied().collect()))));
            ways_out.push(WayOut { room, arrival, sets, exits: exits.into_iter().collect() });
        }
        Some(Passage { room, visit, starts: positions.own_values(position).to_vec(), ways_out })
    }
}

impl WayOut {
    fn follow(&self, from: &Position, positions: &Positions) -> Position {
        let mut sets = from.sets.clone();
        for (bundle, set) in &self.sets {
            sets[*bundle] = *set;
        }
        for bundle in &positions.rooms[self.room].forgotten {
            sets[*bundle] = 0;
        }
        Position { room: self.room, arrival: Some(self.arrival), sets }
    }
}
