//! `(0, 1), (1, 3), (2, 0), (3, 2)`: the row and column of each queen. Also `{0: 1, 1: 3}`, and a table of two columns.

use super::Reader;
use super::error::{Fault, Parsed};
use super::placed::{self, Brackets};
use super::text::{Kind, Tokens, range_of};
use crate::{Board, Square};

/// A row and a column as they are written.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub(super) row: u64,
    pub(super) column: u64,
    pub(super) source: &'a str,
}

impl Pair<'_> {
    /// The square, if it is on a board whose rows and columns count from `first`.
    pub(super) fn square(self, first: u64, size: usize) -> Option<Square> {
        let line = |number: u64| usize::try_from(number.checked_sub(first)?).ok().filter(|&line| line < size);
        Some(Square::new(line(self.row)?, line(self.column)?))
    }

    pub(super) fn off_board(self, first: u64, size: usize, remedy: &str) -> Fault {
        Fault::quoting(
            self.source,
            format_args!("is off the {size} × {size} board, whose rows and columns count from {first}: {remedy}"),
        )
    }
}

pub(super) fn read(text: &str, reader: &Reader, columns_first: bool) -> Parsed<Board> {
    let mut pairs = scan(text)?;
    if columns_first {
        pairs.iter_mut().for_each(|pair| std::mem::swap(&mut pair.row, &mut pair.column));
    }
    build(&pairs, reader)
}

/// Whether a table's heading is `column,row` or `x,y`.
pub(super) fn names_column_first(heading: &str) -> bool {
    let names: Vec<String> =
        Tokens::new(heading).filter(|token| token.is_entry()).take(3).map(|token| token.text.to_lowercase()).collect();
    let [first, second] = &names[..] else { return false };
    first.starts_with("col") && second.starts_with("row") || first == "x" && second == "y"
}

pub(super) fn scan(text: &str) -> Parsed<Vec<Pair<'_>>> {
    let (mut pairs, mut brackets, mut half) = (Vec::new(), Brackets::default(), None);
    let (mut pairs_in_brackets, mut is_map) = (0, false);
    let lone = |(_, number)| Fault::quoting(number, "has no partner: a pair is a row and a column, as in (0, 1)");
    for token in Tokens::new(text) {
        brackets.follow(token)?;
        match token.kind {
            Kind::Number(number) => match half.take() {
                None if pairs_in_brackets > 0 && !is_map => {
                    return Err(Fault::quoting(
                        token.text,
                        "is a third number: a pair is a row and a column, as in (0, 1)",
                    ));
                }
                None => half = Some((number, token.text)),
                Some((row, start)) => {
                    let source = &text[range_of(start, text).start..range_of(token.text, text).end];
                    pairs.push(Pair { row, column: number, source });
                    pairs_in_brackets += usize::from(brackets.depth() > 0);
                }
            },
            Kind::Colon => is_map = true,
            // `{0: 1, 1: None}`
            Kind::Vacant if is_map && half.take().is_some() => {}
            Kind::Word | Kind::Vacant => {
                return Err(Fault::quoting(
                    token.text,
                    "is not a row or a column: a pair is two whole numbers, as in (0, 1)",
                ));
            }
            Kind::Separator => {}
            Kind::LineBreak if brackets.depth() > 0 => {}
            Kind::Open | Kind::Close | Kind::LineBreak => {
                half.map_or(Ok(()), |half| Err(lone(half)))?;
                pairs_in_brackets = 0;
            }
        }
    }
    brackets.finish()?;
    half.map_or(Ok(pairs), |half| Err(lone(half)))
}

pub(super) fn build(pairs: &[Pair], reader: &Reader) -> Parsed<Board> {
    let is_full = |first| {
        placed::fill_every_row(pairs.iter().map(|pair| pair.square(first, pairs.len()).map(|square| square.row as u64)))
    };
    let first = reader.first();
    let size = match reader.size {
        Some(size) => size,
        None if is_full(first) => pairs.len(),
        None if first == 0 && is_full(1) => {
            return Err(Fault::new(
                "pairs count from 0, and these fill a board only if they count from 1: add --base 1, or --size",
            ));
        }
        None => {
            return Err(Fault::new(
                "these pairs of row and column do not fill a board, so its size is unknown: add --size",
            ));
        }
    };
    let square = |&pair: &Pair| {
        let fits_from_one = first == 0 && pair.square(1, size).is_some();
        let remedy = if fits_from_one { "if they count from 1, add --base 1" } else { "correct it, or the size" };
        pair.square(first, size).ok_or_else(|| pair.off_board(first, size, remedy))
    };
    placed::board(size, pairs.iter().map(|pair| Ok((square(pair)?, pair.source))))
}
