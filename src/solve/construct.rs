//! A solution of the empty board with no search: two staircases of knight's moves.
//!
//! The odd columns come first and then the even ones. Where n leaves 2 or 3 on division by 6, the two staircases would
//! share a diagonal, and a few queens are moved to prevent it. That breaks them into at most five flights.

use std::iter::{FusedIterator, StepBy};
use std::ops::Range;

use super::SolveError;

/// One solution of an empty board, as the column of each row's queen from the top. It takes no memory for its rows.
///
/// This is the solution that [`Solver`](super::Solver) gives by default, without the [`Board`](crate::Board) to hold it.
///
/// ```
/// use queens::solve::Staircases;
///
/// assert_eq!(Staircases::new(6)?.unwrap().collect::<Vec<_>>(), [1, 3, 5, 0, 2, 4]);
/// assert!(Staircases::new(3)?.is_none());
/// # Ok::<(), queens::solve::SolveError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Staircases {
    /// What is left of the flights, from the top.
    flights: Vec<Flight>,
}

/// The columns of queens in consecutive rows, each two to the right of the one above.
type Flight = StepBy<Range<usize>>;

impl Staircases {
    /// The solution of the `n` × `n` board, which has been checked. `None` for 2 and 3, which have no solution.
    ///
    /// # Errors
    /// The solution failed its check.
    pub fn new(n: usize) -> Result<Option<Self>, SolveError> {
        if n == 2 || n == 3 {
            return Ok(None);
        }
        let columns = match n % 6 {
            2 => vec![1..n, 2..3, 0..1, 6..n, 4..5],
            3 => vec![3..n, 1..2, 4..n, 0..3],
            _ => vec![1..n, 0..n],
        };
        let flights: Vec<_> = columns.into_iter().map(|columns| columns.step_by(2)).collect();
        if is_solution(&flights, n) { Ok(Some(Self { flights })) } else { Err(SolveError::WrongSolution) }
    }
}

impl Iterator for Staircases {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        self.flights.iter_mut().find_map(Flight::next)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let queens = self.flights.iter().map(Flight::len).sum();
        (queens, Some(queens))
    }
}

impl ExactSizeIterator for Staircases {}

impl FusedIterator for Staircases {}

/// Whether the flights fill a board of size `n` with queens that share no column and no diagonal.
///
/// Number the lines of one direction as `column + slope × row`, with a slope of 0 for the columns and of ±1 for the
/// diagonals. The lines of a flight then rise in steps of `2 + slope`. So two flights share a line exactly when their
/// ranges overlap and their first lines differ by a whole number of steps.
fn is_solution(flights: &[Flight], n: usize) -> bool {
    let fills_the_rows = flights.iter().map(Flight::len).sum::<usize>() == n;
    let is_on_board = |flight: &Flight| flight.clone().next_back().is_none_or(|column| column < n);
    let shares_no_line = |slope: i128| {
        let step = 2 + slope;
        let mut earlier: Vec<(i128, i128)> = Vec::new();
        let mut row = 0;
        for flight in flights {
            let Some(column) = flight.clone().next() else { continue };
            let first = column as i128 + slope * row;
            let last = first + step * (flight.len() as i128 - 1);
            if earlier.iter().any(|&(start, end)| start <= last && first <= end && (first - start) % step == 0) {
                return false;
            }
            earlier.push((first, last));
            row += flight.len() as i128;
        }
        true
    };
    fills_the_rows && flights.iter().all(is_on_board) && [-1, 0, 1].into_iter().all(shares_no_line)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;

    #[test]
    fn the_check_of_flights_agrees_with_the_rules_of_the_board() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut solutions = 0;
        for _ in 0..100_000 {
            let n = rng.usize(4..8);
            let ranges = (0..rng.usize(2..5)).map(|_| (rng.usize(..n), rng.usize(..4)));
            let flights: Vec<_> = ranges.map(|(first, queens)| (first..first + 2 * queens).step_by(2)).collect();
            let board = Board::from_columns(Staircases { flights: flights.clone() });
            let is_solved = board.is_ok_and(|board| board.size() == n && board.is_solved());
            assert_eq!(is_solution(&flights, n), is_solved, "{flights:?}");
            solutions += usize::from(is_solved);
        }
        assert!(solutions > 20, "{solutions}");
    }
}
