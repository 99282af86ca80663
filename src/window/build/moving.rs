//! Moving, turning, mirroring, copying and pasting the chosen blocks.

use std::collections::{BTreeMap, BTreeSet};

use super::selection::{self, Blocks};
use super::{BlockName, Builder, Edits, Tool, name_of};
use crate::lattice::{Cell, Pose};
use crate::scene::edit::{Copied, Edit, Region, Span};
use crate::scene::{GROUND, PartId, RoomId, Scene};
use crate::sim::Sim;

/// Copied blocks, as they stood in the world but with their lowest corner at the origin.
#[derive(Default)]
pub(super) struct Clipboard {
    entries: Copied,
    /// Each block, and whether it is solid.
    blocks: Vec<(BlockName, bool)>,
    pub outline: Vec<Span>,
}

/// The name that a block has once it has moved. A cube faces the same way wherever it goes.
fn moved_name((part, cell, (shape, facing)): BlockName, by: &Pose) -> BlockName {
    let facing = if shape == "cube" { facing } else { by.dir(facing) };
    (part, by.cell(cell), (shape, facing))
}

fn moves_whole(scene: &Scene, blocks: &Blocks, part: PartId) -> bool {
    let own = &scene.parts[part].blocks;
    !scene.is_ground(part) && !own.is_empty() && own.iter().all(|index| blocks.contains(&(*index as usize)))
}

fn parts_of(scene: &Scene, blocks: &Blocks) -> BTreeSet<PartId> {
    blocks.iter().map(|index| scene.blocks[*index].part as PartId).collect()
}

fn regions_in(scene: &Scene, blocks: &Blocks, part: PartId) -> Vec<Region> {
    let own = blocks.iter().copied().filter(|index| scene.blocks[*index].part as PartId == part);
    selection::regions(scene, &own.collect())
}

/// Refuses to put a solid block where its part has one that stays, since that one would be lost.
fn must_be_free(scene: &Scene, room: RoomId, (part, cell): (PartId, Cell), leaving: &Blocks) -> Result<(), String> {
    let is_in_the_way = |index: usize| {
        let block = &scene.blocks[index];
        block.part as PartId == part && block.shape.is_solid() && !leaving.contains(&index)
    };
    match scene.blocks_at(room, cell).any(is_in_the_way) {
        true => Err(format!("the block at {cell} is in the way")),
        false => Ok(()),
    }
}

fn box_in_the_world(sim: &Sim, blocks: &Blocks) -> Result<Span, String> {
    let cells = blocks.iter().map(|index| sim.settled_graph().layout().block(*index).cell);
    Span::around(cells).ok_or_else(|| "this part has no blocks yet".into())
}

impl Builder {
    /// Moves blocks in the world, with their marks and pivots, and the selection along with them.
    pub(super) fn move_blocks(&mut self, sim: &Sim, blocks: &Blocks, by: &Pose) -> Edits {
        let (scene, room) = (&sim.world().scene, sim.state().room);
        let as_written = |part: PartId| {
            // A part that moves whole takes its pivot along, so its own turn does not count.
            let frame = scene.lineage(part).find(|outer| !moves_whole(scene, blocks, *outer)).unwrap_or(GROUND);
            let pose = sim.settled_graph().layout().stance(frame).pose;
            (part, pose.inverse().after(&by.after(&pose)))
        };
        let moves: BTreeMap<_, _> = parts_of(scene, blocks).into_iter().map(as_written).collect();
        for block in blocks.iter().map(|index| &scene.blocks[*index]).filter(|block| block.shape.is_solid()) {
            let part = block.part as PartId;
            must_be_free(scene, room, (part, moves[&part].cell(block.cell)), blocks)?;
        }
        let mut edits = Vec::new();
        for (&part, &by) in &moves {
            edits.push(Edit::Move(regions_in(scene, blocks, part), by));
            edits
                .extend(moves_whole(scene, blocks, part).then(|| Edit::MovePivot(scene.written_name(part).into(), by)));
        }
        for (name, node) in scene.marks.entries().filter(|(_, node)| blocks.contains(&node.block())) {
            edits.push(Edit::MoveMark(scene.local(room, name).into(), moves[&scene.part_of(*node)]));
        }
        let moved = |index: &usize| moved_name(name_of(scene, *index), &moves[&(scene.blocks[*index].part as PartId)]);
        // A part that is moved as the chosen part stays that, and no selection.
        if !self.selection.is_empty() || self.tool == Tool::Join {
            self.selection = blocks.iter().map(moved).collect();
        }
        Ok(edits)
    }

    /// Turns or mirrors the chosen blocks about their middle.
    pub(super) fn turn_in_place(&mut self, sim: &Sim, turn: &Pose) -> Edits {
        let blocks = self.chosen(sim)?;
        let (scene, pose) = (&sim.world().scene, |part| sim.settled_graph().layout().stance(part).pose);
        let is_posed =
            |part: &PartId| moves_whole(scene, &blocks, *part) && pose(*part) != pose(scene.parts[*part].parent);
        if let Some(part) = parts_of(scene, &blocks).into_iter().find(is_posed) {
            return Err(format!(
                "bring “{}” to its stop 0 first, where it stands as it is written",
                scene.written_name(part)
            ));
        }
        let before = box_in_the_world(sim, &blocks)?;
        let after = before.moved(turn);
        // Half a cell is rounded toward zero, so that the next turn makes up for it and four come back to the start.
        let low = before.low + ((before.high - before.low) - (after.high - after.low)) / 2;
        self.move_blocks(sim, &blocks, &Pose::shifted(low - after.low).after(turn))
    }

    pub(super) fn copy(&mut self, sim: &Sim) -> Result<(), String> {
        let (scene, blocks, mut clipboard) = (&sim.world().scene, self.chosen(sim)?, Clipboard::default());
        let to_origin = Pose::shifted(-box_in_the_world(sim, &blocks)?.low);
        let move_of = |part| to_origin.after(&sim.settled_graph().layout().stance(part).pose);
        for part in parts_of(scene, &blocks) {
            clipboard.entries.add(&self.source.text, &regions_in(scene, &blocks, part), &move_of(part))?;
        }
        for (index, block) in blocks.iter().map(|index| (*index, &scene.blocks[*index])) {
            let name = moved_name(name_of(scene, index), &move_of(block.part as PartId));
            clipboard.blocks.push((name, block.shape.is_solid()));
        }
        clipboard.outline = Span::cover(clipboard.blocks.iter().map(|((_, cell, _), _)| *cell));
        self.clipboard = Some(clipboard);
        Ok(())
    }

    /// Puts the copy into the chosen part, with its lowest corner at a cell of the world, and selects it.
    pub(super) fn paste(&mut self, sim: &Sim, corner: Cell) -> Edits {
        let Some(clipboard) = &self.clipboard else { return Ok(Vec::new()) };
        let (scene, room) = (&sim.world().scene, sim.state().room);
        let part = self.chosen_part(sim).unwrap_or(scene.rooms[room].ground);
        let by = sim.settled_graph().layout().stance(part).pose.inverse().after(&Pose::shifted(corner));
        let mut pasted = Vec::new();
        for ((_, cell, shape), is_solid) in clipboard.blocks.iter().cloned() {
            if is_solid {
                must_be_free(scene, room, (part, by.cell(cell)), &Blocks::new())?;
            }
            pasted.push(moved_name((self.part.clone(), cell, shape), &by));
        }
        self.selection = pasted;
        self.tool = Tool::Select;
        Ok(vec![Edit::Paste(clipboard.entries.clone(), self.part.clone(), by)])
    }
}
