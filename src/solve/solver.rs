//! The builder through which one solution is sought, and checked.

use std::time::{Duration, Instant};

use super::remainder::Remainder;
use super::search::Search;
use super::walk::Walk;
use super::{Halt, Solutions, Staircases, TURN, full_board};
use crate::{Board, Cancel, machine};

/// A solution and the board that is made of it take at least this much memory for each row.
const BYTES_PER_ROW: u64 = 22;

/// Below this size, asking the system for its free memory would take longer than solving the board.
const CHECK_MEMORY_FROM: usize = 1_000_000;

/// Why a search gave no answer. None of these says that there is no solution.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The search was stopped through its [`Cancel`].
    #[error("the search was cancelled")]
    Cancelled,
    /// The time that [`Solver::timeout`] allowed ran out.
    #[error("the time ran out before the answer was known")]
    TimedOut,
    /// The board that was found failed its check.
    #[error("the solution failed its check. This is a hardware fault or a bug")]
    WrongSolution,
    /// The solution would not fit in the memory that is free.
    #[error("out of memory: solving this board needs at least {} MiB, and {} MiB are free", needed >> 20, free >> 20)]
    #[non_exhaustive]
    OutOfMemory {
        /// The bytes that it would need, at least.
        needed: u64,
        /// The bytes that are free.
        free: u64,
    },
}

/// The work of the plain row-by-row search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The times that a queen was put on a free square.
    pub placements: u64,
    /// The times that a queen was taken back.
    pub backtracks: u64,
}

#[derive(Clone, Copy, Debug)]
enum Wanted {
    Any,
    First,
    Random { seed: u64 },
}

/// Finds one completion of a board, or proves that there is none. It runs on the calling thread.
///
/// ```
/// use std::time::Duration;
/// use queens::Board;
/// use queens::solve::Solver;
///
/// let board = Board::new(1000)?;
/// let solution = Solver::new(&board).random(7).timeout(Duration::from_secs(60)).run()?;
/// assert!(solution.is_some_and(|solution| solution.is_solved()));
/// assert_eq!(Solver::new(&Board::new(3)?).run()?, None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Solver<'a> {
    start: &'a Board,
    wanted: Wanted,
    timeout: Option<Duration>,
    cancel: Cancel,
}

impl<'a> Solver<'a> {
    /// Seeks whichever completion of `start` is quickest to find; it is the same one every time.
    ///
    /// An empty board is solved with no search, by [`Staircases`].
    pub fn new(start: &'a Board) -> Self {
        Self { start, wanted: Wanted::Any, timeout: None, cancel: Cancel::new() }
    }

    /// Seeks the lexicographically first completion instead, which takes time exponential in the free rows.
    pub fn first(self) -> Self {
        Self { wanted: Wanted::First, ..self }
    }

    /// Seeks a random completion instead. Not all are equally likely.
    ///
    /// A seed gives the same completion on every machine, within one version of this crate.
    pub fn random(self, seed: u64) -> Self {
        Self { wanted: Wanted::Random { seed }, ..self }
    }

    /// Stops with [`SolveError::TimedOut`] once a run has searched for this long.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Stops with [`SolveError::Cancelled`] once `cancel` is thrown.
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// A completion that has been checked, or `None` if it is proved that there is none.
    ///
    /// # Errors
    /// The board is too large for the free memory, the search was stopped, or its solution failed the check.
    pub fn run(&self) -> Result<Option<Board>, SolveError> {
        self.check_memory()?;
        let columns = match self.wanted {
            Wanted::Any if self.start.is_empty() => {
                Staircases::new(self.start.size())?.map(|columns| columns.map(|column| column as u32).collect())
            }
            Wanted::Any => self.search(0)?,
            Wanted::Random { seed } => self.search(seed)?,
            Wanted::First => {
                let mut solutions = Solutions::new(self.start);
                self.settle(|| solutions.advance())?.then(|| solutions.columns().to_vec())
            }
        };
        self.checked(columns)
    }

    /// The answer of [`first`](Self::first) by the plain search of the textbooks, and the work that it took.
    ///
    /// That search fills the free rows from the top, tries each row's free squares from the left, and takes back the
    /// last queen when a row has no more. It has no shortcuts, so blocked or crowded boards can take far longer.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn first_with_stats(&self) -> Result<(Option<Board>, Stats), SolveError> {
        self.check_memory()?;
        let Some(remainder) = Remainder::of(self.start) else { return Ok((None, Stats::default())) };
        let mut walk = Walk::new(&remainder);
        let columns =
            self.settle(|| walk.advance(&remainder, TURN))?.then(|| remainder.filled(walk.columns(&remainder)));
        let placements = walk.placements();
        Ok((self.checked(columns)?, Stats { placements, backtracks: placements - walk.depth() as u64 }))
    }

    /// A control group kills a process that passes its limit, so a board that cannot fit is refused beforehand.
    fn check_memory(&self) -> Result<(), SolveError> {
        let needed = BYTES_PER_ROW * self.start.size() as u64;
        match (self.start.size() >= CHECK_MEMORY_FROM).then(machine::free_memory).flatten() {
            Some(free) if needed > free => Err(SolveError::OutOfMemory { needed, free }),
            _ => Ok(()),
        }
    }

    fn search(&self, seed: u64) -> Result<Option<Vec<u32>>, SolveError> {
        let Some(remainder) = Remainder::of(self.start) else { return Ok(None) };
        let mut search = Search::new(remainder, seed);
        Ok(self.settle(|| search.advance())?.then(|| search.solution()))
    }

    /// Gives a search turns until it ends, and says whether it found a solution.
    fn settle(&self, mut turn: impl FnMut() -> Halt) -> Result<bool, SolveError> {
        let deadline = self.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        while !self.cancel.is_cancelled() {
            match turn() {
                Halt::Solved => return Ok(true),
                Halt::Exhausted => return Ok(false),
                Halt::Paused if deadline.is_some_and(|end| Instant::now() >= end) => return Err(SolveError::TimedOut),
                Halt::Paused => {}
            }
        }
        Err(SolveError::Cancelled)
    }

    /// Checks a solution by the rules of [`Board`], which share nothing with the searches.
    fn checked(&self, columns: Option<Vec<u32>>) -> Result<Option<Board>, SolveError> {
        let Some(columns) = columns else { return Ok(None) };
        let solution = full_board(&columns);
        let is_completion = solution.size() == self.start.size()
            && self.start.queens().all(|queen| columns[queen.row] as usize == queen.column)
            && self.start.blocked().all(|square| columns[square.row] as usize != square.column);
        drop(columns);
        if is_completion && solution.is_solved() { Ok(Some(solution)) } else { Err(SolveError::WrongSolution) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Square;

    #[test]
    fn the_check_refuses_all_but_a_completion() {
        let with_queen = Board::from_queens(4, [Square::new(0, 1)]).unwrap();
        let mut with_block = Board::new(4).unwrap();
        with_block.block(Square::new(0, 2)).unwrap();
        for start in [with_queen, with_block] {
            let check = |columns: &[u32]| Solver::new(&start).checked(Some(columns.to_vec()));
            assert!(check(&[1, 3, 0, 2]).is_ok());
            for wrong in [&[2, 0, 3, 1][..], &[1, 3, 2, 0], &[1, 3, 0, 0], &[1, 3, 0, 2, 4]] {
                assert_eq!(check(wrong), Err(SolveError::WrongSolution), "{wrong:?}");
            }
        }
    }
}
