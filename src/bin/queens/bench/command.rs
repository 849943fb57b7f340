//! `queens bench`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::builder::NonEmptyStringValueParser;
use queens::{Engine, Progress, Reduction, Simd};
use regex_lite::Regex;

use super::destination::{Chart, Destination};
use super::measure::Measurement;
use super::record::Record;
use super::request::Request;
use super::score::Scoring;
use super::{baseline, plots, rival, tables, warnings};
use crate::arguments::sizes::Sizes;
use crate::arguments::values::{self, ThreadList};
use crate::arguments::{choices, ranges};
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::output::console::Console;
use crate::output::progress::ProgressDisplay;

// Clap prints `{n}` as a line break, so in both texts a style reset, which does not show, stands inside it.
const AGAINST: &str = "Also time this shell command, in which {n\x1b[0m} and {threads} are filled in; it must print the \
                       count. May be repeated";
const EXAMPLES: &str = "\
Examples:
  queens bench
  queens bench --score --label laptop --output-dir laptop
  queens bench 15-18 --engine join --threads 1-4,max --output-dir report
  queens bench 15 --split-rows 2,3,4 --symmetry none,mirror,full
  queens bench --baseline report
  queens bench 14-16 --against './other-counter {n\x1b[0m} {threads}' --against-name other";

const DEFAULT_RUNS: usize = 5;

/// What the tables in an output folder are called, before their extensions.
const STEM: &str = "bench";
const TIME_CHARTS: [Chart<Record>; 2] = [("time.svg", plots::time), ("speed-up.svg", plots::speed_up)];
const SCORE_CHARTS: [Chart<Record>; 1] = [("score.svg", plots::score)];

/// The flags that would change the score's work, or that mean nothing for it.
const NOT_WITH_SCORE: [&str; 8] =
    ["sizes", "engine", "plan", "split_rows", "symmetry", "max_time", "baseline", "against"];

/// Time the engines or score the machine, and make tables and charts that are ready to publish
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Board sizes: 18, 8-12 or 8,10,12 [default: those that fill about a minute]
    #[arg(allow_negative_numbers = true)]
    sizes: Option<Sizes>,

    /// Score one thread and all threads, on work that is the same on every machine; takes half a minute
    #[arg(long, conflicts_with_all = NOT_WITH_SCORE)]
    score: bool,

    /// A name for this benchmark, in its record, tables and charts
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    label: Option<String>,

    /// Thread counts, as in 1-4,8,max [default: 1, 2, 4 and so on, up to every usable CPU]
    #[arg(short, long, value_name = "T", value_parser = values::thread_list, allow_negative_numbers = true)]
    threads: Vec<ThreadList>,

    /// Engines, with commas between them [default: backtrack,join]
    #[arg(long, value_parser = choices::engine(), value_delimiter = ',')]
    engine: Vec<Engine>,

    /// Versions of the engines' plans, with commas between them [default: the newest]
    #[arg(long, value_name = "V", value_delimiter = ',')]
    plan: Vec<u32>,

    /// Vector levels, with commas between them [default: auto]
    #[arg(long, value_parser = choices::simd(), value_delimiter = ',')]
    simd: Vec<Simd>,

    /// How many rows of the board the backtracker splits into subtrees, as in 2-4,auto [default: auto]
    #[arg(long, value_name = "K", value_parser = splits, value_delimiter = ',')]
    split_rows: Vec<Splits>,

    /// The symmetry that the backtracker makes use of, with commas between them [default: full]
    #[arg(long, value_parser = choices::symmetry(), value_delimiter = ',')]
    symmetry: Vec<Reduction>,

    /// The timed runs of each row, after one to warm up [default: 5, or 24 rounds for the score]
    #[arg(long, value_name = "R", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    runs: Option<u16>,

    /// Skip a row whose runs together are predicted to take longer than this
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = values::duration)]
    max_time: Duration,

    #[command(flatten)]
    destination: Destination,

    /// Time the rows of a saved bench.json, or of its folder, again; exit 1 on a slowdown beyond the noise
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    #[arg(long, value_name = "COMMAND", help = AGAINST, value_parser = NonEmptyStringValueParser::new())]
    against: Vec<String>,

    /// What to call a command of --against; they pair up in order
    #[arg(long, value_name = "NAME", requires = "against", value_parser = NonEmptyStringValueParser::new())]
    against_name: Vec<String>,

    /// A pattern whose first group is the count that such a command prints; one for all, or one for each
    #[arg(long, value_name = "REGEX", requires = "against", value_parser = rival::answer_pattern)]
    answer: Vec<Regex>,
}

/// One item of `--split-rows`: a number, a range, or `auto`, which is `None`.
#[derive(Clone)]
struct Splits(Vec<Option<usize>>);

fn splits(text: &str) -> Result<Splits, String> {
    if text.trim() == "auto" {
        return Ok(Splits(vec![None]));
    }
    let most = Engine::Backtrack.max_n();
    let rows = |text: &str| {
        let rows = text.parse().ok().filter(|&rows| rows <= most);
        rows.ok_or_else(|| format!("the rows to split are a whole number up to {most}, or auto"))
    };
    Ok(Splits(ranges::expand(text, rows)?.into_iter().map(Some).collect()))
}

impl Args {
    pub(crate) fn run(self, console: Console) -> Outcome {
        if self.score { self.take_score(console) } else { self.time_rows(console) }
    }

    fn threads(&self) -> Vec<usize> {
        self.threads.iter().flat_map(|list| list.0.iter().copied()).collect()
    }

    fn take_score(&self, console: Console) -> Outcome {
        let threads = self.threads();
        if threads.len() > 1 || self.simd.len() > 1 {
            return Err(Failure::usage("--score takes one value at most for --threads, and one for --simd"));
        }
        let scoring = Scoring {
            threads: threads.first().copied().unwrap_or_else(queens::usable_cpus),
            simd: self.simd.first().copied().unwrap_or_default(),
            rounds: self.runs.map(usize::from),
            cancel: &interrupt::catch(),
        };
        scoring.counter().settings()?;
        self.destination.prepare(STEM, &SCORE_CHARTS)?;
        let mut record = Record::new(self.label.clone());
        record.warnings = warnings::before(scoring.threads, &record.machine);
        record.warnings.iter().for_each(|warning| console.warn(warning));

        record.score = Some(with_progress(console, "Scoring", |on_round| scoring.run(on_round))?);
        record.complete = true;
        self.report(&mut record, None, &SCORE_CHARTS, console)
    }

    fn request(&self) -> Outcome<Request> {
        Ok(Request {
            sizes: self.sizes.clone().map(|sizes| sizes.0).unwrap_or_default(),
            engines: self.engine.clone(),
            plans: self.plan.clone(),
            levels: self.simd.clone(),
            splits: self.split_rows.iter().flat_map(|splits| splits.0.iter().copied()).collect(),
            symmetries: self.symmetry.clone(),
            threads: self.threads(),
            runs: self.runs.map_or(DEFAULT_RUNS, usize::from),
            max_time: self.max_time,
            rivals: rival::pair_up(&self.against, &self.against_name, &self.answer)?,
        })
    }

    fn time_rows(&self, console: Console) -> Outcome {
        let baseline = self.baseline.as_deref().map(Record::open).transpose()?;
        let baseline = baseline.as_ref();
        if baseline.is_some_and(|baseline| baseline.score.is_some() && baseline.rows.is_empty()) {
            return Err(Failure::usage(
                "the baseline is a score, and has no rows; save another with --score, and use `queens compare`",
            ));
        }
        let cancel = interrupt::catch();
        let request = self.request()?.settle(baseline)?;
        let entries = request.entries(baseline, &cancel)?;

        let mut record = Record::new(self.label.clone());
        record.whole_processes = !request.rivals.is_empty() || baseline.is_some_and(|saved| saved.whole_processes);
        let differences = baseline.map(|baseline| baseline::differences(&record, baseline)).unwrap_or_default();
        differences.iter().for_each(|difference| console.warn(difference));
        if baseline.is_some() && !entries.iter().any(|entry| entry.has_baseline) {
            return Err(Failure::usage(
                "the baseline timed none of these rows; leave out the sizes and flags to repeat its own, which needs a \
                 CPU with its vector level",
            ));
        }
        self.destination.prepare(STEM, &TIME_CHARTS)?;
        record.warnings = warnings::before(request.threads.iter().copied().max().unwrap_or(1), &record.machine);
        record.warnings.iter().for_each(|warning| console.warn(warning));
        record.warnings.extend(differences);

        let measured = with_progress(console, "Timing", |on_run| {
            let measurement = Measurement { request: &request, cancel: &cancel, on_run };
            measurement.run(&entries, &mut record)?;
            baseline.map_or(Ok(()), |baseline| measurement.confirm(&entries, &mut record, baseline))
        });
        // However the benchmark ended, keep what it measured.
        let has_results = record.complete || record.timed_rows().next().is_some();
        let reported = if has_results { self.report(&mut record, baseline, &TIME_CHARTS, console) } else { Ok(()) };
        measured?;

        let slowdowns = baseline.map(|baseline| baseline::slowdowns(&record, baseline)).unwrap_or_default();
        if slowdowns.is_empty() {
            reported
        } else {
            Err(Failure::wrong(format_args!("slower than the baseline, beyond the noise: {}", slowdowns.join("; "))))
        }
    }

    /// Adds the warnings that the results call for, and then saves and prints the record.
    fn report(
        &self,
        record: &mut Record,
        baseline: Option<&Record>,
        charts: &[Chart<Record>],
        console: Console,
    ) -> Outcome {
        let warnings = warnings::after(record);
        record.warnings.extend_from_slice(&warnings);
        let delivered =
            self.destination.deliver(STEM, charts, record, |format| tables::render(record, baseline, format));
        if !self.destination.shows_warnings() {
            warnings.iter().for_each(|warning| console.warn(warning));
        }
        delivered
    }
}

/// Shows a progress bar during the work, which is given a function to call with the share that is done.
fn with_progress<T>(console: Console, label: &str, work: impl FnOnce(&dyn Fn(f64)) -> T) -> T {
    let display = ProgressDisplay::new(console, label.to_owned());
    let started = Instant::now();
    work(&|fraction| display.update(Progress::at(fraction, started.elapsed())))
}
