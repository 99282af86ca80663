//! Calling a level's handlers and rules, and checking what they leave behind.

use std::sync::Arc;

use mlua::{IntoLua, IntoLuaMulti, Value};

use super::api::{self, choice_value, name_of, node_handle};
use super::args::Arg;
use super::host::{Phase, Subject, Topic};
use super::{Place, Script};
use crate::action::Channel;
use crate::fault::{Fault, Site};
use crate::limits;
use crate::sim::{Event, Handle, Kind, Outcome, World};

fn topic(event: &Event) -> Topic {
    let of = |kind, index, name| Topic::Of(Handle::new(kind, index), name);
    match *event {
        Event::Use { control, .. } => of(Kind::Control, control, "use"),
        Event::Enter { node, .. } => Topic::Of(node_handle(node), "enter"),
        Event::Leave { node, .. } => Topic::Of(node_handle(node), "leave"),
        Event::Step { actor, .. } => of(Kind::Actor, actor, "step"),
        Event::Arrive(actor) => of(Kind::Actor, actor, "arrive"),
        Event::Stop(actor) => of(Kind::Actor, actor, "stop"),
        Event::Fall(actor) => of(Kind::Actor, actor, "fall"),
        Event::Rest(joint) => of(Kind::Joint, joint, "rest"),
        Event::Done(timer) => of(Kind::Timer, timer, "done"),
        Event::Signal(ref signal) => Topic::Named(signal.name.clone()),
    }
}

/// An event as scenarios name it: `"arm:use"`, or a level's own event by its name.
pub fn topic_words(world: &World, event: &Event) -> String {
    match topic(event) {
        Topic::Of(handle, name) => format!("{}:{name}", name_of(world, handle)),
        Topic::Named(name) => name.to_string(),
    }
}

impl Script {
    /// Makes the tables in Lua hold what the state says.
    pub(super) fn sync(&mut self) -> Result<(), Fault> {
        let sim = self.host.sim.borrow();
        let wanted = &sim.state().kept;
        if self.unpacked.as_ref() != Some(wanted) {
            let mut kept = self.kept.borrow_mut();
            if self.unpacked.take().is_none() {
                kept.distrust();
            }
            kept.restore(&self.sandbox.lua, wanted)?;
            self.unpacked = Some(wanted.clone());
        }
        Ok(())
    }

    /// Gets ready to run the level's code.
    pub(super) fn enter(&mut self, phase: Phase) -> Result<(), Fault> {
        if !std::mem::replace(&mut self.entered, true) {
            self.sync()?;
            self.host.cue_bytes.set(0);
            self.sandbox.arm(limits::LUA_INSTRUCTIONS, limits::LUA_TIME);
        } else if self.host.phase.get() != phase {
            self.keep()?;
        }
        self.handled |= phase == Phase::Handler;
        self.host.phase.set(phase);
        Ok(())
    }

    /// Packs what handlers have done to the kept tables, or checks that rules have done nothing.
    pub(super) fn keep(&mut self) -> Result<(), Fault> {
        let mut kept = self.kept.borrow_mut();
        if self.unpacked.is_none() {
            kept.distrust();
        }
        let changes = kept.pack_changes()?.filter(|bytes| self.unpacked.as_deref() != Some(bytes));
        let handled = std::mem::take(&mut self.handled);
        let Some(bytes) = changes else { return Ok(()) };
        if !handled {
            return Err(Fault::new("a rule changed `level.state`, but rules only read; change it in a handler"));
        }
        let bytes: Arc<[u8]> = bytes.into();
        self.host.sim.borrow_mut().keep(bytes.clone());
        self.unpacked = Some(bytes);
        Ok(())
    }

    /// Ends a tick, with a check of all that the level's code has touched.
    pub fn leave(&mut self, result: Result<(), Fault>) -> Result<(), Fault> {
        if !std::mem::take(&mut self.entered) {
            return result;
        }
        self.sandbox.budget.disarm(&self.sandbox.lua);
        let guarded = self.guard.check(&self.sandbox.lua);
        let result = result.and(guarded).and_then(|()| self.keep());
        if result.is_err() {
            (self.unpacked, self.handled) = (None, false);
        }
        result
    }

    /// Runs `again`, which repeats a tick whose fault had no line, to find the line.
    pub fn locate(&mut self, again: impl FnOnce(&mut Self) -> Result<(), Fault>) -> Option<Site> {
        *self.sandbox.budget.spy.borrow_mut() = Some(self.guard.spy().unwrap_or_else(|| self.kept_spy()));
        let silenced = self.silenced.clone();
        let result = again(self);
        let site = self.sandbox.last_seen().filter(|_| result.is_err());
        (self.silenced, *self.sandbox.budget.spy.borrow_mut()) = (silenced, None);
        let _ = self.leave(Err(Fault::new("")));
        site
    }

    /// Notices the moment when the kept tables stop being fit to keep, or a rule changes them.
    fn kept_spy(&self) -> super::budget::Spy {
        let (kept, host) = (self.kept.clone(), self.host.clone());
        Box::new(move |_| {
            let (Ok(mut kept), Ok(sim)) = (kept.try_borrow_mut(), host.sim.try_borrow()) else { return false };
            kept.pack().map_or(true, |bytes| host.phase.get() == Phase::Rule && *bytes != *sim.state().kept)
        })
    }

    fn call(&mut self, callback: usize, arguments: impl IntoLuaMulti) -> Result<Option<Value>, Fault> {
        if self.silenced.contains(&callback) {
            return Ok(None);
        }
        let registry = self.host.registry.borrow();
        let result = self.sandbox.call::<Value>(&registry.callbacks[callback].function, arguments);
        if self.sandbox.ran_away() {
            self.silenced.push(callback);
        }
        result.map(Some).map_err(|fault| self.blame(callback, fault))
    }

    fn blame(&self, callback: usize, fault: Fault) -> Fault {
        let place = self.host.registry.borrow().callbacks[callback].place.clone();
        fault.or_at(&place.map_or_else(|| self.source.site(0), |place| place.site()))
    }

    pub fn listens(&self, event: &Event) -> bool {
        self.host.registry.borrow().handlers.contains_key(&topic(event))
    }

    /// Where an event's first handler was registered.
    pub fn site_of(&self, event: &Event) -> Site {
        let registry = self.host.registry.borrow();
        let first = registry.handlers.get(&topic(event)).and_then(|handlers| handlers.first());
        first.and_then(|first| registry.callbacks[*first].place.as_ref()).map_or_else(|| self.site(None), Place::site)
    }

    /// Runs an event's handlers, in the order in which they were registered.
    pub fn dispatch(&mut self, event: &Event) -> Result<(), Fault> {
        let host = self.host.clone();
        let registry = host.registry.borrow();
        let Some(handlers) = registry.handlers.get(&topic(event)) else { return Ok(()) };
        self.enter(Phase::Handler)?;
        handlers.iter().try_for_each(|handler| self.handle(*handler, event))
    }

    fn handle(&mut self, handler: usize, event: &Event) -> Result<(), Fault> {
        let (lua, sim) = (&self.sandbox.lua, self.sim());
        let argument = match *event {
            Event::Use { control, value } => choice_value(lua, &sim.world().controls[control].values[value])?,
            Event::Enter { actor, .. } | Event::Leave { actor, .. } => Handle::new(Kind::Actor, actor).into_lua(lua)?,
            Event::Arrive(actor) | Event::Stop(actor) | Event::Fall(actor) => {
                node_handle(sim.state().actors[actor].node).into_lua(lua)?
            }
            Event::Rest(joint) => {
                self.observed().turns = true;
                Value::Integer(sim.state().joints[joint].stood.into())
            }
            Event::Step { .. } | Event::Done(_) | Event::Signal(_) => Value::Nil,
        };
        drop(sim);
        match event {
            Event::Step { from, to, .. } => self.call(handler, (node_handle(*to), node_handle(*from))),
            Event::Done(_) => self.call(handler, ()),
            Event::Signal(signal) => {
                let kept = self.kept.borrow();
                let arguments = kept.unpack(lua, &signal.arguments, &kept.roots, true)?;
                drop(kept);
                self.call(handler, arguments)
            }
            _ => self.call(handler, argument),
        }
        .map(drop)
    }

    /// Whether a rule depends on a running timer, and so must be asked on every tick.
    pub fn watches_the_clock(&self) -> bool {
        self.host.clock_watched.get() && self.sim().state().timers.iter().any(Option::is_some)
    }

    /// Asks every rule, and gives the simulation their answers.
    pub fn ask_rules(&mut self) -> Result<(), Fault> {
        let host = self.host.clone();
        let registry = host.registry.borrow();
        for group in registry.rules.chunk_by(|a, b| a.0 == b.0) {
            if self.is_blind && self.look_channel(group[0].0).is_some() {
                continue;
            }
            self.enter(Phase::Rule)?;
            // Several rules on one subject must all say yes.
            let mut holds = true;
            for &(subject, callback) in group {
                let Some(answer) = self.call(callback, ())? else { continue };
                holds &= !matches!(answer, Value::Nil | Value::Boolean(false));
                self.obey(subject, Arg::new(answer, "the rule's answer"))
                    .map_err(|fault| self.blame(callback, fault))?;
            }
            match group[0].0 {
                Subject::Allow(control) => self.sim_mut().allow(control, holds),
                Subject::Present(part) => self.sim_mut().set_present(part, holds),
                Subject::Edit(edit) => self.sim_mut().set_edit(edit, holds),
                Subject::Layer(_) | Subject::Follow(_) | Subject::Lose | Subject::Win => {}
            }
        }
        Ok(())
    }

    fn look_channel(&self, subject: Subject) -> Option<Channel> {
        let Subject::Follow(follower) = subject else { return None };
        Some(self.sim().world().followers[follower].channel).filter(|channel| matches!(channel, Channel::Look(..)))
    }

    /// Asks the labels, and the rules that a blind script passes over, only to see whether they fail.
    pub fn try_looks(&mut self) -> Result<(), Fault> {
        let host = self.host.clone();
        self.unobserved(|script| {
            host.registry.borrow().rules.iter().try_for_each(|&(subject, callback)| {
                let Some(channel) = script.look_channel(subject) else { return Ok(()) };
                script.enter(Phase::Rule)?;
                let Some(answer) = script.call(callback, ())? else { return Ok(()) };
                api::read_value(&script.sim().world().scene, channel, &Arg::new(answer, "the rule's answer")).map(drop)
            })
        })?;
        self.labels().map(drop)
    }

    /// Runs rules whose reading has no effect on play.
    fn unobserved(&mut self, ask: impl FnOnce(&mut Self) -> Result<(), Fault>) -> Result<(), Fault> {
        let (observed, watched) = (self.observed().clone(), self.host.clock_watched.get());
        let result = ask(self);
        *self.observed() = observed;
        self.host.clock_watched.set(watched);
        self.leave(result)
    }

    fn obey(&self, subject: Subject, answer: Arg) -> Result<(), Fault> {
        let mut sim = self.sim_mut();
        match subject {
            Subject::Layer(part) => sim.set_layer(part, answer.layer()?),
            Subject::Follow(follower) => {
                let world = sim.world();
                let to = api::read_value(&world.scene, world.followers[follower].channel, &answer)?;
                sim.follow(follower, to);
            }
            Subject::Lose if answer.value.is_string() => sim.finish(Outcome::Lost(answer.text()?)),
            Subject::Lose if answer.flag_or(false)? => sim.finish(Outcome::Lost(String::new())),
            Subject::Win if answer.flag_or(false)? => sim.finish(Outcome::Won),
            // A count or a name where a yes or no belongs is a slip: 0 would be a yes.
            _ => drop(answer.maybe(Arg::flag)?),
        }
        Ok(())
    }

    /// The texts of the HUD's labels.
    pub fn labels(&mut self) -> Result<Vec<String>, Fault> {
        let labels = self.host.registry.borrow().labels.clone();
        let mut texts = Vec::new();
        let result = self.unobserved(|script| {
            labels.iter().try_for_each(|label| {
                script.enter(Phase::Rule)?;
                match script.call(*label, ())?.unwrap_or_default() {
                    Value::Nil | Value::Boolean(false) => {}
                    number @ (Value::Integer(_) | Value::Number(_)) => texts.push(super::args::mention(&number)),
                    text => {
                        texts.push(Arg::new(text, "the label").text().map_err(|fault| script.blame(*label, fault))?)
                    }
                }
                Ok(())
            })
        });
        result.map(|()| texts).map_err(|fault| self.blame(labels[0], fault))
    }
}
