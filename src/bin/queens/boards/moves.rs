//! `queens moves`

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, Write};

use queens::board::Symmetry;
use queens::{Board, Counter, Square};
use serde::Serialize;

use crate::arguments::printing::SquareJson;
use crate::arguments::reading::{Reading, require_valid};
use crate::arguments::values::{self, ReportFormat};
use crate::failure::{Failure, Outcome};
use crate::interrupt;
use crate::output::console::{Console, with_stdout};
use crate::output::progress::ProgressDisplay;

const EXAMPLES: &str = "\
Examples:
  queens moves 'b4 d5'
  queens moves 'b4 d5' --counts
  queens moves '0 _ _ _' --print-as index
  queens moves --size 8 --counts --format json";

/// List the squares where another queen can stand
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A file, - for stdin, or the board itself [default: the empty board of --size]
    #[arg(allow_hyphen_values = true)]
    board: Option<OsString>,

    /// Add the number of completions that each move leaves, up to n = 32
    #[arg(long)]
    counts: bool,

    /// How to name the squares
    #[arg(long, value_name = "NOTATION", value_enum, default_value_t, ignore_case = true)]
    print_as: Naming,

    /// How to print the moves; JSON has an object on each line
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,

    /// Stop after this many squares
    #[arg(long, value_name = "K")]
    limit: Option<usize>,

    /// Threads to count on [default: every usable CPU]
    #[arg(short, long, value_name = "T", value_parser = values::threads, allow_negative_numbers = true)]
    threads: Option<usize>,

    #[command(flatten)]
    reading: Reading,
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

impl Naming {
    fn write(self, out: &mut dyn Write, square: Square, size: usize) -> io::Result<()> {
        match self {
            Self::Squares => write!(out, "{}", square.name(size)),
            Self::Index => write!(out, "{}", square.index(size)),
            Self::Pairs => write!(out, "{square}"),
        }
    }
}

impl Args {
    pub(crate) fn run(self, console: Console) -> Outcome {
        let board = self.reading.board(self.board.as_deref(), None, console)?;
        require_valid(&board)?;
        let mut moves = board.free_squares().take(self.limit.unwrap_or(usize::MAX));
        if self.counts {
            return self.print_counts(&board, moves, console);
        }
        with_stdout(|stdout| moves.try_for_each(|square| self.write(stdout, square, board.size(), None)))
    }

    /// Writes the line of one move.
    fn write(&self, out: &mut dyn Write, square: Square, size: usize, completions: Option<u128>) -> io::Result<()> {
        if self.format == ReportFormat::Json {
            let completions = completions.map(|completions| completions.to_string());
            serde_json::to_writer(&mut *out, &MoveJson { square: SquareJson::new(square, size), completions })?;
        } else {
            self.print_as.write(out, square, size)?;
            completions.map_or(Ok(()), |completions| write!(out, " {completions}"))?;
        }
        writeln!(out)
    }

    /// Prints each move as soon as its completions are counted.
    fn print_counts(&self, board: &Board, moves: impl Iterator<Item = Square>, console: Console) -> Outcome {
        let size = board.size();
        let cancel = interrupt::catch();
        // Moves that a symmetry of the board exchanges leave as many completions, so only one of them is counted.
        let symmetries: Vec<_> =
            Symmetry::ALL.into_iter().filter(|&symmetry| board.transformed(symmetry) == *board).collect();
        let mut counted = HashMap::new();
        for square in moves {
            let known = symmetries.iter().find_map(|symmetry| counted.get(&symmetry.apply(square, size)).copied());
            let completions = match known {
                Some(completions) => completions,
                None => {
                    let mut after = board.clone();
                    after.place(square).map_err(Failure::usage)?;
                    let display = ProgressDisplay::new(console, square.name(size).to_string());
                    let mut counter = Counter::from_board(&after).cancel_with(&cancel);
                    if let Some(threads) = self.threads {
                        counter = counter.threads(threads);
                    }
                    counter.on_progress(|progress| display.update(progress)).run()?.solutions
                }
            };
            counted.insert(square, completions);
            with_stdout(|stdout| self.write(stdout, square, size, Some(completions)))?;
        }
        Ok(())
    }
}
