//! Decides, from what the board in hand looks like so far, whether the next value starts another.
//!
//! It ends a passage only where that is sure. Boards that stay together are still told apart by their notation.

use super::labels::{Name, Role};
use super::passage::Passage;
use super::statements::TokenCounts;
use super::tokens::{Kind, Mark, Span};
use super::words;
use crate::board::notation::settings::Settings;

/// A value that is about to join a passage.
#[derive(Clone, Copy)]
pub(super) struct Next<'a> {
    pub(super) role: Role,
    pub(super) label: Option<&'a str>,
    pub(super) value: Span<'a>,
    pub(super) counts: &'a TokenCounts,
    pub(super) settings: &'a Settings,
    /// The size that the reader was given, or else the one that the text has stated.
    pub(super) size: Option<usize>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    /// The number of values so far.
    values: usize,
    last: TokenCounts,
    /// The number of cells in the first value, if it could be a row of a grid and has no blank cells. Otherwise 0.
    width: usize,
    /// The first words that have followed the last value.
    pub(super) title: Option<Mark>,
    pub(super) is_after_blank_line: bool,
}

impl Shape {
    pub(super) fn is_ended_by(&self, next: Next, passage: &Passage) -> bool {
        let Next { label, value, counts, settings, size, .. } = next;
        let fact = value.get(0).filter(|first| first.kind == Kind::Fact);
        let is_block_fact = fact.is_some_and(|fact| Name::of(fact.text).role() == Role::Blocked);
        let role = if is_block_fact { Role::Blocked } else { next.role };
        if !passage.has_entries(role) || self.is_caption_of(Next { role, ..next }, passage) {
            return false;
        }
        if self.title.is_some() {
            // A ruled line below a footer is no board, but in a run of grids it may be a row.
            return counts.entries() + counts.opens > 0 || self.last.cell_words > 0;
        }
        if let Some(label) = label {
            // `Row 2: . . Q .` and `Queen 2: (1, 3)` go on from the line before.
            let is_same_label = passage.label(role).is_none_or(|earlier| first_word(earlier) == first_word(label));
            let is_one_queen = counts.entries() <= 2 && counts.positions == 0 && counts.columns != 1;
            return !(is_same_label && (counts.is_grid_row() || is_one_queen));
        }
        let is_after_square_grid = self.is_after_blank_line && self.width > 3 && self.values == self.width;
        is_after_square_grid && counts.entries() > 0
            || counts.stands_alone(settings, size) && self.last.stands_alone(settings, size)
    }

    /// Whether the next value is the first row of a grid, and all that came before is a board on one line.
    pub(super) fn is_caption_of(&self, next: Next, passage: &Passage) -> bool {
        let Next { role, label, value, counts, settings, size } = next;
        let is_one_line = self.values == 1 && !self.last.is_grid_row() && passage.caption().is_none();
        if role != Role::Board || !is_one_line || !counts.is_grid_row() {
            return false;
        }
        match passage.label(Role::Board) {
            Some(_) => label.is_none() && (counts.cell_words > 0 || counts.columns > 2),
            None => value.source().contains(words::QUEENS) && self.last.stands_alone(settings, size),
        }
    }

    /// The shape once the value has joined the passage.
    pub(super) fn after(self, next: Next) -> Self {
        if next.counts.entries() == 0 || next.role != Role::Board {
            let is_ruled_line = next.counts.entries() + next.counts.opens == 0;
            return Self { title: self.title.filter(|_| is_ruled_line && self.values > 0), ..self };
        }
        let width = if self.values == 0 && next.counts.is_grid_row() { row_width(next) } else { self.width };
        Self { values: self.values + 1, last: *next.counts, width, ..Self::default() }
    }
}

fn first_word(label: &str) -> Option<&str> {
    label.split(|symbol: char| !symbol.is_alphabetic()).next()
}

fn row_width(Next { value, settings, .. }: Next) -> usize {
    let words = value.iter().filter(|token| token.kind.is_entry() || token.kind == Kind::Aside);
    let cells = words.map(|word| words::cells(word.text, settings).count()).sum();
    let dividers = value.kinds().filter(|kind| kind.divides_cells()).count();
    let has_border = value.get(0).is_some_and(|first| first.kind == Kind::Bar);
    let has_blank_cells = dividers > 0 && dividers != if has_border { cells + 1 } else { cells - 1 };
    if has_blank_cells { 0 } else { cells }
}
