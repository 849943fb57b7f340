//! Finds out how long a unit takes, without always running it to its end.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::problem::{Problem, squares};
use super::progress::Reading;
use super::watch::Watch;
use crate::{Cancel, Error};

/// A unit's pace is believed once it has been timed over this share of the unit.
const LEAST_TIMED_SHARE: f64 = 0.02;

/// One thread's means to time units.
pub(crate) struct Timer<'a> {
    cancel: &'a Cancel,
    /// How long a unit may run before its time is worked out from its pace.
    slice: Duration,
    pub(crate) random: fastrand::Rng,
    /// A search is tried only once its part of the unit is under 1 / this, because larger parts were lately too long.
    least_parts: f64,
}

impl<'a> Timer<'a> {
    pub(crate) fn new(cancel: &'a Cancel, slice: Duration, seed: u64) -> Self {
        Self { cancel, slice, random: fastrand::Rng::with_seed(seed), least_parts: 0.0 }
    }

    /// For work that is not timed.
    pub(crate) fn watch(&self) -> Watch<'a> {
        Watch::new(self.cancel)
    }

    /// The seconds that `evaluate` takes. A long one that ticks is stopped, and its pace is carried on to the end.
    ///
    /// The pace is taken from its first tick above zero, so that its set-up counts only once.
    pub(crate) fn time_unit(&self, evaluate: impl FnOnce(&mut Watch<'_>) -> Result<u128, Error>) -> Result<f64, Error> {
        let started = Instant::now();
        let first_tick: Cell<Option<Reading>> = Cell::new(None);
        let projected = Cell::new(None);
        let on_tick = |share: f64| {
            let seconds = started.elapsed().as_secs_f64();
            match first_tick.get() {
                None if share > 0.0 => first_tick.set(Some(Reading { seconds, share })),
                Some(first) if seconds >= self.slice.as_secs_f64() && share - first.share >= LEAST_TIMED_SHARE => {
                    projected.set(Some(seconds + (1.0 - share) * (seconds - first.seconds) / (share - first.share)));
                }
                _ => {}
            }
        };
        let has_pace = |_| projected.get().is_some();
        let worth = evaluate(&mut self.watch().ticking(&on_tick).giving_up(&has_pace));
        match (worth, projected.get()) {
            (Err(Error::Cancelled), Some(seconds)) => Ok(seconds),
            (worth, _) => worth.map(|_| started.elapsed().as_secs_f64()),
        }
    }

    /// An unbiased estimate of the seconds that `search`, which fills rows from the top, takes on `problem`.
    ///
    /// Such a search cannot tell what share of it is done. So one that passes `most_nodes` boards is given up. The next
    /// row gets a random queen, the smaller search is tried, and its time is multiplied by the choices that there were.
    pub(crate) fn time_search(
        &mut self,
        mut problem: Problem,
        most_nodes: u64,
        mut search: impl FnMut(&Problem, &mut Watch<'_>) -> Result<u128, Error>,
    ) -> Result<f64, Error> {
        let is_too_long = |nodes| nodes >= most_nodes;
        let mut unattacked = problem;
        let mut parts = 1.0;
        self.least_parts /= 2.0;
        for row in 0..problem.n() {
            let choices: Vec<u32> = squares(unattacked.rows()[row]).collect();
            if choices.len() != 1 && parts > self.least_parts {
                let started = Instant::now();
                if search(&problem, &mut self.watch().giving_up(&is_too_long)).is_ok() {
                    return Ok(parts * started.elapsed().as_secs_f64());
                }
                self.watch().check()?;
                self.least_parts = 2.0 * parts;
            }
            let Some(&queen) = self.random.choice(&choices) else { return Ok(0.0) };
            parts *= choices.len() as f64;
            unattacked.place(row, queen);
            problem.restrict(row, queen);
        }
        let started = Instant::now();
        search(&problem, &mut self.watch())?;
        Ok(parts * started.elapsed().as_secs_f64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_unit_is_stopped_and_timed_by_its_pace() {
        let cancel = Cancel::new();
        let started = Instant::now();
        // It would take ten seconds.
        let seconds = Timer::new(&cancel, Duration::from_millis(10), 1).time_unit(|watch| {
            loop {
                watch.tick(started.elapsed().as_secs_f64() / 10.0)?;
            }
        });
        assert!(seconds.as_ref().is_ok_and(|seconds| (5.0..20.0).contains(seconds)), "{seconds:?}");
        assert!(started.elapsed() < Duration::from_secs(5));
    }
}
