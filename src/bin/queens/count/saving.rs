//! `count --checkpoint` and `--shard`.

use std::path::PathBuf;
use std::time::Duration;

use queens::checkpoint::{Checkpoint, CheckpointError, Shard};
use queens::{Count, Counter, Error};

use super::stats;
use crate::arguments::values;
use crate::failure::{Failure, Outcome};
use crate::output::progress::ProgressDisplay;

#[derive(clap::Args)]
pub(super) struct Saving {
    /// Save to this file as the count goes, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// The time between saves
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = values::duration, requires = "checkpoint")]
    checkpoint_every: Duration,

    /// Count only the I-th of K parts, into the checkpoint; `queens merge` sums the parts
    #[arg(long, value_name = "I/K", requires = "checkpoint")]
    shard: Option<Shard>,
}

impl Saving {
    pub(super) fn is_on(&self) -> bool {
        self.checkpoint.is_some()
    }

    /// Counts with the checkpoint. `None` for a shard, whose partial sum must never pass for a count.
    pub(super) fn count(&self, counter: &Counter<'_>, display: &ProgressDisplay) -> Outcome<Option<Count>> {
        let path = self.checkpoint.as_deref().expect("saving is on");
        let name = path.display();
        let warn = |message| display.note(&format!("warning: {message}"));
        let mut checkpoint = Checkpoint::open(path, counter, self.shard.unwrap_or(Shard::WHOLE), &warn)?;
        if checkpoint.is_finished() {
            display.note(&format!("{name} is already finished, so its result is read and not counted again"));
        } else if checkpoint.fraction_done() > 0.0 {
            display.note(&format!("Resuming from {name}, {:.1} % done", 100.0 * checkpoint.fraction_done()));
        }

        let count = checkpoint.run(self.checkpoint_every).map_err(|error| match error {
            CheckpointError::Count(Error::Cancelled) => {
                let percent = 100.0 * checkpoint.fraction_done();
                display.note(&format!("Interrupted, with {percent:.1} % saved in {name}. The same command resumes it"));
                Failure::interrupted()
            }
            other => other.into(),
        })?;
        let Some(shard) = self.shard else { return Ok(count) };
        display.note(&format!(
            "Shard {shard} is finished, in {name} ({} engine); `queens merge` sums the shards",
            checkpoint.settings().engine
        ));
        if let Some(stats) = checkpoint.stats() {
            display.note(&stats::text(&stats));
        }
        Ok(None)
    }
}
