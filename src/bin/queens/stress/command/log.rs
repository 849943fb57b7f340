//! The log that outlives a freeze. Each line is synced before the work that it announces starts.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::failure::{Failure, Outcome};
use crate::output::table::one_line;
use crate::stress::report::Verdict;

/// The log says what is running every few seconds, so only its end need be read.
const TAIL_BYTES: u64 = 1 << 20;

/// What a test can be doing. A line about it begins with its word, and anything after a semicolon is an aside.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Activity {
    Starting,
    Running,
    Resting,
    Retesting,
}

impl Activity {
    /// Logs are read back by these words, so they cannot change.
    fn word(self) -> &'static str {
        match self {
            Self::Starting => "Testing ",
            Self::Running => "running ",
            Self::Resting => "resting ",
            Self::Retesting => "retesting ",
        }
    }

    pub(super) fn line(self, details: impl std::fmt::Display) -> String {
        format!("{}{details}", self.word())
    }

    /// The activity and the details of such a line.
    fn of_line(line: &str) -> Option<(Self, &str)> {
        let all = [Self::Starting, Self::Running, Self::Resting, Self::Retesting];
        all.into_iter().find_map(|it| Some((it, line.strip_prefix(it.word())?.split(';').next()?)))
    }
}

/// A file of which every addition is on the disk before the program goes on.
pub(super) struct SyncedFile {
    path: PathBuf,
    file: File,
}

impl SyncedFile {
    pub(super) fn append_to(path: &Path) -> Outcome<Self> {
        let file = File::options().append(true).create(true).open(path);
        let file = file.map_err(|error| Failure::writing(path, &error))?;
        // A new file's name is only safe once its folder is synced. Not every system can do that.
        let _ = path.canonicalize().ok().and_then(|path| File::open(path.parent()?).ok()?.sync_all().ok());
        Ok(Self { path: path.to_owned(), file })
    }

    pub(super) fn add(&mut self, text: &str) -> io::Result<()> {
        let synced = self.file.write_all(text.as_bytes()).and_then(|()| match self.file.sync_data() {
            // A terminal or a pipe has nothing to sync.
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => Ok(()),
            other => other,
        });
        synced.map_err(|error| io::Error::new(error.kind(), format!("cannot write {}: {error}", self.path.display())))
    }
}

pub(super) struct Log(SyncedFile);

impl Log {
    pub(super) fn open(path: &Path) -> Outcome<Self> {
        let mut file = SyncedFile::append_to(path)?;
        // An earlier run may have frozen in the middle of a line.
        if tail(path).is_some_and(|text| !text.is_empty() && !text.ends_with('\n')) {
            file.add("\n").map_err(Failure::system)?;
        }
        Ok(Self(file))
    }

    pub(super) fn write(&mut self, message: &str) -> io::Result<()> {
        self.0.add(&format!("{} {message}\n", humantime::format_rfc3339_millis(SystemTime::now())))
    }
}

/// If the last run in this log never ended, a sentence that says what it was doing.
pub(super) fn unfinished_run(path: &Path) -> Option<String> {
    let text = tail(path)?;
    // The work that half a line announces had not begun.
    let (whole_lines, _) = text.rsplit_once('\n')?;
    let entries = whole_lines.lines().rev().filter_map(|line| line.split_once(' '));
    let entries = entries.filter(|(time, _)| humantime::parse_rfc3339(time).is_ok());
    let is_verdict =
        |line: &str| [Verdict::Pass, Verdict::NoPass, Verdict::Fail].iter().any(|it| line.starts_with(it.word()));
    let mut last_run = entries.take_while(|(_, line)| !is_verdict(line));
    let (time, (activity, details)) = last_run.find_map(|(time, line)| Some((time, Activity::of_line(line)?)))?;
    let doing = if activity == Activity::Starting { "starting to test " } else { activity.word() };
    Some(format!("the last run in this log never ended. At {time} it was {doing}{}", one_line(details)))
}

/// `None` unless it is an ordinary file, since reading a pipe or a terminal could wait for ever.
fn tail(path: &Path) -> Option<String> {
    let mut file = path.is_file().then(|| File::open(path))?.ok()?;
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TAIL_BYTES))).ok()?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
