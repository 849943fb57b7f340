//! A method is one way to count: an engine with all of its settings but the size and the threads.

use std::time::Duration;

use queens::{Cancel, Counter, Engine, Error, Reduction, Simd};

use super::subject::Subject;

/// A forecast need only be good enough to choose sizes.
const SAMPLE_TIME: Duration = Duration::from_millis(30);

/// Smaller boards take no time worth forecasting.
const FORECAST_FROM: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Method {
    pub(super) engine: Engine,
    /// `None` for the newest.
    pub(super) plan: Option<u32>,
    pub(super) simd: Simd,
    pub(super) split_rows: Option<usize>,
    pub(super) symmetry: Reduction,
}

impl Method {
    /// A counter for one size. Where the engine that counts this size lacks the plan, it takes its newest.
    pub(super) fn counter(&self, n: usize, threads: usize) -> Counter<'static> {
        let mut counter = Counter::new(n).engine(self.engine).simd(self.simd).threads(threads);
        if let Some(rows) = self.split_rows {
            counter = counter.split_rows(rows);
        }
        if self.symmetry != Reduction::Full {
            counter = counter.symmetry(self.symmetry);
        }
        let with_plan = self.plan.map(|plan| counter.clone().plan(plan));
        with_plan.filter(|counter| !matches!(counter.settings(), Err(Error::NoSuchPlan { .. }))).unwrap_or(counter)
    }

    /// Checks the settings, and describes what would run.
    pub(super) fn subject(&self, n: usize, threads: usize) -> Result<Subject, Error> {
        let settings = self.counter(n, threads).settings()?;
        Ok(Subject {
            n,
            engine: settings.engine.to_string(),
            plan: Some(settings.plan),
            simd: Some(self.simd.to_string()),
            threads: Some(threads),
            split_rows: self.split_rows,
            symmetry: (settings.engine == Engine::Backtrack).then(|| self.symmetry.to_string()),
            ..Subject::default()
        })
    }

    /// Estimates growing boards, up to `largest`, or until one takes more than `enough` seconds. It never jumps to a
    /// large board, where even the estimate takes long.
    pub(super) fn forecast(&self, largest: usize, enough: f64, cancel: &Cancel) -> Result<Forecast, Error> {
        let first = FORECAST_FROM.min(largest);
        let mut seconds = Vec::new();
        for n in first..=largest.min(self.engine.max_n()) {
            let estimate = self.counter(n, 1).cancel_with(cancel).estimate(SAMPLE_TIME)?;
            seconds.push(estimate.seconds);
            if estimate.seconds > enough {
                break;
            }
        }
        Ok(Forecast { first, seconds })
    }
}

/// The one-thread seconds of a method at consecutive sizes.
pub(super) struct Forecast {
    first: usize,
    seconds: Vec<f64>,
}

impl Forecast {
    /// Beyond either end, this is the time at that end.
    pub(super) fn seconds(&self, n: usize) -> f64 {
        self.seconds[n.saturating_sub(self.first).min(self.seconds.len() - 1)]
    }
}
