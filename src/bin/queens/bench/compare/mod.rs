//! `queens compare`: saved benchmarks side by side.
//!
//! [`runs`] opens and names the records, and [`cases`] finds what they have in common. [`caveats`] says what makes
//! them unlike, and [`report`] and [`chart`] show the result.

mod cases;
mod caveats;
mod chart;
mod report;
mod runs;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use self::cases::Comparison;
use super::destination::{Chart, Destination};
use crate::failure::{Failure, Outcome};
use crate::output::console::Console;

const EXAMPLES: &str = "\
Examples:
  queens compare before after
  queens compare laptop.json desktop.json server.json --output-dir review";

const STEM: &str = "compare";
const CHARTS: [Chart<Comparison>; 1] = [("compare.svg", chart::draw)];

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
        let comparison = Comparison::new(runs::open(&self.files)?);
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
