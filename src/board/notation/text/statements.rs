//! Cuts a line into labels and values, and says whether a value could be part of a board.

use std::ops::Range;

use super::tokens::{Kind, Span};
use super::words;
use crate::Square;
use crate::board::notation::settings::{Notation, Settings};

/// A label such as `q =` or `Solution 1:`, which may be absent, and its value. Both are ranges of a line's tokens.
#[derive(Clone)]
pub(super) struct Statement {
    pub(super) label: Range<usize>,
    pub(super) value: Range<usize>,
}

/// Adds the statements of a line, such as the two of `n = 4; q = [1, 3, 0, 2]`.
pub(super) fn split(line: Span, statements: &mut Vec<Statement>) {
    let is_letting = line.get(0).is_some_and(|first| first.text == "letting");
    let last_colon = line.kinds().rposition(|kind| kind == Kind::Colon);
    let label_end = if last_colon.is_some() || is_letting { 0 } else { bare_label_length(line) };
    let mut current = Statement { label: 0..label_end, value: label_end..line.len() };
    let mut clause_start = label_end;
    let mut depth = 0_usize;
    for (index, token) in line.iter().enumerate().skip(label_end) {
        let is_sign = token.kind == Kind::Colon || is_letting && token.text == "be";
        let name = is_sign.then(|| name_start(line.slice(clause_start..index))).flatten();
        let label = match name {
            Some(start) => Some(clause_start + start..index),
            // The colon of `12: 1 3 0 2` ends a label, but those of `0: 1, 1: 3` do not.
            None if Some(index) == last_colon && depth == 0 && holds_a_list(line.slice(index + 1..)) => {
                Some(index..index + 1)
            }
            // A bracket that was opened before a label ends its value.
            None if token.kind == Kind::Close && depth == 0 && !current.label.is_empty() => Some(index..index),
            None => None,
        };
        depth = (depth + usize::from(token.kind == Kind::Open)).saturating_sub((token.kind == Kind::Close).into());
        if is_sign || token.kind.is_separator() || label.is_some() {
            clause_start = index + 1;
        }
        if let Some(label) = label {
            // The quote and the separator before a label belong to no value.
            current.value.end = label.start;
            for kinds in [[Kind::Quote; 2], [Kind::Comma, Kind::Semicolon]] {
                let last = line.slice(current.value.clone()).kinds().next_back();
                current.value.end -= usize::from(last.is_some_and(|last| kinds.contains(&last)));
            }
            statements.push(std::mem::replace(&mut current, Statement { label, value: index + 1..line.len() }));
            depth = 0;
        }
    }
    statements.push(current);
}

/// Where the label starts in the tokens before a `:` or `=`. A label has a letter.
fn name_start(clause: Span) -> Option<usize> {
    let first_word = clause.kinds().position(|kind| kind == Kind::Word);
    first_word.or_else(|| clause.iter().rposition(|token| token.text.contains(char::is_alphabetic)))
}

fn holds_a_list(value: Span) -> bool {
    value.entries().nth(2).is_some() || value.kinds().next() == Some(Kind::Open)
}

/// The number of tokens in a label without a colon: `Solution [1, 3, 0, 2]`, `blocked (1, 2)` or `12) 1 3 0 2`.
fn bare_label_length(line: Span) -> usize {
    let Some((first, second)) = line.get(0).zip(line.get(1)) else { return 0 };
    let Some(last_word) = line.kinds().rposition(|kind| kind == Kind::Word) else {
        return match first.kind {
            Kind::Number if second.text == ")" && holds_a_list(line.slice(2..)) => 2,
            Kind::Number if second.kind == Kind::Open && first.text.ends_with('.') => 1,
            _ => 0,
        };
    };
    let bracket = line.iter().position(|token| token.text == "[").filter(|&bracket| bracket > last_word);
    let is_blocked = first.text.to_ascii_lowercase().starts_with("block") && last_word < 2;
    let length = bracket.or(is_blocked.then_some(last_word + 1)).filter(|_| first.kind == Kind::Word);
    // `Solution [1]` is a title, but `Solution [1,` goes on in the next line.
    let is_value = |value: Span| {
        value.entries().nth(1).is_some() || value.has(Kind::Square) || value.has(Kind::Open) && !value.has(Kind::Close)
    };
    length.filter(|&length| is_value(line.slice(length..))).unwrap_or(0)
}

/// How many tokens of each sort a value has.
#[derive(Clone, Copy, Default)]
pub(super) struct TokenCounts {
    /// Numbers, and marks for an empty row.
    pub(super) columns: usize,
    pub(super) cell_words: usize,
    pub(super) squares: usize,
    pub(super) positions: usize,
    pub(super) words: usize,
    pub(super) strays: usize,
    pub(super) asides: usize,
    pub(super) opens: usize,
    pub(super) closes: usize,
    separators: usize,
    links: usize,
    colons: usize,
    largest: u64,
    above_one: usize,
    /// The numbers that are one more, or one less, than the number before them.
    steps: usize,
}

impl TokenCounts {
    pub(super) fn of(value: Span) -> Self {
        let mut counts = Self::default();
        let mut previous = u64::MAX;
        for token in value.iter() {
            if let Some(number) = token.number() {
                counts.largest = counts.largest.max(number);
                counts.above_one +=
                    usize::from(number > 1 && token.text.bytes().any(|byte| matches!(byte, b'2'..=b'9')));
                counts.steps += usize::from(number.abs_diff(previous) == 1);
                previous = number;
            }
            *match token.kind {
                Kind::Number | Kind::Vacant => &mut counts.columns,
                Kind::Cells => &mut counts.cell_words,
                Kind::Square => &mut counts.squares,
                Kind::Position => &mut counts.positions,
                Kind::Word => &mut counts.words,
                Kind::Stray => &mut counts.strays,
                Kind::Aside => &mut counts.asides,
                Kind::Open => &mut counts.opens,
                Kind::Close => &mut counts.closes,
                Kind::Comma | Kind::Semicolon | Kind::Bar => &mut counts.separators,
                Kind::Link => &mut counts.links,
                Kind::Colon => &mut counts.colons,
                _ => continue,
            } += 1;
        }
        counts
    }

    /// The tokens that some notation reads.
    pub(super) fn readable(&self) -> usize {
        self.columns + self.cell_words + self.squares + self.positions
    }

    pub(super) fn entries(&self) -> usize {
        self.readable() + self.words + self.strays
    }

    pub(super) fn is_grid_row(&self) -> bool {
        self.columns + self.cell_words == self.entries() && self.above_one == 0
    }

    /// Whether the value is surely a whole board. Two such lines need not be held in memory together.
    pub(super) fn stands_alone(&self, settings: &Settings, size: Option<usize>) -> bool {
        let is_paired =
            self.opens > 1 || self.links + self.colons > 0 || (1..self.columns.max(1) - 1).contains(&self.separators);
        let rows = if is_paired { self.columns / 2 } else { self.columns };
        // Not a row of a matrix, nor the numbers of its columns.
        let is_board = self.above_one > 1 && self.steps + 1 < self.columns && self.largest <= rows as u64;
        let may_be_wrapped = match settings.notation {
            None | Some(Notation::Pairs) => false,
            Some(Notation::List) => size.is_none(),
            Some(_) => true,
        };
        self.positions > 0
            || self.squares >= size.unwrap_or(8).max(3)
            || is_board
                && !may_be_wrapped
                && self.columns == self.entries()
                && self.opens == self.closes
                && size.is_none_or(|size| size == rows)
    }

    /// Whether what follows a label could be a board, as opposed to a time, a date or more words.
    pub(super) fn could_be_labelled_board(&self, value: Span) -> bool {
        let is_bracketed = value.kinds().find(|&kind| !matches!(kind, Kind::Quote | Kind::Fact)) == Some(Kind::Open);
        let is_several = self.readable() > 1
            || self.squares > 0
            || self.cell_words > 0 && value.source().len() > 2 && value.source().contains(words::QUEENS);
        self.positions > 0
            || is_bracketed && self.readable() + self.strays > self.words
            || is_several && self.colons == 0 && self.readable() > 2 * (self.words + self.strays)
    }

    /// Whether a line without a label could be part of a board, even one with a wrong word in it.
    pub(super) fn could_be_bare_board(&self, line: Span) -> bool {
        if self.words == 0 || self.positions > 0 {
            return !is_heading(line);
        }
        let first: Vec<_> = line.entries().take(2).map(|entry| entry.token).collect();
        let starts_as_list =
            first.len() == 2 && first.iter().all(|token| matches!(token.kind, Kind::Number | Kind::Vacant));
        let starts_as_squares = first[0].kind == Kind::Square && first[0].text.contains(char::is_lowercase);
        let is_array = matches!(line.kinds().next(), Some(Kind::Open | Kind::Fact))
            && self.separators > 0
            && self.columns > self.words / 2;
        let is_sheet_row = self.opens + self.colons == 0 && line.source().split([',', ';', '\t']).any(words::is_digits);
        let is_mostly_board = self.colons == 0 && self.columns + self.squares > 2 * self.words && self.largest < 1000;
        starts_as_list || starts_as_squares || is_array || is_sheet_row || is_mostly_board
    }
}

/// `a b c d` above or below a grid, `x,y` above pairs, or `8 x 8`.
fn is_heading(line: Span) -> bool {
    let texts = || line.entries().map(|entry| entry.token.text);
    if !line.has(Kind::Stray) {
        return false;
    }
    let is_files = texts().enumerate().all(|(column, text)| text.eq_ignore_ascii_case(&Square::file_name(column)));
    match texts().take(4).collect::<Vec<_>>()[..] {
        ["x", "y"] | ["y", "x"] | ["r", "c"] | ["i", "j"] => true,
        [rows, "x" | "×", columns] => rows == columns,
        _ => is_files,
    }
}
