//! The third stage: blocks to boards. A block waits a little before it is read, since its size or its blocked squares
//! may follow it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::settings::Notation::{Fen, Grid, Index, List, Pairs, Param};
use super::{error::*, fen, found::*, grid, list, param, placed, row::*, settings::*};
use crate::{Board, published};

/// The first boards wait for blocked squares that are named after them, while their entries have at most so many bytes.
const BYTES_WAITED: usize = 32 << 10;

#[derive(Default)]
pub(super) struct Builder {
    pub(super) settings: Settings,
    pub(super) skipped: Skipped,
    /// Where each lone number first stood, and what it may be: the number of boards, or a size or a number of queens.
    numbers: BTreeMap<i64, Place>,
    boards: usize,
    sizes: BTreeSet<usize>,
    waiting: VecDeque<(Notation, Vec<Row>)>,
    bytes_waited: usize,
    /// The last of these is kept back, since a picture of it may follow.
    ready: VecDeque<Found>,
    /// How the text ended, once it has. An error comes after the boards that are ready.
    pub(super) end: Option<Option<ReadError>>,
    /// The statements of one record, and where that starts.
    statements: Vec<Row>,
    record: Place,
    /// The place of the last board that was read, and whether it was a bare list, and whether it was a picture.
    last: Option<(Place, bool, bool)>,
    /// The base and the size that boards in each notation have shown.
    shown: [(Option<Base>, Option<usize>); Param as usize + 1],
}

impl Builder {
    /// The next boards that these blocks make.
    pub(super) fn of(&mut self, mut blocks: impl Iterator<Item = Item>) -> impl Iterator<Item = Parsed<Found>> {
        std::iter::from_fn(move || {
            while self.ready.len() < 2 && self.end.is_none() {
                let Err(error) = self.take(blocks.next()?) else { continue };
                // The boards before an error are read, unless they may lack blocked squares. The first error counts.
                let earlier = self.statements.is_empty().then(|| self.read_waiting(0).err()).flatten();
                self.end = Some(earlier.filter(|earlier| earlier.kind() != ReadErrorKind::Ambiguous).or(Some(error)));
            }
            self.ready.pop_front().map(Ok).or_else(|| self.end.as_mut()?.take().map(Err))
        })
    }

    fn take(&mut self, item: Item) -> Parsed<()> {
        match item {
            Item::Block(notation, rows) => {
                let is_due = self.last.is_some() || self.bytes_waited > BYTES_WAITED;
                let entries = rows.iter().filter(|_| !is_due).flat_map(|row| &row.entries);
                self.bytes_waited += entries.map(|entry| entry.text.len() + 1).sum::<usize>().max(1);
                self.waiting.push_back((notation, rows));
                self.read_waiting(if is_due { 1 } else { usize::MAX })?;
            }
            Item::Statement(row @ Row { record, .. }) => {
                let is_late = !row.entries.is_empty() && self.last.is_some_and(|(place, ..)| place >= record);
                let is_apart = std::mem::replace(&mut self.record, record) != record && !self.statements.is_empty();
                row.place.require(!is_late && !is_apart, "name the blocked squares in one list above their boards")?;
                self.statements.push(row);
            }
            // No text has so many sizes and totals, so one of those that are kept is wrong.
            Item::Number(number, place) if self.numbers.len() < 1000 => _ = self.numbers.entry(number).or_insert(place),
            Item::Skipped(line, text, _) if !text.is_empty() => self.skipped.add(line, &text),
            Item::Close(_, Some((start, size))) => self.end_record(start, size)?,
            Item::End(size, absence) => self.end_text(size, absence)?,
            Item::Fault(error) => return Err(error),
            _ => {}
        }
        Ok(())
    }

    /// Ends a pair of braces, or the whole text, which starts on line 0.
    fn end_record(&mut self, start: Place, size: Option<usize>) -> Parsed<()> {
        // A size that follows its boards is about them too, but below several boards it may be about none.
        if size.is_some() && (start.line > 0 || self.waiting.len() == 1 && self.last.is_none()) {
            let rows = self.waiting.iter_mut().rev().map(|(_, rows)| &mut rows[0]);
            rows.take_while(|row| row.place >= start).for_each(|row| row.size = row.size.or(size));
        }
        if start.line == 0 || start == self.record {
            self.read_waiting(0)?;
            if !self.statements.is_empty() && self.last.is_none_or(|(place, ..)| place < start) {
                let row = Row { place: self.statements[0].place, ..Row::default() };
                self.add(param::read(&self.statements, size.or(self.settings.size))?, &row)?;
            }
            self.statements.clear();
        }
        Ok(())
    }

    /// Checks that there is a board, and that each lone number is a size or a total.
    fn end_text(&mut self, stated: Option<usize>, absence: Option<ReadError>) -> Parsed<()> {
        const HINT: &str = "write a board as in `1 3 0 2`, `b4 d5` or a grid of Q and .";
        self.end_record(Place::default(), stated)?;
        self.end = Some(absence.filter(|_| !self.settings.wants_one));
        let (boards, sizes) = (self.boards as i64, self.sizes.iter().copied().chain(self.settings.size.or(stated)));
        let totals: BTreeSet<_> = sizes.flat_map(|n| [Some(n as u128), published::solutions(n)]).flatten().collect();
        let is_wrong = |number| (number != boards || boards == 0) && !totals.contains(&(number as u128));
        if let Some((number, place)) = self.numbers.iter().filter(|it| is_wrong(*it.0)).min_by_key(|it| it.1) {
            let cause = format!("`{number}` is a lone number, and no board. Nor is it a size or a total");
            return Err(place.fault(format_args!("{cause}, such as the number of boards, which is {boards}")));
        }
        let error = match &self.skipped.first {
            _ if boards > 0 => return Ok(()),
            // The board without rows is printed as nothing.
            _ if self.settings.size == Some(0) => return self.add(Found::new(Board::new(0)?, List), &Row::default()),
            Some((line, text)) => Place { line: *line as u32, column: 1 }.quoting(text, format!("is no board: {HINT}")),
            None => ReadError::new(ReadErrorKind::NoBoard, format!("the input is empty, or only a number: {HINT}")),
        };
        Err(error.of_kind(ReadErrorKind::NoBoard))
    }

    /// Reads all but the last `kept` blocks. After an error, none is left to read.
    fn read_waiting(&mut self, kept: usize) -> Parsed<()> {
        require_within(self.statements.len() * self.waiting.len(), MAX_MARKED)?;
        while let Some((notation, rows)) = (self.waiting.len() > kept).then(|| self.waiting.pop_front()).flatten() {
            self.read(notation, &rows).inspect_err(|_| self.waiting.clear())?;
        }
        Ok(())
    }

    fn read(&mut self, notation: Notation, rows: &[Row]) -> Parsed<()> {
        let (row, settings, (base, own_size)) = (&rows[0], &self.settings, self.shown[notation as usize]);
        let (size, is_alone) = (settings.size.or(row.size), self.last.is_none() && self.waiting.is_empty());
        let earlier_size = if row.entries.is_empty() { self.ready.back().map(|it| it.board.size()) } else { own_size };
        let context = Context { asked: settings.notation, size, base: settings.base.or(base), earlier_size, is_alone };
        let read = |context| read_block(notation, rows, context, settings);
        let found = read(context).map_err(|error| with_advice(error, context, read, self.last.is_none()))?;
        let full_size = Some(found.board.size()).filter(|&size| size == found.board.queen_count());
        self.shown[notation as usize] = (found.base.or(base), full_size.or(own_size));
        self.add(found, row)
    }

    fn add(&mut self, mut found: Found, row: &Row) -> Parsed<()> {
        let (place, own) = (row.place, found.board.size());
        for (size, source) in [(row.size, "stated in the text"), (self.settings.size, "given")] {
            let cause = format_args!("this board is {own} × {own}, but the size {source} is {}", size.unwrap_or(own));
            place.require(size.is_none_or(|it| it == own), cause).map_err(|it| it.of_kind(ReadErrorKind::WrongSize))?;
        }
        let statements = if place < self.record { &[][..] } else { &self.statements };
        param::block(statements, &mut found, self.settings.base)?;
        let is_told = row.size.or(self.settings.size).is_some() || self.settings.notation.is_some();
        let is_bare_list = found.notation == List && row.is_bare() && row.entries.len() > 1 && !is_told;
        // A grid beside the same board in another notation is a picture of it.
        let is_same = |last: &Found| (last.notation == Grid) != (found.notation == Grid) && last.board == found.board;
        let is_picture = self.ready.back().is_some_and(is_same) && self.last.is_some_and(|(.., was_one)| !was_one);
        match self.last.replace((place, is_bare_list, is_picture)) {
            _ if is_picture => return Ok(()),
            Some((above, was_bare_list, _)) if self.settings.wants_one && !self.ready.is_empty() => {
                let cause = format!("there are several boards, and the second starts on line {}", place.line);
                let error = ReadError::new(ReadErrorKind::SeveralBoards, cause + ": give one board at a time");
                let may_be_one = was_bare_list && is_bare_list && above.line + 1 == place.line;
                return Err(error.mended_by(may_be_one.then_some(Setting::Notation(List))));
            }
            _ => self.boards += 1,
        }
        self.sizes.extend([own, found.board.queen_count()]);
        let has_base = matches!(found.notation, List | Pairs | Index);
        let base = found.base.or(self.settings.base).or(Some(Base::Zero)).filter(|_| has_base);
        self.ready.push_back(Found { line: place.line.max(1) as usize, base, ..found });
        Ok(())
    }
}

/// Keeps those of an error's settings that get past it. After the first board, one might change an earlier board.
fn with_advice(error: ReadError, old: Context, read: impl Fn(Context) -> Parsed<Found>, is_first: bool) -> ReadError {
    let helps = |setting: &&Setting| {
        let context = match **setting {
            // These change how the text is cut into blocks, so they are named only where they are sure to help.
            Setting::Symbols | Setting::Notation(Grid | Pairs) => return true,
            Setting::Notation(other) => Context { asked: Some(other), ..old },
            Setting::Base(base) => Context { base: Some(base), ..old },
            Setting::Size(size) => Context { size: old.size.or(Some(size)), ..old },
            Setting::AnySize => Context { size: old.size.or(Some(Board::MAX_SIZE)), ..old },
        };
        is_first && read(context).is_ok_and(|found| context.size.is_none_or(|size| size == found.board.size()))
    };
    error.clone().mended_by(error.settings().iter().filter(helps).copied())
}

fn read_block(notation: Notation, rows: &[Row], context: Context, settings: &Settings) -> Parsed<Found> {
    let (row, asked) = (&rows[0], context.asked.unwrap_or(notation));
    match (notation, asked) {
        // Every notation that names squares prints `[]` for none.
        _ if row.entries.is_empty() || (notation, asked) == (List, List) => list::read(row, context),
        // Rows with slashes and no empty square are a grid and a FEN alike.
        (Grid, Grid | Fen) => grid::read(rows, context, settings),
        (Fen, Fen) => Ok(Found::new(fen::read(&row.entries[0])?, Fen)),
        _ if notation == asked || (notation, asked) == (List, Index) => placed::read(row, asked, context),
        _ => Err(row.place.fault(format_args!("this is in the {notation} notation, but {asked} was asked for"))),
    }
}
