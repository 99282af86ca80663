//! Going through every state, for what `check` says of a level.

use super::map::Map;
use super::search::End;
use super::step::Step;
use super::{Grain, Mishap, Solver, failures};
use crate::game::Move;
use crate::limits;
use crate::maps::FxHashSet;
use crate::scene::NodeId;

/// Every state that play can reach, with deadlines left aside.
pub(in crate::verify) struct Survey {
    pub map: Map,
    pub states: usize,
    pub complete: bool,
    /// The marked nodes that anyone enters.
    pub entered: FxHashSet<NodeId>,
    /// Whether haste may lead to more.
    pub hurried: bool,
    pub mishaps: Vec<Mishap>,
    /// The shortest way into a state that is not lost and cannot be won, and how many such states there are.
    pub dead_end: Option<(Vec<Move>, usize)>,
}

impl Solver<'_> {
    pub(in crate::verify) fn survey(&mut self, grain: Grain) -> Survey {
        let (mut survey, failures, dead) = self.search(grain, true, usize::MAX, |search, _, end| {
            let (map, states, complete) =
                (search.map.take().unwrap_or_default(), search.states(), end == End::Exhausted);
            let mut is_open = map.can_win(states);
            map.lost.iter().for_each(|id| is_open[*id as usize] = true);
            let dead = || (0..states as u32).filter(|id| complete && !map.won.is_empty() && !is_open[*id as usize]);
            let ways = (dead().take(8).map(|id| search.steps_to(id)).collect::<Vec<_>>(), dead().count());
            let entered = std::mem::take(&mut search.findings.entered);
            let survey = Survey {
                map,
                states,
                complete,
                entered,
                hurried: search.findings.hurried,
                mishaps: Vec::new(),
                dead_end: None,
            };
            (survey, failures(search), ways)
        });
        survey.mishaps = self.mishaps(failures);
        for steps in dead.0.iter().filter(|_| survey.mishaps.is_empty()) {
            let Some((moves, _)) = self.word(steps, |_, _| true) else { continue };
            if grain != Grain::Calm || !survey.hurried || !self.can_escape(steps) {
                survey.dead_end = Some((moves, dead.1));
                break;
            }
        }
        survey
    }

    /// Adds what haste reaches to a calm survey. If that search does not end, any mark may be within reach.
    pub(in crate::verify) fn hurry(&mut self, survey: &mut Survey) {
        let most_states = self.effort.states;
        self.effort.states = most_states.min(limits::REFINING_STATES);
        let brisk = self.survey(Grain::Brisk);
        self.effort.states = most_states;
        survey.mishaps.extend(brisk.mishaps);
        survey.entered.extend(brisk.entered);
        survey.entered.extend(self.stage().sim().world().scene.marks.iter().filter(|_| !brisk.complete));
    }

    /// Whether haste wins from where some calm steps lead.
    fn can_escape(&mut self, steps: &[Step]) -> bool {
        self.explorer.stage.sim_mut().restore(&self.root);
        let made =
            self.explorer.calm_down(&mut 0).is_ok() && steps.iter().all(|step| self.explorer.make(*step).is_ok());
        let root = std::mem::replace(&mut self.root, self.explorer.stage.sim().state().clone());
        let escapes = made && self.search(Grain::Brisk, false, usize::MAX, |_, _, end| matches!(end, End::Won(_)));
        (self.root, self.explorer.grain, self.explorer.is_mapping) = (root, Grain::Calm, true);
        escapes
    }
}
