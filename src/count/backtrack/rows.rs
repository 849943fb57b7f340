//! The rows that a search still has to fill, and the attacks that it carries down them.

use std::ops::Deref;

pub(super) use crate::attacks::Attacks;
use crate::count::problem::{MAX_N, Problem};
use crate::simd::Words;

/// Places every queen that has only one square left, and returns `None` if that leaves a row with none.
pub(super) fn settle(mut problem: Problem) -> Option<Problem> {
    let mut placed = 0_u32;
    while let Some(row) = (0..problem.n()).find(|&row| placed >> row & 1 == 0 && at_most_one(problem.rows()[row])) {
        let queen = problem.rows()[row];
        if queen == 0 {
            return None;
        }
        problem.place(row, queen);
        placed |= 1 << row;
    }
    (!problem.rows().contains(&0)).then_some(problem)
}

fn at_most_one(squares: u32) -> bool {
    squares & squares.wrapping_sub(1) == 0
}

/// A row with a choice of squares, as plain masks or with each mask copied to every lane of a vector.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct OpenRow<W = u32> {
    pub(super) allowed: W,
    /// The columns that no later row allows, so that they must be filled by this one.
    pub(super) due: W,
    /// The distance from the open row above. Filled rows are skipped.
    pub(super) gap: W,
}

impl OpenRow {
    #[inline(always)]
    pub(super) fn splat<W: Words>(&self) -> OpenRow<W> {
        OpenRow { allowed: W::splat(self.allowed), due: W::splat(self.due), gap: W::splat(self.gap) }
    }
}

/// The open rows of a problem, from the top. The queens of the other rows are already struck out of their masks.
#[derive(Debug)]
pub(crate) struct OpenRows {
    rows: [OpenRow; MAX_N],
    len: usize,
}

impl OpenRows {
    /// `None` if the problem plainly has no solution.
    pub(super) fn new(problem: Problem) -> Option<Self> {
        Self::leaving_out(problem, at_most_one)
    }

    /// Leaves out the rows whose squares `is_left_out` picks. With none left out, places are those on the board.
    pub(super) fn leaving_out(problem: Problem, is_left_out: impl Fn(u32) -> bool) -> Option<Self> {
        let problem = settle(problem)?;
        let left_out = problem.rows().iter().filter(|&&allowed| is_left_out(allowed));
        let rows = problem.rows().iter().copied().enumerate().filter(|&(_, allowed)| !is_left_out(allowed));
        Self::of(rows, left_out.fold(problem.all_columns(), |columns, queen| columns & !queen))
    }

    /// These rows, each with its number and its allowed squares, which have to fill `columns`. `None` if they cannot.
    pub(crate) fn of(rows: impl Iterator<Item = (usize, u32)>, mut columns: u32) -> Option<Self> {
        let mut open = Self { rows: [OpenRow::default(); MAX_N], len: 0 };
        let mut above = 0;
        for (row, allowed) in rows {
            open.rows[open.len] = OpenRow { allowed, due: 0, gap: (row - above) as u32 };
            open.len += 1;
            above = row;
        }
        for row in open.rows[..open.len].iter_mut().rev() {
            row.due = columns;
            columns &= !row.allowed;
        }
        (columns == 0).then_some(open)
    }
}

impl Deref for OpenRows {
    type Target = [OpenRow];

    fn deref(&self) -> &[OpenRow] {
        &self.rows[..self.len]
    }
}

impl<W: Words> Attacks<W> {
    /// The same queens' attacks in `row`, the next open row.
    #[inline(always)]
    pub(super) fn down_to(self, row: &OpenRow<W>) -> Self {
        self.down(row.gap)
    }
}

/// Narrows a row's free squares to the columns that no later row can fill, if there are any.
#[inline(always)]
pub(super) fn urgent_first<W: Words>(free: W, urgent: W) -> W {
    free & (urgent | urgent.is_zero())
}

impl Attacks {
    /// The squares of `row` that are worth trying.
    #[inline(always)]
    pub(super) fn choices(self, row: &OpenRow) -> u32 {
        urgent_first(self.free(row.allowed), row.due & !self.columns)
    }
}
