//! Cuts a text into numbers, words and punctuation, for every notation but the grid and FEN.

use super::{CLOSERS, OPENERS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::board) enum Kind {
    /// A whole number; `u64::MAX` if it is larger.
    Number(u64),
    /// A row without a queen: `_`, `.`, `-1`, `None`.
    Vacant,
    Word,
    Open,
    Close,
    /// A comma, or a mark that does its job.
    Separator,
    /// `:` or `=`.
    Colon,
    LineBreak,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::board) struct Token<'a> {
    pub(in crate::board) kind: Kind,
    pub(in crate::board) text: &'a str,
}

impl Token<'_> {
    /// Whether it is more than punctuation.
    pub(in crate::board) fn is_entry(&self) -> bool {
        matches!(self.kind, Kind::Number(_) | Kind::Vacant | Kind::Word)
    }
}

/// The tokens of a text, without its spaces, quotes, comments and ruled lines.
#[derive(Clone)]
pub(in crate::board) struct Tokens<'a> {
    rest: &'a str,
    tabs_separate: bool,
}

impl<'a> Tokens<'a> {
    pub(in crate::board) fn new(text: &'a str) -> Self {
        Self { rest: text, tabs_separate: false }
    }

    /// Makes a tab a separator, and not a space.
    pub(in crate::board) fn tabs_separate(self, tabs_separate: bool) -> Self {
        Self { tabs_separate, ..self }
    }

    fn take(&mut self, kind: Kind, length: usize) -> Token<'a> {
        let text;
        (text, self.rest) = self.rest.split_at(length);
        Token { kind, text }
    }

    /// The common case, without decoding: digits, then a space, a comma or a line break.
    fn plain_number(&mut self) -> Option<Token<'a>> {
        let mut number = 0;
        for (length, byte) in self.rest.bytes().enumerate().take(19) {
            match byte {
                b'0'..=b'9' => number = number * 10 + u64::from(byte - b'0'),
                b' ' | b',' | b'\n' | b'\r' if length > 0 => return Some(self.take(Kind::Number(number), length)),
                // The dash of `2-4-1-3` separates.
                b'-' if length > 0 && self.rest[length + 1..].starts_with(|next: char| next.is_ascii_digit()) => {
                    let token = self.take(Kind::Number(number), length);
                    self.rest = &self.rest[1..];
                    return Some(token);
                }
                _ => break,
            }
        }
        None
    }

    fn word(&mut self) -> Token<'a> {
        let ends_word = |symbol: char| symbol.is_whitespace() || is_quote(symbol) || punctuation(symbol).is_some();
        let word = &self.rest[..self.rest.find(ends_word).unwrap_or(self.rest.len())];
        let kind = if is_vacant(word) { Kind::Vacant } else { whole_number(word).map_or(Kind::Word, Kind::Number) };
        self.take(kind, word.len())
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            self.rest = self.rest.trim_start_matches(' ');
            if let Some(number) = self.plain_number() {
                return Some(number);
            }
            let (rest, first) = (self.rest, self.rest.chars().next()?);
            let skipped = if "#%$".contains(first) || rest.starts_with("//") {
                rest.find(['\n', '\r']).unwrap_or(rest.len())
            } else if rest.starts_with("---") || rest.starts_with("===") {
                rest.len() - rest.trim_start_matches(first).len()
            } else if rest.starts_with("\"\"") || rest.starts_with("''") {
                return Some(self.take(Kind::Vacant, 2));
            } else if let Some(kind) =
                punctuation(first).or((first == '\t' && self.tabs_separate).then_some(Kind::Separator))
            {
                return Some(self.take(kind, first.len_utf8()));
            } else if first.is_whitespace() || is_quote(first) {
                first.len_utf8()
            } else {
                return Some(self.word());
            };
            self.rest = &rest[skipped..];
        }
    }
}

fn punctuation(symbol: char) -> Option<Kind> {
    match symbol {
        '\n' | '\r' => Some(Kind::LineBreak),
        ',' | ';' | '|' | '，' | '；' | '、' => Some(Kind::Separator),
        ':' | '=' => Some(Kind::Colon),
        _ if OPENERS.contains(&symbol) => Some(Kind::Open),
        _ if CLOSERS.contains(&symbol) => Some(Kind::Close),

        _ => None,
    }
}

pub(in crate::board) fn is_quote(symbol: char) -> bool {
    matches!(symbol, '"' | '\'' | '`' | '‘' | '’' | '“' | '”')
}

/// Whether the word is one of the ways to write that there is no queen.
pub(in crate::board) fn is_vacant(word: &str) -> bool {
    let is_minus_one = word.strip_prefix(['-', '−', '–']).and_then(whole_number) == Some(1);
    is_minus_one || ["_", ".", "none", "null", "nil", "nan", "na"].iter().any(|name| word.eq_ignore_ascii_case(name))
}

/// The value of `3`, or of `3.`, `3.0` or `3.000e+00` from an array of floats; `u64::MAX` if it is larger.
pub(in crate::board) fn whole_number(word: &str) -> Option<u64> {
    if !word.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    if word.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(word.parse().unwrap_or(u64::MAX));
    }
    if let Some((units, _)) = word.split_once('.').filter(|(_, fraction)| fraction.bytes().all(|byte| byte == b'0')) {
        return units.parse().ok();
    }
    // An exponent is taken only from a float that is small enough to be exact.
    let float: f64 = word.parse().ok().filter(|_| word.contains('+'))?;
    (float.fract() == 0.0 && float < 1e15).then_some(float as u64)
}
