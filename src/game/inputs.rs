//! A game's inputs, and which of them make a step of undo.

use super::{Checkpoint, Game, Move};
use crate::fault::Fault;
use crate::scene::NodeId;
use crate::sim::{Grip, Input};

/// A control in the player's hand: from grab to release is one step of undo.
pub(super) struct Hold {
    before: Checkpoint,
    changed: bool,
}

impl Game {
    pub fn input(&mut self, input: Input) -> Result<(), String> {
        self.close_hold();
        let (before, in_hand) = (self.stage.checkpoint(), self.in_hand());
        let named = self.sim().state().held;
        let refusal = std::cell::Cell::new(None);
        let result = self.stage.guarded(|script| {
            refusal.set(script.sim_mut().apply(input).err());
            Ok(())
        });
        if let Some(refusal) = refusal.get() {
            return Err(self.query().explain(refusal));
        }
        let next = Move::of(self.sim().world(), named, input);
        if self.complain(result).is_none() && matches!(input, Input::Release(_)) {
            self.drop_held();
        }
        let steered = in_hand.is_some_and(|(control, was)| self.setting_of(control) != was);
        match (&mut self.hold, input) {
            (None, Input::Grab(_)) => self.hold = Some(Hold { before, changed: false }),
            (Some(hold), Input::Drag(_) | Input::Release(_)) => hold.changed |= steered,
            _ => self.step_from(before),
        }
        self.close_hold();
        self.record(next);
        Ok(())
    }

    /// Sets a control past its locks, as `--set` does.
    pub fn force(&mut self, control: usize, value: usize) -> Result<(), Fault> {
        self.stage.guarded(|script| {
            let mut sim = script.sim_mut();
            sim.operate(control, value).map_err(|refusal| Fault::new(sim.explain(refusal)))
        })
    }

    /// Runs a line of Lua as if it were a handler.
    pub fn eval(&mut self, code: &str) {
        let before = self.stage.checkpoint();
        let result = self.stage.guarded(|script| script.eval(code));
        self.complain(result);
        if before.state != *self.sim().state() {
            self.step_from(before);
            self.record(Move::Eval(code.to_owned()));
        }
    }

    /// Puts the player at a room's entry, so that nobody need replay a chapter to try its end.
    pub fn jump_to_room(&mut self, name: &str) -> Result<(), String> {
        let scene = self.sim().world().scene.clone();
        if !scene.has_rooms() {
            return Err("this level has no `level.room`".into());
        }
        let room = crate::limits::name(name).and_then(|()| scene.rooms.find(name))?;
        self.drop_held();
        let before = self.stage.checkpoint();
        let result = self.stage.guarded(|script| match script.sim_mut().jump(room) {
            true => Ok(()),
            false => Err(Fault::new(format!("there is nowhere to stand in the room `{name}`"))),
        });
        self.complain(result);
        self.jumps += 1;
        self.step_from(before);
        self.record(Move::Jump(name.to_owned()));
        Ok(())
    }

    fn in_hand(&self) -> Option<(usize, (usize, Option<NodeId>))> {
        let held = self.sim().state().held;
        held.map(|control| (control, self.setting_of(control)))
    }

    /// A control's value, or where its actor is bound.
    fn setting_of(&self, control: usize) -> (usize, Option<NodeId>) {
        let sim = self.sim();
        let bound = match sim.world().controls[control].grip {
            Grip::Actor(actor) => Some(sim.state().actors[actor].goal.unwrap_or(sim.footing(actor))),
            _ => None,
        };
        (sim.state().controls[control].value, bound)
    }

    /// Makes a step of undo of what has happened since a checkpoint, if anything has.
    pub(super) fn step_from(&mut self, before: Checkpoint) {
        if before.state == *self.stage.sim().state() {
            return;
        }
        match &mut self.hold {
            Some(hold) => hold.changed = true,
            None => self.history.record(before),
        }
    }

    /// Ends the step that a grab began, if the hand is empty now.
    fn close_hold(&mut self) {
        let is_empty = self.sim().state().held.is_none();
        if let Some(hold) = self.hold.take_if(|_| is_empty).filter(|hold| hold.changed) {
            self.history.record(hold.before);
        }
    }

    pub(super) fn drop_held(&mut self) {
        if self.sim().state().held.is_some() {
            self.query().let_go();
            let result = self.stage.guarded(|script| {
                script.sim_mut().edit();
                Ok(())
            });
            self.complain(result);
        }
        self.close_hold();
    }
}
