//! What the editor needs to know of a Lua file, with the bytes that each thing takes.

use std::collections::BTreeMap;
use std::ops::Range;

use full_moon::ast::{self, Expression, FunctionArgs, Prefix, Stmt, Suffix};
use full_moon::node::Node;
use full_moon::tokenizer::Token;
use full_moon::visitors::Visitor;
use mlua::{Lua, LuaOptions, StdLib};

use crate::limits;

#[derive(Clone, Debug)]
pub struct Value {
    pub range: Range<usize>,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Flag(bool),
    Number(f64),
    Text(String),
    Table(Vec<Field>),
    /// With the place where its body can take another statement.
    Function(usize),
    /// Anything that must be run to be known.
    Computed,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Option<String>,
    pub range: Range<usize>,
    pub value: Value,
}

impl Value {
    pub fn text(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind { Some(text) } else { None }
    }

    pub fn number(&self) -> Option<f64> {
        if let Kind::Number(number) = self.kind { Some(number) } else { None }
    }

    pub fn fields(&self) -> &[Field] {
        if let Kind::Table(fields) = &self.kind { fields } else { &[] }
    }

    /// As in Lua, the last of that name counts.
    pub fn get(&self, name: &str) -> Option<&Self> {
        self.fields().iter().rfind(|field| field.name.as_deref() == Some(name)).map(|field| &field.value)
    }

    pub fn is_literal(&self) -> bool {
        match &self.kind {
            Kind::Function(_) | Kind::Computed => false,
            _ => self.fields().iter().all(|field| field.value.is_literal()),
        }
    }
}

pub(super) struct Call {
    /// What is called, without spaces, as in `level.player`.
    pub callee: String,
    /// If that is the result of a `require`, the module's name.
    pub required: Option<String>,
    pub range: Range<usize>,
    pub arguments: Vec<Value>,
}

#[derive(Clone)]
pub(super) enum Binding {
    None,
    Local(String),
    Assigned(String),
}

pub(super) struct Statement {
    pub range: Range<usize>,
    /// If it is nothing but a call, or gives one variable one value: that expression.
    pub expression: Option<Range<usize>>,
    pub binding: Binding,
    /// Where the function that it is directly in can take another statement. A loop or a branch has no such place.
    pub body_end: Option<usize>,
}

#[derive(Default)]
pub(super) struct Syntax {
    /// In the order of the text, as are the statements.
    pub calls: Vec<Call>,
    pub statements: Vec<Statement>,
    /// Where each identifier stands.
    pub names: BTreeMap<String, Vec<usize>>,
    /// Where the file can take another statement.
    pub end: usize,
}

impl Syntax {
    pub fn of(text: &str) -> Result<Self, String> {
        limits::at_most(text.len(), limits::EDITED_SCRIPT_BYTES, "bytes in a script for Tribar to edit it")?;
        // The parser and its tree are recursive, and a chain of operators can be half as deep as the text is long.
        let thread = std::thread::Builder::new().stack_size((64 << 20) + 1024 * text.len());
        std::thread::scope(|scope| {
            let reading = thread.spawn_scoped(scope, || Self::read(text)).map_err(|error| error.to_string())?;
            reading.join().unwrap_or_else(|_| Err("the script could not be read".into()))
        })
    }

    fn read(text: &str) -> Result<Self, String> {
        let lua = Lua::new_with(StdLib::NONE, LuaOptions::new()).map_err(|error| error.to_string())?;
        // Lua limits the nesting of brackets, and the parser does not.
        let chunk = lua.load(text).set_mode(mlua::chunk::ChunkMode::Text);
        chunk.into_function().map_err(|_| "the script has a syntax error; mend that first")?;
        let tree = full_moon::parse(text).map_err(|errors| format!("the script cannot be edited: {}", errors[0]))?;
        let mut reader = Reader { text, lua, syntax: Self::default(), bodies: BTreeMap::new() };
        reader.syntax.end = reader.note_body(tree.nodes(), text.len());
        reader.visit_ast(&tree);
        reader.syntax.calls.sort_by_key(|call| (call.range.start, call.range.end));
        reader.syntax.statements.sort_by_key(|statement| statement.range.start);
        Ok(reader.syntax)
    }
}

struct Reader<'a> {
    text: &'a str,
    lua: Lua,
    syntax: Syntax,
    /// The end of each function's body, by where its first statement begins.
    bodies: BTreeMap<usize, usize>,
}

/// The parser's own ranges leave out some closing brackets, so this goes by the tokens. From the front, each would
/// take time for all that are left.
fn range(node: &impl Node) -> Range<usize> {
    let ends =
        node.tokens().rev().map(|token| (token.token().start_position().bytes(), token.token().end_position().bytes()));
    ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).map_or(0..0, |(start, end)| start..end)
}

/// Before a closing `return`, or else at `end`.
fn end_of_body(block: &ast::Block, end: usize) -> usize {
    block.last_stmt().map_or(end, |last| range(last).start)
}

impl Reader<'_> {
    fn note_body(&mut self, block: &ast::Block, end: usize) -> usize {
        let end = end_of_body(block, end);
        self.bodies.extend(block.stmts().next().map(|first| (range(first).start, end)));
        end
    }

    fn value(&self, expression: &Expression) -> Value {
        let range = range(expression);
        let word = &self.text[range.clone()];
        let kind = match expression {
            Expression::TableConstructor(table) => return self.table(table),
            Expression::String(_) => return self.string(range),
            Expression::Function(function) => {
                Kind::Function(end_of_body(function.body().block(), self::range(function.body().end_token()).start))
            }
            Expression::Symbol(_) => word.parse().map_or(Kind::Computed, Kind::Flag),
            Expression::Number(_) | Expression::UnaryOperator { .. } => {
                let number = word.split_whitespace().collect::<String>().parse::<f64>();
                number.ok().filter(|number| number.is_finite()).map_or(Kind::Computed, Kind::Number)
            }
            _ => Kind::Computed,
        };
        Value { range, kind }
    }

    /// Lua itself reads the escapes.
    fn string(&self, range: Range<usize>) -> Value {
        let read = self.lua.load(format!("return {}", &self.text[range.clone()])).eval::<String>();
        Value { range, kind: read.map_or(Kind::Computed, Kind::Text) }
    }

    fn table(&self, table: &ast::TableConstructor) -> Value {
        let field = |field: &ast::Field| {
            let (name, value) = match field {
                ast::Field::NameKey { key, value, .. } => (Some(key.token().to_string()), self.value(value)),
                ast::Field::ExpressionKey { key, value, .. } => {
                    (Some(self.value(key).text().unwrap_or_default().to_owned()), self.value(value))
                }
                ast::Field::NoKey(value) => (None, self.value(value)),
                _ => return None,
            };
            Some(Field { name, range: range(field), value })
        };
        Value { range: range(table), kind: Kind::Table(table.fields().iter().filter_map(field).collect()) }
    }

    fn arguments(&self, arguments: &FunctionArgs) -> Vec<Value> {
        match arguments {
            FunctionArgs::Parentheses { arguments, .. } => arguments.iter().map(|each| self.value(each)).collect(),
            FunctionArgs::String(token) => vec![self.string(range(token))],
            FunctionArgs::TableConstructor(table) => vec![self.table(table)],
            _ => Vec::new(),
        }
    }

    /// Notes the calls of a chain such as `a.b(c) { d }`. Those of methods are of no interest.
    fn note_calls<'a>(&mut self, prefix: &Prefix, suffixes: impl Iterator<Item = &'a Suffix>) {
        let (start, mut required) = (range(prefix).start, None);
        // A mechanism is called by the third suffix at the latest.
        for suffix in suffixes.take(3) {
            let Suffix::Call(ast::Call::AnonymousCall(arguments)) = suffix else {
                required = None;
                continue;
            };
            let (own, arguments) = (range(suffix), self.arguments(arguments));
            let callee: String = self.text[start..own.start].split_whitespace().collect();
            let module = arguments.first().and_then(Value::text).filter(|_| callee == "require").map(str::to_owned);
            let required = std::mem::replace(&mut required, module);
            self.syntax.calls.push(Call { callee, required, range: start..own.end, arguments });
        }
    }
}

impl Visitor for Reader<'_> {
    fn visit_function_call(&mut self, call: &ast::FunctionCall) {
        self.note_calls(call.prefix(), call.suffixes());
    }

    fn visit_var_expression(&mut self, chain: &ast::VarExpression) {
        self.note_calls(chain.prefix(), chain.suffixes());
    }

    fn visit_function_body(&mut self, body: &ast::FunctionBody) {
        self.note_body(body.block(), range(body.end_token()).start);
    }

    fn visit_block(&mut self, block: &ast::Block) {
        let body_end = block.stmts().next().and_then(|first| self.bodies.get(&range(first).start)).copied();
        for statement in block.stmts() {
            let (binding, expression) = match statement {
                Stmt::FunctionCall(call) => (Binding::None, Some(range(call))),
                Stmt::LocalAssignment(local) if local.names().len() == 1 && local.expressions().len() == 1 => {
                    (Binding::Local(self.text[range(local.names())].into()), Some(range(local.expressions())))
                }
                Stmt::Assignment(set) if set.variables().len() == 1 && set.expressions().len() == 1 => {
                    (Binding::Assigned(self.text[range(set.variables())].into()), Some(range(set.expressions())))
                }
                _ => (Binding::None, None),
            };
            self.syntax.statements.push(Statement { range: range(statement), expression, binding, body_end });
        }
    }

    fn visit_identifier(&mut self, token: &Token) {
        self.syntax.names.entry(token.to_string()).or_default().push(token.start_position().bytes());
    }
}
