//! Finding, by name, what the things of an older version of a level are in the running one.

use std::collections::{BTreeMap, BTreeSet};

use super::Setting;
use super::checkpoint::{Checkpoint, NodeName, Version, handles_in, line_identity};
use crate::action::{Action, Channel, Effect, Question, Until};
use crate::maps::{FxHashMap, FxHashSet};
use crate::scene::{NO_ROOM, NodeId, RoomId, Spot};
use crate::sim::packed::{self, Token};
use crate::sim::{Handle, Kind, World};

/// The kinds of things whose going gets a notice, whether or not the state holds them.
const ANNOUNCED: [Kind; 4] = [Kind::Part, Kind::Control, Kind::Actor, Kind::Timer];

pub(super) struct Matching<'a> {
    old: &'a Checkpoint,
    world: &'a World,
    things: BTreeMap<Kind, Vec<Option<usize>>>,
    pub roots: Vec<Option<usize>>,
    calls: Vec<Option<usize>>,
    pub watches: Vec<Option<usize>>,
    /// The new position of each old line, by its identity.
    lines: FxHashMap<u64, Option<usize>>,
}

/// The names of one kind of thing in one version, each with its owner if it has one.
#[derive(Clone, Copy)]
struct Names<'a> {
    names: &'a [String],
    owners: &'a [String],
}

impl<'a> Names<'a> {
    fn of(version: &'a Version, kind: Kind) -> Self {
        let names = version.names.get(&kind).map_or(&[][..], |names| names);
        Self { names, owners: if kind == Kind::Constant { &version.owners } else { &[] } }
    }

    fn name(self, index: usize) -> &'a str {
        // Saved games without owners have a zero byte and a sample of the content after a table's path.
        self.names[index].split('\0').next().unwrap_or_default()
    }

    /// The positions of each name, or of each name with its owner.
    fn positions(self, with_owners: bool) -> FxHashMap<(&'a str, &'a str), Vec<usize>> {
        let mut positions: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for index in 0..self.names.len() {
            let owner = if with_owners { self.owners[index].as_str() } else { "" };
            positions.entry((self.name(index), owner)).or_default().push(index);
        }
        positions
    }

    /// How many tables each list holds, by the list's path.
    fn list_lengths(self) -> FxHashMap<&'a str, usize> {
        let mut lengths = FxHashMap::default();
        for (list, _) in (0..self.names.len()).filter_map(|i| self.name(i).strip_suffix(']')?.rsplit_once('[')) {
            *lengths.entry(list).or_default() += 1;
        }
        lengths
    }
}

/// Where each old name stands among the new ones. Tables that share a path, as those in two copies of
/// a mechanism do, are told apart by their owners, and then by their order if there are as many as before.
fn pair(old: Names, new: Names) -> Vec<Option<usize>> {
    let mut matches = vec![None; old.names.len()];
    let has_owners = [old, new].iter().all(|list| list.owners.len() == list.names.len());
    let (old_names, new_names) = (old.positions(false), new.positions(false));
    let new_owned = new.positions(has_owners);
    for (key @ (name, _), was) in old.positions(has_owners) {
        let is_unique = |names: &FxHashMap<_, Vec<usize>>| names.get(&(name, "")).is_some_and(|all| all.len() == 1);
        let is = if is_unique(&old_names) && is_unique(&new_names) {
            new_names.get(&(name, ""))
        } else {
            new_owned.get(&key)
        };
        for (was, is) in was.iter().zip(is.filter(|is| is.len() == was.len()).into_iter().flatten()) {
            matches[*was] = Some(*is);
        }
    }
    matches
}

/// Where each old function stands among the new ones. Those that are unchanged are found wherever they are. Between
/// two of them, the edited ones are paired in order, if there are as many as before.
fn align(old: &[u64], new: &[u64]) -> Vec<Option<usize>> {
    let mut places: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (index, identity) in new.iter().enumerate().rev() {
        places.entry(*identity).or_default().push(index);
    }
    let mut matches: Vec<_> = old.iter().map(|identity| places.get_mut(identity)?.pop()).collect();
    let fresh: FxHashSet<usize> = places.into_values().flatten().collect();
    let mut next = 0;
    for group in matches.chunk_by_mut(|a, b| a.is_none() && b.is_none()) {
        match group[0] {
            Some(found) => next = found + 1,
            None if (next..).take_while(|index| fresh.contains(index)).count() == group.len() => {
                group.iter_mut().zip(next..).for_each(|(edited, index)| *edited = Some(index));
            }
            None => {}
        }
    }
    matches
}

impl<'a> Matching<'a> {
    pub fn new(old: &'a Checkpoint, new: &Version, world: &'a World) -> Self {
        let of_kind = |kind: &Kind| (*kind, pair(Names::of(&old.version, *kind), Names::of(new, *kind)));
        let [old_roots, new_roots] = [&*old.version, new].map(|version| Names { names: &version.roots, owners: &[] });
        Self {
            old,
            world,
            things: old.version.names.keys().map(of_kind).collect(),
            roots: pair(old_roots, new_roots),
            calls: align(&old.version.calls, &new.calls),
            watches: align(&old.version.watches, &new.watches),
            lines: old.version.lines.iter().copied().zip(align(&old.version.lines, &new.lines)).collect(),
        }
    }

    /// The question as the edit has it. If it has been answered, what follows that answer goes on.
    fn question(&self, old: &mut Question) -> Option<Question> {
        let control = self.thing(Kind::Control, old.control as usize)?;
        let mut new = self.world.questions.get(&control)?.clone();
        if let Some(answer) = old.answer {
            let given = self.old.version.values.get(old.control as usize)?.get(answer);
            let is_it = |choice| Some(&Setting::of(self.world, choice)) == given;
            let place = self.world.controls[control].values.iter().position(is_it).unwrap_or(0);
            new.branches[place] = old.branches.swap_remove(answer);
            new.answer = Some(place);
        }
        Some(new)
    }

    /// Rewrites a step of a story for the new version, unless something that it needs is gone.
    fn story_step(&self, step: &mut Action) -> Option<()> {
        let actor = |actor: u32| Some(self.thing(Kind::Actor, actor as usize)? as u32);
        match step {
            Action::Effect(Effect::Call(call)) => *call = (*self.calls.get(*call as usize)?)? as u32,
            Action::Effect(Effect::Walk { actor: walker, node }) => {
                *walker = actor(*walker)?;
                *node = self.node(NodeId(*node))?.0;
            }
            Action::Wait { until: Until::Still(walker), .. } => *walker = actor(*walker)?,
            Action::Wait { until: Until::Holds(watch), .. } => *watch = (*self.watches.get(*watch as usize)?)? as u32,
            Action::Ask(question) => **question = self.question(question)?,
            Action::Line(text) | Action::Effect(Effect::Line(text)) => {
                if let Some(Some(line)) = self.lines.get(&line_identity(text)) {
                    text.clone_from(&self.world.lines[*line]);
                }
            }
            _ => {}
        }
        Some(())
    }

    pub fn room(&self, room: RoomId) -> Option<RoomId> {
        room.checked_sub(1)
            .map_or(Some(NO_ROOM), |named| self.world.scene.rooms.position(self.old.version.rooms.get(named)?))
    }

    pub fn thing(&self, kind: Kind, index: usize) -> Option<usize> {
        *self.things.get(&kind)?.get(index)?
    }

    /// The old and the new position of each thing that both versions have.
    pub fn both(&self, kind: Kind) -> impl Iterator<Item = (usize, usize)> {
        let matches = self.things.get(&kind).into_iter().flatten().enumerate();
        matches.filter_map(|(old, new)| Some((old, (*new)?)))
    }

    pub fn name(&self, node: NodeId) -> Option<&'a NodeName> {
        self.old.nodes.get(&node.0).or_else(|| self.old.version.start_nodes.get(&node.0))
    }

    /// The same face of the same part, or else the same mark, or else that face in any part.
    pub fn node(&self, node: NodeId) -> Option<NodeId> {
        let name = self.name(node)?;
        let face = |part| Spot::Face { at: name.cell, face: name.face, part };
        let spots = [Some(face(Some(name.part.clone()))), name.mark.clone().map(Spot::Mark), Some(face(None))];
        spots.into_iter().flatten().find_map(|spot| self.world.scene.node_in(self.room_of(name), &spot).ok())
    }

    /// The room that a node was in, if that is still there.
    pub fn room_of(&self, name: &NodeName) -> RoomId {
        name.part.split_once('/').and_then(|(room, _)| self.world.scene.rooms.position(room)).unwrap_or(NO_ROOM)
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
            _ => self.story_step(step).unwrap_or_else(|| *step = Action::NOTHING),
        });
        action
    }

    /// Whether the edit has taken away anything that play can have changed, or changed a kept default.
    pub fn is_lossy(&self, new: &Version) -> bool {
        let (old, defaults) = (&self.old.version, self.bytes(&self.old.version.start.kept));
        let is_plain = |token: &Token| !matches!(token, Token::Table(..) | Token::Again(_) | Token::Root(..));
        let mut new_defaults = packed::tokens(&new.start.kept);
        self.things.iter().any(|(kind, matches)| *kind != Kind::Constant && matches.contains(&None))
            || self.calls.iter().chain(&self.watches).any(Option::is_none)
            || self.both(Kind::Control).any(|(was, is)| old.values[was] != new.values[is])
            || !packed::tokens(&defaults).filter(is_plain).all(|token| new_defaults.any(|other| other == token))
    }

    /// A notice for each kind of thing of which some are gone, and for what the state held and may hold no longer.
    pub fn losses(&self, new: &Version) -> Vec<String> {
        let old = &self.old.version;
        let gone = |names: &'a [String], matches: &[Option<usize>]| -> Vec<&str> {
            names.iter().zip(matches).filter(|(_, is)| is.is_none()).map(|(name, _)| name.as_str()).collect()
        };
        let mut notices = Vec::new();
        for kind in ANNOUNCED {
            let names = gone(Names::of(old, kind).names, self.things.get(&kind).map_or(&[], |matches| matches));
            notices.extend(notice(&names, |name| format!("the {} `{name}` is gone", kind.name())));
        }
        notices.extend(notice(&gone(&old.roots, &self.roots), |name| format!("the table `{name}` is gone")));

        let lost_stop = |(was, is): (usize, usize)| {
            let stop = old.values[was]
                .get(self.old.state.controls[was].value)
                .filter(|_| !self.world.controls[is].is_question)?;
            (!new.values[is].contains(stop)).then(|| (&old.names[&Kind::Control][was], stop))
        };
        let stops: Vec<_> = self.both(Kind::Control).filter_map(lost_stop).collect();
        notices.extend(notice(&stops, |(control, stop)| format!("`{control}` stood at {stop}, which is no stop now")));

        // What began with the level begins again instead.
        let mut stories = self.old.state.runs.iter().filter(|run| run.from_load.is_none());
        let is_gone = |step: &Action| match step {
            Action::Ask(question) => self.thing(Kind::Control, question.control as usize).is_none(),
            Action::Effect(_) | Action::Wait { .. } => self.story_step(&mut step.clone()).is_none(),
            _ => false,
        };
        if stories.any(|run| run.action.any(&mut |step| is_gone(step))) {
            notices.push("a step of the story that is under way cannot be found again; undo to play it anew".into());
        }

        let held: BTreeSet<_> = handles_in(&self.old.state).into_iter().collect();
        let is_lost = |handle: &&Handle| !ANNOUNCED.contains(&handle.kind) && self.handle(**handle).is_none();
        let lost: Vec<_> = held.iter().filter(is_lost).map(|handle| self.describe(*handle)).collect();
        notices.extend(notice(&lost, |name| format!("the state held {name}, which cannot be found again")));

        let tables = Names::of(old, Kind::Constant);
        let lengths = [tables, Names::of(new, Kind::Constant)].map(Names::list_lengths);
        let is_in_a_changed_list = |path: &&str| {
            path.match_indices('[').any(|(end, _)| lengths[0].get(&path[..end]) != lengths[1].get(&path[..end]))
        };
        let found = held.iter().filter(|handle| handle.kind == Kind::Constant && self.handle(**handle).is_some());
        let unsure: Vec<_> =
            found.map(|table| tables.name(table.index as usize)).filter(is_in_a_changed_list).collect();
        notices.extend(notice(&unsure, |path| format!("the state still holds `{path}`, though its list has changed")));
        notices
    }

    fn describe(&self, handle: Handle) -> String {
        let name = match handle.kind {
            Kind::Node => self.name(NodeId(handle.index)).map(|name| name.cell.to_string()).unwrap_or_default(),
            kind => Names::of(&self.old.version, kind).name(handle.index as usize).to_owned(),
        };
        format!("the {} `{name}`", handle.kind.name())
    }
}

/// Words about the first of some things, and a count of the others.
fn notice<T>(things: &[T], words: impl Fn(&T) -> String) -> Option<String> {
    let others = if things.len() > 1 { format!(", and {} more", things.len() - 1) } else { String::new() };
    Some(words(things.first()?) + &others)
}
