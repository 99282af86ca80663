//! From the types of the format to a place. There is none if a name leads nowhere.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::format::{self as saved, ByName, Moment, Save, Thing};
use crate::action::{Action, Channel, Ease, Effect, Pace, Progress, Property, Question, Signal, Tween, Until};
use crate::game::checkpoint::{NodeName, NodeNames, Version};
use crate::game::{Checkpoint, Place};
use crate::lattice::Dir;
use crate::maps::FxHashMap;
use crate::scene::{NO_ROOM, NodeId, RoomId};
use crate::sim::packed::Token;
use crate::sim::{
    ActorState, Anchor, ControlState, EditState, FollowState, Gait, Handle, JointState, Kind, Outcome, PartState,
    RoomState, Run, State, Stride,
};

pub(super) fn place(save: Save) -> Option<Place> {
    let Save { digest, level, start, now, moves } = save;
    let (controls, values) = level.controls.into_iter().unzip();
    let mut version = Version {
        names: BTreeMap::from([
            (Kind::Part, level.parts),
            (Kind::Joint, level.joints),
            (Kind::Control, controls),
            (Kind::Actor, level.actors),
            (Kind::Figure, level.props),
            (Kind::Timer, level.timers),
            (Kind::Constant, level.tables),
        ]),
        owners: level.owners,
        values,
        roots: level.states,
        calls: level.calls,
        watches: level.watches,
        lines: level.lines,
        rooms: level.rooms,
        ..Version::default()
    };
    let named = version
        .names
        .iter()
        .flat_map(|(kind, names)| names.iter().zip(0..).map(|(name, index)| ((*kind, name.as_str()), index)));
    let reader = Reader { version: &version, positions: named.collect() };
    let followed = all(&start.followers, |follower| reader.channel(&follower.channel))?;
    let (first, state) = (reader.state(&start)?, reader.state(&now)?);
    version.followed = followed;
    version.start = first;
    version.start_nodes = nodes(&start)?;
    Some(Place { checkpoint: Checkpoint { version: Arc::new(version), digest, state, nodes: nodes(&now)? }, moves })
}

fn all<'a, T: 'a, U, C: FromIterator<U>>(
    items: impl IntoIterator<Item = &'a T>,
    read: impl FnMut(&'a T) -> Option<U>,
) -> Option<C> {
    items.into_iter().map(read).collect()
}

/// Reads something that may be left out.
fn maybe<T, U>(item: &Option<T>, read: impl FnOnce(&T) -> Option<U>) -> Option<Option<U>> {
    item.as_ref().map_or(Some(None), |item| read(item).map(Some))
}

struct Reader<'a> {
    version: &'a Version,
    positions: FxHashMap<(Kind, &'a str), u32>,
}

impl Reader<'_> {
    fn index(&self, kind: Kind, name: &str) -> Option<u32> {
        self.positions.get(&(kind, name)).copied()
    }

    fn room(&self, name: Option<&str>) -> Option<RoomId> {
        name.map_or(Some(NO_ROOM), |name| Some(self.version.rooms.iter().position(|room| room == name)? + 1))
    }

    /// In the order in which the level declared them.
    fn listed<T, U>(&self, kind: Kind, items: &ByName<T>, read: impl Fn(usize, &T) -> Option<U>) -> Option<Vec<U>> {
        self.version.names[&kind].iter().enumerate().map(|(index, name)| read(index, items.get(name)?)).collect()
    }

    fn state(&self, now: &Moment) -> Option<State> {
        let control = |index: usize, now: &saved::Control| {
            let value = maybe(&now.value, |value| self.version.values[index].iter().position(|other| other == value))?;
            Some(ControlState { value: value.unwrap_or(0), allowed: now.allowed })
        };
        let follow = |now: &saved::Follower| {
            Some(FollowState {
                answer: now.answer.map(Into::into),
                glide: maybe(&now.glide, |glide| self.tween(glide))?,
            })
        };
        let mut rooms = Vec::new();
        for (name, view) in &now.views {
            let room = self.room(Some(name.as_str()).filter(|name| !name.is_empty()))?;
            rooms.resize(rooms.len().max(room + 1), RoomState::default());
            rooms[room].focus = maybe(&view.focus, |focus| self.handle(focus))?;
            rooms[room].palette = serde_json::from_value(view.palette.clone()).unwrap_or_default();
        }
        let mut parents = Vec::new();
        for (figure, parent) in &now.parents {
            parents.push((self.index(Kind::Figure, figure)? as usize, Anchor::of(self.handle(parent)?)?));
        }
        parents.sort_by_key(|(figure, _)| *figure);
        Some(State {
            outcome: match &now.outcome {
                saved::Outcome::Playing => Outcome::Playing,
                saved::Outcome::Won => Outcome::Won,
                saved::Outcome::Lost(why) => Outcome::Lost(why.clone()),
            },
            controls: self.listed(Kind::Control, &now.controls, control)?,
            held: maybe(&now.held, |name| Some(self.index(Kind::Control, name)? as usize))?,
            joints: self.listed(Kind::Joint, &now.joints, |_, now| {
                Some(JointState { position: now.position, stood: now.stood, loose: now.loose })
            })?,
            parts: self
                .listed(Kind::Part, &now.parts, |_, now| Some(PartState { absent: now.absent, layer: now.layer }))?,
            edits: now.links.iter().copied().map(EditState).collect(),
            actors: self.listed(Kind::Actor, &now.actors, |_, now| actor(now))?,
            timers: self.listed(Kind::Timer, &now.timers, |_, left| Some(*left))?,
            follows: all(&now.followers, follow)?,
            runs: all(&now.actions, |run| self.run(run))?,
            looks: self.listed(Kind::Figure, &now.looks, |_, look| Some(look.map(Into::into)))?,
            focus: maybe(&now.focus, |focus| self.handle(focus))?,
            watched: all(&now.watched, |answer| maybe(answer, |tokens| self.bytes(tokens)))?,
            room: self.room(now.room.as_deref())?,
            rooms,
            played: maybe(&now.played, |name| Some(self.index(Kind::Actor, name)? as usize))?,
            entry: now.entry.map(NodeId),
            parents,
            random: now.random,
            kept: self.bytes(&now.states)?,
        })
    }

    fn handle(&self, thing: &Thing) -> Option<Handle> {
        let (kind, name) = match thing {
            Thing::Node(key) => return Some(Handle { kind: Kind::Node, index: *key }),
            Thing::Table(index) => return Some(Handle { kind: Kind::Constant, index: *index }),
            Thing::Part(name) => (Kind::Part, name),
            Thing::Joint(name) => (Kind::Joint, name),
            Thing::Control(name) => (Kind::Control, name),
            Thing::Actor(name) => (Kind::Actor, name),
            Thing::Prop(name) => (Kind::Figure, name),
            Thing::Timer(name) => (Kind::Timer, name),
        };
        Some(Handle { kind, index: self.index(kind, name)? })
    }

    fn bytes(&self, tokens: &[saved::Token]) -> Option<Arc<[u8]>> {
        let mut bytes = Vec::new();
        for token in tokens {
            let token = match *token {
                saved::Token::Nil => Token::Nil,
                saved::Token::Flag(flag) => Token::Flag(flag),
                saved::Token::Integer(number) => Token::Integer(number),
                saved::Token::Float(number) => Token::Float(number),
                saved::Token::Bits(bits) => Token::Float(f64::from_bits(bits)),
                saved::Token::Text(ref text) => Token::Text(text.as_bytes()),
                saved::Token::Bytes(ref text) => Token::Text(text),
                saved::Token::Thing(ref thing) => Token::Handle(self.handle(thing)?),
                saved::Token::Table(items, keys) => Token::Table(items, keys),
                saved::Token::Again(table) => Token::Again(table),
                saved::Token::State(root, follows) => Token::Root(root, follows),
            };
            token.write(&mut bytes);
        }
        Some(bytes.into())
    }

    fn channel(&self, channel: &saved::Channel) -> Option<Channel> {
        Some(match channel {
            saved::Channel::Joint(joint) => Channel::Joint(self.index(Kind::Joint, joint)?),
            saved::Channel::Look(prop, property) => {
                let (_, property) = Property::NAMED.into_iter().find(|(name, _)| name == property)?;
                Channel::Look(self.index(Kind::Figure, prop)?, property)
            }
        })
    }

    fn tween(&self, tween: &saved::Tween) -> Option<Tween> {
        Some(Tween {
            channel: self.channel(&tween.channel)?,
            to: tween.to.into(),
            by: tween.by,
            via: tween.via.as_ref().map(|via| via.iter().map(|point| (*point).into()).collect()),
            pace: match tween.pace {
                saved::Pace::Seconds(seconds) => Pace::Seconds(seconds),
                saved::Pace::Speed(speed) => Pace::Speed(speed),
            },
            ease: Ease::parse(&tween.ease).ok()?,
            progress: tween.progress.as_ref().map(|now| Progress {
                from: now.from.into(),
                elapsed: now.elapsed,
                ticks: now.ticks,
            }),
        })
    }

    fn run(&self, run: &saved::Run) -> Option<Run> {
        let &saved::Run { ref action, ref name, blocking, paused, from_load, ref room } = run;
        let (action, name, room) = (self.action(action)?, name.as_deref().map(Into::into), self.room(room.as_deref())?);
        Some(Run { action, name, blocking, paused, from_load, room })
    }

    fn action(&self, action: &saved::Action) -> Option<Action> {
        use saved::Action as Saved;
        let steps_of = |steps: &[Saved]| all(steps, |step| self.action(step));
        Some(match *action {
            Saved::Tween(ref tween) => Action::Tween(self.tween(tween)?),
            Saved::Delay { ticks, elapsed } => Action::Delay { ticks, elapsed },
            Saved::Emit { ref name, ref arguments } => {
                Action::Emit(Signal { name: name.as_str().into(), arguments: self.bytes(arguments)? })
            }
            Saved::Sequence { ref steps, at } => Action::Sequence { steps: steps_of(steps)?, at },
            Saved::Parallel(ref steps) => {
                Action::Parallel(all(steps, |(step, is_over)| Some((self.action(step)?, *is_over)))?)
            }
            Saved::Loop { ref body, times, round, resting } => {
                Action::Loop { body: self.action(body)?.into(), times, round, resting }
            }
            Saved::Call(call) => Action::Effect(Effect::Call(call)),
            Saved::Walk { ref actor, node } => {
                Action::Effect(Effect::Walk { actor: self.index(Kind::Actor, actor)?, node })
            }
            Saved::BeginLine(ref text) => Action::Effect(Effect::Line(text.as_str().into())),
            Saved::Caption { ref text, seconds } => {
                Action::Effect(Effect::Caption { text: text.as_str().into(), seconds })
            }
            Saved::Sound { ref name, pitch, volume } => {
                Action::Effect(Effect::Sound { name: name.as_str().into(), pitch, volume })
            }
            Saved::Line(ref text) => Action::Line(text.as_str().into()),
            Saved::Wait { ref until, is_over } => {
                let until = match until {
                    saved::Until::Settled => Until::Settled,
                    saved::Until::Still(actor) => Until::Still(self.index(Kind::Actor, actor)?),
                    saved::Until::Holds(watch) => Until::Holds(*watch),
                };
                Action::Wait { until, is_over }
            }
            Saved::Ask { ref question, ref text, ref branches, answer } => {
                let control = self.index(Kind::Control, question)?;
                Action::Ask(
                    Question { control, text: text.as_str().into(), branches: steps_of(branches)?, answer }.into(),
                )
            }
        })
    }
}

fn nodes(moment: &Moment) -> Option<NodeNames> {
    let name = |node: &saved::Node| {
        Some(NodeName {
            part: node.part.clone(),
            cell: node.cell.into(),
            face: Dir::parse(&node.face).ok()?,
            mark: node.mark.clone(),
        })
    };
    moment.nodes.iter().map(|(key, node)| Some((*key, name(node)?))).collect()
}

fn actor(actor: &saved::Actor) -> Option<ActorState> {
    let gait = |gait: &saved::Gait| match *gait {
        saved::Gait::Edge { exit, entry, illusion } => Gait::Edge { exit: exit.into(), entry: entry.into(), illusion },
        saved::Gait::Straight => Gait::Straight,
        saved::Gait::Jump => Gait::Jump,
        saved::Gait::Fade => Gait::Fade,
    };
    Some(ActorState {
        node: NodeId(actor.node),
        facing: Dir::parse(&actor.facing).ok()?,
        stride: actor.stride.as_ref().map(|now| Stride {
            to: NodeId(now.to),
            elapsed: now.elapsed,
            ticks: now.ticks,
            gait: gait(&now.gait),
        }),
        goal: actor.goal.map(NodeId),
        route: actor.route.as_ref().map(|(nodes, behind)| (nodes.iter().copied().map(NodeId).collect(), *behind)),
    })
}
