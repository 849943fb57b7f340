//! Keeps a checkpoint's text safe on disk, and for one process at a time.
//!
//! A save writes and syncs a new file, renames it over the old one, and syncs the folder. So a kill, a power cut or a
//! full disk leaves either the old text or the new. The lock is on the file itself, and is taken on each new file
//! before the rename, so that there is no lock file to go stale.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::{CheckpointError, Warn};

/// Far more than any checkpoint holds. Anything longer is some other file, and is not read to its end.
const MOST_BYTES: u64 = 64 << 20;

pub(super) struct Store {
    /// As the user gave it, for messages.
    name: PathBuf,
    /// With links followed, so that a save replaces the file and not a link to it.
    path: PathBuf,
    locked: File,
}

/// A file's bytes, without locking it.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, CheckpointError> {
    require_plain_file(path)?;
    File::open(path).and_then(|file| read_all(&file)).map_err(|error| CheckpointError::Read(path.to_owned(), error))
}

fn read_all(file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(MOST_BYTES).read_to_end(&mut bytes).map(|_| bytes)
}

/// Refuses a folder, a device or a pipe, which must be neither waited on nor replaced.
fn require_plain_file(path: &Path) -> Result<(), CheckpointError> {
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => Err(CheckpointError::Unusable(
            path.to_owned(),
            "is not a plain file, so it cannot be a checkpoint".to_owned(),
        )),
        _ => Ok(()),
    }
}

impl Store {
    /// Locks the file, making an empty one if there is none, and returns its bytes.
    pub(super) fn open(name: &Path, warn: Warn<'_>) -> Result<(Self, Vec<u8>), CheckpointError> {
        require_plain_file(name)?;
        let unreadable = |error| CheckpointError::Read(name.to_owned(), error);
        loop {
            // NFS locks only files that are open for writing. A finished file may well be read-only.
            let file = File::options().read(true).write(true).create(true).truncate(false).open(name);
            let file =
                file.or_else(|error| File::open(name).map_err(|_| CheckpointError::Open(name.to_owned(), error)))?;
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => return Err(CheckpointError::InUse(name.to_owned())),
                Err(TryLockError::Error(error)) => {
                    warn(format!("cannot lock {} ({error}); make sure that no other count uses it", name.display()));
                }
            }
            // Between the open and the lock, the file's owner may have replaced it.
            if is_at(&file, name).map_err(unreadable)? {
                let (path, bytes) = (fs::canonicalize(name).map_err(unreadable)?, read_all(&file).map_err(unreadable)?);
                return Ok((Self { name: name.to_owned(), path, locked: file }, bytes));
            }
        }
    }

    pub(super) fn save(&mut self, text: &str) -> Result<(), CheckpointError> {
        // One fixed name, so that kills leave at most one stray file. It is hidden, so that `merge` passes it over.
        let mut draft_name = OsString::from(".");
        draft_name.extend([self.path.file_name().unwrap_or_default(), ".saving".as_ref()]);
        let draft = self.path.with_file_name(draft_name);
        self.replace_from(&draft, text).map_err(|error| {
            let _ = fs::remove_file(&draft);
            CheckpointError::Write(self.name.clone(), error)
        })
    }

    fn replace_from(&mut self, draft: &Path, text: &str) -> io::Result<()> {
        // A rename asks only the folder's leave, and would replace a file that is read-only.
        let permissions = self.locked.metadata()?.permissions();
        if permissions.readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        let _ = fs::remove_file(draft);
        let mut file = File::create_new(draft)?;
        // Where the file system has no locks, `open` has already warned. Some have no permissions either.
        let _ = file.try_lock();
        let _ = file.set_permissions(permissions);
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        fs::rename(draft, &self.path)?;
        self.locked = file;
        // Windows and some network file systems cannot sync a folder. At worst a crash then restores the older text.
        let _ = self.path.parent().map(|folder| File::open(folder)?.sync_all());
        Ok(())
    }
}

#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    let (open, named) = (file.metadata()?, fs::metadata(path)?);
    Ok((open.dev(), open.ino()) == (named.dev(), named.ino()))
}

#[cfg(not(unix))]
fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    let (open, named) = (file.metadata()?, fs::metadata(path)?);
    Ok((open.len(), open.modified()?) == (named.len(), named.modified()?))
}
