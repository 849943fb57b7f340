//! Gathers pairs or squares. A board ends with its line once it is full, unless the next queen makes it larger.

use crate::board::notation::block::{Block, Shape, Taker};
use crate::board::notation::entry::{Entries, Kind, Span, is_permutation};
use crate::board::notation::error::Parsed;
use crate::board::notation::event::{Form, Origin, Row};
use crate::board::square::file_and_rank;

#[derive(Default)]
pub(super) struct Queens {
    /// Whether the caller asked for pairs, so that two numbers are never a list.
    pub(super) is_forced: bool,
    are_squares: bool,
    entries: Entries,
    origin: Origin,
    /// The row of each queen.
    rows: Vec<u32>,
    /// The highest row or column, and whether any is 0.
    highest: u32,
    has_zero: bool,
    /// How many queens the latest line has held.
    on_line: usize,
    /// Whether a line of several queens, or a blank line, has ended since the last queen.
    after_line: bool,
    /// Whether an earlier board had one line to itself, so that later ones do too, however short.
    has_line_each: bool,
    /// How many queens the board had when the next one first repeated a row, and whether those had a row each.
    period: Option<(usize, bool)>,
}

impl Queens {
    pub(super) fn end_line(&mut self, is_blank: bool) {
        self.after_line |= is_blank || self.on_line > 1;
        self.on_line = 0;
    }

    fn entries_each(&self) -> usize {
        if self.are_squares { 1 } else { 2 }
    }

    pub(super) fn add(&mut self, shape: Shape, row: &Row, size: Option<usize>, taker: &mut impl Taker) -> Parsed<()> {
        self.are_squares = shape == Shape::Squares;
        if self.after_line && row.origin.label.is_some_and(|label| label.is_marked) {
            self.flush(taker)?;
        }
        for start in (0..row.span.len()).step_by(self.entries_each()) {
            let queen = row.span.slice(start..row.span.len().min(start + self.entries_each()));
            let (rank, file) = coordinates(queen, self.are_squares);
            let count = self.rows.len();
            let is_full = size
                .map_or(count > 3 && count + usize::from(!self.has_zero) > self.highest as usize, |size| count >= size);
            let starts_again = count > 0 && is_full && (size.is_some() || rank <= self.highest);
            let is_one_line = self.entries.list.last().is_some_and(|last| last.place.line == self.origin.place.line);
            if self.after_line && (starts_again || self.has_line_each && is_one_line) {
                self.has_line_each = is_one_line;
                self.flush(taker)?;
            } else if starts_again && self.period.is_none() {
                let has_row_each = |first| is_permutation(self.rows.iter().map(|&row| Some(row)), first);
                self.period = Some((count, count > 3 && (0..=1).any(has_row_each)));
            }
            if self.rows.is_empty() {
                self.origin = Origin { place: queen.entries[0].place, ..row.origin };
            }
            self.entries.extend(queen);
            self.rows.push(rank);
            (self.highest, self.has_zero) = (self.highest.max(rank).max(file), self.has_zero || rank.min(file) == 0);
            (self.on_line, self.after_line) = (self.on_line + 1, false);
            // Where no punctuation parts the boards, a second set of rows shows that the first has ended.
            if let Some((period, true)) = self.period.filter(|&(period, _)| self.rows.len() == 2 * period) {
                self.hand_on_first(period, taker)?;
            }
        }
        self.entries.require_room()
    }

    fn hand_on_first(&mut self, queens: usize, taker: &mut impl Taker) -> Parsed<()> {
        let (all, end) = (std::mem::take(&mut self.entries), queens * self.entries_each());
        taker.block(&Block::new(self.shape(), all.span().slice(..end), self.origin))?;
        self.entries.extend(all.span().slice(end..));
        self.rows.drain(..queens);
        self.origin = Origin { place: self.entries.list[0].place, label: None, ..self.origin };
        Ok(())
    }

    fn shape(&self) -> Shape {
        // `1 0` and `[1, 0]` alone are lists.
        let is_list =
            self.rows.len() == 1 && self.origin.depth == 0 && self.origin.form != Form::Pair && !self.is_forced;
        match () {
            () if self.are_squares => Shape::Squares,
            () if is_list => Shape::List,
            () => Shape::Pairs,
        }
    }

    pub(super) fn flush(&mut self, taker: &mut impl Taker) -> Parsed<()> {
        let outcome = if self.rows.is_empty() {
            Ok(())
        } else {
            taker.block(&Block::new(self.shape(), self.entries.span(), self.origin))
        };
        self.entries.clear();
        self.rows.clear();
        (self.highest, self.has_zero, self.on_line, self.after_line, self.period) = Default::default();
        outcome
    }
}

/// A queen's row and column, as near as its entries give them.
fn coordinates(queen: Span, is_square: bool) -> (u32, u32) {
    if is_square {
        let square = file_and_rank(queen.text(queen.entries[0]));
        return square.map_or((0, 0), |(file, rank)| (rank.saturating_sub(1), file.try_into().unwrap_or(u32::MAX)));
    }
    let mut numbers = queen.entries.iter().map(|entry| if entry.kind == Kind::NUMBER { entry.value } else { 1 });
    (numbers.next().unwrap_or(1), numbers.next().unwrap_or(1))
}
