//! A state together with the names that give it meaning in another version of its level.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Setting, Stage};
use crate::action::{Action, Channel, Effect};
use crate::lattice::{Cell, Dir};
use crate::named::Named;
use crate::scene::{NodeId, Scene};
use crate::script::Script;
use crate::sim::packed::{self, Token};
use crate::sim::{Handle, Kind, State};

/// A node as an edited scene can find it again.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct NodeName {
    pub part: String,
    pub cell: Cell,
    pub face: Dir,
    pub mark: Option<String>,
}

pub(super) type NodeNames = BTreeMap<u32, NodeName>;

/// What one load of a level declared, and how it began.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Version {
    /// For each kind of handle but nodes.
    pub names: BTreeMap<Kind, Vec<String>>,
    /// For each constant table, the handler or rule that leads to it.
    pub owners: Vec<String>,
    /// The values of each control that keeps one, and of each question.
    pub values: Vec<Vec<Setting>>,
    pub followed: Vec<Channel>,
    pub roots: Vec<String>,
    /// What stories' functions and watched rules are known by.
    pub calls: Vec<u64>,
    pub watches: Vec<u64>,
    /// The same for the lines of stories.
    pub lines: Vec<u64>,
    /// There are none in a level of one room.
    pub rooms: Vec<String>,
    pub start: State,
    pub start_nodes: NodeNames,
}

pub(super) fn line_identity(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
}

impl Version {
    pub fn of(script: &Script) -> Self {
        fn names<T>(list: &Named<T>) -> Vec<String> {
            list.entries().map(|(name, _)| name.to_owned()).collect()
        }
        let (sim, (constants, owners)) = (script.sim(), script.constant_names());
        let world = sim.world();
        let kept_values = |control: &crate::sim::Control| {
            let values = control.values.iter().filter(|_| control.is_question || !control.joints().is_empty());
            values.map(|value| Setting::of(world, value)).collect()
        };
        Self {
            names: BTreeMap::from([
                (Kind::Part, names(&world.scene.parts)),
                (Kind::Joint, names(&world.joints)),
                (Kind::Control, names(&world.controls)),
                (Kind::Actor, names(&world.actors)),
                (Kind::Figure, names(&world.figures)),
                (Kind::Timer, names(&world.timers)),
                (Kind::Constant, constants.to_vec()),
            ]),
            owners: owners.to_vec(),
            values: world.controls.iter().map(kept_values).collect(),
            followed: world.followers.iter().map(|follower| follower.channel).collect(),
            roots: script.root_names(),
            calls: world.calls.clone(),
            watches: world.watches.clone(),
            lines: world.lines.iter().map(|line| line_identity(line)).collect(),
            rooms: names(&world.scene.rooms).split_off(1),
            start: sim.state().clone(),
            start_nodes: name_nodes(&world.scene, sim.state()),
        }
    }
}

/// Everything that play has changed. Undo, reload and saved games all restore one.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint {
    pub(super) version: Arc<Version>,
    /// That of the level in which it was made.
    pub(super) digest: u64,
    pub(super) state: State,
    pub(super) nodes: NodeNames,
}

impl Checkpoint {
    /// About how much memory it holds, apart from what it shares with others.
    pub(super) fn bytes(&self) -> usize {
        let State { controls, joints, parts, edits, actors, timers, follows, runs, looks, kept, .. } = &self.state;
        let steps: usize = runs.iter().map(|run| run.action.size()).sum();
        let small = size_of_val(&controls[..]) + size_of_val(&joints[..]) + size_of_val(&parts[..]) + edits.len();
        let large = size_of_val(&actors[..]) + size_of_val(&follows[..]) + size_of_val(&looks[..]);
        small + large + size_of_val(&timers[..]) + steps * size_of::<Action>() + kept.len() + 100 * self.nodes.len()
    }
}

impl Stage {
    pub fn checkpoint(&self) -> Checkpoint {
        let sim = self.sim();
        let nodes = name_nodes(&sim.world().scene, sim.state());
        Checkpoint { version: self.version.clone(), digest: self.digest, state: sim.state().clone(), nodes }
    }
}

/// Every handle that a level has put into a state.
pub fn handles_in(state: &State) -> Vec<Handle> {
    let mut handles: Vec<Handle> =
        state.focus.into_iter().chain(state.rooms.iter().filter_map(|room| room.focus)).collect();
    handles.extend(state.parents.iter().map(|(_, parent)| parent.handle()));
    let mut scan = |bytes: &[u8]| {
        handles.extend(packed::tokens(bytes).filter_map(|t| if let Token::Handle(h) = t { Some(h) } else { None }));
    };
    scan(&state.kept);
    state.watched.iter().flatten().for_each(|answer| scan(answer));
    let mut goals = Vec::new();
    for run in &state.runs {
        run.action.any(&mut |step| {
            match step {
                Action::Emit(signal) => scan(&signal.arguments),
                Action::Effect(Effect::Walk { node, .. }) => goals.push(Handle { kind: Kind::Node, index: *node }),
                _ => {}
            }
            false
        });
    }
    [handles, goals].concat()
}

/// Names every node that a state mentions, but for those on routes, which can be planned again.
fn name_nodes(scene: &Scene, state: &State) -> NodeNames {
    let held =
        handles_in(state).into_iter().filter(|handle| handle.kind == Kind::Node).map(|handle| NodeId(handle.index));
    let walked = state.actors.iter().flat_map(|actor| actor.occupied().chain(actor.goal));
    let name = |node: NodeId| NodeName {
        part: scene.parts.name(scene.part_of(node)).to_owned(),
        cell: scene.blocks[node.block()].cell,
        face: node.face(),
        mark: scene.mark_of(node).map(str::to_owned),
    };
    held.chain(walked).chain(state.entry).map(|node| (node.0, name(node))).collect()
}
