//! What the code that ran in one room can have read or changed. The solver takes rooms apart along these lines.

use mlua::Function;

use super::Script;
use super::host::{Host, Subject};
use super::observed::Reader;
use crate::action::{Action, Channel, Until};
use crate::fault::Fault;
use crate::maps::FxHashSet;
use crate::scene::{NO_ROOM, NodeId, RoomId};
use crate::sim::{Handle, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Touch {
    /// A rule or a handler has run, and so may have used any table that it can reach.
    Callback(usize),
    /// The state of a control, a joint, an actor or a timer, or a table that was made while loading.
    Thing(Handle),
    Watch(usize),
    /// The running actions of a room.
    Actions(RoomId),
    /// Anything in a room other than the present one.
    Room(RoomId),
}

pub type Footprint = FxHashSet<Touch>;

impl Touch {
    /// What an action uses as it runs, apart from its handlers and its walks.
    pub fn of_action(action: &Action, mut note: impl FnMut(Self)) {
        action.any(&mut |step| {
            match step {
                Action::Tween(tween) if let Channel::Joint(index) = tween.channel => {
                    note(Self::Thing(Handle { kind: Kind::Joint, index }))
                }
                Action::Wait { until: Until::Holds(watch), .. } => note(Self::Watch(*watch as usize)),
                _ => {}
            }
            false
        });
    }
}

impl Host {
    /// Notes a use by the running code, if a footprint is being taken and the code is not only for show.
    #[inline]
    pub fn touch(&self, touch: Touch) {
        if self.stays_in_one_room.get() && self.reader.get() != Reader::Show {
            self.footprint.borrow_mut().insert(touch);
        }
    }

    /// Notes a use of a thing that may depend on all that is around it.
    pub fn touch_room_of(&self, handle: Handle) {
        if !self.stays_in_one_room.get() {
            return;
        }
        let (sim, index) = (self.sim.borrow(), handle.index as usize);
        let world = sim.world();
        let of_actor = |actor: usize| {
            self.touch(Touch::Thing(Handle::new(Kind::Actor, actor)));
            world.scene.room_of(sim.state().actors[actor].node)
        };
        let rooms = match handle.kind {
            Kind::Node => vec![world.scene.room_of(NodeId(handle.index))],
            Kind::Part => vec![world.scene.parts[index].room],
            Kind::Actor => vec![of_actor(index)],
            Kind::Control => {
                self.touch(Touch::Thing(handle));
                let control = &world.controls[index];
                let parts = control.parts_of(world).map(|part| world.scene.parts[part].room);
                parts.chain([world.home_of(control)]).chain(control.led_actor().map(of_actor)).collect()
            }
            _ => Vec::new(),
        };
        rooms.into_iter().filter(|room| !sim.is_here(*room)).for_each(|room| self.touch(Touch::Room(room)));
    }
}

impl Script {
    /// While this is set, a tick stops at the moment that the room changes, and a footprint is taken.
    pub fn stay_in_one_room(&self, stays: bool) {
        self.host.stays_in_one_room.set(stays);
    }

    pub fn stays_in_one_room(&self) -> bool {
        self.host.stays_in_one_room.get()
    }

    pub fn take_footprint(&self) -> Footprint {
        self.host.footprint.take()
    }

    /// The rules that are asked in each room and the handlers that it declared, but for those only for show.
    pub fn expected_callbacks(&self) -> Vec<(RoomId, Touch)> {
        let registry = self.host.registry.borrow();
        let handlers =
            registry.handlers.values().flatten().filter(|handler| !self.ornaments.handlers.contains(handler));
        let mut callbacks: Vec<_> = handlers.map(|handler| (registry.callbacks[*handler].room, *handler)).collect();
        callbacks.retain(|(room, _)| *room != NO_ROOM);
        for ruling in &registry.rulings {
            for (_, rule) in registry.rules[ruling.rules.clone()].iter().filter(|rule| !self.is_for_show(rule.0)) {
                callbacks.extend(ruling.rooms.map(|room| (room, *rule)));
            }
        }
        callbacks.into_iter().map(|(room, callback)| (room, Touch::Callback(callback))).collect()
    }

    /// The room that each watched rule was declared in.
    pub fn rooms_of_watches(&self) -> Vec<RoomId> {
        let (registry, mut rooms) = (self.host.registry.borrow(), vec![NO_ROOM; self.sim().world().watches.len()]);
        for (subject, callback) in &registry.rules {
            if let Subject::Watch(watch) = subject {
                rooms[*watch] = registry.callbacks[*callback].room;
            }
        }
        rooms
    }

    /// The kept tables, by their position among the roots, that some callbacks and constant tables lead to.
    pub fn roots_reached(&self, touches: &[Touch]) -> Result<Vec<usize>, Fault> {
        let (registry, constants) = (self.host.registry.borrow(), self.kept.borrow().constants.clone());
        let starts = self.sandbox.lua.create_table()?;
        for touch in touches {
            match *touch {
                Touch::Callback(callback) => starts.raw_push(&registry.callbacks[callback].function)?,
                Touch::Thing(Handle { kind: Kind::Constant, index }) => {
                    starts.raw_push(constants.raw_get::<mlua::Value>(index + 1)?)?
                }
                _ => {}
            }
        }
        Ok(self.guard.helper.get::<Function>("roots_reached")?.call((starts, &self.sandbox.prelude))?)
    }
}
