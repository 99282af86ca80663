//! `tribar pack`.

use std::path::PathBuf;

use super::arguments::{Budget, Check, Share, Test};
use super::{Exit, Status, check, find_pack, terminal, test, wrong_call};
use crate::fault::{Fault, counted};
use crate::limits;
use crate::pack::{self, Pack};

pub(super) fn run(arguments: &Share) -> Exit {
    let found = arguments.folder.as_deref().map(find_pack).transpose()?.or_else(Pack::current);
    let Some(ref pack @ Pack::Folder(ref root)) = found else {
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
    let (paths, budget) = (vec![root.clone()], Budget { max_states: limits::SOLVER_STATES as u32 });
    let checked = check::run(&Check { paths: paths.clone(), json: false, strict: false, quiet: true, budget })?;
    let tested =
        if pack.scenarios().is_empty() { Status::Success } else { test::run(&Test { paths, ..Test::default() })? };
    // A level too large for the solver can still be shared.
    if [checked, tested].contains(&Status::AtFault) {
        return Err(Fault::new("the pack has faults, so nothing was written").into());
    }
    let (bytes, files) = pack::zip_of(pack)?;
    pack::replace(&output, &bytes)?;
    terminal::say(format!("wrote {} with {}", output.display(), counted(files.len(), "file")));
    Ok(Status::Success)
}
