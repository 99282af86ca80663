//! The player's preferences, and the folder in which they and the saved games are kept.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::fault::Fault;
use crate::pack;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub volume: f32,
    pub full_screen: bool,
    pub reduced_motion: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { volume: 0.8, full_screen: false, reduced_motion: false }
    }
}

pub fn data_folder() -> Result<PathBuf, Fault> {
    let folders = directories::ProjectDirs::from("", "", "tribar");
    folders.map(|folders| folders.data_dir().to_owned()).ok_or_else(|| Fault::new("there is no home folder to save in"))
}

impl Settings {
    pub fn load() -> Self {
        let bytes = data_folder().ok().and_then(|folder| std::fs::read(folder.join("settings.json")).ok());
        let settings: Self = bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        Self { volume: settings.volume.clamp(0.0, 1.0), ..settings }
    }

    pub fn save(&self) -> Result<(), Fault> {
        let folder = data_folder()?;
        std::fs::create_dir_all(&folder).map_err(|error| pack::io_fault(&folder, &error))?;
        pack::replace(&folder.join("settings.json"), &serde_json::to_vec_pretty(self).expect("settings are JSON"))
    }
}
