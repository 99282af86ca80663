//! The camera looks along (-1,-1,-1), so the screen is a lattice of triangles.

use glam::{IVec2, Vec2, Vec3};

use super::{Cell, Dir};

/// The cells that look the same: those that differ by a multiple of (1,1,1).
pub type Column = IVec2;

pub fn column(cell: Cell) -> Column {
    Column::new(cell.x - cell.z, cell.y - cell.z)
}

/// Grows toward the camera.
pub fn depth(cell: Cell) -> i32 {
    cell.element_sum()
}

const ACROSS: f32 = std::f32::consts::FRAC_1_SQRT_2;
/// 1 / √6.
const DOWN: f32 = 0.408_248_3;

/// Where a point is on screen, in cell widths, with y up.
pub fn flatten(point: Vec3) -> Vec2 {
    let (a, b) = (point.x - point.z, point.y - point.z);
    Vec2::new(a * ACROSS, (2.0 * b - a) * DOWN)
}

/// The point with z = 0 that is seen at a place on screen.
pub fn unflatten(at: Vec2) -> Vec3 {
    let a = at.x / ACROSS;
    Vec3::new(a, (at.y / DOWN + a) / 2.0, 0.0)
}

/// Half of a visible face of a cell: the half that touches its edge toward `side`.
/// Both directions are positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Triangle {
    pub cell: Cell,
    pub face: Dir,
    pub side: Dir,
}

impl Triangle {
    /// The half of a visible face that touches its edge toward any direction.
    pub fn touching(cell: Cell, face: Dir, edge: Dir) -> Self {
        Self { cell, face, side: if edge.is_positive() { edge } else { face.third(edge) } }
    }

    /// The triangle under a place on screen, as a part of some cell that shows there.
    pub fn under(at: Vec2) -> Self {
        let point = unflatten(at);
        let within = point - point.floor();
        let (face, side) = if within.x > within.y { (Dir::PosX, Dir::PosY) } else { (Dir::PosY, Dir::PosX) };
        Self { cell: point.floor().as_ivec3(), face, side }
    }

    /// The same triangle of the screen, as a part of each of the three columns that share it.
    pub fn aliases(self) -> [Self; 3] {
        let next = |t: Self| Self { cell: t.cell + t.face.vector(), face: t.side, side: t.face.third(t.side) };
        [self, next(self), next(next(self))]
    }
}
