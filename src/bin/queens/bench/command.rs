//! `queens bench`

use std::fmt::Display;

use queens::{Cancel, Counter, Simd};

use super::arguments::Args;
use super::destination::Chart;
use super::gate::Gate;
use super::measure::Measurement;
use super::record::{FILE_NAME, Record, Status};
use super::request::Request;
use super::results::Results;
use super::score::{self, Scoring};
use super::{distinct, plots, tables, warnings};
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::output::console::Console;
use crate::output::progress::ProgressDisplay;
use crate::output::table::one_line;
use crate::output::units;

/// What the tables in an output folder are called, before their extensions.
const STEM: &str = "bench";
const TIME_CHARTS: [Chart<Results>; 3] =
    [("time.svg", plots::time), ("speed-up.svg", plots::speed_up), ("efficiency.svg", plots::efficiency)];
const SCORE_CHARTS: [Chart<Results>; 1] = [("score.svg", plots::score)];

impl Args {
    pub(crate) fn run(self, console: Console) -> Outcome {
        let baseline = self.baseline.as_deref().map(Record::open).transpose()?.map(Results::of);
        let is_score = self.score || baseline.as_ref().is_some_and(|baseline| baseline.record.score.is_some());
        let cancel = interrupt::catch_for_benchmark();
        let benchmark = Benchmark { args: &self, baseline, is_score, cancel, console };
        if is_score { benchmark.take_score() } else { benchmark.time_rows() }
    }
}

/// Fills in a record, and calls a function with the share that is done.
type Measuring<'a> = dyn Fn(&mut Record, &dyn Fn(f64)) -> Outcome + 'a;

struct Benchmark<'a> {
    args: &'a Args,
    baseline: Option<Results>,
    is_score: bool,
    cancel: Cancel,
    console: Console,
}

impl Benchmark<'_> {
    fn saved(&self) -> Option<&Record> {
        self.baseline.as_ref().map(|baseline| &baseline.record)
    }

    fn take_score(&self) -> Outcome {
        let saved = self.saved().and_then(|record| record.score.as_ref());
        if self.baseline.is_some() && saved.is_none_or(|saved| saved.version != score::VERSION) {
            return Err(Failure::usage("the baseline holds no score of this release's version; save one with --score"));
        }
        let Args { sizes, engine, plan, split_rows, symmetry, against, simd: levels, .. } = self.args;
        if sizes.is_some() || engine.len() + plan.len() + split_rows.len() + symmetry.len() + against.len() > 0 {
            return Err(Failure::usage(
                "the baseline is a score, whose work is fixed; leave out the sizes and methods",
            ));
        }
        let threads = self.args.threads.concat();
        if threads.len() > 1 || levels.len() > 1 {
            return Err(Failure::usage("--score takes one value at most for --threads, and one for --simd"));
        }
        let saved_threads = saved.map(|saved| saved.threads.clamp(1, Counter::MAX_THREADS));
        let saved_level = saved.and_then(|saved| saved.simd.parse().ok()).filter(|it| Simd::available().contains(it));
        let scoring = Scoring {
            threads: threads.first().copied().or(saved_threads).unwrap_or_else(queens::usable_cpus),
            simd: levels.first().copied().or(saved_level).unwrap_or_default(),
            rounds: self.args.runs,
            cancel: &self.cancel,
        };
        let setting = |threads, simd: &dyn Display| format!("{} with {simd}", units::plural(threads, "thread"));
        let now = setting(scoring.threads, &scoring.counter().settings()?.simd);
        let before = saved.map(|saved| one_line(&setting(saved.threads, &saved.simd))).filter(|before| *before != now);
        let mut record = Record::new(self.args.label.clone());
        record.warnings.extend(before.map(|before| format!("the baseline was scored on {before}, and not {now}")));
        self.conduct(record, scoring.threads, &|record, on_round| Ok(scoring.run(record, on_round)?))
    }

    fn time_rows(&self) -> Outcome {
        let request = Request::new(self.args, self.saved())?;
        let entries = request.entries(&self.cancel)?;
        if self.baseline.is_some() && !entries.iter().any(|entry| entry.has_baseline) {
            return Err(Failure::usage(
                "the baseline timed none of these rows; leave out the sizes and flags to repeat its own, which needs a \
                 CPU with its vector level",
            ));
        }
        let mut record = Record::new(self.args.label.clone());
        record.whole_processes =
            !self.args.against.is_empty() || self.saved().is_some_and(|saved| saved.whole_processes);
        self.conduct(record, request.most_threads(), &|record, on_run| {
            let measurement = Measurement { request: &request, entries: &entries, cancel: &self.cancel, on_run };
            measurement.run(record)?;
            measurement.confirm(record, |record| self.judge(record))
        })
    }

    fn judge(&self, record: &Record) -> Results {
        let results = Results::of(record.clone());
        let Some(baseline) = &self.baseline else { return results };
        results.against(baseline, |saved| self.args.includes(saved), self.args.tolerance.unwrap_or_default())
    }

    /// Warns, measures and reports.
    fn conduct(&self, mut record: Record, most_threads: usize, measure: &Measuring<'_>) -> Outcome {
        let charts: &[_] = if self.is_score { &SCORE_CHARTS } else { &TIME_CHARTS };
        let Self { args: Args { destination, .. }, console, .. } = *self;
        destination.prepare(STEM, charts)?;
        if self.args.baseline.as_ref().is_some_and(|path| destination.would_replace(FILE_NAME, &Record::file(path))) {
            return Err(Failure::usage("this run would replace its own baseline; give another --output-dir"));
        }
        record.warnings.extend(warnings::before(most_threads, &record.machine));
        record.warnings.extend(self.saved().map(|saved| warnings::differences(&record, saved)).unwrap_or_default());
        record.warnings.iter().for_each(|warning| console.warn(warning));
        let said = record.warnings.len();

        let display = ProgressDisplay::new(console, "Timing".to_owned());
        let measured = measure(&mut record, &|fraction| display.advance(fraction));
        drop(display);

        // However the benchmark ended, keep what it measured. A failure of this program is worth keeping too.
        let mut results = self.judge(&record);
        let has_failed = record.rows.iter().any(|row| row.error.is_some() && row.subject.command.is_none());
        if !record.complete && !has_failed && results.timed().next().is_none() {
            if self.cancel.is_cancelled() {
                console.note("The benchmark was stopped before its first timed run, so there is nothing to keep");
            }
            return measured;
        }
        results.record.warnings.extend(warnings::after(&results));
        let warnings = (&results.record.warnings[..], said);
        let reported = destination.deliver(STEM, charts, &results, warnings, tables::render, console);
        measured.and(objections(&results)).and(reported)
    }
}

/// Fails if a rival or the gate did. A "no" comes before any doubt.
fn objections(results: &Results) -> Outcome {
    let none_is = |statuses: &[Status], failure: fn(String) -> Failure, fact: &str| {
        let rows = results.rows.iter().filter(|row| statuses.contains(&row.status));
        let facts = distinct(rows.map(|row| format!("{} {fact}", one_line(row.subject.name()))));
        if facts.is_empty() { Ok(()) } else { Err(failure(facts.join("; "))) }
    };
    results.gate.iter().filter(|gate| gate.has_failed()).try_for_each(Gate::outcome)?;
    none_is(&[Status::Wrong, Status::Crashed], Failure::wrong, "was wrong or crashed")?;
    none_is(&[Status::Ambiguous], Failure::usage, "needs the --answer that its warning gives")?;
    results.gate.iter().try_for_each(Gate::outcome)
}
