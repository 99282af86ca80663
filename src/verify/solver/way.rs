//! From the solver's steps to moves that a person would say, each wording proved by playing it.

use super::explorer::{Explorer, Start};
use super::step::Step;
use crate::fault::Fault;
use crate::game::{Game, Move, Place, Report};
use crate::sim::Input;

/// Shortening a way stops once it has replayed so many moves.
const REPLAYED_MOVES: usize = 40_000;

/// A move, and so many ticks after it, or else a wait until all is still. The first beat of a way has no move.
#[derive(Clone)]
pub(super) struct Beat(pub Option<Move>, pub Option<u32>);

/// Makes steps from a state, and notes every input and every tick. A step that fails is the last.
pub(super) fn narrate(explorer: &mut Explorer, root: &Start, steps: &[Step]) -> Vec<Beat> {
    let (mut ticks, mut beats) = (0, Vec::new());
    let opened = explorer.open(root, &mut ticks);
    beats.push(Beat(None, opened.is_ok().then_some(ticks)));
    for step in steps {
        let stroll = match (explorer.zone(), step.start()) {
            (Some(zone), Some(to)) => zone.way(explorer.stage.sim().player().map_or(to, |player| player.node), to),
            _ => Vec::new(),
        };
        for step in stroll.into_iter().map(|node| Step::new(Input::Walk(node))).chain([*step]) {
            let sim = explorer.stage.sim();
            let word = |input| Move::of(sim.world(), sim.state().held, input);
            beats.extend(step.stride().map(|to| Beat(Some(word(Input::Walk(to))), Some(0))));
            beats.push(Beat(step.input().map(word), None));
            drop(sim);
            let ticks = explorer.make(step).ok().map(|made| made.unwrap_or(0));
            match &mut beats[..] {
                [.., Beat(_, Some(before)), Beat(None, _)] if let Some(more) = ticks => {
                    *before += more;
                    beats.pop();
                }
                beats => beats.last_mut().into_iter().for_each(|beat| beat.1 = ticks),
            }
        }
    }
    beats
}

fn moves(beats: &[Beat]) -> Vec<Move> {
    let pause = |ticks: Option<u32>| ticks.map_or(Some(Move::Rest), |ticks| (ticks > 0).then_some(Move::Wait(ticks)));
    beats.iter().flat_map(|beat| [beat.0.clone(), pause(beat.1)]).flatten().collect()
}

/// Plays moves, and returns the first fault, if any. A refusal before that is an error.
pub(super) fn replay(game: &mut Game, moves: &[Move]) -> Result<Option<Fault>, String> {
    for next in moves {
        game.play(next)?;
        game.labels();
        if let Some(Report::Fault(fault)) =
            game.take_reports().into_iter().find(|report| matches!(report, Report::Fault(_)))
        {
            return Ok(Some(fault));
        }
    }
    Ok(None)
}

/// Looks for the plainest wording of a way that still does what it is for.
pub(super) struct Editor<F> {
    game: Game,
    start: Place,
    /// Is given the game after a replay, and its fault.
    proves: F,
    replayed: usize,
    beats: Vec<Beat>,
    /// The way as it was found, to the tick.
    timed: Vec<Beat>,
}

impl<F: FnMut(&Game, Option<&Fault>) -> bool> Editor<F> {
    pub fn new(game: Game, proves: F) -> Self {
        Self { start: game.place(), game, proves, replayed: 0, beats: Vec::new(), timed: Vec::new() }
    }

    /// There is none if the way does not replay.
    pub fn take(mut self, beats: Vec<Beat>) -> Option<Self> {
        self.timed.clone_from(&beats);
        (self.adopt(untimed(&beats)) || self.adopt(beats)).then_some(self)
    }

    pub fn moves(&self) -> Vec<Move> {
        moves(&self.beats)
    }

    /// The game, after some moves from where it began.
    pub fn into_game(mut self, moves: &[Move]) -> Option<Game> {
        self.game.resume(self.start);
        self.game.take_reports();
        replay(&mut self.game, moves).is_ok().then_some(self.game)
    }

    /// The way with nothing needless in it. Only with `drops_uses` are uses left out.
    pub fn shorten(&mut self, drops_uses: bool) -> Vec<Move> {
        let (plain, beats) = (self.trim(drops_uses), self.beats.len());
        // Walks that only pass the time become a wait, which takes the way with its ticks.
        let paces = |(at, next): (usize, &Move)| {
            matches!(next, Move::Walk(_)) && plain[..at].iter().rev().take(8).any(|earlier| earlier == next)
        };
        if !plain.iter().enumerate().any(paces) || !self.adopt(self.timed.clone()) {
            return plain;
        }
        let timed = self.trim(drops_uses);
        if self.beats.len() < beats && super::count_uses(&timed) <= super::count_uses(&plain) { timed } else { plain }
    }

    fn trim(&mut self, drops_uses: bool) -> Vec<Move> {
        if self.beats.len() > 1 {
            self.untime(self.beats.len() - 1);
        }
        loop {
            let (before, mut at) = (self.beats.len(), 1);
            while at < self.beats.len() && self.replayed < REPLAYED_MOVES {
                if !self.join(at) {
                    at += 1;
                }
            }
            for at in (1..self.beats.len()).rev() {
                let _ = (1..=3).any(|count| self.leave_out(at..at + count, drops_uses));
            }
            if self.beats.len() == before {
                break;
            }
        }
        (1..self.beats.len()).rev().for_each(|at| self.untime(at));
        self.moves()
    }

    /// Lets a move go on until all is still, if that will do.
    fn untime(&mut self, at: usize) {
        if self.beats[at].1.is_some() && self.replayed < REPLAYED_MOVES {
            let mut patient = self.beats.clone();
            patient[at].1 = None;
            self.adopt(patient);
        }
    }

    fn adopt(&mut self, beats: Vec<Beat>) -> bool {
        self.replayed += beats.len();
        self.game.resume(self.start.clone());
        self.game.take_reports();
        let holds = replay(&mut self.game, &moves(&beats)).is_ok_and(|fault| (self.proves)(&self.game, fault.as_ref()));
        if holds {
            self.beats = beats;
        }
        holds
    }

    /// Makes one walk of many, and one use of a grab and what follows it.
    fn join(&mut self, at: usize) -> bool {
        let following = |fits: fn(&Move) -> bool| {
            self.beats[at + 1..].iter().take_while(|beat| beat.0.as_ref().is_some_and(fits)).count()
        };
        let longest = match self.beats[at].0 {
            Some(Move::Walk(_)) => following(|next| matches!(next, Move::Walk(_))),
            Some(Move::Drag(_)) => following(|next| matches!(next, Move::Drag(_))),
            Some(Move::Grab(_)) => following(|next| matches!(next, Move::Drag(_) | Move::Release(_))),
            _ => 0,
        };
        let shorter = |more: &usize| more.checked_sub(1 + more / 3);
        std::iter::successors(Some(longest), shorter).take_while(|more| *more > 0).any(|more| {
            let joined = match (&self.beats[at].0, &self.beats[at + more].0) {
                (Some(Move::Grab(name)), Some(Move::Drag(to) | Move::Release(to))) => {
                    Some(Move::Use(name.clone(), Some(to.clone())))
                }
                (_, last) => last.clone(),
            };
            let beat = Beat(joined, self.beats[at..=at + more].iter().map(|beat| beat.1).sum());
            self.adopt([&self.beats[..at], &[beat], &self.beats[at + more + 1..]].concat())
        })
    }

    /// Leaves out some moves, and their time too if that can go.
    fn leave_out(&mut self, span: std::ops::Range<usize>, drops_uses: bool) -> bool {
        let Some(gone) = self.beats.get(span.clone()).filter(|_| self.replayed < REPLAYED_MOVES) else { return false };
        if !drops_uses && super::count_uses(&moves(gone)) > 0 {
            return false;
        }
        let mut shorter = [&self.beats[..span.start], &self.beats[span.end..]].concat();
        let time: Option<u32> = self.beats[span.start - 1..span.end].iter().map(|beat| beat.1).sum();
        self.adopt(shorter.clone())
            || time.is_some() && {
                shorter[span.start - 1].1 = time;
                self.adopt(shorter)
            }
    }
}

/// The same moves, each made when all is still.
fn untimed(beats: &[Beat]) -> Vec<Beat> {
    beats
        .iter()
        .map(|Beat(next, ticks)| Beat(next.clone(), ticks.filter(|ticks| next.is_none() && *ticks == 0)))
        .collect()
}
