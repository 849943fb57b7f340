//! Progress, measured in estimated work, so that it moves at an even pace however uneven the units are.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// The least time between two reports.
const INTERVAL: Duration = Duration::from_millis(50);

/// The steps into which a meter divides its work, to count it in an atomic integer.
const STEPS: f64 = (1_u64 << 60) as f64;

/// How far a count has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the estimated work that is done, from 0 to 1.
    pub fraction: f64,
    /// The time since the count began.
    pub elapsed: Duration,
    /// The time still needed at the pace so far, once there is a pace.
    pub remaining: Option<Duration>,
}

impl Progress {
    /// The progress of work that took `elapsed` to get from nothing to `fraction`.
    pub fn at(fraction: f64, elapsed: Duration) -> Self {
        let remaining = Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - fraction) / fraction).ok();
        Self { fraction, elapsed, remaining }
    }
}

pub(crate) type OnProgress<'a> = Arc<dyn Fn(Progress) + Send + Sync + 'a>;

/// Adds up the work of all threads, and reports it now and then from whichever thread is passing.
pub(crate) struct Meter<'a> {
    earlier_work: f64,
    work: f64,
    steps_done: AtomicU64,
    started: Instant,
    last_report: Mutex<Instant>,
    on_progress: Option<OnProgress<'a>>,
}

impl<'a> Meter<'a> {
    /// A meter for `work`, which follows `earlier_work` that was done before the clock started.
    pub(crate) fn new(earlier_work: f64, work: f64, on_progress: Option<OnProgress<'a>>) -> Self {
        let started = Instant::now();
        let work = work.max(f64::MIN_POSITIVE);
        Self {
            earlier_work,
            work,
            steps_done: AtomicU64::new(0),
            started,
            last_report: Mutex::new(started),
            on_progress,
        }
    }

    pub(crate) fn gauge(&self) -> Gauge<'_> {
        Gauge { meter: self, steps: Cell::new(0) }
    }

    pub(crate) fn finish(&self) {
        self.report(1.0);
    }

    fn advance(&self, steps: u64) {
        self.steps_done.fetch_add(steps, Ordering::Relaxed);
        if let Ok(mut last_report) = self.last_report.try_lock()
            && last_report.elapsed() >= INTERVAL
        {
            *last_report = Instant::now();
            self.report((self.steps_done.load(Ordering::Relaxed) as f64 / STEPS).min(1.0));
        }
    }

    fn report(&self, share: f64) {
        if let Some(on_progress) = &self.on_progress {
            let fraction = (self.earlier_work + share * self.work) / (self.earlier_work + self.work);
            on_progress(Progress { fraction, ..Progress::at(share, self.started.elapsed()) });
        }
    }
}

/// One thread's contribution to a [`Meter`].
pub(crate) struct Gauge<'a> {
    meter: &'a Meter<'a>,
    steps: Cell<u64>,
}

impl Gauge<'_> {
    /// Raises the work done through this gauge to `work`.
    pub(crate) fn set(&self, work: f64) {
        let steps = ((work / self.meter.work * STEPS) as u64).max(self.steps.get());
        self.meter.advance(steps - self.steps.replace(steps));
    }
}
