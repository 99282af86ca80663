//! From the bytes of a file to blocks of stereo frames, through Symphonia.

use std::cell::Cell;
use std::io::{Cursor, ErrorKind};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once};

use symphonia::core::audio::{AudioBuffer, AudioBufferRef, Channels, Signal};
use symphonia::core::codecs::{self, CODEC_TYPE_OPUS, CODEC_TYPE_VORBIS, CodecParameters};
use symphonia::core::errors::Error;
use symphonia::core::formats::FormatReader;
use symphonia::core::io::MediaSourceStream;

use super::{Frame, codebooks};
use crate::limits;

/// The bytes of a sound's file.
#[derive(Clone)]
pub(super) struct Encoded(pub Arc<Vec<u8>>);

impl AsRef<[u8]> for Encoded {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

#[derive(Clone)]
pub(super) struct Block {
    /// There is at least one.
    pub frames: Vec<Frame>,
    /// Frames in a second. An Ogg file may change it midway.
    pub rate: u32,
}

pub(super) struct Decoder {
    reader: Box<dyn FormatReader>,
    track: u32,
    codec: Box<dyn codecs::Decoder>,
    /// Whether the header speaks of frames, and none has come yet.
    owes_frames: bool,
    /// How many frames are still to come before the encoder's padding.
    frames_left: u64,
}

impl Decoder {
    pub fn open(file: Encoded) -> Result<Self, String> {
        without_panic(|| {
            let stream = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
            let probe = symphonia::default::get_probe();
            let reader = match probe.format(&Default::default(), stream, &Default::default(), &Default::default()) {
                Ok(found) => found.format,
                Err(Error::Unsupported(why)) if why.starts_with("core") => {
                    return Err("it is no WAV or Ogg Vorbis file".into());
                }
                Err(error) => return Err(in_words(error)),
            };
            let (track, codec) = first_track(&*reader)?;
            let owes_frames = codec.codec_params().n_frames.is_some_and(|frames| frames > 0);
            let frames_left = length_without_padding(codec.codec_params());
            Ok(Self { reader, track, codec, owes_frames, frames_left })
        })
    }

    /// There is none at the end of the file.
    pub fn next_block(&mut self) -> Result<Option<Block>, String> {
        without_panic(|| {
            loop {
                let packet = match self.reader.next_packet() {
                    Ok(packet) => packet,
                    Err(error) if is_end(&error) && !self.owes_frames => return Ok(None),
                    // An Ogg file may be several streams, one after the other.
                    Err(Error::ResetRequired) => {
                        (self.track, self.codec) = first_track(&*self.reader)?;
                        self.frames_left = length_without_padding(self.codec.codec_params());
                        continue;
                    }
                    Err(error) => return Err(in_words(error)),
                };
                // Vorbis allows empty packets, which mean nothing.
                if packet.track_id() != self.track || packet.buf().is_empty() {
                    continue;
                }
                let decoded = self.codec.decode(&packet).map_err(in_words)?;
                let rate = decoded.spec().rate;
                if !(1..=limits::SAMPLE_RATE).contains(&rate) {
                    return Err(format!("its sample rate is {rate} Hz: the limit is {}", limits::SAMPLE_RATE));
                }
                self.owes_frames &= decoded.frames() == 0;
                let mut frames = in_stereo(&decoded);
                frames.truncate(self.frames_left.try_into().unwrap_or(usize::MAX));
                self.frames_left -= frames.len() as u64;
                if !frames.is_empty() {
                    return Ok(Some(Block { frames, rate }));
                }
            }
        })
    }
}

fn first_track(reader: &dyn FormatReader) -> Result<(u32, Box<dyn codecs::Decoder>), String> {
    let codecs = symphonia::default::get_codecs();
    let tracks = reader.tracks();
    let Some(track) = tracks.iter().find(|track| codecs.get_codec(track.codec_params.codec).is_some()) else {
        let is_opus = tracks.iter().any(|track| track.codec_params.codec == CODEC_TYPE_OPUS);
        let encoding = if is_opus { "Opus" } else { "an unknown codec" };
        return Err(format!("it is encoded with {encoding}; save it as Ogg Vorbis or as PCM WAV"));
    };
    if track.codec_params.codec == CODEC_TYPE_VORBIS {
        codebooks::must_be_small(track.codec_params.extra_data.as_deref().unwrap_or_default())?;
    }
    Ok((track.id, codecs.make(&track.codec_params, &Default::default()).map_err(in_words)?))
}

/// Vorbis pads its last block, which would be a gap in a loop. Symphonia's own way to trim that takes
/// it off the start of a short file, where the attack of the sound is.
fn length_without_padding(stream: &CodecParameters) -> u64 {
    const LARGEST_BLOCK: u64 = 8192;
    let padding = [stream.delay, stream.padding].into_iter().flatten().map(u64::from).sum();
    let is_padded = stream.codec == CODEC_TYPE_VORBIS && (1..=LARGEST_BLOCK).contains(&padding);
    stream.n_frames.filter(|_| is_padded).map_or(u64::MAX, |frames| frames.saturating_sub(padding))
}

fn is_end(error: &Error) -> bool {
    matches!(error, Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof)
}

fn in_words(error: Error) -> String {
    match error {
        _ if is_end(&error) => "the file is cut short".into(),
        Error::Unsupported(what) => format!("its encoding is not supported ({what}); save it as PCM WAV or Ogg Vorbis"),
        other => format!("the file is damaged ({other})"),
    }
}

/// How much of a loudspeaker's channel goes to the left, and to the right.
fn shares(channel: Channels) -> Frame {
    const SHARE: f32 = std::f32::consts::FRAC_1_SQRT_2;
    let left = Channels::REAR_LEFT | Channels::SIDE_LEFT | Channels::FRONT_LEFT_CENTRE;
    let right = Channels::REAR_RIGHT | Channels::SIDE_RIGHT | Channels::FRONT_RIGHT_CENTRE;
    match channel {
        Channels::FRONT_LEFT => [1.0, 0.0],
        Channels::FRONT_RIGHT => [0.0, 1.0],
        _ if left.contains(channel) => [SHARE, 0.0],
        _ if right.contains(channel) => [0.0, SHARE],
        _ => [SHARE, SHARE],
    }
}

fn in_stereo(decoded: &AudioBufferRef) -> Vec<Frame> {
    let mut buffer: AudioBuffer<f32> = decoded.make_equivalent();
    decoded.convert(&mut buffer);
    let channels = buffer.spec().channels;
    let weights = match channels.count() {
        1 => vec![[1.0, 1.0]],
        2 => vec![[1.0, 0.0], [0.0, 1.0]],
        _ => channels.iter().map(shares).collect(),
    };
    let mut frames = vec![[0.0; 2]; buffer.frames()];
    for side in 0..2 {
        // Dividing by the sum keeps many loud channels from clipping.
        let total: f32 = weights.iter().map(|weight| weight[side]).sum();
        for (channel, weight) in weights.iter().enumerate().filter(|(_, weight)| weight[side] > 0.0) {
            let gain = weight[side] / total;
            for (frame, sample) in frames.iter_mut().zip(buffer.chan(channel)) {
                // One sample that is no number would silence all that it is mixed with.
                if !sample.is_nan() {
                    frame[side] += sample.clamp(-1.0, 1.0) * gain;
                }
            }
        }
    }
    frames
}

/// Symphonia panics at some damaged or unusual headers. That becomes an error, and is not printed.
fn without_panic<T>(decode: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    thread_local!(static IS_DECODING: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_DECODING.get() {
                print(panic);
            }
        }));
    });
    IS_DECODING.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(false);
    result.unwrap_or_else(|_| Err("the file is damaged, or of a kind that is not supported".into()))
}
