//! The commands that find solutions.

pub(crate) mod list;
mod row_texts;
pub(crate) mod solve;

use std::ffi::OsString;

use queens::Board;

use crate::arguments::reading::{self, Reading};
use crate::failure::Outcome;
use crate::output::console::Console;

/// The board from which a search starts.
#[derive(clap::Args)]
#[command(next_help_heading = None)]
struct Start {
    /// The board's size
    #[arg(value_parser = reading::size)]
    n: Option<usize>,

    /// Complete this board: a file, - for stdin, or the text itself
    #[arg(long, value_name = "BOARD", allow_hyphen_values = true, display_order = 0)]
    from: Option<OsString>,

    #[command(flatten)]
    reading: Reading,
}

impl Start {
    /// The board, which is valid.
    fn board(&self, console: Console) -> Outcome<Board> {
        let board = self.reading.board(self.from.as_deref(), self.n, console)?;
        reading::require_valid(&board)?;
        Ok(board)
    }
}
