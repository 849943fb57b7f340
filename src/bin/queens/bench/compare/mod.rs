//! `queens compare`: saved benchmarks side by side.
//!
//! [`cases`] finds what the runs have in common, [`caveats`] says what makes them unlike, and [`report`] shows both.

mod cases;
mod caveats;
mod report;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use self::cases::Comparison;
use super::destination::{Chart, Destination};
use super::record::Record;
use crate::failure::{Failure, Outcome};
use crate::output::console::Console;
use crate::output::table::one_line;

const EXAMPLES: &str = "\
Examples:
  queens compare before after
  queens compare laptop.json desktop.json server.json --output-dir review";

const STEM: &str = "compare";
const CHARTS: [Chart<Comparison>; 1] = [("compare.svg", report::chart)];

/// Set saved benchmarks side by side, in a table and a chart
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Records of `queens bench`, or folders that hold a bench.json; the others are compared with the first
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    destination: Destination,
}

impl Args {
    pub(crate) fn run(self, console: Console) -> Outcome {
        let records = self.files.iter().map(|path| Ok((path.display().to_string(), Record::open(path)?)));
        let comparison = Comparison::new(named(records.collect::<Outcome<_>>()?));
        if !comparison.has_anything_in_common() {
            return Err(Failure::usage(caveats::nothing_in_common(&comparison)));
        }
        self.destination.prepare(STEM, &CHARTS)?;
        let caveats = caveats::all(&comparison);
        if !self.destination.shows_warnings() {
            caveats.iter().for_each(|caveat| console.warn(caveat));
        }
        self.destination.deliver(STEM, &CHARTS, &comparison, |format| report::render(&comparison, &caveats, format))
    }
}

/// A saved benchmark under a name of its own.
struct Run {
    name: String,
    /// As the user gave it.
    path: String,
    record: Record,
}

/// Names each record by its label, or else by its CPU's model. Where that would not tell two apart, the path does.
fn named(records: Vec<(String, Record)>) -> Vec<Run> {
    let name = |(path, record): &(String, Record)| {
        let is_shared = |is_alike: &dyn Fn(&Record) -> bool| records.iter().filter(|(_, it)| is_alike(it)).count() > 1;
        match &record.label {
            Some(label) if is_shared(&|other| other.name() == label) => format!("{label} ({path})"),
            None if is_shared(&|other| other.machine.model == record.machine.model) => path.clone(),
            _ => record.name().to_owned(),
        }
    };
    let names: Vec<String> = records.iter().map(|record| one_line(&name(record))).collect();
    names.into_iter().zip(records).map(|(name, (path, record))| Run { name, path, record }).collect()
}
