//! Cuts a piece of a line into words and punctuation. It works on bytes, since all the punctuation is ASCII.

use super::{row::*, settings::Settings, words, words::is_digits};

#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    /// It is empty for `""`, `' '`, and `[ ]` among cells in brackets.
    Word(&'a str),
    /// A word that is a label without a mark: `3.`, `#3`, `[3]`, or the `row` of `row 3`.
    Label(&'a str),
    Delimiter(Gap),
    Quote,
    Open(u8),
    Close(u8),
    /// What ends a label: `:`, `=`, `=>` or `<-`, by its first byte.
    Mark(u8),
    /// A decoration such as `===`, a tag, or a comment that is closed.
    Aside,
    /// A comment that takes the rest of the line.
    Comment,
}

/// The token with which `text` starts, and its length. `before` is what the line has held so far.
#[inline(always)]
pub(super) fn first<'a>(before: &str, text: &'a str, settings: &Settings) -> (Token<'a>, usize) {
    let comment = |end: &str| text[2..].find(end).map_or((Token::Comment, 2), |at| (Token::Aside, 2 + at + end.len()));
    let starts_word = || before.bytes().next_back().is_none_or(ends_word);
    match *text.as_bytes() {
        [byte, ..] if byte.is_ascii() && settings.given(byte.into()).is_some() => word(text, settings),
        [b'/', b'*', ..] => comment("*/"),
        [b'<', b'!', b'-', b'-', ..] => comment("-->"),
        [b'<', b'/' | b'a'..=b'z', ..] if text.bytes().take(12).any(|byte| byte == b'>') => comment(">"),
        [b'%' | b'$', ..] | [b'/', b'/', ..] => (Token::Comment, 1),
        [b'#', b'0'..=b'9', ..] if before.trim_end().ends_with(char::is_alphabetic) => (Token::Aside, 1),
        [b'=', b'=', ..] => (Token::Aside, text.len() - text.trim_start_matches('=').len()),
        [mark @ b'=', b'>', ..] | [mark @ b'<', b'-', ..] | [mark @ b':', b'=', ..] => (Token::Mark(mark), 2),
        [mark @ (b':' | b'='), ..] => (Token::Mark(mark), 1),
        [b'-', b'>', ..] | [b'\\', b'n', ..] | [b'/', b' ', ..] => (Token::Delimiter(Gap::Link), 2),
        [sign @ (b',' | b';' | b'|'), ..] => (Token::Delimiter(Gap::Sign(sign)), 1),
        [b'\t', ..] => (Token::Delimiter(Gap::Tab), 1),
        [b'<' | b'>' | b'`' | b'\\', ..] | [b'#', b'(', ..] => (Token::Aside, 1),
        [b'#', ..] if is_comment(text, settings) => (Token::Comment, 1),
        [b'"', b'"', ..] | [b'\'', b'\'', ..] if starts_word() => (Token::Word(""), 2),
        [b'"', b' ', b'"', ..] | [b'\'', b' ', b'\'', ..] if starts_word() => (Token::Word(""), 3),
        [b'"' | b'\'', ..] => (Token::Quote, 1),
        [b'[', ..] => bracketed_word(before, text).unwrap_or((Token::Open(b'['), 1)),
        [open @ (b'(' | b'{'), ..] => (Token::Open(open), 1),
        [close @ (b')' | b']' | b'}'), ..] => (Token::Close(close), 1),
        _ => word(text, settings),
    }
}

/// The number with which a line starts, if its punctuation shows that it is no entry: `3.`, `#3:`, `(3)`.
pub(super) fn ordinal(text: &str) -> Option<(Token<'_>, usize)> {
    let (word, rest) = text.split_at(text.find(|it| !matches!(it, '#' | '(' | ')' | '.' | '0'..=':'))?);
    let digits = word.strip_prefix(['#', '(']).unwrap_or(word).trim_end_matches(['.', ':', ')']);
    // Every number of an array of floats ends in a full stop.
    let is_float = || rest.trim_start().trim_start_matches(char::is_numeric).starts_with('.');
    let is_marked = word.starts_with('#') || word.ends_with(')') || word.ends_with('.') && !is_float();
    (is_marked && is_digits(digits) && rest.starts_with([' ', '\t'])).then_some((Token::Label(digits), word.len()))
}

/// Brackets that hold no row: the cells of `[ ][Q]`, the key of `[0] => 1`, and the `[1]`, `[1,]` and `[,1]` of R.
fn bracketed_word<'a>(before: &str, text: &'a str) -> Option<(Token<'a>, usize)> {
    let end = text.bytes().take(12).position(|byte| byte == b']')?;
    let (inside, after) = (text[1..end].trim_matches(','), text[end + 1..].trim_start_matches(' '));
    let is_label = !after.is_empty() && !after.starts_with([',', ';', ']', '}', ')', '/', '#', '%']);
    let is_cell = inside.chars().count() == 1 && (after.starts_with('[') || before.trim_end().ends_with(']'));
    match is_digits(inside) {
        true if text.starts_with("[,") => Some((Token::Word(&text[..=end]), end + 1)),
        true => is_label.then_some((Token::Label(inside), end + 1)),
        false => is_cell.then_some((Token::Word(inside.trim()), end + 1)),
    }
}

/// Whether this `#` starts a comment. It does not if it is a blocked square, or part of an error such as `#REF!`.
fn is_comment(text: &str, settings: &Settings) -> bool {
    // Only what stands before the next blocked square, comment or bracket has to be cells.
    let own = text.trim_start_matches('#').trim_start_matches([' ', '"']).split(['#', '%', '$', '/', '\\', ']', '"']);
    let is = |kind, word: &str| words::read(word, 0, settings).0 == kind;
    let is_cells = |word: &str| is(Kind::Truth, word) || word.chars().all(|symbol| settings.cell(symbol).is_some());
    let mut words = own.take(1).flat_map(|own| own.split(|symbol: char| !symbol.is_alphanumeric()));
    !is(Kind::Stray, &text[..word_length(text, settings)]) && !words.all(is_cells)
}

#[inline(always)]
fn word<'a>(text: &'a str, settings: &Settings) -> (Token<'a>, usize) {
    let (word, rest) = text.split_at(word_length(text, settings));
    let until = |ends: &str| text.find(|it| ends.contains(it)).unwrap_or(text.len());
    let is_index = || ["]=", "] =", "]:"].map(|end| rest[1..].trim_start_matches(char::is_numeric).starts_with(end));
    let is_axis = || matches!(word, "row" | "col" | "column" | "Column");
    let (word, length) = match rest.as_bytes() {
        // An address, a path in a program, or a time of day.
        [b':', b'/' | b':', ..] | [b':', b'0'..=b'5', b'0'..=b'9', b':', ..] => (None, until(" \t\"'()[]>")),
        // The index of `q[0] = 1` belongs to the name.
        [b'[', ..] if is_index().contains(&true) => (None, until("]") + 1),
        // Newer versions of numpy print `np.int64(3)` for 3.
        [b'(', b'-' | b'0'..=b'9', ..] if word.starts_with("np.") => (rest[1..].split(')').next(), until(")") + 1),
        // The side to move and the other fields of a FEN record are passed over.
        [b' ', b'w' | b'b'] | [b' ', b'w' | b'b', b' ', ..] if word.contains('/') => (Some(word), until("\"',;\t])")),
        [b' ', b'0'..=b'9', ..] if is_axis() => return (Token::Label(word), word.len()),
        _ => (None, word.len()),
    };
    (Token::Word(word.unwrap_or_else(|| &text[..length])), length.min(text.len()))
}

fn ends_word(byte: u8) -> bool {
    matches!(byte, b'\t' | b' ' | b'"' | b'\''..=b')' | b',' | b':'..=b'>' | b'['..=b']' | b'`' | b'{'..=b'}')
}

/// Punctuation that was given as a symbol is part of a word.
fn word_length(text: &str, settings: &Settings) -> usize {
    let is_end = |byte| ends_word(byte) && (byte == b' ' || settings.given(byte.into()).is_none());
    let length = text.bytes().skip(1).position(is_end).map_or(text.len(), |at| at + 1);
    length - usize::from(length > 1 && text.as_bytes()[length - 1..].starts_with(b"->"))
}

/// Whether the line is a border of a diagram or a table, such as `+---+`, `|---|` or `=====`.
pub(super) fn is_frame(line: &str) -> bool {
    let is_corner = |symbol| matches!(symbol, '+' | '=' | '─'..='╿');
    line.chars().all(|symbol| matches!(symbol, '-' | '|' | ':' | ' ') || is_corner(symbol))
        && (line.contains(is_corner) || line.contains("--") && line.trim_ascii().contains(['|', ' ']))
}
