//! The built-in sounds, computed from sines.

use std::f32::consts::TAU;

pub const RATE: usize = 22_050;
const MIDDLE_C: f32 = 261.63;

/// Overtones: each one's frequency and loudness, and how fast it dies away.
type Timbre = &'static [(f32, f32, f32)];
const BELL: Timbre = &[(1.0, 0.6, 3.0), (2.0, 0.2, 5.0), (3.01, 0.08, 8.0), (4.2, 0.04, 12.0)];
const WOOD: Timbre = &[(1.0, 0.6, 38.0), (2.7, 0.2, 70.0)];
const GLASS: Timbre = &[(1.0, 0.7, 0.9), (2.0, 0.15, 1.8), (3.0, 0.05, 3.5)];
const PLUCK: Timbre = &[(1.0, 0.6, 6.0), (2.0, 0.25, 10.0), (4.0, 0.1, 22.0)];

/// Notes: when each begins, and its semitones above middle C.
fn tune(timbre: Timbre, loudness: f32, notes: &[(f32, f32)]) -> Vec<f32> {
    let ringing = 7.0 / timbre[0].2;
    let mut samples = vec![0.0; ((notes.last().map_or(0.0, |note| note.0) + ringing) * RATE as f32) as usize];
    for (start, semitones) in notes {
        let frequency = MIDDLE_C * (semitones / 12.0).exp2();
        let ringing = samples[(start * RATE as f32) as usize..].iter_mut().take((ringing * RATE as f32) as usize);
        for (index, sample) in ringing.enumerate() {
            let time = index as f32 / RATE as f32;
            let overtone = |(times, loud, decay): &(f32, f32, f32)| {
                (TAU * frequency * times * time).sin() * loud * (-decay * time).exp()
            };
            *sample += loudness * (time * 300.0).min(1.0) * timbre.iter().map(overtone).sum::<f32>();
        }
    }
    samples
}

/// A slow chord whose voices swell in turn. Each fits the loop a whole number of times, so it has no seam.
fn ambience() -> Vec<f32> {
    const SECONDS: usize = 16;
    let voices = [(131, 1), (196, 2), (262, 1), (294, 3), (392, 2), (440, 1)];
    let wave = |cycles: usize, index: usize| {
        (TAU * (cycles * index % (SECONDS * RATE)) as f32 / (SECONDS * RATE) as f32).sin()
    };
    let sample = |index: usize| {
        let voice = |(order, (hertz, swells)): (usize, &(usize, usize))| {
            wave(hertz * SECONDS, index) * (1.0 + wave(*swells, index + order * 3 * RATE)).powi(2) * 0.6 / *hertz as f32
        };
        voices.iter().enumerate().map(voice).sum::<f32>() * 1.5
    };
    (0..SECONDS * RATE).map(sample).collect()
}

/// Music that loops: bars of four notes, each over a low one. What still rings at the end is heard at the beginning.
fn music(seconds_per_note: f32, bars: &[(i8, [i8; 4])]) -> Vec<f32> {
    let bar_seconds = 5.0 * seconds_per_note;
    let mut notes = Vec::new();
    for (bar, (low, melody)) in bars.iter().enumerate() {
        let start = bar as f32 * bar_seconds;
        notes.push((start, f32::from(*low)));
        notes.extend(
            melody
                .iter()
                .zip(1_u8..)
                .map(|(note, beat)| (start + f32::from(beat) * seconds_per_note, f32::from(*note))),
        );
    }
    let mut samples = vec![0.0; (bars.len() as f32 * bar_seconds * RATE as f32) as usize];
    let length = samples.len();
    for (index, sample) in tune(GLASS, 0.09, &notes).into_iter().enumerate() {
        samples[index % length] += sample;
    }
    samples
}

pub fn synthesise(name: &str) -> Vec<f32> {
    match name {
        "ambience" => ambience(),
        "bird" => tune(WOOD, 0.3, &[(0.0, 31.0), (0.05, 35.0), (0.16, 31.0), (0.21, 36.0)]),
        "chime" => tune(BELL, 0.3, &[(0.0, 19.0), (0.12, 24.0)]),
        "door" => tune(PLUCK, 0.3, &[(0.0, -5.0), (0.09, 2.0), (0.18, 7.0)]),
        "evening" => {
            music(0.9, &[(-15, [0, 4, 9, 7]), (-19, [-3, 0, 7, 4]), (-22, [-3, 2, 4, 0]), (-20, [-5, 2, 0, -3])])
        }
        "morning" => {
            music(0.62, &[(-12, [7, 12, 16, 14]), (-15, [4, 9, 12, 16]), (-7, [9, 12, 19, 16]), (-5, [14, 9, 7, 2])])
        }
        "lose" => tune(BELL, 0.35, &[(0.0, 3.0), (0.25, -2.0), (0.5, -9.0)]),
        "note" => tune(PLUCK, 0.4, &[(0.0, 12.0)]),
        "plate" => tune(BELL, 0.35, &[(0.0, -5.0), (0.07, 7.0)]),
        "refuse" => tune(WOOD, 0.5, &[(0.0, -7.0), (0.09, -10.0)]),
        "step" => tune(WOOD, 0.14, &[(0.0, 5.0)]),
        "tap" => tune(WOOD, 0.3, &[(0.0, 19.0)]),
        "win" => tune(BELL, 0.28, &[(0.0, 0.0), (0.13, 7.0), (0.26, 12.0), (0.39, 16.0), (0.52, 19.0), (0.8, 24.0)]),
        _ => Vec::new(),
    }
}
