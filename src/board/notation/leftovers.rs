//! What stands among the boards and is none: skipped lines, lone numbers, and prose that is laid out as boards are.

use std::collections::{BTreeMap, BTreeSet};

use super::blocks::{Block, Shape};
use super::error::{Parsed, Place, ReadError, ReadErrorKind, Setting};
use super::found::Skipped;
use super::row::Value;
use super::settings::{Cell, Settings};
use crate::{Board, published};

#[derive(Default)]
pub(super) struct Leftovers {
    pub(super) skipped: Skipped,
    /// Where each lone number, and prose with each number of fields, first stood.
    numbers: BTreeMap<i64, Place>,
    fields: BTreeMap<usize, Place>,
    /// The fields, the size and the number of queens of each kind of board.
    kinds: BTreeSet<(usize, usize, usize)>,
    boards: u64,
    /// The shape of the last block that was a board.
    last: Option<Shape>,
}

impl Leftovers {
    /// Takes a block if it is a lone entry and no board. Returns whether it is.
    pub(super) fn take(&mut self, Block { shape, rows }: &Block, settings: &Settings) -> Parsed<bool> {
        let Some(entry) = rows[0].entries.first().filter(|_| *shape == Shape::Lone) else {
            self.last = Some(*shape);
            return Ok(false);
        };
        let (length, size) = (entry.length as usize, settings.size);
        let is_among_digits = self.last.is_none_or(|shape| shape == Shape::Lone) || rows[0].is_labelled;
        let is_total = |number| (0..30).any(|size| published::solutions(size) == Some(number as u128));
        let is_board = match entry.value {
            Value::Number(0..) if size == Some(length) && (length > 3 || self.last.is_none()) => true,
            Value::Number(number @ 0..) => length > 3 && is_among_digits && !is_total(number),
            Value::Cell(symbol) if symbol == '_' || size == Some(1) || settings.cell(symbol) == Some(Cell::Queen) => {
                true
            }
            Value::Cell(symbol) if !symbol.is_alphabetic() && symbol != '?' => false,
            _ => return Err(rows[0].fault(entry, "stands where a board may, and is none: correct it, or remove it")),
        };
        match entry.number().filter(|_| length > 0) {
            _ if is_board => self.last = Some(Shape::Lone),
            Some(number) => drop(self.numbers.entry(number).or_insert(entry.place)),
            None => self.skipped.add(entry.place.line, &entry.spelling("")),
        }
        // No text has so many sizes and totals, and memory must not grow with the lines.
        if self.numbers.len() > 1000 { self.finish(None).and(Ok(!is_board)) } else { Ok(!is_board) }
    }

    /// Takes prose that is laid out as a list. Above all the boards, a line of several fields is a sheet's header.
    pub(super) fn add_fields(&mut self, count: usize, place: Place, is_line: bool) {
        if self.last.is_some() || count == 1 || !is_line {
            self.fields.entry(count).or_insert(place);
        }
    }

    pub(super) fn add_board(&mut self, shape: Shape, board: &Board) {
        let fields = match shape {
            Shape::Lone | Shape::Fen | Shape::Squares => 1,
            Shape::List if board.size() > 2 => board.size(),
            _ => 0,
        };
        self.kinds.insert((fields, board.size(), board.queen_count()));
        self.boards += 1;
    }

    /// Checks them against the boards. `size` was given or stated, and counts even if no board has it.
    pub(super) fn finish(&self, size: Option<usize>) -> Parsed<()> {
        if let Some(place) = self.kinds.iter().filter_map(|(fields, ..)| self.fields.get(fields)).min() {
            return Err(place.fault("this is laid out as the boards are, but is none: correct it, or remove it"));
        }
        let sizes = self.kinds.iter().map(|&(_, size, queens)| (size, queens)).chain(size.zip(size));
        let totals = sizes.flat_map(|(n, queens)| [Some(n as u128), Some(queens as u128), published::solutions(n)]);
        let totals: BTreeSet<u128> = totals.flatten().chain([self.boards.into()]).collect();
        let wrong = self.numbers.iter().filter(|&(&number, _)| !totals.contains(&(number as u128)));
        let Some((place, number)) = wrong.map(|(number, place)| (place, number)).min() else { return Ok(()) };
        let cause = format!("`{number}` is not a size, a number of queens or of solutions, or the number of boards");
        Err(place.fault(format_args!("{cause}, which is {}: correct it, or put a word before it", self.boards)))
    }

    /// For a text without a board: the size that it holds alone, which is an empty board if that size was `given`.
    pub(super) fn size_alone(&self, given: Option<usize>, stated: Option<usize>) -> Parsed<(usize, Place)> {
        const EXAMPLE: &str = "write a board as in `1 3 0 2`, `b4 d5` or a grid of Q and .";
        let first = self.numbers.iter().map(|(&number, &place)| (place, number as usize)).min();
        // The board without rows is printed as nothing.
        let (place, number) = first.unwrap_or((Place { line: 1, column: 1 }, 0));
        if first.is_some() && given.or(stated).is_none() {
            let cause = format!("`{number}` is a lone number, which may be a size or a count, and is no board");
            let fits = number <= Board::MAX_SIZE && number != 1 && self.skipped.lines == 0;
            return Err(ReadError::ambiguous(cause, fits.then_some(Setting::Size(number.max(1)))).at(place));
        }
        self.finish(given.or(stated))?;
        let error = match &self.skipped.first {
            _ if given == Some(number) => return Ok((number, place)),
            Some((line, text)) => Place { line: *line as u32, column: 1 }
                .quoting(text, format!("is no board, and nor is any other line: {EXAMPLE}")),
            None => ReadError::new(ReadErrorKind::NoBoard, format_args!("the input is empty: {EXAMPLE}")),
        };
        Err(error.of_kind(ReadErrorKind::NoBoard))
    }
}
