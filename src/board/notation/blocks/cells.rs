//! Gathers the rows of a grid. It ends after as many rows as it is wide.

use crate::board::notation::block::{Block, Shape, Taker};
use crate::board::notation::entry::{Census, Entries, Entry, Kind, Span};
use crate::board::notation::error::Parsed;
use crate::board::notation::event::{Origin, Role, Row};
use crate::board::notation::grid::MAX_SIZE;

#[derive(Default)]
pub(super) struct Cells {
    /// Whether the caller asked for a grid, so that no row is a list.
    pub(super) is_forced: bool,
    /// Whether the last board was no grid, so that ruled lines alone are no empty grid.
    pub(super) follows_other: bool,
    entries: Entries,
    ends: Vec<usize>,
    origin: Origin,
    census: Census,
    width: usize,
    /// How many rows at the top may be ruled lines. They are rows only if the grid is short without them.
    fillers: usize,
    is_last_filler: bool,
    margins: [Margin; 2],
    /// Whether a blank line has followed the last row, and whether one followed every row before it.
    after_blank: bool,
    is_spaced: bool,
}

/// The numbers at one end of the rows. They are labels if they count up or down.
#[derive(Clone, Copy, Default)]
struct Margin {
    last: i64,
    step: i64,
    is_broken: bool,
}

impl Margin {
    fn add(&mut self, entry: Entry, row: usize) {
        let step = i64::from(entry.value) - std::mem::replace(&mut self.last, entry.value.into());
        self.is_broken |= entry.kind != Kind::NUMBER || row > 0 && step.abs() != 1 || row > 1 && step != self.step;
        self.step = step;
    }
}

/// Whether a row may be something else: `----`, `,,,`, `* * *`, or a comment such as `# 1`.
fn is_filler(row: &Row) -> bool {
    let (first, kinds) = (row.span.entries[0], row.census.kinds);
    if kinds.has(Kind::CELLS) {
        return false;
    }
    let is_drawn = |symbol| "-#*~".contains(symbol) && row.span.entries.iter().all(|it| it.symbol() == Some(symbol));
    let is_comment = first.symbol() == Some('#') && row.span.count(Kind::SYMBOL) == 1 && kinds.has(Kind::NUMBER);
    row.origin.is_bare()
        && (kinds.has_only(Kind::RULE | Kind::BLANK) || first.symbol().is_some_and(is_drawn) || is_comment)
}

impl Cells {
    pub(super) fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    fn real_rows(&self) -> usize {
        self.ends.len() - self.fillers
    }

    /// Whether the rows can be nothing but a grid.
    fn is_sure(&self) -> bool {
        let kinds = self.census.kinds;
        self.is_forced
            || kinds.has(Kind::SYMBOL | Kind::CELLS | Kind::RULE)
            || kinds.has(Kind::ODD) && !kinds.has(Kind::NUMBER)
    }

    /// Whether a row belongs here whatever it holds, because it is as wide as a grid that lacks rows.
    pub(super) fn claims(&self, row: &Row) -> bool {
        let is_grid = self.real_rows() > 0 && self.is_sure()
            || self.real_rows() > 1 && self.census.large == 0 && self.census.kinds == Kind::NUMBER;
        is_grid && row.span.width() == self.width && !self.after_blank
    }

    /// A blank line ends a grid, unless there is one after each of its rows.
    pub(super) fn passes_blank_line(&mut self) -> bool {
        self.is_spaced |= self.ends.len() == 1;
        self.after_blank = true;
        self.is_spaced && self.real_rows() > 0
    }

    fn margins(&self) -> [usize; 2] {
        if !self.census.kinds.has(Kind::NUMBER) {
            return [0; 2];
        }
        // Rising numbers before empty cells are more likely the first columns of several lists.
        let may_be_lists = !self.is_sure() && self.census.kinds.has(Kind::DOT | Kind::VACANT);
        self.margins.map(|it| {
            usize::from(
                self.ends.len() > 2
                    && self.entries.list.len() > self.ends.len()
                    && !it.is_broken
                    && !(may_be_lists && it.step > 0),
            )
        })
    }

    fn side(&self) -> usize {
        self.width.saturating_sub(self.margins().iter().sum())
    }

    /// Adds a row. Returns the size of the grid that it completes, if it does.
    pub(super) fn add(&mut self, row: &Row, size: Option<usize>, taker: &mut impl Taker) -> Parsed<Option<usize>> {
        let (width, is_filler) = (row.span.width(), is_filler(row));
        let is_ragged = !self.is_empty() && width != self.width;
        let is_fault = self.real_rows() > 0
            && !(is_filler && self.census.kinds.has(Kind::BLANK))
            && (self.is_sure() || self.real_rows() > 1 && self.census.large == 0);
        if is_ragged && !is_fault || self.is_spaced && !self.after_blank {
            self.flush(taker)?;
        }
        if self.is_empty() {
            (self.origin, self.width) = (row.origin, width);
        }
        self.origin.label = self.origin.label.or(row.origin.label.filter(|_| self.real_rows() == 0));
        for (margin, entry) in self.margins.iter_mut().zip([row.span.entries[0], row.span.entries[row.span.len() - 1]])
        {
            margin.add(entry, self.ends.len());
        }
        self.fillers += usize::from(is_filler && self.real_rows() == 0);
        self.entries.extend(row.span);
        self.ends.push(self.entries.list.len());
        self.census.kinds = self.census.kinds | row.census.kinds;
        self.census.large += row.census.large;
        (self.is_last_filler, self.after_blank) = (is_filler, false);

        let is_flat = !is_filler
            && (row.origin.role == Role::Matrix || size.is_some_and(|size| size.checked_mul(size) == Some(width)));
        let is_complete = self.real_rows() >= self.side() || self.fillers == self.width;
        if is_complete || is_flat || width != self.width || width > MAX_SIZE + 2 { self.flush(taker) } else { Ok(None) }
    }

    /// Ends the block. Returns its size, if it is a grid.
    pub(super) fn flush(&mut self, taker: &mut impl Taker) -> Parsed<Option<usize>> {
        let outcome = self.hand_on(taker);
        self.entries.clear();
        self.ends.clear();
        (self.census, self.fillers, self.margins, self.is_spaced, self.after_blank) = Default::default();
        outcome
    }

    fn row(&self, index: usize) -> Span<'_> {
        self.entries.span().slice(index.checked_sub(1).map_or(0, |above| self.ends[above])..self.ends[index])
    }

    fn hand_on(&mut self, taker: &mut impl Taker) -> Parsed<Option<usize>> {
        let (height, side) = (self.ends.len(), self.side());
        let ruled = match self.real_rows() {
            0 if height != self.width || self.follows_other => height,
            // With ruled lines at both ends, nothing shows which of them are rows.
            _ if self.is_last_filler => 0,
            _ => height.saturating_sub(side).min(self.fillers),
        };
        let is_grid = ruled < height && self.is_grid(height - ruled);
        for index in 0..if is_grid { ruled } else { height } {
            let (row, label) = (self.row(index), self.origin.label.filter(|_| index == ruled));
            let shape = match row.only() {
                _ if index < ruled.max(self.fillers) => Shape::Decoration,
                Some(_) => Shape::Lone,
                None => Shape::List,
            };
            taker.block(&Block::new(shape, row, Origin { place: row.entries[0].place, label, ..self.origin }))?;
        }
        if !is_grid {
            return Ok(None);
        }
        self.follows_other = false;
        let start = ruled.checked_sub(1).map_or(0, |last| self.ends[last]);
        let (span, margins) = (self.entries.span().slice(start..), self.margins());
        self.ends[ruled..].iter_mut().for_each(|end| *end -= start);
        let origin = Origin { place: span.entries[0].place, ..self.origin };
        taker.block(&Block {
            shape: Shape::Grid,
            span,
            census: self.census,
            ends: &self.ends[ruled..],
            margins,
            origin,
        })?;
        Ok(Some(side))
    }

    /// Whether the rows are a grid, and not each a list.
    fn is_grid(&self, height: usize) -> bool {
        let span = self.entries.span();
        if self.is_sure() {
            // `....` and `1___` alone are lists without spaces.
            let is_list =
                |only| span.text(only).len() > 3 && span.text(only).bytes().all(|byte| b"._1".contains(&byte));
            return self.is_forced || !span.only().is_some_and(is_list);
        }
        let has_labels = self.margins() != [0; 2];
        let has_zero = || span.entries.iter().any(|entry| entry.number() == Some(0));
        let has_other_empties = self.census.kinds.has(Kind::DOT | Kind::VACANT | Kind::BLANK);
        let is_cells =
            has_labels || (self.census.large <= 1 || span.entries[0].length > 1) && !(has_other_empties && has_zero());
        height > 1
            && is_cells
            && (height == self.side()
                || !self.census.kinds.has(Kind::DOT | Kind::VACANT) && (self.census.large == 0 || height > 2))
    }
}
