//! Models: figures and ornaments, put together from simple solids or read from files.

use std::sync::Arc;

use glam::{Affine3A, EulerRot, Quat, Vec3};
use serde::Deserialize;

use super::Paint;
use crate::art::{ModelFile, Picture};
use crate::{fault, limits};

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
    /// Degrees that a box's top is turned about its height.
    pub twist: f32,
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
        moved_box(self.place(), (Vec3::new(-0.5, 0.0, -0.5), Vec3::new(0.5, 1.0, 0.5)))
    }
}

/// A box round another one that has been moved.
pub(super) fn moved_box(place: Affine3A, (low, high): (Vec3, Vec3)) -> (Vec3, Vec3) {
    let (middle, half) = (place.transform_point3(low.midpoint(high)), place.matrix3.abs() * ((high - low) / 2.0));
    (middle - half, middle + half)
}

/// What a model is made of.
#[derive(Clone, Debug, PartialEq)]
pub enum Geometry {
    Pieces(Arc<[Piece]>),
    /// A glTF file, and the place of its origin.
    File(Arc<ModelFile>, Affine3A),
    /// A picture, and the place of a unit square in x and y that shows it.
    Mural(Arc<Picture>, Affine3A),
}

/// Stands on the origin and looks along +z.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub geometry: Geometry,
    /// Its colour, unless the level gives one.
    pub paint: Option<Paint>,
}

impl Model {
    pub fn pieces(&self) -> &[Piece] {
        if let Geometry::Pieces(pieces) = &self.geometry { pieces } else { &[] }
    }

    /// A box round each piece, or one round all of a file, each by its lowest and its highest corner.
    pub fn boxes(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let whole = match &self.geometry {
            Geometry::Pieces(_) => None,
            Geometry::File(file, place) => Some(moved_box(*place, file.bounds())),
            Geometry::Mural(_, place) => Some(moved_box(*place, (Vec3::ZERO, Vec3::new(1.0, 1.0, 0.01)))),
        };
        self.pieces().iter().map(Piece::bounds).chain(whole)
    }

    /// The lowest and the highest corner of a box round it.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.boxes().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
    }

    /// Whether it hangs on a block's side, like a window, and so shares its cell.
    pub fn is_hung(&self) -> bool {
        match &self.geometry {
            Geometry::Pieces(pieces) => pieces.iter().all(|piece| piece.at.z >= 0.45),
            Geometry::File(..) => self.bounds().0.z >= 0.45,
            Geometry::Mural(..) => true,
        }
    }
}

/// The work of drawing some models.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Load {
    pieces: usize,
    triangles: usize,
}

impl Load {
    /// Counts a model so many more times, among `what`.
    pub fn add(&mut self, model: &Model, times: usize, what: &str) -> Result<(), String> {
        let (pieces, triangles) = match &model.geometry {
            Geometry::Pieces(pieces) => (pieces.len(), 0),
            Geometry::File(file, _) => (file.meshes.len(), file.triangles()),
            Geometry::Mural(..) => (1, 2),
        };
        self.pieces += pieces * times;
        self.triangles += triangles * times;
        limits::at_most(self.pieces, limits::DRAWN_PIECES, format_args!("pieces of {what}"))?;
        limits::at_most(self.triangles, limits::DRAWN_TRIANGLES, format_args!("triangles of {what}"))
    }
}
