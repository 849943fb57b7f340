//! The notations in which boards are written down: a file for each, and what they share.

mod error;
mod fen;
mod grid;
mod index;
mod list;
mod named;
mod pairs;
mod param;
mod placed;
mod print;
mod reader;
mod recognise;
mod squares;
mod text;

use std::fmt;
use std::str::FromStr;

pub use self::error::ReadError;
pub use self::print::PrintError;
pub use self::reader::{Base, Reader};

/// The most queens and blocked squares that a grid or a CSPLib instance may hold. A short text can ask for far more.
const MAX_MARKED: usize = 10_000_000;

fn too_many_marked() -> error::Fault {
    error::Fault::new(format_args!("too many queens and blocked squares: this notation holds at most {MAX_MARKED}"))
}

/// A way to write a board down. Each example is the same board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// The column of each row's queen: `1 3 0 2`, with `_` for an empty row
    List,
    /// A line for each row: `.Q..`, with `#` for a blocked square
    Grid,
    /// Rows and columns: `(0, 1), (1, 3), (2, 0), (3, 2)`
    Pairs,
    /// Chess names: `b4 d3 a2 c1`
    Squares,
    /// A chess position: `1Q2/3Q/Q3/2Q1`
    Fen,
    /// Squares numbered row by row from 0: `1 7 8 14`
    Index,
    /// CSPLib's instances: `letting n = 4`, then `init`, `blocks` or `diags`; read only
    Param,
}

impl FromStr for Notation {
    type Err = crate::UnknownName;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        crate::names::parse(
            text,
            "a notation",
            &[Self::List, Self::Grid, Self::Pairs, Self::Squares, Self::Fen, Self::Index, Self::Param],
        )
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::List => "list",
            Self::Grid => "grid",
            Self::Pairs => "pairs",
            Self::Squares => "squares",
            Self::Fen => "fen",
            Self::Index => "index",
            Self::Param => "param",
        })
    }
}
