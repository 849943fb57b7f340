//! `queens count`

mod report;
mod saving;
mod stats;
mod verify;

use std::sync::Once;
use std::time::Duration;

use queens::{Count, Counter, Progress, Reduction};

use self::report::Report;
use self::saving::Saving;
use crate::arguments::choices;
use crate::arguments::counting::{Counting, announce_symmetric_search};
use crate::arguments::values::TableFormat;
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::output::console::Console;
use crate::output::progress::ProgressDisplay;
use crate::output::units;

const EXAMPLES: &str = "\
Examples:
  queens count 18
  queens count 8-12 --unique --format csv
  queens count 17 --engine backtrack --threads 4 --verify
  queens count 15 --split-rows 2 --symmetry none --stats
  queens count --from 'b4 d5'
  queens count 23 --checkpoint q23.ckpt
  queens count 24 --shard 3/16 --checkpoint q24-3.ckpt";

const SYMMETRIES: [(&str, &str); 3] = [
    ("none", "Find every solution"),
    ("mirror", "Find one of each solution and its mirror image"),
    ("full", "Find about one of each solution's eight rotations and reflections"),
];

/// A count that will take longer than this suggests a checkpoint, once it has run long enough to tell.
const LONG_COUNT: Duration = Duration::from_secs(600);
const LONG_ENOUGH_TO_TELL: Duration = Duration::from_secs(3);

/// Count the solutions of empty boards, or the completions of a partial one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Count up to rotation and reflection
    #[arg(long, conflicts_with_all = ["from", "shard"])]
    unique: bool,

    /// Count again with another engine, and check the mod-8 identity
    #[arg(long, conflicts_with = "shard")]
    verify: bool,

    /// Show how the work was spread: the units, the largest one's share, and each thread's busy time
    #[arg(long)]
    stats: bool,

    /// Backtrack, with exactly the placements of the first K rows as the subtrees
    #[arg(long, value_name = "K", conflicts_with = "checkpoint", allow_negative_numbers = true)]
    split_rows: Option<usize>,

    /// Backtrack, making this much use of the board's symmetry [default: full]
    #[arg(long, value_parser = choices::one_of::<Reduction>(SYMMETRIES), conflicts_with = "checkpoint")]
    symmetry: Option<Reduction>,

    /// How to print the counts
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,

    #[command(flatten)]
    saving: Saving,

    #[command(flatten)]
    counting: Counting,
}

impl Args {
    pub(super) fn run(self, console: Console) -> Outcome {
        let counters = self.counting.counters()?;
        if self.saving.is_on() && counters.len() > 1 {
            return Err(Failure::usage("a checkpoint holds one count, so give one size"));
        }
        let cancel = interrupt::catch();
        let mut report = Report::new(self.format, counters.len());
        for counter in counters {
            let counter = self.configure(counter).cancel_with(&cancel);
            let is_from = self.counting.from.is_some();
            if self.verify {
                verify::warn_if_long(&counter, is_from, console)?;
            }
            let Some(count) = self.count(&counter, console)? else { continue };
            console.note(report::summary(&count, if is_from { "completion" } else { "solution" }));
            if let Some(stats) = &count.stats {
                console.note(stats::text(stats));
            }
            if self.verify {
                verify::verify(&counter, is_from, &count, console)?;
            }
            report.print(&count)?;
        }
        Ok(())
    }

    fn configure<'a>(&self, mut counter: Counter<'a>) -> Counter<'a> {
        if let Some(rows) = self.split_rows {
            counter = counter.split_rows(rows);
        }
        if let Some(symmetry) = self.symmetry {
            counter = counter.symmetry(symmetry);
        }
        counter.stats(self.stats)
    }

    /// `None` for a shard, whose result is its file.
    fn count(&self, counter: &Counter<'_>, console: Console) -> Outcome<Option<Count>> {
        let n = counter.settings()?.n;
        if self.unique {
            announce_symmetric_search(n, console);
        }
        let display = ProgressDisplay::new(console, format!("n = {n}"));
        let warned = Once::new();
        let counter = counter.clone().unique(self.unique).on_progress(|progress| {
            if let Some(time) = time_if_long(progress) {
                let advice =
                    if self.saving.is_on() { "" } else { "; with --checkpoint FILE it could be stopped and resumed" };
                warned.call_once(|| display.note(&format!("This count will take about {time} more{advice}")));
            }
            display.update(progress);
        });
        if self.saving.is_on() { self.saving.count(&counter, &display) } else { Ok(Some(counter.run()?)) }
    }
}

fn time_if_long(progress: Progress) -> Option<String> {
    let remaining =
        progress.remaining.filter(|&remaining| remaining > LONG_COUNT && progress.elapsed >= LONG_ENOUGH_TO_TELL);
    remaining.map(|remaining| units::time(remaining.as_secs_f64()))
}
