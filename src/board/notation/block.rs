//! What the second stage makes of rows.

use super::entry::{Census, Span};
use super::error::Parsed;
use super::event::{Event, Origin};

/// Rows of one shape that stand together.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub(super) shape: Shape,
    /// The entries of all its rows.
    pub(super) span: Span<'a>,
    pub(super) census: Census,
    /// For a grid, where each row ends.
    pub(super) ends: &'a [usize],
    /// For a grid, how many entries at the left and at the right of each row are its label.
    pub(super) margins: [usize; 2],
    /// That of the first row.
    pub(super) origin: Origin,
}

impl<'a> Block<'a> {
    pub(super) fn new(shape: Shape, span: Span<'a>, origin: Origin) -> Self {
        Self { shape, span, census: span.census(), ends: &[], margins: [0; 2], origin }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    List,
    Grid,
    /// Two entries for each queen.
    Pairs,
    Squares,
    Fen,
    /// One entry that has its line to itself.
    Lone,
    /// A ruled line, or the labels of a grid's columns.
    Decoration,
}

/// The stage that takes the blocks, and the events between them.
pub(super) trait Taker {
    fn block(&mut self, block: &Block) -> Parsed<()>;

    fn event(&mut self, event: Event) -> Parsed<()>;
}
