//! A counting problem as bitmasks: for each row, the squares where its queen may stand.

use crate::Board;

/// The largest board whose rows fit in a `u32`.
pub(crate) const MAX_N: usize = 32;

/// Place one queen in each row, on an allowed square, so that none attacks another.
///
/// Bit c of a row's mask is column c. Placed queens, blocked squares and symmetry rules are all just these masks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    n: usize,
    allowed: [u32; MAX_N],
}

impl Problem {
    /// The empty board. `n` is at most [`MAX_N`].
    pub(crate) fn empty(n: usize) -> Self {
        Self::from_rows(&[u32::MAX; MAX_N][..n])
    }

    /// The board with these masks, of which there are at most [`MAX_N`]. Bits beyond the board are ignored.
    pub(crate) fn from_rows(rows: &[u32]) -> Self {
        let mut problem = Self { n: rows.len(), allowed: [0; MAX_N] };
        for (row, mask) in rows.iter().enumerate() {
            problem.allowed[row] = mask & problem.all_columns();
        }
        problem
    }

    /// The completions of a board, unless it is larger than [`MAX_N`]. One whose queens attack each other has none.
    pub(crate) fn from_board(board: &Board) -> Option<Self> {
        let mut problem = (board.size() <= MAX_N).then(|| Self::empty(board.size()))?;
        for square in board.blocked() {
            problem.restrict(square.row, !(1 << square.column));
        }
        for queen in board.queens() {
            problem.restrict(queen.row, 1 << queen.column);
        }
        Some(problem)
    }

    pub(crate) fn n(&self) -> usize {
        self.n
    }

    pub(crate) fn rows(&self) -> &[u32] {
        &self.allowed[..self.n]
    }

    pub(crate) fn all_columns(&self) -> u32 {
        ((1_u64 << self.n) - 1) as u32
    }

    pub(crate) fn is_empty_board(&self) -> bool {
        self.rows().iter().all(|&mask| mask == self.all_columns())
    }

    /// Keeps only `squares` of a row.
    pub(crate) fn restrict(&mut self, row: usize, squares: u32) {
        self.allowed[row] &= squares;
    }

    /// Puts a row's queen on the one-bit mask `queen`, and strikes out the squares that it attacks.
    pub(crate) fn place(&mut self, row: usize, queen: u32) {
        for (other, mask) in self.allowed[..self.n].iter_mut().enumerate() {
            let distance = other.abs_diff(row);
            *mask &= if distance == 0 { queen } else { !attacked_by(queen, distance) };
        }
    }

    /// The problem that allows a square wherever either of two problems of one size does.
    pub(crate) fn union(mut self, other: Self) -> Self {
        self.allowed.iter_mut().zip(other.allowed).for_each(|(mask, other)| *mask |= other);
        self
    }

    /// The same problem with its rows as columns, which has as many solutions.
    pub(crate) fn transposed(self) -> Self {
        let column = |column| (0..self.n).map(|row| (self.allowed[row] >> column & 1) << row).sum();
        Self { n: self.n, allowed: std::array::from_fn(column) }
    }

    /// The same problem turned upside down, which has as many solutions.
    pub(crate) fn flipped(mut self) -> Self {
        self.allowed[..self.n].reverse();
        self
    }
}

/// The squares that a queen attacks in a row that is `distance` rows away from hers.
pub(crate) fn attacked_by(queen: u32, distance: usize) -> u32 {
    queen | queen << distance | queen >> distance
}

/// The one-bit masks that make up `mask`, lowest first.
pub(crate) fn squares(mut mask: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = mask & mask.wrapping_neg();
        mask ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}
