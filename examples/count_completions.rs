//! Counts the completions of a board, and splits them by the square that they use in its first free row.
//!
//! `cargo run --release --example count_completions -- '_ _ _ 5 _ _ _ _ _ _ _ _ _ _'`

use std::error::Error;

use queens::{Board, Counter};

fn main() -> Result<(), Box<dyn Error>> {
    let board: Board = std::env::args().nth(1).as_deref().unwrap_or("d5").parse()?;
    println!("{board:#}\n");
    println!("{} completions", Counter::from_board(&board).run()?.solutions);

    let first_row = board.free_squares().next().map(|square| square.row);
    for square in board.free_squares().take_while(|square| Some(square.row) == first_row) {
        let mut after = board.clone();
        after.place(square)?;
        println!("{} with a queen on {}", Counter::from_board(&after).run()?.solutions, square.name(board.size()));
    }
    Ok(())
}
