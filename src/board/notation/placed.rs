//! The notations that name each queen's square: `b4 d3 a2 c1`, `1 7 8 14`, and what they share with pairs.

use super::choice::{Context, Draft, Reading};
use super::error::{Fault, Parsed, ReadErrorKind, Setting};
use super::settings::{Base, Notation};
use super::several;
use super::text::{End, Entry, Gap, Span, words};
use crate::board::square::file_column;
use crate::{Board, Square};

/// The size of a board of chess names, unless another is given or shown.
pub(super) const CHESSBOARD: usize = 8;

/// The column in `{1: None}`.
pub(super) const NO_QUEEN: u64 = u64::MAX - 1;

/// A square as it is written. The row of a chess name is its rank, and that of an index is the index.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub(super) row: u64,
    pub(super) column: u64,
    pub(super) source: &'a str,
    /// The punctuation before it.
    pub(super) gap: Gap,
}

impl Placed<'_> {
    /// The square that it is in a notation, on a board of this size.
    pub(super) fn square(self, notation: Notation, base: Base, size: usize) -> Parsed<Square> {
        let (size, [row, column]) = (size as u64, [self.row, self.column].map(|it| it.wrapping_sub(base.first())));
        let (row, column) = match notation {
            Notation::Squares => (size.wrapping_sub(self.row), self.column),
            Notation::Index => (row / size.max(1), row % size.max(1)),
            _ => (row, column),
        };
        if row < size && column < size {
            return Ok(Square::new(row as usize, column as usize));
        }
        let count = if notation == Notation::Squares { String::new() } else { format!(", which counts from {base}") };
        let fault = Fault::quoting(self.source, format_args!("is off the {size} × {size} board{count}: correct it"));
        let settings = [Setting::Base(Base::Zero), Setting::Base(Base::One), Setting::AnySize];
        Err(fault.of_kind(ReadErrorKind::OffBoard).mended_by(settings))
    }
}

/// Chess names, or indices. Those look like a list, so they are read only when they are asked for.
pub(super) fn scan<'a>(span: Span<'a>, notation: Notation) -> Parsed<Vec<Placed<'a>>> {
    let square = |Entry { token, gap, .. }: Entry<'a>| {
        let refusal = |form| Fault::quoting(token.text, format_args!("is not a square: write {form}"));
        if notation == Notation::Index {
            let row = token.number().ok_or_else(|| refusal("whole numbers, as in 1 7 8 14"))?;
            return Ok(Placed { row, column: 0, source: token.text, gap });
        }
        let (file, rank) = words::square_name(token.text).ok_or_else(|| refusal("a file and a rank, as in b4"))?;
        let column = file_column(file).map_or(u64::MAX, |column| column as u64);
        Ok(Placed { row: rank.parse().unwrap_or(u64::MAX), column, source: token.text, gap })
    };
    span.entries().map(square).collect()
}

/// Reads the boards that these queens make. Without a given size, one that has a queen in every row shows its own.
pub(super) fn read<'a>(queens: &[Placed<'a>], reading: &mut Reading<'a>) -> Parsed<()> {
    let Reading { context: Context { size, base, end, earlier, .. }, notation, .. } = *reading;
    let (base, are_names) = (base.unwrap_or(Base::Zero), notation == Notation::Squares);
    let filled = |group: &[Placed]| {
        let mut is_taken = vec![false; group.len()];
        let mut rows = group.iter().map(|queen| queen.square(notation, base, group.len()).map(|square| square.row));
        let is_full = rows.all(|row| row.is_ok_and(|row| !std::mem::replace(&mut is_taken[row], true)));
        Some(group.len()).filter(|&size| size > 0 && is_full)
    };
    let rows = || queens.iter().map(|queen| queen.row);
    let smallest_size = match notation {
        Notation::Squares => rows().chain(queens.iter().map(|queen| queen.column)).fold(4, u64::max),
        Notation::Index => rows().max().unwrap_or(0).saturating_sub(base.first()).isqrt() + 1,
        _ => (rows().max().unwrap_or(0) - rows().min().unwrap_or(0)).saturating_add(1),
    };
    let groups = several::groups(queens, size.unwrap_or(smallest_size.try_into().unwrap_or(usize::MAX)), filled);
    let usual = groups.iter().filter_map(|group| filled(group)).find(|&size| size > 3);
    // A few chess names are more likely a start on a chessboard than a small board, unless they are one of several.
    let is_on_chessboard = are_names && groups.len() == 1 && end == End::Input && earlier.boards == 0;
    let source = |group: &&[Placed<'a>]| group.first().map_or("", |first| first.source);
    reading.add_each(groups, source, |group, Context { earlier, .. }| {
        // A board that is cut short may happen to fill a smaller one.
        let is_small = |own| own < 4 && earlier.size.or(usual).is_some() || are_names && Some(own) < earlier.size;
        let own = filled(group).filter(|&own| size.is_none() && !is_small(own) && (own > 3 || !are_names));
        let shown = own.or(earlier.size).or(usual).filter(|&shown| !is_on_chessboard || shown > CHESSBOARD);
        let Some(size) = size.or(shown).or(are_names.then_some(CHESSBOARD)) else {
            let cause = "these squares do not fill a board, so they fit boards of several sizes";
            return Err(Fault::ambiguous(cause, [Setting::Base(Base::One), Setting::AnySize]));
        };
        let mut board = Board::new(size)?;
        for &queen in group {
            if queen.column == NO_QUEEN {
                Placed { column: base.first(), ..queen }.square(notation, base, size)?;
            } else if !board.place(queen.square(notation, base, size)?)? {
                return Err(Fault::quoting(queen.source, "names a square for the second time: remove one of the two"));
            }
        }
        let cause = "these squares were read on a chessboard, but they also fill a smaller board";
        let doubt = own.filter(|&own| own != size).map(|own| Fault::ambiguous(cause, [Setting::Size(own)]));
        Ok(Draft { doubt, ..Draft::new(board, source(&group), (!are_names).then_some(base)) })
    })
}
