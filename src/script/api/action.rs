//! `action`. In Lua an action is a plain list, its kind and then its arguments, so a state can hold
//! it. It is read when it is made, for the sake of the error's line, and again when it is run.

use std::collections::VecDeque;

use mlua::{MultiValue, Value};

use super::look::{channel, read_value};
use super::{Api, Call, level, story};
use crate::action::{self, Action, Ease, Pace, Tween};
use crate::fault::Fault;
use crate::limits;
use crate::scene::NO_ROOM;
use crate::script::Touch;
use crate::script::args::{Arg, Args, Options, Read};
use crate::script::host::Phase::{Handler, Rule};

const USUAL_SECONDS: f64 = 0.5;

pub(super) fn register(api: &mut Api) -> Read<()> {
    let makers = [
        "action.tween",
        "action.move",
        "action.delay",
        "action.emit",
        "action.sequence",
        "action.parallel",
        "action.loop",
        "action.walk",
        "action.say",
        "action.sound",
    ];
    for path in makers {
        api.add(path, Rule, move |call| {
            let mut items = call.args.rest();
            items.push_front(call.lua.pack(&path["action.".len()..])?);
            let action = Value::Table(call.lua.create_sequence_from(items.iter())?);
            action.as_table().map(|table| table.raw_set("n", items.len())).transpose()?;
            // Its names mean what they do here, wherever it is run.
            if let Some(table) = action.as_table().filter(|_| call.room != NO_ROOM) {
                table.raw_set("room", call.sim().world().scene.rooms.name(call.room))?;
            }
            let step = check(call, &action)?;
            if path == "action.say" && call.sim().is_loading() {
                call.sim().note_step(step);
            }
            Ok(action)
        })?;
    }
    story::register(api)?;
    api.add("action.run", Handler, |call| {
        let given = call.arg("action");
        let action = read(call, &given, 0, &mut 0)?;
        let options = call.arg("options").options(&["name", "block"])?;
        let (name, blocking) =
            (options.get("name").maybe(|name| call.action_name(name))?, options.get("block").flag_or(false)?);
        call.host().touch(Touch::Actions(call.room));
        Touch::of_action(&action, |touch| call.host().touch(touch));
        Ok(call.sim().run(action, name.map(Into::into), blocking, call.room)?)
    })?;
    for (path, paused) in [("action.pause", true), ("action.resume", false)] {
        api.add(path, Handler, move |call| {
            let name = call.arg("name");
            let name = call.action_name(&name)?;
            call.sim().pause(&name, paused);
            Ok(())
        })?;
    }
    api.add("action.cancel", Handler, |call| {
        let name = call.arg("name");
        let name = call.action_name(&name)?;
        call.sim().cancel(&name);
        Ok(())
    })
}

/// Reads an action that has just been made, for the sake of the error's line.
pub(super) fn check(call: &Call, action: &Value) -> Read<Action> {
    read(call, &Arg::new(action.clone(), "action"), 0, &mut 0)
}

/// The steps of a group. A call that acts at once leaves a hole, a flag or [`super::NO_RESULT`] where a step was meant.
fn steps_of(list: &Arg, read_step: impl FnMut(&Arg) -> Read<Action>) -> Read<Vec<Action>> {
    let entries = list.value.as_table().into_iter().flat_map(|table| table.pairs::<Value, Value>().flatten());
    let (mut count, mut last, mut has_a_stranger) = (0, 0, false);
    for (key, step) in entries.take(limits::ACTION_STEPS) {
        count += 1;
        last = last.max(key.as_integer().unwrap_or(0));
        has_a_stranger |= step.is_boolean() || step.is_function();
    }
    if last > count || has_a_stranger {
        return Err(Fault::new(
            "one of these steps is no action. `ui.say`, `sound.play`, `actor:walk` and the like act at once; as steps, \
             write `action.say`, `action.sound` and `action.walk`, and put all else in a function for `action.call`",
        ));
    }
    list.list(limits::ACTION_STEPS, read_step)
}

pub(super) fn pace(options: &Options) -> Read<(Pace, Ease)> {
    let speed = options.get("speed").maybe(|speed| speed.within(0.001, 1e6))?;
    let pace = match (options.get("time").maybe(Arg::seconds)?, speed) {
        (Some(_), Some(_)) => return Err(Fault::new("give a `time` or a `speed`, not both")),
        (_, Some(speed)) => Pace::Speed(speed),
        (time, _) => Pace::Seconds(time.unwrap_or(USUAL_SECONDS)),
    };
    let ease = options.get("ease").maybe(|ease| Ok(Ease::parse(&ease.text()?)?))?;
    Ok((pace, ease.unwrap_or_default()))
}

fn read(outer: &Call, given: &Arg, depth: usize, steps: &mut usize) -> Read<Action> {
    *steps += 1;
    limits::at_most(*steps, limits::ACTION_STEPS, "steps in an action")?;
    limits::at_most(depth, limits::NESTING, "actions within actions")?;
    let shape = given.value.as_table().and_then(|table| Some((table, table.raw_get::<usize>("n").ok()?)));
    let Some((table, count @ 1..=1000)) = shape else { return given.wrong("an action") };
    let items = (1..=count).map(|index| table.raw_get(index)).collect::<mlua::Result<VecDeque<Value>>>()?;
    let room =
        table.raw_get::<Option<String>>("room")?.and_then(|name| outer.sim().world().scene.rooms.position(&name));
    let call = &mut Call { args: Args(MultiValue::from_iter(items)), room: room.unwrap_or(NO_ROOM), ..*outer };
    let mut group = |call: &mut Call| steps_of(&call.arg("actions"), |step| read(outer, step, depth + 1, steps));
    let action = match call.arg("action").text().unwrap_or_default().as_str() {
        "tween" => tween(call)?,
        "move" => path(call)?,
        "delay" => Action::Delay { ticks: action::ticks(call.arg("seconds").seconds()?), elapsed: 0 },
        "emit" => Action::Emit(level::signal(call)?),
        "sequence" => Action::Sequence { steps: group(call)?, at: 0 },
        "parallel" => Action::Parallel(group(call)?.into_iter().map(|step| (step, false)).collect()),
        "loop" => {
            let body = Box::new(read(outer, &call.arg("action"), depth + 1, steps)?);
            let times = call.arg("times").maybe(|times| times.whole(0, 1_000_000_000))?.map(|times| times as u32);
            Action::Loop { body, times, round: 0, resting: false }
        }
        other => match story::read(other, call, |inner| read(outer, inner, depth + 1, steps))? {
            Some(step) => step,
            None => return given.wrong("an action"),
        },
    };
    call.args.finish()?;
    Ok(action)
}

fn target(call: &mut Call) -> Read<crate::sim::Handle> {
    let target = call.arg("target");
    target.as_handle().map_or_else(|| target.wrong("a joint, a prop, an actor or the camera"), Ok)
}

fn tween(call: &mut Call) -> Read<Action> {
    let (target, properties) = (target(call)?, call.arg("properties"));
    let options = call.arg("options").options(&["time", "speed", "ease", "by"])?;
    let ((pace, ease), by) = (pace(&options)?, options.get("by").flag_or(false)?);
    let names = action::Property::NAMED.map(|(name, _)| name);
    properties.table()?;
    let values = properties.options(&names)?;
    let (sim, mut tweens) = (call.sim(), Vec::new());
    for name in names {
        values.get(name).maybe(|value| {
            let channel = channel(sim.world(), call.room, target, &Arg::new(call.lua.pack(name)?, "property"))?;
            let to = read_value(sim.world(), channel, value)?;
            tweens.push((Action::Tween(Tween { by, ..Tween::new(channel, to, pace, ease) }), false));
            Ok(())
        })?;
    }
    match tweens.len() {
        0 => Err(Fault::new("`properties` is empty")),
        1 => Ok(tweens.remove(0).0),
        _ => Ok(Action::Parallel(tweens)),
    }
}

fn path(call: &mut Call) -> Read<Action> {
    let (target, points) = (target(call)?, call.arg("points"));
    let (pace, ease) = pace(&call.arg("options").options(&["time", "speed", "ease"])?)?;
    let sim = call.sim();
    let channel = channel(sim.world(), call.room, target, &Arg::new(call.lua.pack("position")?, "property"))?;
    let mut via = points.list(limits::MOVE_POINTS, |point| read_value(sim.world(), channel, point))?;
    let to = via.pop().ok_or_else(|| Fault::new("`points` is empty"))?;
    Ok(Action::Tween(Tween { via: Some(via.into()), ..Tween::new(channel, to, pace, ease) }))
}
