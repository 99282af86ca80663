//! Finding, by name, what the things of an older version of a level are in the running one.

use std::collections::{BTreeMap, VecDeque};

use super::checkpoint::{Checkpoint, NodeName, Version};
use crate::action::{Action, Channel};
use crate::maps::FxHashMap;
use crate::scene::{NodeId, Scene, Spot};
use crate::sim::packed::{self, Token};
use crate::sim::{Handle, Kind};

pub(super) struct Twins<'a> {
    old: &'a Checkpoint,
    scene: &'a Scene,
    things: BTreeMap<Kind, Vec<Option<usize>>>,
    pub roots: Vec<Option<usize>>,
}

/// Where each old name stands among the new ones. Equal names pair off in order. A table's name has
/// the gist of its content too, and where both do not match, either will do.
fn pair(old: &[String], new: &[String]) -> Vec<Option<usize>> {
    let aspects: [fn(&str) -> Option<&str>; 3] = [
        |name| Some(name),
        |name| name.split_once('\0').map(|(_, gist)| gist).filter(|gist| !gist.is_empty()),
        |name| name.split('\0').next(),
    ];
    let (mut twins, mut is_taken) = (vec![None; old.len()], vec![false; new.len()]);
    for aspect in aspects {
        let mut places: FxHashMap<&str, VecDeque<usize>> = FxHashMap::default();
        for (index, key) in new.iter().enumerate().filter_map(|(index, name)| Some((index, aspect(name)?))) {
            places.entry(key).or_default().extend((!is_taken[index]).then_some(index));
        }
        for (name, twin) in old.iter().zip(&mut twins).filter(|(_, twin)| twin.is_none()) {
            *twin = aspect(name).and_then(|key| places.get_mut(key)?.pop_front());
            twin.iter().for_each(|index| is_taken[*index] = true);
        }
        if twins.iter().all(Option::is_some) {
            break;
        }
    }
    twins
}

impl<'a> Twins<'a> {
    pub fn new(old: &'a Checkpoint, new: &Version, scene: &'a Scene) -> Self {
        let things = old.version.names.iter().map(|(kind, names)| (*kind, pair(names, &new.names[kind]))).collect();
        Self { old, scene, things, roots: pair(&old.version.roots, &new.roots) }
    }

    pub fn thing(&self, kind: Kind, index: usize) -> Option<usize> {
        *self.things.get(&kind)?.get(index)?
    }

    /// The old and the new position of each thing that both versions have.
    pub fn both(&self, kind: Kind) -> impl Iterator<Item = (usize, usize)> {
        let twins = self.things.get(&kind).into_iter().flatten().enumerate();
        twins.filter_map(|(old, new)| Some((old, (*new)?)))
    }

    pub fn name(&self, node: NodeId) -> Option<&'a NodeName> {
        self.old.nodes.get(&node.0).or_else(|| self.old.version.start_nodes.get(&node.0))
    }

    /// The same face of the same part, or else the same mark, or else that face in any part.
    pub fn node(&self, node: NodeId) -> Option<NodeId> {
        let name = self.name(node)?;
        let face = |part| Spot::Face { at: name.cell, face: name.face, part };
        let spots = [Some(face(Some(name.part.clone()))), name.mark.clone().map(Spot::Mark), Some(face(None))];
        spots.into_iter().flatten().find_map(|spot| self.scene.node(&spot).ok())
    }

    pub fn handle(&self, handle: Handle) -> Option<Handle> {
        let index = match handle.kind {
            Kind::Node => self.node(NodeId(handle.index))?.0,
            kind => self.thing(kind, handle.index as usize)? as u32,
        };
        Some(Handle { index, ..handle })
    }

    pub fn bytes(&self, bytes: &[u8]) -> Vec<u8> {
        packed::translate(bytes, |handle| self.handle(handle))
    }

    pub fn channel(&self, channel: Channel) -> Option<Channel> {
        Some(match channel {
            Channel::Joint(joint) => Channel::Joint(self.thing(Kind::Joint, joint as usize)? as u32),
            Channel::Look(figure, what) => Channel::Look(self.thing(Kind::Figure, figure as usize)? as u32, what),
        })
    }

    /// A tween of something that is gone, or that `is_free` denies, takes its time and does nothing.
    pub fn action(&self, action: &Action, is_free: impl Fn(Channel) -> bool) -> Action {
        let mut action = action.clone();
        action.each_mut(&mut |step| match step {
            Action::Tween(tween) => match self.channel(tween.channel).filter(|channel| is_free(*channel)) {
                Some(channel) => tween.channel = channel,
                None => *step = Action::Delay { ticks: tween.left(), elapsed: 0 },
            },
            Action::Emit(signal) => signal.arguments = self.bytes(&signal.arguments).into(),
            _ => {}
        });
        action
    }

    /// Whether the edit has taken away anything that play can have changed, or changed a kept default.
    pub fn is_lossy(&self, new: &Version) -> bool {
        let (old, defaults) = (&self.old.version, self.bytes(&self.old.version.start.kept));
        let is_plain = |token: &Token| !matches!(token, Token::Table(..) | Token::Again(_) | Token::Root(..));
        let mut new_defaults = packed::tokens(&new.start.kept);
        self.things.iter().any(|(kind, twins)| *kind != Kind::Constant && twins.contains(&None))
            || self.both(Kind::Control).any(|(was, is)| old.values[was] != new.values[is])
            || !packed::tokens(&defaults).filter(is_plain).all(|token| new_defaults.any(|other| other == token))
    }

    /// A notice for each kind of thing of which some are gone.
    pub fn losses(&self) -> Vec<String> {
        let version = &self.old.version;
        let kinds = [Kind::Part, Kind::Control, Kind::Actor, Kind::Timer];
        let lists =
            kinds.iter().filter_map(|kind| Some((kind.name(), version.names.get(kind)?, self.things.get(kind)?)));
        let notice = |(noun, names, twins): (&str, &Vec<String>, &Vec<Option<usize>>)| {
            let gone: Vec<_> = names.iter().zip(twins).filter(|(_, twin)| twin.is_none()).collect();
            let others = if gone.len() > 1 { format!(", and {} more", gone.len() - 1) } else { String::new() };
            Some(format!("the {noun} `{}` is gone{others}", gone.first()?.0))
        };
        lists.chain([("table", &version.roots, &self.roots)]).filter_map(notice).collect()
    }
}
