//! The pieces of a state, and the room that each belongs to.

use crate::action::Channel;
use crate::game::Stage;
use crate::scene::{NO_ROOM, RoomId};
use crate::sim::packed::{self, Token};
use crate::sim::{Event, State, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Piece {
    /// The outcome, the present room, who is played, and the random generator.
    Play,
    Control(usize),
    Joint(usize),
    Part(usize),
    Edit(usize),
    Actor(usize),
    Timer(usize),
    Watch(usize),
    Actions(RoomId),
    /// One root of the kept tables.
    Table(usize),
}

/// Where a piece belongs.
#[derive(Clone, Copy)]
pub(super) struct Home {
    pub room: RoomId,
    /// Whether a rule sets it afresh on each arrival, so that it matters only if a script reads it.
    pub is_derived: bool,
}

/// Every piece but the tables, which belong to whichever rooms use them, and the doors, whose rules both their rooms ask.
pub(super) fn homes(stage: &Stage, state: &State) -> Vec<(Piece, Home)> {
    let sim = stage.sim();
    let (world, scene) = (sim.world(), &sim.world().scene);
    let kept = |piece, room| (piece, Home { room, is_derived: false });
    let derived = |piece, room| (piece, Home { room, is_derived: true });
    let mut homes = vec![kept(Piece::Play, NO_ROOM)];
    let mut is_dragged_afar = vec![false; world.joints.len()];
    for (index, control) in world.controls.iter().enumerate() {
        let room = world.home_of(control);
        homes.push(kept(Piece::Control(index), room));
        for (joint, _) in control.joints() {
            is_dragged_afar[*joint] |= room == NO_ROOM;
        }
    }
    for (index, joint) in world.joints.iter().enumerate() {
        let room = if is_dragged_afar[index] { NO_ROOM } else { scene.parts[joint.part].room };
        let is_derived =
            room != NO_ROOM && follower(world, index).is_some() && !stage.script.notices(&Event::Rest(index));
        homes.push((Piece::Joint(index), Home { room, is_derived }));
    }
    homes.extend(scene.parts.iter().enumerate().map(|(index, part)| derived(Piece::Part(index), part.room)));
    let edits = world.edits.iter().enumerate().filter(|(_, edit)| scene.room_of(edit.a) == scene.room_of(edit.b));
    homes.extend(edits.map(|(index, edit)| derived(Piece::Edit(index), scene.room_of(edit.a))));
    homes
        .extend(state.actors.iter().enumerate().map(|(index, now)| kept(Piece::Actor(index), scene.room_of(now.node))));
    homes.extend(world.timers.iter().enumerate().map(|(index, timer)| kept(Piece::Timer(index), timer.room)));
    homes.extend(
        stage.script.rooms_of_watches().into_iter().enumerate().map(|(index, room)| kept(Piece::Watch(index), room)),
    );
    homes.extend((0..scene.rooms.len()).map(|room| kept(Piece::Actions(room), room)));
    homes
}

fn follower(world: &World, joint: usize) -> Option<usize> {
    world.follower_of.get(&Channel::Joint(joint as u32)).copied()
}

/// Gives one state some pieces of another.
pub(super) fn copy(world: &World, pieces: &[Piece], from: &State, to: &mut State) {
    let mut tables = Vec::new();
    for piece in pieces {
        match *piece {
            Piece::Play => {
                to.outcome.clone_from(&from.outcome);
                to.room = from.room;
                to.played = from.played;
                to.entry = from.entry;
                to.random = from.random;
            }
            Piece::Control(index) => to.controls[index] = from.controls[index],
            Piece::Joint(index) => {
                to.joints[index] = from.joints[index];
                if let Some(follower) = follower(world, index) {
                    to.follows[follower].clone_from(&from.follows[follower]);
                }
            }
            Piece::Part(index) => to.parts[index] = from.parts[index],
            Piece::Edit(index) => to.edits[index] = from.edits[index],
            Piece::Actor(index) => to.actors[index].clone_from(&from.actors[index]),
            Piece::Timer(index) => to.timers[index] = from.timers[index],
            Piece::Watch(index) => to.watched[index].clone_from(&from.watched[index]),
            Piece::Actions(room) => {
                to.runs.retain(|run| run.room != room);
                to.runs.extend(from.runs.iter().filter(|run| run.room == room).cloned());
                to.runs.sort_by_key(|run| run.room);
            }
            Piece::Table(root) => tables.push(root),
        }
    }
    if !tables.is_empty() && from.kept != to.kept {
        let both = packed::values(&from.kept).zip(packed::values(&to.kept)).enumerate();
        let values: Vec<_> = both.map(|(root, (new, old))| if tables.contains(&root) { new } else { old }).collect();
        to.kept = values.concat().into();
    }
}

/// The pairs of roots of which one holds the other. There are none if a table is held twice, since then the bytes of
/// one root depend on all those before it.
pub(super) fn nested_roots(kept: &[u8]) -> Option<Vec<(usize, usize)>> {
    let mut pairs = Vec::new();
    for (outer, bytes) in packed::values(kept).enumerate() {
        for token in packed::tokens(bytes) {
            match token {
                Token::Again(_) => return None,
                Token::Root(inner, _) if inner as usize != outer => pairs.push((outer, inner as usize)),
                _ => {}
            }
        }
    }
    Some(pairs)
}

/// A state with nothing in mid-step or mid-glide, as a room is once it has been left.
pub(super) fn at_a_standstill(state: &State) -> State {
    let mut still = State { held: None, ..state.clone() };
    for actor in &mut still.actors {
        actor.stride = None;
    }
    for follow in &mut still.follows {
        if let Some(glide) = follow.glide.take()
            && let Channel::Joint(joint) = glide.channel
        {
            let joint = &mut still.joints[joint as usize];
            joint.position = glide.to.x;
            joint.stood = glide.to.x as i32;
            joint.loose = false;
        }
    }
    still
}
