//! The plain oracle: a recursive search with no bit tricks and no symmetry, against which the engines are tested.

use super::plan::{Plan, WHOLE, Worker};
use super::problem::Problem;
use super::timer::Timer;
use super::watch::Watch;
use crate::Error;
use crate::simd::Backend;

/// About a millisecond of work.
const NODES_PER_TICK: u64 = 1 << 12;

/// One unit for each square of the top row.
#[derive(Clone, Copy)]
pub(crate) struct ReferencePlan(pub(crate) Problem);

impl Plan for ReferencePlan {
    fn units(&self) -> u64 {
        self.0.n().max(1) as u64
    }

    fn worker(&self, _backend: Backend) -> Box<dyn Worker + '_> {
        Box::new(*self)
    }
}

impl ReferencePlan {
    fn problem_of(&self, unit: u64) -> Problem {
        let mut problem = self.0;
        problem.restrict(0, 1 << unit);
        problem
    }
}

impl Worker for ReferencePlan {
    fn evaluate(&mut self, unit: u64, watch: &mut Watch<'_>) -> Result<u128, Error> {
        Ok(WHOLE * completions(&self.problem_of(unit), &mut Vec::new(), watch)?)
    }

    fn time(&mut self, unit: u64, timer: &mut Timer<'_>) -> Result<f64, Error> {
        timer
            .time_search(self.problem_of(unit), NODES_PER_TICK, |part, watch| completions(part, &mut Vec::new(), watch))
    }
}

/// The ways to fill the remaining rows, given the columns of the queens in the rows above.
fn completions(problem: &Problem, queens: &mut Vec<usize>, watch: &mut Watch<'_>) -> Result<u128, Error> {
    let row = queens.len();
    if row == problem.n() {
        return Ok(1);
    }
    watch.visit(1);
    if watch.nodes().is_multiple_of(NODES_PER_TICK) {
        watch.tick(0.0)?;
    }
    let mut total = 0;
    for column in (0..problem.n()).filter(|column| problem.rows()[row] >> column & 1 == 1) {
        let attacks = |(above, &other): (usize, &usize)| other == column || other.abs_diff(column) == row - above;
        if !queens.iter().enumerate().any(attacks) {
            queens.push(column);
            total += completions(problem, queens, watch)?;
            queens.pop();
        }
    }
    Ok(total)
}

/// The solutions of a problem, for the tests of the other engines.
#[cfg(test)]
pub(crate) fn count(problem: &Problem) -> u128 {
    completions(problem, &mut Vec::new(), &mut Watch::new(&crate::Cancel::new())).unwrap()
}
