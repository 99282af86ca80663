//! The Mechanism and Wire tools: from clicks to changes of the level's script.

mod form;
mod marks;
mod options;
mod places;
mod wiring;

use glam::Vec2;

use super::{Change, NO_NODE};
use crate::editor::{self, LevelText, Module, OptionKind, OptionSpec, Wire};
use crate::game::{Game, lua_string};
use crate::scene::NodeId;
use crate::sim::Sim;
pub use options::OptionChoice;
use places::{Pick, Place};
pub use wiring::PartEffect;

type Changed = Result<Change, String>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MechanismChoice {
    /// A position among the modules.
    Add(usize),
    /// A position among the level's mechanisms.
    Open(usize),
    Close,
    Remove,
    Start,
    Goal,
    /// A position among the open mechanism's options.
    Option(usize, OptionChoice),
    Effect(PartEffect),
    Rise(isize),
}

/// What the tool is in the middle of.
#[derive(Default)]
enum Task {
    #[default]
    None,
    /// The module, and what has been clicked for the options that it needs.
    Adding(usize, Vec<Pick>),
    /// The form of a mechanism is open. One of its options may be waiting for a click.
    Editing(usize, Option<usize>),
    /// The start or, with `true`, the goal waits for a click.
    Landmark(bool),
    /// A wire is being dragged from a mechanism to this pixel.
    Dragging(usize, Vec2),
    /// A wire from a mechanism has been dropped on this part.
    Dropped(usize, String),
}

pub struct Mechanisms {
    modules: Vec<Module>,
    /// Or why it cannot be edited.
    level: Result<LevelText, String>,
    /// For each of the level's mechanisms, the nodes and parts that it names outright.
    places: Vec<Vec<Place>>,
    wires: Vec<Wire>,
    task: Task,
    /// The module and the room of a mechanism that has just been written, so that its form opens.
    added: Option<(String, Option<String>)>,
    /// The option whose value is being typed.
    typed: Option<usize>,
    /// By how many cells a wire raises a part.
    rise: i32,
}

impl OptionSpec {
    fn is_clicked(&self) -> bool {
        matches!(self.kind, OptionKind::Node | OptionKind::Cell | OptionKind::Part | OptionKind::Mechanism)
    }
}

impl Mechanisms {
    pub fn new() -> Self {
        let (modules, places, wires, task) = Default::default();
        Self { modules, level: Err(String::new()), places, wires, task, added: None, typed: None, rise: 3 }
    }

    /// Takes up the script as it is after a reload. A form stays open unless mechanisms have come or gone.
    pub fn renew(&mut self, game: &Game) {
        let (text, before) = (&game.script().source().text, self.count());
        if !self.level.as_ref().is_ok_and(|level| level.text == *text) {
            self.level = LevelText::read(text);
            self.modules = editor::modules(&mut game.blueprint().files.clone());
            self.wires = self.level.as_ref().map(LevelText::wires).unwrap_or_default();
            if self.count() != before || matches!(self.task, Task::Adding(..)) {
                self.task = Task::None;
            }
        }
        self.places = (0..self.count()).map(|mechanism| self.places_of(&game.sim(), mechanism)).collect();
        if let (Some(added), Ok(level)) = (self.added.take(), &self.level) {
            let is_it = |it: &editor::Mechanism| (&it.module, &it.room) == (&added.0, &added.1);
            self.task = level.mechanisms.iter().rposition(is_it).map_or(Task::None, |new| Task::Editing(new, None));
        }
    }

    fn count(&self) -> usize {
        self.level.as_ref().map_or(0, |level| level.mechanisms.len())
    }

    fn level(&self) -> Result<&LevelText, String> {
        self.level.as_ref().map_err(String::clone)
    }

    fn module_of(&self, mechanism: usize) -> Option<&Module> {
        let name = &self.level.as_ref().ok()?.mechanisms.get(mechanism)?.module;
        self.modules.iter().find(|module| module.name == *name)
    }

    fn options_of(&self, mechanism: usize) -> &[OptionSpec] {
        self.module_of(mechanism).and_then(|module| module.options.as_deref()).unwrap_or_default()
    }

    /// The options of a module that must be given by a click.
    fn clicks_of(&self, module: usize) -> impl Iterator<Item = &OptionSpec> {
        self.modules[module].options.iter().flatten().filter(|option| option.is_needed && option.is_clicked())
    }

    /// Drops what is half done, and returns whether anything was.
    pub fn back(&mut self) -> bool {
        self.typed.take().is_some() || !matches!(std::mem::take(&mut self.task), Task::None)
    }

    pub fn refused(&mut self) {
        self.added = None;
    }

    pub fn choose(&mut self, choice: MechanismChoice, sim: &Sim) -> Changed {
        self.level()?;
        match (choice, &self.task) {
            (MechanismChoice::Add(module), _) if module < self.modules.len() => {
                return self.add(module, Vec::new(), sim);
            }
            (MechanismChoice::Open(mechanism), _) if mechanism < self.count() => {
                self.task = Task::Editing(mechanism, None)
            }
            (MechanismChoice::Close, _) => self.task = Task::None,
            (MechanismChoice::Remove, &Task::Editing(open, _)) => {
                return self.level()?.without(open).map(Change::Script);
            }
            (MechanismChoice::Start, _) => self.task = Task::Landmark(false),
            (MechanismChoice::Goal, _) => self.task = Task::Landmark(true),
            (MechanismChoice::Option(option, choice), &Task::Editing(open, _)) => {
                return self.change_option(open, option, choice, sim);
            }
            (MechanismChoice::Effect(effect), _) => return self.wire_part(effect, sim),
            // Zero is passed over.
            (MechanismChoice::Rise(by), _) => self.rise += by as i32 * if self.rise == -by as i32 { 2 } else { 1 },
            _ => {}
        }
        Ok(Change::NONE)
    }

    /// A click of the Mechanism tool on a block, and on a node of it if it has one there.
    pub fn click(&mut self, sim: &Sim, block: Option<usize>, node: Option<NodeId>) -> Changed {
        self.level()?;
        match &self.task {
            Task::Adding(module, picks) => {
                let (module, mut picks) = (*module, picks.clone());
                let wanted = self.clicks_of(module).nth(picks.len()).map_or(OptionKind::Node, |option| option.kind);
                picks.push(self.pick(sim, wanted, block, node)?);
                self.add(module, picks, sim)
            }
            &Task::Editing(open, Some(option))
                if let Some(spec) = self.options_of(open).get(option).filter(|spec| spec.is_clicked()).cloned() =>
            {
                let pick = self.pick(sim, spec.kind, block, node)?;
                self.task = Task::Editing(open, None);
                let level = self.level()?;
                let value = pick.in_lua(level.mechanisms[open].room.as_deref());
                level.with_option(open, &spec.name, Some(&value)).map(Change::Script)
            }
            &Task::Landmark(is_the_goal) => {
                let change = self.move_landmark(sim, is_the_goal, node.ok_or(NO_NODE)?);
                self.task = Task::None;
                change
            }
            _ => {
                // A second click on the same thing opens the next mechanism that it has.
                let found = self.mechanisms_at(sim, block);
                let open = if let Task::Editing(open, _) = self.task { Some(open) } else { None };
                let next =
                    found.iter().find(|other| Some(**other) > open && open.is_some_and(|it| found.contains(&it)));
                self.task = next.or(found.first()).map_or(Task::None, |found| Task::Editing(*found, None));
                Ok(Change::NONE)
            }
        }
    }

    /// Waits for the next click that a module needs or, if it has them all, writes its line.
    fn add(&mut self, module: usize, picks: Vec<Pick>, sim: &Sim) -> Changed {
        let Module { name, options, .. } = self.modules[module].clone();
        let options =
            options.ok_or(format!("{name}.lua must declare its options with `level.options` to be added here"))?;
        if picks.len() < self.clicks_of(module).count() {
            self.task = Task::Adding(module, picks);
            return Ok(Change::NONE);
        }
        self.task = Task::None;
        let level = self.level()?;
        let keys: Vec<_> = self.clicks_of(module).map(|option| option.name.clone()).collect();
        if let (Some(key), [Pick::Mechanism(other)]) = (keys.first(), &picks[..]) {
            let (text, room) = (level.with_mechanism_on(*other, &name, key)?, level.mechanisms[*other].room.clone());
            self.added = Some((name, room));
            return Ok(Change::Script(text));
        }
        let here = places::present_room(sim).filter(|room| level.has_room(room));
        let room = here.filter(|room| picks.iter().all(|pick| pick.is_in(room)));
        let mut values: Vec<_> = keys.into_iter().zip(picks.iter().map(|pick| pick.in_lua(room.as_deref()))).collect();
        let others = level.mechanisms.iter().filter(|other| other.module == name && other.room == room).count();
        for option in options.iter().filter(|option| !option.is_clicked()) {
            // Most figures go by their module's name, which only one can have.
            let needs_a_name = option.name == "name" && others > 0 && !values.iter().any(|(key, _)| key == "part");
            if option.is_needed || needs_a_name {
                values.push((option.name.clone(), first_value(option, &name, others)?));
            }
        }
        let text = level.with_mechanism(room.as_deref(), &name, &values);
        self.added = Some((name, room));
        Ok(Change::Script(text))
    }

    /// What the tool is waiting for, if anything.
    pub fn help(&self) -> Option<String> {
        let click = |option: &OptionSpec, module: &str| {
            let what = match option.kind {
                OptionKind::Cell => "block",
                OptionKind::Part => "part",
                OptionKind::Mechanism => "mechanism",
                _ => "floor",
            };
            format!("Click the {what} for the {module}'s `{}`.", option.name)
        };
        match &self.task {
            Task::Adding(module, picks) => {
                Some(click(self.clicks_of(*module).nth(picks.len())?, &self.modules[*module].name))
            }
            Task::Editing(open, Some(option)) => match self.options_of(*open).get(*option)? {
                option if option.is_clicked() => Some(click(option, &self.module_of(*open)?.name)),
                option => Some(format!("Choose its `{}` with the buttons in the scene.", option.name)),
            },
            Task::Dragging(..) => {
                Some("Let go on a part or before a door. For another room, go there and click.".into())
            }
            Task::Landmark(true) => Some("Click where the goal is.".into()),
            Task::Landmark(false) => Some("Click where the player starts.".into()),
            _ => None,
        }
    }
}

/// What a needed option begins with, in Lua. `others` is how many of the module the room has already.
fn first_value(option: &OptionSpec, module: &str, others: usize) -> Result<String, String> {
    Ok(match option.kind {
        OptionKind::Direction => lua_string(if option.name == "axis" { "+y" } else { "+x" }),
        OptionKind::Stops => "{ 0, 1, 2 }".into(),
        OptionKind::Color => lua_string("accent"),
        OptionKind::Number => "1".into(),
        OptionKind::Flag => "true".into(),
        OptionKind::Text if others == 0 => lua_string(module),
        OptionKind::Text => lua_string(format!("{module} {}", others + 1)),
        _ => return Err(format!("a {module} needs `{}`, which only the script can give it", option.name)),
    })
}
