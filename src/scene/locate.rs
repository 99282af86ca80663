//! Reading a scene file, and finding the line that a complaint is about.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use toml::de::{DeTable, DeValue};

use super::{NO_ROOM, RoomId, Scene, SceneSpec};
use crate::fault::{self, Fault, Site};
use crate::pack::{Files, Source};

#[derive(Clone, Debug)]
pub enum Step {
    Key(String),
    /// Counted from 0.
    Item(usize),
}

/// What is wrong with a scene, and the way to the value at fault.
#[derive(Debug)]
pub struct Flaw {
    pub path: Vec<Step>,
    pub message: String,
}

impl Flaw {
    pub(super) fn at(keys: &[&str], message: String) -> Self {
        Self { path: keys.iter().map(|key| Step::Key((*key).to_owned())).collect(), message }
    }

    pub(super) fn item(mut self, index: usize) -> Self {
        self.path.push(Step::Item(index));
        self
    }

    /// The byte offset of each value on the path, as far as the text has them.
    fn offsets(&self, text: &str) -> Vec<usize> {
        let root = DeValue::Table(DeTable::parse(text).map(|table| table.into_inner()).unwrap_or_default());
        let descend = |value: &mut &DeValue, step: &Step| {
            let inner = match step {
                Step::Key(key) => value.get(key.as_str()),
                Step::Item(index) => value.get(*index),
            }?;
            *value = inner.get_ref();
            Some(inner.span().start)
        };
        self.path.iter().scan(&root, descend).collect()
    }
}

/// The line on which a scene file has the value under these keys.
pub fn site_of_keys(source: &Source, keys: &[&str]) -> Option<Site> {
    let offsets = Flaw::at(keys, String::new()).offsets(&source.text);
    offsets.get(keys.len().checked_sub(1)?).map(|offset| source.site_of(*offset))
}

/// Shows the path as Lua would spell it, counting from 1.
impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (position, step) in self.path.iter().enumerate() {
            match step {
                Step::Key(key) if position == 0 => write!(f, "{key}")?,
                Step::Key(key) => write!(f, ".{key}")?,
                Step::Item(index) => write!(f, "[{}]", index + 1)?,
            }
        }
        write!(f, "{}{}", if self.path.is_empty() { "" } else { ": " }, self.message)
    }
}

/// Scenes made of one file alone, by the hash of its text, for as long as a game uses them.
static COMPILED: Mutex<Vec<(u128, Weak<Scene>)>> = Mutex::new(Vec::new());

impl Scene {
    /// The scene in a TOML file, shared with every game that has the same text and art.
    pub fn compile(source: &Source, files: &mut Files) -> Result<Arc<Self>, Fault> {
        let key = xxhash_rust::xxh3::xxh3_128(source.text.as_bytes());
        let compiled = || COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
        let twins: Vec<_> =
            compiled().iter().filter(|known| known.0 == key).filter_map(|known| known.1.upgrade()).collect();
        if let Some(scene) = twins.into_iter().find(|scene| scene.has_current_art(files)) {
            return Ok(scene);
        }
        let mut scene = Self::default();
        scene.add_toml(NO_ROOM, source, files)?;
        let (scene, mut compiled) = (Arc::new(scene), compiled());
        compiled.retain(|known| known.1.strong_count() > 0);
        compiled.push((key, Arc::downgrade(&scene)));
        Ok(scene)
    }

    /// The scene that one of this one's files makes by itself, with the models that all rooms share.
    pub fn alone(&self, source: &Source, files: &mut Files) -> Result<Arc<Self>, Fault> {
        if !self.has_rooms() {
            return Self::compile(source, files);
        }
        let mut scene = Self::default();
        for (name, model) in self.models.entries().skip(scene.models.len()).filter(|(name, _)| !name.contains('/')) {
            scene.models.add(name, model.clone())?;
        }
        scene.add_toml(NO_ROOM, source, files)?;
        Ok(Arc::new(scene))
    }

    /// Adds the scene in a TOML file.
    pub fn add_toml(&mut self, room: RoomId, source: &Source, files: &mut Files) -> Result<(), Fault> {
        let spec: SceneSpec = toml::from_str(&source.text).map_err(|error| {
            let site = source.site_of(error.span().map_or(0, |span| span.start));
            Fault::new(fault::reword_serde(error.message())).at(site)
        })?;
        self.add(room, &spec, files).map_err(|flaw| {
            let site = source.site_of(flaw.offsets(&source.text).pop().unwrap_or(0));
            Fault::new(flaw.message).at(site)
        })
    }
}
