//! Turns a request into the rows that are to be timed.

use queens::{Cancel, Counter, Error};

use super::answer::Answer;
use super::distinct;
use super::forecast::{DEFAULT_SECONDS, DEFAULT_SIZES, Forecast, largest_default_sizes};
use super::request::Request;
use super::subject::{EXTERNAL, Subject};

/// A row to be timed.
pub(super) struct Entry {
    pub(super) subject: Subject,
    /// `None` for a rival.
    pub(super) counter: Option<Counter<'static>>,
    pub(super) answer: Answer,
    /// The predicted seconds of one run. Nothing is known yet of a rival's.
    pub(super) seconds: f64,
    /// Whether the baseline timed it. It is then never skipped, or the worst slowdowns would pass unseen.
    pub(super) has_baseline: bool,
}

impl Request<'_> {
    /// The rows, by size.
    pub(super) fn entries(&self, cancel: &Cancel) -> Result<Vec<Entry>, Error> {
        let cpus = queens::usable_cpus();
        let (one_run, most_threads) = (self.longest_run(), self.most_threads().min(cpus));

        let mut forecasts = Vec::new();
        for method in self.engines.iter().flat_map(|&engine| self.methods(engine)) {
            let forecast = match self.given_sizes(method.engine).map(|sizes| sizes.into_iter().max()) {
                Some(None) => continue,
                Some(Some(largest)) => {
                    // A size that is refused should be refused before any waiting.
                    method.subject(largest, 1)?;
                    Forecast::of(method, largest, one_run * most_threads as f64, cancel)?
                }
                None => Forecast::of(method, usize::MAX, one_run.min(DEFAULT_SECONDS * most_threads as f64), cancel)?,
            };
            forecasts.push((method, forecast));
        }
        let largest_defaults = largest_default_sizes(self, |engine, n| {
            let of_engine = forecasts.iter().filter(|(method, _)| method.engine == engine);
            of_engine.map(|(_, forecast)| forecast.seconds(n)).collect()
        });

        let mut entries = Vec::new();
        for (&engine, largest) in self.engines.iter().zip(largest_defaults) {
            let sizes = self.given_sizes(engine);
            let sizes = sizes.unwrap_or_else(|| (largest + 1 - DEFAULT_SIZES..=largest).collect());
            for (method, forecast) in forecasts.iter().filter(|(method, _)| method.engine == engine) {
                for (&n, &threads) in sizes.iter().flat_map(|n| self.threads.iter().map(move |threads| (n, threads))) {
                    entries.push(Entry {
                        subject: method.subject(n, threads)?,
                        counter: Some(method.counter(n, threads).cancel_with(cancel)),
                        answer: Answer::OnlyNumber,
                        seconds: forecast.seconds(n) / threads.min(cpus) as f64,
                        has_baseline: false,
                    });
                }
            }
        }
        let sizes = distinct(entries.iter().map(|entry| entry.subject.n));
        for rival in &self.rivals {
            let takes_threads = rival.command.contains("{threads}");
            let threads = if takes_threads { self.threads.iter().copied().map(Some).collect() } else { vec![None] };
            for (&n, &threads) in sizes.iter().flat_map(|n| threads.iter().map(move |threads| (n, threads))) {
                let (command, name) = (Some(rival.command.clone()), rival.name.clone());
                let subject = Subject { n, engine: EXTERNAL.to_owned(), threads, command, name, ..Subject::default() };
                let answer = rival.answer.clone();
                entries.push(Entry { subject, counter: None, answer, seconds: 0.0, has_baseline: false });
            }
        }

        // Two engines can come to the same row, since the backtracker counts the boards that are too small to join.
        let mut seen = std::collections::HashSet::new();
        entries.retain(|entry| seen.insert(entry.subject.clone()));
        for entry in &mut entries {
            entry.has_baseline =
                self.baseline.is_some_and(|baseline| baseline.timed_rows().any(|row| row.subject == entry.subject));
        }
        entries.sort_by_key(|entry| entry.subject.n);
        Ok(entries)
    }
}
