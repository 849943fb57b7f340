//! Which characters stand for which cells of a grid.

use super::error::{Parsed, ReadError};
use super::settings::Symbols;

/// What a cell of a grid holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    Queen,
    Empty,
    Blocked,
}

/// The usual symbols, and those that the caller gave, which win over them.
#[derive(Clone)]
pub(super) struct Alphabet {
    ascii: [Option<Cell>; 128],
    /// For each byte, whether it is a whole character for which [`Self::is_symbol`] holds.
    symbol_bytes: [bool; 256],
    given: Vec<(char, Cell)>,
    /// Whether a digit was given, so that a word of digits may be cells.
    pub(super) has_digits: bool,
}

impl Alphabet {
    pub(super) fn new([queen, empty, blocked]: [Symbols; 3]) -> Self {
        let mut given = Vec::new();
        for (symbols, cell) in [(queen, Cell::Queen), (empty, Cell::Empty), (blocked, Cell::Blocked)] {
            given.extend(symbols.as_slice().iter().map(|&symbol| (symbol, cell)));
        }
        let ascii = std::array::from_fn(|code| meaning(&given, char::from(code as u8)));
        let has_digits = given.iter().any(|(symbol, _)| symbol.is_ascii_digit());
        let alphabet = Self { ascii, symbol_bytes: [false; 256], given, has_digits };
        let symbol_bytes = std::array::from_fn(|byte| byte < 128 && alphabet.is_symbol(char::from(byte as u8)));
        Self { symbol_bytes, ..alphabet }
    }

    pub(super) fn require_one_meaning_each(&self) -> Parsed<()> {
        let Some((symbol, _)) = self.given.iter().find(|&&(symbol, cell)| self.cell(symbol) != Some(cell)) else {
            return Ok(());
        };
        Err(ReadError::ambiguous(format_args!("the symbol {symbol:?} is given two meanings: keep one of them"), []))
    }

    #[inline]
    pub(super) fn cell(&self, symbol: char) -> Option<Cell> {
        self.ascii.get(symbol as usize).copied().unwrap_or_else(|| meaning(&self.given, symbol))
    }

    pub(super) fn is_usual(&self) -> bool {
        self.given.is_empty()
    }

    pub(super) fn is_given(&self, symbol: char) -> bool {
        self.given.iter().any(|&(given, _)| given == symbol)
    }

    /// Whether the text is all ASCII symbols.
    pub(super) fn has_only_symbols(&self, text: &str) -> bool {
        text.bytes().all(|byte| self.symbol_bytes[usize::from(byte)])
    }

    /// Whether the character is a cell, and cannot be part of a number.
    #[inline]
    pub(super) fn is_symbol(&self, symbol: char) -> bool {
        if symbol.is_ascii_digit() { self.is_given(symbol) } else { self.cell(symbol).is_some() }
    }
}

/// U+FFFD is a byte that was not UTF-8, such as the `·` of Windows-1252.
fn meaning(given: &[(char, Cell)], symbol: char) -> Option<Cell> {
    given.iter().find(|&&(given, _)| given == symbol).map(|&(_, cell)| cell).or(match symbol {
        'Q' | 'q' | '♛' | '♕' | '👑' | '1' => Some(Cell::Queen),
        '#' => Some(Cell::Blocked),
        '.' | '_' | '-' | '0' | '·' | '•' | '∙' | '⋅' | '–' | '—' | '□' | '⬜' | '⬛' | '\u{fffd}' => {
            Some(Cell::Empty)
        }
        _ => None,
    })
}
