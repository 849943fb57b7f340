//! Times the rows. Those of one size take turns, so that heat and noise fall on all of them evenly.

use std::time::{Duration, Instant};

use queens::Cancel;

use super::baseline::slowdown;
use super::process;
use super::record::{Record, Timing};
use super::request::Request;
use super::schedule::Entry;
use super::subject::Subject;
use crate::failure::{Failure, Outcome};

/// How long a slowdown must last to be believed, and the pause between the runs that test it.
const CONFIRMING: Duration = Duration::from_secs(10);
const BETWEEN_CONFIRMATIONS: Duration = Duration::from_millis(500);

pub(super) struct Measurement<'a> {
    pub(super) request: &'a Request,
    pub(super) cancel: &'a Cancel,
    /// Hears, before each run, the share of the predicted time that has passed.
    pub(super) on_run: &'a dyn Fn(f64),
}

impl Measurement<'_> {
    /// Adds the rows to `record`. After an error, it holds every row that had been timed at least once.
    pub(super) fn run(&self, entries: &[Entry], record: &mut Record) -> Outcome {
        let rounds = self.request.runs + 1;
        let fits = |seconds: f64| seconds * rounds as f64 <= self.request.max_time.as_secs_f64();
        let timed = entries.iter().filter(|entry| entry.has_baseline || fits(entry.seconds));
        let total = timed.map(|entry| entry.seconds).sum::<f64>() * rounds as f64;
        let mut done = 0.0;
        for size in entries.chunk_by(|a, b| a.subject.n == b.subject.n) {
            let mut skipped: Vec<bool> =
                size.iter().map(|entry| !entry.has_baseline && !fits(predicted(entry, record))).collect();
            let mut rows: Vec<Timing> = size
                .iter()
                .map(|entry| Timing { subject: entry.subject.clone(), solutions: None, times: Vec::new() })
                .collect();
            // A rival goes first in the warm-up, so that a mistake in its command shows at once.
            let warm_up = (0..size.len()).rev().map(|number| (number, false));
            let mut turns = warm_up.chain((1..rounds).flat_map(|_| (0..size.len()).map(|number| (number, true))));
            let outcome = turns.try_for_each(|(number, is_timed)| -> Outcome {
                if !skipped[number] {
                    (self.on_run)(done / total.max(f64::MIN_POSITIVE));
                    match self.time(&size[number], record.whole_processes)? {
                        Some((solutions, time)) if is_timed => {
                            rows[number].solutions = Some(solutions.to_string());
                            rows[number].times.push(time.as_secs_f64());
                        }
                        Some((_, time)) if size[number].counter.is_some() || fits(time.as_secs_f64()) => {}
                        _ => skipped[number] = true,
                    }
                    done += size[number].seconds;
                }
                Ok(())
            });
            let kept = rows.into_iter().zip(skipped).filter(|(row, skipped)| *skipped || !row.times.is_empty());
            record.rows.extend(kept.map(|(row, _)| row));
            outcome?;
        }
        record.complete = true;
        Ok(())
    }

    /// Times again, spread over some seconds, the rows that look slower than the baseline. A burst of noise can cover all
    /// of a row's runs, and a later run then shows it for what it was.
    pub(super) fn confirm(&self, entries: &[Entry], record: &mut Record, baseline: &Record) -> Outcome {
        let is_suspect = |row: &Timing| slowdown(row, baseline).is_some();
        let started = Instant::now();
        while record.rows.iter().any(is_suspect) && started.elapsed() < CONFIRMING {
            std::thread::sleep(BETWEEN_CONFIRMATIONS);
            for row in record.rows.iter_mut().filter(|row| is_suspect(row)) {
                let entry = entries.iter().find(|entry| entry.subject == row.subject).expect("each row has its entry");
                row.times.extend(self.time(entry, record.whole_processes)?.map(|(_, time)| time.as_secs_f64()));
            }
        }
        Ok(())
    }

    /// One run's checked count and its time, or `None` if it was a process that had to be stopped for taking too long.
    fn time(&self, entry: &Entry, as_process: bool) -> Outcome<Option<(u128, Duration)>> {
        if self.cancel.is_cancelled() {
            return Err(Failure::interrupted());
        }
        match &entry.counter {
            // A counter compares its count with the published one.
            Some(counter) if !as_process => Ok(counter.run().map(|count| Some((count.solutions, count.elapsed)))?),
            _ => process::time(&entry.subject, entry.answer.as_ref(), self.request.max_time, self.cancel),
        }
    }
}

/// The seconds of one run. A rival is taken to need the same time for each solution as it did at its last size.
fn predicted(entry: &Entry, record: &Record) -> f64 {
    // A shorter run, or one on a smaller board, is mostly start-up, which does not grow.
    const MOSTLY_COUNTING: f64 = 0.1;
    const LEAST_N: usize = 12;
    let Subject { n, .. } = entry.subject;
    let is_same_rival =
        |row: &&Timing| entry.counter.is_none() && Subject { n, ..row.subject.clone() } == entry.subject;
    let Some(last) = record.rows.iter().rfind(is_same_rival) else { return entry.seconds };
    let solutions = |n| queens::published_solutions(n).map_or(f64::INFINITY, |solutions| solutions.max(1) as f64);
    match last.summary() {
        Some(summary) if summary.median > MOSTLY_COUNTING && last.subject.n >= LEAST_N => {
            summary.median * solutions(n) / solutions(last.subject.n)
        }
        Some(summary) => summary.median,
        None => f64::INFINITY,
    }
}
