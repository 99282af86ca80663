//! Who stands where, and the ways that this leaves open to an actor.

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
    /// Whether to count on roaming actors getting out of the way.
    hopeful: bool,
}

impl Passage<'_> {
    fn is_open(&self, layout: &Layout, node: NodeId) -> bool {
        let (actors, me) = (&self.world.actors, &self.world.actors[self.actor]);
        let blocks =
            |other: &usize| *other != self.actor && actors[*other].solid && !(self.hopeful && actors[*other].roams);
        if me.solid && self.occupancy.at(node).iter().any(blocks) {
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
            && !cells.any(|block| layout.blocks_at(block.cell + there.cell - here.cell).any(in_the_way))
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

    /// Whether a node exists and has room for an actor.
    pub fn is_open_to(&mut self, actor: usize, node: NodeId) -> bool {
        self.with_passage(actor, false, |graph, passage| {
            graph.layout().exists(node) && passage.is_open(graph.layout(), node)
        })
    }

    fn with_passage<T>(&mut self, actor: usize, hopeful: bool, act: impl FnOnce(&mut Graph, &Passage) -> T) -> T {
        self.update_graph();
        self.occupancy.learn(&self.state.actors);
        let from = self.state.actors[actor].node;
        let passage = Passage { world: &self.world, occupancy: &self.occupancy, actor, from, hopeful };
        act(self.graph.as_mut().expect("updating makes the graph"), &passage)
    }

    /// Where an actor will be when its step ends.
    pub fn footing(&self, actor: usize) -> NodeId {
        let now = &self.state.actors[actor];
        now.stride.map_or(now.node, |stride| stride.to)
    }

    /// An actor's way round the others, or else through those that roam.
    pub fn way(&mut self, actor: usize, to: NodeId) -> Option<Vec<NodeId>> {
        let from = self.footing(actor);
        let tries = if self.world.actors.iter().any(|other| other.roams) { &[false, true][..] } else { &[false] };
        tries.iter().find_map(|hopeful| {
            self.with_passage(actor, *hopeful, |graph, passage| graph.path(from, to, |l, n| passage.is_open(l, n)))
        })
    }

    /// The nodes that an actor could walk to, nearest first.
    pub fn reach(&mut self, actor: usize, hopeful: bool) -> Vec<NodeId> {
        let from = self.footing(actor);
        self.with_passage(actor, hopeful, |graph, passage| graph.reachable(from, |l, n| passage.is_open(l, n)))
    }

    /// A node itself or, if a solid actor is there, the nearest free one.
    pub fn free_near(&mut self, actor: usize, node: NodeId) -> NodeId {
        self.with_passage(actor, false, |graph, passage| {
            if passage.is_open(graph.layout(), node) {
                return node;
            }
            let around = graph.reachable(node, |_, _| true);
            around.into_iter().find(|other| passage.is_open(graph.layout(), *other)).unwrap_or(node)
        })
    }
}
