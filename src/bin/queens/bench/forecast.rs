//! Predicts how long counts take, and so chooses the sizes that fill the time.

use std::time::Duration;

use queens::{Cancel, Engine, Error};

use super::request::{Method, Request};

/// With no sizes given, they are chosen to fill about this many seconds.
pub(super) const DEFAULT_SECONDS: f64 = 60.0;

/// The number of sizes that each engine then gets: enough to show the growth.
pub(super) const DEFAULT_SIZES: usize = 3;

/// A forecast need only be good enough to choose sizes.
const SAMPLE_TIME: Duration = Duration::from_millis(30);

/// Smaller boards take no time worth forecasting.
const FORECAST_FROM: usize = 10;

/// The one-thread seconds of a method at consecutive sizes, from [`FORECAST_FROM`], or else at one smaller size.
pub(super) struct Forecast {
    pub(super) method: Method,
    seconds: Vec<f64>,
}

impl Forecast {
    /// Estimates growing boards, up to `largest`, or until one takes more than `enough` seconds. It never jumps to a
    /// large board, where even the estimate takes long.
    pub(super) fn of(method: Method, largest: usize, enough: f64, cancel: &Cancel) -> Result<Self, Error> {
        let mut seconds = Vec::new();
        for n in FORECAST_FROM.min(largest)..=largest.min(method.engine.max_n()) {
            let estimate = method.counter(n, 1).cancel_with(cancel).estimate(SAMPLE_TIME)?;
            seconds.push(estimate.seconds);
            if estimate.seconds > enough {
                break;
            }
        }
        Ok(Self { method, seconds })
    }

    /// Beyond either end, this is the time at that end.
    pub(super) fn seconds(&self, n: usize) -> f64 {
        self.seconds[n.saturating_sub(FORECAST_FROM).min(self.seconds.len() - 1)]
    }
}

/// For each engine, the largest size that fits the time, given the one-thread seconds of each of its methods.
pub(super) fn largest_default_sizes(request: &Request<'_>, seconds: impl Fn(Engine, usize) -> Vec<f64>) -> Vec<usize> {
    let cpus = queens::usable_cpus();
    let shares: f64 = request.threads.iter().map(|&threads| 1.0 / threads.min(cpus) as f64).sum();
    // The seconds that an engine's rows of one size add, unless one of those rows would be skipped.
    let cost = |engine: Engine, n: usize| {
        let methods = (n <= engine.max_n()).then(|| seconds(engine, n))?;
        let all_fit = methods.iter().all(|&seconds| seconds <= request.longest_run());
        all_fit.then(|| request.rounds as f64 * shares * methods.iter().sum::<f64>())
    };

    let mut largest = vec![DEFAULT_SIZES; request.engines.len()];
    let mut total = 0.0;
    // Keep raising whichever engine's next size is cheapest.
    loop {
        let next = request.engines.iter().zip(&mut largest).filter_map(|(&engine, n)| Some((cost(engine, *n + 1)?, n)));
        match next.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((cost, n)) if total + cost <= DEFAULT_SECONDS => {
                total += cost;
                *n += 1;
            }
            _ => return largest,
        }
    }
}
