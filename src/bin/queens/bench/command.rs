//! `queens bench`

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use queens::{Engine, Progress, Simd};

use crate::arguments::choices;
use crate::arguments::sizes::Sizes;
use crate::arguments::values::{self, TableFormat};
use crate::bench::measure::Measurement;
use crate::bench::record::Record;
use crate::bench::schedule::Request;
use crate::bench::{BenchError, baseline, plots, tables, warnings};
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::machine::Machine;
use crate::output::console::{Console, with_stdout};
use crate::output::files;
use crate::output::progress::ProgressDisplay;

// Clap prints `{n}` as a line break, so in both texts a style reset, which does not show, stands inside it.
const AGAINST: &str =
    "Also time this shell command, in which {n\x1b[0m} and {threads} are filled in; it must print the count";
const EXAMPLES: &str = "\
Examples:
  queens bench
  queens bench 15-18 --engine join --threads 1,2,max --output-dir report
  queens bench --baseline report/bench.json
  queens bench 14-16 --against './other-counter {n\x1b[0m} {threads}'";

type Render = fn(&Record, Option<&Record>) -> String;

/// The files of `--output-dir`.
const FILES: [(&str, Render); 6] = [
    ("bench.json", |record, _| record.to_json()),
    ("bench.txt", tables::text),
    ("bench.md", tables::markdown),
    ("bench.csv", tables::csv),
    ("time.svg", |record, _| plots::time(record)),
    ("speed-up.svg", |record, _| plots::speed_up(record)),
];

/// Time the engines, and print tables and plots that are ready to publish
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Board sizes: 18, 8-12 or 8,10,12 [default: those that fill about a minute]
    #[arg(allow_negative_numbers = true)]
    sizes: Option<Sizes>,

    /// Thread counts, as in 1,2,max [default: 1, 2, 4 and so on, up to every usable CPU]
    #[arg(short, long, value_name = "T", value_delimiter = ',', value_parser = values::threads, allow_negative_numbers = true)]
    threads: Vec<usize>,

    /// Engines, with commas between them [default: backtrack,join]
    #[arg(long, value_parser = choices::engine(), value_delimiter = ',')]
    engine: Vec<Engine>,

    /// Vector levels, with commas between them [default: auto]
    #[arg(long, value_parser = choices::simd(), value_delimiter = ',')]
    simd: Vec<Simd>,

    /// The timed runs of each row, after one to warm up
    #[arg(long, value_name = "R", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    runs: u16,

    /// Skip a row whose runs together are predicted to take longer than this
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = values::duration)]
    max_time: Duration,

    /// How to print the table
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,

    /// Also write every format, and SVG plots, into this folder
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,

    /// Compare with a saved bench.json, whose rows become the defaults; exit 1 on a slowdown beyond the noise
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    #[arg(long, value_name = "COMMAND", help = AGAINST, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    against: Option<String>,
}

impl Args {
    pub(crate) fn run(self, console: Console) -> Outcome {
        let baseline = self.baseline.as_deref().map(read_baseline).transpose()?;
        let (baseline, cancel) = (baseline.as_ref(), interrupt::catch());
        let request = Request {
            sizes: self.sizes.map(|sizes| sizes.0).unwrap_or_default(),
            engines: self.engine,
            levels: self.simd,
            threads: self.threads,
            runs: self.runs.into(),
            max_time: self.max_time,
            against: self.against,
        };
        let request = request.settle(baseline)?;
        let entries = request.entries(baseline, &cancel)?;
        let whole_processes = request.against.is_some() || baseline.is_some_and(|saved| saved.whole_processes);
        let mut record = Record::new(Machine::detect(), whole_processes);
        if let Some(baseline) = baseline {
            baseline::differences(&record, baseline).into_iter().for_each(|difference| console.warn(difference));
            if !entries.iter().any(|entry| entry.has_baseline) {
                return Err(Failure::usage(
                    "the baseline timed none of these rows; leave out the sizes and flags to repeat its own, which \
                     needs a CPU with its vector level",
                ));
            }
        }
        if let Some(folder) = &self.output_dir {
            fs::create_dir_all(folder).map_err(|error| Failure::writing(folder, &error))?;
            FILES.iter().try_for_each(|(name, _)| files::check_writable(&folder.join(name)))?;
        }
        warnings::before(&request, &record.machine).into_iter().for_each(|warning| console.warn(warning));

        let (display, started) = (ProgressDisplay::new(console, "Timing".to_owned()), Instant::now());
        let on_run = |fraction| display.update(Progress::at(fraction, started.elapsed()));
        let measurement = Measurement { request: &request, cancel: &cancel, on_run: &on_run };
        let measured = measurement
            .run(&entries, &mut record)
            .and_then(|()| baseline.map_or(Ok(()), |baseline| measurement.confirm(&entries, &mut record, baseline)));
        drop(display);

        // However the run ended, keep what it measured. The files come first, in case nobody is reading stdout.
        let has_results = record.complete || record.rows.iter().any(|row| !row.times.is_empty());
        let saved = self.output_dir.filter(|_| has_results).map_or(Ok(()), |folder| {
            FILES
                .iter()
                .try_for_each(|(name, render)| files::replace(&folder.join(name), render(&record, baseline).as_bytes()))
        });
        let printed = if has_results { print(self.format, &record, baseline) } else { Ok(()) };
        warnings::after(&record).into_iter().for_each(|warning| console.warn(warning));
        measured?;
        match baseline.map(|baseline| baseline::slowdowns(&record, baseline)).unwrap_or_default() {
            slowdowns if slowdowns.is_empty() => saved.and(printed),
            slowdowns => Err(Failure::wrong(format_args!(
                "slower than the baseline, beyond the noise: {}",
                slowdowns.join("; ")
            ))),
        }
    }
}

fn print(format: TableFormat, record: &Record, baseline: Option<&Record>) -> Outcome {
    let text = match format {
        TableFormat::Text => tables::text(record, baseline),
        TableFormat::Json => record.to_json(),
        TableFormat::Csv => tables::csv(record, baseline),
        TableFormat::Markdown => tables::markdown(record, baseline),
    };
    with_stdout(|stdout| stdout.write_all(text.as_bytes()))
}

fn read_baseline(path: &Path) -> Outcome<Record> {
    const MOST_BYTES: u64 = 64 << 20;
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes))
        .map_err(|error| Failure::reading(path, &error))?;
    Record::from_json(&String::from_utf8_lossy(&bytes))
        .map_err(|why| Failure::usage(format_args!("{} {why}; give the bench.json of an earlier run", path.display())))
}

impl From<BenchError> for Failure {
    fn from(error: BenchError) -> Self {
        match error {
            BenchError::Count(error) => error.into(),
            BenchError::DoesNotStart { .. } => Self::usage(error),
            BenchError::WrongAnswer { .. } => Self::wrong(error),
        }
    }
}
