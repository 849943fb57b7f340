//! What stands among the boards and is none: lone numbers, and prose that is laid out as they are.

use std::collections::{BTreeMap, BTreeSet};

use crate::board::notation::block::{Block, Shape};
use crate::board::notation::entry::{Entry, Kind};
use crate::board::notation::error::{Parsed, Place, ReadError};
use crate::board::notation::event::Look;
use crate::published;

/// What a lone entry is.
pub(super) enum Lone {
    Board,
    /// A size or a total.
    Number,
    /// A time or a decoration, which may look like a board.
    Prose(Option<Look>),
}

#[derive(Default)]
pub(super) struct Leftovers {
    /// Where each lone number, and each layout of prose, first stood.
    numbers: BTreeMap<u32, Place>,
    prose: BTreeMap<Look, Place>,
    /// The layouts of the boards, and their sizes with their numbers of queens.
    looks: BTreeSet<Look>,
    sizes: BTreeSet<(usize, usize)>,
    latest: Option<(Shape, usize, usize)>,
    boards: u64,
}

fn is_published_total(number: u32) -> bool {
    (0..20).any(|size| published::solutions(size) == Some(number.into()))
}

impl Leftovers {
    /// `size` is the size that the caller gave.
    pub(super) fn sort(&self, block: &Block, size: Option<usize>, is_queen: bool) -> Parsed<Lone> {
        let (span, entry) = (block.span, block.span.entries[0]);
        let (text, length) = (span.text(entry), usize::from(entry.length));
        let is_among_digits =
            self.latest.is_none_or(|(shape, ..)| shape == Shape::Lone) || block.origin.label.is_some();
        Ok(match entry.kind {
            Kind::NUMBER if length == 0 => Lone::Prose(None),
            Kind::NUMBER if size == Some(length) && (length > 3 || self.boards == 0) => Lone::Board,
            Kind::NUMBER if length > 3 && is_among_digits && !is_published_total(entry.value) => Lone::Board,
            Kind::NUMBER => Lone::Number,
            Kind::DIGITS | Kind::CELLS => Lone::Board,
            Kind::SYMBOL | Kind::DOT if is_queen || size == Some(1) || entry.symbol() == Some('_') => Lone::Board,
            Kind::DECIMAL => Lone::Prose((length > 3 && !text.starts_with("0.")).then_some(Look::Digits)),
            Kind::SYMBOL | Kind::DOT | Kind::NAME => Lone::Prose(None),
            Kind::ODD if entry.symbol().is_some_and(|it| !it.is_alphabetic() && it != '?') => Lone::Prose(None),
            _ if text.len() > 9 && text.bytes().all(|byte| byte.is_ascii_digit()) => {
                return Err(span.fault(
                    entry,
                    "is too long for a list without spaces, which has at most 9 rows: separate the columns",
                ));
            }
            _ => return Err(span.fault(entry, "stands where a board may, and is none: correct it, or remove it")),
        })
    }

    pub(super) fn add_number(&mut self, entry: Entry) -> Parsed<()> {
        // No text has so many sizes and totals, and memory must not grow with the lines.
        const MOST: usize = 1000;
        self.numbers.entry(entry.value).or_insert(entry.place);
        if self.numbers.len() > MOST { self.finish(None) } else { Ok(()) }
    }

    pub(super) fn add_prose(&mut self, look: Look, place: Place) {
        self.prose.entry(look).or_insert(place);
    }

    pub(super) fn add_board(&mut self, block: &Block, size: usize, queens: usize) {
        self.boards += 1;
        if self.latest.replace((block.shape, size, queens)) == Some((block.shape, size, queens)) {
            return;
        }
        self.sizes.insert((size, queens));
        match block.shape {
            Shape::Lone => self.looks.extend([Look::Word, Look::Digits]),
            Shape::Fen | Shape::Squares => self.looks.extend([Look::Word]),
            Shape::List if size > 2 => self.looks.extend([Look::Fields(size)]),
            _ => {}
        }
    }

    pub(super) fn first_number(&self) -> Option<(u32, Place)> {
        self.numbers.iter().map(|(&number, &place)| (number, place)).min_by_key(|&(_, place)| place)
    }

    /// `size` is the size that was given or stated, which counts even if no board has it.
    pub(super) fn finish(&self, size: Option<usize>) -> Parsed<()> {
        if let Some(&place) =
            self.prose.iter().filter(|(look, _)| self.looks.contains(look)).map(|(_, place)| place).min()
        {
            return Err(ReadError::malformed(
                place,
                "this is laid out as the boards are, but is none: correct it, or remove it",
            ));
        }
        let sizes = self.sizes.iter().copied().chain(size.map(|size| (size, size)));
        let totals =
            sizes.flat_map(|(size, queens)| [Some(size as u128), Some(queens as u128), published::solutions(size)]);
        let totals: BTreeSet<u128> = totals.flatten().chain([self.boards.into()]).collect();
        let wrong = self.numbers.iter().filter(|&(&number, _)| !totals.contains(&number.into()));
        let Some((number, &place)) = wrong.min_by_key(|&(_, place)| place) else { return Ok(()) };
        let cause = format!(
            "`{number}` is not a size, a number of queens or of solutions, or the number of boards, which is {}",
            self.boards
        );
        Err(ReadError::malformed(place, cause + ": correct it, or put a word before it"))
    }
}
