//! The sounds that every level makes without being told.

use crate::scene::NodeId;
use crate::sim::{Outcome, Sim};
use crate::window::audio::Audio;
use crate::window::draw::placement::Presentation;

/// A scale in which any run of notes sounds well.
const PENTATONIC: [i32; 5] = [0, 2, 4, 7, 9];

/// What the sounds follow.
#[derive(Default, PartialEq)]
pub struct SoundEffects {
    jumps: Option<u64>,
    /// The stop nearest to each control's joint.
    stops: Vec<i32>,
    node: Option<NodeId>,
    outcome: Outcome,
}

impl SoundEffects {
    pub fn listen(&mut self, sim: &Sim, shown: &Presentation, jumps: u64, audio: &Audio) {
        let stop = |(joint, _): &(usize, f64)| {
            let stop = shown.position(sim, *joint).round() as i32;
            if sim.world().joints[*joint].wraps { stop.rem_euclid(4) } else { stop }
        };
        let stops = sim.world().controls.iter().filter_map(|control| control.joints().first().map(stop)).collect();
        let now = Self {
            jumps: Some(jumps),
            stops,
            node: sim.player().map(|player| player.node),
            outcome: sim.state().outcome.clone(),
        };
        let before = std::mem::replace(self, now);
        // An undo or a reload moves things, but nothing has happened to them.
        if before.jumps != self.jumps {
            return;
        }
        for (stop, _) in self.stops.iter().zip(&before.stops).filter(|(now, was)| now != was) {
            let degree = stop.rem_euclid(10);
            audio.play("note", f64::from(PENTATONIC[degree as usize % 5] + 12 * (degree / 5) - 5));
        }
        if before.node != self.node {
            audio.play("step", f64::from(self.node.map_or(0, |node| node.block() as u32 % 2) * 2));
        }
        match self.outcome {
            Outcome::Won if before.outcome != self.outcome => audio.play("win", 0.0),
            Outcome::Lost(_) if before.outcome != self.outcome => audio.play("lose", 0.0),
            _ => {}
        }
    }
}
