//! Says what a word is, from its own characters.

use percent_encoding::percent_decode_str;

use super::fen::QUEENS;
use super::row::Value;
use super::settings::Settings;
use crate::board::square::file_and_rank;

/// The files from `a` to `zz`. A word such as `utf8` is a square only on a board that is known to be wider.
pub(super) const NEAR_FILES: usize = 26 * 27;

/// What languages print for no value, and for a value that has gone wrong.
const NOTHING: [&str; 6] = ["None", "none", "NONE", "null", "NULL", "nil"];
const FAILURES: [&str; 6] = ["nan", "NaN", "NA", "inf", "undefined", "…"];

pub(super) enum Word {
    /// One entry, and its length.
    Entry(Value, usize),
    /// Cells without spaces: `.Q..`.
    Cells,
    /// Words with slashes between them, or squares without spaces: `0/1`, `.Q../...Q`, `b4d3a2c1`.
    Joined,
    Fen(String),
    Stray,
    Prose,
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the text may be a list without spaces, as `2413` and `_3_2` may, and `2.41` may not.
pub(super) fn is_short_list(text: &str) -> bool {
    let is_decimal = text.split_once('.').is_some_and(|(whole, fraction)| is_digits(whole) && is_digits(fraction));
    text.len() <= 9 && !is_decimal && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'_' | b'.'))
}

pub(super) fn read(word: &str, settings: &Settings) -> Word {
    let Some(first) = word.chars().next() else { return Word::Entry(Value::Blank, 0) };
    let is_cell = |symbol| settings.cell(symbol).is_some();
    // A digit is part of a number, unless it was given as a symbol.
    let is_symbol = |it: char| if it.is_ascii_digit() { settings.given(it).is_some() } else { is_cell(it) };
    let (is_single, is_run) = (word.len() == first.len_utf8(), word.chars().all(|symbol| symbol == first));
    // Four dots or more are always an empty row.
    if is_run && !is_single && !first.is_alphanumeric() && !QUEENS.contains(&first) && !word.starts_with("....") {
        return Word::Entry(Value::Rule(first), word.chars().count());
    } else if word.chars().all(is_symbol) {
        return Word::Cells;
    }
    let files = settings.size.unwrap_or(0).max(NEAR_FILES);
    if let Some((value, length)) = value(word).or_else(|| Some((square(word, files)?, 1))) {
        return Word::Entry(value, length);
    }
    let is_variable = word.split_once('_').is_some_and(|(_, index)| first.is_alphabetic() && is_digits(index));
    match word {
        _ if is_failure(word) || first == '#' && (word == "#N/A" || word.ends_with(['!', '?'])) => Word::Stray,
        _ if is_measure(word) || is_variable => Word::Prose,
        // In some scripts, one letter is a word.
        _ if is_single && (first.is_ascii() || !first.is_alphabetic()) => Word::Cells,
        _ if word.contains('/') => with_slashes(word, settings),
        _ if is_short_list(word) => Word::Stray,
        _ if word.chars().all(is_cell) && (is_digits(word) || word.parse::<f64>().is_err()) => Word::Cells,
        _ if word.trim_start_matches('-').starts_with(|it: char| it.is_ascii_digit()) => Word::Stray,
        _ if parts(word).count() > 3 && parts(word).all(|part| square(part, files).is_some()) => Word::Joined,
        _ if has_one_other_symbol(word, is_symbol) => Word::Cells,
        _ => Word::Prose,
    }
}

/// A whole number in any spelling, or a word for a cell, with its length as an entry has it.
fn value(word: &str) -> Option<(Value, usize)> {
    match word {
        _ if is_digits(word) => word.parse().ok().filter(|_| word.len() < 19).map(|it| (Value::Number(it), word.len())),
        "True" | "true" | "TRUE" => Some((Value::Cell('1'), 1)),
        "False" | "false" | "FALSE" => Some((Value::Cell('0'), 1)),
        _ if NOTHING.contains(&word) => Some((Value::Null, 1)),
        _ => {
            let number: f64 = word.starts_with(|it| matches!(it, '0'..='9' | '-')).then(|| word.parse().ok())??;
            (number.fract() == 0.0 && number.abs() < 1e15).then_some((Value::Number(number as i64), 0))
        }
    }
}

/// The square that a word names, if a board with so many files has it.
pub(super) fn square(word: &str, files: usize) -> Option<Value> {
    file_and_rank(word).filter(|&(file, _)| file < files).map(|(file, rank)| Value::Square(file as u32, rank))
}

/// Cuts a word at its slashes or, if it has none, after each run of digits.
pub(super) fn parts(word: &str) -> impl Iterator<Item = &str> {
    let has_slash = word.contains('/');
    let is_cut = move |one: &u8, next: &u8| if has_slash { *one == b'/' } else { one.is_ascii_digit() && *next > b'9' };
    let parts = word.as_bytes().chunk_by(move |one, next| !is_cut(one, next));
    parts.map(|part| str::from_utf8(part).expect("every cut follows ASCII").trim_end_matches('/'))
}

/// Whether the word is as `*Q**`, `OXOO` or `Q.X.`. No word of a language is so made.
fn has_one_other_symbol(word: &str, is_symbol: impl Fn(char) -> bool) -> bool {
    let mut others = word.chars().filter(|&symbol| !is_symbol(symbol));
    let (first, length) = (others.next(), word.chars().count());
    let fills = |symbol| word.chars().filter(|&other| other == symbol).count() + 1 >= length;
    length > 3 && (others.all(|symbol| Some(symbol) == first) || word.chars().take(2).any(fills))
}

fn with_slashes(word: &str, settings: &Settings) -> Word {
    let size = parts(word).count();
    let is_row = |row: &str| row.chars().count() == size && row.chars().all(|it| settings.cell(it).is_some());
    let is_piece = |symbol: char| symbol.is_ascii_digit() || QUEENS.contains(&symbol) || "pnbrkPNBRK".contains(symbol);
    let is_rank = |rank: &str| !rank.is_empty() && rank.chars().all(is_piece);
    // In `Q1/1Q`, a `1` is an empty square. `2/2` is a pair, unless the board has two rows.
    let is_grid = size > 1 && parts(word).all(is_row) && !(word.contains('1') && word.contains(QUEENS));
    let is_empty = parts(word).all(|rank| rank.parse() == Ok(size)) && (size != 2 || settings.size == Some(2));
    if !is_grid && parts(word).all(is_rank) && (size > 3 || is_empty || word.contains(QUEENS)) {
        return Word::Fen(word.into());
    } else if word.contains("://") {
        let address = percent_decode_str(word).decode_utf8_lossy();
        let paths = address.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '/');
        let mut ends = paths.map(|path| path.split('/').skip_while(|rank| !is_rank(rank)).collect::<Vec<_>>());
        return ends.find(|ranks| ranks.len() > 3).map_or(Word::Prose, |ranks| Word::Fen(ranks.join("/")));
    }
    let has_prose = parts(word).any(|part| matches!(read(part, settings), Word::Prose | Word::Entry(Value::Blank, _)));
    let is_date = size == 3 && parts(word).all(is_digits);
    if is_grid || !is_date && !has_prose { Word::Joined } else { Word::Prose }
}

/// Whether the word is made of failed values and of digits, as a spoilt `2413` or `b4` is.
fn is_failure(word: &str) -> bool {
    let mut rest = word.trim_end_matches(|it: char| it.is_ascii_digit());
    while let Some(shorter) = NOTHING.iter().chain(&FAILURES).find_map(|value| rest.strip_prefix(value)) {
        rest = shorter;
    }
    rest.is_empty() && !is_digits(word)
}

/// Whether the word starts with a number as prose does: `12ms`, `3rd`, `8x8`, `8-Queens`, `2026-03-14`, `10:00:00`.
pub(super) fn is_measure(word: &str) -> bool {
    const UNITS: [&str; 13] = ["s", "ms", "us", "µs", "ns", "sec", "%", "st", "nd", "rd", "th", "queens", "Queens"];
    let rest = word.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
    let (number, rest) = (&word[..word.len() - rest.len()], rest.trim_end_matches(['.', '!']));
    let fields = || word.split(['-', '.']).map(str::len);
    let is_date = || fields().take(2).eq([4, 2]) && rest.starts_with('-') || fields().eq([2, 2, 4]);
    let is_side = rest.strip_prefix(['x', 'X', '×']) == Some(number);
    let is_compound = rest.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    word.starts_with(char::is_numeric)
        && (UNITS.contains(&rest) || is_date() || is_side || is_compound || rest.contains(':'))
}
