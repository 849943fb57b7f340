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

/// Roughly the cycles that the search takes, on the scale of the other engines' estimates.
///
/// By Knuth's method, a random descent stands for the product of the choices that it had.
pub(crate) fn estimated_cycles(problem: &Problem) -> f64 {
    const DESCENTS: usize = 2000;
    const CYCLES_PER_NODE: f64 = 500.0;
    let mut random = fastrand::Rng::with_seed(0);
    let mut nodes = 0.0;
    for _ in 0..DESCENTS {
        let (mut queens, mut boards) = (Vec::new(), 1.0);
        while queens.len() < problem.n() {
            let choices: Vec<_> = (0..problem.n()).filter(|&column| is_free(problem, &queens, column)).collect();
            let Some(&column) = random.choice(&choices) else { break };
            boards *= choices.len() as f64;
            nodes += boards;
            queens.push(column);
        }
    }
    CYCLES_PER_NODE * nodes / DESCENTS as f64
}

/// Whether the row below the queens can have one in this column.
fn is_free(problem: &Problem, queens: &[usize], column: usize) -> bool {
    let row = queens.len();
    let attacks = |(above, &other): (usize, &usize)| other == column || other.abs_diff(column) == row - above;
    problem.rows()[row] >> column & 1 == 1 && !queens.iter().enumerate().any(attacks)
}

/// The ways to fill the remaining rows, given the columns of the queens in the rows above.
fn completions(problem: &Problem, queens: &mut Vec<usize>, watch: &mut Watch<'_>) -> Result<u128, Error> {
    if queens.len() == problem.n() {
        return Ok(1);
    }
    watch.visit(1);
    if watch.nodes().is_multiple_of(NODES_PER_TICK) {
        watch.tick(0.0)?;
    }
    let mut total = 0;
    for column in 0..problem.n() {
        if is_free(problem, queens, column) {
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
    completions(problem, &mut Vec::new(), &mut Watch::default()).unwrap()
}
