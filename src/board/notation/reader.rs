//! The public face of reading: one board from a text, or any number from a stream.

use std::collections::VecDeque;
use std::io::Read;
use std::iter::FusedIterator;
use std::str::FromStr;

use super::choice::{self, Context, Earlier};
use super::error::{Fault, Parsed, ReadError, ReadErrorKind, Setting, position_after};
use super::settings::{Base, MAX_BYTES, Notation, Settings, Symbols};
use super::text::{Passage, Splitter};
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
        Self { settings: Settings { notation: Some(notation), ..self.settings } }
    }

    /// Counts a list's columns, pairs and indices from this base.
    pub fn base(self, base: Base) -> Self {
        Self { settings: Settings { base: Some(base), ..self.settings } }
    }

    /// Gives the size where the notation does not, and refuses a board of another.
    pub fn size(self, size: usize) -> Self {
        Self { settings: Settings { size: Some(size), ..self.settings } }
    }

    /// Reads these symbols as queens in a grid, whatever they usually mean.
    pub fn queen_symbols(self, queen: Symbols) -> Self {
        Self { settings: Settings { queen, ..self.settings } }
    }

    /// Reads these symbols as empty squares in a grid, whatever they usually mean.
    pub fn empty_symbols(self, empty: Symbols) -> Self {
        Self { settings: Settings { empty, ..self.settings } }
    }

    /// Reads these symbols as blocked squares in a grid, whatever they usually mean.
    pub fn blocked_symbols(self, blocked: Symbols) -> Self {
        Self { settings: Settings { blocked, ..self.settings } }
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
        Boards {
            splitter: Splitter::new(input, self.settings),
            settings: self.settings,
            earlier: Earlier::default(),
            waiting: VecDeque::new(),
            skipped_lines: 0,
            lines: LineCounter::default(),
            has_failed: false,
        }
    }
}

impl FromStr for Board {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Reader::new().read(text)
    }
}

/// A board, and how it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// The board.
    pub board: Board,
    /// The line on which it starts, from 1.
    pub line: usize,
    /// The notation that it was in.
    pub notation: Notation,
    /// The number of its first row and column, if its notation has one.
    pub base: Option<Base>,
    /// Another reading that the writer may have meant, with the setting that gives it.
    pub warning: Option<ReadError>,
}

/// The boards of an input. An input without any gives one error, and nothing follows an error.
#[must_use = "iterators are lazy"]
pub struct Boards<R> {
    splitter: Splitter<R>,
    settings: Settings,
    earlier: Earlier,
    waiting: VecDeque<Found>,
    skipped_lines: usize,
    lines: LineCounter,
    has_failed: bool,
}

impl<R: Read> Boards<R> {
    /// How many lines so far were titles, comments or frames. Blank lines do not count.
    pub fn skipped_lines(&self) -> usize {
        self.skipped_lines
    }

    /// The one board that is left.
    ///
    /// # Errors
    /// The input cannot be read, or holds no board or several.
    pub fn only(&mut self) -> Result<Found, ReadError> {
        let first = self.next().unwrap_or_else(|| Err(empty_input().without_place()))?;
        let Some(second) = self.next().transpose()? else { return Ok(first) };
        let may_be_one_list =
            second.notation == Notation::List && self.settings.notation.is_none() && second.line > first.line;
        let cause = format_args!(
            "there are several boards, and the second starts on line {}: give one board at a time",
            second.line
        );
        let fault = Fault::new(ReadErrorKind::SeveralBoards, cause);
        Err(fault.mended_by(may_be_one_list.then_some(Setting::Notation(Notation::List))).without_place())
    }

    /// Reads the next passage. Returns whether there was one.
    fn read_passage(&mut self) -> Parsed<bool> {
        if self.earlier.boards == 0 {
            check_symbols(&self.settings)?;
        }
        if !self.splitter.advance()? {
            return Ok(false);
        }
        let passage = self.splitter.passage();
        let notes = &passage.notes;
        let size = self.settings.size.or(notes.size);
        let context =
            Context { settings: &self.settings, size, columns_first: notes.columns_first, earlier: self.earlier };
        let reading = choice::read(passage, context).map_err(|fault| {
            match notes.ended_by.filter(|_| self.earlier.boards == 0) {
                Some(words) => {
                    let (line, column) = position_after(&passage.text[..words.offset()], passage.first_line);
                    fault.with_remark(format_args!("the words at line {line}, column {column} end this board"))
                }
                None => fault,
            }
        })?;
        self.skipped_lines += reading.skipped_lines;
        if reading.drafts.is_empty() && self.earlier.boards == 0 {
            let board = board_of_nothing(passage, &self.settings)?;
            self.waiting.push_back(Found { board, line: 1, notation: Notation::List, base: None, warning: None });
        }
        for (notation, draft) in reading.drafts {
            check_size(&draft.board, notation, self.settings.size, notes.size)
                .map_err(|fault| if self.earlier.boards > 0 { fault.moved_to(draft.start) } else { fault })?;
            self.earlier.boards += 1;
            self.earlier.size = Some(draft.board.size());
            self.earlier.list_base = self.earlier.list_base.or(draft.base.filter(|_| notation == Notation::List));
            let warning = draft.doubt.map(Fault::without_place);
            let base = draft.base.or((notation == Notation::List).then_some(Base::Zero));
            self.waiting.push_back(Found {
                board: draft.board,
                line: self.lines.line_of(draft.start, passage),
                notation,
                base,
                warning,
            });
        }
        Ok(true)
    }
}

impl<R: Read> Iterator for Boards<R> {
    type Item = Result<Found, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.waiting.is_empty() && !self.has_failed {
            match self.read_passage() {
                Ok(true) => {}
                Ok(false) => break,
                Err(fault) => {
                    self.has_failed = true;
                    self.waiting.clear();
                    let passage = self.splitter.passage();
                    return Some(Err(fault.locate(&passage.text, passage.first_line)));
                }
            }
        }
        self.waiting.pop_front().map(Ok)
    }
}

impl<R: Read> FusedIterator for Boards<R> {}

/// Numbers the lines of boards, without going back to the start of the text for each. One line may hold many passages.
#[derive(Default)]
struct LineCounter {
    /// The line that the text starts with. When that changes, so have the offsets.
    first_line: usize,
    offset: usize,
    lines_passed: usize,
}

impl LineCounter {
    fn line_of(&mut self, part: &str, passage: &Passage) -> usize {
        if self.first_line != passage.first_line {
            *self = Self { first_line: passage.first_line, offset: 0, lines_passed: 0 };
        }
        let offset = part.as_ptr().addr().wrapping_sub(passage.text.as_ptr().addr());
        if let Some(passed) = passage.text.as_bytes().get(self.offset..offset) {
            self.lines_passed += passed.iter().filter(|&&byte| byte == b'\n').count();
            self.offset = offset;
        }
        self.first_line + self.lines_passed
    }
}

fn check_symbols(settings: &Settings) -> Parsed<()> {
    let mut symbols = settings.queen.as_slice().iter().chain(settings.empty.as_slice());
    match symbols.find(|&&symbol| settings.meanings(symbol).count() > 1) {
        Some(symbol) => {
            let cause = format_args!("the symbol {symbol:?} is given two meanings: keep one of them");
            Err(Fault::new(ReadErrorKind::Ambiguous, cause))
        }
        None => Ok(()),
    }
}

fn check_size(board: &Board, notation: Notation, given: Option<usize>, stated: Option<usize>) -> Parsed<()> {
    let shows_size = matches!(notation, Notation::List | Notation::Grid | Notation::Fen);
    let (size, source) = match (given, stated) {
        (Some(given), _) if given != board.size() => (given, "given"),
        // A board that has the given size by itself shows that a `size:` beside it is the size of something else.
        (_, Some(stated)) if stated != board.size() && !(shows_size && given.is_some()) => {
            (stated, "stated in the text")
        }
        _ => return Ok(()),
    };
    let cause = format!("the board is {0} × {0}, but the size {source} is {size}", board.size());
    Err(Fault::new(ReadErrorKind::WrongSize, cause + ": leave the size out, or correct one of them"))
}

const EXAMPLE: &str = "write a board as in `1 3 0 2`, `b4 d5` or a grid of Q and .";

/// An input without a board is the board of no rows, if that is the size, because that board prints as nothing.
fn board_of_nothing(passage: &Passage, settings: &Settings) -> Parsed<Board> {
    match passage.notes.first_word {
        Some(word) => {
            let fault =
                Fault::quoting(word.token(&passage.text).text, format_args!("is not part of any notation: {EXAMPLE}"));
            Err(fault.of_kind(ReadErrorKind::NoBoard))
        }
        None if settings.size == Some(0) => Ok(Board::new(0)?),
        None => Err(empty_input()),
    }
}

fn empty_input() -> Fault {
    Fault::new(ReadErrorKind::NoBoard, format_args!("the input is empty, or only comments: {EXAMPLE}"))
}
