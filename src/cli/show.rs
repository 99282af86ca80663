//! `tribar play` and `tribar shot`: the commands that need a display.

use std::path::Path;

use super::arguments::{Play, Shot};
use super::check::levels_of;
use super::{
    Exit, Failure, Status, find_level, find_pack, graph, means_pack, must_be_new, solve, terminal, usual_pack,
    wrong_call,
};
use crate::fault::Fault;
use crate::game::{Game, Move};
use crate::limits;
use crate::pack::{self, Pack, PackFile};
use crate::verify::scenario;
use crate::verify::solver::{Effort, Solver, Verdict};
use crate::window::{self, Launch};

fn launch(pack: Pack, level: Option<PackFile>) -> Launch {
    Launch {
        pack,
        level,
        size: [1280, 720],
        fresh: false,
        opening: Vec::new(),
        record: None,
        show: None,
        frames: None,
        verbose: false,
        reports_widgets: false,
    }
}

pub(super) fn play(arguments: Play) -> Exit {
    let Play { what, record, fresh, room, tweaks, size, frames, verbose, widgets } = arguments;
    must_be_new(record.as_ref())?;
    let launch = match what {
        Some(word) if !means_pack(&word) => find_level(&word).map(|level| launch(level.pack.clone(), Some(level)))?,
        other => {
            let pack = other.map_or_else(|| Ok(usual_pack()), |word| find_pack(&word))?;
            let drafts = pack.levels_and_drafts()?.1;
            let mut levels = levels_of(&pack)?;
            levels.retain(|level| !drafts.contains(&level.path));
            // A menu of one level would only be in the way.
            let only = levels.first().cloned().filter(|_| levels.len() == 1 || record.is_some());
            launch(pack, only)
        }
    };
    let mut opening: Vec<_> = tweaks.values.into_iter().map(|(name, value)| Move::Tweak(name, value)).collect();
    opening.extend(room.map(Move::Jump));
    if !opening.is_empty() {
        let level = launch
            .level
            .as_ref()
            .ok_or_else(|| wrong_call("--room and --tweak need a level, not a pack of several".to_owned()))?;
        let mut game = Game::open(level)?;
        opening.iter().try_for_each(|first| game.play(first)).map_err(wrong_call)?;
    }
    window::play(Launch {
        opening,
        size: size.unwrap_or(launch.size),
        fresh,
        record,
        frames,
        verbose,
        reports_widgets: widgets,
        ..launch
    })?;
    Ok(Status::Success)
}

pub(super) fn playback(level: &PackFile, moves: &[Move], speed: f64) -> Exit {
    window::play(Launch { show: Some((moves.to_vec(), speed)), ..launch(level.pack.clone(), Some(level.clone())) })?;
    Ok(Status::Success)
}

fn moves_to_animate(arguments: &Shot, game: &Game) -> Result<Vec<Move>, Failure> {
    let Some(filter) = &arguments.scenario else {
        let solution = Solver::new(game.blueprint(), Effort { thorough: false, ..Effort::default() })?.solve();
        return match solution.verdict {
            Verdict::Solved(moves) => Ok(moves),
            Verdict::Unsolvable => Err(Fault::new(solve::summary(&solution)).into()),
            Verdict::Unknown(_) => Err(Failure(Status::Unknown, Fault::new(solve::summary(&solution)))),
        };
    };
    let outcomes =
        game.level().pack.scenarios()?.into_iter().flat_map(|file| scenario::run_file(&file, filter).outcomes);
    let found = outcomes.filter_map(|outcome| outcome.play).find(|(level, _)| level == game.level());
    found
        .map(|(_, moves)| moves)
        .ok_or_else(|| wrong_call(format!("no scenario of {} has `{filter}` in its name", game.level().name())))
}

/// The level at each value of a control.
fn stops(arguments: &Shot, name: &str, game: &Game) -> Result<Vec<Game>, Failure> {
    let control = game.sim().world().controls.find(name).map_err(wrong_call)?;
    let values = game.query().values_of(control);
    limits::at_most(values.len(), limits::SHEET_PICTURES, "pictures on a sheet").map_err(wrong_call)?;
    let posed = |value| {
        let mut game = graph::pose(&arguments.posed, true)?;
        game.force(control, value)?;
        game.rest();
        terminal::relay(&mut game, true)?;
        Ok(game)
    };
    values.into_iter().map(posed).collect()
}

pub(super) fn shot(arguments: &Shot) -> Exit {
    let is_animation = arguments.solution || arguments.scenario.is_some();
    let (output, extension): (&Path, _) = (&arguments.output, if is_animation { "gif" } else { "png" });
    if !output.extension().is_some_and(|given| given.eq_ignore_ascii_case(extension)) {
        return Err(wrong_call(format!("{} must have a name that ends in .{extension}", output.display())));
    }
    let game = graph::pose(&arguments.posed, false)?;
    let bytes = match &arguments.sheet {
        Some(control) => window::contact_sheet(&stops(arguments, control, &game)?, arguments.size)?,
        None if is_animation => {
            window::animation(game.blueprint().game(None)?, &moves_to_animate(arguments, &game)?, arguments.size)?
        }
        None => window::contact_sheet(&[game], arguments.size)?,
    };
    pack::replace(output, &bytes)?;
    Ok(Status::Success)
}
