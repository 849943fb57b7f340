//! Says what kind of entry a word is, from its own characters.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::tokens::is_digits;
use crate::board::notation::alphabet::{Alphabet, Cell};
use crate::board::notation::entry::Kind;
use crate::board::notation::fen::QUEENS;
use crate::board::square::file_and_rank;

/// What a word holds.
pub(super) enum Reading<'a> {
    /// One entry, with its number or its symbol.
    Entry(Kind, u32),
    Fen(Cow<'a, str>),
    /// Entries with slashes between them: `0/1`, `.Q../...Q`.
    Slashed,
    /// Squares without spaces: `b4d3a2c1`.
    Squares,
}

pub(super) struct Words<'a> {
    pub(super) alphabet: &'a Alphabet,
    pub(super) size: Option<usize>,
}

impl Words<'_> {
    pub(super) fn read<'a>(&self, word: &'a str) -> Reading<'a> {
        let (kind, value) = self.entry(word);
        if !kind.has(Kind::WORD | Kind::STRAY) || !word.bytes().any(|byte| byte == b'/' || byte.is_ascii_digit()) {
            return Reading::Entry(kind, value);
        }
        let is_entry = |part| !self.entry(part).0.has(Kind::WORD);
        if let Some(fen) = self.fen_in(word).filter(|_| !self.is_grid(word)) {
            return Reading::Fen(fen);
        }
        match word.split('/').count() {
            2.. if self.is_grid(word) => Reading::Slashed,
            // Three numbers with slashes are a date.
            3 if word.split('/').all(is_digits) => Reading::Entry(Kind::WORD, 0),
            2.. if word.split('/').all(is_entry) && !word.starts_with("#N") => Reading::Slashed,
            1 if joined_squares(word).count() > 3 && joined_squares(word).all(|it| file_and_rank(it).is_some()) => {
                Reading::Squares
            }
            _ => Reading::Entry(kind, value),
        }
    }

    /// The kind of a word that is one entry, and its number or its symbol.
    pub(super) fn entry(&self, word: &str) -> (Kind, u32) {
        let mut symbols = word.chars();
        let Some(first) = symbols.next() else { return (Kind::WORD, 0) };
        let is_single = symbols.as_str().is_empty();
        if word.chars().all(|symbol| self.alphabet.is_symbol(symbol)) {
            let is_line = symbols.all(|symbol| symbol == first) && self.is_ruled_with(first, word);
            return match first {
                '.' | '_' if is_single && self.alphabet.cell(first) == Some(Cell::Empty) => (Kind::DOT, first.into()),
                _ if is_single => (Kind::SYMBOL, first.into()),
                _ => (if is_line { Kind::RULE } else { Kind::CELLS }, 0),
            };
        }
        if let Some(number) = matches!(first, '0'..='9' | '-').then(|| number(word)).flatten() {
            return number;
        }
        match word {
            "True" | "true" | "TRUE" => (Kind::SYMBOL, '1'.into()),
            "False" | "false" | "FALSE" => (Kind::SYMBOL, '0'.into()),
            _ if NOTHING.contains(&word) => (Kind::VACANT, 0),
            _ if has_only_failed_values(word) => (Kind::STRAY, 0),
            // This letter is the unit of a time.
            "s" => (Kind::WORD, 0),
            _ if is_single => (Kind::ODD, first.into()),
            _ => (self.kind_of_text(word), 0),
        }
    }

    /// Whether a run of this character may be a ruled line. Four dots or more are always an empty row.
    fn is_ruled_with(&self, symbol: char, word: &str) -> bool {
        !symbol.is_alphanumeric() && self.alphabet.cell(symbol) != Some(Cell::Queen) && !word.starts_with("....")
    }

    fn kind_of_text(&self, word: &str) -> Kind {
        if let Some((file, _)) = file_and_rank(word) {
            const TWO_LETTERS: usize = 26 * 27;
            return if file < self.size.unwrap_or(0).max(TWO_LETTERS) { Kind::SQUARE } else { Kind::NAME };
        }
        let is_list = word.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'_' | b'.'));
        // No grid has both zeros and dots for its empty cells.
        let is_cells = word.chars().all(|symbol| self.alphabet.cell(symbol).is_some())
            && !(word.contains('0') && word.contains(['.', '_', '-']) || word.contains("-1"));
        match word.chars().next() {
            _ if is_cells => Kind::CELLS,
            _ if is_list && word.len() <= 9 => Kind::DIGITS,
            _ if is_measure(word) => Kind::WORD,
            _ if word.trim_start_matches('-').starts_with(|it: char| it.is_ascii_digit()) => Kind::STRAY,
            Some('#') if word.contains(char::is_uppercase) && !word.contains('Q') => Kind::STRAY,
            Some(first) if word.chars().all(|it| it == first) && self.is_ruled_with(first, word) => Kind::RULE,
            _ if self.is_cells_with_other_symbols(word) => Kind::CELLS,
            _ => Kind::WORD,
        }
    }

    /// Whether the word is as `*Q**`, `OXOO` or `Q.X.`. No word of a language is so made.
    fn is_cells_with_other_symbols(&self, word: &str) -> bool {
        let mut others = word.chars().filter(|&symbol| !self.alphabet.is_symbol(symbol));
        let first = others.next();
        let length = word.chars().count();
        let fills = |symbol| word.chars().filter(|&other| other == symbol).count() + 1 >= length;
        length > 3
            && (others.all(|symbol| Some(symbol) == first) || word.chars().take(2).any(fills))
            && !word.contains('/')
    }

    /// Whether the word is rows of cells with slashes between. `Q1/1Q` is not, since a `1` is then an empty square.
    fn is_grid(&self, word: &str) -> bool {
        let size = word.split('/').count();
        let is_row = |row: &str| row.chars().count() == size && row.chars().all(|it| self.alphabet.cell(it).is_some());
        word.split('/').all(is_row) && !(word.contains('1') && word.contains(QUEENS))
    }

    /// The ranks of a position, which may stand in an address.
    fn fen_in<'a>(&self, word: &'a str) -> Option<Cow<'a, str>> {
        let is_rank = |rank: &str| !rank.is_empty() && rank.chars().all(is_piece);
        let size = word.split_terminator('/').count();
        if word.contains('/') && word.split_terminator('/').all(is_rank) {
            // `2/2` is a pair, unless the board has two rows.
            let is_empty_board =
                word.split_terminator('/').all(|rank| rank.parse() == Ok(size)) && (size != 2 || self.size == Some(2));
            return (size > 3 || is_empty_board || word.contains(QUEENS)).then_some(word.into());
        }
        let address = percent_decode_str(word).decode_utf8_lossy();
        let mut paths = address.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '/');
        paths.find_map(|path| {
            let mut ranks: Vec<&str> = path.rsplit('/').take_while(|rank| is_rank(rank)).collect();
            ranks.reverse();
            (ranks.len() > 3 && word.contains("://")).then(|| ranks.join("/").into())
        })
    }
}

/// Whether a line is one word of ASCII cells with a queen among them.
pub(super) fn is_plain_row(line: &str, alphabet: &Alphabet) -> bool {
    line.len() > 1 && alphabet.is_usual() && alphabet.has_only_symbols(line) && line.bytes().any(|byte| byte == b'Q')
}

/// What languages print for no value, and for a value that has gone wrong.
const NOTHING: [&str; 6] = ["None", "none", "NONE", "null", "NULL", "nil"];
const FAILURES: [&str; 6] = ["nan", "NaN", "NA", "inf", "undefined", "…"];

/// Whether the word is made of such values and of digits, as a spoilt `2413` or `b4` is.
fn has_only_failed_values(mut word: &str) -> bool {
    let length = word.len();
    while let Some(rest) = NOTHING.iter().chain(&FAILURES).find_map(|value| word.strip_prefix(value)) {
        word = rest;
    }
    // `NA4` is a square.
    word.len() < length && (word.is_empty() || length - word.len() > 3 && is_digits(word))
}

fn is_piece(symbol: char) -> bool {
    symbol.is_ascii_digit() || QUEENS.contains(&symbol) || "pnbrkPNBRK".contains(symbol)
}

/// A whole number in any spelling, or another number. Ten digits or more are too many for a column.
fn number(word: &str) -> Option<(Kind, u32)> {
    let value: f64 = word.parse().ok().filter(|_| word.len() < 10 || !is_digits(word))?;
    Some(match value {
        -1.0 => (Kind::VACANT, 0),
        0.0..1e9 if value.fract() == 0.0 && !word.starts_with('-') => (Kind::NUMBER, value as u32),
        _ if value.fract() > 0.0 => (Kind::DECIMAL, 0),
        _ => (Kind::STRAY, 0),
    })
}

/// Whether the word starts with a number as prose does: `12ms`, `3rd`, `8x8`, `8-Queens`, `2026-03-14`, `10:00:00`.
pub(super) fn is_measure(word: &str) -> bool {
    const UNITS: [&str; 13] = ["s", "ms", "us", "µs", "ns", "sec", "%", "st", "nd", "rd", "th", "queens", "Queens"];
    let (number, rest) = word.split_at(word.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(word.len()));
    let rest = rest.trim_end_matches(['.', '!']);
    let mut fields = word.split(['-', '/', '.']).map(str::len);
    let is_date =
        matches!([(); 4].map(|()| fields.next()), [Some(4), Some(2), Some(2..), _] | [Some(2), Some(2), Some(4), None]);
    let is_side = rest.strip_prefix(['x', 'X', '×']) == Some(number);
    let is_compound = rest.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    !number.is_empty() && (UNITS.contains(&rest) || is_date || is_side || is_compound || word.contains(':'))
}

/// Cuts a word after each run of digits.
pub(super) fn joined_squares(mut word: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let rank = word.trim_start_matches(|it: char| !it.is_ascii_digit());
        let square;
        (square, word) = word.split_at(word.len() - rank.trim_start_matches(|it: char| it.is_ascii_digit()).len());
        Some(square).filter(|square| !square.is_empty())
    })
}
