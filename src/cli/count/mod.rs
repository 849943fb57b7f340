//! `queens count`

mod report;

use self::report::Report;
use super::console::Console;
use super::failure::Outcome;
use super::interrupt;
use super::progress::ProgressDisplay;
use super::sizes::Sizes;
use super::values::{self, TableFormat};
use crate::{Counter, Engine, Simd};

const EXAMPLES: &str = "\
Examples:
  queens count 16
  queens count 8-12 --unique --format csv
  queens count 17 --engine backtrack --threads 4";

/// Count the solutions of empty boards
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Board sizes: 18, 8-12 or 8,10,12
    #[arg(allow_hyphen_values = true)]
    sizes: Sizes,

    /// Threads to count on [default: every usable CPU]
    #[arg(short, long, value_name = "T", value_parser = values::threads, allow_negative_numbers = true)]
    threads: Option<usize>,

    /// The method of counting
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,

    /// The level of vector instructions
    #[arg(long, value_enum, default_value_t)]
    simd: Simd,

    /// Count up to rotation and reflection
    #[arg(long)]
    unique: bool,

    /// How to print the counts
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,
}

impl Args {
    pub(super) fn run(self, console: Console) -> Outcome {
        let cancel = interrupt::catch()?;
        let mut report = Report::new(self.format, self.sizes.0.len());
        for &n in &self.sizes.0 {
            let display = ProgressDisplay::new(console, format!("n = {n}"));
            let mut counter = Counter::new(n).engine(self.engine).simd(self.simd).unique(self.unique);
            if let Some(threads) = self.threads {
                counter = counter.threads(threads);
            }
            let count = counter.cancel_with(&cancel).on_progress(|progress| display.update(progress)).run()?;
            report.print(&count)?;
            console.note(report::summary(&count));
        }
        Ok(())
    }
}
