//! What the stages hand on: rows of entries, and notes on what stands between them.

use super::error::{Place, ReadError};
use super::settings::Base;
use crate::Square;

/// What an entry is. The last three hold the offset of their text in the phrase that they came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Value {
    Number(i64),
    /// Nothing between two delimiters.
    Blank,
    /// `None` or `null`.
    Null,
    /// One symbol, or a run of it. `True` and `False` are `1` and `0`.
    Cell(char),
    /// A run such as `----`, which is a ruled line or else a row without a queen.
    Rule(char),
    /// A chess name's file, from 0, and its rank.
    Square(u32, u32),
    Fen(u32),
    /// What is neither a word nor an entry of any board: `2.5`, `nan`, `#REF!`.
    Stray(u32),
    Word(u32),
}

/// What parts an entry from the one before it. Where there are several, the last in this order counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    /// Nothing, as between the cells of `.Q..`.
    Touch,
    Space,
    /// Several spaces, or the end of a line.
    Wide,
    Tab,
    /// A slash or an arrow. This and the rest are punctuation.
    Link,
    Comma,
    Semicolon,
    Bar,
    /// A delimiter beside a quotation mark.
    Quoted,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) value: Value,
    pub(super) gap: Gap,
    /// The cells of a run, the digits of a number, or the bytes of a text. A number such as `3.0` has 0.
    pub(super) length: u32,
    pub(super) place: Place,
}

impl Entry {
    #[inline]
    pub(super) fn number(&self) -> Option<i64> {
        if let Value::Number(number) = self.value { Some(number) } else { None }
    }

    /// Whether it has enough digits to be a list without spaces. A shorter number is a column, a size or a total.
    pub(super) fn is_long_number(&self) -> bool {
        self.number().is_some() && self.length > 3
    }

    /// Whether it may be an empty row of a list.
    pub(super) fn is_vacant(&self) -> bool {
        matches!(self.value, Value::Number(-1) | Value::Blank | Value::Null | Value::Cell('.' | '_'))
            && self.width() == 1
    }

    /// Whether it is a cell that no list holds.
    pub(super) fn is_symbol(&self) -> bool {
        matches!(self.value, Value::Cell(_) | Value::Rule(_)) && !self.is_vacant()
    }

    /// Whether it is part of a word of several cells.
    pub(super) fn is_in_run(&self) -> bool {
        self.gap == Gap::Touch || self.width() > 1
    }

    pub(super) fn is_square(&self) -> bool {
        matches!(self.value, Value::Square(..))
    }

    pub(super) fn is_word(&self) -> bool {
        matches!(self.value, Value::Word(_))
    }

    /// How many cells it is in a grid.
    pub(super) fn width(&self) -> usize {
        if matches!(self.value, Value::Cell(_) | Value::Rule(_)) { self.length as usize } else { 1 }
    }

    /// The entry as it was written, or nearly so. `text` stands in for one whose value does not say.
    pub(super) fn spelling(&self, text: &str) -> String {
        match self.value {
            Value::Number(number) => format!("{number:0digits$}", digits = self.length as usize),
            Value::Blank => String::new(),
            Value::Null => "null".into(),
            Value::Cell(symbol) | Value::Rule(symbol) => symbol.to_string().repeat(self.width()),
            Value::Square(file, rank) => format!("{}{rank}", Square::file_name(file as usize)),
            _ => text.into(),
        }
    }

    /// An entry for each character, as `2413` and `_3_2` hold them.
    pub(super) fn spelt_out(&self, text: &str) -> Vec<Self> {
        let of_symbol = |(offset, symbol): (usize, char)| {
            let value = symbol.to_digit(10).map_or(Value::Cell(symbol), |digit| Value::Number(digit.into()));
            let gap = if offset == 0 { self.gap } else { Gap::Touch };
            Self { value, gap, length: 1, place: self.place.further(offset) }
        };
        self.spelling(text).chars().enumerate().map(of_symbol).collect()
    }
}

#[inline]
pub(super) fn width(entries: &[Entry]) -> usize {
    entries.iter().map(Entry::width).sum()
}

/// Whether there are n numbers, which are `first` to `first + n − 1` in some order.
pub(super) fn is_permutation(mut numbers: impl ExactSizeIterator<Item = Option<i64>>, first: i64) -> bool {
    let mut seen = vec![false; numbers.len()];
    numbers.all(|number| {
        let seen = number.and_then(|number| seen.get_mut(usize::try_from(number - first).ok()?));
        seen.is_some_and(|seen| !std::mem::replace(seen, true))
    })
}

/// The entries of a line, or of an innermost pair of brackets.
#[derive(Clone, Default)]
pub(super) struct Row {
    pub(super) entries: Vec<Entry>,
    /// The text of the first entry that has one. No later one is needed, since it would be the second fault.
    pub(super) text: String,
    pub(super) place: Place,
    /// How many bytes of the text come before its line.
    pub(super) offset: usize,
    /// How many brackets are round it, apart from its own.
    pub(super) depth: usize,
    pub(super) form: Form,
    pub(super) role: Role,
    /// The size that the text has stated.
    pub(super) size: Option<usize>,
    /// Whether a label on its own line introduces it.
    pub(super) is_labelled: bool,
    /// Whether a delimiter follows its last entry.
    pub(super) is_trailed: bool,
}

impl Row {
    pub(super) fn is_bare(&self) -> bool {
        self.depth == 0 && self.form == Form::Bare
    }

    /// A row of some entries that were taken from this one. Its text goes with the first entry that has one.
    pub(super) fn part(&mut self, entries: Vec<Entry>) -> Self {
        let has_text = entries.iter().any(|it| matches!(it.value, Value::Fen(_) | Value::Stray(_) | Value::Word(_)));
        let text = if has_text { std::mem::take(&mut self.text) } else { String::new() };
        Self { place: entries[0].place, entries, text, ..*self }
    }

    /// An error whose cause goes on from the quoted entry.
    pub(super) fn fault(&self, entry: &Entry, cause: impl std::fmt::Display) -> ReadError {
        entry.place.quoting(&entry.spelling(&self.text), cause)
    }
}

/// What the punctuation says of a row.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Form {
    #[default]
    Bare,
    /// It has brackets of its own.
    Enclosed,
    /// It can only be a row and a column: `(0, 1)`, `0: 1`, `0/1`.
    Pair,
}

/// What a row's label says that it holds.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Role {
    #[default]
    Queens,
    /// All the cells of a grid in one row.
    Matrix,
    /// Blocked squares, with the base that is usual under their label. This and CSPLib's lists are statements.
    Blocked(Option<Base>),
    Init,
    Diagonals,
    Sums,
    Differences,
    /// How many diagonals a list has.
    Length,
}

/// What each of the first two stages gives: its own product, or a note for a later stage.
pub(super) enum Item<Product> {
    Made(Product),
    Note(Note),
}

pub(super) enum Note {
    /// A row that says something about boards, and the start of its record.
    Statement(Row, Place),
    /// So many single words in the layout of a list, and whether they have a line to themselves, as a header does.
    Fields(usize, Place, bool),
    /// The number and the text of a line that gave no row, and whether it is prose and no mere comment or frame.
    Skipped(u32, String, bool),
    BlankLine,
    /// A closing bracket, which leaves so many open.
    Close(usize),
    /// The end of a record, which is a pair of braces or the whole text, with its start and the size that it stated.
    RecordEnd(Place, Option<usize>),
    /// The end of the text, with the first place where a board was introduced and is missing.
    End(Option<ReadError>),
    /// This ends the stream too.
    Fault(ReadError),
}
