//! The log that outlives a freeze. Each line is synced before the work that it announces starts.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use super::background::SyncedFile;
use crate::failure::Outcome;
use crate::output::table::one_line;
use crate::stress::verdict::Grade;

/// The log says what is running every few seconds, so only its end need be read.
const TAIL_BYTES: u64 = 1 << 20;

// A line about what a test is doing begins with one of these words, and anything after a semicolon is an aside. Logs are
// read back by the words, so they cannot change.
pub(super) const STARTING: &str = "Testing";
pub(super) const RUNNING: &str = "running";
pub(super) const RESTING: &str = "resting";
pub(super) const RETESTING: &str = "retesting";

/// Opens a log. If its last run never ended, a sentence says what that was doing.
pub(super) fn open(path: &Path) -> Outcome<(SyncedFile, Option<String>)> {
    // Windows locks only a file that is open for reading, and then lets no other handle read it.
    let text = tail(path).unwrap_or_default();
    let mut log = SyncedFile::open(path, File::options().append(true).read(cfg!(windows)))?;
    // An earlier run may have frozen in the middle of a line.
    if !text.is_empty() && !text.ends_with('\n') {
        log.add("\n".to_owned());
    }
    Ok((log, unfinished_run(&text)))
}

fn unfinished_run(text: &str) -> Option<String> {
    // The work that half a line announces had not begun.
    let (whole_lines, _) = text.rsplit_once('\n')?;
    let entries = whole_lines.lines().rev().filter_map(|line| line.split_once(' '));
    let entries = entries.filter(|(time, _)| humantime::parse_rfc3339(time).is_ok());
    let is_verdict =
        |line: &str| [Grade::Pass, Grade::NoPass, Grade::Fail].iter().any(|it| line.starts_with(it.word()));
    let last_run = entries.take_while(|(_, line)| !is_verdict(line));
    let mut lines = last_run.filter_map(|(time, line)| Some((time, line.split(';').next()?.split_once(' ')?)));
    let (time, (word, details)) =
        lines.find(|(_, (word, _))| [STARTING, RUNNING, RESTING, RETESTING].contains(word))?;
    let doing = if word == STARTING { "starting to test" } else { word };
    Some(format!("the last run in this log never ended. At {time} it was {doing} {}", one_line(details)))
}

/// `None` unless it is an ordinary file, since reading a pipe or a terminal could wait for ever.
fn tail(path: &Path) -> Option<String> {
    let mut file = path.is_file().then(|| File::open(path))?.ok()?;
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TAIL_BYTES))).ok()?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
