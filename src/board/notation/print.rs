//! Prints boards, as a stream: no notation is ever held whole in memory.

use std::fmt::{self, Write as _};
use std::io::{self, Write};
use std::iter::{empty, once};

use super::settings::{MAX_GRID_SIZE, Notation};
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
    pub fn write_solution(self, mut out: impl Write, columns: impl ExactSizeIterator<Item = usize>) -> io::Result<()> {
        let size = columns.len();
        self.holds_size(size).map_err(io::Error::other)?;
        let columns = columns.inspect(|&column| assert!(column < size, "column {column} is off the board"));
        let queens = columns.enumerate().map(|(row, column)| Square { row, column });
        self.write_rows(size, 0..size, queens, empty(), |text| out.write_all(text.as_bytes()))?;
        out.write_all(b"\n")
    }

    /// Writes the part of [a solution](Self::write_solution) that one queen stands for, up to where the next row's
    /// part starts. A table of these parts prints many solutions faster still.
    ///
    /// # Errors
    /// The notation is read only, or `out` fails.
    pub fn write_row(self, mut out: impl Write, queen: Square, size: usize) -> io::Result<()> {
        self.holds_size(0).map_err(io::Error::other)?;
        self.write_rows(size, queen.row..queen.row + 1, once(queen), empty(), |text| out.write_all(text.as_bytes()))?;
        out.write_all(if queen.row + 1 < size { self.separator().as_bytes() } else { b"\n" })
    }

    /// What stands between two rows, or two queens.
    fn separator(self) -> &'static str {
        match self {
            Self::Grid => "\n",
            Self::Fen => "/",
            Self::Pairs => ", ",
            _ => " ",
        }
    }

    /// Writes some rows of a board from their squares, which come row by row.
    fn write_rows<E>(
        self,
        size: usize,
        mut rows: std::ops::Range<usize>,
        queens: impl Iterator<Item = Square>,
        blocked: impl Iterator<Item = Square>,
        mut write: impl FnMut(&str) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut queens, mut blocked, mut digits) = (queens.peekable(), blocked.peekable(), itoa::Buffer::new());
        let (mut text, mut gap) = (String::with_capacity(64), "");
        let is_by_row = matches!(self, Self::List | Self::Grid | Self::Fen);
        // An empty text is not a board, and a lone `1` would read back as a list.
        if queens.peek().is_none() && (!is_by_row || self == Self::Fen && size == 1) {
            return write(if is_by_row { "1/" } else { "[]" });
        }
        while let Some(row) = if is_by_row { rows.next() } else { queens.peek().map(|queen| queen.row) } {
            text += std::mem::replace(&mut gap, self.separator());
            match (self, queens.next_if(|queen| queen.row == row && !matches!(self, Self::Grid | Self::Fen))) {
                (Self::Grid, _) => text.extend((0..size).map(|column| Square { row, column }).map(|square| {
                    let mark = queens.next_if_eq(&square).and(Some('Q'));
                    mark.or(blocked.next_if_eq(&square).and(Some('#'))).unwrap_or('.')
                })),
                (Self::Fen, _) => {
                    let mut written = 0;
                    while let Some(queen) = queens.next_if(|queen| queen.row == row) {
                        // A run of no squares is left out.
                        text.extend([digits.format(queen.column - written).trim_start_matches('0'), "Q"]);
                        written = queen.column + 1;
                    }
                    text += digits.format(size - written).trim_start_matches('0');
                }
                (_, None) => text += "_",
                (Self::Pairs, Some(queen)) => write!(text, "{queen}").expect("a string takes any text"),
                (Self::Squares, Some(queen)) => write!(text, "{}", queen.name(size)).expect("a string takes any text"),
                (Self::Index, Some(queen)) => text += digits.format(queen.index(size)),
                (_, Some(queen)) => text += digits.format(queen.column),
            }
            // Text is gathered, so that a writer behind a `dyn` is not called for each number.
            if text.len() >= 512 {
                write(text.drain(..).as_str())?;
            }
        }
        write(&text)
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
        match notation {
            _ if notation != Notation::Grid && self.blocked_count() > 0 => Err(PrintError::BlockedSquares(notation)),
            Notation::List if self.has_shared_row() => Err(PrintError::SharedRow),
            _ => Ok(Printed(self, notation)),
        }
    }

    fn has_shared_row(&self) -> bool {
        self.queens().zip(self.queens().skip(1)).any(|(queen, next)| queen.row == next.row)
    }
}

/// A list, or FEN if two queens share a row, or a grid if squares are blocked. `{:#}` is always a grid.
impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_grid = formatter.alternate() || self.blocked_count() > 0;
        let otherwise = || if self.has_shared_row() { Notation::Fen } else { Notation::List };
        Printed(self, if is_grid { Notation::Grid } else { otherwise() }).fmt(formatter)
    }
}

struct Printed<'a>(&'a Board, Notation);

impl fmt::Display for Printed<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self(board, notation), size) = (self, self.0.size());
        notation.write_rows(size, 0..size, board.queens(), board.blocked(), |text| formatter.write_str(text))
    }
}
