//! The verdict on a finished count. Every count that the library returns has come through [`verdict`].
//!
//! Work that is unfinished has no [`Sum`], so it can neither give a count nor refute one.

use super::plan::solutions;
use super::problem::Problem;
use super::verify::Method;
use crate::{Error, published};

/// What all the units of a plan came to, with each counted exactly once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sum {
    pub(crate) method: Method,
    pub(crate) twelfths: u128,
}

/// The number of solutions, if it is a whole number, and all `others` and any published count agree with it.
///
/// There is no vote. One count that differs shows that something miscounts, and nothing here shows what.
pub(super) fn verdict(problem: &Problem, sum: Sum, others: &[Sum]) -> Result<u128, Error> {
    let describe = |Sum { method: Method { engine, plan }, twelfths }| {
        solutions(twelfths).map(|count| format!("the {engine} engine's plan {plan} gives {count}"))
    };
    if let Some(&other) = others.iter().find(|other| other.twelfths != sum.twelfths) {
        return Err(Error::WrongCount(format!("{}, but {}", describe(other)?, describe(sum)?)));
    }
    let solutions = solutions(sum.twelfths)?;
    if problem.is_empty_board() {
        check_published(problem.n(), "solutions", solutions, published::solutions(problem.n()))?;
    }
    Ok(solutions)
}

/// Fails if the count of `what` differs from the published one.
pub(super) fn check_published(n: usize, what: &str, counted: u128, published: Option<u128>) -> Result<(), Error> {
    match published {
        Some(published) if published != counted => {
            Err(Error::WrongCount(format!("n = {n} gave {counted} {what}, but the published number is {published}")))
        }
        _ => Ok(()),
    }
}
