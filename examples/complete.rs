//! Completes Nauck's puzzle of 1850, or the board that is given: `cargo run --example complete -- '_ 4 _ _ _ _'`

use std::error::Error;
use std::time::Duration;

use queens::Board;
use queens::solve::Solver;

fn main() -> Result<(), Box<dyn Error>> {
    let start: Board = std::env::args().nth(1).as_deref().unwrap_or("b4 d5").parse()?;
    println!("{start:#}\n");
    match Solver::new(&start).timeout(Duration::from_secs(10)).run()? {
        Some(solution) => println!("{solution:#}"),
        None => println!("This board has no completion."),
    }
    Ok(())
}
