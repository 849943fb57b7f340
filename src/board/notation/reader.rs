//! The public face of reading: one board from a text, or any number from a stream.

use std::collections::VecDeque;
use std::io::Read;
use std::iter::FusedIterator;
use std::str::FromStr;

use super::choice::{self, Draft, Earlier};
use super::error::{Fault, Parsed, ReadError};
use super::settings::{Base, MAX_BYTES, Notation, Settings, Symbols};
use super::text::{End, Kind, Lines, Passage, Role, Splitter};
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
        let (splitter, earlier, waiting, skipped) = Default::default();
        let lines = Some(Lines::new(input));
        Boards { lines, splitter, settings: self.settings, earlier, waiting, skipped }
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

/// The lines that were titles, comments or frames. Blank lines do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// How many there were.
    pub lines: usize,
    /// How many of them hold a digit, and so may have been meant as boards.
    pub lines_with_digits: usize,
    /// The number and the text of the first that holds one.
    pub first_with_digit: Option<(usize, String)>,
}

/// The boards of an input. An input without any gives one error, and nothing follows an error.
///
/// The last item is an error if a label or a title that introduces boards has none somewhere in the input.
#[must_use = "iterators are lazy"]
pub struct Boards<R> {
    /// The input, until it has ended or failed.
    lines: Option<Lines<R>>,
    splitter: Splitter,
    settings: Settings,
    earlier: Earlier,
    waiting: VecDeque<Result<Found, ReadError>>,
    skipped: Skipped,
}

impl<R: Read> Boards<R> {
    /// How many lines so far were titles, comments or frames. Blank lines do not count.
    pub fn skipped_lines(&self) -> usize {
        self.skipped.lines
    }

    /// The lines that have been skipped so far.
    pub fn skipped(&self) -> &Skipped {
        &self.skipped
    }

    /// The one board that is left. Whatever is skipped beside it is taken as a title.
    ///
    /// # Errors
    /// The input cannot be read, or holds no board or several.
    pub fn only(&mut self) -> Result<Found, ReadError> {
        self.settings.wants_one = true;
        let first = self.next().unwrap_or_else(|| Err(Fault::no_board(None).placed(None)))?;
        self.next().transpose()?.map_or(Ok(first), |second| Err(Fault::several_boards(second.line).placed(None)))
    }

    /// Reads a passage into `waiting`, and drops its text.
    fn read_passage(&mut self) -> Result<(), ReadError> {
        let Self { lines: Some(lines), splitter, settings, earlier, .. } = self else { return Ok(()) };
        let filled = check_symbols(settings).and_then(|()| splitter.fill(lines, settings));
        let passage = &splitter.passage;
        filled.map_err(|fault| fault.locate(passage))?;
        let (reading, outcome) = choice::read(passage, settings, *earlier);
        // A setting would change how the boards of earlier passages read, so then none is tried, and none is named.
        let retry =
            |changed: &Settings| choice::read(passage, if earlier.boards > 0 { settings } else { changed }, *earlier).1;
        let outcome = outcome.map_err(|fault| fault.verified(passage, *settings, retry));
        let rest = reading.rest.and_then(|rest| passage.offset_of(rest.as_ptr().addr()));
        let has_board = passage.span(Role::Board).len() + passage.numbers.len() > 0;
        if passage.end == End::Length && has_board && outcome.is_ok() && (rest.is_none() || reading.drafts.is_empty()) {
            // So far it is all one board.
            return Ok(());
        }

        self.skipped.add(passage, rest, &reading.drafts);
        let (mut line, mut counted) = (passage.position(0).0, 0);
        for (notation, Draft { board, source, base, doubt }) in reading.drafts {
            let offset = passage.offset_of(source.as_ptr().addr()).unwrap_or(0).min(passage.last_line).max(counted);
            line += passage.text.as_bytes()[counted..offset].iter().filter(|&&byte| byte == b'\n').count();
            counted = offset;
            let base = base.or((notation == Notation::List).then_some(Base::Zero));
            self.waiting.push_back(Ok(Found { board, line, notation, base, warning: doubt.map(|it| it.placed(None)) }));
        }
        outcome?;
        *earlier = reading.context.earlier;
        earlier.continued = rest.and(Some(reading.notation));
        if passage.end != End::Input {
            splitter.forget(rest);
            return Ok(());
        }
        self.lines = None;
        if settings.wants_one { Ok(()) } else { splitter.introductions.require_boards() }
    }
}

impl<R: Read> Iterator for Boards<R> {
    type Item = Result<Found, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.waiting.is_empty() && self.lines.is_some() {
            if let Err(error) = self.read_passage() {
                self.lines = None;
                self.waiting.push_back(Err(error));
            }
        }
        self.waiting.pop_front()
    }
}

impl<R: Read> FusedIterator for Boards<R> {}

impl Skipped {
    /// Counts the lines of a passage, up to the offset `rest`, that its boards have not used.
    fn add(&mut self, passage: &Passage, rest: Option<usize>, drafts: &[(Notation, Draft)]) {
        for mark in passage.skipped.iter().take_while(|mark| rest.is_none_or(|rest| mark.offset() < rest)) {
            let line = mark.token(&passage.text);
            let [start, end] = [line.text.as_ptr(), line.text.as_bytes().as_ptr_range().end];
            let board = drafts[..drafts.partition_point(|(_, draft)| draft.source.as_ptr() < end)].last();
            let is_row =
                matches!(board, Some((Notation::Grid, grid)) if grid.source.as_bytes().as_ptr_range().end > start);
            let is_named = !drafts.is_empty() && !passage.is_filled(Role::Board);
            if line.kind == Kind::Aside && is_row || line.kind == Kind::Number && is_named {
                continue;
            }
            self.lines += 1;
            if line.text.contains(|symbol: char| symbol.is_ascii_digit()) {
                self.lines_with_digits += 1;
                let first = || (passage.position(mark.offset()).0, line.text.trim().to_owned());
                self.first_with_digit.get_or_insert_with(first);
            }
        }
    }
}

fn check_symbols(settings: &Settings) -> Parsed<()> {
    let mut symbols = settings.queen.as_slice().iter().chain(settings.empty.as_slice());
    let Some(symbol) = symbols.find(|&&symbol| settings.meanings(symbol).count() > 1) else { return Ok(()) };
    Err(Fault::ambiguous(format_args!("the symbol {symbol:?} is given two meanings: keep one of them"), []))
}
