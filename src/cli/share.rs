//! `tribar pack`.

use std::path::PathBuf;

use super::arguments::{Budget, Check, Share, Test};
use super::{Exit, Failure, Status, check, find_pack, terminal, test, wrong_call};
use crate::fault::{Fault, counted};
use crate::limits;
use crate::pack::{self, Pack, Zipped};

pub(super) fn run(arguments: &Share) -> Exit {
    let found = arguments.folder.as_deref().map(find_pack).transpose()?.or_else(Pack::current);
    let Some(Pack::Folder(root)) = found else {
        return Err(wrong_call("this is no pack: expected a folder with scripts/levels/".to_owned()));
    };
    let usual = || PathBuf::from(root.file_name().unwrap_or("pack".as_ref())).with_added_extension("zip");
    let output = arguments.output.clone().unwrap_or_else(usual);
    if !Pack::is_at(&output) || output.is_dir() {
        return Err(wrong_call(format!("{} must be a file whose name ends in .zip", output.display())));
    }
    if output.exists() && !arguments.force {
        return Err(wrong_call(format!("{} exists already; add --force to replace it", output.display())));
    }
    let zipped = Zipped::of(&root)?;
    prove(&zipped.pack)?;
    pack::replace(&output, &zipped.bytes)?;
    terminal::say(format!("wrote {} with {}", output.display(), counted(zipped.file_count, "file")));
    Ok(Status::Success)
}

/// Checks and tests a zipped pack, and says how to go on if it has faults.
fn prove(pack: &Pack) -> Result<(), Failure> {
    let budget = Budget { max_states: limits::SOLVER_STATES as u32 };
    let quietly =
        Check { tweaks: Default::default(), paths: Vec::new(), json: false, strict: false, quiet: true, budget };
    let mut advice = String::new();
    // A level too large for the solver can still be shared.
    if check::run_levels(&check::levels_of(pack)?, &quietly)? == Status::AtFault {
        advice += "\n  Mend the levels and sounds named above. If `tribar check` passes on the folder, they need a file \
                   that a zip does not take, or spell its name in another letter case.";
    }
    let scenarios = pack.scenarios()?;
    if !scenarios.is_empty() && test::run_files(&scenarios, &Test::default())?.0 == Status::AtFault {
        advice += "\n  Watch a failing scenario with `tribar test FILE --show`. Then mend it or its level; or, if it is \
                   out of date, delete it or move it out of tests/scenarios/.";
    }
    if advice.is_empty() {
        return Ok(());
    }
    Err(Fault::new(format!("the pack has faults, so nothing was written{advice}")).into())
}
