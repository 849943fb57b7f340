//! Counts, solves and draws the N-Queens problem.
//!
//! ```
//! assert_eq!(queens::count(8)?, 92);
//! # Ok::<(), queens::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | count solutions | [`count()`] |
//! | choose threads or an engine, follow progress, cancel, count completions | [`Counter`] |
//! | forecast a count, or verify it by a second method | [`Counter::estimate`], [`Counter::verify_with`] |
//! | see how the work is spread, or vary how it is cut up | [`Counter::stats`], [`Counter::split_rows`], [`Counter::symmetry`] |
//! | stop and resume a count, or share it among machines | [`checkpoint`], which shows a long run from start to merge |
//! | build, read, check and print positions | [`Board`] and the rest of [`board`] |
//! | find one solution or completion, or go through them all | [`solve`] |
//! | make SVG, PNG and GIF pictures | [`draw`] |
//!
//! The library never prints or exits, and never sets up rayon's global pool.
//!
//! The default features build the `queens` program too. With `default-features = false` there is only the library, and
//! the feature `raster` adds PNG and GIF to it.

// Kernels index their small fixed arrays. An iterator that is not inlined would take its loop out of vector code.
#![allow(clippy::needless_range_loop)]

mod attacks;
pub mod board;
mod cancel;
mod count;
pub mod draw;
mod machine;
mod names;
mod published;
mod simd;
pub mod solve;

pub use board::{Board, Square};
pub use cancel::Cancel;
pub use count::{
    Count, Counter, Engine, Error, Estimate, Exercise, Progress, Reduction, Settings, Stats, Unique, Verification,
    checkpoint,
};
pub use machine::files::{replace_file, sync_file};
pub use machine::{cpu_quota, usable_cpus};
pub use names::UnknownName;
pub use published::{solutions as published_solutions, unconfirmed_solutions};
pub use simd::Simd;

/// The number of solutions of the `n` × `n` board, counted by the fastest engine on every usable CPU.
///
/// # Errors
/// [`Error::TooLarge`] beyond n = 32. See [`Counter::run`] for the rest.
pub fn count(n: usize) -> Result<u128, Error> {
    Counter::new(n).run().map(|count| count.solutions)
}
