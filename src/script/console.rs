//! The console: Lua typed into a running level.

use std::sync::Arc;

use mlua::{Function, Table};

use super::host::Phase;
use super::{Sandbox, Script, our_chunk, raw};
use crate::fault::Fault;
use crate::pack::Source;
use crate::sim::{Handle, Kind};

const NAME: &str = "console";

/// Runs a level's file, and returns its top-level variables as they are at its end.
pub(super) fn run_keeping_locals(sandbox: &Sandbox, source: &Arc<Source>) -> Result<Option<Table>, Fault> {
    // A file with a syntax error, or with a `return` of its own, takes no further line.
    let Ok(chunk) = sandbox.compile_text(source, &format!("{}\n;return ((...)())", source.text), &sandbox.globals)
    else {
        return sandbox.call(&sandbox.compile(source, &sandbox.globals)?, ()).map(|()| None);
    };
    let results: mlua::MultiValue = sandbox.call(&chunk, raw::locals_function(&sandbox.lua)?)?;
    Ok(results.front().and_then(|locals| locals.as_table().cloned()))
}

impl Script {
    /// The console's environment, and the function that runs a chunk and prints its values.
    fn open_console(&self) -> mlua::Result<(Table, Function)> {
        let (lua, globals, host) = (&self.sandbox.lua, &self.sandbox.globals, self.host.clone());
        let find = lua.create_function(move |_, name: String| {
            let sim = host.sim.borrow();
            let (world, room) = (sim.world(), host.room.get());
            let found = [
                (Kind::Control, world.scene.position_in(room, &world.controls, &name)),
                (Kind::Actor, world.scene.position_in(room, &world.actors, &name)),
                (Kind::Figure, world.scene.position_in(room, &world.figures, &name)),
                (Kind::Timer, world.scene.position_in(room, &world.timers, &name)),
            ];
            Ok(found.into_iter().find_map(|(kind, index)| Some(Handle::new(kind, index?))))
        })?;
        let chunk = our_chunk(lua, "=(console)", include_str!("console.lua"))?;
        let no_result: Function = lua.named_registry_value(super::api::NO_RESULT)?;
        chunk.call((self.locals.clone(), find, globals, globals.get::<Function>("tostring")?, no_result))
    }

    /// Runs a line as if it were a handler, and prints its values.
    pub fn eval(&mut self, code: &str) -> Result<(), Fault> {
        let (environment, run) = self.console.clone().map_or_else(|| self.open_console(), Ok)?;
        self.console = Some((environment.clone(), run.clone()));
        let source = Arc::new(Source::typed(NAME, code));
        let expression = self.sandbox.compile_text(&source, &format!("return {code}"), &environment);
        let chunk = expression.or_else(|_| self.sandbox.compile(&source, &environment))?;
        self.enter(Phase::Handler)?;
        self.host.room.set(self.sim_mut().edit().room);
        self.sandbox.call(&run, chunk)
    }
}
