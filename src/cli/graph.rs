//! `tribar graph`, and the `--set` that it shares with `shot`.

use std::fmt::Write;

use serde::Serialize;

use super::arguments::{Graph, Posed, Tweaks};
use super::{Exit, Failure, Status, find_level, terminal, wrong_call};
use crate::game::Game;
use crate::graph::{LinkKind, Seam};
use crate::maps::FxHashSet;
use crate::pack::PackFile;
use crate::scene::NodeId;
use crate::sim::{Choice, Sim};

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct End<'a> {
    cell: [i32; 3],
    up: &'static str,
    part: Option<&'a str>,
}

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct Link<'a> {
    a: End<'a>,
    b: End<'a>,
    kind: &'static str,
    one_way: bool,
}

#[derive(Serialize)]
struct Listing<'a> {
    links: Vec<Link<'a>>,
}

fn find_setting(sim: &mut Sim, setting: &str) -> Result<(usize, usize), String> {
    let (name, word) = setting.split_once('=').map_or((setting, None), |(name, word)| (name, Some(word.trim())));
    let control = sim.world().scene.find_in(sim.state().room, &sim.world().controls, name.trim())?;
    let (positions, world) = (sim.values_of(control), sim.world());
    let values: Vec<_> = positions.iter().map(|position| world.controls[control].value(*position)).collect();
    let fits = |value: &Choice| match (value, word) {
        (Choice::Number(number), Some(word)) => word.parse() == Ok(*number),
        (_, Some(word)) => world.describe(value) == word,
        (_, None) => values.len() == 1,
    };
    let known: Vec<_> = values.iter().take(16).map(|value| world.describe(value)).collect();
    let why = || format!("expected {}=VALUE, with one of {}", name.trim(), known.join(", "));
    Ok((control, positions[values.iter().position(fits).ok_or_else(why)?]))
}

/// Loads a level with some of its tweaks changed, which are then its first moves.
pub(super) fn tweaked(level: &PackFile, tweaks: &Tweaks) -> Result<Game, Failure> {
    let mut game = Game::open(level)?;
    for (name, value) in &tweaks.values {
        // Only the last load's prints are about the level that was asked for.
        terminal::relay(&mut game, true)?;
        game.tweak(name, *value).map_err(|why| wrong_call(format!("--tweak: {why}")))?;
    }
    Ok(game)
}

/// Loads a level, goes to its room, sets its controls, and lets it come to rest.
pub(super) fn pose(posed: &Posed, silent: bool) -> Result<Game, Failure> {
    let mut game = tweaked(&find_level(&posed.level)?, &posed.tweaks)?;
    if let Some(room) = &posed.room {
        game.jump_to_room(room).map_err(|why| wrong_call(format!("--room: {why}")))?;
    }
    game.rest();
    terminal::relay(&mut game, silent)?;
    for setting in &posed.set {
        let found = find_setting(&mut game.query(), setting);
        let (control, value) = found.map_err(|why| wrong_call(format!("--set {setting}: {why}")))?;
        game.force(control, value)?;
        game.rest();
        terminal::relay(&mut game, silent)?;
    }
    Ok(game)
}

pub(super) fn run(arguments: &Graph) -> Exit {
    let game = pose(&arguments.posed, arguments.json)?;
    let sim = game.sim();
    let graph = sim.settled_graph();
    // Walls that nobody can get to are not drawn as joined, so their illusions are not listed.
    let mended = std::cell::LazyCell::new(|| {
        let seams = graph.layout().seams(&graph.layout().walked_walls(sim.named_nodes()));
        seams.iter().flat_map(|Seam { blocks: [a, b], .. }| [(*a, *b), (*b, *a)]).collect::<FxHashSet<_>>()
    });
    let is_shown = |(node, link, _): &(NodeId, crate::graph::Link, bool)| {
        link.kind != LinkKind::Illusion || mended.contains(&(node.block(), link.to.block()))
    };
    let end = |node| {
        let (block, up) = graph.layout().face(node);
        let (scene, part) = (graph.layout().scene(), block.part as usize);
        let name = if sim.has_part_here(part) { scene.written_name(part) } else { scene.parts.name(part) };
        let part = Some(name).filter(|name| !name.is_empty());
        End { cell: block.cell.to_array(), up: up.name(), part }
    };
    let link = |(node, link, one_way): (_, crate::graph::Link, bool)| {
        let (a, b) = (end(node), end(link.to));
        let (a, b) = if one_way || a < b { (a, b) } else { (b, a) };
        Link { a, b, kind: link.kind.name(), one_way }
    };
    let mut links: Vec<_> = graph.all_links().filter(is_shown).map(link).collect();
    links.sort_unstable();
    if arguments.json {
        terminal::say_json(&Listing { links });
        return Ok(Status::Success);
    }
    let words =
        |end: &End| format!("{:?} {}{}", end.cell, end.up, end.part.map(|p| format!(" of {p}")).unwrap_or_default());
    let mut text = String::new();
    for Link { a, b, kind, one_way } in &links {
        let _ = writeln!(text, "{kind:<8} {} {} {}", words(a), if *one_way { "->" } else { "<->" }, words(b));
    }
    terminal::say(text + &crate::fault::counted(links.len(), "link"));
    Ok(Status::Success)
}
