//! The tools' rows of the panel: the list of mechanisms, the form of one, or what a wire is to do.

use super::{MechanismChoice, Mechanisms, OptionChoice, PartEffect, Task, places};
use crate::editor::{LevelText, OptionKind, OptionSpec};
use crate::fault::shorten;
use crate::sim::Sim;
use crate::window::build::Choice;
use crate::window::build::panel::{HEIGHT, heading};
use crate::window::command::Command;
use crate::window::draw::canvas::faded;
use crate::window::ui::{Element, GOLD, RED, Style, WHITE, stock};

/// So many of the level's own are listed. Any other opens by a click.
const LISTED: usize = 60;

pub(super) fn button(label: &str, is_on: bool, choice: MechanismChoice) -> Element {
    stock::button(label, HEIGHT, is_on, Command::Choose(Choice::Mechanism(choice)))
}

impl Mechanisms {
    /// With `has_list`, the modules are shown while nothing else is.
    pub fn rows(&self, sim: &Sim, has_list: bool) -> Vec<Element> {
        match (&self.level, &self.task) {
            (Err(why), _) => vec![Element::label(why, Style::new(14.0, RED).lines(6))],
            (Ok(level), Task::Editing(open, picking)) => self.form(level, *open, *picking),
            (Ok(_), Task::Dropped(_, part)) => self.effects(sim, part),
            (Ok(level), _) if has_list => self.list(level, sim),
            _ => Vec::new(),
        }
    }

    fn list(&self, level: &LevelText, sim: &Sim) -> Vec<Element> {
        let landmark = |label, is_the_goal, choice| {
            button(label, matches!(self.task, Task::Landmark(it) if it == is_the_goal), choice)
        };
        let mut rows = vec![
            Element::cells(
                4.0,
                [
                    landmark("Set start", false, MechanismChoice::Start),
                    landmark("Set goal", true, MechanismChoice::Goal),
                ],
            ),
            heading("ADD"),
        ];
        let add = |index: usize| match self.modules.get(index) {
            Some(module) => button(
                &module.name,
                matches!(self.task, Task::Adding(it, _) if it == index),
                MechanismChoice::Add(index),
            ),
            None => Element::stack(),
        };
        rows.extend((0..self.modules.len()).step_by(2).map(|first| Element::cells(4.0, (first..first + 2).map(add))));
        let room = places::present_room(sim);
        let here = level.mechanisms.iter().enumerate().filter(|(_, it)| it.room.is_none() || it.room == room);
        let open = |(index, it): (usize, &crate::editor::Mechanism)| {
            button(&format!("{}, line {}", it.module, it.line), false, MechanismChoice::Open(index))
        };
        rows.extend((!level.mechanisms.is_empty()).then(|| heading("IN THE SCRIPT")));
        rows.extend(here.take(LISTED).map(open));
        rows
    }

    fn form(&self, level: &LevelText, open: usize, picking: Option<usize>) -> Vec<Element> {
        let call = &level.mechanisms[open];
        let words = call.words.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut rows = vec![
            heading(&format!("{}, LINE {}", call.module.to_uppercase(), call.line)),
            Element::label(&shorten(&words, 200), Style::new(13.0, GOLD).lines(5)).named("line of the script"),
        ];
        for (index, option) in self.options_of(open).iter().enumerate() {
            let field = self.field(level, (open, index), option, picking == Some(index));
            let name = Element::label(&option.name, Style::new(13.0, faded(WHITE, 0.8))).width(62.0);
            rows.extend(field.map(|field| Element::row(4.0, [name].into_iter().chain(field)).height(HEIGHT)));
        }
        let buttons = [button("Remove", false, MechanismChoice::Remove), button("Done", false, MechanismChoice::Close)];
        rows.push(Element::cells(4.0, buttons));
        rows
    }

    /// There is none for an option that is not given, and that only a script can give.
    fn field(
        &self,
        level: &LevelText,
        (open, index): (usize, usize),
        option: &OptionSpec,
        is_picking: bool,
    ) -> Option<Vec<Element>> {
        let value = self.value_of(open, index);
        let words =
            value.map_or("default".into(), |value| shorten(value.text().unwrap_or(level.words(value)), 60).to_string());
        let does = |label: &str, name: &str, choice| {
            button(label, is_picking && choice == OptionChoice::Pick, MechanismChoice::Option(index, choice))
                .named(format!("{name} {}", option.name).trim())
        };
        let step = |label, name, by| does(label, name, OptionChoice::Step(by)).width(HEIGHT);
        let shown = |color| Element::label(&words, Style::new(13.0, color).centred()).named(&option.name).grows();
        let is_computed = value.is_some_and(|value| !value.is_literal());
        let mut field = match option.kind {
            _ if is_computed => return Some(vec![shown(faded(WHITE, 0.55))]),
            OptionKind::Number | OptionKind::Color => {
                vec![step("<", "last", -1), does(&words, "", OptionChoice::Type).grows(), step(">", "next", 1)]
            }
            OptionKind::Flag => vec![does(&words, "", OptionChoice::Toggle).grows()],
            OptionKind::Text if value.is_none_or(|value| value.text().is_some()) => {
                vec![does(&words, "", OptionChoice::Type).grows()]
            }
            OptionKind::Node | OptionKind::Cell | OptionKind::Part | OptionKind::Direction | OptionKind::Stops => {
                vec![does(&words, "", OptionChoice::Pick).grows()]
            }
            _ => vec![value.map(|_| shown(WHITE))?],
        };
        field.extend(
            (value.is_some() && !option.is_needed).then(|| does("×", "clear", OptionChoice::Clear).width(HEIGHT)),
        );
        Some(field)
    }

    fn effects(&self, sim: &Sim, part: &str) -> Vec<Element> {
        let effect = |label: &str, effect| button(label, false, MechanismChoice::Effect(effect));
        let step = |label, name, by| button(label, false, MechanismChoice::Rise(by)).named(name).width(HEIGHT);
        let moves = format!("{} by {}", if self.rise > 0 { "rises" } else { "sinks" }, self.rise.abs());
        let name = sim.world().scene.local(sim.state().room, part).to_uppercase();
        vec![
            heading(&format!("WHILE IT IS ON, {name}")),
            effect("appears", PartEffect::Appears),
            effect("vanishes", PartEffect::Vanishes),
            // A part can have only one joint.
            match self.lockable(sim, part) {
                Some(_) => effect("is unlocked", PartEffect::Unlocks),
                None => Element::row(
                    4.0,
                    [step("<", "lower", -1), effect(&moves, PartEffect::Rises).grows(), step(">", "higher", 1)],
                ),
            },
            button("Cancel", false, MechanismChoice::Close),
        ]
    }
}
