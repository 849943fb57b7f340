//! `queens compare`: saved benchmarks side by side.
//!
//! [`cases`] finds what the runs have in common, [`caveats`] says what makes them unlike, and [`report`] shows both.

mod cases;
mod caveats;
mod report;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;

use self::cases::Comparison;
use super::destination::{Chart, Destination};
use super::distinct;
use super::record::{FILE_NAME, Record};
use super::results::{ResultRow, Results};
use super::verdict::Tolerance;
use crate::failure::{Failure, Outcome, with_verdict};
use crate::output::console::Console;
use crate::output::table::one_line;
use crate::stress::Rack;

const EXAMPLES: &str = "\
Examples:
  queens compare before after --tolerance 10% --fail-if-slower
  queens compare laptop.json desktop.json server.json --output-dir review
  queens compare node1/stress.json node2/stress.json";

const STEM: &str = "compare";
const CHARTS: [Chart<Comparison>; 1] = [("compare.svg", report::chart)];

/// Set saved benchmarks side by side, in a ranked table and a chart, with verdicts; or sum up stress reports
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Records of `queens bench`, or folders that hold a bench.json; the others are compared with the first. Or
    /// reports of `queens stress`, or their folders
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// What to call a run; may be repeated, and pairs up with the files in order [default: its label, or its CPU]
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    name: Vec<String>,

    /// The difference from the first run that still counts as the same [default: 20%]
    #[arg(long, value_name = "P%", value_parser = Tolerance::parse, allow_hyphen_values = true)]
    #[arg(help_heading = "Verdicts")]
    tolerance: Option<Tolerance>,

    /// Exit 1 if any later run is slower than the first
    #[arg(long, help_heading = "Verdicts")]
    fail_if_slower: bool,

    #[command(flatten)]
    destination: Destination,
}

impl Args {
    pub(crate) fn run(self, console: Console) -> Outcome {
        if self.name.len() > self.files.len() || distinct(&self.name).len() < self.name.len() {
            return Err(Failure::usage("give each run one --name at most, and no two the same"));
        }
        let has_benchmark = self.files.iter().any(|path| path.join(FILE_NAME).exists());
        if let Some(rack) = if has_benchmark { None } else { Rack::open(&self.files, &self.name)? } {
            if self.fail_if_slower || self.tolerance.is_some() {
                return Err(Failure::usage("--fail-if-slower and --tolerance judge benchmarks, not stress reports"));
            }
            self.destination.prepare::<Rack>(STEM, &[])?;
            let render = |rack: &Rack, _: &[String], format| rack.render(format);
            return with_verdict(self.destination.deliver(STEM, &[], &rack, (&[], 0), render, console), rack.verdict());
        }
        if self.fail_if_slower && self.files.len() < 2 {
            return Err(Failure::usage("--fail-if-slower needs a later run to compare with the first"));
        }
        let records = self.files.iter().map(|path| Ok((path.display().to_string(), Record::open(path)?)));
        let runs = named(records.collect::<Outcome<_>>()?, &self.name);
        let comparison = Comparison::new(runs, self.tolerance.unwrap_or_default());
        if !comparison.has_anything_in_common() {
            return Err(Failure::usage(caveats::nothing_in_common(&comparison)));
        }
        let unjudged = (1..comparison.runs.len()).find(|&run| !comparison.has_ratio(run));
        if let Some(run) = unjudged.filter(|_| self.fail_if_slower) {
            let name = &comparison.runs[run].name;
            return Err(Failure::usage(format_args!(
                "--fail-if-slower cannot judge {name}, which has nothing in common with the first run; leave it out"
            )));
        }
        self.destination.prepare(STEM, &CHARTS)?;
        let caveats = caveats::all(&comparison);
        let reported = self.destination.deliver(STEM, &CHARTS, &comparison, (&caveats, 0), report::render, console);
        if self.fail_if_slower { none_slower(&comparison).and(reported) } else { reported }
    }
}

fn none_slower(Comparison { runs, cases, .. }: &Comparison) -> Outcome {
    let slower = runs.iter().enumerate().filter_map(|(number, run)| {
        let case = cases.iter().find(|case| case.rows[number].as_ref().is_some_and(ResultRow::is_slower))?;
        Some(format!("{}, first at {}", run.name, case.description()))
    });
    match slower.collect::<Vec<_>>().join("; ") {
        list if list.is_empty() => Ok(()),
        list => Err(Failure::wrong(format_args!("slower than {}, beyond the noise: {list}", runs[0].name))),
    }
}

/// A saved benchmark under a name of its own.
struct Run {
    name: String,
    /// As the user gave it.
    path: String,
    results: Results,
}

/// A record that was `given` no name goes by its label, or else by its CPU's model. Where that would not tell two apart,
/// the path does.
fn named(records: Vec<(String, Record)>, given: &[String]) -> Vec<Run> {
    let name = |(path, record): &(String, Record)| {
        let is_shared = |is_alike: &dyn Fn(&Record) -> bool| records.iter().filter(|(_, it)| is_alike(it)).count() > 1;
        match &record.label {
            Some(label) if is_shared(&|other| other.name() == label) => format!("{label} ({path})"),
            None if is_shared(&|other| other.machine.model == record.machine.model) => path.clone(),
            _ => record.name().to_owned(),
        }
    };
    let names: Vec<String> = given.iter().cloned().chain(records.iter().skip(given.len()).map(name)).collect();
    let run = |(name, (path, record)): (&String, _)| Run { name: one_line(name), path, results: Results::of(record) };
    names.iter().zip(records).map(run).collect()
}
