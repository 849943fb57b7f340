//! The file that a picture goes to. It is replaced in one step, so a failed or interrupted run leaves the old one.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::cli::failure::{Failure, Outcome};
use crate::draw::Picture;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Svg,
    Png,
    Gif,
}

/// A path whose extension names a format.
#[derive(Clone)]
pub(super) struct Output {
    path: PathBuf,
    pub(super) format: Format,
}

impl Output {
    pub(super) fn new(path: PathBuf) -> Result<Self, &'static str> {
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Format::Svg,
            Some("png") => Format::Png,
            Some("gif") => Format::Gif,
            _ => return Err("the name chooses the format: end it in .svg or .png, or in .gif for `queens draw`"),
        };
        Ok(Self { path, format })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Fails now if saving would. It leaves nothing behind, so Ctrl-C during long work has nothing to tidy.
    pub(super) fn check(&self) -> Outcome {
        let outcome = if self.is_stream() { Ok(()) } else { draft(&self.target()).map(drop) };
        outcome.map_err(|error| Failure::writing(&self.path, &error))
    }

    pub(super) fn save_picture(&self, picture: &Picture) -> Outcome {
        self.save(&if self.format == Format::Svg { picture.to_svg().into_bytes() } else { picture.to_png() })
    }

    pub(super) fn save(&self, bytes: &[u8]) -> Outcome {
        let outcome = if self.is_stream() { fs::write(&self.path, bytes) } else { replace(&self.target(), bytes) };
        outcome.map_err(|error| Failure::writing(&self.path, &error))
    }

    /// A pipe or a device is written to, never replaced.
    fn is_stream(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|found| !found.is_file() && !found.is_dir())
    }

    /// A symbolic link is written through.
    fn target(&self) -> PathBuf {
        fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone())
    }
}

fn replace(target: &Path, bytes: &[u8]) -> io::Result<()> {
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
