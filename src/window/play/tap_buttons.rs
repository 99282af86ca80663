//! Buttons for the values of tap controls that no click on the level could choose.

use super::hand::Hand;
use crate::sim::{Choice, Grip, Sim};
use crate::window::command::Command;
use crate::window::ui::{Element, ROW, Rows, Ui, stock};

const WIDTH: f32 = 124.0;
const PITCH: f32 = ROW + 6.0;

/// Each button's control and value.
pub fn all(sim: &Sim, selected: Option<usize>) -> Vec<(usize, usize)> {
    let controls = sim.world().controls.iter().enumerate().filter(|(index, control)| {
        control.grip == Grip::Tap
            && sim.can_be_selected(*index)
            && (!control.has_handle() || control.values.len() > 1 && selected == Some(*index))
    });
    controls.flat_map(|(index, control)| (0..control.values.len()).map(move |value| (index, value))).collect()
}

/// There is none if no control needs a button.
pub fn panel(ui: &Ui, sim: &Sim, hand: &Hand, room: f32) -> Option<Element> {
    let (controls, all) = (&sim.world().controls, all(sim, hand.selected));
    let (across, chosen) =
        ((((room - 24.0) / WIDTH) as usize).max(1), hand.selected.map(|control| (control, hand.tap_value)));
    let button = |&(control, value): &(usize, usize)| {
        let name = sim.world().scene.local(sim.state().room, controls.name(control));
        let label = match &controls[control].values[value] {
            Choice::Flag(true) if controls[control].values.len() == 1 => name.to_owned(),
            choice => format!("{name} {choice}"),
        };
        let button = stock::button(&label, ROW, chosen == Some((control, value)), Command::Use { control, value });
        button.width(WIDTH - 4.0).margin([2.0, 3.0, 2.0, 3.0])
    };
    let rows = Rows {
        count: all.len().div_ceil(across),
        height: PITCH,
        most: (4.5 * PITCH).min(ui.size.y * 0.3),
        chosen: all.iter().position(|button| Some(*button) == chosen).map(|index| index / across),
    };
    let row = |row: usize| Element::row(0.0, all[row * across..].iter().take(across).map(button));
    (!all.is_empty()).then(|| stock::panel("taps", 9.0, ui.list("tap rows", rows, row)))
}
