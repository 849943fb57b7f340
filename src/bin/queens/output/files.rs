//! Output files. Each is replaced in one step, so a failed or interrupted run leaves the old one.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::{Failure, Outcome};

/// Fails now if [`replace`] would. It leaves nothing behind, so Ctrl-C during long work has nothing to tidy.
pub(crate) fn check_writable(path: &Path) -> Outcome {
    let outcome = if is_stream(path) { Ok(()) } else { draft(&target(path)).map(drop) };
    outcome.map_err(|error| Failure::writing(path, &error))
}

pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Outcome {
    let outcome = if is_stream(path) { fs::write(path, bytes) } else { replace_file(&target(path), bytes) };
    outcome.map_err(|error| Failure::writing(path, &error))
}

/// A pipe or a device is written to, never replaced.
fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// A symbolic link to a file is written through.
fn target(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

fn replace_file(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = draft(target)?;
    draft.as_file_mut().write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(target).map(drop).map_err(|failed| failed.error)
}

/// An empty file beside the target, with the target's permissions, or with those of any new file.
fn draft(target: &Path) -> io::Result<NamedTempFile> {
    // A rename asks only the folder's leave, and would replace a file that is read-only.
    let existing = match OpenOptions::new().write(true).open(target) {
        Ok(file) => Some(file.metadata()?.permissions()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Left to itself, tempfile makes a file that only its owner can read.
    let draft = tempfile::Builder::new().prefix(".queens-").make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = existing {
        draft.as_file().set_permissions(permissions)?;
    }
    Ok(draft)
}
