//! A scene as it is written, in TOML or in a call of `scene.add`.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::model::ModelSpec;
use super::paint::PaletteSpec;
use super::values::{CellSpec, DirSpec, LayerSpec, Number, PivotSpec, Triple};
use super::{Paint, Spot};
use crate::lattice::Dir;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a scene")]
pub struct SceneSpec {
    pub(super) palette: Option<PaletteSpec>,
    pub(super) water: Option<Number>,
    pub(super) blocks: Vec<BlockSpec>,
    pub(super) parts: BTreeMap<String, PartSpec>,
    pub(super) marks: BTreeMap<String, MarkSpec>,
    pub(super) models: BTreeMap<String, ModelSpec>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a block, such as { at = [0, 0, 0] }")]
pub struct BlockSpec {
    pub at: Option<CellSpec>,
    pub from: Option<CellSpec>,
    pub to: Option<CellSpec>,
    pub shape: Option<Box<str>>,
    pub facing: Option<DirSpec>,
    pub up: Option<DirSpec>,
    pub walk: Option<bool>,
    pub color: Option<Paint>,
    pub layer: Option<LayerSpec>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a part")]
pub struct PartSpec {
    pub parent: Option<String>,
    pub pivot: Option<PivotSpec>,
    pub layer: Option<LayerSpec>,
    pub color: Option<Paint>,
    pub blocks: Vec<BlockSpec>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FaceSpec {
    at: CellSpec,
    face: Option<DirSpec>,
    part: Option<String>,
}

/// A cell, which means its top face, or a table that says which face.
#[derive(Debug)]
pub struct MarkSpec(pub Spot);

impl<'de> Deserialize<'de> for MarkSpec {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = FaceSpec;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a cell, or a table with `at` and `face`")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<FaceSpec, A::Error> {
                let at = Triple::read(list)?.try_into().map_err(de::Error::custom)?;
                Ok(FaceSpec { at, face: None, part: None })
            }

            fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<FaceSpec, A::Error> {
                FaceSpec::deserialize(MapAccessDeserializer::new(table))
            }
        }
        let FaceSpec { at, face, part } = input.deserialize_any(Either)?;
        Ok(Self(Spot::Face { at: at.0, face: face.map_or(Dir::PosY, |face| face.0), part }))
    }
}
