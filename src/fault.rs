//! Errors as a modder reads them: a cause, and the places in their files that led to it.

use std::fmt;

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub file: String,
    /// Counted from 1. Zero stands for the file as a whole.
    pub line: usize,
    /// What the line says.
    pub text: String,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            0 => write!(f, "{}", self.file),
            line => write!(f, "{}:{line}", self.file),
        }
    }
}

/// Something wrong with a level, a scene or a scenario.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub message: String,
    /// Where it happened, then the calls that led there.
    pub sites: Vec<Site>,
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: shorten(&message.into(), 2000), sites: Vec::new() }
    }

    pub fn at(mut self, site: Site) -> Self {
        self.sites.push(site);
        self
    }

    /// Gives the fault a site unless it has one.
    pub fn or_at(self, site: &Site) -> Self {
        if self.sites.is_empty() { self.at(site.clone()) } else { self }
    }

    /// `file:line: cause`, without the source line.
    pub fn headline(&self) -> String {
        printable(&match self.sites.first() {
            Some(site) => format!("{site}: {}", self.message),
            None => self.message.clone(),
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.headline())?;
        if let Some(site) = self.sites.first().filter(|site| !site.text.is_empty()) {
            write!(f, "\n{:>5} | {}", site.line, printable(&site.text))?;
        }
        for site in self.sites.iter().skip(1) {
            write!(f, "\n  called from {}", printable(&site.to_string()))?;
        }
        Ok(())
    }
}

impl std::error::Error for Fault {}

/// Escapes control characters, so that a stranger's text cannot drive a terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() && c != '\n' && c != '\t' {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// Cuts a text to `most` characters, marking the cut.
pub fn shorten(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `1 move`, `2 moves`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Says that there is no `kind` called `name`, with the likely spelling or else the choices.
pub fn unknown<S: AsRef<str>>(kind: &str, name: &str, known: impl IntoIterator<Item = S>) -> String {
    let name = shorten(name, 80);
    let mut known: Vec<String> = known.into_iter().map(|s| s.as_ref().to_owned()).collect();
    known.retain(|candidate| !candidate.is_empty());
    known.sort();
    known.dedup();
    let lower = name.to_lowercase();
    let likely = known
        .iter()
        .map(|other| (strsim::osa_distance(&lower, &shorten(other, 80).to_lowercase()), other))
        .filter(|(distance, _)| *distance <= lower.chars().count().div_ceil(3))
        .min();
    match likely {
        Some((_, other)) => format!("unknown {kind} `{name}`; did you mean `{other}`?"),
        None if (1..=16).contains(&known.len()) => {
            format!("unknown {kind} `{name}`; choose from `{}`", known.join("`, `"))
        }
        None => format!("unknown {kind} `{name}`"),
    }
}

/// Finds a keyword's meaning, whatever its letter case.
pub fn keyword<T: Copy>(kind: &str, word: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.trim()));
    found.map(|(_, value)| *value).ok_or_else(|| unknown(kind, word, choices.iter().map(|c| c.0)))
}

/// Puts serde's complaint about a key into our words, with the likely spelling.
pub fn reword_serde(message: &str) -> String {
    let Some(rest) = message.strip_prefix("unknown field ") else {
        return message.replace("missing field", "missing key");
    };
    let mut quoted = rest.split('`').skip(1).step_by(2);
    let key = quoted.next().unwrap_or_default();
    unknown("key", key, quoted)
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self::new(message)
    }
}
