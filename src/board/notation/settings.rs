//! What a reader can be told about a text, and the limits of what it reads.

use crate::names::names;

pub(super) const MAX_BYTES: (usize, &str) = (1 << 30, "bytes (1 GiB) may be the text of one board");
pub(super) const MAX_GRID_SIZE: usize = 10_000;

/// This limits grids and CSPLib's instances, where a short text can ask for far more.
pub(super) const MAX_MARKED: (usize, &str) = (10_000_000, "queens and blocked squares may stand in this notation");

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
    List => "list", Grid => "grid", Pairs => "pairs", Squares => "squares",
    Fen => "fen", Index => "index", Param => "param",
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
pub struct Symbols([Option<char>; 16]);

/// A string with more characters than [`Symbols`] holds.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a kind of square has at most 16 symbols")]
#[non_exhaustive]
pub struct TooManySymbols;

impl std::str::FromStr for Symbols {
    type Err = TooManySymbols;

    fn from_str(text: &str) -> Result<Self, TooManySymbols> {
        // A variation selector only says how the character before it is drawn.
        let mut characters = text.chars().filter(|character| !matches!(character, '\u{fe0e}' | '\u{fe0f}'));
        let symbols = Self(std::array::from_fn(|_| characters.next()));
        characters.next().map_or(Ok(symbols), |_| Err(TooManySymbols))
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
    pub(super) queen: Symbols,
    pub(super) empty: Symbols,
    pub(super) blocked: Symbols,
    /// Whether the caller takes only one board.
    pub(super) wants_one: bool,
}

impl Settings {
    pub(super) fn has_usual_symbols(&self) -> bool {
        self.queen.0[0].or(self.empty.0[0]).or(self.blocked.0[0]).is_none()
    }

    /// What the caller has said that a symbol means.
    #[inline]
    pub(super) fn given(&self, symbol: char) -> Option<Cell> {
        let all = [(&self.queen, Cell::Queen), (&self.empty, Cell::Empty), (&self.blocked, Cell::Blocked)];
        all.into_iter().find(|(it, _)| it.0[0].is_some() && it.0.contains(&Some(symbol))).map(|(_, cell)| cell)
    }

    /// What is wrong, if one symbol was given for two kinds of cell.
    pub(super) fn contradiction(&self) -> Option<String> {
        let taken = |symbols: Symbols, cell| symbols.0.into_iter().flatten().find(|&it| self.given(it) != Some(cell));
        let symbol = taken(self.empty, Cell::Empty).or(taken(self.blocked, Cell::Blocked))?;
        Some(format!("the symbol {symbol:?} is given two meanings: keep one of them"))
    }

    /// What a symbol means. U+FFFD is a byte that was not UTF-8, such as the `·` of Windows-1252.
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
