//! What a player can do.

use super::{Anchor, Choice, Event, Grip, Outcome, Sim};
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
        silence.or(held).or((!self.is_allowed(control)).then_some(Refusal::Locked(control)))
    }

    /// Whether a control's rules allow it, and it has not vanished; or whether its question is being asked.
    pub fn is_allowed(&self, control: usize) -> bool {
        if self.world.controls[control].is_question {
            return self.questions().iter().any(|(asked, _)| *asked == control);
        }
        self.state.controls[control].allowed && !self.has_vanished(control)
    }

    /// Whether a control is found by pointing at something, and all of that is on parts that are not there.
    pub fn has_vanished(&self, control: usize) -> bool {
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
            match self.world.figures[figure].anchor {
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
                self.send(self.world.player.ok_or(Refusal::NoPlayer)?, to)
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
        match (&control.grip, &control.values[value]) {
            (&Grip::Actor(actor), &Choice::Node(to)) => self.send(actor, to),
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
            Refusal::Cutscene => "a cutscene holds the input".into(),
            Refusal::NoPlayer => "the level has no player".into(),
            Refusal::Locked(index) if self.world.controls[index].is_question => {
                format!("{} is not being asked", control(index))
            }
            Refusal::Locked(index) => format!("{} is locked", control(index)),
            Refusal::NotDraggable(index) => format!("{} is tapped, not dragged", control(index)),
            Refusal::HandFull(index) => format!("{} is still held", control(index)),
            Refusal::NothingHeld => "no control is held".into(),
            Refusal::NoPath { actor, to } => {
                let reach = self.reach(actor, false);
                let layout = self.graph().layout();
                let on_screen = |node| crate::lattice::flatten(layout.face(node).0.cell.as_vec3());
                let nearest = reach.iter().min_by_key(|node| on_screen(**node).distance(on_screen(to)).to_bits());
                let (goal, nearest) = (layout.scene().spot(to), layout.scene().spot(*nearest.unwrap_or(&to)));
                format!("no path to {goal}: the nearest reachable node is {nearest}")
            }
        }
    }
}
