//! Output files. Each is replaced in one step, so a failed or interrupted run leaves the old one.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;

use crate::failure::{Failure, Outcome};

/// Fails now if [`replace`] would. It leaves nothing behind, so Ctrl-C during long work has nothing to tidy.
pub(crate) fn check_writable(path: &Path) -> Outcome {
    let try_draft = |path: &Path| tempfile::tempfile_in(path.with_file_name(".")).map(drop);
    let outcome = match fs::metadata(path) {
        // Opening a pipe would wait for its reader, and closing it would end the reader's input.
        Ok(found) if !found.is_file() && !found.is_dir() => Ok(()),
        Ok(_) => File::options().write(true).open(path).and_then(|_| try_draft(&fs::canonicalize(path)?)),
        Err(error) if error.kind() == ErrorKind::NotFound => try_draft(path),
        Err(error) => Err(error),
    };
    outcome.map_err(|error| Failure::writing(path, &error))
}

pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Outcome {
    queens::replace_file(path, bytes).map_err(|error| Failure::writing(path, &error))
}
