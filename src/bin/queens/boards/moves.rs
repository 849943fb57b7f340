//! `queens moves`

use std::ffi::OsString;
use std::io::{self, Write};

use queens::Square;
use serde::Serialize;

use super::move_counts::MoveCounts;
use crate::arguments::printing::SquareJson;
use crate::arguments::reading::{Reading, require_valid};
use crate::arguments::values;
use crate::failure::Outcome;
use crate::output::console::{Console, print, with_stdout};

const EXAMPLES: &str = "\
Examples:
  queens moves 'b4 d5'
  queens moves 'b4 d5' --counts
  queens moves '0 _ _ _' --print-as index
  queens moves 8 --counts --format csv";

/// List the squares where another queen can stand
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A file, - for stdin, the board itself, or the size of an empty one [default: the empty board of --size]
    #[arg(allow_hyphen_values = true)]
    board: Option<OsString>,

    /// Add the number of completions that each move leaves, up to n = 32
    #[arg(long)]
    counts: bool,

    /// How to name the squares in text
    #[arg(long, value_name = "NOTATION", value_enum, default_value_t, ignore_case = true)]
    print_as: Naming,

    /// How to print the moves; JSON has an object on each line
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Stop after this many squares
    #[arg(long, value_name = "K", value_parser = values::limit)]
    limit: Option<usize>,

    /// Threads to count on [default: every usable CPU]
    #[arg(short, long, value_name = "T", value_parser = values::threads)]
    threads: Option<usize>,

    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

#[derive(Serialize)]
struct MoveJson {
    #[serde(flatten)]
    square: SquareJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    completions: Option<String>,
}

/// The notations that can name one square.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Naming {
    /// Chess names: b4
    #[default]
    Squares,
    /// Numbers from 0, row by row: 33
    Index,
    /// Rows and columns from 0: (4, 1)
    Pairs,
}

impl Args {
    pub(crate) fn run(self, console: Console) -> Outcome {
        let board = self.reading.board_or_size(self.board.as_deref(), console)?;
        require_valid(&board)?;
        let (size, limit) = (board.size(), self.limit.unwrap_or(usize::MAX));
        let counts = self.counts.then(|| MoveCounts::new(&board, limit)).transpose()?;
        if self.format == Format::Csv {
            print(format_args!("row,column,square{}", if self.counts { ",completions" } else { "" }))?;
        }
        match counts {
            Some(counts) => counts.run(self.threads, console, |square, completions| {
                with_stdout(|stdout| self.write(stdout, square, size, Some(completions)))
            }),
            None => with_stdout(|stdout| {
                board.free_squares().take(limit).try_for_each(|square| self.write(stdout, square, size, None))
            }),
        }
    }

    /// Writes the line of one move.
    fn write(&self, out: &mut dyn Write, square: Square, size: usize, completions: Option<u128>) -> io::Result<()> {
        match (self.format, self.print_as) {
            (Format::Json, _) => {
                let completions = completions.map(|completions| completions.to_string());
                serde_json::to_writer(&mut *out, &MoveJson { square: SquareJson::new(square, size), completions })?;
                return writeln!(out);
            }
            (Format::Csv, _) => write!(out, "{},{},{}", square.row, square.column, square.name(size)),
            (Format::Text, Naming::Squares) => write!(out, "{}", square.name(size)),
            (Format::Text, Naming::Index) => write!(out, "{}", square.index(size)),
            (Format::Text, Naming::Pairs) => write!(out, "{square}"),
        }?;
        match completions {
            Some(completions) => writeln!(out, "{}{completions}", if self.format == Format::Csv { ',' } else { ' ' }),
            None => writeln!(out),
        }
    }
}
