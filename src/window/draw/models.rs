//! The surfaces of a scene's models, each made when it is first needed.

use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::Arc;

use fyrox::resource::texture::TextureResource;
use fyrox::scene::mesh::surface::Surface;
use glam::{Affine3A, Vec3};

use super::file_mesh::{FileMesh, texture_of};
use super::gpu::Drawn;
use super::hierarchy::{NodeHandle, to_glam};
use super::import::Import;
use super::materials::Materials;
use super::triangles::Triangles;
use crate::art::{Art, ModelFile};
use crate::maps::{FxHashMap, FxHashSet};
use crate::scene::{Geometry, Model, Palette, Scene, Scenery};

/// A model's surfaces that move together.
pub struct Limb {
    pub surfaces: Vec<Surface>,
    pub pivot: Vec3,
    /// In radians.
    pub swing: f32,
}

/// An animated file, with our surfaces for each of its mesh nodes.
pub struct Skeleton {
    pub import: Rc<Import>,
    pub surfaces: Vec<(NodeHandle, Vec<Surface>)>,
}

#[derive(Default)]
pub struct Models {
    /// By the hash of their files.
    imports: FxHashMap<u128, Rc<Import>>,
    materials: Materials,
    /// What the rest is painted with.
    palette: Palette,
    at_rest: FxHashMap<usize, Vec<FileMesh>>,
    limbs: FxHashMap<usize, Vec<Limb>>,
    skeletons: FxHashMap<u128, Skeleton>,
}

impl Models {
    /// Forgets all that was made for another scene, but for the files that this one has too.
    pub fn change_scene(&mut self, scene: &Scene) {
        let pictures: FxHashSet<_> = scene.art().flat_map(Art::pictures).map(|picture| picture.hash).collect();
        self.materials.keep_pictures(|hash| pictures.contains(&hash));
        self.imports.retain(|hash, _| scene.art().any(|art| matches!(art, Art::Model(file) if file.hash == *hash)));
        self.forget_surfaces();
    }

    fn forget_surfaces(&mut self) {
        self.at_rest.clear();
        self.limbs.clear();
        self.skeletons.clear();
    }

    /// Returns whether it had another palette.
    pub fn paint_with(&mut self, palette: &Palette) -> bool {
        let differs = self.palette != *palette;
        if differs {
            self.palette = palette.clone();
            self.forget_surfaces();
        }
        differs
    }

    pub fn backdrop(&mut self, scenery: &Scenery) -> Option<TextureResource> {
        scenery.backdrop.as_ref().map(|picture| self.materials.texture(&texture_of(picture), picture.is_opaque))
    }

    fn import(&mut self, file: &Arc<ModelFile>) -> Drawn<Rc<Import>> {
        Ok(match self.imports.entry(file.hash) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(missing) => missing.insert(Rc::new(Import::of(file)?)).clone(),
        })
    }

    /// A file or a mural as it stands still, with one mesh for each material. A model of pieces has none.
    pub fn at_rest(&mut self, scene: &Scene, model: usize) -> Drawn<&[FileMesh]> {
        if !self.at_rest.contains_key(&model) {
            let mut merged = Vec::new();
            match &scene.models[model].geometry {
                Geometry::Pieces(_) => {}
                Geometry::Mural(picture, place) => {
                    FileMesh::mural(picture, &self.palette, &mut self.materials).merge_into(&mut merged, *place, None);
                }
                Geometry::File(file, place) => self.merge_file(file, *place, &mut merged)?,
            }
            self.at_rest.insert(model, merged);
        }
        Ok(&self.at_rest[&model])
    }

    fn merge_file(&mut self, file: &Arc<ModelFile>, place: Affine3A, merged: &mut Vec<FileMesh>) -> Drawn {
        let import = self.import(file)?;
        let bone = |bone: &NodeHandle| {
            to_glam(&(import.graph[*bone].global_transform() * import.graph[*bone].inv_bind_pose_transform()))
        };
        for (index, node) in &import.meshes {
            let node = import.graph[*node].as_mesh();
            for (loaded, look) in node.surfaces().iter().zip(&file.meshes[*index]) {
                let mesh = FileMesh::new(loaded, look, false, &self.palette, &mut self.materials);
                match loaded.bones() {
                    [] => mesh.merge_into(merged, place * Affine3A::from_mat4(to_glam(&node.global_transform())), None),
                    bones => mesh.posed(&bones.iter().map(bone).collect::<Vec<_>>()).merge_into(merged, place, None),
                }
            }
        }
        Ok(())
    }

    /// A model as a figure that has no animations.
    pub fn limbs(&mut self, scene: &Scene, model: usize) -> Drawn<&[Limb]> {
        if !self.limbs.contains_key(&model) {
            let surfaces: Vec<_> = self.at_rest(scene, model)?.iter().cloned().map(FileMesh::into_surface).collect();
            let mut limbs = limbs_of_pieces(&scene.models[model], &self.palette);
            limbs.push(Limb { surfaces, pivot: Vec3::ZERO, swing: 0.0 });
            limbs.retain(|limb| !limb.surfaces.is_empty());
            self.limbs.insert(model, limbs);
        }
        Ok(&self.limbs[&model])
    }

    pub fn skeleton(&mut self, file: &Arc<ModelFile>) -> Drawn<&Skeleton> {
        if !self.skeletons.contains_key(&file.hash) {
            let (import, mut surfaces) = (self.import(file)?, Vec::new());
            for (index, node) in &import.meshes {
                let ours = |(loaded, look): (&Surface, _)| {
                    FileMesh::new(loaded, look, !loaded.bones().is_empty(), &self.palette, &mut self.materials)
                        .into_surface()
                };
                let pairs = import.graph[*node].as_mesh().surfaces().iter().zip(&file.meshes[*index]);
                surfaces.push((*node, pairs.map(ours).collect()));
            }
            self.skeletons.insert(file.hash, Skeleton { import, surfaces });
        }
        Ok(&self.skeletons[&file.hash])
    }
}

/// All the pieces that do not swing, and then each one that does.
fn limbs_of_pieces(model: &Model, palette: &Palette) -> Vec<Limb> {
    let mut meshes = vec![(Triangles::new(false), Vec3::ZERO, 0.0)];
    for piece in model.pieces() {
        if piece.swing != 0.0 {
            meshes.push((Triangles::new(false), piece.at + Vec3::Y * piece.size.y, piece.swing.to_radians()));
        }
        let limb = if piece.swing == 0.0 { 0 } else { meshes.len() - 1 };
        meshes[limb].0.tones = piece.paint.map(|paint| palette.tones(paint));
        meshes[limb].0.piece(piece, Affine3A::IDENTITY);
    }
    let limb =
        |(mesh, pivot, swing): (Triangles, _, _)| Limb { surfaces: Vec::from_iter(mesh.into_surface()), pivot, swing };
    meshes.into_iter().map(limb).collect()
}
