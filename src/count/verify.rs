//! Chooses the second count that verifies a first.

use std::time::Duration;

use super::engine::join_is_hopeless;
use super::problem::Problem;
use crate::{Engine, Error};

/// A second count, by another method, that gave the same result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verification {
    /// The engine of the second count; never [`Engine::Auto`].
    pub engine: Engine,
    /// The version of that engine's plan.
    pub plan: u32,
    /// What the second count came to.
    pub solutions: u128,
    /// The time that it took, by the wall clock.
    pub elapsed: Duration,
}

/// An engine, never [`Engine::Auto`], and a version of its plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Method {
    pub(crate) engine: Engine,
    pub(crate) plan: u32,
}

/// The fastest engine that shares no search code with `engine`, and can count the problem.
pub(super) fn other_engine(engine: Engine, problem: &Problem) -> Engine {
    match engine {
        Engine::Backtrack if Engine::Join.takes(problem.n()) && !join_is_hopeless(problem) => Engine::Join,
        Engine::Backtrack => Engine::Reference,
        _ => Engine::Backtrack,
    }
}

/// The method that verifies a count by `first`, when the engine `wanted` is asked to.
pub(super) fn second_method(first: Method, wanted: Engine, problem: &Problem) -> Result<Method, Error> {
    if problem.n() > wanted.max_n() {
        return Err(Error::TooLarge { n: problem.n(), engine: wanted, limit: wanted.max_n() });
    }
    // The join hands the smallest boards to the backtracker, which may have made the first count.
    let engine = if wanted.takes(problem.n()) { wanted } else { other_engine(first.engine, problem) };
    let plan = match engine {
        _ if engine != first.engine => Some(engine.newest_plan()),
        // The join's plan 1 works out other sums than its later plans. The backtracker's only cut one search differently.
        Engine::Join if first.plan == 1 => Some(engine.newest_plan()),
        Engine::Join => engine.check_plan(1, problem).ok().map(|()| 1),
        _ => None,
    };
    plan.map(|plan| Method { engine, plan }).ok_or(Error::VerifiesItself(engine))
}
