//! The builder through which a count is set up and run.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::backtrack::{self, Reduction, Variation};
use super::driver::{Driver, Threads};
use super::estimate::{Estimate, estimate};
use super::plan::{Plan, solutions};
use super::problem::Problem;
use super::progress::{OnProgress, Progress};
use super::published;
use super::stats::{Stats, Tally};
use super::unique::{Turn, TurnPlan, Unique};
use crate::simd::Backend;
use crate::{Board, Cancel, Engine, Error, Simd, machine};

/// The outcome of a count.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The size of the board.
    pub n: usize,
    /// The number of solutions, or of completions.
    pub solutions: u128,
    /// The solutions up to rotation and reflection, if [`Counter::unique`] asked for them.
    pub unique: Option<Unique>,
    /// The engine that ran; never [`Engine::Auto`].
    pub engine: Engine,
    /// The version of the engine's plan.
    pub plan: u32,
    /// The vector level that ran; never [`Simd::Auto`].
    pub simd: Simd,
    /// The threads that the count was allowed.
    pub threads: usize,
    /// The time that it took, by the wall clock.
    pub elapsed: Duration,
    /// How the work was spread, if [`Counter::stats`] asked for that.
    pub stats: Option<Stats>,
}

/// What a [`Counter`] would count with, once every choice that was left open is made.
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
}

/// Sets up a count: its threads, engine, vector level, progress reports and cancellation.
///
/// ```
/// use queens::{Counter, Engine};
///
/// let count = Counter::new(10).engine(Engine::Backtrack).threads(2).unique(true).run()?;
/// assert_eq!(count.solutions, 724);
/// assert_eq!(count.unique.map(|unique| unique.total), Some(92));
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Counter<'a> {
    n: usize,
    /// `None` for an empty board.
    start: Option<Result<Problem, Error>>,
    engine: Engine,
    plan: Option<u32>,
    variation: Variation,
    simd: Simd,
    threads: Option<usize>,
    unique: bool,
    stats: bool,
    cancel: Cancel,
    on_progress: Option<OnProgress<'a>>,
}

impl<'a> Counter<'a> {
    /// The most threads that a count accepts.
    pub const MAX_THREADS: usize = 4096;

    /// Counts the solutions of the empty `n` × `n` board.
    pub fn new(n: usize) -> Self {
        Self {
            n,
            start: None,
            engine: Engine::Auto,
            plan: None,
            variation: Variation::default(),
            simd: Simd::Auto,
            threads: None,
            unique: false,
            stats: false,
            cancel: Cancel::new(),
            on_progress: None,
        }
    }

    /// Counts the completions of a board: the solutions that keep its queens and avoid its blocked squares.
    pub fn from_board(board: &Board) -> Self {
        Self { start: Some(Problem::from_board(board)), ..Self::new(board.size()) }
    }

    pub(crate) fn from_problem(problem: Problem) -> Self {
        Self { start: Some(Ok(problem)), ..Self::new(problem.n()) }
    }

    /// Chooses the engine. The default is the fastest that can do the job.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Chooses the version of the engine's plan, which is how it cuts the count into units.
    ///
    /// The default is the version in the checkpoint, or else the newest. All shards of a count need the same one.
    pub fn plan(self, version: u32) -> Self {
        Self { plan: Some(version), ..self }
    }

    /// Makes the backtracker's units exactly the placements of the first `rows` rows, or of all rows if there are fewer.
    ///
    /// By default it splits after two rows, and then splits large subtrees again. This setting is for studying what
    /// that gains. It chooses the backtracker, and such a count cannot be saved in a checkpoint.
    pub fn split_rows(self, rows: usize) -> Self {
        Self { variation: Variation { split_rows: Some(rows), ..self.variation }, ..self }
    }

    /// Chooses how much of an empty board's symmetry the backtracker uses. The default is all of it.
    ///
    /// Like [`Counter::split_rows`], it chooses the backtracker, and such a count cannot be saved in a checkpoint.
    pub fn symmetry(self, symmetry: Reduction) -> Self {
        Self { variation: Variation { symmetry: Some(symmetry), ..self.variation }, ..self }
    }

    /// Also records how the work was spread over units and threads, in [`Count::stats`].
    ///
    /// ```
    /// use queens::{Counter, Reduction};
    ///
    /// let count = Counter::new(8).split_rows(2).symmetry(Reduction::None).stats(true).run()?;
    /// assert_eq!(count.stats.map(|stats| stats.units), Some(7 * 6));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn stats(self, stats: bool) -> Self {
        Self { stats, ..self }
    }

    /// Chooses the vector level. The default is the best that the CPU has.
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// Counts on this many threads.
    ///
    /// By default, a count started inside a rayon pool runs in that pool, and any other uses every CPU that affinity
    /// and container quotas allow. Rayon's global pool is never set up.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Also counts the solutions up to rotation and reflection, which checks the mod-8 identity. Empty boards only.
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Stops the count with [`Error::Cancelled`] once `cancel` is thrown.
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// Calls `on_progress` up to 20 times a second from the counting threads, one call at a time, and once at the end.
    pub fn on_progress(self, on_progress: impl Fn(Progress) + Send + Sync + 'a) -> Self {
        Self { on_progress: Some(Arc::new(on_progress)), ..self }
    }

    /// Counts. An empty board's count is compared with the published one, where there is one.
    ///
    /// # Errors
    /// A setting that cannot be met fails before any work is done. After that, a count can only be cancelled, or fail
    /// a self-check.
    pub fn run(&self) -> Result<Count, Error> {
        let task = self.task()?;
        task.conclude(task.driver.sum(&*task.make_plan()?)?)
    }

    /// Checks the settings, and says what a count would run with.
    ///
    /// # Errors
    /// A setting cannot be met.
    pub fn settings(&self) -> Result<Settings, Error> {
        Ok(self.task()?.settings())
    }

    /// Estimates the count's time and memory, by timing some of its units for about `sample_time`.
    ///
    /// # Errors
    /// A setting cannot be met, or the sampling was cancelled.
    pub fn estimate(&self, sample_time: Duration) -> Result<Estimate, Error> {
        estimate(&self.task()?, sample_time)
    }

    /// As [`Counter::task`], but a choice that was left open falls on the engine and the plan that a file was made with.
    pub(crate) fn task_like(&self, engine: Engine, plan: u32) -> Result<Task<'a>, Error> {
        let counter = self.clone().engine(if self.engine == Engine::Auto { engine } else { self.engine });
        if counter.engine == engine { counter.plan(self.plan.unwrap_or(plan)) } else { counter }.task()
    }

    /// Checks the settings, and settles those that were left to choose.
    pub(crate) fn task(&self) -> Result<Task<'a>, Error> {
        let limit = self.engine.max_n();
        if self.n > limit {
            return Err(Error::TooLarge { n: self.n, engine: self.engine, limit });
        }
        let problem = self.start.clone().unwrap_or_else(|| Ok(Problem::empty(self.n)))?;
        if self.unique && !problem.is_empty_board() {
            return Err(Error::NeedsEmptyBoard("counting unique solutions"));
        }
        let threads = match self.threads {
            Some(threads @ 1..=Self::MAX_THREADS) => Threads::Own(threads),
            Some(threads) => return Err(Error::ThreadCount(threads)),
            None if rayon::current_thread_index().is_some() => Threads::CallersPool,
            None => Threads::Own(machine::usable_cpus().min(Self::MAX_THREADS)),
        };
        let backend = Backend::new(self.simd).ok_or(Error::SimdUnavailable(self.simd))?;
        let engine = match self.engine {
            engine if self.variation.is_usual() => engine.resolve(&problem)?,
            Engine::Auto | Engine::Backtrack => Engine::Backtrack,
            other => return Err(Error::BacktrackerOnly(other)),
        };
        let plan = self.plan.unwrap_or(engine.newest_plan());
        engine.check_plan(plan)?;
        let tally = self.stats.then(|| Arc::new(Tally::new(threads.count(), engine == Engine::Backtrack)));
        let driver =
            Driver { backend, threads, cancel: self.cancel.clone(), on_progress: self.on_progress.clone(), tally };
        Ok(Task {
            problem,
            engine,
            plan,
            variation: self.variation,
            driver,
            unique: self.unique,
            started: Instant::now(),
        })
    }
}

impl fmt::Debug for Counter<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { n, engine, simd, threads, unique, .. } = self;
        let mut fields = formatter.debug_struct("Counter");
        fields.field("n", n).field("engine", engine).field("simd", simd).field("threads", threads);
        fields.field("unique", unique).finish_non_exhaustive()
    }
}

/// A count whose settings are checked and settled.
pub(crate) struct Task<'a> {
    pub(crate) problem: Problem,
    /// Never [`Engine::Auto`].
    pub(crate) engine: Engine,
    /// The version of the engine's plan.
    pub(crate) plan: u32,
    pub(crate) variation: Variation,
    pub(crate) driver: Driver<'a>,
    unique: bool,
    started: Instant,
}

impl Task<'_> {
    pub(crate) fn make_plan(&self) -> Result<Box<dyn Plan>, Error> {
        match self.engine {
            Engine::Backtrack => backtrack::plan(&self.problem, self.plan, self.variation),
            engine => engine.plan(self.plan, &self.problem),
        }
    }

    pub(crate) fn stats(&self) -> Option<Stats> {
        self.driver.tally.as_deref().map(Tally::stats)
    }

    pub(crate) fn settings(&self) -> Settings {
        Settings {
            n: self.problem.n(),
            is_empty_board: self.problem.is_empty_board(),
            engine: self.engine,
            plan: self.plan,
            simd: self.driver.backend.level(),
            threads: self.driver.threads.count(),
        }
    }

    /// Turns the twelfths of the whole plan into a checked count.
    pub(crate) fn conclude(&self, twelfths: u128) -> Result<Count, Error> {
        let (n, solutions) = (self.problem.n(), solutions(twelfths)?);
        if self.problem.is_empty_board() {
            published::check_solutions(n, solutions)?;
        }
        Ok(Count {
            n,
            solutions,
            unique: self.unique.then(|| self.classify(solutions)).transpose()?,
            engine: self.engine,
            plan: self.plan,
            simd: if self.engine == Engine::Reference { Simd::Portable } else { self.driver.backend.level() },
            threads: self.driver.threads.count(),
            elapsed: self.started.elapsed(),
            stats: self.stats(),
        })
    }

    fn classify(&self, total: u128) -> Result<Unique, Error> {
        let n = self.problem.n();
        let silent = Driver { on_progress: None, tally: None, ..self.driver.clone() };
        let unchanged_by = |turn| solutions(silent.sum(&TurnPlan { n, turn })?);
        let unique = Unique::classify(n, total, unchanged_by(Turn::Half)?, unchanged_by(Turn::Quarter)?)?;
        published::check_unique(n, unique.total)?;
        Ok(unique)
    }
}
