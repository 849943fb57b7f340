//! A count whose settings are checked and settled, and the checks that its result must pass.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::backtrack::Variation;
use super::driver::Driver;
use super::plan::{Plan, WHOLE, solutions};
use super::problem::Problem;
use super::progress::{OnProgress, Progress};
use super::stats::{Stats, StatsRecorder};
use super::threads::Threads;
use super::unique::{Turn, TurnPlan, Unique};
use super::verdict::{Sum, check_published, verdict};
use super::verify::{Method, Verification};
use crate::{Engine, Error, Simd, published};

/// The outcome of a count.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The size of the board.
    pub n: usize,
    /// The number of solutions, or of completions.
    pub solutions: u128,
    /// The solutions up to rotation and reflection, if [`Counter::unique`](crate::Counter::unique) asked for them.
    pub unique: Option<Unique>,
    /// The engine that ran; never [`Engine::Auto`].
    pub engine: Engine,
    /// The version of the engine's plan.
    pub plan: u32,
    /// The vector level that ran; never [`Simd::Auto`].
    pub simd: Simd,
    /// The threads that the count was allowed.
    pub threads: usize,
    /// The time that it took, by the wall clock, without its verification.
    pub elapsed: Duration,
    /// How the work was spread, if [`Counter::stats`](crate::Counter::stats) asked for that.
    pub stats: Option<Stats>,
    /// The second count that agreed, if [`Counter::verify_with`](crate::Counter::verify_with) asked for one.
    pub verified_by: Option<Verification>,
}

/// What a [`Counter`](crate::Counter) would count with, once every choice that was left open is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The size of the board.
    pub n: usize,
    /// Whether the board has no queens and no blocked squares.
    pub is_empty_board: bool,
    /// Never [`Engine::Auto`].
    pub engine: Engine,
    /// The version of the engine's plan.
    pub plan: u32,
    /// Never [`Simd::Auto`].
    pub simd: Simd,
    /// The threads that the count is allowed.
    pub threads: usize,
    /// The engine of the second count, if there is to be one. Never [`Engine::Auto`].
    pub verify_with: Option<Engine>,
}

/// A count whose settings are checked and settled.
pub(crate) struct Task<'a> {
    pub(crate) problem: Problem,
    pub(crate) method: Method,
    pub(crate) variation: Variation,
    /// How the count is to be verified.
    pub(crate) second: Option<Method>,
    pub(crate) driver: Driver<'a>,
    pub(super) unique: bool,
    pub(super) started: Instant,
}

impl<'a> Task<'a> {
    pub(crate) fn make_plan(&self) -> Result<Box<dyn Plan>, Error> {
        let started = Instant::now();
        let Method { engine, plan: version } = self.method;
        let plan = match engine {
            Engine::Backtrack => self.variation.plan(&self.problem, version)?,
            _ => engine.plan(version, &self.problem),
        };
        // Every thread waits for this.
        if let Some(recorder) = &self.driver.recorder {
            let time = started.elapsed();
            recorder.add(0, 0, time, time, 0);
        }
        Ok(plan)
    }

    pub(crate) fn stats(&self) -> Option<Stats> {
        self.driver.recorder.as_deref().map(StatsRecorder::stats)
    }

    pub(crate) fn settings(&self) -> Settings {
        Settings {
            n: self.problem.n(),
            is_empty_board: self.problem.is_empty_board(),
            engine: self.method.engine,
            plan: self.method.plan,
            simd: if self.method.engine == Engine::Reference { Simd::Portable } else { self.driver.backend.level() },
            threads: self.driver.threads.count(),
            verify_with: self.second.map(|second| second.engine),
        }
    }

    /// Counts the whole plan, and then verifies the count if that was asked for.
    pub(crate) fn run(mut self) -> Result<Count, Error> {
        if self.is_tiny() {
            self.variation.split_rows = Some(0);
        }
        let count = self.conclude(self.driver.sum(&*self.make_plan()?)?, &[])?;
        self.verify(count)
    }

    /// Whether the search is over sooner than it could be split, and nothing was asked for that needs its units.
    fn is_tiny(&self) -> bool {
        const MOST_OPEN_ROWS: usize = 12;
        let open_rows = self.problem.rows().iter().filter(|row| !row.is_power_of_two()).count();
        let is_plain = self.variation.is_usual() && self.driver.recorder.is_none();
        open_rows <= MOST_OPEN_ROWS && is_plain && !matches!(self.driver.threads, Threads::Own(_))
    }

    pub(crate) fn verify(&self, count: Count) -> Result<Count, Error> {
        let Some(verifier) = self.verifier(Some(count.solutions)) else { return Ok(count) };
        let twelfths = verifier.driver.sum(&*verifier.make_plan()?)?;
        verifier.confirm(count, twelfths)
    }

    /// Turns the twelfths of the whole plan into a checked count. `others` are the other finished counts of the problem.
    pub(crate) fn conclude(&self, twelfths: u128, others: &[Sum]) -> Result<Count, Error> {
        let Settings { n, engine, plan, simd, threads, .. } = self.settings();
        let solutions = verdict(&self.problem, Sum { method: self.method, twelfths }, others)?;
        let unique = self.unique.then(|| self.classify(solutions)).transpose()?;
        let elapsed = self.started.elapsed();
        Ok(Count { n, solutions, unique, engine, plan, simd, threads, elapsed, stats: self.stats(), verified_by: None })
    }

    /// The second count, if one was asked for. Its clock starts now, and its progress says what it is `verifying`.
    pub(crate) fn verifier(&self, verifying: Option<u128>) -> Option<Self> {
        let on_progress = self.driver.on_progress.clone().map(|on_progress| -> OnProgress<'a> {
            Arc::new(move |progress| on_progress(Progress { verifying, ..progress }))
        });
        Some(Self {
            problem: self.problem,
            method: self.second?,
            variation: Variation::default(),
            second: None,
            driver: Driver { on_progress, recorder: None, ..self.driver.clone() },
            // Finding the unique solutions checks the mod-8 identity, which needs doing only once.
            unique: self.problem.is_empty_board() && !self.unique,
            started: Instant::now(),
        })
    }

    /// Adds this verifier's evidence to `first`, unless the twelfths of its own plan give another count.
    pub(crate) fn confirm(&self, first: Count, twelfths: u128) -> Result<Count, Error> {
        let sum = Sum { method: Method { engine: first.engine, plan: first.plan }, twelfths: first.solutions * WHOLE };
        let Count { engine, plan, solutions, elapsed, .. } = self.conclude(twelfths, &[sum])?;
        Ok(Count { verified_by: Some(Verification { engine, plan, solutions, elapsed }), ..first })
    }

    fn classify(&self, total: u128) -> Result<Unique, Error> {
        let n = self.problem.n();
        let silent = Driver { on_progress: None, recorder: None, ..self.driver.clone() };
        let unchanged_by = |turn| solutions(silent.sum(&TurnPlan { n, turn })?);
        let unique = Unique::classify(n, total, unchanged_by(Turn::Half)?, unchanged_by(Turn::Quarter)?)?;
        check_published(n, "unique solutions", unique.total, published::unique(n))?;
        Ok(unique)
    }
}
