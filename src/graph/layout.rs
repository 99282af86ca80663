//! Where every block stands now, indexed by its place on screen.

use std::sync::Arc;

use super::columns::{self, Columns, Entry};
use crate::lattice::{Cell, Column, Dir, Pose, column, depth};
use crate::scene::{Block, GROUND, NodeId, PartId, RoomId, Scene, Shape};

/// How a part stands. A moving part stands as it last stood.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stance {
    pub pose: Pose,
    pub layer: u8,
    pub present: bool,
    /// The held or moving part that this one moves with, or else the ground.
    pub loose: PartId,
    /// A part that an actor carries hides nothing, and covers only itself.
    pub carried: bool,
}

impl Stance {
    pub const STILL: Self = Self { pose: Pose::IDENTITY, layer: 0, present: true, loose: GROUND, carried: false };
}

pub struct Layout {
    scene: Arc<Scene>,
    stances: Vec<Stance>,
    /// For each room.
    columns: Vec<Columns>,
    /// The room that cells and places on screen refer to. It is the one shown, except within [`Self::in_room`].
    room: std::cell::Cell<RoomId>,
    pub(super) has_fences: bool,
    pub(super) has_ladders: bool,
    /// Ladders count as slopes.
    pub(super) has_slopes: bool,
    pub(super) has_carried_slopes: bool,
}

impl Layout {
    pub fn new(scene: Arc<Scene>, stances: Vec<Stance>) -> Self {
        let others: Vec<_> = scene.blocks.iter().filter(|block| !block.shape.is_boxy()).collect();
        let columns_of = |room| Columns::new(scene.blocks_of(room).filter_map(|index| entry(&scene, &stances, index)));
        Self {
            has_fences: others.iter().any(|block| block.shape.is_fence()),
            has_ladders: others.iter().any(|block| block.shape == Shape::Ladder),
            has_slopes: others.iter().any(|block| block.shape.is_solid() || block.shape == Shape::Ladder),
            has_carried_slopes: others
                .iter()
                .any(|block| block.shape.is_solid() && stances[block.part as PartId].carried),
            columns: (0..scene.rooms.len()).map(columns_of).collect(),
            room: Default::default(),
            scene: scene.clone(),
            stances,
        }
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    pub fn show(&mut self, room: RoomId) {
        self.room.set(room);
    }

    /// Whether a part is there, and in the room that is shown.
    pub fn is_shown(&self, part: PartId) -> bool {
        self.stances[part].present && self.scene.parts[part].room == self.room.get()
    }

    /// The same as [`Self::in_room`], for the room of a block.
    #[inline]
    pub fn in_room_of<T>(&self, block: usize, ask: impl FnOnce() -> T) -> T {
        self.in_room(self.scene.room_of_block(block), ask)
    }

    /// Answers a question about the cells of a room.
    #[inline]
    pub fn in_room<T>(&self, room: RoomId, ask: impl FnOnce() -> T) -> T {
        let shown = self.room.replace(room);
        let answer = ask();
        self.room.set(shown);
        answer
    }

    pub fn stance(&self, part: PartId) -> &Stance {
        &self.stances[part]
    }

    pub fn stances(&self) -> &[Stance] {
        &self.stances
    }

    pub fn place(&mut self, part: PartId, stance: Stance) {
        if (Stance { loose: stance.loose, ..self.stances[part] }) == stance {
            self.stances[part] = stance;
            return;
        }
        let (scene, room) = (self.scene.clone(), self.scene.parts[part].room);
        let entries = |layout: &Self| {
            let blocks = scene.parts[part].blocks.iter();
            let mut entries: Vec<_> =
                blocks.filter_map(|index| entry(&scene, &layout.stances, *index as usize)).collect();
            entries.sort_unstable_by_key(|(at, _)| at.to_array());
            entries
        };
        for group in entries(self).chunk_by(|a, b| a.0 == b.0) {
            self.columns[room].retain(group[0].0, |entry| scene.blocks[entry.block as usize].part as PartId != part);
        }
        self.stances[part] = stance;
        for group in entries(self).chunk_by(|a, b| a.0 == b.0) {
            let stack = self.columns[room].stack_mut(group[0].0);
            stack.extend(group.iter().map(|(_, entry)| *entry));
            columns::sort(stack);
        }
    }

    /// A block as it stands in the world.
    #[inline]
    pub fn block(&self, index: usize) -> Block {
        let block = &self.scene.blocks[index];
        match block.part as PartId {
            GROUND => *block,
            part => block.posed(&self.stances[part].pose),
        }
    }

    /// A node's block and up, as they stand in the world.
    #[inline]
    pub fn face(&self, node: NodeId) -> (Block, Dir) {
        let block = self.block(node.block());
        (block, self.stances[block.part as PartId].pose.dir(node.face()))
    }

    /// Where a walker on a node stands in the world.
    pub fn feet(&self, node: NodeId) -> glam::Vec3 {
        let (block, up) = self.face(node);
        block.footing(up).0
    }

    pub fn layer(&self, block: usize) -> u8 {
        let block = &self.scene.blocks[block];
        block.layer.unwrap_or(self.stances[block.part as PartId].layer)
    }

    /// The node on the face of a block that points along `up` in the world.
    #[inline]
    pub fn node(&self, block: usize, up: Dir) -> NodeId {
        match self.scene.blocks[block].part as PartId {
            GROUND => NodeId::new(block, up),
            part => NodeId::new(block, self.stances[part].pose.local_dir(up)),
        }
    }

    /// Whether one can stand on a node now.
    pub fn exists(&self, node: NodeId) -> bool {
        let (block, up) = self.face(node);
        self.stances[block.part as PartId].present
            && block.has_node(up)
            && self.in_room_of(node.block(), || self.is_open(&block, up))
    }

    #[inline]
    pub(super) fn is_open(&self, block: &Block, up: Dir) -> bool {
        let covers = |entry: &Entry| {
            entry.solid && (!entry.carried || self.scene.blocks[entry.block as usize].part == block.part)
        };
        !block.headroom(up).into_iter().flatten().any(|cell| self.entries_at(cell).any(covers))
    }

    /// Every node that exists now in the room that is shown.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.nodes_of(self.room.get())
    }

    pub fn nodes_of(&self, room: RoomId) -> impl Iterator<Item = NodeId> {
        let faces = |block| Dir::ALL.map(|face| NodeId::new(block, face));
        self.scene.blocks_of(room).flat_map(faces).filter(|node| self.exists(*node))
    }

    /// Whether two nodes are both at rest, or both on the same moving part.
    #[inline]
    pub fn move_together(&self, a: NodeId, b: NodeId) -> bool {
        self.loose(a) == self.loose(b)
    }

    pub(super) fn loose(&self, node: NodeId) -> PartId {
        self.stances[self.scene.part_of(node)].loose
    }

    /// Whether a solid that no actor carries fills a cell.
    pub fn is_solid(&self, cell: Cell) -> bool {
        self.entries_at(cell).any(|entry| entry.solid && !entry.carried)
    }

    /// The blocks in a cell of the world, but for ornaments.
    pub fn blocks_at(&self, cell: Cell) -> impl Iterator<Item = usize> {
        self.entries_at(cell).map(|entry| entry.block as usize)
    }

    pub(super) fn blocks_in(&self, at: Column) -> impl Iterator<Item = usize> {
        self.stack(at).iter().map(|entry| entry.block as usize)
    }

    #[inline]
    pub(super) fn stack(&self, at: Column) -> &[Entry] {
        self.columns[self.room.get()].stack(at)
    }

    pub(super) fn stacks(&self) -> impl Iterator<Item = &[Entry]> {
        self.columns[self.room.get()].stacks()
    }

    #[inline]
    pub(super) fn entries_at(&self, cell: Cell) -> impl Iterator<Item = &Entry> {
        let (mut rest, wanted) = (self.stack(column(cell)), depth(cell));
        std::iter::from_fn(move || {
            // Each layer is sorted by depth, so a long column is searched layer by layer.
            while let [first, others @ ..] = rest {
                if first.depth == wanted {
                    rest = others;
                    return Some(first);
                }
                let stop = (first.layer, if first.depth > wanted { wanted } else { i32::MIN });
                rest = &others[others.partition_point(|entry| entry.rank() > stop)..];
            }
            None
        })
    }
}

#[inline]
fn entry(scene: &Scene, stances: &[Stance], index: usize) -> Option<(Column, Entry)> {
    let block = &scene.blocks[index];
    let stance = &stances[block.part as PartId];
    if !stance.present || matches!(block.shape, Shape::Ornament(_)) {
        return None;
    }
    let cell = if block.part as PartId == GROUND { block.cell } else { stance.pose.cell(block.cell) };
    let (layer, solid) = (block.layer.unwrap_or(stance.layer), block.shape.is_solid());
    Some((column(cell), Entry { layer, depth: depth(cell), block: index as u32, solid, carried: stance.carried }))
}
