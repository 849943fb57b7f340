//! Cuts a piece of a line into words and punctuation. It works on bytes, since all the punctuation is ASCII.

use super::row::Gap;
use super::settings::Settings;
use super::words::is_digits;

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
    match *text.as_bytes() {
        [byte, ..] if byte.is_ascii() && settings.given(byte.into()).is_some() => word(text),
        [b'/', b'*', ..] => comment("*/"),
        [b'<', b'!', b'-', b'-', ..] => comment("-->"),
        [b'<', b'/' | b'a'..=b'z', ..] if text.bytes().take(12).any(|byte| byte == b'>') => comment(">"),
        [b'%' | b'$', ..] | [b'/', b'/', ..] => (Token::Comment, 1),
        [b'#', b'0'..=b'9', ..] if before.trim_end().ends_with(char::is_alphabetic) => (Token::Aside, 1),
        [b'#', ..] if is_comment(text, settings) => (Token::Comment, 1),
        [b'=', b'=', ..] => (Token::Aside, text.len() - text.trim_start_matches('=').len()),
        [mark @ b'=', b'>', ..] | [mark @ b'<', b'-', ..] | [mark @ b':', b'=', ..] => (Token::Mark(mark), 2),
        [mark @ (b':' | b'='), ..] => (Token::Mark(mark), 1),
        [b'-', b'>', ..] | [b'\\', b'n', ..] | [b'/', b' ', ..] => (Token::Delimiter(Gap::Link), 2),
        [b';', ..] => (Token::Delimiter(Gap::Semicolon), 1),
        [b',', ..] => (Token::Delimiter(Gap::Comma), 1),
        [b'|', ..] => (Token::Delimiter(Gap::Bar), 1),
        [b'\t', ..] => (Token::Delimiter(Gap::Tab), 1),
        [b'<' | b'>' | b'`' | b'\\', ..] => (Token::Aside, 1),
        [quote @ (b'"' | b'\''), ref rest @ ..] => {
            let opens = before.bytes().next_back().is_none_or(ends_word);
            let inside = usize::from(rest.starts_with(b" "));
            if opens && rest.get(inside) == Some(&quote) { (Token::Word(""), inside + 2) } else { (Token::Quote, 1) }
        }
        [b'[', ..] => bracketed_word(before, text).unwrap_or((Token::Open(b'['), 1)),
        [open @ (b'(' | b'{'), ..] => (Token::Open(open), 1),
        [close @ (b')' | b']' | b'}'), ..] => (Token::Close(close), 1),
        _ => word(text),
    }
}

/// The number with which a line starts, if its punctuation shows that it is no entry: `3.`, `#3:`, `(3)`.
pub(super) fn ordinal(text: &str) -> Option<(Token<'_>, usize)> {
    let (open, rest) = text.split_at(text.starts_with(['#', '(']).into());
    let (digits, rest) = split_digits(rest);
    let (close, rest) = rest.split_at(rest.starts_with(['.', ':', ')']).into());
    // Every number of an array of floats ends in a full stop.
    let is_marked = open == "#" || close == ")" || close == "." && !split_digits(rest.trim_start()).1.starts_with('.');
    let is_ordinal = is_marked && !digits.is_empty() && rest.starts_with([' ', '\t']);
    is_ordinal.then_some((Token::Label(digits), text.len() - rest.len()))
}

/// Brackets that hold no row: the cells of `[ ][Q]`, the key of `[0] => 1`, and the `[1]`, `[1,]` and `[,1]` of R.
fn bracketed_word<'a>(before: &str, text: &'a str) -> Option<(Token<'a>, usize)> {
    let end = text.bytes().take(12).position(|byte| byte == b']')?;
    let (inside, after) = (text[1..end].trim_matches(','), text[end + 1..].trim_start_matches(' '));
    let is_label = !after.is_empty() && !after.starts_with([',', ';', ']', '}', ')', '/', '#', '%']);
    let token = match is_digits(inside) {
        true if text.starts_with("[,") => Token::Word(&text[..=end]),
        true if is_label => Token::Label(inside),
        false if inside.chars().count() == 1 && (after.starts_with('[') || before.trim_end().ends_with(']')) => {
            Token::Word(inside.trim())
        }
        _ => return None,
    };
    Some((token, end + 1))
}

/// Whether this `#` starts a comment. It does not if it is a blocked square, or part of an error such as `#REF!`.
fn is_comment(text: &str, settings: &Settings) -> bool {
    let is_cell = |symbol| settings.cell(symbol).is_some() || symbol == '/';
    let (word, rest) = text.split_at(word_length(text.as_bytes()));
    // Only what stands before the next blocked square or comment has to be cells.
    let own = rest.split(['#', '%', '$']).next().and_then(|own| own.split("//").next()).unwrap_or(rest);
    let is_word = |word: &str| !word.chars().all(is_cell) && word.to_lowercase().parse::<bool>().is_err();
    let is_prose = own.split(|it: char| !it.is_alphanumeric()).any(is_word) && rest.starts_with([' ', '\t']);
    let is_error = word == "#N/A" || word.ends_with(['!', '?']) && !word.contains(char::is_lowercase);
    !is_error && (!word.chars().all(is_cell) || is_prose && word.bytes().all(|byte| byte == b'#'))
}

#[inline(always)]
fn word(text: &str) -> (Token<'_>, usize) {
    let length = 1 + word_length(&text.as_bytes()[1..]);
    let until = |ends: &[char]| text.find(ends).unwrap_or(text.len());
    let length = match text.as_bytes()[length..] {
        // An address, a path in a program, or a time of day.
        [b':', b'/', b'/', ..] | [b':', b':', ..] | [b':', b'0'..=b'5', b'0'..=b'9', b':', b'0'..=b'5', ..] => {
            until(&[' ', '\t', '"', '\'', '(', ')', '[', ']', '>'])
        }
        // The index of `q[0] = 1` belongs to the name.
        [b'[', ..] => match split_digits(&text[length + 1..]).1.as_bytes() {
            rest @ ([b']', b'=' | b':', ..] | [b']', b' ', b'=', ..]) => text.len() - rest.len() + 1,
            _ => length,
        },
        // Newer versions of numpy print `np.int64(3)` for 3.
        [b'(', ref rest @ ..] if text.starts_with("np.") && rest.get(word_length(rest)) == Some(&b')') => {
            return (Token::Word(&text[length + 1..][..word_length(rest)]), length + word_length(rest) + 2);
        }
        // The side to move and the other fields of a FEN record are passed over.
        [b' ', b'w' | b'b'] | [b' ', b'w' | b'b', b' ', ..] if text[..length].contains('/') => {
            return (Token::Word(&text[..length]), until(&['"', '\'', ',', ';', '\t', ']', ')']));
        }
        [b' ', b'0'..=b'9', ..] if matches!(&text[..length], "row" | "col" | "column" | "Column") => {
            return (Token::Label(&text[..length]), length);
        }
        _ => length,
    };
    (Token::Word(&text[..length]), length)
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

fn ends_word(byte: u8) -> bool {
    matches!(byte, b'\t' | b' ' | b'"' | b'\''..=b')' | b',' | b':'..=b'>' | b'['..=b']' | b'`' | b'{'..=b'}')
}

fn word_length(bytes: &[u8]) -> usize {
    let length = bytes.iter().position(|&byte| ends_word(byte)).unwrap_or(bytes.len());
    length - usize::from(length > 0 && bytes[length - 1..].starts_with(b"->"))
}

/// Whether the line is a border of a diagram or a table, such as `+---+`, `|---|` or `=====`.
pub(super) fn is_frame(line: &str) -> bool {
    let is_corner = |symbol| matches!(symbol, '+' | '=' | '─'..='╿');
    line.chars().all(|symbol| matches!(symbol, '-' | '|' | ':' | ' ') || is_corner(symbol))
        && (line.contains(is_corner) || line.contains("--") && line.trim_ascii().contains(['|', ' ']))
}
