//! `--print-as`, for every command that prints boards.

use std::io::{self, Write};

use queens::Board;
use queens::board::Notation;
use serde::Serialize;

use crate::arguments::choices;
use crate::failure::{Failure, Outcome};
use crate::output::console::print;

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Printing {
    /// The notation in which to print boards [default: list]
    #[arg(long, value_name = "NOTATION", value_parser = choices::printable_notation(), ignore_case = true)]
    print_as: Option<Notation>,
}

impl Printing {
    /// The notation that the user asked for, if any.
    pub(crate) fn chosen(self) -> Option<Notation> {
        self.print_as
    }

    /// Prints one board on stdout.
    pub(crate) fn print(self, board: &Board) -> Outcome {
        print(board.display_as(self.print_as.unwrap_or(Notation::List)).map_err(Failure::usage)?)
    }

    /// A writer of solutions of this size. Ask before the search, since the notation may not hold them.
    pub(crate) fn solutions(self, size: usize) -> Outcome<SolutionWriter> {
        let notation = self.print_as.unwrap_or(Notation::List);
        notation.holds_size(size).map_err(Failure::usage)?;
        Ok(SolutionWriter { notation })
    }
}

/// Writes full solutions from their columns, allocating nothing.
#[derive(Clone, Copy)]
pub(crate) struct SolutionWriter {
    notation: Notation,
}

impl SolutionWriter {
    /// Writes one solution and ends its line. The columns may be of any unsigned type.
    pub(crate) fn write<C: Copy + TryInto<usize>>(self, out: impl Write, columns: &[C]) -> io::Result<()> {
        let columns = columns.iter().map(|&column| column.try_into().unwrap_or(usize::MAX));
        self.notation.write_solution(out, columns)
    }

    /// What stands between two solutions: a blank line between grids, and otherwise nothing.
    pub(crate) fn separator(self) -> &'static [u8] {
        if self.notation == Notation::Grid { b"\n" } else { b"" }
    }
}

/// A board as `--format json` prints it: `{"n":4,"columns":[1,3,0,2]}`. A row without a queen is `null`.
#[derive(Serialize)]
pub(crate) struct BoardJson<C> {
    n: usize,
    columns: C,
}

impl<'a> BoardJson<Columns<'a>> {
    pub(crate) fn new(board: &'a Board) -> Self {
        Self { n: board.size(), columns: Columns(board) }
    }
}

/// A board's columns, which are written as they are found and never collected.
pub(crate) struct Columns<'a>(&'a Board);

impl Serialize for Columns<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.columns())
    }
}
