//! The music, which fades from one looping sound into the next.

use std::time::{Duration, Instant};

use fyrox::core::pool::Handle;
use fyrox_sound::context::SoundContext;
use fyrox_sound::source::SoundSource;

const FADE: Duration = Duration::from_secs(2);
/// How often the volumes are set during a fade.
const FADE_STEP: Duration = Duration::from_millis(20);
/// If the music changes again and again, the oldest of the fading sounds is cut off.
const MOST_TRACKS: usize = 4;

struct Track {
    name: String,
    source: Handle<SoundSource>,
    /// How far it has faded in, from 0 to 1.
    share: f32,
}

pub struct Music {
    tracks: Vec<Track>,
    wanted: String,
    last_step: Instant,
}

impl Music {
    pub fn new() -> Self {
        Self { tracks: Vec::new(), wanted: String::new(), last_step: Instant::now() }
    }

    /// Returns the name of a sound that must now be given to [`Self::add`]. One that is still fading out comes back.
    pub fn choose(&mut self, name: String) -> Option<String> {
        self.wanted = name;
        self.last_step = Instant::now();
        Some(self.wanted.clone()).filter(|name| self.tracks.iter().all(|track| track.name != *name))
    }

    pub fn add(&mut self, context: &SoundContext, name: String, mut source: SoundSource) {
        if self.tracks.len() == MOST_TRACKS {
            context.state().remove_source(self.tracks.remove(0).source);
        }
        source.set_gain(0.0);
        self.tracks.push(Track { name, source: context.state().add_source(source), share: 0.0 });
    }

    /// Takes a fade on, and returns when to do so again, if one is under way.
    pub fn fade(&mut self, context: &SoundContext) -> Option<Instant> {
        let step = std::mem::replace(&mut self.last_step, Instant::now()).elapsed().div_duration_f32(FADE);
        let (mut state, mut is_fading) = (context.state(), false);
        self.tracks.retain_mut(|track| {
            let is_wanted = self.wanted == track.name;
            track.share = (track.share + if is_wanted { step } else { -step }).clamp(0.0, 1.0);
            is_fading |= track.share != f32::from(is_wanted);
            if !is_wanted && track.share == 0.0 {
                state.remove_source(track.source);
                return false;
            }
            // Two unlike sounds add up by their power, so this keeps the whole as loud throughout.
            state.source_mut(track.source).set_gain(track.share.sqrt());
            true
        });
        is_fading.then(|| self.last_step + FADE_STEP)
    }
}
