//! Progress, measured in estimated work, and the time that is left.
//!
//! The first units are no fair sample of a plan: their pace can be a thousand times off. So once a count looks long,
//! the meter asks the driver to pause it and time a sample of all that is left. That forecast then gives the time left,
//! and yields to the count's own pace as the count gets far enough to have one.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::threads::lock;
use crate::Cancel;

/// The least time between two reports.
const INTERVAL: Duration = Duration::from_millis(50);

/// The steps into which a meter divides its work, to count it in an atomic integer.
const STEPS: f64 = (1_u64 << 60) as f64;

/// A count that looks longer than this is worth the few seconds that a forecast takes.
const LONG_SECONDS: f64 = 300.0;

/// The pace is first measured from this time to twice this time, and then over ever longer windows.
const FIRST_WINDOW_SECONDS: f64 = 1.0;

/// The count's own pace has wholly replaced the forecast once this share is done, both of the work and of the time.
const SHARE_TO_TRUST_THE_PACE: f64 = 0.25;

/// How far a count has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the estimated work that is done, from 0 to 1.
    pub fraction: f64,
    /// The time since the count began.
    pub elapsed: Duration,
    /// The time still needed, once that can be told.
    pub remaining: Option<Duration>,
    /// During the second count that [`Counter::verify_with`](crate::Counter::verify_with) asks for, the first count's
    /// result. The other fields then describe the second count alone.
    pub verifying: Option<u128>,
}

impl Progress {
    /// The progress of work that took `elapsed` to get from nothing to `fraction`, and goes on at that pace.
    pub fn at(fraction: f64, elapsed: Duration) -> Self {
        let remaining = Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - fraction) / fraction).ok();
        Self { fraction, elapsed, remaining, verifying: None }
    }
}

pub(crate) type OnProgress<'a> = Arc<dyn Fn(Progress) + Send + Sync + 'a>;

/// The share of some work that was done after so many seconds.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub(super) seconds: f64,
    pub(super) share: f64,
}

/// What the time left is worked out from.
enum Outlook {
    /// The pace so far. `pause` is thrown once the count looks long.
    Pace { window_start: Option<Reading>, least_gain: f64, pause: Cancel },
    /// The work that was left at `from` was forecast to take `seconds`.
    Forecast { from: Reading, seconds: f64 },
}

impl Outlook {
    fn seconds_left(&mut self, now: Reading) -> Option<f64> {
        match self {
            Self::Pace { window_start, least_gain, pause } => {
                if now.seconds >= window_start.map_or(FIRST_WINDOW_SECONDS, |start| 2.0 * start.seconds)
                    && let Some(start) = window_start.replace(now)
                {
                    let pace = (now.share - start.share).max(*least_gain) / (now.seconds - start.seconds);
                    if (1.0 - now.share) / pace > LONG_SECONDS {
                        pause.cancel();
                    }
                }
                let left = now.seconds * (1.0 - now.share) / now.share;
                // A count that is only just long can slip through every window, and would never show its time left.
                if left > LONG_SECONDS && now.seconds > LONG_SECONDS / 10.0 && now.share >= *least_gain {
                    pause.cancel();
                }
                (left <= LONG_SECONDS).then_some(left)
            }
            Self::Forecast { from, seconds } => {
                let spent = now.seconds - from.seconds;
                let done = ((now.share - from.share) / (1.0 - from.share)).max(f64::MIN_POSITIVE);
                let trust = (done.min(spent / *seconds) / SHARE_TO_TRUST_THE_PACE).min(1.0);
                Some((1.0 - trust) * (*seconds - spent).max(0.0) + trust / done * spent * (1.0 - done))
            }
        }
    }
}

struct Reporter {
    last_report: Instant,
    /// Unfinished units are lost in a pause, but the share that is reported never falls.
    highest_share: f64,
    outlook: Outlook,
}

/// Adds up the work of all threads, and reports it now and then from whichever thread is passing.
pub(crate) struct Meter<'a> {
    earlier_work: f64,
    work: f64,
    steps_done: AtomicU64,
    started: Instant,
    reporter: Mutex<Reporter>,
    on_progress: Option<OnProgress<'a>>,
}

impl<'a> Meter<'a> {
    /// A meter for `work`, which follows `earlier_work` that was done before the clock started.
    ///
    /// It throws `pause` when it wants a forecast. `share_in_hand` is the share of the units that the threads hold at
    /// one time: while none ends, they are taken to be about to, so that a few long units do not look endless.
    pub(crate) fn new(
        earlier_work: f64,
        work: f64,
        share_in_hand: f64,
        pause: Cancel,
        on_progress: Option<OnProgress<'a>>,
    ) -> Self {
        let started = Instant::now();
        let outlook = Outlook::Pace { window_start: None, least_gain: share_in_hand, pause };
        let reporter = Mutex::new(Reporter { last_report: started, highest_share: 0.0, outlook });
        let work = work.max(f64::MIN_POSITIVE);
        Self { earlier_work, work, steps_done: AtomicU64::new(0), started, reporter, on_progress }
    }

    /// One thread's contribution to the meter. Calling it raises the work that was done through it to the amount given.
    pub(crate) fn gauge(&self) -> impl Fn(f64) {
        let steps_added = Cell::new(0);
        move |work| {
            if self.on_progress.is_none() {
                return;
            }
            let steps = ((work / self.work * STEPS) as u64).max(steps_added.get());
            self.steps_done.fetch_add(steps - steps_added.replace(steps), Ordering::Relaxed);
            if let Ok(mut reporter) = self.reporter.try_lock()
                && reporter.last_report.elapsed() >= INTERVAL
            {
                self.report(&mut reporter, (self.steps_done.load(Ordering::Relaxed) as f64 / STEPS).min(1.0));
            }
        }
    }

    /// Goes on after a pause, with the forecast that `work_left` will take `seconds`.
    pub(crate) fn resume(&self, work_left: f64, seconds: f64) {
        let share = (1.0 - work_left / self.work).max(0.0);
        self.steps_done.store((share * STEPS) as u64, Ordering::Relaxed);
        let mut reporter = lock(&self.reporter);
        reporter.outlook =
            Outlook::Forecast { from: Reading { seconds: self.started.elapsed().as_secs_f64(), share }, seconds };
        self.report(&mut reporter, share);
    }

    pub(crate) fn finish(&self) {
        if let Some(on_progress) = &self.on_progress {
            on_progress(Progress::at(1.0, self.started.elapsed()));
        }
    }

    fn report(&self, reporter: &mut Reporter, share: f64) {
        let Some(on_progress) = &self.on_progress else { return };
        let elapsed = self.started.elapsed();
        let seconds_left = reporter.outlook.seconds_left(Reading { seconds: elapsed.as_secs_f64(), share });
        reporter.last_report = Instant::now();
        reporter.highest_share = reporter.highest_share.max(share);
        on_progress(Progress {
            fraction: (self.earlier_work + reporter.highest_share * self.work) / (self.earlier_work + self.work),
            elapsed,
            // The largest boards outlast even a `Duration`.
            remaining: seconds_left.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)),
            verifying: None,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a count with these shares done after 1, 2, 3... seconds asks for a forecast.
    fn pauses(shares: &[f64], share_in_hand: f64) -> bool {
        let pause = Cancel::new();
        let mut outlook = Outlook::Pace { window_start: None, least_gain: share_in_hand, pause: pause.clone() };
        for (second, &share) in (1..).zip(shares) {
            outlook.seconds_left(Reading { seconds: f64::from(second), share });
        }
        pause.is_cancelled()
    }

    #[test]
    fn only_a_count_that_looks_long_is_paused_for_a_forecast() {
        assert!(!pauses(&[0.01, 0.02, 0.03, 0.04], 1e-6));
        assert!(pauses(&[0.001, 0.002], 1e-6));
        assert!(pauses(&[0.5, 0.5], 1e-6), "a leap over empty units is no pace");
        assert!(!pauses(&[0.0; 8], 0.1), "ten units of some seconds each are not long");
    }

    #[test]
    fn the_forecast_gives_way_to_the_pace() {
        let mut outlook = Outlook::Forecast { from: Reading { seconds: 5.0, share: 0.0 }, seconds: 1000.0 };
        let mut left = |seconds, share| outlook.seconds_left(Reading { seconds, share }).unwrap().round();
        assert_eq!(left(5.0, 0.0), 1000.0);
        assert_eq!(left(6.0, 0.4), 995.0, "a leap over empty units is no pace");
        assert_eq!(left(1005.0, 0.5), 1000.0);
        assert_eq!(left(2005.0, 1.0), 0.0);
    }
}
