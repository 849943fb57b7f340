//! Why a text is not a board, and where.

use std::fmt::{self, Display};
use std::io;

use super::settings::{Base, MAX_MARKED, Notation, Settings};
use super::text::Passage;
use crate::board::{Board, BoardError};

/// The kinds of [`ReadError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// The input could not be read.
    Io(io::ErrorKind),
    /// The input is not text.
    Binary,
    /// The text or the board is past a limit.
    TooLarge,
    /// Nothing in the text could be a board.
    NoBoard,
    /// The text breaks the rules of its notation.
    Malformed,
    /// A square is not on the board.
    OffBoard,
    /// The board's size is not the one that was given or stated.
    WrongSize,
    /// The text could mean more than one board. [`ReadError::settings`] says what decides it.
    Ambiguous,
    /// The text holds several boards, and one was asked for.
    SeveralBoards,
}

/// A setting of a [`Reader`](super::Reader) under which a refused text may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Setting {
    /// This notation.
    Notation(Notation),
    /// This base.
    Base(Base),
    /// This size.
    Size(usize),
    /// A size, which the text does not suggest.
    AnySize,
    /// Further symbols for the cells of a grid.
    Symbols,
}

/// Why a text is not a board: the place, the cause, and the settings that may mend it.
///
/// `Display` writes all three, and spells the settings as the `queens` program does. To word them in another way, use
/// [`cause`](Self::cause) and [`settings`](Self::settings).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    kind: ReadErrorKind,
    position: Option<(usize, usize)>,
    cause: String,
    settings: Vec<Setting>,
}

impl ReadError {
    /// The kind of fault.
    pub fn kind(&self) -> ReadErrorKind {
        self.kind
    }

    /// The line and the column of the fault, both from 1, if it lies in one place.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.position
    }

    /// What is wrong, without the place or the settings.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The settings that get past it. Each is an alternative to the others.
    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }
}

impl Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.position {
            write!(formatter, "line {line}, column {column}: ")?;
        }
        formatter.write_str(&self.cause)?;
        let mut link = if self.cause.contains(": ") { ", or add" } else { ": add" };
        for setting in &self.settings {
            match setting {
                Setting::Notation(notation) => write!(formatter, "{link} --read-as {notation}"),
                Setting::Base(base) => write!(formatter, "{link} --base {base}"),
                Setting::Size(size) => write!(formatter, "{link} --size {size}"),
                Setting::AnySize => write!(formatter, "{link} --size"),
                Setting::Symbols => write!(formatter, "{link} --queen, --empty or --blocked for other symbols"),
            }?;
            link = " or";
        }
        Ok(())
    }
}

impl std::error::Error for ReadError {}

pub(super) type Parsed<T> = Result<T, Fault>;

/// A [`ReadError`] whose place is still the address of a slice, so that no notation has to count lines.
#[derive(Debug)]
pub(super) struct Fault {
    address: Option<usize>,
    error: Box<ReadError>,
}

impl Fault {
    /// A fault of the text as a whole.
    pub(super) fn new(kind: ReadErrorKind, cause: impl Display) -> Self {
        let error = ReadError { kind, position: None, cause: cause.to_string(), settings: Vec::new() };
        Self { address: None, error: Box::new(error) }
    }

    /// A malformed text, with the fault at `part`, which is a slice of it.
    pub(super) fn at(part: &str, cause: impl Display) -> Self {
        Self::new(ReadErrorKind::Malformed, cause).moved_to(part)
    }

    /// A text with several readings, and the settings that choose between them.
    pub(super) fn ambiguous(cause: impl Display, settings: impl IntoIterator<Item = Setting>) -> Self {
        Self::new(ReadErrorKind::Ambiguous, cause).mended_by(settings)
    }

    /// A malformed text, with a cause that goes on from the quoted `part`.
    pub(super) fn quoting(part: &str, cause: impl Display) -> Self {
        const LONGEST: usize = 24;
        let escaped =
            |symbol: char| if "'\"\\".contains(symbol) { symbol.into() } else { symbol.escape_debug().to_string() };
        let quoted: String = part.chars().take(LONGEST).map(escaped).collect();
        let cut = if part.chars().nth(LONGEST).is_some() { "…" } else { "" };
        Self::at(part, format_args!("`{quoted}{cut}` {cause}"))
    }

    /// An input that has nothing but words, of which this is the first, or not even those.
    pub(super) fn no_board(word: Option<&str>) -> Self {
        const EXAMPLE: &str = "write a board as in `1 3 0 2`, `b4 d5` or a grid of Q and .";
        let fault = word.map(|word| Self::quoting(word, format_args!("is not part of any notation: {EXAMPLE}")));
        let empty = Self::new(ReadErrorKind::NoBoard, format_args!("the input is empty, or only comments: {EXAMPLE}"));
        fault.unwrap_or(empty).of_kind(ReadErrorKind::NoBoard)
    }

    pub(super) fn several_boards(second_line: usize) -> Self {
        let cause = format!("there are several boards, and the second starts on line {second_line}");
        Self::new(ReadErrorKind::SeveralBoards, cause + ": give one board at a time")
    }

    pub(super) fn too_many_marked() -> Self {
        let cause = format_args!("too many queens and blocked squares: this notation holds at most {MAX_MARKED}");
        Self::new(ReadErrorKind::TooLarge, cause)
    }

    pub(super) fn moved_to(self, part: &str) -> Self {
        Self { address: Some(part.as_ptr().addr()), ..self }
    }

    pub(super) fn of_kind(mut self, kind: ReadErrorKind) -> Self {
        self.error.kind = kind;
        self
    }

    pub(super) fn mended_by(mut self, settings: impl IntoIterator<Item = Setting>) -> Self {
        self.error.settings.extend(settings);
        self
    }

    /// The text is ambiguous, and these settings choose between its readings.
    pub(super) fn settled_by(self, settings: impl IntoIterator<Item = Setting>) -> Self {
        self.of_kind(ReadErrorKind::Ambiguous).mended_by(settings)
    }

    pub(super) fn with_remark(mut self, remark: impl Display) -> Self {
        self.error.cause += &format!(" ({remark})");
        self
    }

    /// The error at a line and a column that are already known, or at none.
    pub(super) fn placed(self, position: Option<(usize, usize)>) -> ReadError {
        ReadError { position, ..*self.error }
    }

    /// Finds the line and the column.
    pub(super) fn locate(self, passage: &Passage) -> ReadError {
        let offset = self.address.and_then(|address| passage.offset_of(address));
        self.placed(offset.map(|offset| passage.position(offset)))
    }

    /// Locates the fault, and keeps only the settings that get past it. `retry` reads the passage with other settings.
    pub(super) fn verified(
        self,
        passage: &Passage,
        given: Settings,
        retry: impl Fn(&Settings) -> Parsed<()>,
    ) -> ReadError {
        let offset = self.address.and_then(|address| passage.offset_of(address));
        let symbol = offset.and_then(|offset| passage.text[offset..].chars().next());
        let mut error = self.locate(passage);
        error.settings.retain(|&setting| {
            let mut settings = given;
            match setting {
                Setting::Notation(notation) => settings.notation = Some(notation),
                Setting::Base(base) => settings.base = Some(base),
                Setting::Size(size) => settings.size = Some(size),
                Setting::AnySize => settings.size = given.size.or(Some(Board::MAX_SIZE)),
                Setting::Symbols => settings.empty.add(symbol),
            }
            // The text may have another fault further on, or need a second setting.
            retry(&settings).err().map(|next| next.locate(passage)).is_none_or(|next| {
                next.position > error.position || next.kind == ReadErrorKind::Ambiguous && next.cause != error.cause
            })
        });
        error
    }
}

impl From<BoardError> for Fault {
    fn from(error: BoardError) -> Self {
        let kind = match error {
            BoardError::TooLarge(_) => ReadErrorKind::TooLarge,
            BoardError::OffBoard { .. } => ReadErrorKind::OffBoard,
            BoardError::QueenOnBlocked(_) => ReadErrorKind::Malformed,
        };
        Self::new(kind, error)
    }
}
