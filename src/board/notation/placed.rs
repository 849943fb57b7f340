//! The notations that name each queen's square: `(0, 1), (1, 3)`, `b4 d3` and `1 7 8 14`.

use super::{error::*, found::*, row::*, settings::*};
use crate::board::square::file_and_rank;
use crate::{Board, Square};

/// The size of a board of chess names, unless another is given or shown.
pub(super) const CHESSBOARD: usize = 8;

/// The entries of each square that a row names, in one of the three notations.
pub(super) fn scan(row: &Row, notation: Notation) -> Parsed<std::slice::Chunks<'_, Entry>> {
    let squares = row.entries.chunks(if notation == Notation::Pairs { 2 } else { 1 });
    let whole = |it: &Entry| it.number().map(drop).ok_or_else(|| it.fault("is not a whole number: correct it"));
    let check = |entries: &[Entry]| match (notation, entries) {
        (Notation::Squares, [name]) if name.is_square() => Ok(()),
        (Notation::Squares, _) => Err(entries[0].fault("is not a square: write a file and a rank, as in b4")),
        (Notation::Pairs, [half]) => Err(half.fault("is half of a pair: give each square a row and a column")),
        (_, [row, column]) if !column.is_vacant() => whole(row).and(whole(column)),
        _ => whole(&entries[0]),
    };
    squares.clone().try_for_each(check).and(Ok(squares))
}

/// A square's row and column on a board of this size. Either may be off the board, and `{1: None}` has no column.
fn coordinates(entries: &[Entry], base: Base, size: usize) -> (i64, Option<i64>) {
    let (size, first) = (size.clamp(1, i64::MAX as usize) as i64, base as i64);
    match entries {
        [row, column] => (row.value - first, (!column.is_vacant()).then_some(column.value - first)),
        [name] if name.is_square() => (size - name.value, file_and_rank(&name.text).map(|(file, _)| file as i64)),
        _ => ((entries[0].value - first) / size, Some((entries[0].value - first) % size)),
    }
}

pub(super) fn square(entries: &[Entry], base: Base, size: usize) -> Parsed<Option<Square>> {
    let (row, column) = coordinates(entries, base, size);
    if [row, column.unwrap_or(0)].iter().all(|&line| usize::try_from(line).is_ok_and(|line| line < size)) {
        return Ok(column.map(|column| Square::new(row as usize, column as usize)));
    }
    let count = if entries[0].is_square() { String::new() } else { format!(", which counts from {base}") };
    let fault = entries[0].place.quoting(&spelling(entries), format!("is off the {size} × {size} board{count}"));
    let settings = [Setting::Base(Base::Zero), Setting::Base(Base::One), Setting::AnySize];
    Err(fault.of_kind(ReadErrorKind::OffBoard).mended_by(settings))
}

pub(super) fn read(row: &Row, notation: Notation, context: Context) -> Parsed<Found> {
    let queens = scan(row, notation)?;
    let (count, are_names) = (queens.len(), notation == Notation::Squares);
    let is_binary = count == 2 && row.entries.iter().all(|entry| matches!(entry.number(), Some(0 | 1)));
    if is_binary && row.form != Form::Pair && context.asked.is_none() && context.size.unwrap_or(2) == 2 {
        let settings = [Notation::Grid, Notation::Pairs].map(Setting::Notation);
        return Err(ReadError::ambiguous("this may be a matrix, or two pairs", settings).at(row.place));
    }
    // These are the coordinates on a board with a row for each queen.
    let own = |base| queens.clone().map(move |queen| coordinates(queen, base, count));
    let has_each_row = |base| is_permutation(own(base).map(|(row, _)| Some(row)), 0);
    let is_full = || count > 3 && context.size.is_none_or(|size| size == count) && has_each_row(Base::One);
    let shown = || match notation {
        Notation::Pairs if own(Base::Zero).any(|(row, column)| row == 0 || column == Some(0)) => Some(Base::Zero),
        Notation::Pairs if is_full() && is_permutation(own(Base::One).map(|(_, column)| column), 0) => Some(Base::One),
        _ => None,
    };
    let known_base = context.base.or_else(shown);
    let base = known_base.unwrap_or(Base::Zero);
    // A board that is cut short may happen to fill a smaller one.
    let fewest = if are_names { context.earlier_size.max(Some(4)) } else { context.earlier_size.and(Some(4)) };
    let fills = || has_each_row(base) && own(base).all(|(_, column)| column < Some(count as i64));
    let own_size = (context.size.is_none() && Some(count) >= fewest && fills()).then_some(count);
    // A few chess names are more likely a start on a chessboard than a small board, unless they are one of several.
    let shown = own_size.or(context.earlier_size).filter(|&size| !(are_names && context.is_alone && size < CHESSBOARD));
    let Some(size) = context.size.or(shown).or(are_names.then_some(CHESSBOARD)) else {
        let cause = "these squares do not fill a board, so they fit boards of several sizes";
        return Err(ReadError::ambiguous(cause, [Setting::Base(Base::One), Setting::AnySize]).at(row.place));
    };
    let mut board = Board::new(size)?;
    for queen in queens.clone() {
        let is_new = square(queen, base, size)?.map_or(Ok(true), |square| board.place(square))?;
        queen[0].place.require(is_new, "this names a square for the second time: remove one of the two")?;
    }
    let cause = "these squares were read on a chessboard, but they also fill a smaller board";
    let warning = own_size.filter(|&own| own != size).map(|own| ReadError::ambiguous(cause, [Setting::Size(own)]));
    Ok(Found { base: known_base.filter(|_| !are_names), warning, ..Found::new(board, notation) })
}
