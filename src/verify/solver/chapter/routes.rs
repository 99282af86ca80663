//! The graph of a chapter: its nodes are positions at doors, and visits lead from each to the next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use super::super::Solver;
use super::super::plan::Grain;
use super::Chapter;
use super::positions::{Position, Positions, Set, Value};
use super::visits::Visit;
use crate::maps::FxHashMap;
use crate::scene::RoomId;

/// A position takes as much memory as about so many states of a search.
const STATES_PER_POSITION: usize = 8;

/// The exits of a visit that have the same effect on the other rooms.
pub(super) struct WayOut {
    room: RoomId,
    arrival: u32,
    /// What each of the room's bundles holds afterwards.
    sets: Vec<(usize, Set)>,
    /// Each exit, with the value of the room's own bundle. The first takes the fewest uses.
    pub exits: Vec<(u32, Value)>,
    uses: usize,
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
    /// The node and the way out that lead here with the fewest uses.
    pub before: Option<(usize, usize)>,
    /// For each way out, the node that it leads to.
    pub next: Vec<usize>,
}

pub(super) struct Win {
    pub node: usize,
    pub state: u32,
    /// No play that the visits cover takes fewer.
    pub uses: usize,
}

#[derive(Default)]
pub(super) struct Routes {
    /// In the order of the uses that lead to them. The first is the root.
    pub nodes: Vec<Node>,
    pub passages: Vec<Passage>,
    pub win: Option<Win>,
    /// Why nodes are missing. Their `next` is then empty.
    pub unfinished: Option<String>,
}

impl Routes {
    pub fn passage(&self, node: usize) -> &Passage {
        &self.passages[self.nodes[node].passage]
    }

    pub fn visits(&self) -> impl Iterator<Item = &Visit> {
        self.passages.iter().map(|passage| &*passage.visit)
    }
}

/// A position that has been reached, and waits to become a node.
struct Reached {
    position: Rc<Position>,
    uses: usize,
    before: Option<(usize, usize)>,
    node: Option<usize>,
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
                self.grains.entry(plan.room?).or_default().pop();
            } else if revision == self.sharing.revision {
                return Some(routes);
            }
        }
    }

    /// Dijkstra's search, by uses.
    fn explore_once(&mut self, solver: &mut Solver, stops_at_a_win: bool) -> Option<Routes> {
        let mut positions = Positions::new(solver.stage(), &solver.root.state, &self.sharing, &self.exact);
        let (mut routes, mut passages, mut numbers) = (Routes::default(), FxHashMap::default(), FxHashMap::default());
        let mut reached = vec![Reached { position: positions.root().into(), uses: 0, before: None, node: None }];
        let mut queue = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((uses, number))) = queue.pop() {
            if reached[number].node.is_some() {
                continue;
            }
            let (node, position) = (routes.nodes.len(), reached[number].position.clone());
            reached[number].node = Some(node);
            let index = *passages.entry(positions.seen_from_within(&position)).or_insert(routes.passages.len());
            if index == routes.passages.len() {
                routes.passages.push(self.pass_through(solver, &mut positions, &position)?);
            }
            let passage = &routes.passages[index];
            if let Some(&state) = passage.visit.search.map.won.first() {
                let win = Win { node, state, uses: uses + passage.visit.uses_to(state) };
                routes.win = routes.win.into_iter().chain([win]).min_by_key(|win| win.uses);
            }
            let mut next = Vec::new();
            for (way, way_out) in passage.ways_out.iter().enumerate() {
                let (position, uses, before) =
                    (Rc::new(way_out.follow(&position, &positions)), uses + way_out.uses, Some((node, way)));
                let number = *numbers.entry(position.clone()).or_insert(reached.len());
                if number == reached.len() {
                    reached.push(Reached { position, uses: usize::MAX, before, node: None });
                }
                if uses < reached[number].uses {
                    reached[number].uses = uses;
                    reached[number].before = before;
                    queue.push(Reverse((uses, number)));
                }
                next.push(number);
            }
            routes.nodes.push(Node { passage: index, before: reached[number].before, next });

            routes.unfinished = passage.visit.unfinished.clone();
            if reached.len() * STATES_PER_POSITION > solver.effort.states || !(solver.effort.go_on)(self.visits.states)
            {
                routes.unfinished = Some(format!("the search stopped at {} positions at doors", reached.len()));
            } else if stops_at_a_win && routes.win.is_some() {
                routes.unfinished = Some("the search stopped at its first win".into());
            }
            if routes.unfinished.is_some() {
                break;
            }
        }
        for node in &mut routes.nodes {
            node.next = node.next.iter().map(|number| reached[*number].node).collect::<Option<_>>().unwrap_or_default();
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
        let (mut ways_out, mut numbers) = (Vec::<WayOut>::new(), FxHashMap::default());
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
            let arrival = positions.arrival(&exit.events);
            let way = *numbers.entry((arrival, sets.clone())).or_insert(ways_out.len());
            if way == ways_out.len() {
                ways_out.push(WayOut {
                    room: state.room,
                    arrival,
                    sets,
                    exits: Vec::new(),
                    uses: visit.uses_to(exit.id),
                });
            }
            ways_out[way].exits.push((exit.id, own.map_or(0, |own| positions.value(stage, own, &state))));
        }
        for way_out in &mut ways_out {
            let values = way_out.exits.iter().map(|(_, value)| *value).collect();
            way_out.sets.extend(own.map(|own| (own, positions.set(values))));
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
