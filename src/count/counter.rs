//! The builder through which a count is set up and run.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::backtrack::{Reduction, Variation};
use super::driver::Driver;
use super::engine::join_is_faster;
use super::estimate::{Budget, Estimate};
use super::join;
use super::plan::Plan;
use super::problem::{MAX_N, Problem};
use super::progress::{OnProgress, Progress};
use super::stats::StatsRecorder;
use super::task::{Count, Settings, Task};
use super::threads::Threads;
use super::unique::{Turn, TurnPlan};
use super::verify::{self, Method};
use crate::simd::Backend;
use crate::{Board, Cancel, Engine, Error, Simd, machine};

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
    /// `None` for a board that no engine counts.
    start: Option<Problem>,
    /// Once a count or one of its clones has worked it out.
    join_is_faster: Arc<OnceLock<bool>>,
    pub(super) engine: Engine,
    pub(super) plan: Option<u32>,
    /// What a checkpoint was made with. It settles the engine and the plan where they were left open.
    pub(super) saved: Option<Method>,
    variation: Variation,
    simd: Simd,
    threads: Option<usize>,
    unique: bool,
    stats: bool,
    verify_with: Option<Engine>,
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
            start: (n <= MAX_N).then(|| Problem::empty(n)),
            join_is_faster: Arc::default(),
            engine: Engine::Auto,
            plan: None,
            saved: None,
            variation: Variation::default(),
            simd: Simd::Auto,
            threads: None,
            unique: false,
            stats: false,
            verify_with: None,
            cancel: Cancel::new(),
            on_progress: None,
        }
    }

    /// Counts the completions of a board: the solutions that keep its queens and avoid its blocked squares.
    pub fn from_board(board: &Board) -> Self {
        Self { start: Problem::from_board(board), ..Self::new(board.size()) }
    }

    /// Chooses the engine. The default is the one that is likely to be faster, judged by the board alone.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Chooses the version of the engine's plan, which is how it cuts the count into units.
    ///
    /// The default is the version in the checkpoint, or in the shards beside a new one, or else the newest. All shards
    /// of a count need the same one.
    ///
    /// It never changes the engine that [`Engine::Auto`] picks. If only the other engine has this version, the one
    /// that is picked keeps its default. So do n = 0 and 1, which the join hands to the backtracker.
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

    /// Counts a second time with this engine, and fails with [`Error::WrongCount`] unless the two counts agree. An empty
    /// board's count must also meet the mod-8 identity. [`Count::verified_by`] holds the evidence.
    ///
    /// [`Engine::Auto`] is the fastest engine that shares no search code with the first. After a count by the join,
    /// [`Engine::Join`] is another of the join's plans, which only an empty board up to n = 27 has. That is much quicker,
    /// but the plans share their kernels.
    ///
    /// ```
    /// use queens::{Counter, Engine};
    ///
    /// let count = Counter::new(10).engine(Engine::Join).verify_with(Engine::Auto).run()?;
    /// assert_eq!(count.verified_by.map(|second| second.engine), Some(Engine::Backtrack));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn verify_with(self, engine: Engine) -> Self {
        Self { verify_with: Some(engine), ..self }
    }

    /// Stops the count with [`Error::Cancelled`] once `cancel` is thrown.
    pub fn cancel_with(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// Calls `on_progress` up to 20 times a second from the counting threads, one call at a time, and once at the end.
    ///
    /// A count that looks like taking over five minutes then pauses once, for a few seconds, to sample its remaining
    /// units as [`Counter::estimate`] does. [`Progress::remaining`] comes from that forecast.
    pub fn on_progress(self, on_progress: impl Fn(Progress) + Send + Sync + 'a) -> Self {
        Self { on_progress: Some(Arc::new(on_progress)), ..self }
    }

    /// Counts. An empty board's count is compared with the published one, where there is one.
    ///
    /// # Errors
    /// A setting that cannot be met fails before any work is done. After that, a count can only be cancelled, or fail
    /// a self-check.
    pub fn run(&self) -> Result<Count, Error> {
        self.task()?.run()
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
    /// It leaves out any verification, and the search for symmetric solutions that [`Counter::unique`] adds.
    ///
    /// ```
    /// let estimate = queens::Counter::new(16).estimate(std::time::Duration::from_millis(50))?;
    /// println!("about {:.2} s, in up to {} MiB", estimate.seconds, estimate.memory >> 20);
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    /// A setting cannot be met, or the sampling was cancelled.
    pub fn estimate(&self, sample_time: Duration) -> Result<Estimate, Error> {
        let task = self.task()?;
        let plan = task.make_plan()?;
        task.driver.estimate(&*plan, &plan.all_units(), Budget::Time(sample_time))
    }

    /// Estimates the second count that [`Counter::verify_with`] asks for, if it was called.
    ///
    /// This takes a few seconds where the second count is long, and a small share of its time where it is short.
    ///
    /// # Errors
    /// A setting cannot be met, or the sampling was cancelled.
    pub fn estimate_verification(&self) -> Result<Option<Estimate>, Error> {
        let Some(verifier) = self.task()?.verifier(None) else { return Ok(None) };
        let plan = verifier.make_plan()?;
        verifier.driver.estimate(&*plan, &plan.all_units(), Budget::InProportion).map(Some)
    }

    /// Estimates the search for symmetric solutions, which [`Counter::unique`] and the mod-8 identity need.
    ///
    /// # Errors
    /// A setting cannot be met, or the sampling was cancelled.
    pub fn estimate_unique(&self) -> Result<Estimate, Error> {
        // Those of the quarter turn are far fewer, and are left out.
        let plan = TurnPlan { n: self.n, turn: Turn::Half };
        self.task()?.driver.estimate(&plan, &plan.all_units(), Budget::InProportion)
    }

    /// The same settings, for the count that a file holds.
    pub(crate) fn for_saved(self, problem: Problem, method: Method) -> Self {
        let (engine, saved, variation) = (method.engine, Some(method), Variation::default());
        Self { n: problem.n(), start: Some(problem), engine, plan: None, saved, variation, ..self }
    }

    pub(crate) fn problem(&self) -> Result<Problem, Error> {
        let (n, engine, limit) = (self.n, self.engine, self.engine.max_n());
        self.start.filter(|_| n <= limit).ok_or(Error::TooLarge { n, engine, limit })
    }

    fn first_engine(&self, problem: &Problem) -> Result<Engine, Error> {
        let wanted = self.saved.filter(|_| self.engine == Engine::Auto).map_or(self.engine, |saved| saved.engine);
        Ok(match wanted {
            Engine::Auto | Engine::Backtrack if !self.variation.is_usual() => Engine::Backtrack,
            other if !self.variation.is_usual() => return Err(Error::BacktrackerOnly(other)),
            // The backtracker is wanted for the second count, so the first must be by another.
            Engine::Auto if self.verify_with == Some(Engine::Backtrack) && self.n <= Engine::Join.max_n() => {
                verify::other_engine(Engine::Backtrack, problem)
            }
            Engine::Auto if *self.join_is_faster.get_or_init(|| join_is_faster(problem)) => {
                // Where the join has only one plan for the board, it cannot make both counts.
                let is_second = self.verify_with == Some(Engine::Join) && Engine::Join.check_plan(1, problem).is_err();
                if is_second { Engine::Backtrack } else { Engine::Join }
            }
            engine if engine.takes(self.n) => engine,
            _ => Engine::Backtrack,
        })
    }

    /// The version of the plan that `engine` makes the first count with. It may be one that does not exist.
    fn first_plan(&self, engine: Engine) -> u32 {
        // One version is given for a range of sizes, and some of those fall to an engine that it was not meant for.
        let is_for_other_sizes = |version| {
            engine != self.engine
                && self.engine.has_plan(version)
                && (self.n < join::MIN_N || !engine.has_plan(version))
        };
        let saved = self.saved.filter(|saved| saved.engine == engine).map(|saved| saved.plan);
        self.plan.filter(|&version| !is_for_other_sizes(version)).or(saved).unwrap_or(engine.newest_plan())
    }

    /// Checks the settings, and settles those that were left to choose.
    pub(crate) fn task(&self) -> Result<Task<'a>, Error> {
        let problem = self.problem()?;
        if self.unique && !problem.is_empty_board() {
            return Err(Error::NeedsEmptyBoard("counting unique solutions"));
        }
        let threads = match self.threads {
            Some(threads @ 1..=Self::MAX_THREADS) => Threads::Own(threads),
            Some(threads) => return Err(Error::ThreadCount(threads)),
            None if rayon::current_thread_index().is_some() => Threads::CallersPool,
            None => Threads::UpTo(machine::usable_cpus().min(Self::MAX_THREADS)),
        };
        let backend = Backend::new(self.simd).ok_or(Error::SimdUnavailable(self.simd))?;
        let engine = self.first_engine(&problem)?;
        let method = Method { engine, plan: self.first_plan(engine) };
        engine.check_plan(method.plan, &problem)?;
        let second = self.verify_with.map(|wanted| verify::second_method(method, wanted, &problem)).transpose()?;
        let recorder = self.stats.then(|| Arc::new(StatsRecorder::new(threads.count(), engine == Engine::Backtrack)));
        let driver =
            Driver { backend, threads, cancel: self.cancel.clone(), on_progress: self.on_progress.clone(), recorder };
        let Self { variation, unique, .. } = *self;
        Ok(Task { problem, method, variation, second, driver, unique, started: Instant::now() })
    }
}

impl fmt::Debug for Counter<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Counter")
            .field("n", &self.n)
            .field("engine", &self.engine)
            .field("plan", &self.plan)
            .field("split_rows", &self.variation.split_rows)
            .field("symmetry", &self.variation.symmetry)
            .field("simd", &self.simd)
            .field("threads", &self.threads)
            .field("unique", &self.unique)
            .field("verify_with", &self.verify_with)
            .finish_non_exhaustive()
    }
}
