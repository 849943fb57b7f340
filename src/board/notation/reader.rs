//! The public face of reading: one board from a text, or any number from a stream.

use std::io::Read;
use std::iter::FusedIterator;
use std::str::FromStr;

use super::alphabet::Alphabet;
use super::blocks::Blocks;
use super::boards::{Builder, Found, Skipped};
use super::error::{Parsed, ReadError, ReadErrorKind};
use super::event::Event;
use super::lines::{Lines, Piece};
use super::rows::Rows;
use super::settings::{Base, MAX_BYTES, Notation, Settings, Symbols};
use crate::Board;

/// Reads boards from text in any [`Notation`]. [`str::parse`] does the same with nothing set.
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
    settings: Settings,
    queen: Symbols,
    empty: Symbols,
    blocked: Symbols,
}

impl Reader {
    /// The longest text of one board, in bytes: 1 GiB, which holds a list of [`Board::MAX_SIZE`] rows.
    pub const MAX_BYTES: usize = MAX_BYTES;

    /// A reader that goes by the content alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads this notation, whatever the content suggests.
    pub fn notation(self, notation: Notation) -> Self {
        Self { settings: Settings { notation: Some(notation), ..self.settings }, ..self }
    }

    /// Counts a list's columns, pairs and indices from this base.
    pub fn base(self, base: Base) -> Self {
        Self { settings: Settings { base: Some(base), ..self.settings }, ..self }
    }

    /// Gives the size where the notation does not, and refuses a board of another.
    pub fn size(self, size: usize) -> Self {
        Self { settings: Settings { size: Some(size), ..self.settings }, ..self }
    }

    /// Reads these symbols as queens in a grid, whatever they usually mean.
    pub fn queen_symbols(self, queen: Symbols) -> Self {
        Self { queen, ..self }
    }

    /// Reads these symbols as empty squares in a grid, whatever they usually mean.
    pub fn empty_symbols(self, empty: Symbols) -> Self {
        Self { empty, ..self }
    }

    /// Reads these symbols as blocked squares in a grid, whatever they usually mean.
    pub fn blocked_symbols(self, blocked: Symbols) -> Self {
        Self { blocked, ..self }
    }

    /// Reads a text that holds one board.
    ///
    /// # Errors
    /// It is too long, not a board, ambiguous, or several boards.
    pub fn read(&self, text: &str) -> Result<Board, ReadError> {
        self.read_bytes(text.as_bytes())
    }

    /// Reads a file's content: UTF-8, or UTF-16 with a byte-order mark. Other bytes may stand in titles and comments.
    ///
    /// # Errors
    /// It is binary, or [`read`](Self::read) would refuse its text.
    pub fn read_bytes(&self, bytes: &[u8]) -> Result<Board, ReadError> {
        self.boards(bytes).only().map(|found| found.board)
    }

    /// Reads any number of boards, such as the whole output of a solver, as they are asked for.
    ///
    /// ```
    /// use queens::board::Reader;
    ///
    /// let output = "Solution 1: [2, 4, 1, 3]\nSolution 2: [3, 1, 4, 2]\nDone.";
    /// let boards = Reader::new().boards(output.as_bytes()).collect::<Result<Vec<_>, _>>()?;
    /// assert!(boards.len() == 2 && boards[1].line == 2 && boards[1].board.is_solved());
    /// # Ok::<(), queens::board::ReadError>(())
    /// ```
    pub fn boards<R: Read>(&self, input: R) -> Boards<R> {
        let alphabet = Alphabet::new([self.queen, self.empty, self.blocked]);
        let error = alphabet.require_one_meaning_each().err();
        let (rows, blocks) = (Rows::new(self.settings.size), Blocks::new(self.settings));
        let stages = Box::new(Stages { rows, blocks, boards: Builder::new(self.settings, alphabet.clone()), alphabet });
        Boards { lines: error.is_none().then(|| Lines::new(input)), stages, error }
    }
}

impl FromStr for Board {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Reader::new().read(text)
    }
}

/// The boards of an input. An input without any gives one error, and nothing follows an error.
///
/// The last item is an error if a label or a title that introduces boards has none somewhere in the input.
#[must_use = "iterators are lazy"]
pub struct Boards<R> {
    /// The input, until it has ended or failed.
    lines: Option<Lines<R>>,
    stages: Box<Stages>,
    /// The error that comes after the boards that are ready.
    error: Option<ReadError>,
}

impl<R: Read> Boards<R> {
    /// How many lines so far were titles, comments or frames. Blank lines do not count.
    pub fn skipped_lines(&self) -> usize {
        self.skipped().lines
    }

    /// The lines that have been skipped so far.
    pub fn skipped(&self) -> &Skipped {
        &self.stages.boards.skipped
    }

    /// The one board that is left. Whatever is skipped beside it is taken as a title.
    ///
    /// # Errors
    /// The input cannot be read, or holds no board or several.
    pub fn only(&mut self) -> Result<Found, ReadError> {
        self.stages.blocks.want_one();
        self.stages.boards.want_one();
        let first = self.next().unwrap_or_else(|| Err(ReadError::new(ReadErrorKind::NoBoard, "no board is left")))?;
        self.next().transpose()?.map_or(Ok(first), |second| Err(ReadError::several_boards(second.line)))
    }
}

impl<R: Read> Iterator for Boards<R> {
    type Item = Result<Found, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(found) = self.stages.boards.take() {
                return Some(Ok(found));
            }
            let Some(lines) = &mut self.lines else { return self.error.take().map(Err) };
            let goes_on = lines.next().and_then(|piece| self.stages.feed(piece).map(|()| piece.is_some()));
            if !matches!(goes_on, Ok(true)) {
                self.error = goes_on.err().map(|error| self.stages.boards.stop_at(error));
                self.lines = None;
            }
        }
    }
}

impl<R: Read> FusedIterator for Boards<R> {}

struct Stages {
    alphabet: Alphabet,
    rows: Rows,
    blocks: Blocks,
    boards: Builder,
}

impl Stages {
    /// Passes a piece of the text, or else its end, through all three stages.
    fn feed(&mut self, piece: Option<Piece>) -> Parsed<()> {
        let Self { alphabet, rows, blocks, boards } = self;
        let mut sink = |event: Event| blocks.feed(event, boards);
        let Some(piece) = piece else { return rows.finish(&mut sink) };
        rows.feed(piece, alphabet, &mut sink)?;
        boards.advance(piece.text.len() + 1)
    }
}
