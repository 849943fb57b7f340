//! The one driver: spreads any plan's units over rayon's threads, and sums their worth.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::estimate::{Budget, Estimate, Sampling};
use super::plan::{Plan, Worker};
use super::progress::{Meter, OnProgress};
use super::stats::StatsRecorder;
use super::threads::{Threads, check_memory, lock, own_pool, units_in};
use super::watch::Watch;
use crate::simd::Backend;
use crate::{Cancel, Error};

/// How long a thread gathers finished units before it reports them. Many units are too short to report one by one.
const GATHER: Duration = Duration::from_millis(20);

/// A run of units is at most 1/(this × threads) of the work that is left, so that the threads finish together. Shorter runs
/// would repeat more of the join's work, since each may start in the middle of a walk.
const RUNS_PER_THREAD: f64 = 2.0;

/// Consecutive units that are finished.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stretch {
    pub(crate) units: Range<u64>,
    pub(crate) twelfths: u128,
}

/// How to run plans.
#[derive(Clone)]
pub(crate) struct Driver<'a> {
    pub(crate) backend: Backend,
    pub(crate) threads: Threads,
    pub(crate) cancel: Cancel,
    pub(crate) on_progress: Option<OnProgress<'a>>,
    pub(crate) recorder: Option<Arc<StatsRecorder>>,
}

impl Driver<'_> {
    /// The twelfths of a whole plan.
    pub(crate) fn sum(&self, plan: &dyn Plan) -> Result<u128, Error> {
        self.sum_part(plan, &plan.all_units(), 0.0, &|_| ())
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
        let pause = self.cancel.child();
        let share_in_hand = threads as f64 / units_in(todo) as f64;
        let work = plan.total_work(todo);
        let meter = Meter::new(earlier_work, work, share_in_hand, pause.clone(), self.on_progress.clone());
        let run = |todo: &[Range<u64>], cancel| {
            let left = Mutex::new(todo.iter().filter(|range| !range.is_empty()).cloned().collect());
            Job { driver: self, plan, threads, cancel, meter: &meter, on_done, left }.run()
        };

        let (mut twelfths, mut left) = run(todo, &pause)?;
        if !left.is_empty() && !self.cancel.is_cancelled() {
            // The meter has paused the count, because it looks long enough to deserve a forecast.
            let forecast = self.sampling(plan, &left, Budget::InProportion).run()?;
            meter.resume(plan.total_work(&left), forecast.seconds);
            let (more_twelfths, still_left) = run(&left, &self.cancel)?;
            twelfths += more_twelfths;
            left = still_left;
        }
        if !left.is_empty() {
            return Err(Error::Cancelled);
        }
        meter.finish();
        Ok(twelfths)
    }

    /// What the units in `todo` would take.
    pub(crate) fn estimate(&self, plan: &dyn Plan, todo: &[Range<u64>], budget: Budget) -> Result<Estimate, Error> {
        /// A count of fewer cycles than this is over sooner than a fair sample of it.
        const LEAST_SAMPLED_CYCLES: f64 = 1.5e8;
        let sampling = self.sampling(plan, todo, budget);
        if plan.cycles() >= LEAST_SAMPLED_CYCLES {
            check_memory(plan, sampling.running_threads())?;
            return sampling.run();
        }
        let started = Instant::now();
        Self { on_progress: None, recorder: None, ..self.clone() }.sum_part(plan, todo, 0.0, &|_| ())?;
        Ok(sampling.measured(started.elapsed().as_secs_f64()))
    }

    fn sampling<'a>(&'a self, plan: &'a dyn Plan, todo: &'a [Range<u64>], budget: Budget) -> Sampling<'a> {
        let threads = self.threads.busy_with(plan, todo);
        Sampling { plan, todo, backend: self.backend, threads, cancel: &self.cancel, budget }
    }

    /// The threads that these units can keep busy. Fails if they would not fit in memory.
    pub(crate) fn threads_for(&self, plan: &dyn Plan, todo: &[Range<u64>]) -> Result<usize, Error> {
        let threads = self.threads.busy_with(plan, todo);
        check_memory(plan, threads).map(|()| threads)
    }
}

/// What the threads of one count share.
struct Job<'a> {
    driver: &'a Driver<'a>,
    plan: &'a dyn Plan,
    threads: usize,
    cancel: &'a Cancel,
    meter: &'a Meter<'a>,
    on_done: &'a (dyn Fn(&Stretch) + Sync),
    /// The units that no thread has taken, and the ends of the runs that were cancelled.
    left: Mutex<VecDeque<Range<u64>>>,
}

impl Job<'_> {
    /// Works until all is done or the job is cancelled. Returns the twelfths of what is done, and the rest in order.
    fn run(self) -> Result<(u128, Vec<Range<u64>>), Error> {
        let twelfths = match self.driver.threads {
            _ if self.threads == 1 => {
                let mut worker = self.plan.worker(self.driver.backend);
                self.runs().map(|run| self.sum_run(run, &mut *worker, 0)).sum()
            }
            Threads::CallersPool => self.distribute(),
            Threads::Own(_) | Threads::UpTo(_) => own_pool(self.threads)?.install(|| self.distribute()),
        }?;
        let mut left: Vec<_> = lock(&self.left).drain(..).collect();
        left.sort_by_key(|units| units.start);
        Ok((twelfths, left))
    }

    /// Lets the threads of the current pool take one run after another, each with a worker of its own.
    fn distribute(&self) -> Result<u128, Error> {
        let thread = || rayon::current_thread_index().expect("this runs in a pool");
        let new_worker = || self.plan.worker(self.driver.backend);
        self.runs()
            .par_bridge()
            .map_init(new_worker, |worker, run| self.sum_run(run, &mut **worker, thread()))
            // Unlike `sum`, this stops taking runs at the first error.
            .try_reduce(|| 0, |left, right| Ok(left + right))
    }

    /// Cuts the units into the runs that threads take: whole families at first, and ever smaller parts toward the end.
    fn runs(&self) -> impl Iterator<Item = Range<u64>> {
        let mut work_left = self.plan.total_work(lock(&self.left).make_contiguous());
        std::iter::from_fn(move || {
            if self.cancel.is_cancelled() {
                return None;
            }
            let mut left = lock(&self.left);
            let range = left.pop_front()?;
            let mut run = range.start..range.end.min(self.plan.family(range.start).end);
            if self.threads > 1 {
                let share = work_left / (RUNS_PER_THREAD * self.threads as f64);
                run.end = self.plan.unit_at_work(&(run.start + 1..run.end), self.plan.work_before(run.start) + share);
            }
            work_left -= self.plan.work(&run);
            if run.end < range.end {
                left.push_front(run.end..range.end);
            }
            Some(run)
        })
    }

    /// The twelfths of as much of the run as is done before the job is cancelled.
    fn sum_run(&self, mut run: Range<u64>, worker: &mut dyn Worker, thread: usize) -> Result<u128, Error> {
        let mut twelfths = 0;
        while !run.is_empty() {
            let stretch = match self.next_stretch(&run, worker, thread) {
                Err(Error::Cancelled) => {
                    lock(&self.left).push_back(run);
                    break;
                }
                stretch => stretch?,
            };
            (self.on_done)(&stretch);
            twelfths += stretch.twelfths;
            run.start = stretch.units.end;
        }
        Ok(twelfths)
    }

    /// Evaluates units from the start of `run` until it is time to report. Fails only if it finishes none.
    fn next_stretch(&self, run: &Range<u64>, worker: &mut dyn Worker, thread: usize) -> Result<Stretch, Error> {
        let started = Instant::now();
        let report = self.meter.gauge();
        let mut elapsed = Duration::ZERO;
        let mut stretch = Stretch { units: run.start..run.start, twelfths: 0 };
        while stretch.units.end < run.end {
            let unit = stretch.units.end;
            let on_tick = |share| report(self.plan.work(&stretch.units) + share * self.plan.work(&(unit..unit + 1)));
            let watch = Watch::new(self.cancel).ticking(&on_tick);
            let mut watch = if self.driver.recorder.is_some() { watch.timing() } else { watch };
            let step = self.step(unit..run.end, worker, &mut watch);
            let (longest_lap, nodes) = (watch.lap(), watch.nodes());
            match step {
                Ok(step) => {
                    stretch.units.end = step.units.end;
                    stretch.twelfths += step.twelfths;
                }
                Err(Error::Cancelled) if !stretch.units.is_empty() => break,
                Err(error) => return Err(error),
            }
            let before_step = std::mem::replace(&mut elapsed, started.elapsed());
            if let Some(recorder) = &self.driver.recorder {
                recorder.add(thread, stretch.units.end - unit, elapsed - before_step, longest_lap, nodes);
            }
            if elapsed >= GATHER {
                break;
            }
        }
        report(self.plan.work(&stretch.units));
        Ok(stretch)
    }

    /// Evaluates the first of `units`, or passes over as many of them as are plainly worth nothing.
    fn step(&self, units: Range<u64>, worker: &mut dyn Worker, watch: &mut Watch<'_>) -> Result<Stretch, Error> {
        watch.check()?;
        let first = units.start;
        Ok(match self.plan.empty_units_from(first) {
            0 => Stretch { units: first..first + 1, twelfths: worker.evaluate(first, watch)? },
            empty => Stretch { units: first..units.end.min(first + empty), twelfths: 0 },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::count::plan::{WHOLE, solutions};
    use crate::count::timer::Timer;

    /// A plan in which each unit is worth its number, times `worth`.
    #[derive(Clone)]
    struct Numbered {
        units: u64,
        worth: u128,
        /// If this is set, a unit takes 20 ms until one has been timed, which throws the switch.
        slow_until: Option<Cancel>,
    }

    impl Plan for Numbered {
        fn units(&self) -> u64 {
            self.units
        }

        fn family(&self, unit: u64) -> Range<u64> {
            unit / 10 * 10..unit / 10 * 10 + 10
        }

        fn worker(&self, _backend: Backend) -> Box<dyn Worker + '_> {
            Box::new(self.clone())
        }
    }

    impl Worker for Numbered {
        fn evaluate(&mut self, unit: u64, watch: &mut Watch<'_>) -> Result<u128, Error> {
            if self.slow_until.as_ref().is_some_and(|timed| !timed.is_cancelled()) {
                std::thread::sleep(Duration::from_millis(20));
                watch.tick(0.5)?;
            }
            Ok(self.worth * u128::from(unit))
        }

        fn time(&mut self, _unit: u64, _timer: &mut Timer<'_>) -> Result<f64, Error> {
            self.slow_until.iter().for_each(Cancel::cancel);
            Ok(1e-6)
        }
    }

    fn driver(threads: usize) -> Driver<'static> {
        let backend = Backend::best();
        Driver { backend, threads: Threads::Own(threads), cancel: Cancel::new(), on_progress: None, recorder: None }
    }

    #[test]
    fn sums_pass_32_and_64_bits() {
        for (worth, threads) in [(1 << 24, 1), (1 << 24, 3), (1 << 56, 1), (1 << 56, 3)] {
            let twelfths = driver(threads).sum(&Numbered { units: 100, worth: worth * WHOLE, slow_until: None });
            assert_eq!(twelfths.and_then(solutions), Ok(4950 * worth));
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
            let plan = Numbered { units: 100, worth: 1, slow_until: None };
            let sum = driver(threads).sum_part(&plan, &[3..47, 50..50, 60..99], 0.0, &note);
            let expected: Vec<u64> = (3..47).chain(60..99).collect();
            let mut seen = seen.into_inner().unwrap();
            seen.sort_unstable();
            assert_eq!(sum, Ok(expected.iter().sum::<u64>().into()));
            assert_eq!(seen, expected);
        }
    }

    #[test]
    fn a_pause_for_a_forecast_loses_no_unit_and_counts_none_twice() {
        let fractions = Mutex::new(Vec::new());
        let on_progress: OnProgress<'_> = Arc::new(|progress| fractions.lock().unwrap().push(progress.fraction));
        let plan = Numbered { units: 1_000_000, worth: 1, slow_until: Some(Cancel::new()) };
        assert_eq!(Driver { on_progress: Some(on_progress), ..driver(3) }.sum(&plan), Ok(999_999 * 500_000));
        assert!(plan.slow_until.is_some_and(|timed| timed.is_cancelled()));
        assert!(fractions.lock().unwrap().is_sorted());
    }
}
