//! Finding, from a level's text, what is only for show: handlers, fields of `level.state`, and chance.
//!
//! Running code cannot show that a value is never used, so the text is read. Whatever is in doubt counts as play.

use std::ops::Range;
use std::sync::Arc;

use mlua::{Function, Table, Value};

use super::Script;
use super::chunks::OURS;
use super::outline::{Outline, is_name, is_string};
use crate::maps::{FxHashMap, FxHashSet};
use crate::pack::Source;

/// What goes into these is only seen or heard.
const SINKS: [(&str, &str); 4] = [("sound", "play"), ("ui", "say"), ("camera", "focus"), ("", "print")];
/// These change nothing, and call nothing of the level's.
const PURE: [(&str, &str); 5] = [
    ("", "tostring tonumber type"),
    ("math", "abs ceil cos floor max min sin sqrt"),
    ("string", "format len lower rep sub upper"),
    ("scene", "node part"),
    (":", "actors allowed cell facing format left lower moving name node position rep running up upper value walking"),
];

#[derive(Clone, Debug, Default)]
pub struct Ornaments {
    /// Positions in the list of callbacks.
    pub(super) handlers: FxHashSet<usize>,
    /// The fields that play sets and never reads, each with its state's position.
    pub fields: Vec<(u32, String)>,
    /// Whether `math.random` decides nothing in play.
    pub chance: bool,
}

struct File<'a> {
    source: &'a Arc<Source>,
    outline: Outline<'a>,
    /// The variables that hold a state, and are only ever followed by a field's name. Each has the state's position.
    states: FxHashMap<&'a str, u32>,
    /// The functions that are labels, or rules for looks.
    looks: Vec<Range<usize>>,
    /// The functions that are handlers, each with its callback.
    handlers: Vec<(usize, Range<usize>)>,
    /// The variables that may not mean what they usually do.
    redefined: FxHashSet<&'a str>,
    own_functions: &'a FxHashSet<String>,
}

impl Ornaments {
    /// Begins with everything as an ornament, and strikes out what reaches play until nothing more does.
    pub(super) fn of(script: &Script) -> Self {
        let (modules, own_functions) = (script.host.modules.borrow(), function_names(script));
        // A metamethod can hide a call in any expression.
        if own_functions.iter().any(|name| name.starts_with("__")) {
            return Self::default();
        }
        let sources = [&script.source].into_iter().chain(&*modules);
        let mut files: Vec<_> = sources.map(|source| File::new(script, source, &own_functions)).collect();
        find_callbacks(script, &mut files);
        let mut fields: Vec<_> = files.iter().flat_map(File::set_fields).collect();
        fields.sort_unstable();
        fields.dedup();
        let mut found = Self { handlers: FxHashSet::default(), fields, chance: true };
        loop {
            let before = (found.fields.len(), found.chance);
            found.handlers.clear();
            files.iter().for_each(|file| file.strike_out(&mut found));
            if before == (found.fields.len(), found.chance) {
                return found;
            }
        }
    }
}

/// The keys under which the level keeps functions of its own.
fn function_names(script: &Script) -> FxHashSet<String> {
    let is_the_levels = |function: &Function| {
        let info = function.info();
        info.what != "C" && info.source.is_none_or(|chunk| !chunk.starts_with(OURS) || chunk.starts_with("=(stock)"))
    };
    let (kept, mut names) = (script.kept.borrow(), FxHashSet::default());
    for table in kept.constants.sequence_values::<Value>().flatten().filter_map(|value| value.as_table().cloned()) {
        for (key, value) in Table::pairs::<Value, Value>(&table).flatten() {
            if let (Value::String(key), true) = (key, value.as_function().is_some_and(is_the_levels)) {
                names.insert(key.to_string_lossy());
            }
        }
    }
    names
}

/// Finds the text of each callback that is written right where it is registered.
fn find_callbacks(script: &Script, files: &mut [File]) {
    let registry = script.host.registry.borrow();
    let handlers: FxHashSet<_> = registry.handlers.values().flatten().collect();
    let looks = registry.rules.iter().filter(|rule| script.is_for_show(rule.0)).map(|rule| &rule.1);
    let looks: FxHashSet<_> = looks.chain(&registry.labels).collect();
    let mut by_text: FxHashMap<(usize, usize), Vec<usize>> = FxHashMap::default();
    for (index, callback) in registry.callbacks.iter().enumerate() {
        let info = callback.function.info();
        let place =
            info.source.zip(info.line_defined).and_then(|(chunk, line)| script.sandbox.chunks.place(&chunk, line));
        let Some(place) = place else { continue };
        let file = files.iter().position(|file| Arc::ptr_eq(file.source, &place.source));
        file.into_iter().for_each(|file| by_text.entry((file, place.line)).or_default().push(index));
    }
    for ((file, line), callbacks) in by_text {
        let file = &mut files[file];
        let outline = &file.outline;
        let functions: Vec<_> = outline.on_line(line).filter(|at| outline.word(*at) == "function").collect();
        let [function] = functions[..] else { continue };
        let call = outline.opener(function).filter(|at| outline.word(*at) == "(").and_then(|at| file.callee(at));
        match call {
            Some(("ui", "label") | (":" | "camera", "follow"))
                if callbacks.iter().all(|index| looks.contains(index)) =>
            {
                file.looks.push(outline.span(function));
            }
            Some((":" | "level", "on")) if callbacks.iter().all(|index| handlers.contains(index)) => {
                file.handlers.extend(callbacks.into_iter().map(|index| (index, outline.span(function))));
            }
            _ => {}
        }
    }
}

impl<'a> File<'a> {
    fn new(script: &Script, source: &'a Arc<Source>, own_functions: &'a FxHashSet<String>) -> Self {
        let outline = Outline::new(&source.text);
        let mut uses: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for at in outline.positions().filter(|at| outline.is_variable(*at)) {
            let is_called = outline.begins_arguments(at + 1) && outline.near(at, -1) != "function";
            if !is_called && outline.near(at, 1) != "." {
                uses.entry(outline.word(at)).or_default().push(at);
            }
        }
        let mut declared: FxHashMap<usize, Vec<u32>> = FxHashMap::default();
        for (place, state) in script.host.registry.borrow().state_places.iter().zip(0..) {
            let place = place.as_ref().filter(|place| Arc::ptr_eq(&place.source, source));
            place.into_iter().for_each(|place| declared.entry(place.line).or_default().push(state));
        }
        let state = |at: usize| {
            let is_declaration =
                [-1, 1, 2, 3, 4].map(|offset| outline.near(at, offset)) == ["local", "=", "level", ".", "state"];
            let is_whole = is_declaration && outline.begins_a_statement(outline.span(at + 5).end);
            match declared.get(&outline.line(at))?[..] {
                [state] if is_whole => Some(state),
                _ => None,
            }
        };
        let alone = uses.iter().filter(|(_, uses)| uses.len() == 1);
        let states = alone.filter_map(|(name, uses)| Some((*name, state(uses[0])?))).collect();
        Self {
            source,
            outline,
            states,
            looks: Vec::new(),
            handlers: Vec::new(),
            redefined: uses.into_keys().collect(),
            own_functions,
        }
    }

    /// The state and the field that a word and the next two name.
    fn field(&self, at: usize) -> Option<(u32, String)> {
        let state = self.states.get(self.outline.word(at))?;
        (self.outline.is_variable(at) && self.outline.near(at, 1) == ".")
            .then(|| (*state, self.outline.near(at, 2).to_owned()))
    }

    fn set_fields(&self) -> impl Iterator<Item = (u32, String)> {
        self.outline.positions().filter(|at| self.outline.near(*at, 3) == "=").filter_map(|at| self.field(at))
    }

    /// Whether a field is read only to give itself a new value, as in `s.steps = s.steps + 1`.
    fn only_counts(&self, at: usize) -> bool {
        let outline = &self.outline;
        at >= 4
            && self.field(at - 4) == self.field(at)
            && (outline.near(at, -1), outline.near(at, -5) != ",") == ("=", true)
            && ["+", "-"].contains(&outline.near(at, 3))
            && outline.near(at, 4).parse::<f64>().is_ok()
            && outline.begins_a_statement(at + 5)
    }

    /// What is called with the arguments at a word, unless the level may have given the name another meaning.
    fn callee(&self, arguments: usize) -> Option<(&'a str, &'a str)> {
        let (owner, name) = self.outline.callee(arguments)?;
        let variable = if owner.is_empty() { name } else { owner };
        (!self.redefined.contains(variable) && !self.own_functions.contains(name)).then_some((owner, name))
    }

    /// Whether some code has no effect but on ornaments.
    fn is_for_show(&self, code: Range<usize>, found: &Ornaments) -> bool {
        let outline = &self.outline;
        let is_harmless = |callee: (&str, &str)| {
            let is_pure =
                |(owner, names): &(&str, &str)| *owner == callee.0 && names.split(' ').any(|name| name == callee.1);
            SINKS.contains(&callee) || PURE.iter().any(is_pure) || callee == ("math", "random") && found.chance
        };
        code.into_iter().all(|at| match outline.word(at) {
            "function" | "in" | "goto" => false,
            "return" => ["end", "else", "elseif"].contains(&outline.near(at, 1)),
            "=" => {
                let sets_an_ornament = at >= 3 && self.field(at - 3).is_some_and(|field| found.fields.contains(&field));
                outline.opener(at).is_some_and(|opener| outline.word(opener) == "{")
                    || outline.near(at, -2) == "local"
                    || sets_an_ornament && outline.near(at, -4) != ","
            }
            _ => !outline.begins_arguments(at) || self.callee(at).is_some_and(is_harmless),
        })
    }

    /// Adds the handlers that are only for show, and takes out the fields and the chance that other code reads.
    fn strike_out(&self, found: &mut Ornaments) {
        let outline = &self.outline;
        let mut is_shown = vec![false; outline.positions().len()];
        self.looks.iter().for_each(|span| is_shown[span.clone()].fill(true));
        for (callback, span) in &self.handlers {
            if self.is_for_show(outline.span(span.start + 1).end..span.end, found) {
                found.handlers.insert(*callback);
                is_shown[span.clone()].fill(true);
            }
        }
        for at in outline.positions().filter(|at| outline.begins_arguments(*at)) {
            if self.callee(at).is_some_and(|callee| SINKS.contains(&callee))
                && self.is_for_show(outline.span(at), found)
            {
                is_shown[outline.span(at)].fill(true);
            }
        }
        for at in outline.positions().filter(|at| !is_shown[*at]) {
            let word = outline.word(at);
            if let Some(field) = self.field(at).filter(|_| outline.near(at, 3) != "=" && !self.only_counts(at)) {
                found.fields.retain(|other| *other != field);
            } else if (is_name(word) || is_string(word)) && word.trim_matches(['"', '\'']) == "random" {
                // A call at the top level is over before play begins.
                found.chance &= outline.begins_arguments(at + 1) && !outline.is_in_a_function(at);
            }
        }
        found.chance &= !self.redefined.contains("math");
    }
}
