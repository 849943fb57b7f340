//! What the first stage finds in a text.

use super::entry::{Census, Entry, Span};
use super::error::{Parsed, Place};

/// One finding. The second stage uses up the rows, and hands the rest on.
#[derive(Clone, Copy)]
pub(super) enum Event<'a> {
    Row(&'a Row<'a>),
    /// `n = 8`.
    Size {
        size: Entry,
        scope: Scope,
    },
    /// `numdiags = 2`.
    Length {
        of: Role,
        length: Entry,
    },
    /// `Solution 3`. A title that does not name a board, such as `Try 3`, has to show that it introduces them.
    Title {
        heading: Heading,
        names_board: bool,
    },
    /// A label that no row follows.
    Alone(Heading),
    /// Words that are laid out as a board might be.
    Lookalike(Look, Place),
    /// A sheet's header, with how many columns follow the one of row labels, if it has that.
    /// Unless it names the axes, it may also be a board of so many fields.
    Header {
        labelled_width: Option<usize>,
        fields: Option<(Look, Place)>,
    },
    /// A line that gave no row. It is prose, or else a comment or a frame.
    Skipped {
        line: u32,
        text: &'a str,
        is_prose: bool,
    },
    /// The end of a line, outside brackets.
    LineEnd {
        is_blank: bool,
    },
    /// A closing bracket, with how many are still open, and the number of the record if it ends one.
    Close {
        depth: usize,
        record: Option<u32>,
    },
    End,
}

/// The entries of a line, or of an innermost pair of brackets.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub(super) span: Span<'a>,
    pub(super) census: Census,
    pub(super) origin: Origin,
}

/// Where a row stands, and what stands round it.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    pub(super) place: Place,
    /// How many brackets are round the row, apart from its own.
    pub(super) depth: usize,
    pub(super) form: Form,
    /// The label that introduces it. Of several rows under one label, only the first has it.
    pub(super) label: Option<Heading>,
    pub(super) role: Role,
    pub(super) scope: Scope,
    /// Whether a delimiter followed its last entry.
    pub(super) has_trailing_delimiter: bool,
}

impl Origin {
    pub(super) fn is_bare(self) -> bool {
        self.depth == 0 && self.form == Form::Bare
    }
}

/// What the punctuation says of a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Form {
    #[default]
    Bare,
    /// It follows a word such as `Solution` directly, so its first number may be part of that title.
    AfterTitle,
    /// It has brackets of its own.
    Enclosed,
    /// It can only be a row and a column: `(0, 1)`, `0: 1`, `0/1`.
    Pair,
}

/// What a row's label says that it holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Role {
    #[default]
    Queens,
    /// All the cells of a grid in one row.
    Matrix,
    Blocked,
    /// This and the rest are CSPLib's lists.
    Init,
    Diagonals,
    Sums,
    Differences,
}

impl Role {
    /// Whether such rows say something about a board, and are not one themselves.
    pub(super) fn is_statement(self) -> bool {
        !matches!(self, Self::Queens | Self::Matrix)
    }
}

/// The boards that a statement is about.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scope {
    /// A record is a pair of braces. They are numbered from 1 as they open, and 0 is the whole text.
    pub(super) record: u32,
    /// Whether it is written as CSPLib's parameters are.
    pub(super) is_parameter: bool,
}

/// A label or a title.
#[derive(Clone, Copy, Debug)]
pub(super) struct Heading {
    /// A hash of its words, without their numbers and their case.
    pub(super) words: u64,
    pub(super) place: Place,
    /// Whether `:`, `=` or the like follows it.
    pub(super) is_marked: bool,
}

/// A layout that boards and prose can share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Look {
    /// So many single words between delimiters.
    Fields(usize),
    /// One word with digits in it.
    Word,
    /// Digits with a point among them.
    Digits,
}

/// The stage that takes the events.
pub(super) trait Sink: FnMut(Event) -> Parsed<()> {}

impl<F: FnMut(Event) -> Parsed<()>> Sink for F {}
