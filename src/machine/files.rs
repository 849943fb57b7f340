//! Replaces a file so that a kill, a power cut or a full disk leaves either the old contents or the new.
//!
//! The new contents go into a *draft* beside the file, which is synced and then renamed over it.
//!
//! Some files can be written but not replaced: one that is bind-mounted into a container, one in a folder that is not
//! writable, and on Windows one that is open, unless the file system has POSIX renames as NTFS does. Such a file is
//! rewritten in place. A crash can then cut it short, but it never holds a mixture of the old and the new.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

/// Writes a file as [`fs::write`] does, but in one step, so that a crash or a full disk leaves the old contents whole.
///
/// An existing file keeps its permissions, and a symbolic link to it is followed. A pipe or a device is simply written
/// to. A file that the system will not rename over, such as a bind mount, is rewritten in place.
///
/// # Errors
/// The file cannot be written.
pub fn replace_file(path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
    let path = path.as_ref();
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return fs::write(path, bytes);
    }
    let suffix = format!("{:08x}", fastrand::u32(..));
    // Opening it also refuses a read-only file, which a rename would replace.
    match File::options().read(true).write(true).open(path) {
        Ok(old) => replace(&fs::canonicalize(path)?, Some(&old), &suffix, bytes).map(drop),
        Err(error) if error.kind() == ErrorKind::NotFound => replace(path, None, &suffix, bytes).map(drop),
        Err(error) => Err(error),
    }
}

/// Replaces the file at `path`, which has no symbolic link as its last part. `old` is that file, if it exists, and is
/// open for reading and writing.
///
/// The draft is named `.NAME.SUFFIX`. Writers that can run at the same time must use different suffixes.
///
/// Returns the new file, which was locked before it took the name, or `None` if `old` was rewritten in place.
pub(crate) fn replace(path: &Path, old: Option<&File>, suffix: &str, bytes: &[u8]) -> io::Result<Option<File>> {
    let mut draft_name = OsString::from(".");
    draft_name.extend([path.file_name().unwrap_or_default(), ".".as_ref(), suffix.as_ref()]);
    let draft_path = path.with_file_name(draft_name);

    let obstacle = match write_draft(&draft_path, old, bytes) {
        Ok(draft) => match fs::rename(&draft_path, path) {
            Ok(()) => {
                // Windows and some network file systems cannot sync a folder. At worst a crash restores the old file.
                let _ = path.parent().map(|folder| File::open(folder)?.sync_all());
                return Ok(Some(draft));
            }
            Err(error) => error,
        },
        Err(error) if is_name_refused(&error) => error,
        // A disk that is too full or too broken for the draft is no place to overwrite the only copy.
        Err(error) => {
            let _ = fs::remove_file(&draft_path);
            return Err(error);
        }
    };
    let _ = fs::remove_file(&draft_path);
    let Some(old) = old else { return Err(obstacle) };
    rewrite(old, bytes).map(|()| None).map_err(|error| {
        io::Error::new(error.kind(), format!("it can be neither replaced ({obstacle}) nor rewritten ({error})"))
    })
}

fn is_name_refused(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem | ErrorKind::InvalidFilename)
}

fn write_draft(path: &Path, old: Option<&File>, bytes: &[u8]) -> io::Result<File> {
    // A writer that was killed may have left one.
    let _ = fs::remove_file(path);
    let mut draft = File::create_new(path)?;
    // Some file systems have no locks, or no permissions.
    let _ = draft.try_lock();
    if let Some(old) = old {
        let _ = draft.set_permissions(old.metadata()?.permissions());
    }
    draft.write_all(bytes)?;
    sync_file(&draft)?;
    Ok(draft)
}

/// Rewrites a file from the first byte that differs. At every moment it holds a beginning of the old or the new bytes.
fn rewrite(mut file: &File, new: &[u8]) -> io::Result<()> {
    let mut old = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut old)?;
    let common = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let mut write_ending = |ending: &[u8]| {
        file.set_len(common as u64)?;
        sync_file(file)?;
        file.seek(SeekFrom::Start(common as u64))?;
        file.write_all(ending)?;
        sync_file(file)
    };
    // If the disk is full, the old ending should still fit where it was.
    write_ending(&new[common..]).inspect_err(|_| _ = write_ending(&old[common..]))
}

/// Waits until the file is on the disk, if its file system can tell. Some network and FUSE file systems cannot,
/// and a terminal or a pipe has nothing to wait for. Unlike [`File::sync_all`], this takes neither for an error.
///
/// # Errors
/// What was written to the file could not be stored.
pub fn sync_file(file: &File) -> io::Result<()> {
    #[cfg(unix)]
    const CANNOT_SYNC: &[i32] = &[libc::ENOTSUP, libc::EOPNOTSUPP, libc::EINVAL, libc::ENOSYS];
    /// These are Windows' `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
    #[cfg(not(unix))]
    const CANNOT_SYNC: &[i32] = &[1, 50];
    match file.sync_all() {
        Err(error) if error.raw_os_error().is_some_and(|code| CANNOT_SYNC.contains(&code)) => Ok(()),
        outcome => outcome,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_rewritten_with_longer_shorter_and_unrelated_bytes() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for text in ["head\none\n", "head\none\ntwo\n", "head\nboth\n", "head\nboth\n", "other", ""] {
            rewrite(file.as_file(), text.as_bytes()).unwrap();
            assert_eq!(fs::read_to_string(file.path()).unwrap(), text);
        }
    }
}
