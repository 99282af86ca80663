//! Solving and surveying a level of rooms one room at a time, so that the cost is their sum and not their product.
//!
//! Where a level cannot be taken apart, these return nothing, and it is searched as a whole.

mod costs;
mod legs;
mod pieces;
mod positions;
mod questions;
mod routes;
mod sharing;
mod visits;

use super::findings::Haste;
use super::plan::Grain;
use super::poses::Poses;
use super::survey::{self, DeadEnd, Survey};
use super::{Solution, Solver, Verdict, count_uses};
use crate::maps::{FxHashMap, FxHashSet};
use crate::scene::{NodeId, RoomId};
use costs::Costs;
use questions::DeadEnds;
use routes::Routes;
use sharing::Sharing;
use visits::Visits;

pub(super) struct Chapter {
    sharing: Sharing,
    visits: Visits,
    /// The finer grains that each room has been given, the latest last. One that proves too large is taken back.
    grains: FxHashMap<RoomId, Vec<Grain>>,
    /// The rooms in which it matters how exactly they were left.
    exact: FxHashSet<RoomId>,
    /// The graph that solving has left.
    routes: Routes,
}

impl Routes {
    /// Why a quicker player may get where the visits do not go.
    fn haste(&self) -> Option<Haste> {
        let hasty = self.visits().filter(|visit| !visit.search.covers_all_play());
        hasty.map(|visit| visit.search.findings.haste.unwrap_or(Haste::Pace)).min()
    }

    fn entered(&self) -> FxHashSet<NodeId> {
        self.visits().flat_map(|visit| &visit.search.findings.entered).copied().collect()
    }
}

impl Chapter {
    pub fn of(solver: &Solver) -> Option<Self> {
        if !solver.stage().sim().world().scene.has_rooms() {
            return None;
        }
        let sharing = Sharing::new(solver.stage(), &solver.root.state)?;
        let (visits, grains, exact, routes) = Default::default();
        Some(Self { sharing, visits, grains, exact, routes })
    }

    fn grain(&self, room: RoomId) -> Grain {
        self.grains.get(&room).and_then(|grains| grains.last()).copied().unwrap_or(Grain::Calm)
    }

    /// Goes through the chapter again with a finer grain for the rooms in which haste may matter, unless a visit to
    /// one has more than so many states.
    fn refine(&mut self, solver: &mut Solver, grain: Grain, most_states: usize, stops_at_a_win: bool) -> Option<()> {
        let rooms_where = |holds: &dyn Fn(&visits::Visit) -> bool| -> FxHashSet<RoomId> {
            self.routes.passages.iter().filter(|passage| holds(&passage.visit)).map(|passage| passage.room).collect()
        };
        let hasty = rooms_where(&|visit| !visit.search.covers_all_play() && visit.search.plan.grain < grain);
        let rooms = &hasty - &rooms_where(&|visit| visit.search.states() > most_states);
        for room in &rooms {
            self.grains.entry(*room).or_default().push(grain);
        }
        if !rooms.is_empty() {
            self.routes = self.explore(solver, stops_at_a_win)?;
        }
        Some(())
    }

    pub fn solve(&mut self, solver: &mut Solver) -> Option<Solution> {
        // A hint needs only the rooms between the player and the nearest win.
        let stops_at_a_win = solver.from.is_some() && !solver.effort.thorough;
        self.routes = self.explore(solver, stops_at_a_win)?;
        for grain in [Grain::Brisk, Grain::Exact] {
            // Each room that haste opens may need haste too.
            let mut searched = 0;
            while !self.routes.has_a_win() && std::mem::replace(&mut searched, self.visits.states) < self.visits.states
            {
                self.refine(solver, grain, usize::MAX, stops_at_a_win)?;
            }
        }
        let routes = &self.routes;
        let mishaps = solver.mishaps_on(routes)?;
        let gap = routes.unfinished.clone().or(routes.haste().map(|haste| haste.words().to_owned()));
        let costs = Costs::of(routes);
        let (verdict, doubt) = match costs.win() {
            Some((node, state)) => {
                let legs = costs.legs(solver, node, state, None)?;
                let moves = solver.retell(legs, &self.sharing.lasting)?;
                let uses = count_uses(&moves);
                (solver.effort.found)(uses);
                let detour = (!costs.is_exact).then(|| "the rooms were searched one at a time".to_owned());
                (Verdict::Solved(moves), gap.or(detour).filter(|_| uses > 0))
            }
            None if routes.unfinished.is_some() => return None,
            None if !mishaps.is_empty() => (Verdict::Unknown("some moves fail with an error".into()), None),
            None if gap.is_some() => return None,
            None => (Verdict::Unsolvable, None),
        };
        Some(Solution { states: self.visits.states, doubt, mishaps, ..Solution::of(verdict) })
    }

    /// Must follow [`Self::solve`].
    pub fn survey(&mut self, solver: &mut Solver, wants_unneeded: bool) -> Option<Survey> {
        let mut entered = self.routes.entered();
        if self.routes.unfinished.is_none() {
            self.refine(solver, Grain::Exact, survey::TICK_BY_TICK_STATES, false)?;
            entered.extend(self.routes.entered());
        }
        // A brisk search proves nothing, but it may show that a calm one was wrong to complain.
        if self.routes.unfinished.is_none()
            && self.routes.haste().is_some()
            && (matches!(self.routes.dead_ends(), DeadEnds::At(..))
                || !survey::unreached_marks(solver.stage(), &entered).is_empty())
        {
            self.refine(solver, Grain::Brisk, usize::MAX, false)?;
            entered.extend(self.routes.entered());
        }
        let mishaps = solver.mishaps_on(&self.routes)?;
        let is_whole = self.routes.unfinished.is_none() && mishaps.is_empty() && self.routes.has_a_win();
        let controls = if wants_unneeded && is_whole { solver.stage().sim().world().controls.len() } else { 0 };
        let unneeded = (0..controls).filter(|control| self.routes.can_win_without(*control)).collect();
        let mut poses = Poses::default();
        self.routes.visits().for_each(|visit| poses.add(&visit.search.map.poses));
        let [poses, rides] = poses.unpack(&solver.explorer.shelf);
        let dead_end = if is_whole { self.dead_end(solver)? } else { None };
        Some(Survey {
            poses,
            rides,
            unneeded,
            unfinished: self.routes.unfinished.clone(),
            doubt: self.routes.haste().map(Haste::words),
            unreached_marks: survey::unreached_marks(solver.stage(), &entered),
            mishaps,
            dead_end,
        })
    }

    /// The first dead end, if there is one and the graph stays small enough to tell.
    fn dead_end(&mut self, solver: &mut Solver) -> Option<Option<DeadEnd>> {
        while self.routes.unfinished.is_none() {
            match self.routes.dead_ends() {
                DeadEnds::None => break,
                DeadEnds::At(node, state) => {
                    let legs = Costs::of(&self.routes).legs(solver, node, state, None)?;
                    let moves = solver.retell(legs, &self.sharing.lasting)?;
                    return Some(Some(DeadEnd { moves, is_proved: self.routes.haste().is_none() }));
                }
                DeadEnds::Unclear(rooms) => {
                    let before = self.exact.len();
                    self.exact.extend(rooms);
                    self.routes = self.explore(solver, false).filter(|_| self.exact.len() > before)?;
                }
            }
        }
        Some(None)
    }
}
