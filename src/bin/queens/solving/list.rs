//! `queens list`

use std::io::{self, Write};

use queens::Square;
use queens::solve::Listing;

use super::Start;
use crate::arguments::printing::{Printing, SolutionWriter};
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
        let writer = self.printing.solutions(board.size())?;
        let listing = Listing::new(&board).unique(self.unique).separator(writer.separator());
        let listing = self.limit.into_iter().fold(listing, Listing::limit);
        let listing = self.threads.into_iter().fold(listing, Listing::threads);
        let mut texts = RowTexts::new(writer, board.size());
        let print = move |columns: &[u32], out: &mut dyn Write| match &mut texts {
            Some(texts) => texts.print(columns, out),
            None => writer.write(out, columns.iter().map(|&column| column as usize)),
        };
        listing.write(io::stdout(), print).map_err(Failure::from_stdout)
    }
}

/// The most rows that have a table. The vector search takes no more, and the plain one is slower than any printing.
const MOST_ROWS: usize = 32;

/// The texts are copied in pieces of this many bytes, each of which is one instruction. Three hold the longest.
const PIECE: usize = 16;
const PIECES: usize = 3;

/// More than a solution's text takes. It is a power of two, so that a remainder stands in for a check of the bounds.
const LINE: usize = (MOST_ROWS * PIECES * PIECE).next_power_of_two();

/// A solution's text is the texts of its rows, and each depends only on where that row's queen is. This is a table of them.
#[derive(Clone)]
struct RowTexts {
    /// For each row and column. The last byte is the text's length.
    texts: Vec<[[u8; PIECES * PIECE]; MOST_ROWS]>,
    are_short: bool,
    line: [u8; LINE + PIECES * PIECE],
}

impl RowTexts {
    fn new(writer: SolutionWriter, size: usize) -> Option<Self> {
        let mut texts =
            vec![[[0; PIECES * PIECE]; MOST_ROWS]; Some(size).filter(|size| (1..=MOST_ROWS).contains(size))?];
        let mut are_short = true;
        for queen in (0..size * size).map(|index| Square::new(index / size, index % size)) {
            let [text @ .., length] = &mut texts[queen.row][queen.column];
            let mut text = io::Cursor::new(&mut text[..]);
            writer.write_row(&mut text, queen, size).ok()?;
            *length = text.position() as u8;
            are_short &= queen.row == 0 || usize::from(*length) <= PIECE;
        }
        Some(Self { texts, are_short, line: [0; _] })
    }

    fn print(&mut self, columns: &[u32], out: &mut dyn Write) -> io::Result<()> {
        // In JSON the first row's text is long, since it opens the object.
        let end = self.copy::<PIECES>(0, &columns[..1], 0);
        let end = if self.are_short {
            self.copy::<1>(1, &columns[1..], end)
        } else {
            self.copy::<PIECES>(1, &columns[1..], end)
        };
        out.write_all(&self.line[..end])
    }

    /// Adds to the line, which ends at `end`, the texts of some rows from `first_row` on. Returns its new end.
    fn copy<const COPIED: usize>(&mut self, first_row: usize, columns: &[u32], mut end: usize) -> usize {
        for (texts, &column) in self.texts[first_row..].iter().zip(columns) {
            let text = &texts[column as usize % MOST_ROWS];
            self.line[end % LINE..][..COPIED * PIECE].copy_from_slice(&text[..COPIED * PIECE]);
            end += usize::from(text[text.len() - 1]);
        }
        end
    }
}
