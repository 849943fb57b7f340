//! Chooses the second count that verifies a first.

use std::time::Duration;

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
    let join_can = problem.n() <= Engine::Join.max_n() && Engine::Join.resolve(problem) == Ok(Engine::Join);
    match engine {
        Engine::Backtrack if join_can => Engine::Join,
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
    let is_left_open = wanted == Engine::Auto || wanted.resolve(problem)? != wanted;
    let engine = if is_left_open { other_engine(first.engine, problem) } else { wanted };
    let plan = match engine {
        _ if engine != first.engine => Some(engine.newest_plan()),
        // The join's plans work out different sums. The backtracker's only cut the same search differently.
        Engine::Join => (1..=engine.newest_plan()).rev().find(|&plan| plan != first.plan),
        _ => None,
    };
    plan.map(|plan| Method { engine, plan }).ok_or(Error::VerifiesItself(engine))
}
