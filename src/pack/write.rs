//! Writing files so that no crash leaves half of one, and nobody's work is overwritten.

use std::io::Write;
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::fault::Fault;
use crate::limits;

pub fn io_fault(path: &Path, error: &std::io::Error) -> Fault {
    Fault::new(format!("{}: {error}", path.display()))
}

/// A hidden file beside `path` that holds the bytes.
fn draft(path: &Path, bytes: &[u8]) -> std::io::Result<NamedTempFile> {
    let folder = std::path::absolute(path)?.with_file_name("");
    let open = |path: &Path| std::fs::File::create_new(path);
    let mut draft = tempfile::Builder::new().make_in(folder, open)?;
    draft.write_all(bytes)?;
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_data()?;
    Ok(draft)
}

/// Where a path leads once its links are followed. No file need be there.
fn destination(path: &Path) -> std::io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..limits::NESTING {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = path.with_file_name(path.read_link()?);
    }
    Err(std::io::Error::other("this link leads round in a circle"))
}

/// Our own standard output or error, if the path is another name for it, as `/dev/stdout` is.
fn own_stream(path: &Path) -> Option<Box<dyn Write>> {
    let file = Handle::from_path(path).ok()?;
    if Handle::stdout().is_ok_and(|stream| stream == file) {
        Some(Box::new(std::io::stdout()))
    } else if Handle::stderr().is_ok_and(|stream| stream == file) {
        Some(Box::new(std::io::stderr()))
    } else {
        None
    }
}

/// Writes a file in one step, in place of any that is there, and the folders above it. A link, a pipe
/// or a device stays what it is, and the bytes go through it.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), Fault> {
    let write = || {
        if path.metadata().is_ok_and(|facts| !facts.is_file()) {
            return std::fs::File::options().write(true).open(path)?.write_all(bytes);
        }
        if let Some(mut stream) = own_stream(path) {
            return stream.write_all(bytes).and_then(|()| stream.flush());
        }
        let real = destination(path)?;
        real.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        draft(&real, bytes)?.persist(&real)?;
        Ok(())
    };
    write().map_err(|error| io_fault(path, &error))
}

/// Writes a file that does not exist yet, and the folders above it.
pub fn create(path: &Path, bytes: &[u8]) -> Result<(), Fault> {
    let done = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| draft(path, bytes));
    done.and_then(|draft| Ok(draft.persist_noclobber(path)?)).map(drop).map_err(|error| io_fault(path, &error))
}

/// Changes a file's text as it is on disk at this moment, and returns it before and after.
pub fn rewrite(path: &Path, change: impl FnOnce(&str) -> Result<String, Fault>) -> Result<[String; 2], Fault> {
    let path = &destination(path).map_err(|error| io_fault(path, &error))?;
    let read = || std::fs::read_to_string(path).map_err(|error| io_fault(path, &error));
    let refuse = |why: &str| Err(Fault::new(format!("{}: {why}", path.display())));
    let whole = read()?;
    let before = whole.trim_start_matches('\u{feff}');
    let after = change(before)?;
    if path.metadata().is_ok_and(|facts| facts.permissions().readonly()) {
        return refuse("the file is read-only");
    }
    let mark = &whole[..whole.len() - before.len()];
    let draft = draft(path, [mark, &after].concat().as_bytes()).map_err(|error| io_fault(path, &error))?;
    if read()? != whole {
        return refuse("the file was saved by another program just now; try again");
    }
    draft.persist(path).map_err(|error| io_fault(path, &error.error))?;
    Ok([before.to_owned(), after])
}
