//! Replaces a file so that a kill, a power cut or a full disk leaves either the old contents or the new.
//!
//! The new contents go into a *draft* beside the file, which is synced and then renamed over it. Where that cannot be
//! done, the old file stays as it is, because writing into it could leave half of it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::{Builder, NamedTempFile};

/// Writes a file as [`fs::write`] does, but in one step, so that a crash or a full disk leaves the old contents whole.
///
/// An existing file keeps its permissions, and a symbolic link to it is followed. A pipe or a device is simply written
/// to.
///
/// # Errors
/// The file cannot be written, or cannot be replaced in one step: its folder is not writable, or it is a bind mount.
pub fn replace_file(path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
    let path = path.as_ref();
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return fs::write(path, bytes);
    }
    // Opening it refuses a read-only file, which a rename would replace.
    let path = match File::options().write(true).open(path) {
        Ok(_) => fs::canonicalize(path)?,
        Err(error) if error.kind() == ErrorKind::NotFound => path.to_owned(),
        Err(error) => return Err(error),
    };
    put_in_place(draft(&path, &Builder::new(), bytes)?, &path).map(drop)
}

/// A synced draft for the file at `path`, with that file's permissions. `naming` chooses the draft's name.
pub(crate) fn draft(path: &Path, naming: &Builder<'_, '_>, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut draft = naming.make_in(path.with_file_name("."), |name| File::create_new(name))?;
    if let Ok(old) = fs::metadata(path) {
        // Some file systems have no permissions.
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    draft.as_file_mut().write_all(bytes)?;
    sync_file(draft.as_file())?;
    Ok(draft)
}

/// Renames a draft to `path`, and returns it, still open.
pub(crate) fn put_in_place(draft: NamedTempFile, path: &Path) -> io::Result<File> {
    let file = draft.persist(path).map_err(|refusal| {
        let reason =
            format!("it cannot be replaced in one step ({}); if it is mounted, mount its folder", refusal.error);
        io::Error::new(refusal.error.kind(), reason)
    })?;
    // Windows and some network file systems cannot sync a folder. At worst a crash restores the old file.
    let _ = File::open(path.with_file_name(".")).and_then(|folder| folder.sync_all());
    Ok(file)
}

/// Waits until the file is on the disk, if its file system can tell. Some network and FUSE file systems cannot,
/// and a terminal or a pipe has nothing to wait for. Unlike [`File::sync_all`], this takes neither for an error.
///
/// # Errors
/// What was written to the file could not be stored.
pub fn sync_file(file: &File) -> io::Result<()> {
    match file.metadata()?.is_file().then(|| file.sync_all()) {
        Some(Err(error)) if !matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput) => Err(error),
        _ => Ok(()),
    }
}
