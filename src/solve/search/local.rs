//! Local search: give each free row a free column, then swap the columns of two rows until no conflict is left.
//!
//! The greedy start and the swaps follow Sosič and Gu's method, which takes linear time on a roomy board. It finds
//! solutions, and never proves that there is none.

use fastrand::Rng;

use crate::solve::remainder::Remainder;

/// The columns that a row tries before it settles for a conflict.
const GREEDY_TRIES: u32 = 128;

/// Rows are held as their places among the free ones.
#[derive(Clone, Debug)]
pub(super) struct LocalSearch {
    /// The column of each row. Those beyond `placed` are the columns that are still unused.
    pub(super) columns: Vec<u32>,
    placed: usize,
    /// The queens on each diagonal.
    load: Vec<u32>,
    /// At least one row of every conflict.
    suspects: Vec<u32>,
    is_suspect: Vec<bool>,
    /// The swaps that have been tried since the last gain.
    stale: u64,
    rng: Rng,
}

impl LocalSearch {
    pub(super) fn new(remainder: &Remainder, rng: Rng) -> Self {
        Self {
            columns: remainder.columns.clone(),
            placed: 0,
            load: vec![0; remainder.diagonal_count()],
            suspects: Vec::new(),
            is_suspect: vec![false; remainder.rows.len()],
            stale: 0,
            rng,
        }
    }

    /// Looks at about `budget` squares, and says whether `columns` is now a solution.
    pub(super) fn advance(&mut self, remainder: &Remainder, budget: u64) -> bool {
        let mut work = 0;
        while work < budget {
            if self.placed < self.columns.len() {
                work += self.place_next(remainder);
            } else if self.suspects.is_empty() {
                return true;
            } else {
                self.repair(remainder);
                work += 8;
            }
        }
        false
    }

    /// Gives the next row an unused column, and returns the number that it tried.
    fn place_next(&mut self, remainder: &Remainder) -> u64 {
        let row = self.placed;
        let mut tries = 0;
        loop {
            let other = self.rng.u32(row as u32..self.columns.len() as u32) as usize;
            tries += 1;
            let is_clear = self.is_clear(remainder, row, self.columns[other], 0);
            if is_clear || tries == GREEDY_TRIES {
                self.columns.swap(row, other);
                self.mark(remainder, row, true);
                self.placed += 1;
                if !is_clear {
                    self.suspect(row);
                }
                return tries.into();
            }
        }
    }

    /// Clears one suspect, or tries one swap on it.
    fn repair(&mut self, remainder: &Remainder) {
        let index = self.rng.u32(..self.suspects.len() as u32) as usize;
        let row = self.suspects[index] as usize;
        if self.is_clear(remainder, row, self.columns[row], 1) {
            self.suspects.swap_remove(index);
            self.is_suspect[row] = false;
            return;
        }
        let other = self.rng.u32(..self.columns.len() as u32) as usize;
        if other == row {
            return;
        }
        let change = self.swap(remainder, row, other);
        self.stale += 1;
        // Level swaps pass a conflict on to where it can be cured, and a rare bad one leaves a dead end.
        let is_stuck = self.stale > 2000 + 32 * self.columns.len() as u64;
        if change < 0 || is_stuck {
            self.stale = 0;
        }
        if change <= 0 || is_stuck {
            self.suspect(other);
        } else {
            self.swap(remainder, row, other);
        }
    }

    /// Exchanges the columns of two rows, and returns the change in the number of conflicts.
    fn swap(&mut self, remainder: &Remainder, row: usize, other: usize) -> i64 {
        let before = self.mark(remainder, row, false) + self.mark(remainder, other, false);
        self.columns.swap(row, other);
        self.mark(remainder, row, true) + self.mark(remainder, other, true) - before
    }

    /// Stands a row's queen on the board or lifts her off, and returns the conflicts that come and go with her.
    #[inline]
    fn mark(&mut self, remainder: &Remainder, row: usize, stands: bool) -> i64 {
        let (row, column) = (remainder.rows[row], self.columns[row]);
        let mut conflicts = i64::from(!remainder.allows(row, column));
        for diagonal in remainder.diagonals(row, column) {
            let others = self.load[diagonal] - u32::from(!stands);
            self.load[diagonal] = others + u32::from(stands);
            conflicts += i64::from(others);
        }
        conflicts
    }

    /// Whether a square is allowed, and has no queens on its diagonals but the `own` that stand on it.
    fn is_clear(&self, remainder: &Remainder, row: usize, column: u32, own: u32) -> bool {
        let row = remainder.rows[row];
        let [rising, falling] = remainder.diagonals(row, column);
        (self.load[rising] == own) & (self.load[falling] == own) && remainder.allows(row, column)
    }

    fn suspect(&mut self, row: usize) {
        if !std::mem::replace(&mut self.is_suspect[row], true) {
            self.suspects.push(row as u32);
        }
    }
}
