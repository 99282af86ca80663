//! The audio device, which is opened again whenever it is missing or has stopped working.
//!
//! Fyrox can open one itself, but never learns that it has failed, and can deadlock in closing it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use fyrox_sound::context::SAMPLE_RATE;
use fyrox_sound::engine::{SoundEngine, State};
use tinyaudio::{OutputDevice, OutputDeviceParameters};

const RETRY: Duration = Duration::from_secs(2);
/// A device that works makes us wait while it plays. One that takes so many blocks in a row without
/// a wait is throwing them away; tinyaudio gives no other sign of that.
const HASTY_BLOCKS: u32 = 32;
const SHORTEST_WAIT: Duration = Duration::from_millis(5);

pub struct Device {
    engine: SoundEngine,
    output: Option<OutputDevice>,
    has_failed: Arc<AtomicBool>,
    next_look: Instant,
}

impl Device {
    pub fn open(engine: &SoundEngine) -> Self {
        #[cfg(target_os = "linux")]
        quieten_alsa();
        let mut device =
            Self { engine: engine.clone(), output: None, has_failed: Arc::default(), next_look: Instant::now() };
        device.keep_open();
        device
    }

    pub fn is_open(&self) -> bool {
        self.output.is_some()
    }

    /// Opens the device again if it needs that, and returns when to call this next.
    pub fn keep_open(&mut self) -> Instant {
        if Instant::now() < self.next_look {
            return self.next_look;
        }
        if self.has_failed.load(Ordering::Relaxed) {
            self.output = None;
        }
        if self.output.is_none() {
            self.has_failed = Arc::default();
            let parameters = OutputDeviceParameters {
                sample_rate: SAMPLE_RATE as usize,
                channels_count: 2,
                channel_sample_count: State::render_buffer_len(),
            };
            let feed = feeder(self.engine.clone(), self.has_failed.clone());
            self.output = tinyaudio::run_output_device(parameters, feed).ok();
        }
        self.next_look = Instant::now() + RETRY;
        self.next_look
    }
}

/// What the device's thread calls for each block of samples.
fn feeder(engine: SoundEngine, has_failed: Arc<AtomicBool>) -> impl FnMut(&mut [f32]) + Send {
    let mut frames = vec![(0.0, 0.0); State::render_buffer_len()];
    let block_time = Duration::from_secs_f64(frames.len() as f64 / f64::from(SAMPLE_RATE));
    let (mut handed_over, mut hasty_blocks) = (Instant::now(), 0);
    move |samples| {
        hasty_blocks = if handed_over.elapsed() < SHORTEST_WAIT { hasty_blocks + 1 } else { 0 };
        if hasty_blocks >= HASTY_BLOCKS {
            has_failed.store(true, Ordering::Relaxed);
            // The device no longer sets the pace, and without one this thread would spin.
            std::thread::sleep(block_time);
        }
        engine.state().render(&mut frames);
        for (pair, (left, right)) in samples.chunks_exact_mut(2).zip(&frames) {
            pair.copy_from_slice(&[*left, *right]);
        }
        handed_over = Instant::now();
    }
}

/// ALSA writes its search for a device to standard error, unless it has someone else to tell.
#[cfg(target_os = "linux")]
fn quieten_alsa() {
    unsafe extern "C" {
        fn snd_lib_error_set_handler(handler: extern "C" fn()) -> std::ffi::c_int;
    }
    extern "C" fn ignore() {}
    // SAFETY: a C function may leave its arguments unread.
    unsafe { snd_lib_error_set_handler(ignore) };
}
