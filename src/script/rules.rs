//! Asking a level's rules and labels, and obeying them.

use mlua::Value;

use super::Script;
use super::api;
use super::args::Arg;
use super::host::{Phase, Subject};
use super::observed::Reader;
use crate::action::Channel;
use crate::fault::Fault;
use crate::limits;
use crate::sim::Outcome;

/// Rules that read one another are asked so often while a room catches up. Any more changes are seen to happen.
const CATCHING_UP_PASSES: usize = 16;

impl Script {
    /// Whether a rule depends on a running timer, and so must be asked on every tick.
    pub fn watches_the_clock(&self) -> bool {
        self.host.clock_watched.get() && self.sim().running_timers().next().is_some()
    }

    /// Finds out whether a rule reads a timer that is running in a state which this script did not play its way to.
    pub fn notice_watched_clocks(&mut self) {
        if !self.host.clock_watched.get() && self.sim().state().timers.iter().any(Option::is_some) {
            // A rule that fails will do so again in play, and be reported then.
            let _ = self.on_trial(|script| {
                let asked = script.ask_rules();
                script.leave(asked)
            });
        }
    }

    /// Asks every rule, and gives the simulation their answers.
    pub fn ask_rules(&mut self) -> Result<(), Fault> {
        let asks_locks = !self.defers_locks || self.sim().state().held.is_some();
        let is_everywhere = self.sim().is_loading();
        self.ask(is_everywhere, |subject| asks_locks || !matches!(subject, Subject::Allow(_)))
    }

    /// The same for the rules of every room.
    pub fn ask_all_rules(&mut self) -> Result<(), Fault> {
        self.ask(true, |_| true)
    }

    /// Brings the room that has just been entered in line with its rules, before any handler sees it.
    pub fn catch_up(&mut self) -> Result<(), Fault> {
        for _ in 0..CATCHING_UP_PASSES {
            let before = self.sim().state().clone();
            self.ask(false, |subject| !matches!(subject, Subject::Watch(_) | Subject::Lose | Subject::Win))?;
            self.sim_mut().settle();
            if self.sim().state().stands_like(&before) {
                break;
            }
        }
        self.sim_mut().arrive();
        Ok(())
    }

    /// Asks the locks that were deferred, as a tick of its own.
    pub fn ask_locks(&mut self) -> Result<(), Fault> {
        let result = self.ask(false, |subject| matches!(subject, Subject::Allow(_)));
        self.leave(result)
    }

    fn ask(&mut self, is_everywhere: bool, is_wanted: impl Fn(Subject) -> bool) -> Result<(), Fault> {
        let host = self.host.clone();
        let registry = host.registry.borrow();
        if self.handled {
            self.keep()?;
        }
        self.answers.review(&host.sim.borrow(), registry.rules.len());
        let room = self.sim().state().room;
        let positions = if is_everywhere { (0..registry.rulings.len()).collect() } else { registry.rulings_in(room) };
        for &index in positions.iter() {
            let ruling = &registry.rulings[index];
            let is_here = ruling.is_asked_in(room);
            let (subject, group) = (registry.rules[ruling.rules.start].0, &registry.rules[ruling.rules.clone()]);
            if !is_wanted(subject) || self.answers.standing[index] || !is_here && self.can_wait(subject) {
                continue;
            }
            let is_for_show = self.is_for_show(subject);
            if self.is_blind && is_for_show {
                continue;
            }
            self.enter(Phase::Rule)?;
            host.reader.set(match subject {
                _ if is_for_show => Reader::Show,
                Subject::Allow(_) => Reader::Lock,
                _ => Reader::Rule,
            });
            let calls = host.calls.get();
            // Several rules on one subject must all say yes.
            let mut holds = true;
            for &(subject, callback) in group {
                let Some(answer) = self.call(callback, ())? else { continue };
                holds &= !matches!(answer, Value::Nil | Value::Boolean(false));
                self.obey(subject, Arg::new(answer, "the rule's answer"))
                    .map_err(|fault| self.blame(callback, fault))?;
            }
            self.answers.standing[index] = host.calls.get() == calls;
            match subject {
                Subject::Allow(control) => self.sim_mut().allow(control, holds),
                Subject::Present(part) => self.sim_mut().set_present(part, holds),
                Subject::Edit(edit) => self.sim_mut().set_edit(edit, holds),
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether a rule of another room is passed over even when all the others are asked.
    fn can_wait(&self, subject: Subject) -> bool {
        match subject {
            Subject::Watch(watch) => self.sim().state().watched[watch].is_some() && !self.sim().is_awaited(watch),
            Subject::Lose | Subject::Win => true,
            _ => false,
        }
    }

    /// How many instructions the rules that win the level take. The more of a win holds, the longer they tend to run.
    pub fn measure_win_rules(&mut self) -> u32 {
        let (host, budget) = (self.host.clone(), self.sandbox.budget.clone());
        let mut instructions = 0;
        // A rule that fails has been reported already.
        let _ = self.unobserved(|script| {
            let registry = host.registry.borrow();
            for (_, callback) in registry.rules.iter().rev().take_while(|rule| rule.0 == Subject::Win) {
                if !script.sim().is_here(registry.callbacks[*callback].room) {
                    continue;
                }
                script.enter(Phase::Rule)?;
                host.room.set(registry.callbacks[*callback].room);
                let ask = || script.sandbox.call::<()>(&registry.callbacks[*callback].function, ());
                let (result, spent) = budget.count(&script.sandbox.lua, ask);
                instructions += spent as u32;
                result?;
            }
            Ok(())
        });
        instructions
    }

    pub(super) fn is_for_show(&self, subject: Subject) -> bool {
        match subject {
            Subject::Palette(_) => true,
            Subject::Parent(_) => !self.host.registry.borrow().has_carried_handles,
            _ => self.look_channel(subject).is_some(),
        }
    }

    fn look_channel(&self, subject: Subject) -> Option<Channel> {
        let Subject::Follow(follower) = subject else { return None };
        Some(self.sim().world().followers[follower].channel).filter(|channel| matches!(channel, Channel::Look(..)))
    }

    /// Asks the labels, the music, and the rules that a blind script passes over, only to see whether they fail.
    pub fn try_looks(&mut self) -> Result<(), Fault> {
        let host = self.host.clone();
        self.unobserved(|script| {
            let registry = host.registry.borrow();
            let room = script.sim().state().room;
            let positions = registry.rulings_in(room);
            let rulings = positions.iter().map(|index| &registry.rulings[*index]);
            rulings.flat_map(|ruling| &registry.rules[ruling.rules.clone()]).try_for_each(|&(subject, callback)| {
                if !script.is_for_show(subject) {
                    return Ok(());
                }
                script.enter(Phase::Rule)?;
                let Some(answer) = script.call(callback, ())? else { return Ok(()) };
                let answer = Arg::new(answer, "the rule's answer");
                match (subject, script.look_channel(subject)) {
                    (_, Some(channel)) => api::read_value(script.sim().world(), channel, &answer).map(drop),
                    (Subject::Parent(figure), _) => {
                        api::read_parent(script.sim().world(), figure, &answer, host.room.get()).map(drop)
                    }
                    _ => api::read_palette(&answer).map(drop),
                }
            })
        })?;
        self.music()?;
        self.labels().map(drop)
    }

    /// Runs rules whose reading has no effect on play.
    fn unobserved(&mut self, ask: impl FnOnce(&mut Self) -> Result<(), Fault>) -> Result<(), Fault> {
        let watched = self.host.clock_watched.get();
        self.host.reader.set(Reader::Show);
        let result = ask(self);
        self.host.clock_watched.set(watched);
        self.leave(result)
    }

    fn obey(&self, subject: Subject, answer: Arg) -> Result<(), Fault> {
        let mut sim = self.sim_mut();
        match subject {
            Subject::Layer(part) => sim.set_layer(part, answer.layer()?),
            Subject::Follow(follower) => {
                let world = sim.world();
                let to = api::read_value(world, world.followers[follower].channel, &answer)?;
                sim.follow(follower, to);
            }
            Subject::Parent(figure) => {
                let anchor = api::read_parent(sim.world(), figure, &answer, self.host.room.get())?;
                sim.set_anchor(figure, anchor);
            }
            Subject::Palette(room) => sim.edit_room(room).palette = api::read_palette(&answer)?.map(Into::into),
            Subject::Watch(watch) => {
                // Nil and false both mean no, so a change from one to the other is none.
                let value = if answer.value.is_nil() { Value::Boolean(false) } else { answer.value };
                let packed = self.kept.borrow().pack_values(
                    &self.sandbox.lua,
                    "the rule's answer",
                    &[value].into_iter().collect(),
                )?;
                limits::at_most(packed.len(), limits::WATCHED_BYTES, "bytes in a watched rule's answer")?;
                sim.set_watched(watch, &packed);
            }
            Subject::Lose if answer.value.is_string() => sim.finish(Outcome::Lost(answer.text()?)),
            Subject::Lose if answer.flag_or(false)? => sim.finish(Outcome::Lost(String::new())),
            Subject::Win if answer.flag_or(false)? => sim.finish(Outcome::Won),
            // A count or a name where a yes or no belongs is a slip: 0 would be a yes.
            _ => drop(answer.maybe(Arg::flag)?),
        }
        Ok(())
    }

    /// Those of some callbacks that belong to the present room, or to none.
    fn of_the_present_room(&self, callbacks: &[usize]) -> Vec<usize> {
        let (registry, sim) = (self.host.registry.borrow(), self.sim());
        callbacks.iter().copied().filter(|callback| sim.is_here(registry.callbacks[*callback].room)).collect()
    }

    /// The name of the sound that should be playing as music.
    pub fn music(&mut self) -> Result<Option<String>, Fault> {
        let rules = self.of_the_present_room(&self.host.registry.borrow().music);
        let room_of = |rule: &usize| self.host.registry.borrow().callbacks[*rule].room;
        let Some(rule) = rules.into_iter().max_by_key(room_of) else { return Ok(None) };
        let mut name = None;
        let result = self.unobserved(|script| {
            script.enter(Phase::Rule)?;
            let answer = script.call(rule, ())?.filter(|answer| !matches!(answer, Value::Nil | Value::Boolean(false)));
            name = answer.map(|answer| api::sound_name(&script.host, &Arg::new(answer, "the music"))).transpose()?;
            Ok(())
        });
        result.map(|()| name).map_err(|fault| self.blame(rule, fault))
    }

    /// The texts of the HUD's labels.
    pub fn labels(&mut self) -> Result<Vec<String>, Fault> {
        let labels = self.of_the_present_room(&self.host.registry.borrow().labels);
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
