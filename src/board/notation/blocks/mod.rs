//! The second stage: rows to blocks.
//!
//! [`shape`] says what a row is. A list is a block at once. Rows of other shapes wait until their block ends, which
//! [`cells`] knows for a grid and [`queens`] for pairs and squares.

mod cells;
mod queens;
mod shape;

use self::cells::Cells;
use self::queens::Queens;
use super::block::{Block, Shape, Taker};
use super::entry::{Entries, Kind, are_all_columns};
use super::error::Parsed;
use super::event::{Event, Form, Origin, Row};
use super::settings::{Notation, Settings};

#[derive(Default)]
pub(super) struct Blocks {
    settings: Settings,
    /// The size that the text has stated, and its record.
    stated: Option<(usize, u32)>,
    /// The shape of the block that is being gathered.
    open: Option<Shape>,
    cells: Cells,
    queens: Queens,
    /// Lone entries, a list that is being joined, or a row that may label columns.
    entries: Entries,
    origin: Origin,
    /// Under a header, how many entries a row has after its label.
    labelled_width: Option<usize>,
    /// The size of the last block, if it was a grid and only decorations have followed.
    grid_above: Option<usize>,
    /// Whether the number after a word such as `Solution` is part of that title.
    are_titles_numbered: Option<bool>,
}

impl Blocks {
    pub(super) fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    pub(super) fn want_one(&mut self) {
        self.settings.wants_one = true;
    }

    fn size(&self) -> Option<usize> {
        self.settings.size.or(self.stated.map(|(size, _)| size))
    }

    pub(super) fn feed(&mut self, event: Event, taker: &mut impl Taker) -> Parsed<()> {
        let ends_block = match event {
            // Blocked squares may stand among the queens, so they end nothing.
            Event::Row(row) if row.origin.role.is_statement() && row.census.kinds != Kind::RULE => false,
            Event::Row(row) => return self.row(*row, taker),
            Event::LineEnd { is_blank } => return self.end_line(is_blank, taker),
            Event::Header { labelled_width, .. } => {
                self.labelled_width = labelled_width;
                false
            }
            Event::Size { size, scope } => {
                self.flush(taker)?;
                self.stated = Some((size.value as usize, scope.record));
                false
            }
            Event::Close { depth, record } => {
                if depth < self.origin.depth {
                    self.flush(taker)?;
                }
                self.stated.take_if(|&mut (_, stated_in)| Some(stated_in) == record);
                false
            }
            Event::Skipped { is_prose, .. } => {
                is_prose || self.open == Some(Shape::Lone) && self.entries.list.len() > 3
            }
            Event::Title { .. } | Event::End => true,
            Event::Length { .. } | Event::Alone(_) | Event::Lookalike(..) => false,
        };
        if ends_block {
            self.flush(taker)?;
        }
        taker.event(event)
    }

    fn end_line(&mut self, is_blank: bool, taker: &mut impl Taker) -> Parsed<()> {
        match self.open {
            Some(Shape::Pairs | Shape::Squares) => self.queens.end_line(is_blank),
            Some(Shape::Grid) if !is_blank || self.cells.passes_blank_line() => {}
            // A blank corner shows that a row is a header, however far above its grid.
            Some(Shape::Decoration) if self.entries.list[0].kind == Kind::BLANK => {}
            Some(_) if is_blank => self.flush(taker)?,
            _ => {}
        }
        Ok(())
    }

    fn row(&mut self, mut row: Row, taker: &mut impl Taker) -> Parsed<()> {
        if self.open == Some(Shape::Decoration) {
            self.settle_header(&row, taker)?;
        }
        if let Some(width) =
            shape::column_labels(&row).filter(|_| self.settings.notation.is_none_or(|it| it == Notation::Grid))
        {
            if self.open == Some(Shape::Grid) {
                self.flush(taker)?;
            }
            if self.grid_above == Some(width) && (row.span.entries[0].kind != Kind::SQUARE) {
                self.labelled_width = Some(width);
                return taker.block(&Block::new(Shape::Decoration, row.span, row.origin));
            } else if self.open != Some(Shape::Lone) || row.span.len() > 1 {
                return self.hold(Shape::Decoration, &row, taker);
            }
        }
        if self.has_label(&row)? {
            row.span = row.span.slice(1..);
            row.census = row.span.census();
        }
        self.add(&row, taker)
    }

    /// A row such as `a b c d` labels the columns if the next row fits under it, and is otherwise a row like any other.
    fn settle_header(&mut self, next: &Row, taker: &mut impl Taker) -> Parsed<()> {
        let span = self.entries.span();
        let header = Row { span, census: span.census(), origin: self.origin };
        let Some(width) = shape::column_labels(&header).filter(|&width| shape::fits_under(&header, width, next)) else {
            return self.flush(taker);
        };
        (self.open, self.labelled_width) = (None, Some(width));
        taker.block(&Block::new(Shape::Decoration, span, self.origin))
    }

    /// Whether the first entry is a sheet's row label, or the number of `Solution 1 1 3 0 2`.
    fn has_label(&mut self, row: &Row) -> Parsed<bool> {
        let entries = row.span.entries;
        if entries.first().is_none_or(|first| first.kind != Kind::NUMBER) {
            return Ok(false);
        }
        if row.origin.form != Form::AfterTitle {
            return Ok(self.labelled_width == Some(entries.len() - 1) && row.origin.is_bare() && entries.len() > 2);
        }
        let is_numbered = match self.are_titles_numbered {
            Some(is_numbered) => is_numbered,
            None if entries[0].value > 1 || are_all_columns(entries) => false,
            None if are_all_columns(&entries[1..]) => true,
            None => {
                return Err(row
                    .span
                    .fault(entries[0], "may be a column or part of the title: put a colon before the board"));
            }
        };
        Ok(*self.are_titles_numbered.insert(is_numbered))
    }

    fn add(&mut self, row: &Row, taker: &mut impl Taker) -> Parsed<()> {
        let shape = match (self.open, shape::of(row, self.settings.notation, self.size())) {
            (Some(Shape::Grid), shape) if shape == Shape::Grid || self.cells.claims(row) => Shape::Grid,
            // A column may hold numbers such as 1000, and a column of squares may hold long names.
            (Some(Shape::Lone), Shape::Grid)
                if row.span.only().is_some_and(|it| it.kind == Kind::NUMBER) && self.entries.list.len() > 1 =>
            {
                Shape::Lone
            }
            (Some(Shape::Squares), Shape::Lone) if row.census.kinds == Kind::NAME => Shape::Squares,
            (_, shape) => shape,
        };
        let is_labelled_line = shape == Shape::Lone && row.origin.label.is_some();
        if self.open.is_some()
            && (self.open != Some(shape) || self.origin.depth != row.origin.depth || is_labelled_line)
        {
            self.flush(taker)?;
        }
        self.grid_above = None;
        self.cells.follows_other |= !matches!(shape, Shape::Grid | Shape::Lone);
        let size = self.size();
        match shape {
            Shape::Grid => {
                (self.open, self.origin.depth) = (Some(shape), row.origin.depth);
                self.cells.is_forced = self.settings.notation == Some(Notation::Grid);
                self.grid_above = self.cells.add(row, size, taker)?;
                self.open.take_if(|_| self.cells.is_empty());
                Ok(())
            }
            Shape::Pairs | Shape::Squares => {
                (self.open, self.origin.depth) = (Some(shape), row.origin.depth);
                self.queens.is_forced = self.settings.notation == Some(Notation::Pairs);
                self.queens.add(shape, row, size, taker)
            }
            Shape::Lone => {
                self.hold(shape, row, taker)?;
                // No column of one board has so many numbers that could each be a list.
                const ENOUGH: usize = 64;
                let is_stream = self.entries.list.len() == ENOUGH
                    && self.entries.list[1..].iter().all(|&it| shape::could_be_list(it));
                if is_stream { self.flush(taker) } else { Ok(()) }
            }
            Shape::List if self.is_joined(row) => self.hold(shape, row, taker),
            _ => {
                self.flush(taker)?;
                taker.block(&Block {
                    shape,
                    span: row.span,
                    census: row.census,
                    ends: &[],
                    margins: [0; 2],
                    origin: row.origin,
                })
            }
        }
    }

    /// Where a list or indices are asked for, lines are joined if one board is wanted, or if they are too short.
    fn is_joined(&self, row: &Row) -> bool {
        let is_short =
            self.size().is_some_and(|size| row.span.len() < size && self.settings.notation == Some(Notation::List));
        matches!(self.settings.notation, Some(Notation::List | Notation::Index))
            && row.origin.is_bare()
            && (self.settings.wants_one || is_short)
    }

    fn hold(&mut self, shape: Shape, row: &Row, taker: &mut impl Taker) -> Parsed<()> {
        if self.open != Some(shape) {
            self.flush(taker)?;
            self.entries.clear();
            (self.open, self.origin) = (Some(shape), row.origin);
        }
        self.entries.extend(row.span);
        self.entries.require_room()
    }

    /// Ends the block that is being gathered.
    #[inline]
    fn flush(&mut self, taker: &mut impl Taker) -> Parsed<()> {
        while let Some(shape) = self.open.take() {
            self.end(shape, taker)?;
        }
        Ok(())
    }

    fn end(&mut self, shape: Shape, taker: &mut impl Taker) -> Parsed<()> {
        let (span, origin) = (self.entries.span(), self.origin);
        match shape {
            Shape::Grid => self.cells.flush(taker).map(|size| self.grid_above = size),
            Shape::Pairs | Shape::Squares => self.queens.flush(taker),
            Shape::Lone if !shape::is_column(span, origin, self.settings.notation, self.size()) => (0..span.len())
                .try_for_each(|at| {
                    let origin =
                        Origin { place: span.entries[at].place, label: origin.label.filter(|_| at == 0), ..origin };
                    taker.block(&Block::new(Shape::Lone, span.slice(at..=at), origin))
                }),
            Shape::Decoration => {
                let held = std::mem::take(&mut self.entries);
                self.add(&Row { span: held.span(), census: held.span().census(), origin }, taker)
            }
            _ => taker.block(&Block::new(Shape::List, span, origin)),
        }
    }
}
