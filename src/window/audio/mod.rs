//! Sound through Fyrox, on a thread of its own. While there is no audio device, all is silent.

mod device;
mod library;
mod music;
mod synth;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::time::Instant;

use fyrox_sound::context::SoundContext;
use fyrox_sound::engine::SoundEngine;

use crate::fault::Fault;
use crate::limits;
use crate::pack::Files;
use device::Device;
use library::Library;
use music::Music;

pub enum Order {
    Play {
        name: String,
        semitones: f64,
        volume: f64,
    },
    /// Takes sounds from this pack.
    Pack(Files),
    /// Fades into this sound, which loops, or else into the ambience.
    Music(Option<String>),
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
        // A flood of sounds is best dropped.
        let _ = self.orders.try_send(order);
    }

    pub fn play(&self, name: &str, semitones: f64) {
        self.order(Order::Play { name: name.to_owned(), semitones, volume: 1.0 });
    }
}

fn mix(orders: &Receiver<Order>, faults: &Sender<Fault>) {
    let (engine, context, mut library) = (SoundEngine::without_device(), SoundContext::new(), Library::default());
    engine.state().add_context(context.clone());
    // There is none while the game is hushed.
    let mut device = Some(Device::open(&engine));
    let mut music = Music::new();
    loop {
        let received = match device.as_mut().map(Device::keep_open).into_iter().chain(music.fade(&context)).min() {
            Some(due) => orders.recv_timeout(due.saturating_duration_since(Instant::now())),
            None => orders.recv().map_err(RecvTimeoutError::from),
        };
        let order = match received {
            Ok(order) => order,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => return,
        };
        let is_heard = device.as_ref().is_some_and(Device::is_open);
        match order {
            Order::Volume(volume) => context.state().bus_graph_mut().primary_bus_mut().set_gain(volume * volume),
            Order::Hush(hush) => {
                // Some devices can be open only once, so the old one is closed first.
                drop(device);
                device = (!hush).then(|| Device::open(&engine));
            }
            Order::Music(wanted) => {
                let Some(name) = music.choose(wanted.unwrap_or_else(|| "ambience".into())) else { continue };
                match library.looped(&name) {
                    Ok(source) => music.add(&context, name, source),
                    Err(fault) => drop(faults.send(fault)),
                }
            }
            Order::Pack(files) => library.take_sounds_from(files),
            Order::Play { .. } if !is_heard || context.state().sources().alive_count() >= limits::VOICES => {}
            Order::Play { name, semitones, volume } => match library.sound(&name, semitones, volume as f32) {
                Ok(source) => _ = context.state().add_source(source),
                Err(fault) => drop(faults.send(fault)),
            },
        }
    }
}
