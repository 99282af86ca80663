//! Loading a glTF model through Fyrox, which is shown nothing but that model's checked files.

use std::ffi::OsStr;
use std::future::ready;
use std::path::Path;
use std::sync::Arc;

use fyrox::asset::io::{ResourceIo, ResourceIoFuture};
use fyrox::asset::manager::ResourceManager;
use fyrox::core::futures::executor::block_on;
use fyrox::core::io::FileError;
use fyrox::core::task::TaskPool;
use fyrox::graph::SceneGraph;
use fyrox::resource::gltf::GltfLoader;
use fyrox::resource::model::Model;
use fyrox::scene::animation::{Animation, AnimationPlayer};
use fyrox::scene::graph::Graph;

use super::gpu::Drawn;
use super::hierarchy::NodeHandle;
use crate::art::{DOCUMENT_NAME, ModelFile};
use crate::fault::Fault;

/// A model at rest, in a graph of its own.
pub struct Import {
    pub graph: Graph,
    pub root: NodeHandle,
    /// The nodes that have a mesh, each with its position in the file.
    pub meshes: Vec<(usize, NodeHandle)>,
    pub walk: Option<Animation>,
    pub idle: Option<Animation>,
}

impl Import {
    pub fn of(file: &Arc<ModelFile>) -> Drawn<Self> {
        let manager = ResourceManager::new(Arc::new(ModelIo(file.clone())), Arc::new(TaskPool::new()));
        // There is no registry on disk to wait for.
        manager.state().resource_registry.lock().status_flag().mark_as_loaded();
        manager
            .add_loader(GltfLoader { resource_manager: manager.clone(), default_import_options: Default::default() });
        let loaded = block_on(manager.request::<Model>(DOCUMENT_NAME));
        // The loader and the manager hold one another.
        *manager.state().loaders.lock() = Default::default();
        let model = loaded.map_err(|error| Fault::new(format!("cannot load a model: {error}")))?;

        let (model, mut graph) = (model.data_ref(), Graph::new());
        let source = &model.get_scene().graph;
        let (root, _) =
            source.copy_node(source.get_root(), &mut graph, false, &mut |_, _| true, &mut |_, _| {}, &mut |_, _, _| {});
        graph.update_hierarchical_data();
        let player = graph.linear_iter().find_map(|node| node.cast::<AnimationPlayer>());
        let animation = |name: &str| player?.animations().iter().find(|animation| animation.name() == name).cloned();
        let (walk, idle) = (animation("walk"), animation("idle"));
        let meshes = graph.pair_iter().filter(|(_, node)| node.is_mesh());
        let mut meshes: Vec<_> =
            meshes.filter_map(|(handle, node)| Some((node.name().parse().ok()?, handle))).collect();
        meshes.sort_by_key(|(index, _)| *index);
        Ok(Self { graph, root, meshes, walk, idle })
    }
}

/// Reads a model's files from memory, and writes nothing.
struct ModelIo(Arc<ModelFile>);

fn refusal<T>() -> Result<T, FileError> {
    Err(FileError::Custom("only a model's own files can be read".into()))
}

impl ResourceIo for ModelIo {
    fn load_file<'a>(&'a self, path: &'a Path) -> ResourceIoFuture<'a, Result<Vec<u8>, FileError>> {
        let asset = self.0.files.get(&*path.to_string_lossy());
        Box::pin(ready(asset.map_or_else(refusal, |asset| Ok(asset.bytes.clone()))))
    }

    fn exists_sync(&self, path: &Path) -> bool {
        self.0.files.contains_key(&*path.to_string_lossy())
    }

    fn exists<'a>(&'a self, path: &'a Path) -> ResourceIoFuture<'a, bool> {
        Box::pin(ready(self.exists_sync(path)))
    }

    fn is_file<'a>(&'a self, path: &'a Path) -> ResourceIoFuture<'a, bool> {
        self.exists(path)
    }

    fn is_dir<'a>(&'a self, _: &'a Path) -> ResourceIoFuture<'a, bool> {
        Box::pin(ready(false))
    }

    fn is_valid_file_name(&self, _: &OsStr) -> bool {
        true
    }

    fn can_read_directories(&self) -> bool {
        false
    }

    fn can_write(&self) -> bool {
        false
    }

    fn write_file<'a>(&'a self, _: &'a Path, _: Vec<u8>) -> ResourceIoFuture<'a, Result<(), FileError>> {
        Box::pin(ready(refusal()))
    }

    fn write_file_sync(&self, _: &Path, _: &[u8]) -> Result<(), FileError> {
        refusal()
    }

    fn create_dir_all_sync(&self, _: &Path) -> Result<(), FileError> {
        refusal()
    }

    fn move_file<'a>(&'a self, _: &'a Path, _: &'a Path) -> ResourceIoFuture<'a, Result<(), FileError>> {
        Box::pin(ready(refusal()))
    }

    fn copy_file<'a>(&'a self, _: &'a Path, _: &'a Path) -> ResourceIoFuture<'a, Result<(), FileError>> {
        Box::pin(ready(refusal()))
    }

    fn delete_file<'a>(&'a self, _: &'a Path) -> ResourceIoFuture<'a, Result<(), FileError>> {
        Box::pin(ready(refusal()))
    }

    fn delete_file_sync(&self, _: &Path) -> Result<(), FileError> {
        refusal()
    }
}
