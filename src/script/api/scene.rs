//! `scene`, and its nodes, parts and joints.

use std::cell::RefMut;
use std::sync::Arc;

use mlua::Value;

use super::{Api, Call, node_handle};
use crate::fault::{self, Fault};
use crate::limits;
use crate::scene::{Flaw, GROUND, NodeId, Scene, SceneSpec, Step};
use crate::script::args::{Arg, Read, mention};
use crate::script::host::Phase::{Loading, Rule};
use crate::script::host::Subject;
use crate::sim::{Handle, Kind, Sim};

pub(super) fn register(api: &mut Api) -> Read<()> {
    api.add("scene.load", Loading, load)?;
    api.add("scene.add", Loading, add)?;
    api.add("scene.node", Rule, |call| Ok(node_handle(call.node("node")?)))?;
    api.add("scene.part", Rule, |call| Ok(Handle::new(Kind::Part, call.arg("name").part(&call.sim().world().scene)?)))?;

    let this = |call: &Call| NodeId(call.this.index);
    let actor_handle = |actor| Handle::new(Kind::Actor, actor);
    api.add("node:actors", Rule, move |call| {
        call.host().watch(|sight| sight.see_node(this(call)));
        Ok(call.sim().actors_on(this(call)).into_iter().map(actor_handle).collect::<Vec<_>>())
    })?;
    api.add("node:neighbor", Rule, move |call| {
        let (direction, mut sim) = (call.arg("direction").dir()?, call.settled_sim());
        let graph = sim.graph();
        let link = graph.links(this(call)).into_iter().find(|link| graph.heading(this(call), link) == direction);
        Ok(link.map(|link| node_handle(link.to)))
    })?;
    api.add("node:cell", Rule, move |call| Ok(posed(call).graph().layout().face(this(call)).0.cell.to_array()))?;
    api.add("node:up", Rule, move |call| Ok(posed(call).graph().layout().face(this(call)).1.name()))?;
    api.add("node:part", Rule, move |call| {
        let part = call.sim().world().scene.part_of(this(call));
        Ok((part != GROUND).then(|| Handle::new(Kind::Part, part)))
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
        call.arg("property").keyword(&[("layer", ())])?;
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

/// The simulation, for a question about where a node is. One on the ground never moves.
fn posed<'a>(call: &Call<'a>) -> RefMut<'a, Sim> {
    let is_fixed = call.sim().world().scene.part_of(NodeId(call.this.index)) == GROUND;
    if is_fixed { call.sim() } else { call.settled_sim() }
}

fn load(call: &mut Call) -> Read<()> {
    let name = call.arg("name").text()?;
    let source = call.host().files.borrow_mut().scene(&name)?;
    let mut registry = call.host().registry.borrow_mut();
    if registry.scenes.iter().any(|other| (&other.disk, &other.text) == (&source.disk, &source.text)) {
        return Err(Fault::new(format!("the scene `{name}` is loaded twice")));
    }
    let is_first = registry.scenes.is_empty() && !registry.scripted_scene;
    registry.scenes.push(source.clone());
    let files = &mut *call.host().files.borrow_mut();
    let build = |scene: &mut Arc<Scene>| match is_first {
        true => Scene::compile(&source, files).map(|compiled| *scene = compiled),
        false => Arc::make_mut(scene).add_toml(&source, files),
    };
    call.shared.budget.off_the_clock(|| call.sim().build(build))
}

fn add(call: &mut Call) -> Read<()> {
    let table = Value::Table(call.arg("scene").table()?);
    let mut values = 0;
    check_plain(&table, &mut Vec::new(), &mut values).map_err(|flaw| flaw.to_string())?;
    // Reading is paid for by size, so it need not be by time.
    call.shared.budget.charge(values as f64)?;
    call.host().registry.borrow_mut().scripted_scene = true;
    call.shared.budget.off_the_clock(|| {
        let options = mlua::serde::DeserializeOptions::new().sort_keys(true).deny_recursive_tables(false);
        let reader = mlua::serde::Deserializer::new_with_options(table, options);
        let spec: SceneSpec = serde_path_to_error::deserialize(reader).map_err(|error| {
            let step = |segment: &serde_path_to_error::Segment| match segment {
                serde_path_to_error::Segment::Seq { index } => Step::Item(*index),
                other => Step::Key(other.to_string()),
            };
            let message = match error.inner() {
                mlua::Error::DeserializeError(message) => fault::reword_serde(message),
                other => other.to_string(),
            };
            Flaw { path: error.path().iter().map(step).collect(), message }.to_string()
        })?;
        let files = &mut *call.host().files.borrow_mut();
        Ok(call.sim().build(|scene| Arc::make_mut(scene).add(&spec, files)).map_err(|flaw| flaw.to_string())?)
    })
}

/// Refuses what serde would drop in silence, or never finish reading.
fn check_plain(value: &Value, path: &mut Vec<Step>, count: &mut usize) -> Result<(), Flaw> {
    let flaw = |path: &[Step], message: String| Err(Flaw { path: path.to_vec(), message });
    *count += 1;
    if let Err(why) = limits::at_most(*count, 6 * limits::BLOCKS, "values").and(limits::at_most(
        path.len(),
        8,
        "tables within tables",
    )) {
        return flaw(path, why);
    }
    let table = match value {
        Value::Table(table) => table,
        Value::String(text) if text.as_bytes().len() > limits::NAME_BYTES => {
            return flaw(path, "this string is too long".into());
        }
        Value::Boolean(_) | Value::Integer(_) | Value::Number(_) | Value::String(_) => return Ok(()),
        other => return flaw(path, format!("a scene is plain data, and cannot hold {}", mention(other))),
    };
    let (length, mut items) = (table.raw_len(), 0);
    for entry in table.pairs::<Value, Value>() {
        let (key, inner) = entry.or_else(|error| flaw(path, error.to_string()).map(|()| Default::default()))?;
        path.push(match (&key, length) {
            (Value::String(_), 0) => Step::Key(Arg::new(key, "key").name().unwrap_or_default()),
            (Value::Integer(index), _) if (1..=length as i64).contains(index) => Step::Item(*index as usize - 1),
            _ => return flaw(path, "this must be either a plain list or a table of named keys".into()),
        });
        check_plain(&inner, path, count)?;
        path.pop();
        items += 1;
    }
    if items < length { flaw(path, "this list has a hole".into()) } else { Ok(()) }
}
