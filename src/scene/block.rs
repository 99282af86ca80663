//! Shapes, and the ports through which one walks on and off them.

use glam::{IVec3, Vec3};
use smallvec::{SmallVec, smallvec};

use super::Paint;
use crate::lattice::{Cell, Dir, Pose, Triangle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Cube,
    /// A cube with a vault cut from below, open toward its facing. Only its top is walked on.
    Arch,
    /// Rises toward its facing.
    Stairs,
    /// Curves from the floor up onto the wall that it faces.
    Ramp,
    /// Curves over its edge and down onto the side that it faces.
    Bend,
    /// Stands in the air, against the wall that it faces.
    Ladder,
    /// A panel that closes the side of its cell that it faces.
    Wall,
    Railing,
    /// A model, by its index. It hides and covers nothing.
    Ornament(u32),
}

impl Shape {
    pub const NAMED: [(&str, Self); 8] = [
        ("cube", Self::Cube),
        ("arch", Self::Arch),
        ("stairs", Self::Stairs),
        ("ramp", Self::Ramp),
        ("bend", Self::Bend),
        ("ladder", Self::Ladder),
        ("wall", Self::Wall),
        ("railing", Self::Railing),
    ];

    /// Whether it fills its cell, and so covers the faces next to it.
    pub fn is_solid(self) -> bool {
        self.is_boxy() || matches!(self, Self::Stairs | Self::Ramp | Self::Bend)
    }

    /// Whether it has the outline of a cube.
    pub fn is_boxy(self) -> bool {
        matches!(self, Self::Cube | Self::Arch)
    }

    pub fn is_fence(self) -> bool {
        matches!(self, Self::Wall | Self::Railing)
    }
}

/// The middle of an edge, where a walker leaves a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Port {
    /// In half cells.
    pub at: IVec3,
    pub up: Dir,
    pub out: Dir,
}

impl Port {
    /// The cell whose face would have this port, were it a cube.
    pub fn cell(&self) -> Cell {
        (self.at - self.up.vector() - self.out.vector()) >> 1
    }

    pub fn point(&self) -> Vec3 {
        self.at.as_vec3() / 2.0
    }

    /// The half face that touches the port. Its up must be positive.
    pub fn triangle(&self) -> Triangle {
        Triangle::touching(self.cell(), self.up, self.out)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    pub cell: Cell,
    pub part: u32,
    pub shape: Shape,
    pub up: Dir,
    pub facing: Dir,
    /// Without one, the block is in its part's layer.
    pub layer: Option<u8>,
    pub walk: bool,
    pub paint: Paint,
}

impl Block {
    /// The block as it stands in a pose.
    pub fn posed(&self, pose: &Pose) -> Self {
        Self { cell: pose.cell(self.cell), up: pose.dir(self.up), facing: pose.dir(self.facing), ..*self }
    }

    /// Whether a face of the cell is a whole square of the block.
    pub fn is_flat(&self, face: Dir) -> bool {
        match self.shape {
            Shape::Cube => true,
            Shape::Arch => face == self.up,
            Shape::Stairs | Shape::Ramp => face == -self.up || face == self.facing,
            Shape::Bend => face == -self.up || face == -self.facing,
            _ => false,
        }
    }

    pub fn has_node(&self, face: Dir) -> bool {
        self.walk && self.has_surface(face)
    }

    /// Whether the shape could be walked on with this up, were walking allowed.
    pub fn has_surface(&self, face: Dir) -> bool {
        self.is_flat(face)
            || match self.shape {
                // A turned staircase is a staircase too.
                Shape::Stairs => face == self.up || face == -self.facing,
                Shape::Ramp | Shape::Bend | Shape::Ladder => face == self.up,
                _ => false,
            }
    }

    /// The cells in which a solid would cover the node on a face.
    #[inline]
    pub fn headroom(&self, face: Dir) -> [Option<Cell>; 2] {
        let beside = |dir: Dir| Some(self.cell + dir.vector());
        match self.shape {
            _ if self.is_flat(face) => [beside(face), None],
            Shape::Ramp => [None; 2],
            Shape::Ladder => [Some(self.cell), None],
            Shape::Bend => [beside(face), beside(self.facing)],
            _ => [beside(face), None],
        }
    }

    /// The ports of the node on a face.
    pub fn ports(&self, face: Dir) -> SmallVec<[Port; 4]> {
        let port = |a: Dir, b: Dir, up, out| Port { at: 2 * self.cell + a.vector() + b.vector(), up, out };
        if self.is_flat(face) {
            let ([a, b, c, d], edge) = (face.sides(), |side| port(face, side, face, side));
            return SmallVec::from_buf([edge(a), edge(b), edge(c), edge(d)]);
        }
        let (u, f) = if face == self.up { (self.up, self.facing) } else { (-self.facing, -self.up) };
        match self.shape {
            Shape::Stairs => smallvec![port(-u, -f, u, -f), port(u, f, u, f)],
            Shape::Ladder => smallvec![port(-u, f, u, -f), port(u, f, u, f)],
            Shape::Ramp => smallvec![port(-u, -f, u, -f), port(u, f, -f, u)],
            Shape::Bend => smallvec![port(u, -f, u, -f), port(-u, f, f, -u)],
            _ => SmallVec::new(),
        }
    }

    /// Where a walker's feet are on the node of a face, and which way is up for them.
    pub fn footing(&self, face: Dir) -> (Vec3, Vec3) {
        let (centre, up) = (self.cell.as_vec3(), face.vector().as_vec3());
        let facing = self.facing.vector().as_vec3();
        let bulge = 1.0 - std::f32::consts::FRAC_1_SQRT_2;
        match self.shape {
            _ if self.is_flat(face) => (centre + up / 2.0, up),
            Shape::Ladder => (centre + facing * 0.3, up),
            Shape::Ramp => (centre + (facing - up) * (0.5 - bulge), (up - facing).normalize()),
            Shape::Bend => (centre + (facing + up) * (0.5 - bulge), (up + facing).normalize()),
            _ => (centre, up),
        }
    }

    /// Whether the block covers any of a screen triangle of its own cell.
    pub fn hides(&self, triangle: &Triangle) -> bool {
        let third = triangle.face.third(triangle.side);
        match self.shape {
            Shape::Cube | Shape::Arch | Shape::Bend => true,
            Shape::Stairs | Shape::Ramp => {
                // Only a slope seen edge-on leaves whole triangles free.
                let normal = self.up.vector() - self.facing.vector();
                let through = 2 * triangle.face.vector() + triangle.side.vector();
                normal.element_sum() != 0 || normal.dot(through) < 0
            }
            Shape::Wall => self.facing == triangle.face || self.facing == -third,
            _ => false,
        }
    }
}
