//! The notations that name each queen's square: `(0, 1), (1, 3)`, `b4 d3` and `1 7 8 14`.

use super::error::{Parsed, Place, ReadError, ReadErrorKind, Setting};
use super::found::{Context, Found};
use super::row::{Entry, Row, Value, is_permutation};
use super::settings::{Base, Notation};
use crate::{Board, Square};

/// The size of a board of chess names, unless another is given or shown.
pub(super) const CHESSBOARD: usize = 8;

/// A square as it is written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Written {
    /// A row and its column. `{1: None}` has no column.
    Pair(i64, Option<i64>),
    /// A file and a rank.
    Name(u32, u32),
    Index(i64),
}

impl Written {
    /// The row and the column that it has on a board of this size. Either may be off the board.
    fn coordinates(self, base: Base, size: usize) -> (i64, Option<i64>) {
        let (size, first) = (size.clamp(1, i64::MAX as usize) as i64, base as i64);
        match self {
            Self::Pair(row, column) => (row - first, column.map(|column| column - first)),
            Self::Name(file, rank) => (size - i64::from(rank), Some(file.into())),
            Self::Index(index) => ((index - first) / size, Some((index - first) % size)),
        }
    }

    pub(super) fn square(self, place: Place, base: Base, size: usize) -> Parsed<Option<Square>> {
        let (row, column) = self.coordinates(base, size);
        if [row, column.unwrap_or(0)].iter().all(|&line| usize::try_from(line).is_ok_and(|line| line < size)) {
            return Ok(column.map(|column| Square::new(row as usize, column as usize)));
        }
        let count = if matches!(self, Self::Name(..)) { String::new() } else { format!(", which counts from {base}") };
        let fault = self.fault(place, format_args!("is off the {size} × {size} board{count}: correct it"));
        let settings = [Setting::Base(Base::Zero), Setting::Base(Base::One), Setting::AnySize];
        Err(fault.of_kind(ReadErrorKind::OffBoard).mended_by(settings))
    }

    pub(super) fn fault(self, place: Place, cause: impl std::fmt::Display) -> ReadError {
        let text = match self {
            Self::Pair(row, column) => format!("({row}, {})", column.map_or("_".into(), |column| column.to_string())),
            Self::Name(file, rank) => format!("{}{rank}", Square::file_name(file as usize)),
            Self::Index(index) => index.to_string(),
        };
        place.quoting(&text, cause)
    }
}

/// The squares that a row names, in one of the three notations.
pub(super) fn scan(row: &Row, notation: Notation) -> Parsed<Vec<(Written, Place)>> {
    let whole = |entry: &Entry| entry.number().ok_or_else(|| row.fault(entry, "is not a whole number: correct it"));
    let written = |entries: &[Entry]| match (notation, entries) {
        (Notation::Index, [index]) => whole(index).map(Written::Index),
        (Notation::Squares, &[Entry { value: Value::Square(file, rank), .. }]) => Ok(Written::Name(file, rank)),
        (Notation::Squares, [name]) => Err(row.fault(name, "is not a square: write a file and a rank, as in b4")),
        (_, [row, column]) => Ok(Written::Pair(whole(row)?, (!column.is_vacant()).then(|| whole(column)).transpose()?)),
        _ => Err(row.fault(&entries[0], "is half of a pair: give each queen a row and a column")),
    };
    let queens = row.entries.chunks(if notation == Notation::Pairs { 2 } else { 1 });
    queens.map(|entries| Ok((written(entries)?, entries[0].place))).collect()
}

pub(super) fn read(row: &Row, notation: Notation, context: Context) -> Parsed<Found> {
    let queens = scan(row, notation)?;
    let (count, are_names) = (queens.len(), notation == Notation::Squares);
    // These are the coordinates on a board with a row for each queen.
    let own = |base| queens.iter().map(move |(queen, _)| queen.coordinates(base, count));
    let has_each_row = |base| is_permutation(own(base).map(|(row, _)| Some(row)), 0);
    let has_each_column = |base| is_permutation(own(base).map(|(_, column)| column), 0);
    let shown = || match notation {
        Notation::Pairs if own(Base::Zero).any(|(row, column)| row == 0 || column == Some(0)) => Some(Base::Zero),
        Notation::Pairs if count > 3 && context.size.is_none_or(|size| size == count) => {
            (has_each_row(Base::One) && has_each_column(Base::One)).then_some(Base::One)
        }
        _ => None,
    };
    let known_base = context.base.or_else(shown);
    let base = known_base.unwrap_or(Base::Zero);

    // A board that is cut short may happen to fill a smaller one.
    let is_cut_short =
        count < 4 && (are_names || context.earlier_size.is_some()) || are_names && Some(count) < context.earlier_size;
    let fills = || has_each_row(base) && own(base).all(|(_, column)| column < Some(count as i64));
    let own_size = (context.size.is_none() && !is_cut_short && fills()).then_some(count);
    // A few chess names are more likely a start on a chessboard than a small board, unless they are one of several.
    let shown_size =
        own_size.or(context.earlier_size).filter(|&size| !(are_names && context.is_alone && size < CHESSBOARD));
    let Some(size) = context.size.or(shown_size).or(are_names.then_some(CHESSBOARD)) else {
        let cause = "these squares do not fill a board, so they fit boards of several sizes";
        return Err(ReadError::ambiguous(cause, [Setting::Base(Base::One), Setting::AnySize]).at(row.place));
    };

    let mut board = Board::new(size)?;
    for &(queen, place) in &queens {
        if !queen.square(place, base, size)?.map_or(Ok(true), |square| board.place(square))? {
            return Err(queen.fault(place, "names a square for the second time: remove one of the two"));
        }
    }
    let cause = "these squares were read on a chessboard, but they also fill a smaller board";
    let warning = own_size.filter(|&own| own != size).map(|own| ReadError::ambiguous(cause, [Setting::Size(own)]));
    Ok(Found { base: known_base.filter(|_| !are_names), warning, ..Found::new(board, notation) })
}
