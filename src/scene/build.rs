//! Turning what was written into blocks, parts and marks.

use glam::IVec3;

use super::format::{BlockSpec, PartSpec};
use super::{Block, Flaw, NO_ROOM, Paint, Part, PartId, Role, RoomId, Scene, SceneSpec, Shape};
use crate::fault;
use crate::lattice::{Cell, Dir};
use crate::limits;
use crate::pack::Files;

impl Scene {
    /// Adds to a room. A block replaces an earlier one of its kind in the same cell and part.
    pub fn add(&mut self, room: RoomId, spec: &SceneSpec, files: &mut Files) -> Result<(), Flaw> {
        if room == NO_ROOM && self.has_rooms() && (spec.blocks.len() + spec.parts.len() + spec.marks.len()) > 0 {
            return Err(Flaw::at(
                &[],
                "this level has rooms, so blocks, parts and marks belong in a room's function".into(),
            ));
        }
        let backdrop = spec.backdrop.as_ref().map(|file| self.load_backdrop(file, files));
        let backdrop = backdrop.transpose().map_err(|why| Flaw::at(&["backdrop"], why))?;
        let scenery = &mut self.rooms[room].scenery;
        if let Some(palette) = &spec.palette {
            scenery.palette = palette.0.clone();
        }
        scenery.water = spec.water.map(|height| height.0 as f32).or(scenery.water);
        scenery.backdrop = backdrop.or(scenery.backdrop.take());
        for (name, model) in &spec.models {
            self.add_model(room, name, model, files).map_err(|why| Flaw::at(&["models", name], why))?;
        }
        self.add_blocks(self.rooms[room].ground, &spec.blocks, &["blocks"])?;
        for (name, part) in &spec.parts {
            let id = self.add_part(room, name, part, spec, 1)?;
            self.add_blocks(id, &part.blocks, &["parts", name, "blocks"])?;
        }
        for (name, mark) in &spec.marks {
            let flaw = |why| Flaw::at(&["marks", name], format!("mark `{name}`: {why}"));
            let node = limits::name(name).and_then(|()| self.node_in(room, &mark.0)).map_err(flaw)?;
            let index = self.marks.add(&self.qualified(room, name), node).map_err(flaw)?;
            self.marked.entry(node).or_insert(index);
        }
        Ok(())
    }

    /// Adds a part, after its parent, unless the scene has it already.
    fn add_part(
        &mut self,
        room: RoomId,
        name: &str,
        part: &PartSpec,
        all: &SceneSpec,
        depth: usize,
    ) -> Result<PartId, Flaw> {
        let flaw = |key: &str, why: String| Flaw::at(&["parts", name, key], why);
        let too_deep = || {
            let limit = limits::NESTING;
            flaw("parent", format!("part `{name}` is its own ancestor, or nested more than {limit} deep"))
        };
        limits::name(name).map_err(|why| flaw("", why))?;
        let known = self.own_part(room, name);
        let parent = match part.parent.as_deref() {
            None => self.rooms[room].ground,
            Some(_) if depth > limits::NESTING => return Err(too_deep()),
            Some(parent) => match (self.own_part(room, parent), all.parts.get(parent)) {
                (Some(id), _) => id,
                (None, Some(spec)) => self.add_part(room, parent, spec, all, depth + 1)?,
                (None, None) => {
                    let own = (0..self.parts.len()).filter(|part| self.parts[*part].room == room);
                    let names = own.map(|part| self.written_name(part)).chain(all.parts.keys().map(|k| &**k));
                    return Err(flaw("parent", fault::unknown("part", parent, names)));
                }
            },
        };
        if self.lineage(parent).count() >= limits::NESTING {
            return Err(too_deep());
        }
        let (pivot, layer) = (part.pivot.map(|p| p.0), part.layer.map(|l| l.0));
        let Some(id) = known else {
            let new = Part { parent, room, pivot, layer, paint: part.color, blocks: Vec::new() };
            return self.parts.add(&self.qualified(room, name), new).map_err(|why| flaw("", why));
        };
        let old = &self.parts[id];
        let differences = [
            ("parent", part.parent.is_some() && parent != old.parent),
            ("pivot", pivot.is_some() && pivot != old.pivot),
            ("layer", layer.is_some() && layer != old.layer),
            ("color", part.color.is_some() && part.color != old.paint),
        ];
        match differences.into_iter().find(|(_, differs)| *differs) {
            Some((key, _)) => Err(flaw(key, format!("part `{name}` was declared with another {key}"))),
            None => Ok(id),
        }
    }

    fn add_blocks(&mut self, part: PartId, specs: &[BlockSpec], path: &[&str]) -> Result<(), Flaw> {
        for (index, spec) in specs.iter().enumerate() {
            self.add_box(part, spec).map_err(|why| Flaw::at(path, why).item(index))?;
        }
        Ok(())
    }

    fn add_box(&mut self, part: PartId, spec: &BlockSpec) -> Result<(), String> {
        let (low, high) = match (spec.at, spec.from, spec.to) {
            (Some(at), None, None) => (at.0, at.0),
            (None, Some(from), Some(to)) => (from.0.min(to.0), from.0.max(to.0)),
            _ => return Err("a block needs either `at`, or both `from` and `to`".into()),
        };
        let count = (high - low + IVec3::ONE).as_u64vec3().element_product() as usize;
        // Overlapping boxes are counted as written, which bounds the work as well as the result.
        self.written = self.written.saturating_add(count);
        limits::at_most(self.written, limits::BLOCKS, "blocks")?;
        let block = self.block(part, spec)?;
        if let Shape::Ornament(model) = block.shape {
            self.ornament_load.add(&self.models[model as usize], count, "ornaments")?;
        }
        self.blocks.reserve(count);
        self.rooms[self.parts[part].room].by_cell.reserve(count);
        for y in low.y..=high.y {
            for z in low.z..=high.z {
                for x in low.x..=high.x {
                    self.put(Block { cell: Cell::new(x, y, z), ..block })?;
                }
            }
        }
        Ok(())
    }

    fn block(&self, part: PartId, spec: &BlockSpec) -> Result<Block, String> {
        let word = spec.shape.as_deref().unwrap_or("cube");
        let shape = if spec.shape.is_some() { self.shape(self.parts[part].room, word)? } else { Shape::Cube };
        // A model that faces up or down, such as a mural on a floor, has its top toward the back.
        let lies_flat = matches!(shape, Shape::Ornament(_)) && spec.facing.is_some_and(|facing| facing.0.axis() == 1);
        let up = spec.up.map_or(if lies_flat { Dir::NegZ } else { Dir::PosY }, |up| up.0);
        let facing = match spec.facing {
            Some(facing) => facing.0,
            None if shape == Shape::Cube || matches!(shape, Shape::Ornament(_)) => up.usual_facing(),
            None => return Err(format!("the shape `{word}` needs a `facing`")),
        };
        if facing.axis() == up.axis() {
            return Err(format!("`facing` ({facing}) must be square to `up` ({up})"));
        }
        let of_model = if let Shape::Ornament(model) = shape { self.models[model as usize].paint } else { None };
        Ok(Block {
            cell: Cell::ZERO,
            part: part as u32,
            shape,
            up,
            facing,
            layer: spec.layer.map(|layer| layer.0),
            walk: spec.walk.unwrap_or(true),
            paint: spec.color.or(of_model).unwrap_or_else(|| self.paint_of(part)),
        })
    }

    /// The colour of a part's blocks that have none of their own.
    pub fn paint_of(&self, part: PartId) -> Paint {
        self.lineage(part).find_map(|part| self.parts[part].paint).unwrap_or(Paint::Role(Role::Stone))
    }

    /// A shape or a model, by name.
    pub fn shape(&self, room: RoomId, word: &str) -> Result<Shape, String> {
        let lower = word.trim().to_lowercase();
        let plain = Shape::NAMED.iter().find(|(name, _)| *name == lower).map(|(_, shape)| *shape);
        let model = || [word, &lower].into_iter().find_map(|name| self.position_in(room, &self.models, name));
        plain
            .or_else(|| Some(Shape::Ornament(model()? as u32)))
            .ok_or_else(|| fault::unknown("shape", word, self.shape_names(room)))
    }

    /// Those that a room has by itself, or shares with all.
    pub fn shape_names(&self, room: RoomId) -> Vec<&str> {
        let names = (0..self.models.len()).map(|model| (model, self.local(room, self.models.name(model))));
        let is_in_a_room = |name: &str| {
            name.split_once('/').is_some_and(|(room, _)| !room.is_empty() && self.rooms.position(room).is_some())
        };
        let own = names
            .filter(|(model, name)| !is_in_a_room(name) && self.position_in(room, &self.models, name) == Some(*model));
        Shape::NAMED.iter().map(|(name, _)| *name).chain(own.map(|(_, name)| name)).collect()
    }

    /// As its scene file has it.
    pub fn shape_name(&self, block: &Block) -> &str {
        match block.shape {
            Shape::Ornament(model) => {
                self.local(self.parts[block.part as PartId].room, self.models.name(model as usize))
            }
            shape => Shape::NAMED.iter().find(|named| named.1 == shape).map_or("", |named| named.0),
        }
    }

    fn put(&mut self, block: Block) -> Result<(), String> {
        let here = self.rooms[self.parts[block.part as PartId].room].by_cell.entry(block.cell).or_default();
        let replaces = |old: &Block| {
            let both_solid = old.shape.is_solid() && block.shape.is_solid();
            let alike = (old.shape, old.facing, old.up) == (block.shape, block.facing, block.up);
            old.part == block.part && (both_solid || alike)
        };
        if let Some(index) = here.iter().map(|i| *i as usize).find(|i| replaces(&self.blocks[*i])) {
            let mut marked = Dir::ALL.into_iter().filter(|f| !block.has_node(*f));
            if let Some(mark) = marked.find_map(|f| self.marked.get(&super::NodeId::new(index, f))) {
                return Err(format!("this block would take away the mark `{}`", self.marks.name(*mark)));
            }
            self.blocks[index] = block;
            return Ok(());
        }
        limits::at_most(here.len() + 1, limits::BLOCKS_IN_A_CELL, "blocks in one cell")?;
        here.push(self.blocks.len() as u32);
        self.parts[block.part as usize].blocks.push(self.blocks.len() as u32);
        self.blocks.push(block);
        Ok(())
    }
}
