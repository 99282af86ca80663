//! The bindings: one file for each namespace and the handles that it gives out.

mod action;
mod actor;
mod control;
mod graph;
mod level;
mod look;
mod output;
mod plain;
mod rooms;
mod scene;
mod story;

use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;

use mlua::{Function, IntoLuaMulti, LightUserData, Lua, MultiValue, Table, Value};

pub use control::{choice_value, find_choice};
pub(super) use look::{read_palette, read_parent, read_value};
pub(super) use output::sound_name;

use super::Touch;
use super::args::{Arg, Args, Read};
use super::budget::Budget;
use super::chunks::Chunks;
use super::handles::handle_of;
use super::host::{Callback, Host, Phase, Subject, Topic};
use super::kept::Kept;
use super::observed::Sight;
use super::raw;
use super::sandbox::{Sandbox, our_chunk};
use crate::fault::{self, Fault};
use crate::limits;
use crate::scene::{NO_ROOM, NodeId, RoomId};
use crate::sim::{CAMERA, Handle, Kind, Sim, World};

/// These use the state of their own thing, and nothing around it. So do all the methods of joints and timers.
const NARROW_METHODS: [&str; 5] = ["control:value", "control:set", "actor:node", "actor:walking", "actor:stop"];

/// Where Lua's registry has the value that a binding returns if it acts and has nothing to say. With a nil, one that was
/// written by mistake as the last step of a story would leave no trace in the list.
pub(super) const NO_RESULT: &str = "no result";

/// One call of a binding.
struct Call<'a> {
    lua: &'a Lua,
    shared: &'a Shared,
    args: Args,
    /// For a method, the handle that it was called on.
    this: Handle,
    /// The room that names and cells mean.
    room: RoomId,
}

struct Shared {
    host: Rc<Host>,
    kept: Rc<RefCell<Kept>>,
    chunks: Rc<Chunks>,
    budget: Rc<Budget>,
    no_result: Function,
}

impl<'a> Call<'a> {
    fn arg(&mut self, name: &'static str) -> Arg {
        self.args.next(name)
    }

    fn host(&self) -> &'a Host {
        &self.shared.host
    }

    fn sim(&self) -> RefMut<'a, Sim> {
        self.shared.host.sim.borrow_mut()
    }

    fn settled_sim(&self) -> RefMut<'a, Sim> {
        self.shared.host.settled_sim()
    }

    fn steered_sim(&self) -> RefMut<'a, Sim> {
        self.shared.host.steered_sim()
    }

    /// Notes something that was read of an actor, if that is the player.
    fn watch(&self, actor: usize, note: impl FnOnce(&mut Sight)) {
        if self.host().sim.borrow().played() == Some(actor) {
            self.host().watch(note);
        }
    }

    fn index(&self) -> usize {
        self.this.index as usize
    }

    fn node(&mut self, name: &'static str) -> Read<NodeId> {
        self.arg(name).node(&self.sim().world().scene, self.room)
    }

    /// Reads the name of something that is being declared, and returns its whole name.
    fn new_name(&self, name: &Arg) -> Read<String> {
        Ok(self.host().sim.borrow().world().scene.qualified(self.room, &name.name()?))
    }

    /// The same for an event or a running action, which may be named with its room.
    fn scoped_name(&self, name: &Arg) -> Read<String> {
        if name.name()?.contains('/') { name.name() } else { self.new_name(name) }
    }

    /// The same for an action that may be running, whichever room it is of.
    fn action_name(&self, name: &Arg) -> Read<String> {
        let name = self.scoped_name(name)?;
        let room = name.split_once('/').and_then(|(room, _)| self.sim().world().scene.rooms.position(room));
        self.host().touch(Touch::Actions(room.unwrap_or(NO_ROOM)));
        Ok(name)
    }

    /// Makes the handle of something just declared, and remembers where that was.
    fn declared(&self, kind: Kind, index: usize) -> Handle {
        let handle = Handle::new(kind, index);
        let place = self.shared.chunks.stack(self.lua).next();
        self.host().registry.borrow_mut().places.extend(place.map(|place| (handle, place)));
        handle
    }

    /// The kind and the name of the handle that a method was called on.
    fn subject_name(&self) -> String {
        format!("{} {}", self.this.kind.name(), name_of(self.sim().world(), self.this))
    }

    fn callback(&self, function: &Arg, purpose: String) -> Read<usize> {
        let place = self.shared.chunks.stack(self.lua).next();
        let callback = Callback { function: function.function()?, purpose, place, room: self.room };
        let callbacks = &mut self.host().registry.borrow_mut().callbacks;
        limits::at_most(callbacks.len() + 1, limits::THINGS, "handlers and rules")?;
        callbacks.push(callback);
        Ok(callbacks.len() - 1)
    }

    fn rule(&self, subject: Subject, function: &Arg) -> Read<()> {
        let callback = self.callback(function, self.subject_name())?;
        self.host().registry.borrow_mut().rules.push((subject, callback));
        Ok(())
    }

    /// The same for a subject that can have no second rule.
    fn only_rule(&self, subject: Subject, function: &Arg) -> Read<()> {
        if !self.host().registry.borrow_mut().ruled.insert(subject) {
            return Err(Fault::new("this property follows a rule already"));
        }
        self.rule(subject, function)
    }

    fn listen(&mut self, topic: Topic) -> Read<()> {
        let handler = self.arg("handler");
        let purpose = match &topic {
            Topic::Named(event) => format!("event {event}"),
            Topic::Watch(_) => "watch".into(),
            _ => self.subject_name(),
        };
        let callback = self.callback(&handler, purpose)?;
        self.host().registry.borrow_mut().handlers.entry(topic).or_default().push(callback);
        Ok(())
    }
}

pub fn node_handle(node: NodeId) -> Handle {
    Handle { kind: Kind::Node, index: node.0 }
}

/// The name of the thing behind a handle. A node without a mark is named by its cell.
pub fn name_of(world: &World, handle: Handle) -> String {
    let index = handle.index as usize;
    match handle.kind {
        Kind::Node => return world.scene.spot(NodeId(handle.index)).to_string(),
        Kind::Part => world.scene.parts.name(index),
        Kind::Joint => world.joints.name(index),
        Kind::Control => world.controls.name(index),
        Kind::Actor => world.actors.name(index),
        Kind::Figure if index == CAMERA => "camera",
        Kind::Figure => world.figures.name(index),
        Kind::Timer => world.timers.name(index),
        Kind::Constant => "table",
    }
    .to_owned()
}

struct Api<'a> {
    lua: &'a Lua,
    shared: Rc<Shared>,
    /// The members of each namespace and of each kind of handle.
    tables: BTreeMap<&'static str, Table>,
}

impl Api<'_> {
    /// Registers `namespace.function` or `kind:method`, to be called in `phase` or an earlier one.
    fn add<R: IntoLuaMulti>(
        &mut self,
        path: &'static str,
        phase: Phase,
        body: impl Fn(&mut Call) -> Read<R> + 'static,
    ) -> Read<()> {
        let (owner, member) = path.split_once(['.', ':']).unwrap_or_default();
        let kind = Kind::ALL.into_iter().find(|kind| kind.name() == owner);
        let shared = self.shared.clone();
        let is_narrow = matches!(kind, Some(Kind::Joint | Kind::Timer)) || NARROW_METHODS.contains(&path);
        let checked = move |lua: &Lua, arguments| {
            match shared.host.phase.get() {
                now if now <= phase => {}
                _ if phase == Phase::Loading => {
                    return Err(Fault::new(
                        "this declares something, so it belongs at the top level, not in a handler or rule",
                    ));
                }
                _ => return Err(Fault::new("a rule only reads; change the game in a handler")),
            }
            shared.host.calls.set(shared.host.calls.get() + 1);
            shared.host.writes.set(shared.host.writes.get() + u64::from(phase < Phase::Rule));
            let mut call = Call {
                lua,
                shared: &shared,
                args: Args(arguments),
                this: Handle::new(Kind::Figure, CAMERA),
                room: shared.host.room.get(),
            };
            if let Some(kind) = kind {
                let this = call.arg("self").as_handle().filter(|this| this.kind == kind);
                call.this = this.ok_or_else(|| format!("call it with a colon, as in {path}(…)"))?;
                match member {
                    "name" => {}
                    _ if is_narrow => shared.host.touch(Touch::Thing(call.this)),
                    _ => shared.host.touch_room_of(call.this),
                }
            }
            let is_namespace = |first: &Table| {
                first.metatable().is_some_and(|hidden| hidden.contains_key("__newindex").unwrap_or(false))
            };
            if call.args.0.front().and_then(Value::as_table).is_some_and(|first| kind.is_none() && is_namespace(first))
            {
                return Err(Fault::new(format!("call it with a dot, as in {path}(…)")));
            }
            let mut results = body(&mut call)?.into_lua_multi(lua)?;
            call.args.finish()?;
            if phase == Phase::Handler && results.is_empty() {
                results.push_back(Value::Function(shared.no_result.clone()));
            }
            Ok(results)
        };
        let function = self.lua.create_function(move |lua, arguments: MultiValue| {
            checked(lua, arguments).map_err(|fault| {
                match fault.sites.is_empty() && !fault.message.starts_with("out of memory") {
                    true => Fault::new(format!("{path}: {}", fault.message)).into(),
                    false => fault.into(),
                }
            })
        })?;
        if !self.tables.contains_key(owner) {
            self.tables.insert(owner, self.lua.create_table()?);
        }
        Ok(self.tables[owner].raw_set(member, function)?)
    }

    /// Registers `kind:on`, for these events.
    fn events(&mut self, path: &'static str, events: &'static [&'static str]) -> Read<()> {
        self.add(path, Phase::Loading, move |call| {
            let choices: Vec<_> = events.iter().map(|event| (*event, *event)).collect();
            let event = call.arg("event").keyword(&choices)?;
            if event == "push" {
                call.sim().declare().actors[call.index()].is_pushable = true;
            }
            call.listen(Topic::Of(call.this, event))
        })
    }

    /// Gives all handles their methods, through the one metatable of light userdata.
    fn equip_handles(&self) -> mlua::Result<()> {
        let metatable = self.lua.create_table()?;
        let tables = self.tables.clone();
        let index = move |_: &Lua, (this, key): (Value, Value)| {
            let kind = match handle_of(&this) {
                Some(Handle { kind: Kind::Figure, index: 0 }) => "camera",
                handle => handle.map_or("", |handle| handle.kind.name()),
            };
            let members = tables.get(kind).ok_or_else(|| mlua::Error::runtime("this is no handle"))?;
            match members.raw_get(&key)? {
                Value::Nil => {
                    let known = members.pairs::<String, Value>().flatten().map(|(name, _)| name);
                    let key = key.as_string().map_or_else(|| super::args::mention(&key), |key| key.to_string_lossy());
                    Err(Fault::new(format!("{kind}: {}", fault::unknown("method", &key, known))).into())
                }
                member => Ok::<Value, mlua::Error>(member),
            }
        };
        let methods = self.lua.create_sequence_from(Kind::ALL.map(|kind| self.tables.get(kind.name()).cloned()))?;
        metatable.set("__index", raw::method_finder(self.lua, methods, self.lua.create_function(index)?)?)?;
        let refuse = |_: &Lua, (): ()| {
            Err::<(), _>(mlua::Error::runtime("a handle has no fields to set; keep data in `level.state`"))
        };
        metatable.set("__newindex", self.lua.create_function(refuse)?)?;
        let host = self.shared.host.clone();
        let describe =
            move |_: &Lua, this: Value| Ok(handle_of(&this).map(|handle| name_of(host.sim.borrow().world(), handle)));
        metatable.set("__tostring", self.lua.create_function(describe)?)?;
        metatable.set("__metatable", false)?;
        self.lua.set_type_metatable::<LightUserData>(Some(metatable));
        Ok(())
    }
}

/// Registers every binding, and returns their names.
pub(super) fn register(
    sandbox: &Sandbox,
    host: &Rc<Host>,
    kept: &Rc<RefCell<Kept>>,
) -> Read<BTreeMap<&'static str, Table>> {
    let shared = Shared {
        host: host.clone(),
        kept: kept.clone(),
        chunks: sandbox.chunks.clone(),
        budget: sandbox.budget.clone(),
        no_result: sandbox.lua.create_function(|_, (): ()| Ok(()))?,
    };
    sandbox.lua.set_named_registry_value(NO_RESULT, &shared.no_result)?;
    let tables = BTreeMap::from([("math", sandbox.prelude.get("math")?)]);
    let mut api = Api { lua: &sandbox.lua, shared: Rc::new(shared), tables };
    let modules = [level::register, scene::register, graph::register, control::register, actor::register];
    for register in modules.into_iter().chain([action::register, look::register, output::register, rooms::register]) {
        register(&mut api)?;
    }
    for path in ["node:name", "part:name", "joint:name", "control:name", "actor:name", "prop:name", "timer:name"] {
        api.add(path, Phase::Rule, |call| {
            let sim = call.sim();
            Ok(sim.world().scene.local(call.room, &name_of(sim.world(), call.this)).to_owned())
        })?;
    }
    let kind_of =
        sandbox.lua.create_function(|_, value: Value| Ok(handle_of(&value).map(|handle| handle.kind.name())))?;
    let options = our_chunk(&sandbox.lua, "=(prelude)", include_str!("options.lua"))?;
    api.tables["level"].raw_set("options", options.call::<Value>((&sandbox.native, kind_of))?)?;
    api.equip_handles()?;
    for namespace in ["level", "scene", "graph", "action", "ui", "sound"] {
        sandbox.publish(namespace, api.tables[namespace].clone())?;
    }
    sandbox.provide("camera", Handle::new(Kind::Figure, CAMERA))?;
    Ok(api.tables)
}
