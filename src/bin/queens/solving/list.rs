//! `queens list`

use std::io;

use queens::solve::Listing;

use super::Start;
use super::row_texts::RowTexts;
use crate::arguments::printing::Printing;
use crate::arguments::values;
use crate::failure::{Failure, Outcome};
use crate::output::console::Console;

const EXAMPLES: &str = "\
Examples:
  queens list 8
  queens list 8 --unique --print-as grid
  queens list 20 --limit 5 --format json
  queens list --from 'b4 d5' --print-as squares";

/// List every solution, or every completion of a board, in lexicographic order
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Stop after this many
    #[arg(long, value_name = "K", value_parser = values::limit)]
    limit: Option<usize>,

    /// Of those that are rotations or reflections of each other, list only the first
    #[arg(long)]
    unique: bool,

    /// Threads to list on; the output is the same [default: every usable CPU]
    #[arg(short, long, value_name = "T", value_parser = values::threads)]
    threads: Option<usize>,

    #[command(flatten)]
    printing: Printing,

    #[command(flatten)]
    start: Start,
}

impl Args {
    pub(crate) fn run(self, console: Console) -> Outcome {
        let board = self.start.board(console)?;
        let (printing, size) = (self.printing, board.size());
        printing.check(size)?;
        let listing = Listing::new(&board).unique(self.unique).separator(printing.separator());
        let listing = self.limit.into_iter().fold(listing, Listing::limit);
        let listing = self.threads.into_iter().fold(listing, Listing::threads);
        let written = if let Some(mut texts) = RowTexts::<8>::new(printing, size) {
            listing.write(io::stdout(), move |columns, out| texts.print(columns, out))
        } else if let Some(mut texts) = RowTexts::<40>::new(printing, size) {
            listing.write(io::stdout(), move |columns, out| texts.print(columns, out))
        } else {
            listing.write(io::stdout(), |columns, out| printing.write(out, columns.iter().map(|&it| it as usize)))
        };
        written.map_err(Failure::from_stdout)
    }
}
