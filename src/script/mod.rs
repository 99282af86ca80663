//! The levels' Lua: a sandbox, the bindings, and the state that it keeps.

mod absent;
mod answers;
mod api;
pub mod args;
mod budget;
mod chunks;
mod console;
mod dispatch;
mod footprint;
mod guard;
mod handles;
mod host;
mod kept;
mod observed;
mod ornaments;
mod outline;
mod packer;
pub mod patterns;
pub mod random;
mod raw;
mod rules;
mod rulings;
mod sandbox;
mod snapshot;
mod stopwatch;
mod tick;
mod tweak;
mod words;

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Function, Table, Value};

pub use api::{choice_value, find_choice, name_of};
pub use chunks::Place;
pub use dispatch::topic_words;
pub use footprint::{Footprint, Touch};
pub use host::Cue;
pub use observed::{Observed, Sight};
pub use ornaments::Ornaments;
pub use outline::is_name;
pub use sandbox::{Sandbox, Services, our_chunk};
pub use stopwatch::Stopwatch;
pub use tweak::{Override, Tweak, TweakValue};

use crate::fault::{Fault, Site};
use crate::limits;
use crate::pack::{Files, Source};
use crate::scene::{NO_ROOM, RoomId};
use crate::sim::{Handle, Sim};
use guard::Guard;
use host::{Host, Phase};
use kept::Kept;

/// A level that has loaded: its Lua state, and the simulation that its bindings act on.
pub struct Script {
    sandbox: Sandbox,
    host: Rc<Host>,
    kept: Rc<RefCell<Kept>>,
    guard: Guard,
    source: Arc<Source>,
    /// What the kept tables in Lua hold, unless Lua may have changed them since.
    unpacked: Option<Arc<[u8]>>,
    /// Whether a handler has run since the tables were packed.
    handled: bool,
    /// Whether any Lua has run since then.
    may_have_changed: bool,
    /// Whether any Lua has run in this tick.
    entered: bool,
    /// Whether rules that only change looks are passed over.
    is_blind: bool,
    /// Whether locks are left to [`Self::ask_locks`], while no control is held.
    pub defers_locks: bool,
    ornaments: Ornaments,
    /// While stray changes are looked for only now and then, how many more runs of each callback are checked.
    runs: Option<Vec<u8>>,
    /// Whether a callback has run that has not yet earned that trust.
    is_check_due: bool,
    answers: answers::Answers,
    /// Callbacks that ran away, and would only do so again.
    silenced: Vec<usize>,
    /// The top-level variables of the level's file.
    locals: Option<Table>,
    console: Option<(Table, Function)>,
    members: BTreeMap<&'static str, Table>,
}

impl Script {
    /// Runs a level's file. `files` comes back with all that was read, also after a failure.
    pub fn load(files: &mut Files, path: &str, overrides: &BTreeMap<String, Override>) -> Result<Self, Fault> {
        let source = files.require(path)?;
        let host = Rc::new(Host {
            sim: RefCell::default(),
            files: RefCell::new(files.clone()),
            modules: RefCell::default(),
            registry: RefCell::default(),
            phase: Cell::new(Phase::Loading),
            room: Cell::new(NO_ROOM),
            overrides: overrides.clone(),
            observed: RefCell::default(),
            reader: Cell::new(observed::Reader::Show),
            stays_in_one_room: Cell::new(false),
            footprint: RefCell::default(),
            calls: Cell::new(0),
            writes: Cell::new(0),
            clock_watched: Cell::new(false),
            known_sounds: RefCell::default(),
            cues: RefCell::default(),
            cue_bytes: Cell::new(0),
        });
        let script = Self::run_level(&host, &source);
        files.clone_from(&host.files.borrow());
        script.map_err(|mut fault| {
            // With no game to say them, the last prints come with the error that they may explain.
            let cues = host.cues.borrow();
            let prints: Vec<_> =
                cues.iter().filter_map(|cue| if let Cue::Print(line) = cue { Some(line) } else { None }).collect();
            for line in &prints[prints.len().saturating_sub(8)..] {
                fault.message += &format!("\n      printed: {}", crate::fault::shorten(line, 200));
            }
            fault.or_at(&source.site(0))
        })
    }

    fn run_level(host: &Rc<Host>, source: &Arc<Source>) -> Result<Self, Fault> {
        let sandbox = Sandbox::new(host.clone())?;
        let kept = Rc::new(RefCell::new(Kept::new(&sandbox.lua)?));
        let members = api::register(&sandbox, host, &kept)?;
        sandbox.arm(limits::LUA_INSTRUCTIONS, limits::LUA_TIME);
        let locals = console::run_keeping_locals(&sandbox, source)?;
        sandbox.budget.disarm(&sandbox.lua);
        host.registry.borrow_mut().group_rules(host.sim.borrow().world());
        host.registry.borrow_mut().connect_rooms(&host.sim.borrow().world().scene);
        host.sim.borrow_mut().follow_the_player();
        let guard = Guard::new(&sandbox, &mut kept.borrow_mut(), &host.registry.borrow().callbacks)?;
        let (host, source) = (host.clone(), source.clone());
        let (unpacked, console, silenced) = (None, None, Vec::new());
        let mut script = Self {
            sandbox,
            host,
            kept,
            guard,
            source,
            unpacked,
            handled: true,
            may_have_changed: true,
            entered: false,
            is_blind: false,
            defers_locks: false,
            ornaments: Ornaments::default(),
            runs: None,
            is_check_due: false,
            answers: Default::default(),
            silenced,
            locals,
            console,
            members,
        };
        script.keep()?;
        Ok(script)
    }

    pub fn sim(&self) -> Ref<'_, Sim> {
        self.host.sim.borrow()
    }

    pub fn sim_mut(&self) -> RefMut<'_, Sim> {
        self.host.sim.borrow_mut()
    }

    pub fn tweaks(&self) -> Ref<'_, [Tweak]> {
        Ref::map(self.host.registry.borrow(), |registry| &registry.tweaks[..])
    }

    /// The scene files of a room, in the order of loading.
    pub fn scenes(&self, room: RoomId) -> Vec<Arc<Source>> {
        self.host.registry.borrow().scenes.iter().filter(|scene| scene.0 == room).map(|scene| scene.1.clone()).collect()
    }

    pub fn observed(&self) -> RefMut<'_, Observed> {
        self.host.observed.borrow_mut()
    }

    /// Gets ready for a search: looks are passed over, what is only for show is found, and stray changes are
    /// left to [`Self::find_stray_change`].
    pub fn begin_searching(&mut self) {
        (self.is_blind, self.ornaments) = (true, Ornaments::of(self));
        // A check goes through all rooms, so a chapter can afford fewer.
        let checks = (dispatch::CHECKED_RUNS / self.sim().world().scene.rooms.len()).max(2) as u8;
        self.runs = Some(vec![checks; self.host.registry.borrow().callbacks.len()]);
        *self.observed() = Observed::default();
        self.sim_mut().defer_graph();
    }

    /// There are none before [`Self::begin_searching`].
    pub fn ornaments(&self) -> &Ornaments {
        &self.ornaments
    }

    pub fn cues(&self) -> RefMut<'_, Vec<Cue>> {
        self.host.cues.borrow_mut()
    }

    /// The level's own file.
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// Where something was declared, or else the level's file.
    pub fn site(&self, handle: Option<Handle>) -> Site {
        let registry = self.host.registry.borrow();
        handle.and_then(|handle| registry.places.get(&handle)).map_or_else(|| self.source.site(0), Place::site)
    }

    /// Every binding, as `owner.member`.
    pub fn binding_names(&self) -> Vec<String> {
        let members = |(owner, table): (&&str, &Table)| {
            let names: Vec<_> =
                table.pairs::<String, Value>().flatten().map(|(name, _)| format!("{owner}.{name}")).collect();
            names
        };
        self.members.iter().filter(|(owner, _)| **owner != "math").flat_map(members).collect()
    }

    /// The names given to `level.state`, in the order in which the tables are packed.
    pub fn state_names(&self) -> Vec<String> {
        let mut states: Vec<_> = self.host.registry.borrow().states.clone().into_iter().collect();
        states.sort_by_key(|(_, position)| *position);
        states.into_iter().map(|(name, _)| name).collect()
    }

    /// The paths of the tables that are restored in place.
    pub fn root_names(&self) -> Vec<String> {
        self.kept.borrow().root_names.clone()
    }

    /// The path of each table that never changes, and the handler or rule that leads to it.
    pub fn constant_names(&self) -> (&[String], &[String]) {
        (&self.guard.names, &self.guard.owners)
    }

    /// A hash of all that the level was made from: its scripts, its scenes and its tweaks' values.
    pub fn digest(&self) -> u64 {
        let (registry, mut hasher) = (self.host.registry.borrow(), xxhash_rust::xxh3::Xxh3Default::new());
        for source in [&self.source]
            .into_iter()
            .chain(&*self.host.modules.borrow())
            .chain(registry.scenes.iter().map(|scene| &scene.1))
        {
            hasher.update(&source.text.len().to_le_bytes());
            hasher.update(source.text.as_bytes());
        }
        for tweak in &registry.tweaks {
            hasher.update(format!("{} ", tweak.literal()).as_bytes());
        }
        hasher.digest()
    }

    /// Does something on trial: the state, the cues and the callbacks that ran away are put back afterwards.
    pub fn on_trial<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> T {
        let (state, cues, silenced) = (self.sim().state().clone(), self.cues().len(), self.silenced.clone());
        let result = act(self);
        self.sim_mut().restore_settled(&state);
        self.cues().truncate(cues);
        self.silenced = silenced;
        result
    }

    /// Merges an older version's kept tables into those of the current state, whose handles they
    /// must use. `matches` has the new position of each old root.
    pub fn merge_kept(&mut self, matches: &[Option<usize>], defaults: &[u8], played: &[u8]) -> Result<(), Fault> {
        self.sync()?;
        let (lua, kept) = (&self.sandbox.lua, self.kept.borrow());
        let old = [lua.create_table()?, lua.create_table()?];
        for (roots, bytes) in old.iter().zip([defaults, played]) {
            kept.unpack(lua, bytes, roots, false)?;
        }
        let matches: Vec<_> =
            matches.iter().map(|found| found.map_or(Value::Boolean(false), |i| Value::Integer(i as i64 + 1))).collect();
        (self.unpacked, self.handled) = (None, true);
        our_chunk(lua, "=(merge)", include_str!("merge.lua"))?.call::<()>((&kept.roots, matches, &old[0], &old[1]))?;
        drop(kept);
        self.keep()
    }
}
