//! A level's meshes: its blocks in chunks, the sides of its patches, and its models.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use fyrox::graphics::geometry_buffer::GpuGeometryBuffer;
use glam::{Affine3A, Vec3};

use super::blocks::{Mason, is_square};
use super::gpu::{Drawn, Gpu};
use super::mending::Mending;
use super::mesh::Mesh;
use crate::graph::{Layout, Patch, Stance};
use crate::lattice::{Cell, Dir, depth};
use crate::maps::{FxHashMap, FxHashSet};
use crate::scene::{GROUND, NodeId, PartId, Scene};
use crate::sim::Sim;

/// Blocks of one part and layer that lie near one another.
pub struct Chunk {
    pub part: PartId,
    pub layer: Option<u8>,
    blocks: Vec<u32>,
    /// Whether the mesh has all six sides, unless it is yet to be made.
    all_round: Option<bool>,
    pub mesh: Option<GpuGeometryBuffer>,
    pub bounds: (Vec3, Vec3),
}

/// A model's pieces that move together.
pub struct Limb {
    pub mesh: GpuGeometryBuffer,
    pub pivot: Vec3,
    /// In radians.
    pub swing: f32,
}

#[derive(Default)]
pub struct Meshes {
    pub chunks: Vec<Chunk>,
    /// For each patch, its blocks once more, in chunks that have one shift each.
    pub patches: Vec<Vec<(i32, Chunk)>>,
    pub ripples: Option<GpuGeometryBuffer>,
    pub models: FxHashMap<usize, Vec<Limb>>,
    scene: Arc<Scene>,
    /// The stances and the revision of the mending for which the rest was found.
    made_for: (Vec<Stance>, Option<u64>),
    left_out: FxHashSet<NodeId>,
    across_seams: FxHashSet<(usize, Cell)>,
}

impl Chunk {
    fn new(scene: &Scene, part: u32, layer: Option<u8>, mut blocks: Vec<u32>) -> Self {
        // Front first, so that what is hidden is never shaded.
        blocks.sort_by_key(|index| (-depth(scene.blocks[*index as usize].cell), *index));
        Self { part: part as PartId, layer, blocks, all_round: None, mesh: None, bounds: Default::default() }
    }

    fn make(&mut self, gpu: &Gpu, mason: &Mason, all_round: bool) -> Drawn {
        if self.all_round.replace(all_round) != Some(all_round) {
            let mut mesh = Mesh::new(!all_round);
            mason.add(&mut mesh, &self.blocks, if all_round { &Dir::ALL } else { &Dir::POSITIVE });
            self.mesh = mesh.upload(gpu)?;
            self.bounds = mesh.bounds;
        }
        Ok(())
    }
}

fn chunks_of(scene: &Scene) -> Vec<Chunk> {
    let mut groups: FxHashMap<_, Vec<u32>> = FxHashMap::default();
    for (block, index) in scene.blocks.iter().zip(0..) {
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
        block.shape.is_boxy() && stance.loose == GROUND && stance.present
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

impl Meshes {
    fn adopt(&mut self, gpu: &Gpu, scene: &Arc<Scene>) -> Drawn {
        if Arc::ptr_eq(&self.scene, scene) {
            return Ok(());
        }
        if *self.scene != **scene {
            *self = Self { chunks: chunks_of(scene), ..Self::default() };
            let mason = Mason { scene, left_out: &self.left_out, across_seams: &self.across_seams };
            let mut ripples = Mesh::new(false);
            if let Some(water) = scene.water {
                for index in &scene.parts[GROUND].blocks {
                    mason.add_ripples(&mut ripples, &scene.blocks[*index as usize], water);
                }
            }
            self.ripples = ripples.upload(gpu)?;
        }
        self.scene = scene.clone();
        Ok(())
    }

    /// Makes the meshes of blocks that are missing or out of date. A view that orbits has no `mending`.
    pub fn prepare_blocks(&mut self, gpu: &Gpu, sim: &Sim, mending: Option<&Mending>) -> Drawn {
        let (world, layout) = (sim.world(), sim.settled_graph().layout());
        self.adopt(gpu, &world.scene)?;
        let hinged: FxHashSet<_> = world.joints.iter().filter(|joint| joint.hinge).map(|joint| joint.part).collect();
        let all_round = |part| mending.is_none() || world.scene.lineage(part).any(|part| hinged.contains(&part));
        let revision = mending.map(|mending| mending.revision);
        if self.made_for.0 != layout.stances() || self.made_for.1 != revision {
            self.made_for = (layout.stances().to_vec(), revision);
            self.remake_patches(gpu, layout, mending, all_round)?;
        }
        let mason = Mason { scene: &world.scene, left_out: &self.left_out, across_seams: &self.across_seams };
        self.chunks.iter_mut().try_for_each(|chunk| chunk.make(gpu, &mason, all_round(chunk.part)))
    }

    /// Also outdates the chunks whose faces or shadows have changed.
    fn remake_patches(
        &mut self,
        gpu: &Gpu,
        layout: &Layout,
        mending: Option<&Mending>,
        all_round: impl Fn(PartId) -> bool,
    ) -> Drawn {
        let scene = layout.scene();
        let (patches, stances) = mending.map_or((&[][..], &[][..]), |mending| (&mending.patches, &mending.stances));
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
        self.patches.clear();
        for (patch, Contacts { mut covered, .. }) in patches.iter().zip(contacts) {
            let mut groups: BTreeMap<_, Vec<u32>> = BTreeMap::new();
            for (&index, &shift) in &patch.shifts {
                let block = &scene.blocks[index];
                groups.entry((shift, block.part, block.layer)).or_default().push(index as u32);
                covered.extend(
                    Dir::ALL
                        .map(|face| NodeId::new(index, face))
                        .into_iter()
                        .filter(|face| self.left_out.contains(face)),
                );
            }
            let mason = Mason { scene, left_out: &covered, across_seams: &self.across_seams };
            let mut chunks = Vec::new();
            for ((shift, part, layer), blocks) in groups {
                let mut chunk = Chunk::new(scene, part, layer, blocks);
                chunk.make(gpu, &mason, all_round(chunk.part))?;
                chunks.push((shift, chunk));
            }
            self.patches.push(chunks);
        }
        Ok(())
    }

    pub fn prepare_model(&mut self, gpu: &Gpu, model: usize) -> Drawn {
        if let Entry::Vacant(missing) = self.models.entry(model) {
            missing.insert(limbs(gpu, &self.scene, model)?);
        }
        Ok(())
    }
}

fn limbs(gpu: &Gpu, scene: &Scene, model: usize) -> Drawn<Vec<Limb>> {
    let mut meshes = vec![(Mesh::new(false), Vec3::ZERO, 0.0)];
    for piece in scene.models[model].pieces.iter() {
        if piece.swing != 0.0 {
            meshes.push((Mesh::new(false), piece.at + Vec3::Y * piece.size.y, piece.swing.to_radians()));
        }
        let limb = if piece.swing == 0.0 { 0 } else { meshes.len() - 1 };
        meshes[limb].0.tones = piece.paint.map(|paint| scene.palette.tones(paint));
        meshes[limb].0.piece(piece, Affine3A::IDENTITY);
    }
    let limb = |(mesh, pivot, swing): (Mesh, _, _)| {
        mesh.upload(gpu).map(|mesh| Some(Limb { mesh: mesh?, pivot, swing })).transpose()
    };
    meshes.into_iter().filter_map(limb).collect()
}
