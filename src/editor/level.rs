//! A level's script: the mechanisms that it calls, and how to add, change and remove them.

use super::splice::Splices;
use super::syntax::{Binding, Call, Kind, Statement, Syntax, Value};
use crate::game::lua_string;
use crate::script::is_name;

const FOLDER: &str = "mechanisms.";

/// A call of a module in `mechanisms/`, with a table that is written out.
pub struct Mechanism {
    pub module: String,
    /// That of the room's function in which it stands.
    pub room: Option<String>,
    pub line: usize,
    /// The call as it is written.
    pub words: String,
    pub options: Value,
    pub(super) range: std::ops::Range<usize>,
}

pub struct LevelText {
    pub text: String,
    pub mechanisms: Vec<Mechanism>,
    pub(super) syntax: Syntax,
}

impl LevelText {
    pub fn read(text: &str) -> Result<Self, String> {
        let mut level = Self { text: text.to_owned(), mechanisms: Vec::new(), syntax: Syntax::of(text)? };
        let (imports, mut line, mut counted) = (level.imports(), 1, 0);
        let mut mechanisms = Vec::new();
        for call in &level.syntax.calls {
            let imported = imports.iter().rfind(|import| import.name == call.callee).map(|import| import.module);
            let module = call.required.as_deref().or(imported).and_then(|module| module.strip_prefix(FOLDER));
            let (Some(module), [options @ Value { kind: Kind::Table(_), .. }]) = (module, &call.arguments[..]) else {
                continue;
            };
            line += text[counted..call.range.start].matches('\n').count();
            counted = call.range.start;
            mechanisms.push(Mechanism {
                module: module.to_owned(),
                room: level.room_at(call.range.start).map(str::to_owned),
                line,
                words: text[call.range.clone()].to_owned(),
                options: options.clone(),
                range: call.range.clone(),
            });
        }
        level.mechanisms = mechanisms;
        Ok(level)
    }

    pub fn words(&self, value: &Value) -> &str {
        &self.text[value.range.clone()]
    }

    pub(super) fn calls_of<'a>(&'a self, callee: &'a str) -> impl Iterator<Item = &'a Call> {
        self.syntax.calls.iter().filter(move |call| call.callee == callee)
    }

    /// The statement that is nothing but a call, perhaps with a variable for its result.
    pub(super) fn statement_of(&self, call: &std::ops::Range<usize>) -> Option<&Statement> {
        let statements = &self.syntax.statements;
        let before = statements.partition_point(|statement| statement.range.start <= call.start);
        statements[..before].last().filter(|statement| statement.expression.as_ref() == Some(call))
    }

    fn imports(&self) -> Vec<Import<'_>> {
        let imports = self.calls_of("require").filter_map(|call| {
            let statement = self.statement_of(&call.range)?;
            let Binding::Local(name) = &statement.binding else { return None };
            Some(Import { name, module: call.arguments.first()?.text()?, statement })
        });
        imports.collect()
    }

    /// The rooms whose names and functions are written out in their calls.
    fn rooms(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.calls_of("level.room").filter_map(|call| match &call.arguments[..] {
            [name, function @ Value { kind: Kind::Function(_), .. }] => Some((name.text()?, function)),
            _ => None,
        })
    }

    pub(super) fn room_at(&self, at: usize) -> Option<&str> {
        self.rooms().find(|(_, function)| function.range.contains(&at)).map(|(name, _)| name)
    }

    /// Whether lines can be added to a room's own function.
    pub fn has_room(&self, room: &str) -> bool {
        self.rooms().any(|(name, _)| name == room)
    }

    /// Where a room's function, or else the file, can take another statement.
    pub(super) fn end_of(&self, room: Option<&str>) -> usize {
        match self.rooms().find(|(name, _)| Some(*name) == room) {
            Some((_, Value { kind: Kind::Function(end), .. })) => *end,
            _ => self.syntax.end,
        }
    }

    pub(super) fn append(&self, splices: &mut Splices, room: Option<&str>, statement: &str) {
        let end = self.end_of(room);
        let last = self.syntax.statements.iter().rfind(|statement| statement.body_end == Some(end));
        let usual = if end == self.syntax.end { "" } else { "  " };
        splices.insert_line(end, last.and_then(|last| splices.indent(last.range.start)).unwrap_or(usual), statement);
    }

    /// Adds a statement below the imports at the top of the file.
    pub(super) fn declare(&self, splices: &mut Splices, statement: &str) {
        let (imports, is_at_the_top) = (self.imports(), |other: &&Statement| other.body_end == Some(self.syntax.end));
        let is_an_import = |other: &&Statement| imports.iter().any(|import| import.statement.range == other.range);
        let mut outermost = self.syntax.statements.iter().filter(is_at_the_top).peekable();
        let first = outermost.peek().map_or(self.syntax.end, |first| first.range.start);
        match outermost.take_while(is_an_import).last() {
            Some(last) => splices.insert(splices.end_of_remark(last.range.end), &format!("\n{statement}")),
            None => splices.insert_line(first, "", &format!("{statement}\n")),
        }
    }

    /// A name for a new variable that is like some words, and that the script does not use.
    pub(super) fn fresh_name(&self, words: &str) -> String {
        let stem: String = words.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).take(30).collect();
        let stem = if stem.starts_with(|c: char| c.is_ascii_alphabetic()) { stem } else { format!("the_{stem}") };
        let is_free = |name: &String| {
            is_name(name) && !self.syntax.names.contains_key(name) && !GLOBALS.split(' ').any(|global| global == name)
        };
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        [stem.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }

    /// The call of a module, which is imported if it has to be. The values are spelt in Lua.
    pub(super) fn call(&self, splices: &mut Splices, module: &str, options: &[(String, String)], at: usize) -> String {
        let (whole, imports) = (format!("{FOLDER}{module}"), self.imports());
        let is_in_scope = |it: &Statement| it.body_end == Some(self.syntax.end) && it.range.end <= at;
        let imported = imports.iter().find(|import| import.module == whole && is_in_scope(import.statement));
        let name = imported.map_or_else(|| self.fresh_name(module), |import| import.name.to_owned());
        if imported.is_none() {
            self.declare(splices, &format!("local {name} = require {}", lua_string(&whole)));
        }
        let fields: Vec<_> = options.iter().map(|(key, value)| format!("{key} = {value}")).collect();
        if fields.is_empty() { format!("{name} {{}}") } else { format!("{name} {{ {} }}", fields.join(", ")) }
    }

    /// The text with one more mechanism, at the end of a room's function or else of the file.
    pub fn with_mechanism(&self, room: Option<&str>, module: &str, options: &[(String, String)]) -> String {
        let mut splices = Splices::new(&self.text);
        let call = self.call(&mut splices, module, options, self.end_of(room));
        self.append(&mut splices, room, &call);
        splices.finish()
    }

    /// The text with an option set to a value that is spelt in Lua, or left out. One that is computed is left alone.
    pub fn with_option(&self, mechanism: usize, name: &str, value: Option<&str>) -> Result<String, String> {
        let Mechanism { options, line, .. } = &self.mechanisms[mechanism];
        if options.get(name).is_some_and(|old| !old.is_literal()) {
            return Err(format!("`{name}` is computed, so change it in line {line} of the script"));
        }
        let mut splices = Splices::new(&self.text);
        splices.set_field(options, name, value);
        Ok(splices.finish())
    }

    /// The text without a mechanism, unless another line uses it.
    pub fn without(&self, mechanism: usize) -> Result<String, String> {
        let Mechanism { range, line, module, .. } = &self.mechanisms[mechanism];
        let within = || format!("this {module} is a part of something else, so remove it in line {line} of the script");
        let statement = self.statement_of(range).ok_or_else(within)?;
        if let Some(at) = self.uses_of(statement).next() {
            return Err(format!("line {} of the script uses this {module}", self.line_at(at)));
        }
        let mut splices = Splices::new(&self.text);
        splices.remove(statement.range.clone());
        Ok(splices.finish())
    }

    /// Where the variable is read that a statement sets.
    pub(super) fn uses_of(&self, statement: &Statement) -> impl Iterator<Item = usize> {
        let (name, scope) = match &statement.binding {
            Binding::None => (None, 0..0),
            Binding::Local(name) => {
                let room = self.rooms().find(|(_, function)| function.range.contains(&statement.range.start));
                (Some(name), statement.range.end..room.map_or(usize::MAX, |(_, function)| function.range.end))
            }
            Binding::Assigned(name) => (Some(name), 0..usize::MAX),
        };
        let (own, length) = (statement.range.clone(), name.map_or(0, String::len));
        let is_read = move |at: &usize| {
            let (before, after) = (self.text[..*at].trim_end(), self.text[at + length..].trim_start());
            let is_a_field = before.ends_with([':', '.']) && !before.ends_with("..");
            let is_set = before.ends_with("local") || after.starts_with('=') && !after.starts_with("==");
            scope.contains(at) && !own.contains(at) && !is_a_field && !is_set
        };
        name.and_then(|name| self.syntax.names.get(name)).into_iter().flatten().copied().filter(is_read)
    }

    pub(super) fn line_at(&self, at: usize) -> usize {
        1 + self.text[..at].matches('\n').count()
    }

    /// Where the script says that the player starts, or that the goal is, with the room that names mean there.
    pub fn landmark(&self, is_the_goal: bool) -> Option<(&Value, Option<&str>)> {
        let mut arguments = self.calls_of(if is_the_goal { "level.goal" } else { "level.player" });
        let given = arguments.find_map(|call| call.arguments.first())?;
        let node = if is_the_goal { given } else { given.get("at")? };
        Some((node, self.room_at(node.range.start)))
    }

    /// The text with the start or the goal at a node that is spelt in Lua.
    pub fn with_landmark(&self, is_the_goal: bool, node: &str) -> Result<String, String> {
        let mut splices = Splices::new(&self.text);
        match self.landmark(is_the_goal) {
            Some((old, _)) if old.is_literal() => splices.replace(old.range.clone(), node),
            Some((old, _)) => return Err(format!("line {} of the script computes it", self.line_at(old.range.start))),
            None if is_the_goal => self.append(&mut splices, None, &format!("level.goal {node}")),
            None => self.append(&mut splices, None, &format!("level.player {{ at = {node} }}")),
        }
        Ok(splices.finish())
    }
}

/// A variable of one of these names would hide what the editor's own lines call.
const GLOBALS: &str = "level scene graph action camera ui sound require";

/// A line such as `local door = require "mechanisms.door"`.
struct Import<'a> {
    name: &'a str,
    module: &'a str,
    statement: &'a Statement,
}
