//! Reading Lua as text.

use std::ops::Range;

/// Splits Lua into words, strings and marks, without its comments.
pub(super) fn words(text: &str) -> Vec<Range<usize>> {
    let long_bracket = |from: &str| {
        let level = from.strip_prefix('[')?.find(|c| c != '=').filter(|level| from[level + 1..].starts_with('['))?;
        Some(from.find(&format!("]{}]", "=".repeat(level))).map_or(from.len(), |end| end + level + 2))
    };
    let (mut words, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let until =
            |ends: &mut dyn FnMut(char) -> bool| rest.char_indices().skip(1).find(|(_, c)| ends(*c)).map(|(i, _)| i);
        let comment = rest.strip_prefix("--");
        let length = match first {
            _ if comment.is_some() => {
                comment.and_then(long_bracket).map(|length| length + 2).or_else(|| rest.find(['\n', '\r']))
            }
            '"' | '\'' => {
                let mut escaped = false;
                until(&mut |c| {
                    !std::mem::replace(&mut escaped, false) && {
                        escaped = c == '\\';
                        c == first
                    }
                })
                .map(|end| end + 1)
            }
            '0'..='9' | '.' if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) => {
                let mut last = first;
                until(&mut |c| {
                    !(matches!(std::mem::replace(&mut last, c), 'e' | 'E') && "+-".contains(c)
                        || c.is_ascii_alphanumeric()
                        || c == '.')
                })
            }
            _ if first.is_ascii_alphabetic() || first == '_' => until(&mut |c| !c.is_ascii_alphanumeric() && c != '_'),
            '=' | '~' | '<' | '>' if rest[1..].starts_with('=') => Some(2),
            '.' if rest.starts_with("..") => until(&mut |c| c != '.'),
            _ => long_bracket(rest).or(Some(first.len_utf8())),
        };
        let end = at + length.unwrap_or(rest.len());
        if comment.is_none() && !first.is_whitespace() {
            words.push(at..end);
        }
        at = end;
    }
    words
}
