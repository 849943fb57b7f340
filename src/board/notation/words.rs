//! Says what a word is, from its own characters.

use super::{fen, fen::QUEENS, row::Kind, settings::Settings};
use crate::board::square::file_and_rank;

// What languages print for no value, for a value that has gone wrong, and after a number in prose.
const NOTHING: [&str; 6] = ["None", "none", "NONE", "null", "NULL", "nil"];
const FAILURES: [&str; 6] = ["nan", "NaN", "NA", "#N/A", "inf", "undefined"];
const UNITS: [&str; 13] = ["s", "ms", "us", "µs", "ns", "sec", "%", "st", "nd", "rd", "th", "queens", "Queens"];

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the text may be a list without spaces, as `2413` and `_3_2` may, and `2.41` may not.
pub(super) fn is_short_list(text: &str) -> bool {
    let is_decimal = text.split_once('.').is_some_and(|(whole, fraction)| is_digits(whole) && is_digits(fraction));
    (1..=9).contains(&text.len()) && !is_decimal && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'_' | b'.'))
}

/// A word's kind and value. `size` is the least that the board is known to have.
pub(super) fn read(word: &str, size: usize, settings: &Settings) -> (Kind, i64) {
    let Some(first) = word.chars().next().filter(|_| !NOTHING.contains(&word)) else { return (Kind::Nothing, 0) };
    // A digit is part of a number, unless it was given as a symbol.
    let is_symbol = |it: char| if it.is_ascii_digit() { settings.given(it) } else { settings.cell(it) }.is_some();
    let (is_single, is_run) = (word.len() == first.len_utf8(), word.chars().all(|symbol| symbol == first));
    let is_rule = is_run && !is_single && !first.is_alphanumeric() && !QUEENS.contains(&first);

    // After `zz`, a word such as `utf8` is a square only on a board that is known to be so wide.
    let square = |word| file_and_rank(word).filter(|&(file, rank)| file < size.max(26 * 27).max(rank as usize));
    let float = (matches!(first, '0'..='9' | '-') && !is_digits(word)).then(|| word.parse::<f64>().ok()).flatten();
    let whole = float.filter(|float| float.fract() == 0.0 && float.abs() < 1e15).map(|float| float as i64);
    let whole = if is_digits(word) && word.len() < 19 { word.parse().ok() } else { whole };
    let is_variable = || first.is_alphabetic() && word.split_once('_').is_some_and(|(_, index)| is_digits(index));
    let kind = match (word, whole, Some(word).filter(|_| whole.is_none()).and_then(square)) {
        // Four dots or more are always an empty row.
        _ if is_rule && !word.starts_with("....") => Kind::Rule,
        _ if word.chars().all(is_symbol) => Kind::Cells,
        (_, Some(whole), _) => return (Kind::Number, whole),
        (_, _, Some((_, rank))) => return (Kind::Square, rank.into()),
        ("True" | "true" | "TRUE", ..) => return (Kind::Truth, 1),
        ("False" | "false" | "FALSE", ..) => Kind::Truth,
        // In some scripts, one letter is a word.
        _ if is_single && (first.is_ascii() || !first.is_alphabetic()) => Kind::Cells,
        _ if is_failure(word) => Kind::Stray,
        _ if word.contains('/') => with_slashes(word, settings),
        _ if is_short_list(word) && word.contains('0') || float.is_some() => Kind::Stray,
        _ if word.chars().all(|symbol| settings.cell(symbol).is_some()) && !is_variable() => Kind::Cells,
        _ if word.trim_start_matches(['-', '.', '_']).starts_with(char::is_numeric) && !is_measure(word) => Kind::Stray,
        _ if parts(word).count() > 3 && parts(word).all(|part| square(part).is_some()) => Kind::Joined,
        _ if !first.is_numeric() && !is_variable() && has_one_other_symbol(word, is_symbol) => Kind::Cells,
        _ => Kind::Word,
    };
    (kind, 0)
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

fn with_slashes(word: &str, settings: &Settings) -> Kind {
    let size = parts(word).count();
    let is_row = |row: &str| row.chars().count() == size && row.chars().all(|it| settings.cell(it).is_some());
    let is_empty = parts(word).all(|rank| rank.parse() == Ok(size)) && (size != 2 || settings.size == Some(2));
    let is_prose = |part: &str| part.is_empty() || read(part, 0, settings).0 == Kind::Word;
    let queens = parts(word).filter(|part| fen::is_rank(part) && part.contains(QUEENS)).count();
    match () {
        // In `Q1/1Q`, a `1` is an empty square. `2/2` is a pair, unless the board has two rows.
        () if size > 1 && parts(word).all(is_row) && !(word.contains('1') && word.contains(QUEENS)) => Kind::Joined,
        () if parts(word).all(fen::is_rank) && (size > 3 || is_empty || queens > 0) => Kind::Fen,
        () if queens > 1 || fen::in_address(word).is_some() => Kind::Fen,
        // Three numbers are a date.
        () if size == 3 && parts(word).all(is_digits) || parts(word).any(is_prose) => Kind::Word,
        () => Kind::Joined,
    }
}

/// Whether the word is a spreadsheet's error, or is made of failed values and of digits, as a spoilt `2413` or `b4` is.
fn is_failure(word: &str) -> bool {
    let stem = word.trim_end_matches(|it: char| it.is_ascii_digit());
    let mut values = NOTHING.iter().chain(&FAILURES).filter(|value| value.bytes().next() == stem.bytes().next());
    let is_error = word.starts_with('#') && word.ends_with(['!', '?']) && !word.contains(char::is_lowercase);
    is_error || values.any(|value| stem.trim_start_matches(value).is_empty())
}

/// Whether a word that starts with a number is prose: `12ms`, `3rd`, `8-Queens`, `8x8`, `10:00:00`, `2026-03-14`.
fn is_measure(word: &str) -> bool {
    let (number, unit) = word.split_at(word.find(|it: char| !it.is_numeric() && it != '.').unwrap_or(word.len()));
    let is_date = word.matches(['-', '.']).count() == 2 && word.len() > 9;
    let is_side = unit.strip_prefix(['x', 'X', '×']) == Some(number);
    let is_compound = unit.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    is_date || is_side || is_compound || unit.contains(':') || UNITS.contains(&unit.trim_end_matches(['.', '!']))
}
