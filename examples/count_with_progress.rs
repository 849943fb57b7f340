//! Counts a board with a progress report, and gives up after a minute.
//!
//! `cargo run --release --example count_with_progress 20`

use std::time::Duration;

use queens::{Cancel, Counter};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let n = std::env::args().nth(1).map_or(Ok(18), |n| n.parse())?;
    let cancel = Cancel::new();
    let count = Counter::new(n)
        .cancel_with(&cancel)
        .on_progress(|progress| {
            eprint!("\r{:5.1} %", 100.0 * progress.fraction);
            if progress.elapsed > Duration::from_secs(60) {
                cancel.cancel();
            }
        })
        .run()?;
    eprintln!();
    println!("{} solutions, by the {} engine in {:.2?}", count.solutions, count.engine, count.elapsed);
    Ok(())
}
