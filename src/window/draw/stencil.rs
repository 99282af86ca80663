//! The ways in which a draw uses the stencil buffer.

use fyrox::graphics::{ColorMask, CompareFunc, DrawParameters, StencilAction, StencilFunc, StencilOp};

#[derive(Clone, Copy)]
pub enum Stencil {
    Ignore,
    /// Draws nothing, but marks the pixels that pass the depth test.
    Mark(u8),
    /// Draws only where that mark is.
    Within(u8),
    /// Draws over everything, but only where no such draw has been since the stencil was cleared.
    Once,
}

impl Stencil {
    pub fn applied(self, usual: DrawParameters) -> DrawParameters {
        let test = |func, mark: u8| Some(StencilFunc { func, ref_value: mark.into(), ..Default::default() });
        let stencil_op = StencilOp { zpass: StencilAction::Replace, ..Default::default() };
        match self {
            Self::Ignore => usual,
            Self::Mark(mark) => {
                let (stencil_test, color_write) = (test(CompareFunc::Always, mark), ColorMask::all(false));
                DrawParameters { stencil_test, stencil_op, color_write, depth_write: false, blend: None, ..usual }
            }
            Self::Within(mark) => DrawParameters { stencil_test: test(CompareFunc::Equal, mark), ..usual },
            Self::Once => {
                DrawParameters { stencil_test: test(CompareFunc::NotEqual, 1), stencil_op, depth_test: None, ..usual }
            }
        }
    }
}
