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
            forecasts.push(match self.given_sizes(method.engine).map(|sizes| sizes.into_iter().max()) {
                Some(None) => continue,
                Some(Some(largest)) => {
                    // A size that is refused should be refused before any waiting.
                    method.subject(largest, 1)?;
                    Forecast::of(method, largest, one_run * most_threads as f64, cancel)?
                }
                None => Forecast::of(method, usize::MAX, one_run.min(DEFAULT_SECONDS * most_threads as f64), cancel)?,
            });
        }
        let of_engine = |engine| forecasts.iter().filter(move |forecast| forecast.method.engine == engine);
        let largest_defaults =
            largest_default_sizes(self, |engine, n| of_engine(engine).map(|forecast| forecast.seconds(n)).collect());

        let entry = |subject, counter, answer: &Answer, seconds| {
            let has_baseline = self.baseline.is_some_and(|saved| saved.timed_rows().any(|row| row.subject == subject));
            Entry { subject, counter, answer: answer.clone(), seconds, has_baseline }
        };
        let mut entries = Vec::new();
        for (&engine, largest) in self.engines.iter().zip(largest_defaults) {
            let sizes = self.given_sizes(engine).unwrap_or_else(|| (largest + 1 - DEFAULT_SIZES..=largest).collect());
            for forecast in of_engine(engine) {
                for (&n, &threads) in sizes.iter().flat_map(|n| self.threads.iter().map(move |threads| (n, threads))) {
                    let subject = forecast.method.subject(n, threads)?;
                    let counter = Some(forecast.method.counter(n, threads).cancel_with(cancel));
                    let seconds = forecast.seconds(n) / threads.min(cpus) as f64;
                    entries.push(entry(subject, counter, &Answer::OnlyNumber, seconds));
                }
            }
        }
        let sizes = distinct(entries.iter().map(|entry| entry.subject.n));
        for (number, command) in self.args.against.iter().enumerate() {
            let answer = self.args.answer.get(number).or(self.args.answer.first()).unwrap_or(&Answer::OnlyNumber);
            let takes_threads = command.contains("{threads}");
            let threads = if takes_threads { self.threads.iter().copied().map(Some).collect() } else { vec![None] };
            for (&n, &threads) in sizes.iter().flat_map(|n| threads.iter().map(move |threads| (n, threads))) {
                let (command, name) = (Some(command.clone()), self.args.against_name.get(number).cloned());
                let subject = Subject { n, engine: EXTERNAL.to_owned(), threads, command, name, ..Subject::default() };
                entries.push(entry(subject, None, answer, 0.0));
            }
        }

        // Two engines can come to the same row, since the backtracker counts the boards that are too small to join.
        let mut seen = std::collections::HashSet::new();
        entries.retain(|entry| seen.insert(entry.subject.clone()));
        entries.sort_by_key(|entry| entry.subject.n);
        Ok(entries)
    }
}
