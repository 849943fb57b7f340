//! Prints boards, as a stream: no notation is ever held whole in memory.

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::iter::{empty, once};
use std::ops::Range;

use super::settings::{MAX_GRID_SIZE, Notation};
use crate::{Board, Square};

/// So many bytes are gathered, so that a writer behind a `dyn` is not called for each number.
const BATCH: usize = 512;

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
    #[error("n = {0} is too large for a grid, which has at most {MAX_GRID_SIZE} rows")]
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
            Self::Grid if size > MAX_GRID_SIZE => Err(PrintError::GridTooLarge(size)),
            _ => Ok(()),
        }
    }

    /// Writes the board with a queen in each of these columns, top row first, and a line break.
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
        let mut out = BufWriter::with_capacity(BATCH, out);
        self.write_rows(&mut out, size, 0..size, queens, empty())?;
        out.write_all(b"\n")?;
        Ok(out.into_inner().map(drop)?)
    }

    /// Writes the part of [a solution](Self::write_solution) that one queen stands for, up to where the next row's
    /// part starts. A table of these parts prints many solutions faster still.
    ///
    /// # Errors
    /// The notation is read only, or `out` fails.
    pub fn write_row(self, mut out: impl Write, queen: Square, size: usize) -> io::Result<()> {
        self.write_rows(&mut out, size, queen.row..queen.row + 1, once(queen), empty())?;
        out.write_all(if queen.row + 1 < size { self.separator() } else { b"\n" })
    }

    /// What stands between two rows, or two queens.
    fn separator(self) -> &'static [u8] {
        match self {
            Self::Grid => b"\n",
            Self::Fen => b"/",
            Self::Pairs => b", ",
            _ => b" ",
        }
    }

    /// Writes some rows of a board from their squares, which come row by row.
    fn write_rows(
        self,
        out: &mut impl Write,
        size: usize,
        rows: Range<usize>,
        queens: impl Iterator<Item = Square>,
        blocked: impl Iterator<Item = Square>,
    ) -> io::Result<()> {
        let (mut queens, mut blocked, mut digits) = (queens.peekable(), blocked.peekable(), itoa::Buffer::new());
        let gaps = once(&b""[..]).chain(std::iter::repeat(self.separator()));
        match self {
            Self::List => rows.zip(gaps).try_for_each(|(row, gap)| {
                let column = queens.next_if(|queen| queen.row == row).map_or("_", |queen| digits.format(queen.column));
                out.write_all(gap).and_then(|()| out.write_all(column.as_bytes()))
            }),
            Self::Grid => rows.zip(gaps).try_for_each(|(row, gap)| {
                out.write_all(gap)?;
                (0..size).map(|column| Square { row, column }).try_for_each(|square| {
                    let mark = queens.next_if_eq(&square).and(Some(b'Q'));
                    out.write_all(&[mark.or(blocked.next_if_eq(&square).and(Some(b'#'))).unwrap_or(b'.')])
                })
            }),
            // A lone `1` would read back as a list.
            Self::Fen if size == 1 && queens.peek().is_none() => out.write_all(b"1/"),
            Self::Fen => rows.zip(gaps).try_for_each(|(row, gap)| {
                out.write_all(gap)?;
                let mut written = 0;
                while let Some(queen) = queens.next_if(|queen| queen.row == row) {
                    // A run of no squares is left out.
                    out.write_all(digits.format(queen.column - written).trim_start_matches('0').as_bytes())?;
                    out.write_all(b"Q")?;
                    written = queen.column + 1;
                }
                out.write_all(digits.format(size - written).trim_start_matches('0').as_bytes())
            }),
            Self::Param => Err(io::Error::other(PrintError::ReadOnly(self))),
            // An empty text is not a board.
            _ if queens.peek().is_none() => out.write_all(b"[]"),
            _ => queens.zip(gaps).try_for_each(|(queen, gap)| {
                out.write_all(gap).and_then(|()| match self {
                    Self::Pairs => write!(out, "{queen}"),
                    Self::Squares => write!(out, "{}", queen.name(size)),
                    _ => out.write_all(digits.format(queen.index(size)).as_bytes()),
                })
            }),
        }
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
        let (size, mut out) = (board.size(), BufWriter::with_capacity(BATCH, Ascii(formatter)));
        let written = notation.write_rows(&mut out, size, 0..size, board.queens(), board.blocked());
        written.and_then(|()| out.flush()).map_err(|_| fmt::Error)
    }
}

/// Passes bytes of ASCII on to a formatter.
struct Ascii<'a, 'b>(&'a mut fmt::Formatter<'b>);

impl Write for Ascii<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_str(&String::from_utf8_lossy(bytes)).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
