//! What the buttons of a mechanism's form do to its options.

use super::{Changed, Mechanisms, Task};
use crate::editor::{Kind, OptionKind, Value};
use crate::game::lua_string;
use crate::lattice::Dir;
use crate::scene::Role;
use crate::sim::{Joint, Sim};
use crate::window::build::Change;
use crate::window::build::mechanisms::places::Place;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OptionChoice {
    /// To the next or the last number or colour.
    Step(isize),
    Toggle,
    Direction(Dir),
    /// Adds this stop, or takes it away.
    Stop(i32),
    Type,
    Pick,
    /// Back to its default.
    Clear,
}

impl Mechanisms {
    pub(super) fn value_of(&self, mechanism: usize, option: usize) -> Option<&Value> {
        self.level.as_ref().ok()?.mechanisms[mechanism].options.get(&self.options_of(mechanism).get(option)?.name)
    }

    /// The joint of the first part that a mechanism names, and its position.
    pub(super) fn joint_of<'a>(&self, mechanism: usize, sim: &'a Sim) -> Option<(usize, &'a Joint)> {
        sim.world()
            .joints
            .iter()
            .enumerate()
            .find(|(_, joint)| self.places[mechanism].contains(&Place::Part(joint.part)))
    }

    /// Those that it has now, also if they are its default.
    pub(super) fn stops_of(&self, mechanism: usize, sim: &Sim) -> Vec<i32> {
        let Some((joint, _)) = self.joint_of(mechanism, sim) else { return Vec::new() };
        let control =
            sim.world().controls.iter().find(|control| control.joints().first().is_some_and(|own| own.0 == joint));
        control.into_iter().flat_map(|control| control.numbers()).map(|(_, stop)| stop as i32).collect()
    }

    pub(super) fn change_option(
        &mut self,
        mechanism: usize,
        option: usize,
        choice: OptionChoice,
        sim: &Sim,
    ) -> Changed {
        let spec = self.options_of(mechanism).get(option).ok_or("that option is gone")?.clone();
        let old = self.value_of(mechanism, option);
        let value = match choice {
            OptionChoice::Step(by) if spec.kind == OptionKind::Color => {
                let now = Role::NAMED.iter().position(|(name, _)| Some(*name) == old.and_then(Value::text));
                let next = now.map_or(0, |now| (now as isize + by).rem_euclid(Role::NAMED.len() as isize) as usize);
                lua_string(Role::NAMED[next].0)
            }
            OptionChoice::Step(by) => (old.and_then(Value::number).unwrap_or(0.0) + by as f64).to_string(),
            OptionChoice::Toggle => (!old.is_some_and(|old| matches!(old.kind, Kind::Flag(true)))).to_string(),
            OptionChoice::Direction(way) => lua_string(way.name()),
            OptionChoice::Stop(stop) => {
                let mut stops = self.stops_of(mechanism, sim);
                match stops.iter().position(|other| *other == stop) {
                    Some(index) => _ = stops.remove(index),
                    None => stops.push(stop),
                }
                stops.sort_unstable();
                format!("{{ {} }}", stops.iter().map(i32::to_string).collect::<Vec<_>>().join(", "))
            }
            OptionChoice::Clear => return self.level()?.with_option(mechanism, &spec.name, None).map(Change::Script),
            OptionChoice::Type => {
                self.typed = Some(option);
                return Ok(Change::NONE);
            }
            OptionChoice::Pick => {
                self.task = Task::Editing(mechanism, Some(option));
                return Ok(Change::NONE);
            }
        };
        self.level()?.with_option(mechanism, &spec.name, Some(&value)).map(Change::Script)
    }

    /// The name of the option whose value is being typed.
    pub fn question(&self) -> Option<&str> {
        let Task::Editing(open, _) = self.task else { return None };
        Some(&self.options_of(open).get(self.typed?)?.name)
    }

    /// Takes the value that has been typed. Whatever it is, it stays a number or a string.
    pub fn answer(&mut self, words: &str) -> Changed {
        let (Task::Editing(open, _), Some(option)) = (&self.task, self.typed.take()) else { return Ok(Change::NONE) };
        let spec = self.options_of(*open).get(option).ok_or("that option is gone")?;
        let number = || words.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        let value = match spec.kind {
            OptionKind::Number => number().ok_or(format!("`{}` is a number, such as 2 or 0.5", spec.name))?.to_string(),
            _ => lua_string(words.trim()),
        };
        self.level()?.with_option(*open, &spec.name, Some(&value)).map(Change::Script)
    }
}
