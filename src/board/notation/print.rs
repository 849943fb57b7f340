//! Prints boards, as a stream: no notation is ever held whole in memory.

use std::fmt;
use std::io::{self, Write};
use std::ops::Range;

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
    pub fn write_solution(self, mut out: impl Write, columns: impl ExactSizeIterator<Item = usize>) -> io::Result<()> {
        let size = columns.len();
        self.holds_size(size).map_err(io::Error::other)?;
        let queens = columns.enumerate().map(|(row, column)| {
            assert!(column < size, "column {column} is off the board");
            Square { row, column }
        });
        let mut sink = Sink::new(|bytes| out.write_all(bytes));
        sink.rows(self, size, 0..size, queens, std::iter::empty())?;
        sink.byte(b'\n')?;
        sink.flush()
    }

    /// Writes the part of [a solution](Self::write_solution) that one queen stands for, up to where the next row's
    /// part starts. A table of these parts prints many solutions faster still.
    ///
    /// # Errors
    /// The notation is read only, or `out` fails.
    pub fn write_row(self, mut out: impl Write, queen: Square, size: usize) -> io::Result<()> {
        let mut sink = Sink::new(|bytes| out.write_all(bytes));
        sink.rows(self, size, queen.row..queen.row + 1, std::iter::once(queen), std::iter::empty())?;
        sink.write_all(if queen.row + 1 < size { self.separator() } else { b"\n" })?;
        sink.flush()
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
        let mut sink =
            Sink::new(|bytes| formatter.write_str(&String::from_utf8_lossy(bytes)).map_err(io::Error::other));
        let written = sink.rows(notation, board.size(), 0..board.size(), board.queens(), board.blocked());
        written.and_then(|()| sink.flush()).map_err(|_| fmt::Error)
    }
}

/// Gathers ASCII on the stack, so that a writer behind a `dyn` is called once for many bytes.
struct Sink<W> {
    out: W,
    buffer: [u8; 256],
    filled: usize,
}

impl<W: FnMut(&[u8]) -> io::Result<()>> Sink<W> {
    fn new(out: W) -> Self {
        Self { out, buffer: [0; _], filled: 0 }
    }

    /// Writes some rows of a board from their squares, which come row by row.
    fn rows(
        &mut self,
        notation: Notation,
        size: usize,
        rows: Range<usize>,
        queens: impl Iterator<Item = Square>,
        blocked: impl Iterator<Item = Square>,
    ) -> io::Result<()> {
        let (mut queens, mut blocked) = (queens.peekable(), blocked.peekable());
        match notation {
            Notation::List => self.joined(notation, rows, |sink, row| match queens.next_if(|queen| queen.row == row) {
                Some(queen) => sink.number(queen.column as u64),
                None => sink.byte(b'_'),
            }),
            Notation::Grid => self.joined(notation, rows, |sink, row| {
                (0..size).map(|column| Square { row, column }).try_for_each(|square| {
                    let mark =
                        queens.next_if_eq(&square).and(Some(b'Q')).or(blocked.next_if_eq(&square).and(Some(b'#')));
                    sink.byte(mark.unwrap_or(b'.'))
                })
            }),
            // A lone `1` would read back as a list.
            Notation::Fen if size == 1 && queens.peek().is_none() => self.write_all(b"1/"),
            Notation::Fen => self.joined(notation, rows, |sink, row| {
                let run = |sink: &mut Self, length| if length > 0 { sink.number(length as u64) } else { Ok(()) };
                let mut written = 0;
                while let Some(queen) = queens.next_if(|queen| queen.row == row) {
                    run(sink, queen.column - written).and_then(|()| sink.byte(b'Q'))?;
                    written = queen.column + 1;
                }
                run(sink, size - written)
            }),
            Notation::Param => Err(io::Error::other(PrintError::ReadOnly(notation))),
            // An empty text is not a board.
            _ if queens.peek().is_none() => self.write_all(b"[]"),
            Notation::Pairs => self.joined(notation, queens, |sink, queen| write!(sink, "{queen}")),
            Notation::Squares => self.joined(notation, queens, |sink, queen| write!(sink, "{}", queen.name(size))),
            Notation::Index => self.joined(notation, queens, |sink, queen| sink.number(queen.index(size))),
        }
    }

    #[inline]
    fn joined<Item>(
        &mut self,
        notation: Notation,
        items: impl Iterator<Item = Item>,
        mut write: impl FnMut(&mut Self, Item) -> io::Result<()>,
    ) -> io::Result<()> {
        for (index, item) in items.enumerate() {
            if index > 0 {
                notation.separator().iter().try_for_each(|&byte| self.byte(byte))?;
            }
            write(self, item)?;
        }
        Ok(())
    }

    #[inline]
    fn byte(&mut self, byte: u8) -> io::Result<()> {
        self.reserve(1)?[0] = byte;
        Ok(())
    }

    #[inline]
    fn number(&mut self, mut number: u64) -> io::Result<()> {
        for digit in self.reserve(number.max(1).ilog10() as usize + 1)?.iter_mut().rev() {
            *digit = b'0' + (number % 10) as u8;
            number /= 10;
        }
        Ok(())
    }

    #[inline]
    fn reserve(&mut self, length: usize) -> io::Result<&mut [u8]> {
        if self.filled + length > self.buffer.len() {
            self.flush()?;
        }
        self.filled += length;
        Ok(&mut self.buffer[self.filled - length..self.filled])
    }
}

impl<W: FnMut(&[u8]) -> io::Result<()>> Write for Sink<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = bytes.len().min(self.buffer.len());
        self.reserve(length)?.copy_from_slice(&bytes[..length]);
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        (self.out)(&self.buffer[..std::mem::take(&mut self.filled)])
    }
}
