//! `graph`: links and cuts of the level's own, and queries.

use std::time::Duration;

use super::{Api, Call, node_handle};
use crate::fault::Fault;
use crate::graph::{Edit, Graph, Layout, Travel};
use crate::scene::NodeId;
use crate::script::args::Read;
use crate::script::host::Phase::{Loading, Rule};
use crate::script::host::Subject;
use crate::script::raw;
use crate::sim::{Entrance, Kind};

pub(super) fn register(api: &mut Api) -> Read<()> {
    api.add("graph.link", Loading, |call| edit(call, false, &["when", "one_way", "cost", "travel", "entrances"]))?;
    api.add("graph.cut", Loading, |call| edit(call, true, &["when", "one_way"]))?;
    api.add("graph.path", Rule, |call| {
        let (from, to) = (call.node("from")?, call.node("to")?);
        let path = search(call, from, |graph| match graph.layout().scene().has_rooms() {
            true => graph.path(from, to, within_room_of(graph, from)),
            // A level of one room is spared the test for each node.
            false => graph.path(from, to, |_, _| true),
        });
        path.map(|path| list(call, &[&[from], &path])).transpose()
    })?;
    api.add("graph.reachable", Rule, |call| {
        let from = call.node("from")?;
        list(call, &[&search(call, from, |graph| graph.reachable(from, within_room_of(graph, from)))])
    })
}

fn within_room_of(graph: &Graph, node: NodeId) -> impl Fn(&Layout, NodeId) -> bool + use<> {
    let scene = graph.layout().scene();
    let blocks = scene.blocks_of(scene.room_of(node));
    move |_, other| blocks.contains(&other.block())
}

/// Searches from a node, if it exists. Deriving a large level's links is not held against its script.
fn search<T: Default>(call: &Call, from: NodeId, search: impl FnOnce(&mut Graph) -> T) -> T {
    call.host().touch_room_of(node_handle(from));
    let mut sim = call.settled_sim();
    let blocks = sim.world().scene.blocks.len() as u32;
    call.shared.budget.grant(Duration::from_micros(4) * blocks);
    Some(sim.graph()).filter(|graph| graph.layout().exists(from)).map(search).unwrap_or_default()
}

fn list(call: &Call, runs: &[&[NodeId]]) -> Read<mlua::Table> {
    call.shared.budget.charge(0.0)?;
    let length = runs.iter().map(|run| run.len()).sum();
    Ok(raw::handle_list(call.lua, length, &mut runs.iter().flat_map(|run| run.iter().copied().map(node_handle)))?)
}

fn edit(call: &mut Call, cut: bool, keys: &[&str]) -> Read<()> {
    let (a, b) = (call.node("a")?, call.node("b")?);
    if a == b {
        return Err(Fault::new("both ends are the same node"));
    }
    let options = call.arg("options").options(keys)?;
    let cost = options.get("cost").maybe(|cost| cost.within(0.0, 1e9))?.unwrap_or(1.0);
    let ways = [("walk", Travel::Walk), ("jump", Travel::Jump), ("fade", Travel::Fade)];
    let travel = options.get("travel").maybe(|travel| travel.keyword(&ways))?.unwrap_or_default();
    let edit =
        call.sim().add_edit(Edit { a, b, cut, one_way: options.get("one_way").flag_or(false)?, cost, travel })?;
    let props = options.get("entrances").maybe(|list| list.list(2, |prop| prop.handle(Kind::Figure)))?;
    let entrances = props.into_iter().flatten().zip([(a, b), (b, a)]);
    call.sim().declare().entrances.extend(entrances.map(|(figure, (from, to))| Entrance { figure, from, to }));
    options.get("when").maybe(|rule| call.rule(Subject::Edit(edit), rule))?;
    Ok(())
}
