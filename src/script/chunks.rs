//! From Lua's chunk names and stack to the modder's files and lines.

use std::cell::RefCell;
use std::sync::Arc;

use mlua::{Lua, Value};

use crate::fault::{Fault, Site};
use crate::maps::FxHashMap;
use crate::pack::Source;

/// How the names of chunks begin that errors point past: the prelude and stock mechanisms.
pub(super) const OURS: &str = "=(";

/// A line of a script. Unlike a [`Site`], it costs nothing to make.
#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<Source>,
    pub line: usize,
}

impl Place {
    pub fn site(&self) -> Site {
        self.source.site(self.line)
    }
}

#[derive(Default)]
pub(super) struct Chunks(RefCell<FxHashMap<String, Arc<Source>>>);

impl Chunks {
    /// A name of its own for a source, short enough that Lua does not cut it.
    pub fn name(&self, source: &Arc<Source>) -> String {
        let file = source.name.rsplit(['/', '\\']).next().unwrap_or_default();
        let stem: String = file.chars().filter(|c| c.is_alphanumeric() || "_-.".contains(*c)).collect();
        let stem = &stem[..stem.floor_char_boundary(40)];
        let mut known = self.0.borrow_mut();
        let mut name = if source.stock { format!("{OURS}stock) {stem}") } else { format!("={stem}") };
        // Only the newest of the texts typed under one name can still be running.
        if known.get(&name).is_some_and(|other| other.name != source.name) {
            name = format!("{name}#{}", known.len());
        }
        known.insert(name.clone(), source.clone());
        name
    }

    pub fn place(&self, chunk: &str, line: usize) -> Option<Place> {
        Some(Place { source: self.0.borrow().get(chunk)?.clone(), line })
    }

    /// Turns the `chunk:line:` that Lua puts before a message into a site.
    pub fn split(&self, message: &str) -> Fault {
        let located = || {
            let (chunk, rest) = message.split_once(':')?;
            let (line, cause) = rest.split_once(": ")?;
            let (chunk, line) = (format!("={chunk}"), line.parse().ok()?);
            match self.place(&chunk, line) {
                _ if chunk.starts_with(OURS) => Some(Fault::new(cause)),
                place => Some(Fault::new(cause).at(place?.site())),
            }
        };
        located().unwrap_or_else(|| Fault::new(message))
    }

    /// The running lines of the modder's own files, innermost first.
    pub fn stack(&self, lua: &Lua) -> impl Iterator<Item = Place> {
        let frame = |frame: &mlua::debug::Debug| {
            self.place(&frame.source().source.filter(|chunk| !chunk.starts_with(OURS))?, frame.current_line()?)
        };
        (0..200).map_while(move |level| lua.inspect_stack(level, frame)).flatten()
    }

    /// Locates an error while the stack that raised it still stands.
    pub fn trace(&self, lua: &Lua, error: &Value) -> Fault {
        let mut fault = match error {
            Value::String(text) => self.split(&text.to_string_lossy()),
            Value::Error(error) => Fault::from((**error).clone()),
            Value::Integer(number) => Fault::new(number.to_string()),
            other => Fault::new(format!("an error was raised with a {} in place of a message", other.type_name())),
        };
        // Handles are light userdata only behind the scenes.
        fault.message = fault.message.replace("light userdata", "handle").replace("a userdata value", "a handle");
        if let Some(explained) = super::absent::explain(&fault.message) {
            fault.message = explained;
        }
        let stack: Vec<Site> = self.stack(lua).take(12).map(|place| place.site()).collect();
        let blamed = stack.iter().position(|site| Some(site) == fault.sites.first()).unwrap_or(0);
        fault.sites.extend(stack.into_iter().skip(blamed));
        fault.sites.dedup();
        fault.sites.truncate(5);
        fault
    }
}
