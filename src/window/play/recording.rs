//! Writing the play so far to a file, as a scenario.

use std::path::PathBuf;

use crate::fault::Fault;
use crate::game::{Game, scenario_text};
use crate::pack::{self, Pack};
use crate::window::settings::data_folder;

/// Writes it to `path`, or else to a new file among the pack's scenarios.
pub fn record(game: &Game, path: Option<PathBuf>) -> Result<String, Fault> {
    let (name, replayable) = (game.level().name(), game.replayable_moves());
    let text = scenario_text(
        &format!("a recording of {name}"),
        name,
        replayable.as_deref().unwrap_or(game.moves()),
        &game.expectations(),
    );
    let write_in = |folder: PathBuf| {
        let mut paths = (1..).map(|number| folder.join(format!("{name}_recording_{number}.lua")));
        let path = paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        pack::create(&path, text.as_bytes()).map(|()| path)
    };
    let written = match (path, &game.level().pack) {
        (Some(path), _) => Some(pack::create(&path, text.as_bytes()).map(|()| path)),
        // One that would fail is kept out of the pack's tests.
        _ if replayable.is_none() => None,
        (None, Pack::Folder(root)) => Some(write_in(root.join("tests/scenarios"))),
        (None, Pack::Lone(folder)) => Some(write_in(folder.clone())),
        (None, _) => None,
    };
    // Where it cannot go, it is still not lost.
    let path = written.and_then(Result::ok).map_or_else(|| write_in(data_folder()?.join("recordings")), Ok)?;
    let caveat = replayable.map_or("; since the edit it no longer replays, so restart and play it again", |_| "");
    Ok(format!("recorded to {}{caveat}", path.display()))
}
