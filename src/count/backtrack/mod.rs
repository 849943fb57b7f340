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

use self::exact::ExactPlan;
pub(crate) use self::kernel::Seed;
pub(crate) use self::lister::Lister;
pub(crate) use self::rows::OpenRows;
pub(crate) use self::split::BacktrackPlan;
use self::survey::{Survey, Surveyor};
pub use self::symmetry::Reduction;
use super::plan::Plan;
use super::problem::Problem;
use crate::Error;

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

    /// One of the [`VERSIONS`] of the backtracker's plan, varied in these ways.
    pub(crate) fn plan(self, problem: &Problem, version: u32) -> Result<Box<dyn Plan>, Error> {
        let symmetry = self.symmetry.unwrap_or_default();
        Ok(match self.split_rows {
            Some(depth) => {
                let settled = rows::settle(*problem).unwrap_or(*problem);
                Box::new(ExactPlan::new(problem.n(), symmetry.cases(&settled), depth)?)
            }
            None => Box::new(BacktrackPlan::new(problem, version, symmetry)),
        })
    }
}

/// Roughly the cycles that the search of a partial board takes, on the scale of the join's estimates.
pub(crate) fn estimated_cycles(problem: &Problem) -> f64 {
    const CYCLES_PER_PLACEMENT: f64 = 3.2;
    CYCLES_PER_PLACEMENT * survey::placements_tried(tightest_end_first(problem))
}

/// Turns a partial board so that the search starts at the end with fewer choices.
fn tightest_end_first(problem: &Problem) -> Problem {
    let settled = rows::settle(*problem).unwrap_or(*problem);
    let choices = |problem: Problem| -> u128 {
        problem.rows()[..problem.n() / 2].iter().map(|row| u128::from(row.count_ones())).product()
    };
    if choices(settled.flipped()) < choices(settled) { settled.flipped() } else { settled }
}
