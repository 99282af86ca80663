//! What a Lua pattern search will cost. No hook runs inside the real matcher, so we rehearse it.

use std::ops::Range;

/// The search would fail with an error, or has cost too much.
struct Halt;

struct Rehearsal<'a> {
    text: &'a [u8],
    pattern: &'a [u8],
    /// The start of each capture, and its end once it is closed.
    captures: Vec<(usize, Option<usize>)>,
    /// A bit for each capture that is `()`, which no back-reference matches.
    positions: u32,
    steps: i64,
    most: i64,
}

/// The steps that finding the first match takes, or all of them, counted up to `most`.
/// `per_match` steps are added for each match.
pub(super) fn cost(text: &[u8], pattern: &[u8], start: usize, per_match: Option<i64>, anchors: bool, most: i64) -> i64 {
    rehearse(text, pattern, start, anchors, most, |_| per_match)
}

/// Where the rehearsal finds the matches that `gsub` would replace. If those were not Lua's, its cost would be wrong.
pub fn matches(text: &[u8], pattern: &[u8]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    rehearse(text, pattern, 0, true, i64::MAX, |span| {
        found.push(span);
        Some(0)
    });
    found
}

/// `found` is told of each match, and gives the steps to add for it, or else ends the search.
fn rehearse(
    text: &[u8],
    pattern: &[u8],
    mut start: usize,
    anchors: bool,
    most: i64,
    mut found: impl FnMut(Range<usize>) -> Option<i64>,
) -> i64 {
    let anchored = anchors && pattern.first() == Some(&b'^');
    let mut rehearsal = Rehearsal { text, pattern, captures: Vec::new(), positions: 0, steps: 0, most };
    let mut last_end = None;
    while start <= text.len() {
        rehearsal.captures.clear();
        match rehearsal.matches(start, usize::from(anchored), 0) {
            Err(Halt) => break,
            Ok(Some(end)) if last_end != Some(end) => {
                let Some(extra) = found(start..end) else { break };
                (start, last_end) = (end, Some(end));
                rehearsal.steps = rehearsal.steps.saturating_add(extra);
            }
            _ => start += 1,
        }
        if anchored {
            break;
        }
    }
    rehearsal.steps
}

fn in_class(byte: u8, class: u8) -> bool {
    let found = match class.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => byte.is_ascii_whitespace() || byte == 11,
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return byte == class,
    };
    found != class.is_ascii_uppercase()
}

/// Whether a byte fits one item of a pattern, such as `.`, `%d` or `[a-z]`.
fn fits(byte: u8, item: &[u8]) -> bool {
    let (mut set, wanted) = match item {
        [b'.'] => return true,
        [b'%', class] => return in_class(byte, *class),
        [b'[', b'^', set @ .., _] => (set, false),
        [b'[', set @ .., _] => (set, true),
        _ => return item[0] == byte,
    };
    loop {
        let (found, rest) = match set {
            [] => return !wanted,
            [b'%', class, rest @ ..] => (in_class(byte, *class), rest),
            [low, b'-', high, rest @ ..] => ((*low..=*high).contains(&byte), rest),
            [only, rest @ ..] => (*only == byte, rest),
        };
        if found {
            return wanted;
        }
        set = rest;
    }
}

impl<'a> Rehearsal<'a> {
    fn spend(&mut self, steps: usize) -> Result<(), Halt> {
        self.steps = self.steps.saturating_add(steps as i64);
        if self.steps > self.most { Err(Halt) } else { Ok(()) }
    }

    fn item(&mut self, at: usize) -> Result<&'a [u8], Halt> {
        let rest = &self.pattern[at..];
        let mut length = if rest[0] == b'%' { 2 } else { 1 };
        if rest[0] == b'[' {
            length += usize::from(rest.get(1) == Some(&b'^'));
            loop {
                length += if *rest.get(length).ok_or(Halt)? == b'%' { 2 } else { 1 };
                if rest.get(length) == Some(&b']') {
                    length += 1;
                    break;
                }
            }
        }
        self.spend(length)?;
        rest.get(..length).ok_or(Halt)
    }

    fn takes(&mut self, at: usize, item: &[u8]) -> Result<bool, Halt> {
        self.spend(item.len())?;
        Ok(self.text.get(at).is_some_and(|byte| fits(*byte, item)))
    }

    /// Where the pattern from `next` on ends, if it matches the text at `at`.
    fn matches(&mut self, mut at: usize, mut next: usize, depth: usize) -> Result<Option<usize>, Halt> {
        // Lua gives up at a depth of 200.
        if depth > 250 {
            return Err(Halt);
        }
        loop {
            self.spend(1)?;
            let (taken, length) = match self.pattern[next..] {
                [] => return Ok(Some(at)),
                [b'$'] => return Ok((at == self.text.len()).then_some(at)),
                [bracket @ (b'(' | b')'), ..] => return self.capture(bracket, at, next + 1, depth),
                [b'%', b'b', open, close, ..] => (self.balanced(at, open, close)?, 4),
                [b'%', b'f', b'[', ..] => {
                    let set = self.item(next + 2)?;
                    let byte = |index: Option<usize>| index.and_then(|i| self.text.get(i).copied()).unwrap_or(0);
                    ((!fits(byte(at.checked_sub(1)), set) && fits(byte(Some(at)), set)).then_some(0), 2 + set.len())
                }
                [b'%', digit @ b'1'..=b'9', ..] => {
                    let (start, end) = *self.captures.get(usize::from(digit - b'1')).ok_or(Halt)?;
                    let earlier = &self.text[start..end.ok_or(Halt)?];
                    self.spend(earlier.len() / 16)?;
                    let is_position = self.positions & 1 << (digit - b'1') != 0;
                    ((!is_position && self.text[at..].starts_with(earlier)).then_some(earlier.len()), 2)
                }
                _ => {
                    let item = self.item(next)?;
                    let (after, fitting) = (next + item.len(), self.takes(at, item)?);
                    match self.pattern.get(after) {
                        Some(b'*' | b'-' | b'?') if !fitting => (Some(0), item.len() + 1),
                        Some(b'?') => match self.matches(at + 1, after + 1, depth + 1)? {
                            None => (Some(0), item.len() + 1),
                            end => return Ok(end),
                        },
                        Some(&times @ (b'*' | b'+' | b'-')) if fitting => {
                            return self.repeat(item, times, at, after + 1, depth);
                        }
                        _ => (fitting.then_some(1), item.len()),
                    }
                }
            };
            let Some(taken) = taken else { return Ok(None) };
            (at, next) = (at + taken, next + length);
        }
    }

    fn capture(&mut self, bracket: u8, at: usize, next: usize, depth: usize) -> Result<Option<usize>, Halt> {
        let before = (self.captures.len(), self.captures.iter().rposition(|capture| capture.1.is_none()));
        if bracket == b')' {
            let open = before.1.ok_or(Halt)?;
            self.captures[open].1 = Some(at);
            let end = self.matches(at, next, depth + 1);
            self.captures[open].1 = None;
            return end;
        }
        if before.0 >= 32 {
            return Err(Halt);
        }
        let is_position = self.pattern.get(next) == Some(&b')');
        self.positions = self.positions & !(1 << before.0) | u32::from(is_position) << before.0;
        self.captures.push((at, is_position.then_some(at)));
        let end = self.matches(at, next + usize::from(is_position), depth + 1);
        self.captures.truncate(before.0);
        end
    }

    fn balanced(&mut self, at: usize, open: u8, close: u8) -> Result<Option<usize>, Halt> {
        if self.text.get(at) != Some(&open) {
            return Ok(None);
        }
        let mut unclosed = 1;
        let length = self.text[at + 1..].iter().position(|byte| {
            unclosed += if *byte == close { -1 } else { i64::from(*byte == open) };
            unclosed == 0
        });
        self.spend(length.unwrap_or(self.text.len() - at))?;
        Ok(length.map(|length| length + 2))
    }

    fn repeat(&mut self, item: &[u8], times: u8, at: usize, next: usize, depth: usize) -> Result<Option<usize>, Halt> {
        let mut end = at;
        loop {
            if times == b'-'
                && let Some(found) = self.matches(end, next, depth + 1)?
            {
                return Ok(Some(found));
            }
            if !self.takes(end, item)? {
                break;
            }
            end += 1;
        }
        for end in (at + usize::from(times == b'+')..=end).rev().take_while(|_| times != b'-') {
            if let Some(found) = self.matches(end, next, depth + 1)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}
