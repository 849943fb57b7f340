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

    /// A writer of solutions of this size. Ask before the search, since the notation may not hold them.
    pub(crate) fn solutions(self, size: usize) -> Outcome<SolutionWriter> {
        match (self.format, self.print_as) {
            (ReportFormat::Json, None) => Ok(SolutionWriter::Json),
            (ReportFormat::Json, Some(_)) => {
                Err(Failure::usage("--format json prints a board as its columns, so leave out --print-as"))
            }
            (ReportFormat::Text, notation) => {
                let notation = notation.unwrap_or(Notation::List);
                notation.holds_size(size).map_err(Failure::usage)?;
                Ok(SolutionWriter::Text(notation))
            }
        }
    }
}

/// Writes full solutions from their columns, allocating nothing.
#[derive(Clone, Copy)]
pub(crate) enum SolutionWriter {
    Text(Notation),
    /// As in `{"n":4,"columns":[1,3,0,2]}`.
    Json,
}

impl SolutionWriter {
    /// Writes one solution and ends its line.
    pub(crate) fn write(self, out: &mut dyn Write, columns: impl ExactSizeIterator<Item = usize>) -> io::Result<()> {
        match self {
            Self::Text(notation) => notation.write_solution(out, columns),
            Self::Json if columns.len() == 0 => writeln!(out, r#"{{"n":0,"columns":[]}}"#),
            Self::Json => {
                let size = columns.len();
                columns.enumerate().try_for_each(|(row, column)| self.write_row(out, Square { row, column }, size))
            }
        }
    }

    /// Writes the part of a solution that one queen stands for.
    pub(crate) fn write_row(self, out: &mut dyn Write, queen: Square, size: usize) -> io::Result<()> {
        match self {
            Self::Text(notation) => notation.write_row(out, queen, size),
            Self::Json => {
                if queen.row == 0 {
                    write!(out, r#"{{"n":{size},"columns":["#)?;
                }
                serde_json::to_writer(&mut *out, &queen.column)?;
                out.write_all(if queen.row + 1 < size { b"," } else { b"]}\n" })
            }
        }
    }

    /// What stands between two solutions: a blank line between grids, and otherwise nothing.
    pub(crate) fn separator(self) -> &'static [u8] {
        if matches!(self, Self::Text(Notation::Grid)) { b"\n" } else { b"" }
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
