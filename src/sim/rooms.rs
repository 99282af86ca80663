//! Who is played, which room that makes the present one, and what stands still in the others.

use super::{Anchor, Event, RoomState, Run, Sim};
use crate::action::Channel;
use crate::scene::{NO_ROOM, NodeId, Palette, PartId, RoomId, Scenery};

impl Sim {
    /// The actor whom the player's clicks send walking.
    pub fn played(&self) -> Option<usize> {
        self.state.played.or(self.world.player)
    }

    /// Whether time passes in a room. It always does for what belongs to none.
    pub fn is_here(&self, room: RoomId) -> bool {
        room == NO_ROOM || room == self.state.room
    }

    pub fn has_node_here(&self, node: NodeId) -> bool {
        self.state.room == NO_ROOM || self.is_here(self.world.scene.room_of(node))
    }

    pub fn has_part_here(&self, part: PartId) -> bool {
        self.is_here(self.world.scene.parts[part].room)
    }

    pub fn has_actor_here(&self, actor: usize) -> bool {
        self.has_node_here(self.state.actors[actor].node)
    }

    pub fn is_in_room_of(&self, actor: usize, node: NodeId) -> bool {
        let scene = &self.world.scene;
        !scene.has_rooms() || scene.room_of(node) == scene.room_of(self.state.actors[actor].node)
    }

    /// Whether an actor is in mid-step through a door to another room.
    pub fn is_changing_rooms(&self, actor: usize) -> bool {
        !self.is_in_room_of(actor, self.footing(actor))
    }

    /// Whether an actor is on its way, and not waiting in another room.
    pub fn is_under_way(&self, actor: usize) -> bool {
        self.state.actors[actor].is_walking() && self.has_actor_here(actor)
    }

    /// What a figure moves with: what its rule says, or else what it was declared with.
    pub fn anchor(&self, figure: usize) -> Anchor {
        let ruled = self.state.parents.binary_search_by_key(&figure, |(ruled, _)| *ruled);
        ruled.map_or(self.world.figures[figure].anchor, |index| self.state.parents[index].1)
    }

    pub fn set_anchor(&mut self, figure: usize, anchor: Anchor) {
        match self.state.parents.binary_search_by_key(&figure, |(ruled, _)| *ruled) {
            Ok(index) => self.state.parents[index].1 = anchor,
            Err(index) => self.state.parents.insert(index, (figure, anchor)),
        }
    }

    /// The room in which an anchor is now.
    pub fn room_of_anchor(&self, mut anchor: Anchor) -> RoomId {
        loop {
            match anchor {
                Anchor::Part(part) => return self.world.scene.parts[part].room,
                Anchor::Node(node) => return self.world.scene.room_of(node),
                Anchor::Actor(actor) => return self.world.scene.room_of(self.state.actors[actor].node),
                Anchor::Figure(parent) => anchor = self.anchor(parent),
            }
        }
    }

    pub fn has_figure_here(&self, figure: usize) -> bool {
        self.state.room == NO_ROOM || self.is_here(self.room_of_anchor(Anchor::Figure(figure)))
    }

    pub fn has_channel_here(&self, channel: Channel) -> bool {
        match channel {
            Channel::Joint(joint) => self.has_part_here(self.world.joints[joint as usize].part),
            Channel::Look(figure, _) => self.has_figure_here(figure as usize),
        }
    }

    /// The actions for which time passes.
    pub fn running(&self) -> impl Iterator<Item = &Run> {
        self.state.runs.iter().filter(|run| run.is_running(self.state.room))
    }

    /// The same for timers, each with its ticks to go.
    pub fn running_timers(&self) -> impl Iterator<Item = (usize, u32)> {
        let timers = self.world.timers.iter().zip(&self.state.timers).enumerate();
        timers.filter_map(|(index, (timer, left))| Some((index, left.filter(|_| self.is_here(timer.room))?)))
    }

    /// That of the present room, but for its palette, which a rule may have replaced.
    pub fn scenery(&self) -> &Scenery {
        &self.world.scene.rooms[self.state.room].scenery
    }

    pub fn palette(&self) -> &Palette {
        let ruled = |room: RoomId| self.state.rooms.get(room)?.palette.as_deref();
        ruled(self.state.room).or(ruled(NO_ROOM)).unwrap_or(&self.scenery().palette)
    }

    /// For changes that nothing but the picture depends on.
    pub fn edit_room(&mut self, room: RoomId) -> &mut RoomState {
        if self.state.rooms.len() <= room {
            self.state.rooms.resize(room + 1, RoomState::default());
        }
        &mut self.state.rooms[room]
    }

    /// Where somebody comes into a room: by its first door, or else at a mark that is no goal, or else anywhere.
    pub fn entry_of(&mut self, room: RoomId) -> Option<NodeId> {
        let (scene, start) = (self.world.scene.clone(), self.played().map(|actor| self.world.actors[actor].start));
        let doors = self.world.doors().map(|(_, far)| far).chain(self.world.doors().map(|(near, _)| near));
        let marks = scene.marks.iter().copied().filter(|mark| !self.world.goals.contains(mark));
        let named: Vec<_> = start.into_iter().chain(doors).chain(marks).collect();
        let layout = self.graph().layout();
        let floor = || layout.nodes_of(room).min_by_key(|node| layout.is_on_a_wall(*node));
        named.into_iter().find(|node| scene.room_of(*node) == room && layout.exists(*node)).or_else(floor)
    }

    /// Puts the player in another room at once. Returns whether there is anywhere to stand.
    pub fn jump(&mut self, room: RoomId) -> bool {
        match self.played() {
            _ if room == self.state.room => {}
            Some(player) => {
                let Some(entry) = self.entry_of(room) else { return false };
                self.place(player, entry);
            }
            None => self.enter(room),
        }
        true
    }

    pub fn play_as(&mut self, actor: usize) {
        if self.played() == Some(actor) {
            return;
        }
        if let Some(before) = self.played() {
            self.halt(before);
        }
        self.state.played = Some(actor).filter(|_| self.world.player != Some(actor));
        self.state.entry = None;
        self.changed = true;
        self.follow_the_player();
    }

    /// Makes the player's room the present one or, with no player and none yet, the first.
    pub fn follow_the_player(&mut self) {
        let usual = self.state.room.max(self.world.scene.has_rooms().into());
        self.enter(self.player().map_or(usual, |player| self.world.scene.room_of(player.node)));
    }

    /// In the other rooms, glides and steps through doors are finished at once, and all else stands still.
    fn enter(&mut self, room: RoomId) {
        let left = std::mem::replace(&mut self.state.room, room);
        if left == room {
            return;
        }
        self.is_arriving = true;
        self.let_go();
        self.note(true);
        // A cutscene that stood still would hold the input for ever.
        for run in self.state.runs.iter_mut().filter(|run| run.blocking && run.room == left) {
            run.room = NO_ROOM;
        }
        self.sort_runs();
        for actor in 0..self.state.actors.len() {
            if self.has_actor_here(actor) || self.state.actors[actor].stride.is_none() {
                continue;
            }
            if self.is_changing_rooms(actor) {
                self.end_stride(actor);
            } else {
                // It takes this step again when the player is back, so that its handlers run in their own room.
                self.state.actors[actor].stride = None;
                self.state.actors[actor].route = None;
                self.occupancy.forget();
            }
        }
        for follower in 0..self.state.follows.len() {
            if let Some(glide) = &self.state.follows[follower].glide
                && !self.has_channel_here(glide.channel)
            {
                self.state.set_value(glide.channel, glide.to);
                self.state.follows[follower].glide = None;
            }
        }
    }

    /// Actions go on in the order of their rooms, so that it does not matter in which order rooms were visited.
    pub(super) fn sort_runs(&mut self) {
        if self.state.room != NO_ROOM {
            self.state.runs.sort_by_key(|run| run.room);
        }
    }

    /// Whether the room has just changed. Its rules then catch up without motion, and [`Self::arrive`] follows.
    pub fn is_arriving(&self) -> bool {
        self.is_arriving
    }

    /// After a state is restored that was taken on arrival, takes up what was left of its tick.
    pub fn resume_arrival(&mut self, events: &[Event]) {
        self.is_arriving = true;
        self.note(true);
        self.raise_all(events);
    }

    /// Makes room for those who have come onto a node that was taken, and starts the actions that were waiting.
    pub fn arrive(&mut self) {
        self.is_arriving = false;
        self.changed = true;
        for actor in self.played().into_iter().chain(0..self.state.actors.len()) {
            let node = self.state.actors[actor].node;
            if !self.is_loading() && self.has_node_here(node) && self.actors_on(node).len() > 1 {
                let free = self.free_near(actor, node);
                if free != node {
                    self.place(actor, free);
                }
            }
        }
        let is_held_up = self.running().any(|run| run.blocking && run.room != NO_ROOM);
        if let Some(player) = self.played().filter(|_| is_held_up) {
            self.halt(player);
        }
        self.start_waiting_actions();
    }

    /// Starts the actions of the present room that were run while the player was elsewhere.
    pub fn start_waiting_actions(&mut self) {
        if self.state.room != NO_ROOM {
            self.advance_runs(0);
        }
    }
}
