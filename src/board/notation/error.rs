//! Why a text is not a board, and where.

use std::fmt::{self, Display};

use super::settings::{Base, Notation};
use crate::board::BoardError;

/// The kinds of [`ReadError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// The input could not be read.
    Io(std::io::ErrorKind),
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
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ReadError(Box<Details>);

/// These are boxed, so that a result which holds no error is small and quick to return.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ReadErrorKind,
    position: Option<(usize, usize)>,
    cause: String,
    settings: Vec<Setting>,
}

impl ReadError {
    /// The kind of fault.
    pub fn kind(&self) -> ReadErrorKind {
        self.0.kind
    }

    /// The line and the column of the fault, both from 1, if it lies in one place.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.0.position
    }

    /// What is wrong, without the place or the settings.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// The settings that get past it. Each is an alternative to the others.
    pub fn settings(&self) -> &[Setting] {
        &self.0.settings
    }

    pub(super) fn new(kind: ReadErrorKind, cause: impl Display) -> Self {
        Self(Box::new(Details { kind, position: None, cause: cause.to_string(), settings: Vec::new() }))
    }

    /// A text with several readings, and the settings that choose between them.
    pub(super) fn ambiguous(cause: impl Display, settings: impl IntoIterator<Item = Setting>) -> Self {
        Self::new(ReadErrorKind::Ambiguous, cause).mended_by(settings)
    }

    pub(super) fn at(self, place: Place) -> Self {
        Self(Box::new(Details { position: Some((place.line as usize, place.column as usize)), ..*self.0 }))
    }

    pub(super) fn of_kind(self, kind: ReadErrorKind) -> Self {
        Self(Box::new(Details { kind, ..*self.0 }))
    }

    /// Names these settings, in place of any others.
    pub(super) fn mended_by(self, settings: impl IntoIterator<Item = Setting>) -> Self {
        Self(Box::new(Details { settings: settings.into_iter().collect(), ..*self.0 }))
    }
}

impl Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.position.map_or(Ok(()), |(line, column)| write!(formatter, "line {line}, column {column}: "))?;
        formatter.write_str(&self.0.cause)?;
        let mut link = if self.0.cause.contains(": ") { ", or add" } else { ": add" };
        for setting in &self.0.settings {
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

pub(super) type Parsed<T> = Result<T, ReadError>;

/// A line and a column, both from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub(super) line: u32,
    pub(super) column: u32,
}

impl Place {
    pub(super) fn further(self, characters: usize) -> Self {
        Self { column: self.column.saturating_add(characters as u32), ..self }
    }

    pub(super) fn fault(self, cause: impl Display) -> ReadError {
        ReadError::new(ReadErrorKind::Malformed, cause).at(self)
    }

    /// A fault here, unless the condition `holds`.
    pub(super) fn require(self, holds: bool, cause: impl Display) -> Parsed<()> {
        if holds { Ok(()) } else { Err(self.fault(cause)) }
    }

    /// A fault whose cause goes on from the quoted `part`.
    pub(super) fn quoting(self, part: &str, cause: impl Display) -> ReadError {
        let cut = if part.chars().nth(24).is_some() { "…" } else { "" };
        self.fault(format_args!("`{:.24}{cut}` {cause}", part.replace(char::is_control, " ")))
    }
}

/// Refuses an amount that is past a limit, which is a number and its unit.
pub(super) fn require_within(amount: usize, (most, unit): (usize, &str)) -> Parsed<()> {
    let cause = format_args!("the input is too large: at most {most} {unit}");
    if amount <= most { Ok(()) } else { Err(ReadError::new(ReadErrorKind::TooLarge, cause)) }
}

impl From<BoardError> for ReadError {
    fn from(error: BoardError) -> Self {
        let kind = if let BoardError::TooLarge(_) = error { ReadErrorKind::TooLarge } else { ReadErrorKind::Malformed };
        Self::new(kind, error)
    }
}
