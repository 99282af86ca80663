//! A pack's own pictures and glTF models, read and checked. It needs no window, so `check` names a broken one.

mod accessors;
mod animations;
mod document;
mod model;
mod picture;
mod surface;

use std::sync::{Arc, Mutex, PoisonError, Weak};

pub use model::{DOCUMENT_NAME, ModelFile};
pub use picture::Picture;
pub use surface::{Alpha, Surface, Texture, Wrap};

use crate::fault;
use crate::pack::{Files, has_extension};

pub const MODEL_EXTENSIONS: [&str; 2] = ["glb", "gltf"];
pub const PICTURE_EXTENSIONS: [&str; 3] = ["png", "jpg", "jpeg"];

/// A file that a scene names.
#[derive(Clone, Debug, PartialEq)]
pub enum Art {
    Model(Arc<ModelFile>),
    Picture(Arc<Picture>),
}

impl Art {
    /// Reads a model from the pack's `models/`, or a picture from its `pictures/`.
    pub fn load(files: &mut Files, name: &str) -> Result<Self, String> {
        let name = name.trim().replace('\\', "/");
        let is_model = has_extension(&name, &MODEL_EXTENSIONS);
        if !is_model && !has_extension(&name, &PICTURE_EXTENSIONS) {
            let name = fault::shorten(&name, 80);
            return Err(format!("`{name}` is neither a model (.glb, .gltf) nor a picture (.png, .jpg)"));
        }
        let path = format!("{}/{name}", if is_model { "models" } else { "pictures" });
        let asset = files.asset(&path)?;
        let art = match is_model {
            true => ModelFile::read(files, &path, &asset).map(Self::Model),
            false => Picture::decode(&asset.bytes).map(Self::Picture),
        };
        art.map_err(|why| format!("{path}: {why}"))
    }

    pub fn pictures(&self) -> Vec<&Arc<Picture>> {
        match self {
            Self::Picture(picture) => vec![picture],
            Self::Model(model) => {
                model.surfaces().filter_map(|surface| Some(&surface.texture.as_ref()?.picture)).collect()
            }
        }
    }
}

/// What has been decoded, by the hash of its files, for as long as a game uses it. So the solver's
/// many loads of a level, and a reload that leaves a file as it is, decode nothing again.
struct Cache<T>(Mutex<Vec<(u128, Weak<T>)>>);

impl<T> Cache<T> {
    const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    fn get_or_make(&self, hash: u128, make: impl FnOnce() -> Result<T, String>) -> Result<Arc<T>, String> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.retain(|(_, value)| value.strong_count() > 0);
        if let Some(value) = known.iter().filter(|(key, _)| *key == hash).find_map(|(_, value)| value.upgrade()) {
            return Ok(value);
        }
        let value = Arc::new(make()?);
        known.push((hash, Arc::downgrade(&value)));
        Ok(value)
    }
}
