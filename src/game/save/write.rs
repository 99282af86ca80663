//! From a place to the types of the format.

use super::format::{self as saved, ByName, Level, Moment, Save, Thing};
use crate::action::{Action, Channel, Effect, Pace, Property, Tween, Until};
use crate::game::Place;
use crate::game::checkpoint::{NodeName, NodeNames, Version};
use crate::scene::RoomId;
use crate::sim::packed::{self, Token};
use crate::sim::{ActorState, Gait, Handle, Kind, Outcome, Run, State};

pub(super) fn save(place: &Place) -> Save {
    let (checkpoint, version) = (&place.checkpoint, &*place.checkpoint.version);
    let names = |kind| version.names[&kind].clone();
    let level = Level {
        rooms: version.rooms.clone(),
        parts: names(Kind::Part),
        joints: names(Kind::Joint),
        controls: names(Kind::Control).into_iter().zip(version.values.iter().cloned()).collect(),
        actors: names(Kind::Actor),
        props: names(Kind::Figure),
        timers: names(Kind::Timer),
        states: version.roots.clone(),
        tables: names(Kind::Constant),
        owners: version.owners.clone(),
        calls: version.calls.clone(),
        watches: version.watches.clone(),
        lines: version.lines.clone(),
    };
    Save {
        digest: checkpoint.digest,
        level,
        start: Writer(version).moment(&version.start, &version.start_nodes),
        now: Writer(version).moment(&checkpoint.state, &checkpoint.nodes),
        moves: place.moves.clone(),
    }
}

struct Writer<'a>(&'a Version);

impl Writer<'_> {
    fn name(&self, kind: Kind, index: usize) -> String {
        self.0.names[&kind][index].clone()
    }

    fn room(&self, room: RoomId) -> Option<String> {
        room.checked_sub(1).map(|named| self.0.rooms[named].clone())
    }

    fn by_name<T>(&self, kind: Kind, items: impl Iterator<Item = T>) -> ByName<T> {
        self.0.names[&kind].iter().cloned().zip(items).collect()
    }

    /// Every field is named, so that a new one cannot be forgotten.
    fn moment(&self, state: &State, nodes: &NodeNames) -> Moment {
        let State {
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
        } = state;
        let controls = controls
            .iter()
            .zip(&self.0.values)
            .map(|(now, values)| saved::Control { value: values.get(now.value).cloned(), allowed: now.allowed });
        let joints =
            joints.iter().map(|now| saved::Joint { position: now.position, stood: now.stood, loose: now.loose });
        let followers = self.0.followed.iter().zip(follows).map(|(channel, now)| saved::Follower {
            channel: self.channel(*channel),
            answer: now.answer.map(Into::into),
            glide: now.glide.as_ref().map(|glide| self.tween(glide)),
        });
        let views = rooms.iter().enumerate().map(|(room, now)| {
            let palette = serde_json::to_value(&now.palette).unwrap_or_default();
            (
                self.room(room).unwrap_or_default(),
                saved::View { focus: now.focus.map(|focus| self.thing(focus)), palette },
            )
        });
        Moment {
            outcome: match outcome {
                Outcome::Playing => saved::Outcome::Playing,
                Outcome::Won => saved::Outcome::Won,
                Outcome::Lost(why) => saved::Outcome::Lost(why.clone()),
            },
            room: self.room(*room),
            played: played.map(|actor| self.name(Kind::Actor, actor)),
            held: held.map(|control| self.name(Kind::Control, control)),
            entry: entry.map(|node| node.0),
            random: *random,
            controls: self.by_name(Kind::Control, controls),
            joints: self.by_name(Kind::Joint, joints),
            parts: self
                .by_name(Kind::Part, parts.iter().map(|now| saved::Part { absent: now.absent, layer: now.layer })),
            links: edits.iter().map(|edit| edit.0).collect(),
            actors: self.by_name(Kind::Actor, actors.iter().map(actor)),
            timers: self.by_name(Kind::Timer, timers.iter().copied()),
            looks: self.by_name(Kind::Figure, looks.iter().map(|look| look.map(Into::into))),
            parents: parents
                .iter()
                .map(|(figure, anchor)| (self.name(Kind::Figure, *figure), self.thing(anchor.handle())))
                .collect(),
            followers: followers.collect(),
            actions: runs.iter().map(|run| self.run(run)).collect(),
            focus: focus.map(|focus| self.thing(focus)),
            views: views.collect(),
            watched: watched.iter().map(|answer| answer.as_ref().map(|bytes| self.tokens(bytes))).collect(),
            states: self.tokens(kept),
            nodes: nodes.iter().map(|(key, name)| (*key, node(name))).collect(),
        }
    }

    fn thing(&self, handle: Handle) -> Thing {
        let name = || self.name(handle.kind, handle.index as usize);
        match handle.kind {
            Kind::Node => Thing::Node(handle.index),
            Kind::Part => Thing::Part(name()),
            Kind::Joint => Thing::Joint(name()),
            Kind::Control => Thing::Control(name()),
            Kind::Actor => Thing::Actor(name()),
            Kind::Figure => Thing::Prop(name()),
            Kind::Timer => Thing::Timer(name()),
            Kind::Constant => Thing::Table(handle.index),
        }
    }

    fn tokens(&self, bytes: &[u8]) -> Vec<saved::Token> {
        let token = |token| match token {
            Token::Nil => saved::Token::Nil,
            Token::Flag(flag) => saved::Token::Flag(flag),
            Token::Integer(number) => saved::Token::Integer(number),
            Token::Float(number) => saved::Token::float(number),
            Token::Text(text) => saved::Token::text(text),
            Token::Handle(handle) => saved::Token::Thing(self.thing(handle)),
            Token::Table(items, keys) => saved::Token::Table(items, keys),
            Token::Again(table) => saved::Token::Again(table),
            Token::Root(root, follows) => saved::Token::State(root, follows),
        };
        packed::tokens(bytes).map(token).collect()
    }

    fn channel(&self, channel: Channel) -> saved::Channel {
        match channel {
            Channel::Joint(joint) => saved::Channel::Joint(self.name(Kind::Joint, joint as usize)),
            Channel::Look(figure, property) => saved::Channel::Look(
                self.name(Kind::Figure, figure as usize),
                Property::NAMED[property as usize].0.into(),
            ),
        }
    }

    fn tween(&self, tween: &Tween) -> saved::Tween {
        let Tween { channel, to, by, via, pace, ease, progress } = tween;
        saved::Tween {
            channel: self.channel(*channel),
            to: to.to_array(),
            by: *by,
            via: via.as_ref().map(|via| via.iter().map(|point| point.to_array()).collect()),
            pace: match *pace {
                Pace::Seconds(seconds) => saved::Pace::Seconds(seconds),
                Pace::Speed(speed) => saved::Pace::Speed(speed),
            },
            ease: ease.name().into(),
            progress: progress.map(|now| saved::Progress {
                from: now.from.into(),
                elapsed: now.elapsed,
                ticks: now.ticks,
            }),
        }
    }

    fn run(&self, run: &Run) -> saved::Run {
        let &Run { ref action, ref name, blocking, paused, from_load, room } = run;
        let (action, name) = (self.action(action), name.as_deref().map(str::to_owned));
        saved::Run { action, name, blocking, paused, from_load, room: self.room(room) }
    }

    fn action(&self, action: &Action) -> saved::Action {
        use saved::Action as Saved;
        let all = |steps: &[Action]| steps.iter().map(|step| self.action(step)).collect();
        match *action {
            Action::Tween(ref tween) => Saved::Tween(self.tween(tween)),
            Action::Delay { ticks, elapsed } => Saved::Delay { ticks, elapsed },
            Action::Emit(ref signal) => {
                Saved::Emit { name: signal.name.to_string(), arguments: self.tokens(&signal.arguments) }
            }
            Action::Sequence { ref steps, at } => Saved::Sequence { steps: all(steps), at },
            Action::Parallel(ref steps) => {
                Saved::Parallel(steps.iter().map(|(step, is_over)| (self.action(step), *is_over)).collect())
            }
            Action::Loop { ref body, times, round, resting } => {
                Saved::Loop { body: self.action(body).into(), times, round, resting }
            }
            Action::Effect(Effect::Call(call)) => Saved::Call(call),
            Action::Effect(Effect::Walk { actor, node }) => {
                Saved::Walk { actor: self.name(Kind::Actor, actor as usize), node }
            }
            Action::Effect(Effect::Line(ref text)) => Saved::BeginLine(text.to_string()),
            Action::Effect(Effect::Caption { ref text, seconds }) => Saved::Caption { text: text.to_string(), seconds },
            Action::Effect(Effect::Sound { ref name, pitch, volume }) => {
                Saved::Sound { name: name.to_string(), pitch, volume }
            }
            Action::Line(ref text) => Saved::Line(text.to_string()),
            Action::Wait { until, is_over } => {
                let until = match until {
                    Until::Settled => saved::Until::Settled,
                    Until::Still(actor) => saved::Until::Still(self.name(Kind::Actor, actor as usize)),
                    Until::Holds(watch) => saved::Until::Holds(watch),
                };
                Saved::Wait { until, is_over }
            }
            Action::Ask(ref ask) => Saved::Ask {
                question: self.name(Kind::Control, ask.control as usize),
                text: ask.text.to_string(),
                branches: all(&ask.branches),
                answer: ask.answer,
            },
        }
    }
}

fn node(name: &NodeName) -> saved::Node {
    saved::Node {
        part: name.part.clone(),
        cell: name.cell.into(),
        face: name.face.name().into(),
        mark: name.mark.clone(),
    }
}

fn actor(actor: &ActorState) -> saved::Actor {
    let ActorState { node, facing, stride, goal, route } = actor;
    let gait = |gait| match gait {
        Gait::Edge { exit, entry, illusion } => saved::Gait::Edge { exit: exit.into(), entry: entry.into(), illusion },
        Gait::Straight => saved::Gait::Straight,
        Gait::Jump => saved::Gait::Jump,
        Gait::Fade => saved::Gait::Fade,
    };
    saved::Actor {
        node: node.0,
        facing: facing.name().into(),
        stride: stride.map(|now| saved::Stride {
            to: now.to.0,
            elapsed: now.elapsed,
            ticks: now.ticks,
            gait: gait(now.gait),
        }),
        goal: goal.map(|goal| goal.0),
        route: route.as_ref().map(|(nodes, behind)| (nodes.iter().map(|node| node.0).collect(), *behind)),
    }
}
