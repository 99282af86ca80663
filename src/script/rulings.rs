//! Which rules are asked together, and in which rooms.

use std::ops::Range;
use std::rc::Rc;

use super::host::{Registry, Subject};
use crate::action::Channel;
use crate::scene::{NO_ROOM, RoomId};
use crate::sim::{Anchor, World};

/// The rules that decide one thing.
pub(super) struct Ruling {
    /// Positions in [`Registry::rules`].
    pub rules: Range<usize>,
    /// They are asked while the player is in either, and always if one is [`NO_ROOM`].
    pub rooms: [RoomId; 2],
    /// A story in any room may wait for it.
    pub is_a_watch: bool,
}

impl Ruling {
    pub fn is_asked_in(&self, room: RoomId) -> bool {
        self.rooms.contains(&room) || self.rooms.contains(&NO_ROOM)
    }
}

impl Registry {
    /// The positions of the rulings that may be asked in a room. Those of the last room are remembered.
    pub fn rulings_in(&self, room: RoomId) -> Rc<[usize]> {
        let mut last = self.last_rulings.borrow_mut();
        last.take_if(|(last_room, _)| *last_room != room);
        let is_due = |index: &usize| self.rulings[*index].is_asked_in(room) || self.rulings[*index].is_a_watch;
        last.get_or_insert_with(|| (room, (0..self.rulings.len()).filter(is_due).collect())).1.clone()
    }

    /// Must be called once the level has loaded.
    pub fn group_rules(&mut self, world: &World) {
        self.rules.sort();
        let mut start = 0;
        let decide_one_thing =
            |a: &(Subject, usize), b: &(Subject, usize)| a.0 == b.0 && !matches!(a.0, Subject::Lose | Subject::Win);
        for group in self.rules.chunk_by(decide_one_thing) {
            let (subject, callback) = group[0];
            let rooms = rooms_of(world, subject, self.callbacks[callback].room);
            let is_a_watch = matches!(subject, Subject::Watch(_));
            self.rulings.push(Ruling { rules: start..start + group.len(), rooms, is_a_watch });
            start += group.len();
        }
        let parent = |figure: &usize| {
            if let Anchor::Figure(parent) = world.figures[*figure].anchor { Some(parent) } else { None }
        };
        let handles = world.controls.iter().flat_map(|control| &control.figures);
        self.has_carried_handles = handles
            .flat_map(|figure| std::iter::successors(Some(*figure), parent))
            .any(|figure| world.figures[figure].has_parent_rule);
    }
}

/// A rule belongs where its subject is. One that has no place belongs where it was `declared`.
fn rooms_of(world: &World, subject: Subject, declared: RoomId) -> [RoomId; 2] {
    let scene = &world.scene;
    let room = match subject {
        Subject::Edit(edit) => return [world.edits[edit].a, world.edits[edit].b].map(|end| scene.room_of(end)),
        Subject::Allow(control) => world.home_of(&world.controls[control]),
        Subject::Present(part) | Subject::Layer(part) => scene.parts[part].room,
        Subject::Follow(follower) => match world.followers[follower].channel {
            Channel::Joint(joint) => scene.parts[world.joints[joint as usize].part].room,
            Channel::Look(figure, _) => world.home_of_figure(figure as usize),
        },
        Subject::Parent(_) => NO_ROOM,
        Subject::Palette(room) => room,
        Subject::Watch(_) | Subject::Lose | Subject::Win => declared,
    };
    [room; 2]
}
