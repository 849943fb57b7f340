//! Solutions up to rotation and reflection, by Burnside's lemma.
//!
//! For n ≥ 2 no solution is its own reflection, so 8 · unique = solutions + half-turn + 2 · quarter-turn, where the
//! last two count the solutions that such a turn leaves unchanged. Those are few, and a direct search finds them.

use super::plan::{Plan, WHOLE, Worker};
use super::problem::squares;
use super::watch::Watch;
use crate::Error;
use crate::simd::Backend;

/// The solutions up to rotation and reflection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unique {
    /// All of them. For n = 0 and 1 the only solution is its own only image, and is in none of the classes below.
    pub total: u128,
    /// Those with no symmetry of their own.
    pub with_8_images: u128,
    /// Those that a half turn leaves unchanged, but not a quarter turn.
    pub with_4_images: u128,
    /// Those that a quarter turn leaves unchanged.
    pub with_2_images: u128,
}

impl Unique {
    /// Sorts the solutions into classes, and fails unless they divide evenly: the mod-8 identity.
    pub(crate) fn classify(n: usize, solutions: u128, half_turn: u128, quarter_turn: u128) -> Result<Self, Error> {
        if n < 2 {
            return Ok(Self { total: solutions, ..Self::default() });
        }
        let classes = |members: Option<u128>, images: u128| {
            members.filter(|members| members % images == 0).map(|members| members / images).ok_or_else(|| {
                Error::WrongCount(format!(
                    "at n = {n}, {solutions} solutions, {half_turn} half-turn and {quarter_turn} quarter-turn \
                     solutions break the mod-8 identity"
                ))
            })
        };
        let with_8_images = classes(solutions.checked_sub(half_turn), 8)?;
        let with_4_images = classes(half_turn.checked_sub(quarter_turn), 4)?;
        let with_2_images = classes(Some(quarter_turn), 2)?;
        Ok(Self { total: with_8_images + with_4_images + with_2_images, with_8_images, with_4_images, with_2_images })
    }
}

/// A rotation, by the number of times that it takes to come full circle.
#[derive(Clone, Copy)]
pub(crate) enum Turn {
    Half = 2,
    Quarter = 4,
}

/// Counts the solutions that a turn leaves unchanged. A unit is a square in each of the first rows to be filled.
#[derive(Clone, Copy)]
pub(crate) struct TurnPlan {
    pub(crate) n: usize,
    pub(crate) turn: Turn,
}

/// The lines that hold a queen.
#[derive(Clone, Copy, Default)]
struct Lines {
    rows: u64,
    columns: u64,
    falling: u64,
    rising: u64,
}

impl TurnPlan {
    fn free_squares(&self, lines: Lines, row: usize) -> u32 {
        let attacked = lines.columns | lines.falling >> (self.n - 1 - row) | lines.rising >> row;
        (!attacked & ((1 << self.n) - 1)) as u32
    }

    fn with_queen(&self, lines: Lines, row: usize, column: usize) -> Lines {
        Lines {
            rows: lines.rows | 1 << row,
            columns: lines.columns | 1 << column,
            falling: lines.falling | 1 << (column + self.n - 1 - row),
            rising: lines.rising | 1 << (column + row),
        }
    }

    /// Adds a queen and its images under the turn, unless one of them is attacked.
    fn with_orbit(&self, mut lines: Lines, mut row: usize, mut column: usize) -> Option<Lines> {
        let last = self.n - 1;
        for _ in 0..self.turn as usize {
            if lines.rows >> row & 1 == 1 || self.free_squares(lines, row) >> column & 1 == 0 {
                return None;
            }
            lines = self.with_queen(lines, row, column);
            (row, column) = match self.turn {
                Turn::Half => (last - row, last - column),
                Turn::Quarter => (column, last - row),
            };
        }
        Some(lines)
    }

    /// The rows whose squares a unit chooses: enough to keep it within a second or so.
    fn chosen_rows(&self) -> u32 {
        1 + self.n.saturating_sub(14) as u32 / 4
    }

    /// Fills the empty row nearest the middle, where queens constrain each other most.
    ///
    /// The first rows take the squares that are `chosen` for them.
    fn completions(&self, lines: Lines, chosen: &[u32], watch: &Watch<'_>) -> Result<u128, Error> {
        let row = self.n / 2 + (lines.rows >> (self.n / 2)).trailing_ones() as usize;
        if row == self.n {
            return Ok(1);
        }
        watch.check()?;
        let (&within, chosen) = chosen.split_first().unwrap_or((&u32::MAX, &[]));
        squares(self.free_squares(lines, row) & within)
            .filter_map(|queen| self.with_orbit(lines, row, queen.trailing_zeros() as usize))
            .map(|lines| self.completions(lines, chosen, watch))
            .sum()
    }
}

impl Plan for TurnPlan {
    fn units(&self) -> u64 {
        self.n as u64 / 2 * (self.n as u64).pow(self.chosen_rows() - 1)
    }

    fn worker(&self, _backend: Backend) -> Box<dyn Worker + '_> {
        Box::new(*self)
    }
}

impl Worker for TurnPlan {
    fn evaluate(&mut self, unit: u64, watch: &mut Watch<'_>) -> Result<u128, Error> {
        // On an odd board the middle row is its own image, so its queen is in the centre.
        let empty = Lines::default();
        let middle = self.n / 2;
        let start = if self.n % 2 == 1 { self.with_queen(empty, middle, middle) } else { empty };
        // The squares are the digits of the unit's number. The first covers the left half of its row, and mirror images
        // cover the right half.
        let digit = |place| unit / (self.n as u64).pow(place) % self.n as u64;
        let chosen: Vec<u32> = (0..self.chosen_rows()).rev().map(|place| 1 << digit(place)).collect();
        Ok(2 * WHOLE * self.completions(start, &chosen, watch)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_total_that_is_off_by_less_than_eight_breaks_the_identity() {
        assert_eq!(Unique::classify(12, 14_200, 80, 8).unwrap().total, 1787);
        for error in 1..8 {
            assert!(matches!(Unique::classify(12, 14_200 + error, 80, 8), Err(Error::WrongCount(_))));
        }
    }
}
