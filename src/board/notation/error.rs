//! Why a text is not a board, and where.

use std::fmt::{self, Display};

use crate::board::BoardError;

/// Why a text is not a board: the place, the cause and the remedy.
///
/// The remedies name the flags of the `queens` program. [`Reader`](super::Reader) has a method for each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    position: Option<(usize, usize)>,
    message: String,
}

impl ReadError {
    pub(super) fn new(message: impl Display) -> Self {
        Self { position: None, message: message.to_string() }
    }

    /// The line and the column of the fault, both from 1, if it lies in one place.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.position
    }
}

impl Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((line, column)) = self.position {
            write!(formatter, "line {line}, column {column}: ")?;
        }
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for ReadError {}

pub(super) type Parsed<T> = Result<T, Fault>;

/// A [`ReadError`] whose place is still the address of a slice, so that no parser has to count lines.
#[derive(Debug)]
pub(super) struct Fault {
    address: Option<usize>,
    message: String,
}

impl Fault {
    /// A fault of the text as a whole.
    pub(super) fn new(message: impl Display) -> Self {
        Self { address: None, message: message.to_string() }
    }

    /// A fault at `part`, a slice of the text that is being parsed.
    pub(super) fn at(part: &str, message: impl Display) -> Self {
        Self { address: Some(part.as_ptr().addr()), message: message.to_string() }
    }

    /// A fault whose message goes on from the quoted `part`.
    pub(super) fn quoting(part: &str, message: impl Display) -> Self {
        const LONGEST: usize = 24;
        let escaped =
            |symbol: char| if "'\"\\".contains(symbol) { symbol.into() } else { symbol.escape_debug().to_string() };
        let quoted: String = part.chars().take(LONGEST).map(escaped).collect();
        let cut = if part.chars().nth(LONGEST).is_some() { "…" } else { "" };
        Self::at(part, format_args!("`{quoted}{cut}` {message}"))
    }

    /// Finds the line and column. `parsed` is `original` with some of its bytes blanked.
    pub(super) fn locate(self, parsed: &str, original: &str) -> ReadError {
        let before = self.address.and_then(|address| original.get(..address.checked_sub(parsed.as_ptr().addr())?));
        let position = before.map(|before| {
            let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
            let line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
            (breaks + 1, line.trim_start_matches('\u{feff}').chars().count() + 1)
        });
        ReadError { position, message: self.message }
    }
}

impl From<BoardError> for Fault {
    fn from(error: BoardError) -> Self {
        Self::new(error)
    }
}
