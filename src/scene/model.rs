//! Models: figures and ornaments put together from simple solids.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use glam::{Affine3A, EulerRot, Quat, Vec3};
use serde::Deserialize;

use super::values::{Number, Triple};
use super::{Paint, Scene, Shape};
use crate::named::Named;
use crate::{fault, limits, pack};

/// A solid that fills a unit box, standing on its base.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Form {
    Box,
    Cylinder,
    Ball,
    Dome,
    /// A slab with a round top, like a doorway.
    Vault,
    /// A ridge that runs along z.
    Gable,
    /// A flat-topped ring.
    Ring,
}

impl Form {
    pub const NAMED: [(&str, Self); 7] = [
        ("box", Self::Box),
        ("cylinder", Self::Cylinder),
        ("ball", Self::Ball),
        ("dome", Self::Dome),
        ("vault", Self::Vault),
        ("gable", Self::Gable),
        ("ring", Self::Ring),
    ];
}

impl TryFrom<String> for Form {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        fault::keyword("shape", &word, &Self::NAMED)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub form: Form,
    /// The middle of its base.
    pub at: Vec3,
    pub size: Vec3,
    /// Degrees about x, y and z, around `at`. It turns about z first, then x, then y.
    pub rotation: Vec3,
    /// The width of a box's or cylinder's top, as a share of its base.
    pub taper: f32,
    /// Without one, the piece takes the colour of the prop or block.
    pub paint: Option<Paint>,
    /// Degrees that it swings about its top, to and fro, as its actor walks.
    pub swing: f32,
}

/// Turns about z, then x, then y, by degrees.
pub fn turn(degrees: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, degrees.y.to_radians(), degrees.x.to_radians(), degrees.z.to_radians())
}

impl Piece {
    /// Takes the unit solid to the piece's place in its model.
    pub fn place(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.size, turn(self.rotation), self.at)
    }

    /// The lowest and the highest corner of a box round it.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let place = self.place();
        let (middle, half) = (place.transform_point3(Vec3::Y / 2.0), place.matrix3.abs() * Vec3::splat(0.5));
        (middle - half, middle + half)
    }
}

/// Stands on the origin and looks along +z.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub pieces: Arc<[Piece]>,
    /// Its colour, unless the level gives one.
    pub paint: Option<Paint>,
}

impl Model {
    /// The lowest and the highest corner of a box round it.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.pieces.iter().map(Piece::bounds).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
    }
}

#[derive(Debug, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a piece")]
struct PieceSpec {
    shape: Option<Form>,
    at: Option<Triple>,
    size: Triple,
    rotation: Option<Triple>,
    taper: Option<Number>,
    color: Option<Paint>,
    swing: Option<Number>,
}

#[derive(Debug, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a model")]
pub struct ModelSpec {
    pieces: Vec<PieceSpec>,
    color: Option<Paint>,
}

impl ModelSpec {
    fn build(&self) -> Result<Model, String> {
        limits::at_most(self.pieces.len(), limits::MODEL_PIECES, "pieces in a model")?;
        let piece = |(index, spec): (usize, &PieceSpec)| {
            let taper = spec.taper.map_or(1.0, |taper| taper.0 as f32);
            if spec.size.vector().min_element() <= 0.0 || taper < 0.0 {
                return Err(format!("piece {} needs a size above 0 and a taper of 0 or more", index + 1));
            }
            Ok(Piece {
                form: spec.shape.unwrap_or(Form::Box),
                at: spec.at.map_or(Vec3::ZERO, Triple::vector),
                size: spec.size.vector(),
                rotation: spec.rotation.map_or(Vec3::ZERO, Triple::vector),
                taper,
                paint: spec.color,
                swing: spec.swing.map_or(0.0, |swing| swing.0 as f32),
            })
        };
        let pieces = self.pieces.iter().enumerate().map(piece).collect::<Result<_, String>>()?;
        Ok(Model { pieces, paint: self.color })
    }
}

pub(super) fn library() -> &'static Named<Model> {
    static LIBRARY: LazyLock<Named<Model>> = LazyLock::new(|| {
        #[derive(Deserialize)]
        struct File {
            models: BTreeMap<String, ModelSpec>,
        }
        let text = pack::builtin_text("scenes/library/models.toml").expect("models are built in");
        let mut models = Named::new("model");
        for (name, spec) in toml::from_str::<File>(text).expect("built-in models parse").models {
            spec.build().and_then(|model| models.add(&name, model)).expect("built-in models are valid");
        }
        models
    });
    &LIBRARY
}

impl Scene {
    /// A pack's model takes the place of a built-in one of the same name.
    pub(super) fn add_model(&mut self, name: &str, spec: &ModelSpec) -> Result<(), String> {
        if Shape::NAMED.iter().any(|(shape, _)| shape.eq_ignore_ascii_case(name)) {
            return Err(format!("a model cannot be called `{name}`, which is a shape"));
        }
        let model = spec.build()?;
        match library().position(name) {
            Some(index) if self.models[index] == library()[index] => self.models[index] = model,
            _ => drop(self.models.add(name, model)?),
        }
        Ok(())
    }
}
