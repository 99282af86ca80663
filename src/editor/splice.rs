//! Changing some bytes of a text, in the layout that it has.

use std::ops::Range;

use super::syntax::Value;

pub(super) struct Splices<'a> {
    text: &'a str,
    changes: Vec<(Range<usize>, String)>,
}

impl<'a> Splices<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, changes: Vec::new() }
    }

    pub fn replace(&mut self, range: Range<usize>, with: &str) {
        let with = if self.text.contains("\r\n") { with.replace('\n', "\r\n") } else { with.to_owned() };
        self.changes.push((range, with));
    }

    /// What is inserted at one place stands in the order of the calls.
    pub fn insert(&mut self, at: usize, words: &str) {
        self.replace(at..at, words);
    }

    pub fn finish(mut self) -> String {
        self.changes.sort_by_key(|(range, _)| range.start);
        let (mut result, mut done) = (String::new(), 0);
        for (range, with) in &self.changes {
            result += &self.text[done..range.start.max(done)];
            result += with;
            done = range.end.max(done);
        }
        result + &self.text[done..]
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    /// The spaces before a place, if nothing else is before it on its line.
    pub fn indent(&self, at: usize) -> Option<&'a str> {
        Some(&self.text[self.line_start(at)..at]).filter(|before| before.trim().is_empty())
    }

    /// Puts a statement on a line of its own before a place.
    pub fn insert_line(&mut self, at: usize, indent: &str, statement: &str) {
        match self.indent(at) {
            Some(_) => self.insert(self.line_start(at), &format!("{indent}{statement}\n")),
            None => self.insert(self.text[..at].trim_end().len(), &format!("\n{indent}{statement}\n")),
        }
    }

    /// Removes something, and its line if that is then empty.
    pub fn remove(&mut self, range: Range<usize>) {
        let rest = self.text[range.end..].split_inclusive('\n').next().unwrap_or_default();
        let spaces = rest.len() - rest.trim_start_matches([' ', '\t']).len();
        match self.indent(range.start) {
            Some(indent) if rest.trim().is_empty() => {
                self.replace(range.start - indent.len()..range.end + rest.len(), "")
            }
            _ if rest.trim().is_empty() => self.replace(self.text[..range.start].trim_end().len()..range.end, ""),
            _ => self.replace(range.start..range.end + spaces, ""),
        }
    }

    /// Gives a table's field a value that is spelt in Lua, or removes it.
    pub fn set_field(&mut self, table: &Value, name: &str, value: Option<&str>) {
        let fields = table.fields();
        let found = fields.iter().rposition(|field| field.name.as_deref() == Some(name));
        match (found, value, fields.last()) {
            (Some(index), Some(value), _) => self.replace(fields[index].value.range.clone(), value),
            (Some(index), None, _) => self.remove_field(table, index),
            (None, Some(value), Some(last)) => {
                // It gets a line of its own if the last field has one.
                let gap = self.indent(last.range.start).map_or(" ".into(), |indent| format!("\n{indent}"));
                match self.separator_after(last.range.end).filter(|_| gap != " ") {
                    Some(comma) => self.insert(self.end_of_remark(comma), &format!("{gap}{name} = {value},")),
                    None => self.insert(last.range.end, &format!(", {name} = {value}")),
                }
            }
            (None, Some(value), None) if self.text[table.range.clone()].trim_matches(['{', '}', ' ']).is_empty() => {
                self.replace(table.range.clone(), &format!("{{ {name} = {value} }}"))
            }
            (None, Some(value), None) => self.insert(table.range.start + 1, &format!(" {name} = {value},")),
            (None, None, _) => {}
        }
    }

    /// The place after the comma or semicolon that directly follows.
    fn separator_after(&self, at: usize) -> Option<usize> {
        let rest = self.text[at..].trim_start().strip_prefix([',', ';'])?;
        Some(self.text.len() - rest.len())
    }

    /// The end of the line, if only a comment of that one line follows a place.
    pub fn end_of_remark(&self, at: usize) -> usize {
        let rest = self.text[at..].lines().next().unwrap_or_default();
        let is_a_remark = rest.trim_start().strip_prefix("--").is_some_and(|remark| !remark.starts_with('['));
        if is_a_remark { at + rest.len() } else { at }
    }

    fn remove_field(&mut self, table: &Value, index: usize) {
        let (fields, own) = (table.fields(), table.fields()[index].range.clone());
        let before = index.checked_sub(1).map(|before| fields[before].range.end);
        match (self.separator_after(own.end), before) {
            (Some(comma), _) => self.remove(own.start..comma),
            (None, Some(before)) if self.text[before..own.start].trim().len() == 1 => self.replace(before..own.end, ""),
            (None, _) => self.remove(own),
        }
    }
}
