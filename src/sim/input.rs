//! What a player can do.

use super::{Anchor, Choice, Control, Event, Grip, Outcome, Sim};
use crate::scene::{GROUND, NodeId, PartId};

/// A control's value is an index into its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Walk(NodeId),
    /// Taps a control, or sends it to a value in one go.
    Use {
        control: usize,
        value: usize,
    },
    Grab(usize),
    /// Steers the held control's actor toward a value.
    Drag(usize),
    Release(usize),
}

/// Why an input did nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Over,
    Cutscene,
    NoPlayer,
    NoPath { actor: usize, to: NodeId },
    Locked(usize),
    Elsewhere(usize),
    NotDraggable(usize),
    HandFull(usize),
    NothingHeld,
}

impl Sim {
    /// Why the player cannot operate a control now, if so.
    pub fn obstacle(&self, control: usize) -> Option<Refusal> {
        let held = self.state.held.map(Refusal::HandFull);
        let silence =
            self.silence().filter(|why| *why != Refusal::Cutscene || !self.world.controls[control].is_question);
        let elsewhere = (!self.world.controls[control].is_question && !self.has_control_here(control))
            .then_some(Refusal::Elsewhere(control));
        silence.or(held).or(elsewhere).or((!self.is_allowed(control)).then_some(Refusal::Locked(control)))
    }

    /// Whether a control's rules allow it, and it has not vanished; or whether its question is being asked.
    pub fn is_allowed(&self, control: usize) -> bool {
        if self.world.controls[control].is_question {
            return self.questions().iter().any(|(asked, _)| *asked == control);
        }
        self.state.controls[control].allowed && !self.is_on_absent_parts(control)
    }

    /// Whether the player has no sight of a control.
    pub fn has_vanished(&self, control: usize) -> bool {
        !self.has_control_here(control) || self.is_on_absent_parts(control)
    }

    /// Whether the keyboard goes to it in its turn. A question has buttons of its own.
    pub fn can_be_selected(&self, control: usize) -> bool {
        !self.has_vanished(control) && !self.world.controls[control].is_question
    }

    /// One that belongs to no room is where the things are that show it.
    fn has_control_here(&self, control: usize) -> bool {
        let (world, control) = (&self.world, &self.world.controls[control]);
        let parts = control.parts_of(world).map(|part| self.has_part_here(part));
        let mut shown = parts.chain(control.figures_of(world).map(|figure| self.has_figure_here(figure))).peekable();
        if shown.peek().is_none() { self.is_here(control.room) } else { shown.any(|is_here| is_here) }
    }

    /// Whether a control is found by pointing at something, and all of that is on parts that are not there.
    fn is_on_absent_parts(&self, control: usize) -> bool {
        let (world, control) = (&self.world, &self.world.controls[control]);
        let under = |figure| self.part_under(figure);
        let mut parts = control.parts_of(world).chain(control.figures_of(world).map(under)).peekable();
        let is_absent = |part| world.scene.lineage(part).any(|part| self.state.parts[part].absent);
        parts.peek().is_some() && parts.all(is_absent)
    }

    /// The part that a figure vanishes with.
    fn part_under(&self, mut figure: usize) -> PartId {
        let scene = &self.world.scene;
        loop {
            match self.anchor(figure) {
                Anchor::Part(part) => return part,
                Anchor::Node(node) => return scene.part_of(node),
                // An actor falls when its node goes, and stays in sight, unless it is seen as a part.
                Anchor::Actor(actor) => {
                    let has_model = self.world.figures[figure].model.is_some();
                    return self.world.actors[actor].carries.filter(|_| !has_model).unwrap_or(GROUND);
                }
                Anchor::Figure(parent) => figure = parent,
            }
        }
    }

    fn silence(&self) -> Option<Refusal> {
        let over = (self.state.outcome != Outcome::Playing).then_some(Refusal::Over);
        over.or_else(|| self.is_blocked().then_some(Refusal::Cutscene))
    }

    pub fn apply(&mut self, input: Input) -> Result<(), Refusal> {
        match input {
            Input::Walk(to) => {
                self.silence().map_or(Ok(()), Err)?;
                let led = self.state.held.filter(|held| matches!(self.world.controls[*held].grip, Grip::Actor(_)));
                led.map_or(Ok(()), |held| Err(Refusal::HandFull(held)))?;
                let player = self.played().ok_or(Refusal::NoPlayer)?;
                // A click on the room that is fading away must not bring the player back to it.
                if self.is_changing_rooms(player) { Ok(()) } else { self.send(player, to) }
            }
            Input::Use { control, value } => {
                self.obstacle(control).map_or(Ok(()), Err)?;
                self.operate(control, value)
            }
            Input::Grab(control) => {
                self.obstacle(control).map_or(Ok(()), Err)?;
                if self.world.controls[control].grip == Grip::Tap {
                    return Err(Refusal::NotDraggable(control));
                }
                self.state.held = Some(control);
                self.note(true);
                Ok(())
            }
            Input::Drag(value) => self.steer(self.state.held.ok_or(Refusal::NothingHeld)?, value),
            Input::Release(value) => {
                let control = self.state.held.ok_or(Refusal::NothingHeld)?;
                self.let_go();
                self.released = Some(control);
                // With no way there, a dragged actor stays where the hand has brought it.
                self.operate(control, value).or(Ok(()))
            }
        }
    }

    /// The positions of a control's values. One that lists none has those of the nodes that its actor can get to.
    pub fn values_of(&mut self, control: usize) -> Vec<usize> {
        match &self.world.controls[control] {
            Control { grip: Grip::Actor(actor), values, .. } if values.is_empty() => {
                self.reach(*actor, true).into_iter().map(|node| node.0 as usize).collect()
            }
            control => (0..control.values.len()).collect(),
        }
    }

    /// Sets a control whatever its locks say.
    pub fn operate(&mut self, control: usize, value: usize) -> Result<(), Refusal> {
        self.steer(control, value)?;
        let keeps_a_value = !self.world.controls[control].joints().is_empty();
        if !keeps_a_value || std::mem::replace(&mut self.state.controls[control].value, value) != value {
            self.raise(Event::Use { control, value });
        }
        if self.world.controls[control].is_question {
            self.answer(control, value);
        }
        Ok(())
    }

    fn steer(&mut self, control: usize, value: usize) -> Result<(), Refusal> {
        let control = &self.world.controls[control];
        match control.grip {
            Grip::Actor(actor) if let Choice::Node(to) = control.value(value) => self.send(actor, to),
            _ => Ok(()),
        }
    }

    fn send(&mut self, actor: usize, to: NodeId) -> Result<(), Refusal> {
        let now = &self.state.actors[actor];
        let is_there = !now.is_walking() && now.node == to;
        if is_there || now.goal == Some(to) || self.walk(actor, to) {
            Ok(())
        } else {
            Err(Refusal::NoPath { actor, to })
        }
    }

    /// Takes the held control, if any, out of the player's hand.
    pub fn let_go(&mut self) {
        let was_held = self.state.held.take().is_some();
        self.note(was_held);
    }

    pub fn allow(&mut self, control: usize, allowed: bool) {
        self.changed |= std::mem::replace(&mut self.state.controls[control].allowed, allowed) != allowed;
        if !allowed && self.state.held == Some(control) {
            self.let_go();
        }
    }

    /// A refusal in a player's words.
    pub fn explain(&mut self, refusal: Refusal) -> String {
        let control = |index| self.world.controls.name(index);
        match refusal {
            Refusal::Over if self.state.outcome == Outcome::Won => "the level is won already".into(),
            Refusal::Over => "the level is lost".into(),
            Refusal::Cutscene if let Some((question, _)) = self.questions().first() => {
                format!("the question {} waits for an answer", control(*question))
            }
            Refusal::Cutscene => "a cutscene holds the input".into(),
            Refusal::NoPlayer => "the level has no player".into(),
            Refusal::Locked(index) if self.world.controls[index].is_question => {
                format!("{} is not being asked", control(index))
            }
            Refusal::Locked(index) => format!("{} is locked", control(index)),
            Refusal::Elsewhere(index) => format!("{} is in another room", control(index)),
            Refusal::NotDraggable(index) => format!("{} is tapped, not dragged", control(index)),
            Refusal::HandFull(index) => format!("{} is still held", control(index)),
            Refusal::NothingHeld => "no control is held".into(),
            Refusal::NoPath { actor, to } => {
                let reach = self.reach(actor, false);
                let layout = self.graph().layout();
                let on_screen = |node| crate::lattice::flatten(layout.face(node).0.cell.as_vec3());
                let is_elsewhere = |node| layout.scene().room_of(node) != layout.scene().room_of(to);
                let nearest = reach
                    .iter()
                    .min_by_key(|node| (is_elsewhere(**node), on_screen(**node).distance(on_screen(to)).to_bits()));
                let (goal, nearest) = (layout.scene().spot(to), layout.scene().spot(*nearest.unwrap_or(&to)));
                format!("no path to {goal}: the nearest reachable node is {nearest}")
            }
        }
    }
}
