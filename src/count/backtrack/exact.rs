//! The textbook split, for study: the units are exactly the placements of the first few rows, however uneven they are.
//!
//! There can be millions, so they are not stored. The plan walks through them once, and keeps a copy of the walk at
//! regular intervals. A worker goes on from the nearest copy, or from its own last unit.

use std::ops::Range;

use super::kernel::Seed;
use super::prefix::{Prefix, Searcher};
use super::symmetry::Case;
use crate::Error;
use crate::count::plan::{Plan, Worker};
use crate::simd::{Backend, Words};

/// A split that places more queens than this is refused. It is enough to split the board of 14 at any depth.
const MOST_BOARDS: u64 = 1 << 25;

/// The units between two kept copies of the walk.
const STRIDE: u64 = 1024;

/// Up to this many units are dealt to the threads one by one. More are too short for that.
const MOST_DEALT_SINGLY: u64 = 1 << 16;

pub(super) struct ExactPlan {
    cases: Vec<Case>,
    /// For each row that the split fills, the squares that any case allows in it.
    rows: Vec<u32>,
    /// The walk as it stands before units 0, `STRIDE`, 2 · `STRIDE` and so on.
    walks: Vec<Walk>,
    units: u64,
}

impl ExactPlan {
    /// Splits after `depth` rows, or after the last row of a board that has fewer.
    pub(super) fn new(n: usize, cases: Vec<Case>, depth: usize) -> Result<Self, Error> {
        let allowed = |row: usize| cases.iter().fold(0, |allowed, case| allowed | case.problem.rows()[row]);
        let rows: Vec<u32> = (0..depth.min(n)).map(allowed).collect();
        let top = rows.first().map(|&untried| Seed { untried, ..Seed::default() });
        let mut walk = Walk { stack: Vec::from_iter(top), ..Walk::default() };
        let mut walks = vec![walk.clone()];
        while walk.advance(&rows, &cases) {
            if walk.units_passed.is_multiple_of(STRIDE) {
                walks.push(walk.clone());
            }
        }
        if walk.boards > MOST_BOARDS {
            return Err(Error::SplitTooDeep { n, rows: depth, limit: MOST_BOARDS });
        }
        Ok(Self { cases, rows, walks, units: walk.units_passed })
    }

    /// Moves a worker's walk on to a unit, and returns its queens.
    fn walk_to(&self, unit: u64, walk: &mut Walk) -> Prefix {
        let kept = &self.walks[(unit / STRIDE) as usize];
        if !(kept.units_passed..=unit).contains(&walk.units_passed) {
            walk.clone_from(kept);
        }
        while walk.units_passed <= unit {
            assert!(walk.advance(&self.rows, &self.cases), "the plan has no unit {unit}");
        }
        walk.prefix
    }
}

impl Plan for ExactPlan {
    fn units(&self) -> u64 {
        self.units
    }

    fn family(&self, unit: u64) -> Range<u64> {
        let size = if self.units <= MOST_DEALT_SINGLY { 1 } else { STRIDE };
        let first = unit - unit % size;
        first..self.units.min(first + size)
    }

    fn worker(&self, backend: Backend) -> Box<dyn Worker + '_> {
        let mut walk = self.walks[0].clone();
        Box::new(Searcher::new(&self.cases, Some(backend), move |unit| Some(self.walk_to(unit, &mut walk))))
    }
}

/// A plain search of the split's rows, which pauses at each placement of all of them.
#[derive(Clone, Default)]
struct Walk {
    prefix: Prefix,
    /// For each row that it has reached, the attacks in it, and the squares that are still to be tried.
    stack: Vec<Seed>,
    units_passed: u64,
    /// The queens that it has placed so far.
    boards: u64,
}

impl Walk {
    /// Moves to the next placement that some case allows. It is false after the last, and past [`MOST_BOARDS`].
    fn advance(&mut self, rows: &[u32], cases: &[Case]) -> bool {
        // No rows can be filled in exactly one way.
        if rows.is_empty() && self.units_passed == 0 {
            self.units_passed = 1;
            return true;
        }
        while let Some(Seed { attacks, untried }) = self.stack.last_mut().filter(|_| self.boards <= MOST_BOARDS) {
            if *untried == 0 {
                self.stack.pop();
                continue;
            }
            let queen = untried.lowest_bit();
            *untried ^= queen;
            let attacks = attacks.with(queen).down(1);
            self.prefix.queens[self.stack.len() - 1] = queen;
            self.boards += 1;
            if let Some(&allowed) = rows.get(self.stack.len()) {
                self.stack.push(Seed { attacks, untried: attacks.free(allowed) });
            } else if cases.iter().any(|case| self.prefix.is_allowed_in(&case.problem)) {
                self.units_passed += 1;
                return true;
            }
        }
        false
    }
}
