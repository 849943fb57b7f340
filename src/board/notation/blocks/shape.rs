//! What a row is, by its own entries.

use crate::board::notation::block::Shape;
use crate::board::notation::entry::{Entry, Kind, Span};
use crate::board::notation::event::{Form, Origin, Row};
use crate::board::notation::settings::Notation;
use crate::board::square::file_and_rank;

/// A row that may be a list or a row of a grid, such as `0 1 0 0`, is taken for the second until its block ends.
pub(super) fn of(row: &Row, notation: Option<Notation>, size: Option<usize>) -> Shape {
    let (entries, kinds) = (row.span.entries, row.census.kinds);
    if kinds == Kind::CELLS {
        return Shape::Grid;
    }
    let has_cells = kinds.has(Kind::CELLS | Kind::RULE) && row.census.large <= 2;
    match (notation, entries) {
        (_, []) => Shape::List,
        (Some(Notation::Grid), _) => Shape::Grid,
        _ if kinds == Kind::FEN => Shape::Fen,
        _ if kinds.has(Kind::SQUARE) || kinds.has(Kind::NAME) && entries.len() > 1 => Shape::Squares,

        (Some(Notation::List | Notation::Index), [_, _, ..]) if !has_cells => Shape::List,
        (Some(Notation::Pairs), [_, _, ..]) => Shape::Pairs,
        (None, [only])
            if only.is_binary() && (only.is_long_number() || only.value < 10_u32.pow(u32::from(only.length) - 1)) =>
        {
            Shape::Grid
        }
        (_, [only]) if !has_cells => {
            if size == Some(1) && only.kind == Kind::SYMBOL {
                Shape::Grid
            } else {
                Shape::Lone
            }
        }
        (_, [first, second])
            if first.kind == Kind::NUMBER
                && (row.origin.form == Form::Pair || !second.kind.has(Kind::BLANK | Kind::SYMBOL) && !has_cells) =>
        {
            Shape::Pairs
        }
        _ if has_cells || has_only_cells(row) => Shape::Grid,
        _ => Shape::List,
    }
}

/// Whether the entries could all be cells, but for a row's label at one end or the same label at both.
fn has_only_cells(row: &Row) -> bool {
    let large = |entry: Option<&Entry>| entry.and_then(|entry| entry.number()).filter(|&number| number > 1);
    let (first, last) = (large(row.span.entries.first()), large(row.span.entries.last()));
    let labels = if first.is_some() && first == last { 2 } else { usize::from(first.or(last).is_some()) };
    let is_spoilt = row.census.kinds.has(Kind::STRAY | Kind::DECIMAL | Kind::WORD | Kind::DIGITS | Kind::FEN);
    row.census.large == labels && (!is_spoilt || row.census.kinds.has(Kind::SYMBOL))
}

/// How many columns the row labels, if it counts up as `a b c d`, `,0,1,2,3`, `1234` and `q1,q2,q3` do.
#[inline]
pub(super) fn column_labels(row: &Row) -> Option<usize> {
    if row.census.kinds.has(Kind::CELLS) {
        return None;
    }
    let span = row.span.slice(usize::from(row.span.entries.first()?.kind == Kind::BLANK)..);
    let first = *span.entries.first().filter(|_| row.origin.is_bare())?;
    if span.len() == 1 && first.is_long_number() {
        let digits = span.spelling(first);
        return ("0123456789".starts_with(&digits) || "123456789".starts_with(&digits)).then_some(digits.len());
    }
    let position = |entry: Entry| match entry.kind {
        Kind::NUMBER => Some((0, entry.value)),
        Kind::ODD | Kind::SYMBOL => Some((1, entry.symbol()?.to_digit(36)?.checked_sub(10)?)),
        Kind::SQUARE | Kind::NAME => file_and_rank(span.text(entry)).map(|(file, rank)| (file.saturating_add(2), rank)),
        _ => None,
    };
    let (series, start) = position(first).filter(|&(_, start)| start <= 1 && span.len() > 2)?;
    span.entries.iter().zip(start..).all(|(&entry, at)| position(entry) == Some((series, at))).then_some(span.len())
}

/// Whether a row can be the first under the labels of so many columns.
pub(super) fn fits_under(header: &Row, width: usize, next: &Row) -> bool {
    // Numbers alone may be a bad board, so they label only a grid.
    let may_label_numbers = header.census.kinds != Kind::NUMBER && !next.census.kinds.has(Kind::SQUARE);
    let is_grid = of(next, None, None) == Shape::Grid && next.census.kinds != Kind::RULE;
    let labels = next.span.width().checked_sub(width).filter(|_| next.origin.is_bare());
    labels.is_some_and(|labels| labels <= 2 && is_grid || labels <= 1 && may_label_numbers)
        && column_labels(next).is_none()
}

/// Whether the entry could be a list without spaces, as `2413` can and `2719` cannot.
pub(super) fn could_be_list(entry: Entry) -> bool {
    let length = u32::from(entry.length);
    entry.is_long_number() && (0..length).all(|place| entry.value / 10_u32.pow(place) % 10 <= length)
}

/// Whether lone entries, one below another, are the columns of one list.
pub(super) fn is_column(span: Span, origin: Origin, notation: Option<Notation>, size: Option<usize>) -> bool {
    let short = span.entries.iter().filter(|entry| !entry.is_long_number() && entry.kind != Kind::DIGITS).count();
    let is_enclosed = origin.form == Form::Enclosed || origin.depth > 0 && span.len() > 1;
    notation == Some(Notation::Index)
        || short > 0 && (is_enclosed || size == Some(span.len()))
        || short > 2 && span.len() > 3
}
