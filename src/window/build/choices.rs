//! Build mode's tools, and what its buttons and keys do.

use glam::IVec3;

use super::mechanisms::MechanismChoice;
use super::{Builder, Change, Edits, Prompt, selection};
use crate::lattice::{Dir, Pose};
use crate::limits;
use crate::scene::edit::Edit;
use crate::scene::{Paint, Palette, Role};
use crate::sim::Sim;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Add,
    Erase,
    Paint,
    Select,
    Join,
    Mark,
    Pivot,
    Mechanism,
    Wire,
    /// It is taken up by pasting, and has no button among the others.
    Paste,
}

impl Tool {
    pub const ALL: [(&str, Self); 9] = [
        ("1 Add", Self::Add),
        ("2 Erase", Self::Erase),
        ("3 Paint", Self::Paint),
        ("4 Select", Self::Select),
        ("5 Join", Self::Join),
        ("6 Mark", Self::Mark),
        ("7 Pivot", Self::Pivot),
        ("8 Mechanism", Self::Mechanism),
        ("9 Wire", Self::Wire),
    ];

    pub fn edits_the_script(self) -> bool {
        matches!(self, Self::Mechanism | Self::Wire)
    }

    pub fn help(self, has_first_end: bool) -> &'static str {
        match self {
            Self::Add => "Click a face to add a block. Drag for a bar, or with Shift for a slab.",
            Self::Erase => "Click a block, or drag over several, to remove them.",
            Self::Paint => "Click a block, or drag over several, to give them the chosen colour.",
            Self::Select => "Click a piece, or drag over blocks. With Shift, add to the selection.",
            Self::Join if has_first_end => "Now click the end that moves. Its selection, part or piece comes along.",
            Self::Join => "Click the end of the path that stays.",
            Self::Mark => "Click a face to name it. A name that exists moves there.",
            Self::Pivot => "Click the block that the chosen part turns about. With Shift, the nearest corner.",
            Self::Mechanism => "Choose a mechanism to add, or click one in a ring to change it.",
            Self::Wire => "Drag from a plate to a part or a door.",
            Self::Paste => "Click where the copy goes. It is added to the chosen part.",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Tool(Tool),
    Shape(isize),
    /// Opens or closes the list of all shapes.
    Shapes,
    PickShape(usize),
    Facing(isize),
    /// A role's position, or else the part's own colour.
    Color(Option<usize>),
    NextColor,
    Part(isize),
    NewPart,
    Give,
    Delete,
    /// Along the line of sight, toward the eye.
    Slide(isize),
    /// By one cell.
    Move(Dir),
    /// By quarter turns about the upright.
    Turn(isize),
    /// Reverses this axis.
    Mirror(usize),
    Copy,
    Paste,
    /// A position among the built-in ones.
    Palette(usize),
    /// Raises or lowers it by a cell. Below the lowest block, there is none.
    Water(isize),
    Mechanism(MechanismChoice),
    Orbit(isize),
}

impl Choice {
    pub fn of_digit(digit: u32) -> Option<Self> {
        Some(Self::Tool(Tool::ALL.get(digit.checked_sub(1)? as usize)?.1))
    }

    /// `by` is -1 with Shift, and otherwise 1.
    pub fn of_character(character: char, by: isize) -> Option<Self> {
        Some(match character {
            's' => Self::Shape(by),
            'f' => Self::Facing(by),
            'c' => Self::NextColor,
            'p' => Self::Part(by),
            'n' => Self::NewPart,
            't' => Self::Turn(by),
            'm' => Self::Mirror(if by > 0 { 0 } else { 2 }),
            '[' => Self::Slide(-1),
            ']' => Self::Slide(1),
            ',' => Self::Orbit(-1),
            '.' => Self::Orbit(1),
            _ => return None,
        })
    }
}

/// The item so many places after one, going round.
fn cycle<T: PartialEq + Copy>(items: &[T], now: T, by: isize) -> T {
    items[(items.iter().position(|item| *item == now).unwrap_or(0) as isize + by).rem_euclid(items.len() as isize)
        as usize]
}

/// The height of the water after it has moved by some cells. It begins just above the lowest blocks.
fn water_moved(sim: &Sim, by: isize) -> Option<f64> {
    let scene = &sim.world().scene;
    let lowest = scene.blocks[scene.blocks_of(sim.state().room)].iter().map(|block| block.cell.y).min().unwrap_or(0);
    let foot = f64::from(lowest) - 0.5;
    Some(sim.scenery().water.map_or(foot - 1.0, f64::from) + by as f64).filter(|height| *height >= foot)
}

/// The colour that the fewest of the room's parts have, of those that stand out from stone.
fn unused_color(sim: &Sim) -> &'static str {
    let parts = || sim.world().scene.parts.iter().filter(|part| part.room == sim.state().room);
    let choices = [("accent", Role::Accent), ("roof", Role::Roof), ("plant", Role::Plant), ("trim", Role::Trim)];
    let users = |role| parts().filter(|part| part.paint == Some(Paint::Role(role))).count();
    choices.into_iter().min_by_key(|(_, role)| users(*role)).map_or("accent", |(name, _)| name)
}

impl Builder {
    pub fn choose(&mut self, choice: Choice, sim: &Sim) -> Result<Change, String> {
        if let Choice::Mechanism(choice) = choice {
            return self.mechanisms.choose(choice, sim);
        }
        let tool = self.tool;
        let edits = self.choose_in_the_scene(choice, sim);
        while self.tool != tool && self.mechanisms.back() {}
        edits.map(Change::Scene)
    }

    fn choose_in_the_scene(&mut self, choice: Choice, sim: &Sim) -> Edits {
        let (scene, room) = (&sim.world().scene, sim.state().room);
        match choice {
            Choice::Tool(tool) => (self.tool, self.first_end, self.stroke) = (tool, None, None),
            Choice::Shape(by) => {
                (self.shape, self.tool) = (cycle(&scene.shape_names(room), &self.shape, by).to_owned(), Tool::Add)
            }
            Choice::Shapes => self.shows_shapes ^= true,
            Choice::PickShape(index) => {
                self.shape = scene.shape_names(room).get(index).copied().unwrap_or("cube").to_owned();
                (self.tool, self.shows_shapes) = (Tool::Add, false);
            }
            Choice::Facing(by) => self.facing = cycle(&[Dir::NegZ, Dir::PosX, Dir::PosZ, Dir::NegX], self.facing, by),
            Choice::Color(color) => self.color = color,
            Choice::NextColor => {
                self.color = Some(self.color.map_or(0, |color| color + 1)).filter(|color| *color < Role::NAMED.len())
            }
            Choice::Part(by) => {
                let parts =
                    (0..scene.parts.len()).filter(|part| scene.parts[*part].room == room && !scene.is_ground(*part));
                let names: Vec<_> = [""].into_iter().chain(parts.map(|part| scene.written_name(part))).collect();
                self.part = cycle(&names, &self.part, by).to_owned();
                self.find_stops(sim);
            }
            Choice::NewPart => self.prompt = Some(Prompt::Part),
            Choice::Give => return self.give(sim, &self.part.clone()),
            Choice::Delete => return Ok(selection::removal(scene, &self.chosen(sim)?)),
            Choice::Slide(by) => {
                return self.move_blocks(sim, &self.chosen(sim)?, &Pose::shifted(IVec3::splat(by as i32)));
            }
            Choice::Move(way) => return self.move_blocks(sim, &self.chosen(sim)?, &Pose::shifted(way.vector())),
            Choice::Turn(by) => return self.turn_in_place(sim, &Pose::turned(Dir::PosY, by as i32, IVec3::ZERO)),
            Choice::Mirror(axis) => return self.turn_in_place(sim, &Pose::mirrored(axis)),
            Choice::Copy => self.copy(sim)?,
            Choice::Paste if self.clipboard.is_none() => return Err("copy some blocks first".into()),
            Choice::Paste => self.tool = Tool::Paste,
            Choice::Palette(index) => {
                return Ok(Palette::names().nth(index).map(|name| Edit::Palette(name.into())).into_iter().collect());
            }
            Choice::Water(by) => return Ok(vec![Edit::Water(water_moved(sim, by))]),
            Choice::Mechanism(_) | Choice::Orbit(_) => {}
        }
        Ok(Vec::new())
    }

    fn give(&mut self, sim: &Sim, part: &str) -> Edits {
        let mut regions = selection::regions(&sim.world().scene, &self.chosen(sim)?);
        regions.retain(|region| region.part != part);
        self.selection.iter_mut().for_each(|block| part.clone_into(&mut block.0));
        Ok(regions.into_iter().map(|region| Edit::Give(region, part.to_owned())).collect())
    }

    pub fn is_asking(&self) -> bool {
        self.prompt.is_some() || self.mechanisms.question().is_some()
    }

    /// Takes the name or the value that it has asked for.
    pub fn answer(&mut self, words: &str, sim: &Sim) -> Result<Change, String> {
        if self.prompt.is_some() {
            self.take_name(words, sim).map(Change::Scene)
        } else {
            self.mechanisms.answer(words)
        }
    }

    fn take_name(&mut self, name: &str, sim: &Sim) -> Edits {
        let (name, prompt) = (name.trim().to_owned(), self.prompt.take());
        limits::name(&name)?;
        if let Some(Prompt::Mark(part, at, face)) = prompt {
            return Ok(vec![Edit::Mark { name, at, face, part }]);
        }
        if sim.world().scene.own_part(sim.state().room, &name).is_some() {
            return Err(format!("there is a part `{name}` already; to add to it, choose it and use Give to part"));
        }
        let given = if self.selection.is_empty() { Vec::new() } else { self.give(sim, &name)? };
        self.part.clone_from(&name);
        Ok([vec![Edit::MakePart(name, unused_color(sim).into())], given].concat())
    }
}
