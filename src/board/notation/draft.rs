//! What a notation is told, and what it gives back.

use super::error::ReadError;
use super::settings::{Base, Notation};
use crate::Board;

/// What is known of a board apart from its own block.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    /// The notation that was asked for.
    pub(super) notation: Option<Notation>,
    /// The size that was given, or else stated in the text.
    pub(super) size: Option<usize>,
    /// The base that was given.
    pub(super) base: Option<Base>,
    /// What earlier boards of this notation have shown.
    pub(super) earlier_base: Option<Base>,
    pub(super) earlier_size: Option<usize>,
    /// Whether it is the only board of the text.
    pub(super) is_alone: bool,
}

/// A board as its notation reads it.
pub(super) struct Draft {
    pub(super) board: Board,
    pub(super) notation: Notation,
    /// The base, if it was given or the board shows it.
    pub(super) base: Option<Base>,
    /// Another reading that the writer may have meant.
    pub(super) doubt: Option<ReadError>,
}

impl Draft {
    pub(super) fn new(board: Board, notation: Notation) -> Self {
        Self { board, notation, base: None, doubt: None }
    }
}
