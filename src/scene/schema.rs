//! The JSON Schema of the values that read themselves. The rest is derived from the serde types.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Value;

use super::format::FaceSpec;
use super::paint::{Changes, Colors, PaletteSpec};
use super::values::{CellSpec, DirSpec, LayerSpec, Number, PivotSpec, Triple};
use super::{Form, MarkSpec, Paint, Palette, Role, Scene};
use crate::lattice::Dir;
use crate::limits;

macro_rules! schema {
    ($type:ty, |$generator:pat_param| $schema:tt) => {
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).trim_end_matches("Spec").into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
}

fn three(item: &Schema) -> Schema {
    json_schema!({ "type": "array", "items": item, "minItems": 3, "maxItems": 3 })
}

/// Offers the words for completion, and accepts them in any letter case.
fn keyword<'a>(words: impl IntoIterator<Item = &'a str>) -> Schema {
    let words: Vec<_> = words.into_iter().collect();
    let any_case = |c: char| if c.is_alphabetic() { format!("[{c}{}]", c.to_uppercase()) } else { format!("[{c}]") };
    let spellings: Vec<String> = words.iter().map(|word| word.chars().map(any_case).collect()).collect();
    json_schema!({ "anyOf": [{ "enum": words }, { "type": "string", "pattern": format!("^({})$", spellings.join("|")) }] })
}

fn hex() -> Schema {
    json_schema!({ "type": "string", "pattern": "^#[0-9a-fA-F]{6}$" })
}

schema!(Number, |_| { "type": "number", "minimum": -limits::COORDINATE, "maximum": limits::COORDINATE });
schema!(Triple, |generator| { "allOf": [three(&generator.subschema_for::<Number>())] });
schema!(CellSpec, |_| { "allOf": [three(&json_schema!({ "type": "integer" }))] });
schema!(PivotSpec, |_| { "allOf": [three(&json_schema!({ "type": "number", "multipleOf": 0.5 }))] });
schema!(LayerSpec, |_| { "description": "A higher layer is drawn over the lower ones.", "type": "integer", "minimum": 0, "maximum": limits::LAYERS - 1 });
schema!(DirSpec, |_| { "allOf": [keyword(Dir::ALL.map(Dir::name).into_iter().chain(["x", "y", "z"]))] });
schema!(Form, |_| { "allOf": [keyword(Form::NAMED.map(|(name, _)| name))] });
schema!(Paint, |_| { "description": "A colour of the palette, or one like \"#d8a48f\".", "anyOf": [keyword(Role::NAMED.map(|(name, _)| name)), hex()] });
schema!(Colors, |_| { "anyOf": [hex(), { "type": "array", "items": hex() }] });
schema!(PaletteSpec, |generator| { "anyOf": [keyword(Palette::names()), generator.subschema_for::<Changes>()] });
schema!(MarkSpec, |generator| { "anyOf": [generator.subschema_for::<CellSpec>(), generator.subschema_for::<FaceSpec>()] });

pub(super) fn shape(_: &mut SchemaGenerator) -> Schema {
    let scene = Scene::default();
    json_schema!({ "anyOf": [{ "enum": scene.shape_names(super::NO_ROOM) }, { "type": "string" }] })
}

/// TOML has no null, so an editor must not offer one.
pub(super) fn without_nulls(schema: &mut Schema) {
    schema.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| *value != Value::Null));
    schemars::transform::transform_subschemas(&mut without_nulls, schema);
}
