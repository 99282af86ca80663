//! `scene`, and its nodes, parts and joints.

use std::cell::RefMut;
use std::sync::Arc;

use mlua::Value;

use super::plain::{count_plain, read_plain};
use super::{Api, Call, look, node_handle};
use crate::action::{Channel, Property};
use crate::fault::Fault;
use crate::scene::{NO_ROOM, NodeId, Scene, SceneSpec};
use crate::script::Touch;
use crate::script::args::{Arg, Read};
use crate::script::host::Phase::{Loading, Rule};
use crate::script::host::Subject;
use crate::sim::{Handle, Kind, Sim};

pub(super) fn register(api: &mut Api) -> Read<()> {
    api.add("scene.load", Loading, load)?;
    api.add("scene.add", Loading, add)?;
    api.add("scene.node", Rule, |call| Ok(node_handle(call.node("node")?)))?;
    api.add("scene.part", Rule, |call| {
        Ok(Handle::new(Kind::Part, call.arg("name").part(&call.sim().world().scene, call.room)?))
    })?;

    api.add("scene.is_solid", Rule, |call| {
        let (cell, mut sim) = (call.arg("cell").cell()?, call.settled_sim());
        let room = if call.room == NO_ROOM { sim.state().room } else { call.room };
        if !sim.is_here(room) {
            call.host().touch(Touch::Room(room));
        }
        let layout = sim.graph().layout();
        Ok(layout.in_room(room, || layout.is_solid(cell)))
    })?;

    let this = |call: &Call| NodeId(call.this.index);
    let actor_handle = |actor| Handle::new(Kind::Actor, actor);
    api.add("node:actors", Rule, move |call| {
        call.host().watch(|sight| sight.see_node(this(call)));
        Ok(call.sim().actors_on(this(call)).into_iter().map(actor_handle).collect::<Vec<_>>())
    })?;
    api.add("node:neighbor", Rule, move |call| {
        let (direction, mut sim) = (call.arg("direction").dir()?, call.settled_sim());
        let graph = sim.graph();
        let link = graph.links(this(call)).into_iter().find(|link| {
            let scene = graph.layout().scene();
            scene.room_of(link.to) == scene.room_of(this(call)) && graph.heading(this(call), link) == direction
        });
        Ok(link.map(|link| node_handle(link.to)))
    })?;
    api.add("node:cell", Rule, move |call| Ok(posed(call).graph().layout().face(this(call)).0.cell.to_array()))?;
    api.add("node:up", Rule, move |call| Ok(posed(call).graph().layout().face(this(call)).1.name()))?;
    api.add("node:part", Rule, move |call| {
        let part = call.sim().world().scene.part_of(this(call));
        Ok((!call.sim().world().scene.is_ground(part)).then(|| Handle::new(Kind::Part, part)))
    })?;
    api.add("node:visible", Rule, move |call| {
        let offset = offset(call)?;
        Ok(call.settled_sim().graph().layout().is_visible(this(call), offset))
    })?;
    api.add("node:below", Rule, move |call| {
        let offset = offset(call)?;
        Ok(call.settled_sim().graph().layout().below(this(call), offset).map(node_handle))
    })?;
    api.events("node:on", &["enter", "leave"])?;

    for (path, hinge) in [("part:hinge", true), ("part:rail", false)] {
        api.add(path, Loading, move |call| {
            let axis = call.arg("axis").dir()?;
            let joint = call.sim().add_joint(call.index(), axis, hinge)?;
            Ok(call.declared(Kind::Joint, joint))
        })?;
    }
    api.add("part:actors", Rule, move |call| {
        call.host().watch(|sight| _ = sight.parts.insert(call.index()));
        Ok(call.sim().riders(call.index()).into_iter().map(actor_handle).collect::<Vec<_>>())
    })?;
    api.add("part:pivot", Rule, |call| Ok((call.sim().world().scene.pivot(call.index()).as_dvec3() / 2.0).to_array()))?;
    api.add("part:bounds", Rule, |call| {
        let scene = call.sim().world().scene.clone();
        let middle = scene.pivot(call.index()) / 2;
        let (low, high) = scene.bounds(call.index()).unwrap_or((middle, middle));
        Ok((low.to_array(), high.to_array()))
    })?;
    api.add("part:when", Loading, |call| {
        let rule = call.arg("rule");
        call.rule(Subject::Present(call.index()), &rule)
    })?;
    api.add("part:follow", Loading, |call| {
        let properties = [("layer", None), ("color", Some(Property::Color)), ("opacity", Some(Property::Opacity))];
        if let Some(property) = call.arg("property").keyword(&properties)? {
            let figure = call.sim().part_look(call.index())?;
            return look::follow_channel(call, Channel::Look(figure as u32, property));
        }
        let rule = call.arg("rule");
        call.rule(Subject::Layer(call.index()), &rule)
    })?;

    api.add("joint:position", Rule, |call| {
        call.host().observe(|observed| observed.turns = true);
        Ok(call.settled_sim().state().joints[call.index()].stood)
    })?;
    api.add("joint:moving", Rule, |call| Ok(call.settled_sim().state().joints[call.index()].loose))?;
    api.events("joint:on", &["rest"])
}

fn offset(call: &mut Call) -> Read<glam::IVec3> {
    Ok(call.arg("offset").maybe(Arg::cell)?.unwrap_or_default())
}

/// The simulation, for a question about where a node is. One on a ground with no joint never moves.
fn posed<'a>(call: &Call<'a>) -> RefMut<'a, Sim> {
    let part = call.sim().world().scene.part_of(NodeId(call.this.index));
    let is_fixed = call.sim().world().is_fixed(part);
    if is_fixed { call.sim() } else { call.settled_sim() }
}

fn load(call: &mut Call) -> Read<()> {
    let name = call.arg("name").text()?;
    let source = call.host().files.borrow_mut().scene(&name)?;
    let mut registry = call.host().registry.borrow_mut();
    if registry
        .scenes
        .iter()
        .any(|(room, other)| (*room, &other.disk, &other.text) == (call.room, &source.disk, &source.text))
    {
        return Err(Fault::new(format!("the scene `{name}` is loaded twice")));
    }
    let is_first = registry.scenes.is_empty() && !registry.scripted_scene && call.sim().world().scene.parts.len() == 1;
    registry.scenes.push((call.room, source.clone()));
    let files = &mut *call.host().files.borrow_mut();
    let build = |scene: &mut Arc<Scene>| match is_first {
        true => Scene::compile(&source, files).map(|compiled| *scene = compiled),
        false => Arc::make_mut(scene).add_toml(call.room, &source, files),
    };
    call.shared.budget.off_the_clock(|| call.sim().build(build))
}

fn add(call: &mut Call) -> Read<()> {
    let table = Value::Table(call.arg("scene").table()?);
    // Reading is paid for by size, so it need not be by time.
    call.shared.budget.charge(count_plain(&table)? as f64)?;
    call.host().registry.borrow_mut().scripted_scene = true;
    call.shared.budget.off_the_clock(|| {
        let spec: SceneSpec = read_plain(table)?;
        let files = &mut *call.host().files.borrow_mut();
        Ok(call
            .sim()
            .build(|scene| Arc::make_mut(scene).add(call.room, &spec, files))
            .map_err(|flaw| flaw.to_string())?)
    })
}
