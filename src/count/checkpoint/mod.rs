//! Long counts: saved as they go, shared among machines, and summed at the end.
//!
//! - A [`Checkpoint`] is a count that is saved in a file. Opening the same file again resumes it.
//! - A [`Shard`] is one of several even shares of a count. Each is counted into a checkpoint of its own.
//! - A [`Merger`] reads the shards' files, proves that they cover the count exactly once, and sums them.
//!
//! `docs/long-runs.md` describes the file format.
//!
//! # A long run, from start to merge
//!
//! ```
//! use std::time::Duration;
//!
//! use queens::Counter;
//! use queens::checkpoint::{Checkpoint, Merger, Shard};
//!
//! # let temporary = tempfile::tempdir()?;
//! # let folder = temporary.path();
//! let counter = Counter::new(12);
//! let warn = |message| eprintln!("warning: {message}");
//!
//! // Find out how long it will take, to choose the number of shards.
//! let estimate = counter.estimate(Duration::from_millis(100))?;
//! println!("about {:.3} s on one thread", estimate.core_seconds);
//!
//! // Each shard could run on another machine. If one is stopped or killed, these same lines resume it.
//! for number in 1..=3 {
//!     let path = folder.join(format!("{number}.ckpt"));
//!     Checkpoint::open(path, &counter, Shard::new(number, 3)?, warn)?.run(Duration::from_secs(30))?;
//! }
//!
//! // Gather the files, count a tenth of their work again as a spot check, and sum them.
//! let merger = Merger::read([folder], warn)?;
//! assert!(merger.missing().is_empty());
//! merger.recheck(0.1)?;
//! assert_eq!(merger.total()?.solutions, 14_200);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # A verified count
//!
//! The file holds the second count too, so a verification resumes as the first count does. If the two come out
//! differently, the file never gives a count again, whether or not a verification is asked for.
//!
//! ```
//! use std::time::Duration;
//!
//! use queens::checkpoint::{Checkpoint, Shard};
//! use queens::{Counter, Engine};
//!
//! # let temporary = tempfile::tempdir()?;
//! # let path = temporary.path().join("q10.ckpt");
//! let counter = Counter::new(10).verify_with(Engine::Auto);
//! let checkpoint = Checkpoint::open(path, &counter, Shard::WHOLE, |message| eprintln!("{message}"))?;
//! let count = checkpoint.run(Duration::from_secs(30))?.expect("the whole count has a result");
//! assert_eq!(count.verified_by.map(|second| second.solutions), Some(724));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// - `shard` deals a plan's units into shares, and `ledger` tracks which of a share's units are done.
// - `format` turns ledgers into text and back, and `store` keeps that text safe on disk.
// - `part` is one count in a file, and `precedent` finds the file whose engine and plan a count goes on with.
// - `run` counts with a checkpoint, and `merge` audits and sums finished ones.

mod format;
mod ledger;
mod merge;
mod part;
mod precedent;
mod run;
mod shard;
mod store;
#[cfg(test)]
mod tests;

use std::io;
use std::path::PathBuf;

pub use self::merge::{Merger, Recheck};
pub use self::run::Checkpoint;
pub use self::shard::{InvalidShard, Shard};
use crate::{Count, Error};

/// Hears of trouble that the work can go on from.
type Warn<'a> = &'a dyn Fn(String);

/// Why a checkpoint could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// The count itself failed.
    #[error(transparent)]
    Count(#[from] Error),
    /// The file could not be read.
    #[error("cannot read {}: {}", .0.display(), .1)]
    Read(PathBuf, io::Error),
    /// The file could not be saved.
    #[error("cannot save {}: {}. Whatever it held before is intact", .0.display(), .1)]
    Write(PathBuf, io::Error),
    /// The file could not be opened or made.
    #[error("cannot open {}: {}. Its folder must exist, and be writable", .0.display(), .1)]
    Open(PathBuf, io::Error),
    /// Another count holds the file.
    #[error("{} is in use by another count; wait for that one, or name another file", .0.display())]
    InUse(PathBuf),
    /// The file is not what was asked for, and has been left alone. The text goes on from the file's name.
    #[error("{} {}", .0.display(), .1)]
    Unusable(PathBuf, String),
    /// Two computations of the same units differ.
    #[error("{0}. One of them is wrong: count that shard again into a new file")]
    Disagreement(String),
    /// The count is finished, but its file could not be saved.
    #[error("{cause}")]
    #[non_exhaustive]
    Unsaved {
        /// The result. It lacks [`Count::verified_by`] if the failure stopped its verification.
        count: Box<Count>,
        /// Why the save failed.
        cause: Box<CheckpointError>,
    },
    /// None of these paths is a checkpoint, or a folder that holds one.
    #[error("{} holds no checkpoint", list_of(.0))]
    NoCheckpoint(Vec<PathBuf>),
    /// Two files of one count follow different versions of its plan. Each path comes with its version.
    #[error(
        "{} follows plan {}, but {} follows plan {}, and shards of different plans cannot be summed",
        .0[0].0.display(), .0[0].1, .0[1].0.display(), .0[1].1
    )]
    MixedPlans([(PathBuf, u32); 2]),
    /// The shards with these numbers are missing or unfinished.
    #[error("there is no total yet, because {} of the shards are missing or unfinished", .0.len())]
    Incomplete(Vec<usize>),
}

fn list_of(paths: &[PathBuf]) -> String {
    match paths {
        [path] => path.display().to_string(),
        _ => format!("the list of {} paths", paths.len()),
    }
}
