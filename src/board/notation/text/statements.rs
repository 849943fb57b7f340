//! Cuts a line into labels and values, and says what each statement is.
//!
//! A value is a board because of the kinds of token that it is written in, and never because its numbers make sense.
//! What is skipped here as words still has to answer to [`Introductions`].

use std::ops::Range;

use super::filler::Filler;
use super::introductions::Introductions;
use super::labels::{Name, Role};
use super::passage::{is_digit_list, single_value};
use super::tokens::{Gap, Kind, Span};
use super::words::{self, square_name};
use crate::Square;
use crate::board::notation::settings::Notation;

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
        let is_numbering = || holds_a_list(line.slice(index + 1..)) || index == 1 && line.len() == 2;
        let label = match name {
            Some(start) => Some(clause_start + start..index),
            // The colon of `12: 1 3 0 2` ends a label, but those of `0: 1, 1: 3` do not.
            None if Some(index) == last_colon && depth == 0 && is_numbering() => {
                Some(if index == 1 { 0 } else { index }..index + 1)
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

/// The number of tokens in a label without a colon: `Solution [1, 3, 0, 2]`, `blocked (1, 2)` or `12. b4 d3`.
fn bare_label_length(line: Span) -> usize {
    let Some((first, second)) = line.get(0).zip(line.get(1)) else { return 0 };
    let Some(last_word) = line.kinds().rposition(|kind| kind == Kind::Word) else {
        return match first.kind {
            Kind::Number if second.text == ")" && holds_a_list(line.slice(2..)) => 2,
            Kind::Number if matches!(second.kind, Kind::Open | Kind::Square) && first.text.ends_with('.') => 1,
            _ => 0,
        };
    };
    let bracket = line.iter().position(|token| token.text == "[").filter(|&bracket| bracket > last_word);
    let is_blocked = first.text.to_ascii_lowercase().starts_with("block") && last_word < 2;
    let length = bracket.or(is_blocked.then_some(last_word + 1)).filter(|_| first.kind == Kind::Word);
    // `Solution [1]` is a title, but `Solution [1,` goes on in the next line.
    let is_value = |value: Span| {
        let entries = value.entries().take(2).count();
        entries == 2 || value.has(Kind::Square) || value.has(Kind::Open) && (entries == 0 || !value.has(Kind::Close))
    };
    length.filter(|&length| is_value(line.slice(length..))).unwrap_or(0)
}

/// How many tokens of each sort a value has.
#[derive(Clone, Copy, Default)]
pub(super) struct TokenCounts {
    /// The tokens that are more than punctuation. The next five sorts are among them.
    pub(super) entries: usize,
    /// Numbers, and marks for an empty row.
    pub(super) columns: usize,
    pub(super) cell_words: usize,
    pub(super) squares: usize,
    pub(super) positions: usize,
    words: usize,
    pub(super) asides: usize,
    pub(super) opens: usize,
    pub(super) closes: usize,
    /// The numbers with a digit from 2 to 9, which no row of a matrix has.
    above_one: usize,
}

impl TokenCounts {
    pub(super) fn of(value: Span) -> Self {
        let mut counts = Self::default();
        let mut previous = "";
        for token in value.iter() {
            let is_above_one = || token.text.bytes().any(|byte| matches!(byte, b'2'..=b'9'));
            counts.above_one += usize::from(token.kind == Kind::Number && is_above_one());
            counts.entries += usize::from(token.kind.is_entry());
            *match token.kind {
                // Prose does not say a word over and over, but `[undefined, undefined, undefined]` does.
                Kind::Word if std::mem::replace(&mut previous, token.text) != token.text => &mut counts.words,
                Kind::Number | Kind::Vacant | Kind::Word => &mut counts.columns,
                Kind::Cells => &mut counts.cell_words,
                Kind::Square => &mut counts.squares,
                Kind::Position => &mut counts.positions,
                Kind::Aside => &mut counts.asides,
                Kind::Open => &mut counts.opens,
                Kind::Close => &mut counts.closes,
                _ => continue,
            } += 1;
        }
        counts
    }

    /// The entries that some notation reads.
    fn readable(&self) -> usize {
        self.columns + self.cell_words + self.squares + self.positions
    }

    pub(super) fn is_grid_row(&self) -> bool {
        self.columns + self.cell_words == self.entries && self.above_one == 0
    }

    /// The notation of a value, if it shows by itself. Two values that show different ones are not one board.
    pub(super) fn notation(&self, value: Span) -> Option<Notation> {
        let numbers = || value.iter().filter_map(|token| token.number());
        // `0 1 2 3` may number the columns of a grid.
        let is_heading = || numbers().zip(numbers().skip(1)).all(|(number, next)| number.abs_diff(next) == 1);
        match self.entries {
            _ if self.positions > 0 => Some(Notation::Fen),
            _ if self.cell_words > 0 && value.source().contains(words::QUEENS) => Some(Notation::Grid),
            entries if entries < 4 => None,
            entries if entries == self.squares => Some(Notation::Squares),
            entries if entries > self.columns || self.above_one < 2 || self.opens != self.closes => None,
            _ if self.opens > 3 || value.has(Kind::Colon) => Some(Notation::Pairs),
            _ => (self.opens < 2 && !value.has(Kind::Link) && !is_heading()).then_some(Notation::List),
        }
    }
}

pub(super) enum Meaning {
    /// A board, or a part of one.
    Value(Role),
    Size(u64),
    /// A label or opening brackets whose value is still to come.
    Opening,
    /// A title, a time or a total.
    Words,
    /// Punctuation between statements.
    Nothing,
}

/// The meaning of a statement that has a label.
pub(super) fn labelled(label: Span, value: Span, counts: &TokenCounts, introductions: &Introductions) -> Meaning {
    let introduces_boards = || introductions.has_label(label.onwards());
    let label = label.source();
    let name = Name::of(label);
    let lone = single_value(value).map(|mark| mark.token(value.text));
    let is_bracketed = value.kinds().find(|&kind| !matches!(kind, Kind::Quote | Kind::Fact)) == Some(Kind::Open);
    let is_empty = counts.entries + counts.asides == 0;
    let is_board = match lone.and_then(|token| token.number().zip(Some(token.text))) {
        Some((size, _)) if name == Name::Size => return Meaning::Size(size),
        // A lone number may be a count, and `[]` may be any list, until the label has shown that it introduces boards.
        Some((_, digits)) => is_digit_list(label, digits) && (is_permutation(digits) || introduces_boards()),
        None if is_empty && (counts.closes == 0 || counts.opens > counts.closes) => return Meaning::Opening,
        // Blocked squares and CSPLib's lists are named by their labels alone.
        None if name.role() != Role::Board && (counts.opens > 0 || counts.readable() > 1) => true,
        None if is_empty => introduces_boards() || !label.contains(char::is_alphabetic),
        None if counts.positions > 0 || is_bracketed && (counts.words == 0 || label.starts_with("letting")) => true,
        // Units and signs make `3 s`, `8 x 8` and `10:00` something else.
        None if counts.words == 0 && !value.has(Kind::Colon) => {
            let is_row = counts.cell_words > 0 && value.source().len() > 2 && value.source().contains(words::QUEENS);
            let is_enough = counts.entries > 1 || counts.squares > 0 || is_row;
            counts.readable() > 2 || counts.readable() == counts.entries && is_enough
        }
        None => has_board_among_words(value, counts),
    };
    if is_board { Meaning::Value(name.role()) } else { Meaning::Words }
}

/// The meaning of a statement that has no label. `role` is the one that a heading above has given.
pub(super) fn bare(value: Span, counts: &TokenCounts, is_whole_line: bool, role: Role, filler: &Filler) -> Meaning {
    let is_empty = counts.entries + counts.asides == 0;
    let is_between_objects = filler.is_in_object && value.empty_brackets().next().is_none();
    let is_punctuation = is_empty && counts.opens == 0 && filler.waiting.is_empty();
    let is_board = match value.len() {
        0 => return Meaning::Nothing,
        _ if filler.is_open() => return Meaning::Value(role),
        _ if is_empty && counts.opens > 0 && (counts.closes == 0 || is_between_objects) => return Meaning::Opening,
        _ if is_punctuation && (!is_whole_line || filler.is_in_object) => return Meaning::Nothing,
        // This is what stands before a label, such as the number of a step.
        _ if !is_whole_line && !is_empty && counts.readable() < 2 && !value.has(Kind::Vacant) => false,
        _ if counts.words == 0 => !is_heading(value),
        _ if filler.expects_board && !filler.waiting.is_empty() => true,
        _ => starts_as_board(value, counts) || has_board_among_words(value, counts),
    };
    // A grid under the title `Blocked` holds its own blocked squares.
    let role = if counts.cell_words + counts.asides > 0 { Role::Board } else { role };
    if is_board { Meaning::Value(role) } else { Meaning::Words }
}

/// Whether a line with words in it starts as a list or as squares do, or is an array or a row of a spreadsheet.
fn starts_as_board(line: Span, counts: &TokenCounts) -> bool {
    let is_list = line.entries().take(2).all(|entry| matches!(entry.token.kind, Kind::Number | Kind::Vacant));
    let first = line.entries().next().map(|entry| entry.token);
    let is_squares = first.is_some_and(|first| first.kind == Kind::Square && first.text.contains(char::is_lowercase));
    let is_array = matches!(line.kinds().next(), Some(Kind::Open | Kind::Fact))
        && line.entries().skip(1).all(|entry| entry.depth > 0)
        && line.entries().nth(1).is_some_and(|second| second.gap.has(Gap::COMMA | Gap::SEMICOLON))
        && (counts.columns > 0 || line.source().starts_with('['));
    let is_sheet_row =
        counts.opens == 0 && !line.has(Kind::Colon) && line.source().split([',', ';', '\t']).any(words::is_digits);
    is_list || is_squares || is_array || is_sheet_row || line.source().starts_with('[') && counts.opens > counts.closes
}

/// Whether the words are slips in a board: one word among three columns or squares, or any number beside four in a row.
fn has_board_among_words(value: Span, counts: &TokenCounts) -> bool {
    let mut in_a_row = 0;
    let has_four_in_a_row = value.entries().any(|entry| {
        let is_part =
            matches!(entry.token.kind, Kind::Number | Kind::Vacant) || square_name(entry.token.text).is_some();
        in_a_row = if is_part && !entry.gap.has(Gap::COLON) { in_a_row + 1 } else { 0 };
        in_a_row == 4
    });
    let has_date = value.has(Kind::Colon) || value.iter().any(|token| token.number() > Some(999));
    counts.positions > 0 || has_four_in_a_row || counts.words == 1 && counts.columns + counts.squares > 2 && !has_date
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

/// Whether the digits are those from 0 or from 1 upwards, in any order.
fn is_permutation(digits: &str) -> bool {
    let mut digits = digits.as_bytes().to_vec();
    digits.sort_unstable();
    digits[0] <= b'1' && digits.windows(2).all(|pair| pair[0] + 1 == pair[1])
}
