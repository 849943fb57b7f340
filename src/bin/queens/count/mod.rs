//! `queens count`

mod commentary;
mod report;
mod saving;

use queens::{Count, Counter, Engine, Reduction};

use self::commentary::{Commentary, may_be_long};
pub(crate) use self::report::add_unique;
use self::saving::Saving;
use crate::arguments::choices;
use crate::arguments::counting::{Counting, announce_symmetric_search};
use crate::arguments::values::{self, TableFormat};
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::output::console::{Console, print};

const EXAMPLES: &str = "\
Examples:
  queens count 18
  queens count 8-12 --unique --format csv
  queens count 17 --engine backtrack --threads 4 --verify
  queens count 15 --split-rows 2 --symmetry none --stats
  queens count 20 --verify-with join
  queens count --from 'b4 d5'
  queens count 23 --checkpoint q23.ckpt
  queens count 24 --shard 3/16 --checkpoint q24-3.ckpt";

const CHECKING: &str = "Checking the count";
const STUDY: &str = "Studying the work";

const VERIFIERS: [(&str, &str); 3] = [
    ("backtrack", "The backtracker, which shares no search code with the join"),
    ("reference", "The plain, slow search"),
    ("join", "The join; after a count by the join, another of its plans"),
];

/// Count the solutions of empty boards, or the completions of a partial one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Count up to rotation and reflection
    #[arg(long, conflicts_with_all = ["from", "shard"])]
    unique: bool,

    /// How to print the counts
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,

    /// Count again with another engine, and check the mod-8 identity
    #[arg(long, conflicts_with = "shard", help_heading = CHECKING)]
    verify: bool,

    /// As --verify, with this engine for the second count
    #[arg(long, value_name = "ENGINE", value_parser = choices::one_of::<Engine>(VERIFIERS), conflicts_with = "shard")]
    #[arg(help_heading = CHECKING)]
    verify_with: Option<Engine>,

    #[command(flatten)]
    saving: Saving,

    /// Show how the work was spread: the units, the largest one's share, and each thread's busy time
    #[arg(long, help_heading = STUDY)]
    stats: bool,

    /// Backtrack, with exactly the placements of the first K rows as the subtrees
    #[arg(long, value_name = "K", conflicts_with = "checkpoint", help_heading = STUDY)]
    #[arg(value_parser = values::whole(0..=Engine::Backtrack.max_n()))]
    split_rows: Option<usize>,

    /// Backtrack, making this much use of the board's symmetry [default: full]
    #[arg(long, value_parser = choices::symmetry(), conflicts_with = "checkpoint", help_heading = STUDY)]
    symmetry: Option<Reduction>,

    #[command(flatten)]
    counting: Counting,
}

impl Args {
    pub(super) fn run(self, console: Console) -> Outcome {
        let (counters, board) = self.counting.counters(console, |counter| self.configure(counter))?;
        if self.saving.checkpoint.is_some() && counters.len() > 1 {
            return Err(Failure::usage("a checkpoint holds one count, so give one size"));
        }
        let cancel = interrupt::catch_with_reports();
        for (place, counter) in counters.iter().enumerate() {
            let counter = counter.clone().cancel_with(&cancel);
            let settings = counter.settings()?;
            self.counting.explain_engine(settings, console);
            if self.unique || settings.is_empty_board && settings.verify_with.is_some() {
                announce_symmetric_search(&counter, "", console)?;
            }
            self.count(counter, console, |count| {
                console.note(report::summary(count, if board.is_some() { "completion" } else { "solution" }));
                if let Some(stats) = &count.stats {
                    console.note(report::stats(stats));
                }
                if let Some(second) = &count.verified_by {
                    console.note(report::verification(count, second, settings.is_empty_board));
                }
                print(report::result(count, board.as_ref(), self.format, place, counters.len()))
            })?;
        }
        Ok(())
    }

    fn configure<'a>(&self, counter: Counter<'a>) -> Counter<'a> {
        let verifier = self.verify_with.or(self.verify.then_some(Engine::Auto));
        let counter = verifier.into_iter().fold(counter, Counter::verify_with);
        let counter = self.split_rows.into_iter().fold(counter, Counter::split_rows);
        let counter = self.symmetry.into_iter().fold(counter, Counter::symmetry);
        self.saving.apply(counter.unique(self.unique).stats(self.stats))
    }

    fn count(&self, counter: Counter<'_>, console: Console, print: impl Fn(&Count) -> Outcome) -> Outcome {
        let settings = counter.settings()?;
        let commentary = Commentary::new(console, settings.n, self.saving.checkpoint.is_some());
        let counter = counter.on_progress(|progress| commentary.update(progress));
        if let Some(path) = &self.saving.checkpoint {
            return self.saving.count(path, &counter, &commentary, |count| commentary.display.suspend(|| print(count)));
        }
        let run = || {
            commentary.announce_verification(settings, || counter.estimate_verification())?;
            counter.run()
        };
        // A thread to listen for requests would take a good share of a short count's time.
        let is_long =
            [Some(settings.engine), settings.verify_with].into_iter().flatten().any(|it| may_be_long(it, settings.n));
        let count =
            if is_long { interrupt::reporting_on_request(|| commentary.display.report(0.0, ""), run) } else { run() }?;
        commentary.display.suspend(|| print(&count))
    }
}
