//! `--print-as` and `--format`, for every command that prints solutions.

use std::io::{self, Write};

use queens::Square;
use queens::board::Notation;
use serde::Serialize;

use crate::arguments::choices;
use crate::arguments::values::ReportFormat;
use crate::failure::{Failure, Outcome};

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Output")]
pub(crate) struct Printing {
    /// The notation in which to print boards [default: list]
    #[arg(long, value_name = "NOTATION", value_parser = choices::printable_notation(), ignore_case = true)]
    print_as: Option<Notation>,

    /// How to print boards; JSON has an object on each line
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
}

impl Printing {
    /// Whether the user left the choice to the program.
    pub(crate) fn is_default(self) -> bool {
        self.print_as.is_none() && self.format == ReportFormat::Text
    }

    /// Fails if a solution of this size cannot be printed. Ask before the search.
    pub(crate) fn check(self, size: usize) -> Outcome {
        match self.notation() {
            Some(notation) => notation.holds_size(size).map_err(Failure::usage),
            None if self.print_as.is_none() => Ok(()),
            None => Err(Failure::usage("--format json prints a board as its columns, so leave out --print-as")),
        }
    }

    /// `None` for JSON, which is written as `{"n":4,"columns":[1,3,0,2]}`.
    fn notation(self) -> Option<Notation> {
        (self.format == ReportFormat::Text).then_some(self.print_as.unwrap_or(Notation::List))
    }

    /// Writes one solution and ends its line.
    pub(crate) fn write(self, out: &mut dyn Write, columns: impl ExactSizeIterator<Item = usize>) -> io::Result<()> {
        let size = columns.len();
        match self.notation() {
            Some(notation) => notation.write_solution(out, columns),
            None if size == 0 => writeln!(out, r#"{{"n":0,"columns":[]}}"#),
            None => columns.enumerate().try_for_each(|(row, column)| self.write_row(out, Square { row, column }, size)),
        }
    }

    /// Writes the part of a solution that one queen stands for.
    pub(crate) fn write_row(self, out: &mut dyn Write, queen: Square, size: usize) -> io::Result<()> {
        if let Some(notation) = self.notation() {
            return notation.write_row(out, queen, size);
        }
        if queen.row == 0 {
            write!(out, r#"{{"n":{size},"columns":["#)?;
        }
        serde_json::to_writer(&mut *out, &queen.column)?;
        out.write_all(if queen.row + 1 < size { b"," } else { b"]}\n" })
    }

    /// What stands between two solutions: a blank line between grids, and otherwise nothing.
    pub(crate) fn separator(self) -> &'static [u8] {
        if self.print_as == Some(Notation::Grid) { b"\n" } else { b"" }
    }
}

/// A square as `--format json` prints it: its row and column from 0, and its chess name.
#[derive(Serialize)]
pub(crate) struct SquareJson {
    row: usize,
    column: usize,
    square: String,
}

impl SquareJson {
    pub(crate) fn new(square: Square, size: usize) -> Self {
        Self { row: square.row, column: square.column, square: square.name(size).to_string() }
    }
}
