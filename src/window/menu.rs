//! The title, with a card for each level.

use std::cell::RefCell;

use fyrox::resource::texture::TextureResource;
use glam::{UVec2, Vec2, vec2};

use super::command::{Command, Page};
use super::draw::backdrop::backdrop;
use super::draw::canvas::faded;
use super::draw::gpu::{Drawn, Gpu, Target};
use super::draw::viewer::Viewer;
use super::ui::{Align, Element, GOLD, Icon, PANEL, RED, Rows, Shape, Style, Ui, WHITE, stock};
use crate::game::{Game, Progress};
use crate::pack::{Name, Pack, PackFile};
use crate::scene::{Palette, Scenery};

const CARD: UVec2 = UVec2::new(400, 460);
/// The room round a card's picture: for its rim and, below, its title.
const CARD_MARGIN: Vec2 = vec2(16.0, 46.0);
/// A card keeps its picture while it is at most so many levels from the last one made.
const CARDS_KEPT: usize = 64;

struct Card {
    title: String,
    /// A level that does not load has none.
    picture: Option<TextureResource>,
}

pub struct Menu {
    cards: Vec<Option<Card>>,
    title: String,
    byline: String,
    won: Vec<bool>,
    /// How many of the levels can be opened.
    open: usize,
    /// The level to go on with.
    next: usize,
    /// The levels whose cards were last laid out.
    visible: Vec<usize>,
}

impl Menu {
    pub fn new(pack: &Pack, levels: &[PackFile], progress: Option<&Progress>) -> Self {
        let won: Vec<_> = levels.iter().map(|level| progress.is_some_and(|p| p.is_won(level.name()))).collect();
        let latest = progress.and_then(|progress| progress.latest(levels.iter().map(PackFile::name)));
        let manifest = pack.manifest().unwrap_or_default();
        let open = won.iter().position(|won| !won).filter(|_| manifest.locked).map_or(levels.len(), |first| first + 1);
        let folder = pack.location().and_then(|path| path.file_stem()).map(|name| name.to_string_lossy().into_owned());
        let byline = match (&manifest.title, manifest.author) {
            (_, Some(Name(author))) => format!("by {author}"),
            (Some(_), None) => "a Tribar pack".into(),
            (None, None) => folder.unwrap_or("what looks joined is joined".into()),
        };
        let title = manifest.title.map_or("Tribar".into(), |Name(title)| title).to_uppercase();
        let next = levels.iter().position(|level| Some(level.name()) == latest).or(won.iter().position(|won| !won));
        Self {
            cards: levels.iter().map(|_| None).collect(),
            won,
            title,
            byline,
            open,
            next: next.unwrap_or(0).min(open.saturating_sub(1)),
            visible: Vec::new(),
        }
    }

    /// The first level in sight that has no picture yet.
    pub fn lacking_picture(&self) -> Option<usize> {
        self.visible.iter().copied().find(|level| *level < self.open && self.cards[*level].is_none())
    }

    /// Draws the sky, and makes one more level's picture.
    pub fn draw(&mut self, gpu: &Gpu, target: &Target, size: Vec2, levels: &[PackFile]) -> Drawn {
        if let Some(index) = self.lacking_picture() {
            let mut card = Card { title: levels[index].name().replace('_', " "), picture: None };
            if let Ok(game) = Game::open(&levels[index]) {
                let (sim, picture) = (game.sim(), gpu.offscreen(CARD)?);
                Viewer::new(&sim, CARD.as_vec2()).draw(gpu, &picture, &sim)?;
                card = Card { title: sim.world().title.clone().unwrap_or(card.title), picture: picture.texture };
            }
            self.cards[index] = Some(card);
            for (_, far_away) in
                self.cards.iter_mut().enumerate().filter(|(other, _)| other.abs_diff(index) > CARDS_KEPT)
            {
                *far_away = None;
            }
        }
        let sky = Scenery { palette: Palette::named("dusk")?, ..Scenery::default() };
        target.clear(sky.palette.sky[0]);
        gpu.paint(target, &backdrop(&sky, &sky.palette, None, size, Vec2::ZERO), size)
    }

    pub fn lay_out(&mut self, ui: &mut Ui) {
        let (middle, head) = (ui.size.x / 2.0, (ui.size.y * 0.2).clamp(92.0, 150.0));
        // A long title has smaller letters, so that it fits.
        let (letters, room) = (self.title.chars().count().max(6) as f32, ui.size.x - 230.0);
        let size = (room / letters / 0.87).clamp(16.0, 48.0);
        let width = (0.87 * size * letters).min(room);
        let byline = Element::label(&self.byline, Style::new(15.0, faded(WHITE, 0.75)).centred()).width(width);
        let name = Element::label(&self.title, Style::new(size, WHITE).centred().spaced()).width(width);
        let emblem = Element::shape(Shape::Icon(Icon::Tribar, GOLD)).size(Vec2::splat(72.0));
        let title = Element::row(28.0, [emblem, Element::column(-4.0, [name, byline])]);
        ui.pin(title.named("title"), vec2(middle, head * 0.52), Vec2::splat(0.5));

        let label = if self.won.contains(&true) || self.next > 0 { "Continue" } else { "Play" };
        let play = stock::button(label, 42.0, true, Command::Open(self.next)).width(200.0);
        ui.pin(play, vec2(middle, ui.size.y - 42.0), Vec2::splat(0.5));
        let room = vec2(ui.size.x - 80.0, ui.size.y - head - 82.0);
        let cards = self.cards(ui, room);
        ui.pin(cards, vec2(middle, head + 6.0 + room.y / 2.0), Vec2::splat(0.5));
        ui.pin(
            stock::icon_button(Icon::Menu, "Settings (Esc)", Command::Show(Page::Pause)),
            Vec2::splat(36.0),
            Vec2::splat(0.5),
        );
    }

    /// As large as they fit in a room. If there are too many, the next row peeps in, to show that they scroll.
    fn cards(&mut self, ui: &Ui, room: Vec2) -> Element {
        let (count, fitting) =
            (self.cards.len().max(1), (room / vec2(165.0, 215.0)).as_uvec2().clamp(UVec2::ONE, UVec2::new(6, 3)));
        let rows = count.div_ceil(fitting.x as usize);
        let columns = count.div_ceil(rows);
        let rows_seen = (rows as f32).min(fitting.y as f32 + 0.3);
        let shrink =
            ((room / vec2(columns as f32, rows_seen) - CARD_MARGIN) / CARD.as_vec2()).min_element().clamp(0.1, 0.6);
        let picture = (CARD.as_vec2() * shrink).floor();
        let visible = RefCell::new(Vec::new());
        let row = |row: usize| {
            let levels = row * columns..((row + 1) * columns).min(self.cards.len());
            visible.borrow_mut().extend(levels.clone());
            Element::row(0.0, levels.map(|level| self.card(level, picture)))
        };
        let rows =
            Rows { count: rows, height: picture.y + CARD_MARGIN.y, most: room.y, chosen: Some(self.next / columns) };
        let list = ui.list("levels", rows, row);
        self.visible = visible.into_inner();
        list
    }

    fn card(&self, level: usize, size: Vec2) -> Element {
        if level >= self.open {
            let number = Element::label(&(level + 1).to_string(), Style::new(28.0, faded(WHITE, 0.45)).centred());
            let ground = Element::shape(Shape::Rounded(6.0, faded(PANEL, 0.45))).size(size + vec2(4.0, 32.0));
            return ground.named(&format!("locked level {}", level + 1)).child(number).margin([6.0, 6.0, 6.0, 8.0]);
        }
        let rimmed = |color, rim| Element::shape(Shape::Rimmed { radius: 3.0, color, rim, rim_color: color });
        let ground = Element::shape(Shape::Rounded(6.0, faded(PANEL, 0.8))).when_lit(rimmed(GOLD, 3.0));
        let mut picture = Element::stack().size(size);
        let mut title = String::new();
        if let Some(card) = &self.cards[level] {
            let cross = || Element::shape(Shape::Icon(Icon::Cross, RED)).size(Vec2::splat(36.0));
            picture = picture
                .child(card.picture.clone().map_or_else(cross, |picture| Element::shape(Shape::Target(picture))));
            title.clone_from(&card.title);
        }
        if self.won[level] {
            let tick = Element::shape(Shape::Icon(Icon::Tick, GOLD)).margin([5.0; 4]);
            let badge = Element::shape(Shape::Rounded(13.0, PANEL)).size(Vec2::splat(26.0)).child(tick);
            picture = picture.child(badge.margin([5.0; 4]).align(Align::End, Align::Start));
        }
        let words = |text: &str| {
            let label = |color| Element::label(text, Style::new(14.0, color)).height(28.0);
            label(WHITE).when_lit(label(PANEL))
        };
        // The number stands apart, or a title that runs from the right would take it along.
        let caption = Element::row(7.0, [words(&(level + 1).to_string()), words(&title).max_width(size.x - 36.0)]);
        let content = Element::column(0.0, [picture, caption.align(Align::Middle, Align::Fill)]).margin([2.0; 4]);
        Element::button(&format!("level {}", level + 1), Command::Open(level), ground.child(content))
            .margin([6.0, 6.0, 6.0, 8.0])
    }
}
