//! What a level declares while it loads. Play never changes it.

use std::fmt;
use std::sync::Arc;

use super::{Handle, Kind};
use crate::action::{Channel, Ease, Pace, Question};
use crate::graph::Edit;
use crate::lattice::Dir;
use crate::maps::{FxHashMap, FxHashSet};
use crate::named::Named;
use crate::scene::{Load, NO_ROOM, NodeId, PartId, RoomId, Scene};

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
    pub room: RoomId,
    /// One that leads an actor need have none. It then leads to any node, and its values are the numbers of nodes.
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

    pub fn led_actor(&self) -> Option<usize> {
        if let Grip::Actor(actor) = self.grip { Some(actor) } else { None }
    }

    /// Whether there is something in the level to point at.
    pub fn has_handle(&self) -> bool {
        !self.figures.is_empty() || !self.parts.is_empty()
    }

    pub fn value(&self, position: usize) -> Choice {
        if self.values.is_empty() { Choice::Node(NodeId(position as u32)) } else { self.values[position].clone() }
    }

    pub fn position(&self, choice: &Choice) -> Option<usize> {
        match choice {
            Choice::Node(node) if self.values.is_empty() => Some(node.0 as usize),
            _ => self.values.iter().position(|value| value == choice),
        }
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
    /// Whether a walk can end at its side, with a push.
    pub is_pushable: bool,
    /// Whether it turns to look the way that it goes.
    pub turns: bool,
}

/// What a figure's position is measured from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Anchor {
    Part(PartId),
    /// The feet of a walker on it, with y up.
    Node(NodeId),
    Actor(usize),
    /// Always earlier in the list.
    Figure(usize),
}

impl Anchor {
    pub fn of(handle: Handle) -> Option<Self> {
        Some(match handle.kind {
            Kind::Part => Self::Part(handle.index as usize),
            Kind::Node => Self::Node(NodeId(handle.index)),
            Kind::Actor => Self::Actor(handle.index as usize),
            Kind::Figure => Self::Figure(handle.index as usize),
            _ => return None,
        })
    }

    pub fn handle(self) -> Handle {
        match self {
            Self::Part(part) => Handle::new(Kind::Part, part),
            Self::Node(node) => Handle { kind: Kind::Node, index: node.0 },
            Self::Actor(actor) => Handle::new(Kind::Actor, actor),
            Self::Figure(figure) => Handle::new(Kind::Figure, figure),
        }
    }
}

/// The picture of a prop or an actor.
#[derive(Clone, Debug)]
pub struct Figure {
    pub model: Option<usize>,
    pub anchor: Anchor,
    pub layer: Option<u8>,
    /// The room whose palette its colours are from.
    pub home: RoomId,
    pub has_parent_rule: bool,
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
    pub room: RoomId,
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
    /// For each room, the figure whose look moves its view. The first is the level's, which moves them all.
    pub cameras: Vec<usize>,
    /// The figure whose colour and opacity a part has, if it has a rule for either.
    pub part_looks: FxHashMap<PartId, usize>,
    /// Who is played at first.
    pub player: Option<usize>,
    pub goals: Vec<NodeId>,
    /// The functions that stories call, and the rules that are watched, each as a reload knows it again.
    pub calls: Vec<u64>,
    pub watches: Vec<u64>,
    /// The lines and the questions that were made while loading. A reload gives them to a story that is under way.
    pub lines: Vec<Arc<str>>,
    pub questions: FxHashMap<usize, Question>,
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
            figures: Named::with_nameless(
                "prop",
                Figure { model: None, anchor: Anchor::Part(0), layer: None, home: NO_ROOM, has_parent_rule: false },
            ),
            timers: Named::new("timer"),
            followers: Vec::new(),
            follower_of: FxHashMap::default(),
            edits: Vec::new(),
            entrances: Vec::new(),
            cameras: vec![CAMERA],
            part_looks: FxHashMap::default(),
            player: None,
            goals: Vec::new(),
            calls: Vec::new(),
            watches: Vec::new(),
            lines: Vec::new(),
            questions: FxHashMap::default(),
            figure_load: Load::default(),
        }
    }
}

impl World {
    /// Whether a part is a ground with no joint, which nothing ever moves.
    pub fn is_fixed(&self, part: PartId) -> bool {
        self.scene.is_ground(part) && self.joints.position(self.scene.parts.name(part)).is_none()
    }

    /// The near and the far end of each link from one room to another.
    pub fn doors(&self) -> impl Iterator<Item = (NodeId, NodeId)> {
        let links = if self.scene.has_rooms() { &self.edits[..] } else { &[] };
        let doors = links.iter().filter(|edit| !edit.cut && self.scene.room_of(edit.a) != self.scene.room_of(edit.b));
        doors.flat_map(|edit| [(edit.a, edit.b)].into_iter().chain((!edit.one_way).then_some((edit.b, edit.a))))
    }

    /// The far ends of a room's doors that lead straight to a node or, if none does, toward its room by the fewest doors.
    pub fn doors_toward(&self, room: RoomId, to: NodeId) -> Vec<NodeId> {
        let room_of = |node| self.scene.room_of(node);
        let own: Vec<_> = self.doors().filter(|(near, _)| room_of(*near) == room).map(|(_, far)| far).collect();
        if own.contains(&to) {
            return vec![to];
        }
        let mut rooms = FxHashSet::from_iter([room_of(to)]);
        while !own.iter().any(|far| rooms.contains(&room_of(*far))) {
            let before =
                self.doors().filter(|(near, far)| rooms.contains(&room_of(*far)) && !rooms.contains(&room_of(*near)));
            let before: Vec<_> = before.map(|(near, _)| room_of(near)).collect();
            if before.is_empty() {
                break;
            }
            rooms.extend(before);
        }
        own.into_iter().filter(|far| rooms.contains(&room_of(*far))).collect()
    }

    /// The one room in which a figure can ever be seen, or else [`NO_ROOM`].
    pub fn home_of_figure(&self, mut figure: usize) -> RoomId {
        loop {
            match self.figures[figure].anchor {
                _ if self.figures[figure].has_parent_rule => return NO_ROOM,
                Anchor::Part(part) => return self.scene.parts[part].room,
                Anchor::Node(node) => return self.scene.room_of(node),
                Anchor::Actor(actor) => {
                    return self.actors[actor].carries.map_or(NO_ROOM, |part| self.scene.parts[part].room);
                }
                Anchor::Figure(parent) => figure = parent,
            }
        }
    }

    /// The one room in which a control can ever be used, or else [`NO_ROOM`].
    pub fn home_of(&self, control: &Control) -> RoomId {
        let parts = control.parts_of(self).map(|part| self.scene.parts[part].room);
        let rooms = parts.chain(control.figures_of(self).map(|figure| self.home_of_figure(figure)));
        rooms.reduce(|a, b| if a == b { a } else { NO_ROOM }).unwrap_or(control.room)
    }

    /// A control's value as a person would say it.
    pub fn describe(&self, choice: &Choice) -> String {
        match choice {
            Choice::Node(node) => self.scene.spot(*node).to_string(),
            other => other.to_string(),
        }
    }
}
