//! Reads a board from text.

use std::str::FromStr;

use super::Notation;
use crate::Board;

/// The number of the first row and column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Base {
    /// Rows and columns run from 0 to n − 1
    #[cfg_attr(feature = "cli", value(name = "0"))]
    Zero,
    /// Rows and columns run from 1 to n
    #[cfg_attr(feature = "cli", value(name = "1"))]
    One,
}

/// Why a text is not a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ReadError(String);

/// Reads boards.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reader {
    pub(crate) notation: Option<Notation>,
    pub(crate) base: Option<Base>,
    pub(crate) size: Option<usize>,
}

impl Reader {
    /// Reads a board.
    pub fn read(&self, text: &str) -> Result<Board, ReadError> {
        let column = |word: &str| if word == "_" { Ok(None) } else { word.parse().map(Some) };
        let columns: Result<Vec<Option<usize>>, _> = text.split_whitespace().map(column).collect();
        let columns = columns.map_err(|error| ReadError(error.to_string()))?;
        Board::from_columns(columns).map_err(|error| ReadError(error.to_string()))
    }
}

impl FromStr for Board {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Reader::default().read(text)
    }
}
