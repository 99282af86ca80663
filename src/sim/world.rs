//! What a level declares while it loads. Play never changes it.

use std::fmt;
use std::sync::Arc;

use crate::action::{Channel, Ease, Pace};
use crate::graph::Edit;
use crate::lattice::Dir;
use crate::maps::FxHashMap;
use crate::named::Named;
use crate::scene::{Load, NodeId, PartId, Scene};

/// The figure whose look is the camera's.
pub const CAMERA: usize = 0;

/// A part's hinge or rail. It has its part's name.
#[derive(Clone, Debug)]
pub struct Joint {
    pub part: PartId,
    pub axis: Dir,
    pub hinge: bool,
    /// Whether it may turn the short way round, since all four quarters are stops.
    pub wraps: bool,
}

/// One of a control's values.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Flag(bool),
    Number(f64),
    Text(String),
    Node(NodeId),
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Node(_) => f.write_str("a node"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Grip {
    Tap,
    /// The joint that is dragged, then those that go with it, each with its ratio.
    Joints(Vec<(usize, f64)>),
    Actor(usize),
}

#[derive(Clone, Debug)]
pub struct Control {
    pub values: Vec<Choice>,
    pub grip: Grip,
    /// What the pointer finds it by, besides what it drags.
    pub figures: Vec<usize>,
    pub parts: Vec<PartId>,
    /// Whether its values are the answers to a story's question. It can be used only while that is asked.
    pub is_question: bool,
}

impl Control {
    pub fn joints(&self) -> &[(usize, f64)] {
        if let Grip::Joints(joints) = &self.grip { joints } else { &[] }
    }

    /// The parts by which the pointer finds it.
    pub fn parts_of(&self, world: &World) -> impl Iterator<Item = PartId> {
        let dragged = self.joints().iter().map(|(joint, _)| world.joints[*joint].part);
        let carried = self.led_actor().and_then(|actor| world.actors[actor].carries);
        self.parts.iter().copied().chain(dragged).chain(carried)
    }

    /// The figures by which the pointer finds it.
    pub fn figures_of(&self, world: &World) -> impl Iterator<Item = usize> {
        self.figures.iter().copied().chain(self.led_actor().map(|actor| world.actors[actor].figure))
    }

    fn led_actor(&self) -> Option<usize> {
        if let Grip::Actor(actor) = self.grip { Some(actor) } else { None }
    }

    /// Whether there is something in the level to point at.
    pub fn has_handle(&self) -> bool {
        !self.figures.is_empty() || !self.parts.is_empty()
    }

    pub fn position(&self, choice: &Choice) -> Option<usize> {
        self.values.iter().position(|value| value == choice)
    }

    /// The values that are numbers, each with its position.
    pub fn numbers(&self) -> impl Iterator<Item = (usize, f64)> + Clone {
        let number =
            |(index, value): (usize, &Choice)| if let Choice::Number(n) = value { Some((index, *n)) } else { None };
        self.values.iter().enumerate().filter_map(number)
    }
}

#[derive(Clone, Debug)]
pub struct Actor {
    pub start: NodeId,
    pub figure: usize,
    pub solid: bool,
    /// Its walks never end, so the game can be at rest during them.
    pub roams: bool,
    pub carries: Option<PartId>,
    pub step_ticks: u32,
}

/// What a figure's position is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Part(PartId),
    /// The feet of a walker on it, with y up.
    Node(NodeId),
    Actor(usize),
    /// Always earlier in the list.
    Figure(usize),
}

/// The picture of a prop or an actor.
#[derive(Clone, Debug)]
pub struct Figure {
    pub model: Option<usize>,
    pub anchor: Anchor,
    pub layer: Option<u8>,
}

/// A prop that stands for one end of a script's link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entrance {
    pub figure: usize,
    pub from: NodeId,
    pub to: NodeId,
}

#[derive(Clone, Debug)]
pub struct Timer {
    /// Running out is never good, so the solver may prefer having more time left.
    pub deadline: bool,
}

/// A channel that eases toward a rule's answer.
#[derive(Clone, Debug)]
pub struct Follower {
    pub channel: Channel,
    pub pace: Pace,
    pub ease: Ease,
}

#[derive(Clone, Debug)]
pub struct World {
    pub title: Option<String>,
    pub scene: Arc<Scene>,
    pub joints: Named<Joint>,
    pub controls: Named<Control>,
    pub actors: Named<Actor>,
    pub figures: Named<Figure>,
    pub timers: Named<Timer>,
    pub followers: Vec<Follower>,
    pub follower_of: FxHashMap<Channel, usize>,
    pub edits: Vec<Edit>,
    pub entrances: Vec<Entrance>,
    pub player: Option<usize>,
    pub goals: Vec<NodeId>,
    /// The functions that stories call, and the rules that are watched, each as a reload knows it again.
    pub calls: Vec<u64>,
    pub watches: Vec<u64>,
    pub(super) figure_load: Load,
}

impl Default for World {
    fn default() -> Self {
        Self {
            title: None,
            scene: Arc::default(),
            joints: Named::new("joint"),
            controls: Named::new("control"),
            actors: Named::new("actor"),
            figures: Named::with_nameless("prop", Figure { model: None, anchor: Anchor::Part(0), layer: None }),
            timers: Named::new("timer"),
            followers: Vec::new(),
            follower_of: FxHashMap::default(),
            edits: Vec::new(),
            entrances: Vec::new(),
            player: None,
            goals: Vec::new(),
            calls: Vec::new(),
            watches: Vec::new(),
            figure_load: Load::default(),
        }
    }
}

impl World {
    /// A control's value as a person would say it.
    pub fn describe(&self, choice: &Choice) -> String {
        match choice {
            Choice::Node(node) => self.scene.spot(*node).to_string(),
            other => other.to_string(),
        }
    }
}
