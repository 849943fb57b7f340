//! `--print-as`, for every command that prints boards.

use std::io::{self, Write};

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::Board;
use crate::board::notation::{self, Notation};
use crate::cli::console::print;
use crate::cli::failure::{Failure, Outcome};

#[derive(clap::Args, Clone, Copy)]
pub(in crate::cli) struct Printing {
    /// The notation in which to print boards [default: list]
    #[arg(long, value_name = "NOTATION", value_parser = printable(), ignore_case = true)]
    print_as: Option<Notation>,
}

impl Printing {
    /// The notation that the user asked for, if any.
    pub(in crate::cli) fn chosen(self) -> Option<Notation> {
        self.print_as
    }

    /// Prints one board on stdout.
    pub(in crate::cli) fn print(self, board: &Board) -> Outcome {
        print(board.display_as(self.print_as.unwrap_or(Notation::List)).map_err(Failure::usage)?)
    }

    /// A writer of solutions of this size. Ask before the search, since the notation may not hold them.
    pub(in crate::cli) fn solutions(self, size: usize) -> Outcome<SolutionWriter> {
        let notation = self.print_as.unwrap_or(Notation::List);
        notation.holds_size(size).map_err(Failure::usage)?;
        Ok(SolutionWriter { notation })
    }
}

fn printable() -> impl TypedValueParser<Value = Notation> {
    let notations = Notation::value_variants().iter().filter(|notation| notation.holds_size(0).is_ok());
    PossibleValuesParser::new(notations.filter_map(Notation::to_possible_value))
        .try_map(|name| Notation::from_str(&name, true))
}

/// Writes full solutions from their columns, allocating nothing.
#[derive(Clone, Copy)]
pub(in crate::cli) struct SolutionWriter {
    notation: Notation,
}

impl SolutionWriter {
    /// Writes one solution and ends its line. The columns may be of any unsigned type.
    pub(in crate::cli) fn write<C: Copy + TryInto<usize>>(self, out: impl Write, columns: &[C]) -> io::Result<()> {
        let columns = columns.iter().map(|&column| column.try_into().unwrap_or(usize::MAX));
        notation::write_solution(out, self.notation, columns)
    }

    /// What stands between two solutions: a blank line between grids, and otherwise nothing.
    pub(in crate::cli) fn separator(self) -> &'static [u8] {
        if self.notation == Notation::Grid { b"\n" } else { b"" }
    }
}
