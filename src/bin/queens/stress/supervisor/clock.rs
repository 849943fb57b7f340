//! The test's own time, which stands still while the test is suspended.

use std::time::{Duration, Instant};

/// The supervisor looks at the clock many times a second. A gap this long means that it was not running.
const SUSPENSION: Duration = Duration::from_millis(500);

pub(super) struct Clock {
    pub(super) elapsed: Duration,
    pub(super) suspended: Duration,
    last_tick: Instant,
    resumed: Option<Instant>,
}

impl Clock {
    pub(super) fn start() -> Self {
        Self { elapsed: Duration::ZERO, suspended: Duration::ZERO, last_tick: Instant::now(), resumed: None }
    }

    /// Moves on to now. Returns the time since the last tick, or `None` if that was spent suspended.
    pub(super) fn tick(&mut self) -> Option<Duration> {
        let now = Instant::now();
        let step = now - std::mem::replace(&mut self.last_tick, now);
        if step < SUSPENSION {
            self.elapsed += step;
            Some(step)
        } else {
            self.suspended += step;
            self.resumed = Some(now);
            None
        }
    }

    /// Whether something that has just ended, and took this long, may have been suspended on the way.
    pub(super) fn may_have_interrupted(&self, took: Duration) -> bool {
        let is_recent = |resumed: Instant| resumed.elapsed() <= took;
        took >= SUSPENSION / 2 && (self.last_tick.elapsed() >= SUSPENSION || self.resumed.is_some_and(is_recent))
    }
}
