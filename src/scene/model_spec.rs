//! Models as they are written, the built-in ones, and the files of art that a scene names.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Quat, Vec2, Vec3};
use serde::Deserialize;

use super::model::moved_box;
use super::values::{Number, Triple};
use super::{Form, Geometry, Model, NO_ROOM, Paint, Piece, RoomId, Scene, Shape, turn};
use crate::art::{Art, ModelFile, Picture};
use crate::named::Named;
use crate::pack::Files;
use crate::{limits, pack};

/// How far in front of a cell's middle a mural hangs: just clear of the face.
const MURAL_DEPTH: f32 = 0.51;

#[derive(Debug, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a piece")]
struct PieceSpec {
    shape: Option<Form>,
    at: Option<Triple>,
    size: Triple,
    rotation: Option<Triple>,
    taper: Option<Number>,
    twist: Option<Number>,
    color: Option<Paint>,
    swing: Option<Number>,
}

#[derive(Debug, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a model")]
pub struct ModelSpec {
    /// The simple solids that it is made of.
    pieces: Option<Vec<PieceSpec>>,
    /// A .glb or .gltf file in `models/`, or a .png or .jpg file in `pictures/`, which makes a mural.
    file: Option<String>,
    /// How many cells tall a file is made.
    height: Option<Number>,
    /// What a file's size is multiplied by.
    scale: Option<Number>,
    /// How far a file is moved.
    at: Option<Triple>,
    /// Degrees that a file is turned about x, y and z.
    rotation: Option<Triple>,
    color: Option<Paint>,
}

impl PieceSpec {
    fn build(&self, index: usize) -> Result<Piece, String> {
        let taper = self.taper.map_or(1.0, |taper| taper.0 as f32);
        if self.size.vector().min_element() <= 0.0 || taper < 0.0 {
            return Err(format!("piece {} needs a size above 0 and a taper of 0 or more", index + 1));
        }
        let (form, twist) = (self.shape.unwrap_or(Form::Box), self.twist.map_or(0.0, |twist| twist.0 as f32));
        if twist != 0.0 && (form != Form::Box || twist.abs() > 180.0) {
            return Err(format!("piece {} must be a box to have a twist, which goes from -180 to 180", index + 1));
        }
        Ok(Piece {
            form,
            at: self.at.map_or(Vec3::ZERO, Triple::vector),
            size: self.size.vector(),
            rotation: self.rotation.map_or(Vec3::ZERO, Triple::vector),
            taper,
            twist,
            paint: self.color,
            swing: self.swing.map_or(0.0, |swing| swing.0 as f32),
        })
    }
}

impl ModelSpec {
    /// `art` is what its `file` holds.
    fn build(&self, art: Option<Art>) -> Result<Model, String> {
        let is_placed = self.height.or(self.scale).is_some() || self.at.or(self.rotation).is_some();
        let geometry = match (&self.pieces, art) {
            (Some(_), None) if is_placed => {
                return Err("`height`, `scale`, `at` and `rotation` go with a `file`".into());
            }
            (Some(pieces), None) => {
                limits::at_most(pieces.len(), limits::MODEL_PIECES, "pieces in a model")?;
                let pieces = pieces.iter().enumerate().map(|(index, piece)| piece.build(index));
                Geometry::Pieces(pieces.collect::<Result<_, _>>()?)
            }
            (None, Some(Art::Model(file))) => self.place_file(file)?,
            (None, Some(Art::Picture(picture))) => self.hang_mural(picture)?,
            _ => return Err("a model needs either `pieces` or a `file`".into()),
        };
        let model = Model { geometry, paint: self.color };
        let (low, high) = model.bounds();
        if self.file.is_some() && !low.abs().max(high.abs()).cmple(Vec3::splat(limits::COORDINATE as f32)).all() {
            return Err(format!("this model reaches more than {} cells from its origin", limits::COORDINATE));
        }
        Ok(model)
    }

    /// What to multiply by, for something that is so tall.
    fn factor(&self, own_height: f32) -> Result<f32, String> {
        let factor = match (self.height, self.scale) {
            (Some(_), Some(_)) => return Err("give `height` or `scale`, not both".into()),
            (Some(_), None) if own_height <= 0.0 => {
                return Err("this model is flat, so give it a `scale`, not a `height`".into());
            }
            (Some(height), None) => height.0 as f32 / own_height,
            (None, scale) => scale.map_or(1.0, |scale| scale.0 as f32),
        };
        if factor > 0.0 { Ok(factor) } else { Err("`height` and `scale` must be above 0".into()) }
    }

    fn turn(&self) -> Quat {
        self.rotation.map_or(Quat::IDENTITY, |degrees| turn(degrees.vector()))
    }

    fn offset(&self) -> Affine3A {
        Affine3A::from_translation(self.at.map_or(Vec3::ZERO, Triple::vector))
    }

    fn place_file(&self, file: Arc<ModelFile>) -> Result<Geometry, String> {
        let turned = Affine3A::from_quat(self.turn());
        let (low, high) = moved_box(turned, file.bounds());
        let scaled = Affine3A::from_scale(Vec3::splat(self.factor(high.y - low.y)?));
        // Whoever asks for a height need not know where the file has its origin.
        let foot = if self.height.is_some() { low.midpoint(high).with_y(low.y) } else { Vec3::ZERO };
        Ok(Geometry::File(file, self.offset() * scaled * Affine3A::from_translation(-foot) * turned))
    }

    /// Unless it is told otherwise, a mural is as large as fits on one face. It lies in the middle of the whole
    /// cells that it needs, of which its own is the lowest on the left.
    fn hang_mural(&self, picture: Arc<Picture>) -> Result<Geometry, String> {
        let pixels = Vec2::new(picture.pixels.width() as f32, picture.pixels.height() as f32);
        let on_one_face = pixels / pixels.max_element();
        let size = on_one_face * self.factor(on_one_face.y)?;
        let middle = ((size - 0.001).ceil() / 2.0 - Vec2::X / 2.0).extend(MURAL_DEPTH);
        let place = Affine3A::from_scale_rotation_translation(size.extend(1.0), self.turn(), middle);
        Ok(Geometry::Mural(picture, self.offset() * place * Affine3A::from_translation(Vec3::new(-0.5, -0.5, 0.0))))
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
            spec.build(None).and_then(|model| models.add(&name, model)).expect("built-in models are valid");
        }
        models
    });
    &LIBRARY
}

impl Scene {
    /// A pack's model takes the place of a built-in one of the same name.
    pub(super) fn add_model(
        &mut self,
        room: RoomId,
        name: &str,
        spec: &ModelSpec,
        files: &mut Files,
    ) -> Result<(), String> {
        if Shape::NAMED.iter().any(|(shape, _)| shape.eq_ignore_ascii_case(name)) {
            return Err(format!("a model cannot be called `{name}`, which is a shape"));
        }
        let model = spec.build(spec.file.as_ref().map(|file| self.load_art(file, files)).transpose()?)?;
        if spec.file.is_some() {
            self.file_load.add(&model, 1, "a level's models")?;
        }
        match library().position(name) {
            Some(index) if room == NO_ROOM && self.models[index] == library()[index] => self.models[index] = model,
            _ => drop(self.models.add(&self.qualified(room, name), model)?),
        }
        Ok(())
    }

    pub(super) fn load_backdrop(&mut self, file: &str, files: &mut Files) -> Result<Arc<Picture>, String> {
        let Art::Picture(picture) = self.load_art(file, files)? else {
            return Err("a backdrop is a picture, not a model".into());
        };
        Ok(picture)
    }

    fn load_art(&mut self, file: &str, files: &mut Files) -> Result<Art, String> {
        if let Some(known) = self.art.get(file) {
            return Ok(known.clone());
        }
        let art = Art::load(files, file)?;
        self.art.insert(file.to_owned(), art.clone());
        self.pixel_counts.extend(art.pictures().into_iter().map(|picture| (picture.hash, picture.pixel_count())));
        limits::at_most(self.pixel_counts.values().sum(), limits::ART_PIXELS, "pixels in a level's pictures")?;
        Ok(art)
    }

    /// Whether the files of its art are as they were when it was built. This also has them watched.
    pub(super) fn has_current_art(&self, files: &mut Files) -> bool {
        self.art.iter().all(|(file, art)| Art::load(files, file).is_ok_and(|now| now == *art))
    }
}
