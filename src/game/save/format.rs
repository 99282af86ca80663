//! Format 2 of saved games. These types, with [`Move`] and [`Setting`], are the format: a new field needs a default,
//! and any other change needs a new format. They name things, so nothing here depends on how a state is laid out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::game::{Move, Setting};

pub type Triple = [f64; 3];
pub type ByName<T> = BTreeMap<String, T>;
/// A key of [`Moment::nodes`].
pub type NodeKey = u32;

#[derive(Serialize, Deserialize)]
pub struct Save {
    /// That of the level's sources.
    pub digest: u64,
    pub level: Level,
    /// How the level began, so that an edited one can tell what play has changed.
    pub start: Moment,
    pub now: Moment,
    pub moves: Vec<Move>,
}

/// What the level declared, in order.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Level {
    pub rooms: Vec<String>,
    pub parts: Vec<String>,
    pub joints: Vec<String>,
    /// Each with the values that it keeps.
    pub controls: Vec<(String, Vec<Setting>)>,
    pub actors: Vec<String>,
    pub props: Vec<String>,
    pub timers: Vec<String>,
    /// The paths of the tables that play can change.
    pub states: Vec<String>,
    /// The paths of those that it cannot, and the handler or rule that leads to each.
    pub tables: Vec<String>,
    pub owners: Vec<String>,
    /// Hashes of the stories' functions, the watched rules and the lines, which have no names.
    pub calls: Vec<u64>,
    pub watches: Vec<u64>,
    #[serde(default)]
    pub lines: Vec<u64>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Moment {
    pub outcome: Outcome,
    pub room: Option<String>,
    pub played: Option<String>,
    pub held: Option<String>,
    pub entry: Option<NodeKey>,
    pub random: u64,
    pub controls: ByName<Control>,
    pub joints: ByName<Joint>,
    pub parts: ByName<Part>,
    /// Whether each of the script's links and cuts holds.
    pub links: Vec<bool>,
    pub actors: ByName<Actor>,
    /// Ticks to go.
    pub timers: ByName<Option<u32>>,
    /// Position, rotation, scale, colour and opacity.
    pub looks: ByName<[Triple; 5]>,
    pub parents: ByName<Thing>,
    pub followers: Vec<Follower>,
    pub actions: Vec<Run>,
    pub focus: Option<Thing>,
    /// The empty name is the level's own.
    pub views: ByName<View>,
    pub watched: Vec<Option<Vec<Token>>>,
    pub states: Vec<Token>,
    pub nodes: BTreeMap<NodeKey, Node>,
}

#[derive(Default, Serialize, Deserialize)]
pub enum Outcome {
    #[default]
    Playing,
    Won,
    Lost(String),
}

#[derive(Serialize, Deserialize)]
pub struct Node {
    pub part: String,
    pub cell: [i32; 3],
    /// Such as `+y`.
    pub face: String,
    pub mark: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub enum Thing {
    Node(NodeKey),
    Part(String),
    Joint(String),
    Control(String),
    Actor(String),
    Prop(String),
    Timer(String),
    /// A position in [`Level::tables`].
    Table(u32),
}

#[derive(Serialize, Deserialize)]
pub struct Control {
    pub value: Option<Setting>,
    pub allowed: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Joint {
    pub position: f64,
    pub stood: i32,
    pub loose: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Part {
    pub absent: bool,
    pub layer: Option<u8>,
}

#[derive(Serialize, Deserialize)]
pub struct Actor {
    pub node: NodeKey,
    pub facing: String,
    pub stride: Option<Stride>,
    pub goal: Option<NodeKey>,
    /// The nodes, and how many are behind it. They are not named, since an edited level plans the route again.
    pub route: Option<(Vec<u32>, usize)>,
}

#[derive(Serialize, Deserialize)]
pub struct Stride {
    pub to: NodeKey,
    pub elapsed: u32,
    pub ticks: u32,
    pub gait: Gait,
}

#[derive(Serialize, Deserialize)]
pub enum Gait {
    Edge { exit: [f32; 3], entry: [f32; 3], illusion: bool },
    Straight,
    Jump,
    Fade,
}

#[derive(Serialize, Deserialize)]
pub struct View {
    pub focus: Option<Thing>,
    /// A rule's last answer. If it cannot be read, the rule gives it again.
    pub palette: serde_json::Value,
}

#[derive(Serialize, Deserialize)]
pub enum Channel {
    Joint(String),
    /// A prop, and a property such as `scale`.
    Look(String, String),
}

#[derive(Serialize, Deserialize)]
pub struct Follower {
    pub channel: Channel,
    pub answer: Option<Triple>,
    pub glide: Option<Tween>,
}

#[derive(Serialize, Deserialize)]
pub struct Tween {
    pub channel: Channel,
    pub to: Triple,
    pub by: bool,
    pub via: Option<Vec<Triple>>,
    pub pace: Pace,
    pub ease: String,
    pub progress: Option<Progress>,
}

#[derive(Serialize, Deserialize)]
pub enum Pace {
    Seconds(f64),
    Speed(f64),
}

#[derive(Serialize, Deserialize)]
pub struct Progress {
    pub from: Triple,
    pub elapsed: u32,
    pub ticks: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Run {
    pub action: Action,
    pub name: Option<String>,
    pub blocking: bool,
    pub paused: bool,
    pub from_load: Option<u32>,
    pub room: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub enum Action {
    Tween(Tween),
    Delay {
        ticks: u32,
        elapsed: u32,
    },
    Emit {
        name: String,
        arguments: Vec<Token>,
    },
    Sequence {
        steps: Vec<Action>,
        at: usize,
    },
    Parallel(Vec<(Action, bool)>),
    Loop {
        body: Box<Action>,
        times: Option<u32>,
        round: u32,
        resting: bool,
    },
    /// A position in [`Level::calls`].
    Call(u32),
    Walk {
        actor: String,
        node: NodeKey,
    },
    BeginLine(String),
    Line(String),
    Caption {
        text: String,
        seconds: f64,
    },
    Sound {
        name: String,
        pitch: f64,
        volume: f64,
    },
    Wait {
        until: Until,
        is_over: bool,
    },
    Ask {
        question: String,
        text: String,
        branches: Vec<Action>,
        answer: Option<usize>,
    },
}

#[derive(Serialize, Deserialize)]
pub enum Until {
    Settled,
    Still(String),
    /// A position in [`Level::watches`].
    Holds(u32),
}

/// A piece of a script's data.
#[derive(Serialize, Deserialize)]
pub enum Token {
    Nil,
    Flag(bool),
    Integer(i64),
    Float(f64),
    /// The bits of a float that JSON cannot hold.
    Bits(u64),
    Text(String),
    /// A string that is not UTF-8.
    Bytes(Vec<u8>),
    Thing(Thing),
    /// So many list items follow, and then so many keys, each with its value.
    Table(u32, u32),
    /// A table met before, by its number.
    Again(u32),
    /// A position in [`Level::states`], and whether that table follows.
    State(u32, bool),
}

impl Token {
    pub fn float(number: f64) -> Self {
        if number.is_finite() { Self::Float(number) } else { Self::Bits(number.to_bits()) }
    }

    pub fn text(bytes: &[u8]) -> Self {
        String::from_utf8(bytes.to_vec()).map_or_else(|error| Self::Bytes(error.into_bytes()), Self::Text)
    }
}
