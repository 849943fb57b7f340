//! Tokens, and views of a run of them.

use std::ops::{BitOr, Range, RangeBounds};

use super::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A whole number.
    Number,
    /// No queen: `_`, `.`, `-1`, `None`, `""`.
    Vacant,
    /// Cells of a grid: `.Q..`, `True`.
    Cells,
    /// A chess name: `b4`.
    Square,
    /// A FEN position, or an address that holds one.
    Position,
    /// A word of prose, or a date.
    Word,
    /// Anything else, such as `x` or `2.5`. It is more likely a slip in a board than a title.
    Stray,
    /// Cells to a grid, and a comment or a ruled line to the other notations: `# 1`, `----`.
    Aside,
    /// The name before a bracket, as in `queen(1,2)`.
    Fact,
    /// The range of columns in MiniZinc's `array2d(1..4, 1..4, […])`.
    Width,
    Open,
    Close,
    Comma,
    Semicolon,
    Bar,
    Tab,
    /// The `/` or `-` that joins two numbers, or the `/` between two rows.
    Link,
    /// `:`, `=` or `<-`.
    Colon,
    Quote,
    LineBreak,
}

impl Kind {
    /// Whether it is more than punctuation.
    pub(crate) fn is_entry(self) -> bool {
        use Kind::*;
        matches!(self, Number | Vacant | Cells | Square | Position | Word | Stray)
    }

    pub(crate) fn is_separator(self) -> bool {
        matches!(self, Self::Comma | Self::Semicolon | Self::Bar)
    }

    /// Whether it can stand between the cells of a spreadsheet or a table.
    pub(crate) fn divides_cells(self) -> bool {
        self.is_separator() || self == Self::Tab
    }
}

/// A token as it is stored, by its place in the text. The largest board has a hundred million, so it is kept small.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    pub(super) kind: Kind,
    pub(super) start: u32,
    pub(super) end: u32,
}

impl Mark {
    pub(crate) fn token(self, text: &str) -> Token<'_> {
        Token { kind: self.kind, text: &text[self.start as usize..self.end as usize] }
    }

    pub(crate) fn offset(self) -> usize {
        self.start as usize
    }

    /// The stretch from the start of this token to the end of a later one.
    pub(crate) fn through(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }

    /// Follows the token when the first `length` bytes of the text are dropped.
    /// If it was among them, it keeps only its kind.
    pub(super) fn shift(&mut self, length: usize) {
        (self.start, self.end) = (self.start.saturating_sub(length as u32), self.end.saturating_sub(length as u32));
    }

    /// A token without text, at the end of this one.
    pub(super) fn followed_by(self, kind: Kind) -> Self {
        Self { kind, start: self.end, end: self.end }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub(crate) kind: Kind,
    pub(crate) text: &'a str,
}

impl Token<'_> {
    pub(crate) fn number(self) -> Option<u64> {
        if self.kind == Kind::Number { words::whole_number(self.text) } else { None }
    }
}

/// A run of tokens.
#[derive(Clone, Copy)]
pub(crate) struct Span<'a> {
    pub(super) text: &'a str,
    pub(super) marks: &'a [Mark],
}

impl<'a> Span<'a> {
    pub(crate) fn len(self) -> usize {
        self.marks.len()
    }

    pub(crate) fn get(self, index: usize) -> Option<Token<'a>> {
        self.marks.get(index).map(|mark| mark.token(self.text))
    }

    pub(crate) fn iter(self) -> impl DoubleEndedIterator<Item = Token<'a>> + ExactSizeIterator + Clone {
        self.marks.iter().map(move |mark| mark.token(self.text))
    }

    pub(crate) fn kinds(self) -> impl DoubleEndedIterator<Item = Kind> + ExactSizeIterator + Clone {
        self.marks.iter().map(|mark| mark.kind)
    }

    pub(crate) fn has(self, kind: Kind) -> bool {
        self.kinds().any(|other| other == kind)
    }

    /// Whether the first entry is of this kind.
    pub(crate) fn starts_with(self, kind: Kind) -> bool {
        self.kinds().find(|kind| kind.is_entry()) == Some(kind)
    }

    pub(crate) fn slice(self, range: impl RangeBounds<usize>) -> Self {
        Self { marks: &self.marks[(range.start_bound().cloned(), range.end_bound().cloned())], ..self }
    }

    /// The parts between the tokens for which `is_end` holds.
    pub(crate) fn split(self, is_end: impl Fn(Token) -> bool) -> impl DoubleEndedIterator<Item = Self> {
        self.marks.split(move |mark| is_end(mark.token(self.text))).map(move |marks| Self { marks, ..self })
    }

    /// The text from the first token to the last.
    pub(crate) fn source(self) -> &'a str {
        self.source_through(self)
    }

    /// The text from the first token to the last one of a later span.
    pub(crate) fn source_through(self, last: Self) -> &'a str {
        let ends = self.marks.first().zip(last.marks.last());
        ends.map_or("", |(first, last)| &self.text[first.start as usize..last.end as usize])
    }

    /// The text from the first token to the end of what has been read.
    pub(super) fn onwards(self) -> &'a str {
        self.marks.first().map_or("", |first| &self.text[first.offset()..])
    }

    /// The places of the brackets that enclose nothing, such as `[]`.
    pub(crate) fn empty_brackets(self) -> impl Iterator<Item = Range<usize>> {
        let mut open = None;
        self.kinds().enumerate().filter(|&(_, kind)| kind != Kind::LineBreak).filter_map(move |(index, kind)| {
            let start = std::mem::replace(&mut open, (kind == Kind::Open).then_some(index));
            start.filter(|_| kind == Kind::Close).map(|start| start..index + 1)
        })
    }

    /// The tokens that are more than punctuation, each with the punctuation before it.
    pub(crate) fn entries(self) -> impl Iterator<Item = Entry<'a>> + Clone {
        let mut gap = Gap::NONE;
        let mut depth = 0_usize;
        self.marks.iter().enumerate().filter_map(move |(index, mark)| {
            let seen = match mark.kind {
                kind if kind.is_entry() => {
                    let gap = std::mem::replace(&mut gap, Gap::NONE);
                    return Some(Entry { token: mark.token(self.text), index, gap, depth });
                }
                Kind::Comma if gap.has(Gap::COMMA) => Gap::BLANK_CELL,
                Kind::Comma => Gap::COMMA,
                Kind::Semicolon | Kind::Bar if gap.has(Gap::SEMICOLON) => Gap::BLANK_CELL,
                Kind::Semicolon | Kind::Bar => Gap::SEMICOLON,
                Kind::Colon => Gap::COLON,
                Kind::Link => Gap::LINK,
                Kind::LineBreak if gap.has(Gap::LINE) => Gap::BLANK_LINE,
                Kind::LineBreak => Gap::LINE,
                Kind::Close if gap.has(Gap::CLOSE) => Gap::OUTER_CLOSE,
                Kind::Close => Gap::CLOSE,
                _ => Gap::NONE,
            };
            gap = gap | seen;
            depth = (depth + usize::from(mark.kind == Kind::Open)).saturating_sub((mark.kind == Kind::Close).into());
            None
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub(crate) token: Token<'a>,
    /// Its place in the span.
    pub(crate) index: usize,
    pub(crate) gap: Gap,
    /// The number of brackets round it.
    pub(crate) depth: usize,
}

/// The set of the kinds of punctuation between two entries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Gap(u16);

impl Gap {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const COMMA: Self = Self(1);
    /// A semicolon or a bar.
    pub(crate) const SEMICOLON: Self = Self(2);
    pub(crate) const COLON: Self = Self(4);
    pub(crate) const LINK: Self = Self(8);
    pub(crate) const LINE: Self = Self(16);
    /// A second line break.
    pub(crate) const BLANK_LINE: Self = Self(32);
    pub(crate) const CLOSE: Self = Self(64);
    /// A second closing bracket.
    pub(crate) const OUTER_CLOSE: Self = Self(128);
    /// A second comma, semicolon or bar.
    pub(crate) const BLANK_CELL: Self = Self(256);

    /// Whether it holds any of these.
    pub(crate) fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }
}

impl BitOr for Gap {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
