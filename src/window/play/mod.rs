//! One level in the window.

mod aim;
mod building;
mod ceremony;
mod clock;
mod commands;
mod drag;
mod foley;
mod hand;
mod hidden;
mod hints;
mod hud;
mod keeper;
mod messages;
mod oracle;
mod overlay;
mod panels;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use fyrox::window::CursorIcon;
use glam::Vec2;

pub use messages::complain_aloud;

use super::build::{Builder, Sheet};
use super::draw::gpu::{Drawn, Gpu, Target};
use super::draw::viewer::Viewer;
use super::services::Services;
use super::ui::Line;
use crate::action::TICKS_PER_SECOND;
use crate::fault::Fault;
use crate::game::{Live, Move, Playback, Progress};
use crate::pack::PackFile;
use crate::sim::{Grip, Outcome, Sim};
use crate::verify::hint::Hint;
use clock::Clock;
use foley::Foley;
use hand::Hand;
use hidden::Hidden;
use keeper::Keeper;
use messages::Messages;
use oracle::Question;

const CATCHING_UP: Duration = Duration::from_millis(50);
const INTRO_SECONDS: f32 = 3.5;
/// How long the rings and sparks of a win last.
const CEREMONY_SECONDS: f32 = 2.5;

pub struct Start {
    /// Without any, nothing is saved.
    pub progress: Option<Result<Progress, Fault>>,
    pub resumes: bool,
    pub show: Option<(Vec<Move>, f64)>,
    pub has_intro: bool,
}

pub struct Session {
    live: Live,
    viewer: Viewer,
    hand: Hand,
    hidden: Hidden,
    clock: Clock,
    messages: Messages,
    labels: Vec<String>,
    foley: Foley,
    /// Waits here until the level has loaded.
    progress: Option<Progress>,
    resumes: bool,
    keeper: Option<Keeper>,
    playback: Option<Playback>,
    /// Seconds since the level opened.
    age: f32,
    outcome: Outcome,

    shows_overlay: bool,
    shows_tweaks: bool,
    console: Option<Line>,
    /// The page of a long list of tweaks or buttons.
    leaf: isize,
    /// The value of the selected tap control that the keyboard is on.
    tap_value: usize,
    builder: Option<Builder>,
    sheet: Sheet,

    wants_verdict: bool,
    asking_verdict: Option<Question<(String, bool)>>,
    verdict: Option<(String, bool)>,
    asking_hint: Option<Question<Hint>>,
    hint: Option<Hint>,
    /// The inputs and jumps that the game had seen when the hint was asked for.
    hinted_at: (u64, u64),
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
        let mut session = Self {
            live,
            viewer: Viewer::new(&emptiness(), Vec2::ONE),
            hand: Hand::default(),
            hidden: Hidden::default(),
            clock: Clock::new(start.show.as_ref().map_or(1.0, |(_, speed)| *speed)),
            progress: start.progress.and_then(|found| found.map_err(|fault| messages.fault(&fault)).ok()),
            messages,
            labels: Vec::new(),
            foley: Foley::default(),
            resumes: start.resumes,
            keeper: None,
            playback: start.show.map(|(moves, _)| Playback::new(&[&moves[..], &pause, &pause].concat())),
            age: if start.has_intro { 0.0 } else { INTRO_SECONDS },
            outcome: Outcome::Playing,
            shows_overlay: false,
            shows_tweaks: false,
            console: None,
            leaf: 0,
            tap_value: 0,
            builder: None,
            sheet: Sheet::default(),
            wants_verdict: false,
            asking_verdict: None,
            verdict: None,
            asking_hint: None,
            hint: None,
            hinted_at: (0, 0),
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
        if let Some(progress) = self.progress.take() {
            let keeper = self.keeper.insert(Keeper::new(progress, game));
            if self.resumes {
                keeper.resume(game).unwrap_or_else(|fault| self.messages.fault(&fault));
            }
        }
        self.hand.forget();
        self.hidden.forget();
        self.viewer.reset(&game.sim(), self.builder.is_none());
        self.builder.take_if(|builder| builder.renew(game).is_err());
        services.announcements.push(format!("{word} {}", self.live.level.name()));
    }

    fn reloaded(&mut self, services: &mut Services) {
        self.loaded("reloaded", services);
        (self.wants_verdict, self.asking_verdict) = (self.live.broken.is_none(), None);
        self.verdict.take_if(|_| self.live.broken.is_some());
    }

    pub fn title(&self) -> String {
        let title = self.live.game.as_ref().and_then(|game| game.sim().world().title.clone());
        title.unwrap_or_else(|| self.live.level.name().replace('_', " "))
    }

    /// Whether the buttons of an ending are up.
    pub fn has_dialog(&self) -> bool {
        let is_free = self.playback.is_none() && self.builder.is_none() && self.console.is_none();
        // With reduced motion there is no ceremony, and the pause is only for the sound.
        let ceremony = if self.viewer.is_calm { 1.0 } else { CEREMONY_SECONDS };
        is_free
            && self.outcome != Outcome::Playing
            && (self.outcome != Outcome::Won || self.viewer.since_won > ceremony)
            && !self.live.game.as_ref().is_some_and(|game| game.sim().is_in_a_finite_cutscene())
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
        if let Some((keeper, game)) = self.keeper.as_mut().zip(self.live.game.as_ref()) {
            keeper.flush(game).unwrap_or_else(|fault| self.messages.fault(&fault));
        }
    }

    pub fn record(&mut self, path: Option<PathBuf>) -> Result<(), Fault> {
        let game = self
            .live
            .game
            .as_ref()
            .ok_or_else(|| Fault::new("the level never loaded, so there is nothing to record"))?;
        let report = keeper::record(game, path)?;
        super::say(&report);
        self.messages.notice(&report);
        Ok(())
    }

    pub fn due(&self) -> Option<Instant> {
        self.live.due().into_iter().chain(self.keeper.as_ref().and_then(|keeper| keeper.due)).min()
    }

    /// Returns whether there is news to draw.
    pub fn poll(&mut self, services: &mut Services) -> bool {
        // Asking only now lets the frame that shows a reload go first.
        if let Some(game) = self.live.game.as_ref().filter(|_| self.wants_verdict && services.announcements.is_empty())
        {
            (self.wants_verdict, self.asking_verdict) = (false, Some(oracle::verdict(game, &services.wake)));
        }
        let mut has_news = self.live.poll();
        if has_news {
            self.reloaded(services);
        }
        if let Some(notice) = self.live.take_notice() {
            self.messages.notice(&notice);
            has_news = true;
        }
        if let Some(verdict) = Question::answered(&mut self.asking_verdict) {
            services.announcements.push(format!("verdict: {}", verdict.0));
            (self.verdict, has_news) = (Some(verdict), true);
        }
        if let Some((hint, game)) = Question::answered(&mut self.asking_hint).zip(self.live.game.as_ref()) {
            let words = hints::hint_words(game.sim().world(), &hint);
            self.messages.say(&words, 8.0);
            services.announcements.push(words);
            (self.hint, has_news) = (Some(hint), true);
        }
        if let Some(Err(fault)) =
            self.keeper.as_mut().zip(self.live.game.as_ref()).map(|(keeper, game)| keeper.watch(game))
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
            (0..ticks).take_while(|_| began.elapsed() < CATCHING_UP).for_each(|_| self.pass(1));
        }
        self.age += seconds;
        self.messages.pass(seconds);
        let Some(game) = &mut self.live.game else { return self.viewer.update(&emptiness(), size, seconds, true) };
        self.hand.go_on(game);
        self.labels = game.labels();
        self.messages.hear(game, &services.audio);
        if std::mem::replace(&mut self.hinted_at, (game.inputs(), game.jumps())) != self.hinted_at {
            let had_hint = self.hint.take().is_some() | self.asking_hint.take().is_some();
            had_hint.then(|| self.messages.say("", 0.0));
        }
        let sim = game.sim();
        if std::mem::replace(&mut self.outcome, sim.state().outcome.clone()) != self.outcome {
            services.announcements.push(format!("{} {}", self.outcome.name(), self.live.level.name()));
        }
        self.viewer.shown.fraction = self.clock.fraction as f32;
        self.hand.update(&sim, &mut self.viewer, seconds);
        self.viewer.is_calm = services.settings.reduced_motion;
        self.viewer.update(&sim, size, seconds, false);
        let is_playing = self.builder.is_none() && self.viewer.view.orbit == glam::Affine3A::IDENTITY;
        self.viewer.outlined = if is_playing { self.hidden.update(&sim, &self.viewer) } else { Default::default() };
        self.foley.listen(&sim, &self.viewer.shown, game.jumps(), &services.audio);
    }

    pub fn is_moving(&self) -> bool {
        let runs = |sim: &Sim| if self.builder.is_some() { !sim.is_at_rest() } else { sim.horizon().is_some() };
        let goes_on = self.playback.is_some() || self.live.game.as_ref().is_some_and(|game| runs(&game.sim()));
        let is_settling = !self.hand.rings.is_empty() || !self.viewer.shown.joints.is_empty() || self.viewer.is_moving;
        goes_on && !self.clock.is_frozen || is_settling || self.age < INTRO_SECONDS || self.messages.are_passing()
    }

    pub fn draw(&mut self, gpu: &Gpu, target: &Target) -> Drawn {
        match &self.live.game {
            Some(game) => self.viewer.draw(gpu, target, &game.sim()),
            None => self.viewer.draw(gpu, target, &emptiness()),
        }
    }
}
