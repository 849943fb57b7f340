//! The log that outlives a freeze. Each line is synced before the work that it announces starts.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::report;
use crate::failure::{Failure, Outcome};
use crate::stress::Settings;

pub(super) struct Log {
    path: PathBuf,
    file: File,
}

impl Log {
    /// Opens the log, and writes its first line, so that any trouble shows before the load starts.
    pub(super) fn open(path: &Path, settings: &Settings) -> Outcome<Self> {
        let open = || {
            let mut file = File::options().append(true).create(true).open(path)?;
            if ends_mid_line(path) {
                file.write_all(b"\n")?;
            }
            // A new file's name is only safe once its folder is synced. Not every system can do that.
            let _ = path.canonicalize().ok().and_then(|path| File::open(path.parent()?).ok()?.sync_all().ok());
            Ok(file)
        };
        let mut log = Self { path: path.to_owned(), file: open().map_err(|error| Failure::writing(path, &error))? };
        log.write(&report::opening(settings)).map_err(Failure::system)?;
        Ok(log)
    }

    pub(super) fn write(&mut self, message: &str) -> io::Result<()> {
        let line = format!("{} {message}\n", humantime::format_rfc3339_millis(SystemTime::now()));
        let synced = self.file.write_all(line.as_bytes()).and_then(|()| match self.file.sync_data() {
            // A terminal or a pipe has nothing to sync.
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => Ok(()),
            other => other,
        });
        synced.map_err(|error| io::Error::new(error.kind(), format!("cannot write {}: {error}", self.path.display())))
    }
}

/// Whether an earlier run froze in the middle of a line.
fn ends_mid_line(path: &Path) -> bool {
    let last_byte = || -> io::Result<u8> {
        let (mut file, mut byte) = (File::open(path)?, [0]);
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut byte).map(|()| byte[0])
    };
    path.is_file() && last_byte().is_ok_and(|byte| byte != b'\n')
}
