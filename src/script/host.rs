//! What the bindings share: the simulation, and all that the level has registered.

use std::cell::{Cell, RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use mlua::Function;

use super::chunks::Place;
use super::footprint::Footprint;
use super::observed::{Observed, Reader, Sight};
use super::rulings::Ruling;
use super::sandbox::Services;
use super::tweak::{Override, Tweak};
use crate::fault::Fault;
use crate::limits;
use crate::maps::{FxHashMap, FxHashSet};
use crate::pack::{Files, Source};
use crate::scene::{NO_ROOM, RoomId, Scene};
use crate::sim::{Handle, Sim};

/// What a script may do just now. Each phase allows all that the later ones do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    Loading,
    Handler,
    Rule,
}

/// Something for the player to see or hear, which is no part of the state.
#[derive(Clone, Debug, PartialEq)]
pub enum Cue {
    Print(String),
    Say {
        text: String,
        seconds: f64,
    },
    /// A line of a story, which the state holds too for as long as it shows.
    Line(String),
    Sound {
        name: String,
        pitch: f64,
        volume: f64,
    },
}

#[derive(Clone)]
pub(super) struct Callback {
    pub function: Function,
    /// The declared name of what it was registered for.
    pub purpose: String,
    /// Where it was registered, for errors that have no better line.
    pub place: Option<Place>,
    /// The room that its names and cells mean.
    pub room: RoomId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Topic {
    Of(Handle, &'static str),
    Named(Arc<str>),
    Call(usize),
    Watch(usize),
}

/// What a rule decides. Rules are asked in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Allow(usize),
    Present(usize),
    Layer(usize),
    Edit(usize),
    Follow(usize),
    Parent(usize),
    Palette(RoomId),
    Watch(usize),
    Lose,
    Win,
}

#[derive(Default)]
pub(super) struct Registry {
    pub callbacks: Vec<Callback>,
    /// These four hold positions in `callbacks`.
    pub handlers: FxHashMap<Topic, Vec<usize>>,
    pub rules: Vec<(Subject, usize)>,
    pub labels: Vec<usize>,
    /// At most one for each room.
    pub music: Vec<usize>,
    pub rulings: Vec<Ruling>,
    /// What [`Self::rulings_in`] last returned, and for which room.
    pub last_rulings: RefCell<Option<(RoomId, Rc<[usize]>)>>,
    /// Whether a rule says what some control's handle moves with, so that such rules bear on play.
    pub has_carried_handles: bool,
    /// The subjects that have the one rule that they can have.
    pub ruled: std::collections::BTreeSet<Subject>,
    pub tweaks: Vec<Tweak>,
    /// The names given to `level.state`, each with its position.
    pub states: FxHashMap<String, usize>,
    pub state_places: Vec<Option<Place>>,
    /// Where things were declared, for what `check` says of them.
    pub places: FxHashMap<Handle, Place>,
    pub scenes: Vec<(RoomId, Arc<Source>)>,
    /// Whether a script has added to the scene.
    pub scripted_scene: bool,
}

impl Registry {
    /// Lets each named event reach all who hear it. One that is raised in a room is `room/name`, and is heard there and
    /// outside the rooms. One that is raised outside is heard everywhere.
    pub fn connect_rooms(&mut self, scene: &Scene) {
        let mut added: Vec<(String, usize)> = Vec::new();
        for (topic, handlers) in &self.handlers {
            let Topic::Named(name) = topic else { continue };
            for &handler in handlers.iter().filter(|_| !name.contains('/')) {
                let own = self.callbacks[handler].room;
                let rooms = if own == NO_ROOM { 1..scene.rooms.len() } else { own..own + 1 };
                added.extend(rooms.map(|room| (scene.qualified(room, name), handler)));
            }
        }
        for (name, handler) in added {
            let handlers = self.handlers.entry(Topic::Named(name.into())).or_default();
            handlers.insert(handlers.partition_point(|earlier| *earlier < handler), handler);
        }
    }
}

pub(super) struct Host {
    pub sim: RefCell<Sim>,
    pub files: RefCell<Files>,
    /// In the order of loading.
    pub modules: RefCell<Vec<Arc<Source>>>,
    pub registry: RefCell<Registry>,
    pub phase: Cell<Phase>,
    /// That of the code which is running.
    pub room: Cell<RoomId>,
    pub overrides: BTreeMap<String, Override>,
    pub observed: RefCell<Observed>,
    pub reader: Cell<Reader>,
    pub stays_in_one_room: Cell<bool>,
    pub footprint: RefCell<Footprint>,
    /// How many bindings have been called, but for those that give a dragged control's value, and how many of those that can change the game.
    pub calls: Cell<u64>,
    pub writes: Cell<u64>,
    /// Whether a rule has read a running timer, so that the next tick must ask again.
    pub clock_watched: Cell<bool>,
    /// The pack's sounds that have been found, so that its folder is not listed for each one played.
    pub known_sounds: RefCell<FxHashSet<String>>,
    pub cues: RefCell<Vec<Cue>>,
    /// The size of the cues of this tick.
    pub cue_bytes: Cell<usize>,
}

impl Host {
    /// Notes something that the running code has read, unless that code is only for show.
    pub fn observe(&self, note: impl FnOnce(&mut Observed)) {
        if self.reader.get() != Reader::Show {
            note(&mut self.observed.borrow_mut());
        }
    }

    /// Notes something that the running code has read of where the player is.
    pub fn watch(&self, note: impl FnOnce(&mut Sight)) {
        self.observe(|observed| {
            note(match self.reader.get() {
                Reader::Lock => &mut observed.locks,
                Reader::Rule => &mut observed.rules,
                Reader::Handler | Reader::Show => &mut observed.handlers,
            })
        });
    }

    /// The simulation, for code whose answer depends on how the parts stand, with whatever a handler has just begun.
    pub fn settled_sim(&self) -> RefMut<'_, Sim> {
        self.observe(|observed| observed.poses = true);
        let mut sim = self.sim.borrow_mut();
        sim.settle();
        sim
    }

    /// The same, for code that sends an actor on a walk.
    pub fn steered_sim(&self) -> RefMut<'_, Sim> {
        self.observe(|observed| observed.steering = true);
        self.watch(Sight::see_everything);
        self.settled_sim()
    }

    pub fn cue(&self, cue: Cue) -> Result<(), String> {
        let (Cue::Print(text) | Cue::Line(text) | Cue::Say { text, .. } | Cue::Sound { name: text, .. }) = &cue;
        self.cue_bytes.set(self.cue_bytes.get() + text.len() + 16);
        limits::at_most(
            self.cue_bytes.get(),
            limits::PRINT_BYTES_PER_TICK,
            "bytes of prints, captions and sounds in a tick",
        )?;
        self.cues.borrow_mut().push(cue);
        Ok(())
    }
}

impl Services for Host {
    fn module(&self, name: &str) -> Result<Arc<Source>, Fault> {
        if self.phase.get() != Phase::Loading {
            return Err(Fault::new("require: modules load with the level; move this line to the top of the file"));
        }
        let source = self.files.borrow_mut().module(name)?;
        self.modules.borrow_mut().push(source.clone());
        Ok(source)
    }

    fn print(&self, line: String) -> Result<(), String> {
        self.cue(Cue::Print(line))
    }
}
