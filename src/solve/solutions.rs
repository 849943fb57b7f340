//! Every solution or completion, lazily and in order.

use std::iter::FusedIterator;

use super::remainder::Remainder;
use super::scout::Scout;
use super::walk::Walk;
use super::{Halt, TURN, full_board};
use crate::board::Symmetry;
use crate::{Board, Cancel, Square};

/// The completions of a board, in the lexicographic order of their columns. Those of an empty board are all solutions.
///
/// Each is found when it is asked for, on the calling thread, and memory does not grow as they go by. Any size is
/// accepted, but the time to the next solution is exponential in the number of free rows.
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
    /// `None` once there are no more.
    search: Option<(Remainder, Walk)>,
    scout: Scout,
    unique: bool,
    cancel: Cancel,
    columns: Vec<u32>,
    /// Room for an image of `columns`.
    image: Vec<u32>,
}

impl Solutions {
    /// The completions of `board`.
    pub fn new(board: &Board) -> Self {
        let search = Remainder::of(board).map(|remainder| {
            let walk = Walk::new(&remainder);
            (remainder, walk)
        });
        Self {
            search,
            scout: Scout::default(),
            unique: false,
            cancel: Cancel::new(),
            columns: Vec::new(),
            image: Vec::new(),
        }
    }

    /// Of the completions that are rotations or reflections of each other, gives only the first.
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Ends the iteration early once `cancel` is thrown. [`Solutions::is_finished`] tells that from the true end.
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// Whether the search has reached its end, so that no solution is left out. A cancelled listing has not.
    pub fn is_finished(&self) -> bool {
        self.search.is_none()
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
        let Some((remainder, walk)) = &mut self.search else { return Halt::Exhausted };
        let halt = match walk.advance(remainder, TURN) {
            Halt::Paused if !self.scout.advance(remainder, walk) => Halt::Exhausted,
            Halt::Solved => {
                remainder.fill(walk.columns(remainder), &mut self.columns);
                if self.unique { judge(remainder, &self.columns, &mut self.image) } else { Halt::Solved }
            }
            halt => halt,
        };
        if halt == Halt::Exhausted {
            self.search = None;
        }
        halt
    }

    /// The column of each row's queen. It holds a solution only just after [`Solutions::advance`] gave [`Halt::Solved`].
    pub fn columns(&self) -> &[u32] {
        &self.columns
    }
}

/// [`Halt::Solved`] if no image of the completion is an earlier completion, and otherwise whether to go on.
fn judge(remainder: &Remainder, columns: &[u32], image: &mut Vec<u32>) -> Halt {
    let n = columns.len();
    // Every later solution of an empty board has its mirror image in the left half too.
    if remainder.is_empty_board() && columns.first().is_some_and(|&top| 2 * top as usize >= n) {
        return Halt::Exhausted;
    }
    image.resize(n, 0);
    let has_earlier_image = Symmetry::ALL[1..].iter().any(|symmetry| {
        for (row, &column) in columns.iter().enumerate() {
            let square = symmetry.apply(Square::new(row, column as usize), n);
            image[square.row] = square.column as u32;
        }
        **image < *columns && remainder.admits(image)
    });
    if has_earlier_image { Halt::Paused } else { Halt::Solved }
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
