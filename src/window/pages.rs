//! The pages that cover a level or the menu: the pause page, and the page of keys.

use glam::Vec2;

use super::command::{Command, KEYS, Page};
use super::settings::Settings;
use super::ui::{Element, GOLD, ROW, Style, Ui, WHITE, stock};

fn show(ui: &mut Ui, name: &str, width: f32, rows: Vec<Element>) {
    let content = Element::scroll(&format!("{name} rows"), Element::column(6.0, rows).margin([2.0; 4]));
    let panel = stock::panel(name, 20.0, content).width(width.min(ui.size.x - 20.0)).max_height(ui.size.y - 20.0);
    ui.curtain();
    ui.pin(panel, ui.size / 2.0, Vec2::splat(0.5));
}

pub fn pause(ui: &mut Ui, settings: &Settings, is_playing: bool) {
    let button = |label: &str, command| stock::button(label, ROW, false, command);
    let switch = |name: &str, is_on: bool, command| {
        button(&format!("{name}: {}", if is_on { "on" } else { "off" }), command).named(name)
    };
    let heading = if is_playing { "PAUSED" } else { "SETTINGS" };
    let mut rows = vec![
        Element::label(heading, Style::new(22.0, WHITE).centred().spaced()).height(44.0),
        stock::button(if is_playing { "Resume" } else { "Back" }, ROW, true, Command::Back),
    ];
    if is_playing {
        rows.extend([button("Restart", Command::Restart), button("Levels", Command::Levels)]);
    }
    let volume = stock::slider("Volume", Command::Volume(settings.volume)).grows();
    rows.extend([
        button("Keys", Command::Show(Page::Keys)),
        Element::row(10.0, [Element::label("Volume", Style::new(16.0, WHITE)).margin([4.0, 0.0, 0.0, 0.0]), volume])
            .height(ROW),
        switch("Full screen", settings.full_screen, Command::FullScreen),
        switch("Reduced motion", settings.reduced_motion, Command::ReducedMotion),
        button("Quit", Command::Quit),
    ]);
    show(ui, "pause", 300.0, rows);
}

pub fn keys(ui: &mut Ui) {
    let line = |key: &str, meaning: &str, style: Style| {
        let key = Element::label(key, Style::new(15.0, GOLD).right()).width(130.0);
        Element::row(14.0, [key, Element::label(meaning, style).width(176.0)]).height(style.size + 13.0)
    };
    let group = |(heading, keys): (&str, &[(&str, &str)])| {
        let lines = keys.iter().map(|(key, meaning)| line(key, meaning, Style::new(15.0, WHITE)));
        Element::column(0.0, [line("", heading, Style::new(20.0, WHITE))].into_iter().chain(lines))
            .margin([0.0, 0.0, 0.0, 10.0])
    };
    let back = stock::button("Back", ROW, true, Command::Back).width(160.0);
    show(ui, "keys", 700.0, vec![Element::wrap(KEYS.map(group)), back]);
}
