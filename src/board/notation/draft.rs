//! What every notation is given, and what it gives back.

use super::error::Fault;
use super::settings::{Base, Settings};
use crate::Board;

/// What is known about a passage before it is read.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) settings: &'a Settings,
    /// The size that the reader was given, or else the one that the text states.
    pub(super) size: Option<usize>,
    /// Whether a heading such as `x,y` puts the column of a pair before its row.
    pub(super) columns_first: bool,
    pub(super) earlier: Earlier,
}

impl Context<'_> {
    /// The base of pairs and indices.
    pub(super) fn base(&self) -> Base {
        self.settings.base.unwrap_or(Base::Zero)
    }
}

/// What the earlier boards of the same text have shown. It lets a bad board among good ones be read, and so be named.
#[derive(Clone, Copy, Default)]
pub(super) struct Earlier {
    pub(super) boards: u64,
    pub(super) size: Option<usize>,
    pub(super) list_base: Option<Base>,
}

/// How well a passage fits a notation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    None,
    /// Nothing speaks against the notation.
    Possible,
    /// The tokens are arranged as the notation arranges them.
    Layout,
    /// There are tokens that no other notation has.
    Tokens,
}

/// A board as its notation read it.
pub(super) struct Draft<'a> {
    pub(super) board: Board,
    /// The slice of the text at which it starts.
    pub(super) start: &'a str,
    pub(super) base: Option<Base>,
    /// Another reading that the writer may have meant.
    pub(super) doubt: Option<Fault>,
    /// How many of its rows start with `#` or are all dashes. Outside a grid, such lines are skipped.
    pub(super) aside_rows: usize,
}

impl<'a> Draft<'a> {
    pub(super) fn new(board: Board, start: &'a str, base: Option<Base>) -> Self {
        Self { board, start, base, doubt: None, aside_rows: 0 }
    }
}
