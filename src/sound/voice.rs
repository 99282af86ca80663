//! One playing of a sound, at the rate that the listener wants.

use std::collections::VecDeque;

use super::Frame;
use super::decoder::{Block, Decoder, Encoded};

/// A loop of at most so many frames is kept decoded, since opening its file again would cost more than playing it.
const SHORT_LOOP_FRAMES: usize = 1 << 18;

/// The blocks of a file, once or for ever. Damage in the file counts as its end.
struct Blocks {
    decoder: Option<Decoder>,
    /// The file, if it is to be played again.
    looped: Option<Encoded>,
    /// The blocks of a loop, unless it has proved to be long.
    kept: VecDeque<Block>,
    frames_in_this_pass: usize,
}

impl Blocks {
    fn next(&mut self) -> Result<Option<Block>, String> {
        let Some(decoder) = &mut self.decoder else {
            let block = self.kept.pop_front();
            self.kept.extend(block.clone());
            return Ok(block);
        };
        match decoder.next_block() {
            Ok(Some(block)) => {
                self.frames_in_this_pass += block.frames.len();
                if self.looped.is_some() && self.frames_in_this_pass <= SHORT_LOOP_FRAMES {
                    self.kept.push_back(block.clone());
                } else {
                    self.kept.clear();
                }
                Ok(Some(block))
            }
            Err(why) if self.frames_in_this_pass == 0 => Err(why),
            Ok(None) | Err(_) => {
                let is_long = std::mem::take(&mut self.frames_in_this_pass) > SHORT_LOOP_FRAMES;
                self.decoder = self.looped.clone().filter(|_| is_long).map(Decoder::open).transpose()?;
                self.next()
            }
        }
    }
}

/// The frames of a sound, interpolated between those of its file.
pub struct Voice {
    blocks: Blocks,
    /// There is none after the end.
    block: Option<Block>,
    /// The frame before the block's first.
    before: Frame,
    /// In frames of the file, where 0 is `before` and 1 is the block's first.
    position: f64,
    rate: f64,
}

impl Voice {
    pub(super) fn new(file: Encoded, rate: f64, loops: bool) -> Result<Self, String> {
        let looped = loops.then(|| file.clone());
        let decoder = Some(Decoder::open(file)?);
        let mut blocks = Blocks { decoder, looped, kept: VecDeque::new(), frames_in_this_pass: 0 };
        Ok(Self { block: blocks.next()?, blocks, before: [0.0; 2], position: 1.0, rate })
    }
}

impl Iterator for Voice {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        let mut block = self.block.as_ref()?;
        while self.position > block.frames.len() as f64 {
            self.position -= block.frames.len() as f64;
            self.before = block.frames[block.frames.len() - 1];
            self.block = self.blocks.next().unwrap_or(None);
            block = self.block.as_ref()?;
        }
        let index = self.position.ceil() as usize - 1;
        let from = if index == 0 { self.before } else { block.frames[index - 1] };
        let (to, share) = (block.frames[index], (self.position - index as f64) as f32);
        self.position += f64::from(block.rate) / self.rate;
        Some([0, 1].map(|side| from[side] * (1.0 - share) + to[side] * share))
    }
}
