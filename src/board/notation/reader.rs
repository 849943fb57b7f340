//! Reads a board: decodes the bytes, finds the board in the text, recognises its notation, and parses it.

use std::fmt;
use std::str::FromStr;

use super::error::{Fault, Parsed, ReadError};
use super::text::{self, Body, Kind, Tokens};
use super::{Notation, fen, grid, index, list, named, pairs, param, recognise, squares};
use crate::Board;

/// The number of the first row and column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    /// Rows and columns run from 0 to n − 1
    Zero,
    /// Rows and columns run from 1 to n
    One,
}

impl FromStr for Base {
    type Err = crate::UnknownName;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        crate::names::parse(text, "a base", &[Self::Zero, Self::One])
    }
}

impl fmt::Display for Base {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(if *self == Self::Zero { "0" } else { "1" })
    }
}

/// Reads a board from text in any [`Notation`]. [`str::parse`] does the same with nothing set.
///
/// A text that could mean two boards is an error, which one of the settings resolves.
///
/// ```
/// use queens::board::Reader;
///
/// let board = Reader::new().size(4).read("b4 d3 a2 c1")?;
/// assert_eq!(board, "q = [2, 4, 1, 3];".parse()?);
/// # Ok::<(), queens::board::ReadError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Reader {
    pub(crate) notation: Option<Notation>,
    pub(crate) base: Option<Base>,
    pub(crate) size: Option<usize>,
}

impl Reader {
    /// The longest input, in bytes: 1 GiB, which holds a list of [`Board::MAX_SIZE`] rows.
    pub const MAX_BYTES: usize = 1 << 30;

    /// A reader that goes by the content alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads this notation, whatever the content suggests. It is the program's `--read-as`.
    pub fn notation(self, notation: Notation) -> Self {
        Self { notation: Some(notation), ..self }
    }

    /// Counts a list's columns, pairs and indices from this base. It is the program's `--base`.
    pub fn base(self, base: Base) -> Self {
        Self { base: Some(base), ..self }
    }

    /// Gives the size where the notation does not, and refuses a board of another. It is the program's `--size`.
    pub fn size(self, size: usize) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Reads a file's content: UTF-8, UTF-16 or Windows-1252.
    ///
    /// # Errors
    /// It is binary, too long, not a board, or ambiguous.
    pub fn read_bytes(&self, bytes: &[u8]) -> Result<Board, ReadError> {
        Self::check_length(bytes.len() as u64)?;
        self.read(&text::decode(bytes)?)
    }

    /// Reads a text.
    ///
    /// # Errors
    /// It is too long, not a board, or ambiguous.
    pub fn read(&self, original: &str) -> Result<Board, ReadError> {
        Self::check_length(original.len() as u64)?;
        let text = text::clean(original);
        let locate = |fault: Fault| fault.locate(&text, original);
        let body = Body::new(&text, self.size);
        let reader = Self { size: self.size.or(body.size), ..*self };
        let board = if self.notation.map_or(body.is_param, |notation| notation == Notation::Param) {
            param::read(&text).map_err(locate)?
        } else if body.is_missing() && (body.first_word.is_some() || text.contains([':', '='])) {
            reader.read_words(&text, &body).map_err(locate)?
        } else {
            let columns_first = body.heading.is_some_and(pairs::names_column_first);
            let body = body.into_text().map_err(locate)?;
            reader.read_body(&body, columns_first).map_err(|fault| fault.locate(&body, original))?
        };
        let Some(size) = reader.size.filter(|&size| size != board.size()) else { return Ok(board) };
        let source = if self.size.is_some() { "given" } else { "stated in the text" };
        Err(ReadError::new(format_args!(
            "the board is {0} × {0}, but the size {source} is {size}: leave the size out, or correct one of them",
            board.size()
        )))
    }

    /// Refuses an input of more than [`Reader::MAX_BYTES`], before it is read.
    pub fn check_length(bytes: u64) -> Result<(), ReadError> {
        let too_long = || ReadError::new("the input is too large: a board's text is at most 1 GiB");
        (bytes <= Self::MAX_BYTES as u64).then_some(()).ok_or_else(too_long)
    }

    /// Refuses a binary file by its first bytes, before the rest is read.
    pub fn check_start(bytes: &[u8]) -> Result<(), ReadError> {
        text::decode(bytes).map(drop)
    }

    /// The number of the first row and column, where nothing else decides it.
    pub(super) fn first(&self) -> u64 {
        u64::from(self.base == Some(Base::One))
    }

    /// Reads a text that is all labels and words.
    fn read_words(&self, text: &str, body: &Body) -> Parsed<Board> {
        if let Some(board) = named::read(text, self) {
            return board;
        }
        let is_size_alone = Tokens::new(text).filter(|token| token.kind == Kind::Colon).count() <= 1;
        if body.size.is_some() && is_size_alone && text.contains("letting") {
            return param::read(text);
        }
        let word = body.first_word.unwrap_or(text.trim());
        Err(Fault::quoting(word, format_args!("is not part of any notation: {EXAMPLE}")))
    }

    fn read_body(&self, body: &str, columns_first: bool) -> Parsed<Board> {
        if body.trim().is_empty() && !body.contains('\t') {
            let is_printed_board = self.size == Some(0);
            return if is_printed_board {
                Ok(Board::new(0)?)
            } else {
                Err(Fault::new(format_args!("the input is empty, or only comments: {EXAMPLE}")))
            };
        }
        match self.notation.map_or_else(|| recognise::notation(body, self.size), Ok)? {
            Notation::List => list::read(body, self),
            Notation::Grid => grid::read(body, self.size),
            Notation::Pairs => pairs::read(body, self, columns_first),
            Notation::Squares => squares::read(body, self.size),
            Notation::Fen => fen::read(body),
            Notation::Index => index::read(body, self),
            Notation::Param => param::read(body),
        }
    }
}

const EXAMPLE: &str = "write a board as in `1 3 0 2`, `b4 d5` or a grid of Q and .";

impl FromStr for Board {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Reader::new().read(text)
    }
}
