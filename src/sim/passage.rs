//! Who stands where, and the ways that this leaves open to an actor.

use std::ops::Range;

use smallvec::SmallVec;

use super::{ActorState, Sim, World};
use crate::graph::{Graph, Layout};
use crate::maps::FxHashMap;
use crate::scene::NodeId;

/// Who is on each node, made when first needed.
#[derive(Default)]
pub(super) struct Occupancy {
    on: FxHashMap<NodeId, SmallVec<[usize; 2]>>,
    known: bool,
}

impl Occupancy {
    pub fn forget(&mut self) {
        self.known = false;
    }

    pub fn add(&mut self, node: NodeId, actor: usize) {
        self.on.entry(node).or_default().push(actor);
    }

    fn learn(&mut self, actors: &[ActorState]) {
        if !std::mem::replace(&mut self.known, true) {
            self.on.clear();
            for (index, actor) in actors.iter().enumerate() {
                actor.occupied().for_each(|node| self.add(node, index));
            }
        }
    }

    fn at(&self, node: NodeId) -> &[usize] {
        self.on.get(&node).map_or(&[], |actors| actors)
    }
}

/// Where one actor may set foot.
struct Passage<'a> {
    world: &'a World,
    occupancy: &'a Occupancy,
    actor: usize,
    from: NodeId,
    /// The blocks of the actor's room.
    room: Range<usize>,
    /// Whether to count on roaming actors getting out of the way.
    hopeful: bool,
}

impl Passage<'_> {
    /// Whether a node is in the actor's room, and has room for it.
    fn is_open(&self, layout: &Layout, node: NodeId) -> bool {
        let (actors, me) = (&self.world.actors, &self.world.actors[self.actor]);
        let blocks =
            |other: &usize| *other != self.actor && actors[*other].solid && !(self.hopeful && actors[*other].roams);
        if !self.room.contains(&node.block()) || me.solid && self.occupancy.at(node).iter().any(blocks) {
            return false;
        }
        let Some(load) = me.carries else { return true };
        let scene = &self.world.scene;
        let ((here, up), (there, new_up)) = (layout.face(self.from), layout.face(node));
        let in_the_way = |index: usize| {
            let block = &scene.blocks[index];
            block.shape.is_solid() && !scene.is_within(block.part as usize, load)
        };
        let mut cells =
            scene.parts[load].blocks.iter().map(|b| layout.block(*b as usize)).filter(|b| b.shape.is_solid());
        new_up == up
            && there.is_flat(up)
            && !layout.stance(there.part as usize).carried
            && !layout.in_room_of(node.block(), || {
                cells.any(|block| layout.blocks_at(block.cell + there.cell - here.cell).any(in_the_way))
            })
    }
}

impl Sim {
    pub fn actors_on(&mut self, node: NodeId) -> SmallVec<[usize; 2]> {
        self.occupancy.learn(&self.state.actors);
        let mut actors = SmallVec::from_slice(self.occupancy.at(node));
        actors.sort_unstable();
        actors
    }

    /// The actors that stand on a part or one nested in it, or are stepping on or off it.
    pub fn riders(&self, part: usize) -> Vec<usize> {
        let scene = &self.world.scene;
        let rides =
            |actor: &usize| self.state.actors[*actor].occupied().any(|node| scene.is_within(scene.part_of(node), part));
        (0..self.state.actors.len()).filter(rides).collect()
    }

    /// Whether a node exists and has room for an actor. In another room, that is found out on arrival.
    pub fn is_open_to(&mut self, actor: usize, node: NodeId) -> bool {
        if !self.is_in_room_of(actor, node) {
            return self.world.actors[actor].carries.is_none();
        }
        self.with_passage(actor, false, |graph, passage| {
            graph.layout().exists(node) && passage.is_open(graph.layout(), node)
        })
    }

    fn with_passage<T>(&mut self, actor: usize, hopeful: bool, act: impl FnOnce(&mut Graph, &Passage) -> T) -> T {
        self.update_graph();
        self.occupancy.learn(&self.state.actors);
        let from = self.state.actors[actor].node;
        let room = self.world.scene.blocks_of(self.world.scene.room_of(from));
        let passage = Passage { world: &self.world, occupancy: &self.occupancy, actor, from, room, hopeful };
        act(self.graph.as_mut().expect("updating makes the graph"), &passage)
    }

    /// Where an actor will be when its step ends.
    pub fn footing(&self, actor: usize) -> NodeId {
        let now = &self.state.actors[actor];
        now.stride.map_or(now.node, |stride| stride.to)
    }

    /// Who would be pushed by an actor that tried to step onto a node.
    pub fn pushed_at(&mut self, actor: usize, node: NodeId) -> Option<usize> {
        let there = self.actors_on(node);
        let (actors, now) = (&self.world.actors, &self.state.actors);
        let is_pushed = |other: &usize| {
            *other != actor && actors[*other].is_pushable && actors[*other].solid && now[*other].node == node
        };
        there.into_iter().find(is_pushed).filter(|_| actors[actor].solid && self.is_in_room_of(actor, node))
    }

    /// Where those stand who can be pushed in the present room.
    pub fn pushable_nodes(&self) -> Vec<NodeId> {
        let actors = self.world.actors.iter().zip(&self.state.actors);
        actors
            .filter(|(actor, now)| actor.is_pushable && self.has_node_here(now.node))
            .map(|(_, now)| now.node)
            .collect()
    }

    /// An actor's way round the others, or else through those that roam. It may end on one that can be pushed.
    /// A way to another room goes as far as the first node beyond a door.
    pub fn way(&mut self, actor: usize, to: NodeId) -> Option<Vec<NodeId>> {
        if self.is_changing_rooms(actor) {
            return None;
        } else if self.is_in_room_of(actor, to) {
            let is_pushed = self.pushed_at(actor, to).is_some();
            return self.way_in_room(actor, to, is_pushed);
        }
        let doors = self.world.doors_toward(self.world.scene.room_of(self.footing(actor)), to);
        let can_leave = self.world.actors[actor].carries.is_none();
        doors.into_iter().filter_map(|beyond| self.way_in_room(actor, beyond, can_leave)).min_by_key(Vec::len)
    }

    fn way_in_room(&mut self, actor: usize, to: NodeId, is_end_open: bool) -> Option<Vec<NodeId>> {
        let (from, open_end) = (self.footing(actor), is_end_open.then_some(to));
        let tries = if self.world.actors.iter().any(|other| other.roams) { &[false, true][..] } else { &[false] };
        tries.iter().find_map(|hopeful| {
            self.with_passage(actor, *hopeful, |graph, passage| {
                graph.path(from, to, |l, n| passage.is_open(l, n) || Some(n) == open_end)
            })
        })
    }

    /// The nodes of its room that an actor could walk to, nearest first, and then the first beyond each door.
    pub fn reach(&mut self, actor: usize, hopeful: bool) -> Vec<NodeId> {
        let from = self.footing(actor);
        if self.is_changing_rooms(actor) {
            return vec![from];
        }
        let mut nodes =
            self.with_passage(actor, hopeful, |graph, passage| graph.reachable(from, |l, n| passage.is_open(l, n)));
        let doors: Vec<_> = self.world.doors().filter(|(near, _)| self.is_in_room_of(actor, *near)).collect();
        for (near, far) in doors {
            let is_new = nodes.contains(&near) && !nodes.contains(&far);
            if is_new && self.is_open_to(actor, far) && self.graph().link(near, far).is_some() {
                nodes.push(far);
            }
        }
        nodes
    }

    /// A node itself or, if a solid actor is there, the nearest free one.
    pub fn free_near(&mut self, actor: usize, node: NodeId) -> NodeId {
        if !self.is_in_room_of(actor, node) {
            return node;
        }
        self.with_passage(actor, false, |graph, passage| {
            if passage.is_open(graph.layout(), node) {
                return node;
            }
            let around = graph.reachable(node, |_, other| passage.room.contains(&other.block()));
            around.into_iter().find(|other| passage.is_open(graph.layout(), *other)).unwrap_or(node)
        })
    }
}
