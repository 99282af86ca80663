//! A pack's own sounds, decoded as they play so that a long one takes no more memory than its file.

mod codebooks;
mod decoder;
mod voice;

use std::sync::{Arc, Weak};

use rayon::prelude::*;

pub use voice::Voice;

use crate::fault::Fault;
use crate::limits;
use crate::pack::{Files, Pack, same_name};
use decoder::{Decoder, Encoded};

/// The left and the right sample of one moment, each from -1 to 1.
pub type Frame = [f32; 2];

pub struct Sounds {
    files: Files,
    /// The bytes that voices hold.
    playing: Vec<Weak<Vec<u8>>>,
}

impl Sounds {
    pub fn new(files: Files) -> Self {
        Self { files, playing: Vec::new() }
    }

    /// Starts the pack's sound of this name, if it has one, with `rate` frames for each second of the file.
    pub fn voice(&mut self, name: &str, rate: f64, loops: bool) -> Result<Option<Voice>, Fault> {
        let Some((_, path)) = self.files.sounds().into_iter().find(|(known, _)| same_name(known, name)) else {
            return Ok(None);
        };
        let bytes = Arc::new(self.files.bytes(&path)?);
        self.playing.retain(|bytes| bytes.strong_count() > 0);
        self.playing.push(Arc::downgrade(&bytes));
        let held = self.playing.iter().filter_map(Weak::upgrade).map(|bytes| bytes.len()).sum();
        let voice = limits::at_most(held, limits::SOUND_BYTES, "bytes of sounds at once")
            .and_then(|()| Voice::new(Encoded(bytes), rate, loops));
        voice.map(Some).map_err(|why| cannot_play(&self.files, &path, &why))
    }
}

fn cannot_play(files: &Files, path: &str, why: &str) -> Fault {
    files.fault(path, &format!("this sound cannot play: {why}"))
}

/// Decodes a pack's sounds, and says what is wrong with each that cannot play.
pub fn faults(pack: &Pack) -> Vec<Fault> {
    let files = Files::new(pack.clone());
    let check = |path: &str| {
        let file = Encoded(Arc::new(files.bytes(path)?));
        decode_through(file).map_err(|why| cannot_play(&files, path, &why))
    };
    files.sounds().par_iter().filter_map(|(_, path)| check(path).err()).collect()
}

fn decode_through(file: Encoded) -> Result<(), String> {
    let (mut decoder, mut seconds) = (Decoder::open(file)?, 0.0);
    while seconds < limits::CHECKED_SOUND_SECONDS {
        match decoder.next_block() {
            Ok(Some(block)) => seconds += block.frames.len() as f64 / f64::from(block.rate),
            Ok(None) => break,
            Err(why) if seconds > 0.0 => return Err(format!("after {seconds:.1} seconds, {why}")),
            Err(why) => return Err(why),
        }
    }
    Ok(())
}
