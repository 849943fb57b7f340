//! `queens bench`

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;
use queens::{Cancel, Counter, Engine, Reduction, Simd};

use super::answer::Answer;
use super::destination::{Chart, Destination};
use super::gate::Gate;
use super::measure::Measurement;
use super::record::{FILE_NAME, Record, Status};
use super::request::Request;
use super::results::Results;
use super::score::{self, Scoring};
use super::verdict::Tolerance;
use super::{distinct, plots, tables, warnings};
use crate::arguments::values::{self, Numbers};
use crate::arguments::{choices, ranges};
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::output::console::Console;
use crate::output::progress::ProgressDisplay;
use crate::output::table::one_line;
use crate::output::units;

// Clap prints `{n}` as a line break, so in both texts a style reset, which does not show, stands inside it.
const AGAINST: &str = "Also time this shell command, in which {n\x1b[0m} and {threads} are filled in; it must print the \
                       count. May be repeated";
const EXAMPLES: &str = "\
Examples:
  queens bench
  queens bench --score --label laptop --output-dir laptop
  queens bench 15-18 --engine join --threads 1-4,max --output-dir report
  queens bench 15 --split-rows 2,3,4 --symmetry none,mirror,full
  queens bench --baseline report --tolerance 10%
  queens bench 14-16 --against './other-counter {n\x1b[0m} {threads}' --against-name other";

/// What the tables in an output folder are called, before their extensions.
const STEM: &str = "bench";
const TIME_CHARTS: [Chart<Results>; 3] =
    [("time.svg", plots::time), ("speed-up.svg", plots::speed_up), ("efficiency.svg", plots::efficiency)];
const SCORE_CHARTS: [Chart<Results>; 1] = [("score.svg", plots::score)];

/// The flags that would change the score's work, or that mean nothing for it.
const NOT_WITH_SCORE: [&str; 7] = ["sizes", "engine", "plan", "split_rows", "symmetry", "max_time", "against"];

// Headings in the help.
const STUDY: &str = "Ways to count";
const GATE: &str = "Checking for a slowdown";
const RIVALS: &str = "Other programs";

/// Time the engines or score the machine, and make tables and charts that are ready to publish
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Board sizes: 18, 8-12 or 8,10,12 [default: those that fill about a minute]
    #[arg(value_parser = values::sizes)]
    pub(super) sizes: Option<Numbers>,

    /// Score one thread and all threads, on work that is the same on every machine; takes half a minute
    #[arg(long, conflicts_with_all = NOT_WITH_SCORE)]
    score: bool,

    /// Thread counts, as in 1-4,8,max [default: 1, 2, 4 and so on, up to every usable CPU]
    #[arg(short, long, value_name = "T", value_parser = values::thread_list)]
    pub(super) threads: Vec<Numbers>,

    /// Engines, with commas between them [default: backtrack,join]
    #[arg(long, value_parser = choices::engine(), value_delimiter = ',')]
    pub(super) engine: Vec<Engine>,

    /// The timed runs of each row, after one to warm up [default: 5, or 24 rounds for the score]
    #[arg(long, value_name = "R", value_parser = values::whole(1..=10_000_usize))]
    pub(super) runs: Option<usize>,

    /// Skip a row whose runs together are predicted to take longer than this
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = values::duration)]
    pub(super) max_time: Duration,

    /// A name for this benchmark, in its record, tables and charts
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new(), help_heading = "Output")]
    label: Option<String>,

    #[command(flatten)]
    destination: Destination,

    /// Vector levels, with commas between them [default: auto]
    #[arg(long, value_parser = choices::simd(), value_delimiter = ',', help_heading = STUDY)]
    pub(super) simd: Vec<Simd>,

    /// How many rows of the board the backtracker splits into subtrees, as in 2-4,auto [default: auto]
    #[arg(long, value_name = "K", value_parser = splits, value_delimiter = ',', help_heading = STUDY)]
    pub(super) split_rows: Vec<Splits>,

    /// The symmetry that the backtracker makes use of, with commas between them [default: full]
    #[arg(long, value_parser = choices::symmetry(), value_delimiter = ',', help_heading = STUDY)]
    pub(super) symmetry: Vec<Reduction>,

    /// Versions of the engines' plans, with commas between them [default: the newest]
    #[arg(long, value_name = "V", value_parser = values::plan, value_delimiter = ',', help_heading = STUDY)]
    pub(super) plan: Vec<u32>,

    /// Repeat a saved benchmark or score, given as its bench.json or its folder; exit 1 if anything is slower, and 4
    /// if that cannot be ruled out
    #[arg(long, value_name = "FILE", help_heading = GATE)]
    baseline: Option<PathBuf>,

    /// The difference from the baseline that still counts as the same [default: 20%]
    #[arg(long, value_name = "P%", requires = "baseline", value_parser = Tolerance::parse)]
    #[arg(allow_hyphen_values = true, help_heading = GATE)]
    tolerance: Option<Tolerance>,

    #[arg(long, value_name = "COMMAND", help = AGAINST, value_parser = NonEmptyStringValueParser::new())]
    #[arg(help_heading = RIVALS)]
    pub(super) against: Vec<String>,

    /// What to call a command of --against; they pair up in order
    #[arg(long, value_name = "NAME", requires = "against", value_parser = NonEmptyStringValueParser::new())]
    #[arg(help_heading = RIVALS)]
    pub(super) against_name: Vec<String>,

    /// A pattern whose first group is the count that such a command prints, or none if it prints no count; one for all,
    /// or one for each
    #[arg(long, value_name = "REGEX", requires = "against", value_parser = Answer::parse, help_heading = RIVALS)]
    pub(super) answer: Vec<Answer>,

    /// Give a command that is wrong, crashes or needs an --answer a row that says so, and fail only at the end
    #[arg(long, help_heading = RIVALS)]
    pub(super) keep_going: bool,
}

/// One item of `--split-rows`: a number, a range, or `auto`, which is `None`.
type Splits = Vec<Option<usize>>;

fn splits(text: &str) -> Result<Splits, String> {
    if text.trim() == "auto" {
        return Ok(vec![None]);
    }
    let most = Engine::Backtrack.max_n();
    let rows = |text: &str| {
        let rows = text.parse().ok().filter(|&rows| rows <= most);
        rows.ok_or_else(|| format!("the rows to split are a whole number up to {most}, or auto"))
    };
    Ok(ranges::expand(text, rows)?.into_iter().map(Some).collect())
}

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
