//! What the stages hand on: rows of entries, and notes on what stands between them.

use super::{error::*, settings::Notation};

/// What an entry is. No board has one of the last two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub(super) enum Kind {
    /// A whole number in any spelling.
    Number,
    /// `True` or `False`, which in a grid are 1 and 0.
    Truth,
    /// `None`, or nothing at all between two delimiters.
    Nothing,
    /// One or more symbols: `Q`, `.Q..`.
    Cells,
    /// A run such as `----`, which is a ruled line or else a row without a queen.
    Rule,
    Square,
    Fen,
    /// Words with slashes between them, or squares without spaces: `0/1`, `b4d3a2c1`. Each part becomes an entry.
    Joined,
    /// What is neither a word nor an entry of any board: `2.5`, `nan`, `#REF!`.
    Stray,
    Word,
}

/// What parts an entry from the one before it. Where there are several, the last in this order counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Space,
    /// Several spaces, or the end of a line.
    Wide,
    Tab,
    /// A slash or an arrow. This and the rest are punctuation.
    Link,
    /// A comma, a semicolon or a bar.
    Sign(u8),
    /// A delimiter beside a quotation mark.
    Quoted,
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) kind: Kind,
    /// What was written. To save time, it may be left empty for a number below 100.
    pub(super) text: ecow::EcoString,
    /// A number's value, or a square's rank.
    pub(super) value: i64,
    /// How many cells it is in a grid.
    pub(super) width: u32,
    pub(super) gap: Gap,
    pub(super) place: Place,
}

impl Entry {
    pub(super) fn new(kind: Kind, value: i64, gap: Gap, place: Place) -> Self {
        Self { kind, text: ecow::EcoString::new(), value, width: 1, gap, place }
    }

    pub(super) fn number(&self) -> Option<i64> {
        (self.kind == Kind::Number).then_some(self.value)
    }

    /// Whether it is a number that no cell can be.
    pub(super) fn is_large(&self) -> bool {
        self.number() > Some(1)
    }

    /// Whether it has enough digits to be a list without spaces. A shorter number is a column, a size or a total.
    pub(super) fn is_long_number(&self) -> bool {
        self.text.len() > 3 && self.text.bytes().all(|byte| byte.is_ascii_digit())
    }

    pub(super) fn is_blank(&self) -> bool {
        self.kind == Kind::Nothing && self.text.is_empty()
    }

    /// Whether it may be an empty row of a list.
    pub(super) fn is_vacant(&self) -> bool {
        self.kind == Kind::Nothing || matches!(&*self.text, "." | "_") || self.number() == Some(-1)
    }

    /// Whether it is cells that no list holds.
    pub(super) fn is_symbol(&self) -> bool {
        matches!(self.kind, Kind::Cells | Kind::Rule | Kind::Truth) && !self.is_vacant()
    }

    pub(super) fn is_square(&self) -> bool {
        self.kind == Kind::Square
    }

    pub(super) fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }

    /// An error whose cause goes on from the quoted entry.
    pub(super) fn fault(&self, cause: &str) -> ReadError {
        self.place.quoting(&spelling(std::slice::from_ref(self)), cause)
    }
}

pub(super) fn width(entries: &[Entry]) -> usize {
    entries.iter().map(|entry| entry.width as usize).sum()
}

/// The entries as they were written, with a space between them.
pub(super) fn spelling(entries: &[Entry]) -> String {
    let is_left_out = |it: &Entry| it.kind == Kind::Number && it.text.is_empty();
    let spelt = |it: &Entry| if is_left_out(it) { it.value.to_string() } else { it.text.to_string() };
    entries.iter().map(spelt).collect::<Vec<_>>().join(" ")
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
#[derive(Default)]
pub(super) struct Row {
    pub(super) entries: Vec<Entry>,
    pub(super) place: Place,
    /// How many brackets are round it, apart from its own.
    pub(super) depth: usize,
    pub(super) form: Form,
    /// The list that a label names it as part of, and the start of the record in which that label stands.
    pub(super) list: Meaning,
    pub(super) record: Place,
    /// The size that the text has stated.
    pub(super) size: Option<usize>,
    /// Whether a label on its own line introduces it.
    pub(super) is_labelled: bool,
}

impl Row {
    pub(super) fn is_bare(&self) -> bool {
        self.depth == 0 && self.form == Form::Bare
    }

    /// A row of some entries that were taken from this one.
    pub(super) fn part(&self, entries: &[Entry]) -> Self {
        Self { place: entries[0].place, entries: entries.to_vec(), ..*self }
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

/// What the words of a label mean. From `Queens` on they name a list, and from `Blocked` on its rows are statements.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd)]
pub(super) enum Meaning {
    #[default]
    Other,
    /// `Solution`, which introduces a board even from a line above it.
    Title,
    /// `best`, after which `2413` is a board and no count.
    Board,
    /// A number without words.
    Ordinal,
    /// `solutions`, which may stand before boards or before their number.
    Plural,
    /// `n`, and whether it follows `letting`, as in CSPLib's files.
    Size(bool),
    /// 0 for a row, and 1 for a column.
    Axis(u8),
    Queens,
    /// All the cells of a grid in one row.
    Matrix,
    /// Blocked squares, and whether they usually count from 1. CSPLib's other lists follow.
    Blocked(bool),
    Init,
    Diagonals,
    Sums,
    Differences,
}

/// What each of the first two stages gives: its own product, or a note for a later stage.
pub(super) enum Item {
    Row(Row),
    /// The rows of one board. Only a grid keeps them apart, and other notations join them to the first.
    Block(Notation, Vec<Row>),
    /// A row that says something about boards.
    Statement(Row),
    /// A number that has its line to itself, and is no board.
    Number(i64, Place),
    /// The number and the text of a line that gave no row, and whether it is prose and no mere comment or frame.
    Skipped(u32, String, bool),
    /// A closing bracket, which leaves so many open. A pair of braces is a record, with a start and perhaps a size.
    Close(usize, Option<(Place, Option<usize>)>),
    /// The end of the text, with the size that it stated, and the first place where an expected board is missing.
    End(Option<usize>, Option<ReadError>),
    /// This ends the stream too.
    Fault(ReadError),
}
