//! A scene as it is written, in TOML or in a call of `scene.add`.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::model_spec::ModelSpec;
use super::paint::PaletteSpec;
use super::values::{CellSpec, DirSpec, LayerSpec, Number, PivotSpec, Triple};
use super::{Paint, Spot};
use crate::lattice::Dir;

/// The blocks, parts and marks of a level.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a scene")]
#[schemars(title = "Tribar scene", transform = super::schema::without_nulls)]
pub struct SceneSpec {
    /// A built-in palette's name, or a table of changes to one.
    pub(super) palette: Option<PaletteSpec>,
    /// The height of the water's surface.
    pub(super) water: Option<Number>,
    /// A .png or .jpg file in `pictures/`, which fills the window behind the level.
    pub(super) backdrop: Option<String>,
    /// The blocks that never move.
    pub(super) blocks: Vec<BlockSpec>,
    /// Named rigid groups of blocks.
    pub(super) parts: BTreeMap<String, PartSpec>,
    /// Names for faces that can be walked on.
    pub(super) marks: BTreeMap<String, MarkSpec>,
    /// Figures and ornaments, put together from simple solids or read from files.
    pub(super) models: BTreeMap<String, ModelSpec>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a block, such as { at = [0, 0, 0] }")]
pub struct BlockSpec {
    /// The cell of a single block.
    pub at: Option<CellSpec>,
    /// One corner of a box of blocks.
    pub from: Option<CellSpec>,
    /// The opposite corner, which is part of the box.
    pub to: Option<CellSpec>,
    /// A shape, or the name of a model. The default is a cube.
    #[schemars(schema_with = "super::schema::shape", default)]
    pub shape: Option<Box<str>>,
    /// Uphill for stairs; toward the wall for a ladder or a ramp; the side that a wall or a railing closes.
    pub facing: Option<DirSpec>,
    /// Which way is up for the shape. The default is "+y".
    pub up: Option<DirSpec>,
    /// With false, nobody can stand on it.
    pub walk: Option<bool>,
    pub color: Option<Paint>,
    pub layer: Option<LayerSpec>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a part")]
pub struct PartSpec {
    /// The part that this one moves with.
    pub parent: Option<String>,
    /// What it turns about, in whole or half cells. The default is its middle cell.
    pub pivot: Option<PivotSpec>,
    pub layer: Option<LayerSpec>,
    pub color: Option<Paint>,
    pub blocks: Vec<BlockSpec>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct FaceSpec {
    at: CellSpec,
    /// The default is "+y".
    face: Option<DirSpec>,
    /// Needed only where several parts have a block in the cell.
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
