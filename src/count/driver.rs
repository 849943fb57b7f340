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
        let recorder = self.recorder.as_deref();
        let job = |cancel| Job { plan, cancel, meter: &meter, recorder, on_done, unfinished: Mutex::default() };

        let (mut twelfths, mut left) = self.run_job(job(&pause), todo, threads)?;
        if !left.is_empty() && !self.cancel.is_cancelled() {
            // The meter has paused the count, because it looks long enough to deserve a forecast.
            let forecast = self.sampling(plan, &left, Budget::InProportion).run()?;
            meter.resume(plan.total_work(&left), forecast.seconds);
            let (more_twelfths, still_left) = self.run_job(job(&self.cancel), &left, threads)?;
            twelfths += more_twelfths;
            left = still_left;
        }
        if !left.is_empty() {
            return Err(Error::Cancelled);
        }
        meter.finish();
        Ok(twelfths)
    }

    /// The threads that these units can keep busy. Fails if they would not fit in memory.
    pub(crate) fn threads_for(&self, plan: &dyn Plan, todo: &[Range<u64>]) -> Result<usize, Error> {
        let threads = self.threads.busy_with(plan, todo);
        check_memory(plan, threads).map(|()| threads)
    }

    /// What the units in `todo` would take.
    pub(crate) fn estimate(&self, plan: &dyn Plan, todo: &[Range<u64>], budget: Budget) -> Result<Estimate, Error> {
        /// A count of fewer cycles than this is over sooner than a fair sample of it.
        const LEAST_SAMPLED_CYCLES: f64 = 1.5e8;
        if plan.cycles() < LEAST_SAMPLED_CYCLES {
            let (threads, started) = (self.threads_for(plan, todo)?, Instant::now());
            Self { on_progress: None, recorder: None, ..self.clone() }.sum_part(plan, todo, 0.0, &|_| ())?;
            return Ok(Estimate::measured(started.elapsed(), threads, plan.memory(threads), units_in(todo)));
        }
        let sampling = self.sampling(plan, todo, budget);
        check_memory(plan, sampling.running_threads())?;
        sampling.run()
    }

    fn sampling<'a>(&'a self, plan: &'a dyn Plan, todo: &'a [Range<u64>], budget: Budget) -> Sampling<'a> {
        let threads = self.threads.busy_with(plan, todo);
        Sampling { plan, todo, backend: self.backend, threads, cancel: &self.cancel, budget }
    }

    /// Works until `todo` is done or the job is cancelled. Returns the twelfths of what is done, and the rest in order.
    fn run_job(&self, job: Job<'_>, todo: &[Range<u64>], threads: usize) -> Result<(u128, Vec<Range<u64>>), Error> {
        let mut runs = Runs {
            plan: job.plan,
            cancel: job.cancel,
            todo: todo.iter().filter(|range| !range.is_empty()).cloned().collect(),
            work_left: job.plan.total_work(todo),
            threads,
        };
        let twelfths = match self.threads {
            _ if threads == 1 => {
                let mut worker = job.plan.worker(self.backend);
                runs.by_ref().map(|run| job.sum_run(run, &mut *worker, 0)).sum()
            }
            Threads::CallersPool => self.distribute(&job, &mut runs),
            Threads::Own(_) | Threads::UpTo(_) => own_pool(threads)?.install(|| self.distribute(&job, &mut runs)),
        }?;
        let mut left = std::mem::take(&mut *lock(&job.unfinished));
        left.extend(runs.todo);
        left.sort_by_key(|units| units.start);
        Ok((twelfths, left))
    }

    /// Lets the threads of the current pool take one run after another, each with a worker of its own.
    fn distribute(&self, job: &Job<'_>, runs: &mut Runs<'_>) -> Result<u128, Error> {
        let thread = || rayon::current_thread_index().expect("this runs in a pool");
        runs.par_bridge()
            .map_init(|| job.plan.worker(self.backend), |worker, run| job.sum_run(run, &mut **worker, thread()))
            // Unlike `sum`, this stops taking runs at the first error.
            .try_reduce(|| 0, |left, right| Ok(left + right))
    }
}

/// Cuts the units into the runs that threads take: whole families at first, and ever smaller parts toward the end.
struct Runs<'a> {
    plan: &'a dyn Plan,
    cancel: &'a Cancel,
    todo: VecDeque<Range<u64>>,
    work_left: f64,
    threads: usize,
}

impl Iterator for Runs<'_> {
    type Item = Range<u64>;

    fn next(&mut self) -> Option<Range<u64>> {
        if self.cancel.is_cancelled() {
            return None;
        }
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
    recorder: Option<&'a StatsRecorder>,
    on_done: &'a (dyn Fn(&Stretch) + Sync),
    /// The ends of the runs that were cancelled.
    unfinished: Mutex<Vec<Range<u64>>>,
}

impl Job<'_> {
    /// The twelfths of as much of the run as is done before the job is cancelled.
    fn sum_run(&self, mut run: Range<u64>, worker: &mut dyn Worker, thread: usize) -> Result<u128, Error> {
        let mut twelfths = 0;
        while !run.is_empty() {
            let stretch = match self.next_stretch(&run, worker, thread) {
                Err(Error::Cancelled) => {
                    lock(&self.unfinished).push(run);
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
        let gauge = self.meter.gauge();
        let mut elapsed = Duration::ZERO;
        let mut stretch = Stretch { units: run.start..run.start, twelfths: 0 };
        while stretch.units.end < run.end {
            let unit = stretch.units.end;
            let on_tick = |share| gauge.set(self.plan.work(&stretch.units) + share * self.plan.work(&(unit..unit + 1)));
            let watch = Watch::new(self.cancel).ticking(&on_tick);
            let mut watch = if self.recorder.is_some() { watch.timing() } else { watch };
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
            if let Some(recorder) = self.recorder {
                recorder.add(thread, stretch.units.end - unit, elapsed - before_step, longest_lap, nodes);
            }
            if elapsed >= GATHER {
                break;
            }
        }
        gauge.set(self.plan.work(&stretch.units));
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
    use crate::Simd;
    use crate::count::plan::{WHOLE, solutions};
    use crate::count::timer::Timer;

    /// A plan whose units have the given worths.
    #[derive(Clone)]
    struct Given(Vec<u128>);

    impl Plan for Given {
        fn units(&self) -> u64 {
            self.0.len() as u64
        }

        fn family(&self, unit: u64) -> Range<u64> {
            unit / 10 * 10..unit / 10 * 10 + 10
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
        Driver { backend, threads: Threads::Own(threads), cancel: Cancel::new(), on_progress: None, recorder: None }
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
            let expected: Vec<u64> = (3..47).chain(60..99).collect();
            let mut seen = seen.into_inner().unwrap();
            seen.sort_unstable();
            assert_eq!(sum, Ok(expected.iter().sum::<u64>().into()));
            assert_eq!(seen, expected);
        }
    }

    /// A million units, each worth its number. They take 20 ms each until one has been timed, and then no time at all.
    #[derive(Clone, Default)]
    struct SlowAtFirst {
        was_timed: Cancel,
    }

    impl Plan for SlowAtFirst {
        fn units(&self) -> u64 {
            1_000_000
        }

        fn family(&self, unit: u64) -> Range<u64> {
            unit / 1000 * 1000..unit / 1000 * 1000 + 1000
        }

        fn worker(&self, _backend: Backend) -> Box<dyn Worker + '_> {
            Box::new(self.clone())
        }
    }

    impl Worker for SlowAtFirst {
        fn evaluate(&mut self, unit: u64, watch: &mut Watch<'_>) -> Result<u128, Error> {
            if !self.was_timed.is_cancelled() {
                std::thread::sleep(Duration::from_millis(20));
                watch.tick(0.5)?;
            }
            Ok(unit.into())
        }

        fn time(&mut self, _unit: u64, _timer: &mut Timer<'_>) -> Result<f64, Error> {
            self.was_timed.cancel();
            Ok(1e-6)
        }
    }

    #[test]
    fn a_pause_for_a_forecast_loses_no_unit_and_counts_none_twice() {
        let fractions = Mutex::new(Vec::new());
        let on_progress: OnProgress<'_> = Arc::new(|progress| fractions.lock().unwrap().push(progress.fraction));
        let plan = SlowAtFirst::default();
        assert_eq!(Driver { on_progress: Some(on_progress), ..driver(3) }.sum(&plan), Ok(999_999 * 500_000));
        assert!(plan.was_timed.is_cancelled());
        assert!(fractions.lock().unwrap().is_sorted());
    }
}
