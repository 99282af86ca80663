//! One move of the solver.

use crate::scene::NodeId;
use crate::sim::Input;

const NONE: u32 = u32::MAX;

/// An input, or else a wait, in few bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step {
    input: u32,
    value: u32,
    start: u32,
    stride: u32,
}

impl Step {
    pub const WAIT: Self = Self { input: 0, value: 0, start: NONE, stride: NONE };

    pub fn new(input: Input) -> Self {
        let (kind, control, value) = match input {
            Input::Walk(node) => (1, 0, node.0 as usize),
            Input::Use { control, value } => (2, control, value),
            Input::Grab(control) => (3, control, 0),
            Input::Drag(value) => (4, 0, value),
            Input::Release(value) => (5, 0, value),
        };
        Self { input: (control as u32) << 3 | kind, value: value as u32, ..Self::WAIT }
    }

    /// The same, made after a stroll to a node of the player's zone.
    pub fn at(self, node: NodeId) -> Self {
        Self { start: node.0, ..self }
    }

    /// The same, made on the way from there to a neighbour.
    pub fn striding_to(self, node: NodeId) -> Self {
        Self { stride: node.0, ..self }
    }

    pub fn start(self) -> Option<NodeId> {
        (self.start != NONE).then_some(NodeId(self.start))
    }

    pub fn stride(self) -> Option<NodeId> {
        (self.stride != NONE).then_some(NodeId(self.stride))
    }

    pub fn input(self) -> Option<Input> {
        let (control, value) = ((self.input >> 3) as usize, self.value as usize);
        Some(match self.input & 7 {
            1 => Input::Walk(NodeId(self.value)),
            2 => Input::Use { control, value },
            3 => Input::Grab(control),
            4 => Input::Drag(value),
            5 => Input::Release(value),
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
