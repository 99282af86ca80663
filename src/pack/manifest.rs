//! `pack.toml`: what a pack says of itself.

use serde::{Deserialize, Serialize};

use super::{Files, Pack};
use crate::fault::{self, Fault};
use crate::limits;

pub const MANIFEST: &str = "pack.toml";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    pub title: Option<Name>,
    pub author: Option<Name>,
    /// What its players' progress is kept under, wherever the pack lies.
    pub id: Option<Name>,
    /// Whether a level opens in the menu only once those before it are won.
    pub locked: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(pub String);

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        limits::name(text.trim()).map(|()| Self(text.trim().to_owned()))
    }
}

impl Pack {
    /// A pack need not have one. The folder of a lone level is no pack, so any file there is somebody else's.
    pub fn manifest(&self) -> Result<Manifest, Fault> {
        let source = if let Self::Lone(_) = self { None } else { Files::new(self.clone()).own(MANIFEST)? };
        let Some(source) = source else { return Ok(Manifest::default()) };
        toml::from_str(&source.text).map_err(|error| {
            Fault::new(fault::reword_serde(error.message()))
                .at(source.site_of(error.span().map_or(0, |span| span.start)))
        })
    }
}
