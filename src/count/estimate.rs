//! Estimates a count's time from a sample of its units.
//!
//! Units are drawn in proportion to their estimated work, so each one's time, divided by its share of that work, is an
//! estimate of the whole. All threads sample at once, so that shared cores and caches weigh as they would in the count.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::counter::Task;
use super::driver::check_memory;
use super::plan::{Plan, Worker};
use super::watch::Watch;
use crate::{Error, machine};

/// Sampling goes on, past its time if it must, until it has met this many units that hold work.
const LEAST_SAMPLES: u64 = 8;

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
    /// The time of all threads together.
    pub core_seconds: f64,
    /// An upper estimate, in bytes.
    pub memory: u64,
    /// The units that the count is cut into.
    pub units: u64,
    /// The units that were timed.
    pub samples: u64,
}

/// Estimates of the whole count's core-seconds, one from each unit.
#[derive(Default)]
struct Samples {
    count: u64,
    with_work: u64,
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

/// Samples for about `budget`: less for a count that is shorter than that, and more where a single unit is longer.
pub(crate) fn estimate(task: &Task<'_>, budget: Duration) -> Result<Estimate, Error> {
    let plan = task.make_plan()?;
    let wanted = task.driver.threads.count().min(plan.units().max(1).try_into().unwrap_or(usize::MAX));
    let threads = wanted.min(machine::usable_cpus());
    check_memory(&*plan, threads, machine::free_memory)?;

    let (started, drawn, samples) = (Instant::now(), AtomicU64::new(0), Mutex::new(Samples::default()));
    let sample = |_: rayon::BroadcastContext<'_>| -> Result<(), Error> {
        let mut worker = plan.worker(task.driver.backend);
        while plan.units() > 0 {
            let position = drawn.fetch_add(1, Ordering::Relaxed).wrapping_add(1).wrapping_mul(GOLDEN_RATIO);
            let (estimate, has_work) = sample_at(&*plan, &mut *worker, position, &mut Watch::new(&task.driver.cancel))?;
            let mut samples = samples.lock().expect("no thread panics with the lock");
            samples.add(estimate);
            samples.with_work += u64::from(has_work);
            let elapsed = started.elapsed();
            let outlasts_the_count = elapsed.as_secs_f64() > 2.0 * samples.mean() && samples.count >= plan.units();
            if outlasts_the_count || elapsed >= budget && samples.with_work >= LEAST_SAMPLES || elapsed >= 100 * budget
            {
                break;
            }
        }
        Ok(())
    };
    super::driver::own_pool(threads)?.broadcast(sample).into_iter().collect::<Result<(), Error>>()?;

    let samples = samples.into_inner().expect("no thread panics with the lock");
    Ok(Estimate {
        seconds: samples.mean() / threads as f64,
        error: 2.0 * samples.relative_standard_error() + UNSEEN_ERROR,
        core_seconds: samples.mean(),
        memory: plan.memory(wanted),
        units: plan.units(),
        samples: samples.count,
    })
}

/// Times the unit at `position` / 2⁶⁴ of the way through the work, and scales that up to the whole plan.
fn sample_at(
    plan: &dyn Plan,
    worker: &mut dyn Worker,
    position: u64,
    watch: &mut Watch<'_>,
) -> Result<(f64, bool), Error> {
    // Quicker than any search, and slower than seeing that a unit's queens attack each other.
    const EMPTY: Duration = Duration::from_micros(50);
    let all = 0..plan.units();
    let work = plan.work(&all) * (position as f64 / u64::MAX as f64);
    let unit = plan.unit_at_work(&(1..all.end), work) - 1;
    let family = plan.family(unit);

    let started = Instant::now();
    watch.check()?;
    worker.prepare(unit, watch)?;
    let prepared = Instant::now();
    worker.evaluate(unit, watch)?;
    let evaluation = prepared.elapsed();
    let family_seconds =
        (prepared - started).as_secs_f64() + evaluation.as_secs_f64() * (family.end - family.start) as f64;
    Ok((family_seconds * plan.work(&all) / plan.work(&family), evaluation > EMPTY))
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
