//! The backtracker: the first two rows' placements are the subtrees, and each is an iterative bitmask search.
//!
//! - [`symmetry`] turns the empty board into weighted cases that together hold one of each solution's eight images.
//! - [`split`] cuts the search into subtrees, and those into units.
//! - [`rows`] prepares the rows that a unit leaves open.
//! - [`kernel`] searches them many boards at a time, and [`scalar`] one board at a time.

mod kernel;
mod rows;
mod scalar;
mod split;
mod symmetry;
#[cfg(test)]
mod tests;

use std::ops::Range;

use self::kernel::{Search, Stack};
use self::rows::OpenRows;
use self::split::Split;
use self::symmetry::Case;
use super::plan::{Plan, WHOLE, Worker};
use super::problem::Problem;
use super::watch::Watch;
use crate::Error;
use crate::simd::Backend;

pub(crate) const NEWEST_PLAN: u32 = 1;

/// The backtracker's plan: a unit is a placement of the first rows.
pub(crate) struct BacktrackPlan {
    cases: Vec<Case>,
    split: Split,
    one_board_at_a_time: bool,
}

impl BacktrackPlan {
    pub(crate) fn new(problem: &Problem) -> Self {
        let (problem, cases) = if problem.is_empty_board() && problem.n() >= 2 {
            (*problem, symmetry::cases(problem.n()))
        } else {
            let problem = tightest_end_first(problem);
            (problem, vec![Case { problem, twelfths: WHOLE }])
        };
        Self { split: Split::new(&problem, &cases), cases, one_board_at_a_time: false }
    }

    /// The same units, searched by the classic branching loop in place of the vector kernel.
    pub(crate) fn one_board_at_a_time(self) -> Self {
        Self { one_board_at_a_time: true, ..self }
    }
}

/// Turns a partial board so that the search starts at the end with fewer choices.
fn tightest_end_first(problem: &Problem) -> Problem {
    let settled = rows::settle(*problem).unwrap_or(*problem);
    let choices = |problem: Problem| -> u128 {
        problem.rows()[..problem.n() / 2].iter().map(|row| u128::from(row.count_ones())).product()
    };
    if choices(settled.flipped()) < choices(settled) { settled.flipped() } else { settled }
}

impl Plan for BacktrackPlan {
    fn units(&self) -> u64 {
        self.split.units()
    }

    fn work_before(&self, unit: u64) -> f64 {
        self.split.work_before(unit)
    }

    fn family(&self, unit: u64) -> Range<u64> {
        self.split.subtree(unit)
    }

    fn worker(&self, backend: Backend) -> Box<dyn Worker + '_> {
        Box::new(Backtracker { plan: self, backend, stack: Stack::default() })
    }
}

struct Backtracker<'a> {
    plan: &'a BacktrackPlan,
    backend: Backend,
    stack: Stack,
}

impl Worker for Backtracker<'_> {
    fn evaluate(&mut self, unit: u64, watch: &mut Watch<'_>) -> Result<u128, Error> {
        let Some(prefix) = self.plan.split.prefix(unit) else { return Ok(0) };
        let mut twelfths = 0;
        for case in &self.plan.cases {
            let Some(rows) = prefix.applied_to(&case.problem).and_then(OpenRows::new) else { continue };
            let solutions = if self.plan.one_board_at_a_time || rows.len() < kernel::LEAST_ROWS {
                scalar::count(&rows, watch)?
            } else {
                self.backend.run(Search { rows: &rows, stack: &mut self.stack, watch })?
            };
            twelfths += case.twelfths * solutions;
        }
        Ok(twelfths)
    }
}
