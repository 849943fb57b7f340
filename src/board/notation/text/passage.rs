//! The tokens of one board, or of a few that only their notation can tell apart.

use super::labels::{Key, Name, Role};
use super::tokens::{Kind, Mark, Span, Token};
use super::words;
use crate::board::notation::error::{Fault, Parsed};

/// A single number under a name that may make it part of a board.
#[derive(Clone, Copy)]
pub(in crate::board) struct NamedNumber {
    pub(in crate::board) key: Key,
    pub(in crate::board) role: Role,
    pub(in crate::board) name: Mark,
    pub(in crate::board) value: Mark,
}

/// The tokens that stood under one role.
#[derive(Default)]
pub(super) struct Section {
    pub(super) marks: Vec<Mark>,
    pub(super) has_entries: bool,
    /// The latest label that gave the role.
    pub(super) label: Option<Mark>,
}

#[derive(Default)]
pub(in crate::board) struct Passage {
    /// The lines that the tokens lie in.
    pub(in crate::board) text: String,
    /// The number of the first of those lines in the input.
    pub(in crate::board) first_line: usize,
    pub(super) sections: [Section; Role::COUNT],
    /// A board on one line above a grid, which programs print to say the same thing twice.
    pub(super) caption: Section,
    pub(in crate::board) numbers: Vec<NamedNumber>,
    pub(in crate::board) notes: Notes,
}

/// What else was seen on the way.
#[derive(Clone, Copy, Default)]
pub(in crate::board) struct Notes {
    pub(in crate::board) size: Option<usize>,
    /// Whether a line starts with Essence's `letting`.
    pub(in crate::board) is_letting: bool,
    /// Whether the blocked squares stand under `blocks =`, as in CSPLib's files for MiniZinc.
    pub(in crate::board) has_blocks_parameter: bool,
    pub(in crate::board) columns_first: bool,
    /// Whether the board is one line of plain numbers, which can only be a list.
    pub(in crate::board) is_plain_list: bool,
    pub(in crate::board) skipped_lines: usize,
    /// The lines that are skipped unless a grid takes them as rows.
    pub(in crate::board) aside_lines: usize,
    /// The lines that are skipped unless their named numbers are the board.
    pub(in crate::board) number_lines: usize,
    /// The name of the facts that are taken as queens.
    pub(in crate::board) fact: Option<Mark>,
    pub(in crate::board) first_word: Option<Mark>,
    /// A word such as `blocked` in what was skipped.
    pub(in crate::board) skipped_block: Option<Mark>,
    /// The words that parted this passage from the next.
    pub(in crate::board) ended_by: Option<Mark>,
}

impl Passage {
    pub(in crate::board) fn span(&self, role: Role) -> Span<'_> {
        Span { text: &self.text, marks: &self.sections[role as usize].marks }
    }

    pub(in crate::board) fn has_entries(&self, role: Role) -> bool {
        self.sections[role as usize].has_entries
    }

    pub(in crate::board) fn label(&self, role: Role) -> Option<&str> {
        self.sections[role as usize].label.map(|label| label.token(&self.text).text)
    }

    /// The caption, and whether it had a label.
    pub(in crate::board) fn caption(&self) -> Option<(Span<'_>, bool)> {
        let span = Span { text: &self.text, marks: &self.caption.marks };
        self.caption.has_entries.then_some((span, self.caption.label.is_some()))
    }

    pub(super) fn set_label(&mut self, role: Role, label: Mark) -> Parsed<()> {
        let name = label.token(&self.text).text;
        if Name::of(name) == Name::Unsupported {
            return Err(unsupported(name));
        }
        let is_assigned = self.text[label.end as usize..].trim_start_matches(' ').starts_with('=');
        self.notes.has_blocks_parameter |= name == "blocks" && is_assigned;
        self.sections[role as usize].label = Some(label);
        Ok(())
    }

    /// Forgets the tokens, and keeps the memory for the next passage.
    pub(super) fn clear(&mut self) {
        for section in self.sections.iter_mut().chain([&mut self.caption]) {
            section.marks.clear();
            section.has_entries = false;
            section.label = None;
        }
        self.numbers.clear();
        self.notes = Notes { columns_first: self.notes.columns_first, ..Notes::default() };
    }

    /// Keeps what a skipped statement may yet contribute: `row 0, column 1`, `q[0] = 1`, or the heading `x,y`.
    pub(super) fn note_prose(&mut self, statement: &[Mark], label_length: usize, role: Role) {
        let span = Span { text: &self.text, marks: statement };
        let entries: Vec<(Token, Mark)> = span.entries().map(|entry| (entry.token, statement[entry.index])).collect();
        let find = |wanted: fn(Token) -> bool| span.iter().position(wanted).map(|index| statement[index]);
        self.notes.first_word = self.notes.first_word.or(find(|token| token.kind == Kind::Word));
        let block = find(|token| token.text.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("block")));
        self.notes.skipped_block = self.notes.skipped_block.or(block);
        for pair in entries.windows(2).filter(|pair| pair[1].0.kind == Kind::Number) {
            let key = Key::of_axis(pair[0].0.text);
            self.numbers.extend(key.map(|key| NamedNumber { key, role, name: pair[0].1, value: pair[1].1 }));
        }
        if let ([(first, _), (second, _)], 0) = (&entries[..], label_length) {
            let axis = |name: &str| Key::of_axis(name.get(..3).unwrap_or(name));
            if let Some((first, second)) = axis(first.text).zip(axis(second.text)) {
                self.notes.columns_first = (first, second) == (Key::Column, Key::Row);
            }
        }
        let Some(value) = single_value(span.slice(label_length..)).filter(|_| label_length > 0) else { return };
        let label = span.slice(..label_length).source();
        let stem = label.trim_end_matches(['"', '\'', ']', ')']);
        let name = stem.trim_end_matches(|symbol: char| symbol.is_ascii_digit());
        let key = match (Name::of(label), words::whole_number(&stem[name.len()..])) {
            (Name::Length(role), _) => Key::Length(role),
            (_, Some(row)) => Key::Variable(row),
            (Name::Of(Role::Board), None) if is_digit_list(label, value.token(&self.text).text) => Key::Digits,
            _ => return,
        };
        let name = Mark { end: statement[0].start + name.len() as u32, ..statement[0] };
        self.numbers.push(NamedNumber { key, role, name, value });
    }
}

/// The one number, or mark for an empty row, that a value is.
pub(super) fn single_value(value: Span) -> Option<Mark> {
    let mut marks = value.marks.iter().filter(|mark| mark.kind.is_entry() || mark.kind == Kind::Open);
    marks.next().copied().filter(|first| matches!(first.kind, Kind::Number | Kind::Vacant) && marks.next().is_none())
}

/// Whether a labelled number could be a list without spaces, as in `Solution: 2413`.
pub(super) fn is_digit_list(label: &str, number: &str) -> bool {
    let mut names = label.split(|symbol: char| !symbol.is_alphabetic()).filter(|name| !name.is_empty());
    let is_named = names.next_back().is_some_and(|name| words::is_any_of(name, &["solution", "queens", "board"]));
    is_named && (4..=9).contains(&number.len()) && words::is_digits(number)
}

pub(super) fn unsupported(name: &str) -> Fault {
    Fault::quoting(name, "does not name queens: if these squares are blocked, call them `blocked`")
}
