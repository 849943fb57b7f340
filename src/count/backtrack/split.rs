//! Cuts a search into subtrees, and subtrees into units.
//!
//! A subtree is a placement of the first two rows that have a choice: rows 0 and 1 of an empty board. A large search
//! refines every subtree by the same further rows, whose squares are the digits of a unit's number. So a plan of any
//! size takes no memory, and a unit whose queens attack each other is simply worth nothing.
//!
//! Everything here depends on the problem and the version alone, and checkpoints rely on it: a change needs a new plan version.

use std::ops::Range;

use super::prefix::{Prefix, Searcher};
use super::symmetry::{Case, Reduction};
use super::{VERSIONS, tightest_end_first};
use crate::count::plan::{Plan, Worker};
use crate::count::problem::{Problem, squares};
use crate::simd::Backend;

/// Refine until there are this many units that hold work, so that even 128 threads finish together...
const UNITS_FOR_BALANCE: f64 = 8192.0;
/// ...unless they would have fewer placements than this, too few to fill the kernel's batches.
const LEAST_UNIT_SIZE: f64 = (1 << 19) as f64;
/// Refine further while units have more placements than this, so that a checkpoint is never more than seconds away.
const GREATEST_UNIT_SIZE: f64 = (1 << 30) as f64;
const MOST_REFINEMENTS: u64 = 1 << 48;

/// A row that the split fills, and the squares that any case allows in it.
#[derive(Clone, Copy)]
struct SplitRow {
    row: usize,
    choices: u32,
}

impl SplitRow {
    /// The base of the row's digit in a unit's number.
    fn base(self) -> u64 {
        self.choices.count_ones().max(1).into()
    }
}

/// The backtracker's plan: a unit is a placement of the first rows.
pub(crate) struct BacktrackPlan {
    cases: Vec<Case>,
    subtrees: Vec<Prefix>,
    /// The estimated placements in the subtrees before each, and last in all of them.
    sizes_before: Vec<f64>,
    refining_rows: Vec<SplitRow>,
    /// The units in each subtree.
    refinements: u64,
    one_board_at_a_time: bool,
}

impl BacktrackPlan {
    /// One of the [`VERSIONS`], counted from 1.
    pub(crate) fn new(problem: &Problem, version: u32, symmetry: Reduction) -> Self {
        let problem = tightest_end_first(problem);
        let cases = symmetry.cases(&problem);
        let choices = |row: usize| cases.iter().fold(0, |choices, case| choices | case.problem.rows()[row]);
        let mut rows = (0..problem.n())
            .filter(|&row| problem.rows()[row].count_ones() != 1)
            .map(|row| SplitRow { row, choices: choices(row) });

        let mut subtrees = vec![Prefix::default()];
        for SplitRow { row, choices } in rows.by_ref().take(2) {
            let children = |prefix: Prefix| squares(choices).filter_map(move |queen| prefix.with(row, queen));
            subtrees = subtrees.into_iter().flat_map(children).collect();
        }

        let surveyor = VERSIONS[version as usize - 1];
        let survey = surveyor(&subtrees, &cases, &rows.clone().map(|row| row.row).collect::<Vec<_>>());
        let wanted = (survey.size / LEAST_UNIT_SIZE).min(UNITS_FOR_BALANCE).max(survey.size / GREATEST_UNIT_SIZE);
        let mut refining_rows = Vec::new();
        let mut refinements = 1;
        let mut units_with_work = subtrees.len() as f64;
        for (row, units_with_work_after) in rows.zip(survey.units_with_work) {
            let units_after = subtrees.len() as f64 * refinements as f64 * row.base() as f64;
            if units_with_work >= wanted || refinements > MOST_REFINEMENTS || units_after > survey.most_units {
                break;
            }
            refinements *= row.base();
            units_with_work = units_with_work_after;
            refining_rows.push(row);
        }
        let sizes_before = survey.sizes_before;
        Self { cases, subtrees, sizes_before, refining_rows, refinements, one_board_at_a_time: false }
    }

    /// The same units, searched by the classic branching loop in place of the vector kernel.
    pub(crate) fn one_board_at_a_time(self) -> Self {
        Self { one_board_at_a_time: true, ..self }
    }

    /// The queens of a unit, or else the number of units in a row, from this one on, that have the same clash.
    ///
    /// The first row is the fastest digit, so that any stretch of a subtree is a fair sample of it. The slowest digits
    /// are read first, because a clash among them lasts longest.
    pub(super) fn decode(&self, unit: u64) -> Result<Prefix, u64> {
        let mut prefix = self.subtrees[(unit / self.refinements) as usize];
        let mut place_value = self.refinements;
        for row in self.refining_rows.iter().rev() {
            place_value /= row.base();
            let queen = squares(row.choices).nth((unit / place_value % row.base()) as usize);
            prefix = queen.and_then(|queen| prefix.with(row.row, queen)).ok_or(place_value - unit % place_value)?;
        }
        Ok(prefix)
    }
}

impl Plan for BacktrackPlan {
    fn units(&self) -> u64 {
        self.subtrees.len() as u64 * self.refinements
    }

    fn work_before(&self, unit: u64) -> f64 {
        let share = (unit % self.refinements) as f64 / self.refinements as f64;
        match self.sizes_before[(unit / self.refinements) as usize..] {
            [before, after, ..] => before + share * (after - before),
            _ => self.sizes_before[self.subtrees.len()],
        }
    }

    fn cycles(&self) -> f64 {
        // The survey does not look ahead, so the kernel makes few of the placements that it foresees.
        self.work_before(self.units())
    }

    fn family(&self, unit: u64) -> Range<u64> {
        let first = unit - unit % self.refinements;
        first..first + self.refinements
    }

    fn empty_units_from(&self, unit: u64) -> u64 {
        self.decode(unit).err().unwrap_or(0)
    }

    fn worker(&self, backend: Backend) -> Box<dyn Worker + '_> {
        let backend = (!self.one_board_at_a_time).then_some(backend);
        Box::new(Searcher::new(&self.cases, backend, |unit| self.decode(unit).ok()))
    }
}
