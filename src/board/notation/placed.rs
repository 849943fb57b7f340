//! The notations that name each queen's square: `(0, 1), (1, 3)`, `b4 d3` and `1 7 8 14`.

use super::draft::{Context, Draft};
use super::entry::{Entry, Kind, Span, is_permutation};
use super::error::{Parsed, Place, ReadError, ReadErrorKind, Setting};
use super::settings::{Base, Notation};
use crate::board::square::file_and_rank;
use crate::{Board, Square};

/// The size of a board of chess names, unless another is given or shown.
pub(super) const CHESSBOARD: usize = 8;

/// A square as it is written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Written {
    /// A row and its column. `{1: None}` has no column.
    Pair(u32, Option<u32>),
    Name {
        file: usize,
        rank: u32,
    },
    Index(u64),
}

#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub(super) written: Written,
    pub(super) place: Place,
}

impl Placed {
    /// The row and the column that it has on a board of this size. Either may be off the board.
    fn coordinates(self, base: Base, size: usize) -> (u64, Option<u64>) {
        let (size, from_zero) = (size as u64, |number: u64| number.wrapping_sub(base.first().into()));
        match self.written {
            Written::Pair(row, column) => (from_zero(row.into()), column.map(|column| from_zero(column.into()))),
            Written::Name { file, rank } => (size.wrapping_sub(rank.into()), Some(file as u64)),
            Written::Index(index) => (from_zero(index) / size.max(1), Some(from_zero(index) % size.max(1))),
        }
    }

    pub(super) fn square(self, base: Base, size: usize) -> Parsed<Option<Square>> {
        let (row, column) = self.coordinates(base, size);
        if row.max(column.unwrap_or(0)) < size as u64 {
            return Ok(column.map(|column| Square::new(row as usize, column as usize)));
        }
        let count = if matches!(self.written, Written::Name { .. }) {
            String::new()
        } else {
            format!(", which counts from {base}")
        };
        let fault = self.fault(format_args!("is off the {size} × {size} board{count}: correct it"));
        Err(fault.of_kind(ReadErrorKind::OffBoard).mended_by([
            Setting::Base(Base::Zero),
            Setting::Base(Base::One),
            Setting::AnySize,
        ]))
    }

    pub(super) fn fault(self, cause: impl std::fmt::Display) -> ReadError {
        let text = match self.written {
            Written::Pair(row, column) => {
                format!("({row}, {})", column.map_or("_".into(), |column| column.to_string()))
            }
            Written::Name { file, rank } => format!("{}{rank}", Square::file_name(file)),
            Written::Index(index) => index.to_string(),
        };
        ReadError::quoting(self.place, &text, cause)
    }
}

/// The squares that some entries name, in one of the three notations.
pub(super) fn scan(span: Span, notation: Notation) -> Parsed<Vec<Placed>> {
    let whole = |entry: Entry| {
        entry.number().ok_or_else(|| span.fault(entry, "is not a row or a column: write a whole number"))
    };
    let written = |entries: &[Entry]| match (notation, entries) {
        (Notation::Index, &[index]) => {
            let number = index.number().map(u64::from).or(span.text(index).parse().ok());
            number
                .map(Written::Index)
                .ok_or_else(|| span.fault(index, "is not a square: write whole numbers, as in 1 7 8 14"))
        }
        (Notation::Squares, &[name]) => file_and_rank(span.text(name))
            .map(|(file, rank)| Written::Name { file, rank })
            .ok_or_else(|| span.fault(name, "is not a square: write a file and a rank, as in b4")),
        (_, &[row, column]) if column.kind.has(Kind::VACANT | Kind::DOT) => Ok(Written::Pair(whole(row)?, None)),
        (_, &[row, column]) => Ok(Written::Pair(whole(row)?, Some(whole(column)?))),
        _ => Err(span.fault(entries[0], "is half of a pair: give each queen a row and a column")),
    };
    let queens = span.entries.chunks(if notation == Notation::Pairs { 2 } else { 1 });
    queens.map(|entries| Ok(Placed { written: written(entries)?, place: entries[0].place })).collect()
}

pub(super) fn read(span: Span, notation: Notation, context: Context) -> Parsed<Draft> {
    let queens = scan(span, notation)?;
    let count = queens.len();
    // Whether the queens have each row, or each column, of a board of their own number.
    let have_each = |base, are_rows: bool| {
        let lines = queens.iter().map(|queen| queen.coordinates(base, count));
        is_permutation(lines.map(|(row, column)| if are_rows { Some(row) } else { column }?.try_into().ok()), 0)
    };
    let has_zero =
        || queens.iter().any(|queen| matches!(queen.written, Written::Pair(0, _) | Written::Pair(_, Some(0))));
    let is_from_one =
        || context.size.is_none_or(|size| size == count) && have_each(Base::One, true) && have_each(Base::One, false);
    let shown = || match notation {
        Notation::Pairs if has_zero() => Some(Base::Zero),
        Notation::Pairs if count > 3 && is_from_one() => Some(Base::One),
        _ => None,
    };
    let known_base = context.base.or(context.earlier_base).or_else(shown);
    let base = known_base.unwrap_or(Base::Zero);

    let is_square = || queens.iter().all(|queen| queen.coordinates(base, count).1 < Some(count as u64));
    // A board that is cut short may happen to fill a smaller one.
    let are_names = notation == Notation::Squares;
    let is_cut_short =
        count < 4 && (are_names || context.earlier_size.is_some()) || are_names && Some(count) < context.earlier_size;
    let own = (context.size.is_none() && !is_cut_short && have_each(base, true) && is_square()).then_some(count);
    // A few chess names are more likely a start on a chessboard than a small board, unless they are one of several.
    let shown_size = own.or(context.earlier_size).filter(|&size| !(are_names && context.is_alone && size < CHESSBOARD));
    let Some(size) = context.size.or(shown_size).or(are_names.then_some(CHESSBOARD)) else {
        let cause = "these squares do not fill a board, so they fit boards of several sizes";
        return Err(ReadError::ambiguous(cause, [Setting::Base(Base::One), Setting::AnySize]).at(queens[0].place));
    };

    let mut board = Board::new(size)?;
    for queen in &queens {
        if let Some(square) = queen.square(base, size)?
            && !board.place(square)?
        {
            return Err(queen.fault("names a square for the second time: remove one of the two"));
        }
    }
    let cause = "these squares were read on a chessboard, but they also fill a smaller board";
    let doubt = own.filter(|&own| own != size).map(|own| ReadError::ambiguous(cause, [Setting::Size(own)]));
    Ok(Draft { board, notation, base: known_base.filter(|_| !are_names), doubt })
}
