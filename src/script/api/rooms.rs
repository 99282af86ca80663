//! `level.room`, and what a room has besides its things: its ground and its palette.

use std::sync::Arc;

use mlua::{Function, Value};

use super::{Api, Call};
use crate::fault::Fault;
use crate::scene::NO_ROOM;
use crate::script::args::Read;
use crate::script::host::Phase::{Loading, Rule};
use crate::script::host::Subject;
use crate::script::sandbox::our_chunk;
use crate::sim::{Handle, Kind};

pub(super) fn register(api: &mut Api) -> Read<()> {
    api.add("level.room", Rule, begin)?;
    // The room's function is called from Lua, so that its errors keep their lines.
    let (host, level) = (api.shared.host.clone(), &api.tables["level"]);
    let end = api.lua.create_function(move |_, (): ()| {
        host.room.set(NO_ROOM);
        Ok(())
    })?;
    let wrapper = our_chunk(api.lua, "=(prelude)", include_str!("room.lua"))?;
    level.raw_set("room", wrapper.call::<Value>((level.raw_get::<Function>("room")?, end))?)?;

    api.add("scene.ground", Loading, |call| Ok(Handle::new(Kind::Part, call.sim().movable_ground(call.room)?)))?;
    api.add("scene.follow", Loading, |call| {
        call.arg("property").keyword(&[("palette", ())])?;
        let rule = call.arg("rule");
        call.only_rule(Subject::Palette(call.room), &rule)
    })
}

/// With no arguments, returns the name of the present room.
fn begin(call: &mut Call) -> Read<Option<String>> {
    let (name, build, mut sim) = (call.arg("name"), call.arg("build"), call.sim());
    if name.value.is_nil() && build.value.is_nil() {
        let room = sim.state().room;
        return Ok((room != NO_ROOM).then(|| sim.world().scene.rooms.name(room).to_owned()));
    }
    if call.host().phase.get() != Loading || call.room != NO_ROOM {
        return Err(Fault::new("a room is declared at the top level, and not in a handler, a rule or another room"));
    }
    let name = name.name()?;
    build.function()?;
    let room = sim.build(|scene| Arc::make_mut(scene).add_room(&name))?;
    sim.add_camera(room)?;
    call.host().room.set(room);
    Ok(None)
}
