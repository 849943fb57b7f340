//! Cuts a piece of a line into words and punctuation. It works on bytes, since all the punctuation is ASCII.

use std::hint::select_unpredictable;

use crate::board::notation::alphabet::Alphabet;
use crate::board::notation::entry::Gap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Number {
        value: u32,
        length: u8,
    },
    Word(&'a str),
    /// `""`, `' '`, or `[ ]` among cells in brackets.
    Blank,
    /// The number of a line: `3.`, `#3`, `[3]`.
    Ordinal(u32),
    Delimiter(Gap),
    Quote,
    Open(u8),
    Close(u8),
    /// What ends a label: `:`, `=`, `=>` or `<-`, by its first byte.
    Mark(u8),
    /// A comment, or a decoration such as `===`.
    Aside {
        ends_line: bool,
    },
}

/// For each byte, whether it ends a word.
const ENDS_WORD: [bool; 256] = {
    let (mut table, mut bytes) = ([false; 256], b" \t,;|()[]{}<>:=\"'`\\".as_slice());
    while let [byte, rest @ ..] = bytes {
        (table[*byte as usize], bytes) = (true, rest);
    }
    table
};

pub(super) struct Tokens<'a> {
    text: &'a str,
    alphabet: &'a Alphabet,
    next: usize,
    /// Where the latest token starts.
    pub(super) start: usize,
    /// How many spaces stood before it.
    pub(super) spaces: usize,
    /// Whether the next token is the first of a line that no bracket spans.
    starts_line: bool,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str, alphabet: &'a Alphabet, starts_line: bool) -> Self {
        Self { text, alphabet, next: 0, start: 0, spaces: 0, starts_line }
    }

    #[inline(always)]
    pub(super) fn next(&mut self) -> Option<Token<'a>> {
        let bytes = self.text.as_bytes();
        self.start = self.next;
        while matches!(bytes.get(self.start)?, b' ') {
            self.start += 1;
        }
        self.spaces = self.start - self.next;
        let rest = &bytes[self.start..];
        let (value, digits) = leading_number(rest);
        let (token, length) = match rest.get(digits) {
            None | Some(b' ' | b',' | b']' | b'\t') if digits > 0 && !self.alphabet.has_digits => {
                (Token::Number { value, length: digits as u8 }, digits)
            }
            Some(b',') if digits == 0 => (Token::Delimiter(Gap::Comma), 1),
            _ => self.any_token(),
        };
        (self.next, self.starts_line) = (self.start + length, false);
        Some(token)
    }

    /// After a number, takes the next if it has one or two digits, and stands between two spaces or two commas.
    ///
    /// Long lists of solutions are nearly all such numbers, and a branch on their length would often be mispredicted.
    #[inline(always)]
    pub(super) fn next_short_number(&mut self) -> Option<(Gap, u32, u8)> {
        let &[before, first, second, third] = self.text.as_bytes()[self.next..].first_chunk()?;
        let [tens, units] = [first, second].map(|digit| u32::from(digit.wrapping_sub(b'0')));
        let value = select_unpredictable(units < 10, 10 * tens + units, tens);
        let (length, after) = (1 + u8::from(units < 10), select_unpredictable(units < 10, third, second));
        if !matches!(before, b' ' | b',') || tens >= 10 || after != before {
            return None;
        }
        (self.start, self.next) = (self.next + 1, self.next + 1 + usize::from(length));
        Some((if before == b' ' { Gap::Space } else { Gap::Comma }, value, length))
    }

    /// Passes over the side to move, and the other fields that follow the ranks in a FEN record.
    pub(super) fn skip_fen_fields(&mut self) {
        let rest = &self.text[self.next..];
        let fields =
            &rest[..rest.find(|it: char| !it.is_ascii_alphanumeric() && !"- ".contains(it)).unwrap_or(rest.len())];
        if matches!(fields.split_whitespace().next(), Some("w" | "b")) {
            self.next += fields.len();
        }
    }

    /// The token at `start`, and its length.
    fn any_token(&self) -> (Token<'a>, usize) {
        let (before, text) = self.text.split_at(self.start);
        let comment = |end: &str| match text[2..].find(end) {
            Some(length) => (Token::Aside { ends_line: false }, 2 + length + end.len()),
            None => (Token::Aside { ends_line: true }, text.len()),
        };
        if let Some(ordinal) = self.starts_line.then(|| ordinal(text)).flatten() {
            return ordinal;
        }
        match *text.as_bytes() {
            [byte, ..] if byte.is_ascii() && self.alphabet.is_given(char::from(byte)) => self.word(text),
            [b'/', b'*', ..] => comment("*/"),
            [b'<', b'!', b'-', b'-', ..] => comment("-->"),
            [b'%' | b'$', ..] | [b'/', b'/', ..] => (Token::Aside { ends_line: true }, text.len()),
            [b'#', b'0'..=b'9', ..] if before.trim_end().ends_with(char::is_alphabetic) => {
                (Token::Aside { ends_line: false }, 1)
            }
            [b'#', ..] if self.is_comment(text) => (Token::Aside { ends_line: true }, text.len()),
            [b'=', b'=', ..] => (Token::Aside { ends_line: false }, text.len() - text.trim_start_matches('=').len()),
            [mark @ b'=', b'>', ..] | [mark @ b'<', b'-', ..] | [mark @ b':', b'=', ..] => (Token::Mark(mark), 2),
            [mark @ (b':' | b'='), ..] => (Token::Mark(mark), 1),
            [b'-', b'>', ..] | [b'\\', b'n', ..] => (Token::Delimiter(Gap::Link), 2),
            [b'/'] | [b'/', b' ', ..] => (Token::Delimiter(Gap::Link), 1),
            [b';', ..] => (Token::Delimiter(Gap::Semicolon), 1),
            [b',', ..] => (Token::Delimiter(Gap::Comma), 1),
            [b'|', ..] => (Token::Delimiter(Gap::Bar), 1),
            [b'\t', ..] => (Token::Delimiter(Gap::Tab), 1),
            [b'<' | b'>' | b'`' | b'\\', ..] => (Token::Aside { ends_line: false }, 1),
            [quote @ (b'"' | b'\''), ref rest @ ..] => {
                let opens = before.bytes().next_back().is_none_or(|byte| ENDS_WORD[usize::from(byte)]);
                let inside = usize::from(rest.first() == Some(&b' '));
                if opens && rest.get(inside) == Some(&quote) { (Token::Blank, inside + 2) } else { (Token::Quote, 1) }
            }
            [b'[', ..] => self.bracketed_word(before, text).unwrap_or((Token::Open(b'['), 1)),
            [open @ (b'(' | b'{'), ..] => (Token::Open(open), 1),
            [close @ (b')' | b']' | b'}'), ..] => (Token::Close(close), 1),
            _ => self.word(text),
        }
    }

    /// Brackets that hold no row: the cells of `[ ][Q]`, the key of `[0] => 1`, and the `[1]` and `[,1]` of R.
    fn bracketed_word(&self, before: &str, text: &'a str) -> Option<(Token<'a>, usize)> {
        const LONGEST: usize = 12;
        let end = text.bytes().take(LONGEST).position(|byte| byte == b']')?;
        let (inside, after) = (&text[1..end], text[end + 1..].trim_start_matches(' '));
        let is_cell = inside.chars().count() == 1 && (after.starts_with('[') || before.trim_end().ends_with(']'));
        let token = match inside {
            " " if is_cell => Token::Blank,
            _ if is_cell && inside.chars().all(|symbol| self.alphabet.is_symbol(symbol)) => Token::Word(inside),
            _ if is_digits(inside) && after.starts_with('=') => Token::Word(inside),
            _ if is_digits(inside) && after.starts_with(|it: char| it.is_ascii_digit()) => {
                Token::Aside { ends_line: false }
            }
            _ if inside.strip_prefix(',').is_some_and(is_digits) => Token::Word(&text[..=end]),
            _ => return None,
        };
        Some((token, end + 1))
    }

    /// Whether this `#` starts a comment. It does not if it is a blocked square, or part of an error such as `#REF!`.
    fn is_comment(&self, text: &str) -> bool {
        let is_cell = |symbol| self.alphabet.cell(symbol).is_some();
        let (word, rest) = text.split_at(word_length(text.as_bytes()));
        if word == "#" {
            // Only what stands before the next blocked square or comment has to be cells.
            let own = rest.split(['#', '%', '$']).next().and_then(|own| own.split("//").next()).unwrap_or(rest);
            let mut cells = own.split(|it| " \t,;|/\"'[])}".contains(it));
            let is_truth = |cell: &str| ["true", "false"].iter().any(|truth| cell.eq_ignore_ascii_case(truth));
            let is_row = cells.all(|cell| is_truth(cell) || cell.chars().nth(1).is_none() && cell.chars().all(is_cell));
            return !is_row && rest.starts_with([' ', '\t']);
        }
        let is_error = word == "#N/A" || word.ends_with(['!', '?']) && !word.contains(char::is_lowercase);
        let is_heading = rest.starts_with(' ') && rest.trim_start().starts_with(char::is_alphabetic);
        !is_error
            && (!word.chars().all(|it| is_cell(it) || it == '/') || is_heading && word.bytes().all(|byte| byte == b'#'))
    }

    fn word(&self, text: &'a str) -> (Token<'a>, usize) {
        let bytes = text.as_bytes();
        let length = 1 + word_length(&bytes[1..]);
        let until = |ends: &[char]| text.find(ends).unwrap_or(text.len());
        let length = match bytes[length..] {
            [b':', b'/', b'/', ..] => until(&[' ', '\t', '"', '\'', ')', ']', '>']),
            [b':', b':', ..] => length + 2 + word_length(&bytes[length + 2..]),
            // A time of day, with its fraction and its zone.
            [b':', b'0'..=b'5', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', ref rest @ ..] => {
                let has_comma = matches!(rest, [b',', ..]) && leading_number(&rest[1..]).1 == 3;
                let tail = rest[usize::from(has_comma)..].iter().take_while(|byte| b"0123456789.+-:Z".contains(byte));
                length + 6 + usize::from(has_comma) + tail.count()
            }
            // The index of `q[0] = 1` belongs to the name.
            [b'[', ref rest @ ..] => match &rest[leading_number(rest).1..] {
                [b']', after @ ..] if matches!(after, [b'=' | b':', ..] | [b' ', b'=', ..]) => text.len() - after.len(),
                _ => length,
            },
            // Newer versions of numpy print `np.int64(3)` for 3.
            [b'(', ref rest @ ..] if text.starts_with("np.") => match word_length(rest) {
                inside @ 1.. if rest.get(inside) == Some(&b')') => {
                    return (Token::Word(&text[length + 1..][..inside]), length + inside + 2);
                }
                _ => length,
            },
            _ => length,
        };
        (Token::Word(&text[..length]), length)
    }
}

/// The value of up to nine digits at the start, and how many there are.
#[inline(always)]
fn leading_number(bytes: &[u8]) -> (u32, usize) {
    let (mut value, mut length) = (0, 0);
    while let Some(digit @ b'0'..=b'9') = bytes.get(length).filter(|_| length < 9) {
        (value, length) = (10 * value + u32::from(digit - b'0'), length + 1);
    }
    (value, length)
}

fn word_length(bytes: &[u8]) -> usize {
    let length = bytes.iter().position(|&byte| ENDS_WORD[usize::from(byte)]).unwrap_or(bytes.len());
    let ends_in_arrow = length > 0 && bytes[length - 1..].starts_with(b"->");
    length - usize::from(ends_in_arrow)
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The number with which a line starts, if its punctuation shows that it is no entry.
fn ordinal(text: &str) -> Option<(Token<'_>, usize)> {
    let open = usize::from(text.starts_with(['#', '[', '(']));
    let (number, digits @ 1..) = leading_number(&text.as_bytes()[open..]) else { return None };
    let (word, rest) = text.split_at(text.find([' ', '\t']).unwrap_or(text.len()));
    let next = rest.split_whitespace().next();
    let is_ordinal = match (&word[..open], &word[open + digits..]) {
        // Every number of an array of floats ends in a full stop.
        ("", ".") => !next.and_then(|next| next.strip_suffix('.')).is_some_and(is_digits),
        ("#", "") => next.is_some(),
        ("#", ":" | "." | ")") => true,
        ("[", "]" | ",]") | ("(", ")") => next.is_some_and(|next| !next.starts_with(['=', '/', '#', '%'])),
        _ => false,
    };
    is_ordinal.then_some((Token::Ordinal(number), word.len()))
}

/// Whether the line is a border of a diagram or a table, such as `+---+`, `|---|` or `=====`.
pub(super) fn is_frame(line: &str) -> bool {
    let is_drawing = |symbol| ('─'..='╿').contains(&symbol);
    let line = line.trim_ascii();
    line.chars().all(|symbol| matches!(symbol, '-' | '+' | '=' | '|' | ':' | ' ') || is_drawing(symbol))
        && (line.contains(|symbol| matches!(symbol, '+' | '=') || is_drawing(symbol))
            || line.contains("--") && line.contains(['|', ' ']))
}
