//! Everything that play changes, as plain data.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{Anchor, Handle};
use crate::action::{Action, Channel, Tween};
use crate::lattice::Dir;
use crate::scene::{NO_ROOM, NodeId, Palette, RoomId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    #[default]
    Playing,
    Won,
    Lost(String),
}

impl Outcome {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Playing => "playing",
            Self::Won => "won",
            Self::Lost(_) => "lost",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JointState {
    pub position: f64,
    /// Where it last stood still.
    pub stood: i32,
    pub loose: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ControlState {
    /// An index into its values. Only a control that drags joints keeps one.
    pub value: usize,
    pub allowed: bool,
}

/// What the rules say of a part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PartState {
    pub absent: bool,
    pub layer: Option<u8>,
}

/// Whether one of the script's links and cuts holds. A list of plain flags would be compared by
/// `memcmp`, which stalls the processor on an empty one.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct EditState(pub bool);

/// An actor's way along one link.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stride {
    pub to: NodeId,
    pub elapsed: u32,
    pub ticks: u32,
    pub gait: Gait,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Gait {
    /// Over an edge, which is at these points of the first node's part and of the second's.
    Edge {
        exit: Vec3,
        entry: Vec3,
        illusion: bool,
    },
    Straight,
    Jump,
    /// Vanishes at one end and appears at the other.
    Fade,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActorState {
    /// The node that it stands on, or is leaving.
    pub node: NodeId,
    /// In the directions of its node's part.
    pub facing: Dir,
    pub stride: Option<Stride>,
    pub goal: Option<NodeId>,
    /// The nodes to walk, and how many are behind it. A goal without one is yet to be planned.
    pub route: Option<(Arc<[NodeId]>, usize)>,
}

impl ActorState {
    pub fn standing(node: NodeId, facing: Dir) -> Self {
        Self { node, facing, stride: None, goal: None, route: None }
    }

    pub fn occupied(&self) -> impl Iterator<Item = NodeId> + use<> {
        [self.node].into_iter().chain(self.stride.map(|stride| stride.to))
    }

    pub fn is_walking(&self) -> bool {
        self.stride.is_some() || self.goal.is_some()
    }

    pub fn way_ahead(&self) -> &[NodeId] {
        self.route.as_ref().and_then(|(nodes, behind)| nodes.get(*behind..)).unwrap_or_default()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FollowState {
    /// The rule's last answer.
    pub answer: Option<DVec3>,
    pub glide: Option<Tween>,
}

/// An action that is running.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub action: Action,
    pub name: Option<Arc<str>>,
    pub blocking: bool,
    pub paused: bool,
    /// For one that began while the level loaded, how many began before it.
    pub from_load: Option<u32>,
    /// It stands still while the player is in another.
    pub room: RoomId,
}

impl Run {
    #[inline]
    pub fn is_running(&self, present: RoomId) -> bool {
        !self.paused && (self.room == NO_ROOM || self.room == present)
    }
}

/// How a room is shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RoomState {
    /// That of [`NO_ROOM`] is in the state itself.
    pub focus: Option<Handle>,
    /// What its rule says, if it has one.
    pub palette: Option<Arc<Palette>>,
}

/// One value for each [`crate::action::Property`].
pub type Look = [DVec3; 5];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub outcome: Outcome,
    pub controls: Vec<ControlState>,
    pub held: Option<usize>,
    pub joints: Vec<JointState>,
    pub parts: Vec<PartState>,
    pub edits: Vec<EditState>,
    pub actors: Vec<ActorState>,
    /// Ticks to go, for those that run.
    pub timers: Vec<Option<u32>>,
    pub follows: Vec<FollowState>,
    pub runs: Vec<Run>,
    pub looks: Vec<Look>,
    pub focus: Option<Handle>,
    /// The last answer of each watched rule, packed.
    pub watched: Vec<Option<Arc<[u8]>>>,
    /// The room that is played and shown.
    pub room: RoomId,
    /// Up to the last one that has any.
    pub rooms: Vec<RoomState>,
    /// The actor who is played, if that is not the level's own player.
    pub played: Option<usize>,
    /// Where the player came into the room, and returns to after a fall.
    pub entry: Option<NodeId>,
    /// The figures whose parent follows a rule, in order.
    pub parents: Vec<(usize, Anchor)>,
    /// The state of `math.random`.
    pub random: u64,
    /// The `level.state` tables, packed.
    pub kept: Arc<[u8]>,
}

impl State {
    /// Becomes a copy of another state, in the memory that it has already.
    pub fn copy_from(&mut self, other: &Self) {
        let Self {
            outcome,
            controls,
            held,
            joints,
            parts,
            edits,
            actors,
            timers,
            follows,
            runs,
            looks,
            focus,
            watched,
            room,
            rooms,
            played,
            entry,
            parents,
            random,
            kept,
        } = other;
        self.outcome.clone_from(outcome);
        self.controls.clone_from(controls);
        self.joints.clone_from(joints);
        self.parts.clone_from(parts);
        self.edits.clone_from(edits);
        self.actors.clone_from(actors);
        self.timers.clone_from(timers);
        self.follows.clone_from(follows);
        self.runs.clone_from(runs);
        self.looks.clone_from(looks);
        self.watched.clone_from(watched);
        self.rooms.clone_from(rooms);
        self.parents.clone_from(parents);
        self.room = *room;
        self.played = *played;
        self.entry = *entry;
        self.kept.clone_from(kept);
        (self.held, self.focus, self.random) = (*held, *focus, *random);
    }

    /// Whether two states are alike in all that the graph depends on.
    pub fn stands_like(&self, other: &Self) -> bool {
        let Self {
            held,
            joints,
            parts,
            edits,
            actors,
            follows,
            runs,
            room,
            outcome: _,
            rooms: _,
            played: _,
            entry: _,
            parents: _,
            controls: _,
            timers: _,
            looks: _,
            focus: _,
            watched: _,
            random: _,
            kept: _,
        } = self;
        (held, joints, parts, edits) == (&other.held, &other.joints, &other.parts, &other.edits)
            && (actors, follows, runs, room) == (&other.actors, &other.follows, &other.runs, &other.room)
    }

    pub fn value(&self, channel: Channel) -> DVec3 {
        match channel {
            Channel::Joint(joint) => DVec3::X * self.joints[joint as usize].position,
            Channel::Look(figure, property) => self.looks[figure as usize][property as usize],
        }
    }

    #[inline]
    pub fn set_value(&mut self, channel: Channel, value: DVec3) {
        match channel {
            Channel::Joint(joint) => self.joints[joint as usize].position = value.x,
            Channel::Look(figure, property) => self.looks[figure as usize][property as usize] = value,
        }
    }
}
