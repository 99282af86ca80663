//! Visits: searches of one room, from the ways in which it can be entered to its doors. Each is made once.

use std::rc::Rc;

use super::super::Solver;
use super::super::explorer::Start;
use super::super::plan::{Aim, Grain, Plan};
use super::super::search::{End, Search};
use crate::limits;
use crate::maps::{FxHashMap, FxHashSet};
use crate::scene::RoomId;
use crate::script::Observed;

pub(super) struct Visit {
    pub search: Search,
    /// What its keys take into account.
    pub observed: Observed,
    /// Why it does not have all its states.
    pub unfinished: Option<String>,
    /// Those that any of its moves uses.
    pub controls: FxHashSet<usize>,
}

#[derive(Default)]
pub(super) struct Visits {
    /// By the grain, and a hash of the starts.
    made: FxHashMap<(Grain, u128), Rc<Visit>>,
    /// What has been read in each room.
    observed: FxHashMap<RoomId, Observed>,
    /// Those of all calm searches.
    calm_states: usize,
    /// Those of all searches.
    pub states: usize,
}

impl Visits {
    /// `needed` is what the keys must hold besides what the room's own scripts read.
    pub fn visit(&mut self, solver: &mut Solver, grain: Grain, starts: &[Start], needed: &Observed) -> Rc<Visit> {
        let (room, mut hasher) = (starts[0].state.room, xxhash_rust::xxh3::Xxh3Default::new());
        for start in starts {
            hasher.update(&solver.explorer.shelf.pack(&start.state));
            hasher.update(&postcard::to_stdvec(&start.arrival).expect("a Vec takes any event"));
        }
        let key = (grain, hasher.digest128());
        if let Some(visit) = self.made.get(&key).filter(|visit| visit.observed.includes(needed)) {
            return visit.clone();
        }
        let states = match grain {
            Grain::Calm => solver.effort.states.saturating_sub(self.calm_states),
            _ => solver.effort.states.min(limits::HASTY_STATES),
        };
        let observed = self.observed.entry(room).or_default();
        observed.add(needed);
        std::mem::swap(observed, &mut solver.observed);
        let (mut search, end) =
            solver.search(Plan { grain, aim: Aim::Map, states, races: false, room: Some(room) }, starts);
        std::mem::swap(observed, &mut solver.observed);

        let unfinished = (end == End::GaveUp).then(|| {
            let name = solver.stage().sim().world().scene.rooms.name(room).to_owned();
            format!("in the room `{name}`, {}", solver.why_stopped(&search, None))
        });
        // Only the map and the trail are needed from here on.
        search.seen = Default::default();
        search.samples = Vec::new();
        self.states += search.states();
        self.calm_states += if grain == Grain::Calm { search.states() } else { 0 };
        let controls = search.map.edges.iter().filter_map(|edge| Some(edge.control? as usize)).collect();
        let visit = Rc::new(Visit { search, observed: observed.clone(), unfinished, controls });
        self.made.insert(key, visit.clone());
        visit
    }
}
