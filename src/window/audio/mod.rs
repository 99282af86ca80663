//! Sound through Fyrox, on a thread of its own. With no audio device, all is silent.

mod synth;

use std::sync::mpsc::{self, Receiver, Sender, SyncSender};

use fyrox_sound::buffer::{DataSource, SoundBufferResource, SoundBufferResourceExtension};
use fyrox_sound::context::SoundContext;
use fyrox_sound::engine::SoundEngine;
use fyrox_sound::source::{SoundSourceBuilder, Status};

use crate::fault::Fault;
use crate::maps::FxHashMap;
use crate::pack::Files;

/// Sounds past so many at once are dropped.
const VOICES: u32 = 32;

pub enum Order {
    Play {
        name: String,
        semitones: f64,
        volume: f64,
    },
    /// Takes sounds from this pack, and starts its ambience.
    Pack(Files),
    Volume(f32),
    /// Gives the device up, or takes it again.
    Hush(bool),
}

pub struct Audio {
    orders: SyncSender<Order>,
    pub faults: Receiver<Fault>,
}

impl Default for Audio {
    fn default() -> Self {
        let ((orders, inbox), (complaints, faults)) = (mpsc::sync_channel(256), mpsc::channel());
        std::thread::spawn(move || mix(&inbox, &complaints));
        Self { orders, faults }
    }
}

impl Audio {
    pub fn order(&self, order: Order) {
        // Without a device nobody listens, and a flood of sounds is best dropped.
        let _ = self.orders.try_send(order);
    }

    pub fn play(&self, name: &str, semitones: f64) {
        self.order(Order::Play { name: name.to_owned(), semitones, volume: 1.0 });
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

#[derive(Default)]
struct Library {
    files: Option<Files>,
    synthesised: FxHashMap<String, SoundBufferResource>,
}

impl Library {
    fn buffer(&mut self, name: &str) -> Result<SoundBufferResource, Fault> {
        let own = self
            .files
            .iter()
            .find_map(|files| Some((files, files.sounds().into_iter().find(|sound| sound.0 == name)?.1)));
        if let Some((files, path)) = own {
            // Streaming bounds the memory that a stranger's file can take.
            let buffer = SoundBufferResource::new_streaming(DataSource::from_memory(files.bytes(&path)?));
            return buffer.map_err(|_| {
                Fault::new(format!("{path}: this is no WAV or Ogg Vorbis sound with one or two channels"))
            });
        }
        let synthesise = || {
            let source =
                DataSource::Raw { sample_rate: synth::RATE, channel_count: 1, samples: synth::synthesise(name) };
            SoundBufferResource::new_generic(source).expect("one channel takes any samples")
        };
        Ok(self.synthesised.entry(name.to_owned()).or_insert_with(synthesise).clone())
    }
}

fn mix(orders: &Receiver<Order>, faults: &Sender<Fault>) {
    #[cfg(target_os = "linux")]
    quieten_alsa();
    let Ok(engine) = SoundEngine::new() else { return };
    let (context, mut library, mut is_hushed) = (SoundContext::new(), Library::default(), false);
    engine.state().add_context(context.clone());
    for order in orders {
        let (name, source) = match order {
            Order::Volume(volume) => {
                context.state().bus_graph_mut().primary_bus_mut().set_gain(volume * volume);
                continue;
            }
            Order::Hush(hush) => {
                engine.destroy_audio_output_device();
                is_hushed = hush || engine.initialize_audio_output_device().is_err();
                continue;
            }
            Order::Pack(files) => {
                library.files = Some(files);
                context.state().sources_mut().retain(|source| !source.is_looping());
                ("ambience".to_owned(), SoundSourceBuilder::new().with_looping(true))
            }
            Order::Play { .. } if is_hushed || context.state().sources().alive_count() >= VOICES => continue,
            Order::Play { name, semitones, volume } => (
                name,
                SoundSourceBuilder::new()
                    .with_play_once(true)
                    .with_pitch((semitones / 12.0).exp2())
                    .with_gain(volume as f32),
            ),
        };
        match library.buffer(&name) {
            Ok(buffer) => {
                if let Ok(source) =
                    source.with_buffer(buffer).with_spatial_blend_factor(0.0).with_status(Status::Playing).build()
                {
                    context.state().add_source(source);
                }
            }
            Err(fault) => drop(faults.send(fault)),
        }
    }
    engine.destroy_audio_output_device();
}
