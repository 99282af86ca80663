//! One move of the solver.

use crate::scene::NodeId;
use crate::sim::Input;

/// An input, or else a wait, in 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step(u32);

impl Step {
    pub const WAIT: Self = Self(0);

    pub fn new(input: Input) -> Self {
        let (kind, detail) = match input {
            Input::Walk(node) => (1, node.0 as usize),
            Input::Use { control, value } => (2, control << 10 | value),
            Input::Grab(control) => (3, control),
            Input::Drag(value) => (4, value),
            Input::Release(value) => (5, value),
        };
        Self((detail as u32) << 3 | kind)
    }

    pub fn input(self) -> Option<Input> {
        let detail = (self.0 >> 3) as usize;
        Some(match self.0 & 7 {
            1 => Input::Walk(NodeId(detail as u32)),
            2 => Input::Use { control: detail >> 10, value: detail & 1023 },
            3 => Input::Grab(detail),
            4 => Input::Drag(detail),
            5 => Input::Release(detail),
            _ => return None,
        })
    }

    /// The control that the step counts as a use of.
    pub fn control(self) -> Option<usize> {
        match self.input()? {
            Input::Use { control, .. } | Input::Grab(control) => Some(control),
            _ => None,
        }
    }
}
