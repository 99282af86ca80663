//! `level`: the title, the state, events, timers, tweaks and the outcome. Also `math.random`.

use mlua::Value;

use super::{Api, Call};
use crate::action::{self, Signal};
use crate::fault::Fault;
use crate::limits;
use crate::script::args::{Arg, Read};
use crate::script::host::Phase::{Handler, Loading, Rule};
use crate::script::host::{Subject, Topic};
use crate::script::random;
use crate::script::tweak::{Tweak, TweakValue};
use crate::sim::{Event, Kind, Outcome, Timer};

pub(super) fn register(api: &mut Api) -> Read<()> {
    api.add("level.title", Loading, |call| {
        call.sim().declare().title = Some(call.arg("title").text()?);
        Ok(())
    })?;
    api.add("level.goal", Loading, |call| {
        let node = call.node("node")?;
        call.sim().declare().goals.push(node);
        Ok(limits::at_most(call.sim().world().goals.len(), limits::GOALS, "goals")?)
    })?;
    api.add("level.state", Loading, state)?;
    api.add("level.tweak", Loading, tweak)?;
    api.add("level.seed", Loading, seed)?;
    api.add("level.on", Loading, |call| {
        let event = call.arg("event").name()?;
        call.listen(Topic::Named(event.into()))
    })?;
    api.add("level.emit", Handler, |call| {
        let signal = signal(call)?;
        call.sim().raise(Event::Signal(signal));
        Ok(limits::at_most(call.sim().events().len(), limits::EVENTS_PER_TICK, "events in one tick")?)
    })?;
    api.add("level.win", Handler, |call| {
        call.sim().finish(Outcome::Won);
        Ok(())
    })?;
    api.add("level.lose", Handler, |call| {
        let reason = call.arg("reason").maybe(Arg::text)?.unwrap_or_default();
        call.sim().finish(Outcome::Lost(reason));
        Ok(())
    })?;
    for (path, subject) in [("level.win_when", Subject::Win), ("level.lose_when", Subject::Lose)] {
        api.add(path, Loading, move |call| {
            let rule = call.arg("rule");
            call.rule(subject, &rule)
        })?;
    }
    api.add("level.outcome", Rule, |call| Ok(call.sim().state().outcome.name()))?;
    api.add("math.random", Handler, |call| {
        let mut sim = call.sim();
        random::draw(&mut sim.edit().random, &mut call.args)
    })?;
    api.add("math.randomseed", Handler, |call| {
        call.sim().edit().random = random::seed(&mut call.args)?;
        Ok(())
    })?;
    timers(api)
}

fn timers(api: &mut Api) -> Read<()> {
    api.add("level.timer", Loading, |call| {
        let name = call.arg("name");
        let name = call.new_name(&name)?;
        let deadline = call.arg("options").options(&["deadline"])?.get("deadline").flag_or(false)?;
        let timer = call.sim().add_timer(&name, Timer { deadline, room: call.room })?;
        Ok(call.declared(Kind::Timer, timer))
    })?;
    api.add("timer:start", Handler, |call| {
        let ticks = action::ticks(call.arg("seconds").seconds()?).max(1);
        call.sim().edit().timers[call.index()] = Some(ticks);
        Ok(())
    })?;
    api.add("timer:stop", Handler, |call| {
        call.sim().edit().timers[call.index()] = None;
        Ok(())
    })?;
    api.add("timer:running", Rule, |call| Ok(call.sim().state().timers[call.index()].is_some()))?;
    api.add("timer:left", Rule, |call| {
        let (left, host) = (call.sim().state().timers[call.index()], call.host());
        if left.is_some() {
            host.clock_watched.set(host.clock_watched.get() || host.phase.get() == Rule);
            host.observe(|observed| _ = observed.clocks.insert(call.index()));
        }
        Ok(action::seconds(left.unwrap_or(0).into()))
    })?;
    api.events("timer:on", &["done"])
}

/// Reads an event's name and the arguments after it.
pub(super) fn signal(call: &mut Call) -> Read<Signal> {
    let name = call.arg("event");
    let name = call.scoped_name(&name)?.into();
    let arguments = call.shared.kept.borrow().pack_values(call.lua, "argument", &call.args.rest())?;
    limits::at_most(arguments.len(), limits::EVENT_BYTES, "bytes in an event's arguments")?;
    Ok(Signal { name, arguments: arguments.into() })
}

fn state(call: &mut Call) -> Read<mlua::Table> {
    let (given, defaults) = match call.arg("defaults") {
        named if named.value.is_string() => (named.name()?, call.arg("defaults").table()?),
        plain => (String::new(), plain.table()?),
    };
    let given = call.sim().world().scene.qualified(call.room, &given);
    let name = if given.is_empty() { "state".to_owned() } else { format!("state \"{given}\"") };
    let mut kept = call.shared.kept.borrow_mut();
    if call.host().registry.borrow_mut().states.insert(given, kept.root_names.len()).is_some() {
        return Err(Fault::new(format!("the {name} is declared twice; a second one needs a name of its own")));
    }
    limits::at_most(kept.root_names.len() + 1, limits::THINGS, "states")?;
    // A copy, so that two states made from one table of defaults stay apart.
    let bytes = kept.pack_values(call.lua, &name, &call.lua.pack_multi(defaults)?)?;
    let table: mlua::Table = call.lua.unpack_multi(kept.unpack(call.lua, &bytes, &kept.roots, true)?)?;
    kept.roots.raw_push(&table)?;
    kept.root_names.push(name);
    call.host().registry.borrow_mut().state_places.push(call.shared.chunks.stack(call.lua).next());
    Ok(table)
}

fn tweak(call: &mut Call) -> Read<Value> {
    let (name, given) = (call.arg("name"), call.arg("default"));
    let (name, written_name) = (call.new_name(&name)?, name.name()?);
    let options = call.arg("options").options(&["min", "max", "step"])?;
    let default = match given.value {
        Value::Boolean(on) => TweakValue::Switch(on),
        _ => TweakValue::Number(given.within(-1e12, 1e12).or_else(|_| given.wrong("a number, true or false"))?),
    };
    let number = if let TweakValue::Number(number) = default { number } else { 0.0 };
    let bound = |key| options.get(key).maybe(|arg| arg.within(-1e12, 1e12));
    let reach = (2.0 * number.abs()).max(1.0);
    let min = bound("min")?.unwrap_or(if number < 0.0 { -reach } else { 0.0 });
    let max = bound("max")?.unwrap_or(reach);
    let is_whole = |arg: &Arg| !matches!(arg.value, Value::Number(_));
    let whole = is_whole(&given) && ["min", "max", "step"].iter().all(|key| is_whole(&options.get(key)));
    let fine = 10_f64.powf((max - min).max(1e-6).log10().round() - 2.0);
    let step = options.get("step").maybe(|step| step.within(1e-9, 1e12))?.unwrap_or(if whole { 1.0 } else { fine });
    let place = call.shared.chunks.stack(call.lua).next();
    add_tweak(call, Tweak { name, written_name, default, value: default, min, max, step, whole, place })
}

/// The seed is a tweak, so recordings and the command line can set it. The window chooses its value.
fn seed(call: &mut Call) -> Read<Value> {
    call.host().registry.borrow_mut().tweaks.retain(|tweak| !tweak.is_seed());
    let (name, default, max) = (Tweak::SEED.to_owned(), TweakValue::Number(1.0), limits::SEED.into());
    let written_name = String::new();
    add_tweak(
        call,
        Tweak { name, written_name, default, value: default, min: 0.0, max, step: 1.0, whole: true, place: None },
    )
}

/// Returns the value that it has in this run of the level.
fn add_tweak(call: &Call, mut tweak: Tweak) -> Read<Value> {
    let Tweak { default, whole, .. } = tweak;
    tweak.check(default)?;
    let set =
        call.host().overrides.get(&tweak.name).filter(|set| set.default == default && tweak.check(set.value).is_ok());
    tweak.value = set.map_or(default, |set| set.value);
    let value = match tweak.value {
        TweakValue::Switch(on) => Value::Boolean(on),
        TweakValue::Number(number) if whole => Value::Integer(number as i64),
        TweakValue::Number(number) => Value::Number(number),
    };
    let tweaks = &mut call.host().registry.borrow_mut().tweaks;
    limits::at_most(tweaks.len() + 1, limits::TWEAKS, "tweaks")?;
    if tweaks.iter().any(|other| other.name == tweak.name) {
        return Err(Fault::new(format!("the tweak `{}` is declared twice", tweak.name)));
    }
    tweaks.push(tweak);
    Ok(value)
}
