//! What is on content: the menu or a level, and the page over it.

use std::path::PathBuf;
use std::time::Instant;

use fyrox::window::CursorIcon;
use glam::Vec2;

use super::Launch;
use super::audio::{Audio, Order};
use super::command::{Command, Page};
use super::draw::gpu::{Drawn, Gpu, Target};
use super::menu::Menu;
use super::pages;
use super::play::{Session, Start, complain_aloud};
use super::pointing::Pointing;
use super::services::{Services, Wake};
use super::settings::{Settings, data_folder};
use super::ui::Ui;
use crate::fault::Fault;
use crate::game::Progress;
use crate::pack::{Files, Pack, PackFile};

/// Which set of buttons is on screen.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Context {
    level: Option<usize>,
    page: Option<Page>,
    has_dialog: bool,
}

impl Context {
    /// Whether the arrows move between buttons, and not the walker.
    pub fn has_focus(self) -> bool {
        self.level.is_none() || self.page.is_some() || self.has_dialog
    }
}

enum Content {
    Menu(Menu),
    Level(usize, Box<Session>),
}

impl Content {
    fn menu(pack: &Pack, levels: &[PackFile], services: &mut Services) -> Self {
        services.announcements.push("menu".into());
        Self::Menu(Menu::new(pack, levels, progress(pack).ok().as_ref()))
    }
}

pub struct App {
    pack: Pack,
    levels: Vec<PackFile>,
    content: Content,
    page: Option<Page>,
    pub services: Services,
    saved_settings: Settings,
    record: Option<PathBuf>,
    verbose: bool,
    had_dialog: bool,
    pub is_quitting: bool,
}

fn progress(pack: &Pack) -> Result<Progress, Fault> {
    Progress::of(pack, &data_folder()?)
}

impl App {
    pub fn new(launch: Launch, wake: Wake) -> Result<Self, Fault> {
        let Launch { pack, level, fresh, opening, record, show, frames, verbose, .. } = launch;
        let (mut levels, drafts) = match (&pack, &level) {
            (Pack::Lone(_), Some(_)) => Default::default(),
            // A slip in the order of the levels must not keep a modder from one of them.
            (_, Some(_)) => pack.levels_and_drafts().unwrap_or_default(),
            (_, None) => pack.manifest().and_then(|_| pack.levels_and_drafts())?,
        };
        // A draft is in the list only if it was asked for by name.
        levels.retain(|listed| !drafts.contains(&listed.path) || Some(listed) == level.as_ref());
        levels.extend(level.clone().filter(|level| !levels.contains(level)));
        if levels.is_empty() {
            return Err(Fault::new("every level is a draft; name one in scripts/levels/order.txt"));
        }
        let settings = Settings::load();
        let mut services = Services { audio: Audio::default(), settings, wake, announcements: Vec::new() };
        services.audio.order(Order::Volume(settings.volume));
        services.audio.order(Order::Pack(Files::new(pack.clone())));
        services.audio.order(Order::Music(None));
        let content = match levels.iter().position(|other| Some(other) == level.as_ref()) {
            Some(index) => {
                let progress = (show.is_none() && frames.is_none()).then(|| progress(&pack));
                let start = Start {
                    progress,
                    resumes: !fresh && record.is_none() && opening.is_empty(),
                    opening,
                    show,
                    has_intro: frames.is_none(),
                };
                Content::Level(index, Box::new(Session::open(levels[index].clone(), start, &mut services)))
            }
            None => Content::menu(&pack, &levels, &mut services),
        };
        Ok(Self {
            pack,
            levels,
            content,
            page: None,
            services,
            saved_settings: settings,
            record,
            verbose,
            had_dialog: false,
            is_quitting: false,
        })
    }

    fn session(&self) -> Option<&Session> {
        if let Content::Level(_, session) = &self.content { Some(session) } else { None }
    }

    /// The session, unless a page covers it.
    fn open_session(&mut self) -> Option<(&mut Session, &mut Services)> {
        match &mut self.content {
            Content::Level(_, session) if self.page.is_none() => Some((session, &mut self.services)),
            _ => None,
        }
    }

    pub fn context(&self) -> Context {
        let level = if let Content::Level(index, _) = self.content { Some(index) } else { None };
        Context {
            level,
            page: self.page,
            has_dialog: self.session().is_some_and(|session| session.has_dialog() || session.is_asking()),
        }
    }

    pub fn title(&self) -> String {
        self.session()
            .map_or("Tribar".into(), |session| format!("{} - Tribar", session.title().replace(char::is_control, " ")))
    }

    pub fn cursor(&self) -> CursorIcon {
        self.session().map_or(CursorIcon::Default, Session::cursor)
    }

    pub fn point(&mut self, pointing: Pointing) {
        self.open_session().into_iter().for_each(|(session, services)| session.point(pointing, services));
    }

    pub fn is_building(&self) -> bool {
        self.page.is_none() && self.session().is_some_and(Session::is_building)
    }

    pub fn command(&mut self, command: Command) {
        let settings = &mut self.services.settings;
        match (command, &mut self.content) {
            (Command::Quit, _) => self.is_quitting = true,
            (Command::FullScreen, _) => settings.full_screen ^= true,
            (Command::ReducedMotion, _) => settings.reduced_motion ^= true,
            (Command::Volume(volume), _) => {
                settings.volume = volume;
                self.services.audio.order(Order::Volume(volume));
            }
            (Command::Show(page), _) => {
                self.point(Pointing::Cancel);
                self.page = Some(page).filter(|page| self.page != Some(*page));
            }
            (Command::Back, _) if self.page.is_some() => {
                self.page = None;
                self.save();
            }
            (Command::Back, Content::Level(_, session)) if session.has_something_open() => {
                session.command(Command::Back, &mut self.services)
            }
            (Command::Back, _) => self.command(Command::Show(Page::Pause)),
            (Command::Open(index), _) => self.go_to(Some(index)),
            (Command::NextLevel, Content::Level(index, _)) => {
                let next = *index + 1;
                self.go_to(Some(next));
            }
            (Command::Levels, _) => self.go_to(None),
            (command, Content::Level(_, session)) if self.page.is_none() || command == Command::Restart => {
                self.page = None;
                session.command(command, &mut self.services);
            }
            _ => {}
        }
    }

    /// Opens a level, or else the menu.
    fn go_to(&mut self, index: Option<usize>) {
        self.leave().err().iter().for_each(complain_aloud);
        self.page = None;
        self.services.audio.order(Order::Music(None));
        self.content = match index.filter(|index| *index < self.levels.len()) {
            Some(index) => {
                let start = Start {
                    progress: Some(progress(&self.pack)),
                    resumes: true,
                    opening: Vec::new(),
                    show: None,
                    has_intro: true,
                };
                Content::Level(index, Box::new(Session::open(self.levels[index].clone(), start, &mut self.services)))
            }
            None => Content::menu(&self.pack, &self.levels, &mut self.services),
        };
    }

    pub fn save(&mut self) {
        if let Content::Level(_, session) = &mut self.content {
            session.save();
        }
        if std::mem::replace(&mut self.saved_settings, self.services.settings) != self.services.settings {
            self.services.settings.save().err().iter().for_each(complain_aloud);
        }
    }

    /// Saves, and writes the recording that the command line asked for.
    pub fn leave(&mut self) -> Result<(), Fault> {
        self.save();
        match (self.record.take(), &mut self.content) {
            (Some(path), Content::Level(_, session)) => session.record(Some(path)),
            _ => Ok(()),
        }
    }

    /// When to poll next, if at all.
    pub fn due(&self) -> Option<Instant> {
        self.session()?.due()
    }

    /// Sees to saves and to answers from other threads, and returns whether there is news to draw.
    pub fn poll(&mut self) -> bool {
        if let Content::Level(_, session) = &mut self.content { session.poll(&mut self.services) } else { false }
    }

    pub fn update(&mut self, size: Vec2, seconds: f32) {
        if let Content::Level(_, session) = &mut self.content {
            session.update(size, if self.page.is_some() { 0.0 } else { seconds }, &mut self.services);
            let had_dialog = std::mem::replace(&mut self.had_dialog, session.has_dialog());
            self.services.announcements.extend((self.had_dialog && !had_dialog).then(|| "dialog".to_owned()));
            self.is_quitting |= session.has_been_shown();
        }
    }

    pub fn is_moving(&self) -> bool {
        match &self.content {
            Content::Menu(menu) => menu.lacking_picture().is_some(),
            Content::Level(_, session) => self.page.is_none() && session.is_moving(),
        }
    }

    pub fn draw(&mut self, gpu: &Gpu, target: &Target, size: Vec2) -> Drawn {
        match &mut self.content {
            Content::Menu(menu) => menu.draw(gpu, target, size, &self.levels),
            Content::Level(_, session) => session.draw(gpu, target),
        }
    }

    pub fn lay_out(&mut self, ui: &mut Ui) {
        match &mut self.content {
            Content::Menu(menu) => menu.lay_out(ui),
            Content::Level(index, session) => session.lay_out(ui, *index + 1 < self.levels.len()),
        }
        match self.page {
            Some(Page::Pause) => pages::pause(ui, &self.services.settings, self.session().is_some()),
            Some(Page::Keys) => pages::keys(ui),
            None => {}
        }
    }

    /// Prints the news for `--verbose`, and returns whether there was any.
    pub fn announce(&mut self) -> bool {
        let news = std::mem::take(&mut self.services.announcements);
        news.iter().filter(|_| self.verbose).for_each(|line| super::say(line));
        !news.is_empty()
    }
}
