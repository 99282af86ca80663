//! A Lua state for a stranger's code, whose every error is a located [`Fault`].

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use mlua::chunk::ChunkMode;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, LuaString, StdLib, Table, Value};

use super::budget::{Budget, TOO_BIG};
use super::chunks::Chunks;
use super::{absent, patterns, raw};
use crate::fault::{self, Fault};
use crate::limits;
use crate::pack::Source;

/// What the sandbox's owner does for it.
pub trait Services: 'static {
    fn module(&self, name: &str) -> Result<Arc<Source>, Fault>;
    fn print(&self, line: String) -> Result<(), String>;
}

pub struct Sandbox {
    pub lua: Lua,
    pub(super) budget: Rc<Budget>,
    pub(super) chunks: Rc<Chunks>,
    /// What `prelude.lua` returns.
    pub(super) prelude: Table,
    pub(super) native: Table,
    pub globals: Table,
    trace: Function,
    traced: Rc<RefCell<Option<Fault>>>,
    calls: Rc<Cell<i64>>,
}

impl From<mlua::Error> for Fault {
    fn from(error: mlua::Error) -> Self {
        match error {
            mlua::Error::CallbackError { cause, .. } => Self::from((*cause).clone()),
            mlua::Error::RuntimeError(message) => Self::new(message),
            mlua::Error::MemoryError(_) => Self::new(TOO_BIG),
            other => other.downcast_ref::<Self>().cloned().unwrap_or_else(|| Self::new(other.to_string())),
        }
    }
}

impl From<Fault> for mlua::Error {
    fn from(fault: Fault) -> Self {
        Self::external(fault)
    }
}

fn is_memory_error(error: &Value) -> bool {
    match error {
        Value::String(text) => *text.as_bytes() == *b"not enough memory",
        Value::Error(error) => Fault::from((**error).clone()).message == TOO_BIG,
        _ => false,
    }
}

impl Sandbox {
    pub fn new(services: Rc<dyn Services>) -> Result<Self, Fault> {
        let lua = Lua::new_with(StdLib::STRING | StdLib::TABLE | StdLib::MATH | StdLib::UTF8, LuaOptions::default())?;
        lua.set_memory_limit(limits::LUA_BYTES)?;
        let (budget, chunks) = (Budget::install(&lua), Rc::new(Chunks::default()));
        let traced = Rc::new(RefCell::new(None));
        let native = natives(&lua, &budget, &traced)?;
        let (known, slot) = (chunks.clone(), traced.clone());
        // The innermost trace stands: `require` passes an error on after its module's frames are gone.
        let trace = lua.create_function(move |lua, error: Value| {
            slot.borrow_mut().get_or_insert_with(|| known.trace(lua, &error));
            Ok(error)
        })?;
        native.set("trace", &trace)?;
        let calls = Rc::new(Cell::new(0));
        let count = calls.clone();
        native.set("calls", lua.create_function(move |_, ()| Ok(count.get()))?)?;
        let printer = services.clone();
        let print = move |_: &Lua, line: LuaString| printer.print(line.to_string_lossy()).map_err(mlua::Error::runtime);
        native.set("print", lua.create_function(print)?)?;
        let known = chunks.clone();
        let may_be_nil = move |lua: &Lua, name: LuaString| {
            let name = name.to_string_lossy();
            let gives_default = |place: super::Place| absent::gives_default(&place.site().text, &name);
            Ok(absent::is_absent(&name) || known.stack(lua).next().is_some_and(gives_default))
        };
        native.set("may_be_nil", lua.create_function(may_be_nil)?)?;
        let iterators: Table = our_chunk(&lua, "=(iterators)", include_str!("iterators.lua"))?.call(())?;
        let prelude: Table = our_chunk(&lua, "=(prelude)", include_str!("prelude.lua"))?.call((&native, iterators))?;
        let globals: Table = prelude.get("globals")?;
        let (known, environment) = (chunks.clone(), globals.clone());
        let module = lua.create_function(move |lua, (name, depth): (String, usize)| {
            limits::at_most(depth + 1, limits::NESTING, "modules within modules").map_err(Fault::new)?;
            let source = services.module(&name)?;
            Ok(compile(lua, &known, &source, &source.text, &environment)?)
        })?;
        native.set("module", module)?;
        Ok(Self { lua, budget, chunks, prelude, native, globals, trace, traced, calls })
    }

    /// Makes a read-only global of a table of functions.
    pub fn publish(&self, name: &str, members: Table) -> mlua::Result<()> {
        self.prelude.get::<Function>("publish")?.call((name, members))
    }

    /// Adds a function to `math`.
    pub fn provide_math(&self, name: &str, function: Function) -> mlua::Result<()> {
        self.prelude.get::<Table>("math")?.raw_set(name, function)
    }

    pub fn provide(&self, name: &str, value: impl mlua::IntoLua) -> mlua::Result<()> {
        self.prelude.get::<Table>("lib")?.raw_set(name, value)
    }

    pub fn compile(&self, source: &Arc<Source>, environment: &Table) -> Result<Function, Fault> {
        self.compile_text(source, &source.text, environment)
    }

    /// Compiles a text that has the same lines as a source.
    pub(super) fn compile_text(
        &self,
        source: &Arc<Source>,
        text: &str,
        environment: &Table,
    ) -> Result<Function, Fault> {
        compile(&self.lua, &self.chunks, source, text, environment)
    }

    /// Something that says, inside a binding, which line has called it.
    pub fn caller(&self) -> impl Fn(&Lua) -> Option<fault::Site> + use<> {
        let chunks = self.chunks.clone();
        move |lua| chunks.stack(lua).next().map(|place| place.site())
    }

    /// Sets what all calls from now on may spend together.
    pub fn arm(&self, instructions: i64, time: Duration) {
        self.budget.arm(&self.lua, instructions, time);
    }

    /// Whether the last call ran out of time or memory.
    pub fn ran_away(&self) -> bool {
        self.budget.stopped.get().is_some()
    }

    pub fn call<R: FromLuaMulti>(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<R, Fault> {
        self.calls.set(self.calls.get() + 1);
        let outcome = raw::call(&self.lua, &self.trace, function, arguments)?;
        match outcome {
            Ok(result) if !self.ran_away() => Ok(result),
            failed => Err(self.explain(failed.err())),
        }
    }

    #[cold]
    fn explain(&self, error: Option<Value>) -> Fault {
        if error.as_ref().is_some_and(is_memory_error) {
            self.budget.stopped.set(Some(TOO_BIG));
        }
        let traced = self.traced.take();
        let Some(why) = self.budget.stopped.get() else {
            return traced.unwrap_or_else(|| Fault::new("stack overflow"));
        };
        let sites = traced.map(|fault| fault.sites).filter(|sites| !sites.is_empty());
        let fault =
            Fault { sites: sites.or_else(|| Some(vec![self.last_seen()?])).unwrap_or_default(), ..Fault::new(why) };
        if why == TOO_BIG {
            let _ = self.lua.gc_collect();
        }
        fault
    }

    /// Where the level's own code was when the budget last looked.
    pub(super) fn last_seen(&self) -> Option<fault::Site> {
        let (chunk, line) = &*self.budget.seen_at.borrow();
        self.chunks.place(&String::from_utf8_lossy(chunk), *line).filter(|_| *line > 0).map(|place| place.site())
    }
}

fn compile(
    lua: &Lua,
    chunks: &Chunks,
    source: &Arc<Source>,
    text: &str,
    environment: &Table,
) -> Result<Function, Fault> {
    let chunk = lua.load(text).set_name(chunks.name(source)).set_mode(ChunkMode::Text);
    chunk.set_environment(environment.clone()).into_function().map_err(|error| {
        let fault = match error {
            mlua::Error::SyntaxError { message, .. } => chunks.split(&message),
            other => other.into(),
        };
        fault.or_at(&source.site(1))
    })
}

/// Loads Lua of our own, which is compiled only once in a process.
pub fn our_chunk(lua: &Lua, name: &str, text: &'static str) -> mlua::Result<Function> {
    static COMPILED: Mutex<BTreeMap<&str, Vec<u8>>> = Mutex::new(BTreeMap::new());
    let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(bytecode) = compiled.get(text) {
        return lua.load(bytecode).set_mode(ChunkMode::Binary).into_function();
    }
    let chunk = lua.load(text).set_name(name).into_function()?;
    compiled.insert(text, chunk.dump(false));
    Ok(chunk)
}

/// The functions that `prelude.lua` builds on.
fn natives(lua: &Lua, budget: &Rc<Budget>, traced: &Rc<RefCell<Option<Fault>>>) -> mlua::Result<Table> {
    let native = raw::natives(lua)?;
    native.set("metatable_of", lua.create_function(|_, table: Table| Ok(table.metatable()))?)?;
    let unknown = |_: &Lua, (kind, name, known): (String, LuaString, Vec<LuaString>)| {
        Ok(fault::unknown(&kind, &name.to_string_lossy(), known.iter().map(LuaString::to_string_lossy)))
    };
    native.set("unknown", lua.create_function(unknown)?)?;
    let payer = budget.clone();
    native.set("charge", lua.create_function(move |_, cost: f64| payer.charge(cost))?)?;
    let payer = budget.clone();
    let rehearse = move |lua: &Lua, (how, text, pattern, start, extra): (String, Value, Value, Value, Option<i64>)| {
        // The real function reports arguments that are no strings.
        let (Some(text), Some(pattern)) = (lua.coerce_string(text)?, lua.coerce_string(pattern)?) else {
            return Ok(());
        };
        let (text, pattern) = (&*text.as_bytes(), &*pattern.as_bytes());
        let start = match lua.coerce_integer(start)?.unwrap_or(1) {
            back @ ..0 => text.len().saturating_sub(back.unsigned_abs() as usize),
            start => (start as usize).saturating_sub(1),
        };
        payer.charge(match how.as_str() {
            "plain" => text.len() as f64 * (pattern.len() + 8) as f64 / 512.0,
            "gmatch" => patterns::cost(text, pattern, start, Some(1), false, payer.left()) as f64,
            _ => patterns::cost(text, pattern, start, extra, true, payer.left()) as f64,
        })
    };
    native.set("rehearse", lua.create_function(rehearse)?)?;
    let (budget, traced) = (budget.clone(), traced.clone());
    let caught = move |lua: &Lua, error: Value| {
        if is_memory_error(&error) {
            budget.stopped.set(Some(TOO_BIG));
        }
        budget.charge(0.0)?;
        traced.take();
        match error {
            Value::Error(error) => lua.pack(Fault::from(*error).message),
            other => Ok(other),
        }
    };
    native.set("caught", lua.create_function(caught)?)?;
    Ok(native)
}
