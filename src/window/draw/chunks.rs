//! The mesh nodes of a level's blocks: merged into chunks, and once more for each side of a patch.

use std::collections::BTreeMap;

use fyrox::graph::SceneGraph;
use fyrox::scene::graph::Graph;

use super::blocks::{BlockMesher, is_square, ornament_place};
use super::draws::{Appearance, Appearances, Kind};
use super::file_mesh::FileMesh;
use super::frame::Frame;
use super::gpu::Drawn;
use super::hierarchy::{Group, Hierarchy, NodeHandle, add_mesh};
use super::models::Models;
use super::placement::Placed;
use super::triangles::Triangles;
use crate::action::{Channel, Property};
use crate::graph::{Layout, Patch, Stance};
use crate::lattice::{Cell, Dir, depth};
use crate::maps::{FxHashMap, FxHashSet};
use crate::scene::{GROUND, NodeId, PartId, RoomId, Scene, Shape};
use crate::sim::Sim;

/// Blocks of one part and layer that lie near one another.
struct Chunk {
    part: PartId,
    layer: Option<u8>,
    blocks: Vec<u32>,
    /// Whether the mesh has all six sides, unless it is yet to be made.
    all_round: Option<bool>,
    node: NodeHandle,
    /// The height of its lowest vertex.
    lowest: f32,
}

pub struct Chunks {
    chunks: Vec<Chunk>,
    /// Each with the position of its patch, and its shift there.
    patch_chunks: Vec<(usize, i32, Chunk)>,
    patch_nodes: Group,
    ripples: NodeHandle,
    recolored: FxHashSet<PartId>,
    /// The stances, the revision of the mending and the number of patches for which the rest was found.
    made_for: (Vec<Stance>, Option<(u64, usize)>),
    left_out: FxHashSet<NodeId>,
    across_seams: FxHashSet<(usize, Cell)>,
}

impl Chunk {
    fn new(scene: &Scene, part: u32, layer: Option<u8>, mut blocks: Vec<u32>) -> Self {
        // Front first, so that what is hidden is never shaded.
        blocks.sort_by_key(|index| (-depth(scene.blocks[*index as usize].cell), *index));
        Self { part: part as PartId, layer, blocks, all_round: None, node: NodeHandle::NONE, lowest: 0.0 }
    }

    /// Makes its node, in place of any that it has.
    fn make(
        &mut self,
        graph: &mut Graph,
        parent: NodeHandle,
        mesher: &BlockMesher,
        models: &mut Models,
        all_round: bool,
    ) -> Drawn {
        let (scene, mut plain, mut from_files) = (mesher.scene, Triangles::new(!all_round), Vec::new());
        mesher.add(&mut plain, &self.blocks, if all_round { &Dir::ALL } else { &Dir::POSITIVE });
        for block in self.blocks.iter().map(|index| &scene.blocks[*index as usize]) {
            let Shape::Ornament(model) = block.shape else { continue };
            for mesh in models.at_rest(scene, model as usize)? {
                mesh.merge_into(&mut from_files, ornament_place(block), mesher.tones(block));
            }
        }
        self.lowest = from_files.iter().map(FileMesh::lowest).fold(plain.lowest, f32::min);
        self.all_round = Some(all_round);
        if self.node.is_some() {
            graph.remove_node(self.node);
        }
        let surfaces = plain.into_surface().into_iter().chain(from_files.into_iter().map(FileMesh::into_surface));
        self.node = add_mesh(graph, parent, surfaces.collect());
        Ok(())
    }

    /// `kind` is given the height of its foot, if it never moves.
    fn appearance(&self, frame: &Frame, kind: impl Fn(Option<f32>) -> Kind) -> Appearance {
        let part = frame.placement.parts[self.part];
        let placed = Placed { layer: self.layer.unwrap_or(part.layer), ..part };
        let [is_lit, is_outlined] = [frame.lit, frame.outlined].map(|body| body.parts.contains(&self.part));
        let (sim, palette) = (frame.sim, frame.palette);
        let color = |figure: &usize| (sim.state().looks[*figure][Property::Color as usize] * 255.0).round().as_u8vec3();
        let paint = sim
            .world()
            .part_looks
            .get(&self.part)
            .map(|figure| sim.scenery().palette.paint_of(color(figure).to_array()));
        Appearance {
            tones: paint.map(|paint| palette.tones(paint)).unwrap_or_default(),
            is_lit,
            is_outlined,
            ..Appearance::of(&placed, kind(sim.world().is_fixed(self.part).then_some(self.lowest)))
        }
    }
}

fn chunks_of(scene: &Scene, room: RoomId) -> Vec<Chunk> {
    let mut groups: FxHashMap<_, Vec<u32>> = FxHashMap::default();
    for (block, index) in scene.blocks_of(room).map(|index| (&scene.blocks[index], index as u32)) {
        groups.entry((block.part, block.layer, (block.cell + 32) >> 6)).or_default().push(index);
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|((part, layer, place), _)| (*part, *layer, -depth(*place), place.to_array()));
    groups.into_iter().map(|((part, layer, _), blocks)| Chunk::new(scene, part, layer, blocks)).collect()
}

/// The faces that would show through a neighbour in a lower layer.
fn covered_from_below(layout: &Layout) -> FxHashSet<NodeId> {
    let (scene, mut faces) = (layout.scene(), FxHashSet::default());
    let is_still = |index: usize| {
        let (block, stance) = (&scene.blocks[index], layout.stance(scene.blocks[index].part as PartId));
        block.shape.is_boxy() && stance.loose == GROUND && layout.is_shown(block.part as PartId)
    };
    for index in (0..scene.blocks.len()).filter(|index| layout.layer(*index) > 0 && is_still(*index)) {
        let is_covered = |face: &Dir| layout.blocks_at(layout.block(index).cell + face.vector()).any(is_still);
        faces.extend(Dir::POSITIVE.into_iter().filter(is_covered).map(|face| layout.node(index, face)));
    }
    faces
}

/// What the sides of a patch would do to one another's faces, if they were really joined.
#[derive(Default)]
struct Contacts {
    /// The faces that a side in front of their own would cover.
    covered: FxHashSet<NodeId>,
    /// Blocks, each with a cell of its part in which another side would cast shadows on it.
    shading: Vec<(usize, Cell)>,
}

fn contacts(scene: &Scene, stances: &[Stance], patch: &Patch) -> Contacts {
    let stance = |index: usize| &stances[scene.blocks[index].part as PartId];
    let posed = |index: usize| scene.blocks[index].posed(&stance(index).pose);
    let rank = |index: usize| (scene.blocks[index].layer.unwrap_or(stance(index).layer), patch.shifts[&index]);
    let solids = patch.shifts.iter().filter(|(index, _)| scene.blocks[**index].shape.is_solid());
    let solids: Vec<_> = solids.map(|(index, shift)| (posed(*index).cell - shift, *index)).collect();
    let by_cell: FxHashMap<_, _> = solids.iter().copied().collect();
    let mut contacts = Contacts::default();
    for (cell, index) in solids {
        let (pose, shift) = (stance(index).pose, patch.shifts[&index]);
        for offset in (0..27).map(|digits| Cell::new(digits % 3, digits / 3 % 3, digits / 9) - 1) {
            let Some(&other) = by_cell.get(&(cell + offset)).filter(|other| patch.shifts[other] != shift) else {
                continue;
            };
            let (face, neighbour) = (Dir::along(offset), posed(other));
            if offset == face.vector() && rank(other) > rank(index) && is_square(&neighbour, -face) {
                contacts.covered.insert(NodeId::new(index, pose.local_dir(face)));
            }
            if neighbour.shape.is_boxy() && neighbour.part == scene.blocks[index].part {
                contacts.shading.push((index, pose.local_cell(cell + offset + shift)));
            }
        }
    }
    contacts
}

impl Chunks {
    /// They are those of the present room.
    pub fn new(hierarchy: &mut Hierarchy, sim: &Sim) -> Self {
        let (scene, room, recolored) = (&*sim.world().scene, sim.state().room, FxHashSet::default());
        let ground = scene.rooms[room].ground;
        let (left_out, across_seams, mut ripples) = (FxHashSet::default(), FxHashSet::default(), Triangles::new(false));
        if let Some(water) = sim.scenery().water {
            let mesher = BlockMesher {
                scene,
                palette: sim.palette(),
                recolored: &recolored,
                left_out: &left_out,
                across_seams: &across_seams,
            };
            for index in &scene.parts[ground].blocks {
                mesher.add_ripples(&mut ripples, &scene.blocks[*index as usize], water);
            }
        }
        Self {
            chunks: chunks_of(scene, room),
            patch_chunks: Vec::new(),
            patch_nodes: Group::default(),
            ripples: add_mesh(&mut hierarchy.graph, hierarchy.parts[ground], Vec::from_iter(ripples.into_surface())),
            made_for: (Vec::new(), None),
            recolored,
            left_out,
            across_seams,
        }
    }

    /// Has all meshes made anew.
    pub fn outdate(&mut self) {
        self.made_for = Default::default();
        for chunk in &mut self.chunks {
            chunk.all_round = None;
        }
    }

    /// Makes the meshes that are missing or out of date.
    pub fn update(&mut self, hierarchy: &mut Hierarchy, models: &mut Models, frame: &Frame) -> Drawn {
        let (world, layout, mending) = (frame.sim.world(), frame.sim.settled_graph().layout(), frame.mending);
        let hinged: FxHashSet<_> = world.joints.iter().filter(|joint| joint.hinge).map(|joint| joint.part).collect();
        let all_round = |part| mending.is_none() || world.scene.lineage(part).any(|part| hinged.contains(&part));
        let is_ruled = |figure: usize| world.follower_of.contains_key(&Channel::Look(figure as u32, Property::Color));
        let recolored =
            world.part_looks.iter().filter(|(_, figure)| is_ruled(**figure)).map(|(part, _)| *part).collect();
        if std::mem::replace(&mut self.recolored, recolored) != self.recolored {
            self.outdate();
        }
        let revision = mending.map(|mending| (mending.revision, frame.patches().len()));
        if self.made_for.0 != layout.stances() || self.made_for.1 != revision {
            self.made_for = (layout.stances().to_vec(), revision);
            self.remake_patches(hierarchy, models, frame, all_round)?;
        }
        let mesher = BlockMesher {
            scene: &world.scene,
            palette: frame.palette,
            recolored: &self.recolored,
            left_out: &self.left_out,
            across_seams: &self.across_seams,
        };
        for chunk in self.chunks.iter_mut().filter(|chunk| chunk.all_round != Some(all_round(chunk.part))) {
            chunk.make(&mut hierarchy.graph, hierarchy.parts[chunk.part], &mesher, models, all_round(chunk.part))?;
        }
        Ok(())
    }

    /// Also outdates the chunks whose faces or shadows have changed.
    fn remake_patches(
        &mut self,
        hierarchy: &mut Hierarchy,
        models: &mut Models,
        frame: &Frame,
        all_round: impl Fn(PartId) -> bool,
    ) -> Drawn {
        let (layout, mending) = (frame.sim.settled_graph().layout(), frame.mending);
        let (scene, graph) = (layout.scene(), &mut hierarchy.graph);
        let (patches, stances) = (frame.patches(), mending.map_or(&[][..], |mending| &mending.stances));
        let contacts: Vec<_> = patches.iter().map(|patch| contacts(scene, stances, patch)).collect();
        let across_seams: FxHashSet<_> = contacts.iter().flat_map(|contacts| &contacts.shading).copied().collect();
        let left_out = mending.map(|_| covered_from_below(layout)).unwrap_or_default();
        let reshaded = across_seams.symmetric_difference(&self.across_seams).map(|(block, _)| *block);
        let changed: FxHashSet<_> =
            left_out.symmetric_difference(&self.left_out).map(|face| face.block()).chain(reshaded).collect();
        for chunk in self.chunks.iter_mut().filter(|_| !changed.is_empty()) {
            chunk.all_round.take_if(|_| chunk.blocks.iter().any(|block| changed.contains(&(*block as usize))));
        }
        self.left_out = left_out;
        self.across_seams = across_seams;
        self.patch_chunks.clear();
        self.patch_nodes.clear(graph);
        for (position, (patch, Contacts { mut covered, .. })) in patches.iter().zip(contacts).enumerate() {
            let mut groups: BTreeMap<_, Vec<u32>> = BTreeMap::new();
            for (&index, &shift) in &patch.shifts {
                let (block, faces) = (&scene.blocks[index], Dir::ALL.map(|face| NodeId::new(index, face)));
                groups.entry((shift, block.part, block.layer)).or_default().push(index as u32);
                covered.extend(faces.into_iter().filter(|face| self.left_out.contains(face)));
            }
            let mesher = BlockMesher {
                scene,
                palette: frame.palette,
                recolored: &self.recolored,
                left_out: &covered,
                across_seams: &self.across_seams,
            };
            for ((shift, part, layer), blocks) in groups {
                let mut chunk = Chunk::new(scene, part, layer, blocks);
                let parent = self.patch_nodes.within(graph, &hierarchy.parts, chunk.part);
                chunk.make(graph, parent, &mesher, models, all_round(chunk.part))?;
                self.patch_chunks.push((position, shift, chunk));
            }
        }
        Ok(())
    }

    pub fn show(&self, graph: &mut Graph, appearances: &mut Appearances, frame: &Frame) {
        for chunk in &self.chunks {
            appearances.show(graph, chunk.node, chunk.appearance(frame, Kind::Blocks));
        }
        for (patch, shift, chunk) in &self.patch_chunks {
            appearances.show(graph, chunk.node, chunk.appearance(frame, |foot| Kind::Patch(*patch, *shift, foot)));
        }
        let water = Placed { opacity: 0.4, ..frame.placement.parts[GROUND] };
        appearances.show(graph, self.ripples, Appearance::of(&water, Kind::Blocks(None)));
    }
}
