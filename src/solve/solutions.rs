//! Every solution or completion, lazily and in order.

use std::iter::FusedIterator;

use super::batch::Batch;
use super::dealer::Dealer;
use super::{Halt, full_board};
use crate::simd::Backend;
use crate::{Board, Cancel};

/// The completions of a board, in the lexicographic order of their columns. Those of an empty board are all solutions.
///
/// They are found as they are asked for, up to a few thousand at a time, on the calling thread. Memory does not grow as
/// they go by. Any size is accepted, but the time to the next solution is exponential in the number of free rows.
///
/// ```
/// use queens::Board;
/// use queens::solve::Solutions;
///
/// let board = Board::new(8)?;
/// assert_eq!(Solutions::new(&board).next().unwrap().to_string(), "0 4 7 5 2 6 1 3");
/// assert_eq!(Solutions::new(&board).unique(true).count(), 12);
/// # Ok::<(), queens::board::BoardError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Solutions {
    dealer: Dealer,
    batch: Batch,
    is_finished: bool,
    cancel: Cancel,
}

impl Solutions {
    /// The completions of `board`.
    pub fn new(board: &Board) -> Self {
        let dealer = Dealer::new(board);
        Self { is_finished: dealer.is_finished(), dealer, batch: Batch::new(Backend::best()), cancel: Cancel::new() }
    }

    /// Of the completions that are rotations or reflections of each other, gives only the first.
    pub fn unique(mut self, unique: bool) -> Self {
        self.dealer.set_unique(unique);
        self
    }

    /// Ends the iteration early once `cancel` is thrown. [`Solutions::is_finished`] tells that from the true end.
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// Whether the search has reached its end, so that no solution is left out. A cancelled listing has not.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// Searches until the next solution, but for no more than about a millisecond on a small board.
    ///
    /// Use it in place of the iterator to do other work between turns, such as flushing output, or to save making a
    /// [`Board`] of each solution. The caller decides when to stop, so it does not look at the [`Cancel`].
    ///
    /// ```
    /// use queens::Board;
    /// use queens::solve::{Halt, Solutions};
    ///
    /// let mut solutions = Solutions::new(&Board::new(4)?);
    /// while solutions.advance() == Halt::Paused {}
    /// assert_eq!(solutions.columns(), [1, 3, 0, 2]);
    /// # Ok::<(), queens::board::BoardError>(())
    /// ```
    pub fn advance(&mut self) -> Halt {
        if self.batch.advance(self.dealer.unique_in.as_deref()) {
            return Halt::Solved;
        }
        self.dealer.deal(&mut self.batch);
        self.batch.complete();
        if self.batch.advance(self.dealer.unique_in.as_deref()) {
            return Halt::Solved;
        }
        self.is_finished = self.dealer.is_finished();
        if self.is_finished { Halt::Exhausted } else { Halt::Paused }
    }

    /// The column of each row's queen. It holds a solution only just after [`Solutions::advance`] gave [`Halt::Solved`].
    pub fn columns(&self) -> &[u32] {
        &self.batch.columns
    }
}

impl Iterator for Solutions {
    type Item = Board;

    fn next(&mut self) -> Option<Board> {
        while !self.cancel.is_cancelled() {
            match self.advance() {
                Halt::Solved => return Some(full_board(self.columns())),
                Halt::Exhausted => break,
                Halt::Paused => {}
            }
        }
        None
    }
}

impl FusedIterator for Solutions {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Square;
    use crate::board::Symmetry;
    use crate::solve::remainder::Remainder;
    use crate::solve::walk::Walk;

    /// Every completion, by the plain search alone.
    fn plainly(board: &Board) -> Vec<Board> {
        let Some(remainder) = Remainder::of(board) else { return Vec::new() };
        let mut walk = Walk::new(&remainder);
        let next =
            || (walk.advance(&remainder, u64::MAX) == Halt::Solved).then(|| remainder.filled(walk.columns(&remainder)));
        std::iter::from_fn(next).map(|columns| full_board(&columns)).collect()
    }

    fn first_images(solutions: &[Board]) -> Vec<Board> {
        let image = |solution: &Board, symmetry| Vec::from_iter(solution.transformed(symmetry).queens());
        let least_image = |solution| Symmetry::ALL.into_iter().map(|symmetry| image(solution, symmetry)).min();
        let mut classes = std::collections::HashSet::new();
        solutions.iter().filter(|&solution| classes.insert(least_image(solution))).cloned().collect()
    }

    /// Some queens of a solution, and some blocked squares.
    fn partial_board(n: usize, free_rows: usize, random: &mut fastrand::Rng) -> Board {
        let solution =
            crate::solve::Solver::new(&Board::new(n).unwrap()).random(random.u64(..)).run().unwrap().unwrap();
        let mut board = Board::from_queens(n, random.choose_multiple(solution.queens(), n - free_rows)).unwrap();
        for square in (0..n).map(|_| Square::new(random.usize(..n), random.usize(..n))) {
            if !solution.has_queen(square) {
                board.block(square).unwrap();
            }
        }
        board
    }

    #[test]
    fn every_level_lists_what_the_plain_search_does_in_its_order() {
        let mut random = fastrand::Rng::with_seed(1);
        let partial = [(12, 12), (13, 13), (17, 13), (24, 14), (31, 15), (32, 16), (33, 14)];
        let partial = partial.map(|(n, free_rows)| partial_board(n, free_rows, &mut random));
        for board in (0..=11).map(|n| Board::new(n).unwrap()).chain(partial) {
            let all = plainly(&board);
            let unique = first_images(&all);
            for backend in Backend::all() {
                let solutions = Solutions { batch: Batch::new(backend), ..Solutions::new(&board) };
                let listed = |unique| solutions.clone().unique(unique).collect::<Vec<_>>();
                assert!(listed(false) == all && listed(true) == unique, "{backend:?}\n{board:#}");
            }
        }
    }
}
