//! Counts n = 16 in three shards, stops one of them and resumes it, and merges their files.
//!
//! `cargo run --release --no-default-features --example count_in_shards`

use std::time::Duration;

use queens::checkpoint::{Checkpoint, CheckpointError, Merger, Shard};
use queens::{Cancel, Counter, Engine, Error};

const SAVE_EVERY: Duration = Duration::from_secs(30);

fn warn(message: String) {
    eprintln!("warning: {message}");
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let path = |number: usize| folder.path().join(format!("{number}.ckpt"));
    // The slowest settings, because the join would finish before there was time to stop it.
    let counter = Counter::new(16).engine(Engine::Backtrack).simd(queens::Simd::Portable).threads(1);

    // Stop the second shard at its first report of progress. A stopped count saves what it has done.
    let cancel = Cancel::new();
    let stopping = counter.clone().cancel_with(&cancel).on_progress(|_| cancel.cancel());
    match Checkpoint::open(path(2), &stopping, Shard::new(2, 3)?, warn)?.run(SAVE_EVERY) {
        Err(CheckpointError::Count(Error::Cancelled)) => println!("Shard 2 was stopped"),
        other => drop(other?),
    }

    // The same lines begin a shard or resume it, and each shard could run on another machine.
    for number in 1..=3 {
        let checkpoint = Checkpoint::open(path(number), &counter, Shard::new(number, 3)?, warn)?;
        println!("Shard {number} starts from {:.0} %", 100.0 * checkpoint.fraction_done());
        checkpoint.run(SAVE_EVERY)?;
    }

    let count = Merger::read([folder.path()], warn)?.total()?;
    println!("n = {}: {} solutions", count.n, count.solutions);
    Ok(())
}
