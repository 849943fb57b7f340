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

use self::cases::{Comparison, Run};
use super::destination::{Chart, Destination};
use super::distinct;
use super::gate::Gate;
use super::record::{FILE_NAME, Record};
use super::results::Results;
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

    /// Exit 1 if any later run is slower than the first or fails, and 4 if that cannot be ruled out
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
        self.files.iter().try_for_each(holds_one_kind)?;
        if let Some(rack) = Rack::open(&self.files, &self.name)? {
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
        let mut comparison = Comparison::new(runs, self.tolerance.unwrap_or_default());
        // A run with a row that failed or was skipped is for the gate to judge, whatever else it has.
        let is_unlike = |&run: &usize| {
            !comparison.has_ratio(run) && comparison.runs[run].results.rows.iter().all(|row| row.measure.is_some())
        };
        let unlike: Vec<_> = (1..comparison.runs.len()).filter(is_unlike).collect();
        if !comparison.has_anything_in_common() && (!self.fail_if_slower || !unlike.is_empty()) {
            return Err(Failure::usage(caveats::nothing_in_common(&comparison)));
        }
        if let Some(&run) = unlike.first().filter(|_| self.fail_if_slower) {
            let name = &comparison.runs[run].name;
            return Err(Failure::usage(format_args!(
                "--fail-if-slower cannot judge {name}, which has nothing in common with the first run; leave it out"
            )));
        }
        comparison.gate = self.fail_if_slower.then(|| comparison.judge());
        self.destination.prepare(STEM, &CHARTS)?;
        let caveats = caveats::all(&comparison);
        let reported = self.destination.deliver(STEM, &CHARTS, &comparison, (&caveats, 0), report::render, console);
        comparison.gate.iter().try_for_each(Gate::outcome).and(reported)
    }
}

/// Refuses a folder with both kinds of report, since taking either would pass over what the other found.
fn holds_one_kind(folder: &PathBuf) -> Outcome {
    let [benchmark, stress] = [FILE_NAME, "stress.json"].map(|name| folder.join(name));
    if benchmark.exists() && !matches!(Rack::open(std::slice::from_ref(folder), &[]), Ok(None)) {
        let (benchmark, stress) = (benchmark.display(), stress.display());
        return Err(Failure::usage(format_args!("a folder holds two kinds of report; give {benchmark} or {stress}")));
    }
    Ok(())
}

/// A record that was `given` no name goes by its label, or else by its CPU's model. Where that would not tell two apart,
/// the path does.
fn named(records: Vec<(String, Record)>, given: &[String]) -> Vec<Run> {
    let own_name = |record: &Record| record.label.as_ref().unwrap_or(&record.machine.model).clone();
    let name = |(path, record): &(String, Record)| {
        let is_shared = |is_alike: &dyn Fn(&Record) -> bool| records.iter().filter(|(_, it)| is_alike(it)).count() > 1;
        match &record.label {
            Some(label) if is_shared(&|other| own_name(other) == *label) => format!("{label} ({path})"),
            None if is_shared(&|other| other.machine.model == record.machine.model) => path.clone(),
            _ => own_name(record),
        }
    };
    let names: Vec<String> = given.iter().cloned().chain(records.iter().skip(given.len()).map(name)).collect();
    let run = |(name, (path, record)): (&String, _)| Run { name: one_line(name), path, results: Results::of(record) };
    names.iter().zip(records).map(run).collect()
}
