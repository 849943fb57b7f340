//! What a reader can be told about a text, and the limits of what it reads.

use std::str::FromStr;

use crate::names::names;

/// The longest text of one board.
pub(super) const MAX_BYTES: usize = 1 << 30;

/// The most queens and blocked squares that a grid or a CSPLib instance may hold. A short text can ask for far more.
pub(super) const MAX_MARKED: usize = 10_000_000;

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

names!(Notation, "a notation", {
    List => "list",
    Grid => "grid",
    Pairs => "pairs",
    Squares => "squares",
    Fen => "fen",
    Index => "index",
    Param => "param",
});

/// The number of the first row and column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    /// Rows and columns run from 0 to n − 1
    Zero,
    /// Rows and columns run from 1 to n
    One,
}

impl Base {
    pub(super) fn first(self) -> u64 {
        u64::from(self == Self::One)
    }
}

names!(Base, "a base", { Zero => "0", One => "1" });

/// Up to 16 characters that stand for one kind of square in a grid. Parse it from a string of them, such as `"xX"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symbols {
    characters: [char; Self::MAX],
    count: usize,
}

impl Symbols {
    const MAX: usize = 16;

    /// Adds a character, if there is one and there is room.
    pub(super) fn add(&mut self, character: Option<char>) {
        *self = self.as_slice().iter().copied().chain(character).collect::<String>().parse().unwrap_or(*self);
    }

    pub(super) fn as_slice(&self) -> &[char] {
        &self.characters[..self.count]
    }
}

/// A string with more characters than [`Symbols`] holds.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a kind of square has at most {} symbols", Symbols::MAX)]
#[non_exhaustive]
pub struct TooManySymbols;

impl FromStr for Symbols {
    type Err = TooManySymbols;

    fn from_str(text: &str) -> Result<Self, TooManySymbols> {
        let mut symbols = Self::default();
        // A variation selector only says how the character before it is drawn.
        for character in text.chars().filter(|character| !matches!(character, '\u{fe0e}' | '\u{fe0f}')) {
            *symbols.characters.get_mut(symbols.count).ok_or(TooManySymbols)? = character;
            symbols.count += 1;
        }
        Ok(symbols)
    }
}

/// What a cell of a grid holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Queen,
    Empty,
    Blocked,
    /// Nothing between two delimiters.
    Blank,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Settings {
    pub(super) notation: Option<Notation>,
    pub(super) base: Option<Base>,
    pub(super) size: Option<usize>,
    pub(super) queen: Symbols,
    pub(super) empty: Symbols,
    pub(super) blocked: Symbols,
    /// Whether the caller takes only one board.
    pub(super) wants_one: bool,
}

impl Settings {
    pub(super) fn has_symbols(&self) -> bool {
        self.queen.count + self.empty.count + self.blocked.count > 0
    }

    /// Every meaning that the user gave to a character.
    pub(super) fn meanings(&self, symbol: char) -> impl Iterator<Item = Cell> {
        [(&self.queen, Cell::Queen), (&self.empty, Cell::Empty), (&self.blocked, Cell::Blocked)]
            .into_iter()
            .filter_map(move |(symbols, cell)| symbols.as_slice().contains(&symbol).then_some(cell))
    }

    pub(super) fn is_given_symbol(&self, symbol: char) -> bool {
        self.has_symbols() && self.meanings(symbol).next().is_some()
    }

    /// The cell that a character stands for. U+FFFD is a byte that was not UTF-8, such as the `·` of Windows-1252.
    pub(super) fn cell(&self, symbol: char) -> Option<Cell> {
        match symbol {
            _ if self.is_given_symbol(symbol) => self.meanings(symbol).next(),
            'Q' | 'q' | '♛' | '♕' | '👑' | '1' => Some(Cell::Queen),
            '#' => Some(Cell::Blocked),
            '.' | '_' | '-' | '0' => Some(Cell::Empty),
            _ => "·•∙⋅–—□⬜⬛\u{fffd}".contains(symbol).then_some(Cell::Empty),
        }
    }
}
