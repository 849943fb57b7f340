//! The third stage: blocks to boards.
//!
//! [`notations`] reads each block. The board then waits a little, since [`statements`] about it may follow. Two checks
//! keep a failure from passing as prose: [`introductions`] and [`leftovers`].

mod found;
mod introductions;
mod leftovers;
mod notations;
mod statements;

use std::collections::VecDeque;

pub use self::found::{Found, Skipped};
use self::introductions::Introductions;
use self::leftovers::{Leftovers, Lone};
use self::statements::{Statements, require_size};
use super::alphabet::{Alphabet, Cell};
use super::block::{Block, Shape, Taker};
use super::draft::{Context, Draft};
use super::entry::{Entries, Kind};
use super::error::{Parsed, Place, ReadError, ReadErrorKind, Setting};
use super::event::{Event, Look, Origin};
use super::settings::{Base, MAX_MARKED, Notation, Settings};
use crate::Board;

/// How much text the first boards wait for blocked squares that are named after them.
const BYTES_WAITED: usize = 32 << 10;

pub(super) struct Builder {
    settings: Settings,
    alphabet: Alphabet,
    pub(super) skipped: Skipped,
    statements: Statements,
    introductions: Introductions,
    leftovers: Leftovers,
    /// A block that cannot be read until it is known whether a size or another board follows.
    unread: Option<Unread>,
    entries: Entries,
    /// The boards that have not been taken, with their records. The first `ready` of them are finished.
    queue: VecDeque<(Found, u32)>,
    ready: usize,
    bytes_waited: usize,
    /// The record of the last board that was finished.
    finished_record: Option<u32>,
    /// The last block that was read, and whether its board has been seen twice, as a grid and otherwise.
    last: Option<(Shape, Origin)>,
    has_picture: bool,
    /// Whether a board has been read since the size was stated.
    is_size_used: bool,
    /// The base and the size that boards in each notation have shown.
    shown: [(Option<Base>, Option<usize>); Notation::Param as usize + 1],
}

#[derive(Clone, Copy)]
struct Unread {
    shape: Shape,
    origin: Origin,
    stated_size: Option<usize>,
}

impl Taker for Builder {
    fn block(&mut self, block: &Block) -> Parsed<()> {
        if matches!(block.shape, Shape::Lone | Shape::Decoration) && self.set_aside(block)? {
            return Ok(());
        }
        self.read_unread(false)?;
        self.introductions.board(block.origin.label);
        let stated_size = self.statements.size();
        self.is_size_used = true;
        let shows_size = match block.shape {
            Shape::List => block.span.len() > 3 && block.census.large > 0 && !block.census.kinds.has(Kind::BLANK),
            Shape::Pairs | Shape::Squares => false,
            _ => true,
        };
        if shows_size && self.settings.notation != Some(Notation::Index) {
            return self.read(block, stated_size, false);
        }
        self.entries.clear();
        self.entries.extend(block.span);
        self.unread = Some(Unread { shape: block.shape, origin: block.origin, stated_size });
        Ok(())
    }

    fn event(&mut self, event: Event) -> Parsed<()> {
        match event {
            Event::Row(row) if self.finished_record >= Some(row.origin.scope.record) && !row.span.is_empty() => {
                return Err(ReadError::malformed(
                    row.origin.place,
                    "blocked squares come too late here: put them above so many boards",
                ));
            }
            Event::Row(row) => self.statements.add(row)?,
            Event::Size { size, scope } => (self.statements.size, self.is_size_used) = (Some((size, scope)), false),
            Event::Length { of, length } => self.statements.instance.state_length(of, length),
            Event::Title { heading, names_board } => self.introductions.title(heading, names_board),
            Event::Alone(heading) => self.introductions.alone(heading),

            Event::Lookalike(look, place) => self.leftovers.add_prose(look, place),
            Event::Skipped { line, text, is_prose } => {
                self.skipped.add(line, text);
                if is_prose {
                    self.introductions.prose(line);
                }
            }
            Event::Close { record: Some(record), .. } => self.end_record(record)?,
            Event::End => self.end()?,
            // Above all the boards, a line of fields is a sheet's header.
            Event::Header { fields: Some((look, place)), .. } if self.last.is_some() || self.unread.is_some() => {
                self.leftovers.add_prose(look, place)
            }
            Event::Close { .. } | Event::LineEnd { .. } | Event::Header { .. } => {}
        }
        Ok(())
    }
}

impl Builder {
    pub(super) fn new(settings: Settings, alphabet: Alphabet) -> Self {
        let (skipped, statements, introductions, leftovers, unread, entries, queue) = Default::default();
        let (ready, bytes_waited, finished_record, last, has_picture, is_size_used, shown) = Default::default();
        Self {
            settings,
            alphabet,
            skipped,
            statements,
            introductions,
            leftovers,
            unread,
            entries,
            queue,
            ready,
            bytes_waited,
            finished_record,
            last,
            has_picture,
            is_size_used,
            shown,
        }
    }

    pub(super) fn want_one(&mut self) {
        self.settings.wants_one = true;
    }

    /// The next board that is finished.
    pub(super) fn take(&mut self) -> Option<Found> {
        self.ready = self.ready.checked_sub(1)?;
        self.queue.pop_front().map(|(found, _)| found)
    }

    /// Notes that so many more bytes have been read. After enough of them, only the last board waits.
    pub(super) fn advance(&mut self, bytes: usize) -> Parsed<()> {
        if !self.queue.is_empty() {
            self.bytes_waited = self.bytes_waited.saturating_add(bytes);
        }
        if self.bytes_waited > BYTES_WAITED { self.finish_boards(self.queue.len().saturating_sub(1)) } else { Ok(()) }
    }

    /// Finishes the boards that stand before an error. Returns the first error of the text.
    pub(super) fn stop_at(&mut self, error: ReadError) -> ReadError {
        let earlier = self.read_unread(true).err().filter(|earlier| earlier.kind() != ReadErrorKind::Ambiguous);
        // Without all their blocked squares, the waiting boards would not be the boards of the text.
        if self.statements.lists.is_none() {
            self.ready = self.queue.len();
        }
        earlier.unwrap_or(error)
    }

    /// Takes a block that may be no board. Returns whether it is none.
    fn set_aside(&mut self, block: &Block) -> Parsed<bool> {
        let (span, first) = (block.span, block.span.entries[0]);
        let lone = match block.shape {
            Shape::Decoration => Lone::Prose(span.text(first).starts_with("____").then_some(Look::Digits)),
            _ => self.leftovers.sort(
                block,
                self.settings.size,
                first.symbol().and_then(|it| self.alphabet.cell(it)) == Some(Cell::Queen),
            )?,
        };
        match lone {
            Lone::Board => return Ok(false),
            Lone::Number => self.leftovers.add_number(first)?,
            Lone::Prose(look) => {
                look.into_iter().for_each(|look| self.leftovers.add_prose(look, first.place));
                let words: Vec<String> = span.entries.iter().map(|&entry| span.spelling(entry)).collect();
                self.skipped.add(first.place.line, &words.join(" "));
            }
        }
        block.origin.label.into_iter().for_each(|label| self.introductions.alone(label));
        Ok(true)
    }

    fn read_unread(&mut self, is_last: bool) -> Parsed<()> {
        let Some(Unread { shape, origin, stated_size }) = self.unread.take() else { return Ok(()) };
        let entries = std::mem::take(&mut self.entries);
        let outcome =
            self.read(&Block::new(shape, entries.span(), origin), stated_size, is_last && self.last.is_none());
        self.entries = entries;
        outcome
    }

    fn read(&mut self, block: &Block, stated_size: Option<usize>, is_alone: bool) -> Parsed<()> {
        let (Settings { size, base, notation: asked, .. }, origin) = (self.settings, block.origin);
        let size = size.or(stated_size);
        let notation = notations::of(block, asked, size);
        let is_bare_list = |shape, origin: Origin| shape == Shape::List && origin.is_bare() && origin.label.is_none();
        if is_bare_list(block.shape, origin)
            && notation == Notation::List
            && block.span.len() < 4
            && !is_alone
            && size.is_none()
        {
            return Err(ReadError::malformed(
                origin.place,
                "this line is too short to be one of several boards: correct it, or remove it",
            ));
        }
        let (earlier_base, own_size) = self.shown[notation as usize];
        let earlier_size =
            if block.span.is_empty() { self.queue.back().map(|(last, _)| last.board.size()) } else { own_size };
        let context = Context { notation: asked, size, base, earlier_base, earlier_size, is_alone };
        let draft = notations::read(block, context, self.last.is_none(), &self.alphabet)?;
        require_size(&draft.board, stated_size, "stated in the text", origin.place)?;
        let (size, queens) = (draft.board.size(), draft.board.queen_count());
        self.shown[notation as usize] = (draft.base.or(earlier_base), (size == queens).then_some(size).or(own_size));

        // A grid beside the same board in another notation is a picture of it.
        let is_picture = |(last, _): &(Found, u32)| {
            (last.notation == Notation::Grid) != (notation == Notation::Grid) && last.board == draft.board
        };
        self.has_picture = !self.has_picture && self.queue.back().is_some_and(is_picture);
        let above = self.last.replace((block.shape, origin));
        if self.has_picture {
            return Ok(());
        }
        if let Some((shape, above)) = above.filter(|_| self.settings.wants_one && !self.queue.is_empty()) {
            let may_be_one = is_bare_list(shape, above)
                && is_bare_list(block.shape, origin)
                && above.place.line + 1 == origin.place.line;
            let setting = (may_be_one && context.size.is_none()).then_some(Setting::Notation(Notation::List));
            return Err(ReadError::several_boards(origin.place.line as usize).mended_by(setting));
        }
        self.leftovers.add_board(block, size, queens);
        self.add(draft, origin.place, origin.scope.record)
    }

    fn add(&mut self, Draft { board, notation, base, doubt }: Draft, place: Place, record: u32) -> Parsed<()> {
        require_size(&board, self.settings.size, "given", place)?;
        let has_base = matches!(notation, Notation::List | Notation::Pairs | Notation::Index);
        let base = base.or(self.settings.base).or(Some(Base::Zero)).filter(|_| has_base);
        self.queue.push_back((Found { board, line: place.line as usize, notation, base, warning: doubt }, record));
        Ok(())
    }

    /// Gives the first `count` boards of the queue their blocked squares.
    fn finish_boards(&mut self, count: usize) -> Parsed<()> {
        if self.statements.blocked_count().saturating_mul(count.saturating_sub(self.ready)) > MAX_MARKED {
            return Err(ReadError::too_many_marked());
        }
        while self.ready < count {
            let (found, record) = &mut self.queue[self.ready];
            if self.statements.lists.is_some_and(|(_, scope)| *record >= scope.record) {
                if let Some(place) = self.statements.instance.place.filter(|_| found.notation != Notation::Param) {
                    return Err(ReadError::malformed(
                        place,
                        "this list of CSPLib's stands beside another board: remove one of them",
                    ));
                }
                found.warning = self.statements.block(&mut found.board, self.settings.base)?.or(found.warning.take());
            }
            (self.finished_record, self.ready) = (Some(*record), self.ready + 1);
        }
        Ok(())
    }

    /// Ends the statements of a record, or with 0 those of the whole text.
    fn end_record(&mut self, record: u32) -> Parsed<()> {
        let has_size = self.statements.size.is_some_and(|(_, scope)| scope.record == record);
        let has_lists = self.statements.lists.is_some_and(|(_, scope)| scope.record == record);
        let has_board = self
            .unread
            .map(|it| it.origin)
            .or(self.last.map(|(_, origin)| origin))
            .is_some_and(|it| it.scope.record >= record);
        // A size that no board has followed is about the board before it.
        if has_size && has_board && !self.is_size_used {
            match (&mut self.unread, self.queue.back(), self.last) {
                (Some(unread), ..) => unread.stated_size = unread.stated_size.or(self.statements.size()),
                (_, Some((last, _)), Some((_, origin)))
                    if record > 0 || self.queue.len() == 1 && self.finished_record.is_none() =>
                {
                    require_size(&last.board, self.statements.size(), "stated in the text", origin.place)?;
                }
                _ => {}
            }
        }
        if has_lists || record == 0 {
            self.read_unread(record == 0)?;
            if !has_board && let Some((draft, place)) = self.statements.board(self.settings.size)? {
                let origin = Origin { place, ..Origin::default() };
                self.leftovers.add_board(
                    &Block::new(Shape::Pairs, Default::default(), origin),
                    draft.board.size(),
                    draft.board.queen_count(),
                );
                self.last = Some((Shape::Pairs, origin));
                self.add(draft, place, record)?;
            }
            self.finish_boards(self.queue.len())?;
            self.statements.clear_lists();
        }
        self.statements.size.take_if(|_| has_size && record > 0);
        Ok(())
    }

    fn end(&mut self) -> Parsed<()> {
        self.end_record(0)?;
        let size = self.settings.size.or(self.statements.size());
        match (self.last, self.leftovers.first_number()) {
            (Some(_), _) => {
                self.leftovers.finish(size)?;
                if self.settings.wants_one { Ok(()) } else { self.introductions.finish() }
            }
            (None, Some((number, place))) if self.settings.size == Some(number as usize) => {
                self.leftovers.finish(size)?;
                self.add_empty(number as usize, place)
            }
            (None, Some((number, place))) if size.is_none() => {
                let cause = format!("`{number}` is a lone number, which may be a size or a count, and is no board");
                let fits = (number as usize) <= Board::MAX_SIZE && number != 1 && self.skipped.lines == 0;
                Err(ReadError::ambiguous(cause, fits.then_some(Setting::Size(number.max(1) as usize))).at(place))
            }
            // The board without rows is printed as nothing.
            (None, None) if self.settings.size == Some(0) => self.add_empty(0, Place { line: 1, column: 1 }),
            (None, _) => self.leftovers.finish(size).and(Err(self.no_board())),
        }
    }

    fn add_empty(&mut self, size: usize, place: Place) -> Parsed<()> {
        self.add(Draft::new(Board::new(size)?, Notation::List), place, 0)?;
        self.finish_boards(1)
    }

    fn no_board(&self) -> ReadError {
        const EXAMPLE: &str = "write a board as in `1 3 0 2`, `b4 d5` or a grid of Q and .";
        let error = match &self.skipped.first {
            Some((line, text)) => ReadError::quoting(
                Place { line: *line as u32, column: 1 },
                text,
                format_args!("is no board, and nor is any other line: {EXAMPLE}"),
            ),
            None => ReadError::new(ReadErrorKind::NoBoard, format_args!("the input is empty: {EXAMPLE}")),
        };
        error.of_kind(ReadErrorKind::NoBoard)
    }
}
