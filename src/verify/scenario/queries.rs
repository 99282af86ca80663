//! The methods of `game` that only look.

use std::rc::Rc;

use mlua::{Lua, Value};

use super::{Call, Methods};
use crate::action::{self, Property};
use crate::fault::{self, Fault};
use crate::game::{Data, Report};
use crate::maps::FxHashMap;
use crate::scene::{NO_ROOM, NodeId};
use crate::script::args::{Arg, Read};
use crate::script::{Cue, choice_value, name_of, topic_words};
use crate::sim::{CAMERA, Grip, Outcome, Refusal};

impl Call<'_> {
    fn node(&mut self, name: &'static str) -> Read<NodeId> {
        self.args.next(name).node(&self.game.sim().world().scene, NO_ROOM)
    }

    /// The actor that is named, or else the player.
    fn actor(&mut self) -> Read<usize> {
        let name = self.args.next("actor").maybe(Arg::text)?;
        let mut sim = self.game.query();
        match name {
            Some(name) => Ok(sim.world().actors.find(&name)?),
            None => sim.played().ok_or_else(|| Fault::new(sim.explain(Refusal::NoPlayer))),
        }
    }
}

fn to_lua(lua: &Lua, data: &Data, made: &mut FxHashMap<usize, Value>) -> mlua::Result<Value> {
    let shared = match data {
        Data::Nil => return Ok(Value::Nil),
        Data::Flag(flag) => return lua.pack(*flag),
        Data::Integer(number) => return lua.pack(*number),
        Data::Float(number) => return lua.pack(*number),
        Data::Text(bytes) => return lua.create_string(bytes).map(Value::String),
        Data::Table(shared) => shared,
    };
    if let Some(table) = made.get(&Rc::as_ptr(shared).addr()) {
        return Ok(table.clone());
    }
    let table = lua.create_table()?;
    for item in &shared.0 {
        table.raw_push(to_lua(lua, item, made)?)?;
    }
    for (key, value) in &shared.1 {
        table.raw_set(to_lua(lua, key, made)?, to_lua(lua, value, made)?)?;
    }
    made.insert(Rc::as_ptr(shared).addr(), Value::Table(table.clone()));
    Ok(Value::Table(table))
}

pub(super) fn register(methods: &Methods) -> Read<()> {
    methods.add("outcome", |call| Ok(call.game.sim().state().outcome.name()))?;
    methods.add("reason", |call| {
        Ok(if let Outcome::Lost(reason) = &call.game.sim().state().outcome { Some(reason.clone()) } else { None })
    })?;
    methods.add("time", |call| Ok(action::seconds(call.game.ticks())))?;
    methods.add("at", |call| {
        let (actor, sim) = (call.actor()?, call.game.sim());
        Ok(sim.world().scene.mark_of(sim.state().actors[actor].node).map(str::to_owned))
    })?;
    methods.add("where", |call| {
        let (actor, sim) = (call.actor()?, call.game.sim());
        Ok(sim.world().scene.spot(sim.state().actors[actor].node).to_string())
    })?;
    methods.add("can_reach", |call| {
        let (node, actor) = (call.node("node")?, call.actor()?);
        Ok(call.game.query().way(actor, node).is_some())
    })?;
    methods.add("link", |call| {
        let (from, to) = (call.node("from")?, call.node("to")?);
        Ok(call.game.query().graph().link(from, to).map(|link| link.kind.name()))
    })?;
    methods.add("can_use", |call| call.control().map(|control| call.game.sim().obstacle(control).is_none()))?;
    methods.add("value", |call| {
        let (index, sim) = (call.control()?, call.game.sim());
        let control = &sim.world().controls[index];
        match control.grip {
            Grip::Joints(_) => Ok(choice_value(call.lua, &control.values[sim.state().controls[index].value])?),
            _ => Err(Fault::new("only a control that drags a joint keeps a value")),
        }
    })?;
    methods.add("position", |call| {
        let sim = call.game.sim();
        Ok(sim.state().joints[sim.world().joints.find(&call.args.next("part").text()?)?].position)
    })?;
    methods.add("prop", prop)?;
    methods.add("parent", parent)?;
    methods.add("state", |call| {
        let (name, states) = (call.args.next("name").maybe(Arg::text)?, call.game.stage().states());
        // A room's nameless state goes by the room's name.
        let wanted = name.as_deref().unwrap_or_default();
        let named = |wanted: &str| states.iter().find(|(known, _)| known == wanted);
        match (named(wanted).or_else(|| named(&format!("{wanted}/"))), name) {
            (Some((_, data)), _) => Ok(to_lua(call.lua, data, &mut FxHashMap::default())?),
            (None, None) => Ok(Value::Table(call.lua.create_table()?)),
            (None, Some(name)) => Err(Fault::new(fault::unknown("state", &name, states.iter().map(|s| &s.0)))),
        }
    })?;
    methods.add("room", |call| {
        let sim = call.game.sim();
        Ok((sim.state().room != NO_ROOM).then(|| sim.world().scene.rooms.name(sim.state().room).to_owned()))
    })?;
    methods.add("music", |call| Ok(call.game.music()))?;
    methods.add("labels", |call| Ok(call.game.labels()))?;
    methods.add("events", |call| {
        let (events, sim) = (call.game.take_events(), call.game.sim());
        Ok(events.iter().filter_map(|event| topic_words(sim.world(), event)).collect::<Vec<_>>())
    })?;
    methods.add("output", |call| {
        let words = |report| match report {
            Report::Cue(Cue::Print(text) | Cue::Line(text) | Cue::Say { text, .. }) | Report::Notice(text) => {
                Some(text)
            }
            Report::Cue(Cue::Sound { name, .. }) => Some(format!("sound:{name}")),
            Report::Fault(_) => None,
        };
        Ok(call.bench.unread.take().into_iter().filter_map(words).collect::<Vec<_>>())
    })
}

fn figure(call: &mut Call) -> Read<usize> {
    let name = call.args.next("name").text()?;
    Ok(call
        .game
        .sim()
        .world()
        .figures
        .find(&name)
        .or_else(|why| if name == "camera" { Ok(CAMERA) } else { Err(why) })?)
}

fn parent(call: &mut Call) -> Read<String> {
    let (figure, sim) = (figure(call)?, call.game.sim());
    Ok(name_of(sim.world(), sim.anchor(figure).handle()))
}

fn prop(call: &mut Call) -> Read<mlua::Table> {
    let (figure, sim) = (figure(call)?, call.game.sim());
    let table = call.lua.create_table()?;
    for (key, property) in Property::NAMED {
        let value = sim.state().looks[figure][property as usize];
        match property {
            Property::Opacity => table.set(key, value.x),
            Property::Color => {
                let [red, green, blue] = (value * 255.0).round().as_u8vec3().to_array();
                table.set(key, format!("#{red:02x}{green:02x}{blue:02x}"))
            }
            _ => table.set(key, value.to_array()),
        }?;
    }
    Ok(table)
}
