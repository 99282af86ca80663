use std::fmt;
use std::ops::Neg;

use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::fault;

/// One of the six directions along the axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Dir {
    PosX,
    NegX,
    PosY,
    NegY,
    PosZ,
    NegZ,
}

impl Dir {
    pub const ALL: [Self; 6] = [Self::PosX, Self::NegX, Self::PosY, Self::NegY, Self::PosZ, Self::NegZ];
    /// The directions of the faces that the camera sees.
    pub const POSITIVE: [Self; 3] = [Self::PosX, Self::PosY, Self::PosZ];

    /// Reads `"+x"`, `"-Y"` or plain `"z"`.
    pub fn parse(word: &str) -> Result<Self, String> {
        let signed = Self::ALL.map(|dir| (dir.name(), dir));
        let plain = Self::POSITIVE.map(|dir| (&dir.name()[1..], dir));
        fault::keyword("direction", word, &[&signed[..], &plain].concat()).map_err(|_| {
            let word = fault::shorten(word, 40);
            format!("unknown direction `{word}`; choose from +x, -x, +y, -y, +z, -z")
        })
    }

    pub fn name(self) -> &'static str {
        ["+x", "-x", "+y", "-y", "+z", "-z"][self as usize]
    }

    #[inline]
    pub fn vector(self) -> IVec3 {
        static VECTORS: [IVec3; 6] = [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z];
        VECTORS[self as usize]
    }

    /// The direction nearest to a vector.
    pub fn along(vector: IVec3) -> Self {
        let axis = vector.abs().max_position();
        Self::ALL[2 * axis + usize::from(vector[axis] < 0)]
    }

    /// 0 for x, 1 for y, 2 for z.
    pub fn axis(self) -> usize {
        self as usize / 2
    }

    pub fn is_positive(self) -> bool {
        (self as usize).is_multiple_of(2)
    }

    /// Where something with this for its up faces, unless it is told.
    pub fn usual_facing(self) -> Self {
        self.sides()[2]
    }

    /// The positive direction square to both, which must lie on different axes.
    pub fn third(self, other: Self) -> Self {
        Self::POSITIVE[3 - self.axis() - other.axis()]
    }

    /// The four directions square to this one.
    pub fn sides(self) -> [Self; 4] {
        use Dir::*;
        [[PosY, NegY, PosZ, NegZ], [PosX, NegX, PosZ, NegZ], [PosX, NegX, PosY, NegY]][self.axis()]
    }
}

impl Neg for Dir {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }
}

impl fmt::Display for Dir {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
