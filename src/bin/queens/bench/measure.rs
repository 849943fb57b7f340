//! Times the rows. Those of one size take turns, so that heat and noise fall on all of them evenly.

use std::time::{Duration, Instant};

use queens::Cancel;

use super::process::{self, Ending};
use super::record::Status::{Crashed, Skipped, Timed, Wrong};
use super::record::{Record, Timing};
use super::request::Request;
use super::results::Results;
use super::schedule::Entry;
use super::statistics::Summary;
use super::subject::Subject;
use super::verdict::Change;
use crate::failure::{Failure, Outcome};
use crate::output::table::one_line;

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
            let new_row = |entry: &Entry| {
                let status = if entry.has_baseline || fits(predicted(entry, record)) { Timed } else { Skipped };
                Timing { subject: entry.subject.clone(), status, ..Timing::default() }
            };
            let mut rows: Vec<Timing> = size.iter().map(new_row).collect();
            // A rival goes first in the warm-up, so that a mistake in its command shows at once.
            let warm_up = (0..size.len()).rev().map(|number| (number, false));
            let mut turns = warm_up.chain((1..rounds).flat_map(|_| (0..size.len()).map(|number| (number, true))));
            let outcome = turns.try_for_each(|(number, is_timed)| -> Outcome {
                let (entry, row) = (&size[number], &mut rows[number]);
                if row.status == Timed {
                    (self.on_run)(done / total.max(f64::MIN_POSITIVE));
                    self.time(entry, row, record.whole_processes)?;
                    let warm_up_time = row.times.pop_if(|_| !is_timed);
                    if entry.counter.is_none() && warm_up_time.is_some_and(|seconds| !fits(seconds)) {
                        *row = Timing { subject: entry.subject.clone(), status: Skipped, ..Timing::default() };
                    }
                    done += entry.seconds;
                }
                Ok(())
            });
            record.rows.extend(rows.into_iter().filter(|row| row.status != Timed || !row.times.is_empty()));
            outcome?;
        }
        record.complete = true;
        Ok(())
    }

    /// Times again, spread over some seconds, the rows that look slower than the baseline. A burst of noise can cover all
    /// of a row's runs, and a later run then shows it for what it was.
    pub(super) fn confirm(
        &self,
        entries: &[Entry],
        record: &mut Record,
        judge: impl Fn(&Record) -> Results,
    ) -> Outcome {
        let started = Instant::now();
        while started.elapsed() < CONFIRMING {
            let rows = judge(record).rows;
            let is_suspect = |&number: &usize| rows[number].change.is_some_and(Change::may_be_slowdown);
            let suspects: Vec<usize> = (0..rows.len()).filter(is_suspect).collect();
            if suspects.is_empty() {
                break;
            }
            std::thread::sleep(BETWEEN_CONFIRMATIONS);
            // A complete record has a row for each entry.
            for number in suspects {
                self.time(&entries[number], &mut record.rows[number], record.whole_processes)?;
            }
        }
        Ok(())
    }

    /// Adds one run's time to the row, or else gives the row the status that says why there is none.
    fn time(&self, entry: &Entry, row: &mut Timing, as_process: bool) -> Outcome {
        let is_rival = entry.counter.is_none();
        // No time limit may hide a slowdown of this program.
        let limit = if entry.has_baseline && !is_rival { Duration::MAX } else { self.request.max_time };
        let ending = match &entry.counter {
            // A counter compares its count with the published one.
            Some(counter) if !as_process => {
                let count = counter.run()?;
                Ending::Counted { solutions: count.solutions, time: count.elapsed, checked: true }
            }
            _ => process::time(&entry.subject, entry.answer.as_ref(), limit, self.cancel),
        };
        if self.cancel.is_cancelled() {
            return Err(Failure::interrupted());
        }
        let must_stop = !(is_rival && self.request.keep_going);
        let name = entry.subject.name.as_ref().map(|name| one_line(name) + ": ").unwrap_or_default();
        let (status, error) = match ending {
            Ending::Counted { solutions, time, checked } => {
                row.solutions = Some(solutions.to_string());
                row.checked = is_rival.then_some(checked && row.checked != Some(false));
                row.times.push(time.as_secs_f64());
                return Ok(());
            }
            Ending::TooLong => (Skipped, None),
            Ending::NotStarted(error) if must_stop => return Err(Failure::usage(name + &error)),
            Ending::Crashed(error) | Ending::Wrong(error) if must_stop => {
                // Its earlier runs were right, but its times must not be shown as if all had been.
                row.times.clear();
                return Err(Failure::wrong(name + &error));
            }
            Ending::NotStarted(error) | Ending::Crashed(error) => (Crashed, Some(error)),
            Ending::Wrong(error) => (Wrong, Some(error)),
        };
        *row = Timing { subject: entry.subject.clone(), status, error, ..Timing::default() };
        Ok(())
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
    let Some(last) = record.rows.iter().filter(|row| row.error.is_none()).rfind(is_same_rival) else {
        return entry.seconds;
    };
    let solutions = |n| queens::published_solutions(n).map_or(f64::INFINITY, |solutions| solutions.max(1) as f64);
    match Summary::of(&last.times) {
        Some(summary) if summary.median > MOSTLY_COUNTING && last.subject.n >= LEAST_N => {
            summary.median * solutions(n) / solutions(last.subject.n)
        }
        Some(summary) => summary.median,
        None => f64::INFINITY,
    }
}
