//! Calling a level's handlers.

use mlua::{IntoLua, IntoLuaMulti, MultiValue, Value};

use super::api::{choice_value, name_of, node_handle};
use super::host::{Cue, Phase, Topic};
use super::observed::Reader;
use super::{Place, Script, Touch};
use crate::action::Effect;
use crate::fault::{Fault, Site};
use crate::scene::NodeId;
use crate::sim::{Event, Handle, Kind, World};

/// In a search, a callback's first runs are each checked for stray changes.
pub(super) const CHECKED_RUNS: usize = 16;

/// Some events are for no handler.
fn topic(event: &Event) -> Option<Topic> {
    let of = |kind, index, name| Topic::Of(Handle::new(kind, index), name);
    Some(match *event {
        Event::Use { control, .. } => of(Kind::Control, control, "use"),
        Event::Enter { node, .. } => Topic::Of(node_handle(node), "enter"),
        Event::Leave { node, .. } => Topic::Of(node_handle(node), "leave"),
        Event::Step { actor, .. } => of(Kind::Actor, actor, "step"),
        Event::Arrive(actor) => of(Kind::Actor, actor, "arrive"),
        Event::Stop(actor) => of(Kind::Actor, actor, "stop"),
        Event::Fall(actor) => of(Kind::Actor, actor, "fall"),
        Event::Push { actor, .. } => of(Kind::Actor, actor, "push"),
        Event::Rest(joint) => of(Kind::Joint, joint, "rest"),
        Event::Done(timer) => of(Kind::Timer, timer, "done"),
        Event::Signal(ref signal) => Topic::Named(signal.name.clone()),
        Event::Changed { watch, .. } => Topic::Watch(watch),
        Event::Effect(Effect::Call(call)) => Topic::Call(call as usize),
        Event::Effect(_) => return None,
    })
}

/// An event as scenarios name it: `"arm:use"`, or a level's own event by its name.
pub fn topic_words(world: &World, event: &Event) -> Option<String> {
    match topic(event)? {
        Topic::Of(handle, name) => Some(format!("{}:{name}", name_of(world, handle))),
        Topic::Named(name) => Some(name.to_string()),
        Topic::Call(_) | Topic::Watch(_) => None,
    }
}

impl Script {
    pub(super) fn call(&mut self, callback: usize, arguments: impl IntoLuaMulti) -> Result<Option<Value>, Fault> {
        if self.silenced.contains(&callback) {
            return Ok(None);
        }
        if let Some(runs) = self.runs.as_mut().map(|runs| &mut runs[callback]).filter(|runs| **runs > 0) {
            *runs -= 1;
            self.is_check_due = true;
        }
        let registry = self.host.registry.borrow();
        self.host.room.set(registry.callbacks[callback].room);
        self.host.touch(Touch::Callback(callback));
        let result = self.sandbox.call::<Value>(&registry.callbacks[callback].function, arguments);
        if self.sandbox.ran_away() {
            self.silenced.push(callback);
        }
        result.map(Some).map_err(|fault| self.blame(callback, fault))
    }

    pub(super) fn blame(&self, callback: usize, fault: Fault) -> Fault {
        let place = self.host.registry.borrow().callbacks[callback].place.clone();
        fault.or_at(&place.map_or_else(|| self.source.site(0), |place| place.site()))
    }

    pub fn listens(&self, event: &Event) -> bool {
        topic(event).is_some_and(|topic| self.host.registry.borrow().handlers.contains_key(&topic))
    }

    /// Whether an event has a handler that is not only for show.
    pub fn notices(&self, event: &Event) -> bool {
        let registry = self.host.registry.borrow();
        topic(event)
            .and_then(|topic| registry.handlers.get(&topic))
            .into_iter()
            .flatten()
            .any(|handler| !self.ornaments.handlers.contains(handler))
    }

    /// Like [`Self::dispatch`], and returns whether the handlers can have changed anything.
    pub fn dispatch_and_compare(&mut self, event: &Event) -> Result<bool, Fault> {
        let (writes, kept) = (self.host.writes.get(), self.sim().state().kept.as_ptr());
        self.dispatch(event)?;
        if self.entered {
            self.keep()?;
        }
        Ok((writes, kept) != (self.host.writes.get(), self.sim().state().kept.as_ptr()))
    }

    /// Where an event's first handler was registered.
    pub fn site_of(&self, event: &Event) -> Site {
        let registry = self.host.registry.borrow();
        let first = topic(event).and_then(|topic| registry.handlers.get(&topic)?.first());
        first.and_then(|first| registry.callbacks[*first].place.as_ref()).map_or_else(|| self.site(None), Place::site)
    }

    /// Runs an event's handlers, in the order in which they were registered.
    pub fn dispatch(&mut self, event: &Event) -> Result<(), Fault> {
        if let Event::Effect(effect) = event {
            self.bring_about(effect)?;
        }
        let host = self.host.clone();
        let registry = host.registry.borrow();
        let Some(handlers) = topic(event).and_then(|topic| registry.handlers.get(&topic)) else { return Ok(()) };
        self.enter(Phase::Handler)?;
        handlers.iter().try_for_each(|handler| self.handle(*handler, event))
    }

    /// Does what a story's step asks for, unless that takes a handler.
    fn bring_about(&mut self, effect: &Effect) -> Result<(), Fault> {
        self.enter(Phase::Handler)?;
        self.host.reader.set(Reader::Handler);
        match *effect {
            Effect::Call(_) => {}
            Effect::Walk { actor, node } => {
                self.host.touch_room_of(Handle { kind: Kind::Actor, index: actor });
                self.host.steered_sim().walk(actor as usize, NodeId(node));
            }
            Effect::Line(ref text) => self.host.cue(Cue::Line(text.to_string()))?,
            Effect::Caption { ref text, seconds } => self.host.cue(Cue::Say { text: text.to_string(), seconds })?,
            Effect::Sound { ref name, pitch, volume } => {
                self.host.cue(Cue::Sound { name: name.to_string(), pitch, volume })?
            }
        }
        Ok(())
    }

    fn handle(&mut self, handler: usize, event: &Event) -> Result<(), Fault> {
        self.host.reader.set(if self.ornaments.handlers.contains(&handler) { Reader::Show } else { Reader::Handler });
        let (lua, sim) = (&self.sandbox.lua, self.sim());
        let argument = match *event {
            Event::Use { control, value } => choice_value(lua, &sim.world().controls[control].value(value))?,
            Event::Enter { actor, .. } | Event::Leave { actor, .. } | Event::Push { by: actor, .. } => {
                Handle::new(Kind::Actor, actor).into_lua(lua)?
            }
            Event::Arrive(actor) | Event::Stop(actor) | Event::Fall(actor) => {
                self.host.touch(Touch::Thing(Handle::new(Kind::Actor, actor)));
                node_handle(sim.state().actors[actor].node).into_lua(lua)?
            }
            Event::Rest(joint) => {
                self.host.observe(|observed| observed.turns = true);
                self.host.touch(Touch::Thing(Handle::new(Kind::Joint, joint)));
                Value::Integer(sim.state().joints[joint].stood.into())
            }
            Event::Step { .. } | Event::Done(_) | Event::Signal(_) | Event::Effect(_) | Event::Changed { .. } => {
                Value::Nil
            }
        };
        drop(sim);
        match event {
            Event::Step { from, to, .. } => self.call(handler, (node_handle(*to), node_handle(*from))),
            Event::Done(_) | Event::Effect(_) => self.call(handler, ()),
            Event::Signal(signal) => self.call(handler, self.unpack(&signal.arguments)?),
            Event::Changed { now, before, .. } => {
                let answers = self.unpack(now)?.into_iter().chain(self.unpack(before)?);
                self.call(handler, MultiValue::from_iter(answers))
            }
            _ => self.call(handler, argument),
        }
        .map(drop)
    }

    fn unpack(&self, packed: &[u8]) -> Result<MultiValue, Fault> {
        let kept = self.kept.borrow();
        Ok(kept.unpack(&self.sandbox.lua, packed, &kept.roots, true)?)
    }
}
