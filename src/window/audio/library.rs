//! From a sound's name to a source that Fyrox can play.

use std::fmt;

use fyrox_sound::buffer::{DataSource, RawStreamingDataSource, SoundBufferResource, SoundBufferResourceExtension};
use fyrox_sound::context::SAMPLE_RATE;
use fyrox_sound::source::{SoundSource, SoundSourceBuilder, Status};

use super::synth;
use crate::fault::Fault;
use crate::maps::FxHashMap;
use crate::pack::Files;
use crate::sound::{Sounds, Voice};

#[derive(Default)]
pub struct Library {
    own: Option<Sounds>,
    synthesised: FxHashMap<String, SoundBufferResource>,
}

impl Library {
    pub fn take_sounds_from(&mut self, files: Files) {
        self.own = Some(Sounds::new(files));
    }

    pub fn looped(&mut self, name: &str) -> Result<SoundSource, Fault> {
        self.source(name, 1.0, true)
    }

    pub fn sound(&mut self, name: &str, semitones: f64, volume: f32) -> Result<SoundSource, Fault> {
        let mut source = self.source(name, (semitones / 12.0).exp2(), false)?;
        source.set_gain(volume);
        Ok(source)
    }

    fn source(&mut self, name: &str, speed: f64, loops: bool) -> Result<SoundSource, Fault> {
        let cannot = |error| Fault::new(format!("cannot play the sound `{name}`: {error:?}"));
        let builder = SoundSourceBuilder::new().with_spatial_blend_factor(0.0).with_status(Status::Playing);
        let mut source = builder.with_looping(loops).with_play_once(!loops).build().map_err(cannot)?;
        let own = match &mut self.own {
            Some(sounds) => sounds.voice(name, f64::from(SAMPLE_RATE) / speed, loops)?,
            None => None,
        };
        let buffer = match own {
            Some(voice) => stream(voice),
            None => {
                source.set_pitch(speed);
                self.synthesise(name)?
            }
        };
        // The builder would seek in the stream, and so lose its first block.
        source.set_buffer(Some(buffer)).map_err(cannot)?;
        Ok(source)
    }

    fn synthesise(&mut self, name: &str) -> Result<SoundBufferResource, Fault> {
        if let Some(buffer) = self.synthesised.get(name) {
            return Ok(buffer.clone());
        }
        let samples = synth::synthesise(name);
        if samples.is_empty() {
            return Err(Fault::new(format!("the file of the sound `{name}` is gone")));
        }
        let source = DataSource::Raw { sample_rate: synth::RATE, channel_count: 1, samples };
        let buffer = SoundBufferResource::new_generic(source).expect("one channel takes any samples");
        self.synthesised.insert(name.to_owned(), buffer.clone());
        Ok(buffer)
    }
}

/// Fyrox fails when it resamples across a stream's blocks. A voice has the device's rate and its own
/// pitch already, so Fyrox need only copy it.
fn stream(voice: Voice) -> SoundBufferResource {
    // Fyrox would never finish a stream that is empty, so each ends in a silent frame.
    let samples = Stream(Box::new(voice.chain([[0.0; 2]]).flatten()));
    SoundBufferResource::new_streaming(DataSource::RawStreaming(Box::new(samples))).expect("a raw stream always opens")
}

/// Left and right samples in turn.
struct Stream(Box<dyn Iterator<Item = f32> + Send + Sync>);

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Stream")
    }
}

impl Iterator for Stream {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        self.0.next()
    }
}

impl RawStreamingDataSource for Stream {
    fn sample_rate(&self) -> usize {
        SAMPLE_RATE as usize
    }

    fn channel_count(&self) -> usize {
        2
    }

    /// The length is not known beforehand. Fyrox plays to the end whatever this says, but panics at zero.
    fn channel_duration_in_samples(&self) -> usize {
        SAMPLE_RATE as usize
    }
}
