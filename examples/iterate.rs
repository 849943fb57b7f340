//! Walks through solutions lazily: `cargo run --example iterate`

use queens::Board;
use queens::board::BoardError;
use queens::solve::Solutions;

fn main() -> Result<(), BoardError> {
    println!("The solutions of 8, up to rotation and reflection:");
    for solution in Solutions::new(&Board::new(8)?).unique(true) {
        println!("{solution}");
    }

    // There are 39 billion, but only those that are asked for are found.
    println!("\nThe first three solutions of 20:");
    for solution in Solutions::new(&Board::new(20)?).take(3) {
        println!("{solution}");
    }
    Ok(())
}
