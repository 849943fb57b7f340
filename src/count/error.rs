//! Why a count can fail.

use crate::{Counter, Engine, Simd};

/// Why a count gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is larger than the engine can count.
    #[error("n = {n} is too large: {} counts boards up to n = {limit}", counter_name(*engine, *limit))]
    #[non_exhaustive]
    TooLarge {
        /// The size that was asked for.
        n: usize,
        /// The engine that was asked for.
        engine: Engine,
        /// The largest size that it counts.
        limit: usize,
    },
    /// The request is only possible on an empty board.
    #[error("{0} needs an empty board")]
    NeedsEmptyBoard(&'static str),
    /// The engine has no plan of this version.
    #[error("the {engine} engine has no plan {version}: its newest is plan {newest}")]
    #[non_exhaustive]
    NoSuchPlan {
        /// The engine that would count.
        engine: Engine,
        /// The version that was asked for.
        version: u32,
        /// The engine's newest version.
        newest: u32,
    },
    /// A split or a use of symmetry was chosen together with an engine other than the backtracker.
    #[error("only the backtrack engine has a choice of split and symmetry, and the {0} engine was asked for")]
    BacktrackerOnly(Engine),
    /// The chosen split has too many subtrees.
    #[error(
        "splitting n = {n} after {rows} rows would place over {limit} queens before the count began: \
         split after fewer rows"
    )]
    #[non_exhaustive]
    SplitTooDeep {
        /// The size of the board.
        n: usize,
        /// The rows that were asked for.
        rows: usize,
        /// The most queens that a split may place.
        limit: u64,
    },
    /// The second count was to be by the same method as the first, so it would prove nothing.
    #[error("the {0} engine cannot verify its own count: choose another engine for one of the two counts")]
    VerifiesItself(Engine),
    /// The number of threads is zero, or above [`Counter::MAX_THREADS`].
    #[error("cannot count on {0} threads: choose from 1 to {max}", max = Counter::MAX_THREADS)]
    ThreadCount(usize),
    /// This CPU lacks the vector level.
    #[error("this CPU lacks the vector level {0}: choose from {levels}", levels = available_levels())]
    SimdUnavailable(Simd),
    /// The count would not fit in the memory that is free.
    #[error("this count needs about {} MiB, and {} MiB are free: {}", needed >> 20, free >> 20, remedy(*threads_that_fit))]
    #[non_exhaustive]
    OutOfMemory {
        /// The bytes that it would need.
        needed: u64,
        /// The bytes that are free.
        free: u64,
        /// The most threads with which it would fit; zero if none would.
        threads_that_fit: usize,
    },
    /// The system would not start the threads.
    #[error("the threads could not start ({0}): ask for fewer")]
    ThreadStart(String),
    /// The count was stopped through its [`Cancel`](crate::Cancel).
    #[error("the count was cancelled")]
    Cancelled,
    /// A self-check failed, so the count is wrong.
    #[error("wrong count: {0}. This is a hardware fault or a bug")]
    WrongCount(String),
}

fn counter_name(engine: Engine, limit: usize) -> String {
    match engine {
        Engine::Auto => "queens".to_owned(),
        _ if limit < engine.max_n() => format!("this plan of the {engine} engine"),
        _ => format!("the {engine} engine"),
    }
}

fn available_levels() -> String {
    Simd::available().iter().map(Simd::to_string).collect::<Vec<_>>().join(", ")
}

fn remedy(threads_that_fit: usize) -> String {
    match threads_that_fit {
        0 => "not even one thread would fit; free some memory, or use the backtrack engine".to_owned(),
        1 => "it would fit on 1 thread".to_owned(),
        threads => format!("it would fit on {threads} threads"),
    }
}
