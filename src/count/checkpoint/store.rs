//! Keeps a checkpoint's text safe on disk, and for one process at a time.
//!
//! A save replaces the whole file, as [`files`] describes. The lock is on the file itself, so that there is no lock file
//! to go stale.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::{CheckpointError, Warn};
use crate::machine::files;

/// Far more than any checkpoint holds. Anything longer is some other file, and is not read to its end.
pub(super) const MOST_BYTES: u64 = 64 << 20;

pub(super) struct Store {
    /// As the user gave it, for messages.
    name: PathBuf,
    /// With links followed, so that a save replaces the file and not a link to it.
    path: PathBuf,
    locked: File,
}

/// Up to `most` of a file's bytes, without locking it.
pub(super) fn read(path: &Path, most: u64) -> Result<Vec<u8>, CheckpointError> {
    require_plain_file(path)?;
    let bytes = File::open(path).and_then(|file| read_up_to(most, &file));
    bytes.map_err(|error| CheckpointError::Read(path.to_owned(), error))
}

/// The plain files in a folder, by name, except hidden ones.
pub(super) fn files_in(folder: &Path) -> Result<Vec<PathBuf>, CheckpointError> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = entries.map_err(|error| CheckpointError::Read(folder.to_owned(), error))?;
    let visible = entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files: Vec<_> = visible.map(fs::DirEntry::path).filter(|path| path.is_file()).collect();
    files.sort();
    Ok(files)
}

fn read_up_to(most: u64, file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(most).read_to_end(&mut bytes).map(|_| bytes)
}

/// Refuses a folder, a device or a pipe, which must be neither waited on nor replaced.
fn require_plain_file(path: &Path) -> Result<(), CheckpointError> {
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        let why = "is not a plain file, so it cannot be a checkpoint";
        return Err(CheckpointError::Unusable(path.to_owned(), why.to_owned()));
    }
    Ok(())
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
            let opened = file.try_clone().and_then(Handle::from_file).map_err(unreadable)?;
            if opened == Handle::from_path(name).map_err(unreadable)? {
                let path = fs::canonicalize(name).map_err(unreadable)?;
                let bytes = read_up_to(MOST_BYTES, &file).map_err(unreadable)?;
                return Ok((Self { name: name.to_owned(), path, locked: file }, bytes));
            }
        }
    }

    pub(super) fn save(&mut self, text: &str) -> Result<(), CheckpointError> {
        self.replace(text).map_err(|error| CheckpointError::Write(self.name.clone(), error))
    }

    fn replace(&mut self, text: &str) -> io::Result<()> {
        // A rename needs only the folder to be writable, so it would replace a file that is read-only.
        if self.locked.metadata()?.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        // The lock admits one writer, so the draft can have a fixed name, and kills leave at most one stray file.
        let mut name = OsString::from(".");
        name.extend([self.path.file_name().unwrap_or_default(), ".saving".as_ref()]);
        let _ = fs::remove_file(self.path.with_file_name(&name));
        let draft = files::draft(&self.path, tempfile::Builder::new().prefix(&name).rand_bytes(0), text.as_bytes())?;
        // Some file systems have no locks, which `open` has warned of.
        let _ = draft.as_file().try_lock();
        // Windows renames over no open file. So the old one is closed, and whoever opens it now makes this save fail.
        if cfg!(windows) {
            self.locked = draft.as_file().try_clone()?;
        }
        self.locked = files::put_in_place(draft, &self.path)?;
        Ok(())
    }
}

impl Drop for Store {
    /// A child that another thread is starting shares the open file for a moment, so closing it may not unlock it.
    fn drop(&mut self) {
        let _ = self.locked.unlock();
    }
}
