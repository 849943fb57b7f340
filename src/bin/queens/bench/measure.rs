//! Times the rows. Those of one size take turns, so that heat and noise fall on all of them evenly.

use std::time::{Duration, Instant};

use queens::{Cancel, Error};

use super::process::{self, Ending};
use super::record::Status::{Ambiguous, Crashed, Skipped, Timed, Wrong};
use super::record::{Fault, Record, Timing};
use super::request::Request;
use super::results::Results;
use super::schedule::Entry;
use super::statistics::{BEST_RUNS, Measure};
use super::subject::Subject;
use crate::failure::{Failure, Outcome};
use crate::output::table::one_line;

/// How long a slowdown must last to be believed.
const CONFIRMING: Duration = Duration::from_secs(4);

/// No burst of noise makes a median grow by this share.
const BEYOND_NOISE: f64 = 9.0;

pub(super) struct Measurement<'a> {
    pub(super) request: &'a Request<'a>,
    pub(super) entries: &'a [Entry],
    pub(super) cancel: &'a Cancel,
    /// Hears, before each run, the share of the predicted time that has passed.
    pub(super) on_run: &'a dyn Fn(f64),
}

impl Measurement<'_> {
    /// Adds the rows to `record`. After an error, it holds every row that had been timed at least once.
    pub(super) fn run(&self, record: &mut Record) -> Outcome {
        let rounds = self.request.rounds;
        let fits = |seconds: f64| seconds <= self.request.longest_run();
        let timed = self.entries.iter().filter(|entry| entry.has_baseline || fits(entry.seconds));
        let total = timed.map(|entry| entry.seconds).sum::<f64>() * rounds as f64;
        let mut done = 0.0;
        for size in self.entries.chunk_by(|a, b| a.subject.n == b.subject.n) {
            let new_row = |entry: &Entry| {
                let status = if entry.has_baseline || fits(predicted(entry, record)) { Timed } else { Skipped };
                Timing::untimed(entry.subject.clone(), status, None)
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
                        *row = Timing::untimed(entry.subject.clone(), Skipped, None);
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

    /// Times again, spread over some seconds, the rows that may be slower than the baseline. A burst of noise can cover
    /// all of a row's runs, and later runs then show it for what it was.
    ///
    /// A row stops at three times the baseline's runs. Its third best run is then as lucky as the baseline's best, and
    /// more tries would let luck hide a slowdown.
    pub(super) fn confirm(&self, record: &mut Record, judge: impl Fn(&Record) -> Results) -> Outcome {
        let started = Instant::now();
        for round in 1.. {
            let rows = judge(record).rows;
            let in_doubt = rows.iter().enumerate().filter_map(|(number, row)| {
                let change = row.change.filter(|change| change.may_be_slower && change.growth < BEYOND_NOISE)?;
                let runs_left = (BEST_RUNS * change.before.runs).saturating_sub(row.runs());
                (runs_left > 0).then_some((number, runs_left))
            });
            let (numbers, rounds_left): (Vec<usize>, Vec<usize>) = in_doubt.unzip();
            let Some(left) = rounds_left.into_iter().max() else { break };
            if round > BEST_RUNS && started.elapsed() > CONFIRMING {
                break;
            }
            let due = CONFIRMING.mul_f64((round - 1) as f64 / (round - 1 + left) as f64);
            std::thread::sleep(due.saturating_sub(started.elapsed()));
            // A complete record has a row for each entry.
            for number in numbers {
                self.time(&self.entries[number], &mut record.rows[number], record.whole_processes)?;
            }
        }
        Ok(())
    }

    /// Adds one run's time to the row, or else gives the row the status that says why there is none.
    fn time(&self, entry: &Entry, row: &mut Timing, as_process: bool) -> Outcome {
        let is_rival = entry.counter.is_none();
        // No time limit may hide a slowdown of this program.
        let limit = if entry.has_baseline && !is_rival { Duration::MAX } else { self.request.args.max_time };
        let ending = match &entry.counter {
            // A counter compares its count with the published one.
            Some(counter) if !as_process => match counter.run() {
                Ok(count) => Ending::Timed(count.elapsed, Some(count.solutions)),
                Err(error @ Error::WrongCount(_)) => {
                    Ending::Failed(Fault::Wrong, format!("{error}; `queens stress` tests the CPU"))
                }
                Err(error) => return Err(error.into()),
            },
            _ => process::time(&entry.subject, &entry.answer, limit, self.cancel),
        };
        if self.cancel.is_cancelled() {
            return Err(Failure::interrupted());
        }
        let (status, error, failure): (_, _, fn(String) -> Failure) = match ending {
            Ending::Timed(time, solutions) => {
                row.solutions = solutions.map(|solutions| solutions.to_string());
                row.checked = is_rival.then_some(solutions.is_some());
                row.times.push(time.as_secs_f64());
                return Ok(());
            }
            Ending::TooLong => (Skipped, None, Failure::cannot_tell),
            Ending::Failed(Fault::NotStarted, error) => (Crashed, Some(error), Failure::usage),
            Ending::Failed(Fault::Ambiguous, error) => (Ambiguous, Some(error), Failure::usage),
            Ending::Failed(Fault::Crashed, error) => (Crashed, Some(error), Failure::wrong),
            Ending::Failed(Fault::Wrong, error) => (Wrong, Some(error), Failure::wrong),
        };
        // Its earlier runs were right, but its times must not be shown as if all had been.
        *row = Timing::untimed(entry.subject.clone(), status, error.clone());
        let name = entry.subject.name.as_ref().map(|name| one_line(name) + ": ").unwrap_or_default();
        match error {
            Some(error) if !(is_rival && self.request.args.keep_going) => Err(failure(name + &error)),
            _ => Ok(()),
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
    let Some(last) = record.rows.iter().filter(|row| row.error.is_none()).rfind(is_same_rival) else {
        return entry.seconds;
    };
    let solutions = |n| queens::published_solutions(n).map_or(f64::INFINITY, |solutions| solutions.max(1) as f64);
    let median = Measure::of(&last.times).map_or(f64::INFINITY, |measure| measure.value);
    let is_growing = median.is_finite() && median > MOSTLY_COUNTING && last.subject.n >= LEAST_N;
    if is_growing { median * solutions(n) / solutions(last.subject.n) } else { median }
}
