//! Cuts a line into tokens. Spaces, colours, comments, frames and the wrappers of programming languages leave none.

use super::tokens::{Kind, Mark, Span};
use super::words;
use crate::board::notation::error::{Fault, Parsed};
use crate::board::notation::settings::{Notation, Settings};

pub(super) struct Lexer<'a> {
    pub(super) settings: &'a Settings,
    /// The largest size that the board may have. On a large board, `abc12` is a square and not a word.
    pub(super) size: usize,
    pub(super) text: &'a str,
    pub(super) marks: &'a mut Vec<Mark>,
}

impl Lexer<'_> {
    /// Reads the last line of the text, which begins at `start`.
    pub(super) fn line(mut self, start: usize) -> Parsed<()> {
        if !self.settings.has_symbols() && self.plain_line(start) {
            return Ok(());
        }
        self.marks.clear();
        self.any_line(start);
        self.cut_hash_comment();
        if let Some(error) = self.span().iter().find(|token| words::is_error_value(token.text)) {
            return Err(Fault::quoting(error.text, "is a spreadsheet's error value: correct this cell"));
        }
        self.unwrap();
        self.cut_ruled_line();
        Ok(())
    }

    fn span(&self) -> Span<'_> {
        Span { text: self.text, marks: self.marks }
    }

    fn push(&mut self, kind: Kind, start: usize, length: usize) {
        self.marks.push(Mark { kind, start: start as u32, end: (start + length) as u32 });
    }

    /// The fast path, for the lines that most solvers print. It gives the same tokens as `any_line`.
    fn plain_line(&mut self, start: usize) -> bool {
        let mut number_start = start;
        for (at, byte) in (start..).zip(&self.text.as_bytes()[start..]) {
            match byte {
                b'0'..=b'9' => continue,
                b' ' | b',' | b'\n' if at > number_start => self.push(Kind::Number, number_start, at - number_start),
                b' ' | b',' | b'\n' => {}
                _ => return false,
            }
            if *byte == b',' {
                self.push(Kind::Comma, at, 1);
            }
            number_start = at + 1;
        }
        true
    }

    fn any_line(&mut self, mut at: usize) {
        let line = &self.text[at..];
        let mut slashes = line.match_indices('/').filter(|&(at, _)| line[..at].ends_with(char::is_numeric));
        let has_terms = slashes.nth(1).is_some() || line.contains("[2/2");
        let mut is_in_double_quotes = false;
        let mut is_in_single_quotes = false;
        while let Some(first) = self.text[at..].chars().next() {
            let rest = &self.text[at..];
            let previous = self.text[..at].chars().next_back().unwrap_or('\n');
            let opens_string = first == '"' && !is_in_double_quotes || first == '\'' && !is_in_single_quotes;
            let (kind, length) = match first {
                _ if self.settings.is_given_symbol(first) && first != '\n' => (None, self.word(at, has_terms)),
                '\x1b' => (None, escape_length(rest)),
                '\t' => (Some(Kind::Tab), 1),
                _ if is_space(first) || is_lost_space(previous, rest) => (None, first.len_utf8()),
                _ if !is_in_double_quotes && starts_comment(rest, self.marks.is_empty()) => {
                    (None, comment_length(rest))
                }
                '.' if ends_statement(&self.text[..at], &rest[1..]) => (None, 1),
                // A line break in a string literal.
                '\\' if rest.starts_with("\\n") => (Some(Kind::LineBreak), 2),
                '<' if rest.starts_with("<-") => (Some(Kind::Colon), 2),
                '"' | '\'' if rest.starts_with("\"\"\"") || rest.starts_with("'''") => (None, 3),
                // A string of nothing but spaces.
                _ if opens_string && rest[1..].trim_start_matches(' ').starts_with(first) => {
                    (Some(Kind::Vacant), rest.len() - rest[1..].trim_start_matches(' ').len() + 1)
                }
                _ => match punctuation(first) {
                    Some(kind) => (Some(kind), first.len_utf8()),
                    None => (None, self.word(at, has_terms)),
                },
            };
            if let Some(kind) = kind {
                is_in_double_quotes ^= kind == Kind::Quote && first == '"';
                is_in_single_quotes ^= kind == Kind::Quote && first == '\'';
                self.push(kind, at, length);
            }
            at += length;
        }
    }

    /// Adds the tokens of the word that begins at `start`, and returns its length. `has_terms` is whether the line has
    /// several words such as `1/2`.
    fn word(&mut self, start: usize, has_terms: bool) -> usize {
        let rest = &self.text[start..];
        let mut previous = ' ';
        let ends_word = |&(at, symbol): &(usize, char)| {
            let is_end = is_space(symbol) || punctuation(symbol).is_some() || rest[at..].starts_with("\\n");
            let is_end = is_end || is_lost_space(std::mem::replace(&mut previous, symbol), &rest[at..]);
            at > 0 && is_end && (symbol == '\n' || !self.settings.is_given_symbol(symbol))
        };
        let mut length = rest.char_indices().find(ends_word).map_or(rest.len(), |(at, _)| at);
        if rest[length..].starts_with("://") {
            length =
                rest.find(|symbol: char| symbol.is_whitespace() || "\"')>".contains(symbol)).unwrap_or(0).max(length);
        }
        let word = &rest[..length];
        let kind = self.kind(word, has_terms);
        // `2-4-1-3` and `1/2` are numbers with links between them, and `.Q./…` is the rows of a grid.
        let link = if word.contains('/') { '/' } else { '-' };
        let is_linked = link == '/' && !words::is_error_value(word) || word.split(link).all(words::is_digits);
        if !matches!(kind, Kind::Stray | Kind::Cells) || !is_linked || self.settings.is_given_symbol(link) {
            self.push(kind, start, length);
            return length;
        }
        let mut at = start;
        for part in word.split(link) {
            if at > start {
                self.push(Kind::Link, at - 1, 1);
            }
            if !part.is_empty() {
                self.push(self.kind(part, has_terms), at, part.len());
            }
            at += part.len() + 1;
        }
        length
    }

    fn kind(&self, word: &str, has_terms: bool) -> Kind {
        let is_square = |(file, _): (&str, _)| {
            file.len() <= 2 || 26_usize.checked_pow(file.len() as u32 - 1).is_some_and(|columns| columns < self.size)
        };
        // `2/2` is an empty board on its own, and a row and a column among other terms.
        let may_be_position = word.contains('/')
            && self.settings.notation.is_none_or(|notation| notation == Notation::Fen)
            && !(word == "2/2" && has_terms);
        // A position of one square has no slash, so only the reader's setting can show it.
        let is_one_square = self.settings.notation == Some(Notation::Fen)
            && ["Q", "q", "1"].contains(&word)
            && self.marks.last().is_none_or(|last| matches!(last.kind, Kind::Quote | Kind::Colon));
        let is_cells = |word| words::is_cells(word, self.settings);
        match word {
            _ if word.contains(|symbol| self.settings.is_given_symbol(symbol)) && is_cells(word) => Kind::Cells,
            _ if is_one_square => Kind::Position,
            _ if words::whole_number(word).is_some() => Kind::Number,
            _ if words::is_vacant(word) => Kind::Vacant,
            _ if may_be_position && words::position(word).is_some() => Kind::Position,
            _ if words::square_name(word).is_some_and(is_square) => Kind::Square,
            _ if is_cells(word) => Kind::Cells,
            _ if words::is_prose(word) && !word.split('/').all(is_cells) => Kind::Word,
            _ => Kind::Stray,
        }
    }

    /// `#` is also a blocked square. It starts a comment before what no row can hold, and otherwise an aside.
    fn cut_hash_comment(&mut self) {
        let mut first_hash = None;
        let mut last_hash = None;
        let mut is_in_string = false;
        let mut previous = Kind::LineBreak;
        for index in 0..self.marks.len() {
            let token = self.marks[index].token(self.text);
            is_in_string ^= token.text == "\"";
            // `Solution #1` is a label.
            let is_numbering = previous == Kind::Word && token.text.chars().nth(1).is_some_and(char::is_numeric);
            let is_hash = token.text.starts_with('#') && !self.settings.is_given_symbol('#');
            if is_hash && !is_in_string && !is_numbering && !words::is_error_value(token.text) {
                first_hash = first_hash.or(Some(index));
                last_hash = Some(index);
            }
            previous = token.kind;
            let is_prose =
                token.kind.is_entry() && !words::is_cells(token.text, self.settings) || token.kind == Kind::Colon;
            if let Some(hash) = last_hash.filter(|_| is_prose) {
                // In `1,3,#,2`, it is a cell.
                let is_cell = self.marks.get(hash + 1).is_some_and(|next| next.kind.is_separator()) && hash > 0;
                if !is_cell {
                    self.marks.truncate(hash);
                }
                first_hash = first_hash.filter(|&first| first < hash && !is_cell);
                break;
            }
        }
        // After a separator, and inside brackets, it is surely a cell.
        let may_start_comment = |&hash: &usize| {
            let [before, after] = [self.span().slice(..hash), self.span().slice(hash..)];
            let last_bracket = before.kinds().rfind(|kind| matches!(kind, Kind::Open | Kind::Close));
            let is_enclosed = last_bracket == Some(Kind::Open) && after.has(Kind::Close);
            !is_enclosed && !before.kinds().next_back().is_some_and(|kind| kind.is_separator() || kind == Kind::Link)
        };
        let aside = first_hash.filter(may_start_comment).unwrap_or(self.marks.len());
        self.marks[aside..].iter_mut().filter(|mark| mark.kind.is_entry()).for_each(|mark| mark.kind = Kind::Aside);
    }

    /// Marks the names of facts and calls, and takes out the arguments of a call that are no part of a board.
    fn unwrap(&mut self) {
        // R starts each line of a vector with the index of its first element, as in `[1] 2 4 1 3`.
        let is_vector = |next: Kind| next.is_entry() || next == Kind::Quote;
        let start = self.marks.first_chunk().filter(|_| self.span().source().starts_with('['));
        let kinds = start.map(|marks| marks.map(|mark| mark.kind));
        let has_index = matches!(kinds, Some([_, Kind::Number, Kind::Close, next]) if is_vector(next));
        let mut kept = 0;
        let mut index = if has_index { 3 } else { 0 };
        while index < self.marks.len() {
            let (keep, length) = wrapper(self.span().slice(index..self.marks.len().min(index + 12)));
            for mark in keep {
                self.marks[kept] = mark;
                kept += 1;
            }
            index += length;
        }
        self.marks.truncate(kept);
    }

    /// A line that only draws a frame leaves no tokens. Dashes may also be a row of a grid, so they become an aside.
    fn cut_ruled_line(&mut self) {
        let is_stroke =
            |symbol| !self.settings.is_given_symbol(symbol) && (words::is_frame(symbol) || "-_#–—".contains(symbol));
        let drawn = || self.span().iter().filter(|token| token.kind.is_entry() || token.kind == Kind::Colon);
        if !drawn().all(|token| token.text.chars().all(is_stroke)) {
            return;
        }
        // A lone `*` is more likely a slip in a board than a frame.
        if drawn().any(|token| token.text.contains(words::is_frame)) && self.span().source().len() > 2 {
            self.marks.clear();
        } else if drawn().any(|token| token.text.starts_with("---")) {
            self.marks.iter_mut().filter(|mark| mark.kind.is_entry()).for_each(|mark| mark.kind = Kind::Aside);
        }
    }
}

/// The tokens to keep of the construct at the start of a span, and the number of tokens that it has.
fn wrapper(span: Span) -> (impl Iterator<Item = Mark> + use<>, usize) {
    let text = |index| span.get(index).map_or("", |token| token.text);
    let find = |wanted| span.iter().position(|token| token.text == wanted);
    let mark = |index: usize| span.marks.get(index).copied();
    let as_kind = |index, kind| mark(index).map(|mark| Mark { kind, ..mark });
    let name = text(0);
    let is_call = text(1) == "(" && span.marks[0].end == span.marks[1].start && name.starts_with(char::is_alphabetic);
    let (keep, length) = match name {
        // numpy's `array([…], dtype=int32)`.
        "," if text(1) == "dtype" => ([None, None], find(")").unwrap_or(1)),
        "dtype" => ([None, None], find(")").unwrap_or(1)),
        // Essence's `[2, 4, 1, 3; int(1..4)]`.
        ";" if text(1) == "int" && text(2) == "(" => ([None, None], find(")").map_or(1, |close| close + 1)),
        // Rust's `vec![…]`.
        _ if name.ends_with('!') && text(1) == "[" => ([None, None], 1),
        // MiniZinc's index ranges.
        "array1d" if is_call => ([mark(1), None], find("[").unwrap_or(2)),
        "array2d" if is_call => {
            ([mark(1), as_kind(4, Kind::Width).filter(|_| find("[") == Some(6))], find("[").unwrap_or(2))
        }
        // A number in a wrapper, as in `[np.int64(1), Some(3)]`.
        _ if is_call && (name.starts_with("np.") || name == "Some") && text(3) == ")" => ([mark(2), None], 4),
        // `Solution(s)` and `main()` are prose.
        _ if is_call
            && !span.slice(1..).source().starts_with("()")
            && !(text(2).starts_with(char::is_alphabetic) && text(3) == ")") =>
        {
            ([as_kind(0, Kind::Fact), None], 1)
        }
        _ => ([mark(0), None], 1),
    };
    (keep.into_iter().flatten(), length)
}

/// The length of the colour code at the start of `rest`.
fn escape_length(rest: &str) -> usize {
    const LONGEST: usize = 48;
    rest.bytes().take(LONGEST).position(|byte| byte.is_ascii_alphabetic()).map_or(1, |last| last + 1)
}

/// Whether a full stop between these texts ends a fact or a Prolog answer. Elsewhere it is an empty square or row.
fn ends_statement(before: &str, after: &str) -> bool {
    before.ends_with(')')
        || before.ends_with(']') && after.starts_with(char::is_whitespace)
        || before.ends_with("] ") && after.trim_start().is_empty()
}

fn is_space(symbol: char) -> bool {
    let is_invisible = matches!(symbol, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}');
    symbol.is_whitespace() || matches!(symbol, '\x1a' | '\x1b') || is_invisible
}

/// Whether `rest` starts with one byte that was not UTF-8, between two numbers. It is a no-break space there.
fn is_lost_space(previous: char, rest: &str) -> bool {
    matches!(previous, '0'..='9' | ',')
        && rest.strip_prefix('\u{fffd}').is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()))
}

fn starts_comment(rest: &str, starts_line: bool) -> bool {
    ["%", "$", "//", "/*"].iter().any(|mark| rest.starts_with(mark))
        || starts_line && [">>>", "```", "<!--"].iter().any(|mark| rest.starts_with(mark))
}

/// A comment ends at its closing mark, if it has one, and otherwise with its line.
fn comment_length(rest: &str) -> usize {
    let marks = [("/*", "*/"), ("<!--", "-->")].into_iter().find(|(open, _)| rest.starts_with(open));
    marks.and_then(|(_, close)| Some(rest.find(close)? + close.len())).unwrap_or(rest.len())
}

fn punctuation(symbol: char) -> Option<Kind> {
    match symbol {
        ',' | '，' | '、' => Some(Kind::Comma),
        ';' | '；' => Some(Kind::Semicolon),
        '|' | '│' | '┃' | '║' => Some(Kind::Bar),
        ':' | '=' => Some(Kind::Colon),
        '[' | '(' | '{' => Some(Kind::Open),
        ']' | ')' | '}' => Some(Kind::Close),
        '"' | '\'' | '`' | '‘' | '’' | '“' | '”' => Some(Kind::Quote),
        _ => None,
    }
}
