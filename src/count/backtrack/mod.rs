//! The backtracker: the first two rows' placements are the subtrees, and each is an iterative bitmask search.
//!
//! - [`symmetry`] turns the empty board into weighted cases that together hold one of each solution's eight images.
//! - [`split`] cuts the search into subtrees, and those into units, by the sizes that a [`survey`] estimates.
//!   [`exact`] cuts it at a chosen row instead.
//! - [`prefix`] holds the queens that a unit starts from, and [`rows`] prepares the rows that they leave open.
//! - [`kernel`] searches those rows many boards at a time, and [`scalar`] one board at a time.
//! - [`lister`] has the kernel list its solutions in place of counting them.

mod exact;
mod first_survey;
mod kernel;
mod lister;
mod prefix;
mod rows;
mod scalar;
mod split;
mod survey;
mod symmetry;
#[cfg(test)]
mod tests;

use std::ops::Range;

use self::exact::ExactPlan;
pub(crate) use self::kernel::Seed;
pub(crate) use self::lister::Lister;
use self::prefix::Searcher;
pub(crate) use self::rows::OpenRows;
use self::split::Split;
use self::survey::{Survey, Surveyor};
use self::symmetry::Case;
pub use self::symmetry::Reduction;
use super::plan::{Plan, Worker};
use super::problem::Problem;
use super::timer::Timer;
use super::watch::Watch;
use crate::Error;
use crate::simd::Backend;

/// Plans 1 and 2, which differ only in how they survey the search. Checkpoints rely on both.
pub(crate) const VERSIONS: [Surveyor; 2] = [first_survey::by_descents, Survey::by_beam];

/// Departures from the usual plan, with which to study what the split and the symmetry each gain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Variation {
    pub(crate) split_rows: Option<usize>,
    pub(crate) symmetry: Option<Reduction>,
}

impl Variation {
    pub(crate) fn is_usual(self) -> bool {
        self == Self::default()
    }
}

/// One of the [`VERSIONS`] of the backtracker's plan.
pub(crate) fn plan(problem: &Problem, version: Surveyor, variation: Variation) -> Result<Box<dyn Plan>, Error> {
    let symmetry = variation.symmetry.unwrap_or_default();
    Ok(match variation.split_rows {
        Some(depth) => {
            let settled = rows::settle(*problem).unwrap_or(*problem);
            Box::new(ExactPlan::new(problem.n(), symmetry.cases(&settled), depth)?)
        }
        None => Box::new(BacktrackPlan::of_version(problem, version, symmetry)),
    })
}

/// Roughly the cycles that the search of a partial board takes, on the scale of the join's estimates.
pub(crate) fn estimated_cycles(problem: &Problem) -> f64 {
    const CYCLES_PER_PLACEMENT: f64 = 3.2;
    CYCLES_PER_PLACEMENT * survey::placements_tried(tightest_end_first(problem))
}

/// The backtracker's plan: a unit is a placement of the first rows.
pub(crate) struct BacktrackPlan {
    cases: Vec<Case>,
    split: Split,
    one_board_at_a_time: bool,
}

impl BacktrackPlan {
    /// The newest plan.
    pub(crate) fn new(problem: &Problem) -> Self {
        Self::of_version(problem, Survey::by_beam, Reduction::Full)
    }

    fn of_version(problem: &Problem, version: Surveyor, symmetry: Reduction) -> Self {
        let problem = tightest_end_first(problem);
        let cases = symmetry.cases(&problem);
        Self { split: Split::new(&problem, &cases, version), cases, one_board_at_a_time: false }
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

    fn cycles(&self) -> f64 {
        // The survey does not look ahead, so the kernel makes few of the placements that it foresees.
        self.split.work_before(self.units())
    }

    fn family(&self, unit: u64) -> Range<u64> {
        self.split.subtree(unit)
    }

    fn empty_units_from(&self, unit: u64) -> u64 {
        self.split.empty_units_from(unit)
    }

    fn worker(&self, backend: Backend) -> Box<dyn Worker + '_> {
        let searcher = Searcher::new(&self.cases, (!self.one_board_at_a_time).then_some(backend));
        Box::new(Backtracker { split: &self.split, searcher })
    }
}

struct Backtracker<'a> {
    split: &'a Split,
    searcher: Searcher<'a>,
}

impl Worker for Backtracker<'_> {
    fn evaluate(&mut self, unit: u64, watch: &mut Watch<'_>) -> Result<u128, Error> {
        self.split.prefix(unit).map_or(Ok(0), |prefix| self.searcher.twelfths(&prefix, watch))
    }

    fn time(&mut self, unit: u64, timer: &mut Timer<'_>) -> Result<f64, Error> {
        self.split.prefix(unit).map_or(Ok(0.0), |prefix| self.searcher.time(&prefix, timer))
    }
}
