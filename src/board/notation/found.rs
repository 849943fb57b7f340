//! What a notation is told, and what a reader gives its caller.

use super::{error::ReadError, settings::*};
use crate::Board;

/// What is known of a board apart from its own block.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub(super) asked: Option<Notation>,
    /// The size that was given, or else stated in the text.
    pub(super) size: Option<usize>,
    /// The base that was given, or else shown by an earlier board.
    pub(super) base: Option<Base>,
    pub(super) earlier_size: Option<usize>,
    /// Whether it is the only board of the text.
    pub(super) is_alone: bool,
}

/// A board, and how it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// The board.
    pub board: Board,
    /// The line on which it starts, from 1.
    pub line: usize,
    /// The notation that it was in.
    pub notation: Notation,
    /// The number of its first row and column, if its notation has one.
    pub base: Option<Base>,
    /// Another reading that the writer may have meant, with the setting that gives it.
    pub warning: Option<ReadError>,
}

impl Found {
    pub(super) fn new(board: Board, notation: Notation) -> Self {
        Self { board, line: 1, notation, base: None, warning: None }
    }
}

/// The lines that were titles, comments or frames. Blank lines do not count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// How many there were.
    pub lines: usize,
    /// The number and the text of the first.
    pub first: Option<(usize, String)>,
    /// How many of them hold a digit, and so may have been meant as boards.
    pub lines_with_digits: usize,
    /// The number and the text of the first that holds one.
    pub first_with_digit: Option<(usize, String)>,
}

impl Skipped {
    pub(super) fn add(&mut self, line: u32, text: &str) {
        let has_digit = text.contains(|symbol: char| symbol.is_ascii_digit());
        (self.lines, self.lines_with_digits) = (self.lines + 1, self.lines_with_digits + usize::from(has_digit));
        // A ruled line is known to be one only after the lines below it, so lines come out of order.
        for first in [&mut self.first, &mut self.first_with_digit].into_iter().take(1 + usize::from(has_digit)) {
            first.take_if(|(first, _)| (line as usize) < *first);
            first.get_or_insert_with(|| (line as usize, text.to_owned()));
        }
    }
}
