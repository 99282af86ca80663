//! A glTF model, checked and rewritten so that Fyrox's loader reads it rightly.
//!
//! That loader drops textures that lie in files, vertex colours, texture transforms and primitives without a
//! material. It mixes meshes up unless each node has its own, in order, and it trusts every index.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec3};
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};

use super::accessors::{self, must_be_finite};
use super::document::Parsed;
use super::surface::{RestPose, has_triangles};
use super::{Cache, Surface, animations};
use crate::limits;
use crate::pack::{Asset, Files};

/// What the rewritten document is called among [`ModelFile::files`].
pub const DOCUMENT_NAME: &str = "model.gltf";

pub struct ModelFile {
    /// Of all the files that it comes from.
    pub hash: u128,
    /// The rewritten document and its buffers, by name. Each node is named by its position, and the only
    /// animations are `walk` and `idle`.
    pub files: BTreeMap<String, Arc<Asset>>,
    /// For each node, the surfaces of its mesh.
    pub meshes: Vec<Vec<Surface>>,
    pub is_animated: bool,
}

impl PartialEq for ModelFile {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl fmt::Debug for ModelFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a model of {} triangles", self.triangles())
    }
}

impl ModelFile {
    pub(super) fn read(files: &mut Files, path: &str, asset: &Asset) -> Result<Arc<Self>, String> {
        static READ: Cache<ModelFile> = Cache::new();
        let parsed = Parsed::read(files, path, asset)?;
        READ.get_or_make(parsed.hash, || Self::of(&parsed))
    }

    fn of(parsed: &Parsed) -> Result<Self, String> {
        let meshes = meshes(parsed)?;
        let (mut root, mut extra_buffer) = (parsed.document.as_json().clone(), Vec::new());
        keep_only_geometry(parsed, &mut root, &meshes);
        animations::keep_walk_and_idle(parsed, &mut root, &mut extra_buffer)?;
        let buffers = parsed.buffers.iter().cloned().chain([Arc::new(Asset::new(extra_buffer))]);
        let mut files = BTreeMap::new();
        root.buffers.clear();
        for (index, buffer) in buffers.enumerate() {
            let (name, byte_length) = (format!("{index}.bin"), buffer.bytes.len().into());
            root.push(json::Buffer {
                byte_length,
                uri: Some(name.clone()),
                name: None,
                extensions: None,
                extras: None,
            });
            files.insert(name, buffer);
        }
        files.insert(DOCUMENT_NAME.into(), Arc::new(Asset::new(root.to_vec().map_err(|error| error.to_string())?)));
        Ok(Self { hash: parsed.hash, files, meshes, is_animated: !root.animations.is_empty() })
    }

    pub fn surfaces(&self) -> impl Iterator<Item = &Surface> {
        self.meshes.iter().flatten()
    }

    pub fn triangles(&self) -> usize {
        self.surfaces().map(|surface| surface.triangles).sum()
    }

    /// The lowest and the highest corner of a box round it, at rest.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.surfaces().map(|surface| surface.bounds).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
    }
}

/// Each node's place in the whole model, and whether the scene that the file shows has it.
fn rest_places(document: &gltf::Document) -> Result<Vec<(Affine3A, bool)>, String> {
    limits::at_most(document.nodes().len(), limits::MODEL_NODES, "nodes in a model")?;
    let mut parents = vec![None; document.nodes().len()];
    for node in document.nodes() {
        for child in node.children() {
            if parents[child.index()].replace(node.index()).is_some() {
                return Err("a node has two parents".into());
            }
        }
    }
    let local: Vec<_> = document
        .nodes()
        .map(|node| Affine3A::from_mat4(Mat4::from_cols_array_2d(&node.transform().matrix())))
        .collect();
    must_be_finite(local.iter().flat_map(Affine3A::to_cols_array), "nodes' places")?;
    let scene = document.default_scene().or_else(|| document.scenes().next());
    let roots: Option<Vec<_>> = scene.map(|scene| scene.nodes().map(|node| node.index()).collect());
    let place = |node: usize| {
        let lineage: Vec<_> =
            std::iter::successors(Some(node), |node| parents[*node]).take(limits::NESTING + 1).collect();
        if lineage.len() > limits::NESTING {
            return Err(format!("a node is its own ancestor, or nested more than {} deep", limits::NESTING));
        }
        let is_shown = roots.as_ref().is_none_or(|roots| lineage.last().is_some_and(|root| roots.contains(root)));
        Ok((lineage.iter().fold(Affine3A::IDENTITY, |inner, outer| local[*outer] * inner), is_shown))
    };
    (0..parents.len()).map(place).collect()
}

/// Each joint's matrix at rest.
fn bones(parsed: &Parsed, skin: &gltf::Skin, places: &[(Affine3A, bool)]) -> Result<Vec<Affine3A>, String> {
    let count = skin.joints().len();
    limits::at_most(count, limits::SKIN_JOINTS, "joints in a skin")?;
    if let Some(accessor) = skin.inverse_bind_matrices()
        && parsed.check(&accessor, accessors::MATRICES, "joints' matrices")? < count
    {
        return Err("a skin has fewer matrices than joints".into());
    }
    let written = skin.reader(|buffer| parsed.buffer(&buffer)).read_inverse_bind_matrices().into_iter().flatten();
    let unbind = written.map(|matrix| Mat4::from_cols_array_2d(&matrix)).chain(std::iter::repeat(Mat4::IDENTITY));
    Ok(skin.joints().zip(unbind).map(|(joint, unbind)| places[joint.index()].0 * Affine3A::from_mat4(unbind)).collect())
}

fn meshes(parsed: &Parsed) -> Result<Vec<Vec<Surface>>, String> {
    let places = rest_places(&parsed.document)?;
    limits::at_most(parsed.document.skins().len(), limits::MODEL_SKINS, "skins in a model")?;
    let skins: Vec<_> = parsed.document.skins().map(|skin| bones(parsed, &skin, &places)).collect::<Result<_, _>>()?;
    let (mut meshes, mut pictures) = (Vec::new(), BTreeMap::new());
    let (mut surface_count, mut triangles, mut vertices) = (0, 0, 0);
    for (node, (place, is_shown)) in parsed.document.nodes().zip(&places) {
        let pose = node.skin().map_or(RestPose::Rigid(*place), |skin| RestPose::Skinned(skins[skin.index()].clone()));
        let mut surfaces = Vec::new();
        for primitive in node.mesh().filter(|_| *is_shown).iter().flat_map(gltf::Mesh::primitives).filter(has_triangles)
        {
            let surface = parsed.surface(&primitive, &pose)?;
            surface_count += 1;
            triangles += surface.triangles;
            vertices += surface.colors.len();
            pictures
                .extend(surface.texture.iter().map(|texture| (texture.picture.hash, texture.picture.pixel_count())));
            limits::at_most(surface_count, limits::MODEL_NODES, "meshes in a model")?;
            limits::at_most(triangles, limits::MODEL_TRIANGLES, "triangles in a model")?;
            limits::at_most(vertices, 3 * limits::MODEL_TRIANGLES, "vertices in a model")?;
            limits::at_most(pictures.values().sum(), limits::ART_PIXELS, "pixels in a model's textures")?;
            surfaces.push(surface);
        }
        meshes.push(surfaces);
    }
    if triangles == 0 { Err("it has no triangles to show".into()) } else { Ok(meshes) }
}

/// Gives each node that is shown a mesh of its own, with only what has been checked, and one blank material.
fn keep_only_geometry(parsed: &Parsed, root: &mut Root, surfaces: &[Vec<Surface>]) {
    let written = std::mem::take(&mut root.meshes);
    root.materials = vec![json::Material::default()];
    root.textures.clear();
    root.images.clear();
    for (node, rewritten) in parsed.document.nodes().zip(&mut root.nodes) {
        rewritten.name = Some(node.index().to_string());
        rewritten.weights = None;
        rewritten.mesh = None;
        let Some(mesh) = node.mesh().filter(|_| !surfaces[node.index()].is_empty()) else { continue };
        let is_kept = |semantic: &Checked<Semantic>| match semantic {
            Checked::Valid(Semantic::Positions | Semantic::Normals) => true,
            Checked::Valid(Semantic::Joints(0) | Semantic::Weights(0)) => node.skin().is_some(),
            _ => false,
        };
        let mut primitives = Vec::new();
        for primitive in mesh.primitives().filter(has_triangles) {
            let mut primitive = written[mesh.index()].primitives[primitive.index()].clone();
            primitive.attributes.retain(|semantic, _| is_kept(semantic));
            primitives.push(json::mesh::Primitive { material: Some(Index::new(0)), targets: None, ..primitive });
        }
        let mesh = json::Mesh { primitives, weights: None, name: None, extensions: None, extras: None };
        rewritten.mesh = Some(Index::push(&mut root.meshes, mesh));
    }
}
