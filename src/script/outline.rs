//! A Lua file as words, with the end of each bracket and block. That is enough to tell what a short function calls and sets.

use std::ops::Range;

use super::words::words;

const KEYWORDS: [&str; 22] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in", "local", "nil",
    "not", "or", "repeat", "return", "then", "true", "until", "while",
];

pub(super) struct Outline<'a> {
    words: Vec<&'a str>,
    lines: Vec<usize>,
    /// For a word that opens a bracket or a block, the one that closes it. For any other, itself.
    ends: Vec<usize>,
    /// For each word, the one that opens the innermost bracket or block round it.
    openers: Vec<Option<usize>>,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut outline = Self { words: Vec::new(), lines: Vec::new(), ends: Vec::new(), openers: Vec::new() };
        let (mut line, mut counted, mut open) = (1, 0, Vec::new());
        for (at, range) in words(text).into_iter().enumerate() {
            line += line_breaks(&text[counted..range.start]);
            counted = range.start;
            outline.lines.push(line);
            outline.ends.push(at);
            outline.openers.push(open.last().copied());
            match &text[range.clone()] {
                "(" | "{" | "[" | "function" | "if" | "do" | "repeat" => open.push(at),
                ")" | "}" | "]" | "end" | "until" => open.pop().into_iter().for_each(|start| outline.ends[start] = at),
                _ => {}
            }
            outline.words.push(&text[range]);
        }
        outline
    }

    pub fn positions(&self) -> Range<usize> {
        0..self.words.len()
    }

    /// The word so many places from another, which is empty past the file's ends.
    pub fn near(&self, at: usize, offset: isize) -> &'a str {
        at.checked_add_signed(offset).and_then(|at| self.words.get(at)).unwrap_or(&"")
    }

    pub fn word(&self, at: usize) -> &'a str {
        self.near(at, 0)
    }

    pub fn line(&self, at: usize) -> usize {
        self.lines[at]
    }

    pub fn on_line(&self, line: usize) -> Range<usize> {
        self.lines.partition_point(|other| *other < line)..self.lines.partition_point(|other| *other <= line)
    }

    /// From a word to the end of what it opens.
    pub fn span(&self, at: usize) -> Range<usize> {
        at..self.ends.get(at).unwrap_or(&at) + 1
    }

    pub fn opener(&self, at: usize) -> Option<usize> {
        self.openers[at]
    }

    pub fn is_in_a_function(&self, at: usize) -> bool {
        std::iter::successors(self.opener(at), |at| self.opener(*at)).any(|at| self.word(at) == "function")
    }

    /// Whether a word names a variable, and no field or method.
    pub fn is_variable(&self, at: usize) -> bool {
        is_name(self.word(at)) && ![".", ":"].contains(&self.near(at, -1))
    }

    /// Whether a word begins the arguments of a call.
    pub fn begins_arguments(&self, at: usize) -> bool {
        let (before, word) = (self.near(at, -1), self.word(at));
        (["(", "{"].contains(&word) || is_string(word))
            && (is_name(before) || is_string(before) || [")", "]", "}"].contains(&before))
    }

    /// What is called with the arguments at a word: `("", "print")`, `("math", "max")`, or `(":", "node")`.
    pub fn callee(&self, arguments: usize) -> Option<(&'a str, &'a str)> {
        let owner = match self.near(arguments, -2) {
            "." if arguments >= 3 && self.is_variable(arguments - 3) => self.near(arguments, -3),
            "." => return None,
            ":" => ":",
            _ => "",
        };
        Some((owner, self.near(arguments, -1))).filter(|(_, name)| is_name(name))
    }

    /// Whether an expression cannot go on with a word.
    pub fn begins_a_statement(&self, at: usize) -> bool {
        let word = self.word(at);
        ["", ";"].contains(&word) || is_name(word) || KEYWORDS.contains(&word) && !["and", "or"].contains(&word)
    }
}

/// Counts as Lua does, to which either of CR and LF is a break, and so is a pair of them.
fn line_breaks(text: &str) -> usize {
    let (mut bytes, mut breaks) = (text.bytes().peekable(), 0);
    while let Some(byte) = bytes.find(|byte| b"\r\n".contains(byte)) {
        bytes.next_if(|next| b"\r\n".contains(next) && *next != byte);
        breaks += 1;
    }
    breaks
}

/// Whether a word begins like an identifier, and is no keyword.
pub fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && !KEYWORDS.contains(&word)
}

pub(super) fn is_string(word: &str) -> bool {
    word.len() > 1 && word.starts_with(['"', '\'', '['])
}
