//! Controls: what the player taps or drags.

use mlua::{IntoLua, Lua, Value};

use super::{Api, Call, node_handle};
use crate::fault::Fault;
use crate::limits;
use crate::scene::RoomId;
use crate::script::args::{Arg, Options, Read};
use crate::script::host::Phase::{Handler, Loading, Rule};
use crate::script::host::Subject;
use crate::sim::{CAMERA, Choice, Control, Grip, Handle, Kind, World};

pub(super) fn register(api: &mut Api) -> Read<()> {
    api.add("level.control", Loading, declare)?;
    api.add("control:value", Rule, |call| {
        let sim = call.sim();
        let control = &sim.world().controls[call.index()];
        let choice = match control.grip {
            Grip::Tap => {
                return Err(Fault::new("a tap control keeps no value; note it in `level.state` when it is used"));
            }
            Grip::Actor(actor) => {
                call.host().watch(|sight| sight.node |= sim.played() == Some(actor));
                &Choice::Node(sim.state().actors[actor].node)
            }
            Grip::Joints(_) => {
                // `Answers` watches these values itself.
                call.host().calls.set(call.host().calls.get() - 1);
                &control.values[sim.state().controls[call.index()].value]
            }
        };
        Ok(choice_value(call.lua, choice)?)
    })?;
    api.add("control:set", Handler, |call| {
        let leads = matches!(call.sim().world().controls[call.index()].grip, Grip::Actor(_));
        if leads {
            call.host().touch_room_of(call.this);
        }
        let (value, mut sim) = (call.arg("value"), if leads { call.steered_sim() } else { call.sim() });
        let value = find_choice(sim.world(), call.room, &sim.world().controls[call.index()], &value)?;
        Ok(sim.operate(call.index(), value).is_ok())
    })?;
    api.add("control:allow", Loading, |call| {
        let rule = call.arg("rule");
        call.rule(Subject::Allow(call.index()), &rule)
    })?;
    api.add("control:allowed", Rule, |call| {
        call.host().observe(|observed| observed.locks_read = true);
        Ok(call.sim().is_allowed(call.index()))
    })?;
    api.events("control:on", &["use"])
}

pub fn choice_value(lua: &Lua, choice: &Choice) -> mlua::Result<Value> {
    match choice {
        Choice::Flag(flag) => Ok(Value::Boolean(*flag)),
        Choice::Number(number) if number.fract() == 0.0 => Ok(Value::Integer(*number as i64)),
        Choice::Number(number) => Ok(Value::Number(*number)),
        Choice::Text(text) => text.as_str().into_lua(lua),
        Choice::Node(node) => node_handle(*node).into_lua(lua),
    }
}

fn read_choice(world: &World, room: RoomId, grip: &Grip, arg: &Arg) -> Read<Choice> {
    Ok(match (grip, &arg.value) {
        (Grip::Joints(_), _) => Choice::Number(arg.coordinate()?.into()),
        (Grip::Actor(_), _) => Choice::Node(arg.node(&world.scene, room)?),
        (_, Value::Boolean(flag)) => Choice::Flag(*flag),
        (_, Value::String(_)) => Choice::Text(arg.text()?),
        _ => Choice::Number(arg.within(-1e15, 1e15).or_else(|_| arg.wrong("a number, a string, true or false"))?),
    })
}

/// The position of a value in a control's list. A control with one value needs none to be given.
pub fn find_choice(world: &World, room: RoomId, control: &Control, arg: &Arg) -> Read<usize> {
    let choice = arg.maybe(|arg| read_choice(world, room, &control.grip, arg))?;
    let found = choice.map_or((control.values.len() == 1).then_some(0), |choice| control.position(&choice));
    found.map_or_else(
        || {
            if control.values.is_empty() {
                return arg.wrong("a node");
            }
            let known: Vec<_> = control.values.iter().take(12).map(|value| world.describe(value)).collect();
            arg.wrong(format!("one of {}{}", known.join(", "), if control.values.len() > 12 { ", …" } else { "" }))
        },
        Ok,
    )
}

fn grip(options: &Options) -> Read<Grip> {
    let (drag, with) = (options.get("drag"), options.get("with"));
    match drag.as_handle() {
        Some(Handle { kind: Kind::Joint, index }) => {
            let mut others = Vec::new();
            for entry in with.maybe(Arg::table)?.iter().flat_map(|table| table.pairs::<Value, Value>()) {
                let (joint, ratio) = entry?;
                others.push((Arg::new(joint, "with").handle(Kind::Joint)?, Arg::new(ratio, "with").within(-1e3, 1e3)?));
            }
            others.sort_by_key(|(joint, _)| *joint);
            Ok(Grip::Joints([(index as usize, 1.0)].into_iter().chain(others).collect()))
        }
        _ if !with.value.is_nil() => Err(Fault::new("`with` needs a joint to `drag`")),
        Some(Handle { kind: Kind::Actor, index }) => Ok(Grip::Actor(index as usize)),
        _ if drag.value.is_nil() => Ok(Grip::Tap),
        _ => drag.wrong("a joint or an actor"),
    }
}

fn declare(call: &mut Call) -> Read<Handle> {
    let options = call.arg("options").options(&["name", "values", "start", "drag", "with", "handle"])?;
    let (name, grip) = (call.new_name(&options.get("name"))?, grip(&options)?);
    let mut sim = call.sim();
    let world = sim.world();
    let values = match options.get("values") {
        none if none.value.is_nil() && grip == Grip::Tap => vec![Choice::Flag(true)],
        none if none.value.is_nil() && matches!(grip, Grip::Actor(_)) => Vec::new(),
        list => list.list(limits::CONTROL_VALUES, |value| read_choice(world, call.room, &grip, value))?,
    };
    if values.is_empty() && !options.get("values").value.is_nil() {
        return Err(Fault::new("`values` is empty"));
    }
    if let Some((_, twice)) = values.iter().enumerate().find(|(index, value)| values[..*index].contains(value)) {
        return Err(Fault::new(format!("the value {} is listed twice", world.describe(twice))));
    }
    let mut control =
        Control { room: call.room, values, grip, figures: Vec::new(), parts: Vec::new(), is_question: false };
    let mut add_handle = |arg: &Arg| {
        match arg.as_handle().map(|handle| (handle.kind, handle.index as usize)) {
            Some((Kind::Figure, figure)) if figure != CAMERA => control.figures.push(figure),
            Some((Kind::Actor, actor)) => control.figures.push(world.actors[actor].figure),
            Some((Kind::Part, part)) => control.parts.push(part),
            _ => return arg.wrong("a prop, an actor or a part, or a list of them"),
        }
        Ok(())
    };
    match options.get("handle") {
        list if list.value.is_table() => drop(list.list(limits::CONTROL_VALUES, add_handle)?),
        one => drop(one.maybe(&mut add_handle)?),
    }
    let start = options.get("start").maybe(|start| match control.grip {
        Grip::Joints(_) => find_choice(world, call.room, &control, start),
        _ => Err(Fault::new("only a control that drags a joint has a `start`")),
    })?;
    let start = start.or_else(|| control.position(&Choice::Number(0.0))).unwrap_or(0);
    let index = sim.add_control(&name, control, start)?;
    Ok(call.declared(Kind::Control, index))
}
