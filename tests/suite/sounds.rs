//! A pack's own sounds: any valid file plays in tune and to its end, and any other is named.

use std::f64::consts::TAU;

use proptest::prelude::*;
use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;
use tribar::pack::Files;
use tribar::sound::{self, Sounds, Voice};

use crate::support::{BRIDGE, Workshop, seeded};

const SHORT: &[u8] = include_bytes!("../sounds/short.ogg");
pub const SECOND: &[u8] = include_bytes!("../sounds/second.ogg");
const SIX: &[u8] = include_bytes!("../sounds/six.ogg");
const LONG: &[u8] = include_bytes!("../sounds/long.ogg");
const RATE: f64 = 44_100.0;

/// A WAV file with a tone at half of full scale in each channel.
pub fn wav(rate: u32, channels: u16, frames: usize, hertz: f64) -> Vec<u8> {
    let mut data = Vec::new();
    for frame in 0..frames {
        let sample = ((TAU * hertz * frame as f64 / f64::from(rate)).sin() * 16_384.0) as i16;
        data.extend(sample.to_le_bytes().repeat(channels.into()));
    }
    let words = |words: [u16; 2]| words.map(u16::to_le_bytes).concat();
    let longs = |longs: [u32; 2]| longs.map(u32::to_le_bytes).concat();
    let chunk = |tag: &[u8], body: &[u8]| [tag, &(body.len() as u32).to_le_bytes(), body].concat();
    let format = [words([1, channels]), longs([rate, rate * 2 * u32::from(channels)]), words([2 * channels, 16])];
    chunk(b"RIFF", &[b"WAVE".to_vec(), chunk(b"fmt ", &format.concat()), chunk(b"data", &data)].concat())
}

fn with_sound(bytes: &[u8]) -> (Workshop, Sounds) {
    let workshop = Workshop::with("");
    workshop.write("sounds/it.wav", bytes);
    let sounds = Sounds::new(Files::new(workshop.level().pack));
    (workshop, sounds)
}

fn voice(bytes: &[u8], rate: f64, loops: bool) -> Voice {
    with_sound(bytes).1.voice("it", rate, loops).unwrap().unwrap()
}

/// Gives each page of an Ogg file the checksum that fits it, so that damage reaches the decoder.
fn with_checksums(mut ogg: Vec<u8>) -> Vec<u8> {
    let mut starts: Vec<_> = (0..ogg.len() - 27).filter(|at| ogg[*at..].starts_with(b"OggS")).collect();
    starts.push(ogg.len());
    for page in starts.windows(2) {
        let mut checksum = Crc32::new(0);
        ogg[page[0] + 22..][..4].fill(0);
        checksum.process_buf_bytes(&ogg[page[0]..page[1]]);
        ogg[page[0] + 22..][..4].copy_from_slice(&checksum.crc().to_le_bytes());
    }
    ogg
}

#[test]
fn ogg_files_keep_their_length_and_their_pitch() {
    for (bytes, seconds) in [(SHORT, 0.02), (SECOND, 1.0), (SIX, 0.25), (LONG, 8.0), (&[LONG, SIX].concat(), 8.25)] {
        let frames: Vec<_> = voice(bytes, RATE, false).collect();
        assert!((frames.len() as f64 - seconds * RATE).abs() < 3.0, "{} frames for {seconds} s", frames.len());
        // The encoding loses a little, but a sound that is shifted or out of tune would be far off.
        for (index, frame) in frames.iter().enumerate() {
            let ideal = (TAU * 440.0 * index as f64 / RATE).sin() as f32 / 2.0;
            assert!((frame[0] - ideal).abs() < 0.25, "frame {index} of {seconds} s: {frame:?} for {ideal}");
        }
    }
}

#[test]
fn a_loop_of_any_length_repeats_without_a_gap() {
    for length in [1, 1152, 44_100, 300_000] {
        let bytes = wav(44_100, 2, length, 440.0);
        let once: Vec<_> = voice(&bytes, RATE, false).collect();
        assert_eq!(once.len(), length);
        assert!(voice(&bytes, RATE, true).take(3 * length).eq(once.repeat(3)), "{length}");
    }
    assert_eq!(voice(&wav(44_100, 1, 0, 440.0), RATE, true).next(), None);
}

#[test]
fn check_and_pack_name_each_sound_that_cannot_play() {
    let workshop = Workshop::with(BRIDGE);
    workshop.write("sounds/tiny.wav", wav(44_100, 6, 1, 440.0));
    workshop.write("sounds/silent.wav", wav(44_100, 1, 0, 440.0));
    workshop.write("sounds/music.OGG", SECOND);
    workshop.run(&["check"]).expect(0, "1 of 1 level passed");

    let mut greedy = SECOND.to_vec();
    let codebook = greedy.windows(3).position(|bytes| bytes == b"BCV").unwrap();
    greedy[codebook + 3..][..5].fill(0xff);
    let broken = [
        ("text.ogg", b"no sound at all".to_vec(), "it is no WAV or Ogg Vorbis file"),
        ("header.wav", wav(44_100, 1, 10, 440.0)[..44].to_vec(), "the file is cut short"),
        ("still.wav", wav(0, 1, 10, 440.0), "the file is damaged"),
        ("fast.wav", wav(800_000, 1, 10, 440.0), "its sample rate is 800000 Hz: the limit is 768000"),
        ("greedy.ogg", with_checksums(greedy), "too many numbers in its codebooks"),
    ];
    for (name, bytes, _) in &broken {
        workshop.write(&format!("sounds/{name}"), bytes);
    }
    for command in ["check", "pack"] {
        let mut ran = workshop.run(&[command]).expect(1, "5 sounds cannot play");
        for (name, _, why) in &broken {
            ran = ran.expect(1, &format!("{name}: this sound cannot play: {why}"));
        }
        assert!(!ran.err.contains("panicked"), "{ran:?}");
    }
    assert_eq!(workshop.run(&["check", "--json"]).json()["sounds"].as_array().unwrap().len(), 5);
}

#[test]
fn the_sounds_that_play_at_once_are_held_to_their_limit() {
    let mut bytes = wav(44_100, 1, 10, 440.0);
    bytes.resize(60 << 20, 0);
    let (_workshop, mut sounds) = with_sound(&bytes);
    let mut voices: Vec<_> = (0..4).map(|_| sounds.voice("it", RATE, false).unwrap()).collect();
    assert!(sounds.voice("it", RATE, false).is_err_and(|fault| fault.message.contains("bytes of sounds at once")));
    voices.pop();
    assert!(sounds.voice("it", RATE, false).is_ok());
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_wav_file_plays_in_tune_at_any_pitch(
        rate in prop::sample::select(vec![8000, 11_025, 22_050, 44_100, 48_000, 96_000]),
        channels in 1..=8_u16,
        length in prop_oneof![0..3_usize, 1150..1155_usize, 0..6000_usize],
        semitones in -36..=36,
    ) {
        let wanted_rate = RATE / (f64::from(semitones) / 12.0).exp2();
        let frames: Vec<_> = voice(&wav(rate, channels, length, 100.0), wanted_rate, false).collect();
        let step = f64::from(rate) / wanted_rate;
        prop_assert!((frames.len() as f64 * step - length as f64).abs() <= step.max(1.0));
        for (index, frame) in frames.iter().enumerate() {
            let ideal = (TAU * 100.0 * index as f64 / wanted_rate).sin() as f32 / 2.0;
            prop_assert!(frame.iter().all(|sample| (sample - ideal).abs() < 0.002), "frame {}", index);
        }
    }

    #[test]
    fn a_damaged_file_plays_or_is_named(is_ogg: bool, damage in prop::collection::vec((0..4000_usize, any::<u8>()), 1..4)) {
        let mut bytes = if is_ogg { SECOND.to_vec() } else { wav(8000, 2, 20, 440.0) };
        for (at, byte) in damage {
            let at = at % bytes.len();
            bytes[at] = byte;
        }
        let (workshop, mut sounds) = with_sound(&if is_ogg { with_checksums(bytes) } else { bytes });
        match sounds.voice("it", RATE, true) {
            Ok(voice) => prop_assert!(voice.unwrap().take(50_000).flatten().all(|sample| sample.abs() < 1.001)),
            Err(fault) => prop_assert_eq!(sound::faults(&workshop.level().pack), [fault]),
        }
    }
}
