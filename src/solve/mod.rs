//! Finding solutions and completions, on boards of any size: one with [`Solver`], or all with [`Solutions`].
//! [`Listing`] writes them all out, on several threads.
//!
//! ```
//! use queens::Board;
//! use queens::solve::{Solutions, Solver};
//!
//! let start = Board::from_columns([Some(1), None, None, None])?;
//! assert_eq!(Solver::new(&start).run()?, Some(Board::from_columns([1, 3, 0, 2])?));
//! assert_eq!(Solutions::new(&Board::new(8)?).count(), 92);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A *completion* of a board is a solution that keeps its queens and avoids its blocked squares. A board whose queens
//! attack each other has none. The boards that come back hold queens only: blocked squares are not carried over.

mod batch;
mod construct;
mod dealer;
mod listing;
mod remainder;
mod scout;
mod search;
mod solutions;
mod solver;
mod walk;

pub use self::construct::Staircases;
pub use self::listing::Listing;
pub use self::solutions::Solutions;
pub use self::solver::{SolveError, Solver, Stats};
#[cfg(feature = "raster")]
pub(crate) use self::walk::{Step, steps};
use crate::Board;
use crate::names::names;

/// The squares that a search looks at before it hands control back: well under a millisecond's worth.
const TURN: u64 = 1 << 15;

/// Why a search handed control back to its caller. See [`Solutions::advance`].
///
/// As text, it is `solved`, `exhausted` or `paused`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Halt {
    /// It has found a solution.
    Solved,
    /// It has tried everything, so no solution is left.
    Exhausted,
    /// It has found nothing in this turn, and can go on.
    Paused,
}

names!(Halt, "a state of a search", { Solved => "solved", Exhausted => "exhausted", Paused => "paused" });

/// The full board with a queen in each of these columns, which a search found on a board of the same size.
fn full_board(columns: &[u32]) -> Board {
    Board::from_columns(columns.iter().map(|&column| column as usize)).expect("a search stays on the board")
}
