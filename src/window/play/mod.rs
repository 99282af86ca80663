//! One level in the window.

mod advisor;
mod aim;
mod autosave;
mod building;
mod ceremony;
mod clock;
mod commands;
mod drag;
mod hand;
mod hidden;
mod hints;
mod hud;
mod messages;
mod overlay;
mod panels;
mod recording;
mod rings;
mod sound_effects;
mod story;
mod tap_buttons;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use fyrox::window::CursorIcon;
use glam::Vec2;

pub use messages::complain_aloud;

use super::build::{Builder, History};
use super::draw::gpu::{Drawn, Gpu, Target};
use super::draw::viewer::Viewer;
use super::services::Services;
use crate::action::TICKS_PER_SECOND;
use crate::fault::Fault;
use crate::game::{Live, Move, Playback, Progress};
use crate::limits;
use crate::pack::PackFile;
use crate::script::TweakValue;
use crate::sim::{Grip, Sim};
use advisor::Advisor;
use autosave::Autosave;
use ceremony::Ceremony;
use clock::Clock;
use hand::Hand;
use hidden::Hidden;
use messages::Messages;
use panels::Panels;
use sound_effects::SoundEffects;

const CATCHING_UP: Duration = Duration::from_millis(50);

pub struct Start {
    /// Without any, nothing is saved.
    pub progress: Option<Result<Progress, Fault>>,
    pub resumes: bool,
    pub opening: Vec<Move>,
    pub show: Option<(Vec<Move>, f64)>,
    pub has_intro: bool,
}

/// This file passes time for it. `commands.rs` and `building.rs` give it input, and `hud.rs` lays it out.
pub struct Session {
    live: Live,
    clock: Clock,
    playback: Option<Playback>,
    autosave: Option<Autosave>,
    viewer: Viewer,
    hidden: Hidden,
    sounds: SoundEffects,
    hand: Hand,
    messages: Messages,
    ceremony: Ceremony,
    panels: Panels,
    advisor: Advisor,
    builder: Option<Builder>,
    /// What build mode has written, which can still be undone after playing in between.
    edits: History,
    /// The moves to make once the level has first loaded.
    opening: Option<Vec<Move>>,
}

/// What is shown while a level has never loaded.
fn emptiness() -> Sim {
    let mut sim = Sim::default();
    sim.graph();
    sim
}

impl Session {
    pub fn open(level: PackFile, start: Start, services: &mut Services) -> Self {
        let wake = services.wake.clone();
        let (live, mut messages) = (Live::open(level, move || wake()), Messages::default());
        let pause = [Move::Wait(TICKS_PER_SECOND)];
        let progress = start.progress.and_then(|found| found.map_err(|fault| messages.fault(&fault)).ok());
        let mut session = Self {
            live,
            clock: Clock::new(start.show.as_ref().map_or(1.0, |(_, speed)| *speed)),
            playback: start.show.as_ref().map(|(moves, _)| Playback::new(&[&moves[..], &pause, &pause].concat())),
            autosave: progress.map(|progress| Autosave::new(progress, start.resumes)),
            viewer: Viewer::new(&emptiness(), Vec2::ONE),
            hidden: Hidden::default(),
            sounds: SoundEffects::default(),
            hand: Hand::default(),
            messages,
            ceremony: Ceremony::new(start.has_intro),
            panels: Panels::default(),
            advisor: Advisor::default(),
            builder: None,
            edits: History::default(),
            opening: start.show.is_none().then_some(start.opening),
        };
        session.loaded("opened", services);
        session
    }

    /// Takes up whatever the files have become.
    fn loaded(&mut self, word: &str, services: &mut Services) {
        if let Some(fault) = &self.live.broken {
            complain_aloud(fault);
            self.messages.log(&fault.to_string(), super::ui::RED);
            return services.announcements.push(format!("broken {}", self.live.level.name()));
        }
        let Some(game) = &mut self.live.game else { return };
        self.messages.clear_fault();
        if let Some(opening) = self.opening.take() {
            let seed = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) % u64::from(limits::SEED);
            game.set_seed(TweakValue::Number(seed as f64));
            if let Err(why) = opening.iter().try_for_each(|first| game.play(first)) {
                self.messages.notice(&why);
            }
        }
        if let Some(Err(fault)) = self.autosave.as_mut().map(|autosave| autosave.loaded(game)) {
            self.messages.fault(&fault);
        }
        self.hand.forget();
        self.hidden.forget();
        self.viewer.reset(&game.sim(), self.builder.is_none());
        self.builder.take_if(|builder| builder.renew(game).is_err());
        services.announcements.push(format!("{word} {}", self.live.level.name()));
    }

    fn reloaded(&mut self, services: &mut Services) {
        self.loaded("reloaded", services);
        self.advisor.renew_verdict(self.live.broken.is_none());
    }

    pub fn title(&self) -> String {
        let title = self.live.game.as_ref().and_then(|game| game.sim().world().title.clone());
        title.unwrap_or_else(|| self.live.level.name().replace('_', " "))
    }

    /// Whether the buttons of an ending are up.
    pub fn has_dialog(&self) -> bool {
        let is_free = self.playback.is_none() && self.builder.is_none() && !self.panels.console;
        is_free
            && !self.is_reading()
            && self.ceremony.is_over(&self.viewer)
            && !self.live.game.as_ref().is_some_and(|game| game.sim().is_in_a_finite_cutscene())
    }

    /// Whether a story's line waits for the player, and the game's clock with it.
    fn is_reading(&self) -> bool {
        self.playback.is_none() && self.live.game.as_ref().is_some_and(|game| !game.sim().lines().is_empty())
    }

    pub fn is_asking(&self) -> bool {
        self.builder.is_none() && self.live.game.as_ref().is_some_and(|game| story::question(&game.sim()).is_some())
    }

    pub fn has_been_shown(&self) -> bool {
        self.playback.as_ref().is_some_and(Playback::is_over)
    }

    pub fn cursor(&self) -> CursorIcon {
        let Some((game, control)) = self.live.game.as_ref().zip(self.hand.hover) else { return CursorIcon::Default };
        let sim = game.sim();
        match sim.world().controls[control].grip {
            _ if self.hand.is_dragging() => CursorIcon::Grabbing,
            Grip::Tap if !sim.is_allowed(control) => CursorIcon::NotAllowed,
            _ if !sim.is_allowed(control) => CursorIcon::Default,
            Grip::Tap => CursorIcon::Pointer,
            _ => CursorIcon::Grab,
        }
    }

    pub fn save(&mut self) {
        if let Some((autosave, game)) = self.autosave.as_mut().zip(self.live.game.as_ref()) {
            autosave.flush(game).unwrap_or_else(|fault| self.messages.fault(&fault));
        }
    }

    pub fn record(&mut self, path: Option<PathBuf>) -> Result<(), Fault> {
        let game = self
            .live
            .game
            .as_ref()
            .ok_or_else(|| Fault::new("the level never loaded, so there is nothing to record"))?;
        let report = recording::record(game, path)?;
        super::say(&report);
        self.messages.notice(&report);
        Ok(())
    }

    pub fn due(&self) -> Option<Instant> {
        self.live.due().into_iter().chain(self.autosave.as_ref().and_then(|autosave| autosave.due)).min()
    }

    /// Returns whether there is news to draw.
    pub fn poll(&mut self, services: &mut Services) -> bool {
        // Asking only now lets the frame that shows a reload go first.
        if let Some(game) = self.live.game.as_ref().filter(|_| services.announcements.is_empty()) {
            self.advisor.begin_verdict(game, &services.wake);
        }
        let mut has_news = self.live.poll();
        if has_news {
            self.reloaded(services);
        }
        if let Some(notice) = self.live.take_notice() {
            self.messages.notice(&notice);
            has_news = true;
        }
        if let Some((verdict, _)) = self.advisor.new_verdict() {
            services.announcements.push(format!("verdict: {verdict}"));
            has_news = true;
        }
        if let Some((hint, game)) = self.advisor.new_hint().zip(self.live.game.as_ref()) {
            let words = hints::hint_words(&game.sim(), hint);
            self.messages.say(&words, 8.0);
            services.announcements.push(words);
            has_news = true;
        }
        if let Some(Err(fault)) =
            self.autosave.as_mut().zip(self.live.game.as_ref()).map(|(autosave, game)| autosave.watch(game))
        {
            self.messages.fault(&Fault::new(format!("cannot save: {}", fault.message)));
            has_news = true;
        }
        has_news
    }

    fn pass(&mut self, ticks: u32) {
        match (&mut self.live.game, &mut self.playback) {
            (Some(game), Some(playback)) => playback.advance(game, ticks),
            (Some(game), None) => game.wait(ticks),
            (None, _) => {}
        }
    }

    pub fn update(&mut self, size: Vec2, seconds: f32, services: &mut Services) {
        let ticks = self.clock.ticks_in(seconds);
        // While one builds, what has begun may finish, but patrols and clocks stand still.
        if self.builder.is_none() || self.live.game.as_ref().is_some_and(|game| !game.sim().is_at_rest()) {
            // A slow level slows the game down, and not the window.
            let began = Instant::now();
            for _ in 0..ticks {
                if began.elapsed() > CATCHING_UP || self.is_reading() {
                    break;
                }
                self.pass(1);
            }
        }
        self.ceremony.pass(seconds);
        self.messages.pass(seconds);
        let Some(game) = &mut self.live.game else { return self.viewer.update(&emptiness(), size, seconds, true) };
        self.hand.go_on(game);
        self.messages.hear(game, &services.audio, self.playback.is_some());
        if self.advisor.drop_old_hint(game) {
            self.messages.say("", 0.0);
        }
        let sim = game.sim();
        if std::mem::replace(&mut self.ceremony.outcome, sim.state().outcome.clone()) != self.ceremony.outcome {
            services.announcements.push(format!("{} {}", self.ceremony.outcome.name(), self.live.level.name()));
        }
        self.viewer.shown.fraction = if sim.lines().is_empty() { self.clock.fraction as f32 } else { 0.0 };
        self.hand.update(&sim, &mut self.viewer, seconds);
        self.viewer.is_calm = services.settings.reduced_motion;
        let has_moved_on = self.viewer.room != sim.state().room;
        self.viewer.update(&sim, size, seconds, false);
        if has_moved_on {
            self.hand.rings.clear();
            if let Some(Err(why)) = self.builder.as_mut().map(|builder| builder.renew(game)) {
                // The overlay keeps the way back to the other rooms open.
                self.builder = None;
                self.panels.overlay = true;
                self.messages.notice(&why);
            }
            services.announcements.push(format!("room {}", sim.world().scene.rooms.name(sim.state().room)));
        }
        let is_playing = self.builder.is_none() && self.viewer.view.orbit == glam::Affine3A::IDENTITY;
        self.viewer.outlined = if is_playing { self.hidden.update(&sim, &self.viewer) } else { Default::default() };
        self.sounds.listen(&sim, &self.viewer.shown, game.jumps(), &services.audio);
        drop(sim);
        if has_moved_on {
            self.reset_view();
        }
    }

    pub fn is_moving(&self) -> bool {
        let runs = |sim: &Sim| if self.builder.is_some() { !sim.is_at_rest() } else { sim.horizon().is_some() };
        let goes_on = self.playback.is_some() || self.live.game.as_ref().is_some_and(|game| runs(&game.sim()));
        let is_settling =
            !self.hand.rings.is_empty() || !self.viewer.shown.joints.is_empty() || self.viewer.is_moving();
        goes_on && !self.clock.is_frozen && !self.is_reading()
            || is_settling
            || self.ceremony.is_in_intro()
            || self.messages.are_passing()
    }

    pub fn draw(&mut self, gpu: &Gpu, target: &Target) -> Drawn {
        match &self.live.game {
            Some(game) => self.viewer.draw(gpu, target, &game.sim()),
            None => self.viewer.draw(gpu, target, &emptiness()),
        }
    }
}
