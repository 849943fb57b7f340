//! Forecasts a count's time from a sample of its units. Every forecast in the crate is made here.
//!
//! Families of units are drawn in proportion to their estimated work, so each one's time, divided by its share of that
//! work, is an estimate of the whole. All threads sample at once, so that shared cores and caches weigh as they would
//! in the count.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::plan::{Plan, Worker};
use super::threads::{lock, own_pool, units_in};
use super::timer::Timer;
use crate::simd::Backend;
use crate::{Cancel, Error, machine};

/// Sampling goes on, past its time if it must, until it has met this many units that hold work...
const LEAST_SAMPLES: u32 = 8;
/// ...or until it has taken this many times as long as it should.
const MOST_OVERRUN: u32 = 100;

/// A unit that ends sooner than this may be a dead end among huge searches, so it counts as only part of a sample.
const LEAST_FULL_SAMPLE: Duration = Duration::from_micros(500);

/// No forecast goes on beyond this share of the count's time.
const MOST_SHARE: f64 = 0.4;

/// A forecast that is made beside a count samples for this long...
const USUAL_TIME: Duration = Duration::from_secs(3);
/// ...but stops at this share of the count's time...
const MOST_SHARE_BESIDE_COUNT: f64 = 0.03;
/// ...which it can judge after this many units that hold work, or after this long.
const SAMPLES_TO_JUDGE: u32 = 64;
const TIME_TO_JUDGE: Duration = Duration::from_millis(500);

/// In seconds.
const LONG_SET_UP: f64 = 0.05;

/// What sampling cannot see, such as heat and other programs, as a share of the estimate.
const UNSEEN_ERROR: f64 = 0.1;

/// The fractional parts of its multiples spread evenly, however many are taken.
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// What a count would take on this machine. [`Counter::estimate`](crate::Counter::estimate) makes it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// By the wall clock, on the count's threads.
    pub seconds: f64,
    /// Two standard errors and a margin, as a share of the estimate.
    pub error: f64,
    /// The sum of the threads' times, by the wall clock. That is CPU time only if each thread has a CPU to itself.
    pub core_seconds: f64,
    /// An upper estimate, in bytes.
    pub memory: u64,
    /// The units that the count is cut into.
    pub units: u64,
    /// The units that were timed.
    pub samples: u64,
}

/// The time of some units of one family, and the time of the whole count that follows from it.
struct Sample {
    unit_seconds: f64,
    whole_seconds: f64,
}

/// Estimates of the whole count's core-seconds, one from each family that was drawn.
#[derive(Default)]
struct Samples {
    count: u64,
    /// The units that held work, with a tiny one as a fraction of one.
    with_work: f64,
    sum: f64,
    sum_of_squares: f64,
}

impl Samples {
    fn add(&mut self, estimate: f64) {
        self.count += 1;
        self.sum += estimate;
        self.sum_of_squares += estimate * estimate;
    }

    fn mean(&self) -> f64 {
        self.sum / self.count.max(1) as f64
    }

    fn relative_standard_error(&self) -> f64 {
        let variance = self.sum_of_squares / self.count as f64 - self.mean().powi(2);
        let error = (variance.max(0.0) / (self.count as f64 - 1.0)).sqrt() / self.mean();
        if error.is_finite() { error } else { 0.0 }
    }
}

/// How long to sample.
#[derive(Clone, Copy)]
pub(crate) enum Budget {
    /// About this long: less for a count that is shorter, and more where units are long.
    Time(Duration),
    /// A few seconds, but no more than a small share of the count's own time.
    InProportion,
}

impl Budget {
    fn time(self) -> Duration {
        match self {
            Self::Time(time) => time,
            Self::InProportion => USUAL_TIME,
        }
    }
}

/// A forecast to be made: of the units in `todo`, on so many `threads`.
pub(super) struct Sampling<'a> {
    pub(super) plan: &'a dyn Plan,
    pub(super) todo: &'a [Range<u64>],
    pub(super) backend: Backend,
    pub(super) threads: usize,
    pub(super) cancel: &'a Cancel,
    pub(super) budget: Budget,
}

impl Sampling<'_> {
    /// Threads beyond the CPUs would make the count no faster.
    pub(super) fn running_threads(&self) -> usize {
        self.threads.min(machine::usable_cpus())
    }

    /// The estimate of a count that was timed whole. A sampled one differs only in its `error` and its `samples`.
    pub(super) fn measured(&self, seconds: f64) -> Estimate {
        let (memory, units) = (self.plan.memory(self.threads), units_in(self.todo));
        let core_seconds = seconds * self.running_threads() as f64;
        Estimate { seconds, error: UNSEEN_ERROR, core_seconds, memory, units, samples: units }
    }

    pub(super) fn run(&self) -> Result<Estimate, Error> {
        let (threads, units) = (self.running_threads(), units_in(self.todo));
        let mut work_before = vec![0.0];
        for (place, range) in self.todo.iter().enumerate() {
            work_before.push(work_before[place] + self.plan.work(range));
        }

        let started = Instant::now();
        let drawn = AtomicU64::new(1);
        let samples = Mutex::new(Samples::default());
        let sample = |thread: rayon::BroadcastContext<'_>| -> Result<(), Error> {
            let mut worker = self.plan.worker(self.backend);
            let mut timer = Timer::new(self.cancel, self.budget.time() / LEAST_SAMPLES, thread.index() as u64);
            loop {
                let position = drawn.fetch_add(1, Ordering::Relaxed).wrapping_mul(GOLDEN_RATIO);
                let sample = self.sample_at(position, &work_before, &mut *worker, &mut timer)?;
                let mut samples = lock(&samples);
                samples.add(sample.whole_seconds);
                samples.with_work += (sample.unit_seconds / LEAST_FULL_SAMPLE.as_secs_f64()).min(1.0);
                if self.has_enough(&samples, started.elapsed(), units, threads) {
                    return Ok(());
                }
            }
        };
        if units > 0 {
            own_pool(threads)?.broadcast(sample).into_iter().collect::<Result<(), Error>>()?;
        }

        let samples = lock(&samples);
        let error = 2.0 * samples.relative_standard_error() + UNSEEN_ERROR;
        Ok(Estimate { error, samples: samples.count, ..self.measured(samples.mean() / threads as f64) })
    }

    fn has_enough(&self, samples: &Samples, elapsed: Duration, units: u64, threads: usize) -> bool {
        let time = self.budget.time();
        let outlasts_the_count =
            elapsed.as_secs_f64() > 2.0 * samples.mean() && samples.count >= units.max(SAMPLES_TO_JUDGE.into());
        let most_share = match self.budget {
            Budget::InProportion
                if samples.with_work >= SAMPLES_TO_JUDGE.into()
                    || samples.with_work >= 1.0 && elapsed >= TIME_TO_JUDGE =>
            {
                MOST_SHARE_BESIDE_COUNT
            }
            _ if samples.with_work >= LEAST_SAMPLES.into() => MOST_SHARE,
            _ => f64::INFINITY,
        };
        let is_out_of_proportion = elapsed.as_secs_f64() > most_share * samples.mean() / threads as f64;
        let is_overdue = match self.budget {
            _ if samples.with_work >= LEAST_SAMPLES.into() => elapsed >= time,
            Budget::InProportion if samples.with_work < 1.0 => elapsed >= time,
            _ => elapsed >= time.saturating_mul(MOST_OVERRUN),
        };
        outlasts_the_count || is_out_of_proportion || is_overdue
    }

    /// The one of `units` in which the plan's work comes to `work`.
    fn unit_holding(&self, units: &Range<u64>, work: f64) -> u64 {
        self.plan.unit_at_work(&(units.start + 1..units.end), work) - 1
    }

    /// Times units of the family at `position` / 2⁶⁴ of the way through the work, and scales that up to all of it.
    fn sample_at(
        &self,
        position: u64,
        work_before: &[f64],
        worker: &mut dyn Worker,
        timer: &mut Timer<'_>,
    ) -> Result<Sample, Error> {
        let all_work = work_before[self.todo.len()];
        let work = all_work * (position as f64 / u64::MAX as f64);
        let place = work_before[1..self.todo.len()].partition_point(|&before| before <= work);
        let range = &self.todo[place];
        let work_in_plan = self.plan.work_before(range.start) + (work - work_before[place]);
        let family = self.plan.family(self.unit_holding(range, work_in_plan));
        let family = family.start.max(range.start)..family.end.min(range.end);
        let family_work = self.plan.work(&family);
        let draw = |timer: &mut Timer<'_>| {
            self.unit_holding(&family, self.plan.work_before(family.start) + timer.random.f64() * family_work)
        };

        timer.watch().check()?;
        let started = Instant::now();
        let mut unit = draw(timer);
        worker.prepare(unit, &mut timer.watch())?;
        let set_up = started.elapsed().as_secs_f64();
        // A long set-up is worth using for several units, since those of one family can differ widely.
        let (mut units, mut seconds, mut scaled_seconds) = (0.0, 0.0, 0.0);
        while units == 0.0 || set_up > LONG_SET_UP && started.elapsed().as_secs_f64() < 2.0 * set_up {
            let unit_seconds = worker.time(unit, timer)?;
            let unit_work = self.plan.work(&(unit..unit + 1));
            let such_units = if unit_work > 0.0 { family_work / unit_work } else { (family.end - family.start) as f64 };
            (units, seconds, scaled_seconds) =
                (units + 1.0, seconds + unit_seconds, scaled_seconds + unit_seconds * such_units);
            unit = draw(timer);
        }
        let family_seconds = if seconds > 0.0 { set_up + scaled_seconds / units } else { 0.0 };
        let families = if family_work > 0.0 { all_work / family_work } else { 1.0 };
        Ok(Sample { unit_seconds: seconds, whole_seconds: families * family_seconds })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_is_the_standard_error_of_the_mean() {
        let mut samples = Samples::default();
        assert_eq!(samples.relative_standard_error(), 0.0);
        [8.0, 12.0, 8.0, 12.0, 10.0].into_iter().for_each(|estimate| samples.add(estimate));
        assert_eq!(samples.mean(), 10.0);
        assert!((samples.relative_standard_error() - 0.2 / 5.0_f64.sqrt()).abs() < 1e-12);
    }
}
