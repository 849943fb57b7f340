//! Tells the words of a line from its board: comments, titles, and labels such as `q =`.

use super::{CLOSERS, Kind, OPENERS, Token, Tokens, is_quote, is_vacant, range_of, whole_number};
use crate::Square;
use crate::board::notation::{grid, squares};

/// The judge of words. It needs the size, because on a large board `abc12` is a square.
#[derive(Clone, Copy)]
pub(super) struct Prose {
    longest_file: usize,
}

impl Prose {
    pub(super) fn new(size: Option<usize>) -> Self {
        Self { longest_file: Square::file_name(size.unwrap_or(0)).len().max(2) }
    }

    /// The words that no notation has. A stray letter is none: it is more likely a slip in a board.
    pub(super) fn words(self, line: &str) -> impl Iterator<Item = &str> {
        line.split(|symbol: char| !symbol.is_alphanumeric()).filter(move |&word| {
            let mut letters = word.chars().filter(|symbol| symbol.is_alphabetic() && !matches!(symbol, 'Q' | 'q'));
            let Some(first) = letters.next() else { return false };
            let is_dimensions = word
                .split_once(['x', 'X'])
                .is_some_and(|(rows, columns)| rows == columns && whole_number(rows).is_some());
            let is_word = is_dimensions || !first.is_ascii() || letters.any(|letter| letter != first);
            is_word && !self.is_square(word) && !is_vacant(word) && !grid::is_cell(word)
        })
    }

    fn is_square(self, word: &str) -> bool {
        squares::split_name(word).is_some_and(|(file, _)| file.len() <= self.longest_file)
    }

    /// The line up to its comment. `#` is also a blocked square, so it starts one only before what no row can hold.
    pub(super) fn before_comment(self, line: &str) -> &str {
        let start = line.trim_start();
        let is_comment = ["//", "/*", "%", "$", ">>>", "```", "<!--"].iter().any(|mark| start.starts_with(mark));
        if is_comment || start.starts_with('#') && !grid::could_be_row(start) {
            let words_follow = self.words(start).next().map_or(0, |word| range_of(word, line).start);
            // A row that starts with a blocked square may have a comment of its own.
            let row = line[..words_follow].rfind(" #").map(|end| &line[..end]);
            return row.filter(|row| !is_comment && row.contains(['.', 'Q'])).unwrap_or(&line[..0]);
        }
        let Some(word) = self.words(line).next() else { return line };
        let before = &line[..range_of(word, line).start];
        let is_mark = |&(start, _): &(usize, &str)| before[..start].ends_with([' ', '\t', ',', ';', ']', ')']);
        let marks = ["#", "//", "/*", "%", "$"].map(|mark| before.rmatch_indices(mark).find(is_mark));
        marks.into_iter().flatten().max().map_or(line, |(start, _)| &line[..start])
    }

    /// Whether the line is words, as opposed to a board with a wrong word in it.
    pub(super) fn is_title(self, line: &str) -> bool {
        let Some(first_word) = self.words(line).next() else {
            return is_letter_heading(line) || is_dimensions(line) || is_date(line);
        };
        let before = &line[..range_of(first_word, line).start];
        let mut entries = Tokens::new(before).filter(Token::is_entry);
        let (first, second) = (entries.next(), entries.next());
        let is_column = |token: Option<Token>| token.is_some_and(|token| token.kind != Kind::Word);
        let starts_as_list = is_column(first) && is_column(second) && !is_date(line);
        let starts_as_squares =
            first.is_some_and(|first| self.is_square(first.text) && first.text.contains(char::is_lowercase));
        let is_array = line.trim_start().starts_with(OPENERS)
            && line.contains(',')
            && Tokens::new(line).any(|token| matches!(token.kind, Kind::Number(_)));
        !(starts_as_list || starts_as_squares || is_array)
    }

    /// The cell that holds words in a spreadsheet's row of numbers, such as `#REF!,1` or `0,about 1,0`.
    pub(super) fn bad_cell(self, line: &str) -> Option<&str> {
        if line.contains([':', '=']) || line.contains(OPENERS) {
            return None;
        }
        let is_error_value =
            |cell: &str| cell.starts_with('#') && (cell.ends_with(['!', '?']) || cell == "#N/A") && !cell.contains(' ');
        let row = if line.split([',', ';', '\t']).any(is_error_value) { line } else { self.before_comment(line) };
        let mut cells = row.split([',', ';', '\t']);
        let has_number = cells.clone().any(|cell| whole_number(cell).is_some());
        cells.find(|cell| is_error_value(cell) || self.words(cell).next().is_some()).filter(|_| has_number)
    }

    /// Whether what follows a label could be a board, as opposed to one number, a date or more words.
    pub(super) fn could_be_board(self, value: &str) -> bool {
        if self.words(value).next().is_some() {
            return false;
        }
        let value = value.trim_matches(|symbol: char| symbol.is_whitespace() || is_quote(symbol));
        let entries = || Tokens::new(value).filter(|token| token.is_entry());
        let is_part = |word| self.is_square(word) || grid::could_be_row(word);
        let has_several = entries().nth(1).is_some() || entries().any(|token| self.is_square(token.text));
        value.starts_with(OPENERS)
            || !is_date(value)
                && !value.contains(':')
                && has_several
                && entries().all(|token| token.kind != Kind::Word || is_part(token.text))
    }

    /// The parts of a line such as `n = 4; q = [1, 3, 0, 2]`, `"queens": [` or `Solution 1: 1 3 0 2`.
    pub(super) fn fields(self, line: &str) -> Vec<Field<'_>> {
        let mut fields: Vec<Field> = Vec::new();
        let (mut label_start, mut has_letter) = (0, false);
        for (start, symbol) in line.char_indices() {
            let sign = match symbol {
                ':' | '=' => Some(1),
                '<' if line[start..].starts_with("<-") => Some(2),
                ' ' if line[start..].starts_with(" be ") && line.trim_start().starts_with("letting") => Some(3),
                _ => None,
            };
            has_letter |= symbol.is_alphabetic();
            if let Some(length) = sign.filter(|_| has_letter) {
                if let Some(previous) = fields.last_mut() {
                    previous.value = &line[range_of(previous.value, line).start..label_start];
                }
                fields.push(Field { label: &line[label_start..start], value: &line[start + length..] });
                (label_start, has_letter) = (start + length, false);
            } else if matches!(symbol, ',' | ';') && !fields.is_empty() {
                (label_start, has_letter) = (start + 1, false);
            }
        }
        if fields.is_empty() {
            // `Solution [1, 3, 0, 2]` has a label too, but `Solution (1)` is a title.
            let split = line.find('[').map(|start| line.split_at(start));
            let split = split.filter(|(label, value)| {
                self.is_title(label) && value.contains([',', ' ']) && self.could_be_board(value)
            });
            fields.extend(split.map(|(label, value)| Field { label, value }));
        }
        fields
    }
}

/// A label, and what follows its `:` or `=`.
pub(super) struct Field<'a> {
    label: &'a str,
    pub(super) value: &'a str,
}

impl<'a> Field<'a> {
    /// Whether the label's last word is one of these.
    pub(super) fn is_named(&self, names: &[&str]) -> bool {
        let last = self.label.rsplit(|symbol: char| !symbol.is_alphanumeric()).find(|word| !word.is_empty());
        last.is_some_and(|last| names.iter().any(|name| last.eq_ignore_ascii_case(name)))
    }

    /// The value without the punctuation of the statement or object round it, and whether it goes on in the next line.
    pub(super) fn trimmed(&self) -> (&'a str, bool) {
        let mut depth = 0_usize;
        for (start, symbol) in self.value.char_indices() {
            if OPENERS.contains(&symbol) {
                depth += 1;
            } else if CLOSERS.contains(&symbol) {
                let Some(outer) = depth.checked_sub(1) else { return (self.value[..start].trim(), false) };
                depth = outer;
            }
        }
        let value = self.value.trim();
        if depth > 0 {
            (value, true)
        } else {
            (value.strip_suffix([',', ';', '.']).filter(|rest| !rest.ends_with([' ', '.'])).unwrap_or(value), false)
        }
    }
}

/// `a b c d` above or below a grid, or `x,y` above pairs.
fn is_letter_heading(line: &str) -> bool {
    let words = || line.split(|symbol: char| !symbol.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_file = |(column, word): (usize, &str)| word.eq_ignore_ascii_case(&Square::file_name(column));
    let is_axes = [["x", "y"], ["y", "x"], ["r", "c"], ["i", "j"]].into_iter().any(|axes| words().eq(axes));
    is_axes || words().next().is_some() && words().enumerate().all(is_file)
}

/// Whether the text starts as `2026-03-14` does.
fn is_date(text: &str) -> bool {
    let mut parts = text.trim_start().split('-');
    let mut has_digits =
        |length| parts.next().is_some_and(|part| part.bytes().take_while(u8::is_ascii_digit).count() == length);
    has_digits(4) && has_digits(2) && has_digits(2)
}

/// `8 x 8`.
fn is_dimensions(line: &str) -> bool {
    line.split_once(['x', '×'])
        .is_some_and(|(rows, columns)| rows.trim() == columns.trim() && whole_number(rows.trim()).is_some())
}
