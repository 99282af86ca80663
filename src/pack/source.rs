//! The text of one file.

use std::path::PathBuf;

use crate::fault::{self, Fault, Site};

#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    /// What messages call the file.
    pub name: String,
    /// Without a byte-order mark.
    pub text: String,
    /// Where it lies on disk, unless it is built in or zipped.
    pub disk: Option<PathBuf>,
    /// An unchanged mechanism of ours: errors point past it, at the code that called it.
    pub stock: bool,
}

impl Source {
    /// A text that is no file, such as a line typed into the console.
    pub fn typed(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), text: text.to_owned(), disk: None, stock: false }
    }

    pub(super) fn decode(name: String, bytes: Vec<u8>) -> Result<Self, Fault> {
        match String::from_utf8(bytes) {
            Ok(mut text) => {
                if text.starts_with('\u{feff}') {
                    text.remove(0);
                }
                Ok(Self { name, text, disk: None, stock: false })
            }
            Err(error) => {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let line = valid.iter().filter(|byte| **byte == b'\n').count() + 1;
                let site = Site { file: name, line, text: String::new() };
                Err(Fault::new("this file is not UTF-8; save it with the UTF-8 encoding").at(site))
            }
        }
    }

    pub fn site(&self, line: usize) -> Site {
        let text = line.checked_sub(1).and_then(|index| self.text.lines().nth(index));
        let text = fault::shorten(text.unwrap_or_default().trim_end(), 160);
        Site { file: self.name.clone(), line, text }
    }

    /// The line that holds a byte offset.
    pub fn site_of(&self, offset: usize) -> Site {
        let before = &self.text.as_bytes()[..offset.min(self.text.len().saturating_sub(1))];
        self.site(before.iter().filter(|byte| **byte == b'\n').count() + 1)
    }
}
