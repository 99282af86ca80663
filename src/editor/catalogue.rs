//! The modules in `mechanisms/`, and the options that each declares to `level.options`. None of them is run for this.

use super::syntax::Syntax;
use crate::pack::Files;
use crate::script::is_name;

/// What an option takes, by the first word of its type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OptionKind {
    Node,
    Cell,
    Part,
    Mechanism,
    Direction,
    Stops,
    Color,
    Number,
    Flag,
    Text,
    /// Only a script can give it.
    Other,
}

#[derive(Clone, Debug)]
pub struct OptionSpec {
    pub name: String,
    pub kind: OptionKind,
    pub is_needed: bool,
}

#[derive(Clone, Debug)]
pub struct Module {
    pub name: String,
    /// There are none if it does not declare them.
    pub options: Option<Vec<OptionSpec>>,
    /// Whether it has an `active` rule, from which a wire can lead.
    pub has_active: bool,
}

impl OptionSpec {
    fn of(name: &str, words: &str) -> Self {
        let kind = match words.split(['|', '?']).next().unwrap_or_default().trim() {
            "node" => OptionKind::Node,
            "cell" => OptionKind::Cell,
            "part" => OptionKind::Part,
            "mechanism" => OptionKind::Mechanism,
            "direction" => OptionKind::Direction,
            "stops" => OptionKind::Stops,
            "color" => OptionKind::Color,
            "number" => OptionKind::Number,
            "boolean" => OptionKind::Flag,
            "string" => OptionKind::Text,
            _ => OptionKind::Other,
        };
        Self { name: name.to_owned(), kind, is_needed: !words.ends_with('?') }
    }
}

/// Those of the pack and the built-in ones, by name. The built-in helpers, which declare no options, are left out.
pub fn modules(files: &mut Files) -> Vec<Module> {
    let mut names = files.siblings("scripts/mechanisms/_.lua");
    names.sort();
    names.dedup();
    let module = |name: String| {
        let source = files.module(&format!("mechanisms.{name}")).ok()?;
        let syntax = Syntax::of(&source.text).unwrap_or_default();
        let declarations =
            || syntax.calls.iter().filter(|call| call.callee == "level.options" && call.arguments.len() == 3);
        let own = declarations().find(|call| call.arguments[0].text() == Some(&name)).or(declarations().next());
        let options = own.map(|call| {
            let fields = call.arguments[2].fields().iter();
            let plain = fields.filter_map(|field| Some((field.name.as_deref()?, field.value.text()?)));
            let is_plain = |key: &str| is_name(key) && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            plain.filter(|(key, _)| is_plain(key)).map(|(key, words)| OptionSpec::of(key, words)).collect()
        });
        let has_active = syntax.names.contains_key("active");
        (options.is_some() || !source.stock).then_some(Module { name, options, has_active })
    };
    names.into_iter().filter_map(module).collect()
}
