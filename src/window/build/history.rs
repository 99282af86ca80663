//! Writing build mode's edits into the scene's file or the script, and undoing them: each edit goes into the text
//! that is on disk at that moment, so that nothing saved meanwhile in an editor is lost.

use std::path::PathBuf;
use std::sync::Arc;

use super::Change;
use crate::editor;
use crate::fault::Fault;
use crate::game::{Blueprint, Game};
use crate::pack;
use crate::scene::edit::{self, Edit};
use crate::script::Tweak;

/// How much text the steps of undo may hold together.
const UNDO_BYTES: usize = 64 << 20;

/// A file, with its text before and after a step.
type Step = (PathBuf, [String; 2]);

#[derive(Default)]
pub struct History {
    past: Vec<Step>,
    future: Vec<Step>,
}

/// The first scene file of the present room that is the pack's own, or why there is none.
pub(super) fn editable_scene(game: &Game) -> Result<Arc<pack::Source>, &'static str> {
    let source = game.script().scenes(game.sim().state().room).into_iter().find(|source| source.disk.is_some());
    source.ok_or(match game.level().pack {
        pack::Pack::Zip(_) => "build mode cannot write into a zip; unzip the pack, and play its folder",
        _ if game.sim().world().scene.has_rooms() => {
            "build mode edits a scene file, and this room loads none of the pack's; give it a `scene.load`"
        }
        _ => "build mode needs a scene file of the pack's own; `tribar new` makes one, or copies a built-in level",
    })
}

/// Why edits are not made, in terms of what they would have done. `fault` is why the level would not load.
fn refusal(edits: &[Edit], fault: &Fault) -> Fault {
    let lost_mark = edits.iter().find_map(|edit| match edit {
        Edit::RemoveMark(name)
            if [format!("`{name}`"), format!("/{name}`")].iter().any(|it| fault.message.contains(it)) =>
        {
            Some(name)
        }
        _ => None,
    });
    Fault::new(match (lost_mark, fault.sites.first()) {
        (Some(name), _) => format!("move the mark “{name}” first, with the Mark tool: the script needs it"),
        (None, Some(site)) => format!("not done, since {site} needs that as it is: {}", fault.message),
        (None, None) => format!("not done: {}", fault.message),
    })
}

impl History {
    /// Refuses a change after which the level would not load.
    pub fn write(&mut self, game: &Game, change: &Change) -> Result<(), Fault> {
        match change {
            Change::Scene(edits) => {
                let source = editable_scene(game).map_err(Fault::new)?;
                self.rewrite(game, &source, |text| edit::apply(text, edits), |fault| refusal(edits, fault))
            }
            Change::Script(written) => {
                let source = game.script().source();
                let clash = |_| "not done: those lines of the script have just been edited".to_owned();
                let merged = |now: &str| diffy::merge(&source.text, now, written).map_err(clash);
                self.rewrite(game, source, merged, |fault| Fault::new(format!("not done: {}", fault.message)))
            }
        }
    }

    /// Writes a tweak's value into the script that declares it.
    pub fn write_tweak(&mut self, game: &Game, tweak: &Tweak) -> Result<(), Fault> {
        let source = tweak.place.as_ref().map_or(game.script().source(), |place| &place.source);
        self.rewrite(game, source, |text| editor::with_tweak(text, tweak), Fault::clone)
    }

    fn rewrite(
        &mut self,
        game: &Game,
        source: &pack::Source,
        change: impl FnOnce(&str) -> Result<String, String>,
        refusal: impl FnOnce(&Fault) -> Fault,
    ) -> Result<(), Fault> {
        let path = source.disk.clone();
        let path = path.ok_or_else(|| Fault::new("this level is not in a folder; copy it with `tribar new`"))?;
        let texts = pack::rewrite(&path, |text| {
            let edited = change(text)?;
            let mut trial: Blueprint = game.blueprint().clone();
            trial.files.substitute(&path, &edited);
            trial.stage().map(|_| edited).map_err(|fault| refusal(&fault))
        })?;
        self.future.clear();
        self.past.extend((texts[0] != texts[1]).then_some((path, texts)));
        while self.past.len() > 1 && self.past.iter().map(|(_, texts)| 2 * texts[1].len()).sum::<usize>() > UNDO_BYTES {
            self.past.remove(0);
        }
        Ok(())
    }

    /// Undoes or redoes a step, round whatever else has changed in the file.
    pub fn travel(&mut self, back: bool) -> Result<(), Fault> {
        let (from, to) = if back { (&mut self.past, &mut self.future) } else { (&mut self.future, &mut self.past) };
        let (path, texts) =
            from.last().ok_or_else(|| Fault::new(if back { "nothing to undo" } else { "nothing to redo" }))?;
        let (left, wanted) = (&texts[usize::from(back)], &texts[usize::from(!back)]);
        let clash = |_| Fault::new("not done: those lines have been edited in the file since");
        pack::rewrite(path, |now| diffy::merge(left, now, wanted).map_err(clash))?;
        to.extend(from.pop());
        Ok(())
    }
}
