//! The bytes of one file that is not text.

use std::fmt;
use std::path::PathBuf;

pub struct Asset {
    pub bytes: Vec<u8>,
    pub hash: u128,
    /// Where it lies on disk, unless it is zipped or lies in another file.
    pub(super) disk: Option<PathBuf>,
}

impl Asset {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { hash: xxhash_rust::xxh3::xxh3_128(&bytes), bytes, disk: None }
    }
}

impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        (self.hash, &self.disk) == (other.hash, &other.disk)
    }
}

impl fmt::Debug for Asset {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} bytes", self.bytes.len())
    }
}
