//! The entries of a row: numbers, cells, squares and words. All the stages speak of these.

use std::fmt::Display;
use std::ops::BitOr;
use std::slice::SliceIndex;

use super::error::{Parsed, Place, ReadError};
use super::settings::MAX_BYTES;

/// What an entry looks like. Each kind is one bit, so the same type is also a set of kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Kind(u16);

impl Kind {
    /// A whole number: `3`, `3.0`, `2413`.
    pub(super) const NUMBER: Self = Self(1);
    /// Nothing between two delimiters.
    pub(super) const BLANK: Self = Self(1 << 1);
    /// `.` or `_`, which is an empty row in a list and an empty cell in a grid.
    pub(super) const DOT: Self = Self(1 << 2);
    /// Any other cell: `Q`, `#`, `True`.
    pub(super) const SYMBOL: Self = Self(1 << 3);
    /// One character that has no meaning: `x`, `*`.
    pub(super) const ODD: Self = Self(1 << 4);
    /// `-1`, `None` or `null`.
    pub(super) const VACANT: Self = Self(1 << 5);
    /// Cells without spaces: `.Q..`.
    pub(super) const CELLS: Self = Self(1 << 6);
    /// A ruled line, or a row without a queen: `----`.
    pub(super) const RULE: Self = Self(1 << 7);
    /// A list without spaces that has empty rows: `_3_2`.
    pub(super) const DIGITS: Self = Self(1 << 8);
    /// `b4`.
    pub(super) const SQUARE: Self = Self(1 << 9);
    /// A word that is a square only on a huge board: `utf8`.
    pub(super) const NAME: Self = Self(1 << 10);
    /// `1Q2/3Q/Q3/2Q1`.
    pub(super) const FEN: Self = Self(1 << 11);
    /// `0.25`.
    pub(super) const DECIMAL: Self = Self(1 << 12);
    /// A value that no board may hold: `-7`, `nan`, `#REF!`.
    pub(super) const STRAY: Self = Self(1 << 13);
    /// Anything else, such as a word, a date or a time.
    pub(super) const WORD: Self = Self(1 << 14);

    /// Whether the two sets share a kind.
    pub(super) fn has(self, kinds: Self) -> bool {
        self.0 & kinds.0 != 0
    }

    pub(super) fn has_only(self, kinds: Self) -> bool {
        self.0 & !kinds.0 == 0
    }

    /// Whether an entry's value says all about it, so that its text is not kept.
    fn is_value(self) -> bool {
        self.has(Self::NUMBER | Self::BLANK | Self::DOT | Self::SYMBOL | Self::ODD)
    }
}

impl BitOr for Kind {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What parts an entry from the one before it. Where there are several, the last in this order counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    Space,
    /// Several spaces.
    Wide,
    Tab,
    /// A slash or an arrow.
    Link,
    Comma,
    Semicolon,
    Bar,
    /// A delimiter beside a quotation mark.
    Quoted,
}

impl Gap {
    pub(super) fn is_punctuation(self) -> bool {
        self > Self::Tab
    }
}

/// One item of a row. It is small, because a list may have a hundred million.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    pub(super) kind: Kind,
    pub(super) gap: Gap,
    /// How many characters it has, up to 255. A number that is not plain digits, such as `3.0`, has 0.
    pub(super) length: u8,
    /// The number, the character of a symbol, or else where its text starts.
    pub(super) value: u32,
    pub(super) place: Place,
}

impl Entry {
    pub(super) fn number(self) -> Option<u32> {
        (self.kind == Kind::NUMBER).then_some(self.value)
    }

    pub(super) fn symbol(self) -> Option<char> {
        char::from_u32(self.value).filter(|_| self.kind.has(Kind::DOT | Kind::SYMBOL | Kind::ODD))
    }

    /// Whether it has enough digits to be a list without spaces. A shorter number is a column, a size or a total.
    pub(super) fn is_long_number(self) -> bool {
        self.kind == Kind::NUMBER && self.length >= 4
    }

    /// Whether it is several zeros and ones, which may be a row of a grid.
    pub(super) fn is_binary(self) -> bool {
        let mut digits = (0..u32::from(self.length)).map(|place| self.value / 10_u32.pow(place) % 10);
        self.kind == Kind::NUMBER && self.length > 1 && digits.all(|digit| digit <= 1)
    }
}

/// A buffer of entries, which a stage fills again and again.
#[derive(Default)]
pub(super) struct Entries {
    pub(super) list: Vec<Entry>,
    /// The texts of the entries that have one, each with a line feed after it.
    texts: String,
}

impl Entries {
    pub(super) fn span(&self) -> Span<'_> {
        Span { entries: &self.list, texts: &self.texts }
    }

    /// Adds an entry. If its kind has a text, then its value is set to lead there.
    #[inline]
    pub(super) fn push(&mut self, mut entry: Entry, text: &str) {
        if !entry.kind.is_value() {
            entry.value = self.texts.len() as u32;
            self.texts.push_str(text);
            self.texts.push('\n');
        }
        self.list.push(entry);
    }

    pub(super) fn extend(&mut self, span: Span) {
        span.entries.iter().for_each(|&entry| self.push(entry, span.text(entry)));
    }

    pub(super) fn clear(&mut self) {
        self.list.clear();
        self.texts.clear();
    }

    /// Refuses to hold more than the text of one board can give. An entry takes a byte and a separator at the least.
    pub(super) fn require_room(&self) -> Parsed<()> {
        if self.texts.len().max(2 * self.list.len()) > MAX_BYTES { Err(ReadError::too_long()) } else { Ok(()) }
    }
}

/// A view of some entries.
#[derive(Clone, Copy, Default)]
pub(super) struct Span<'a> {
    pub(super) entries: &'a [Entry],
    texts: &'a str,
}

/// What one pass over some entries shows.
#[derive(Clone, Copy, Default)]
pub(super) struct Census {
    pub(super) kinds: Kind,
    /// How many numbers are above 1, and so are no cells.
    pub(super) large: usize,
    /// Whether all the gaps are the same.
    pub(super) is_even: bool,
}

impl<'a> Span<'a> {
    pub(super) fn len(self) -> usize {
        self.entries.len()
    }

    pub(super) fn is_empty(self) -> bool {
        self.entries.is_empty()
    }

    #[inline]
    pub(super) fn slice(self, range: impl SliceIndex<[Entry], Output = [Entry]>) -> Self {
        Self { entries: &self.entries[range], ..self }
    }

    /// The entry, if there is exactly one.
    pub(super) fn only(self) -> Option<Entry> {
        if let [only] = self.entries { Some(*only) } else { None }
    }

    pub(super) fn count(self, kinds: Kind) -> usize {
        self.entries.iter().filter(|entry| entry.kind.has(kinds)).count()
    }

    pub(super) fn census(self) -> Census {
        let gap = self.entries.last().map(|last| last.gap).unwrap_or_default();
        let mut census = Census { is_even: true, ..Census::default() };
        for (index, entry) in self.entries.iter().enumerate() {
            census.kinds = census.kinds | entry.kind;
            census.large += usize::from((entry.kind == Kind::NUMBER) & (entry.value > 1));
            census.is_even &= (entry.gap == gap) | (index == 0);
        }
        census
    }

    /// The text of an entry whose kind has one.
    #[inline]
    pub(super) fn text(self, entry: Entry) -> &'a str {
        if entry.kind.is_value() {
            return "";
        }
        let (text, least) = (&self.texts[entry.value as usize..], usize::from(entry.length));
        &text[..least + text.as_bytes()[least..].iter().take_while(|&&byte| byte != b'\n').count()]
    }

    /// Any entry as it was written, or nearly so.
    pub(super) fn spelling(self, entry: Entry) -> String {
        match (entry.number(), entry.symbol()) {
            (Some(number), _) => format!("{number:0width$}", width = entry.length.into()),
            (_, Some(symbol)) => symbol.into(),
            _ => self.text(entry).into(),
        }
    }

    /// An error whose cause goes on from the quoted entry.
    pub(super) fn fault(self, entry: Entry, cause: impl Display) -> ReadError {
        ReadError::quoting(entry.place, &self.spelling(entry), cause)
    }

    /// How many cells these are, as a row of a grid.
    #[inline]
    pub(super) fn width(self) -> usize {
        let width = |entry: &Entry| match entry.length {
            length if entry.kind == Kind::NUMBER && self.len() == 1 => length.max(1).into(),
            _ if !entry.kind.has(Kind::CELLS | Kind::RULE) => 1,
            u8::MAX => self.text(*entry).chars().count(),
            length => length.into(),
        };
        match self.entries {
            [only] => width(only),
            entries => entries.iter().map(width).sum(),
        }
    }
}

/// Whether there are n numbers, which are `first` to `first + n − 1` in some order.
pub(super) fn is_permutation(mut numbers: impl ExactSizeIterator<Item = Option<u32>>, first: u32) -> bool {
    let mut seen = vec![false; numbers.len()];
    numbers.all(|number| {
        let seen = number.and_then(|number| seen.get_mut(number.checked_sub(first)? as usize));
        seen.is_some_and(|seen| !std::mem::replace(seen, true))
    })
}

/// Whether the entries are each column of a board once, counted from 0 or from 1.
pub(super) fn are_all_columns(entries: &[Entry]) -> bool {
    (0..=1).any(|first| is_permutation(entries.iter().map(|entry| entry.number()), first))
}
