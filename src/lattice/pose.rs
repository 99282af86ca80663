use glam::{Affine3A, IVec3, Mat3};

use super::{Cell, Dir};

/// A rigid motion that takes cells to cells: quarter turns, then a shift.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pose {
    /// Where +x, +y and +z go.
    axes: [Dir; 3],
    shift: IVec3,
}

impl Pose {
    pub const IDENTITY: Self = Self::shifted(IVec3::ZERO);

    pub const fn shifted(shift: IVec3) -> Self {
        Self { axes: Dir::POSITIVE, shift }
    }

    /// Right-handed quarter turns about an axis through a pivot, given in half cells.
    pub fn turned(axis: Dir, quarters: i32, doubled_pivot: IVec3) -> Self {
        let quarter = |dir: Dir| match dir.axis() == axis.axis() {
            true => dir,
            false => Dir::along(axis.vector().cross(dir.vector())),
        };
        let axes = (0..quarters.rem_euclid(4)).fold(Dir::POSITIVE, |axes, _| axes.map(quarter));
        let turn = Self { axes, shift: IVec3::ZERO };
        Self { axes, shift: (doubled_pivot - turn.cell(doubled_pivot)) / 2 }
    }

    /// A reflection that reverses one axis. No part has such a pose, but an edit of blocks may.
    pub fn mirrored(axis: usize) -> Self {
        let mut axes = Dir::POSITIVE;
        axes[axis] = -axes[axis];
        Self { axes, shift: IVec3::ZERO }
    }

    /// Whether quarter turns about this axis and pivot keep cells on the lattice.
    pub fn can_turn(axis: Dir, doubled_pivot: IVec3) -> bool {
        (doubled_pivot.element_sum() - doubled_pivot[axis.axis()]) % 2 == 0
    }

    pub fn cell(&self, cell: Cell) -> Cell {
        let [x, y, z] = self.axes;
        x.vector() * cell.x + y.vector() * cell.y + z.vector() * cell.z + self.shift
    }

    pub fn dir(&self, dir: Dir) -> Dir {
        let image = self.axes[dir.axis()];
        if dir.is_positive() { image } else { -image }
    }

    /// The direction that [`Self::dir`] takes to `dir`.
    pub fn local_dir(&self, dir: Dir) -> Dir {
        let axis = self.axes.iter().position(|image| image.axis() == dir.axis()).unwrap_or(0);
        if self.axes[axis] == dir { Dir::POSITIVE[axis] } else { -Dir::POSITIVE[axis] }
    }

    /// The cell that [`Self::cell`] takes to `cell`.
    pub fn local_cell(&self, cell: Cell) -> Cell {
        Cell::from_array(self.axes.map(|image| image.vector().dot(cell - self.shift)))
    }

    pub fn inverse(&self) -> Self {
        Self { axes: Dir::POSITIVE.map(|dir| self.local_dir(dir)), shift: self.local_cell(Cell::ZERO) }
    }

    /// `inner` first, then this one.
    pub fn after(&self, inner: &Self) -> Self {
        Self { axes: inner.axes.map(|dir| self.dir(dir)), shift: self.cell(inner.shift) }
    }

    pub fn affine(&self) -> Affine3A {
        let [x, y, z] = self.axes.map(|dir| dir.vector().as_vec3());
        Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z), self.shift.as_vec3())
    }
}
