//! What a reader can be told about a text, and the limits of what it reads.

use std::str::FromStr;

use crate::names::names;

/// The longest text of one board.
pub(super) const MAX_BYTES: usize = 1 << 30;

/// The most rows of a grid, read or printed.
pub(super) const MAX_GRID_SIZE: usize = 10_000;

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

names!(Base, "a base", { Zero => "0", One => "1" });

/// Up to 16 characters that stand for one kind of square in a grid. Parse it from a string of them, such as `"xX"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symbols {
    characters: [char; Self::MAX],
    count: usize,
}

impl Symbols {
    const MAX: usize = 16;

    fn iter(&self) -> impl Iterator<Item = char> {
        self.characters[..self.count].iter().copied()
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
}

/// What the caller has said about a text.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Settings {
    pub(super) notation: Option<Notation>,
    pub(super) base: Option<Base>,
    pub(super) size: Option<usize>,
    /// The symbols that were given for each [`Cell`].
    pub(super) symbols: [Symbols; 3],
    /// Whether the caller takes only one board.
    pub(super) wants_one: bool,
}

impl Settings {
    #[inline]
    pub(super) fn has_usual_symbols(&self) -> bool {
        self.symbols.iter().all(|symbols| symbols.count == 0)
    }

    #[inline]
    pub(super) fn given(&self, symbol: char) -> Option<Cell> {
        if self.has_usual_symbols() {
            return None;
        }
        let index = self.symbols.iter().position(|symbols| symbols.iter().any(|given| given == symbol))?;
        Some([Cell::Queen, Cell::Empty, Cell::Blocked][index])
    }

    /// A symbol that was given for two kinds of cell.
    pub(super) fn given_twice(&self) -> Option<char> {
        let is_twice = |&symbol: &char| self.symbols.iter().filter(|it| it.iter().any(|it| it == symbol)).count() > 1;
        self.symbols.iter().flat_map(Symbols::iter).find(is_twice)
    }

    /// What a symbol means. U+FFFD is a byte that was not UTF-8, such as the `·` of Windows-1252.
    #[inline]
    pub(super) fn cell(&self, symbol: char) -> Option<Cell> {
        self.given(symbol).or(match symbol {
            'Q' | 'q' | '♛' | '♕' | '👑' | '1' => Some(Cell::Queen),
            '#' => Some(Cell::Blocked),
            '.' | '_' | '-' | '0' | '\u{fffd}' => Some(Cell::Empty),
            '·' | '•' | '∙' | '⋅' | '–' | '—' | '□' | '⬜' | '⬛' => Some(Cell::Empty),
            _ => None,
        })
    }
}
