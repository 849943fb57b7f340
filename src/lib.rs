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
//!
//! The library never prints or exits, and never sets up rayon's global pool.

pub mod board;
mod cancel;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod count;
pub mod draw;
mod error;
mod machine;
mod simd;
pub mod solve;
#[cfg(feature = "cli")]
mod units;

pub use board::{Board, Square};
pub use cancel::Cancel;
pub use count::{Count, Counter, Engine, Progress, Unique};
pub use error::Error;
pub use simd::Simd;

/// The number of solutions of the `n` × `n` board, counted by the fastest engine on every usable CPU.
///
/// # Errors
/// [`Error::TooLarge`] beyond n = 32. See [`Counter::run`] for the rest.
pub fn count(n: usize) -> Result<u128, Error> {
    Counter::new(n).run().map(|count| count.solutions)
}
