//! The plain search on boards of any size, one step at a time.

use super::{Halt, Step};
use crate::Square;
use crate::solve::remainder::Remainder;

/// Columns are held as their places among the free ones.
#[derive(Clone, Debug)]
pub(in crate::solve) struct WideWalk {
    /// The queens that stand, from the top.
    stack: Vec<usize>,
    /// The first place that is still to be tried in the next row.
    untried: usize,
    column_is_taken: Vec<bool>,
    diagonal_is_taken: Vec<bool>,
    is_new: bool,
    pub(super) placements: u64,
}

impl WideWalk {
    pub(super) fn new(remainder: &Remainder) -> Self {
        Self {
            stack: Vec::new(),
            untried: 0,
            column_is_taken: vec![false; remainder.columns.len()],
            diagonal_is_taken: vec![false; remainder.diagonal_count()],
            is_new: true,
            placements: 0,
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.stack.len()
    }

    pub(super) fn column(&self, remainder: &Remainder, level: usize) -> u32 {
        remainder.columns[self.stack[level]]
    }

    pub(super) fn advance(&mut self, remainder: &Remainder, budget: u64) -> Halt {
        let rows = remainder.rows.len();
        if std::mem::take(&mut self.is_new) && rows == 0 {
            return Halt::Solved;
        }
        for _ in 0..budget.div_ceil(rows.max(1) as u64) {
            match self.step(remainder) {
                None => return Halt::Exhausted,
                Some(_) if self.depth() == rows => return Halt::Solved,
                Some(_) => {}
            }
        }
        Halt::Paused
    }

    /// `None` once everything has been tried.
    pub(super) fn step(&mut self, remainder: &Remainder) -> Option<Step> {
        let Some(place) = self.next_free_place(remainder) else {
            return self.take_back(remainder).map(Step::TakeBack);
        };
        let square = self.mark(remainder, place, true);
        self.stack.push(place);
        self.untried = 0;
        self.placements += 1;
        Some(Step::Place(square))
    }

    /// Takes back the last queen, if there is one.
    pub(super) fn take_back(&mut self, remainder: &Remainder) -> Option<Square> {
        let place = self.stack.pop()?;
        self.untried = place + 1;
        Some(self.mark(remainder, place, false))
    }

    fn next_free_place(&self, remainder: &Remainder) -> Option<usize> {
        let row = *remainder.rows.get(self.depth())?;
        (self.untried..remainder.columns.len()).find(|&place| {
            let column = remainder.columns[place];
            !self.column_is_taken[place]
                && remainder.diagonals(row, column).iter().all(|&diagonal| !self.diagonal_is_taken[diagonal])
                && remainder.allows(row, column)
        })
    }

    /// Takes or frees the lines through a square of the row below the stack.
    fn mark(&mut self, remainder: &Remainder, place: usize, is_taken: bool) -> Square {
        let (row, column) = (remainder.rows[self.depth()], remainder.columns[place]);
        self.column_is_taken[place] = is_taken;
        for diagonal in remainder.diagonals(row, column) {
            self.diagonal_is_taken[diagonal] = is_taken;
        }
        Square { row: row as usize, column: column as usize }
    }
}
