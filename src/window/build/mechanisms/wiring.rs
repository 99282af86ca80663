//! The Wire tool: a drag from a plate to what it should work.

use glam::Vec2;

use super::places::{self, Pick, Place};
use super::{Changed, Mechanisms, Task};
use crate::editor::{Effect, OptionKind};
use crate::scene::PartId;
use crate::sim::Sim;
use crate::window::build::Change;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PartEffect {
    Appears,
    Vanishes,
    Rises,
    Unlocks,
}

impl Mechanisms {
    /// A press begins a wire, unless one is on its way from another room.
    pub fn begin_wire(&mut self, sim: &Sim, block: Option<usize>, at: Vec2) -> Result<(), String> {
        if !matches!(self.task, Task::Dragging(..)) {
            let is_a_source = |it: &usize| self.module_of(*it).is_some_and(|module| module.has_active);
            let source = self.mechanisms_at(sim, block).into_iter().find(is_a_source);
            self.task = source.map_or(Task::None, |source| Task::Dragging(source, at));
            self.level()?;
            source.ok_or("a wire begins at a plate, a trigger, or another mechanism that can be `active`")?;
        }
        Ok(())
    }

    pub fn drag_wire(&mut self, to: Vec2) {
        if let Task::Dragging(_, at) = &mut self.task {
            *at = to;
        }
    }

    /// Let go where it began, a wire stays in hand for a second click, which may be in another room.
    pub fn drop_wire(&mut self, sim: &Sim, block: Option<usize>) -> Changed {
        let (Task::Dragging(source, _), scene) = (&self.task, &sim.world().scene) else { return Ok(Change::NONE) };
        let (source, under) = (*source, self.mechanisms_at(sim, block));
        if under.contains(&source) {
            return Ok(Change::NONE);
        }
        self.task = Task::None;
        let has_when = |it: &usize| self.options_of(*it).iter().any(|option| option.name == "when");
        let is_on_a_node = |it: &usize| self.places[*it].iter().any(|place| matches!(place, Place::Node(_)));
        if let Some(target) = under.into_iter().filter(is_on_a_node).find(has_when) {
            return self.level()?.with_wire(source, &Effect::Enables(target), None).map(Change::Script);
        }
        let part = block.map(|block| scene.blocks[block].part as PartId).filter(|part| !scene.is_ground(*part));
        let part = part.ok_or("a wire ends on a part, or on the floor before a door")?;
        self.task = Task::Dropped(source, scene.parts.name(part).into());
        Ok(Change::NONE)
    }

    /// The rotator or slider of a part, and the activator that it has, if any.
    pub(super) fn lockable(&self, sim: &Sim, part: &str) -> Option<(usize, Option<usize>)> {
        let part = Place::Part(sim.world().scene.parts.position(part)?);
        let with = |kind| {
            let takes_it = move |it: &usize| self.options_of(*it).iter().any(|option| option.kind == kind);
            (0..self.count()).filter(|it| self.places[*it].contains(&part)).find(takes_it)
        };
        Some((with(OptionKind::Part)?, with(OptionKind::Mechanism)))
    }

    pub(super) fn wire_part(&mut self, effect: PartEffect, sim: &Sim) -> Changed {
        let Task::Dropped(source, whole) = std::mem::take(&mut self.task) else { return Ok(Change::NONE) };
        let level = self.level()?;
        let here = places::present_room(sim).filter(|room| level.has_room(room));
        let room = here.filter(|room| Pick::Part(whole.clone()).is_in(room));
        let part = sim.world().scene.local(places::room_named(sim, room.as_deref()), &whole).to_owned();
        let effect = match (effect, self.lockable(sim, &whole)) {
            (PartEffect::Appears, _) => Effect::Appears(part),
            (PartEffect::Vanishes, _) => Effect::Vanishes(part),
            (PartEffect::Rises, _) => Effect::Rises(part, self.rise),
            (PartEffect::Unlocks, Some((_, Some(activator)))) => Effect::Enables(activator),
            (PartEffect::Unlocks, Some((mechanism, None))) => Effect::Unlocks(mechanism),
            (PartEffect::Unlocks, None) => return Err("that part has no mechanism to lock".into()),
        };
        level.with_wire(source, &effect, room.as_deref()).map(Change::Script)
    }
}
