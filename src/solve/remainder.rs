//! What is left to do on a board: match its free rows with its free columns.
//!
//! Every search starts from this, so that its cost depends on the free rows and not on the size of the board.

use std::collections::BTreeSet;

use crate::{Board, Square};

/// Marks a row that has no queen yet.
const VACANT: u32 = u32::MAX;

/// The free rows and columns of a valid board, in memory linear in its size and its blocked squares.
#[derive(Clone, Debug)]
pub(super) struct Remainder {
    /// The column of each row's given queen, or [`VACANT`].
    given: Vec<u32>,
    /// The rows with no queen, in order.
    pub(super) rows: Vec<u32>,
    /// The columns with no queen, in order.
    pub(super) columns: Vec<u32>,
    /// The diagonals that hold a given queen.
    taken: Vec<bool>,
    /// In order.
    blocked: Vec<Square>,
}

impl Remainder {
    /// `None` if the queens of the board already break the rules.
    pub(super) fn of(board: &Board) -> Option<Self> {
        Self::new(board.size(), board.queens(), board.blocked().collect())
    }

    /// The parts of an empty board that, in turn, hold every solution with no earlier image. `n` is at least 2.
    ///
    /// An image's top queen is one of the solution's border queens, so none of those may be nearer to a corner than the
    /// top one. A queen in the corner stays there when the board is transposed, and then the second row decides.
    pub(super) fn of_first_images(n: usize) -> impl Iterator<Item = Self> {
        let corners = (2..n).map(|second| (vec![(0, 0), (1, second)], (2..=second).map(|row| (row, 1)).collect()));
        let edges = (1..n.div_ceil(2)).map(move |top| {
            let near_corners = (0..top).chain(n - top..n);
            (vec![(0, top)], near_corners.flat_map(|near| [(near, 0), (near, n - 1), (n - 1, near)]).collect())
        });
        corners.chain(edges).filter_map(move |(queens, blocked): (_, BTreeSet<_>)| {
            let square = |(row, column)| Square { row, column };
            Self::new(n, queens.into_iter().map(square), blocked.into_iter().map(square).collect())
        })
    }

    /// What is left once the top free rows have queens in these columns.
    pub(super) fn after(&self, columns: &[u32]) -> Option<Self> {
        let given = self.filled(columns.iter().copied());
        let rows = given.iter().enumerate().filter(|&(_, &column)| column != VACANT);
        let queens = rows.map(|(row, &column)| Square { row, column: column as usize });
        Self::new(self.size(), queens, self.blocked.clone())
    }

    fn new(n: usize, queens: impl Iterator<Item = Square>, blocked: Vec<Square>) -> Option<Self> {
        let given = vec![VACANT; n];
        let taken = vec![false; 4 * n];
        let mut remainder = Self { given, rows: Vec::new(), columns: Vec::new(), taken, blocked };
        let mut has_queen = vec![false; n];
        for queen in queens {
            let (row, column) = (queen.row as u32, queen.column as u32);
            if remainder.given[queen.row] != VACANT || has_queen[queen.column] || !remainder.allows(row, column) {
                return None;
            }
            remainder.given[queen.row] = column;
            has_queen[queen.column] = true;
            for diagonal in remainder.diagonals(row, column) {
                remainder.taken[diagonal] = true;
            }
        }
        remainder.rows = (0..n as u32).filter(|&row| remainder.given[row as usize] == VACANT).collect();
        remainder.columns = (0..n as u32).filter(|&column| !has_queen[column as usize]).collect();
        Some(remainder)
    }

    /// The size of the whole board.
    pub(super) fn size(&self) -> usize {
        self.given.len()
    }

    pub(super) fn is_empty_board(&self) -> bool {
        self.rows.len() == self.size() && self.blocked.is_empty()
    }

    /// One more than the largest number that [`Remainder::diagonals`] gives.
    pub(super) fn diagonal_count(&self) -> usize {
        self.taken.len()
    }

    /// The two diagonals through a square, in one numbering for both directions.
    #[inline]
    pub(super) fn diagonals(&self, row: u32, column: u32) -> [usize; 2] {
        let (row, column) = (row as usize, column as usize);
        [row + column, 3 * self.size() + column - row]
    }

    /// Whether a square in a free row and a free column is neither blocked nor attacked by a given queen.
    #[inline]
    pub(super) fn allows(&self, row: u32, column: u32) -> bool {
        let [rising, falling] = self.diagonals(row, column);
        !(self.taken[rising] | self.taken[falling]) && !self.is_blocked(row, column)
    }

    /// The squares of a free row that it [allows](Self::allows), on a board of up to 64 columns.
    pub(super) fn allowed_in(&self, row: u32) -> u64 {
        self.columns.iter().filter(|&&column| self.allows(row, column)).map(|column| 1_u64 << column).sum()
    }

    #[inline]
    fn is_blocked(&self, row: u32, column: u32) -> bool {
        self.blocked.binary_search(&Square { row: row as usize, column: column as usize }).is_ok()
    }

    /// Whether a solution, as the column of each row, keeps the given queens and avoids the blocked squares.
    pub(super) fn admits(&self, solution: impl Iterator<Item = u32>) -> bool {
        self.is_empty_board()
            || (0..).zip(solution).zip(&self.given).all(|((row, column), &given)| match given {
                VACANT => !self.is_blocked(row, column),
                _ => column == given,
            })
    }

    /// The column of every row, given those of the free rows.
    pub(super) fn filled(&self, chosen: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut columns = Vec::new();
        self.append(chosen, &mut columns);
        columns
    }

    /// Adds the same to the end of `columns`.
    #[inline]
    pub(super) fn append(&self, chosen: impl Iterator<Item = u32>, columns: &mut Vec<u32>) {
        let start = columns.len();
        columns.extend_from_slice(&self.given);
        let columns = &mut columns[start..];
        self.rows.iter().zip(chosen).for_each(|(&row, column)| columns[row as usize] = column);
    }
}
