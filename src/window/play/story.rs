//! The lines and questions of a story, on screen.

use crate::sim::{Outcome, Sim};
use crate::window::command::Command;
use crate::window::draw::canvas::faded;
use crate::window::ui::{Element, GOLD, ROW, Style, WHITE, stock};

fn words(text: &str, name: &str) -> Element {
    Element::label(text, Style::new(19.0, WHITE).centred().lines(12)).named(name)
}

/// The question that is shown: its control and its text.
pub fn question(sim: &Sim) -> Option<(usize, std::sync::Arc<str>)> {
    sim.questions().into_iter().next().filter(|_| sim.state().outcome == Outcome::Playing && sim.lines().is_empty())
}

/// There is none unless a line or a question waits for the player. It is at most `room` large.
pub fn panel(sim: &Sim, room: glam::Vec2) -> Option<Element> {
    let rows = match question(sim) {
        Some((control, text)) => {
            let answers = sim.world().controls[control].values.iter().enumerate();
            let button = |(value, answer)| {
                stock::button(&sim.world().describe(answer), ROW, false, Command::Use { control, value })
            };
            [words(&text, "question").margin([0.0, 0.0, 0.0, 4.0])].into_iter().chain(answers.map(button)).collect()
        }
        None => {
            let lines = Some(sim.lines()).filter(|lines| !lines.is_empty())?;
            vec![
                words(&lines.join("\n"), "line"),
                Element::label("tap to go on", Style::new(12.0, faded(GOLD, 0.8)).centred()),
            ]
        }
    };
    let content = Element::scroll("story rows", Element::column(6.0, rows));
    let panel = stock::panel("story", 16.0, content).width(room.x.min(560.0)).max_height(room.y);
    Some(if question(sim).is_some() { panel } else { Element::button("Go on", Command::GoOn, panel) })
}
