//! The one driver: spreads any plan's units over rayon's threads, and sums their worth.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::plan::{Plan, Worker};
use super::progress::{Meter, OnProgress};
use super::stats::Tally;
use super::watch::Watch;
use crate::simd::Backend;
use crate::{Cancel, Error, machine};

/// How long a thread gathers finished units before it reports them. Many units are too short to report one by one.
const GATHER: Duration = Duration::from_millis(20);

/// A run of units is at most 1/(this × threads) of the work that is left, so that the threads finish together.
const RUNS_PER_THREAD: f64 = 3.0;

/// Consecutive units that are finished.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stretch {
    pub(crate) units: Range<u64>,
    pub(crate) twelfths: u128,
}

/// Where the work runs.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Threads {
    /// On this many threads, in a pool made for the purpose.
    Own(usize),
    /// In the rayon pool that the caller is running in.
    CallersPool,
}

impl Threads {
    pub(crate) fn count(self) -> usize {
        match self {
            Self::Own(count) => count,
            Self::CallersPool => rayon::current_num_threads(),
        }
    }
}

/// How to run plans.
#[derive(Clone)]
pub(crate) struct Driver<'a> {
    pub(crate) backend: Backend,
    pub(crate) threads: Threads,
    pub(crate) cancel: Cancel,
    pub(crate) on_progress: Option<OnProgress<'a>>,
    pub(crate) tally: Option<Arc<Tally>>,
}

impl Driver<'_> {
    /// The twelfths of a whole plan.
    pub(crate) fn sum(&self, plan: &dyn Plan) -> Result<u128, Error> {
        self.sum_part(plan, std::slice::from_ref(&(0..plan.units())), 0.0, &|_| ())
    }

    /// The twelfths of the units in `todo`, after `earlier_work` was done elsewhere.
    ///
    /// Every unit that is finished is passed to `on_done` once, even when the run is then cancelled.
    pub(crate) fn sum_part(
        &self,
        plan: &dyn Plan,
        todo: &[Range<u64>],
        earlier_work: f64,
        on_done: &(dyn Fn(&Stretch) + Sync),
    ) -> Result<u128, Error> {
        let threads = self.threads_for(plan, todo)?;
        let work_left = todo.iter().map(|range| plan.work(range)).sum();
        let meter = Meter::new(earlier_work, work_left, self.on_progress.clone());
        let runs =
            Runs { plan, todo: todo.iter().filter(|range| !range.is_empty()).cloned().collect(), work_left, threads };
        let job = Job { plan, cancel: &self.cancel, meter: &meter, tally: self.tally.as_deref(), on_done };
        let twelfths = match self.threads {
            _ if threads == 1 => {
                let mut worker = plan.worker(self.backend);
                runs.map(|run| job.sum_run(run, &mut *worker, 0)).sum()
            }
            Threads::CallersPool => self.distribute(&job, runs),
            Threads::Own(_) => own_pool(threads)?.install(|| self.distribute(&job, runs)),
        }?;
        meter.finish();
        Ok(twelfths)
    }

    /// The threads that these units can keep busy. Fails if they would not fit in memory.
    pub(crate) fn threads_for(&self, plan: &dyn Plan, todo: &[Range<u64>]) -> Result<usize, Error> {
        let units: u64 = todo.iter().map(|range| range.end - range.start).sum();
        let threads = (self.threads.count() as u64).min(units).max(1) as usize;
        check_memory(plan, threads, machine::free_memory).map(|()| threads)
    }

    /// Lets the threads of the current pool take one run after another, each with a worker of its own.
    fn distribute(&self, job: &Job<'_>, runs: Runs<'_>) -> Result<u128, Error> {
        let thread = || rayon::current_thread_index().expect("this runs in a pool");
        runs.par_bridge()
            .map_init(|| job.plan.worker(self.backend), |worker, run| job.sum_run(run, &mut **worker, thread()))
            // Unlike `sum`, this stops taking runs at the first error.
            .try_reduce(|| 0, |left, right| Ok(left + right))
    }
}

pub(super) fn own_pool(threads: usize) -> Result<rayon::ThreadPool, Error> {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| Error::ThreadStart(error.to_string()))
}

/// Refuses a count that would not fit in memory.
pub(crate) fn check_memory(plan: &dyn Plan, threads: usize, free: impl Fn() -> Option<u64>) -> Result<(), Error> {
    // Asking the system would take longer than a small count does.
    const NEGLIGIBLE: u64 = 32 << 20;
    let needed = plan.memory(threads);
    match (needed > NEGLIGIBLE).then(free).flatten() {
        Some(free) if needed > free => {
            let threads_that_fit = (1..threads).rev().find(|&fewer| plan.memory(fewer) <= free).unwrap_or(0);
            Err(Error::OutOfMemory { needed, free, threads_that_fit })
        }
        _ => Ok(()),
    }
}

/// Cuts the units into the runs that threads take: whole families at first, and ever smaller parts toward the end.
struct Runs<'a> {
    plan: &'a dyn Plan,
    todo: VecDeque<Range<u64>>,
    work_left: f64,
    threads: usize,
}

impl Iterator for Runs<'_> {
    type Item = Range<u64>;

    fn next(&mut self) -> Option<Range<u64>> {
        let range = self.todo.pop_front()?;
        let mut run = range.start..range.end.min(self.plan.family(range.start).end);
        if self.threads > 1 {
            let share = self.work_left / (RUNS_PER_THREAD * self.threads as f64);
            run.end = self.plan.unit_at_work(&(run.start + 1..run.end), self.plan.work_before(run.start) + share);
        }
        self.work_left -= self.plan.work(&run);
        if run.end < range.end {
            self.todo.push_front(run.end..range.end);
        }
        Some(run)
    }
}

/// What the threads of one count share.
struct Job<'a> {
    plan: &'a dyn Plan,
    cancel: &'a Cancel,
    meter: &'a Meter<'a>,
    tally: Option<&'a Tally>,
    on_done: &'a (dyn Fn(&Stretch) + Sync),
}

impl Job<'_> {
    fn sum_run(&self, mut run: Range<u64>, worker: &mut dyn Worker, thread: usize) -> Result<u128, Error> {
        let mut twelfths = 0;
        while !run.is_empty() {
            let stretch = self.next_stretch(&run, worker, thread)?;
            (self.on_done)(&stretch);
            twelfths += stretch.twelfths;
            run.start = stretch.units.end;
        }
        Ok(twelfths)
    }

    /// Evaluates units from the start of `run` until it is time to report. Fails only if it finishes none.
    fn next_stretch(&self, run: &Range<u64>, worker: &mut dyn Worker, thread: usize) -> Result<Stretch, Error> {
        let started = Instant::now();
        let gauge = self.meter.gauge();
        let mut elapsed = Duration::ZERO;
        let mut stretch = Stretch { units: run.start..run.start, twelfths: 0 };
        for unit in run.clone() {
            let on_tick = |share| gauge.set(self.plan.work(&stretch.units) + share * self.plan.work(&(unit..unit + 1)));
            let mut watch = Watch::new(self.cancel).ticking(&on_tick);
            let worth = watch.check().and_then(|()| worker.evaluate(unit, &mut watch));
            let nodes = watch.nodes();
            match worth {
                Ok(twelfths) => stretch = Stretch { units: run.start..unit + 1, twelfths: stretch.twelfths + twelfths },
                Err(error) if stretch.units.is_empty() => return Err(error),
                Err(_) => break,
            }
            let before_unit = std::mem::replace(&mut elapsed, started.elapsed());
            if let Some(tally) = self.tally {
                tally.add_unit(thread, elapsed - before_unit, nodes);
            }
            if elapsed >= GATHER {
                break;
            }
        }
        gauge.set(self.plan.work(&stretch.units));
        Ok(stretch)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::Simd;
    use crate::count::plan::{WHOLE, solutions};

    /// A plan whose units have the given worths, and whose workers need a GiB each.
    #[derive(Clone)]
    struct Given(Vec<u128>);

    impl Plan for Given {
        fn units(&self) -> u64 {
            self.0.len() as u64
        }

        fn family(&self, unit: u64) -> Range<u64> {
            unit / 10 * 10..unit / 10 * 10 + 10
        }

        fn memory(&self, workers: usize) -> u64 {
            if self.0.is_empty() { (workers as u64) << 30 } else { 0 }
        }

        fn worker(&self, _backend: Backend) -> Box<dyn Worker + '_> {
            Box::new(self.clone())
        }
    }

    impl Worker for Given {
        fn evaluate(&mut self, unit: u64, _watch: &mut Watch<'_>) -> Result<u128, Error> {
            Ok(self.0[unit as usize])
        }
    }

    fn driver(threads: usize) -> Driver<'static> {
        let backend = Backend::new(Simd::Auto).unwrap();
        Driver { backend, threads: Threads::Own(threads), cancel: Cancel::new(), on_progress: None, tally: None }
    }

    #[test]
    fn sums_pass_32_and_64_bits() {
        for total in [4_968_057_848, 28_898_919_943_828_158_328] {
            for threads in [1, 3] {
                let twelfths = driver(threads).sum(&Given(vec![total * WHOLE / 96; 96])).unwrap();
                assert_eq!(solutions(twelfths), Ok(total));
            }
        }
    }

    #[test]
    fn a_fraction_of_a_solution_is_an_error() {
        assert!(matches!(solutions(25), Err(Error::WrongCount(_))));
    }

    #[test]
    fn each_unit_of_a_part_is_reported_once() {
        for threads in [1, 2, 7] {
            let seen = Mutex::new(Vec::new());
            let note = |stretch: &Stretch| seen.lock().unwrap().extend(stretch.units.clone());
            let sum = driver(threads).sum_part(&Given((0..100).collect()), &[3..47, 50..50, 60..99], 0.0, &note);
            let (mut seen, expected) = (seen.into_inner().unwrap(), (3..47).chain(60..99).collect::<Vec<u64>>());
            seen.sort_unstable();
            assert_eq!(sum, Ok(expected.iter().sum::<u64>().into()));
            assert_eq!(seen, expected);
        }
    }

    #[test]
    fn a_count_too_large_for_memory_is_told_how_many_threads_fit() {
        let check = |threads, free| check_memory(&Given(vec![]), threads, || Some(free));
        assert_eq!(check(3, 7 << 29), Ok(()));
        assert!(matches!(check(8, 7 << 29), Err(Error::OutOfMemory { threads_that_fit: 3, .. })));
        assert!(matches!(check(8, 1 << 29), Err(Error::OutOfMemory { threads_that_fit: 0, .. })));
    }
}
