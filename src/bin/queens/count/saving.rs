//! `count --checkpoint` and `--shard`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use queens::checkpoint::{Checkpoint, CheckpointError, Shard};
use queens::{Count, Counter, Error, Settings};

use super::commentary::Commentary;
use super::report;
use crate::arguments::values;
use crate::failure::{Failure, Outcome, with_verdict};
use crate::interrupt;

const LONG_RUNS: &str = "Long runs";

#[derive(clap::Args)]
pub(super) struct Saving {
    /// Save to this file as the count goes, and resume from it if it exists
    #[arg(long, value_name = "FILE", help_heading = LONG_RUNS)]
    pub(super) checkpoint: Option<PathBuf>,

    /// The time between saves
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = values::duration, requires = "checkpoint")]
    #[arg(help_heading = LONG_RUNS)]
    checkpoint_every: Duration,

    /// Count only the I-th of K parts, into the checkpoint; `queens merge` sums the parts
    #[arg(long, value_name = "I/K", requires = "checkpoint", help_heading = LONG_RUNS)]
    shard: Option<Shard>,
}

impl Saving {
    /// Lets the checkpoint settle the engine and the plan, so that a begun count is judged by the settings that it has.
    pub(super) fn apply<'a>(&self, counter: Counter<'a>) -> Counter<'a> {
        match &self.checkpoint {
            Some(path) => counter.for_checkpoint(path, self.shard.unwrap_or(Shard::WHOLE)),
            None => counter,
        }
    }

    /// Counts with the checkpoint at `path`, and has the count printed. A shard's partial sum must never pass for one.
    pub(super) fn count(
        &self,
        path: &Path,
        counter: &Counter<'_>,
        commentary: &Commentary,
        print: impl Fn(&Count) -> Outcome,
    ) -> Outcome {
        let (name, display) = (path.display(), &commentary.display);
        let warn = |message| display.note(&format!("warning: {message}"));
        let checkpoint = Checkpoint::open(path, counter, self.shard.unwrap_or(Shard::WHOLE), warn)?;
        let Settings { engine, plan, verify_with, .. } = checkpoint.settings();
        if let Some(other) = checkpoint.followed() {
            let other = other.file_name().unwrap_or_default().display();
            display
                .note(&format!("{name} follows the shards beside it, such as {other}: {engine} engine, plan {plan}"));
        }
        if checkpoint.is_finished() {
            display.note(&format!("{name} is already finished, so its result is read and not counted again"));
        } else if checkpoint.fraction_done() > 0.0 {
            display.note(&format!("Resuming from {name}, {} done", share_done(&checkpoint)));
        }

        let save_and_report = || match checkpoint.save() {
            Ok(()) => display.report(checkpoint.fraction_done(), &format!("; saved in {name}")),
            Err(error) => display.report(checkpoint.fraction_done(), &format!("; warning: {error}")),
        };
        let result = interrupt::reporting_on_request(save_and_report, || {
            commentary.announce_verification(checkpoint.settings(), || checkpoint.estimate_verification())?;
            checkpoint.run(self.checkpoint_every)
        });
        match result {
            Ok(count) => {
                let Some(shard) = self.shard else { return count.iter().try_for_each(print) };
                display.note(&format!(
                    "Shard {shard} is finished, in {name} ({engine} engine), under plan {plan}; `queens merge` sums the shards"
                ));
                checkpoint.stats().iter().for_each(|stats| display.note(&report::stats(stats)));
                Ok(())
            }
            Err(CheckpointError::Unsaved { count, cause, .. }) => {
                let is_unverified = verify_with.is_some() && count.verified_by.is_none();
                let state = if is_unverified { "finished but not verified" } else { "finished" };
                let unsaved = format!("{cause}. The count is {state}, and is printed all the same");
                with_verdict(print(&count), Err(Failure::system(unsaved)))
            }
            Err(CheckpointError::Count(Error::Cancelled)) => {
                let share = share_done(&checkpoint);
                display.note(&format!("Interrupted, with {share} saved in {name}. The same command resumes it"));
                Err(Failure::interrupted())
            }
            Err(error) => Err(error.into()),
        }
    }
}

fn share_done(checkpoint: &Checkpoint<'_>) -> String {
    match checkpoint.fraction_verified().filter(|_| checkpoint.fraction_done() == 1.0) {
        Some(verified) => format!("the count and {:.1} % of its verification", 100.0 * verified),
        None => format!("{:.1} %", 100.0 * checkpoint.fraction_done()),
    }
}
