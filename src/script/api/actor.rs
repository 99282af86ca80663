//! Actors, the player among them.

use super::look::{initial_look, model};
use super::{Api, Call, node_handle};
use crate::action;
use crate::fault::Fault;
use crate::scene::NodeId;
use crate::script::args::{Arg, Options, Read};
use crate::script::host::Phase::{Handler, Loading, Rule};
use crate::script::{Sight, Touch};
use crate::sim::{Actor, Handle, Kind};

const STEPS_PER_SECOND: f64 = 4.0;

pub(super) fn register(api: &mut Api) -> Read<()> {
    api.add("level.player", Rule, |call| {
        let given = call.arg("options");
        if !given.value.is_nil() {
            if call.host().phase.get() != Loading {
                return Err(Fault::new("the player is declared at the top level; without options, this returns it"));
            }
            let options = given.options(&["at", "facing", "model", "color", "scale", "speed", "carries"])?;
            let player = declare(call, "player", &options, "walker")?;
            call.sim().declare().player = Some(player.index as usize);
        }
        Ok(call.sim().played().map(|player| Handle::new(Kind::Actor, player)))
    })?;
    api.add("level.actor", Loading, |call| {
        let keys = ["name", "at", "facing", "model", "color", "scale", "speed", "carries", "solid", "roams", "turns"];
        let options = call.arg("options").options(&keys)?;
        declare(call, &call.new_name(&options.get("name"))?, &options, "companion")
    })?;
    api.add("level.play_as", Handler, |call| {
        let actor = call.arg("actor").handle(Kind::Actor)?;
        if call.sim().world().player.is_none() || call.host().phase.get() == Loading {
            return Err(Fault::new("play begins as the actor of `level.player`; change to another in a handler"));
        }
        call.host().observe(|observed| observed.switches = true);
        call.host().touch(Touch::Thing(Handle::new(Kind::Actor, actor)));
        call.steered_sim().play_as(actor);
        Ok(())
    })?;
    api.add("actor:node", Rule, |call| {
        call.watch(call.index(), |sight| sight.node = true);
        Ok(node_handle(call.sim().state().actors[call.index()].node))
    })?;
    api.add("actor:walking", Rule, |call| {
        call.watch(call.index(), |sight| sight.walking = true);
        Ok(call.sim().state().actors[call.index()].is_walking())
    })?;
    api.add("actor:facing", Rule, |call| {
        call.host().observe(|observed| _ = observed.facings.insert(call.index()));
        Ok(call.settled_sim().facing(call.index()).name())
    })?;
    api.add("actor:face", Handler, |call| {
        let toward = call.arg("toward");
        // A facing matters only to a script that reads it, so this need not count as asking how the parts stand.
        let mut sim = call.sim();
        sim.settle();
        let direction = match toward.as_handle() {
            Some(Handle { kind: Kind::Node, index }) => sim.heading_to(call.index(), NodeId(index)),
            _ => Some(toward.dir()?),
        };
        if let Some(direction) = direction {
            sim.face(call.index(), direction);
        }
        Ok(())
    })?;
    api.add("actor:walk", Handler, |call| {
        let to = call.node("node")?;
        Ok(call.steered_sim().walk(call.index(), to))
    })?;
    api.add("actor:stop", Handler, |call| {
        call.sim().halt(call.index());
        Ok(())
    })?;
    api.add("actor:place", Handler, |call| {
        let (to, mut sim) = (call.node("node")?, call.settled_sim());
        // Whether there is room depends on where the player is.
        call.host().watch(Sight::see_everything);
        let is_free = sim.is_open_to(call.index(), to);
        if is_free {
            sim.place(call.index(), to);
        }
        Ok(is_free)
    })?;
    api.events("actor:on", &["step", "arrive", "stop", "fall", "push"])
}

fn declare(call: &Call, name: &str, options: &Options, usual_model: &str) -> Read<Handle> {
    let mut sim = call.sim();
    let scene = &sim.world().scene;
    let start = options.get("at").node(scene, call.room)?;
    let carries = options.get("carries").maybe(|part| part.part(scene, call.room))?;
    let speed = options.get("speed").maybe(|speed| speed.within(0.01, 60.0))?.unwrap_or(STEPS_PER_SECOND);
    let actor = Actor {
        start,
        figure: 0,
        solid: options.get("solid").flag_or(true)?,
        roams: options.get("roams").flag_or(false)?,
        carries,
        step_ticks: action::ticks(1.0 / speed),
        is_pushable: false,
        turns: options.get("turns").flag_or(true)?,
    };
    let facing = options.get("facing").maybe(Arg::dir)?.unwrap_or(start.face().usual_facing());
    if facing.axis() == start.face().axis() {
        return Err(Fault::new(format!("`facing` ({facing}) must be square to the node's up ({})", start.face())));
    }
    // One that carries a part is seen as that part.
    let model = model(scene, call.room, options)?
        .or(scene.position_in(call.room, &scene.models, usual_model).filter(|_| carries.is_none()));
    let look = initial_look(scene, scene.room_of(start), options, model)?;
    let index = sim.add_actor(name, actor, facing, model, look)?;
    Ok(call.declared(Kind::Actor, index))
}
