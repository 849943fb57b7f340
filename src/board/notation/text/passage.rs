//! The tokens of one board, or of several that only their notation can tell apart.

use std::iter::repeat_n;

use super::labels::{Key, Name, Role};
use super::tokens::{Kind, Mark, Span, Token};
use super::words;
use crate::board::notation::error::{Fault, Parsed};

/// A single number under a name that may make it part of a board.
#[derive(Clone, Copy)]
pub(crate) struct NamedNumber {
    pub(crate) key: Key,
    pub(crate) role: Role,
    pub(crate) name: Mark,
    pub(crate) value: Mark,
}

/// The tokens that stood under one role.
#[derive(Default)]
pub(super) struct Section {
    pub(super) marks: Vec<Mark>,
    /// Whether it holds an entry, or brackets round nothing.
    pub(super) is_filled: bool,
    /// The latest label that gave the role.
    pub(super) label: Option<Mark>,
}

#[derive(Default)]
pub(crate) struct Passage {
    /// The lines that the tokens lie in.
    pub(crate) text: String,
    /// The lines of the input before the text, and the characters before it on its first line.
    pub(super) before: (usize, usize),
    /// The offset of the line in hand. One line may hold many passages.
    pub(crate) last_line: usize,
    pub(crate) end: End,
    pub(super) sections: [Section; Role::COUNT],
    /// A board on one line above a grid, which programs print to say the same thing twice.
    pub(super) caption: Section,
    pub(crate) numbers: Vec<NamedNumber>,
    /// The lines without a value. A grid may still take an `Aside` as a row, and a `Number` line has named numbers.
    pub(crate) skipped: Vec<Mark>,
    pub(crate) notes: Notes,
}

/// Why a passage ends.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum End {
    /// The next value belongs to another board.
    NextBoard,
    /// It has grown long. Its last board may be cut short, and is to be read with what follows.
    Length,
    #[default]
    Input,
}

/// What else was seen on the way.
#[derive(Clone, Copy, Default)]
pub(crate) struct Notes {
    pub(crate) size: Option<usize>,
    /// Whether a line starts with Essence's `letting`.
    pub(crate) is_letting: bool,
    /// Whether the blocked squares stand under `blocks =`, as in CSPLib's files for MiniZinc.
    pub(crate) has_blocks_parameter: bool,
    pub(crate) columns_first: bool,
    /// A label that has `[]` beside it, which is the board if there is no other.
    pub(crate) empty_list: Option<Mark>,
    /// The name of the facts that are taken as queens.
    pub(crate) fact: Option<Mark>,
    pub(crate) first_word: Option<Mark>,
    /// A word such as `blocked` in what was skipped.
    pub(crate) skipped_block: Option<Mark>,
    /// The words that parted this passage from the next.
    pub(crate) ended_by: Option<Mark>,
}

impl Passage {
    pub(crate) fn span(&self, role: Role) -> Span<'_> {
        Span { text: &self.text, marks: &self.sections[role as usize].marks }
    }

    pub(crate) fn is_filled(&self, role: Role) -> bool {
        self.sections[role as usize].is_filled
    }

    /// Whether it names any blocked squares, even as an empty list.
    pub(crate) fn has_blocks(&self) -> bool {
        self.span(Role::Blocked).len() > 0 || self.label(Role::Blocked).is_some()
    }

    pub(crate) fn label(&self, role: Role) -> Option<&str> {
        self.sections[role as usize].label.map(|label| label.token(&self.text).text)
    }

    /// The caption, and its label.
    pub(crate) fn caption(&self) -> Option<(Span<'_>, Option<&str>)> {
        let span = Span { text: &self.text, marks: &self.caption.marks };
        self.caption.is_filled.then_some((span, self.caption.label.map(|label| label.token(&self.text).text)))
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

    /// The line and the column of the input at which a byte of the text stands.
    pub(crate) fn position(&self, offset: usize) -> (usize, usize) {
        let (text, (lines, columns)) = (&self.text[..offset], self.before);
        let column =
            text.rsplit_once('\n').map_or_else(|| columns + text.chars().count(), |(_, it)| it.chars().count());
        (lines + text.bytes().filter(|&byte| byte == b'\n').count() + 1, column + 1)
    }

    /// The offset in the text of the byte with this address.
    pub(crate) fn offset_of(&self, address: usize) -> Option<usize> {
        address.checked_sub(self.text.as_ptr().addr()).filter(|&offset| offset <= self.text.len())
    }

    /// Forgets the tokens, and keeps the memory for the next passage. With `rest`, it keeps the board that starts at
    /// that offset, and the brackets and the quote that are open there.
    pub(super) fn clear(&mut self, rest: Option<usize>) {
        let is_kept = |mark: &Mark| rest.is_some_and(|rest| mark.offset() >= rest);
        for section in self.sections.iter_mut().chain([&mut self.caption]) {
            let done = section.marks.partition_point(|mark| !is_kept(mark));
            let count = |kind| rest.map_or(0, |_| section.marks[..done].iter().filter(|it| it.kind == kind).count());
            let brackets = repeat_n(Kind::Open, count(Kind::Open).saturating_sub(count(Kind::Close)));
            let open = brackets.chain(repeat_n(Kind::Quote, count(Kind::Quote) % 2));
            section.is_filled &= done < section.marks.len();
            section.marks.splice(..done, open.map(|kind| Mark { kind, start: 0, end: 0 }));
            section.label = None;
        }
        self.numbers.retain(|number| is_kept(&number.name));
        self.skipped.retain(is_kept);
        let Notes { size, columns_first, .. } = self.notes;
        self.notes = Notes { size: rest.and(size), columns_first, ..Notes::default() };
    }

    /// Keeps what a skipped statement may yet contribute: `row 0, column 1`, `q[0] = 1`, or the heading `x,y`.
    pub(super) fn note_prose(&mut self, statement: &[Mark], label_length: usize, role: Role) {
        let span = Span { text: &self.text, marks: statement };
        let entries: Vec<(Token, Mark)> = span.entries().map(|entry| (entry.token, statement[entry.index])).collect();
        let find = |wanted: fn(Token) -> bool| span.iter().position(wanted).map(|index| statement[index]);
        if label_length > 0 && span.has(Kind::Open) && span.slice(label_length..).entries().next().is_none() {
            self.notes.empty_list = Some(statement[0].through(statement[label_length - 1]));
        }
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
        // A wrong value is kept too, so that a board of such values is refused and not skipped.
        let mut values = span.slice(label_length..).entries().map(|entry| statement[label_length + entry.index]);
        let Some(value) = values.next().filter(|_| label_length > 0 && values.next().is_none()) else { return };
        let label = span.slice(..label_length).source();
        let stem = label.trim_end_matches(['"', '\'', ']', ')']);
        let name = stem.trim_end_matches(|symbol: char| symbol.is_ascii_digit());
        let key = match (Name::of(label), words::whole_number(&stem[name.len()..])) {
            (Name::Length(role), _) if value.kind == Kind::Number => Key::Length(role),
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
