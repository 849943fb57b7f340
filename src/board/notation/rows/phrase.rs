//! A phrase is the entries between two brackets, labels or line ends.

use crate::board::notation::entry::Span;

/// What stands at one end of a phrase.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Edge {
    #[default]
    Line,
    Open,
    /// An opening bracket that touches the phrase, as in `array(`.
    Call,
    Close,
    Mark,
    /// A `;` or a `|` between the rows of an array.
    Cut,
}

/// The entries between two edges.
#[derive(Clone, Copy)]
pub(super) struct Phrase<'a> {
    pub(super) span: Span<'a>,
    pub(super) start: Edge,
    pub(super) end: Edge,
    /// Whether a delimiter follows the last entry.
    pub(super) is_trailed: bool,
}

impl Phrase<'_> {
    /// Whether it is all that a pair of brackets holds.
    pub(super) fn is_enclosed(self) -> bool {
        self.start == Edge::Open && self.end == Edge::Close
    }
}
