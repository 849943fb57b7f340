//! The third stage: blocks to boards. A block waits a little before it is read, since its size or its blocked squares
//! may follow it.

use std::collections::VecDeque;

use super::blocks::{Block, Shape};
use super::error::{Parsed, Place, ReadError, ReadErrorKind, Setting};
use super::found::{Context, Found};
use super::leftovers::Leftovers;
use super::param::Statements;
use super::row::{Form, Item, Note, Role};
use super::settings::{Base, MAX_MARKED, Notation, Settings};
use super::{fen, grid, list, placed};
use crate::Board;

/// How much text the first boards wait for blocked squares that are named after them.
const BYTES_WAITED: usize = 32 << 10;

pub(super) struct Builder<I> {
    pub(super) blocks: I,
    pub(super) settings: Settings,
    pub(super) leftovers: Leftovers,
    waiting: VecDeque<Block>,
    /// The last of these is kept back, since a picture of it may follow.
    ready: VecDeque<Found>,
    /// How the text ended, once it has. An error comes after the boards that are ready.
    end: Option<Option<ReadError>>,
    statements: Option<Statements>,
    /// The place of the last board that was read, and whether it was a bare list, and whether it was a picture.
    last: Option<(Place, bool, bool)>,
    /// The base and the size that boards in each notation have shown.
    shown: [(Option<Base>, Option<usize>); Notation::Param as usize + 1],
}

impl<I: Iterator<Item = Item<Block>>> Iterator for Builder<I> {
    type Item = Parsed<Found>;

    fn next(&mut self) -> Option<Parsed<Found>> {
        while self.ready.len() < 2 && self.end.is_none() {
            if let Err(error) = self.blocks.next().map(|item| self.take(item))? {
                // The boards before an error are read, unless they may lack blocked squares. The first error counts.
                let earlier = self.statements.is_none().then(|| self.read_waiting(0).err()).flatten();
                self.end = Some(earlier.filter(|earlier| earlier.kind() != ReadErrorKind::Ambiguous).or(Some(error)));
            }
        }
        self.ready.pop_front().map(Ok).or_else(|| self.end.as_mut()?.take().map(Err))
    }
}

impl<I> Builder<I> {
    pub(super) fn new(blocks: I, settings: Settings) -> Self {
        let (leftovers, waiting, ready, statements, last, shown) = Default::default();
        let cause =
            settings.given_twice().map(|it| format!("the symbol {it:?} is given two meanings: keep one of them"));
        let end = cause.map(|cause| Some(ReadError::ambiguous(cause, [])));
        Self { blocks, settings, leftovers, waiting, ready, end, statements, last, shown }
    }

    fn take(&mut self, item: Item<Block>) -> Parsed<()> {
        match item {
            Item::Made(block) if self.leftovers.take(&block, &self.settings)? => {}
            Item::Made(block) => {
                let has_waited = |first: &Block| block.rows[0].offset > first.rows[0].offset + BYTES_WAITED;
                let is_due = self.last.is_some() || self.waiting.front().is_some_and(has_waited);
                self.waiting.push_back(block);
                self.read_waiting(if is_due { 1 } else { usize::MAX })?;
            }
            Item::Note(Note::Statement(row, record)) => {
                let statements = self.statements.get_or_insert_with(|| Statements::new(record, row.place));
                if statements.record != record || !row.entries.is_empty() && self.last.is_some_and(|it| it.0 >= record)
                {
                    return Err(row
                        .place
                        .fault("blocked squares come too late here: put them in one list above their boards"));
                }
                statements.add(row)?;
            }
            Item::Note(Note::Fields(count, place, is_line)) => self.leftovers.add_fields(count, place, is_line),
            Item::Note(Note::Skipped(line, text, _)) => self.leftovers.skipped.add(line, &text),
            Item::Note(Note::RecordEnd(start, size)) => self.end_record(start, size)?,
            Item::Note(Note::End(absence)) => self.end = Some(absence.filter(|_| !self.settings.wants_one)),
            Item::Note(Note::Fault(error)) => return Err(error),
            Item::Note(Note::BlankLine | Note::Close(_)) => {}
        }
        Ok(())
    }

    /// Ends a pair of braces, or the whole text, which starts on line 0.
    fn end_record(&mut self, start: Place, size: Option<usize>) -> Parsed<()> {
        // A size that follows its boards is about them too, but below several boards it may be about none.
        if size.is_some() && (start.line > 0 || self.waiting.len() == 1 && self.last.is_none()) {
            let rows = self.waiting.iter_mut().rev().map(|block| &mut block.rows[0]);
            rows.take_while(|row| row.place >= start).for_each(|row| row.size = row.size.or(size));
        }
        if start.line == 0 || self.statements.as_ref().is_some_and(|statements| statements.record == start) {
            self.read_waiting(0)?;
            if let Some(statements) = self.statements.as_ref().filter(|_| self.last.is_none_or(|it| it.0 < start)) {
                self.add(statements.board(size.or(self.settings.size))?, Shape::Pairs, statements.place, false)?;
            }
            self.statements = None;
        }
        match (start.line, self.last) {
            (0, Some(_)) => self.leftovers.finish(self.settings.size.or(size)),
            (0, None) => {
                let (size, place) = self.leftovers.size_alone(self.settings.size, size)?;
                self.add(Found::new(Board::new(size)?, Notation::List), Shape::List, place, false)
            }
            _ => Ok(()),
        }
    }

    /// Reads all but the last `kept` blocks. After an error, none is left to read.
    fn read_waiting(&mut self, kept: usize) -> Parsed<()> {
        if self.statements.as_ref().is_some_and(|it| it.blocked.len().saturating_mul(self.waiting.len()) > MAX_MARKED) {
            return Err(ReadError::too_many_marked());
        }
        while let Some(block) = (self.waiting.len() > kept).then(|| self.waiting.pop_front()).flatten() {
            self.read(&block).inspect_err(|_| self.waiting.clear())?;
        }
        Ok(())
    }

    fn read(&mut self, block: &Block) -> Parsed<()> {
        let (row, asked) = (&block.rows[0], self.settings.notation);
        let (size, is_alone) = (self.settings.size.or(row.size), self.last.is_none() && self.waiting.is_empty());
        let notation = notation(block, asked, size);
        let is_bare_list =
            block.shape == Shape::List && row.is_bare() && !row.is_labelled && size.or(asked.and(Some(0))).is_none();
        if is_bare_list && (2..4).contains(&row.entries.len()) && !is_alone {
            return Err(row
                .place
                .fault("this line is too short to be one of several boards: correct it, or remove it"));
        }
        let (base, own_size) = self.shown[notation as usize];
        let earlier_size = if row.entries.is_empty() { self.ready.back().map(|it| it.board.size()) } else { own_size };
        let context = Context { notation: asked, size, base: self.settings.base.or(base), earlier_size, is_alone };
        let found =
            read_block(block, context, &self.settings).map_err(|error| self.with_advice(error, block, context))?;
        require_size(&found.board, row.size, "stated in the text", row.place)?;
        let is_full = found.board.size() == found.board.queen_count();
        self.shown[notation as usize] = (found.base.or(base), is_full.then_some(found.board.size()).or(own_size));
        self.add(found, block.shape, row.place, is_bare_list)
    }

    /// Keeps those of an error's settings that get past it, and that change no earlier board.
    fn with_advice(&self, error: ReadError, block: &Block, context: Context) -> ReadError {
        let helps = |setting: &&Setting| {
            let context = match **setting {
                // These change how the text is cut into blocks, so they are named only where they are sure to help.
                Setting::Symbols | Setting::Notation(Notation::Grid | Notation::Pairs) => return true,
                Setting::Notation(other) => Context { notation: Some(other), ..context },
                Setting::Base(base) => Context { base: Some(base), ..context },
                Setting::Size(size) => Context { size: context.size.or(Some(size)), ..context },
                Setting::AnySize => Context { size: context.size.or(Some(Board::MAX_SIZE)), ..context },
            };
            // The text may have another fault further on, or need a second setting.
            self.last.is_none()
                && match read_block(block, context, &self.settings) {
                    Ok(found) => context.size.is_none_or(|size| size == found.board.size()),
                    Err(next) if next.kind() == ReadErrorKind::Ambiguous => next.cause() != error.cause(),
                    Err(next) => next.position() > error.position(),
                }
        };
        error.clone().mended_by(error.settings().iter().filter(helps).copied())
    }

    fn add(&mut self, mut found: Found, shape: Shape, place: Place, is_bare_list: bool) -> Parsed<()> {
        require_size(&found.board, self.settings.size, "given", place)?;
        if let Some(statements) = self.statements.as_ref().filter(|statements| place >= statements.record) {
            statements.block(&mut found, self.settings.base)?;
        }
        // A grid beside the same board in another notation is a picture of it.
        let is_grid = |found: &Found| found.notation == Notation::Grid;
        let is_same =
            self.ready.back().is_some_and(|last| is_grid(last) != is_grid(&found) && last.board == found.board);
        let is_picture = is_same && self.last.is_some_and(|(.., was_picture)| !was_picture);
        match self.last.replace((place, is_bare_list, is_picture)) {
            _ if is_picture => return Ok(()),
            Some((above, was_bare_list, _)) if self.settings.wants_one && !self.ready.is_empty() => {
                let cause = format!("there are several boards, and the second starts on line {}", place.line);
                let error = ReadError::new(ReadErrorKind::SeveralBoards, cause + ": give one board at a time");
                let may_be_one = was_bare_list && is_bare_list && above.line + 1 == place.line;
                return Err(error.mended_by(may_be_one.then_some(Setting::Notation(Notation::List))));
            }
            _ => self.leftovers.add_board(shape, &found.board),
        }
        let has_base = matches!(found.notation, Notation::List | Notation::Pairs | Notation::Index);
        let base = found.base.or(self.settings.base).or(Some(Base::Zero)).filter(|_| has_base);
        self.ready.push_back(Found { line: place.line as usize, base, ..found });
        Ok(())
    }
}

fn require_size(board: &Board, size: Option<usize>, source: &str, place: Place) -> Parsed<()> {
    let Some(size) = size.filter(|&size| size != board.size()) else { return Ok(()) };
    let cause = format!("this board is {0} × {0}, but the size {source} is {size}: correct one of them", board.size());
    Err(place.fault(cause).of_kind(ReadErrorKind::WrongSize))
}

/// The notation that a block is in.
fn notation(Block { shape, rows }: &Block, asked: Option<Notation>, size: Option<usize>) -> Notation {
    let entries = &rows[0].entries;
    let is_flat =
        rows[0].role == Role::Matrix || size.is_some_and(|it| it > 1 && it.checked_mul(it) == Some(entries.len()));
    match shape {
        Shape::List | Shape::Lone if asked == Some(Notation::Index) => Notation::Index,
        Shape::List if is_flat && asked.is_none() && entries.iter().all(|it| it.number() < Some(2)) => Notation::Grid,
        Shape::List | Shape::Lone if entries.len() == 1 && entries[0].is_symbol() && entries[0].width() == 1 => {
            Notation::Grid
        }
        Shape::List | Shape::Lone => Notation::List,
        Shape::Grid => Notation::Grid,
        Shape::Pairs => Notation::Pairs,
        Shape::Squares => Notation::Squares,
        Shape::Fen => Notation::Fen,
    }
}

fn read_block(block: &Block, context: Context, settings: &Settings) -> Parsed<Found> {
    let (row, notation) = (&block.rows[0], notation(block, context.notation, context.size));
    let is_matrix = || row.entries.len() == 4 && row.entries.iter().all(|entry| matches!(entry.number(), Some(0 | 1)));
    match (notation, context.notation) {
        // Every notation that names squares prints `[]` for none.
        _ if row.entries.is_empty() => list::read(row, context),
        // Rows with slashes and no empty square are a grid and a FEN alike.
        (_, Some(asked)) if asked != notation && (asked, notation) != (Notation::Fen, Notation::Grid) => {
            Err(row.place.fault(format_args!("this is in the {notation} notation, but {asked} was asked for")))
        }
        (Notation::List, _) => list::read(row, context),
        (Notation::Grid, _) => grid::read(&block.rows, context, settings),
        (Notation::Fen, _) => fen::read(row),
        (Notation::Pairs, None) if row.form != Form::Pair && context.size.unwrap_or(2) == 2 && is_matrix() => {
            let settings = [Notation::Grid, Notation::Pairs].map(Setting::Notation);
            Err(ReadError::ambiguous("this may be a matrix, or two pairs", settings).at(row.place))
        }
        _ => placed::read(row, notation, context),
    }
}
