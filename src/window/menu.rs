//! The title with its levels, the pause page, and the page of keys.

use fyrox::graphics::gpu_texture::GpuTexture;
use glam::{UVec2, Vec2, vec2};

use super::command::{Command, KEYS, Page};
use super::draw::backdrop::backdrop;
use super::draw::canvas::{Area, faded};
use super::draw::gpu::{Drawn, Gpu, Target};
use super::draw::viewer::Viewer;
use super::settings::Settings;
use super::ui::{GOLD, Icon, PANEL, RED, ROW, Rows, Style, Ui, WHITE};
use crate::game::{Game, Progress};
use crate::pack::PackFile;
use crate::scene::{Palette, Scene};

const CARD: UVec2 = UVec2::new(400, 460);

struct Card {
    title: String,
    /// A level that does not load has none.
    picture: Option<GpuTexture>,
}

pub struct Menu {
    cards: Vec<Option<Card>>,
    won: Vec<bool>,
    /// The level to go on with.
    next: usize,
    pub page: isize,
    /// The levels on the page, as it was last laid out.
    visible: std::ops::Range<usize>,
}

impl Menu {
    pub fn new(levels: &[PackFile], progress: Option<&Progress>) -> Self {
        let won: Vec<_> = levels.iter().map(|level| progress.is_some_and(|p| p.is_won(level.name()))).collect();
        let latest = progress.and_then(|progress| progress.latest(levels.iter().map(PackFile::name)));
        let next = levels.iter().position(|level| Some(level.name()) == latest).or(won.iter().position(|won| !won));
        Self { cards: levels.iter().map(|_| None).collect(), won, next: next.unwrap_or(0), page: 0, visible: 0..0 }
    }

    /// The first level on the page that has no picture yet.
    pub fn undeveloped(&self) -> Option<usize> {
        self.visible.clone().find(|level| self.cards[*level].is_none())
    }

    /// Draws the sky, and makes one more level's picture.
    pub fn draw(&mut self, gpu: &Gpu, target: &Target, size: Vec2, levels: &[PackFile]) -> Drawn {
        if let Some(index) = self.undeveloped() {
            let mut card = Card { title: levels[index].name().replace('_', " "), picture: None };
            if let Ok(game) = Game::open(&levels[index]) {
                let (sim, picture) = (game.sim(), gpu.offscreen(CARD)?);
                Viewer::new(&sim, CARD.as_vec2()).draw(gpu, &picture, &sim)?;
                card = Card { title: sim.world().title.clone().unwrap_or(card.title), picture: picture.texture };
            }
            self.cards[index] = Some(card);
        }
        let mut sky = Scene::default();
        sky.palette = Palette::named("dusk")?;
        target.clear(sky.palette.sky[0]);
        gpu.paint(target, &backdrop(&sky, size, Vec2::ZERO), size, None)
    }

    pub fn lay_out(&mut self, ui: &mut Ui, pack_name: Option<&str>) {
        let (middle, head) = (ui.size.x / 2.0, (ui.size.y * 0.2).min(150.0));
        Icon::Tribar.draw(&mut ui.canvas, vec2(middle - 150.0, head * 0.5), 36.0, GOLD);
        ui.text("TRIBAR", vec2(middle + 40.0, head * 0.45), Style::new(48.0, WHITE).stately());
        let byline = crate::fault::shorten(pack_name.unwrap_or("what looks joined is joined"), 60);
        ui.text(&byline, vec2(middle + 40.0, head * 0.45 + 42.0), Style::new(15.0, faded(WHITE, 0.75)).centred());

        let label = if self.won.contains(&true) || self.next > 0 { "Continue" } else { "Play" };
        ui.button(
            Area::around(vec2(middle, ui.size.y - 42.0), vec2(200.0, 42.0)),
            label,
            true,
            Command::Open(self.next),
        );
        let room = Area { min: vec2(60.0, head + 6.0), max: ui.size - vec2(60.0, 76.0) };
        let fitting = (room.size() / vec2(165.0, 215.0)).max(Vec2::ONE).as_uvec2().min(UVec2::new(6, 3));
        let rows = (self.cards.len() as u32).div_ceil(fitting.x).clamp(1, fitting.y);
        let grid = UVec2::new((self.cards.len() as u32).div_ceil(rows).clamp(1, fitting.x), rows);
        let per_page = grid.element_product() as usize;
        let pages = self.cards.len().div_ceil(per_page).max(1) as isize;
        self.page = self.page.rem_euclid(pages);
        self.visible = self.page as usize * per_page..self.cards.len().min((self.page as usize + 1) * per_page);
        let shrink = ((room.size() / grid.as_vec2() - vec2(16.0, 46.0)) / CARD.as_vec2()).min_element().clamp(0.1, 0.6);
        let pitch = CARD.as_vec2() * shrink + vec2(16.0, 46.0);
        for (level, slot) in self.visible.clone().zip(0..) {
            let place = UVec2::new(slot % grid.x, slot / grid.x).as_vec2() - grid.as_vec2() / 2.0;
            self.card(ui, level, Area::new(room.centre() + place * pitch + 8.0, CARD.as_vec2() * shrink));
        }
        if pages > 1 {
            ui.icon_button(vec2(30.0, room.centre().y), Icon::Before, "Earlier levels", Command::Leaf(-1));
            ui.icon_button(vec2(ui.size.x - 30.0, room.centre().y), Icon::After, "More levels", Command::Leaf(1));
        }
        ui.icon_button(vec2(36.0, 36.0), Icon::Menu, "Settings (Esc)", Command::Show(Page::Pause));
    }

    fn card(&self, ui: &mut Ui, level: usize, area: Area) {
        let whole = Area { max: area.max + Vec2::Y * 28.0, ..area };
        let is_near = ui.hot(whole, Some(Command::Open(level)));
        ui.canvas.rounded(
            whole.grown(if is_near { 5.0 } else { 2.0 }),
            6.0,
            if is_near { GOLD } else { faded(PANEL, 0.8) },
        );
        let Some(card) = &self.cards[level] else { return };
        match &card.picture {
            Some(picture) => ui.canvas.picture(area, picture),
            None => Icon::Cross.draw(&mut ui.canvas, area.centre(), 18.0, RED),
        }
        let style = Style::new(14.0, if is_near { PANEL } else { WHITE }).centred();
        for line in ui.wrap(&format!("{}  {}", level + 1, card.title), area.size().x - 8.0, 1, style) {
            ui.text(&line, vec2(area.centre().x, area.max.y + 15.0), style);
        }
        if self.won[level] {
            let corner = vec2(area.max.x - 18.0, area.min.y + 18.0);
            ui.canvas.disc(corner, 13.0, PANEL);
            Icon::Tick.draw(&mut ui.canvas, corner, 8.0, GOLD);
        }
    }
}

pub fn pause_page(ui: &mut Ui, settings: &Settings, is_playing: bool) {
    let in_level = [("Restart", Command::Restart), ("Levels", Command::Levels)];
    let buttons: Vec<_> =
        in_level.into_iter().filter(|_| is_playing).chain([("Keys", Command::Show(Page::Keys))]).collect();
    let area = Area::around(ui.size / 2.0, vec2(300.0, 90.0 + (ROW + 6.0) * (5 + buttons.len()) as f32));
    ui.curtain();
    ui.panel(area);
    let mut rows = Rows(area.grown(-22.0));
    ui.text(
        if is_playing { "PAUSED" } else { "SETTINGS" },
        rows.take(44.0).centre(),
        Style::new(22.0, WHITE).stately(),
    );
    ui.button(rows.take(ROW), if is_playing { "Resume" } else { "Back" }, true, Command::Back);
    for (label, command) in buttons {
        ui.button(rows.take(ROW), label, false, command);
    }
    let row = rows.take(ROW);
    ui.text("Volume", vec2(row.min.x + 4.0, row.centre().y), Style::new(16.0, WHITE));
    ui.slider(Area { min: row.min + Vec2::X * 84.0, max: row.max - Vec2::X * 10.0 }, Command::Volume(settings.volume));
    let switch = |label: &str, is_on: bool| format!("{label}: {}", if is_on { "on" } else { "off" });
    ui.button(rows.take(ROW), &switch("Full screen", settings.full_screen), false, Command::FullScreen);
    ui.button(rows.take(ROW), &switch("Reduced motion", settings.reduced_motion), false, Command::ReducedMotion);
    ui.button(rows.take(ROW), "Quit", false, Command::Quit);
}

pub fn keys_page(ui: &mut Ui) {
    let area = Area::around(ui.size / 2.0, vec2(700.0, 440.0));
    ui.curtain();
    ui.panel(area);
    for ((heading, keys), x) in KEYS.into_iter().zip([170.0, 470.0]) {
        let top = area.min + vec2(x, 40.0);
        ui.text(heading, top, Style::new(20.0, WHITE));
        for ((key, meaning), row) in keys.iter().zip(1..) {
            let at = top + Vec2::Y * (10.0 + 28.0 * row as f32);
            ui.text(key, at - Vec2::X * 14.0, Style { align: 1.0, ..Style::new(15.0, GOLD) });
            ui.text(meaning, at, Style::new(15.0, WHITE));
        }
    }
    ui.button(Area::around(vec2(area.centre().x, area.max.y - 36.0), vec2(160.0, ROW)), "Back", true, Command::Back);
}
