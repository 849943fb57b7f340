//! The queens that a unit starts from, and the search below them.

use super::kernel::{self, Search, Seed, Stack};
use super::rows::OpenRows;
use super::scalar;
use super::symmetry::Case;
use crate::Error;
use crate::count::plan::Worker;
use crate::count::problem::{MAX_N, Problem, attacked_by};
use crate::count::timer::Timer;
use crate::count::watch::Watch;
use crate::simd::Backend;

/// The largest search that is timed whole: some milliseconds, which is enough to keep the kernel's batches full.
const MOST_TIMED_NODES: u64 = 1 << 22;

/// Queens in the first rows that have a choice.
#[derive(Clone, Copy, Default)]
pub(crate) struct Prefix {
    /// For each row of the board, its queen, or zero.
    pub(super) queens: [u32; MAX_N],
}

impl Prefix {
    /// Adds a queen to an empty row, unless the others attack it.
    pub(super) fn with(mut self, row: usize, queen: u32) -> Option<Self> {
        let is_safe = (0..MAX_N).all(|other| attacked_by(self.queens[other], row.abs_diff(other)) & queen == 0);
        self.queens[row] = queen;
        is_safe.then_some(self)
    }

    pub(super) fn is_allowed_in(&self, problem: &Problem) -> bool {
        self.queens.iter().zip(problem.rows()).all(|(queen, allowed)| queen & !allowed == 0)
    }

    /// The problem with these queens in it, or `None` if it does not allow them.
    pub(super) fn applied_to(&self, problem: &Problem) -> Option<Problem> {
        let mut problem = *self.is_allowed_in(problem).then_some(problem)?;
        for (row, &queen) in self.queens.iter().enumerate().filter(|(_, queen)| **queen != 0) {
            problem.restrict(row, queen);
        }
        Some(problem)
    }

    /// The rows that these queens leave open in a problem, or `None` if they plainly lead to no solution of it.
    pub(super) fn open_rows(&self, problem: &Problem) -> Option<OpenRows> {
        self.applied_to(problem).and_then(OpenRows::new)
    }

    /// The queens of the rows that have only one square.
    fn of(problem: &Problem) -> Self {
        let queen = |row: usize| problem.rows().get(row).copied().filter(|allowed| allowed.is_power_of_two());
        Self { queens: std::array::from_fn(|row| queen(row).unwrap_or(0)) }
    }
}

/// One thread's means to count the solutions that start with a unit's prefix.
pub(super) struct Searcher<'a, F> {
    cases: &'a [Case],
    /// `None` to search one board at a time.
    backend: Option<Backend>,
    /// Gives the queens of a unit, or `None` if they attack each other.
    prefix_of: F,
    stack: Stack<0>,
}

impl<'a, F> Searcher<'a, F> {
    pub(super) fn new(cases: &'a [Case], backend: Option<Backend>, prefix_of: F) -> Self {
        Self { cases, backend, prefix_of, stack: Stack::default() }
    }

    /// What those solutions are worth in all the cases together.
    fn twelfths(&mut self, prefix: &Prefix, watch: &mut Watch<'_>) -> Result<u128, Error> {
        let mut twelfths = 0;
        for case in self.cases {
            let Some(rows) = prefix.open_rows(&case.problem) else { continue };
            watch.visit(1);
            let solutions = match self.backend.filter(|_| rows.len() >= kernel::LEAST_ROWS) {
                Some(backend) => {
                    let seeds = &[Seed { untried: rows[0].allowed, ..Seed::default() }];
                    let (stack, trails) = (&mut self.stack, &mut Vec::new());
                    backend.run(Search { rows: &rows, seeds, stack, trails, watch })?
                }
                None => scalar::count(&rows, watch)?,
            };
            twelfths += case.twelfths * solutions;
        }
        Ok(twelfths)
    }
}

impl<F: FnMut(u64) -> Option<Prefix> + Send> Worker for Searcher<'_, F> {
    fn evaluate(&mut self, unit: u64, watch: &mut Watch<'_>) -> Result<u128, Error> {
        (self.prefix_of)(unit).map_or(Ok(0), |prefix| self.twelfths(&prefix, watch))
    }

    fn time(&mut self, unit: u64, timer: &mut Timer<'_>) -> Result<f64, Error> {
        let Some(prefix) = (self.prefix_of)(unit) else { return Ok(0.0) };
        let problems = self.cases.iter().filter_map(|case| prefix.applied_to(&case.problem));
        let Some(any_case) = problems.reduce(Problem::union) else { return Ok(0.0) };
        timer.time_search(any_case, MOST_TIMED_NODES, |part, watch| self.twelfths(&Prefix::of(part), watch))
    }
}
