//! Counts that outlive a crash and outgrow a machine. `docs/long-runs.md` describes the file format.
//!
//! A [`Checkpoint`] counts a board or one [`Shard`] of it, and a [`Merger`] audits and sums finished ones.

// - `shard` deals a plan's units into shares, and `ledger` tracks which of a share's units are done.
// - `format` turns a ledger into text and back, and `store` keeps that text safe on disk.
// - `run` counts with a checkpoint, and `merge` audits and sums finished ones.

mod format;
mod ledger;
mod merge;
mod run;
mod shard;
mod store;
#[cfg(test)]
mod tests;

use std::io;
use std::path::PathBuf;

pub use self::merge::Merger;
pub use self::run::Checkpoint;
pub use self::shard::Shard;
use crate::Error;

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
}
