//! Prints boards, as a stream: no notation is ever held whole in memory.

use std::fmt;
use std::io::{self, Write};

use super::settings::Notation;
use super::sink::Sink;
use super::{fen, grid, index, list, pairs, squares};
use crate::{Board, Square};

/// Why a notation cannot hold a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PrintError {
    /// Only a grid holds blocked squares.
    #[error("the {0} notation cannot hold blocked squares")]
    BlockedSquares(Notation),
    /// A list holds one queen in a row.
    #[error("the list notation cannot hold two queens in a row")]
    SharedRow,
    /// The board has more rows than a grid may have.
    #[error("n = {0} is too large for a grid, which has at most {max} rows", max = grid::MAX_SIZE)]
    GridTooLarge(usize),
    /// The notation is never printed.
    #[error("the {0} notation is read only")]
    ReadOnly(Notation),
}

impl Notation {
    /// Checks that the notation can hold a solution of this size.
    ///
    /// # Errors
    /// It is read only, or it is a grid and the size is too large.
    pub fn holds_size(self, size: usize) -> Result<(), PrintError> {
        match self {
            Self::Param => Err(PrintError::ReadOnly(self)),
            Self::Grid if size > grid::MAX_SIZE => Err(PrintError::GridTooLarge(size)),
            _ => Ok(()),
        }
    }

    /// Writes the board with a queen in each of these columns, top row first, and a line break. It allocates nothing,
    /// so it keeps up with a search that lists solutions.
    ///
    /// ```
    /// let mut text = Vec::new();
    /// queens::board::Notation::Squares.write_solution(&mut text, [1, 3, 0, 2].into_iter())?;
    /// assert_eq!(text, b"b4 d3 a2 c1\n");
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    /// The notation does not [hold the size](Self::holds_size), or `out` fails.
    ///
    /// # Panics
    /// A column is off the board.
    pub fn write_solution(self, out: impl Write, columns: impl ExactSizeIterator<Item = usize>) -> io::Result<()> {
        let size = columns.len();
        self.holds_size(size).map_err(io::Error::other)?;
        let queens = columns.enumerate().map(|(row, column)| {
            assert!(column < size, "column {column} is off the board");
            Square { row, column }
        });
        let mut sink = Sink::new(out);
        write(&mut sink, self, size, queens, std::iter::empty())?;
        sink.byte(b'\n')?;
        sink.drain()
    }
}

impl Board {
    /// The board in a notation, without a final line break. Given its size, it reads back the same.
    ///
    /// ```
    /// use queens::board::{Board, Notation};
    ///
    /// let board = Board::from_columns([1, 3, 0, 2])?;
    /// assert_eq!(board.display_as(Notation::Fen)?.to_string(), "1Q2/3Q/Q3/2Q1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The notation cannot hold the board.
    pub fn display_as(&self, notation: Notation) -> Result<impl fmt::Display + '_, PrintError> {
        notation.holds_size(self.size())?;
        if notation != Notation::Grid && self.blocked_count() > 0 {
            return Err(PrintError::BlockedSquares(notation));
        }
        if notation == Notation::List && self.has_shared_row() {
            return Err(PrintError::SharedRow);
        }
        Ok(Printed { board: self, notation })
    }

    fn has_shared_row(&self) -> bool {
        self.queens().zip(self.queens().skip(1)).any(|(queen, next)| queen.row == next.row)
    }
}

/// A list, or FEN if two queens share a row, or a grid if squares are blocked. `{:#}` is always a grid.
impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let notation = if formatter.alternate() || self.blocked_count() > 0 {
            Notation::Grid
        } else if self.has_shared_row() {
            Notation::Fen
        } else {
            Notation::List
        };
        Printed { board: self, notation }.fmt(formatter)
    }
}

struct Printed<'a> {
    board: &'a Board,
    notation: Notation,
}

impl fmt::Display for Printed<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { board, notation } = *self;
        let mut sink = Sink::new(AsciiFormatter(formatter));
        write(&mut sink, notation, board.size(), board.queens(), board.blocked())
            .and_then(|()| sink.drain())
            .map_err(|_| fmt::Error)
    }
}

fn write(
    sink: &mut Sink<impl Write>,
    notation: Notation,
    size: usize,
    queens: impl Iterator<Item = Square>,
    blocked: impl Iterator<Item = Square>,
) -> io::Result<()> {
    match notation {
        Notation::List => list::write(sink, size, queens),
        Notation::Grid => grid::write(sink, size, queens, blocked),
        Notation::Fen => fen::write(sink, size, queens),
        Notation::Pairs => pairs::write(sink, queens),
        Notation::Squares => squares::write(sink, size, queens),
        Notation::Index => index::write(sink, size, queens),
        Notation::Param => Err(io::Error::other(PrintError::ReadOnly(notation))),
    }
}

struct AsciiFormatter<'a, 'b>(&'a mut fmt::Formatter<'b>);

impl Write for AsciiFormatter<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_str(&String::from_utf8_lossy(bytes)).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
