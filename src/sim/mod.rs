//! The state and one tick: inputs in, events out. Nothing here calls Lua.

mod declare;
mod input;
mod motion;
pub mod packed;
mod passage;
mod rest;
mod rooms;
mod stance;
mod state;
mod story;
mod walk;
mod world;

use std::collections::VecDeque;
use std::sync::Arc;

pub use input::{Input, Refusal};
pub use motion::SETTLING;
pub use packed::{Handle, Kind};
pub use rest::Motion;
pub use state::{
    ActorState, ControlState, EditState, FollowState, Gait, JointState, Look, Outcome, PartState, RoomState, Run,
    State, Stride,
};
pub use world::{Actor, Anchor, CAMERA, Choice, Control, Entrance, Figure, Follower, Grip, Joint, Timer, World};

use crate::action::{Channel, Effect, Signal};
use crate::graph::Graph;
use crate::scene::{NO_ROOM, NodeId};

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub enum Event {
    Use {
        control: usize,
        value: usize,
    },
    Leave {
        actor: usize,
        node: NodeId,
    },
    Enter {
        actor: usize,
        node: NodeId,
    },
    /// The actor has moved from one node to the next.
    Step {
        actor: usize,
        from: NodeId,
        to: NodeId,
    },
    Arrive(usize),
    /// The actor's walk has ended short of its goal.
    Stop(usize),
    Fall(usize),
    /// Another has tried to step onto the actor's node.
    Push {
        actor: usize,
        by: usize,
    },
    /// The joint has come to rest.
    Rest(usize),
    /// The timer has run out.
    Done(usize),
    Signal(Signal),
    Effect(Effect),
    /// A watched rule has another answer. Both are packed.
    Changed {
        watch: usize,
        now: Arc<[u8]>,
        before: Arc<[u8]>,
    },
}

pub struct Sim {
    world: World,
    state: State,
    /// Made when first needed, since declarations outdate it.
    graph: Option<Graph>,
    events: VecDeque<Event>,
    /// Something that rules can see has changed since they were last asked.
    changed: bool,
    /// A joint may have been taken up or let go since the last settling.
    is_unsettled: bool,
    is_graph_stale: bool,
    /// Whether the graph is brought up to the state only when somebody asks for it.
    defers_graph: bool,
    occupancy: passage::Occupancy,
    /// The control that has just been let go of: its joints are where the hand left them.
    released: Option<usize>,
    /// Whether the room has just changed, and its rules are yet to catch up.
    is_arriving: bool,
    /// While loading, how many actions have been run.
    loading: Option<u32>,
    /// The size of all running actions, if known.
    action_steps: Option<usize>,
    motions_begun: u64,
    restores: u64,
}

impl Sim {
    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// For changes that no link depends on.
    pub fn edit(&mut self) -> &mut State {
        self.changed = true;
        &mut self.state
    }

    pub fn keep(&mut self, kept: Arc<[u8]>) {
        self.state.kept = kept;
    }

    pub fn restore(&mut self, state: &State) {
        if !self.state.stands_like(state) {
            (self.is_unsettled, self.is_graph_stale) = (true, true);
        }
        self.state.copy_from(state);
        self.events.clear();
        self.restores += 1;
        self.occupancy.forget();
        self.is_arriving = false;
        (self.changed, self.released, self.action_steps) = (false, None, None);
    }

    /// Grows whenever a state is restored.
    pub fn restores(&self) -> u64 {
        self.restores
    }

    /// Restores a state, and brings [`Self::settled_graph`] up to it.
    pub fn restore_settled(&mut self, state: &State) {
        self.restore(state);
        self.settle();
        self.update_graph();
    }

    pub fn raise(&mut self, event: Event) {
        self.changed = true;
        self.events.push_back(event);
    }

    pub fn raise_all(&mut self, events: &[Event]) {
        self.changed = true;
        self.events.extend(events.iter().cloned());
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        self.settle();
        self.events.drain(..).collect()
    }

    /// Whether anything has happened that handlers or rules should hear of.
    pub fn has_news(&mut self) -> bool {
        self.settle();
        self.changed
    }

    pub fn events(&self) -> &VecDeque<Event> {
        &self.events
    }

    pub fn retain_events(&mut self, keeps: impl FnMut(&Event) -> bool) {
        self.events.retain(keeps);
    }

    pub fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Whether the rules need asking. Asking this clears it, unless events are waiting.
    pub fn take_changed(&mut self) -> bool {
        self.settle();
        std::mem::replace(&mut self.changed, !self.events.is_empty())
    }

    /// Lets up to [`Self::horizon`] ticks pass.
    pub fn advance(&mut self, ticks: u32) {
        self.advance_motion(ticks);
        self.settle();
        // The tick belongs to the room in which it began.
        let rooms = [NO_ROOM, self.state.room];
        self.advance_actors(ticks);
        for timer in 0..self.state.timers.len() {
            let Some(left) = self.state.timers[timer].filter(|_| rooms.contains(&self.world.timers[timer].room)) else {
                continue;
            };
            self.state.timers[timer] = left.checked_sub(ticks).filter(|left| *left > 0);
            if self.state.timers[timer].is_none() {
                self.raise(Event::Done(timer));
            }
        }
    }

    /// Once events and rules have had their say, lets actors fall, or else stories go on, or else actors take their next steps.
    /// Returns whether anything is left to hear of.
    pub fn react(&mut self) -> bool {
        self.is_unsettled |= self.released.take().is_some();
        self.settle();
        if !self.changed {
            self.drop_the_unsupported();
        }
        if !self.changed && !self.state.runs.is_empty() {
            self.resume_stories();
        }
        if !self.changed {
            self.launch_actors();
        }
        self.changed
    }

    /// Ticks until something other than smooth motion happens, if anything will.
    pub fn horizon(&self) -> Option<u32> {
        let state = &self.state;
        let runs = self.running().filter_map(|run| run.action.horizon());
        let glides = state.follows.iter().filter_map(|follow| Some(follow.glide.as_ref()?.left()));
        let strides = state.actors.iter().filter_map(|actor| actor.stride).map(|s| s.ticks.saturating_sub(s.elapsed));
        runs.chain(glides)
            .chain(strides)
            .chain(self.running_timers().map(|(_, left)| left))
            .min()
            .map(|ticks| ticks.max(1))
    }

    /// Whether a cutscene holds the player's input.
    pub fn is_blocked(&self) -> bool {
        self.running().any(|run| run.blocking)
    }

    /// Whether a rule is moving a joint.
    pub fn has_joint_glides(&self) -> bool {
        let mut glides = self.state.follows.iter().filter_map(|follow| follow.glide.as_ref());
        glides.any(|glide| matches!(glide.channel, Channel::Joint(_)))
    }

    pub fn player(&self) -> Option<&ActorState> {
        self.played().map(|player| &self.state.actors[player])
    }

    /// Ends the game, unless it has ended.
    pub fn finish(&mut self, outcome: Outcome) {
        if self.state.outcome != Outcome::Playing {
            return;
        }
        let name = outcome.name();
        self.state.outcome = outcome;
        self.let_go();
        if let Some(player) = self.played() {
            self.halt(player);
        }
        for (timer, left) in self.world.timers.iter().zip(&mut self.state.timers) {
            left.take_if(|_| timer.deadline);
        }
        self.raise(Event::Signal(Signal { name: name.into(), arguments: Arc::default() }));
    }
}
