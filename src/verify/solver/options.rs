//! Which moves the solver tries from a state.

use super::explorer::{Explorer, Grain};
use super::key;
use super::step::Step;
use crate::action::Channel;
use crate::maps::FxHashSet;
use crate::scene::NodeId;
use crate::script::Observed;
use crate::sim::{Choice, Event, Grip, Input, Sim};

/// Ticks until something that play depends on happens by itself. Deadlines do not count.
pub(super) fn next_happening(sim: &Sim, observed: &Observed) -> Option<u32> {
    let (world, state) = (sim.world(), sim.state());
    let runs = state.runs.iter().filter(|run| !run.paused && key::matters(run)).map(|run| run.action.horizon());
    let glides = state.follows.iter().filter_map(|follow| follow.glide.as_ref());
    let glides = glides.filter(|glide| matches!(glide.channel, Channel::Joint(_))).map(|glide| glide.left());
    let strides = state.actors.iter().filter_map(|actor| actor.stride).map(|stride| stride.ticks - stride.elapsed);
    let counts = |timer: &usize| !key::is_unread_deadline(world, observed, *timer);
    let timers = (0..state.timers.len()).filter(counts).filter_map(|timer| state.timers[timer]);
    runs.chain(glides).chain(strides).chain(timers).min().map(|ticks| ticks.max(1))
}

impl Explorer {
    /// Whether a move other than a use may be possible.
    pub fn has_free_steps(&self) -> bool {
        let sim = self.stage.sim();
        sim.player().is_some() || sim.state().held.is_some() || next_happening(&sim, &self.observed).is_some()
    }

    /// The moves that count as a use.
    pub fn uses(&self) -> Vec<Step> {
        let (sim, mut steps) = (self.stage.sim(), Vec::new());
        let can_hold = self.grain == Grain::Exact || self.grain == Grain::Brisk && self.has_a_pace_of_its_own(&sim);
        for (index, control) in sim.world().controls.iter().enumerate().filter(|(i, _)| sim.obstacle(*i).is_none()) {
            let kept = (!control.joints().is_empty()).then(|| sim.state().controls[index].value);
            // An actor is led one stop at a time, which saves trying every way from everywhere.
            let is_led = matches!(control.grip, Grip::Actor(_));
            // To turn a part round in mid-move is to grab it and release it.
            let is_stepped = matches!(control.grip, Grip::Actor(actor) if !self.minds_pauses(actor));
            let is_skipped = is_stepped || can_hold && glides(&sim, control.joints());
            let values = (0..control.values.len()).filter(|value| !is_skipped && Some(*value) != kept);
            steps.extend(values.map(|value| Step::new(Input::Use { control: index, value })));
            steps.extend((is_led || can_hold && kept.is_some()).then(|| Step::new(Input::Grab(index))));
        }
        steps
    }

    /// The moves that cost nothing.
    pub fn free_steps(&self) -> Vec<Step> {
        let (mut sim, mut inputs) = (self.stage.sim_mut(), Vec::new());
        let held = sim.state().held.map(|control| sim.world().controls[control].clone());
        let walker = sim.player().filter(|player| !player.is_walking() && !sim.is_blocked()).map(|player| player.node);
        if let Some(node) = walker.filter(|_| held.is_none() || self.grain != Grain::Calm) {
            match sim.world().player.filter(|player| self.minds_pauses(*player)) {
                Some(player) => inputs.extend(sim.reach(player, true).into_iter().skip(1).map(Input::Walk)),
                None => inputs.extend(sim.graph().links(node).iter().map(|link| Input::Walk(link.to))),
            }
        }
        match held {
            Some(control) if let Grip::Actor(actor) = control.grip => {
                let value = |node| control.position(&Choice::Node(node));
                let here = sim.footing(actor);
                let next_stops = next_stops(&mut sim, actor, |node| value(node).is_some());
                inputs.extend(value(here).map(Input::Release));
                inputs.extend(next_stops.into_iter().filter_map(value).map(Input::Drag));
            }
            Some(control) => inputs.extend((0..control.values.len()).map(Input::Release)),
            None => {}
        }
        let wait = next_happening(&sim, &self.observed).map(|_| Step::WAIT);
        inputs.into_iter().map(Step::new).chain(wait).collect()
    }

    /// Whether a patrol, a timer or an action is under way while the player is free.
    pub(super) fn has_a_pace_of_its_own(&self, sim: &Sim) -> bool {
        let (world, state) = (sim.world(), sim.state());
        let is_led = |actor| world.player == Some(actor) || world.controls.iter().any(|c| c.grip == Grip::Actor(actor));
        let runs = |timer: usize| !key::is_unread_deadline(world, &self.observed, timer);
        !sim.is_blocked()
            && (state.runs.iter().any(|run| !run.paused && key::matters(run))
                || state.timers.iter().enumerate().any(|(timer, left)| left.is_some() && runs(timer))
                || state.actors.iter().enumerate().any(|(index, actor)| actor.stride.is_some() && !is_led(index)))
    }

    /// Whether a script can tell an actor's one long walk from many short ones.
    fn minds_pauses(&self, actor: usize) -> bool {
        [Event::Arrive(actor), Event::Stop(actor)].iter().any(|event| self.stage.script.listens(event))
    }
}

pub(super) fn glides(sim: &Sim, joints: &[(usize, f64)]) -> bool {
    let follower = |(joint, _): &(usize, f64)| sim.world().follower_of.get(&Channel::Joint(*joint as u32));
    joints.iter().filter_map(follower).any(|follower| sim.state().follows[*follower].glide.is_some())
}

/// The stops that an actor can reach without passing another.
fn next_stops(sim: &mut Sim, actor: usize, is_stop: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
    let (mut open, mut stops) = (vec![sim.footing(actor)], Vec::new());
    let mut seen: FxHashSet<NodeId> = open.iter().copied().collect();
    while let Some(node) = open.pop() {
        for link in sim.graph().links(node) {
            if seen.insert(link.to) && sim.is_open_to(actor, link.to) {
                if is_stop(link.to) { stops.push(link.to) } else { open.push(link.to) }
            }
        }
    }
    stops
}
