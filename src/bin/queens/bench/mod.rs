//! Benchmark tables that are hard to doubt. `docs/benchmarks.md` gives the method.
//!
//! - [`schedule`] decides what to time, with [`forecast`] to say how long each row would take.
//! - [`measure`] times it, in this process or through [`process`], and checks every count.
//! - The [`record`] holds every raw time. [`statistics`], [`tables`], [`plots`] and [`baseline`] all work from it alone.

pub(crate) mod baseline;
mod command;
mod forecast;
pub(crate) mod measure;
pub(crate) mod plots;
mod process;
pub(crate) mod record;
pub(crate) mod schedule;
mod statistics;
pub(crate) mod tables;
#[cfg(test)]
mod tests;
pub(crate) mod warnings;

use queens::Error;

pub(crate) use self::command::Args;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BenchError {
    #[error(transparent)]
    Count(#[from] Error),
    #[error("`{command}` does not start ({reason}); give --against a command that runs in a shell")]
    DoesNotStart { command: String, reason: String },
    #[error("`{command}` {problem}")]
    WrongAnswer { command: String, problem: String },
}
