//! The public face of reading: one board from a text, or any number from a stream.

use std::io::Read;

use super::{blocks::Blocks, boards::Builder, error::*, found::*, lines::Lines, rows::Rows, settings::*};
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
pub struct Reader(Settings);

impl Reader {
    /// The longest text of one board, in bytes: 1 GiB, which holds a list of [`Board::MAX_SIZE`] rows.
    pub const MAX_BYTES: usize = MAX_BYTES.0;

    /// A reader that goes by the content alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads this notation, whatever the content suggests.
    pub fn notation(self, notation: Notation) -> Self {
        Self(Settings { notation: Some(notation), ..self.0 })
    }

    /// Counts a list's columns, pairs and indices from this base.
    pub fn base(self, base: Base) -> Self {
        Self(Settings { base: Some(base), ..self.0 })
    }

    /// Gives the size where the notation does not, and refuses a board of another.
    pub fn size(self, size: usize) -> Self {
        Self(Settings { size: Some(size), ..self.0 })
    }

    /// Reads these symbols as queens in a grid, whatever they usually mean.
    pub fn queen_symbols(self, queen: Symbols) -> Self {
        Self(Settings { queen, ..self.0 })
    }

    /// Reads these symbols as empty squares in a grid, whatever they usually mean.
    pub fn empty_symbols(self, empty: Symbols) -> Self {
        Self(Settings { empty, ..self.0 })
    }

    /// Reads these symbols as blocked squares in a grid, whatever they usually mean.
    pub fn blocked_symbols(self, blocked: Symbols) -> Self {
        Self(Settings { blocked, ..self.0 })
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
        let mut stages = Box::<(Rows, Blocks, Builder)>::default();
        (stages.0.settings, stages.1.settings, stages.2.settings) = (self.0, self.0, self.0);
        stages.2.end = self.0.contradiction().map(|cause| Some(ReadError::ambiguous(cause, [])));
        Boards { lines: Lines::new(input), stages }
    }
}

impl std::str::FromStr for Board {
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
    lines: Lines<R>,
    stages: Box<(Rows, Blocks, Builder)>,
}

impl<R: Read> Boards<R> {
    /// How many lines so far were titles, comments or frames. Blank lines do not count.
    pub fn skipped_lines(&self) -> usize {
        self.skipped().lines
    }

    /// The lines that have been skipped so far.
    pub fn skipped(&self) -> &Skipped {
        &self.stages.2.skipped
    }

    /// The one board that is left. Whatever is skipped beside it is taken as a title.
    ///
    /// # Errors
    /// The input cannot be read, or holds no board or several.
    pub fn only(&mut self) -> Result<Found, ReadError> {
        (self.stages.1.settings.wants_one, self.stages.2.settings.wants_one) = (true, true);
        let first = self.next().unwrap_or_else(|| Err(ReadError::new(ReadErrorKind::NoBoard, "no board is left")))?;
        // A second board is now an error.
        self.next().transpose().and(Ok(first))
    }
}

impl<R: Read> Iterator for Boards<R> {
    type Item = Result<Found, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let (rows, blocks, boards) = &mut *self.stages;
        boards.of(blocks.of(rows.of(&mut self.lines))).next()
    }
}

impl<R: Read> std::iter::FusedIterator for Boards<R> {}
