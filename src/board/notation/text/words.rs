//! What a run of characters between spaces and punctuation can stand for.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use crate::board::notation::settings::{Cell, Settings};

pub(crate) const QUEENS: [char; 5] = ['Q', 'q', '♛', '♕', '👑'];

/// The value of `3`, or of `3.`, `3.0` or `3.000e+00` from an array of floats; `u64::MAX` if it is larger.
pub(crate) fn whole_number(word: &str) -> Option<u64> {
    let mut number = 0_u64;
    for (length, byte) in word.bytes().enumerate() {
        if !byte.is_ascii_digit() {
            return if length == 0 { None } else { whole_float(word, length, number) };
        }
        number = number.saturating_mul(10).saturating_add((byte - b'0').into());
    }
    (!word.is_empty()).then_some(number)
}

fn whole_float(word: &str, digits: usize, units: u64) -> Option<u64> {
    if word[digits..].strip_prefix('.').is_some_and(|fraction| fraction.bytes().all(|byte| byte == b'0')) {
        return Some(units);
    }
    // An exponent is taken only from a float that is small enough to be exact.
    let float: f64 = word.parse().ok().filter(|_| word.contains('+'))?;
    (float.fract() == 0.0 && float < 1e15).then_some(float as u64)
}

pub(crate) fn is_any_of(word: &str, names: &[&str]) -> bool {
    names.iter().any(|name| word.eq_ignore_ascii_case(name))
}

/// Whether the word is one of the ways to write that there is no queen.
pub(super) fn is_vacant(word: &str) -> bool {
    word.strip_prefix(['-', '−', '–', '\u{fffd}']).and_then(whole_number) == Some(1)
        || is_any_of(word, &["_", ".", "none", "null", "nil", "nan", "na"])
}

/// The cell that a whole word stands for: `True`, `None`, `1.0`.
fn whole_cell(word: &str, settings: &Settings) -> Option<Cell> {
    if word.len() < 2 {
        None
    } else if matches!(word.as_bytes()[..2], [b'0' | b'1', b'.' | b'e' | b'E']) {
        whole_number(word).and_then(|number| settings.cell(char::from_digit(number.try_into().ok()?, 2)?))
    } else if word.eq_ignore_ascii_case("true") {
        Some(Cell::Queen)
    } else {
        is_any_of(word, &["false", "none", "null", "nil", "nan", "na"]).then_some(Cell::Empty)
    }
}

/// The cells of a word. An `Err` is a character that is no cell.
pub(crate) fn cells<'a>(word: &'a str, settings: &Settings) -> impl Iterator<Item = Result<Cell, &'a str>> {
    let whole = whole_cell(word, settings);
    let symbols = if whole.is_some() { "" } else { word }.char_indices();
    let symbols = symbols.map(|(start, symbol)| settings.cell(symbol).ok_or(&word[start..start + symbol.len_utf8()]));
    whole.map(Ok).into_iter().chain(symbols)
}

pub(super) fn is_cells(word: &str, settings: &Settings) -> bool {
    cells(word, settings).all(|cell| cell.is_ok())
}

/// The file and the rank of `b4`, `B4`, `Qb4` or `♛b4`.
pub(crate) fn square_name(word: &str) -> Option<(&str, &str)> {
    // A sentence's full stop is no part of the name, but the dots of a grid's row make it none.
    let word = word.strip_suffix('.').unwrap_or(word);
    let without_piece =
        word.strip_prefix(['Q', '♛', '♕']).filter(|rest| rest.starts_with(|file: char| file.is_ascii_lowercase()));
    let name = without_piece.unwrap_or(word);
    let (file, rank) = name.split_at(name.find(|symbol: char| !symbol.is_ascii_alphabetic())?);
    // `Q000` is a row of a grid.
    let is_rank = is_digits(rank) && !(rank.starts_with('0') && file.eq_ignore_ascii_case("q"));
    (!file.is_empty() && is_rank).then_some((file, rank))
}

pub(crate) fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// The ranks of the FEN position that the word is, or that it holds if it is an address.
pub(crate) fn position(word: &str) -> Option<Cow<'_, str>> {
    const FIELD_ENDS: [char; 7] = ['=', '_', '+', '&', '?', '#', ' '];
    if !word.contains("://") {
        // Board editors join the later fields with `_` or `+`.
        let ranks = word.split_once("_w").or(word.split_once("_b")).or(word.split_once('+'));
        return Some(ranks.map_or(word, |(ranks, _)| ranks)).filter(|ranks| is_position(ranks)).map(Cow::from);
    }
    percent_decode_str(word).decode_utf8_lossy().split(FIELD_ENDS).find_map(|field| {
        // The ranks are the end of the field, and whatever precedes them is the rest of the address.
        let length: usize = field.rsplit('/').take_while(|rank| is_rank(rank)).map(|rank| rank.len() + 1).sum();
        let ranks = field[field.len() - length.saturating_sub(1)..].trim_start_matches('/');
        (ranks.split('/').count() > 3 && has_queen_or_is_empty(ranks)).then(|| ranks.to_owned().into())
    })
}

fn is_rank(rank: &str) -> bool {
    !rank.starts_with('0') && rank.chars().all(|symbol| symbol.is_ascii_digit() || "KQRBNPkqrbnp♛♕".contains(symbol))
}

fn has_queen_or_is_empty(ranks: &str) -> bool {
    let count = ranks.split_terminator('/').count();
    ranks.contains(QUEENS) || ranks.split_terminator('/').all(|rank| rank.parse() == Ok(count))
}

fn is_position(word: &str) -> bool {
    let ranks = || word.split_terminator('/');
    let count = ranks().count();
    // `.Q./…` and `1000/0010/…` are the rows of a grid.
    if !word.contains('/') || word.contains(['.', '_', '-', '#']) || word.starts_with('/') {
        return false;
    }
    if ranks().all(|rank| rank.len() == count && rank.bytes().all(|byte| b"01".contains(&byte))) && count > 1 {
        return false;
    }
    match ranks().filter(|rank| !is_rank(rank)).count() {
        // A date has three parts at most.
        0 => count > 3 || has_queen_or_is_empty(word),
        // A position with a slip in it must be refused, and not skipped as a word.
        1 => count > 3 && word.contains(QUEENS) && word.contains(|symbol| matches!(symbol, '2'..='9')),
        _ => false,
    }
}

/// Whether the word is prose, as opposed to a slip in a board such as `x` or `.Qx.`.
pub(super) fn is_prose(word: &str) -> bool {
    let is_worded = |part: &str| {
        let mut letters = part.chars().filter(|symbol| symbol.is_alphabetic() && !matches!(symbol, 'Q' | 'q'));
        letters.next().is_some_and(|first| !first.is_ascii() || letters.any(|letter| letter != first))
    };
    let is_dimensions = word.split_once(['x', 'X', '×']).is_some_and(|(rows, rest)| rows == rest && is_digits(rows));
    // Joining the columns of a list with a hole in it gives `24None3`.
    let is_glued = |hole| word.split(hole).all(|part| part.is_empty() || is_digits(part));
    if ["None", "nan", "null", "undefined"].into_iter().any(is_glued) {
        return false;
    }
    is_dimensions || is_date(word) || word.split(|symbol: char| !symbol.is_alphanumeric()).any(is_worded)
}

/// Whether the word is written as `2026-03-14` or `12/25/2026` is.
fn is_date(word: &str) -> bool {
    let parts: Vec<&str> = word.split(['-', '/']).take(4).collect();
    let is_year = |part: &str| part.len() == 4 && part.starts_with(['1', '2']) && is_digits(part);
    matches!(parts[..], [first, month, last]
        if month.len() <= 2 && is_digits(month) && (is_year(first) || is_year(last)))
}

/// Whether the word is what a spreadsheet shows in a cell that it cannot work out: `#REF!`, `#DIV/0!`, `#N/A`.
pub(super) fn is_error_value(word: &str) -> bool {
    let is_shouted =
        word.ends_with(['!', '?']) && word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    word.starts_with('#') && (is_shouted || ["#N/A", "#NV", "#N/D", "#GETTING_DATA"].contains(&word))
}

/// Whether the character draws a frame, and is no cell.
pub(super) fn is_frame(symbol: char) -> bool {
    matches!(symbol, '+' | '=' | '*' | '~' | ':' | '‾' | '¯' | '\u{2500}'..='\u{257f}')
        && !matches!(symbol, '│' | '┃' | '║')
}
