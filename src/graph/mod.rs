//! Nodes, the link rule, and search.
//!
//! Links are derived when they are first asked for, and forgotten around a part that has moved.

mod columns;
mod known;
mod layout;
mod patch;
mod pick;
mod reading;
mod rule;
mod seams;
mod search;
mod sight;

use std::sync::Arc;

use smallvec::SmallVec;

pub use layout::{Layout, Stance};
pub use patch::Patch;
pub use pick::Hit;
pub use seams::{Seam, Surface};

use crate::lattice::{Column, Dir, column};
use crate::maps::{FxHashMap, FxHashSet};
use crate::scene::{GROUND, NodeId, PartId, Port, RoomId, Scene};
use known::Known;
use rule::Derived;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum LinkKind {
    Flat,
    Illusion,
    Script,
}

impl LinkKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Flat => "flat",
            Self::Illusion => "illusion",
            Self::Script => "script",
        }
    }
}

/// A way from one node to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub to: NodeId,
    pub kind: LinkKind,
    /// Where a derived link leaves the first node and enters the second.
    pub ports: Option<(Port, Port)>,
    /// The script's edit that made it.
    pub edit: Option<usize>,
}

/// A link that a script adds, or a derived one that it cuts.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub a: NodeId,
    pub b: NodeId,
    pub cut: bool,
    pub one_way: bool,
    pub cost: f64,
    pub travel: Travel,
}

/// How a walker is seen to go along a script's link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Travel {
    #[default]
    Walk,
    Jump,
    Fade,
}

impl Edit {
    fn other_end(&self, node: NodeId) -> NodeId {
        if node == self.a { self.b } else { self.a }
    }
}

/// How many columns away a block can affect a node's links, unless they have looked far.
const REACH: i32 = 3;

pub struct Graph {
    layout: Layout,
    edits: Vec<Edit>,
    active: Vec<bool>,
    edits_at: FxHashMap<NodeId, SmallVec<[usize; 2]>>,
    /// Whether any link costs more or less than a step.
    weighted: bool,
    known: Known,
    /// For each part placed since `known` was last used, how it stood then.
    moved: FxHashMap<PartId, Stance>,
    trail: search::Trail,
}

impl Graph {
    /// A graph with one stance for each part, and every edit inactive.
    pub fn new(scene: Arc<Scene>, stances: Vec<Stance>, edits: Vec<Edit>) -> Self {
        let mut graph = Self {
            known: Known::new(scene.blocks.len()),
            trail: search::Trail::default(),
            layout: Layout::new(scene, stances),
            active: Vec::new(),
            edits: Vec::new(),
            edits_at: FxHashMap::default(),
            weighted: false,
            moved: FxHashMap::default(),
        };
        edits.into_iter().for_each(|edit| graph.add_edit(edit));
        graph
    }

    /// Adds an edit, inactive.
    pub fn add_edit(&mut self, edit: Edit) {
        for end in [edit.a, edit.b] {
            self.edits_at.entry(end).or_default().push(self.edits.len());
        }
        self.weighted |= edit.cost != 1.0;
        self.edits.push(edit);
        self.active.push(false);
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn show(&mut self, room: RoomId) {
        self.layout.show(room);
    }

    /// Makes a part stand as given.
    pub fn place(&mut self, part: PartId, stance: Stance) {
        let old = self.layout.stance(part);
        if *old != stance {
            self.moved.entry(part).or_insert(*old);
            self.layout.place(part, stance);
        }
    }

    pub fn activate(&mut self, edit: usize, active: bool) {
        if std::mem::replace(&mut self.active[edit], active) != active {
            self.known.forget(self.edits[edit].a);
            self.known.forget(self.edits[edit].b);
        }
    }

    /// The links that leave a node, derived afresh.
    pub fn links(&self, node: NodeId) -> SmallVec<[Link; 4]> {
        self.derive(node).links
    }

    fn derive(&self, node: NodeId) -> Derived {
        let mut derived = self.layout.derive(node);
        let Some(edits) = self.edits_at.get(&node).filter(|_| self.layout.exists(node)) else {
            return derived;
        };
        let links = &mut derived.links;
        for &index in edits.iter().filter(|index| self.active[**index]) {
            let edit = &self.edits[index];
            let to = edit.other_end(node);
            if edit.one_way && node != edit.a {
                continue;
            } else if edit.cut {
                links.retain(|link| link.to != to || link.kind == LinkKind::Script);
            } else if self.can_span(node, to) {
                links.push(Link { to, kind: LinkKind::Script, ports: None, edit: Some(index) });
            }
        }
        derived
    }

    /// Whether a script's link holds between its ends. One into another room does not depend on what is there.
    fn can_span(&self, from: NodeId, to: NodeId) -> bool {
        let scene = self.layout.scene();
        if scene.room_of(from) == scene.room_of(to) {
            self.layout.exists(to) && self.layout.move_together(from, to)
        } else {
            self.layout.loose(from) == GROUND
        }
    }

    /// The cheapest link from one node to another.
    pub fn link(&self, from: NodeId, to: NodeId) -> Option<Link> {
        let links = self.links(from).into_iter().filter(|link| link.to == to);
        links.min_by(|a, b| self.cost(a).total_cmp(&self.cost(b)))
    }

    /// Every link of the room that is shown, once: a two-way link within it is given from its lower node.
    pub fn all_links(&self) -> impl Iterator<Item = (NodeId, Link, bool)> {
        let ends = |node: NodeId| self.links(node).into_iter().map(move |link| (node, link.to, link.kind));
        // Only an edit can make a link one-way.
        let edited: FxHashSet<_> = self.edits_at.keys().copied().flat_map(ends).collect();
        self.layout.nodes().flat_map(move |node| {
            let (mut links, mut seen) = (self.links(node), FxHashSet::default());
            links.retain(|link| seen.insert((link.to, link.kind)));
            let is_one_way = |link: &Link| {
                [node, link.to].iter().all(|end| self.edits_at.contains_key(end))
                    && !edited.contains(&(link.to, node, link.kind))
            };
            let room_of = |node| self.layout.scene().room_of(node);
            let judged = links.into_iter().map(|link| (node, link, is_one_way(&link)));
            judged
                .filter(|(_, link, one_way)| *one_way || node < link.to || room_of(node) != room_of(link.to))
                .collect::<SmallVec<[_; 4]>>()
        })
    }

    /// The direction in which a link leaves its node.
    pub fn heading(&self, from: NodeId, link: &Link) -> Dir {
        link.ports.map_or_else(
            || {
                let way = self.layout.feet(link.to) - self.layout.feet(from);
                Dir::along((way.reject_from(self.layout.face(from).1.vector().as_vec3()) * 4.0).as_ivec3())
            },
            |(exit, _)| exit.out,
        )
    }

    fn cost(&self, link: &Link) -> f64 {
        link.edit.map_or(1.0, |edit| self.edits[edit].cost)
    }

    /// Forgets the links that the moves since the last search can have changed.
    fn catch_up(&mut self) {
        let scene = self.layout.scene().clone();
        let mut moved = std::mem::take(&mut self.moved);
        moved.retain(|part, old| old != self.layout.stance(*part));
        if moved.is_empty() {
            return;
        }
        let blocks = || moved.keys().flat_map(|part| &scene.parts[*part].blocks);
        if moved.keys().map(|part| scene.parts[*part].blocks.len()).sum::<usize>() * 64 > scene.blocks.len() {
            self.known = Known::new(scene.blocks.len());
            return;
        }
        for node in std::mem::take(&mut self.known.looked_far) {
            self.known.forget(node);
        }
        let mut own: Vec<usize> = blocks().map(|index| *index as usize).collect();
        own.sort_unstable();
        let mut near = own.clone();
        for in_a_room in own.chunk_by(|a, b| scene.room_of_block(*a) == scene.room_of_block(*b)) {
            let columns = |index: &usize| {
                let (cell, part) = (scene.blocks[*index].cell, scene.blocks[*index].part as PartId);
                [&moved[&part], self.layout.stance(part)].map(|stance| column(stance.pose.cell(cell)))
            };
            let columns = around(in_a_room.iter().flat_map(columns).collect());
            self.layout.in_room_of(in_a_room[0], || near.extend(columns.flat_map(|at| self.layout.blocks_in(at))));
        }
        for node in near.into_iter().flat_map(|b| Dir::ALL.map(|f| NodeId::new(b, f))) {
            self.known.forget(node);
            // A script's link depends on its far end too.
            for edit in self.edits_at.get(&node).into_iter().flatten() {
                self.known.forget(self.edits[*edit].other_end(node));
            }
        }
    }
}

/// The hexagons of columns within [`REACH`] of some, with each column once.
fn around(mut centres: Vec<Column>) -> impl Iterator<Item = Column> {
    centres.sort_unstable_by_key(Column::to_array);
    centres.dedup();
    let row =
        |centre: &Column, a: i32| (centre.x + a, centre.y + (a - REACH).max(-REACH), centre.y + (a + REACH).min(REACH));
    let mut rows: Vec<_> = (-REACH..=REACH).flat_map(|a| centres.iter().map(move |centre| row(centre, a))).collect();
    rows.sort();
    rows.dedup_by(|next, kept| {
        let overlaps = next.0 == kept.0 && next.1 <= kept.2;
        if overlaps {
            kept.2 = kept.2.max(next.2);
        }
        overlaps
    });
    rows.into_iter().flat_map(|(x, first, last)| (first..=last).map(move |y| Column::new(x, y)))
}
