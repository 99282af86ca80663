//! Which inputs each grain tries from a state. A calm one in which all is still has them from its zone instead.

use super::explorer::Explorer;
use super::plan::Grain;
use super::step::Step;
use crate::action::Channel;
use crate::maps::FxHashSet;
use crate::scene::NodeId;
use crate::sim::{Choice, Grip, Input, Sim};

impl Explorer {
    /// Whether a move other than a use may be possible.
    pub fn has_free_steps(&self) -> bool {
        let sim = self.stage.sim();
        sim.player().is_some() || sim.state().held.is_some() || self.next_happening(&sim).is_some()
    }

    /// The inputs that count as a use of a control, whatever its locks say.
    pub fn uses_of(&self, index: usize) -> impl Iterator<Item = Step> + use<> {
        let sim = self.stage.sim();
        let (grain, control) = (self.plan().grain, &sim.world().controls[index]);
        let kept = (!control.joints().is_empty()).then(|| sim.state().controls[index].value);
        let (may_send, may_grab) = match control.grip {
            Grip::Tap => (true, false),
            _ if grain == Grain::Exact => (true, true),
            // An actor is led one stop at a time, which saves trying every way from everywhere.
            Grip::Actor(actor) => (self.hears_walks_end(actor), true),
            // To turn a part round in mid-move is to grab it and release it.
            Grip::Joints(_)
                if grain == Grain::Brisk && (self.has_a_pace_of_its_own(&sim) || self.spare().is_some()) =>
            {
                (!glides(&sim, control.joints()), true)
            }
            Grip::Joints(_) => (true, false),
        };
        let (listed, is_open) =
            (if may_send { control.values.len() } else { 0 }, may_send && control.values.is_empty());
        drop(sim);
        (0..listed)
            .chain(if is_open { self.stage.sim_mut().values_of(index) } else { Vec::new() })
            .filter(move |value| Some(*value) != kept)
            .map(move |value| Input::Use { control: index, value })
            .chain(may_grab.then_some(Input::Grab(index)))
            .map(Step::new)
    }

    /// Adds the moves that count as a use.
    pub fn uses(&self, steps: &mut Vec<Step>) {
        let controls = self.stage.sim().world().controls.len();
        for control in 0..controls {
            if self.stage.sim().obstacle(control).is_none() {
                steps.extend(self.uses_of(control));
            }
        }
    }

    /// Adds the moves that cost nothing.
    pub fn free_steps(&self, steps: &mut Vec<Step>) {
        let goals = self.goals().into_iter().map(Input::Walk);
        steps.extend(goals.chain(self.moves_of_the_hand()).map(Step::new));
        steps.extend(self.next_happening(&self.stage.sim()).map(|_| Step::WAIT));
    }

    /// Where the player is sent.
    fn goals(&self) -> Vec<NodeId> {
        let (grain, minds_pauses, mut sim) =
            (self.plan().grain, self.minds_pauses(self.observed()), self.stage.sim_mut());
        let Some(player) = sim.played().filter(|player| !sim.is_blocked() && !sim.is_changing_rooms(*player)) else {
            return Vec::new();
        };
        let (footing, now) = (sim.footing(player), &sim.state().actors[player]);
        let (is_walking, is_striding) = (now.is_walking(), now.stride.is_some());
        let neighbours = |sim: &mut Sim| sim.graph().links(footing).iter().map(|link| link.to).collect::<Vec<_>>();
        match grain {
            // Alone and unwatched, a long walk is the same as a click at the end of each stride.
            Grain::Exact if !minds_pauses && sim.world().actors.len() == 1 => {
                [footing].into_iter().chain(if is_striding { Vec::new() } else { neighbours(&mut sim) }).collect()
            }
            Grain::Exact if sim.links_are_down() => {
                let mut nodes = sim.reach(player, true);
                nodes.retain(|node| !sim.has_node_here(*node));
                sim.graph().layout().nodes().chain(nodes).collect()
            }
            Grain::Exact => [sim.reach(player, true), sim.pushable_nodes()].concat(),
            _ if is_walking || grain == Grain::Calm && sim.state().held.is_some() => Vec::new(),
            Grain::Brisk if minds_pauses => [sim.reach(player, true).split_off(1), sim.pushable_nodes()].concat(),
            _ => neighbours(&mut sim),
        }
    }

    /// What can be done with the control that is held.
    fn moves_of_the_hand(&self) -> Vec<Input> {
        let mut sim = self.stage.sim_mut();
        let Some(held) = sim.state().held else { return Vec::new() };
        let (control, every_value) = (sim.world().controls[held].clone(), sim.values_of(held).into_iter());
        let Grip::Actor(actor) = control.grip else { return every_value.map(Input::Release).collect() };
        if self.plan().grain == Grain::Exact {
            return every_value.flat_map(|value| [Input::Drag(value), Input::Release(value)]).collect();
        }
        let value = |node| control.position(&Choice::Node(node));
        let release = value(sim.footing(actor)).map(Input::Release);
        let stops = next_stops(&mut sim, actor, |node| value(node).is_some());
        release.into_iter().chain(stops.into_iter().filter_map(value).map(Input::Drag)).collect()
    }
}

pub(super) fn glides(sim: &Sim, joints: &[(usize, f64)]) -> bool {
    let follower = |(joint, _): &(usize, f64)| sim.world().follower_of.get(&Channel::Joint(*joint as u32));
    joints.iter().filter_map(follower).any(|follower| sim.state().follows[*follower].glide.is_some())
}

/// The stops that an actor can reach without passing another.
fn next_stops(sim: &mut Sim, actor: usize, is_stop: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
    if sim.is_changing_rooms(actor) {
        return Vec::new();
    }
    let (mut open, mut stops) = (vec![sim.footing(actor)], Vec::new());
    let mut seen: FxHashSet<NodeId> = open.iter().copied().collect();
    while let Some(node) = open.pop() {
        for link in sim.graph().links(node) {
            if seen.insert(link.to) && sim.is_open_to(actor, link.to) {
                if is_stop(link.to) || !sim.is_in_room_of(actor, link.to) {
                    stops.push(link.to)
                } else {
                    open.push(link.to)
                }
            }
        }
    }
    stops
}
